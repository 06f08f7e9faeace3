import os
import re
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import yaml

from morphbench.config.loading import read_yaml
from morphbench.corpus.arrays import Corpus
from morphbench.corpus.encode import encode_shard, merge_shards
from morphbench.corpus.extract import extract
from morphbench.optional import is_installed
from morphbench.sources.source import Source
from morphbench.spelling import Spelling

ROOT = Path(__file__).parents[1]
# As in a job. torch's threads would only spin on the tests' tiny tensors.
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_runtest_setup(item):
    if item.get_closest_marker("gensim") and not is_installed("gensim"):
        pytest.skip("needs gensim")


def pytest_terminal_summary(terminalreporter):
    skipped = [report for report in terminalreporter.stats.get("skipped", []) if "gensim" in report.keywords]
    if skipped and not is_installed("gensim"):
        terminalreporter.line(f"Left out {len(skipped)} tests that need gensim, which is not installed.")


@pytest.fixture(scope="session")
def mirror():
    """The folder of mirrored public data. Tests that ask for it are skipped without one."""
    folder = os.environ.get("MORPHBENCH_MIRROR")
    if not folder:
        pytest.skip("MORPHBENCH_MIRROR is not set")
    return Path(folder).absolute()


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file under the test's folder, and return a Source of it."""

    def write(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Source([str(path)], **options)

    return write


@pytest.fixture
def build_corpus(tmp_path):
    """Encode text as a Corpus."""
    numbers = count()

    def build(text, language="tr", shards=1, held_out=0):
        folder = tmp_path / f"corpus{next(numbers)}"
        folder.mkdir()
        (folder / "raw.txt").write_text(text, encoding="utf-8")
        extract([Source([str(folder / "raw.txt")])], folder / "text")
        parts = [folder / str(shard) for shard in range(shards)]
        for shard, part in enumerate(parts):
            encode_shard(folder / "text", Spelling(language), shard, shards, part)
        merge_shards(parts, Spelling(language), held_out, folder / "corpus")
        return Corpus(folder / "corpus")

    return build


@pytest.fixture(scope="session")
def defaults():
    return read_yaml(ROOT / "config/defaults.yaml")


@pytest.fixture(scope="session")
def snakemake():
    """Run the workflow in a folder, on a study given as a dictionary."""

    def run(folder, study, *options, succeeds=True):
        (folder / "study.yaml").write_text(yaml.safe_dump(study, allow_unicode=True), encoding="utf-8")
        command = [sys.executable, "-m", "snakemake", *options, "--cores", "2", "--snakefile", ROOT / "Snakefile"]
        environment = {name: value for name, value in os.environ.items() if name != "MORPHBENCH_MIRROR"}
        done = subprocess.run(
            [*command, "--configfile", "study.yaml"], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        # Snakemake echoes its command line, where a test would find its own options.
        return re.sub(r"(?m)^  Command: .*", "", done.stdout + done.stderr)

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A two-layer BERT with random weights, whose pieces are single letters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = "abcçdefgğhıijklmnoöprsştuüvyz.'ABCÇDEFGHIİKLMNOÖPRSŞTUÜVYZ"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return folder
