"""Words with what morphology says of them: all that an embedding needs to make their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from morphbench.spelling import Spelling
from morphbench.store import Stored

if TYPE_CHECKING:
    from morphbench.morphology.disambiguator import Disambiguator


@dataclass(frozen=True)
class WordTypes:
    """Parallel lists. Those of a tool that the language lacks, or that is not needed, are empty."""

    words: Sequence[str]
    lemmas: Sequence[str] = ()
    suffixes: Sequence[str] = ()
    morphs: Sequence[Sequence[str]] = ()

    def __len__(self) -> int:
        return max(map(len, vars(self).values()))

    @classmethod
    def stored(cls, stored: Stored) -> Self:
        return cls(stored.words, stored.lemmas, stored.suffixes, stored.morphs)

    def take(self, rows: Sequence[int]) -> Self:
        columns: dict[str, Any] = {name: [items[row] for row in rows] for name, items in vars(self).items() if items}
        return replace(self, **columns)

    def first(self, most: int) -> Self:
        return self.take(range(min(most, len(self))))


def with_analyses(words: Sequence[str], analyses: Sequence[tuple[str, str]], spelling: Spelling) -> WordTypes:
    return WordTypes(words, [spelling.word(lemma) for lemma, _ in analyses], [suffix for _, suffix in analyses])


def with_morphs(types: WordTypes, segmenter: Path, known: WordTypes | None = None) -> WordTypes:
    """Segment each distinct word once, unless it is among the `known` ones."""
    morphs = dict(zip(known.words, known.morphs, strict=True)) if known else {}
    if missing := sorted(set(types.words) - morphs.keys()):
        from morphbench.morphology.segmenter import Segmenter

        morphs.update(zip(missing, Segmenter(segmenter).segment(missing), strict=True))
    return replace(types, morphs=[morphs[word] for word in types.words])


@dataclass(frozen=True)
class Isolated:
    """Gives normalised words their context-free analysis. The analyser is loaded once, when it is first needed."""

    spelling: Spelling
    analyser: Path | None
    segmenter: Path | None

    @cached_property
    def _disambiguator(self) -> Disambiguator | None:
        if not self.analyser:
            return None
        from morphbench.morphology.disambiguator import Disambiguator

        return Disambiguator(self.analyser)

    def analyse(self, words: Sequence[str]) -> WordTypes:
        types = WordTypes(words)
        if self._disambiguator:
            types = with_analyses(words, self._disambiguator.analyse_words(words), self.spelling)
        return with_morphs(types, self.segmenter) if self.segmenter else types
