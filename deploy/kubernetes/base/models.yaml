apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
---
# The one pod that writes to the volume or reaches the hub.
apiVersion: batch/v1
kind: Job
metadata:
  name: pull
spec:
  # A Job cannot be changed. This one deletes itself, so that the next apply makes it anew.
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels: {app.kubernetes.io/name: pull}
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: pull
          image: antiphon
          command: [sh, -c, antiphon pull && touch "$HF_HUB_CACHE/pulled"]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: HF_TOKEN
              valueFrom:
                secretKeyRef: {name: hugging-face, key: token, optional: true}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
        - name: tmp
          emptyDir: {}
