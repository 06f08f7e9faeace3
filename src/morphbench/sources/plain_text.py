"""Corpora of lines: running text, WikiExtractor's output, and numbered sentences."""

import html
import re
from collections.abc import Iterator

from morphbench.sources.documents import Document
from morphbench.sources.tables import read_fields

_DOCUMENT_TAG = re.compile(r"<doc\s.*>\s*$|</doc>")
_INLINE_TAG = re.compile(r"</?[a-z][a-z0-9]*(\s[^<>]*)?/?>|__[A-Z]+__")
_ROW_NUMBER = re.compile(r"\d+\t")
_SAMPLE_LINES = 200


def read_wikiextractor(document: Document) -> Iterator[str]:
    """Yield the titles and paragraphs, without `<doc>` lines and the tags of links."""
    for line in document.lines(running_text=True):
        if not _DOCUMENT_TAG.match(line):
            yield _INLINE_TAG.sub("", html.unescape(line))


def read_plain_text(document: Document) -> Iterator[str]:
    """Yield the lines of a file with no `format`, less the row numbers or other columns of a table."""
    head_lines = document.head.split("\n", _SAMPLE_LINES)
    sample = list(filter(str.strip, document.substituted(head_lines[:-1] or head_lines)))
    if sample and "\t" in sample[0] and "text" in sample[0].casefold().strip().split("\t"):
        return (text for (text,) in read_fields(document, ["text"]))
    lines = document.lines(running_text=True)
    if not sample or not all(map(_ROW_NUMBER.match, sample)):
        return lines
    if all(line.strip().count("\t") > 1 for line in sample):
        raise document.error(
            "the file is a table with row numbers and several other columns. Set the source's "
            "`columns: {text: INDEX}`, `exclude` the file, or set `format: txt` to read all of it."
        )
    return (line[match.end() :] if (match := _ROW_NUMBER.match(line)) else line for line in lines)
