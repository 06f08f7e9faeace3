"""From a dataset's settings to its stored form. Text is analysed as the corpus was, never from gold labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.corpus.arrays import Corpus
from morphbench.corpus.encode import MIN_LM_TOKENS
from morphbench.datasets.dataset import DEV, TEST, TRAIN
from morphbench.datasets.labelled import Example, read_parts
from morphbench.datasets.overlap import CHECKED, IN_CORPUS, IN_TRAINING, check_overlap, overlap, split_examples
from morphbench.datasets.questions import read_questions
from morphbench.datasets.splits import split
from morphbench.errors import UserError
from morphbench.morphology.word_types import Isolated, WordTypes, with_analyses, with_morphs
from morphbench.ragged import offsets_of
from morphbench.spelling import Spelling
from morphbench.store import Stored, save


@dataclass(frozen=True)
class Tools:
    corpus: Corpus
    vocabulary: Stored
    analyser: Path | None
    segmenter: Path

    @property
    def spelling(self) -> Spelling:
        return Spelling(**self.corpus.spelling)


def _numbered(items: Sequence[Any]) -> tuple[list[Any], np.ndarray]:
    distinct = sorted(set(items))
    ids = {item: at for at, item in enumerate(distinct)}
    return distinct, np.array([ids[item] for item in items], np.int64)


def _text_fields(
    texts: Sequence[Sequence[str]], tools: Tools, context: Sequence[Sequence[str]] | None = None
) -> dict[str, Any]:
    """With `context`, the same tokens as sentences, they are disambiguated; otherwise each stands alone."""
    spelling, tokens = tools.spelling, list(chain.from_iterable(texts))
    if context and tools.analyser:
        from morphbench.morphology.disambiguator import Disambiguator

        analyses = chain.from_iterable(Disambiguator(tools.analyser).analyse(context))
        readings, ids = _numbered(list(zip(tokens, analyses, strict=True)))
        forms = [form for form, _ in readings]
        types = with_analyses(list(map(spelling.word, forms)), [analysis for _, analysis in readings], spelling)
    else:
        forms, ids = _numbered(tokens)
        types = Isolated(spelling, tools.analyser, None).analyse(list(map(spelling.word, forms)))
    types = with_morphs(types, tools.segmenter, WordTypes.stored(tools.vocabulary))
    counts = dict(zip(tools.corpus.words, tools.corpus.word_counts.tolist(), strict=True))
    return vars(types) | {
        "forms": forms,
        "counts": np.array([counts.get(word, 0) for word in types.words], np.int64),
        "tokens": ids,
        "offsets": offsets_of(map(len, texts)),
    }


def _word_task(settings: dict[str, Any], tools: Tools, notes: Counter[str]) -> dict[str, Any]:
    questions = read_questions(settings, tools.spelling, set(tools.vocabulary.words), notes)
    if not questions and "derived_from" not in settings:
        raise UserError(f"no question is left ({dict(notes)}). Check its `source` and `sections`.")
    notes["questions"] = len(questions)
    words = sorted({word for question in questions for word in question.words})
    ids = {word: at for at, word in enumerate(words)}
    table = np.full((len(questions), max((len(q.words) for q in questions), default=4)), -1)
    for row, question in zip(table, questions, strict=True):
        row[: len(question.words)] = [ids[word] for word in question.words]
    section_names, sections = _numbered([question.section for question in questions])
    return _text_fields([[word] for word in words], tools) | {
        "forms": tools.corpus.usual_forms(words),
        "questions": table,
        "sections": sections,
        "section_names": section_names,
        "ratings": np.array([question.rating for question in questions]),
    }


def _note_overlap(examples: list[Example], roles: np.ndarray, tools: Tools, notes: Counter[str]) -> None:
    for fold in roles:
        checked, shared = overlap(compress(examples, fold == TEST), compress(examples, fold == TRAIN), tools.spelling)
        notes[CHECKED] += len(checked)
        notes[IN_CORPUS] += int(np.isin(checked, tools.corpus.hashes).sum())
        notes[IN_TRAINING] += shared


def _labelled_task(settings: dict[str, Any], tools: Tools, notes: Counter[str]) -> dict[str, Any]:
    parts = read_parts(settings, notes, tools.spelling.language)
    for warning in check_overlap(parts, tools.spelling):
        print(warning)
    examples, roles = split(parts, tools.spelling, settings.get("max_train"), notes)
    label_names, labels = _numbered([label for example in examples for label in example.labels])
    texts = [example.forms for example in examples]
    _note_overlap(examples, roles, tools, notes)
    context = texts if settings["task"] == "tagging" else split_examples(examples, tools.spelling.language)
    return _text_fields(texts, tools, context) | {
        "labels": labels,
        "label_names": label_names,
        "roles": roles,
    }


def _language_model(settings: dict[str, Any], tools: Tools, notes: Counter[str]) -> dict[str, Any]:
    """Words are analysed in isolation: a disambiguator that has seen the next word would leak it."""
    corpus = tools.corpus
    eligible = np.flatnonzero(np.diff(corpus.offsets) >= MIN_LM_TOKENS)
    chosen = eligible[np.unique(corpus.hashes[eligible], return_index=True)[1][: settings["max_train"]]]
    train = [[corpus.forms[t] for t in corpus.tokens[corpus.offsets[at] : corpus.offsets[at + 1]]] for at in chosen]
    parts = {TRAIN: train, DEV: corpus.held_out["dev"], TEST: corpus.held_out["test"]}
    if not all(parts.values()):
        raise UserError(
            "the corpus has too few distinct sentences. Use a larger one, or leave `lm` out of `select.tasks`."
        )
    texts = [sentence[: settings["max_words"]] for part in parts.values() for sentence in part]
    fields = _text_fields(texts, tools)
    targets = {word: at for at, word in enumerate(corpus.words[: settings["targets"]], 1)}
    totals = corpus.word_counts[: len(targets)]
    return fields | {
        "labels": np.array([targets.get(word, 0) for word in fields["words"]])[fields["tokens"]],
        "label_names": ["<unknown word>", *targets],
        "label_counts": np.array([max(1, corpus.word_counts.sum() - totals.sum()), *totals]),
        "roles": np.array([[role for role, part in parts.items() for _ in part]], np.int8),
    }


def prepare(name: str, settings: dict[str, Any], tools: Tools, out: Path) -> None:
    notes: Counter[str] = Counter()
    build = {"lm": _language_model, "tagging": _labelled_task, "classification": _labelled_task}
    try:
        fields = build.get(settings["task"], _word_task)(settings, tools, notes)
    except UserError as error:
        raise UserError(f"Dataset `{name}`: {error}") from error
    if "roles" in fields:
        sizes = {part: int((fields["roles"][0] == role).sum()) for role, part in enumerate(("train", "dev", "test"))}
        notes = Counter(sizes | ({"folds": len(fields["roles"])} if len(fields["roles"]) > 1 else {}) | notes)
    about = {
        "task": settings["task"],
        "kind": settings.get("kind"),
        "derived": "derived_from" in settings,
        "min_count": settings["min_count"],
        "notes": {
            note: count for note, count in notes.items() if count or not note.startswith(("dropped", "not used"))
        },
    }
    save(out, about=about, **fields)
