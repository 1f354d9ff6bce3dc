paths:
  /v1/realtime:
    get:
      operationId: openRealtime
      tags: [Realtime]
      summary: A live conversation, in OpenAI's Realtime protocol over a WebSocket
      description: Its events are described in docs/realtime.md. A client secret may stand for the key.
      parameters:
        - { name: model, in: query, schema: { type: string } }
        - { name: intent, in: query, schema: { const: transcription }, description: The session only transcribes. }
        - { $ref: "#/components/parameters/Score" }
      responses:
        "101": { description: The socket is open. }
        default: { $ref: "#/components/responses/Error" }
  /v1/realtime/client_secrets:
    post:
      operationId: createClientSecret
      tags: [Realtime]
      summary: A short-lived key with which a browser can open a conversation
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                expires_after:
                  type: object
                  properties:
                    anchor: { const: created_at }
                    seconds: { type: integer, minimum: 10, maximum: 7200, default: 600 }
                session: { type: object, description: As in the event session.update. }
            examples:
              oneMinute:
                value: { expires_after: { seconds: 60 }, session: { type: realtime, instructions: Be brief. } }
      responses:
        "200":
          description: The secret.
          content:
            application/json:
              schema:
                type: object
                required: [value, expires_at, session]
                properties:
                  value: { type: string }
                  expires_at: { type: integer, description: In Unix time. }
                  session: { type: object }
        default: { $ref: "#/components/responses/Error" }
  /:
    get:
      operationId: getTalkPage
      tags: [Realtime]
      summary: A page for talking with the server
      security: []
      responses:
        "200":
          description: The page.
          content:
            text/html: {}
  /talk/{file}:
    get:
      operationId: getTalkPageFile
      tags: [Realtime]
      summary: One of the page's files
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string }, example: main.js }
      responses:
        "200":
          description: The file.
          content:
            text/javascript: {}
            text/css: {}
            image/svg+xml: {}
        default: { $ref: "#/components/responses/Error" }
