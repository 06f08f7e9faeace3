"""The prose of a page of wikitext: what a reader sees outside boxes, tables, pictures and footnotes."""

import html
import re
from collections.abc import Collection, Iterator
from itertools import accumulate

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# MediaWiki takes these out before it parses, so a fault inside one spoils nothing around it.
_OPAQUE = re.compile(
    r"<(ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|mapframe|maplink|hiero|syntaxhighlight"
    r"|source|pre|templatedata|includeonly|table)(?=[\s/>])[^<>]*+>(?:(?<=/>)|(?:[^<]++|<(?!/?\1[\s>]))*+</\1\s*>)",
    re.DOTALL | re.IGNORECASE,
)
_TABLE_EDGE = re.compile(r"[\s:]*(\{\|)|\s*\|\}(?!\})")
_TAG = re.compile(r"</?(?:(br|p|div|li|dd|dt|hr|blockquote)\b|[a-z])[^<>]*+>", re.IGNORECASE)
_BREAK = "\u2028"
"""A tag's line break, which the parser must not take for one in the markup."""
_DEEPEST = 100
_MEDIA = re.compile(r":.*\.(jpe?g|png|gif|svg|tiff?|webp|og[agv]|webm|mp3|wav|mid|pdf|djvu)$", re.IGNORECASE)
_OTHER_WIKI = re.compile(r"([a-z]{2,3}(-[a-z]+)*|simple):")
_NUMBER_FORMAT = re.compile(r"[^\W\d]+:\s*([-+−]?\d[\d.,\s]*)")
_QUANTITY = re.compile(r"[-+−]?\d[\d.,/+ ]*")
_RANGE_WORD = re.compile(r"[-–x×±]|\+/-|(to|and|or|by|ile|ila|ve|до|и)(\(-\))?")
_UNIT = re.compile(
    r"([kcm]?m|mi|nmi|ft|in|yd)[23²³]?(/[hs])?|sq(mi|ft|km)|ha|acres?|[km]?g|t|lb|oz|m?[lL]|°?[CF]|mph|kn|[kM]W|hp"
    r"|[ксм]?м[23²³]?|к?г|га"
)
_WRAPPER = re.compile(r"nowrap|nobr|small|num|lang(-[\w-]+)?")
_QUOTES = re.compile(r"('{2,})")
_LEFT_OVER = re.compile(r"^[|!]|\{\{|\}\}|\[\[|\]\]")
_NOISE = re.compile(r"__[^\W\d]+__|\([\s,;:]*+\)|^[*#:;]+")


def _without_tables(text: str) -> str:
    kept, depth = [], 0
    for line in text.split("\n"):
        edge = _TABLE_EDGE.match(line)
        if edge and (edge[1] or depth):
            depth += 1 if edge[1] else -1
        elif depth and line.startswith("=="):
            # A template may close a table, and no table spans a heading.
            depth = 0
            kept.append(line)
        elif not depth:
            kept.append(line)
    return "\n".join(kept)


def _depth(text: str, brackets: str) -> int:
    steps = (1 if bracket == brackets[0] else -1 for bracket in re.findall(f"[{re.escape(brackets)}]", text))
    return max(accumulate(steps, lambda depth, step: max(0, depth + step), initial=0))


def _format_measure(name: str, template: Template, hidden: Collection[str]) -> str:
    """Return the quantity and unit of a `convert` or `val` template, or "" for another template.

    Each wiki has its own names for these, so a number followed by a unit symbol identifies one too.
    """
    parameters = [parameter for parameter in template.params if not parameter.showkey]
    is_known = name in ("convert", "cvt", "val")
    if not is_known and not _QUANTITY.fullmatch(str(parameters[0].value).strip()):
        return ""
    values = [_prose(parameter.value, hidden).strip() for parameter in parameters]
    end = 1
    while values[end + 1 :] and _RANGE_WORD.fullmatch(values[end]) and _QUANTITY.fullmatch(values[end + 1]):
        values[end] = values[end].removesuffix("(-)")
        end += 2
    units = [_prose(template.get(key).value, hidden).strip() for key in ("u", "ul") if template.has(key)]
    if units or name == "val":
        return " ".join(values[:end] + units)
    if not is_known and not (values[end:] and _UNIT.fullmatch(values[end])):
        return ""
    end += 1
    # A compound measure, such as 5 ft 3 in.
    while values[end + 1 :] and _QUANTITY.fullmatch(values[end]) and _UNIT.fullmatch(values[end + 1]):
        end += 2
    return " ".join(values[:end])


def _template(template: Template, hidden: Collection[str]) -> str:
    """A dump does not expand templates. Those that only format a number or a phrase leave it."""
    name = _prose(template.name, hidden).strip().lower()
    # `formatnum` has a name of its own in each language.
    if number := _NUMBER_FORMAT.fullmatch(name):
        return number[1]
    values = [parameter.value for parameter in template.params if not parameter.showkey]
    if values and (measure := _format_measure(name, template, hidden)):
        return measure
    if _WRAPPER.fullmatch(name):
        return "".join(_prose(value, hidden) for value in (values[1:2] if name == "lang" else values[:1]))
    return ""


def _link(link: Wikilink, hidden: Collection[str]) -> str:
    target = str(link.title).strip()
    prefix, colon, _ = target.partition(":")
    if (colon and prefix.strip().casefold() in hidden) or _MEDIA.search(target):
        return ""
    if link.text:
        return _prose(link.text, hidden)
    return "" if _OTHER_WIKI.match(target) else _prose(link.title, hidden).lstrip(":")


def _node(node: Node, hidden: Collection[str]) -> str:
    match node:
        case Text() | HTMLEntity():
            return str(node)
        case Wikilink():
            return _link(node, hidden)
        case Template():
            return _template(node, hidden)
        case Heading() | ExternalLink() if node.title:
            return _prose(node.title, hidden)
        case Tag():
            return _BREAK
    return ""


def _prose(code: Wikicode, hidden: Collection[str]) -> str:
    return "".join([_node(node, hidden) for node in code.nodes])


def _without_emphasis(line: str) -> str:
    """Two apostrophes are italics and three bold, but one more before a suffix is a letter: `'''Van''''da`."""
    parts = _QUOTES.split(line)
    runs = list(map(len, parts[1::2]))
    spare = runs.index(3) if 3 in runs and runs.count(2) % 2 and (runs.count(3) + runs.count(4)) % 2 else None
    parts[1::2] = ["'" if size == 4 or size > 5 or at == spare else "" for at, size in enumerate(runs)]
    return "".join(parts)


def paragraphs_of(wikitext: str, namespaces: Collection[str]) -> Iterator[str]:
    """`namespaces` are the wiki's own names, in small letters, for files, categories and the like."""
    hidden = {*namespaces, "file", "image", "category"}
    text = _without_tables(_OPAQUE.sub("", _COMMENT.sub("", wikitext)))
    text = _TAG.sub(lambda tag: _BREAK if tag[1] else "", text).replace("<", "&lt;")
    # The parser reads to the end of the page for each bracket that is left open.
    if max(_depth(text, "{}"), _depth(text, "[]")) > _DEEPEST:
        text = "\n".join(line for line in text.split("\n") if "{" not in line and "[" not in line)
    # Emphasis is often left open, and the parser would then give up on all that encloses it.
    for line in _prose(mwparserfromhell.parse(text, skip_style_tags=True), hidden).splitlines():
        if not _LEFT_OVER.search(line := line.strip()):
            words = html.unescape(_NOISE.sub("", _without_emphasis(line))).split()
            if any(map(str.isalnum, "".join(words))):
                yield " ".join(words)
