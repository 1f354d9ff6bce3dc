# Two to eight replicas of each service, and a GPU for each replica of a stage that uses one.
# The talker is Piper, on the CPU. For Qwen3-TTS, add ../../components/qwen-tts after the gpu component.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: antiphon

resources:
  - ../../base

components:
  - ../../components/kafka
  - ../../components/gpu

images:
  - {name: antiphon, newName: registry.example.com/antiphon, newTag: gpu}
