"""Segmentation without gold data: Morfessor Baseline learns the morphs, and a unigram search applies them."""

import math
import random
from collections import Counter
from collections.abc import Sequence

MAX_EPOCHS = 5
_UNSEEN_LETTER_COST = 3.0
"""In nats, about what it takes to spell one letter of a morph that the lexicon lacks."""


def train_morfessor(words: Sequence[str]) -> dict[str, int]:
    """The learned morphs with their counts. Each word counts once, or frequent words would stay whole."""
    import morfessor

    model = morfessor.BaselineModel()
    model.load_data((1, word) for word in words)
    # Morfessor takes its shuffling and its progress bar from module state.
    state, progress = random.getstate(), morfessor.utils.show_progress_bar
    random.seed(0)
    morfessor.utils.show_progress_bar = False
    try:
        model.train_batch(max_epochs=MAX_EPOCHS)
    finally:
        random.setstate(state)
        morfessor.utils.show_progress_bar = progress
    return dict(Counter(morph for word in words for morph in model.segment(word)))


def morfessor_cuts(morph_counts: dict[str, int], words: Sequence[str]) -> list[list[int]]:
    """The cuts of each word's most probable sequence of morphs."""
    log_total = math.log(sum(morph_counts.values()))
    costs = {morph: log_total - math.log(count) for morph, count in morph_counts.items()}
    return [_cheapest_cuts(word, costs, log_total) for word in words]


def _cheapest_cuts(word: str, costs: dict[str, float], new_morph_cost: float) -> list[int]:
    best, previous = [0.0] + [math.inf] * len(word), [0] * (len(word) + 1)
    for end in range(1, len(word) + 1):
        for start in range(end):
            cost = best[start] + costs.get(word[start:end], new_morph_cost + _UNSEEN_LETTER_COST * (end - start))
            if cost < best[end]:
                best[end], previous[end] = cost, start
    cuts, at = [], previous[-1]
    while at:
        cuts.append(at)
        at = previous[at]
    return cuts[::-1]
