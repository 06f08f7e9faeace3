"""CoNLL-U and CoNLL-U Plus treebanks, as sentences of surface tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter

from morphbench.sources.documents import Document, documents
from morphbench.sources.headers import describe_ambiguity, resolve_columns
from morphbench.sources.source import Source
from morphbench.sources.tables import unquote_cell
from morphbench.sources.treebank_tokens import Token, Word
from morphbench.spelling import clean

_STANDARD_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_ROLES = {
    "id": ["id"],
    "word": ["form", "word|token"],
    "lemma": ["lemma"],
    "upos": ["upos|upostag", "pos"],
    "xpos": ["xpos|xpostag"],
    "feats": ["feats"],
    "head": ["head"],
    "deprel": ["deprel"],
}


class _Layout:
    """The column indices for one header. An absent column has the index -1, where each row gets a `_`."""

    def __init__(self, document: Document, names: list[str], tag_names: Sequence[str], line: int | None) -> None:
        self.width = len(names)
        indices = resolve_columns(document, names, _ROLES | {"tag": tag_names}, line)
        if "word" not in indices:
            raise document.error(describe_ambiguity("word", []), line)
        self.min_width = max(indices.values()) + 1
        self.tag_index = indices.get("tag")
        self.word_index = indices["word"]
        self.has_surface_forms = "FORM" not in names or names.index("FORM") == self.word_index
        # A column that `columns` selects as the word or the tag keeps its standard role.
        standard = {name.lower(): index for index, name in enumerate(names)}
        indices = standard | indices
        self.id_index = indices.get("id", -1)
        self.get_fields = itemgetter(*(indices.get(role, -1) for role in _ROLES))


def _read_blocks(document: Document, tag_names: Sequence[str]) -> Iterator[tuple[_Layout, list[tuple[int, list[str]]]]]:
    """Yield the layout and the rows of each sentence, with their line numbers."""
    rows: list[tuple[int, list[str]]] = []
    layout = None
    has_words = False
    for number, line in enumerate(chain(document.lines(), [""]), 1):
        cells = line.strip().split("\t")
        if cells[0].startswith(("#", '"#')):
            if declaration := _GLOBAL_COLUMNS.match(line.strip().strip('"')):
                if layout and rows:
                    yield layout, rows
                rows = []
                has_words = False
                layout = _Layout(document, declaration[1].split(), tag_names, number)
            # With no ID column first, a row may start with the token `#`.
            if declaration or not layout or layout.id_index == 0 or len(cells) != layout.width or " " in cells[0]:
                continue
        if cells[0] and not layout:
            layout = _Layout(document, _STANDARD_COLUMNS, tag_names, None)
        if not layout:
            continue
        # Where files were joined, a sentence may start with no blank line before it.
        if rows and (not cells[0] or (has_words and layout.id_index == 0 and cells[0].partition("-")[0] == "1")):
            yield layout, rows
            rows = []
            has_words = False
        if cells[0]:
            rows.append((number, cells))
            has_words = has_words or cells[0].isdecimal()
            document.check_sentence(len(rows), max(cells[:3], key=len), number)


def _parse_sentence(document: Document, layout: _Layout, rows: list[tuple[int, list[str]]]) -> list[Token]:
    sentence: list[Token] = []
    range_end = 0
    for line, cells in rows:
        if layout.width <= len(cells) < layout.min_width:
            raise document.error(f"there is no column {layout.min_width}. Check `columns`, `text` and `label`.", line)
        try:
            if len(cells) != layout.width and not len(cells) >= layout.min_width > layout.width:
                raise ValueError(len(cells))
            row = [*map(unquote_cell, map(str.strip, cells)), "_"]
            word_id, raw_form, lemma, upos, xpos, feats, head, relation = layout.get_fields(row)
            if layout.id_index < 0:
                word_id = str(len(sentence) + 1)
            form = clean(raw_form) or raw_form or "_"
            if "-" in word_id:
                range_end = int(word_id.split("-")[1])
                sentence.append(Token(form, []))
            elif "." not in word_id:
                if int(word_id) > range_end:
                    sentence.append(Token(form, []))
                elif not layout.has_surface_forms and not sentence[-1].words:
                    sentence[-1] = Token(form, [])
                parent = 0 if head == "_" else int(head)
                tags = () if layout.tag_index is None else (row[layout.tag_index],)
                word = Word(int(word_id), clean(lemma), upos, feats or "_", parent, relation, tags, xpos)
                sentence[-1].words.append(word)
        except (ValueError, IndexError) as error:
            raise document.error(
                f"not a CoNLL-U row: expected {layout.width} tab-separated columns, with numbers for ID and HEAD. "
                "Correct the row, declare the columns with `# global.columns =`, or `exclude` the file.",
                line,
            ) from error
    if not all(token.words for token in sentence):
        raise document.error("a multiword token of this sentence has no word rows. Add them.", rows[0][0])
    return sentence


def read_conllu(document: Document, tag_names: Sequence[str] = ()) -> Iterator[list[Token]]:
    """Yield the sentences. `Word.chosen` has the cell of the `tag` role, whose name patterns are `tag_names`."""
    for layout, rows in _read_blocks(document, tag_names):
        if sentence := _parse_sentence(document, layout, rows):
            yield sentence


def read_treebank(sources: Iterable[Source]) -> list[list[Token]]:
    treebank: list[list[Token]] = []
    for document in documents(sources):
        sentences = list(read_conllu(document))
        # Some treebanks are published with `_` for each word, since their text has a licence of its own.
        if all(token.form == "_" for sentence in sentences for token in sentence):
            raise document.error("the treebank holds no words. Use a copy with the text in it, or `exclude` the file.")
        treebank += sentences
    return treebank
