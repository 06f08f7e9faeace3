"""Train a segmenter: supervised where there are gold segmentations, else with Morfessor."""

from collections.abc import Callable
from pathlib import Path

from morphbench.errors import UserError
from morphbench.morphology.segment_crf import train_crf
from morphbench.morphology.segment_morfessor import train_morfessor
from morphbench.morphology.segment_words import MAX_LETTERS, Adapter, adapter_for, cut, cuts_of, parts
from morphbench.morphology.segmenter import FORMAT
from morphbench.spelling import Spelling
from morphbench.store import save

MORFESSOR_WORDS = 50_000
"""Morfessor sees only this many words, the most frequent, which bounds its time."""


def train_segmenter(
    folder: Path,
    spelling: Spelling,
    gold: dict[str, list[tuple[str, ...]]],
    held_out: set[str],
    word_counts: dict[str, int],
    use_adapter: bool = True,
) -> None:
    """Write a `Segmenter` to `folder`. It learns from no word of `held_out`, and no inflected form of one."""
    adapter = adapter_for(spelling.language, use_adapter)
    banned = {spelling.plain(word) for word in held_out}

    def usable(part: str) -> bool:
        return (
            len(part) <= MAX_LETTERS
            and any(map(str.isalpha, part))
            and not (banned and (part in banned or adapter.headword(part) in banned))
        )

    if gold:
        kept = {word: analyses for word, analyses in gold.items() if spelling.plain(word) not in banned}
        examples = _gold_parts(kept, spelling, usable)
        if not examples:
            raise UserError(
                "No gold segmentation is left to train on once the test words are taken out. Give "
                "`segmentation.train` words that `segmentation.test` lacks."
            )
        method, words = "crf", list(examples)
        save(folder, **train_crf(examples, adapter))
    else:
        method, words = "morfessor", _frequent_bases(word_counts, spelling, adapter, usable)
        if not words:
            raise UserError("The corpus has no words to learn morphs from. Check the language's `corpus`.")
        save(folder, morph_counts=train_morfessor(words))
    alphabet = "".join(sorted(filter(lambda letter: not letter.isdigit(), set("".join(words)))))
    settings = {"format": FORMAT, "language": spelling.language, "method": method, "alphabet": alphabet}
    save(folder, settings=settings | {"use_adapter": use_adapter})


def _gold_parts(
    gold: dict[str, list[tuple[str, ...]]], spelling: Spelling, usable: Callable[[str], bool]
) -> dict[str, list[tuple[str, ...]]]:
    """Gold words as the model meets them, a part at a time, in an order that is not the file's."""
    found: dict[str, set[tuple[str, ...]]] = {}
    for word, analyses in gold.items():
        for start, part in parts(word, spelling):
            if usable(part):
                for morphs in analyses:
                    found.setdefault(part, set()).add(cut(part, (at - start for at in cuts_of(morphs))))
    return {part: sorted(found[part]) for part in sorted(found)}


def _frequent_bases(
    word_counts: dict[str, int], spelling: Spelling, adapter: Adapter, usable: Callable[[str], bool]
) -> list[str]:
    bases: set[str] = set()
    for word in sorted(word_counts, key=lambda word: (-word_counts[word], word)):
        bases.update(adapter.inflection(part, False).base for _, part in parts(word, spelling) if usable(part))
        if len(bases) >= MORFESSOR_WORDS:
            break
    return sorted(base for base in bases if 0 < len(base) <= MAX_LETTERS)
