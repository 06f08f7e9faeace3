"""Word pairs with a similarity score."""

import re
from collections.abc import Iterator
from statistics import fmean, median
from typing import NamedTuple

from morphbench.sources.documents import Document
from morphbench.sources.headers import describe_ambiguity, list_unassigned_columns, resolve_columns
from morphbench.sources.tables import DELIMITERS, split_cells
from morphbench.sources.word_tables import COMMENT, NUMBER, WordTable, build_word_roles, read_word_table

_SCORE_NAME = r"(score|similarity|sim|simlex ?\d*|mean|average|avg|gold)"
_ROLES = build_word_roles(2) | {
    "score": [f"(human )?{_SCORE_NAME}( {_SCORE_NAME}| rating)*", f"(relatedness|rel|rating)( {_SCORE_NAME})?"]
}
_DAMAGED_SCORE = re.compile(
    r"|\W*\d.*|.*\d[.,]\d+|\w+[-./]+\d+|[-+]?(nan|inf(inity)?|n/?a|null|none|-|#.*)", re.IGNORECASE
)
_ROW_ID = re.compile(r"([A-Za-z]{0,4}[-_]?\d+)?")
_PART_OF_SPEECH = re.compile(r"[A-Z]{1,5}|(?i:[nvajr]|adj|adv|(noun|verb|adjective|adverb)s?)")
_DAY_NUMBERS = range(36_526, 73_051)
"""How a spreadsheet stores the dates of this century."""
_SAMPLE_LINES = 100
_MAX_USUAL_SCORE = 100


def _parse_score(cell: str) -> float | None:
    return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else None


class _Layout(NamedTuple):
    """The column indices of a file with no recognised header."""

    delimiter: str
    first_word: int
    score: int

    def has_words(self, cells: list[str]) -> bool:
        return len(cells) > self.score and all(cells[self.first_word : self.first_word + 2])

    def is_pair(self, cells: list[str]) -> bool:
        return self.has_words(cells) and bool(NUMBER.fullmatch(cells[self.score]))

    def count_pairs(self, lines: list[str]) -> int:
        rows = [cells for line in lines if self.is_pair(cells := split_cells(line, self.delimiter))]
        if self.first_word:
            rows = [cells for cells in rows if _ROW_ID.fullmatch(cells[0])]
        else:
            rows = [cells for cells in rows if not NUMBER.fullmatch(cells[0]) or not cells[self.score + 1 :]]
        # The column between the words and the score, as in SimLex-999, is a part of speech.
        if self.score > self.first_word + 2 and 10 * len({cells[self.score - 1] for cells in rows}) > len(rows):
            rows = [cells for cells in rows if _PART_OF_SPEECH.fullmatch(cells[self.score - 1])]
        return len(rows)


_LAYOUTS = [_Layout(d, first, score) for first, score in ((0, 2), (1, 3), (0, 3)) for d in DELIMITERS + " "]


def _list_numeric_columns(rows: list[list[str]], candidates: list[int]) -> list[int]:
    def count_numbers(index: int) -> int:
        return sum(bool(cells[index:] and NUMBER.fullmatch(cells[index])) for cells in rows)

    return [index for index in candidates if 2 * count_numbers(index) > len(rows)]


def _is_numbered_title(first_score: str, other_scores: list[str]) -> bool:
    """Return whether `first_score` is a year or a size in a title, far outside the scale of `other_scores`."""
    scores = [abs(score) for score in map(_parse_score, other_scores) if score is not None]
    if not first_score.isdecimal() or not scores or len(first_score) > 4:
        return False
    return int(first_score) > max(_MAX_USUAL_SCORE, 5 * max(scores))


def _could_be_raters(rows: list[list[str]], numeric: list[int]) -> bool:
    """Return whether the first `numeric` column may be one rater's score rather than the aggregate."""
    scores = [[_parse_score(cells[index]) or 0.0 for index in numeric] for cells in rows if cells[numeric[-1] :]]
    last_is_mean = len(numeric) > 2 and all(abs(fmean(row[:-1]) - row[-1]) <= 0.05 for row in scores)
    return last_is_mean or all(row[0].is_integer() for row in scores)


