paths:
  /health:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Whether a spoken turn can be served
      security: []
      responses:
        "200": { $ref: "#/components/responses/Health" }
        "503": { $ref: "#/components/responses/Health" }
  /v1/status:
    get:
      operationId: getStatus
      tags: [Operations]
      summary: The build, stages, replicas, models, hardware, settings and counters
      responses:
        "200":
          description: Every replica is asked anew.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        default: { $ref: "#/components/responses/Error" }
  /metrics:
    get:
      operationId: getMetrics
      tags: [Operations]
      summary: Series for Prometheus
      responses:
        "200":
          description: In Prometheus's text format.
          content:
            text/plain: {}
        default: { $ref: "#/components/responses/Error" }
  /actuator/health/{probe}:
    get:
      operationId: getProbe
      tags: [Operations]
      summary: A probe that depends on no other service
      security: []
      parameters:
        - { name: probe, in: path, required: true, schema: { enum: [liveness, readiness] }, example: readiness }
      responses:
        "200":
          description: Up.
          content:
            application/*:
              schema: { type: object }
        "503": { description: Down. }
  /openapi.json:
    get:
      operationId: getOpenApi
      tags: [Operations]
      summary: This document
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: { type: object }
components:
  responses:
    Health:
      description: 200 when Kafka and a replica of each stage are up.
      content:
        application/json:
          schema:
            type: object
            required: [ready, waiting_for]
            properties:
              ready: { type: boolean }
              waiting_for: { type: array, items: { type: string } }
              problems:
                type: array
                description: Present when Kafka refuses a service, as for a missing topic or permission.
                items: { type: string }
  schemas:
    Status:
      type: object
      required: [ready, build, commit, stages, kafka, vad, counters]
      properties:
        ready: { type: boolean }
        problem: { type: string, description: Present when the talker and codec2wav have no codec in common. }
        build: { type: string, description: Differs whenever the gateway's source does. }
        commit: { type: string, description: Empty if built outside a repository. }
        stages:
          type: object
          additionalProperties:
            type: object
            properties:
              ready: { type: boolean }
              replicas: { type: array, items: { $ref: "#/components/schemas/Replica" } }
        kafka:
          type: object
          properties:
            ready: { type: boolean }
            address: { type: string }
            scored_topic: { type: string }
            publish_audio: { type: boolean, description: "Without it, no turn is scored." }
            problem: { type: string, description: Why the gateway cannot use Kafka. }
        vad:
          type: object
          properties:
            detector: { enum: [silero, adaptive] }
            detail: { type: string }
        counters: { $ref: "#/components/schemas/Counters" }
    Replica:
      type: object
      required: [address, ready]
      properties:
        address: { type: string }
        ready: { type: boolean }
        problem: { type: string, description: Why it is not ready. }
        kafka_problem: { type: string, description: Why it cannot use Kafka. }
        breaker:
          type: object
          properties:
            state: { enum: [closed, open, half_open] }
            faults: { type: integer }
        bulkhead:
          type: object
          description: This gateway's streams to it.
          properties:
            streams: { type: integer }
            max_streams: { type: integer }
        load:
          type: object
          description: What all gateways together have given it to do.
          properties:
            calls: { type: integer }
            capacity: { type: integer, description: New calls that it would serve at once; 0 if it does not know. }
            waiting: { type: integer }
            ratio: { type: number, description: The share of that capacity which its calls need. }
            full: { type: boolean }
        model: { type: string }
        revision: { type: string }
        device: { type: string }
        build: { type: string }
        hardware: { type: string, description: "The processor and its cores, or the GPU." }
        weights: { $ref: "#/components/schemas/Weights" }
        weights_pending: { type: boolean, description: "Some weights, here or in the scorer, are still being hashed." }
        settings:
          type: object
          description: Those in effect that change output or speed.
          additionalProperties: { type: string }
        scorer:
          type: object
          description: The model with which an asr-scorer hears spoken turns.
          required: [model, revision, weights]
          properties:
            model: { type: string }
            revision: { type: string }
            weights: { $ref: "#/components/schemas/Weights" }
        counters: { $ref: "#/components/schemas/Counters" }
    Weights: { type: object, description: SHA-256 by file name., additionalProperties: { type: string } }
    Counters: { type: object, additionalProperties: { type: integer } }
