"""CoNLL columns: a token and its tags on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from morphbench.sources.documents import Document
from morphbench.sources.headers import (
    WORD_NAMES,
    Roles,
    describe_ambiguity,
    find_named_roles,
    list_unassigned_columns,
    resolve_columns,
)
from morphbench.sources.tables import Header, detect_delimiter, find_header, split_cells, unquote_cell
from morphbench.sources.tag_schemes import build_tag_mapping, has_span_marks
from morphbench.spelling import clean

_GENERIC_TAG_NAMES = r"(\w+ )?(tag|label)s?"
_TAG_NAMES = {
    "ner": [r"(\w+ )?(ner?|entity|entities)( tags?| labels?)?", r"(bio|iob2?)( tags?)?"],
    "pos": [r"u?pos( ?tags?)?", r"xpos( ?tags?)?"],
    "chunk": [r"(\w+ )?chunks?( tags?)?"],
}
_DOCUMENT_STARTS = ("-DOCSTART-", "<DOCSTART>")
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*:(?=.)")
_MIN_NUMBERED_SHARE = 0.9
_SAMPLE_SENTENCES = 200


class _Row(NamedTuple):
    line: int
    cells: list[str]


def get_tag_names(kind: str | None) -> list[str]:
    """Return the name patterns of the tag column for a dataset of `kind`, in descending priority."""
    other_kinds = "|".join(pattern for other in _TAG_NAMES if other != kind for pattern in _TAG_NAMES[other])
    return [*_TAG_NAMES.get(kind or "", []), f"(?!(?:{other_kinds})$){_GENERIC_TAG_NAMES}"]


def _find_header(document: Document, lines: list[str], roles: Roles) -> Header | None:
    any_tag = {"tag": [_GENERIC_TAG_NAMES, "lemma", *chain.from_iterable(_TAG_NAMES.values())]}
    configured = {role for role, selector in document.source.columns.items() if not selector.isdecimal()} & set(roles)

    def is_header(cells: list[str]) -> bool:
        named_roles = find_named_roles(document, cells, {**roles, **any_tag})
        return len(cells) > 1 and (configured or {"word", "tag"}) <= named_roles

    # The header is the first row or a comment above it: a later row may well be the token `word`.
    first_index = next((index for index, line in enumerate(lines) if line.strip()[:1] not in "#"), 0)
    header = find_header(lines, is_header, "\t;, ")
    is_title = len(lines) > first_index + 1 and header and header.delimiter not in lines[first_index]
    return header if header and (header.line_index <= first_index or is_title) else None


def _read_blocks(document: Document, lines: list[str], header: Header) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    is_csv = header.delimiter in ",;"
    start = header.line_index + bool(header.names)
    for number, raw in enumerate(chain(lines[start:], [""]), start + 1):
        line = raw.strip(" \t")
        if is_csv or (header.names and header.delimiter == "\t"):
            cells = split_cells(raw, header.delimiter) if is_csv else [unquote_cell(c.strip()) for c in raw.split("\t")]
        else:
            cells = [unquote_cell(cell.strip()) for cell in re.split("\t+" if "\t" in line else "[ \u00a0]+", line)]
        if not any(cells) or line.startswith(_DOCUMENT_STARTS) or cells == header.names:
            if rows:
                yield rows
            rows = []
            continue
        if not rows and line.startswith("# ") and "\t" not in line and (len(cells) != 2 or cells[1] == "newdoc"):
            continue
        if len(cells) < 2:
            raise document.error("expected a token and its tag, separated by a tab or a space.", number)
        rows.append(_Row(number, cells))
        if not header.names:
            document.check_sentence(len(rows), max(cells[:2], key=len), number)


def _has_row_numbers(document: Document, rows: list[_Row]) -> bool:
    numbered = [row for row in rows if len(row.cells) > 2 and _NUMBER.fullmatch(row.cells[0])]
    if len(numbered) < _MIN_NUMBERED_SHARE * len(rows):
        return False
    if invalid_row := next((row for row in numbered if not row.cells[0].isdecimal()), None):
        raise document.error(
            f"row {invalid_row.cells[0]} is a multiword token or an empty node. Set `format: conllu` if the file "
            "starts with CoNLL-U's ten columns, or else leave one row for each token.",
            invalid_row.line,
        )
    return True


def _has_sentence_ids(blocks: list[list[_Row]]) -> bool:
    """Return whether the first of three or more columns repeats from row to row, while the second does not."""
    pairs = [(first.cells, second.cells) for block in blocks[:_SAMPLE_SENTENCES] for first, second in pairwise(block)]
    repeat_count = sum(len(first) > 2 and first[0] == second[0] and first[1] != second[1] for first, second in pairs)
    return 2 * repeat_count > len(pairs) > 1


def _fits_kind(tags: list[str], words: list[str], kind: str | None) -> bool:
    """Return whether a column's `tags` can be of `kind`, judged by their values."""
    if kind == "pos":
        lemma_count = sum(tag[:3].lower() == word[:3].lower() for tag, word in zip(tags, words, strict=True))
        is_lemma = 2 * lemma_count > len(tags) and not all(map(str.isupper, tags))
        return not has_span_marks(tags) and not is_lemma and not set(tags) <= {"_", "-", "O"}
    has_phrases = any(re.fullmatch("[BIES]-[NV]P|[NV]P-[BIES]", tag) for tag in set(tags))
    return has_span_marks(tags) and has_phrases == (kind == "chunk")


