"""Compressed files and archives, unpacked as streams. Nothing is written to disk."""

import bz2
import fnmatch
import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

from morphbench.errors import UserError
from morphbench.sources import limits

DECOMPRESS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_MAGIC = {
    ".gz": re.compile(rb"\x1f\x8b\x08"),
    ".bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    ".xz": re.compile(rb"\xfd7zXZ\x00"),
}
DAMAGED = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
_ARCHIVE = re.compile(r"\.(zip|tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.IGNORECASE)
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|(~\$[^/]*|Thumbs\.db|desktop\.ini)$)")
_ABOUT_THE_DATA = re.compile(r"(^|/)(readme|licen[cs]e|contributing)(\.(md|txt|rst))?$", re.IGNORECASE)


class Expansion:
    """Counts what one stored file has unpacked to, and refuses a decompression bomb."""

    def __init__(self, path: str, stored: Callable[[], int]) -> None:
        self._path, self._stored, self._total = path, stored, 0

    def add(self, size: int) -> None:
        self._total += size
        if self._total > limits.FREE_EXPANSION and self._total > limits.MAX_EXPANSION * self._stored():
            raise UserError(
                f"{self._path} unpacks to over {limits.MAX_EXPANSION} times its size, which no real text does. "
                "If you trust it, unpack it yourself and name the unpacked files."
            )


def matcher(patterns: list[str]) -> Callable[[str], Any]:
    """A pattern matches a whole name, or its end after any folder. `*` also matches `/`."""
    # `**/` also matches no directory.
    patterns = [*patterns, *(pattern.replace("**/", "") for pattern in patterns if "**/" in pattern)]
    choices = "|".join(map(fnmatch.translate, patterns)) or "(?!)"
    return re.compile(f"(?:.*/)?(?:{choices})").match


def selector(members: list[str], exclude: list[str]) -> Callable[[str], bool]:
    """Which of the many files of a folder or an archive are data."""
    wanted, unwanted = matcher(members), matcher(exclude)

    def is_selected(name: str) -> bool:
        chosen = wanted(name) if members else not _ABOUT_THE_DATA.search(name)
        return bool(chosen) and not unwanted(name) and not _CLUTTER.search(name)

    return is_selected


def is_hidden(below_root: PurePath) -> bool:
    return any(part.startswith(".") for part in below_root.parts)


def decompressor(name: str, stream: Any) -> Callable[..., Any] | None:
    """What opens a compressed file, known by its name or its first bytes."""
    if named := DECOMPRESS.get(PurePosixPath(name).suffix.lower()):
        return named
    start = stream.peek(10)
    return next((DECOMPRESS[suffix] for suffix, magic in _MAGIC.items() if magic.match(start)), None)


def _is_zip(file: IO[bytes]) -> bool:
    """By its start. `zipfile.is_zipfile` looks at the end, so it misses a cut zip and takes a tar that ends in one."""
    start = file.read(4)
    file.seek(0)
    return start in (b"PK\3\4", b"PK\5\6")


def is_archive(path: str, look_inside: bool = True) -> bool:
    if _ARCHIVE.search(path):
        return True
    if look_inside:
        # Whoever goes on to read a damaged file will say so.
        with suppress(*DAMAGED), Path(path).open("rb") as file:
            return _is_zip(file) or tarfile.is_tarfile(file)
    return False


def _entries(file: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], Any] | None]]:
    """Each entry's name and size, and for a regular file the way to open it."""
    if _is_zip(file):
        with zipfile.ZipFile(file) as archive:
            for info in archive.infolist():
                # Some Windows tools write backslashes, against the format.
                name = info.filename.replace("\\", "/")
                yield name, info.file_size, None if name.endswith("/") else partial(archive.open, info)
    else:
        with tarfile.open(fileobj=file) as tar:
            for member in tar:
                yield member.name, member.size, partial(tar.extractfile, member) if member.isfile() else None
            # tarfile takes a cut between members, or a damaged header, for the end.
            stream: Any = tar.fileobj
            if stream.tell() < tar.offset + tarfile.BLOCKSIZE or any(stream.read(tarfile.BLOCKSIZE)):
                raise EOFError("it has no end mark")


def selected_members(
    path: str, file: IO[bytes], members: list[str], exclude: list[str]
) -> Iterator[tuple[str, IO[bytes]]]:
    """The members of an archive that `members` selects and `exclude` does not, in stored order."""
    is_selected, expansion = selector(members, exclude), Expansion(path, lambda: os.fstat(file.fileno()).st_size)
    try:
        for name, size, open_member in _entries(file):
            expansion.add(size)
            if name.startswith("/") or ".." in PurePosixPath(name).parts:
                raise UserError(f"{path}: the member {name!r} points outside the archive. Repack it.")
            if open_member and is_selected(name) and not is_hidden(PurePosixPath(name)):
                with open_member() as stream:
                    yield name, stream
    except DAMAGED as error:
        cause = str(error).split("\n")[0].rstrip(":")
        raise UserError(f"{path}: the archive is damaged or cut short ({cause}). Fetch it again.") from error
    except RuntimeError as error:
        raise UserError(f"{path}: a member is encrypted, or packed by an unknown method. Unpack it first.") from error
