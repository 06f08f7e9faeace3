"""Entity spans, and the tagging schemes that write them."""

import re
from collections.abc import Iterable, Sequence

Span = tuple[int, int, str]
"""First token, one past the last, and type."""

_PREFIXED = re.compile(r"([BIMLUES])[-_](.+)")


def spans_of(tags: Sequence[str]) -> list[Span]:
    """The spans of IO, IOB1, IOB2, BILUO, IOBES or BMES tags. A tag with no prefix is read as IO."""
    spans: list[Span] = []
    is_open = False
    for at, tag in enumerate(tags):
        if tag == "O":
            is_open = False
            continue
        prefix, kind = match.groups() if (match := _PREFIXED.fullmatch(tag)) else ("I", tag)
        if is_open and prefix in "IMLE" and spans[-1][2] == kind:
            spans[-1] = (spans[-1][0], at + 1, kind)
        else:
            spans.append((at, at + 1, kind))
        is_open = prefix in "BIM"
    return spans


def iob2(spans: Iterable[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for start, stop, kind in spans:
        tags[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return tags


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Of spans that overlap, the one that starts first, and then the longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept
