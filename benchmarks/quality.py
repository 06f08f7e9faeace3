"""The native trainer's vectors against those of gensim and fastText, on a study's analogy and similarity sets.

    python benchmarks/quality.py --study results/starter

The peers need hours. Each model is kept, and a native one is trained again when the kernel changes.
Scores are in points: the mean over seeds, and after ± their standard deviation.
"""

import argparse
from itertools import product
from pathlib import Path

import pandas as pd
from peers import DEFAULTS, MODELS

from morphbench.compiled import fingerprint
from morphbench.datasets.dataset import Dataset
from morphbench.embeddings import native
from morphbench.embeddings.train import train_embedding
from morphbench.embeddings.views import Materials
from morphbench.statistics.metrics import metrics_of
from morphbench.tasks.evaluate import evaluate
from morphbench.tasks.outcomes import Outcomes

ENGINES = {
    "native": {},
    "gensim": {"engine": "gensim"},
    # fastText always draws negatives by the square root of the count.
    "native-sqrt": {"negative_power": 0.5},
    "fasttext": {"engine": "fasttext"},
    "cuda": {"device": "cuda"},
}


def scores(language: Path, embedding: Path) -> dict[str, float]:
    found = {}
    for dataset in sorted((language / "datasets").glob("[!.]*")):
        if Dataset(dataset).about["task"] in ("analogy", "similarity"):
            inputs = {"dataset": dataset, "vocabulary": language / "vocabulary", "embedding": embedding}
            if not (out := embedding / "outcomes" / dataset.name).exists():
                evaluate(inputs, {"model": DEFAULTS["tasks"]["analogy"]}, 1, out)
            for metric in metrics_of(Outcomes(out)):
                if metric.name in ("top1", "top10", "spearman"):
                    found[f"{dataset.name} {metric.name}"] = 100 * float(metric.value(metric.terms.sum(axis=0)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--study", type=Path, default=Path("results/starter"), help="a study's results")
    parser.add_argument("--keep", type=Path, default=Path("results/quality"), help="where the models go")
    parser.add_argument("--languages", nargs="+", default=["tr", "ru"])
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=MODELS)
    parser.add_argument("--engines", nargs="+", default=list(ENGINES)[:-1], choices=ENGINES)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2, help="of the native trainer")
    parser.add_argument("--no-training", action="store_true", help="score only the models that are there")
    options = parser.parse_args()
    for code in options.languages:
        language, rows = options.study / code, []
        for name, engine, seed in product(options.models, options.engines, range(1, options.seeds + 1)):
            is_peer = "engine" in ENGINES[engine]
            version = engine if is_peer else f"{engine}-{options.threads}-{fingerprint(Path(native.__file__).parent):x}"
            out = options.keep / code / name / version / f"seed{seed}"
            if not (out / "vocabulary").exists():
                if options.no_training or (name != "fasttext" and engine in ("native-sqrt", "fasttext")):
                    continue
                training = DEFAULTS["training"] | {"epochs": 5, "max_vocab": None} | ENGINES[engine]
                del training["threads"]
                settings = {"recipe": DEFAULTS["embeddings"][name], "training": training}
                train_embedding(settings, Materials(language / "corpus"), seed, 1 if is_peer else options.threads, out)
            rows.append({"model": MODELS[name], "engine": engine} | scores(language, out))
        runs = pd.DataFrame(rows).groupby(["model", "engine"], sort=False)
        table = runs.mean().map("{:.1f}".format) + runs.std().map(lambda spread: f" ±{spread:.1f}" * (spread >= 0))
        print(code, table.assign(seeds=runs.size()).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
