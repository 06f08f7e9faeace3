"""Checks that an embedding's files are all there, agree with each other, and are those that were opened."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.digests import combine_digests, hash_file
from morphbench.errors import UserError
from morphbench.store import Stored

TOOLS = {"analyser": {"lemma", "suffix"}, "segmenter": {"morphemes"}, "pieces.model": {"pieces"}}
"""What a folder carries, and the units that need it."""
_VOCABULARY_FILES = ["words.json", "lemmas.json", "suffixes.json", "morphs.json"]
_ANALYSER_FILES = [
    *(f"{name}.json" for name in ("analyser", "columns", "entries", "format", "language")),
    *(f"{name}.npy" for name in ("dictionary", "folds", "frequencies", "sentences", "weights")),
]
_SEGMENTER_FILES = {"crf": ["morph_keys.npy", "morph_uses.npy", "weights.npy"], "morfessor": ["morph_counts.json"]}

Signature = tuple[int, int, int]


def list_files(stored: Stored) -> list[str]:
    """Return the relative path of each file that the embedding reads."""
    names = ["embedding.json", "first_rows.json", "matrix.npy"]
    names += [f"units_{kind}.json" for kind in stored.first_rows]
    names += [f"vocabulary/{name}" for name in _VOCABULARY_FILES]
    tools = [tool for tool, kinds in TOOLS.items() if kinds.intersection(stored.embedding["units"])]
    if "analyser" in tools:
        names += [f"analyser/{name}" for name in _ANALYSER_FILES]
    if "segmenter" in tools:
        method = Stored(stored.folder / "segmenter").settings["method"]
        names += [f"segmenter/{name}" for name in ["settings.json", *_SEGMENTER_FILES[method]]]
    return names + ["pieces.model"] * ("pieces.model" in tools)


def read_signatures(directory: Path, names: list[str]) -> dict[str, Signature | None]:
    """Return the inode, size and mtime of each file, or None for a missing one."""
    statuses = {name: path.stat() if (path := directory / name).is_file() else None for name in names}
    return {name: status and (status.st_ino, status.st_size, status.st_mtime_ns) for name, status in statuses.items()}


def _has_unit_count(stored: Stored, kind: str, expected_count: int) -> bool:
    """Counting the separators spares parsing millions of n-grams, unless the result disagrees."""
    content = (stored.folder / f"units_{kind}.json").read_bytes()
    if content.endswith(b'"]') and content.count(b'", "') + 1 == expected_count:
        return True
    return len(getattr(stored, f"units_{kind}")) == expected_count


def _get_expected_dim(settings: dict[str, Any]) -> int | None:
    made = settings.get("made", {})
    return made.get("base", made).get("training", {}).get("dim")


def _find_shape_problem(stored: Stored) -> str | None:
    matrix = stored.matrix
    settings = stored.embedding
    if matrix.ndim != 2 or matrix.dtype != np.float32:
        return f"matrix.npy holds {matrix.dtype} of shape {matrix.shape}, not float32 rows"
    if _get_expected_dim(settings) not in (None, matrix.shape[1]):
        return f"matrix.npy has dimension {matrix.shape[1]}, but embedding.json says {_get_expected_dim(settings)}"
    if not set(settings["units"]) <= stored.first_rows.keys():
        return f"first_rows.json lacks some of the units {settings['units']}"
    stops = [*stored.first_rows.values(), len(matrix)][1:]
    for (kind, start), stop in zip(stored.first_rows.items(), stops, strict=True):
        bucket_count = settings.get("buckets", 0) if kind == "ngrams" else 0
        if not _has_unit_count(stored, kind, stop - start - bucket_count):
            return f"the {len(matrix):,} rows of matrix.npy do not match units_{kind}.json and first_rows.json"
    return None


def check_files(stored: Stored) -> dict[str, Signature | None]:
    """Raise `UserError` for a missing file or shapes that disagree. Return the signature of each file."""
    signatures = read_signatures(stored.folder, list_files(stored))
    missing = [name for name, signature in signatures.items() if not signature]
    if problem := f"it lacks {', '.join(missing)}" if missing else _find_shape_problem(stored):
        raise UserError(f"The embedding {stored.folder} is damaged: {problem}. Copy or build it again.")
    return signatures


@lru_cache(maxsize=256)
def _hash_version(path: Path, inode: int, ctime_ns: int) -> str:
    """`inode` and `ctime_ns` only key the cache, so that a process pool hashes a matrix once."""
    return hash_file(path)


def compute_digest(directory: Path, names: list[str]) -> str:
    statuses = {name: (directory / name).stat() for name in names}
    return combine_digests(
        {name: _hash_version(directory / name, s.st_ino, s.st_ctime_ns) for name, s in statuses.items()}
    )
