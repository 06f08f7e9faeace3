from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr, t, ttest_ind
from seqeval.metrics import f1_score
from sklearn.metrics import f1_score as class_f1

from morphbench.statistics.bootstrap import Resampler
from morphbench.statistics.comparisons import compare, holm
from morphbench.statistics.metrics import Metric, metrics_of
from morphbench.tasks.supervised import span_counts

RANDOM = np.random.default_rng(11)


def values(task, kind=None, **fields):
    outcomes = SimpleNamespace(about={"task": task, "kind": kind, "min_count": 5}, **fields)
    return {metric.name: metric.value(metric.terms.sum(axis=0)) for metric in metrics_of(outcomes)}


def test_spearman_matches_scipy_with_ties():
    gold = RANDOM.integers(8, size=200)
    predicted = gold + RANDOM.integers(9, size=200)
    assert values("similarity", gold=gold, predicted=predicted)["spearman"] == pytest.approx(
        spearmanr(gold, predicted)[0]
    )


def test_macro_f1_matches_scikit_learn():
    gold, predicted = RANDOM.integers(4, size=100), RANDOM.integers(5, size=100)
    found = values("classification", gold=gold, predicted=predicted, label_names=list("abcdef"))
    assert found["macro_f1"] == pytest.approx(class_f1(gold, predicted, average="macro"))


def test_span_f1_matches_seqeval():
    names = np.array(["O", "B-A", "I-A", "B-B", "I-B"])
    gold, predicted = RANDOM.integers(5, size=(2, 300))
    dataset = SimpleNamespace(offsets=np.arange(0, 301, 6), labels=gold, label_names=names.tolist())
    spans, units = span_counts(dataset, np.arange(50), predicted), np.arange(300)[:, None] // 6
    found = values("tagging", "ner", gold=gold, predicted=predicted, spans=spans, units=units, counts=gold)
    assert found["f1"] == pytest.approx(f1_score(*(names[ids].reshape(50, 6).tolist() for ids in (gold, predicted))))


def test_pos_is_scored_in_full_coarsely_and_by_frequency():
    fields = {"gold": np.array([0, 0, 0, 2]), "predicted": np.array([0, 1, 2, 2]), "counts": np.array([4, 5, 99, 100])}
    assert values("tagging", "pos", label_names=["NOUN|Case=Nom", "NOUN|Case=Acc", "VERB"], **fields) == {
        "accuracy": 0.5,
        "coarse_accuracy": 0.75,
        "accuracy_unseen": 1,
        "accuracy_rare": 0,
        "accuracy_frequent": 1,
    }


def test_perplexity():
    found = values("lm", losses=np.log([2, 8, 32]), gold=np.array([0, 1, 2]))
    assert found == pytest.approx({"perplexity": 8, "perplexity_known": 16})


def estimate(resampler, *embeddings, items=None):
    """For each embedding, given as its seeds' outcomes, its estimate within their table."""
    table = [
        (
            at,
            [
                [Metric("m", np.column_stack([correct, np.ones(len(correct))]), items or len(correct))]
                for correct in seeds
            ],
        )
        for at, seeds in enumerate(embeddings)
    ]
    return resampler.estimates(table)["m"]


def covers(found, truth):
    low, high = found.interval()
    return low < truth < high


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_verdicts_are_paired():
    base, resampler = RANDOM.random(2000) < 0.5, Resampler(np.arange(2000)[:, None])
    scores = {"base": base, "same": base, "gains": base | (np.arange(2000) < 80), "noisy": base[::-1]}
    estimates = {name: estimate(resampler, [correct])[0] for name, correct in scores.items()}
    assert [row["verdict"] for row in compare(estimates, "accuracy")[:3]] == ["equivalent", "worse", "undecided"]
    assert compare(estimates, "perplexity")[1]["verdict"] == "better"


