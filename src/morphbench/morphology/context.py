"""The features of a token's context, and of a pair of linked tokens.

`cues` has a row for each token of one sentence, and then two rows of -1 that also serve as rows -2 and -1.
"""

import numpy as np

from morphbench.compiled import inlined
from morphbench.morphology import lexicon as cue
from morphbench.morphology import tags as field
from morphbench.morphology.hashing import fill_slots, mix, slot
from morphbench.morphology.tags import ADPOSITION, CONJUNCTION, MODIFIER, NOUN, PARTICLE, PUNCTUATION, VERB

CONTEXT_FEATURES = 36
_REACH = 12


@inlined
def link(cues: np.ndarray, parents: np.ndarray, gaps: np.ndarray) -> None:
    """Give each token an earlier one as its parent, and a hash of the words between the two.

    Links pass over punctuation, conjunctions and particles, so that conjuncts can agree.
    """
    parent, gap = -1, 0
    for at in range(len(cues) - 2):
        parents[at], gaps[at] = parent, gap
        kind = cues[at, cue.GUESS_KIND]
        if kind == PARTICLE:
            gap = gap or 1
        elif kind in (PUNCTUATION, CONJUNCTION):
            gap = cues[at, cue.WORD]
        else:
            parent, gap = at, 0


@inlined
def _agree(left: int, right: int) -> int:
    return 0 if left == 0 or right == 0 else 1 if left == right else 2


@inlined
def pair_slots(tags: np.ndarray, left: int, right: int, gap: int) -> tuple[int, int, int, int, int, int]:
    case = _agree(tags[left, field.CASE], tags[right, field.CASE])
    number = _agree(tags[left, field.NUMBER], tags[right, field.NUMBER])
    gender = _agree(tags[left, field.GENDER], tags[right, field.GENDER])
    apart = int(gap != 0)
    kinds = tags[left, field.KIND] * 8 + tags[right, field.KIND]
    parts = tags[left, field.UPOS] * 3 + tags[right, field.UPOS] + apart
    forms = tags[left, field.FORM] * 3 + tags[right, field.FORM] + kinds
    return (
        slot(100, parts, case),
        slot(101, forms, ((case * 3 + number) * 3 + gender) * 2 + apart),
        slot(102, gap, (kinds * 3 + case) * 3 + number),
        slot(103, tags[left, field.ROLE] + apart, tags[right, field.ROLE]),
        slot(104, tags[left, field.INFLECTION] + apart, tags[right, field.INFLECTION]),
        slot(105, tags[left, field.CASE] + kinds, tags[right, field.CASE] * 2 + apart),
    )


@inlined
def _nearest(cues: np.ndarray, at: int, step: int, kinds: int) -> tuple[int, int]:
    """The nearest token whose kind is in the bit set `kinds` (or -1), and the set of the kinds passed."""
    passed = 0
    for other in range(at + step, min(max(at + step * _REACH, -1), len(cues) - 2), step):
        kind = 1 << cues[other, cue.GUESS_KIND]
        if kind & kinds:
            return other, passed
        passed |= kind
    return -1, passed


@inlined
def _clause_cases(cues: np.ndarray, at: int, step: int) -> int:
    """The likely cases of the nouns on one side, up to a punctuation mark, as a set of bits."""
    cases = 0
    for other in range(at + step, min(max(at + step * _REACH, -1), len(cues) - 2), step):
        if cues[other, cue.GUESS_KIND] == PUNCTUATION:
            break
        if cues[other, cue.GUESS_KIND] == NOUN:
            cases |= 1 << cues[other, cue.GUESS_CASE] % 61
    return cases


