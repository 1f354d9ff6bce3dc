apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kafka
spec:
  serviceName: kafka
  selector:
    matchLabels: {app.kubernetes.io/name: kafka}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kafka}
    spec:
      automountServiceAccountToken: false
      # The image takes every KAFKA_ variable for a setting, and a Service named kafka would add some.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: kafka
          image: apache/kafka:4.4.0
          env:
            - {name: CLUSTER_ID, value: YW50aXBob24tY29tcG9zZQ}
            - {name: KAFKA_NODE_ID, value: "1"}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_LISTENERS, value: "PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093"}
            - {name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://kafka:9092"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@127.0.0.1:9093"}
            - {name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/log}
            - {name: KAFKA_AUTO_CREATE_TOPICS_ENABLE, value: "false"}
            - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1"}
            - {name: KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS, value: "1"}
            - {name: KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS, value: "0"}
            - {name: KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS, value: "30000"}
            - {name: KAFKA_HEAP_OPTS, value: -Xmx512m}
          ports:
            - {name: kafka, containerPort: 9092}
          startupProbe:
            tcpSocket: {port: kafka}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            tcpSocket: {port: kafka}
          readinessProbe:
            tcpSocket: {port: kafka}
          resources:
            requests: {cpu: 500m}
            limits: {memory: 1Gi}
          # The image writes its configuration under /opt/kafka as it starts, so its root stays writable.
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/kafka/data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
# It has an address of its own, so that clients need not wait for DNS after the broker moves.
apiVersion: v1
kind: Service
metadata:
  name: kafka
spec:
  selector: {app.kubernetes.io/name: kafka}
  ports:
    - {name: kafka, port: 9092}
