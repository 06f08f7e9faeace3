"""The jobs of a study, each with exactly the settings that change its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from morphbench.config.base import unknown
from morphbench.config.methods import Training
from morphbench.config.study import Language, SourceConfig, Study, Task
from morphbench.errors import UserError
from morphbench.languages import ANALYSER_PACKAGES, ANALYSERS
from morphbench.languages import language as traits
from morphbench.languages.names import resolve_language
from morphbench.optional import describe_missing, is_installed, require_package
from morphbench.planning.datasets import datasets_of, get_model_device, is_finetuned, model_settings
from morphbench.planning.embeddings import BASELINE, Variant, changed, check_variant, variants_of
from morphbench.planning.provenance import digest_settings
from morphbench.planning.sources import Locator, files_in, mask_sources

VERSIONS = {
    "synthesise": 1,
    "fetch": 1,
    "fetch_encoder": 2,
    "extract": 2,
    "encode": 2,
    "corpus": 2,
    "train_analyser": 2,
    "analyse_forms": 2,
    "disambiguate": 1,
    "readings": 1,
    "train_segmenter": 1,
    "vocabulary": 1,
    "measure_morphology": 2,
    "pieces": 2,
    "train": 3,
    "derive": 1,
    "pretrained": 2,
    "dataset": 2,
    "encode_dataset": 3,
    "encode_candidates": 3,
    "baseline": 1,
    "evaluate": 3,
}
"""Raise a rule's version when its results change. tests/workflow/test_versions.py detects one that was not raised."""

_IDENTITY = ("language", "embedding", "dataset", "file", "size")
"""The wildcards that settings depend on: all but `seed` and `shard`."""


def job_key(rule: str, wildcards: Mapping[str, Any]) -> str:
    return "/".join([rule, *(str(wildcards[name]) for name in _IDENTITY if name in wildcards)])


@dataclass
class LanguagePlan:
    code: str
    shards: int
    training: Training
    variants: dict[str, Variant]
    """Every embedding of the study, selected or not."""
    has_analyser: bool
    datasets: dict[str, dict[str, Any]]
    embeddings: list[str] = field(default_factory=list)
    """The selected embeddings that this language can have."""
    cells: list[tuple[str, str]] = field(default_factory=list)
    """The embedding and dataset of each evaluation."""
    pretrained: list[str] = field(default_factory=list)
    """Those of `embeddings` that are read from a file."""
    finetuned: dict[str, str] = field(default_factory=dict)
    """The names that fine-tuned cells have in place of an embedding's, each with that embedding."""
    left_out: list[str] = field(default_factory=list)

    def with_finetuned(self, names: list[str]) -> list[str]:
        """`names`, each followed by its fine-tuned name if it has one."""
        tuned = {frozen: [name] for name, frozen in self.finetuned.items()}
        return [listed for name in names for listed in [name, *tuned.get(name, [])]]


def _selected(what: str, wanted: list[str] | None, known: Mapping[str, Any]) -> list[str]:
    for name in wanted or []:
        if name not in known:
            raise UserError(f"select.{what}s: {unknown(what, name, known)}")
    return [name for name in known if wanted is None or name in wanted]


