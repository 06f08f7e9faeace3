"""Validation of span tags, and their conversion to one notation: `O` or `MARK-TYPE`."""

import re
from collections.abc import Collection, Mapping, Sequence

from morphbench.sources.documents import Document

UNTYPED = "ENTITY"
"""The type of the spans of a scheme that has marks only."""

_MARK = "(?P<mark>[BIMLUES])"
_TYPE = r"(?![BIMLUES]-|O$)(?P<type>\w+(?:[-./:&]\w+)*\$?)(?<!-[BIMLUES])"
_MARKED_NOTATIONS = [re.compile(pattern) for pattern in (f"{_MARK}[-_]{_TYPE}", f"{_TYPE}[-_]{_MARK}", _MARK)]
# A one-letter component, as in `X-PER` or `b-per`, is an unknown mark and no part of a type.
_UNMARKED_NOTATION = re.compile(r"(?P<type>[^\W\d_][^\W_]+(?:[-_/][^\W_]{2,})*)")


def _parse_tags(tags: Collection[str]) -> dict[str, str]:
    """Return the normalised form of those `tags` that follow the notation which fits most of them."""
    candidates = [
        {tag: match.groupdict() for tag in tags if tag != "O" and (match := notation.fullmatch(tag))}
        for notation in [*_MARKED_NOTATIONS, *([_UNMARKED_NOTATION] if "O" in tags else [])]
    ]
    # One marked tag shows that the unmarked ones are errors.
    parsed = max(candidates[:3], key=len) or candidates[-1]
    return {"O": "O"} | {tag: f"{parts.get('mark', 'I')}-{parts.get('type', UNTYPED)}" for tag, parts in parsed.items()}


def has_span_marks(tags: Collection[str]) -> bool:
    """Return whether `tags` are marked span tags, as opposed to parts of speech or words."""
    distinct = set(tags)
    for notation in _MARKED_NOTATIONS:
        matches = [notation.fullmatch(tag) for tag in distinct - {"O"}]
        marks = {match["mark"] for match in matches if match}
        if matches and all(matches) and ("O" in distinct or marks & {"B", "I"}):
            return True
    return False


def build_tag_mapping(document: Document, tag_lines: Mapping[str, int | None]) -> dict[str, str]:
    """Return the normalised form of each tag of `tag_lines`, which has its first line number if that is known."""
    mapping = _parse_tags(tag_lines)
    if invalid_tags := sorted(set(tag_lines) - set(mapping)):
        remedy = "Name each id with `labels: {0: O, 1: B-PER}`" if invalid_tags[0].isdecimal() else "Correct it"
        raise document.error(
            f"{invalid_tags[0]!r} is no entity tag of the file's scheme (IO, BIO, BIOES, BILOU or BMES, as in O, "
            f"B-LOC, LOC-B or B). {remedy}, or select the tags with the source's `columns: {{tag: NAME or INDEX}}`.",
            tag_lines[invalid_tags[0]],
        )
    spellings: dict[str, str] = {}
    for tag, normalised in sorted(mapping.items()):
        span_type = normalised[2:]
        if (other := spellings.setdefault(span_type.casefold(), span_type)) != span_type:
            raise document.error(f"the types {other!r} and {span_type!r} differ only in case. Use one.", tag_lines[tag])
    return mapping


def extract_attribute_tags(document: Document, cells: Sequence[str]) -> list[str]:
    """Return the span tags in `cells` of the form `SpaceAfter=No|name=B-PER`, or other `cells` unchanged."""
    if not any("=" in cell for cell in set(cells)):
        return list(cells)
    attributes = [dict(item.partition("=")[::2] for item in cell.split("|") if "=" in item) for cell in cells]
    columns = {key: [row.get(key, "O") for row in attributes] for key in sorted(set().union(*attributes))}
    keys = [key for key in columns if re.fullmatch("(?i)ner?|name|entity|namedentity|ner_?tag", key)]
    keys = keys or [key for key, tags in columns.items() if has_span_marks(tags) and "B" in {tag[:1] for tag in tags}]
    if len(keys) != 1:
        raise document.error(
            f"expected one attribute with entity tags, but found {len(keys)} among {list(columns)[:10]}. Select "
            "another column with the source's `columns: {tag: NAME or INDEX}`, or remove attributes with `substitute`."
        )
    return columns[keys[0]]
