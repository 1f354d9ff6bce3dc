apiVersion: apps/v1
kind: Deployment
metadata:
  name: on-a-gpu
spec:
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: antiphon
          env:
            - {name: ANTIPHON_DEVICE, value: cuda}
          resources:
            requests: {memory: 3Gi}
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
