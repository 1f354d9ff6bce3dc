"""Checks chat's options through OpenAI's Python client and its helpers, and prints the model: chat_options.py URL"""

import base64
import json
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


def check_logprobs(client: openai.OpenAI, model: str) -> None:
    choice = client.chat.completions.create(
        model=model, messages=QUESTION, temperature=0, max_tokens=2, logprobs=True, top_logprobs=20
    ).choices[0]
    assert choice.finish_reason == "length" and choice.logprobs and choice.logprobs.content
    for token in choice.logprobs.content:
        assert (token.token, token.logprob) == (token.top_logprobs[0].token, token.top_logprobs[0].logprob)
        assert 0.5 < sum(math.exp(other.logprob) for other in token.top_logprobs) < 1.0001, token


def refusal(client: openai.OpenAI, **fields: Any) -> tuple[str | None, str | None]:
    try:
        client.chat.completions.create(model="any", **fields)
    except openai.BadRequestError as error:
        return error.code, error.param
    raise AssertionError("the request was taken")


def check_what_only_the_thinker_can_refuse(client: openai.OpenAI) -> None:
    assert refusal(client, messages=QUESTION, logit_bias={"999999": 1}) == ("invalid_value", "logit_bias")
    too_long = [{"role": "user", "content": "one " * 9000}]
    assert refusal(client, messages=too_long) == ("context_length_exceeded", "messages")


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
    # No tool is on offer now. The default model is too small to be held to what it says, but it must not call again.
    words = answer.choices[0].message.content
    assert words and "<tool_call>" not in words, answer


def main() -> None:
    client = openai.OpenAI(base_url=f"{sys.argv[1]}/v1", api_key="unused", max_retries=0)
    model = check_models(client)
    check_a_stop_is_never_spoken_and_the_reply_can_be_cited(client, model)
    check_logprobs(client, model)
    check_what_only_the_thinker_can_refuse(client)
    check_a_call_and_its_result(client, model)
    print(json.dumps({"checked": model}))


if __name__ == "__main__":
    main()
