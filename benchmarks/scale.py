"""Each stage's time and memory, from reading to training, on a corpus and on one ten times as large.

    python benchmarks/scale.py --study results/starter

The larger corpus is the first and nine copies, in which some rare words get a new ending. So its vocabulary grows
by Heaps' law, at the rate at which that of the first grows from a tenth of it to the whole. Seconds are
CPU time without start-up, summed over shards; memory is the largest peak.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from morphbench.config.loading import read_yaml
from morphbench.corpus.arrays import Corpus
from morphbench.store import read_json

ROOT = Path(__file__).parents[1]


def write_copies(corpus: Corpus, copies: int, out: Path) -> None:
    random, forms = np.random.default_rng(0), np.array(corpus.forms, object)
    places = np.repeat(random.random(len(corpus.offsets) - 1) < 0.1, np.diff(corpus.offsets))
    exponent = np.log10(len(forms) / len(np.unique(corpus.tokens[places])))
    changeable = np.flatnonzero((corpus.form_counts < 30) & [form.isalpha() for form in corpus.forms])
    endings = np.array([form[-3:] for form in forms[changeable]], object)
    with out.open("w", encoding="utf-8") as text:
        for copy in range(copies):
            new = int(len(forms) * ((copy + 1) ** exponent - copy**exponent)) if copy else 0
            spelled, changed = forms.copy(), random.choice(changeable, new, replace=False)
            spelled[changed] += random.choice(endings, new)
            tokens = spelled[corpus.tokens].tolist()
            text.writelines(" ".join(tokens[start:stop]) + "\n" for start, stop in pairwise(corpus.offsets.tolist()))


def measure(corpus: Corpus, copies: int, options: argparse.Namespace, folder: Path) -> pd.DataFrame:
    write_copies(corpus, copies, folder / f"x{copies}.txt")
    study = read_yaml(ROOT / "config/config.yaml")
    language = study["languages"][options.language] | {"corpus": f"x{copies}.txt", "datasets": {}}
    study |= {"study": f"x{copies}", "seeds": 1, "languages": {options.language: language}}
    study |= {"training": {"epochs": 1, "threads": 1}, "select": {"embeddings": options.embeddings}}
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    command = [sys.executable, "-m", "snakemake", "embeddings", "--snakefile", ROOT / "Snakefile", "--quiet", "all"]
    subprocess.run([*command, "--cores", options.cores, "--configfile", "study.yaml"], cwd=folder, check=True)
    results = folder / f"results/x{copies}"
    print(f"{copies}x:", read_json(results / options.language / "corpus/summary.json"), flush=True)
    jobs = pd.DataFrame(map(read_json, (results / "logs").rglob("*.json"))).query("rule != 'fetch'")
    jobs["stage"] = jobs.rule + [f" {wildcards.get('embedding', '')}" for wildcards in jobs.wildcards]
    jobs["seconds"] = jobs.cpu_seconds - jobs.startup_seconds
    return jobs.groupby("stage").agg({"seconds": "sum", "peak_mb": "max"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--study", type=Path, default=Path("results/starter"), help="a study's results")
    parser.add_argument("--language", default="tr")
    parser.add_argument("--embeddings", nargs="+", default=["surface", "lemma", "sentencepiece", "morph-ng"])
    parser.add_argument("--cores", default="2")
    parser.add_argument("--keep", type=Path, help="a folder to work in, instead of a temporary one")
    options = parser.parse_args()
    corpus = Corpus(options.study / options.language / "corpus")
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(corpus, copies, options, options.keep or Path(folder)) for copies in (1, 10))
    print(pd.concat({"1x": small, "10x": large, "ratio": large / small}, axis=1).round(1).to_string())


if __name__ == "__main__":
    main()
