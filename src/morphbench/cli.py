"""The `morphbench` command. Heavy imports wait until a command needs them, so that `--help` answers at once."""

import argparse
import hashlib
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import morphbench
from morphbench.atomic import replace_atomically
from morphbench.config.files import DEFAULTS, SCHEMA, WORKFLOW
from morphbench.errors import UserError

app = typer.Typer(
    help=morphbench.__doc__,
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
_PLACING = ("--profile", "--executor", "-e", "--jobs", "-j")
"""Options that say where or how many jobs run. `--cores all` would change their meaning."""
_STUDY = Path("study.yaml")
_SLURM_PROFILE = Path("profiles/slurm/config.yaml")
_EXAMPLES = {"starter": WORKFLOW / "config/config.yaml"} | {
    path.stem: path for path in sorted(WORKFLOW.glob("config/*.yaml")) if path.stem not in ("config", "defaults")
}
_MODELINE = f"# yaml-language-server: $schema={SCHEMA.name}\n".encode()
Folder = Annotated[Path, typer.Argument(help="An embedding: results/STUDY/LANGUAGE/embeddings/NAME/seed1.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"morphbench {version('morphbench')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def _snakemake(options: list[str], studies: list[Path]) -> None:
    placed = "SNAKEMAKE_PROFILE" in os.environ or any(option.startswith(_PLACING) for option in options)
    # Later options win, and no list-valued option comes before the user's, where it would swallow a target.
    own = [*([] if placed else ["--cores", "all"]), "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *own, *options, "--configfile", *map(str, studies)])


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path(),
    example: Annotated[str, typer.Option(help=f"The study to start from: {', '.join(_EXAMPLES)}.")] = "starter",
) -> None:
    """Write a study to edit, its schema and the SLURM profile."""
    if example not in _EXAMPLES:
        raise UserError(f"There is no example `{example}`. Choose from: {', '.join(_EXAMPLES)}.")
    if (folder / _STUDY).exists():
        raise UserError(f"{folder / _STUDY} exists already. Edit it, or choose another folder.")
    study = _EXAMPLES[example].read_bytes()
    files = {Path(SCHEMA.name): SCHEMA.read_bytes(), _SLURM_PROFILE: (WORKFLOW / _SLURM_PROFILE).read_bytes()}
    files[_STUDY] = study if study.startswith(_MODELINE) else _MODELINE + study
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replace_atomically(path) as temporary_path:
                temporary_path.write_bytes(content)
        elif path.read_bytes() != content:
            print(f"Kept the existing {path}.")
    print(f"Edit {folder / _STUDY}, then run `morphbench check` and `morphbench run` in that folder.")


def _existing(study: Path) -> Path:
    if not study.is_file():
        raise UserError(f"There is no {study} here. Write one with `morphbench init`, or give `--configfile`.")
    return study


def _snapshot(study: Path) -> Path:
    """The study as `check` reads it. Snakemake takes only UTF-8, and on a cluster each job reads the file again."""
    import yaml

    from morphbench.config.loading import read_yaml

    text = yaml.safe_dump(read_yaml(_existing(study)), sort_keys=False).encode()
    copy = Path(".snakemake/studies", hashlib.sha256(text).hexdigest()[:12], study.name)
    if not copy.exists() or copy.read_bytes() != text:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(copy) as temporary_path:
            # A URL in it may hold a secret.
            temporary_path.touch(mode=0o600)
            temporary_path.write_bytes(text)
    return copy


def _options_and_studies(context: typer.Context) -> tuple[list[str], list[Path]]:
    """Snakemake keeps only its last `--configfile`, and takes a target after it for a file."""
    parser = argparse.ArgumentParser(context.command_path, add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    given, options = parser.parse_known_args(context.args)
    names = given.configfile
    studies = names[:1] + [name for name in names[1:] if name.endswith((".yaml", ".yml", ".json"))]
    targets = [name for name in names if name not in studies]
    return [*targets, *options], [_snapshot(Path(study)) for study in studies]


@app.command(context_settings=_PASS_THROUGH, options_metavar="[--configfile FILE] [SNAKEMAKE OPTIONS] [TARGETS]")
def run(context: typer.Context) -> None:
    """Run a study in this folder, on all cores.

    The study is study.yaml, or the --configfile. The targets are all (the default), download, morphology and
    embeddings. Other options go to Snakemake, such as --cores 8, --dry-run or --profile profiles/slurm.
    """
    options, studies = _options_and_studies(context)
    _snakemake(options, studies or [_snapshot(_STUDY)])


@app.command(context_settings=_PASS_THROUGH, options_metavar="[SNAKEMAKE OPTIONS]")
def demo(context: typer.Context) -> None:
    """Run a small study on generated data, in this folder.

    Its one download is multilingual BERT (700 MB). A --configfile changes its settings, and other options go to
    Snakemake.
    """
    options, studies = _options_and_studies(context)
    _snakemake(options, [_EXAMPLES["demo"], *studies])


@app.command()
def check(
    study: Annotated[Path, typer.Argument(help="The study.")] = _STUDY,
    configfile: Annotated[Path | None, typer.Option(help="The same, as `run` takes it.")] = None,
) -> None:
    """Find the faults of a study and its files, and say what will run.

    Local, mirrored and cached files are read. Nothing is downloaded or trained.
    """
    from morphbench.checking import Check
    from morphbench.config.loading import load_study, read_yaml
    from morphbench.planning.plan import Plan

    checked = Check(Plan(load_study(DEFAULTS, read_yaml(_existing(configfile or study)))))
    for line in checked.lines():
        print(line, flush=True)
    if checked.problems:
        raise UserError("\n  ".join(["The study will not run until this is put right:", *checked.problems]))
    print("No fault found.")


@app.command()
def schema() -> None:
    """Print the JSON schema of study files."""
    print(SCHEMA.read_text(encoding="utf-8"), end="")


@app.command()
def nearest(
    folder: Folder,
    word: Annotated[str, typer.Argument(help="As it stands in a text.")],
    k: Annotated[int, typer.Option("-k", min=1, help="How many.")] = 10,
) -> None:
    """Print a word's nearest neighbours, with their cosines."""
    for neighbour, cosine in morphbench.load(folder).nearest(word, k):
        print(f"{neighbour}\t{cosine:.4f}")


@app.command()
def export(
    folder: Folder,
    file: Annotated[Path, typer.Argument(help="Binary if it ends in .bin, and else text. .gz, .bz2 or .xz packs it.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write an embedding's vectors in word2vec's format."""
    from morphbench.embeddings.export import write_word2vec

    write_word2vec(morphbench.load(folder), file, overwrite=force)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"morphbench: {error}")
