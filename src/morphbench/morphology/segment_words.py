"""From words to what a segmentation model sees, and from its cuts back to morphs.

A *cut* is the number of characters before a boundary. A *part* is a run of letters and digits.
"""

import importlib
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Protocol

import regex

from morphbench.languages import Inflection, language
from morphbench.optional import require_package
from morphbench.spelling import Spelling

MAX_LETTERS = 40
"""A longer part stays whole: it is no word, and the search is cubic in its length."""

_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:(?:['\u200c\u200d]|(?<=\p{N})[.,:](?=\p{N}))[\p{L}\p{M}\p{N}]+)*")


class Adapter(Protocol):
    """What the module named by `Language.morphs` provides. Words come without case or optional marks."""

    def inflection(self, word: str, hyphenated: bool) -> Inflection:
        """The endings that gold data cannot teach, and the form that the model should cut instead.

        `hyphenated` says that a hyphen follows, as after the first member of a compound.
        """

    def headword(self, word: str) -> str:
        """The dictionary entry that the word is a form of."""

    def clues(self, word: str) -> Sequence[dict[int, str]]:
        """A fixed number of labellings of cuts. The label at the word's end describes the whole word."""


class _NoAdapter:
    def inflection(self, word: str, hyphenated: bool) -> Inflection:
        return Inflection(word)

    def headword(self, word: str) -> str:
        return word

    def clues(self, word: str) -> Sequence[dict[int, str]]:
        return ()


def adapter_for(code: str, use_adapter: bool = True) -> Adapter:
    traits = language(code)
    if not (traits.morphs and use_adapter):
        return _NoAdapter()
    require_package(traits.package, f"This segmenter of `{code}`")
    return importlib.import_module(f"morphbench.languages.{traits.morphs}")


def cuts_of(morphs: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, morphs[:-1])))


def cut(word: str, cuts: Iterable[int]) -> tuple[str, ...]:
    """Cuts may repeat, come in any order and lie outside the word."""
    edges = sorted({0, len(word), *(at for at in cuts if 0 < at < len(word))})
    return tuple(word[start:end] for start, end in pairwise(edges))


def parts(word: str, spelling: Spelling) -> list[tuple[int, str]]:
    """Each part with its offset, without case or optional marks."""
    plain = spelling.plain(word)
    if len(plain) != len(word):
        plain = word
    return [(0, plain)] if plain.isalpha() else [(match.start(), match[0]) for match in _PART.finditer(plain)]


def project(part: str, inflection: Inflection, base_cuts: Sequence[int]) -> list[int]:
    """The cuts of a part, given those of its base."""
    stem = part[: len(part) - sum(map(len, inflection.endings))]
    if base_cuts and not inflection.base.startswith(stem):
        # The stem alternates: a cut moves with the letter before it, or else with the letter after it.
        blocks = SequenceMatcher(None, inflection.base, stem, autojunk=False).get_matching_blocks()
        moved = {old + k: new + k for old, new, size in blocks for k in range(size)}
        base_cuts = [moved[at - 1] + 1 if at - 1 in moved else moved.get(at, 0) for at in base_cuts]
    return [at for at in base_cuts if at < len(stem)] + cuts_of([stem, *inflection.endings])
