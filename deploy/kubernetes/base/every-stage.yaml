# Merged into the Deployments of the four stages.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-stage
spec:
  # Gateways learn of a new pod through DNS, which may be cached for 30 s. An old pod stays until they have.
  minReadySeconds: 45
  template:
    spec:
      containers:
        - name: antiphon
          ports:
            - {name: grpc, containerPort: 50051}
