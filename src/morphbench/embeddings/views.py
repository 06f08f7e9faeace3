"""A view of the corpus: the text that an embedding is trained on, as table look-ups over the token arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from morphbench.config.methods import Recipe
from morphbench.corpus.arrays import Corpus, frequent
from morphbench.embeddings.units import Bags, Splitter, Tables, collect, first_rows, joined, singles
from morphbench.errors import UserError
from morphbench.morphology.readings import Readings
from morphbench.morphology.word_types import WordTypes, with_morphs
from morphbench.spelling import Spelling
from morphbench.store import Stored


@dataclass(frozen=True)
class Materials:
    """The results of earlier stages that an embedding is made from, where it needs them."""

    corpus: Path
    vocabulary: Path | None = None
    readings: Path | None = None
    analyser: Path | None = None
    segmenter: Path | None = None
    pieces: Path | None = None

    def analysed_words(self) -> WordTypes | None:
        return WordTypes.stored(Stored(self.vocabulary)) if self.vocabulary else None


@dataclass(frozen=True)
class View:
    """Each stored token stands for none, one or several *items*.

    As context, an item is the mean of a bag of input rows. When it is predicted, it is one output row.
    """

    tokens: np.ndarray
    offsets: np.ndarray
    items: Bags
    """The items of each token id. Rare ones have none."""
    inputs: Bags
    outputs: np.ndarray
    counts: np.ndarray
    """How often each output occurs."""
    tables: Tables


def _word_view(recipe: Recipe, limits: tuple[int, int | None], materials: Materials, splitter: Splitter) -> View:
    corpus = Corpus(materials.corpus)
    size = len(frequent(corpus.word_counts, *limits))
    if materials.readings:
        # One word is several items, since its lemma and suffix depend on its context.
        readings, spelling = Readings(materials.readings), Spelling(**corpus.spelling)
        triples = np.stack([corpus.word_of_form[readings.form_of], readings.lemma_of, readings.suffix_of], axis=1)
        distinct, item_of = np.unique(triples, axis=0, return_inverse=True)
        outputs, lemmas, suffixes = distinct[distinct[:, 0] < size].T
        tokens = readings.tokens
        types = WordTypes(
            [corpus.words[word] for word in outputs],
            [spelling.word(readings.lemmas[lemma]) for lemma in lemmas],
            [readings.suffixes[suffix] for suffix in suffixes],
        )
    else:
        tokens, item_of, outputs, types = (
            corpus.tokens,
            corpus.word_of_form,
            np.arange(size),
            WordTypes(corpus.words[:size]),
        )
    if materials.segmenter:
        types = with_morphs(types, materials.segmenter, materials.analysed_words())
    units = {str(kind): collect(splitter.units(kind, types)) for kind in recipe.trained_units}
    tables = {kind: names for kind, (names, _) in units.items()}
    inputs = joined([bags for _, bags in units.values()], first_rows(tables).values())
    if not len(inputs.rows):
        raise UserError(f"No word of the corpus has any of the units {recipe.trained_units}. Check `ngrams`.")
    # A word that is too short for any n-gram is passed over, like a rare one.
    usable = np.append(inputs.sizes > 0, False)
    items = singles(np.where(usable[np.minimum(item_of, len(outputs))], item_of, -1))
    return View(tokens, corpus.offsets, items, inputs, outputs.astype(np.int32), corpus.word_counts[:size], tables)


def _rewritten_view(recipe: Recipe, limits: tuple[int, int | None], materials: Materials, splitter: Splitter) -> View:
    """A text in which each word is replaced by its units."""
    corpus = Corpus(materials.corpus)
    if materials.readings:
        readings, spelling = Readings(materials.readings), Spelling(**corpus.spelling)
        tokens, token_counts = readings.tokens, readings.counts
        types = WordTypes((), [spelling.word(lemma) for lemma in readings.lemmas], readings.suffixes)
        type_of = {"lemma": readings.lemma_of, "suffix": readings.suffix_of}
    else:
        tokens, token_counts = corpus.tokens, corpus.form_counts
        types, type_of = WordTypes(corpus.words), {"pieces": corpus.word_of_form}
    tables, parts, counts = {}, [], []
    for kind in recipe.trained_units:
        names, bags = collect(splitter.units(kind, types))
        bags = bags.take(type_of[kind])
        totals = np.bincount(bags.rows, token_counts[bags.owners], len(names)).astype(np.int64)
        kept = frequent(totals, *limits)
        ids = np.full(len(names), -1)
        ids[kept] = np.arange(len(kept))
        tables[str(kind)] = [names[unit] for unit in kept]
        parts.append(bags.renumbered(ids))
        counts.append(totals[kept])
    rows = np.arange(sum(map(len, counts)), dtype=np.int32)
    items = joined(parts, first_rows(tables).values())
    return View(tokens, corpus.offsets, items, singles(rows), rows, np.concatenate(counts), tables)


def build_view(recipe: Recipe, limits: tuple[int, int | None], materials: Materials, splitter: Splitter) -> View:
    """`limits` are `min_count` and `max_vocab`."""
    return (_word_view if recipe.view == "words" else _rewritten_view)(recipe, limits, materials, splitter)
