# The five services on CPUs, without a broker. Apply one of ../overlays. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - namespace.yaml
  - models.yaml
  - gateway.yaml
  - thinker.yaml
  - talker.yaml
  - codec2wav.yaml
  - asr-scorer.yaml
  - network-policies.yaml

patches:
  - path: every-service.yaml
    target: {kind: Deployment}
  - path: every-stage.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=stage}

# For pull and every service alike. Its name changes with its content, so a change rolls the pods.
configMapGenerator:
  - name: settings
    literals:
      - ANTIPHON_DEVICE=cpu
      - ANTIPHON_KAFKA_ADDRESS=kafka:9092
