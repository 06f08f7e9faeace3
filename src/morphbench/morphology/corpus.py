"""Disambiguate a corpus in three stages: its distinct forms, its sentences, and a merge of the shards."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from morphbench.corpus.arrays import Corpus
from morphbench.errors import UserError
from morphbench.morphology.decoding import decode
from morphbench.morphology.disambiguator import WHOLE_MODEL, Disambiguator
from morphbench.morphology.hashing import row_hashes
from morphbench.morphology.lexicon import WORD, Lexicon, join, select
from morphbench.morphology.tags import parse
from morphbench.ragged import share
from morphbench.store import Stored, appending, save

_CHUNK = 1 << 21
"""Tokens held in memory at a time."""


class _StoredLexicon(Stored):
    """The fields of `Lexicon`, and these."""

    forms: np.ndarray
    lemmas: list[str]
    tags: list[str]


class _Shard(Stored):
    start: int
    choices: np.ndarray
    """For each token from `start` on, the position of its analysis among its form's candidates."""
    positions: np.ndarray
    """The tokens of sentences that the model trained on. A fold analyses them, with candidates of its own."""
    analyses: list[list[str]]
    """The lemma and suffix of each of `positions`."""


def analyse_forms(model: Path, corpus: Path, shard: int, shards: int, out: Path) -> None:
    """Find the candidates of one share of the forms. The forms of a word fall in one share."""
    text, disambiguator = Corpus(corpus), Disambiguator(model)
    own = np.flatnonzero(text.word_of_form % shards == shard)
    lexicon, lemmas = disambiguator.lexicon([text.forms[form] for form in own.tolist()])
    save(out, forms=own, lemmas=lemmas, tags=disambiguator.tags.names, **lexicon._asdict())


def _whole_lexicon(
    text: Corpus, parts: list[_StoredLexicon], renumber: Callable[[Lexicon, _StoredLexicon], Lexicon]
) -> Lexicon:
    forms = np.concatenate([part.forms for part in parts] or [np.empty(0, np.int64)])
    order = np.argsort(forms)
    if not np.array_equal(forms[order], np.arange(len(text.word_of_form))):
        raise UserError(f"The analysed forms do not match {text.folder}. Analyse every share of it again.")
    lexicons = [renumber(Lexicon(*(getattr(part, name) for name in Lexicon._fields)), part) for part in parts]
    return select(join(lexicons), order)


def _chunks(offsets: np.ndarray) -> Iterator[np.ndarray]:
    """The offsets of runs of whole sentences."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], _CHUNK))
    for first, last in pairwise(np.unique([*cuts, len(offsets) - 1])):
        yield offsets[first : last + 1]


def disambiguate_shard(model: Path, corpus: Path, lexicons: list[Path], shard: int, shards: int, out: Path) -> None:
    """Choose an analysis for each token of one share of the sentences."""
    text, disambiguator = Corpus(corpus), Disambiguator(model)
    parts = [_StoredLexicon(folder) for folder in lexicons]
    tags, weights = disambiguator.tags, disambiguator.weights()[1]
    lexicon = _whole_lexicon(text, parts, lambda own, part: own._replace(tag=tags.ids(part.tags)[own.tag]))
    words = lexicon.cues[:, WORD].copy()
    own = share(len(text.offsets) - 1, shard, shards)
    offsets = text.offsets[own.start : own.stop + 1]
    start = int(offsets[0])
    trained: list[np.ndarray] = []
    with appending(out / "choices.npy", np.uint8, int(offsets[-1]) - start) as add_choices:
        for chunk in _chunks(offsets):
            tokens, ends = np.array(text.tokens[chunk[0] : chunk[-1]]), chunk - chunk[0]
            add_choices(decode(tokens, ends, lexicon, tags.rows, weights))
            seen = np.flatnonzero(disambiguator.models_for(row_hashes(words[tokens], ends)) != WHOLE_MODEL)
            trained += [np.arange(chunk[sentence], chunk[sentence + 1]) for sentence in seen]
    analyses = disambiguator.analyse([[text.forms[form] for form in text.tokens[at]] for at in trained])
    positions = np.concatenate([np.empty(0, np.int64), *trained])
    save(out, start=start, positions=positions, analyses=[one for sentence in analyses for one in sentence])


def _by_frequency(names: Sequence[str], ids: np.ndarray, counts: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The names in use, most frequent and then earliest first, and `ids` renumbered to match."""
    used, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    order = np.lexsort((first, -np.bincount(inverse, counts)))
    return [names[at] for at in used[order].tolist()], np.argsort(order).astype(np.int32)[inverse]


