"""JSON lines, or one JSON array of objects."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from morphbench.sources.documents import Document
from morphbench.sources.headers import Roles, resolve_columns

# Numbers stay as they are typed, and NaN is how pandas writes a missing value.
_JSON = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None)


def read_json_records(document: Document) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Yield each object with its line number, which is None in an array."""
    is_array = document.head.lstrip().startswith("[")
    texts = ["\n".join(document.substituted(document.text().split("\n")))] if is_array else document.lines()
    for number, text in enumerate(texts, 1):
        try:
            records = _JSON.decode(text if is_array else f"[{text.rstrip().removesuffix(',')}]")
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) if is_array else number
            cause = getattr(error, "msg", "too deep or too large")
            raise document.error(f"expected one JSON object a line, or one array of them ({cause}).", line) from error
        for record in records:
            yield None if is_array else number, record if isinstance(record, dict) else {}


def read_json_values(
    document: Document, roles: Roles, required: Sequence[str]
) -> Iterator[tuple[int | None, list[Any]]]:
    """Yield each record's line number and its values for the `required` roles. Its keys are the header."""
    keys: list[str] | None = None
    selected_keys: list[str] = []
    for line, record in read_json_records(document):
        if keys != list(record):
            keys = list(record)
            indices = resolve_columns(document, keys, roles, line)
            if any(indices.get(role, len(keys)) >= len(keys) for role in required):
                raise document.error(
                    f"expected the keys {list(required)}, not {keys[:10]}. Name them with the source's `columns`.", line
                )
            selected_keys = [keys[indices[role]] for role in required]
        yield line, [record[key] for key in selected_keys]


def format_scalar(document: Document, value: Any, line: int | None) -> str:
    """Return a JSON string, number or null as text."""
    if isinstance(value, list | dict):
        raise document.error(f"expected one string or number, not a JSON {type(value).__name__}.", line)
    # JSON can spell half of a surrogate pair, as where a post was cut inside an emoji. UTF-8 cannot.
    return "" if value is None else str(value).encode(errors="ignore").decode()
