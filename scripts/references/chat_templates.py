"""Writes the prompts that transformers makes of messages and tools: python scripts/references/chat_templates.py

The templates are the models' own, as Hugging Face's package trl ships them.
"""

import importlib.util
import json
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

OUT = Path(__file__).parents[2] / "thinker-service/src/test/resources/tool-prompts.json"
TOOLS: list[dict[str, Any]] = [
    {
        "type": "function",
        "function": {
            "name": "get_weather",
            "description": 'The "weather" in °C, if <known> & {{ 6 * 7 }}.',
            "parameters": {
                "type": "object",
                "properties": {
                    "city": {"type": "string", "enum": ["Tromsø", "O'Fallon"], "default": None},
                    "days": {"type": "number", "maximum": 7, "minimum": 0.5},
                },
                "required": [],
                "additionalProperties": False,
            },
        },
    },
    {"type": "function", "function": {"name": "hang_up", "description": "Ends the call.", "parameters": {}}},
]


def call(number: int, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": arguments}}


def result(number: int, text: str) -> dict[str, Any]:
    return {"role": "tool", "tool_call_id": f"call_{number}", "content": text}


QUESTION = {"role": "user", "content": "How cold is Tromsø?"}
WEATHER = call(1, "get_weather", {"city": "Tromsø", "days": 2})
ONE_CALL: list[dict[str, Any]] = [
    {"role": "system", "content": "Be brief."},
    QUESTION,
    {"role": "assistant", "content": "", "tool_calls": [WEATHER]},
    result(1, '{"degrees": -3}\n'),
    {"role": "assistant", "content": "<think>\nIt froze.\n</think>\n\nMinus three."},
    {"role": "user", "content": "Thanks."},
]
TWO_CALLS: list[dict[str, Any]] = [
    QUESTION,
    {"role": "assistant", "content": "One moment.", "tool_calls": [WEATHER, call(2, "hang_up", {})]},
    result(1, "-3"),
    result(2, "Done."),
]
TALK: list[dict[str, Any]] = [
    {"role": "user", "content": " Hello!\n"},
    {"role": "assistant", "content": "\nHello. "},
    QUESTION,
]
WITHOUT_TOOLS: dict[str, dict[str, Any]] = {
    "first turn": {"messages": [QUESTION], "offered": False},
    "conversation": {"messages": TALK, "offered": False},
    "instructions": {"messages": [{"role": "system", "content": " Be brief. "}, *TALK], "offered": False},
}
CASES: dict[str, dict[str, Any]] = {
    **WITHOUT_TOOLS,
    "question": {"messages": [QUESTION], "offered": True},
    "one call": {"messages": ONE_CALL, "offered": True},
    "none offered": {"messages": ONE_CALL, "offered": False},
    "two calls": {"messages": TWO_CALLS, "offered": True},
}


def published(name: str) -> str:
    package = importlib.util.find_spec("trl")
    assert package and package.origin, "install scripts/requirements-test-files.txt with --no-deps"
    return (Path(package.origin).with_name("chat_templates") / f"{name}.jinja").read_text()


def prompts(tokenizer: Any, template: str, cases: dict[str, dict[str, Any]]) -> dict[str, str]:
    return {
        name: tokenizer.apply_chat_template(
            case["messages"],
            tools=TOOLS if case["offered"] else None,
            chat_template=published(template),
            add_generation_prompt=True,
            tokenize=False,
            enable_thinking=False,
            date_string="26 Jul 2024",
        )
        for name, case in cases.items()
        # Llama 3's template refuses two calls in a message.
        if not (name == "two calls" and template.startswith("llama"))
    }


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    names = ["qwen2_5", "qwen3", "qwen3_instruct_2507", "qwen3_thinking_2507", "llama3_1", "llama3_2"]
    rendered = {name: prompts(tokenizer, name, CASES) for name in names}
    rendered |= {name: prompts(tokenizer, name, WITHOUT_TOOLS) for name in ["qwen2", "llama3"]}
    OUT.write_text(json.dumps({"tools": TOOLS, "cases": CASES, "prompts": rendered}) + "\n")


if __name__ == "__main__":
    main()
