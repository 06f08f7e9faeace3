"""The JSON schema of a study file: the validator's, as it applies before the defaults are laid under the file."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from morphbench.config.files import DEFAULTS
from morphbench.config.loading import read_yaml
from morphbench.config.study import Study

Schema = dict[str, Any]


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Schema:
        default = schema.get("default")
        inner = self.generate_inner(schema["schema"])
        return inner | {"default": default} if isinstance(default, str | int | float) else inner

    def nullable_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def str_schema(self, schema: Any) -> Schema:
        # A column's number, a label or a name may be typed as a number.
        return super().str_schema(schema) | {"type": ["string", "number"]}


def model_of(schema: Schema, definitions: dict[str, Schema]) -> Schema | None:
    """The definition that a key's value follows in its long form, unless it is a list or a plain value."""
    long_form = schema.get("anyOf", [schema])[0]
    return definitions[long_form["$ref"].rpartition("/")[2]] if "$ref" in long_form else None


def _apply_defaults(model: Schema, defaults: dict[str, Any], definitions: dict[str, Schema]) -> None:
    model["required"] = [key for key in model.get("required", []) if key not in defaults]
    for key, value in defaults.items():
        if inner := model_of(model["properties"][key], definitions):
            _apply_defaults(inner, value, definitions)
        elif not isinstance(value, dict):
            model["properties"][key]["default"] = value


def study_schema() -> Schema:
    schema = Study.model_json_schema(schema_generator=_Generator)
    _apply_defaults(schema, read_yaml(DEFAULTS), schema["$defs"])
    for model in [schema, *schema["$defs"].values()]:
        for key, value in model["properties"].items():
            # An optional key may be left empty.
            if key not in model.get("required", []) and (model is schema or "default" not in value):
                notes = {note: value.pop(note) for note in ("description", "default") if note in value}
                choices = value.get("anyOf", [value])
                model["properties"][key] = notes | {"anyOf": [*choices, {"type": "null"}]}
    return {"$schema": _Generator.schema_dialect} | schema | {"title": "A morphbench study"}
