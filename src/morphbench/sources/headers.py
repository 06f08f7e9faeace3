"""Column resolution for every reader: a source's `columns` has priority, and the header decides the other roles."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from morphbench.sources.documents import Document
from morphbench.sources.source import Source
from morphbench.spelling import clean

Roles = Mapping[str, Sequence[str]]
"""For each role, regular expressions for its normalised column name, in descending priority."""

WORD_NAMES = r"(token|word|form|wordform|word form)s?"
INDEX_NAMES = r"|(pair |row |q)?(id|idx|index|no|nr|number)|unnamed \d+"
_MAX_NAME_LENGTH = 100


def fold_name(name: str) -> str:
    """Return `name` without differences of case or spacing. The Turkish dotted and dotless i compare equal."""
    return " ".join(unicodedata.normalize("NFKC", clean(name)).split()).replace("İ", "i").casefold().replace("ı", "i")


@lru_cache(maxsize=1024)
def normalise_name(name: str) -> str:
    """Return the folded `name` with one space for each run of punctuation, as the patterns of `Roles` expect."""
    return re.sub(r"[\W_]+", " ", fold_name(name)).strip()


def add_columns(source: Source, **selectors: str | None) -> Source:
    """Return `source` with the `selectors` that are set added to its `columns`."""
    return replace(source, columns={role: value for role, value in selectors.items() if value} | source.columns)


def _match_role(selector: str | None, patterns: Sequence[str], header: Sequence[str]) -> list[int]:
    if selector is not None and selector.isdecimal():
        return [int(selector) - 1]
    if selector is not None:
        exact_matches = [index for index, name in enumerate(header) if name == selector]
        return exact_matches or [index for index, name in enumerate(header) if fold_name(name) == fold_name(selector)]
    names = [normalise_name(name[:_MAX_NAME_LENGTH]) for name in header]
    for pattern in patterns:
        if matches := [index for index, name in enumerate(names) if re.fullmatch(pattern, name)]:
            return matches
    return []


def find_named_roles(document: Document, cells: Sequence[str], roles: Roles) -> set[str]:
    """Return the `roles` whose column name is among `cells`. A role selected by index counts under its usual name."""
    names = {role: selector for role, selector in document.source.columns.items() if not selector.isdecimal()}
    return {role for role, patterns in roles.items() if _match_role(names.get(role), patterns, cells)}


def resolve_columns(document: Document, header: Sequence[str], roles: Roles, line: int | None = None) -> dict[str, int]:
    """Return the index from 0 of each of the `roles` that the source's `columns` or `header` identifies.

    `header` is empty for a file that has none. Raise UserError if `columns` has an unknown role or an absent name,
    or if several columns match one role.
    """
    selectors = document.source.columns
    if unknown_roles := [role for role in selectors if role not in roles]:
        raise document.error(f"unknown role {unknown_roles[0]!r} in `columns`; expected one of: {', '.join(roles)}.")
    indices: dict[str, int] = {}
    for role in sorted(roles, key=lambda role: role not in selectors):
        matches = _match_role(selectors.get(role), roles[role], header)
        if role not in selectors:
            matches = [index for index in matches if index not in indices.values()]
        elif not matches:
            raise document.error(
                f"no header has the column {selectors[role]!r} for the role `{role}`; the columns are "
                f"{list(header)[:20] or 'unnamed'}. Correct `columns`, or give an index from 1.",
                line,
            )
        if len(matches) > 1:
            raise document.error(describe_ambiguity(role, matches, header), line)
        if matches:
            indices[role] = matches[0]
    return indices


def describe_ambiguity(role: str, candidates: Sequence[int], header: Sequence[str] = ()) -> str:
    """Return the error message for a `role` that has no candidate column, or several."""
    if not candidates:
        return f"no column is identified as `{role}`. Set the source's `columns: {{{role}: NAME or INDEX}}`."
    names = ", ".join(f"{index + 1} ({header[index]!r})" if header[index:] else str(index + 1) for index in candidates)
    return (
        f"the `{role}` column is ambiguous: it could be column {names}. "
        f"Set the source's `columns`, such as `columns: {{{role}: {candidates[-1] + 1}}}`."
    )


def list_unassigned_columns(header: Sequence[str], indices: Mapping[str, int]) -> list[int]:
    """Return the indices of the columns of `header` that have no role and are no row index."""
    return [
        index
        for index, name in enumerate(header)
        if index not in indices.values() and not re.fullmatch(INDEX_NAMES, normalise_name(name))
    ]
