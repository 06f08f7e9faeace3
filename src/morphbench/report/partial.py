"""After a failure: a report of what finished, in place of an outdated one."""

import sys
from pathlib import Path
from typing import Any

from morphbench.errors import UserError
from morphbench.planning.embeddings import BASELINE
from morphbench.planning.records import Run
from morphbench.planning.staging import commit_outputs, open_staging_directory
from morphbench.store import write_json

FOLDER = "partial"


def _has_scores(run: Run) -> bool:
    languages = run.study["languages"].items()
    return any(set(run.outcomes(code, name)) - {BASELINE} for code, plan in languages for name in plan["datasets"])


def _write_files(run: Run, folder: Path) -> None:
    # Snakemake loads this module for every job.
    from morphbench.report.examples import write_examples
    from morphbench.report.page import write_report
    from morphbench.statistics.scores import write_scores
    from morphbench.statistics.tables import write_costs

    folder.mkdir()
    write_scores(run, folder / "scores.csv", folder / "comparisons.csv")
    write_costs(run, folder / "costs.csv")
    try:
        write_examples(run, folder / "examples.json")
    except Exception as error:
        # This may be the very job that failed, and the scores do not need it.
        print(f"The partial report has no examples: {error!r}", file=sys.stderr)
        write_json(folder / "examples.json", {})
    write_report(run, folder, folder)


def _write(run: Run) -> Path:
    """Write into a directory of its own, where it cannot pass for the whole study's report."""
    directory = run.results / FOLDER
    with open_staging_directory(directory) as staging_directory:
        _write_files(run, staging_directory / FOLDER)
        record: dict[str, Any] = {"rule": "partial", "wildcards": {}, "output": FOLDER, "settings_digest": None}
        for notice in commit_outputs(staging_directory, [directory], record):
            print(notice, file=sys.stderr)
    return directory / "report.html"


def salvage(study: dict[str, Any], results: Path, unfinished: list[str]) -> None:
    """Write the partial report, if anything was scored, and say where it is."""
    try:
        run = Run(study, results, unfinished)
        if _has_scores(run):
            print("Writing a report of what finished. Press Ctrl-C to skip it.", file=sys.stderr)
            print(f"Partial report: {_write(run).absolute()}", file=sys.stderr)
    except (UserError, OSError) as error:
        # The run's own failure, such as a full disk, is the one to read.
        print(f"No partial report: {error}", file=sys.stderr)
