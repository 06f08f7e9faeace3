"""What the trainer's benchmarks share. Import it before gensim."""

import os
from pathlib import Path

from morphbench.config.loading import read_yaml

# These pin OpenBLAS to an older kernel, which would slow gensim down. They are read when it is loaded.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

DEFAULTS = read_yaml(Path(__file__).parents[1] / "config/defaults.yaml")
MODELS = {"surface": "CBOW", "skipgram": "skip-gram", "fasttext": "subword skip-gram"}
