# HTTPS at the gateway itself, from the Secret gateway-tls: tls.crt and tls.key.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: deployment.yaml