def test_with_no_noise_from_items_the_statistics_are_students_and_welchs():
    resampler, scores = Resampler(np.arange(50)[:, None]), ([0.61, 0.64, 0.62], [0.52, 0.59, 0.55])
    first, second = (estimate(resampler, [np.full(50, score) for score in seeds], items=10**6)[0] for seeds in scores)
    error = np.std(scores[0], ddof=1) / np.sqrt(3)
    assert first.interval() == pytest.approx(t.interval(0.95, 2, np.mean(scores[0]), error), abs=1e-5)
    welch = ttest_ind(*scores, equal_var=False)
    assert (first - second).p_value() == pytest.approx(welch.pvalue, rel=1e-3)
    assert (first - second).interval() == pytest.approx(tuple(welch.confidence_interval()), abs=1e-5)


SENTENCES, LENGTH = 200, 5
TAGGING = Resampler(np.arange(SENTENCES * LENGTH)[:, None] // LENGTH)


def simulate(trials, accuracies, seeds, seed_noise):
    """Tables of taggers. Some sentences are hard for all, and each training is better or worse by luck."""
    random = np.random.default_rng(0)
    for _ in range(trials):
        luck = random.normal(0, seed_noise, (seeds, len(accuracies)))
        chances = (accuracies + luck).T[..., None] + random.uniform(-0.25, 0.25, SENTENCES).repeat(LENGTH)
        yield estimate(TAGGING, *(random.random(chances.shape) < chances))


def differences(table):
    return [(r["embedding"], r["other"]) for r in compare(table, "accuracy") if r["verdict"] in ("better", "worse")]


@pytest.mark.parametrize(
    ("seeds", "seed_noise", "least"),
    [(1, 0, 0.92), (2, 0, 0.92), (2, 0.015, 0.92), (2, 0.06, 0.88), (3, 0, 0.92), (3, 0.015, 0.92), (3, 0.06, 0.92)],
)
def test_intervals_cover_the_truth_and_two_copies_are_rarely_called_different(seeds, seed_noise, least):
    tables = list(simulate(500, [0.6, 0.6], seeds, seed_noise))
    coverage = np.mean([covers(copy, 0.6) for table in tables for copy in table.values()])
    called = np.mean([bool(differences(table)) for table in tables])
    print(f"{seeds} seeds, noise {seed_noise}: coverage {coverage:.3f}, called different {called:.3f}")
    assert least < coverage < 0.98
    assert called < 0.09


def test_one_seed_cannot_see_the_noise_of_training():
    called = np.mean([bool(differences(table)) for table in simulate(200, [0.6, 0.6], 1, 0.06)])
    print(f"called different {called:.3f}")
    assert called > 0.5


@pytest.mark.parametrize("seed_noise", [[0.03] * 8, np.geomspace(0.005, 0.06, 8), [*[0.01] * 7, 0.06]])
def test_a_table_of_copies_rarely_has_a_difference_even_if_some_are_unstable(seed_noise):
    tables = list(simulate(200, [0.6] * 8, 3, seed_noise))
    coverage = np.array([[covers(copy, 0.6) for copy in table.values()] for table in tables])
    called = np.mean([bool(differences(table)) for table in tables])
    print(f"coverage {coverage.mean():.3f}, of the noisiest {coverage[:, -1].mean():.3f}; any difference {called:.3f}")
    assert 0.92 < coverage.mean() < 0.98
    assert coverage[:, -1].mean() > 0.85
    assert called < 0.08


@pytest.mark.parametrize("seeds", [1, 2, 3])
def test_a_planted_difference_is_found(seeds):
    found = [differences(table) for table in simulate(50, [0.7, *[0.6] * 7], seeds, 0.01)]
    power = np.mean([(0, other) in pairs for pairs in found for other in range(1, 8)])
    print(f"{seeds} seeds: found {power:.3f}")
    assert power > (0.95 if seeds == 3 else 0.7)


def test_seeds_that_cannot_differ_get_no_noise_from_the_others():
    fixed = np.tile(RANDOM.random(SENTENCES * LENGTH) < 0.5, (3, 1))
    noisy = (RANDOM.random(fixed.shape) < [[0.3], [0.5], [0.7]] for _ in range(3))
    assert estimate(TAGGING, fixed, *noisy)[0].interval() == pytest.approx(estimate(TAGGING, fixed[:1])[0].interval())


def independent(items):
    return Resampler(np.arange(items)[:, None])


def compared(resampler, first, second):
    return compare(estimate(resampler, [first], [second]), "accuracy")[0]


@pytest.mark.parametrize(("items", "won"), [(1, 1), (10, 6), (19, 19), (25, 25), (30, 6), (2000, 4), (2000, 8)])
def test_a_few_wins_count_about_as_much_as_in_the_exact_sign_test(items, won):
    found, exact = compared(independent(items), np.arange(items) < won, np.zeros(items)), binomtest(won, won).pvalue
    assert exact / 2 < found["p_value"] < 2 * exact
    assert (found["verdict"] == "better") == (items >= 20 and exact < 0.05)


@pytest.mark.parametrize(("items", "verdict"), [(5, "undecided"), (100, "undecided"), (1000, "equivalent")])
def test_two_scores_of_zero_are_equivalent_only_on_many_items(items, verdict):
    found = compared(independent(items), np.zeros(items), np.zeros(items))
    assert found["verdict"] == verdict
    assert found["high"] > 2.5 / items


def test_units_are_counted_and_not_items():
    at = np.arange(1000)
    one_sentence, one_first_pair = at[:, None] * 0, np.column_stack([0 * at + 500, at + (at >= 500)])
    for units in (one_sentence, one_first_pair):
        found = compared(Resampler(units), at < 600, at < 100)
        assert (found["units"], found["p_value"], found["verdict"]) == (1, 1, "undecided")
    subset = Metric("m", np.column_stack([at < 20, at < 35]).astype(float), 35)
    assert TAGGING.estimates([("a", [[subset]])])["m"]["a"].units == 7


@pytest.mark.parametrize("accuracy", [0.1, 0.5])
@pytest.mark.parametrize("items", [5, 10, 20, 50])
def test_small_sets_cover_the_truth_and_give_few_false_verdicts(items, accuracy):
    random, resampler = np.random.default_rng(0), independent(items)
    tables = [estimate(resampler, *(random.random((2, 1, items)) < accuracy)) for _ in range(500)]
    coverage = np.mean([covers(copy, accuracy) for table in tables for copy in table.values()])
    verdicts = np.array([compare(table, "accuracy")[0]["verdict"] for table in tables])
    called = np.isin(verdicts, ["better", "worse"]).mean()
    print(f"{items} items at {accuracy}: coverage {coverage:.3f}, called different {called:.3f}")
    assert coverage > 0.92
    assert called <= (0.06 if items >= 20 else 0)
    assert "equivalent" not in verdicts


DESIGNS = {
    "every two of 40 pairs": np.argwhere(~np.eye(40, dtype=bool)),
    "each pair used twice": np.column_stack([np.arange(400), np.roll(np.arange(400), 1)]),
    "each pair used once": np.arange(800).reshape(-1, 2),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_analogy_intervals_have_the_right_width_however_often_word_pairs_are_reused(design):
    random, pairs = np.random.default_rng(0), DESIGNS[design]
    resampler, found = Resampler(pairs), []
    for _ in range(500):
        chances = random.random(pairs.max() + 1)[pairs].prod(axis=1)
        found.append(estimate(resampler, [random.random(len(pairs)) < chances])[0])
    coverage = np.mean([covers(one, 0.25) for one in found])
    width = np.mean([np.ptp(one.interval()) for one in found]) / (2 * 1.96 * np.std([one.value for one in found]))
    print(f"{design}: coverage {coverage:.3f}, width {width:.2f} of the true one")
    assert 0.92 < coverage < 0.98
    assert 0.9 < width < 1.15


def test_the_noise_of_seeds_is_not_mistaken_for_that_of_unique_word_pairs():
    random, resampler = np.random.default_rng(0), Resampler(DESIGNS["each pair used once"])
    chances = 0.5 + random.normal(0, 0.04, (300, 2, 3, 1))
    tables = [estimate(resampler, *(random.random((2, 3, 400)) < luck)) for luck in chances]
    called = np.mean([bool(differences(table)) for table in tables])
    print(f"called different {called:.3f}")
    assert called < 0.08
