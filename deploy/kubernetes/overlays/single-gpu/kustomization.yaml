# One replica of each service, on one node with one GPU. NVIDIA's device plugin must offer that GPU as eight by
# time-slicing: up to four for the stages, and as many for their successors during an upgrade.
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

# Time-slicing does not divide the GPU's memory, so these settings do. docs/deployment.md has the arithmetic.
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - ANTIPHON_THINKER_MEMORY=3GB
      - ANTIPHON_TALKER_KV_TOKENS=16384
      - ANTIPHON_TALKER_MAX_TURNS=32
      - ANTIPHON_CODEC2WAV_MAX_STREAMS=32

patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: every-service}
      $patch: delete
  # The volume needs no network file system, as long as all its users are on the one node.
  - target: {kind: PersistentVolumeClaim}
    patch: |
      - {op: replace, path: /spec/accessModes, value: [ReadWriteOnce]}
  - target: {kind: Deployment|Job}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector
        value: {nvidia.com/gpu.present: "true"}
      - op: add
        path: /spec/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
