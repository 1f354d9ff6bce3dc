paths:
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      tags: [Chat]
      summary: Text, speech, pictures or video in; text, with or without speech, out
      parameters:
        - { $ref: "#/components/parameters/Score" }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ChatRequest" }
            examples:
              written:
                value:
                  model: gpt-4o
                  messages: [{ role: system, content: Be brief. }, { role: user, content: Hello. }]
                  temperature: 0.7
                  top_p: 0.9
                  seed: 1
                  stop: [Goodbye]
                  presence_penalty: 0.5
                  max_completion_tokens: 20
                  logprobs: true
                  top_logprobs: 2
              spoken:
                value:
                  messages: [{ role: user, content: [{ type: text, text: Hello. }] }]
                  modalities: [text, audio]
                  audio: { voice: alloy, format: wav }
              streamed:
                value:
                  messages: [{ role: user, content: Hello. }]
                  modalities: [text, audio]
                  stream: true
                  stream_options: { include_usage: true }
              picture:
                value:
                  summary: true
                  messages:
                    - role: user
                      content:
                        - type: image_url
                          image_url:
                            url: "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
                            detail: low
                        - { type: text, text: "What colour is this?" }
              toolCall:
                value:
                  messages: [{ role: user, content: "What is the weather in Paris?" }]
                  tool_choice: required
                  tools:
                    - type: function
                      function:
                        name: get_weather
                        parameters: { type: object, properties: { city: { type: string } }, required: [city] }
      responses:
        "200":
          description: The reply.
          headers:
            X-Antiphon-Turn-Id: { $ref: "#/components/headers/TurnId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ChatCompletion" }
            text/event-stream:
              schema: { type: string, description: "It ends with `data: [DONE]`, or with an error." }
              x-event:
                oneOf:
                  - $ref: "#/components/schemas/ChatCompletion"
                  - $ref: "#/components/schemas/Error"
        default: { $ref: "#/components/responses/Error" }
