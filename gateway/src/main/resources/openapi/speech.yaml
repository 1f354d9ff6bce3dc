paths:
  /v1/audio/speech:
    post:
      operationId: createSpeech
      tags: [Speech]
      summary: Text to speech, streamed as it is made
      parameters:
        - { $ref: "#/components/parameters/Score" }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/SpeechRequest" }
            examples:
              mp3:
                value: { model: tts-1, voice: alloy, input: Hello there. }
              events:
                value: { input: Hello there., response_format: pcm, stream_format: sse, speed: 1.2, seed: 1 }
              wordTimes:
                value:
                  input: Hello Siobhan.
                  pronunciations: { Siobhan: shiv awn }
                  response_format: wav
                  stream_format: json
                  timestamp_granularities: [word]
      responses:
        "200":
          description: The speech. If the turn fails part of the way through, the connection is dropped.
          headers:
            X-Antiphon-Turn-Id: { $ref: "#/components/headers/TurnId" }
            X-Antiphon-Ignored:
              description: Names `instructions`, if there were any.
              schema: { type: string }
          content:
            audio/mpeg: {}
            audio/ogg: {}
            audio/aac: {}
            audio/flac: {}
            audio/wav: {}
            audio/pcm: {}
            application/json:
              schema: { $ref: "#/components/schemas/Speech" }
            text/event-stream:
              schema: { type: string }
              x-event: { $ref: "#/components/schemas/SpeechEvent" }
        default: { $ref: "#/components/responses/Error" }
  /v1/audio/speech/stream:
    get:
      operationId: openSpeechSocket
      tags: [Speech]
      summary: A WebSocket that takes text token by token, and returns audio
      description: Its messages are described in docs/speech.md.
      parameters:
        - { $ref: "#/components/parameters/Score" }
      responses:
        "101": { description: The socket is open. }
        default: { $ref: "#/components/responses/Error" }
  /v1/audio/voices:
    get:
      operationId: listVoices
      tags: [Speech]
      summary: The voices that the talkers serve
      responses:
        "200":
          description: The voices.
          content:
            application/json:
              schema:
                type: object
                required: [object, data, default, aliases]
                properties:
                  object: { const: list }
                  data: { type: array, items: { $ref: "#/components/schemas/VoiceEntry" } }
                  voices:
                    description: The same as `data`.
                    type: array
                    items: { $ref: "#/components/schemas/VoiceEntry" }
                  default: { type: [string, "null"] }
                  aliases:
                    description: The voice for which each other name stands.
                    type: object
                    additionalProperties: { type: string }
        default: { $ref: "#/components/responses/Error" }
components:
  schemas:
    SpeechRequest:
      type: object
      required: [input]
      properties:
        input: { type: string, minLength: 1, maxLength: 4096, description: "Less below speed 0.5, down to 2,048 at 0.25." }
        model: { type: string, description: Any name. The operator may have given it a voice. }
        voice: { $ref: "#/components/schemas/Voice" }
        response_format: { enum: [mp3, opus, aac, flac, wav, pcm], default: mp3 }
        stream_format:
          description: Plain audio, server-sent events, or one JSON object.
          enum: [audio, sse, json]
          default: audio
        speed: { type: number, minimum: 0.25, maximum: 4, default: 1 }
        seed: { type: integer, format: int64, description: The same seed and text give the same speech. }
        language: { $ref: "#/components/schemas/SpokenLanguage" }
        include:
          description: Needs the stream_format json.
          type: array
          items: { const: codec_ids }
        metadata: { $ref: "#/components/schemas/Metadata" }
        timestamp_granularities:
          description: Needs the stream_format sse or json.
          type: array
          items: { const: word }
        pronunciations:
          description: Written words, and how to respell them.
          type: object
          maxProperties: 1000
          additionalProperties: { type: string, minLength: 1, maxLength: 200 }
        instructions: { type: string, description: Piper's voices cannot follow them. }
        user: { type: string, description: Ignored. }
    Speech:
      type: object
      required: [object, voice, format, audio, words, duration, usage]
      properties:
        object: { const: audio.speech }
        voice: { type: string }
        format: { type: string }
        audio: { $ref: "#/components/schemas/Base64" }
        words: { $ref: "#/components/schemas/SpokenWords" }
        duration: { type: number, description: In seconds. }
        usage: { $ref: "#/components/schemas/SpeechUsage" }
        speech_stop: { $ref: "#/components/schemas/SpeechStop" }
        codec_ids:
          description: If they were asked for. Null for a voice whose frames are not codec ids.
          type: [object, "null"]
          properties:
            codec: { type: string }
            frame_ms: { type: number }
            first_codebook: { type: array, items: { type: integer }, description: An id for each frame. }
    SpokenLanguage:
      description: The text's ISO 639-1 code. One that the voice cannot speak is refused.
      type: string
    SpeechStop:
      description: How the talker came to the end of the speech. Only a talker with a stop token gives more than a reason.
      type: object
      required: [reason]
      properties:
        reason: { enum: [all_spoken, stop_token, quiet, budget] }
        kind: { enum: [boundary_mask, until_silent] }
        policy: { enum: [cadence, owed_text] }
        drained_ms: { type: integer, description: The speech that followed the reading of the last text token. }
    SpeechEvent:
      oneOf:
        - type: object
          required: [type, audio]
          properties:
            type: { const: speech.audio.delta }
            audio: { $ref: "#/components/schemas/Base64" }
        - type: object
          required: [type, words]
          properties:
            type: { const: speech.audio.words }
            words: { $ref: "#/components/schemas/SpokenWords" }
        - type: object
          required: [type, duration, usage]
          properties:
            type: { const: speech.audio.done }
            duration: { type: number, description: In seconds. }
            usage: { $ref: "#/components/schemas/SpeechUsage" }
            speech_stop: { $ref: "#/components/schemas/SpeechStop" }
        - $ref: "#/components/schemas/Error"
    SpokenWords:
      type: array
      items:
        type: object
        required: [word, start, end, text_start, text_end]
        properties:
          word: { type: string }
          start: { type: number, description: In seconds. }
          end: { type: number }
          text_start: { type: integer, description: In code points of the input. }
          text_end: { type: integer }
          estimated: { const: true, description: "The talker times no words, so these are guesses from the text." }
    SpeechUsage:
      type: object
      required: [input_tokens, output_tokens, total_tokens]
      properties:
        input_tokens: { type: integer, description: Characters. }
        output_tokens: { type: integer, description: One for every 50 ms. }
        total_tokens: { type: integer }
    VoiceEntry:
      type: object
      required: [id, object, name, language, sample_rate, speakers]
      properties:
        id: { type: string }
        object: { const: audio.voice }
        name: { type: string }
        language: { type: string }
        quality: { type: [string, "null"] }
        sample_rate: { type: integer, description: The model's own. }
        speakers: { type: array, items: { type: string } }
