"""Tokenising shards of the extracted text, and merging them into one corpus."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path

import numpy as np

from morphbench import ragged
from morphbench.errors import UserError
from morphbench.spelling import Spelling, clean
from morphbench.store import Stored, appending, save
from morphbench.tokenise import check_word_spacing, sentence_hash, sentences

MIN_LM_TOKENS = 4
"""Shorter sentences are mostly headings and fragments: the language model neither learns nor is tested on them."""
MIN_LM_SENTENCES = 20
"""One distinct sentence in this many, at most, goes to the dev set, and one to the test set."""
_BLOCK_TOKENS = 1 << 20
"""A shard is stored in blocks of about this size, so that memory follows the vocabulary and not the text."""


class _Block(Stored):
    tokens: np.ndarray
    """Places in its shard's `forms`."""
    lengths: np.ndarray
    hashes: np.ndarray

    def without(self, held: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The three arrays, less the sentences with these hashes."""
        kept = ~np.isin(self.hashes, held)
        return self.tokens[np.repeat(kept, self.lengths)], self.lengths[kept], self.hashes[kept]


def _blocks(shard: Path) -> Iterator[_Block]:
    return (_Block(shard / str(number)) for number in range(Stored(shard).blocks))


def _lines(text: Path, shard: int, shards: int) -> Iterator[str]:
    """The lines that start in this shard's share of the bytes."""
    share = ragged.share(text.stat().st_size, shard, shards)
    with text.open("rb") as stream:
        if share.start:
            stream.seek(share.start - 1)
            stream.readline()
        while stream.tell() < share.stop:
            yield stream.readline().decode()


def encode_shard(text: Path, spelling: Spelling, shard: int, shards: int, out: Path) -> None:
    ids: dict[str, int] = defaultdict(count().__next__)
    remaining = (forms for line in _lines(text, shard, shards) for forms in sentences(clean(line), spelling.language))
    for number in count():
        tokens, lengths, hashes = array("i"), array("i"), array("q")
        for forms in remaining:
            tokens.extend(map(ids.__getitem__, forms))
            lengths.append(len(forms))
            hashes.append(sentence_hash(forms, spelling))
            if len(tokens) >= _BLOCK_TOKENS:
                break
        if not lengths:
            break
        save(out / str(number), tokens=np.asarray(tokens), lengths=np.asarray(lengths), hashes=np.asarray(hashes))
    save(out, forms=list(ids), blocks=number)


def _held_out_hashes(shards: list[Path], wanted: int) -> np.ndarray:
    """The lowest hashes: a random draw that does not depend on order, and takes a sentence's repeats too."""
    lowest = np.empty(0, np.int64)
    for block in chain.from_iterable(map(_blocks, shards)):
        lowest = np.union1d(lowest, block.hashes[block.lengths >= MIN_LM_TOKENS])[: wanted * MIN_LM_SENTENCES]
    return lowest[: 2 * (len(lowest) // MIN_LM_SENTENCES)]


def _survey(shards: list[Path], held: np.ndarray) -> tuple[dict[str, int], int, dict[int, list[str]], int]:
    """The counts of the forms that stay, the number of sentences that stay, the others by hash, and their number."""
    totals: dict[str, int] = defaultdict(int)
    found: dict[int, list[str]] = {}
    staying = leaving = 0
    for shard in shards:
        forms = Stored(shard).forms
        counts = np.zeros(len(forms), np.int64)
        for block in _blocks(shard):
            tokens, lengths, _ = block.without(held)
            np.add.at(counts, tokens, 1)
            staying, leaving = staying + len(lengths), leaving + len(block.lengths) - len(lengths)
            offsets = ragged.offsets_of(block.lengths)
            for at in np.flatnonzero(np.isin(block.hashes, held)):
                found.setdefault(int(block.hashes[at]), [forms[t] for t in block.tokens[offsets[at] : offsets[at + 1]]])
        for form in np.flatnonzero(counts).tolist():
            totals[forms[form]] += int(counts[form])
    return totals, staying, found, leaving


def _by_count(counts: dict[str, int]) -> tuple[list[str], np.ndarray]:
    names = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    return names, np.array([counts[name] for name in names], np.int64)


def _write_text(shards: list[Path], held: np.ndarray, forms: list[str], sizes: dict[str, int], out: Path) -> None:
    ids, end = {form: at for at, form in enumerate(forms)}, 0
    with (
        appending(out / "tokens.npy", np.int32, sizes["tokens"]) as add_tokens,
        appending(out / "offsets.npy", np.int64, sizes["sentences"] + 1) as add_offsets,
        appending(out / "hashes.npy", np.int64, sizes["sentences"]) as add_hashes,
    ):
        add_offsets(np.zeros(1))
        for shard in shards:
            renumbered = np.array([ids.get(form, -1) for form in Stored(shard).forms], np.int32)
            for block in _blocks(shard):
                tokens, lengths, hashes = block.without(held)
                add_tokens(renumbered[tokens])
                add_offsets(end + ragged.offsets_of(lengths)[1:])
                add_hashes(hashes)
                end += len(tokens)


def merge_shards(shards: list[Path], spelling: Spelling, held_out: int, out: Path) -> None:
    held = _held_out_hashes(shards, held_out)
    form_totals, staying, held_sentences, leaving = _survey(shards, held)
    if not form_totals:
        raise UserError("The corpus holds no words. Check the language's `corpus`.")
    check_word_spacing(form_totals)
    forms, form_counts = _by_count(form_totals)
    spelled = [spelling.word(form) for form in forms]
    word_totals: dict[str, int] = defaultdict(int)
    for word, total in zip(spelled, form_counts.tolist(), strict=True):
        word_totals[word] += total
    words, word_counts = _by_count(word_totals)
    word_ids, ordered = {word: at for at, word in enumerate(words)}, [held_sentences[key] for key in held.tolist()]
    summary = {
        "tokens": int(form_counts.sum()),
        "sentences": staying,
        "distinct words": len(words),
        "sentences held out": leaving,
    }
    save(
        out,
        spelling=asdict(spelling),
        forms=forms,
        form_counts=form_counts,
        words=words,
        word_counts=word_counts,
        word_of_form=np.array([word_ids[word] for word in spelled], np.int32),
        held_out={"dev": ordered[0::2], "test": ordered[1::2]},
        summary=summary,
    )
    _write_text(shards, held, forms, summary, out)
