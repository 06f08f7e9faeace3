"""Without gensim or akana, which pip cannot install everywhere."""

import sys

import numpy as np
import pytest

import morphbench
from morphbench.config.files import DEFAULTS
from morphbench.config.loading import load_study
from morphbench.embeddings.embedding import save_embedding
from morphbench.errors import UserError
from morphbench.morphology.segment_training import train_segmenter
from morphbench.morphology.segmenter import Segmenter
from morphbench.morphology.word_types import WordTypes
from morphbench.planning.plan import Plan
from morphbench.spelling import Spelling

URL = "http://127.0.0.1:9/data"


@pytest.fixture(autouse=True)
def hide_packages(monkeypatch):
    for package in ("gensim", "akana"):
        monkeypatch.setitem(sys.modules, package, None)


def build_plan(embeddings=None, uses_conda=False, **language):
    language |= {"corpus": f"{URL}.txt", "treebank": f"{URL}.conllu"}
    config = {"study": "s", "languages": {"tr": language}, "embeddings": embeddings}
    return Plan(load_study(DEFAULTS, config), uses_conda)


def test_the_gensim_engine_is_refused_unless_jobs_run_in_conda():
    with pytest.raises(UserError, match=r"`lemma`.* `conda install -c conda-forge python=3.14 gensim`"):
        build_plan({"lemma": {"engine": "gensim"}})
    assert "train/tr/lemma" in build_plan({"lemma": {"engine": "gensim"}}, uses_conda=True).jobs


def test_an_optional_embedding_is_left_out_with_the_reason():
    language = build_plan({"peer": {"engine": "gensim", "optional": True}}).languages["tr"]
    assert "peer" not in language.embeddings
    assert len([reason for reason in language.left_out if "`peer`" in reason and "gensim" in reason]) == 1


def test_to_gensim_names_the_command_that_installs_it(tmp_path):
    settings = {"units": ["word"], "combine": "mean", "ngrams": [], "spelling": {"language": "tr"}}
    save_embedding(tmp_path, np.ones((1, 2), np.float32), {"word": ["ev"]}, settings, WordTypes(["ev"]), {})
    with pytest.raises(UserError, match="conda install"):
        morphbench.load(tmp_path).to_gensim()


def test_turkish_uses_only_its_treebank_and_says_so():
    plan = build_plan()
    assert plan.jobs["train_analyser/tr"]["analyser"] is None
    assert plan.jobs["train_segmenter/tr"]["use_adapter"] is False
    assert any("akana" in reason for reason in plan.languages["tr"].left_out)
    with pytest.raises(UserError, match=r"languages\.tr\.analyser needs akana"):
        build_plan(analyser="turkish")


def test_a_turkish_segmenter_trains_without_its_adapter(tmp_path):
    gold = {stem + suffix: [(stem, suffix)] for stem in ("ev", "el", "iş", "diş") for suffix in ("ler", "de")}
    with pytest.raises(UserError, match="needs akana"):
        train_segmenter(tmp_path, Spelling("tr"), gold, set(), {})
    train_segmenter(tmp_path, Spelling("tr"), gold, set(), {}, use_adapter=False)
    assert Segmenter(tmp_path).segment(["evler"]) == [("ev", "ler")]
