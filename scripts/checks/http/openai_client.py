"""Uses the HTTP routes through the official client and its streaming helpers, and prints a report: openai_client.py URL"""

import base64
import json
import sys
import warnings

from openai import BadRequestError, OpenAI
from openai.types.chat import ChatCompletionMessageParam

QUESTION = "What is the capital of France?"


def speech_from_events(client: OpenAI) -> bytes:
    with client.audio.speech.with_streaming_response.create(
        model="gpt-4o-mini-tts", voice="coral", input=QUESTION, response_format="opus", stream_format="sse"
    ) as response:
        events = [json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: {")]
    return b"".join(base64.b64decode(event["audio"]) for event in events if event["type"] == "speech.audio.delta")


def transcribe(client: OpenAI, mp3: bytes, opus: bytes) -> dict[str, object]:
    verbose = client.audio.transcriptions.create(
        model="whisper-1", file=("question.mp3", mp3), response_format="verbose_json", timestamp_granularities=["word"]
    )
    events = list(client.audio.transcriptions.create(model="gpt-4o-transcribe", file=("q.ogg", opus), stream=True))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # The client marks translations so.
        subtitles = client.audio.translations.create(model="whisper-1", file=("q.mp3", mp3), response_format="srt")
    return {
        "heard": verbose.text,
        "language": verbose.language,
        "word_starts": [word.start for word in verbose.words or []],
        "heard_in_deltas": "".join(event.delta for event in events if event.type == "transcript.text.delta"),
        "heard_when_done": next(event.text for event in events if event.type == "transcript.text.done"),
        "subtitles": subtitles,
    }


def chat(client: OpenAI, mp3: bytes) -> dict[str, object]:
    question = base64.b64encode(mp3).decode()
    messages: list[ChatCompletionMessageParam] = [
        {"role": "user", "content": [{"type": "input_audio", "input_audio": {"data": question, "format": "mp3"}}]}
    ]
    with client.chat.completions.stream(
        model="gpt-audio",
        messages=messages,
        modalities=["text", "audio"],
        audio={"voice": "alloy", "format": "pcm16"},
        temperature=0,
        max_completion_tokens=12,
    ) as stream:
        spoken = stream.get_final_completion().choices[0].message.audio
    assert spoken

    messages += [{"role": "assistant", "audio": {"id": spoken.id}}, {"role": "user", "content": "Say that again."}]
    with client.chat.completions.stream(
        model="gpt-4o",
        messages=messages,
        temperature=0,
        max_completion_tokens=12,
        logprobs=True,
        stream_options={"include_usage": True},
    ) as stream:
        deltas = "".join(event.delta for event in stream if event.type == "content.delta")
        written = stream.get_final_completion()
    choice = written.choices[0]
    assert written.usage and choice.logprobs
    return {
        "spoken_reply": spoken.transcript,
        "spoken_bytes": len(base64.b64decode(spoken.data)),
        "written_reply": choice.message.content,
        "written_in_deltas": deltas,
        "written_in_tokens": "".join(token.token for token in choice.logprobs.content or []),
        "completion_tokens": written.usage.completion_tokens,
    }


def refusal(client: OpenAI) -> dict[str, object]:
    try:
        client.audio.speech.create(model="tts-1", voice="nobody", input=QUESTION)
    except BadRequestError as error:
        return {"refused_param": error.param, "refused_code": error.code}
    return {}


def main(url: str) -> None:
    # Strict: a reply that does not fit the client's own types is an error.
    client = OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0, _strict_response_validation=True)
    models = [model.id for model in client.models.list()]
    mp3 = client.audio.speech.create(model="tts-1", voice="alloy", input=QUESTION).read()
    report: dict[str, object] = {"models": models, "retrieved": client.models.retrieve(models[0]).id}
    print(
        json.dumps(report | transcribe(client, mp3, speech_from_events(client)) | chat(client, mp3) | refusal(client))
    )


if __name__ == "__main__":
    main(sys.argv[1])
