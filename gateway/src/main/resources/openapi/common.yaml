# The files of this folder are merged into the one document at /openapi.json.
openapi: 3.1.0
info:
  title: Antiphon
  version: "1"
  summary: A self-hosted speech-to-speech server that speaks OpenAI's protocols.
  description: >-
    A null is the same as an absent field. A parameter that is not listed is refused by name, unless it is empty.
    Audio out is 16-bit mono at 24 kHz. Hanging up cancels a request's work. Each event of a `text/event-stream` is a
    `data:` line of JSON, whose schema is given as `x-event`.
servers:
  - url: /
security:
  - apiKey: []
  - {}
components:
  securitySchemes:
    apiKey: { type: http, scheme: bearer, description: Needed only if the server was given a key. }
  headers:
    TurnId:
      description: Names the turn, as its score on Kafka will. X-Request-Id holds the same.
      schema: { type: string }
  parameters:
    Score:
      name: X-Antiphon-Score
      in: header
      description: Has all the speech of this request or socket scored, whatever the sampling rate.
      schema: { const: always }
  responses:
    Error:
      description: >-
        400: the request is at fault. 401: the key is wrong. 403: another site's page sent the request,
        or the key is no admin's. 413: a limit was passed. 429: the server is full, or the key is at its limit.
        500: a stage failed. 502 and 504: a remote thinker failed or fell silent. 503: a stage or Kafka cannot be
        reached. 507: there is no room on disk for the upload.
      headers:
        Retry-After:
          description: With 429 and 503, in seconds.
          schema: { type: integer }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
  schemas:
    Metadata:
      description: Comes back in the turn's score.
      type: object
      maxProperties: 16
      propertyNames: { maxLength: 64 }
      additionalProperties: { type: string, maxLength: 512 }
    Error:
      type: object
      required: [error]
      properties:
        type: { const: error, description: Only in a stream of speech events. }
        error:
          type: object
          required: [message, type, param, code]
          properties:
            message: { type: string }
            type: { enum: [invalid_request_error, rate_limit_error, server_error] }
            param: { type: [string, "null"], examples: ["messages[0].content"] }
            code: { type: string, examples: [invalid_value, unsupported_parameter, invalid_audio, at_capacity] }
    Model:
      type: string
      description: Any name will do. Each stage runs the model that it was started with.
    Voice:
      description: A name from /v1/audio/voices, or one of OpenAI's.
      oneOf:
        - type: string
        - type: object
          required: [id]
          properties:
            id: { type: string }
    Base64: { type: string, contentEncoding: base64 }
    Logprob:
      type: object
      required: [token, logprob, bytes]
      properties:
        token: { type: string }
        logprob: { type: number }
        bytes: { type: array, items: { type: integer } }
        top_logprobs: { type: array, items: { $ref: "#/components/schemas/Logprob" } }
