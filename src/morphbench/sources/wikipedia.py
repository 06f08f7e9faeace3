"""MediaWiki's XML dumps, a page at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from morphbench.sources import limits
from morphbench.sources.documents import Document
from morphbench.sources.wikitext import paragraphs_of


class Page(NamedTuple):
    text: str
    is_article: bool
    """It is no redirect, and no page about the wiki itself."""
    namespaces: frozenset[str]


def _elements(document: Document) -> Iterator[Element]:
    """Each whole child of the root that ends within the source's `max_bytes` of XML."""
    parser: Any = XMLPullParser(("start", "end"))
    most, read, unfinished = document.source.max_bytes, 0, 0
    open_elements: list[Element] = []
    for block in document.blocks():
        data = block.encode()[: most and most - read]
        read, unfinished = read + len(data), unfinished + len(data)
        parser.feed(data.decode(errors="ignore"))
        for event, element in parser.read_events():
            if event == "start":
                open_elements.append(element)
                continue
            open_elements.pop()
            if len(open_elements) == 1:
                yield element
                open_elements[0].remove(element)
                unfinished = 0
        if read == most:
            return
        if unfinished > limits.MAX_PAGE:
            raise document.error(f"a page has over {limits.MAX_PAGE:,} bytes. Use a `pages-articles` dump.")
    # A sample that stops between two pages has lost no part of one.
    if len(open_elements) > 1:
        raise document.error(
            f"the dump is cut short inside a page. Fetch it again, or use its whole pages with `max_bytes: {read}`."
        )


def read_pages(document: Document) -> Iterator[Page]:
    namespaces: frozenset[str] = frozenset()
    try:
        for element in _elements(document):
            if element.tag.endswith("siteinfo"):
                namespaces = frozenset(n.text.casefold() for n in element.iterfind(".//{*}namespace") if n.text)
            elif texts := element.findall("{*}revision/{*}text"):
                text = texts[-1].text or ""
                redirects = element.find("{*}redirect") is not None or text[:9].upper() == "#REDIRECT"
                yield Page(text, element.findtext("{*}ns", "0").strip() == "0" and not redirects, namespaces)
    except ParseError as error:
        raise document.error(f"the XML is damaged ({error}). Fetch the dump again.", error.position[0]) from error


def read_wikipedia(document: Document) -> Iterator[str]:
    """The paragraphs of the articles."""
    for page in read_pages(document):
        if page.is_article:
            yield from document.substituted(paragraphs_of(page.text, page.namespaces))
