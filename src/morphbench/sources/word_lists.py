"""Analogy questions and odd-one-out groups."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from morphbench.sources import limits
from morphbench.sources.documents import Document
from morphbench.sources.headers import describe_ambiguity, list_unassigned_columns
from morphbench.sources.labels import clean_label
from morphbench.sources.tables import split_cells
from morphbench.sources.word_tables import WordTable, build_word_roles, parse_word_list, read_word_table

_SEPARATORS = re.compile(r"[\s;,]+")
_SECTION_ROLE = {"section": ["section", "category|relation|topic", "type"]}
_ANALOGY_ROLES = build_word_roles(4) | _SECTION_ROLE
_ANALOGY_ROLES["word4"].append("target|answer|expected|gold")
_ODD_NAMES = "odd( one out| word| one)?|outliers?|intruder"
_GROUP_ROLES = {
    "odd": [_ODD_NAMES, "answer|target"],
    "words": ["words|inliers|cluster|group"],
    **_SECTION_ROLE,
    **build_word_roles(30),
}


class _Row(NamedTuple):
    line: int | None
    section: str
    words: list[str]


def _split_words(line: str, delimiters: str) -> list[str]:
    words = line.split()
    # With these between them, an entry may hold a space.
    for delimiter in delimiters:
        if delimiter in line:
            cells = list(filter(None, split_cells(line, delimiter)))
            if len(cells) > 2 or (len(cells) == 2 and delimiter == "\t" and len(words) != 4):
                return cells
    # A comma is a word in some lists, and a spreadsheet's separator in others.
    if len(words) < 3 or all(word[-1] in ",;" for word in words[:-1]):
        words = [word for word in _SEPARATORS.split(line) if word]
    quoted = all(len(word) > 2 and word[0] == word[-1] == '"' for word in words)
    return [word[1:-1] for word in words] if quoted else words


def _parse_lines(document: Document, lines: list[str]) -> Iterator[_Row]:
    """Yield the rows of a file with no header. Before any `: section` line, the section is the file's name."""
    section = document.path.stem
    delimiters = "\t;," if document.format == "csv" else "\t;"
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith((":", '":')):
            section = line.strip(': \t;,"\u00a0')
        elif not line.startswith("# ") and (words := _split_words(line, delimiters)):
            document.check_sentence(len(words), max(words, key=len), number)
            yield _Row(number, clean_label(section), words)


def _read_headerless_rows(document: Document, lines: list[str]) -> list[_Row]:
    """Return the rows of `lines`, without a first column of consecutive row numbers."""
    rows = list(_parse_lines(document, lines))
    has_row_numbers = len(rows) > 1 and any(
        all(row.words[0] == str(number) and row.words[1:] for number, row in enumerate(rows, start)) for start in (0, 1)
    )
    # In a list of numerals, such as `1 first 2 second`, the numbers are words.
    if not has_row_numbers or all(any(map(str.isdecimal, row.words[1:])) for row in rows):
        return rows
    return [row._replace(words=row.words[1:]) for row in rows] if len(rows[0].words) > 2 else rows


def _select_rows(document: Document, table: WordTable, indices: list[int]) -> Iterator[_Row]:
    """Yield the cells at `indices` of each row of `table` in which one of them is not empty."""
    section = document.path.stem
    for line, cells in table.rows:
        words = [cells[index] for index in indices]
        if cells and cells[0].startswith(":") and not any(cells[2:]):
            section = " ".join(cells).strip(": ")
        elif any(words):
            if "section" in table.indices:
                section = cells[table.indices["section"]] or section
            document.check_sentence(len(words), max(words, key=len), line)
            yield _Row(line, clean_label(section), words)


def _read_analogy_table(document: Document, table: WordTable) -> Iterator[_Row]:
    indices = dict(table.indices)
    is_pair_table = "word3" not in indices and len(indices.keys() & {"word2", "word4"}) == 1
    roles = ["word1", "word2" if "word2" in indices else "word4"] if is_pair_table else list(build_word_roles(4))
    missing = [role for role in roles if role not in indices]
    candidates = list_unassigned_columns(table.names, indices)
    if missing and len(missing) != len(candidates):
        raise document.error(describe_ambiguity(missing[0], candidates, table.names))
    indices |= dict(zip(missing, candidates, strict=False))
    for row in _select_rows(document, table, [indices[role] for role in roles]):
        if not all(row.words):
            raise document.error(f"expected {len(roles)} words, but a cell is empty. Correct the row.", row.line)
        yield row


