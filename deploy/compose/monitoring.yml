# Prometheus with the alert rules, and Grafana with the dashboard on http://127.0.0.1:3000. See docs/monitoring.md.
#
#   docker compose -f docker-compose.yml -f deploy/compose/monitoring.yml up --build --wait
#
# Paths are relative to docker-compose.yml.

x-container: &container
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  prometheus:
    <<: *container
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/monitoring:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *container
    image: grafana/grafana:12.1.1
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/monitoring/grafana/grafana.ini:/etc/grafana/grafana.ini:ro
      - ./deploy/monitoring/grafana/provisioning:/etc/grafana/provisioning:ro
      - grafana:/var/lib/grafana

volumes:
  prometheus:
  grafana:
