apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kafka-clients
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [gateway, thinker, talker, asr-scorer]}]
  policyTypes: [Egress]
  egress:
    # Kafka's usual ports, at any address. Narrow it to your brokers.
    - ports: [{port: 9092, endPort: 9098}]
