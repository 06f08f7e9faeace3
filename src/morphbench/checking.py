"""A quick look at a study before it runs: the files at hand are read as the jobs will read them."""

import gc
import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from morphbench.config.study import WORD_TASKS
from morphbench.corpus.encode import MIN_LM_SENTENCES, MIN_LM_TOKENS
from morphbench.corpus.extract import paragraphs
from morphbench.datasets.labelled import Example, read_parts
from morphbench.datasets.overlap import check_overlap
from morphbench.datasets.questions import read_questions
from morphbench.datasets.splits import split
from morphbench.embeddings.pretrained import read_vectors
from morphbench.errors import UserError
from morphbench.planning.plan import LanguagePlan, Plan
from morphbench.planning.sources import files_in
from morphbench.sources.conllu import read_treebank
from morphbench.sources.documents import documents
from morphbench.sources.download import at_hand, verified
from morphbench.sources.segmentations import read_segmentations
from morphbench.sources.source import Source, sources_of
from morphbench.sources.treebank_tokens import check_lemmas
from morphbench.spelling import Spelling, clean
from morphbench.tokenise import check_word_spacing, sentences, tokenise

_CORPUS_SAMPLE, _DUMP_SAMPLE = 100_000_000, 3_000_000
"""The most bytes that are read of each source of a corpus."""
_SMALL_CORPUS = 200_000
"""Up to this many bytes, a corpus is tokenised to see whether it is large enough."""
_LARGEST_SUMMED = 200_000_000
_LARGEST_VECTOR_FILE = 50_000_000
_CLASSES_SHOWN = 20
_MOST_READERS = 4
"""A cluster's submit host has many cores, but they are shared."""

_Line = str | tuple[str, str, Future[str]]
"""Text, or a language and a part of it that is being read."""


def _corpus_sample(source: Source) -> tuple[int, list[bytes]]:
    """How many bytes of text were read, and the first paragraphs."""
    with closing(documents([source])) as found:
        most = _DUMP_SAMPLE if next(found).format == "wikipedia" else _CORPUS_SAMPLE
    size, kept = 0, []
    for line in paragraphs(replace(source, max_bytes=min(most, source.max_bytes or most))):
        size += len(line)
        if size <= _SMALL_CORPUS:
            kept.append(line)
    return size, kept


def _corpus(settings: dict[str, Any], spelling: Spelling, language: LanguagePlan) -> str:
    sizes, samples = zip(*map(_corpus_sample, sources_of(settings["sources"])), strict=True)
    lines = (clean(line.decode()) for sample in samples for line in sample)
    texts = [tuple(map(spelling.word, forms)) for line in lines for forms in sentences(line, spelling.language)]
    check_word_spacing(Counter(word for text in texts for word in text))
    if sum(sizes) > _SMALL_CORPUS:
        return f"{sum(sizes) / 1e6:,.1f} MB of its text read"
    counts, least = Counter(word for text in texts for word in text), language.training.min_count
    place = settings["sources"][0]["paths"][0]
    if max(counts.values(), default=0) < least:
        raise UserError(f"{place}: no word occurs {least} times. Use a larger `corpus`, or lower `min_count`.")
    if "lm" in language.datasets and len({text for text in texts if len(text) >= MIN_LM_TOKENS}) < MIN_LM_SENTENCES:
        raise UserError(
            f"{place}: the language model needs {MIN_LM_SENTENCES} distinct sentences. Use a larger `corpus`, or "
            "leave `lm` out of `select.tasks`."
        )
    return f"{counts.total():,} tokens"


def _classes(parts: dict[str, list[Example]], kind: str | None) -> str:
    labels = (label for examples in parts.values() for example in examples for label in example.labels)
    counts = Counter((label[2:] for label in labels if label.startswith("B-")) if kind == "ner" else labels)
    shown = ", ".join(f"{label} ({count:,})" for label, count in counts.most_common(_CLASSES_SHOWN))
    rest = f", and {len(counts) - _CLASSES_SHOWN:,} more" if len(counts) > _CLASSES_SHOWN else ""
    return f"classes: {shown}{rest}"


def _dataset(settings: dict[str, Any], spelling: Spelling) -> str:
    notes: Counter[str] = Counter()
    remarks = []
    if settings["task"] in WORD_TASKS:
        questions = len(read_questions(settings, spelling, set(), notes))
        if not questions:
            raise UserError(f"{files_in(settings)[0]} holds no question to use. Check `source` and `sections`.")
        sizes = {"questions": questions}
    else:
        parts = read_parts(settings, notes, spelling.language)
        remarks = [_classes(parts, settings.get("kind")), *check_overlap(parts, spelling)]
        split(parts, spelling, settings.get("max_train"), notes)
        sizes = {part: len(examples) for part, examples in parts.items()}
    counted = ", ".join(f"{note}: {count:,}" for note, count in (sizes | notes).items() if count)
    return "\n    ".join([counted, *remarks])


