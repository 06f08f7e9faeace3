"""How well a segmenter agrees with gold segmentations."""

from morphbench.errors import UserError
from morphbench.morphology.segment_words import cuts_of
from morphbench.morphology.segmenter import Segmenter


def score_segmenter(model: Segmenter, gold: dict[str, list[tuple[str, ...]]]) -> list[tuple[str, float, int]]:
    """(metric, value, words). Boundaries are pooled over words, each against its closest alternative."""
    if not gold:
        raise UserError("There are no gold segmentations to score. Check the language's `segmentation.test`.")
    shared = total = exact = 0
    for morphs, alternatives in zip(model.segment(list(gold)), gold.values(), strict=True):
        found = set(cuts_of(morphs))
        choices = [set(cuts_of(alternative)) for alternative in alternatives]
        _, _, closest = min((len(found ^ cuts), -len(cuts), sorted(cuts)) for cuts in choices)
        shared += len(found.intersection(closest))
        total += len(found) + len(closest)
        exact += morphs in alternatives
    return [
        ("boundary_f1", 2 * shared / total if total else 1.0, len(gold)),
        ("word_accuracy", exact / len(gold), len(gold)),
    ]
