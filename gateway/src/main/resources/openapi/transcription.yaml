paths:
  /v1/audio/transcriptions:
    post:
      operationId: createTranscription
      tags: [Transcription]
      summary: Speech to text
      requestBody: { $ref: "#/components/requestBodies/Recording" }
      responses:
        "200": { $ref: "#/components/responses/Transcript" }
        default: { $ref: "#/components/responses/Error" }
  /v1/audio/translations:
    post:
      operationId: createTranslation
      tags: [Transcription]
      summary: Speech to English text
      requestBody: { $ref: "#/components/requestBodies/Recording" }
      responses:
        "200": { $ref: "#/components/responses/Transcript" }
        default: { $ref: "#/components/responses/Error" }
components:
  requestBodies:
    Recording:
      required: true
      content:
        multipart/form-data:
          schema: { $ref: "#/components/schemas/TranscriptionRequest" }
          examples:
            plain:
              value: { file: question.wav, model: whisper-1, language: en, prompt: Antiphon, temperature: 0 }
            wordTimes:
              value: { file: question.wav, response_format: verbose_json, "timestamp_granularities[]": [word] }
            subtitles:
              value: { file: question.wav, response_format: vtt }
            events:
              value: { file: question.wav, stream: true, "include[]": [logprobs] }
  responses:
    Transcript:
      description: The transcript, which for silence is empty.
      headers:
        X-Antiphon-Turn-Id: { $ref: "#/components/headers/TurnId" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Transcript" }
        text/plain:
          schema: { type: string, description: For text and srt. }
        text/vtt:
          schema: { type: string }
        text/event-stream:
          schema: { type: string, description: "It ends with `data: [DONE]`, or with an error." }
          x-event: { $ref: "#/components/schemas/TranscriptEvent" }
  schemas:
    TranscriptionRequest:
      type: object
      required: [file]
      properties:
        file:
          type: string
          format: binary
          contentMediaType: application/octet-stream
          description: >-
            Up to 1 GiB and 4 hours of WAV, MP3, FLAC, Ogg, M4A, MP4, WebM and the like, known by its content. Bare
            16-bit mono samples need the type audio/pcm (24 kHz), or one such as audio/pcm;rate=16000.
        model: { type: string, description: "Any name. With `scorer`, the file is heard as a spoken turn is for its score." }
        response_format: { enum: [json, text, srt, vtt, verbose_json], default: json }
        language: { type: string, description: An ISO 639-1 code. Without it the language is detected. }
        "languages[]": { type: array, items: { type: string }, description: Those that may be detected. }
        prompt: { type: string, description: Names and a style for the transcript to follow. }
        "keywords[]": { type: array, items: { type: string }, description: Added to the prompt. }
        temperature: { type: number, minimum: 0, maximum: 1, default: 0 }
        "timestamp_granularities[]":
          description: Words need verbose_json.
          type: array
          items: { enum: [word, segment] }
        "include[]": { type: array, items: { const: logprobs }, description: Needs json or a stream. }
        stream: { type: boolean, default: false, description: Needs json or text. }
        chunking_strategy: { const: auto }
        "chunking_strategy[type]": { const: server_vad, description: The same as auto. }
        "chunking_strategy[threshold]": { type: number, description: Ignored. }
        "chunking_strategy[prefix_padding_ms]": { type: integer, description: Ignored. }
        "chunking_strategy[silence_duration_ms]": { type: integer, description: Ignored. }
        user: { type: string, description: Ignored. }
    Transcript:
      description: Only verbose_json has `task`, `language`, `duration`, `segments` and `words`. Times are in seconds.
      type: object
      required: [text, usage]
      properties:
        text: { type: string }
        languages: { $ref: "#/components/schemas/Languages" }
        logprobs: { type: array, items: { $ref: "#/components/schemas/Logprob" } }
        usage:
          type: object
          required: [type, seconds]
          properties:
            type: { const: duration }
            seconds: { type: integer }
        task: { enum: [transcribe, translate] }
        language: { type: string, examples: [english] }
        duration: { type: number }
        segments: { type: array, items: { $ref: "#/components/schemas/Segment" } }
        words:
          type: array
          items:
            type: object
            required: [word, start, end]
            properties:
              word: { type: string }
              start: { type: number }
              end: { type: number }
    Languages:
      description: The language that was heard, or none for silence. Not in verbose_json.
      type: array
      items:
        type: object
        required: [code]
        properties:
          code: { type: string, examples: [en] }
    Segment:
      type: object
      required: [id, seek, start, end, text, tokens, temperature, avg_logprob, compression_ratio, no_speech_prob]
      properties:
        id: { type: integer }
        seek: { type: integer, description: "Where its window starts, in steps of 10 ms." }
        start: { type: number }
        end: { type: number }
        text: { type: string }
        tokens: { type: array, items: { type: integer } }
        temperature: { type: number }
        avg_logprob: { type: number }
        compression_ratio: { type: number }
        no_speech_prob: { type: number }
    TranscriptEvent:
      oneOf:
        - type: object
          required: [type, delta]
          properties:
            type: { const: transcript.text.delta }
            delta: { type: string }
            logprobs: { type: array, items: { $ref: "#/components/schemas/Logprob" } }
        - type: object
          required: [type, text, usage]
          properties:
            type: { const: transcript.text.done }
            text: { type: string }
            languages: { $ref: "#/components/schemas/Languages" }
            logprobs: { type: array, items: { $ref: "#/components/schemas/Logprob" } }
            usage:
              type: object
              properties:
                type: { const: tokens }
                input_tokens: { type: integer }
                output_tokens: { type: integer }
                total_tokens: { type: integer }
                input_token_details:
                  type: object
                  properties:
                    audio_tokens: { type: integer }
                    text_tokens: { type: integer }
        - $ref: "#/components/schemas/Error"
