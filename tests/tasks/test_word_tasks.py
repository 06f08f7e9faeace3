from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from morphbench.embeddings.embedding import unit_length
from morphbench.morphology.word_types import WordTypes
from morphbench.statistics.metrics import within_top
from morphbench.tasks import word_groups
from morphbench.tasks.analogy import MISSED, solve
from morphbench.tasks.vectors import Vectors


def vectors_of(table, unknown=()):
    rows = np.arange(len(table))
    return Vectors(unit_length(np.asarray(table, np.float32)), ~np.isin(rows, unknown), rows)


def answered(table, questions, lemmas=(), unknown=(), candidates=None):
    words = [f"w{at}" for at in range(len(table))]
    dataset = SimpleNamespace(
        about={"kind": "semantic"},
        words=words,
        lemmas=lemmas,
        questions=np.array(questions),
        sections=None,
        section_names=None,
        counts=np.ones(len(words), int),
    )
    vocabulary = WordTypes(words[:candidates], lemmas[:candidates])
    return solve(dataset, vectors_of(table, unknown), vocabulary, vectors_of(table[:candidates], unknown))


@pytest.mark.gensim
def test_ranks_match_gensim():
    from gensim.models import KeyedVectors

    random = np.random.default_rng(7)
    keyed = KeyedVectors(8)
    keyed.add_vectors([f"w{at}" for at in range(2500)], random.normal(size=(2500, 8)))
    questions, expected = [], []
    for _ in range(200):
        a, b, c = random.choice(2500, 3, replace=False).tolist()
        place = int(random.integers(60))
        answer = keyed.most_similar([f"w{b}", f"w{c}"], [f"w{a}"], topn=60)[place][0]
        questions.append([a, b, c, int(answer[1:])])
        expected.append(min(place, MISSED))
    better, level, _ = answered(keyed.vectors, questions)["ranks"].T
    assert ((better <= expected) & (expected < better + level)).all()
    assert (level[better < MISSED] > 1).sum() <= 2


def test_forms_that_share_a_vector_tie_unless_scored_by_lemma():
    man, king, woman, queen = [1, 0, 0], [1, 0, 1], [0, 1, 0], [-0.5, 1, 1]
    table = [man, king, woman, queen, queen, queen, [-0.29, 1, 0.71]]
    outcome = answered(table, [[0, 1, 2, 3]], ["man", "king", "woman", "queen", "queen", "queen", "woman"])
    assert outcome["ranks"].tolist() == [[1, 3, 1]]
    assert [within_top(outcome["ranks"], n)[0] for n in (1, 3, 5)] == pytest.approx([0, 2 / 3, 1])
    assert within_top(outcome["lemma_ranks"], 1)[0] == 1


def test_a_question_with_an_unknown_word_or_no_candidate_for_its_answer_is_wrong():
    table = np.random.default_rng(8).normal(size=(7, 4))
    outcome = answered(table, [[0, 1, 2, 3], [4, 1, 2, 3], [0, 1, 2, 6], [6, 1, 2, 3]], unknown=[4], candidates=6)
    assert within_top(outcome["ranks"], 40).tolist() == [1, 0, 0, 1]
    assert outcome["covered"].tolist() == [True, False, False, True]
    assert outcome["all_candidates"].tolist() == [True, True, False, False]


@pytest.mark.parametrize("n", [1, 3, 5, 10])
@pytest.mark.parametrize("answers", [1, 2, 5])
def test_ties_score_their_mean_over_all_orders(n, answers):
    orders = list(permutations([True] * answers + [False] * (5 - answers)))
    expected = np.mean([any(([False, False, *order])[:n]) for order in orders])
    assert within_top(np.array([[2, 5, answers]]), n)[0] == pytest.approx(expected)


@pytest.mark.gensim
def test_odd_one_out_matches_gensim():
    from gensim.models import KeyedVectors

    random = np.random.default_rng(9)
    keyed = KeyedVectors(5)
    keyed.add_vectors([str(at) for at in range(30)], random.normal(size=(30, 5)))
    groups = [random.choice(30, size, replace=False).tolist() for size in (3, 5) * 40]
    questions = np.array([group + [-1] * (5 - len(group)) for group in groups])
    dataset = SimpleNamespace(questions=questions, counts=np.arange(30) + 100)
    assert word_groups.odd_one_out(dataset, None)["counts"].tolist() == [group[0] + 100 for group in groups]
    expected = [keyed.doesnt_match(list(map(str, group))) == str(group[0]) and 7 not in group for group in groups]
    assert word_groups.odd_one_out(dataset, vectors_of(keyed.vectors, [7]))["correct"].tolist() == expected
    assert word_groups.odd_one_out(dataset, None)["correct"][:2] == pytest.approx([1 / 3, 1 / 5])


def test_similarity_is_the_cosine_and_zero_with_an_unknown_word():
    dataset = SimpleNamespace(questions=np.array([[0, 1], [2, 2]]), ratings=None, counts=np.array([9, 7, 0]))
    outcome = word_groups.similarity(dataset, vectors_of([[3, 4], [10, 0], [1, 1]], [2]))
    assert outcome["predicted"].tolist() == [0.6, 0]
    assert outcome["counts"].tolist() == [7, 0]
