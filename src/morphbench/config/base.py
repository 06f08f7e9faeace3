"""What all config models share: strict keys, safe names and readable errors."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator


def unknown(what: str, name: Any, known: Iterable[str]) -> str:
    """The message for a name that is not among the `known` ones."""
    choices = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1, cutoff=0.4)
    hint = f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from: {', '.join(choices)}."
    # A no-break space from a web page would not show.
    return f"unknown {what} `{repr(str(name))[1:-1]}`. {hint}"


def _name_as_typed(value: Any) -> Any:
    # YAML reads `no`, the code of Norwegian, as false.
    return "no" if value is False else value


def _safe_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", name) or ".." in name:
        raise ValueError(f"`{name}` names a folder: use only letters, digits, `-`, `_`, `+` and single dots.")
    return name


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


@dataclass(frozen=True)
class Shorthand:
    """A shorter way to write a value, for the validator and the JSON schema alike."""

    expand: Callable[[Any], Any]
    short_schema: Callable[[dict[str, Any]], dict[str, Any]]
    """The schema of the short form, given that of the long one."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return BeforeValidator(self.expand).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        full = handler(schema)
        return {"anyOf": [full, self.short_schema(handler.resolve_ref_schema(full))]}


Name = Annotated[str, BeforeValidator(_name_as_typed), AfterValidator(_safe_name)]
OneOrMany = Shorthand(_as_list, lambda schema: schema["items"])


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        # A heading with nothing under it is as good as no heading.
        return {key: value for key, value in data.items() if value is not None}


def changes_to(model: type[Model]) -> Any:
    """The same keys, each optional: for overriding some of them."""
    fields: dict[str, Any] = {
        name: (Annotated[field.annotation, *field.metadata, Field()] | None, Field(None, description=field.description))
        for name, field in model.model_fields.items()
    }
    return create_model(f"{model.__name__}Changes", __base__=Model, **fields)