def _treebanks(settings: dict[str, Any]) -> str:
    train, held_out = (read_treebank(sources_of(settings[part])) for part in ("train", "held_out"))
    has_lemmas = check_lemmas(train, settings["analyser"])
    warning = "" if has_lemmas or not train else "\n    warning: the treebank gives no lemmas to learn from"
    name = settings["analyser"] or "treebank"
    return f"{name}, {len(train):,} sentences to learn from, {len(held_out):,} held out{warning}"


def _morphs(settings: dict[str, Any], spelling: Spelling) -> str:
    train, test = (read_segmentations(sources_of(settings[part]), spelling) for part in ("train", "test"))
    method = f"{len(train.keys() - test.keys()):,} gold words to learn from" if train else "Morfessor"
    return f"{method}, {len(test):,} to test on" if test else method


def _vectors(settings: dict[str, Any], spelling: Spelling, corpus: dict[str, Any] | None) -> str:
    """`corpus` holds the settings of the language's `extract` job, if its files are at hand."""
    if sum(Path(path).stat().st_size for path in files_in(settings)) > _LARGEST_VECTOR_FILE:
        return "found, and too large to read here"
    samples = [_corpus_sample(source)[1] for source in sources_of(corpus["sources"])] if corpus else []
    forms = {
        form for sample in samples for line in sample for form in tokenise(clean(line.decode()), spelling.language)
    }
    _, rows = read_vectors(settings, list(set(map(spelling.word, forms))))
    return f"{len(rows):,} words"


class Check:
    """Goes on after a fault, so that one run finds one in each part of the study."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.problems: list[str] = []
        self._at_hand: dict[str, str] = {}
        # Readers make millions of rows without cycles, which the garbage collector would scan in vain.
        self._readers = ProcessPoolExecutor(min(_MOST_READERS, os.cpu_count() or 1), None, gc.set_threshold, (200_000,))

    def _find_downloads(self) -> None:
        study = self.plan.study
        for file, pin in self.plan.locate.downloads.items():
            if path := at_hand(pin, Path(study.cache), study.mirror):
                self._at_hand[f"{self.plan.results}/sources/{file}"] = str(path)
                if pin["sha256"] and not pin["members"] and path.stat().st_size <= _LARGEST_SUMMED:
                    self._tried("checksum", partial(verified, path, pin))

    def _relocated(self, settings: Any) -> Any:
        if isinstance(settings, dict):
            return {key: self._relocated(value) for key, value in settings.items()}
        if isinstance(settings, list):
            return list(map(self._relocated, settings))
        return self._at_hand.get(settings, settings) if isinstance(settings, str) else settings

    def _tried(self, name: str, read: Callable[[], str]) -> str:
        try:
            return read()
        except UserError as error:
            if not any(problem.endswith(str(error)) for problem in self.problems):
                self.problems.append(f"{name}: {error}")
            return "FAULTY"

    def _is_at_hand(self, settings: Any) -> bool:
        to_come = (f"{self.plan.results}/sources/", f"{self.plan.results}/data/")
        return not any(path.startswith(to_come) for path in files_in(settings))

    def _read(self, code: str, name: str, read: Callable[..., str], settings: Any, *arguments: Any) -> _Line:
        settings = self._relocated(settings)
        if not self._is_at_hand(settings):
            return f"  {name}: not read, since its files are yet to be fetched or generated"
        return code, name, self._readers.submit(read, settings, *arguments)

    def _finished(self, code: str, name: str, reading: Future[str]) -> str:
        return f"  {name}: {self._tried(f'{code} {name}', reading.result)}"

    def _language(self, language: LanguagePlan) -> Iterator[_Line]:
        read, here = partial(self._read, language.code), {"language": language.code}
        spelling = Spelling(**self.plan.settings("corpus", here)["spelling"])
        yield f"{language.code}: {len(language.cells) * len(self.plan.seeds)} evaluations"
        yield f"  embeddings: {', '.join(language.embeddings)}"
        yield read("corpus", _corpus, self.plan.settings("extract", here), spelling, language)
        if language.has_analyser:
            yield read("analyser", _treebanks, self.plan.settings("train_analyser", here))
        yield read("segmenter", _morphs, self.plan.settings("train_segmenter", here), spelling)
        for name in language.pretrained:
            settings = self.plan.settings("pretrained", here | {"embedding": name})
            corpus = self._relocated(self.plan.settings("extract", here))
            yield read(
                f"{name} (pretrained)", _vectors, settings, spelling, corpus if self._is_at_hand(corpus) else None
            )
        for name, settings in language.datasets.items():
            if settings["task"] == "lm" or "derived_from" in settings:
                yield f"  {name} ({settings['task']}): made from other data"
            else:
                yield read(f"{name} ({settings['task']})", _dataset, settings, spelling)
        yield from (f"  left out: {reason}" for reason in language.left_out)

    def lines(self) -> Iterator[str]:
        self._find_downloads()
        try:
            for line in [line for language in self.plan.languages.values() for line in self._language(language)]:
                yield line if isinstance(line, str) else self._finished(*line)
        finally:
            self._readers.shutdown(cancel_futures=True)
