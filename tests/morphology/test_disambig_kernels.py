"""The compiled parts of the disambiguator against slow, obvious versions."""

from itertools import product

import numpy as np
import pytest

from morphbench.morphology import lexicon as cue
from morphbench.morphology.candidates import _find, find_candidates
from morphbench.morphology.context import context_slots, link, pair_slots
from morphbench.morphology.decoding import decode
from morphbench.morphology.fitting import marginals
from morphbench.morphology.hashing import WEIGHTS, string_hashes
from morphbench.morphology.lexicon import MOST_CANDIDATES, Lexicon
from morphbench.morphology.proposals import Tools
from morphbench.morphology.rules import Entry, Rules
from morphbench.morphology.tags import (
    COLUMNS,
    CONJUNCTION,
    MODIFIER,
    NOUN,
    PARTICLE,
    UNCHANGED,
    TagTable,
    attributes,
    parse,
    treebank_tag,
)
from morphbench.ragged import offsets_of

TAGS = [f"{case} {upos} Case={case}" for upos in ("NOUN", "ADJ") for case in ("Nom", "Gen", "Dat")]


def padded(cues):
    return np.vstack([cues, np.full((2, cues.shape[1]), -1)])


def links_of(cues):
    parents, gaps = np.empty((2, len(cues)), np.int64)
    link(padded(cues), parents, gaps)
    return parents, gaps


def test_links_pass_over_conjunctions_and_particles():
    cues = np.zeros((5, cue.SHAPE + 1), np.int64)
    cues[:, cue.WORD] = [10, 11, 12, 13, 14]
    cues[:, cue.GUESS_KIND] = [PARTICLE, NOUN, CONJUNCTION, MODIFIER, NOUN]
    parents, gaps = links_of(cues)
    assert parents.tolist() == [-1, -1, 1, 1, 3]
    assert gaps.tolist()[2:] == [0, 12, 0]


@pytest.mark.parametrize("seed", range(5))
def test_decoding_finds_the_best_of_all_combinations(seed):
    rng = np.random.default_rng(seed)
    columns = sorted({name for tag in TAGS for name in attributes(tag)})
    tags = TagTable(columns)
    tags.ids(TAGS)
    sizes = rng.integers(1, 4, 7)
    total = sizes.sum()
    cues = rng.integers(0, 8, (len(sizes), cue.SHAPE + 1))
    tag, own = rng.integers(0, len(TAGS), total, np.int32), rng.normal(0, 0.3, total).astype(np.float32)
    lexicon = Lexicon(offsets_of(sizes), cues, tag, rng.random(total) < 0.5, own, np.zeros(total, np.int32))
    weights = rng.normal(0, 0.05, WEIGHTS + COLUMNS).astype(np.float32)
    sentence = rng.integers(0, len(sizes), 6, np.int32)
    parents, gaps = links_of(cues[sentence])
    slots = np.empty((len(sentence), 36), np.int64)
    for at in range(len(sentence)):
        context_slots(padded(cues[sentence]), at, slots[at])

    def score(choices):
        rows, value = lexicon.offsets[sentence] + choices, 0.0
        for at, row in enumerate(rows):
            used = [columns.index(name) for name in attributes(tags.names[tag[row]])]
            used += [UNCHANGED] * int(lexicon.unchanged[row])
            value += own[row] + sum(weights[slots[at] + column].sum() for column in used)
            if parents[at] >= 0:
                value += weights[list(pair_slots(tags.rows, tag[rows[parents[at]]], tag[row], gaps[at]))].sum()
        return value

    best = max(map(score, product(*map(range, sizes[sentence]))))
    chosen = decode(sentence, np.array([0, len(sentence)]), lexicon, tags.rows, weights)
    assert score(chosen) == pytest.approx(best, abs=1e-4)


def test_marginals_match_enumeration():
    rng = np.random.default_rng(0)
    parents, sizes = np.array([-1, -1, 1, 1, 3]), np.array([2, 3, 1, 2, 3])
    scores = rng.normal(size=(5, MOST_CANDIDATES))
    links = rng.normal(size=(5, MOST_CANDIDATES, MOST_CANDIDATES)) * (parents >= 0)[:, None, None]
    single, pairs, tokens = np.zeros_like(scores), np.zeros_like(links), np.arange(5)
    for choices in map(np.array, product(*map(range, sizes))):
        mass = np.exp(scores[tokens, choices].sum() + links[tokens, choices[parents], choices].sum())
        single[tokens, choices] += mass
        pairs[tokens, choices[parents], choices] += mass
    found, found_pairs = marginals(scores, links, parents, sizes)
    assert found == pytest.approx(single / single[0].sum())
    assert found_pairs[4, :2, :3] == pytest.approx(pairs[4, :2, :3] / single[0].sum())


@pytest.mark.parametrize("bound", [2**63 - 1, 10**6])
def test_hashes_are_found_however_they_are_spread(bound):
    keys = np.unique(np.random.default_rng(0).integers(-bound, bound, 3000)) & ~1
    keys = np.unique(keys)
    assert [_find(keys, key) for key in keys] == list(range(len(keys)))
    assert {_find(keys, key + 1) for key in keys} == {-1}
    assert _find(keys[:0], 5) == -1


def test_candidates_are_the_distinct_proposals_of_all_sources():
    nominative, genitive, dative = TAGS[:3]
    marks, tags = {"ä": "a"}, TagTable([])
    rules = Rules([Entry("talon", "talo", genitive, 2), Entry("kalon", "kala", dative, 1)], tags, marks)
    analyses = {"talon": [("talon", nominative, 0.6), ("tälo", genitive, 0.4)]}
    tools = Tools(lambda word: analyses.get(word, []), lambda word: {"palon": "pallo"}.get(word, ""))
    words = ["talon", "palon", "xyz"]
    found = find_candidates(words, tools, rules, np.empty(0, np.int64), tags, marks)
    owners = np.repeat(words, np.diff(found.offsets))
    lemmas = [word[:keep] + found.tails[tail] for word, keep, tail in zip(owners, *found[1:3], strict=True)]
    assert list(zip(lemmas, (parse(tags.names[tag]).suffix for tag in found.tag), strict=True)) == [
        *[("talon", "Nom"), ("tälo", "Gen"), ("tala", "Dat")],
        *[("palo", "Gen"), ("pala", "Dat"), ("pallo", "Gen")],
        ("xyz", "Bare"),
    ]
    assert found.lemma_hash.tolist() == string_hashes(lemmas, marks).tolist()


def test_a_treebank_suffix_keeps_only_inflection():
    tag = parse(treebank_tag("PRON", "PronType=Prs|Number=Sing|Case=Loc|Typo=Yes"))
    assert tag == ("Case=Loc|Number=Sing", "PRON", {"Case": "Loc", "Number": "Sing"})
    assert parse(treebank_tag("NUM", "NumType=Card")).suffix == "Bare"
