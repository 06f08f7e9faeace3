"""The cache of downloads. A file lies at URL_DIGEST/CONTENT_DIGEST/NAME, so no version ever replaces another."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from morphbench.digests import compute_digests, hash_file


@dataclass(frozen=True)
class CacheEntry:
    """All cached versions of one URL."""

    directory: Path
    name: str

    @property
    def partial_path(self) -> Path:
        return self.directory / f"{self.name}.part"

    def list_versions(self) -> list[Path]:
        """Return the cached files, the latest download first."""
        candidates = [self.directory / self.name, *(path / self.name for path in self.directory.glob("*/"))]
        return sorted(filter(Path.is_file, candidates), key=lambda path: -path.stat().st_mtime_ns)

    def is_intact(self, path: Path) -> bool:
        """Whether a cached file still has the digest that it had when it was downloaded."""
        expected = path.parent.name
        if not re.fullmatch("[0-9a-f]{64}", expected):
            # A cache from before versions were kept has one file, with its digest beside it.
            seal = path.with_name(".sha256")
            expected = seal.read_text() if seal.exists() else ""
        return compute_digests([path])[path] == expected

    def add_version(self) -> Path:
        """Move the finished download from `partial_path` into the cache, and return its path."""
        path = self.directory / hash_file(self.partial_path) / self.name
        path.parent.mkdir(exist_ok=True)
        return self.partial_path.replace(path)


def get_cache_entry(cache: Path, key: str, name: str) -> CacheEntry:
    return CacheEntry(cache.expanduser() / hashlib.sha256(key.encode()).hexdigest()[:12], name)