class Plan:
    def __init__(self, study: Study, uses_conda: bool = False) -> None:
        """With `uses_conda`, jobs run in envs/morphbench.yaml, which has gensim whether or not this process does."""
        self.study = study
        self._has_gensim = uses_conda or is_installed("gensim")
        self.results = f"results/{study.study}"
        self.seeds = list(range(1, study.seeds + 1))
        self.locate = Locator(self.results, generated=study.synthetic is not None)
        self.jobs: dict[str, dict[str, Any]] = {}
        self.encoders: list[str] = []
        self.languages = {
            code: self._plan_language(code, study.languages[code])
            for code in _selected("language", study.select.languages, study.languages)
        }
        for file, pin in self.locate.downloads.items():
            self._add("fetch", {"file": file}, **mask_sources(pin))

    def settings(self, rule: str, wildcards: Mapping[str, Any]) -> dict[str, Any]:
        return self.jobs[job_key(rule, wildcards)]

    def files(self, rule: str, wildcards: Mapping[str, Any]) -> list[str]:
        """The data files that a job reads."""
        return files_in(self.settings(rule, wildcards))

    def describe(self) -> dict[str, Any]:
        """All that the tables and the report need to know of the study."""
        config = self.study.model_dump(mode="json", exclude_none=True, exclude={"mirror", "cache"})
        return {
            "config": mask_sources(config),
            "jobs": {key: digest_settings(settings, Path(self.results)) for key, settings in self.jobs.items()},
            "sources": self.locate.describe_sources(),
            "languages": {
                code: {
                    "shards": plan.shards,
                    "quote_text": self._may_quote_corpus(code),
                    "embeddings": plan.with_finetuned(plan.embeddings),
                    "finetuned": plan.finetuned,
                    "supervised": plan.with_finetuned(
                        [
                            name
                            for name, variant in plan.variants.items()
                            if variant.needs_analyser
                            or (variant.needs_segmenter and self.study.languages[code].segmentation.train)
                        ]
                    ),
                    "datasets": list(plan.datasets),
                    "cells": plan.cells,
                    "left_out": plan.left_out,
                }
                for code, plan in self.languages.items()
            },
        }

    def _may_quote_corpus(self, code: str) -> bool:
        sources = self.study.languages[code].corpus
        return self.study.report.quote_text or all(s.url or self.locate.is_generated(s) for s in sources)

    def _add(self, rule: str, wildcards: Mapping[str, Any], /, **settings: Any) -> None:
        self.jobs[job_key(rule, wildcards)] = {"version": VERSIONS[rule]} | settings

    def _plan_language(self, code: str, language: Language) -> LanguagePlan:
        study, here = self.study, {"language": code}
        text = study.text.model_dump() | language.text.model_dump(exclude_none=True)
        spelling = {
            "language": resolve_language(code),
            "lowercase": text["lowercase"],
            "fold_marks": text["fold_marks"],
        }
        training = changed(study.training, language.training)
        tasks = list(get_args(Task) if study.select.tasks is None else study.select.tasks)
        if study.synthetic:
            self._add("synthesise", here, tokens=study.synthetic.tokens)
        sources = self.locate(language.corpus)
        self._add("extract", here, sources=sources)
        self._add("encode", here, spelling=spelling, shards=text["shards"])
        self._add("corpus", here, spelling=spelling, held_out=text["held_out"])
        self._add("vocabulary", here, min_count=training.min_count, max_vocab=training.max_vocab)
        package = traits(resolve_language(code)).package
        has_package = not package or is_installed(package)
        plan = LanguagePlan(
            code,
            text["shards"],
            training,
            variants_of(study, training),
            self._plan_morphology(code, language, text["shards"], has_package),
            datasets_of(language, study.tasks, tasks, self.locate),
        )
        if package and not has_package:
            plan.left_out.append(describe_missing(package, "The language's own morphological analysis"))
        for task in tasks:
            if not any(dataset["task"] == task for dataset in plan.datasets.values()):
                plan.left_out.append(f"The {task} task: the language has no dataset for it.")
        for name, dataset in plan.datasets.items():
            self._add("dataset", here | {"dataset": name}, **dataset, min_count=training.min_count)
            candidates = model_settings("analogy", study.tasks) if dataset["task"] == "analogy" else {}
            self._add("baseline", here | {"dataset": name}, model=candidates)
        anywhere = {name: None for other in study.languages.values() for name in other.pretrained}
        for name in _selected("embedding", study.select.embeddings, plan.variants | anywhere):
            if name in language.pretrained:
                self._plan_pretrained(plan, name, language.pretrained[name])
            elif name in plan.variants:
                self._plan_embedding(plan, name)
        return plan

    def _plan_morphology(self, code: str, language: Language, shards: int, has_package: bool) -> bool:
        """Return whether the language has an analyser. `has_package` says whether its own modules can be used."""
        here, treebank = {"language": code}, language.treebank
        if language.analyser not in (None, "treebank", *ANALYSERS):
            choices = ["treebank", *ANALYSERS]
            raise UserError(f"languages.{code}.analyser: {unknown('analyser', language.analyser, choices)}")
        require_package(ANALYSER_PACKAGES.get(language.analyser or ""), f"languages.{code}.analyser")
        default_analyser = traits(resolve_language(code)).analyser if has_package else None
        adapter = None if language.analyser == "treebank" else language.analyser or default_analyser
        train = self.locate([*(treebank.train if treebank else []), *language.morphology.train])
        if "treebank" in language.morphology.test:
            raise UserError(f"languages.{code}.morphology.test: the name `treebank` is taken. Choose another.")
        tests = {"treebank": treebank.test} if treebank and treebank.test else {}
        gold = {name: self.locate(sources) for name, sources in (tests | language.morphology.test).items()}
        has_analyser = bool(adapter or train)
        if has_analyser:
            held_out = [
                *self.locate(treebank.dev if treebank else []),
                *(s for g in gold.values() for s in g),
            ]
            self._add(
                "train_analyser",
                here,
                language=resolve_language(code),
                analyser=adapter,
                train=train,
                held_out=held_out,
            )
            self._add("analyse_forms", here, shards=shards)
            self._add("disambiguate", here, shards=shards)
            self._add("readings", here)
        morphs = {part: self.locate(getattr(language.segmentation, part)) for part in ("train", "test")}
        self._add("train_segmenter", here, **morphs, use_adapter=has_package)
        self._add("measure_morphology", here, treebanks=gold if has_analyser else {}, morphs=morphs["test"])
        return has_analyser

    def _plan_embedding(self, plan: LanguagePlan, name: str) -> None:
        variant, here = plan.variants[name], {"language": plan.code, "embedding": name}
        check_variant(name, plan.variants)
        if not plan.has_analyser and any(plan.variants[n].needs_analyser for n in [name, *variant.parents]):
            plan.left_out.append(f"`{name}`: it needs lemmas, and the language has no treebank or analyser.")
            return
        if not self._has_gensim and any(plan.variants[n].needs_gensim for n in [name, *variant.parents]):
            message = describe_missing("gensim", f"`{name}`: its `engine`")
            if not self.study.embeddings[name].optional:
                raise UserError(message)
            plan.left_out.append(message)
            return
        device, encoding = variant.training.device, None
        if variant.recipe.method == "encoder":
            encoding = {"device": device, "piece": variant.recipe.piece, "language": resolve_language(plan.code)}
            self.encoders = sorted({*self.encoders, name})
            self._add("fetch_encoder", {"embedding": name}, model=variant.recipe.model)
            if any(dataset["task"] == "analogy" for dataset in plan.datasets.values()):
                self._add("encode_candidates", here, **encoding, **self.study.tasks.analogy.model_dump())
        else:
            self._plan_vectors(plan, name)
        self._plan_cells(plan, name, device, encoding)

    def _plan_pretrained(self, plan: LanguagePlan, name: str, source: SourceConfig) -> None:
        if name in [*plan.variants, BASELINE]:
            raise UserError(f"languages.{plan.code}.pretrained: another embedding is already called `{name}`.")
        plan.pretrained.append(name)
        spelling = self.settings("corpus", {"language": plan.code})["spelling"]
        here = {"language": plan.code, "embedding": name}
        self._add("pretrained", here, source=self.locate([source]), spelling=spelling)
        self._plan_cells(plan, name, plan.training.device)

    def _plan_cells(self, plan: LanguagePlan, name: str, device: str, encoding: dict[str, Any] | None = None) -> None:
        """`encoding` holds an encoder's settings."""
        plan.embeddings.append(name)
        for dataset, settings in plan.datasets.items():
            task, cell = settings["task"], {"language": plan.code, "embedding": name, "dataset": dataset}
            if encoding and task == "lm":
                plan.left_out.append(f"`{name}` on the language model: it sees the words to be predicted.")
                continue
            plan.cells.append((name, dataset))
            if encoding:
                self._add("encode_dataset", cell, **encoding)
            model = model_settings(task, self.study.tasks, is_encoder=bool(encoding))
            model_device = get_model_device(task, self.study.tasks, device)
            self._add("evaluate", cell, model=model, device=model_device)
            if not is_finetuned(task, self.study.tasks):
                continue
            if not encoding:
                self._plan_finetuned(plan, name, dataset, model_device)
            elif (reason := f"Fine-tuning `{name}`: an encoder's weights stay frozen.") not in plan.left_out:
                plan.left_out.append(reason)

    def _plan_finetuned(self, plan: LanguagePlan, frozen: str, dataset: str, device: str) -> None:
        name = f"{frozen}+finetune"
        if name in plan.variants or name in self.study.languages[plan.code].pretrained:
            raise UserError(f"`{name}` is the name of `{frozen}` when it is fine-tuned. Rename that embedding.")
        plan.finetuned[name] = frozen
        plan.cells.append((name, dataset))
        model = model_settings(plan.datasets[dataset]["task"], self.study.tasks, finetune=True)
        cell = {"language": plan.code, "embedding": name, "dataset": dataset}
        self._add("evaluate", cell, model=model, device=device, frozen=frozen)

    def _plan_vectors(self, plan: LanguagePlan, name: str) -> None:
        variant = plan.variants[name]
        rule = "derive" if variant.parents else "train"
        self._add(rule, {"language": plan.code, "embedding": name}, **variant.settings())
        if variant.needs_pieces and not variant.parents:
            self._add("pieces", {"language": plan.code, "size": variant.training.pieces})
        for parent in variant.parents:
            self._plan_vectors(plan, parent)
