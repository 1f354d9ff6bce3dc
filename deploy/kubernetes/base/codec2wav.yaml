apiVersion: apps/v1
kind: Deployment
metadata:
  name: codec2wav
  labels: {app.kubernetes.io/component: stage}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: codec2wav}
  template:
    metadata:
      labels: {app.kubernetes.io/name: codec2wav, app.kubernetes.io/component: stage}
    spec:
      containers:
        - name: antiphon
          args: [run, codec2wav, --host, 0.0.0.0, --port, "50051"]
          env:
            - {name: ANTIPHON_CODEC2WAV_MANAGEMENT_PORT, value: "9090"}
          # The compute pool takes its size from the CPU limit.
          resources:
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: codec2wav
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: codec2wav}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: codec2wav
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: codec2wav}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: codec2wav
  labels: {app.kubernetes.io/component: stage}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: codec2wav}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Well below antiphon.admission.share, 60%, at which a replica turns listeners away rather than get busier.
        target: {type: Utilization, averageUtilization: 40}
