"""A job's provenance record, and the comparison that decides whether its outputs are up to date.

The record is a hidden file beside the job's first output, its *anchor*. It holds `rule`, `wildcards`, `settings`,
`settings_digest`, `inputs` (a digest for each path), `files` (a digest for each file written, relative to the anchor's
directory), the job's `result`, and its costs. No entry depends on where the study's directory is, or on its name.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from morphbench.digests import combine_digests, compute_digests
from morphbench.store import read_json

Record = dict[str, Any]
_SUFFIX = ".provenance.json"


def get_record_path(anchor: Path) -> Path:
    return anchor.with_name(f".{anchor.name}{_SUFFIX}")


def read_record(anchor: Path) -> Record | None:
    """Return None if the record is missing or damaged."""
    try:
        return read_json(get_record_path(anchor))
    except FileNotFoundError, NotADirectoryError, ValueError:
        return None


def find_records(results: Path) -> Iterator[tuple[Path, Record]]:
    """Yield the anchor and the record of each job under `results`, but not copies of them in other directories."""
    for path in sorted(results.rglob(f".*{_SUFFIX}")):
        anchor = path.with_name(path.name[1 : -len(_SUFFIX)])
        if (record := read_record(anchor)) and results / record["output"] == anchor:
            yield anchor, record


def _strip_results(text: str, results: Path) -> str:
    return text.replace(f"{results.as_posix()}/", "$RESULTS/")


def digest_settings(settings: Any, results: Path) -> str:
    text = _strip_results(json.dumps(settings, sort_keys=True, ensure_ascii=False), results)
    return combine_digests({text: ""})[:16]


def _select_files(record: Record, path: Path) -> dict[str, str]:
    """Return the entries of the record's `files` that make up the output `path`."""
    return {name: digest for name, digest in record["files"].items() if name.split("/")[0] == path.name}


def _combine_output(path: Path, digests: dict[str, str]) -> str:
    return digests[path.name] if path.name in digests else combine_digests(digests)


def digest_inputs(paths: Iterable[Path], results: Path) -> dict[str, str | None]:
    """Return a digest for each input, or None for one that neither exists nor has a record.

    A directory stands for the files that its job wrote. A deleted output, such as a shard, stands for what it held.
    """
    paths = list(paths)
    file_digests = compute_digests(path for path in paths if not path.is_dir())
    digests: dict[str, str | None] = {}
    for path in paths:
        digest = file_digests.get(path)
        if not digest and (record := read_record(path)):
            files = _select_files(record, path)
            if path.is_dir():
                actual = compute_digests(path.parent / name for name in files)
                files = {name: actual.get(path.parent / name, "") for name in files}
            digest = _combine_output(path, files)
        digests[_strip_results(path.as_posix(), results)] = digest
    return digests


def find_change(
    outputs: Sequence[Path], settings: Any, inputs: Sequence[Path], results: Path, pinned: Collection[Path] = ()
) -> str | None:
    """Return why a job's `outputs` are out of date, or None. Outputs that were all deleted are not out of date.

    The `pinned` inputs are not compared: their paths hold their checksums, which are verified before a job reads them.
    """
    if not (record := read_record(outputs[0])):
        return "it has no provenance record"
    if record["settings_digest"] != digest_settings(settings, results):
        return "its settings changed"
    if record["inputs"].keys() != {_strip_results(path.as_posix(), results) for path in inputs}:
        return "it has other inputs"
    for name, digest in digest_inputs((path for path in inputs if path not in pinned), results).items():
        if digest != record["inputs"][name]:
            return f"{name.replace('$RESULTS', results.as_posix())} changed"
    if any(path.exists() for path in outputs):
        expected = {outputs[0].parent / name: digest for name, digest in record["files"].items()}
        actual = compute_digests(expected)
        for path, digest in expected.items():
            if actual.get(path) != digest:
                return f"{path} was changed or deleted"
    return None
