from itertools import permutations

import pytest

from morphbench.report import listings
from morphbench.report.claims import judge, parts_of, read_literature
from morphbench.report.entrants import Entrant
from morphbench.report.findings import Board, Comparison, Findings, Score

LITERATURE = read_literature()


def results(measures, error, examples=None, units=1000):
    """Findings with these scores, in which each difference is known to within `error`, a share of a perplexity."""
    boards, entrants = {}, {}
    for key, scores in measures.items():
        measure, scale = LITERATURE.measures[key], 12000 if key == "lm" else 1
        about = {"task": measure.task, "kind": measure.kind, "derived": False}
        board = boards.setdefault(key.split("-")[0], Board(key.split("-")[0], about))
        board.scores[measure.metric] = {name: Score(value, 0, 1, 1, 1, 3) for name, value in scores.items()}
        for name, other in permutations(scores, 2):
            gap = scores[name] - scores[other]
            verdict = "equivalent" if abs(gap) / scale + error < 0.01 else "undecided"
            if abs(gap) > error * scale:
                verdict = "better" if (gap > 0) != (key == "lm") else "worse"
            found = Comparison(gap, gap - error * scale, gap + error * scale, verdict, units)
            board.comparisons[measure.metric, name, other] = found
        entrants |= {name: Entrant(name, "", "", "", from_file=name == "<pretrained>") for name in scores}
    return Findings("xx", entrants, boards, corpus={"tokens": 1000}, examples=examples or {})


def judged(number, measures, error=0.002, **options):
    return judge(LITERATURE.claims[number - 1], LITERATURE, results(measures, error, **options))


PAPERS = {key: measure.figures for key, measure in LITERATURE.measures.items() if measure.task and measure.figures}
SIZES = {"sizes": {name: {"rows": rows} for name, rows in LITERATURE.measures["vocabulary"].figures.items()}}


def test_the_papers_own_figures_support_their_claims():
    verdicts = [judged(number, PAPERS, examples=SIZES).verdict for number in range(1, 12)]
    # The papers give no figures for a part of claim 6, or for claim 11.
    assert verdicts == [*["supported"] * 5, "partly supported", *["supported"] * 4, "not tested"]


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5, 6, 7, 10])
def test_the_reverse_of_the_papers_figures_contradicts_them(number):
    reverse = {key: {name: 2 * max(s.values()) - value for name, value in s.items()} for key, s in PAPERS.items()}
    assert judged(number, reverse, examples=SIZES).verdict == "contradicted"


@pytest.mark.parametrize("number", range(1, 11))
def test_wide_intervals_decide_nothing(number):
    assert judged(number, PAPERS, error=0.6, examples=SIZES).verdict == "undecided"


def test_a_claim_with_a_part_that_holds_and_one_that_fails_is_mixed():
    found = judged(8, PAPERS | {"ner": {"skipgram": 0.5, "fasttext": 0.6, "morph": 0.5, "morph-ng": 0.5}})
    assert found.verdict == "mixed"
    assert [trial.outcome for trials in found.trials for trial in trials] == ["holds", "holds", "fails"]


def test_far_behind_takes_more_than_a_real_difference():
    close = {name: 0.9 if value > 0.8 else 0.88 for name, value in PAPERS["topic"].items()}
    assert judged(5, {"topic": close}).verdict == "contradicted"


def test_a_large_vocabulary_spoils_the_claim_for_pieces():
    sizes = {"sizes": {"surface": {"rows": 100}, "sentencepiece": {"rows": 90}}}
    assert judged(4, PAPERS, examples=sizes).verdict == "mixed"


def test_scores_near_zero_are_no_evidence_of_equality():
    assert judged(2, {"semantic": dict.fromkeys(PAPERS["semantic"], 0.003)}).verdict == "undecided"
    assert judged(2, {"semantic": dict.fromkeys(PAPERS["semantic"], 0.3)}).verdict == "contradicted"


def test_what_the_study_lacks_is_named_and_earns_no_support():
    found = judged(9, {"pos": {"fasttext": 0.9, "morph": 0.8}})
    assert found.verdict == "partly supported"
    assert {"No score for `morph-ng`.", "No dataset for: Chunking, accuracy."} < set(found.notes)
    assert "another language" in found.notes[-1]


def test_bert_is_not_judged_against_small_corpus_vectors():
    found = judged(10, {"pos": {"bert": 0.9, "fasttext": 0.5}})
    assert found.verdict == "not tested"
    assert "unfair" in found.notes[0]


@pytest.mark.parametrize(
    ("control", "qualifier"),
    [
        ({"random-morph": 0.4}, " (random-morph not beaten)"),
        ({"random-morph": 0.1}, ""),
        ({}, " (random-morph not run)"),
    ],
)
def test_a_win_that_the_random_control_shares_is_the_analysers(control, qualifier):
    found = judged(1, PAPERS | {"syntactic-top1": PAPERS["syntactic-top1"] | control})
    assert any("the analyser's work" in note for note in found.notes) == ("beaten" in qualifier)
    claims = [(LITERATURE.claims[0], parts_of(LITERATURE.claims[0], LITERATURE), {"xx": found})]
    assert listings.verdicts(claims, ["xx"]).rows[0][-1] == "supported" + qualifier
    assert listings.claim_figures(claims, "xx").rows[0][-1] == "holds" + qualifier


@pytest.mark.parametrize(("number", "decided"), [(4, "partly supported"), (5, "contradicted")])
def test_a_dataset_on_which_nothing_was_learned_decides_nothing(number, decided):
    level = dict.fromkeys(PAPERS["topic"], 0.4)
    found = judged(number, {"topic": level | {"baseline": 0.4}})
    assert found.verdict == "undecided"
    assert any("not shown to beat the trivial baseline" in note for note in found.notes)
    assert judged(number, {"topic": level | {"baseline": 0.2}}).verdict == decided


def test_one_side_above_the_baseline_is_enough():
    scores = {"fasttext": 0.4, "morph": 0.6, "morph-ng": 0.4, "baseline": 0.4}
    assert judged(9, {"pos": scores}).verdict == "contradicted"


@pytest.mark.parametrize("number", range(1, 11))
def test_a_few_test_items_decide_nothing(number):
    found = judged(number, PAPERS, examples=SIZES, units=19)
    assert found.verdict == "undecided"
    assert any("too few" in note for note in found.notes)


@pytest.mark.parametrize(("gap", "verdict"), [(0.001, "supported"), (0.03, "contradicted")])
def test_fine_tuning(gap, verdict):
    first, *others = parts_of(LITERATURE.claims[10], LITERATURE)[0].names
    scores = {first: 0.9 - gap} | dict.fromkeys(others, 0.9)
    assert judged(11, dict.fromkeys(["pos", "chunk", "ner"], scores)).verdict == verdict
