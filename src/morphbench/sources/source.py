"""Where data comes from, as jobs see it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Source:
    """Local files and how to read them. `config.study.SourceConfig` describes the options."""

    paths: list[str]
    members: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    format: str | None = None
    encoding: str = "utf-8"
    max_bytes: int | None = None
    text: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    quotes: bool = True
    substitute: dict[str, str] = field(default_factory=dict)


def sources_of(settings: list[dict[str, Any]]) -> list[Source]:
    return [Source(**entry) for entry in settings]
