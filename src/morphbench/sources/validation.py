"""Checks that a download is a whole data file, for sources that no checksum of the whole file vouches for."""

import re
from pathlib import Path
from typing import IO

from morphbench.errors import UserError
from morphbench.sources.archives import DAMAGED, DECOMPRESS, Expansion, decompressor, is_archive, selected_members
from morphbench.sources.documents import BLOCK, WEB_PAGE

_HEAD_BYTES = 4096
_HTML_TAG = re.compile(r"<(html|head|body|form|input|script|meta|title|div|p|a|h1)[\s>]", re.IGNORECASE)
_JSON_ERROR = re.compile(r'\s*\{\s*"(error|errors|message|detail)"\s*:[^\n]*\}\s*\Z')
_BZIP2_END_MARK = f"{0x177245385090:048b}"


def _has_bzip2_end(file: IO[bytes]) -> bool:
    """The end mark is followed by a 32-bit checksum and up to 7 bits of padding. Unpacking a dump would take hours."""
    file.seek(-11, 2)
    return _BZIP2_END_MARK in f"{int.from_bytes(file.read()):088b}"


def _read_head(path: Path, name: str, is_prefix: bool) -> bytes:
    """Return the first unpacked bytes of the file. Unless `is_prefix`, raise one of `DAMAGED` if it is cut short."""
    with path.open("rb") as file:
        if not (opener := decompressor(name, file)):
            return file.read(_HEAD_BYTES)
        stream = opener(file)
        head = stream.read(_HEAD_BYTES)
        if is_prefix:
            return head
        if opener is DECOMPRESS[".bz2"]:
            if not _has_bzip2_end(file):
                raise EOFError("it has no end mark")
            return head
        expansion = Expansion(name, file.tell)
        while block := stream.read(BLOCK):
            expansion.add(len(block))
        return head


def _is_web_page(head: bytes, content_type: str) -> bool:
    text = head.decode(errors="ignore").replace("\0", "")
    is_labelled_html = (
        "html" in content_type and text.lstrip("\ufeff \t\r\n").startswith("<") and _HTML_TAG.search(text)
    )
    return bool(WEB_PAGE.match(text) or is_labelled_html or _JSON_ERROR.match(text))


def check_download(path: Path, url: str, name: str, content_type: str, is_prefix: bool) -> None:
    """Raise `UserError` if `path`, downloaded from `url` as `name`, is empty, a web page, or a damaged packed file."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    try:
        if head and not _is_web_page(head, content_type):
            head = _read_head(path, name, is_prefix)
            if not is_prefix and not name.endswith(".bz2") and (is_archive(name, False) or is_archive(str(path))):
                with path.open("rb") as file:
                    list(selected_members(url, file, [], ["*"]))
    except DAMAGED as error:
        raise UserError(f"{url} gives a packed file that is damaged or cut short ({error}).") from error
    if not head or _is_web_page(head, content_type):
        raise UserError(f"{url} gives {'a web page' if head else 'nothing'}, not data. Use the raw file's address.")
