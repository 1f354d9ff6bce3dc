components:
  schemas:
    SummaryWanted: { type: boolean, default: false, description: Asks for the summary of the request. }
    Measure: { type: [number, "null"], description: Null where it was not measured. }
    Summary:
      description: >-
        On request, in a whole reply or the last chunk. With a remote thinker it has only the finish reason, the tokens
        and the time for media.
      type: object
      required: [finish_reason, tokens, time_ms, tokens_per_second, kv, memory, speculation]
      properties:
        finish_reason: { enum: [stop, length, tool_calls] }
        tokens:
          type: object
          properties:
            prompt: { type: integer }
            reused: { type: integer, description: Those of the prompt that came from the prefix cache. }
            generated: { type: integer }
        time_ms:
          type: object
          properties:
            media: { type: number, description: In the gateway. It fetches and decodes pictures and video. }
            preprocess: { $ref: "#/components/schemas/Measure" }
            vision: { $ref: "#/components/schemas/Measure" }
            queue: { $ref: "#/components/schemas/Measure" }
            prefill: { $ref: "#/components/schemas/Measure" }
            decode: { $ref: "#/components/schemas/Measure" }
        tokens_per_second:
          type: object
          properties:
            prefill: { $ref: "#/components/schemas/Measure" }
            decode: { $ref: "#/components/schemas/Measure" }
        kv:
          type: [object, "null"]
          properties:
            type: { type: string }
            capacity_tokens: { type: integer }
            pages_total: { type: integer }
            pages_used: { type: integer }
            preemptions: { type: integer }
        memory:
          description: The thinker's plan, in bytes. The other five add up to the budget.
          type: [object, "null"]
          properties:
            budget: { type: integer, format: int64 }
            weights: { type: integer, format: int64 }
            kv: { type: integer, format: int64 }
            workspace: { type: integer, format: int64 }
            graphs: { type: integer, format: int64 }
            free: { type: integer, format: int64 }
        speculation:
          description: Null when the thinker has no drafter.
          type: [object, "null"]
          properties:
            drafter: { type: string }
            window: { type: integer }
            rounds: { type: integer }
            drafted: { type: integer }
            accepted: { type: integer }
            acceptance_by_position: { type: array, items: { $ref: "#/components/schemas/Measure" } }
