"""Where each source of a study will lie once it is fetched."""

import difflib
import glob
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from morphbench.config.study import SourceConfig
from morphbench.errors import UserError
from morphbench.masking import mask_url
from morphbench.sources.archives import is_archive, is_hidden
from morphbench.sources.source import Source

_READING = {option.name for option in fields(Source)}
_PIN = {"url", "path", "sha256", "members", "exclude"}
_DUMP = re.compile(r"\.xml(-\w+)?\.bz2$")
_CACHED_FILE = re.compile(r"/[0-9a-f]{12}/[0-9a-f]{64}(/|$)")
_LINK_DIRECTORY = Path(".snakemake/inputs")
_READ_AHEAD = 4 << 20
"""Packed XML is shorter than unpacked, so a dump's first `max_bytes` and a few blocks hold all that is read."""


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _files_under(match: Path) -> Iterator[str]:
    """Only what is hidden below the match is skipped: data may well lie under ~/.cache."""
    found = (path for path in match.rglob("*") if not is_hidden(path.relative_to(match))) if match.is_dir() else [match]
    return (str(path) for path in found if path.is_file())


def _is_run_output(file: str, pattern: str) -> bool:
    """Return whether `file` is a result or a cached download that `pattern`, such as `**/*.txt`, matches by chance."""
    results_directory = Path("results").absolute()
    if Path(file).absolute().is_relative_to(results_directory):
        return not Path(pattern).absolute().is_relative_to(results_directory)
    return bool(_CACHED_FILE.search(file)) and not _CACHED_FILE.search(pattern)


def local_files(path: str) -> list[str]:
    path = str(Path(path).expanduser())
    # A study written on Windows has backslashes in its paths, and macOS decomposes their letters.
    pattern = path.replace("\\", "/")
    spellings = [path, pattern, normalize("NFC", pattern), normalize("NFD", pattern)]
    matches = [name for name in spellings if Path(name).exists()][:1] or glob.glob(pattern, recursive=True)  # noqa: PTH207
    files = {file for match in matches for file in _files_under(Path(match))}
    files = {file for file in files if not _is_run_output(file, pattern)}
    if not files:
        nearest = difflib.get_close_matches(pattern, map(str, Path(pattern).parent.glob("*")), n=1, cutoff=0.8)
        hint = f" Did you mean `{nearest[0]}`?" if nearest and not matches else ""
        raise UserError(f"No file matches `{path}`.{hint} Paths are relative to {Path.cwd()}.")
    return sorted(files)


def escape_input_path(path: str) -> str:
    """Return `path`, or a symbolic link to it if it has braces, which Snakemake reads as a wildcard with no escape.

    The link only declares a job's input, so that its content is in the provenance. The job reads `path` itself.
    """
    if "{" not in path and "}" not in path:
        return path
    link = _LINK_DIRECTORY / digest(path) / re.sub("[{}]", "_", Path(path).name)
    target = Path(path).absolute()
    if not link.is_symlink() or link.readlink() != target:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)
    return str(link)


def download_of(source: SourceConfig) -> tuple[str, dict[str, Any]]:
    """For a source with a URL, or with the path of one file: its `KEY/FILE NAME`, and the pin that is fetched."""
    pin = source.model_dump(include=_PIN)
    if source.path and not is_archive(source.path):
        # Here `members` picks from a folder, and has no part in the checksum.
        pin["members"] = []
    location = source.path or unquote(urlsplit(pin["url"]).path)
    name = re.sub(r"[^\w.-]|^\.", "_", Path(location).name) or "data"
    if source.max_bytes and not source.sha256 and _DUMP.search(name):
        pin["first_bytes"] = source.max_bytes + _READ_AHEAD
    return f"{digest(pin)}/{name}", pin


@dataclass
class Locator:
    """Turns sources as configured into sources as jobs read them, noting what must be fetched."""

    results: str
    generated: bool
    downloads: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each `fetch` job fetches, by `KEY/FILE NAME`."""
    used: list[SourceConfig] = field(default_factory=list)

    def __call__(self, sources: list[SourceConfig]) -> list[dict[str, Any]]:
        self.used += [source for source in sources if source not in self.used]
        return [
            {"paths": self._paths(source)} | source.model_dump(include=_READING, exclude_defaults=True)
            for source in sources
        ]

    def is_generated(self, source: SourceConfig) -> bool:
        return self.generated and (source.path or "").startswith(f"{self.results}/data/")

    def describe_sources(self) -> list[dict[str, Any]]:
        """Return each used source with its URL masked, and the `file` of its `fetch` job if it has a URL."""
        return [
            mask_sources(source.model_dump(exclude_defaults=True)) | {"file": source.url and download_of(source)[0]}
            for source in self.used
        ]

    def _paths(self, source: SourceConfig) -> list[str]:
        if source.url:
            return [self._fetched(source)]
        assert source.path
        if self.is_generated(source):
            return [source.path]
        files = local_files(source.path)
        if not source.sha256:
            return files
        if len(files) > 1:
            raise UserError(f"`{source.path}` matches {len(files)} files, and a `sha256` pins one.")
        return [self._fetched(source.model_copy(update={"path": files[0]}))]

    def _fetched(self, source: SourceConfig) -> str:
        file, pin = download_of(source)
        self.downloads[file] = pin
        return f"{self.results}/sources/{file}"


def mask_sources(settings: Any) -> Any:
    """Return `settings` with the `url` of each source in it masked."""
    if isinstance(settings, list):
        return list(map(mask_sources, settings))
    if not isinstance(settings, dict):
        return settings
    return {
        key: mask_url(value) if key == "url" and isinstance(value, str) else mask_sources(value)
        for key, value in settings.items()
    }


def files_in(settings: Any) -> list[str]:
    """The files of all the sources anywhere in a job's settings."""
    paths = settings.get("paths") if isinstance(settings, dict) else None
    if isinstance(paths, list) and all(isinstance(path, str) for path in paths):
        return paths
    parts = settings.values() if isinstance(settings, dict) else settings if isinstance(settings, list) else []
    return list(dict.fromkeys(path for part in parts for path in files_in(part)))
