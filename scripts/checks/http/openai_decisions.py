"""Asks for decisions through the official client, and prints the replies: openai_decisions.py URL"""

import base64
import json
import sys

from openai import OpenAI
from openai.types.decision_create_params import Question

QUESTIONS: list[Question] = [
    {
        "type": "choice",
        "name": "team",
        "instructions": "Which team should handle this message?",
        "choices": [{"value": "billing"}, {"value": "shipping"}, {"value": "account"}],
    },
    {"type": "predicate", "instructions": "Is the customer angry?"},
    {"type": "score", "instructions": "How urgent is it?", "levels": [{"label": "low"}, {"label": "high"}]},
]


def main(url: str) -> None:
    # Strict: a reply that does not fit the client's own types is an error.
    client = OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0, _strict_response_validation=True)
    written = client.decisions.create(model="any", input="Where is my parcel?", questions=QUESTIONS)
    speech = client.audio.speech.create(
        model="tts-1", voice="alloy", input="I forgot my password.", response_format="wav", extra_body={"seed": 1}
    )
    audio = {"type": "input_audio", "input_audio": {"data": base64.b64encode(speech.read()).decode(), "format": "wav"}}
    # The client's own type of input has no recordings.
    spoken = client.post(
        "/decisions",
        cast_to=type(written),
        body={"messages": [{"role": "user", "content": [audio]}], "questions": QUESTIONS[:1]},
    )
    print(json.dumps({"written": written.to_dict(), "spoken": spoken.to_dict()}))


if __name__ == "__main__":
    main(sys.argv[1])
