"""Asks a recorded question through the official openai client: ask_aloud.py URL QUESTION.wav REPLY.wav"""

import base64
import json
import sys
from pathlib import Path

from openai import OpenAI


def main(url: str, question: Path, reply: Path) -> None:
    client = OpenAI(base_url=f"{url}/v1", api_key="unused")
    recording = base64.b64encode(question.read_bytes()).decode()
    completion = client.chat.completions.create(
        model="gpt-audio",
        modalities=["text", "audio"],
        audio={"voice": "alloy", "format": "wav"},
        messages=[
            {
                "role": "user",
                "content": [{"type": "input_audio", "input_audio": {"data": recording, "format": "wav"}}],
            }
        ],
    )
    audio = completion.choices[0].message.audio
    if audio is None:
        sys.exit("the reply has no audio")
    reply.write_bytes(base64.b64decode(audio.data))
    # What was heard, the turn's id and its timings come in a field of Antiphon's own.
    print(json.dumps({"reply": audio.transcript, **completion.model_dump()["antiphon"]}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
