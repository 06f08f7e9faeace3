"""The questions of the tasks on isolated words, read from files or derived from other data."""

import random
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from itertools import permutations
from typing import Any, NamedTuple

from morphbench.datasets.labelled import full_tag
from morphbench.sources.conllu import read_treebank
from morphbench.sources.documents import documents
from morphbench.sources.labels import clean_label
from morphbench.sources.similarity_pairs import read_pairs
from morphbench.sources.source import sources_of
from morphbench.sources.word_lists import read_analogies, read_groups
from morphbench.spelling import Spelling

_GROUPS, _GROUP_SIZE = 2000, 5
_SECTIONS, _PAIRS_PER_SECTION = 20, 25
_INFLECTED = ("NOUN", "VERB", "ADJ")


class Question(NamedTuple):
    words: tuple[str, ...]
    section: str = ""
    rating: float = 0.0


def _normalised(words: list[str], spelling: Spelling) -> tuple[str, ...]:
    return tuple(spelling.word(clean_label(word)) or word for word in words)


def analogies(settings: dict[str, Any], spelling: Spelling, notes: Counter[str]) -> list[Question]:
    questions: dict[tuple[str, ...], Question] = {}
    for document in documents(sources_of(settings["source"])):
        for section, raw in read_analogies(document):
            words = _normalised(raw, spelling)
            if not any(section == p or fnmatchcase(section, p) for p in settings.get("sections", ["*"])):
                notes["not used: in other sections"] += 1
            elif words[3] in words[:3]:
                notes["dropped: the answer is a given word"] += 1
            elif words in questions:
                notes["dropped: repeats"] += 1
            else:
                questions[words] = Question(words, section)
    return list(questions.values())


def derived_analogies(settings: dict[str, Any], spelling: Spelling, vocabulary: set[str]) -> list[Question]:
    """Questions from a part of speech's commonest form to each other form, over lemmas that have both."""
    forms: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for sentence in read_treebank(sources_of(settings["derived_from"])):
        for token in sentence:
            if token.upos in _INFLECTED and len(token.words) == 1 and spelling.word(token.form) in vocabulary:
                forms[full_tag(token)][spelling.word(token.lemma)][spelling.word(token.form)] += 1
    commonest = {tag: {lemma: c.most_common(1)[0][0] for lemma, c in of.items()} for tag, of in forms.items()}
    bases: dict[str, dict[str, str]] = {}
    sections = {}
    for tag, words in sorted(commonest.items(), key=lambda entry: (-len(entry[1]), entry[0])):
        base = bases.setdefault(tag.split("|")[0], words)
        sections[tag] = sorted({(base[lemma], w) for lemma, w in words.items() if base.get(lemma, w) != w})
    draw, questions = random.Random(0), {}
    for tag in sorted(sections, key=lambda tag: -len(sections[tag]))[:_SECTIONS]:
        for first, second in permutations(draw.sample(sections[tag], min(len(sections[tag]), _PAIRS_PER_SECTION)), 2):
            if len({*first, *second}) == 4:
                questions[first + second] = Question(first + second, clean_label(tag))
    return list(questions.values())


def _drawn_groups(topics: dict[str, set[str]]) -> list[Question]:
    """Words of one topic, and an odd one from a topic that shares no word with it."""
    ordered = {name: sorted(words) for name, words in sorted(topics.items())}
    choices = [
        (name, other)
        for name, other in permutations(ordered, 2)
        if len(ordered[name]) >= _GROUP_SIZE and ordered[other] and topics[name].isdisjoint(topics[other])
    ]
    draw = random.Random(0)
    groups = [
        Question((draw.choice(ordered[other]), *sorted(draw.sample(ordered[name], _GROUP_SIZE))), name)
        for name, other in (draw.choices(choices, k=_GROUPS) if choices else [])
    ]
    return list(dict.fromkeys(groups))


def groups(settings: dict[str, Any], spelling: Spelling) -> list[Question]:
    topics, given = defaultdict(set), []
    for document in documents(sources_of(settings["source"])):
        for section, raw in read_groups(document):
            *others, last = _normalised(raw, spelling)
            if others:
                given.append(Question((last, *others), section))
            else:
                topics[section].add(last)
    return given + _drawn_groups(topics)


def derived_groups(settings: dict[str, Any], spelling: Spelling, vocabulary: set[str]) -> list[Question]:
    """Each column of a semantic analogy section, such as its countries or its capitals, is a topic."""
    topics: dict[str, set[str]] = defaultdict(set)
    for dataset in settings["derived_from"]:
        for question in analogies(dataset, spelling, Counter()):
            for at, word in enumerate(question.words):
                topics[f"{question.section} {at % 2 + 1}"] |= {word} & vocabulary
    return _drawn_groups(topics)


def similarities(settings: dict[str, Any], spelling: Spelling, notes: Counter[str]) -> list[Question]:
    skip = settings.get("skip_invalid", False)
    rows = [row for document in documents(sources_of(settings["source"])) for row in read_pairs(document, skip)]
    notes["dropped: the score is no number"] += rows.count(None)
    return [Question(_normalised([row[0], row[1]], spelling), rating=row[2]) for row in rows if row]


def read_questions(
    settings: dict[str, Any], spelling: Spelling, vocabulary: set[str], notes: Counter[str]
) -> list[Question]:
    task = settings["task"]
    if "derived_from" in settings:
        return (derived_analogies if task == "analogy" else derived_groups)(settings, spelling, vocabulary)
    if task == "odd-one-out":
        return groups(settings, spelling)
    return (analogies if task == "analogy" else similarities)(settings, spelling, notes)
