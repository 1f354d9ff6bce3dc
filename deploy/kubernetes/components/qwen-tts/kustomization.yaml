# Qwen3-TTS as the talker, on a GPU. Without this component the talker is Piper, on the CPU.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - ANTIPHON_TALKER_MODEL=Qwen/Qwen3-TTS-12Hz-0.6B-CustomVoice

patches:
  - path: deployment.yaml
  - path: autoscaler.yaml