def _combine_pairs(document: Document, rows: list[_Row]) -> Iterator[tuple[str, list[str]]]:
    """Yield a question for each ordered pair of a section's word pairs, as BATS defines them."""
    sections: dict[str, list[list[str]]] = defaultdict(list)
    for row in rows:
        # BATS separates alternative answers with slashes, and a question has one answer.
        sections[row.section].append([word.split("/")[0] or word for word in row.words])
    for section, pairs in sections.items():
        if not 2 <= len(pairs) <= limits.MAX_SECTION_PAIRS:
            raise document.error(
                f"expected four words a line, or 2 to {limits.MAX_SECTION_PAIRS:,} word pairs in a section, but "
                f"{section!r} has {len(pairs):,}. Start each relation with a `: section` line."
            )
        for first, second in permutations(pairs, 2):
            yield section, first + second


def read_analogies(document: Document) -> Iterator[tuple[str, list[str]]]:
    """Yield the section and the four words of each question."""
    table = read_word_table(document, _ANALOGY_ROLES)
    rows = list(
        _read_analogy_table(document, table) if isinstance(table, WordTable) else _read_headerless_rows(document, table)
    )
    width = 2 if 2 * sum(len(row.words) == 2 for row in rows) > len(rows) else 4
    if invalid_row := next((row for row in rows if len(row.words) != width), None):
        raise document.error(
            f"expected {'two' if width == 2 else 'four'} words or `: section`, not {len(invalid_row.words)} words. "
            "Start a title or a note with `# `, or select the words with the source's `columns`.",
            invalid_row.line,
        )
    yield from _combine_pairs(document, rows) if width == 2 else ((row.section, row.words) for row in rows)


def _read_group_table(document: Document, table: WordTable) -> Iterator[_Row]:
    indices = [table.indices[role] for role in _GROUP_ROLES if role.startswith("word") and role in table.indices]
    names = table.names or ["unnamed"] * max((len(cells) for _, cells in table.rows), default=0)
    candidates = list_unassigned_columns(names, table.indices)
    has_odd_column = "odd" in table.indices
    if not has_odd_column and (not indices or (table.names and candidates)):
        raise document.error(describe_ambiguity("odd", candidates, table.names))
    indices = (indices or candidates) + ([table.indices["odd"]] if has_odd_column else [])
    for row in _select_rows(document, table, indices):
        entries = [parse_word_list(document, cell, row.line) for cell in row.words]
        odd_words = entries.pop() if has_odd_column else []
        words = [word for entry in entries for word in entry]
        if not has_odd_column:
            is_topic = "words" in table.indices and "section" in table.indices
            yield from (row._replace(words=group) for group in ([[word] for word in words] if is_topic else [words]))
        elif not odd_words or odd_words[0].isdecimal() > any(map(str.isdecimal, words)):
            raise document.error(f"expected the odd word, not {row.words[-1]!r}. Check `columns`.", row.line)
        for odd_word in odd_words:
            yield row._replace(words=[*(word for word in words if word not in odd_words), odd_word])


def read_groups(document: Document) -> Iterator[tuple[str, list[str]]]:
    """Yield groups whose last word is the odd one, or single entries of the topic that the section names."""
    table = read_word_table(document, _GROUP_ROLES, _ODD_NAMES)
    rows = list(
        _read_group_table(document, table) if isinstance(table, WordTable) else _read_headerless_rows(document, table)
    )
    is_topic = 2 * sum(len(row.words) == 1 for row in rows) > len(rows)
    for line, section, words in rows:
        if any(word.startswith(("['", '["')) for word in words):
            raise document.error("a cell is a list. Set the source's `columns: {words: INDEX, odd: INDEX}`.", line)
        if not is_topic and len(words) < 3:
            raise document.error("expected a group of three words or more, as on the other lines.", line)
        yield section, [" ".join(words)] if is_topic else words
