"""The matrix at the end of an epoch, kept so that a long training that is killed does not start again."""

import hashlib
import shutil
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

INTERVAL = 300
"""The seconds of training that are worth a checkpoint."""


class Checkpoint:
    """A file named EPOCHS-SECONDS.npy, in a folder named for the training."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.earlier_seconds = folder, 0
        self._began = self._saved = time.monotonic()
        self._identity: Sequence[object] = ()

    @cached_property
    def _name(self) -> str:
        digest = hashlib.sha256()
        for part in self._identity:
            digest.update(part.data if isinstance(part, np.ndarray) else repr(part).encode())
        return digest.hexdigest()[:16]

    def restore(self, rows: np.ndarray, identity: Sequence[object]) -> int:
        """Fill `rows`, and return how many epochs they have had. `identity` is all that the training depends on."""
        self._identity, epochs = identity, 0
        if files := [file for file in self.folder.glob("*/*.npy") if file.parent.name == self._name]:
            epochs, self.earlier_seconds = map(int, files[0].stem.split("-"))
            rows[:] = np.load(files[0], mmap_mode="r")
            print(f"Resuming after epoch {epochs}.", flush=True)
        return epochs

    def is_due(self) -> bool:
        return time.monotonic() - self._saved >= INTERVAL

    def save(self, rows: np.ndarray, epochs: int) -> None:
        earlier, partial = list(self.folder.glob("*/*.npy")), self.folder / self._name / "partial"
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            np.save(file, rows)
        seconds = self.earlier_seconds + round(time.monotonic() - self._began)
        written = partial.replace(partial.with_name(f"{epochs}-{seconds}.npy"))
        for old in set(earlier) - {written}:
            old.unlink()
        self._saved = time.monotonic()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
