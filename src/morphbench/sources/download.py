"""Fetching a file from the mirror, the cache or the network, and checking it against its pin."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from filelock import FileLock

from morphbench.digests import combine_digests, compute_digests
from morphbench.errors import UserError
from morphbench.masking import mask_url
from morphbench.sources.archives import selected_members
from morphbench.sources.documents import selected_files
from morphbench.sources.download_cache import CacheEntry, get_cache_entry
from morphbench.sources.source import Source
from morphbench.sources.validation import check_download

Pin = dict[str, Any]
"""A source's `url`, `path`, `sha256`, `members` and `exclude`, and `first_bytes` where only these are wanted."""


def checksum(path: Path, members: list[str], exclude: list[str]) -> str:
    """The file's SHA-256 or, given `members`, that of the selected members' names and digests in name order.

    Archives that a host builds on request differ in their bytes, while their members do not.
    """
    if not members:
        return compute_digests([path])[path]
    with path.open("rb") as file:
        selected = selected_members(str(path), file, members, exclude)
        digests = {name: hashlib.file_digest(stream, "sha256").hexdigest() for name, stream in selected}  # type: ignore[call-overload]
    return combine_digests(digests)


def local_checksum(source: Source) -> str:
    """For one file, what its `sha256` would be. Several are summed as members are, by their names in their folder."""
    files = dict(selected_files(source))
    archives = [path for path, packed in files.items() if packed and source.members]
    plain = compute_digests(map(Path, files.keys() - archives))
    digests = {path: plain.get(Path(path)) or checksum(Path(path), source.members, source.exclude) for path in files}
    if len(source.paths) == len(digests) == 1:
        return digests[source.paths[0]]
    root = os.path.commonpath(source.paths)
    return combine_digests({os.path.relpath(path, root): found for path, found in digests.items()})


def _describe_location(pin: Pin) -> str:
    return mask_url(pin["url"]) if pin["url"] else pin["path"]


def verified(path: Path, pin: Pin) -> str:
    found = checksum(path, pin["members"], pin["exclude"])
    if pin["sha256"] not in (None, found):
        raise UserError(
            f"{_describe_location(pin)} has the wrong checksum (read from {path}).\n"
            f"  expected {pin['sha256']}\n  found    {found}\n"
            "Replace the file or, if it is the one you want, put the found checksum in its `sha256`."
        )
    return found


def _place(url: str) -> Path:
    """HOST/PATH, as the mirror is laid out."""
    parts = urlsplit(url)
    steps = [step for step in unquote(parts.path).split("/") if step not in ("", ".", "..")]
    return Path(parts.netloc, *steps)


def _get_cache_entry(pin: Pin, cache: Path) -> CacheEntry:
    # The start of a file has an entry of its own, so that it never passes for the whole.
    return get_cache_entry(cache, f"{pin['url']}{pin.get('first_bytes', '')}", _place(pin["url"]).name or "data")


def _find_cached_version(pin: Pin, entry: CacheEntry) -> tuple[Path, str] | None:
    """Return the path and the checksum of the latest intact version that matches `pin`."""
    for path in entry.list_versions():
        if not entry.is_intact(path):
            print(f"Not using {path}, which has changed since it was downloaded.")
            continue
        with suppress(UserError):
            return path, verified(path, pin)
    return None


def _users_copy(pin: Pin, mirror: str | None) -> Path | None:
    mirror = mirror or os.environ.get("MORPHBENCH_MIRROR")
    if mirror and not Path(mirror).expanduser().is_dir():
        raise UserError(f"The mirror {mirror} is not a folder. Correct MORPHBENCH_MIRROR or `mirror`.")
    if pin["path"]:
        return Path(pin["path"])
    return path if mirror and (path := Path(mirror).expanduser() / _place(pin["url"])).is_file() else None


def at_hand(pin: Pin, cache: Path, mirror: str | None) -> Path | None:
    """The file, if it can be had without the network."""
    if path := _users_copy(pin, mirror):
        return path
    version = _find_cached_version(pin, _get_cache_entry(pin, cache))
    return version[0] if version else None


def differs_from_mirror(pin: Pin, digest: str, mirror: str | None) -> bool:
    """Whether an unpinned URL, whose file had `digest` when it was fetched, now has another one in the mirror."""
    path = None if pin["sha256"] else _users_copy(pin, mirror)
    return path is not None and compute_digests([path])[path] != digest


def _download(pin: Pin, part: Path, may_repeat: bool = True) -> str:
    """Leave the whole, verified file in `part`, and return its checksum."""
    from morphbench.sources.transfer import Transfer, TransferError

    url = mask_url(pin["url"])
    is_pinned = bool(pin["sha256"] and not pin["members"])
    transfer = Transfer(pin["url"], part, pinned=is_pinned, most=pin.get("first_bytes"))
    try:
        transfer.run()
    except TransferError as error:
        raise UserError(
            f"Could not download {url} ({error}).\n"
            + (f"Run again to carry on after the {transfer.size:,} bytes that came.\n" if transfer.size else "")
            + f"Without a network, put the file at MIRROR/{_place(url)} and set MORPHBENCH_MIRROR (or `mirror` "
            "in the config) to that folder.\n"
            "To try morphbench without any data, run `make demo` or `morphbench demo`."
        ) from error
    except OSError as error:
        raise UserError(f"Could not write {part} ({error.strerror}). Make room, or set `cache`.") from error
    try:
        if not (is_pinned and checksum(part, [], []) == pin["sha256"]):
            check_download(part, url, part.stem, transfer.content_type, is_prefix=transfer.size == transfer.most)
        return verified(part, pin)
    except UserError:
        part.unlink()
        if not (transfer.resumed and may_repeat):
            raise
    # The fault may have been in one of the joined pieces.
    return _download(pin, part, may_repeat=False)


def _cached(pin: Pin, cache: Path) -> tuple[Path, str]:
    entry = _get_cache_entry(pin, cache)
    entry.directory.mkdir(parents=True, exist_ok=True)
    # Two sources may select different members of one archive.
    with FileLock(entry.directory / ".lock"):
        if version := _find_cached_version(pin, entry):
            return version
        digest = _download(pin, entry.partial_path)
        return entry.add_version(), digest


def fetch(pin: Pin, link: Path, cache: Path, mirror: str | None) -> dict[str, Any]:
    """Make `link` point at the verified file, and return what was read."""
    if path := _users_copy(pin, mirror):
        found = verified(path, pin)
    else:
        path, found = _cached(pin, cache)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(path.resolve())
    return {"place": _describe_location(pin), "sha256": found}


def verify_link(pin: Pin, link: Path, cache: Path, mirror: str | None) -> None:
    """Fetch a pinned file again if the one that `link` points at no longer matches."""
    try:
        verified(link, pin)
    except UserError:
        fetch(pin, link, cache, mirror)


def repair_link(pin: Pin, link: Path, cache: Path, mirror: str | None) -> None:
    """If the target of `link` was moved or deleted, point it at a local copy, or remove it if there is none."""
    if link.is_symlink() and not link.exists():
        path = at_hand(pin, cache, mirror)
        link.unlink()
        if path:
            link.symlink_to(path.resolve())
