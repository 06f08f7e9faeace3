"""How a job's outputs replace earlier ones: all at once when it has finished, and without loss of a user's file."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import escape
from itertools import count
from pathlib import Path

from morphbench.digests import compute_digests, hash_file
from morphbench.planning.provenance import Record, get_record_path, read_record
from morphbench.store import write_json

_TIMESTAMP = ".snakemake_timestamp"
"""Snakemake writes this file in a directory output when its job ends."""
_OWNER = ".owner"


@contextmanager
def open_staging_directory(anchor: Path) -> Iterator[Path]:
    """Yield an empty stand-in for the directory of `anchor`. Those of earlier jobs for `anchor` are revoked."""
    prefix = f".{anchor.name}.staging-"
    anchor.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in anchor.parent.glob(f"{escape(prefix)}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=anchor.parent, ignore_cleanup_errors=True) as name:
        Path(name, _OWNER).touch()
        yield Path(name)


def is_revoked(staging_directory: Path) -> bool:
    """Whether a later job has taken over the outputs that `staging_directory` was opened for."""
    return not (staging_directory / _OWNER).exists()


def _preserve_file(path: Path) -> str:
    """Rename a file that holds a user's content to a name that no job writes, and return a notice of it."""
    labels = (f"edited-{number}" if number > 1 else "edited" for number in count(1))
    names = (path.with_name(f"{path.stem}.{label}{path.suffix}") for label in labels)
    copy = path.rename(next(name for name in names if not name.exists()))
    return f"{path} is not as morphbench wrote it, so it is kept as {copy.name}."


def _list_unrecorded_files(output: Path) -> list[Path]:
    """For an output with no record: the file itself, or a directory's files from before its job ended."""
    if not output.is_dir():
        return [output]
    if not (output / _TIMESTAMP).exists():
        return []
    end = (output / _TIMESTAMP).stat()
    statuses = {path: path.stat() for path in output.rglob("*") if path.is_file()}
    return [
        path for path, s in statuses.items() if s.st_mtime_ns <= end.st_mtime_ns and s.st_ctime_ns <= end.st_ctime_ns
    ]


def remove_outputs(outputs: Sequence[Path]) -> list[str]:
    """Delete the files that a job wrote, rename those that were changed since, and return a notice of each rename."""
    notices = []
    if record := read_record(outputs[0]):
        expected = {outputs[0].parent / name: digest for name, digest in record["files"].items()}
        for path, digest in compute_digests(path for path in expected if not path.is_symlink()).items():
            if digest != expected[path]:
                notices.append(_preserve_file(path))
        paths = list(expected)
    else:
        paths = [path for output in outputs for path in _list_unrecorded_files(output)]
    directories = [output for output in outputs if output.is_dir()]
    for path in [*paths, *(directory / _TIMESTAMP for directory in directories)]:
        path.unlink(missing_ok=True)
    emptied = {parent for path in paths for parent in path.parents if any(map(parent.is_relative_to, directories))}
    for directory in sorted({*emptied, *directories}, reverse=True):
        # It stays if it holds a user's file.
        with suppress(OSError):
            directory.rmdir()
    return notices


def commit_outputs(staging_directory: Path, outputs: Sequence[Path], record: Record) -> list[str]:
    """Move the staged `outputs` into place with their `record`, and return the notices of files that were renamed.

    The record is moved first, so after an interruption the outputs differ from it and are built again.
    """
    destination = outputs[0].parent
    roots = [staging_directory / output.name for output in outputs]
    staged = sorted(path for root in roots for path in [root, *root.rglob("*")])
    files = {path.relative_to(staging_directory).as_posix(): hash_file(path) for path in staged if not path.is_dir()}
    record_path = get_record_path(roots[0])
    write_json(record_path, record | {"files": files})
    # This fails if a later job has revoked the directory.
    (staging_directory / _OWNER).stat()
    notices = remove_outputs(outputs)
    for name, digest in files.items():
        if (destination / name).is_file() and hash_file(destination / name) != digest:
            notices.append(_preserve_file(destination / name))
    record_path.replace(get_record_path(outputs[0]))
    for path in staged:
        target = destination / path.relative_to(staging_directory)
        if path.is_dir():
            target.mkdir(exist_ok=True)
        else:
            path.replace(target)
    return notices
