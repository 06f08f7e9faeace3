"""What a task stores, which is all that the statistics read."""

from pathlib import Path
from typing import Any

import numpy as np

from morphbench.errors import UserError
from morphbench.store import Stored

FORMAT = 1
MISSED = 40
"""An analogy's count of better candidates stops here. It is also the count of a question with no answer."""

Outcome = dict[str, Any]
"""The fields of `Outcomes` that one task has, before they are stored."""


class Outcomes(Stored):
    """What one model did on each test item: a question, a pair, a text, or a token of a tagged or modelled sentence."""

    about: dict[str, Any]
    """The dataset's `about`, and `format`."""
    units: np.ndarray
    """What is resampled for each item: its sentence, its text or, in two columns, an analogy's word pairs."""
    covered: np.ndarray
    counts: np.ndarray
    """The word's count in the corpus; for an analogy, the rarest word's."""
    gold: np.ndarray
    predicted: np.ndarray
    label_names: list[str]
    spans: np.ndarray
    """For each sentence: its right, predicted and gold entities."""
    losses: np.ndarray
    correct: np.ndarray
    ranks: np.ndarray
    """Candidates above the best answer (up to `MISSED`), candidates level with it, and answers among those."""
    lemma_ranks: np.ndarray
    all_candidates: np.ndarray
    sections: np.ndarray
    section_names: list[str]

    def __init__(self, folder: Path | str) -> None:
        super().__init__(folder)
        if (version := self.about.get("format")) != FORMAT:
            raise UserError(
                f"{folder} holds outcomes of format {version}, but this morphbench reads format {FORMAT}. "
                "Upgrade morphbench, or build the outcomes again."
            )
