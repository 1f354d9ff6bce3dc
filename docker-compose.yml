# Kafka and the five services, with the gateway on http://127.0.0.1:8080. See docs/deployment.md.
#
#   docker compose up --build --wait
#
# deploy/compose has overrides for a GPU, for monitoring, and for other machines to call.
name: antiphon

# A variable without a value comes from the shell or from .env, and otherwise stays unset.
x-settings: &settings
  ANTIPHON_THINKER_MODEL:
  ANTIPHON_THINKER_DRAFTER:
  ANTIPHON_THINKER_REMOTE_MODEL:
  ANTIPHON_TALKER_MODEL:
  ANTIPHON_ASR_MODEL:
  ANTIPHON_ASR_SCORER:
  ANTIPHON_GATEWAY_VAD:
  ANTIPHON_JAVA_OPTS:

x-offline: &offline
  <<: *settings
  HF_HUB_OFFLINE: "1"
  ANTIPHON_KAFKA_ADDRESS: kafka:9092
  ANTIPHON_TRACING_ENDPOINT:
  ANTIPHON_TRACING_SAMPLE_RATE:
  LOGGING_STRUCTURED_FORMAT_CONSOLE:

x-container: &container
  image: antiphon:cpu
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *container
  restart: unless-stopped
  # The 30 s in which it finishes its turns, and then time to close.
  stop_grace_period: 45s
  # /tmp is a volume, as a tmpfs would hold long uploads in memory.
  volumes: ["models:/models:ro", /tmp]
  # Services start in any order. Naming Kafka here makes it stop last.
  depends_on:
    pull: {condition: service_completed_successfully}
    kafka: {condition: service_started}
  healthcheck: &ready
    test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:9090/actuator/health/readiness"]
    interval: 5s
    timeout: 3s
    start_period: 5m

services:
  # Fetches what is missing into the volume, and ends. It also builds the image for all.
  pull:
    <<: *container
    build: {context: ., target: cpu}
    command: [pull]
    environment:
      <<: *settings
      HF_ENDPOINT:
      HF_TOKEN:
    volumes: ["models:/models", /tmp]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      CLUSTER_ID: YW50aXBob24tY29tcG9zZQ
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data/log
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: "30000"
      KAFKA_HEAP_OPTS: -Xmx512m
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *ready
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]

  thinker:
    <<: *service
    command: [run, thinker, --host, 0.0.0.0, --port, "50051"]
    environment:
      <<: *offline
      ANTIPHON_THINKER_MANAGEMENT_PORT: "9090"
      ANTIPHON_THINKER_MEMORY:
      ANTIPHON_THINKER_REMOTE_API_KEY:

  talker:
    <<: *service
    command: [run, talker, --host, 0.0.0.0, --port, "50051"]
    environment:
      <<: *offline
      ANTIPHON_TALKER_MANAGEMENT_PORT: "9090"

  codec2wav:
    <<: *service
    command: [run, codec2wav, --host, 0.0.0.0, --port, "50051"]
    environment:
      <<: *offline
      ANTIPHON_CODEC2WAV_MANAGEMENT_PORT: "9090"

  asr-scorer:
    <<: *service
    command: [run, asr-scorer, --host, 0.0.0.0, --port, "50051"]
    environment:
      <<: *offline
      ANTIPHON_ASR_MANAGEMENT_PORT: "9090"

  gateway:
    <<: *service
    command: [run, gateway, --host, 0.0.0.0, --port, "8080"]
    environment:
      <<: *offline
      ANTIPHON_GATEWAY_MANAGEMENT_PORT: "9090"
      ANTIPHON_GATEWAY_THINKERS: thinker:50051
      ANTIPHON_GATEWAY_TALKERS: talker:50051
      ANTIPHON_GATEWAY_CODEC2WAVS: codec2wav:50051
      ANTIPHON_GATEWAY_ASRS: asr-scorer:50051
      ANTIPHON_GATEWAY_API_KEY:
      # Only because the port is published on loopback alone. deploy/compose/public.yml turns it off.
      ANTIPHON_GATEWAY_NO_AUTH: "true"
    ports: ["127.0.0.1:${ANTIPHON_GATEWAY_PORT:-8080}:8080"]
    # It stops first, so that the stages outlive its last turns.
    depends_on:
      pull: {condition: service_completed_successfully}
      thinker: {condition: service_started}
      talker: {condition: service_started}
      codec2wav: {condition: service_started}
      asr-scorer: {condition: service_started}
    healthcheck:
      <<: *ready
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:9090/health"]

volumes:
  models:
  kafka:
