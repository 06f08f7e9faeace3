"""Write the JSON schema and the reference page from the validator: `python -m morphbench.config.reference`."""

import json
from collections.abc import Iterator
from pathlib import Path

from morphbench.config.files import SCHEMA, WORKFLOW
from morphbench.config.schema import Schema, model_of, study_schema

_OPENING = """# Config reference

Every key of a [study file](../config/README.md). This page and the [JSON schema](../config/study.schema.json) are
generated from the validator by `python -m morphbench.config.reference`. Where a list is wanted, one value will do.
"""
_SOURCE = "SourceConfig"
_WORDS = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false"}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def _long_form(schema: Schema) -> Schema:
    return _long_form(schema["anyOf"][0]) if "anyOf" in schema else schema


def _value(schema: Schema) -> str:
    schema = _long_form(schema)
    if "$ref" in schema:
        return "[source](#a-source)" if schema["$ref"].endswith(_SOURCE) else "keys"
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "prefixItems" in schema:
        return f"{len(schema['prefixItems'])} of: {_value(schema['prefixItems'][0])}"
    if schema["type"] == "array":
        return f"list of: {_value(schema['items'])}"
    if schema["type"] == "object":
        return f"by name: {_value(schema['additionalProperties'])}"
    bounds = " and ".join(f"{sign} {schema[key]}" for key, sign in _BOUNDS.items() if key in schema)
    return f"{_WORDS[schema['type'][0] if isinstance(schema['type'], list) else schema['type']]} {bounds}".strip()


def _sections(title: str, path: str, model: Schema, definitions: dict[str, Schema]) -> Iterator[str]:
    yield from ["", f"## {title}", "", "| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    below = []
    for key, schema in model["properties"].items():
        default = "`" + json.dumps(schema["default"]).strip('"') + "`" if "default" in schema else ""
        default = "required" if key in model.get("required", []) else default
        meaning = " ".join(schema.get("description", "").split()).replace("|", "\\|")
        yield f"| `{key}` | {_value(schema)} | {default} | {meaning} |"
        by_name = _long_form(schema).get("additionalProperties")
        inner = model_of(_long_form(by_name or schema), definitions)
        # A model of changes only repeats the keys of another.
        if inner and inner["title"] != _SOURCE and not inner["title"].endswith("Changes"):
            below.append((f"{path}{key}.NAME" if by_name else f"{path}{key}", inner))
    for place, inner in below:
        yield from _sections(f"`{place}`", f"{place}.", inner, definitions)


def generated() -> dict[Path, str]:
    """The text of each generated file."""
    schema = study_schema()
    definitions = schema["$defs"]
    lines = [
        *_sections("Top level", "", schema, definitions),
        *_sections("A source", "", definitions[_SOURCE], definitions),
    ]
    return {
        SCHEMA: json.dumps(schema, indent=2, ensure_ascii=False) + "\n",
        WORKFLOW / "docs/config.md": _OPENING + "\n".join(lines) + "\n",
    }


if __name__ == "__main__":
    for file, text in generated().items():
        file.write_text(text, encoding="utf-8")
