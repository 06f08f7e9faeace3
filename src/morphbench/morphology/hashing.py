"""Hashes of strings and features that are the same in every process."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.ragged import offsets_of

WEIGHTS = 1 << 20
"""Features share a table of this many weights."""


class Letters(NamedTuple):
    """Strings as code points: string `i` is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: np.ndarray
    offsets: np.ndarray


def letters(strings: Sequence[str], marks: dict[str, str]) -> Letters:
    """Optional `marks` are dropped, so that both spellings of a word hash alike."""
    text = "".join(strings)
    for marked, plain in marks.items():
        text = text.replace(marked, plain)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return Letters(codes, offsets_of(map(len, strings)))


@inlined
def mix(first: int, second: int) -> int:
    mixed = (first ^ (first >> 29)) * 0x2545F4914F6CDD1D + second
    return mixed * 0x5851F42D4C957F2D + 1


@inlined
def slot(template: int, first: int, second: int) -> int:
    """Where the weight of a feature of two values lies."""
    return (mix(first + template * 0x14057B7EF767814F, second) >> 40) & (WEIGHTS - 1)


@inlined
def fill_slots(slots: np.ndarray, first_template: int, pairs: tuple[tuple[int, int], ...]) -> None:
    for at in range(len(pairs)):
        slots[at] = slot(first_template + at, pairs[at][0], pairs[at][1])


@inlined
def extend(value: int, codes: np.ndarray, start: int, end: int) -> int:
    """The hash of a string that hashes to `value` (0 if empty), followed by `codes[start:end]`."""
    for at in range(start, end):
        value = mix(value, codes[at])
    return value


@kernel
def row_hashes(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(hashes)):
        hashes[row] = extend(0, codes, offsets[row], offsets[row + 1])
    return hashes


def string_hashes(strings: Sequence[str], marks: dict[str, str]) -> np.ndarray:
    return row_hashes(*letters(strings, marks))
