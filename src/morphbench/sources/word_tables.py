"""Word lists whose columns a header, JSON keys or the source's `columns` identify."""

import ast
import json
import re
import warnings
from typing import NamedTuple

from morphbench.sources.documents import Document
from morphbench.sources.headers import Roles, find_named_roles, normalise_name, resolve_columns
from morphbench.sources.json_records import format_scalar, read_json_records
from morphbench.sources.tables import DELIMITERS, Header, detect_delimiter, find_header, read_rows

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
COMMENT = re.compile(r'"?#(\s|#|$)')
_WORD = "(word|w|term|item|concept|kelime|sözcük|слово|sana|szó|slovo|wort|mot|palabra)"
_ORDINALS = ["first", "second", "third", "fourth"]


class WordTable(NamedTuple):
    names: list[str]
    """The header, which is empty if all columns are selected by index."""
    indices: dict[str, int]
    rows: list[tuple[int | None, list[str]]]
    """Line numbers, and stripped cells that are padded to cover `names` and `indices`."""


def build_word_roles(count: int) -> dict[str, list[str]]:
    """Return the roles `word1` to `word<count>`."""
    roles = {f"word{number}": [f"{_WORD} ?{number}"] for number in range(1, count + 1)}
    for patterns, ordinal, letter in zip(roles.values(), _ORDINALS, "abcd", strict=False):
        patterns.append(f"{ordinal} ?word|word ?{letter}")
    return roles


def parse_word_list(document: Document, cell: str, line: int | None) -> list[str]:
    """Return the entries of a cell that is a JSON or Python list, or else the cell as one entry."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return [cell] if cell else []
    try:
        with warnings.catch_warnings(action="ignore"):
            # NumPy prints an array without commas, and Python would concatenate its strings.
            entries = ast.literal_eval(re.sub(r"'\s+'", "', '", cell))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise document.error(f"{cell[:60]!r} is not a list of quoted words. Correct it.", line) from error
    return [word for entry in entries if (word := format_scalar(document, entry, line).strip())]


def _read_json_table(document: Document) -> tuple[list[str], list[tuple[int | None, list[str]]]]:
    records = list(read_json_records(document))
    names = list(dict.fromkeys(key for _, record in records for key in record))
    rows = []
    for line, record in records:
        values = [json.dumps(v, ensure_ascii=False) if isinstance(v, list) else v for v in map(record.get, names)]
        rows.append((line, ["" if isinstance(v, dict) else format_scalar(document, v, line).strip() for v in values]))
    return names, rows


def read_word_table(document: Document, roles: Roles, marker: str = "(?!)") -> WordTable | list[str]:
    """Return the table if a row names two of `roles` or `columns` is set, or else the file's lines.

    `marker` is the pattern of a column name that identifies a header by itself, in a delimited first line.
    """
    selectors = document.source.columns
    if document.format == "jsonl":
        names, rows = _read_json_table(document)
        return _build_table(document, names, rows, roles)
    lines = list(document.lines())
    configured = {role for role, selector in selectors.items() if not selector.isdecimal()} & set(roles)

    def is_header(cells: list[str]) -> bool:
        named_roles = find_named_roles(document, cells, roles)
        if configured:
            return len(cells) > 1 and configured <= named_roles
        # Ordinary words such as `type` and `target` also occur in data rows.
        has_word_role = any(role.startswith("word") for role in named_roles)
        return has_word_role and len(named_roles) >= 2

    def has_marker(cells: list[str]) -> bool:
        return len(cells) > 1 and any(re.fullmatch(marker, normalise_name(cell)) for cell in cells)

    header = find_header(lines, is_header, DELIMITERS + " ")
    header = header or find_header(lines[:1], has_marker, DELIMITERS)
    if not header and not selectors:
        return lines
    if not header:
        start = next((index for index, line in enumerate(lines) if line.strip() and not COMMENT.match(line)), 0)
        header = Header(start, detect_delimiter(lines[start:], DELIMITERS) or " ", [])
    lines = ["" if index > header.line_index and COMMENT.match(line) else line for index, line in enumerate(lines)]
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in read_rows(document, lines, header)]
    names = header.names
    # R writes no header cell above its row names.
    if names and rows and all(len(cells) == len(names) + 1 and cells[0].isdecimal() for _, cells in rows):
        names = ["", *names]
    return _build_table(document, names, rows, roles)


def _build_table(
    document: Document, names: list[str], rows: list[tuple[int | None, list[str]]], roles: Roles
) -> WordTable:
    indices = resolve_columns(document, names, roles)
    width = len(names) or max((len(cells) for _, cells in rows), default=0)
    if (last_index := max(indices.values(), default=-1)) >= width:
        raise document.error(f"there is no column {last_index + 1}. Check `columns`.")
    for line, cells in rows:
        if any(cells[width:]):
            raise document.error(
                f"the row has {len(cells)} cells, and the header has {width}. Quote a cell that holds the delimiter.",
                line,
            )
        cells += [""] * (width - len(cells))
    return WordTable(names, indices, rows)
