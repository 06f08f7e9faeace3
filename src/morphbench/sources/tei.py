"""The running text of TEI XML, as a stream of paragraphs."""

import html
from collections.abc import Iterator
from xml.parsers import expat

from morphbench.sources import limits
from morphbench.sources.documents import Document

_PARAGRAPHS = {"p", "ab", "head", "l", "lg", "div", "item", "cell", "u", "speaker", "stage", "trailer", "label", "text"}
_SKIPPED = {"teiHeader", "note", "fw", "del", "rdg", "figDesc", "desc", "formula", "fs", "spanGrp", "linkGrp"}
_SEPARATORS = {"lb", "pb", "cb", "gap", "space", "s", "w", "pc"}


class _TextCollector:
    """Expat handlers that collect the paragraphs inside `<text>`."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.fragments: list[str] = []
        self._stack: list[tuple[str, bool]] = [("", False)]
        """Each open element's name, and whether its text is collected."""
        self._has_choice = False
        self._joins_next_text = False

    def start_element(self, qualified_name: str, attributes: dict[str, str]) -> None:
        name = qualified_name.rpartition(":")[2]
        parent, is_collected = self._stack[-1]
        is_collected = (is_collected or (name == "text" and parent.startswith(("TEI", "tei")))) and name not in _SKIPPED
        # The children of `<choice>` are alternative spellings of one passage, of which the first is read.
        if parent == "choice":
            is_collected = is_collected and not self._has_choice
        self._stack.append((name, is_collected))
        if name == "choice":
            self._has_choice = False
        if is_collected and attributes.get("break") == "no":
            self.fragments = ["".join(self.fragments).rstrip().removesuffix("-")]
            self._joins_next_text = True
        elif is_collected:
            self._add_boundary(name)

    def end_element(self, qualified_name: str) -> None:
        name, is_collected = self._stack.pop()
        if self._stack[-1][0] == "choice":
            self._has_choice = True
        if is_collected and (name in _PARAGRAPHS or not self._joins_next_text):
            self._add_boundary(name)

    def add_text(self, text: str) -> None:
        name, is_collected = self._stack[-1]
        if self._joins_next_text:
            text = text.lstrip()
        if text and is_collected and name != "choice":
            self.fragments.append(text)
            self._joins_next_text = False

    def _add_boundary(self, name: str) -> None:
        if name in _PARAGRAPHS:
            self.paragraphs.append(" ".join("".join(self.fragments).split()))
            self.fragments = []
        elif name in _SEPARATORS:
            self.fragments.append(" ")


def read_tei(document: Document) -> Iterator[str]:
    """Yield the paragraphs, headings and verse lines, without the header, notes and page furniture."""
    collector = _TextCollector()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = collector.start_element
    parser.EndElementHandler = collector.end_element
    parser.CharacterDataHandler = collector.add_text
    # An external DTD is never loaded. The entities that it would declare are HTML's.
    parser.SkippedEntityHandler = lambda name, _: collector.add_text(html.unescape(f"&{name};"))
    try:
        for block in document.blocks():
            parser.Parse(block, False)
            yield from document.substituted(filter(None, collector.paragraphs))
            collector.paragraphs.clear()
            if sum(map(len, collector.fragments)) > limits.MAX_RECORD:
                raise document.error(f"a paragraph has over {limits.MAX_RECORD:,} characters. Split it.")
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise document.error(f"the XML is damaged ({error}). Correct or `exclude` the file.", error.lineno) from error
    yield from document.substituted(filter(None, collector.paragraphs))
