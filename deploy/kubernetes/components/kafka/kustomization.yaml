# One Kafka broker. While it restarts, spoken replies are refused; for none of that, use own-kafka and a cluster.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - broker.yaml
  - network-policies.yaml
