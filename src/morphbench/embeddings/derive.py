"""Embeddings that need no training of their own."""

from pathlib import Path
from typing import Any

import numpy as np

from morphbench.corpus.arrays import Corpus
from morphbench.embeddings.embedding import Embedding, save_embedding, unit_length
from morphbench.embeddings.integrity import TOOLS
from morphbench.embeddings.units import Bags, collect, summed
from morphbench.errors import UserError
from morphbench.morphology.readings import Readings
from morphbench.ragged import offsets_of
from morphbench.spelling import Spelling


def suffix_offsets(surface: Embedding, triples: set[tuple[str, str, str]]) -> tuple[list[str], np.ndarray]:
    """For each suffix, the mean of word minus lemma over the distinct (suffix, word, lemma) that have rows."""
    ids = surface.ids("word")
    usable = sorted((s, ids[word], ids[lemma]) for s, word, lemma in triples if word in ids and lemma in ids)
    if not usable:
        raise UserError("No word and its lemma are both frequent enough. Use a larger `corpus`.")
    names, suffix_of = collect((suffix,) for suffix, _, _ in usable)
    sizes = np.bincount(suffix_of.rows)
    words, lemmas = (Bags(offsets_of(sizes), np.array([row[part] for row in usable])) for part in (1, 2))
    rows = surface.rows("word")
    return names, ((summed(words, rows) - summed(lemmas, rows)) / sizes[:, None]).astype(np.float32)


def rotation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Orthogonal Procrustes: the rotation that takes the directions of `source` nearest to those of `target`."""
    left, _, right = np.linalg.svd(unit_length(source).T @ unit_length(target))
    return left @ right


def _triples(corpus: Corpus, readings: Readings) -> set[tuple[str, str, str]]:
    lemmas = list(map(Spelling(**corpus.spelling).word, readings.lemmas))
    columns = readings.suffix_of, corpus.word_of_form[readings.form_of], readings.lemma_of
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return {(readings.suffixes[suffix], corpus.words[word], lemmas[lemma]) for suffix, word, lemma in rows}


def derive_embedding(settings: dict[str, Any], inputs: dict[str, Path], out: Path) -> None:
    """`inputs` holds the folder of `base` and, for offsets, those of `offsets`, `corpus` and `readings`."""
    recipe, base = settings["recipe"], Embedding(inputs["base"])
    if recipe["method"] == "reuse":
        tables = {kind: base.names(kind) for kind in recipe["units"]}
        rows, combine = [base.rows(kind) for kind in tables], "mean"
    else:
        surface = Embedding(inputs["offsets"])
        suffixes, offsets = suffix_offsets(surface, _triples(Corpus(inputs["corpus"]), Readings(inputs["readings"])))
        if recipe["align"]:
            words = surface.ids("word")
            pairs = np.array([(words[lemma], at) for lemma, at in base.ids("lemma").items() if lemma in words])
            offsets = offsets @ rotation(surface.rows("word")[pairs[:, 0]], base.rows("lemma")[pairs[:, 1]])
        tables = {"lemma": base.names("lemma"), "suffix": suffixes}
        rows, combine = [base.rows("lemma"), offsets], "sum"
    made = settings | {"base": base.settings["made"]}
    rule = base.settings | {"units": list(tables), "combine": combine, "made": made}
    tools = {name: base.folder / name for name in TOOLS}
    save_embedding(out, np.concatenate(rows), tables, rule, base.vocabulary, tools)
