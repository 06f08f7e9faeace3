"""The speed of each CUDA path beside one CPU thread, on generated data with the starter study's sizes.

    python benchmarks/gpu.py

Nothing is downloaded: the encoder has multilingual BERT's layers, with random weights. Start-up is not timed.
"""

import os
import string
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# tqdm reads this when it is imported.
os.environ["TQDM_DISABLE"] = "1"

import numpy as np
import torch
from peers import DEFAULTS, MODELS
from transformers import BertConfig, BertModel, BertTokenizer

from morphbench.config.methods import Recipe, Training
from morphbench.embeddings.encoder import Encoder
from morphbench.embeddings.native.model import new_model
from morphbench.embeddings.native.schedule import Schedule, schedule
from morphbench.embeddings.native.text import new_text
from morphbench.embeddings.native.trainer import create_backend
from morphbench.embeddings.units import Splitter
from morphbench.embeddings.views import Materials, View, build_view
from morphbench.store import save
from morphbench.tasks.fitting import fit
from morphbench.tasks.heads import Classifier, LanguageModel, Tagger
from morphbench.tasks.vectors import Vectors

WORD_COUNT = 100_000
SENTENCE_LENGTH = 15
TOKEN_COUNT = 12_000_000
SYLLABLES = [consonant + vowel for consonant, vowel in product("bcdghklmnprstvyz", "aeiou")]
TASK_MODELS = {
    "POS tagger, 950 tags": (Tagger, "tagging", {"classes": 950}),
    "NER tagger, 7 tags": (Tagger, "tagging", {"classes": 7}),
    "classifier": (Classifier, "classification", {"classes": 7}),
    "language model": (LanguageModel, "lm", {"counts": np.arange(5000, 0, -1)}),
}


def measure_seconds(function: Callable[[], object]) -> float:
    """Return the time of the second call, as the first compiles and loads kernels."""
    function()
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def write_corpus(directory: Path) -> list[str]:
    """Write a corpus of words with shared stems and endings, drawn by Zipf's law, and return its words."""
    generator = np.random.default_rng(0)
    stems = ["".join(syllables) for syllables in generator.choice(SYLLABLES, (20_000, 3))]
    endings = ["".join(generator.choice(SYLLABLES, length)) for length in generator.integers(3, size=200)]
    pairs = zip(generator.choice(stems, 2 * WORD_COUNT), generator.choice(endings, 2 * WORD_COUNT), strict=True)
    words = list(dict.fromkeys(str(stem + ending) for stem, ending in pairs))[:WORD_COUNT]
    weights = 1 / (np.arange(WORD_COUNT) + 3)
    counts = np.ceil(TOKEN_COUNT * weights / weights.sum()).astype(np.int64)
    tokens = generator.choice(WORD_COUNT, TOKEN_COUNT, p=weights / weights.sum()).astype(np.int32)
    offsets = np.arange(0, TOKEN_COUNT + 1, SENTENCE_LENGTH)
    save(directory, words=words, word_counts=counts, word_of_form=np.arange(WORD_COUNT), tokens=tokens, offsets=offsets)
    return words


def measure_trainer(view: View, recipe: Recipe, device: str) -> float:
    training = Training(**DEFAULTS["training"] | {"threads": 1, "device": device})
    text = new_text(view, training)
    backend = create_backend(text, new_model(view, training, recipe.objective == "cbow", 1)[0], training)
    work_chunks = Schedule(*(c[: None if device == "cuda" else 300] for c in schedule(view.offsets, training, 1, 0)))
    seconds = measure_seconds(lambda: (list(backend.run_epoch(work_chunks)), backend.read_rows(1)))
    return int((view.offsets[work_chunks.stops] - view.offsets[work_chunks.starts]).sum()) / seconds


def write_encoder(directory: Path) -> None:
    units = [*string.ascii_lowercase, *SYLLABLES, *map("".join, product(SYLLABLES, repeat=2))]
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *units, *(f"##{unit}" for unit in units)]
    BertTokenizer({subword: index for index, subword in enumerate(subwords)}).save_pretrained(directory)
    BertModel(BertConfig(vocab_size=len(subwords))).save_pretrained(directory)


def measure_encoder(directory: Path, words: list[str], device: str) -> float:
    sentence_count = 10_000 if device == "cuda" else 40
    sentences = np.random.default_rng(0).choice(words, (sentence_count, SENTENCE_LENGTH)).tolist()
    return (
        sentence_count
        * SENTENCE_LENGTH
        / measure_seconds(partial(Encoder(directory, device).encode_sentences, sentences))
    )


def measure_task_model(model: Any, task: str, options: dict[str, Any], device: str) -> float:
    generator = np.random.default_rng(0)
    items = np.arange(3000)
    dataset = SimpleNamespace(offsets=np.arange(len(items) + 1) * SENTENCE_LENGTH)
    token_count = int(dataset.offsets[-1])
    table = generator.standard_normal((10_000, 300), np.float32)
    vectors = Vectors(table, np.ones(len(table), bool), generator.integers(len(table), size=token_count))
    labels = generator.zipf(1.3, token_count) % (options.get("classes") or len(options["counts"]))
    settings = DEFAULTS["tasks"][task] | {"epochs": 1}
    head = model(dataset, vectors, items, torch.device(device), labels=labels, settings=settings, **options).to(device)
    with redirect_stdout(None):
        return token_count / measure_seconds(lambda: fit(head, items, lambda: head.output.bias[0].item(), settings, 1))


def print_speeds(label: str, measure: Callable[[str], float]) -> None:
    cpu_speed, gpu_speed = map(measure, ("cpu", "cuda"))
    print(f"{label:32}{cpu_speed:14,.0f}{gpu_speed:14,.0f}{gpu_speed / cpu_speed:8.1f}", flush=True)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    print(f"{'Words/s':32}{'CPU thread':>14}{'GPU':>14}{'Ratio':>8}")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        words = write_corpus(directory / "corpus")
        for embedding, label in MODELS.items():
            recipe = Recipe(**DEFAULTS["embeddings"][embedding])
            view = build_view(recipe, (1, None), Materials(directory / "corpus"), Splitter((3, 6)))
            print_speeds(f"Training {label}", partial(measure_trainer, view, recipe))
        write_encoder(directory / "encoder")
        print_speeds("Encoding", partial(measure_encoder, directory / "encoder", words))
    for label, arguments in TASK_MODELS.items():
        print_speeds(f"Fitting {label}", partial(measure_task_model, *arguments))


if __name__ == "__main__":
    main()
