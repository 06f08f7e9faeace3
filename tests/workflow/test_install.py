"""The command line, installed from a built wheel and from git."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
UNSET_VARIABLES = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "MORPHBENCH_MIRROR")
VARIABLES = {name: value for name, value in os.environ.items() if name not in UNSET_VARIABLES}
STUDY = """study: mine
seeds: 1
select: {embeddings: [surface], tasks: [similarity]}
training: {dim: 16, epochs: 1}
languages:
  hu:
    corpus: corpus.txt
    datasets: {pairs: {task: similarity, source: pairs.tsv}}
"""


def install(target, environment):
    """Install into a new environment that borrows this one's dependencies, and return a way to call the command."""
    venv.create(environment)
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, target], check=True, env=VARIABLES)
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return build_runner(environment)


def build_runner(environment):
    def morphbench(folder, *arguments, succeeds=True):
        command = [environment / "bin/morphbench", *arguments]
        done = subprocess.run(command, cwd=folder, env=VARIABLES, capture_output=True, text=True)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return morphbench


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", directory, ROOT], check=True)
    return next(directory.glob("*.whl"))


@pytest.mark.system
@pytest.mark.skipif(not shutil.which("python3.15"), reason="needs python3.15")
def test_pip_alone_installs_the_wheel_on_python_3_15_and_the_demo_runs(wheel, tmp_path, tiny_encoder):
    environment = tmp_path / "env"
    subprocess.run(["python3.15", "-m", "venv", environment], cwd=tmp_path, check=True)
    # Only these may be built, and none of them needs Rust.
    built = "connection-pool,fasttext,immutables"
    options = ["--quiet", "--no-compile", "--only-binary", ":all:", "--no-binary", built]
    pip = [environment / "bin/python", "-m", "pip", "install", *options, "--constraint", ROOT / "requirements.txt"]
    subprocess.run([*pip, wheel], check=True, env=VARIABLES)
    changes = {
        "synthetic": {"tokens": 30_000},
        "training": {"epochs": 1},
        "embeddings": {"bert": {"model": str(tiny_encoder)}},
        "select": {
            "languages": ["tr"],
            "embeddings": ["morph", "surface-gensim", "fasttext-official", "bert"],
            "tasks": ["analogy", "classification"],
        },
    }
    (tmp_path / "changes.yaml").write_text(yaml.safe_dump(changes))
    output = build_runner(environment)(tmp_path, "demo", "--configfile", "changes.yaml")
    assert output.count("`surface-gensim`: its `engine` needs gensim") == 1
    assert "fasttext-official" in (tmp_path / "results/demo/report.html").read_text(encoding="utf-8")
    shutil.rmtree(environment)


@pytest.mark.system
def test_the_wheel_runs_a_study_in_an_empty_folder(wheel, tmp_path):
    morphbench = install(wheel, tmp_path / "my env")
    folder = tmp_path / "моя study"
    morphbench(tmp_path, "init", folder.name)
    assert "$schema=study.schema.json" in (folder / "study.yaml").read_text(encoding="utf-8")
    assert morphbench(folder, "schema") == (folder / "study.schema.json").read_text(encoding="utf-8")
    assert "ru: " in morphbench(folder, "check")
    assert "exists already" in morphbench(folder, "init", succeeds=False)

    (folder / "study.yaml").write_text(STUDY)
    (folder / "corpus.txt").write_bytes("egy kutya és egy macska\n".encode("cp1250"))
    (folder / "pairs.tsv").write_text("kutya\tmacska\t9\nkutya\tegy\t1\n")
    assert "corpus.txt, line 1: the text is not utf-8. Set" in morphbench(folder, "run", succeeds=False)
    (folder / "corpus.txt").write_text("egy kutya meg egy macska\n" * 50)
    assert "slurm_partition" in morphbench(folder, "run", "--profile", "profiles/slurm", "--dry-run")
    assert "Report: " in morphbench(folder, "run", "--cores", "2")
    embedding = "results/mine/hu/embeddings/surface/seed1"
    assert "macska" in morphbench(folder, "nearest", embedding, "Kutya")
    morphbench(folder, "export", embedding, "out.vec")
    assert (folder / "out.vec").read_text().startswith("4 16\negy ")


@pytest.mark.system
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_an_install_from_git_plans_the_demo_with_its_own_workflow(tmp_path):
    morphbench = install(f"git+{ROOT.as_uri()}", tmp_path / "env")
    assert "synthesise" in morphbench(tmp_path, "demo", "--dry-run")
    assert (next(tmp_path.glob("env/lib/*/site-packages/morphbench/bundled")) / "profiles/slurm/config.yaml").is_file()


def test_the_conda_environment_has_the_pinned_versions():
    pins = set((ROOT / "requirements.txt").read_text().splitlines())
    *conda_packages, pip_section = yaml.safe_load((ROOT / "envs/morphbench.yaml").read_text())["dependencies"]
    assert len(pip_section["pip"]) > 20
    assert {requirement.split(";")[0] for requirement in pip_section["pip"]} <= pins
    assert conda_packages[0] == f"python={(ROOT / '.python-version').read_text().strip()}"
    assert f"GENSIM := {conda_packages[1]}\n" in (ROOT / "Makefile").read_text()
