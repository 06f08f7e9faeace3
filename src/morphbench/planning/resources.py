"""The memory and time that a job asks for, from the sizes of its inputs.

The factors were measured on the starter study and on a corpus ten times as large. Snakemake asks again just before
a job starts. Until then an input may be missing, and counts as empty.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.config.methods import Recipe
from morphbench.errors import UserError
from morphbench.sources.encoders import encoder_megabytes
from morphbench.store import Stored

_CLUSTER_MB = 600
"""On a cluster, a job's limit also covers two Snakemake processes and the mapped libraries."""
_CUDA_MB = 3000
"""The host's memory that CUDA's libraries take. An allowance, not a measurement."""
_MEMORY_MARGIN, _TIME_MARGIN, _LEAST_MINUTES = 1.25, 5, 15
_MOST_BUCKETS = 2


@dataclass(frozen=True)
class Job:
    """Counts are in millions, so a count times a number of bytes is megabytes."""

    settings: Mapping[str, Any]
    inputs: Mapping[str, Any]
    threads: int
    on_gpu: bool
    on_cluster: bool

    def megabytes(self, name: str, pattern: str = "*") -> float:
        """Of an input's files. For folders, of the files in them that match."""
        given = self.inputs.get(name, [])
        paths = map(Path, [given] if isinstance(given, str) else given)
        files = (file for path in paths for file in (path.glob(pattern) if path.is_dir() else [path]))
        return sum(file.stat().st_size for file in files if file.is_file()) / 1e6

    def array(self, name: str, field: str) -> np.ndarray:
        try:
            return getattr(Stored(self.inputs[name]), field)
        except KeyError, AttributeError, UserError:
            return np.zeros((0, 0))

    def count(self, name: str, field: str) -> float:
        return len(self.array(name, field)) / 1e6

    @property
    def tokens(self) -> float:
        return self.count("corpus", "tokens")

    @property
    def forms(self) -> float:
        return self.count("corpus", "form_counts")

    @property
    def encoder(self) -> float:
        """The megabytes that the encoder takes once it is loaded."""
        fetched = Path(self.inputs["encoder"])
        return 450 + encoder_megabytes(fetched) if fetched.exists() else 0

    def candidates(self, most: int) -> float:
        """Only an analogy job has a vocabulary. A word takes about 15 bytes of its list."""
        return min(self.megabytes("vocabulary", "words.json") / 15, most / 1e6)

    def words(self, limits: Mapping[str, Any]) -> float:
        """The size of the vocabulary under `min_count` and `max_vocab`."""
        return np.count_nonzero(self.array("corpus", "word_counts")[: limits["max_vocab"]] >= limits["min_count"]) / 1e6


def _train(job: Job) -> tuple[float, float]:
    training, recipe = job.settings["training"], Recipe(**job.settings["recipe"])
    units, row, trained = recipe.trained_units, 4 * training["dim"], recipe.method == "train"
    # The rows that a word of the vocabulary brings, outputs included.
    per_word = 1 + trained + 3 * ("ngrams" in units) + ("morphemes" in units) if recipe.view == "words" else 1
    rows = per_word * job.words(training)
    nanoseconds = (400 + 1000 * ("ngrams" in units)) * max(1, row / 1200) * training.get("window", 5) / 5
    if training.get("engine", "native") != "native":
        rows, nanoseconds = rows + 2 * _MOST_BUCKETS * ("ngrams" in units), 15 * nanoseconds
    # Each epoch reads the mapped text again, so it has to stay in memory.
    text = 4 * job.tokens * trained + job.forms * (800 if "readings" in job.inputs else 200)
    # Threads that write the same rows slow each other down.
    seconds = job.tokens * training.get("epochs", 0) * nanoseconds / 1000 / job.threads**0.7
    return 200 + rows * (row + 200) + text, seconds + 60 * job.forms


