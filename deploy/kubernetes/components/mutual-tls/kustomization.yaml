# Mutual TLS between the gateway and the stages, from the Secret grpc-tls: tls.crt, tls.key and ca.crt.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: deployment.yaml
    target: {kind: Deployment}
