# Two to eight replicas of each service, on CPUs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: antiphon

resources:
  - ../../base

components:
  - ../../components/kafka

images:
  - {name: antiphon, newName: registry.example.com/antiphon, newTag: cpu}
