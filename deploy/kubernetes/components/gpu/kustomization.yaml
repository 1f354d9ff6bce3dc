# A GPU for each replica of the stages that always use one. The talker gets its own with the qwen-tts component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: deployment.yaml
    target: {kind: Deployment, name: thinker|codec2wav|asr-scorer}
  - path: autoscaler.yaml
    target: {kind: HorizontalPodAutoscaler, name: codec2wav|asr-scorer}
  - path: thinker-autoscaler.yaml
