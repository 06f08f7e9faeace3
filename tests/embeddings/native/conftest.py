import random

import numpy as np
import pytest

from morphbench.config.methods import Recipe, Training
from morphbench.embeddings.units import Splitter
from morphbench.embeddings.views import Materials, build_view


@pytest.fixture
def view(build_corpus):
    draws = random.Random(5)
    words = [f"{stem}{ending}" for stem in ("ev", "yol", "su", "dağ") for ending in ("", "lar", "da")]
    lines = [" ".join(draws.choices(words, range(12, 0, -1), k=draws.randint(1, 12))) for _ in range(3000)]
    materials = Materials(build_corpus("\n".join(lines)).folder)
    return build_view(Recipe(units=["word", "ngrams"]), (1, None), materials, Splitter((3, 3)))


@pytest.fixture
def settings(defaults):
    return lambda **changes: Training(**defaults["training"] | {"dim": 20, "threads": 1, "sample": 0} | changes)


@pytest.fixture
def randomise():
    """Give a model's rows a size at which every term of an update shows."""

    def fill(model, dim):
        model.rows[:, :dim] = np.random.default_rng(0).normal(0, 0.4, (len(model.rows), dim))
        return model

    return fill
