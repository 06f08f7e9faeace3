"""What every script does around its one call: unpack `snakemake`, keep a log, and commit outputs and provenance."""

import gc
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from morphbench.errors import UserError
from morphbench.masking import mask_text
from morphbench.meter import Meter
from morphbench.planning.provenance import digest_inputs, digest_settings
from morphbench.planning.staging import commit_outputs, open_staging_directory
from morphbench.planning.watchdog import exit_if_orphaned, run_watchdog

# At the default threshold, collecting takes a fifth of the time of importing torch.
gc.set_threshold(200_000)
# Once glibc has freed a block this large it keeps smaller ones, instead of mapping and faulting in each anew.
bytes(31 * 2**20)


class Job:
    def __init__(self, snakemake: Any, staging_directory: Path) -> None:
        self._input = snakemake.input
        self.inputs = {name: Path(path) for name, path in snakemake.input.items() if isinstance(path, str)}
        self.destination = Path(snakemake.output[0])
        self.output = staging_directory / self.destination.name
        """Where the job writes its first output, and its others beside it. They move to `destination` when it ends."""
        self.results = Path(*self.destination.parts[:2])
        self.settings = snakemake.params.get("settings", {})
        self.seed = int(snakemake.wildcards.get("seed", 1))
        self.shard = int(snakemake.wildcards.get("shard", 0))
        self.result: Any = None
        self.earlier_seconds = 0.0
        """Of an interrupted job whose work this one took up."""

    def paths(self, name: str) -> list[Path]:
        return list(map(Path, self._input[name]))


def _show_progress(log: Path, terminal: TextIO) -> None:
    """Repeat the log's last line on the terminal, if it is a progress bar."""
    with log.open("rb") as stream:
        stream.seek(max(0, log.stat().st_size - 1000))
        last = re.split(r"[\r\n]", stream.read().decode(errors="replace").strip())[-1]
    if "%|" in last:
        print(f"{log}: {last}", file=terminal, flush=True)


@contextmanager
def _run_staged(snakemake: Any, log: Path, terminal: TextIO) -> Iterator[Job]:
    outputs = list(map(Path, snakemake.output))
    with open_staging_directory(outputs[0]) as staging_directory:
        job = Job(snakemake, staging_directory)
        with run_watchdog(staging_directory):
            meter = Meter(lambda: _show_progress(log, terminal))
            try:
                # Before the work, so that an input that changes during it no longer matches the record.
                inputs = digest_inputs(map(Path, snakemake.input), job.results)
                yield job
            finally:
                costs = meter.costs()
        costs["seconds"] += job.earlier_seconds
        record = {
            "rule": snakemake.rule,
            "wildcards": dict(snakemake.wildcards.items()),
            "output": job.destination.relative_to(job.results).as_posix(),
            "settings": job.settings,
            "settings_digest": digest_settings(job.settings, job.results),
            "inputs": inputs,
            "result": job.result,
            "threads": snakemake.threads,
            "device": meter.device_name,
        }
        for notice in commit_outputs(staging_directory, outputs, record | costs):
            print(notice, file=terminal, flush=True)


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    # A script's imports take seconds, in which another run may have started the same job.
    exit_if_orphaned()
    log = Path(snakemake.log[0])
    # Snakemake limits OpenMP and BLAS, but not the pools of tokenizers and of transformers' loader.
    os.environ.update(RAYON_NUM_THREADS=str(snakemake.threads), HF_DEACTIVATE_ASYNC_LOAD="1")
    with os.fdopen(os.dup(2), "w") as terminal, log.open("w") as stream:
        os.dup2(stream.fileno(), 1)
        os.dup2(stream.fileno(), 2)
        try:
            with _run_staged(snakemake, log, terminal) as job:
                yield job
        except Exception as error:
            message = mask_text(str(error) if isinstance(error, UserError) else traceback.format_exc())
            for destination in (terminal, sys.stderr):
                print(f"\nmorphbench: {message}\n", file=destination, flush=True)
            sys.exit(1)
    # Spares the search for cycles among all that was imported, which Python makes as it exits.
    gc.freeze()
