"""All that the report needs from the embeddings themselves: neighbours, answers, sizes and sample analyses."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import regex

from morphbench.corpus.arrays import Corpus
from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.embedding import Embedding, unit_length
from morphbench.embeddings.features import Features
from morphbench.morphology.word_types import Isolated, WordTypes, with_analyses, with_morphs
from morphbench.planning.records import Run
from morphbench.sources.encoders import encoder_megabytes
from morphbench.spelling import Spelling, clean
from morphbench.store import Stored, write_json

SEARCHED = 30_000
"""Neighbours are sought among this many of the most frequent words."""
_SHOWN = 5
_SHORTEST = 5
"""Letters of a default probe. Shorter words are mostly function words."""
_SENTENCES, _SENTENCE_LENGTH = 2, range(6, 13)
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\p{Join_Control}]*")
"""Many scripts write vowels as combining marks, which `str.isalpha` does not take for letters."""
_Examined = tuple[list[Any], dict[str, Any]]
"""An embedding's replies, and its size."""


def _default_words(corpus: Corpus, vocabulary: int) -> list[str]:
    """A frequent word, a middling one, a rare one and an unseen one: each a vocabulary word with an ending."""
    stems = {word for word in corpus.words[:vocabulary] if len(word) >= _SHORTEST}
    found = [
        next((word for word in corpus.words[start:] if _WORD.fullmatch(word) and word[:-2] in stems), None)
        for start in (vocabulary // 200, vocabulary // 20, vocabulary // 3, vocabulary)
    ]
    return list(dict.fromkeys(filter(None, found))) or corpus.words[:1]


def _default_questions(run: Run, code: str) -> list[list[str]]:
    """Of each analogy set, the question whose rarest word is most frequent."""
    folders = (run.results / code / "datasets" / name for name in run.study["languages"][code]["datasets"])
    questions = []
    for dataset in map(Dataset, filter(run.has, folders)):
        if dataset.about["task"] == "analogy" and len(dataset.questions):
            counts = np.where([len(word) >= _SHORTEST for word in dataset.words], dataset.counts, 0)
            chosen = dataset.questions[counts[dataset.questions].min(axis=1).argmax()]
            questions.append([dataset.words[at] for at in chosen])
    return questions


def _nearest(target: np.ndarray, table: np.ndarray, known: np.ndarray, words: list[str], given: list[str]) -> list[str]:
    order = np.argsort(np.where(known, -(table @ target), np.inf), kind="stable")[: _SHOWN + len(given)]
    return [words[at] for at in order if known[at] and words[at] not in given][:_SHOWN]


def _ask(table: np.ndarray, known: np.ndarray, words: list[str], searched: int, asked: list[list[str]]) -> list[Any]:
    """For one word its neighbours, and for three the answers; None if a word has no vector.

    The first `searched` rows are the candidates.
    """
    table, rows = unit_length(table), {word: at for at, word in enumerate(words) if known[at]}
    replies: list[Any] = []
    for given in asked:
        if set(given) <= rows.keys():
            target = np.array([-1, 1, 1][-len(given) :], np.float32) @ table[[rows[word] for word in given]]
            replies.append(_nearest(target, table[:searched], known[:searched], words, given))
        else:
            replies.append(None)
    return replies


def _rows(types: WordTypes) -> list[list[str]]:
    """Each word with its lemma, its suffix and its morphs."""
    blank = [""] * len(types)
    morphs = [" · ".join(morphs) for morphs in types.morphs]
    return list(map(list, zip(types.words, types.lemmas or blank, types.suffixes or blank, morphs, strict=True)))


def _sentences(corpus: Corpus, analyser: Path | None, segmenter: Path) -> list[list[list[str]]]:
    spelling, held_out = Spelling(**corpus.spelling), corpus.held_out["test"]
    plain = [s for s in held_out if len(s) in _SENTENCE_LENGTH and all(map(_WORD.fullmatch, s[:-1]))][:_SENTENCES]
    analysed = [WordTypes(list(map(spelling.word, sentence))) for sentence in plain]
    if analyser and plain:
        from morphbench.morphology.disambiguator import Disambiguator

        pairs = zip(analysed, Disambiguator(analyser).analyse(plain), strict=True)
        analysed = [with_analyses(types.words, analyses, spelling) for types, analyses in pairs]
    return [_rows(replace(with_morphs(types, segmenter), words=s)) for types, s in zip(analysed, plain, strict=True)]


def _examine_encoder(run: Run, code: str, name: str, words: list[str], asked: list[list[str]]) -> _Examined:
    """An encoder is too slow to run here. It answers from its vectors of the analogy candidates, if it has any."""
    fetched, stored = run.results / f"encoders/{name}.json", run.results / code / f"features/{name}/candidates"
    size = {"megabytes": (run.has(fetched) and encoder_megabytes(fetched)) or None}
    if f"encode_candidates/{code}/{name}" not in run.study["jobs"] or not run.has(stored):
        return [], size
    features = Features(stored)
    table = features.vectors[: len(words)].astype(np.float32)
    return _ask(table, features.has_vector[: len(table)], words[: len(table)], len(table), asked), size


def _examine(
    run: Run, code: str, name: str, candidates: WordTypes, probed: WordTypes, asked: list[list[str]]
) -> _Examined:
    if f"fetch_encoder/{name}" in run.study["jobs"]:
        return _examine_encoder(run, code, name, list(candidates.words), asked)
    is_file = f"pretrained/{code}/{name}" in run.study["jobs"]
    places = [f"pretrained/{name}"] if is_file else [f"embeddings/{name}/seed{seed}" for seed in run.seeds]
    if not (folder := next(filter(run.has, (run.results / code / place for place in places)), None)):
        return [], {}
    embedding = Embedding(folder)
    table, known = map(np.concatenate, zip(embedding.encode(candidates), embedding.encode(probed), strict=True))
    replies = _ask(table, known, [*candidates.words, *probed.words], len(candidates), asked)
    return replies, {"rows": len(embedding.matrix), "megabytes": embedding.matrix.nbytes / 1e6}


def _language(run: Run, code: str) -> dict[str, Any]:
    folder, config, plan = run.results / code, run.study["config"], run.study["languages"][code]
    corpus, vocabulary = Corpus(folder / "corpus"), WordTypes.stored(Stored(folder / "vocabulary"))
    spelling, analyser = Spelling(**corpus.spelling), folder / "analyser" if vocabulary.lemmas else None

    def normalised(words: list[str]) -> list[str]:
        return [spelling.word(clean(word).strip()) or word for word in words]

    probes = config["languages"][code]["probes"]
    words = normalised(probes["words"]) or _default_words(corpus, len(vocabulary))
    questions = list(map(normalised, probes["analogies"])) or _default_questions(run, code)
    asked = [[word] for word in words] + [question[:3] for question in questions]
    probed = Isolated(spelling, analyser, folder / "segmenter").analyse([word for given in asked for word in given])
    candidates = vocabulary.first(SEARCHED)
    names = [name for name in plan["embeddings"] if name not in plan["finetuned"]]
    found = {name: _examine(run, code, name, candidates, probed, asked) for name in names}
    counts = {word: int(n) for word, n in zip(corpus.words, corpus.word_counts, strict=True) if word in words}
    return {
        "searched": len(candidates),
        "words": [[*row, counts.get(row[0], 0)] for row in _rows(probed)[: len(words)]],
        "questions": questions,
        "replies": {name: replies for name, (replies, _) in found.items() if replies},
        "sizes": {name: size for name, (_, size) in found.items()},
        "sentences": _sentences(corpus, analyser, folder / "segmenter") if plan["quote_text"] else [],
    }


def write_examples(run: Run, out: Path) -> None:
    ready = [code for code in run.study["languages"] if run.has(run.results / code / "vocabulary")]
    write_json(out, {code: _language(run, code) for code in ready})
