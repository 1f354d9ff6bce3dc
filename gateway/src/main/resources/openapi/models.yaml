paths:
  /v1/models:
    get:
      operationId: listModels
      tags: [Models]
      summary: The models that the stages run, the thinker's first
      responses:
        "200":
          description: The models.
          content:
            application/json:
              schema:
                type: object
                required: [object, data]
                properties:
                  object: { const: list }
                  data: { type: array, items: { $ref: "#/components/schemas/ModelEntry" } }
        default: { $ref: "#/components/responses/Error" }
  /v1/models/{model}:
    get:
      operationId: retrieveModel
      tags: [Models]
      summary: One model, by its own name or by one of OpenAI's
      parameters:
        - { name: model, in: path, required: true, schema: { type: string }, example: whisper-1 }
      responses:
        "200":
          description: The model.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ModelEntry" }
        default: { $ref: "#/components/responses/Error" }
components:
  schemas:
    ModelEntry:
      type: object
      required: [id, object, created, owned_by]
      properties:
        id: { type: string }
        object: { const: model }
        created: { type: integer }
        owned_by: { const: antiphon }
        antiphon:
          type: object
          properties:
            stage: { type: string }
            model: { type: string }
