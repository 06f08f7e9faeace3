"""Delimited tables: the header's position, the delimiter, quoting, and the cells of named columns."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from morphbench.sources import limits
from morphbench.sources.documents import Document
from morphbench.sources.headers import Roles, add_columns, find_named_roles, normalise_name, resolve_columns
from morphbench.sources.json_records import format_scalar, read_json_values

TABLES = ("csv", "tsv", "jsonl")
DELIMITERS = "\t;,|"
HEADER_SEARCH_LINES = 20
_SAMPLE_LINES = 2000
_SPREADSHEET_QUOTES = re.compile(r'"(?=.*(?:"".|,))((?:[^"]|"")+)"')
_USUAL_NAMES = re.compile(
    r"text|sentence|content|body|review|comment|tweet|title|label|class|category|topic|sentiment|target|id"
)

csv.field_size_limit(limits.MAX_RECORD)


class Header(NamedTuple):
    line_index: int
    delimiter: str
    names: list[str]


def unquote_cell(cell: str) -> str:
    """Remove the quotes that a spreadsheet puts around a comma or a quote, in a file that has no quoting."""
    match = cell.startswith('"') and _SPREADSHEET_QUOTES.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def split_cells(line: str, delimiter: str) -> list[str]:
    """Return the stripped cells of `line`. A space as `delimiter` stands for tabs, or else for any whitespace."""
    if delimiter == " " and "\t" not in line:
        return line.split()
    rows = csv.reader([line], delimiter=delimiter.replace(" ", "\t"), skipinitialspace=True)
    return [cell.strip() for cell in next(rows, [])]


def find_header(lines: Sequence[str], is_header: Callable[[list[str]], bool], delimiters: str) -> Header | None:
    """Return the first of `lines` whose cells satisfy `is_header`, with the one of `delimiters` that splits it."""
    for index, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        is_comment = line.startswith("#")
        next_line = next((later for later in islice(lines, index + 1, None) if later.strip()[:1] not in "#"), "")
        for delimiter in delimiters:
            width = len(split_cells(next_line, delimiter))
            for text in (line, line[1:]) if is_comment else (line,):
                names = split_cells(text, delimiter)
                # A comment or a title may mention the column names too.
                if ((is_comment or delimiter == " ") and len(names) != width) or not is_header(names):
                    continue
                return Header(index, delimiter, [names[0].lstrip("# ") or names[0], *names[1:]])
    return None


def detect_delimiter(lines: Sequence[str], delimiters: str) -> str | None:
    """Return the one of `delimiters` in the first line that splits most `lines` into as many cells as that line."""

    def count_even_rows(delimiter: str) -> int:
        widths = [len(split_cells(line, delimiter)) for line in lines[:HEADER_SEARCH_LINES]]
        return widths.count(widths[0])

    return max(
        (delimiter for delimiter in delimiters if lines and delimiter in lines[0]), key=count_even_rows, default=None
    )


def _has_literal_quotes(sample: list[str], delimiter: str) -> bool:
    """Many programs write tabs and never quote. Their lines are even, and their quotes make no sense as CSV."""
    tabs = {line.count("\t") for line in sample if line.strip()}
    if delimiter != "\t" or len(tabs) > 1 or 0 in tabs:
        return False
    try:
        return len(list(csv.reader(sample, delimiter=delimiter, strict=True))) < len(sample)
    except csv.Error:
        return True


def _describe_row_error(cause: object, delimiter: str) -> str:
    return (
        f"{cause}. Put a cell that holds {delimiter!r} or a quote in quotes, and double the quotes in it; "
        "or, if no cell of the file is quoted, set the source's `quotes: false`."
    )


def read_rows(document: Document, lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and cells of each non-empty row below `header`, or from its line if it has no names."""
    delimiter = header.delimiter
    remaining = islice(lines, header.line_index, None)
    sample = list(islice(remaining, _SAMPLE_LINES))
    if delimiter == " ":
        numbered_lines = enumerate(chain(sample, remaining), header.line_index + 1)
        for number, line in islice(numbered_lines, bool(header.names), None):
            if line.strip():
                yield number, split_cells(line, delimiter)
        return
    is_unquoted = not document.source.quotes or _has_literal_quotes(sample, delimiter)
    rows = csv.reader(
        (f"{line}\n" for line in chain(sample, remaining)),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=bool(header.names) and f"{delimiter} " in sample[0],
        strict=True,
    )
    number = header.line_index + 1
    try:
        header_row = next(rows) if header.names else None
        number += rows.line_num
        for row in rows:
            if row != header_row and any(cell.strip() for cell in row):
                yield number, row
            number = header.line_index + rows.line_num + 1
    except csv.Error as error:
        raise document.error(_describe_row_error(error, delimiter), number) from error


def _find_first_row(document: Document, head: list[str], indices: list[int]) -> Header:
    """Return the layout of a table whose columns are all selected by index. It may still have a header."""
    line_index = next((index for index, line in enumerate(head) if line.strip(DELIMITERS + " ")), 0)
    # A text may hold any delimiter by chance, so the one that the suffix promises goes first.
    delimiter = detect_delimiter(head[line_index:], "\t,;|" if document.format == "csv" else DELIMITERS)
    if min(indices) < 0 or not delimiter:
        raise document.error(f"there is no column {max(indices) + 1}. Columns are counted from 1.", line_index + 1)
    cells = split_cells(head[line_index], delimiter)
    has_header = all(cells[index:] and _USUAL_NAMES.fullmatch(normalise_name(cells[index])) for index in indices)
    return Header(line_index, delimiter, cells if has_header else [])


def _read_table_fields(document: Document, roles: Roles) -> Iterator[list[str]]:
    lines = document.lines()
    head = list(islice(lines, 2 * HEADER_SEARCH_LINES))
    selectors = document.source.columns
    named_roles = {role for role, selector in selectors.items() if not selector.isdecimal()} & set(roles)
    if named_roles:
        header = find_header(head, lambda cells: named_roles <= find_named_roles(document, cells, roles), DELIMITERS)
    else:
        header = _find_first_row(document, head, list(resolve_columns(document, [], roles).values()))
    if not header:
        raise document.error(
            f"no header has the columns {list(selectors.values())}; the file starts with {''.join(head[:1])[:80]!r}. "
            f"Set the source's `columns`, with a name or an index from 1 for each of: {', '.join(roles)}."
        )
    columns = resolve_columns(document, header.names, roles, header.line_index + 1)
    indices = [columns[role] for role in roles]
    last_index = max(indices)
    width = len(header.names)
    for number, row in read_rows(document, chain(head, lines), header):
        width = width or len(row)
        if len(row) <= last_index or any(cell.strip() for cell in row[width:]):
            cause = f"the row has {len(row)} cells, and the first has {width}"
            raise document.error(_describe_row_error(cause, header.delimiter), number)
        yield [row[index] for index in indices]


def read_fields(document: Document, role_names: Sequence[str]) -> Iterator[list[str]]:
    """Yield each record's cells for `role_names`. A role that is not in the source's `columns` selects its own name."""
    roles: Roles = dict.fromkeys(role_names, ())
    source = add_columns(document.source, **{role: role for role in role_names})
    document = document.with_source(replace(source, format=document.format))
    if document.format != "jsonl":
        return _read_table_fields(document, roles)
    records = read_json_values(document, roles, role_names)
    return ([format_scalar(document, value, line) for value in values] for line, values in records)
