"""SHA-256 digests of files, cached by inode, size and ctime so that a large file is read only when it changes."""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from morphbench.store import read_json, write_json

CACHE_DIRECTORY = Path(".snakemake/morphbench/digests")
_SECOND_NS = 10**9


def hash_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def combine_digests(digests: Mapping[str, str]) -> str:
    """Return the digest of the lines that `sha256sum` would print for these file names, in name order."""
    lines = "".join(f"{digests[name]}  {name}\n" for name in sorted(digests))
    return hashlib.sha256(lines.encode(errors="surrogateescape")).hexdigest()


def _is_settled(status: os.stat_result) -> bool:
    """Whether another write would change the ctime, which a file system advances in ticks of up to two seconds."""
    tick_ns = _SECOND_NS // 20 if status.st_ctime_ns % _SECOND_NS else 2 * _SECOND_NS
    return time.time_ns() - status.st_ctime_ns > tick_ns


def _compute_directory_digests(directory: Path, names: list[str]) -> dict[str, str]:
    cache_path = CACHE_DIRECTORY / f"{hashlib.sha256(bytes(directory)).hexdigest()[:32]}.json"
    entries: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        entries = read_json(cache_path)
    digests = {}
    has_new_entries = False
    for name in names:
        try:
            status = (directory / name).stat()
        except FileNotFoundError, NotADirectoryError:
            continue
        signature = [status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns]
        key = ascii(name)
        if key in entries and entries[key][0] == signature:
            digests[name] = entries[key][1]
            continue
        is_cacheable = _is_settled(status)
        digests[name] = hash_file(directory / name)
        if is_cacheable:
            entries[key] = [signature, digests[name]]
            has_new_entries = True
    if has_new_entries:
        # On a full or read-only disk, the files are only read again next time.
        with suppress(OSError):
            write_json(cache_path, entries)
    return digests


def compute_digests(paths: Iterable[Path]) -> dict[Path, str]:
    """Return the digest of each of `paths` that exists. Links are followed."""
    names = defaultdict(list)
    for path in paths:
        names[path.parent].append(path.name)
    return {
        directory / name: digest
        for directory in names
        for name, digest in _compute_directory_digests(directory, names[directory]).items()
    }
