"""How long each feature keeps a user waiting, through Snakemake, the command line and Python.

    python benchmarks/interfaces.py --configfile config/config.yaml --language ru

Run it where the study's embeddings have been trained. Each figure is wall-clock seconds in a new process, so it
includes imports. The Python calls follow one another in the order shown.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from timeit import timeit

import morphbench
from morphbench.config.files import WORKFLOW

BIN = Path(sys.executable).parent


def command(program: str, *arguments: object) -> float:
    line = [BIN / program, *map(str, arguments)]
    return timeit(lambda: subprocess.run(line, check=True, capture_output=True), number=1)


def python_calls(folder: Path, words: list[str]) -> dict[str, float]:
    opened = []
    unseen = [word + other[-2:] for word, other in zip(words, reversed(words), strict=True)]
    calls = {
        "load": lambda: opened.append(morphbench.load(folder)),
        "vectors: a word": lambda: opened[0].vectors(words[100]),
        "100 more, one by one": lambda: [opened[0].vectors(word) for word in words[200:300]],
        "an unseen word": lambda: opened[0].vectors(unseen[100]),
        "100 more unseen": lambda: [opened[0].vectors(word) for word in unseen[200:300]],
        "10,000 words": lambda: opened[0].vectors(words),
        "10,000 unseen": lambda: opened[0].vectors(unseen),
        "nearest": lambda: opened[0].nearest(words[100]),
        "100 more nearest": lambda: [opened[0].nearest(word) for word in words[200:300]],
        "to_gensim": lambda: opened[0].to_gensim(),
    }
    return {f"Python {name}": timeit(call, number=1) for name, call in calls.items()}


def embedding_times(folder: Path, scratch: Path) -> dict[str, float]:
    words = morphbench.load(folder).words
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        calls = pool.submit(python_calls, folder, words[:10_000]).result()
    return {
        "thousand words": len(words) / 1000,
        **calls,
        "morphbench nearest": command("morphbench", "nearest", folder, words[100]),
        "morphbench export .bin": command("morphbench", "export", folder, scratch / "vectors.bin"),
        "morphbench export .txt": command("morphbench", "export", folder, scratch / "vectors.txt"),
    }


def main() -> None:
    import pandas as pd

    from morphbench.config.loading import read_yaml

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--configfile", type=Path, default=Path("config/config.yaml"))
    parser.add_argument("--language", default="tr")
    parser.add_argument("--embeddings", nargs="+", default=["surface", "lemma-suffix-mean", "morph-ng"])
    options = parser.parse_args()
    study, given = read_yaml(options.configfile), ["--configfile", options.configfile]
    commands = {
        "morphbench --help": command("morphbench", "--help"),
        "morphbench check": command("morphbench", "check", *given),
        "morphbench run -n": command("morphbench", "run", "-n", *given),
        "snakemake -n": command("snakemake", "-n", "--snakefile", WORKFLOW / "Snakefile", *given),
    }
    print(pd.Series(commands).round(2).to_string(), flush=True)
    trained = Path("results", study["study"], options.language, "embeddings")
    with tempfile.TemporaryDirectory() as scratch:
        times = {name: embedding_times(trained / name / "seed1", Path(scratch)) for name in options.embeddings}
    print(pd.DataFrame(times).round(2).to_string())


if __name__ == "__main__":
    main()
