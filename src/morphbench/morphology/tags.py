"""Tags: what a candidate analysis says besides its lemma.

A tag is the string `SUFFIX UPOS FEATURES`, as in `A3pl+Loc NOUN Case=Loc|Number=Plur`. Embeddings get the
suffix. The Universal Dependencies part of speech and features tie it to treebanks, whatever the analyser.
"""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

BARE = "Bare"
UNKNOWN_TAG = f"{BARE} X "
NOUN_FEATURES = ("Case", "Number", "Number[psor]", "Person[psor]")

# The fields of a tag's row in `TagTable.rows`. The rest of the row lists its columns, ended by -1.
WHOLE, SUFFIX, UPOS, KIND, CASE, NUMBER, GENDER, VALENCY, FORM, ROLE, INFLECTION, FIRST_COLUMN = range(12)
_ROW = 28
COLUMNS = 64
"""A context feature has a weight for each of this many attributes of a candidate."""
UNCHANGED = COLUMNS - 1
"""The column of candidates whose lemma is the word itself."""

OTHER, NOUN, MODIFIER, VERB, ADPOSITION, CONJUNCTION, PUNCTUATION, PARTICLE = range(8)
_KINDS = {
    **dict.fromkeys(["NOUN", "PROPN", "PRON"], NOUN),
    **dict.fromkeys(["ADJ", "DET", "NUM"], MODIFIER),
    **dict.fromkeys(["VERB", "AUX"], VERB),
    **dict.fromkeys(["CCONJ", "SCONJ"], CONJUNCTION),
    **dict.fromkeys(["ADV", "PART", "INTJ"], PARTICLE),
    "ADP": ADPOSITION,
    "PUNCT": PUNCTUATION,
}
# Features of a lemma, or of how it was typed: no ending expresses them.
_LEXICAL = frozenset(
    {"Abbr", "AdpType", "Derivation", "ExtPos", "Foreign", "InflClass", "NameType", "NumForm", "NumType"}
    | {"Poss", "PronType", "PunctSide", "PunctType", "Reflex", "Style", "Typo"}
)


class Tag(NamedTuple):
    suffix: str
    upos: str
    features: dict[str, str]


def parse_features(feats: str) -> dict[str, str]:
    return {name: value for name, _, value in (pair.partition("=") for pair in feats.split("|")) if value}


@cache
def parse(tag: str) -> Tag:
    suffix, upos, feats = tag.split(" ")
    return Tag(suffix, upos, parse_features(feats))


@cache
def treebank_tag(upos: str, feats: str) -> str:
    """The tag of a syntactic word. Its suffix is its inflectional features."""
    pairs = (f"{name}={value}" for name, value in sorted(parse_features(feats).items()) if name not in _LEXICAL)
    inflection = "".join("|".join(pairs).split())
    return f"{inflection or BARE} {''.join(upos.split())} {inflection}"


def conflicts(gold: Tag, tag: Tag) -> int:
    """How many of case, number and possessor differ. Only a word with a case states them all."""
    stated = [name for name in NOUN_FEATURES if "Case" in gold.features or name in gold.features]
    if gold.upos == "VERB":
        # Treebanks disagree on whether participles and verbal nouns have a case and a number.
        stated = [name for name in stated if "psor" in name or (name in tag.features and name in gold.features)]
    return sum(gold.features.get(name) != tag.features.get(name) for name in stated)


def same_kind(gold: Tag, tag: Tag) -> bool:
    return _KINDS.get(gold.upos) == _KINDS.get(tag.upos)


def agreement(gold: Tag, tag: Tag) -> int:
    """How well a tag matches a treebank's, which may follow other conventions. Far below 1000."""
    score = 20 * same_kind(gold, tag) + 10 * (gold.upos == tag.upos) - 40 * conflicts(gold, tag)
    for name, value in tag.features.items():
        score += -1 if name not in gold.features else 8 if gold.features[name] == value else -8
    return score


def attributes(tag: str) -> list[str]:
    _, upos, features = parse(tag)
    names = [upos, *map("=".join, features.items())]
    if "Case" in features:
        names.append(f"{_KINDS.get(upos)} {features['Case']} {features.get('Person[psor]')}")
    return names


def _code(*values: str | None) -> int:
    """0 when no value is set."""
    return zlib.crc32(repr(values).encode()) + 1 if any(values) else 0


def _row(tag: str, columns: dict[str, int]) -> list[int]:
    suffix, upos, features = parse(tag)
    case, number, form = features.get("Case"), features.get("Number"), features.get("VerbForm")
    possessor = features.get("Person[psor]"), features.get("Number[psor]")
    row = [_code(tag), _code(suffix), _code(upos), _KINDS.get(upos, OTHER), _code(case), _code(number)]
    valency = _code(form, *map(features.get, ["Voice", "Subcat"]), str(features.get("Person") in ("1", "2")))
    row += [_code(features.get("Gender")), valency, _code(form, features.get("Variant"))]
    row += [_code(upos, case, form, possessor[0]), _code(upos, case, form, number, *possessor)]
    row += [columns[name] for name in attributes(tag) if name in columns][: _ROW - FIRST_COLUMN - 1]
    return row + [-1] * (_ROW - len(row))


class TagTable:
    """Numbers the tags as they are met. Kernels read only the rows, so the numbering changes no result."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = {name: column for column, name in enumerate(columns)}
        self._ids: dict[str, int] = {}
        self.names: list[str] = []
        self.rows = np.empty((0, _ROW), np.int64)

    def ids(self, tags: Iterable[str]) -> np.ndarray:
        tags = list(tags)
        if new := sorted(set(tags).difference(self._ids)):
            self._ids.update(zip(new, range(len(self.names), len(self.names) + len(new)), strict=True))
            self.names += new
            self.rows = np.vstack([self.rows, [_row(tag, self._columns) for tag in new]])
        return np.fromiter(map(self._ids.__getitem__, tags), np.int32, len(tags))
