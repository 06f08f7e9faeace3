"""Folders of plain arrays and JSON: how every stage stores its result. Nothing is pickled."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.atomic import replace_atomically
from morphbench.errors import UserError


def write_json(path: Path, value: Any) -> None:
    """Whole or not at all: jobs read each other's records while they run."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def save(folder: Path, **fields: Any) -> None:
    """Write each array as NAME.npy, and anything else as NAME.json."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in fields.items():
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", value, allow_pickle=False)
        else:
            write_json(folder / f"{name}.json", value)


@contextmanager
def appending(path: Path, dtype: type, *shape: int) -> Iterator[Callable[[np.ndarray], object]]:
    """Write an array in parts. Through a memory map, a full disk would be a crash with no message."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        yield lambda part: file.write(np.ascontiguousarray(part, dtype).data)


class MissingFieldError(UserError, AttributeError):
    """A stored field's file does not exist."""


class Stored:
    """A folder written by `save`. Each field is read when first used, and arrays are memory-mapped.

    A subclass documents its fields as annotations.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).absolute()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "folder":
            raise AttributeError(name)
        array, text = self.folder / f"{name}.npy", self.folder / f"{name}.json"
        if not (array.exists() or text.exists()):
            raise MissingFieldError(f"{self.folder} holds no {name}.npy or {name}.json. Copy or build it again.")
        try:
            value = np.asarray(np.load(array, mmap_mode="r")) if array.exists() else read_json(text)
        except (ValueError, EOFError) as error:
            raise UserError(f"{self.folder}: {name} is damaged ({error}). Copy or build it again.") from error
        setattr(self, name, value)
        return value
