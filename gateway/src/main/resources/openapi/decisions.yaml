paths:
  /v1/decisions:
    post:
      operationId: createDecision
      tags: [Decisions]
      summary: Messages and questions about them in; probabilities out
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/DecisionRequest" }
            examples:
              routing:
                value:
                  input: I was charged twice this month.
                  questions:
                    - type: choice
                      name: team
                      instructions: Which team should handle this message?
                      choices: [{ value: billing, description: Charges and refunds }, { value: shipping }]
                    - { type: predicate, name: angry, instructions: "Is the customer angry?" }
                    - type: score
                      name: urgency
                      instructions: How urgent is it?
                      levels: [{ label: low }, { label: medium }, { label: high }]
              items:
                value:
                  input: [{ role: user, content: [{ type: input_text, text: Goodbye. }] }]
                  questions: [{ type: predicate, instructions: "Is the call over?" }]
              messages:
                value:
                  messages: [{ role: assistant, content: "Shall I book it?" }, { role: user, content: Go ahead. }]
                  questions: [{ type: predicate, instructions: "Did the user agree?" }]
      responses:
        "200":
          description: The answers.
          headers:
            X-Antiphon-Turn-Id: { $ref: "#/components/headers/TurnId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Decision" }
        default: { $ref: "#/components/responses/Error" }
components:
  schemas:
    DecisionRequest:
      description: >-
        It has either input or messages. Also accepted, and ignored: user, safety_identifier, prompt_cache_key and
        prompt_cache_options.
      type: object
      required: [questions]
      oneOf: [{ required: [input] }, { required: [messages] }]
      properties:
        model: { $ref: "#/components/schemas/Model" }
        input: { type: [string, array], minItems: 1, items: { $ref: "#/components/schemas/DecisionItem" } }
        messages: { type: array, minItems: 1, items: { $ref: "#/components/schemas/ChatMessage" } }
        questions: { type: array, minItems: 1, maxItems: 400, items: { $ref: "#/components/schemas/Question" } }
        summary: { $ref: "#/components/schemas/SummaryWanted" }
    DecisionItem:
      type: object
      properties:
        type: { enum: [message, function_call, function_call_output], default: message }
        role: { enum: [system, developer, user, assistant] }
        content:
          type: [string, array]
          items:
            anyOf:
              - $ref: "#/components/schemas/DecisionTextPart"
              - $ref: "#/components/schemas/DecisionImagePart"
              - $ref: "#/components/schemas/ContentPart"
        call_id: { type: string }
        name: { type: string }
        arguments: { type: string }
        output: { $ref: "#/components/schemas/DecisionText" }
    DecisionText: { type: [string, array], minItems: 1, items: { $ref: "#/components/schemas/DecisionTextPart" } }
    DecisionTextPart:
      type: object
      required: [type]
      properties:
        type: { enum: [input_text, output_text, input_json] }
        text: { type: string }
        data: { description: "Of input_json, which the model reads as compact JSON." }
    DecisionImagePart:
      type: object
      required: [type, image_url]
      properties:
        type: { const: input_image }
        image_url: { type: string, description: As the url of a chat's picture. }
        detail: { $ref: "#/components/schemas/Detail" }
    Question:
      type: object
      required: [type, instructions]
      properties:
        type: { enum: [choice, predicate, score] }
        name: { type: string, description: Unique in the request. The model does not see it. }
        instructions: { $ref: "#/components/schemas/DecisionText" }
        choices:
          description: Of a choice.
          type: array
          minItems: 2
          maxItems: 255
          items:
            type: object
            required: [value]
            properties:
              value: { type: [string, boolean] }
              description: { type: string }
        levels:
          description: Of a score, from the lowest to the highest.
          type: array
          minItems: 2
          maxItems: 255
          items:
            type: object
            required: [label]
            properties:
              label: { type: string }
              description: { type: string }
    Probability: { type: number, minimum: 0, maximum: 1 }
    Answer:
      type: object
      required: [type, name, antiphon]
      properties:
        type: { enum: [choice, predicate, score] }
        name: { type: [string, "null"] }
        probability: { $ref: "#/components/schemas/Probability", description: That a predicate holds. }
        choice: { type: [string, boolean], description: The likeliest value. }
        score: { type: number, minimum: 0, description: "The expected level, counted from 0." }
        confidence:
          $ref: "#/components/schemas/Probability"
          description: Of a choice or a score. It is 0 when all options are equally likely, and 1 when one is certain.
        probabilities:
          type: array
          items:
            type: object
            required: [value, probability]
            properties:
              value: { type: [string, boolean, integer] }
              label: { type: string }
              probability: { $ref: "#/components/schemas/Probability" }
        antiphon:
          type: object
          properties:
            label_mass:
              $ref: "#/components/schemas/Probability"
              description: How much of the model's probability the options held before they were normalised.
    Decision:
      type: object
      required: [model, answers, usage, antiphon]
      properties:
        model: { type: string }
        answers: { type: array, items: { $ref: "#/components/schemas/Answer" } }
        usage:
          type: object
          properties:
            input_tokens: { type: integer, description: "The input once, and what each question adds." }
            input_tokens_details:
              type: object
              properties:
                cached_tokens: { type: integer }
                cache_write_tokens: { type: integer }
            output_tokens: { const: 0 }
            output_tokens_details:
              type: object
              properties:
                reasoning_tokens: { const: 0 }
            total_tokens: { type: integer }
        summary: { $ref: "#/components/schemas/Summary" }
        antiphon:
          type: object
          properties:
            turn_id: { type: string }
            heard: { type: [string, "null"], description: The transcript of the last message's audio. }
