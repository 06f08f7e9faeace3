"""One file over HTTP, with progress, retries and resumption."""

import gzip
import re
import shutil
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

import requests
import urllib3
from tqdm import tqdm

from morphbench.masking import mask_url

CONNECT_SECONDS = 10.0
STALL_SECONDS = 60.0
"""A connection that brings less than `_TRICKLE` bytes in this time is given up."""
WAITS: tuple[float, ...] = (1, 2, 4, 8, 16)
"""Seconds before each retry. They start again whenever an attempt gets further than all before it."""
_TRICKLE = 1024
_WAITS_UNANSWERED = 2
"""A host that has never answered is most likely out of reach, and the user should hear of it soon."""
_LONGEST_WAIT = 120
_HEADERS = {
    "User-Agent": "morphbench (a benchmark of word embeddings; one request a file; python-requests)",
    # Ranges count the bytes as they are sent.
    "Accept-Encoding": "identity",
}
_CONTENT_RANGE = re.compile(r"bytes (?:(\d+)-\d+|\*)/(\d+)")


class TransferError(Exception):
    def __init__(self, cause: str, may_pass: bool = True, wait: float = 0) -> None:
        super().__init__(cause)
        self.may_pass, self.wait = may_pass, wait


def _version_of(reply: requests.Response) -> str:
    """What tells this version of the file from the next. A weak tag does not promise the same bytes."""
    tag = reply.headers.get("ETag", "W/")
    return reply.headers.get("Last-Modified", "") if tag.startswith("W/") else tag


def _refusal(reply: requests.Response) -> TransferError:
    status, wait = reply.status_code, reply.headers.get("Retry-After", "")
    seconds = min(int(wait), _LONGEST_WAIT) if wait.isdecimal() else 0
    return TransferError(f"{status} {reply.reason}", status in (408, 429) or status >= 500, seconds)


@dataclass
class Transfer:
    """Fills `part`, which a later run carries on with if this one fails or is killed."""

    url: str
    part: Path
    pinned: bool
    """A checksum will judge the result, so pieces may be joined even if the host names no version."""
    most: int | None = None
    """Stop after this many bytes."""
    resumed: bool = False
    content_type: str = ""
    _answered: bool = False
    _unconfirmed: int | None = None

    @property
    def _version(self) -> Path:
        return self.part.with_name(".version")

    @property
    def size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def run(self) -> None:
        failures, furthest = 0, self.size
        while True:
            try:
                return self._attempt()
            except ValueError as error:
                failure = TransferError(f"its address or a redirect is malformed: {type(error).__name__}", False)
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                failure = TransferError(type(error).__name__)
            except TransferError as error:
                failure = error
            # Starting again is no progress, even if it gets further: a host could keep that up for ever.
            if self.size > furthest and (self.resumed or not furthest):
                failures, furthest = 0, self.size
            if not failure.may_pass or failures == (len(WAITS) if self._answered else _WAITS_UNANSWERED):
                raise failure
            wait, failures = max(WAITS[failures], failure.wait), failures + 1
            print(f"{mask_url(self.url)}: {failure}. Trying again in {wait:g} s.", file=sys.stderr, flush=True)
            time.sleep(wait)

    def _attempt(self) -> None:
        version = self._version.read_text() if self._version.exists() else None
        start = self.size if version or (self.pinned and version is not None) else 0
        headers = {"Range": f"bytes={start}-"} | ({"If-Range": version} if version else {}) if start else {}
        timeout = (CONNECT_SECONDS, STALL_SECONDS)
        with requests.get(self.url, headers=_HEADERS | headers, stream=True, timeout=timeout) as reply:
            self._answered = True
            self.content_type = reply.headers.get("Content-Type", "").lower()
            encoding = reply.headers.get("Content-Encoding", "identity").lower()
            # A host that calls a .gz file gzip-encoded means the file itself.
            decode = encoding != "identity" and not re.search(r"\.t?gz$", urlsplit(self.url).path)
            length = reply.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
            if reply.status_code in (206, 416):
                total = self._continued_size(reply, start, version)
                self.resumed = self.resumed or bool(start)
                if start == total:
                    return
            elif reply.status_code == 200:
                start, self.resumed = 0, False
                self.part.unlink(missing_ok=True)
                self._version.unlink(missing_ok=True)
                if not decode:
                    self._version.write_text(_version_of(reply))
            else:
                raise _refusal(reply)
            with self.part.open("ab") as out:
                self._copy(reply, out, start, total, None if decode else self.most)
            if decode:
                self._decode(encoding)
            else:
                self._confirm(total, reply.raw.chunked or bool(length))

    def _decode(self, encoding: str) -> None:
        """Unpack `part` in place. urllib3's own decoder would take a stream that is cut short for a whole one."""
        encoded_path = self.part.replace(self.part.with_name(".encoded"))
        try:
            if encoding not in ("gzip", "x-gzip"):
                raise TransferError(f"the host sent the unrequested Content-Encoding {encoding}", may_pass=False)
            with gzip.open(encoded_path) as stream, self.part.open("wb") as out:
                shutil.copyfileobj(stream, out)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self.part.unlink()
            raise TransferError("its gzip Content-Encoding is damaged or cut short") from error
        finally:
            encoded_path.unlink()

    def _continued_size(self, reply: requests.Response, start: int, version: str | None) -> int:
        """The size of the whole file, if the reply carries on where `part` stops, and with the same version."""
        found = _CONTENT_RANGE.fullmatch(reply.headers.get("Content-Range", ""))
        if found and int(found[1] or found[2]) == start and not (start and _version_of(reply) not in ("", version)):
            return int(found[2])
        self.part.unlink(missing_ok=True)
        raise TransferError("the host sent another part than was asked for")

    def _copy(self, reply: requests.Response, out: IO[bytes], start: int, total: int | None, limit: int | None) -> None:
        goal = min(filter(None, (total, limit)), default=None)
        name, interval = self.part.stem[-40:], 0.2 if sys.stderr.isatty() else 10
        with tqdm(desc=name, total=goal, initial=start, unit="B", unit_scale=True, mininterval=interval) as progress:
            size, mark, marked = start, start, time.monotonic()
            # read1 returns what has come, so a cut loses nothing.
            while size != limit and (block := reply.raw.read1(1 << 20, decode_content=False)):
                written = out.write(block[: limit and limit - size])
                out.flush()
                progress.update(written)
                size += written
                if size - mark >= _TRICKLE:
                    mark, marked = size, time.monotonic()
                elif time.monotonic() - marked > STALL_SECONDS:
                    raise TransferError("the host has all but stopped sending")

    def _confirm(self, total: int | None, has_end: bool) -> None:
        size = self.size
        if size in (total, self.most) or (total is None and has_end):
            return
        if total is not None:
            raise TransferError(f"{size:,} of {total:,} bytes came")
        # With no length given, a cut looks like the end. Asking again shows which it was.
        if size != self._unconfirmed:
            self._unconfirmed = size
            raise TransferError("the host gave no length, so the end is not certain")
