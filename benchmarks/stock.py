"""One language and seed of a finished study, against the same study made of stock parts.

    python benchmarks/stock.py --study results/starter --language tr

Our side is the CPU time that the study's jobs recorded. The stock side would take most of a day, so each stock part is
timed on one thread on a sample, and scaled to the study's work. Whatever has no stock part counts alike on both sides.
"""

import argparse
import ctypes
import logging
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from timeit import repeat, timeit

import numpy as np
import pandas as pd
import torch
from disambiguation import peer_speed
from peers import DEFAULTS
from threadpoolctl import threadpool_limits
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF
from training import gensim, some_sentences

import morphbench
from morphbench.config.methods import Recipe, Training
from morphbench.corpus.arrays import Corpus
from morphbench.datasets.dataset import DEV, TRAIN, Dataset
from morphbench.embeddings.engines import as_text, token_names
from morphbench.embeddings.units import Splitter
from morphbench.embeddings.views import Materials, build_view
from morphbench.planning.embeddings import Variant
from morphbench.store import read_json, save
from morphbench.tasks.crf import SharingCRF, pack
from morphbench.tasks.fitting import batched

TEXT_SHARE, BATCHES, QUESTIONS = 0.1, 12, 500
DISAMBIGUATION = ["train_analyser", "analyse_forms", "disambiguate", "readings"]
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def keep_freed_memory() -> None:
    """pytorch-crf allocates gigabytes a batch. If glibc gives them back, most of its time goes on page faults."""
    mallopt = ctypes.CDLL("libc.so.6").mallopt
    mallopt(M_MMAP_MAX, 0)
    mallopt(M_TRIM_THRESHOLD, -1)


def gensim_training(folder: Path, variant: Variant, work: Path) -> float:
    """All epochs over the whole text, without setting up."""
    recipe, training = variant.recipe, variant.training
    materials = Materials(folder / "corpus", readings=folder / "readings" if variant.needs_analyser else None)
    splitter = Splitter(training.ngrams, folder / f"pieces/{training.pieces}.model")
    view = build_view(recipe, (training.min_count, training.max_vocab), materials, splitter)
    places, offsets = some_sentences(view.offsets, TEXT_SHARE, np.random.default_rng(0))
    with as_text(replace(view, tokens=view.tokens[places], offsets=offsets), work) as text:
        shutil.move(text, work / "text")
    save(work, words=token_names(view), word_counts=view.counts)
    return gensim(work, recipe, training) * training.epochs * len(view.tokens) / len(places)


def crf_excess(dataset: Dataset, settings: dict) -> float:
    """How much longer an epoch takes with pytorch-crf: the loss and gradient on train, and decoding on dev."""
    lengths, roles, random = np.diff(dataset.offsets), dataset.roles[0], np.random.default_rng(0)
    tags = len(np.unique(dataset.labels[np.repeat(roles == TRAIN, lengths)]))
    stock, ours = CRF(tags), SharingCRF(min(tags, settings["crf_states"]))

    def excess(batch: np.ndarray, role: int) -> float:
        packing, size = pack(lengths[batch], torch.device("cpu")), int(lengths[batch].sum())
        packed = torch.randn(size, tags).requires_grad_(), torch.randint(tags, (size,)), torch.ones(size, dtype=bool)
        scores, gold, mask = (pad_sequence(part.detach().split(packing.sizes), True) for part in packed)
        calls = {
            TRAIN: [
                lambda: stock(scores.requires_grad_(), gold, mask).backward(),
                lambda: ours.packed_loss(*packed[:2], packing).backward(),
            ],
            DEV: [lambda: stock.decode(scores, mask), lambda: ours.packed_decode(packed[0], packing)],
        }
        with torch.set_grad_enabled(role == TRAIN):
            theirs, own = (min(repeat(call, number=1, repeat=2)) for call in calls[role])
        return theirs - own

    seconds = 0.0
    for role in (TRAIN, DEV):
        batches = batched(np.flatnonzero(roles == role), lengths, settings["batch_tokens"])
        drawn = random.permutation(len(batches))[:BATCHES]
        seconds += len(batches) * np.mean([excess(batches[at], role) for at in drawn])
    return seconds


def gensim_analogies(dataset: Dataset, embedding: Path, work: Path) -> float:
    """Top 1 alone, of the questions whose words are all in the vocabulary: gensim skips the others."""
    keyed = morphbench.load(embedding).to_gensim()
    drawn = np.random.default_rng(0).permutation(dataset.questions)[:QUESTIONS]

    def seconds(questions: np.ndarray) -> float:
        lines = [": all", *(" ".join(dataset.words[at] for at in question) for question in questions)]
        (work / "questions").write_text("\n".join(lines), encoding="utf-8")
        return timeit(lambda: keyed.evaluate_word_analogies(work / "questions", case_insensitive=False), number=1)

    keyed.fill_norms()
    return (seconds(drawn) - seconds(drawn[:1])) * len(dataset.questions) / (len(drawn) - 1)


def jobs_of(study: Path, language: str, seed: str) -> pd.DataFrame:
    records = [read_json(file) | {"log": file.with_suffix(".log")} for file in (study / "logs").rglob("*.json")]
    jobs = pd.DataFrame([record | record["wildcards"] for record in records])
    return jobs[(jobs.language == language) & (jobs.seed.fillna(seed) == seed)].rename(columns={"cpu_seconds": "ours"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--study", type=Path, default=Path("results/starter"), help="a finished study's results")
    parser.add_argument("--language", default="tr", choices=["tr", "ru"])
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    keep_freed_memory()
    torch.set_num_threads(1)
    folder, jobs = options.study / options.language, jobs_of(options.study, options.language, options.seed)
    jobs = jobs.assign(part="the same on both sides", stock=jobs.ours)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        work, corpus, chosen = Path(scratch), Corpus(folder / "corpus"), jobs.rule.isin(DISAMBIGUATION)
        seconds = len(corpus.tokens) / peer_speed(corpus, options.language, work)[0]
        jobs.loc[chosen, ["part", "stock"]] = "disambiguation", seconds / chosen.sum()

        for at, job in jobs[jobs.rule == "train"].iterrows():
            training = Training(**DEFAULTS["training"] | job.settings["training"] | {"threads": 1})
            variant = Variant(Recipe(**job.settings["recipe"]), training)
            # gensim cannot train morphemes.
            if variant.recipe.method == "train" and not variant.needs_segmenter:
                jobs.loc[at, ["part", "stock"]] = "training", gensim_training(folder, variant, work)

        # An encoder's tagger has no CRF, and its analogies are left alike on both sides.
        static = jobs[(jobs.rule == "evaluate") & ~jobs.embedding.isin(jobs[jobs.rule == "encode_dataset"].embedding)]
        for name, cells in static.groupby("dataset"):
            dataset = Dataset(folder / "datasets" / name)
            if dataset.about["task"] == "tagging":
                epochs = cells.log.map(lambda log: log.read_text(encoding="utf-8").count("epoch "))
                jobs.loc[cells.index, "stock"] += epochs * crf_excess(dataset, cells.settings.iloc[0]["model"])
                jobs.loc[cells.index, "part"] = "taggers"
            elif dataset.about["task"] == "analogy":
                seconds = gensim_analogies(dataset, folder / "embeddings/surface/seed1", work)
                jobs.loc[cells.index, ["part", "stock"]] = "analogies", seconds
    minutes = jobs.groupby("part")[["ours", "stock"]].sum() / 60
    minutes.loc["all"] = minutes.sum()
    print(minutes.assign(ratio=minutes.stock / minutes.ours).round(1).to_string())


if __name__ == "__main__":
    main()
