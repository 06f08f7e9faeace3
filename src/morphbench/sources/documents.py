"""The documents of a source: files, compressed or not, and the members of archives, as text."""

import codecs
import io
import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

import webencodings

from morphbench.errors import UserError
from morphbench.sources import limits
from morphbench.sources.archives import (
    DAMAGED,
    DECOMPRESS,
    Expansion,
    decompressor,
    is_archive,
    matcher,
    selected_members,
    selector,
)
from morphbench.sources.source import Source

BLOCK = 1 << 20
WEB_PAGE = re.compile(
    r"\ufeff?(\s*+<(\?xml|!--)[^>]*+>)*+\s*+<(!doctype html|html)[\s>]|version https://git-lfs\.", re.IGNORECASE
)
"""What a host sends in place of a file: a page of HTML, or a Git LFS pointer."""

_SUFFIXES = {name: name for name in ("csv", "tsv", "conllu", "vec", "bin")} | dict.fromkeys(
    ("jsonl", "jsonlines", "ndjson", "json"), "jsonl"
)
_SUFFIXES["conllup"] = "conllu"
_OPENINGS = {
    "wikipedia": re.compile(r"(\s*<\?xml[^>]*>)?\s*<mediawiki[\s>]"),
    "tei": re.compile(
        r"(?s)(?>\s*+(<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(\[.*?\]\s*)?>))*+\s*+<(tei:)?(TEI(\.2)?|teiCorpus)[\s>]"
    ),
    "wikiextractor": re.compile(r"\s*+<doc id="),
    "conllu": re.compile(
        r"(\s*+#(?!\s*global\.columns)[^\r\n]*+)*+\s*+"
        r"(#\s*global\.columns\s*=|1(-\d+)?(\t[^\t\r\n]+){5}\t(\d+|_)(\t[^\t\r\n]+){3}\s*(\n|$))"
    ),
    "jsonl": re.compile(r'\s*\{\s*"[^"\n]*"\s*:'),
}
_UNREAD = {
    **dict.fromkeys(("xlsx", "xls", "ods", "parquet"), "Save it as CSV in UTF-8."),
    **dict.fromkeys(("docx", "doc", "odt", "rtf", "pdf"), "Save it as plain text in UTF-8, or `exclude` it."),
    **dict.fromkeys(("rar", "7z", "zst", "zip", "tar", "tgz"), "Unpack it first."),
    **dict.fromkeys(
        ("pkl", "pickle", "model", "kv", "pt", "npy", "npz"),
        "A pickle can run code, so none is opened. Save vectors with gensim's `save_word2vec_format`.",
    ),
}
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


