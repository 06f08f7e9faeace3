"""A language's datasets: those in the config, and those that its other data brings."""

from typing import Any

from morphbench.config.methods import Tasks
from morphbench.config.study import WORD_TASKS, Dataset, Language
from morphbench.planning.sources import Locator

_PARTS = ("source", "train", "dev", "test")
_LIMITS = {"max_train", "max_words", "targets"}
"""Task settings that shape the dataset rather than the model."""
_WINDOW_TAGGER = {"radius", "crf_states", "capitals"}


def _entry(dataset: Dataset, locate: Locator) -> dict[str, Any]:
    options = dataset.model_dump(exclude=set(_PARTS), exclude_defaults=True)
    return options | {part: locate(getattr(dataset, part)) for part in _PARTS if getattr(dataset, part)}


def _from_treebank(language: Language, locate: Locator) -> dict[str, list[dict[str, Any]]]:
    parts = {part: getattr(language.treebank, part) for part in ("train", "dev", "test")}
    return {part: [{"format": "conllu"} | s for s in locate(given)] for part, given in parts.items() if given}


def datasets_of(language: Language, tasks: Tasks, wanted: list[str], locate: Locator) -> dict[str, Any]:
    """The settings of each dataset of the `wanted` tasks. A configured one replaces a brought one."""
    configured = {dataset.task for dataset in language.datasets.values()}
    datasets: dict[str, dict[str, Any]] = {}
    if language.treebank:
        treebank = _from_treebank(language, locate)
        datasets |= {kind: {"task": "tagging", "kind": kind} | treebank for kind in ("pos", "chunk")}
        # Not from the training part, whose lemmas the analyser has learned by heart.
        if "analogy" not in configured and (source := treebank.get("dev", []) + treebank.get("test", [])):
            datasets["derived-analogy"] = {"task": "analogy", "kind": "syntactic", "derived_from": source}
    semantic = [d for d in language.datasets.values() if (d.task, d.kind) == ("analogy", "semantic")]
    if semantic and "odd-one-out" not in configured and "odd-one-out" in wanted:
        questions = [_entry(dataset, locate) for dataset in semantic]
        datasets["derived-odd-one-out"] = {
            "task": "odd-one-out",
            "kind": "semantic",
            "derived_from": questions,
        }
    datasets["lm"] = {"task": "lm"}
    datasets |= {name: _entry(d, locate) for name, d in language.datasets.items() if d.task in wanted}
    return {name: _limits(d["task"], tasks) | d for name, d in datasets.items() if d["task"] in wanted}


def _limits(task: str, tasks: Tasks) -> dict[str, Any]:
    return {} if task in WORD_TASKS else getattr(tasks, task).model_dump(include=_LIMITS)


def twin_of(name: str, datasets: dict[str, dict[str, Any]]) -> str | None:
    """For chunks, the POS dataset that reads the same texts. A wider rule would let a new dataset rerun old ones."""

    def texts(dataset: dict[str, Any]) -> list[Any]:
        return [dataset.get(key) for key in ("task", "derived_from", *_PARTS)]

    same = (
        other for other, one in datasets.items() if one.get("kind") == "pos" and texts(one) == texts(datasets[name])
    )
    return next(same, None) if datasets[name].get("kind") == "chunk" else None


def is_finetuned(task: str, tasks: Tasks) -> bool:
    return task not in WORD_TASKS and getattr(tasks, task).finetune


def get_model_device(task: str, tasks: Tasks, embedding_device: str) -> str:
    """Return the `device` setting of the models that `task` trains on one embedding."""
    if task in WORD_TASKS:
        return "cpu"
    return getattr(tasks, task).device or ("cuda" if embedding_device == "cuda" else "cpu")


def model_settings(task: str, tasks: Tasks, is_encoder: bool = False, finetune: bool = False) -> dict[str, Any]:
    """What an evaluation depends on, besides its dataset and its embedding."""
    unused = _LIMITS | {"device"} | (set() if finetune else {"finetune", "finetune_factor"})
    settings = getattr(tasks, task).model_dump(exclude=unused) if task in Tasks.model_fields else {}
    for_encoders = settings.pop("encoder", None)
    if is_encoder and for_encoders:
        return {key: value for key, value in settings.items() if key not in _WINDOW_TAGGER} | for_encoders
    return settings
