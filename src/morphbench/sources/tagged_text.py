"""Tagged sentences from CoNLL-U, CoNLL columns or JSON lines."""

import re
from collections.abc import Iterator
from itertools import chain

from morphbench.sources.columns import get_tag_names
from morphbench.sources.documents import Document
from morphbench.sources.headers import WORD_NAMES
from morphbench.sources.json_records import format_scalar, read_json_values
from morphbench.spelling import clean

_FIRST_ROW = re.compile(r'^(?!"?#)[^\S\n]*\S.*', re.MULTILINE)
_MIN_CONLLU_WIDTH = 8


def is_conllu(document: Document) -> bool:
    """Return whether `document` is CoNLL-U. Files of a few CoNLL columns are often named `.conllu` too."""
    if document.format != "conllu":
        return False
    first_row = _FIRST_ROW.search(document.head)
    is_declared = bool(document.source.format) or "global.columns" in document.head
    return is_declared or not first_row or len(first_row[0].split()) >= _MIN_CONLLU_WIDTH


def read_json_sentences(document: Document, kind: str) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the forms and tags of records that have a list of each."""
    roles = {"word": [WORD_NAMES, "text|sentence"], "tag": get_tag_names(kind)}
    for line, (words, tags) in read_json_values(document, roles, list(roles)):
        if not isinstance(words, list) or not isinstance(tags, list):
            raise document.error("expected a list of tokens and a list of tags. Name their keys with `columns`.", line)
        if len(words) != len(tags):
            raise document.error(f"the record has {len(words)} tokens and {len(tags)} tags. Correct it.", line)
        cells = [format_scalar(document, value, line) for value in chain(words, tags)]
        if not all(cells[len(words) :]):
            raise document.error("a tag is empty or null. Correct the record.", line)
        if words:
            forms = [clean(form) or form or "_" for form in cells[: len(words)]]
            document.check_sentence(len(forms), max(forms, key=len), line)
            yield forms, cells[len(words) :]
