apiVersion: apps/v1
kind: Deployment
metadata:
  name: asr-scorer
  labels: {app.kubernetes.io/component: stage}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: asr-scorer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: asr-scorer, app.kubernetes.io/component: stage}
    spec:
      containers:
        - name: antiphon
          args: [run, asr-scorer, --host, 0.0.0.0, --port, "50051"]
          env:
            - {name: ANTIPHON_ASR_MANAGEMENT_PORT, value: "9090"}
          # The compute pool takes its size from the CPU limit.
          resources:
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: asr-scorer
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: asr-scorer}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: asr-scorer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: asr-scorer}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: asr-scorer
  labels: {app.kubernetes.io/component: stage}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: asr-scorer}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
