"""Checks chat's options through OpenAI's Python client and its helpers: python chat_options.py BASE_URL"""

import base64
import math
import sys
import time
from typing import Any

import openai
import pydantic

QUESTION: list[Any] = [{"role": "user", "content": "What is the capital of France?"}]


class Weather(pydantic.BaseModel):
    """Tells the weather in a city."""

    city: str


def check_models(client: openai.OpenAI) -> str:
    listed = next(iter(client.models.list()))
    assert client.models.retrieve(listed.id) == listed
    return listed.id


def check_a_stop_is_never_spoken_and_the_reply_can_be_cited(client: openai.OpenAI, model: str) -> None:
    with client.chat.completions.stream(
        model=model,
        messages=QUESTION,
        modalities=["text", "audio"],
        audio={"voice": "alloy", "format": "mp3"},
        temperature=0,
        stop="ce is Par",
        logprobs=True,
    ) as stream:
        choice = stream.get_final_completion().choices[0]
    audio = choice.message.audio
    assert audio and audio.transcript == "The capital of Fran", choice
    assert choice.finish_reason == "stop" and audio.expires_at > time.time()
    assert choice.logprobs and choice.logprobs.content
    assert [each.token for each in choice.logprobs.content] == ["The", " capital", " of", " France"]
    heard = client.audio.transcriptions.create(model="whisper-1", file=("a.mp3", base64.b64decode(audio.data))).text
    assert "capital" in heard.lower() and "paris" not in heard.lower(), heard

    def prompt_tokens(reply: Any) -> tuple[int, int | None]:
        usage = client.chat.completions.create(model=model, messages=[*QUESTION, reply, *QUESTION], max_tokens=1).usage
        assert usage and usage.prompt_tokens_details
        return usage.prompt_tokens, usage.prompt_tokens_details.cached_tokens

    cited, _ = prompt_tokens({"role": "assistant", "audio": {"id": audio.id}})
    assert prompt_tokens({"role": "assistant", "content": audio.transcript}) == (cited, cited - 1)


def check_logprobs_and_bias(client: openai.OpenAI, model: str) -> None:
    choice = client.chat.completions.create(
        model=model, messages=QUESTION, temperature=0, max_tokens=2, logprobs=True, top_logprobs=20
    ).choices[0]
    assert choice.finish_reason == "length" and choice.logprobs and choice.logprobs.content
    for token in choice.logprobs.content:
        assert (token.token, token.logprob) == (token.top_logprobs[0].token, token.top_logprobs[0].logprob)
        assert 0.9 < sum(math.exp(other.logprob) for other in token.top_logprobs) < 1.0001
    try:
        client.chat.completions.create(model=model, messages=QUESTION, logit_bias={"999999": 1})
    except openai.BadRequestError as error:
        assert error.param == "logit_bias", error
    else:
        raise AssertionError("a token that the model lacks was taken")


def check_a_call_and_its_result(client: openai.OpenAI, model: str) -> None:
    tools = [openai.pydantic_function_tool(Weather, name="get_weather")]
    messages: list[Any] = [{"role": "user", "content": "How is the weather in Oslo?"}]
    with client.chat.completions.stream(
        model=model, messages=messages, tools=tools, tool_choice="required", parallel_tool_calls=False, temperature=0
    ) as stream:
        choice = stream.get_final_completion().choices[0]
    assert choice.finish_reason == "tool_calls" and choice.message.tool_calls, choice
    call = choice.message.tool_calls[0]
    assert call.function.parsed_arguments == Weather(city="Oslo"), call

    messages += [choice.message, {"role": "tool", "tool_call_id": call.id, "content": "It is snowing."}]
    answer = client.chat.completions.create(model=model, messages=messages, temperature=0, max_tokens=16)
    assert "snow" in (answer.choices[0].message.content or ""), answer


def main() -> None:
    client = openai.OpenAI(base_url=sys.argv[1], api_key="unused", max_retries=0)
    model = check_models(client)
    check_a_stop_is_never_spoken_and_the_reply_can_be_cited(client, model)
    check_logprobs_and_bias(client, model)
    check_a_call_and_its_result(client, model)
    print("passed")


if __name__ == "__main__":
    main()
