"""The tags that a treebank gives to each edit from a word to its lemma, for lemmas that come without one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from os.path import commonprefix

from morphbench.morphology.tags import BARE

_MAX_TAGS = 3
_ENDING_LENGTHS = ((5, 3), (4, 2), (3, 2), (3, 1), (2, 1))
"""Of a word and of its lemma."""


def _list_keys(word: str, lemma: str) -> Iterator[tuple[object, ...]]:
    """Yield descriptions of the pair, the most specific first: its exact edit, and then how both of them end."""
    stem = commonprefix([word, lemma])  # noqa: RUF071
    for context in dict.fromkeys([stem[-2:], stem[-1:], ""]):
        yield context, word[len(stem) :], lemma[len(stem) :]
    if word != lemma:
        for word_length, lemma_length in _ENDING_LENGTHS:
            yield word_length, lemma_length, word[-word_length:], lemma[-lemma_length:]


class EditTags:
    def __init__(self, entries: Iterable[tuple[str, str, str]]) -> None:
        self._tags: dict[tuple[object, ...], list[str]] = defaultdict(list)
        self._ranked: dict[tuple[object, ...], list[str]] = {}
        for word, lemma, tag in entries:
            for key in _list_keys(word, lemma):
                self._tags[key].append(tag)

    def find_tags(self, word: str, lemma: str) -> list[str]:
        """Return the likeliest tags of the most similar pairs. With none, the suffix is the word's own ending."""
        for key in _list_keys(word, lemma):
            if key in self._tags:
                if key not in self._ranked:
                    self._ranked[key] = [tag for tag, _ in Counter(self._tags[key]).most_common(_MAX_TAGS)]
                return self._ranked[key]
        stem = commonprefix([word, lemma])  # noqa: RUF071
        ending = "".join(word[len(stem) :].split()) if stem else "?"
        return [f"{BARE if word == lemma else f'-{ending}'} X "]
