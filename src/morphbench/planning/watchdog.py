"""Ends a job that has lost its Snakemake process or its claim to its outputs."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from morphbench.planning.staging import is_revoked

PID_VARIABLE = "MORPHBENCH_SNAKEMAKE_PID"
"""The Snakefile sets it. On a cluster, it names the Snakemake process on the job's own node."""
_POLL_SECONDS = 0.25


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def exit_if_orphaned(staging_directory: Path | None = None) -> None:
    if _is_alive(int(os.environ[PID_VARIABLE])) and not (staging_directory and is_revoked(staging_directory)):
        return
    if staging_directory:
        shutil.rmtree(staging_directory, ignore_errors=True)
    os._exit(1)


@contextmanager
def run_watchdog(staging_directory: Path) -> Iterator[None]:
    """Call `exit_if_orphaned` from a thread while the block runs, and once more after it."""
    finished = threading.Event()

    def poll_state() -> None:
        while not finished.wait(_POLL_SECONDS):
            exit_if_orphaned(staging_directory)

    thread = threading.Thread(target=poll_state, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
    exit_if_orphaned(staging_directory)
