"""What a reader must see beside a dataset's scores."""

from morphbench.datasets.overlap import CHECKED, IN_CORPUS, IN_TRAINING
from morphbench.report.findings import MIN_COVERAGE, Board

_LARGE_OVERLAP = 0.1
_OVERLAP_LABELS = {IN_CORPUS: "the corpus", IN_TRAINING: "the training set"}


def describe_overlaps(board: Board) -> list[str]:
    notes = board.about["notes"]
    shares = {label: notes.get(key, 0) / (notes.get(CHECKED) or 1) for key, label in _OVERLAP_LABELS.items()}
    return [
        f"{share:.0%} of its test sentences are in {label}"
        for label, share in shares.items()
        if share >= _LARGE_OVERLAP
    ]


def describe_low_coverage(code: str, board: Board) -> list[str]:
    if not board.uncovered:
        return []
    names = ", ".join(board.uncovered)
    return [f"On {code} {board.name}, these cover under {MIN_COVERAGE:.0%} of the items and cannot be best: {names}."]
