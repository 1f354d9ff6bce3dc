# In place of the kafka component: a cluster of your own. Put its address in the settings, as ANTIPHON_KAFKA_ADDRESS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - network-policy.yaml

patches:
  # The Secret, if there is one, holds variables such as ANTIPHON_KAFKA_PROPERTIES_SASL_JAAS_CONFIG.
  - target: {kind: Deployment, name: gateway|thinker|talker|asr-scorer}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value:
          secretRef: {name: kafka-client, optional: true}
