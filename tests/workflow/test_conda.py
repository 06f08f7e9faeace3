"""The workflow under --sdm conda."""

import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"
# A job can also import the host's packages, which would hide any that the environment lacks.
IMPORT_ALL = """
import ast, importlib, pathlib, sys
sys.path.insert(0, sys.argv[1])
nodes = [node for file in pathlib.Path(sys.argv[1]).rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
# Triton comes with the CUDA builds of torch.
for name in sorted(name for name in names if "triton" not in name and ".gpu" not in name):
    importlib.import_module(name)
"""


@pytest.mark.system
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_the_environment_is_complete_and_gives_the_same_scores(start, tmp_path, undisturbed):
    assert start(tmp_path, "--cores", "2", "--sdm", "conda").wait() == 0, (tmp_path / "run.log").read_text()
    assert "Activating conda environment" in (tmp_path / "run.log").read_text()
    assert (tmp_path / "results/s/scores.csv").read_text() == (undisturbed / "scores.csv").read_text()
    (python,) = tmp_path.glob(".snakemake/conda/*/bin/python")
    subprocess.run([python, "-I", "-c", IMPORT_ALL, SOURCE], check=True)