def merge_shards(corpus: Path, lexicons: list[Path], shards: list[Path], out: Path) -> None:
    """Write the corpus's `Readings`."""
    text, parts = Corpus(corpus), [_StoredLexicon(folder) for folder in lexicons]
    decided = sorted(map(_Shard, shards), key=lambda shard: (shard.start, len(shard.choices)))
    ends = np.cumsum([0, *(len(shard.choices) for shard in decided)]).tolist()
    if ends != [*(shard.start for shard in decided), len(text.tokens)]:
        raise UserError(f"The disambiguated shards do not cover {text.folder}. Run every shard of it again.")
    lemma_ids: dict[str, int] = {}
    suffix_ids: dict[str, int] = {}

    def number(ids: dict[str, int], names: list[str]) -> np.ndarray:
        return np.array([ids.setdefault(name, len(ids)) for name in names], np.int32)

    def renumber(own: Lexicon, part: _StoredLexicon) -> Lexicon:
        suffixes = number(suffix_ids, [parse(tag).suffix for tag in part.tags])
        return own._replace(tag=suffixes[own.tag], lemma=number(lemma_ids, part.lemmas)[own.lemma])

    # A row is a candidate of a form, or one token of a sentence that a fold analysed.
    lexicon = _whole_lexicon(text, parts, renumber)
    positions = np.concatenate([shard.positions for shard in decided])
    analyses = [analysis for shard in decided for analysis in shard.analyses]
    owners = np.repeat(np.arange(len(lexicon.cues)), np.diff(lexicon.offsets))
    form = np.concatenate([owners, text.tokens[positions]])
    lemma = np.concatenate([lexicon.lemma, number(lemma_ids, [lemma for lemma, _ in analyses])])
    suffix = np.concatenate([lexicon.tag, number(suffix_ids, [suffix for _, suffix in analyses])])

    def rows() -> Iterator[np.ndarray]:
        for shard in decided:
            for at in range(0, len(shard.choices), _CHUNK):
                choices = shard.choices[at : at + _CHUNK]
                span = slice(shard.start + at, shard.start + at + len(choices))
                chosen = lexicon.offsets[text.tokens[span]] + choices
                inside = np.arange(*np.searchsorted(positions, [span.start, span.stop]))
                chosen[positions[inside] - span.start] = len(owners) + inside
                yield chosen

    row_counts = np.zeros(len(form), np.int64)
    for chosen in rows():
        row_counts += np.bincount(chosen, minlength=len(form))
    used = np.flatnonzero(row_counts)
    lemmas, lemma = _by_frequency(list(lemma_ids), lemma[used], row_counts[used])
    suffixes, suffix = _by_frequency(list(suffix_ids), suffix[used], row_counts[used])
    pair = np.unique(lemma * np.int64(len(suffixes)) + suffix, return_inverse=True)[1]
    _, first, reading = np.unique(form[used] * len(used) + pair, return_index=True, return_inverse=True)
    reading_of = np.zeros(len(form), np.int32)
    reading_of[used] = reading

    with appending(out / "tokens.npy", np.int32, len(text.tokens)) as add_tokens:
        for chosen in rows():
            add_tokens(reading_of[chosen])
    counts = np.bincount(reading, row_counts[used]).astype(np.int64)
    save(out, counts=counts, form_of=form[used][first].astype(np.int32), lemmas=lemmas, suffixes=suffixes)
    save(out, lemma_of=lemma[first], suffix_of=suffix[first])
