"""brat standoff: a text file, and beside it the character offsets of its entities.

Of nested or overlapping entities the outermost is kept, after the dataset's `labels` have picked the types.
Each piece of a discontinuous entity is an entity.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

from morphbench.errors import UserError
from morphbench.sentence_splitting import find_sentence_ends
from morphbench.sources.documents import Document
from morphbench.sources.spans import Span, iob2, outermost
from morphbench.spelling import clean
from morphbench.tokenise import MAX_SENTENCE, MAX_TOKEN, compile_token_pattern

_ENTITY = re.compile(r"T\d+\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")


def _entities(name: str, annotations: str, stored: str) -> tuple[str, list[Span]]:
    """The entities, and the text with the line ends that their offsets count."""
    entities = []
    for number, line in enumerate(re.split(r"\r\n?|\n", annotations), 1):
        if match := _ENTITY.match(line):
            pieces = [(int(p.split()[0]), int(p.split()[1]), match[1]) for p in match[2].split(";")]
            entities.append((number, pieces, "".join(match[3].split())))
        elif re.match(r"T\d", line):
            raise UserError(f"{name}.ann, line {number}: expected ID, tab, type and offsets, tab, text.")
    unix = stored.replace("\r\n", "\n")
    endings = (stored, unix, unix.replace("\n", "\r\n"))
    # brat counts a byte-order mark as a character.
    for text in (*endings, *(f"\ufeff{text}" for text in endings)):
        wrong = [
            n for n, pieces, quote in entities if "".join("".join(text[a:b] for a, b, _ in pieces).split()) != quote
        ]
        if not wrong:
            return text, [piece for _, pieces, _ in entities for piece in pieces]
    raise UserError(f"{name}.ann, line {wrong[0]}: the offsets do not match the text file. Was it edited?")


def _sentences(raw: str, entities: list[Span], language: str) -> Iterator[tuple[list[str], list[str]]]:
    # Cleaning changes lengths, so the text is cleaned piece by piece to see where each offset lands.
    cuts = sorted({0, len(raw), *(min(at, len(raw)) for entity in entities for at in entity[:2])})
    pieces = [clean(raw[start:stop]) for start, stop in pairwise(cuts)]
    moved = dict(zip(cuts, accumulate(map(len, pieces), initial=0), strict=True))
    text = "".join(pieces)
    matches = compile_token_pattern(language).finditer(text)
    tokens = [(at, min(at + MAX_TOKEN, t.end())) for t in matches for at in range(t.start(), t.end(), MAX_TOKEN)]
    starts, stops, forms = [a for a, _ in tokens], [b for _, b in tokens], [text[a:b] for a, b in tokens]
    last = len(text)
    spans = [
        (bisect_right(stops, moved.get(a, last)), bisect_left(starts, moved.get(b, last)), k) for a, b, k in entities
    ]
    tags = iob2(outermost(span for span in spans if span[0] < span[1]), len(tokens))
    line_ends = {bisect_left(starts, match.start()) for match in re.finditer("\n", text)}
    ends = {len(tags), *line_ends, *(bisect_left(starts, end) for end in find_sentence_ends(text, language))}
    start = 0
    for end in range(1, len(tags) + 1):
        if (end in ends or end - start >= MAX_SENTENCE) and (end == len(tags) or not tags[end].startswith("I-")):
            yield forms[start:end], tags[start:end]
            start = end


def read_brat(
    documents: Iterable[Document], picked: Callable[[list[Span]], list[Span]] = list, language: str = "und"
) -> Iterator[tuple[list[str], list[str]]]:
    """`picked` gives those of a file's entities that are wanted."""
    files: dict[str, dict[str, str]] = {"txt": {}, "ann": {}}
    for document in documents:
        if document.suffix in files:
            files[document.suffix][str(document.path.with_suffix(""))] = document.text()
    for name, annotations in sorted(files["ann"].items()):
        if name not in files["txt"]:
            raise UserError(f"{name}.ann has no text file beside it. Have the source match both.")
        text, entities = _entities(name, annotations, files["txt"][name])
        yield from _sentences(text, picked(entities), language)
