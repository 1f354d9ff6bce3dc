apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/component: gateway}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway, app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: antiphon
          args: [run, gateway, --host, 0.0.0.0, --port, "8080"]
          env:
            - {name: ANTIPHON_GATEWAY_MANAGEMENT_PORT, value: "9090"}
            - {name: ANTIPHON_GATEWAY_THINKERS, value: "thinker:50051"}
            - {name: ANTIPHON_GATEWAY_TALKERS, value: "talker:50051"}
            - {name: ANTIPHON_GATEWAY_CODEC2WAVS, value: "codec2wav:50051"}
            - {name: ANTIPHON_GATEWAY_ASRS, value: "asr-scorer:50051"}
            - {name: ANTIPHON_GATEWAY_KEY_FILE, value: /etc/antiphon/api-keys}
          ports:
            - {name: api, containerPort: 8080}
          resources:
            requests: {cpu: "1"}
            limits: {memory: 2Gi}
          lifecycle:
            # New connections keep coming until every node has heard that the pod is going.
            preStop:
              sleep: {seconds: 5}
          volumeMounts:
            - {name: api-keys, mountPath: /etc/antiphon/api-keys, readOnly: true}
      volumes:
        # Each entry is a key under its name. A change takes effect without a restart.
        - name: api-keys
          secret: {secretName: api-keys}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: api, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
  labels: {app.kubernetes.io/component: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