def _infer_table(document: Document, lines: list[str]) -> WordTable:
    """Return the table of a file whose word columns have no known names."""
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip() and not COMMENT.match(line)]
    sample = [line for _, line in numbered[:_SAMPLE_LINES]]
    layout = max(_LAYOUTS, key=lambda layout: layout.count_pairs(sample))
    if not layout.count_pairs(sample):
        raise document.error(
            "no line has two words and then a score. Put the columns in that order, or set the source's "
            "`columns: {word1: 1, word2: 2, score: 3}`."
        )
    names: list[str] = []
    rows: list[tuple[int | None, list[str]]] = []
    for number, line in numbered:
        cells = split_cells(line, layout.delimiter)
        if not layout.is_pair(cells):
            if not any(cells) or cells[0].startswith("#"):
                continue
            if line.count('"') % 2:
                raise document.error("a quote is not closed. If a cell holds a line break, take it out.", number)
            # Titles may come first, but a second full row of words is a pair that lacks its score.
            if (
                not rows
                and not names
                and not (layout.has_words(cells) and _DAMAGED_SCORE.fullmatch(cells[layout.score]))
            ):
                names = cells if layout.has_words(cells) else []
                continue
        rest = cells[layout.score :]
        if layout.delimiter == "," and len(rest) == 2 and all(map(str.isdigit, rest)) and len(names) != len(cells):
            raise document.error(f"is the score {rest[0]} or {rest[0]}.{rest[1]}? Use tabs.", number)
        rows.append((number, cells + [""] * (layout.score + 1 - len(cells))))
    scores = [cells[layout.score] for _, cells in rows]
    if rows and not names and _is_numbered_title(scores[0], scores[1:]):
        rows = rows[1:]
    indices = {"word1": layout.first_word, "word2": layout.first_word + 1, "score": layout.score}
    cell_rows = [cells for _, cells in rows]
    width = max(map(len, cell_rows), default=0)
    numeric = _list_numeric_columns(cell_rows, list(range(layout.score, width)))
    if len(numeric) > 1:
        named_score = resolve_columns(document, names, _ROLES).get("score") if len(names) == width else None
        if named_score is None and (len(names) == width or _could_be_raters(cell_rows, numeric)):
            raise document.error(describe_ambiguity("score", numeric, names))
        indices["score"] = layout.score if named_score is None else named_score
    return WordTable(names, indices, [(line, cells + [""] * (width - len(cells))) for line, cells in rows])


def _complete_table(document: Document, table: WordTable) -> WordTable:
    """Assign the roles that have no name to the remaining columns, if their values leave one choice."""
    rows = [cells for _, cells in table.rows]
    names = table.names or ["unnamed"] * max(map(len, rows), default=0)
    indices = dict(table.indices)
    candidates = list_unassigned_columns(names, indices)
    numeric = _list_numeric_columns(rows, candidates)
    textual = [index for index in candidates if index not in numeric]
    for missing, columns in (({"score"} - set(indices), numeric), ({"word1", "word2"} - set(indices), textual)):
        if missing and len(missing) != len(columns):
            raise document.error(describe_ambiguity(min(missing), columns, table.names))
        indices |= dict(zip(sorted(missing), columns, strict=False))
    has_unknown_header = not table.names and rows and not _DAMAGED_SCORE.fullmatch(rows[0][indices["score"]])
    is_number = rows and NUMBER.fullmatch(rows[0][indices["score"]])
    return WordTable(table.names, indices, table.rows[bool(has_unknown_header and not is_number) :])


def read_pairs(document: Document, skip_invalid: bool) -> Iterator[tuple[str, str, float] | None]:
    """Yield two words and a score for each row, or None for an invalid row if `skip_invalid` is set."""
    content = read_word_table(document, _ROLES)
    table = _complete_table(document, content) if isinstance(content, WordTable) else _infer_table(document, content)
    rows = [(line, [cells[table.indices[role]] for role in _ROLES]) for line, cells in table.rows]
    scores = [_parse_score(cells[2]) for _, cells in rows]
    has_small_scale = median([score for score in scores if score is not None] or [0]) <= _MAX_USUAL_SCORE
    for (line, cells), score in zip(rows, scores, strict=True):
        if not any(cells):
            continue
        is_date = has_small_scale and score is not None and score.is_integer() and int(score) in _DAY_NUMBERS
        if score is not None and all(cells) and not is_date:
            document.check_sentence(2, max(cells[:2], key=len), line)
            yield cells[0], cells[1], score
        elif skip_invalid:
            yield None
        else:
            raise document.error(
                f"expected two words and a score, not {[cell[:40] for cell in cells]}. If a spreadsheet turned "
                "scores into dates, restore them, or set `skip_invalid: true` to drop such rows.",
                line,
            )
