# Merged into the five Deployments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # Otherwise a Service named antiphon-gateway would set ANTIPHON_GATEWAY_PORT to tcp://...
      enableServiceLinks: false
      # The gateway's 5 s of waiting, the 30 s in which a service finishes its turns, and then time to close.
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {}
          matchLabelKeys: [app.kubernetes.io/name]
      initContainers:
        # Offline, pull only checks. The mark shows that the Job has also tried the voice detector, which may be missing.
        - name: await-models
          image: antiphon
          command:
            - sh
            - -c
            - |
              trap 'exit 1' TERM  # Process 1 would ignore it.
              until ls "$HF_HUB_CACHE/pulled" && antiphon pull; do sleep 5; done
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: HF_HUB_OFFLINE, value: "1"}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      containers:
        - name: antiphon
          image: antiphon
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: HF_HUB_OFFLINE, value: "1"}
          ports:
            - {name: management, containerPort: 9090}
          # None of these depends on another service. Ten minutes are allowed for loading a model and warming up.
          startupProbe:
            httpGet: {port: management, path: /actuator/health/readiness}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {port: management, path: /actuator/health/liveness}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {port: management, path: /actuator/health/readiness}
            periodSeconds: 5
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
        - name: tmp
          emptyDir: {}