@inlined
def context_slots(cues: np.ndarray, at: int, slots: np.ndarray) -> None:
    """Fill `slots` with where each feature's row of column weights starts."""

    word, roles, cases = cues[at, cue.WORD], cues[at, cue.ROLES], cues[at, cue.CASES]
    breaks = 1 << NOUN | 1 << PUNCTUATION | 1 << CONJUNCTION
    head, _ = _nearest(cues, at, -1, ~(1 << MODIFIER | 1 << PARTICLE))
    following, _ = _nearest(cues, at, 1, ~(1 << MODIFIER | 1 << PARTICLE))
    governor, to_governor = _nearest(cues, at, -1, 1 << ADPOSITION | 1 << VERB)
    before, to_before = _nearest(cues, at, -1, 1 << VERB)
    after, to_after = _nearest(cues, at, 1, 1 << VERB)
    noun, to_noun = _nearest(cues, at, -1, 1 << NOUN)
    second, _ = _nearest(cues, noun, -1, 1 << NOUN | 1 << VERB) if noun > 0 else (-1, 0)
    pairs = (
        (cues[at, cue.SHAPE], int(at == 0)),
        (word, 0),
        (roles, 0),
        (cues[at - 1, cue.WORD], 0),
        (cues[at + 1, cue.WORD], 0),
        (cues[at - 2, cue.WORD], 0),
        (cues[at + 2, cue.WORD], 0),
        (cues[at - 1, cue.END2], 0),
        (cues[at + 1, cue.END3], 0),
        (cues[at - 1, cue.WORD], word),
        (cues[at + 1, cue.WORD], word),
        (cues[at - 1, cue.ROLES], 0),
        (cues[at + 1, cue.ROLES], 0),
        (cues[at + 1, cue.LEMMA], 0),
        (cues[at + 1, cue.GUESS], cues[at + 2, cue.GUESS_UPOS]),
        (cues[at - 1, cue.GUESS_UPOS], cues[at - 2, cue.GUESS_UPOS]),
        (mix(cues[at - 1, cue.GUESS_UPOS], cues[at + 1, cue.GUESS_UPOS]), cases),
        (mix(cues[at - 1, cue.SHAPE], cues[at + 1, cue.SHAPE]), cues[at, cue.SHAPE]),
        (cues[head, cue.LEMMA], 0),
        (cues[head, cue.GUESS], cases),
        (cues[following, cue.GUESS], int(following == at + 1)),
        (cues[governor, cue.LEMMA], to_governor & breaks),
        (cues[before, cue.LEMMA], 0),
        (cues[before, cue.GUESS], to_before & (breaks | 1 << ADPOSITION)),
        (cues[after, cue.LEMMA], 0),
        (cues[after, cue.GUESS], to_after & (breaks | 1 << ADPOSITION)),
        (cues[after, cue.END3], to_after & 1 << PUNCTUATION),
        (cues[noun, cue.GUESS], to_noun & ~(1 << MODIFIER | 1 << PARTICLE)),
        (cues[second, cue.GUESS_CASE], mix(cues[noun, cue.GUESS_CASE], to_noun & breaks)),
        (cues[at, cue.END2], cues[at, cue.SHAPE]),
    )
    fill_slots(slots, 200, pairs)

    left, right = _clause_cases(cues, at, -1), _clause_cases(cues, at, 1)
    ends = 1 << PUNCTUATION | 1 << CONJUNCTION
    verb = before if before >= 0 and not to_before & ends else after if not to_after & ends else -1
    role = mix(cues[verb, cue.GUESS_VALENCY], int(verb > at))
    number = _agree(cues[verb, cue.GUESS_NUMBER], cues[at, cue.GUESS_NUMBER])
    agreement = number * 3 + _agree(cues[verb, cue.GUESS_GENDER], cues[at, cue.GUESS_GENDER])
    clause = (
        (role, agreement),
        (role, mix(cases, int(governor == before))),
        (role, left | right),
        (left, int(verb > at)),
        (right, cases),
        (cues[before, cue.GUESS_VALENCY], mix(cues[after, cue.GUESS_VALENCY], to_before & ends)),
    )
    fill_slots(slots[len(pairs) :], 200 + len(pairs), clause)
