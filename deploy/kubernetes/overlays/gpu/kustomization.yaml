# Two to eight replicas of each service, and a GPU for each replica of a stage.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: antiphon

resources:
  - ../../base

components:
  - ../../components/kafka
  - ../../components/gpu
  - ../../components/qwen-tts

images:
  - {name: antiphon, newName: registry.example.com/antiphon, newTag: gpu}
