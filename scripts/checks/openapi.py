"""Holds a gateway to its own OpenAPI document, and prints the operations that it tried: openapi.py URL RECORDING

The document must be valid. Each of its examples must fit its schema and succeed, and each reply must fit its schema,
with no field that the document lacks. RECORDING stands for the file in a form.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx2
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator


def closed(node: Any) -> Any:
    """A copy in which an object with listed properties may have no others."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {key: value if key == "examples" else closed(value) for key, value in node.items()}
    return {"additionalProperties": False} | copy if "properties" in node else copy


class Gateway:
    def __init__(self, url: str, recording: bytes) -> None:
        self.http = httpx2.Client(base_url=url, timeout=120, trust_env=False)
        self.recording = recording
        published = self.http.get("/openapi.json").json()
        OpenAPIV31SpecValidator(published).validate()
        self.document = closed(published)

    def resolved(self, node: Any) -> Any:
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self.document["components"][kind][name]

    def validate(self, value: object, schema: dict[str, Any]) -> None:
        Draft202012Validator(schema | {"components": self.document["components"]}).validate(value)

    def bodies(self, operation: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The arguments with which httpx2 sends each example."""
        if "requestBody" not in operation:
            yield {}
            return
        for media_type, media in self.resolved(operation["requestBody"])["content"].items():
            for example in media["examples"].values():
                self.validate(example["value"], media["schema"])
                if media_type == "application/json":
                    yield {"json": example["value"]}
                else:
                    fields = dict(example["value"])
                    yield {"files": {"file": (fields.pop("file"), self.recording)}, "data": fields}

    def check_reply(self, reply: httpx2.Response, described: dict[str, Any]) -> None:
        media_type = reply.headers["content-type"].split(";")[0]
        content = self.resolved(described)["content"]
        media = content[media_type if media_type in content else media_type.split("/")[0] + "/*"]
        assert reply.content, reply.url
        if media_type.endswith("json"):
            self.validate(reply.json(), media["schema"])
        elif media_type == "text/event-stream":
            events = [json.loads(line[6:]) for line in reply.text.splitlines() if line.startswith("data: {")]
            assert events and not any("error" in event for event in events), reply.text
            for event in events:
                self.validate(event, media["x-event"])

    def check(self, method: str, path: str, operation: dict[str, Any]) -> None:
        in_path = [each for each in operation.get("parameters", []) if each.get("in") == "path"]
        target = path.format(**{each["name"]: each["example"] for each in in_path})
        responses = operation["responses"]
        for body in self.bodies(operation):
            reply = self.http.request(method, target, **body)
            # A socket's route can only refuse a plain request.
            assert reply.is_client_error if "101" in responses else reply.is_success, (target, reply.text)
            self.check_reply(reply, responses["200" if reply.is_success else "default"])


def main(url: str, recording: str) -> None:
    gateway = Gateway(url, Path(recording).read_bytes())
    for path, operations in gateway.document["paths"].items():
        for method, operation in operations.items():
            gateway.check(method, path, operation)
            print(method.upper(), path)


if __name__ == "__main__":
    main(*sys.argv[1:])