def _infer_tag_column(document: Document, rows: list[_Row], word: int, candidates: list[int], kind: str | None) -> int:
    """Return the first of `candidates` if its values fit `kind`, or else the only other one whose values do."""
    if len(candidates) == 1 and kind != "pos":
        return candidates[0]
    words = [row.cells[word] for row in rows]
    matches = [
        index
        for index in candidates
        if all(row.cells[index:] for row in rows) and _fits_kind([row.cells[index] for row in rows], words, kind)
    ]
    if len(matches) == 1 or (matches and matches[0] == candidates[0]):
        return matches[0]
    if matches or not candidates:
        raise document.error(describe_ambiguity("tag", sorted(matches)))
    if kind == "pos":
        raise document.error(f"the columns hold span tags or lemmas, not POS tags: {describe_ambiguity('tag', [])}")
    return candidates[0]


def _split_sentences(rows: list[_Row], sentence_index: int) -> Iterator[list[_Row]]:
    """Split `rows` where the sentence id changes. An empty id continues the sentence."""
    start = 0
    current_id = rows[0].cells[sentence_index]
    for index, row in enumerate(rows):
        if row.cells[sentence_index] not in ("", current_id):
            yield rows[start:index]
            start = index
            current_id = row.cells[sentence_index]
    yield rows[start:]


def _check_width(document: Document, rows: list[_Row], index: int) -> None:
    if short_row := next((row for row in rows if len(row.cells) <= index), None):
        raise document.error(f"there is no column {index + 1}. Check `columns`, `text` and `label`.", short_row.line)


def read_columns(document: Document, kind: str | None = None) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the forms and tags of each sentence. `kind` is `pos`, `chunk`, `ner`, or None to accept any tags."""
    lines = list(document.lines())
    roles = {"word": [WORD_NAMES, "text"], "tag": get_tag_names(kind), "sentence": [r"sent(ence)?( id| idx| no)?"]}
    header = _find_header(document, lines, roles)
    if not header:
        delimiter = detect_delimiter(lines, "\t,;") if document.format == "csv" else None
        header = Header(0, delimiter or " ", [])
    indices = resolve_columns(document, header.names, roles, header.line_index + 1)
    blocks = list(_read_blocks(document, lines, header))
    if not (rows := list(chain.from_iterable(blocks))):
        return
    has_sentence_ids = not header.names and 0 not in indices.values() and _has_sentence_ids(blocks)
    if has_sentence_ids:
        indices.setdefault("sentence", 0)
    is_numbered = not header.names and (indices.get("sentence") == 0 or _has_row_numbers(document, rows))
    word = indices.get("word", int(is_numbered))
    _check_width(document, rows, max([word, *indices.values(), 2 * is_numbered]))
    if "tag" in indices:
        tag = indices["tag"]
    else:
        if header.names:
            candidates = list_unassigned_columns(header.names, indices | {"word": word})[::-1]
        else:
            width = min(len(row.cells) for row in rows)
            default = 2 if is_numbered else -1
            others = [index for index in range(is_numbered, width) if index not in (word, default % width)]
            candidates = [default, *others]
        tag = _infer_tag_column(document, rows, word, candidates, kind) if kind or header.names else candidates[0]
        _check_width(document, rows, tag)
    tag_lines = {row.cells[tag]: row.line for row in reversed(rows)}
    if kind and "" in tag_lines:
        raise document.error("the tag is empty. Add it, or remove the row.", tag_lines[""])
    if kind == "ner" and not any(cell.isdecimal() or "=" in cell for cell in tag_lines):
        build_tag_mapping(document, tag_lines)
    if "sentence" in indices:
        blocks = [sentence for block in blocks for sentence in _split_sentences(block, indices["sentence"])]
    # WikiANN writes its language code before every token.
    match = _LANGUAGE_PREFIX.match(rows[0].cells[word])
    prefix = match[0] if match and len(rows) > 1 and all(row.cells[word].startswith(match[0]) for row in rows) else ""
    for block in blocks:
        forms = [row.cells[word].removeprefix(prefix) or "_" for row in block]
        document.check_sentence(len(forms), max(forms, key=len), block[0].line)
        yield [clean(form) or form for form in forms], [row.cells[tag] for row in block]