def _evaluate(job: Job) -> tuple[float, float]:
    model, tokens = job.settings["model"], job.count("dataset", "tokens")
    candidates = job.candidates(model.get("candidates", 0))
    rows = job.count("dataset", "counts") * (3 if model.get("finetune") else 1) + candidates
    static = 12 * rows * job.array("embedding", "matrix").shape[1] + 10 * job.megabytes("embedding", "units_*.json")
    encoded = 6 * job.megabytes("features") + 4 * job.megabytes("candidates")
    working = 400 + 1000 * tokens if "epochs" in model else 150
    return working + static + encoded, 30 + 40 * tokens * model.get("epochs", 0)


def _encode_dataset(job: Job) -> tuple[float, float]:
    tokens = job.count("dataset", "tokens")
    return job.encoder + 5000 * tokens, 2 * job.encoder * tokens


def _encode_candidates(job: Job) -> tuple[float, float]:
    words = job.candidates(job.settings["candidates"])
    return job.encoder + 5000 * words, 3 * job.encoder * words


_ESTIMATES: dict[str, Callable[[Job], tuple[float, float]]] = {
    "extract": lambda job: (200, job.megabytes("files")),
    "encode": lambda job: (50 + 10 * (text := job.megabytes("text") / job.settings["shards"]) ** 0.6, text / 5),
    "corpus": lambda job: (100 + 20 * job.megabytes("shards", "forms.json"), job.megabytes("shards", "**/*") / 10),
    "train_analyser": lambda job: (650 + 40 * job.megabytes("files"), 10 * job.megabytes("files")),
    "analyse_forms": lambda job: (400 + 1500 * job.forms / job.settings["shards"], 60 * job.forms),
    "disambiguate": lambda job: (300 + 500 * job.forms, 10 * job.forms + job.tokens / job.settings["shards"]),
    "readings": lambda job: (100 + 800 * job.forms, 5 * job.forms + job.tokens / 10),
    "train_segmenter": lambda job: (250 + 50 * (gold := job.megabytes("files")) + 200 * job.forms, 100 + 20 * gold),
    "vocabulary": lambda job: (400 + 1500 * job.words(job.settings) + 200 * job.forms, 200 * job.words(job.settings)),
    "measure_morphology": lambda job: (400 + 20 * job.megabytes("files"), 5 * job.megabytes("files")),
    "pieces": lambda job: (300 + 130 * min(job.tokens, 12) + 200 * job.forms, 20 * min(job.tokens, 12)),
    "train": _train,
    "derive": lambda job: (200 + 3 * job.megabytes("base", "*.npy") + 250 * job.forms, 30 * job.forms),
    "pretrained": lambda job: (200 + 3 * job.megabytes("files"), job.megabytes("files") / 5),
    "dataset": lambda job: (400 + 250 * job.forms + 3 * job.tokens + 10 * min(job.megabytes("files"), 10), 60),
    "encode_dataset": _encode_dataset,
    "encode_candidates": _encode_candidates,
    "baseline": lambda job: (100 + 200 * job.count("dataset", "tokens") + 15 * job.megabytes("vocabulary"), 10),
    "evaluate": _evaluate,
    "scores": lambda job: (400 + (cells := len(job.inputs["outcomes"])) / 2, 30 + cells / 5),
    "examples": lambda job: (500 + 300 * job.megabytes("vocabularies", "words.json"), 120),
}
"""For each rule: its peak of memory in MB, mapped files aside, and its seconds."""


def request(rule: str, job: Job) -> tuple[int, int]:
    """Megabytes and minutes, with room to spare."""
    megabytes, seconds = _ESTIMATES[rule](job) if rule in _ESTIMATES else (400, 60)
    memory = _CLUSTER_MB * job.on_cluster + _CUDA_MB * job.on_gpu + _MEMORY_MARGIN * megabytes
    return ceil(memory), ceil(_LEAST_MINUTES + _TIME_MARGIN * seconds / 60)
