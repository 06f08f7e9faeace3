"""Which examples a model learns from, is chosen on and is tested on."""

from collections import Counter, defaultdict

import numpy as np

from morphbench.datasets.dataset import DEV, TEST, TRAIN, UNUSED
from morphbench.datasets.labelled import Example
from morphbench.errors import UserError
from morphbench.spelling import Spelling
from morphbench.tokenise import sentence_hash

CROSS_VALIDATE_BELOW = 2000
FOLDS = 5
_DEV_SHARE = 8
"""One in this many of the examples left for training goes to a missing dev set."""


def _distinct(examples: list[Example], spelling: Spelling, notes: Counter[str]) -> list[Example]:
    """One of each text, with its commonest labels, shuffled by its hash: the files' order does not matter."""
    copies = defaultdict(list)
    for example in examples:
        copies[sentence_hash(example.forms, spelling)].append(example)
    notes["dropped: repeats"] += len(examples) - len(copies)
    chosen = []
    for _, same in sorted(copies.items()):
        votes = Counter(example.labels for example in same)
        chosen.append(min(same, key=lambda example: (-votes[example.labels], example)))
    return chosen


def _own_split(size: int) -> np.ndarray:
    fold_of = np.arange(size) % FOLDS
    folds = range(FOLDS if size < CROSS_VALIDATE_BELOW else 1)
    return np.array([np.where(fold_of == fold, TEST, TRAIN) for fold in folds], np.int8)


def split(
    parts: dict[str, list[Example]], spelling: Spelling, max_train: int | None, notes: Counter[str]
) -> tuple[list[Example], np.ndarray]:
    """The examples that are used, and their role in each fold."""
    train, dev, test = parts["source"] + parts["train"], parts["dev"], parts["test"]
    if dev and test:
        train = sorted(train, key=lambda example: sentence_hash(example.forms, spelling))
    else:
        train = _distinct(train, spelling, notes)
    roles = np.full((1, len(train)), TRAIN, np.int8) if test else _own_split(len(train))
    for fold in roles:
        if not dev:
            fold[np.flatnonzero(fold == TRAIN)[::_DEV_SHARE]] = DEV
        if max_train:
            fold[np.flatnonzero(fold == TRAIN)[max_train:]] = UNUSED
    given = np.array([DEV] * len(dev) + [TEST] * len(test), np.int8)
    roles = np.concatenate([roles, np.tile(given, (len(roles), 1))], axis=1)
    if not all((roles == role).any(axis=1).all() for role in (TRAIN, DEV, TEST)):
        raise UserError(f"{roles.shape[1]} distinct examples are too few to train, tune and test on.")
    used = (roles != UNUSED).any(axis=0)
    notes["not used: over `max_train`"] += int((~used).sum())
    return [example for example, use in zip(train + dev + test, used, strict=True) if use], roles[:, used]