class _Unpacked(io.RawIOBase):
    def __init__(self, stream: IO[bytes], expansion: Expansion) -> None:
        self._stream, self._expansion = stream, expansion

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._expansion.add(len(data))
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class Document:
    """One file. It can be read once, and only until the next document is asked for."""

    name: str
    stream: IO[bytes]
    source: Source
    expansion: Expansion

    @cached_property
    def path(self) -> PurePosixPath:
        """The name without a compression suffix."""
        path = PurePosixPath(self.name)
        return path.with_suffix("") if path.suffix.lower() in DECOMPRESS else path

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower().lstrip(".")

    @cached_property
    def format(self) -> str:
        """The source's `format`, or else what the suffix says, or else what the text's opening shows."""
        if not self.source.format and self.suffix == "tsv" and self.head.startswith("# global.columns"):
            return "conllu"
        if named := self.source.format or _SUFFIXES.get(self.suffix):
            return named
        return next((name for name, opening in _OPENINGS.items() if opening.match(self.head)), "txt")

    def with_source(self, source: Source) -> Document:
        """Return this document under other reading options, at the same position of its stream."""
        document = replace(self, source=source)
        vars(document).update(head=self.head, _decoded=self._decoded)
        return document

    def error(self, problem: str, line: int | None = None) -> UserError:
        return UserError(f"{self.name}{'' if line is None else f', line {line}'}: {problem}")

    def check_sentence(self, rows: int, form: str, line: int | None) -> None:
        """Refuse a token, or a sentence of `rows` tokens, that is past its limit."""
        if len(form) > limits.MAX_FORM:
            raise self.error(f"a token has over {limits.MAX_FORM:,} characters. Shorten or remove it.", line)
        if rows > limits.MAX_ROWS:
            raise self.error(f"a sentence has over {limits.MAX_ROWS:,} tokens. End each with a blank line.", line)

    def unpacked(self) -> Any:
        opener = decompressor(self.name, self.stream)
        return io.BufferedReader(_Unpacked(opener(self.stream), self.expansion)) if opener else self.stream

    @cached_property
    def _decoded(self) -> Iterator[str]:
        return self._decode()

    def _decode(self) -> Iterator[str]:
        encoding, line = webencodings.Encoding(self.source.encoding, codecs.lookup(self.source.encoding)), 1
        try:
            chunks = iter(partial(self.unpacked().read, BLOCK), b"")
            for block in webencodings.iter_decode(chunks, encoding, "strict")[0]:
                line += block.count("\n")
                yield block
        except UnicodeDecodeError as error:
            raise self.error(
                f"the text is not {self.source.encoding}. Set this source's `encoding` (such as cp1251 or "
                "cp1254), or save the file as UTF-8.",
                line + error.object.count(b"\n", 0, error.start),
            ) from error
        except DAMAGED as error:
            raise self.error(f"the file is damaged or cut short ({error}). Fetch it again.") from error

    @cached_property
    def head(self) -> str:
        """The first of `blocks`. Looking at it uses nothing up."""
        if not self.source.format and self.suffix in _UNREAD:
            raise self.error(f"a .{self.suffix} file is not read. {_UNREAD[self.suffix]}")
        head = next(self._decoded, "")
        if WEB_PAGE.match(head):
            raise self.error("this is a web page or a Git LFS pointer, not data. Download the raw file instead.")
        # Read as UTF-8, UTF-16 has a NUL beside each space, and is often valid otherwise.
        if head.count("\0") > 1 + len(head) / 50:
            raise self.error("this is not text. If it is UTF-16, set this source's `encoding` to utf-16-le.")
        return head

    def blocks(self) -> Iterator[str]:
        """The decoded text, in pieces of bounded size, with line ends as stored."""
        return chain([self.head], self._decoded)

    def text(self) -> str:
        """The whole text, with line ends as stored."""
        blocks, size = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (size := size + len(block)) > limits.MAX_RECORD:
                raise self.error(f"the document has over {limits.MAX_RECORD:,} characters. Split it.")
        return "".join(blocks)

    def lines(self, running_text: bool = False) -> Iterator[str]:
        """Lines without their ends, after the source's `substitute`. Only CR and LF end a line.

        A long line of `running_text` comes in several pieces, cut at spaces.
        """
        return self.substituted(self._lines(running_text))

    def substituted(self, lines: Iterable[str]) -> Iterator[str]:
        substitutions = [(re.compile(old), new) for old, new in self.source.substitute.items()]
        for line in lines:
            for pattern, replacement in substitutions:
                line = pattern.sub(replacement, line)
            yield line

    def _lines(self, running_text: bool) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        rest, number = "", 1
        for block in self.blocks():
            # Where files were joined, each one's byte-order mark starts a line.
            first, *lines = newlines.decode(block).replace("\n\ufeff", "\n").split("\n")
            rest += first
            if len(rest) > limits.MAX_RECORD:
                raise self.error(f"the line has over {limits.MAX_RECORD:,} characters. Check its `format`.", number)
            if lines:
                yield rest
                rest, number = lines.pop(), number + len(lines) + 1
                yield from lines
            if running_text and len(rest) > BLOCK:
                *whole, rest = cut_at_spaces(rest)
                yield from whole
        if rest:
            yield rest


def cut_at_spaces(text: str) -> Iterator[str]:
    """Pieces of at most `BLOCK` characters."""
    start = 0
    while len(text) - start > BLOCK:
        space = _LAST_SPACE.match(text, start, start + BLOCK)
        stop = space.end() if space else start + BLOCK
        yield text[start:stop]
        start = stop
    yield text[start:]


def selected_files(source: Source) -> Iterator[tuple[str, bool]]:
    """Those of a source's files that are read, each with whether it is an archive."""
    alone = len(source.paths) == 1
    is_selected, is_excluded = selector(source.members, source.exclude), matcher(source.exclude)
    for path in source.paths:
        # An address need not end in .zip. But a spreadsheet is a zip too, and so is many a stray file in a folder.
        suffix = Path(path).suffix.lower().lstrip(".")
        packed = is_archive(path, look_inside=not suffix or (alone and suffix not in _UNREAD))
        # `members` is about what an archive holds, and a file named by itself is never clutter.
        if packed:
            wanted = alone or selector([], source.exclude)(path)
        else:
            wanted = not is_excluded(path) if alone else is_selected(path)
        if wanted:
            yield path, packed


def _documents(source: Source) -> Iterator[Document]:
    for path, packed in selected_files(source):
        try:
            file = Path(path).open("rb")  # noqa: SIM115
        except OSError as error:
            raise UserError(f"{path} cannot be opened: {error.strerror}.") from error
        with file:
            expansion = Expansion(path, file.tell)
            if packed:
                for name, member in selected_members(path, file, source.members, source.exclude):
                    yield Document(f"{path}/{name}", member, source, expansion)
            else:
                yield Document(path, file, source, expansion)


def documents(sources: Iterable[Source]) -> Generator[Document]:
    for source in sources:
        found = False
        for document in _documents(source):
            found = True
            yield document
        if not found:
            raise UserError(f"{source.paths[0]}: no file is left to read. Check `members` and `exclude`.")