components:
  schemas:
    ChatRequest:
      description: >-
        Also accepted, and ignored: user, store, service_tier, safety_identifier, prompt_cache_key,
        prompt_cache_retention and prediction.
      type: object
      required: [messages]
      properties:
        model: { $ref: "#/components/schemas/Model" }
        messages: { type: array, minItems: 1, items: { $ref: "#/components/schemas/ChatMessage" } }
        modalities: { type: array, items: { enum: [text, audio] }, description: With audio the reply is spoken. }
        audio:
          type: object
          properties:
            voice: { $ref: "#/components/schemas/Voice" }
            language: { $ref: "#/components/schemas/SpokenLanguage" }
            format:
              description: The default is wav, or pcm16 when streamed.
              enum: [mp3, opus, aac, flac, wav, pcm, pcm16]
        stream: { type: boolean, default: false }
        summary: { $ref: "#/components/schemas/SummaryWanted" }
        stream_options:
          type: object
          properties:
            include_usage: { type: boolean }
        temperature: { type: number, minimum: 0, maximum: 2 }
        top_p: { type: number, minimum: 0, maximum: 1 }
        seed: { type: integer, format: int64 }
        metadata: { $ref: "#/components/schemas/Metadata" }
        stop: { type: [string, array], maxLength: 1000, maxItems: 16, items: { type: string, maxLength: 1000 } }
        frequency_penalty: { type: number, minimum: -2, maximum: 2 }
        presence_penalty: { type: number, minimum: -2, maximum: 2 }
        logit_bias:
          description: By token id.
          type: object
          maxProperties: 1024
          additionalProperties: { type: number, minimum: -100, maximum: 100 }
        ignore_eos: { type: boolean, description: Bars the tokens that end a reply. }
        max_completion_tokens: { type: integer, minimum: 1 }
        max_tokens: { type: integer, minimum: 1, deprecated: true }
        logprobs: { type: boolean }
        top_logprobs: { type: integer, minimum: 0, maximum: 20 }
        tools: { type: array, maxItems: 128, items: { $ref: "#/components/schemas/Tool" } }
        tool_choice:
          oneOf:
            - enum: [auto, none, required]
            - $ref: "#/components/schemas/Tool"
        parallel_tool_calls: { type: boolean, default: true }
        "n": { const: 1 }
        response_format:
          type: object
          properties:
            type: { const: text }
    ChatMessage:
      type: object
      required: [role]
      properties:
        role: { enum: [system, developer, user, assistant, tool] }
        content: { type: [string, array, "null"], items: { $ref: "#/components/schemas/ContentPart" } }
        audio:
          description: Cites an earlier spoken reply.
          type: object
          properties:
            id: { type: string }
            transcript: { type: string }
        tool_calls: { type: array, items: { $ref: "#/components/schemas/ToolCall" } }
        tool_call_id: { type: string }
        name: { type: string, description: Ignored. }
    ContentPart:
      type: object
      required: [type]
      properties:
        type: { enum: [text, input_audio, image_url, video_url, refusal] }
        text: { type: string }
        refusal: { type: string }
        input_audio:
          description: Up to 25 MiB. A request's recordings may last 15 minutes in all.
          type: object
          required: [data]
          properties:
            data: { $ref: "#/components/schemas/Base64" }
            format:
              description: Only pcm16, which is mono at 24 kHz, is taken at its word. The others go by their content.
              enum: [wav, mp3, flac, ogg, opus, aac, m4a, mp4, webm, pcm16]
        image_url: { $ref: "#/components/schemas/MediaUrl", description: "PNG, JPEG, WebP, GIF or BMP." }
        video_url: { $ref: "#/components/schemas/MediaUrl", description: "MP4, MOV, WebM, GIF and more. It is not heard." }
    MediaUrl:
      type: object
      required: [url]
      properties:
        url:
          type: string
          description: A data URL in base64, or the address of a file on a host that the operator allows. Up to 25 MiB.
        detail: { $ref: "#/components/schemas/Detail" }
    Detail:
      description: Low is one tile. The others leave it to the model's processor, but auto is low for a video.
      enum: [auto, low, high, original]
    Tool:
      type: object
      required: [function]
      properties:
        type: { const: function }
        function:
          type: object
          required: [name]
          properties:
            name: { type: string }
            description: { type: string }
            parameters: { type: object, description: A JSON Schema. }
            strict: { type: boolean }
    ToolCall:
      type: object
      required: [id, type, function]
      properties:
        index: { type: integer, description: Only in a stream. }
        id: { type: string }
        type: { const: function }
        function:
          type: object
          required: [name, arguments]
          properties:
            name: { type: string }
            arguments: { type: string, contentMediaType: application/json }
    ChatCompletion:
      description: A whole reply, whose choice has a `message`, or one chunk, whose choice has a `delta`.
      type: object
      required: [id, object, created, model, choices]
      properties:
        id: { type: string }
        object: { enum: [chat.completion, chat.completion.chunk] }
        created: { type: integer }
        model: { type: string }
        choices:
          type: array
          maxItems: 1
          items:
            type: object
            required: [index, finish_reason, logprobs]
            properties:
              index: { const: 0 }
              message: { $ref: "#/components/schemas/Reply" }
              delta: { $ref: "#/components/schemas/Reply" }
              finish_reason: { enum: [stop, length, tool_calls, null] }
              logprobs:
                type: [object, "null"]
                properties:
                  content: { type: array, items: { $ref: "#/components/schemas/Logprob" } }
                  refusal: { type: "null" }
        usage:
          type: object
          required: [prompt_tokens, completion_tokens, total_tokens]
          properties:
            prompt_tokens: { type: integer }
            completion_tokens: { type: integer }
            total_tokens: { type: integer }
            prompt_tokens_details:
              type: object
              properties:
                cached_tokens: { type: integer }
        summary: { $ref: "#/components/schemas/Summary" }
        antiphon:
          description: In a whole reply, and in the last chunk.
          type: object
          properties:
            turn_id: { type: string }
            heard: { type: [string, "null"], description: The transcript of the last message's audio. }
            speech_stop: { $ref: "#/components/schemas/SpeechStop" }
            first_audio_ms: { type: [integer, "null"] }
            rtf: { type: [number, "null"], description: The time to the last sample over the audio's length. }
    Reply:
      type: object
      properties:
        role: { const: assistant }
        content: { type: [string, "null"] }
        refusal: { type: "null" }
        tool_calls: { type: array, items: { $ref: "#/components/schemas/ToolCall" } }
        audio:
          type: object
          properties:
            id: { type: string }
            transcript: { type: string }
            data: { $ref: "#/components/schemas/Base64" }
            expires_at: { type: integer, description: "Until when `id` may be cited, in Unix time." }
