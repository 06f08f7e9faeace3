"""Cut words into morphs with a trained segmenter."""

from collections.abc import Sequence
from typing import Any

from morphbench.errors import UserError
from morphbench.languages import Inflection
from morphbench.morphology.segment_words import MAX_LETTERS, adapter_for, cut, parts, project
from morphbench.spelling import Spelling
from morphbench.store import Stored

FORMAT = 2


class Segmenter(Stored):
    """A folder written by `train_segmenter`. Nothing is read until the first word is segmented."""

    settings: dict[str, Any]
    """`format`, `language`, `method` (`crf` or `morfessor`), `use_adapter`, and the training words' `alphabet`."""

    def segment(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        """The morphs of each normalised word. They join back into it, and no other word affects them."""
        if getattr(self, "settings", {}).get("format") != FORMAT:
            raise UserError(f"{self.folder} holds no segmenter of format {FORMAT}. Copy or train it again.")
        spelling = Spelling(self.settings["language"])
        word_parts = [
            [(start, (part, word.startswith("-", start + len(part)))) for start, part in parts(word, spelling)]
            for word in words
        ]
        edges = self._edges({part for found in word_parts for _, part in found})
        return [
            cut(word, [start + at for start, part in found for at in edges[part]])
            for word, found in zip(words, word_parts, strict=True)
        ]

    def _edges(self, distinct: set[tuple[str, bool]]) -> dict[tuple[str, bool], list[int]]:
        """The two ends and the cuts of each part, given with whether a hyphen follows it."""
        adapter = adapter_for(self.settings["language"], self.settings.get("use_adapter", True))
        inflections = {
            key: adapter.inflection(*key) if len(key[0]) <= MAX_LETTERS else Inflection("") for key in distinct
        }
        alphabet = set(self.settings["alphabet"])
        # The model knows nothing of numbers and other scripts, so they stay whole.
        bases = [
            base
            for base in {inflection.base for inflection in inflections.values()}
            if len(base) <= MAX_LETTERS and 2 * sum(map(alphabet.__contains__, base)) > len(base)
        ]
        # Imported here so that a Morfessor model does not wait for Numba.
        if self.settings["method"] == "crf":
            from morphbench.morphology.segment_crf import crf_cuts

            found = crf_cuts(self, bases, adapter)
        else:
            from morphbench.morphology.segment_morfessor import morfessor_cuts

            found = morfessor_cuts(self.morph_counts, bases)
        base_cuts = dict(zip(bases, found, strict=True))
        return {
            (part, hyphenated): [0, *project(part, inflection, base_cuts.get(inflection.base, ())), len(part)]
            for (part, hyphenated), inflection in inflections.items()
        }
