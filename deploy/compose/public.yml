# Publishes the gateway on every address of the host, and so demands a key.
#
#   ANTIPHON_GATEWAY_API_KEY=... docker compose -f docker-compose.yml -f deploy/compose/public.yml up --build --wait

services:
  gateway:
    environment:
      ANTIPHON_GATEWAY_API_KEY: ${ANTIPHON_GATEWAY_API_KEY:?a gateway that other machines can call needs a key}
      ANTIPHON_GATEWAY_NO_AUTH: "false"
    ports: !override ["${ANTIPHON_GATEWAY_PORT:-8080}:8080"]
