"""A dataset's `labels`: which classes are kept, and under which names."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from morphbench.errors import UserError
from morphbench.sources.spans import Span


@dataclass
class Renaming:
    """With no `names`, every label stays as it is."""

    names: dict[str, str]
    seen: set[str] = field(default_factory=set)

    def name(self, *spellings: str) -> str | None:
        """The new name of a label, by the first of its spellings that is listed. None if it is not kept."""
        self.seen.update(spellings)
        if not self.names:
            return spellings[-1]
        return next((self.names[label] for label in spellings if label in self.names), None)

    def tags(self, tags: list[str]) -> list[str]:
        """A token cannot be dropped, so a tag that is not listed stays."""
        self.seen.update(tags)
        return [self.names.get(tag, tag) for tag in tags]

    def spans(self, spans: list[Span]) -> list[Span]:
        return [(start, stop, name) for start, stop, kind in spans if (name := self.name(kind))]

    def refuse_unmatched(self, place: str) -> None:
        """A misspelt key would take its class out of the dataset."""
        if not self.seen or not (unmatched := [key for key in self.names if key not in self.seen]):
            return
        key, unlisted = unmatched[0], self.seen - set(self.names)
        nearest = max(
            sorted(unlisted or self.seen), key=lambda label: SequenceMatcher(None, key.lower(), label.lower()).ratio()
        )
        hint = " YAML reads +1 and 01 as 1, unless they are in quotes." if key.isdecimal() else ""
        raise UserError(
            f"{place}: the key {key!r} of `labels` matches no label. The nearest is {nearest!r}. "
            f"Correct the key, or remove it.{hint}"
        )
