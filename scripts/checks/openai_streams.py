"""Uses the official openai client's streamed routes, and prints what came back: openai_streams.py URL"""

import base64
import json
import sys

from openai import OpenAI

SENTENCE = "Please leave the parcel by the green door."


def main(url: str) -> None:
    client = OpenAI(base_url=f"{url}/v1", api_key="unused")

    with client.audio.speech.with_streaming_response.create(
        model="tts-1", voice="alloy", input=SENTENCE, response_format="wav"
    ) as response:
        speech = b"".join(response.iter_bytes())
    heard = client.audio.transcriptions.create(model="whisper-1", file=("speech.wav", speech))

    text = ""
    pcm = b""
    text_at_first_audio = None
    for chunk in client.chat.completions.create(
        model="gpt-audio",
        modalities=["text", "audio"],
        audio={"voice": "alloy", "format": "pcm16"},
        messages=[
            {"role": "system", "content": "You tell long stories."},
            {"role": "user", "content": "Tell me a story about a fox."},
        ],
        temperature=0,
        max_tokens=120,
        stream=True,
    ):
        for choice in chunk.model_dump()["choices"]:
            audio = choice["delta"].get("audio") or {}
            text += audio.get("transcript") or ""
            pcm += base64.b64decode(audio.get("data") or "")
            if pcm and text_at_first_audio is None:
                text_at_first_audio = text

    report = {"heard": heard.text, "text": text, "text_at_first_audio": text_at_first_audio, "pcm_bytes": len(pcm)}
    print(json.dumps(report))


if __name__ == "__main__":
    main(sys.argv[1])
