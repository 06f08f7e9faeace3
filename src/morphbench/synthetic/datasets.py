"""Which sentences and words go into the corpus and each dataset, and which are kept out."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import blake2b
from itertools import combinations, permutations

from morphbench.spelling import Spelling
from morphbench.synthetic import grammar
from morphbench.synthetic.grammar import ANALOGIES, SENTIMENTS, TOPICS, Speaker
from morphbench.synthetic.syntax import Language, Phrase, Word, words

MIN_COUNT = 5
"""How often an analogy's answer occurs in the corpus at least: enough for the usual vocabulary."""
_OPEN_CLASSES = frozenset(["NOUN", "PROPN", "VERB", "ADJ"])

Question = tuple[str, ...]


@cache
def _percentile(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=4).digest()) % 100


def is_unseen(word: Word) -> bool:
    """Whether this is one of the inflected forms that neither the corpus nor a training set has."""
    return len(word.morphs) > 1 and _percentile(word.form) < 15 and word.form.lower() != word.lemma.lower()


def _is_untaught(word: Word) -> bool:
    # Training sets also lack a fifth of the lemmas, so only vectors learned from the corpus can label those.
    return is_unseen(word) or (word.upos in _OPEN_CLASSES and _percentile(f"lemma {word.lemma}") < 20)


def _text(language: Language, sentence: list[Word]) -> str:
    text = " ".join([word.form for word in sentence[:-1]]) + sentence[-1].form
    return language.capitals.get(text[0], text[0].upper()) + text[1:]


def text(language: Language, sentence: Phrase) -> str:
    return _text(language, words(sentence))


def _fresh(speaker: Speaker, make: Callable[[str], Phrase], taken: set[str], topic: str = "") -> Phrase:
    """A sentence that is in no dataset yet. It joins `taken`, which keeps it out of the corpus too."""
    while True:
        sentence = make(topic or speaker.rng.choice(list(TOPICS)))
        if (key := text(speaker.language, sentence)) not in taken:
            taken.add(key)
            return sentence


def tagged(speaker: Speaker, size: int, taken: set[str], *, train: bool) -> list[Phrase]:
    chosen: list[Phrase] = []
    while len(chosen) < size:
        sentence = _fresh(speaker, partial(grammar.sentence, speaker), taken)
        if not (train and any(map(_is_untaught, words(sentence)))):
            chosen.append(sentence)
    return chosen


def topics(speaker: Speaker, size: int, taken: set[str]) -> Iterator[tuple[Phrase, str]]:
    for topic in (list(TOPICS) * size)[:size]:
        yield _fresh(speaker, partial(grammar.event, speaker), taken, topic), topic


def sentiments(speaker: Speaker, size: int, taken: set[str]) -> Iterator[tuple[Phrase, str]]:
    for sentiment in (SENTIMENTS * size)[:size]:
        yield _fresh(speaker, partial(grammar.opinion, speaker, sentiment=sentiment), taken), sentiment


def corpus(speaker: Speaker, tokens: int, taken: set[str]) -> tuple[list[str], Counter[str]]:
    """Paragraphs of one topic each, and the count of each form in them."""
    paragraphs: list[str] = []
    forms: list[str] = []
    while len(forms) < tokens:
        topic, size = speaker.rng.choice(list(TOPICS)), speaker.rng.randint(3, 6)
        paragraph: list[str] = []
        while len(paragraph) < size:
            sentence = words(grammar.sentence(speaker, topic))
            if not any(map(is_unseen, sentence)) and (line := _text(speaker.language, sentence)) not in taken:
                paragraph.append(line)
                forms += [word.form for word in sentence]
        paragraphs.append(" ".join(paragraph))
    return paragraphs, Counter(forms)


def segmented(speaker: Speaker, size: int) -> list[Word]:
    """Distinct common words, split into a stem and inflections."""
    found: dict[str, Word] = {}
    while len(found) < size:
        for word in words(grammar.sentence(speaker, speaker.rng.choice(list(TOPICS)))):
            if word.upos in _OPEN_CLASSES and word.form.islower():
                found.setdefault(word.form, word)
    # Frequent words are found first, and must not all land in the training set.
    return speaker.rng.sample(list(found.values()), size)


def _topic_nouns(language: Language) -> list[tuple[str, str]]:
    return [(noun, name) for name, group in language.lexicon.items() if "." in name for noun in group.nouns]


def _inflection_pairs(language: Language) -> dict[str, list[tuple[Word, Word]]]:
    def noun(lemma: str, role: str = "subject", number: str = "Sing") -> Word:
        return language.noun_phrase(lemma, role, number, "", None).word

    nouns = [lemma for lemma, _ in _topic_nouns(language)]
    verbs = [verb for group in language.lexicon.values() for verb in group.verbs + group.intransitives]
    roles = {"accusative": "object", "genitive": "owner", "locative": "in", "instrumental": "with"}
    sections = {name: [(noun(lemma), noun(lemma, role)) for lemma in nouns] for name, role in roles.items()}
    sections["plural"] = [(noun(lemma), noun(lemma, number="Plur")) for lemma in nouns]
    present, past, *_ = language.tenses
    one = noun(nouns[0])
    we = next(word for word in language.pronouns if word.feats["Person"] + word.feats["Number"] == "1Plur")
    for name, tense, subject in [("past", past, one), ("first-plural", present, we)]:
        sections[name] = [(language.verb(verb, present, one), language.verb(verb, tense, subject)) for verb in verbs]
    return sections


def syntactic(speaker: Speaker, counts: Counter[str], per_section: int) -> dict[str, list[Question]]:
    """Inflection analogies. A given word may be unseen, but the corpus has every answer."""
    sections: dict[str, list[Question]] = {}
    for name, pairs in _inflection_pairs(speaker.language).items():
        usable = [
            (base.form, changed.form)
            for base, changed in pairs
            if base.form != changed.form
            and counts[base.form] >= MIN_COUNT
            and (counts[changed.form] >= MIN_COUNT or is_unseen(changed))
        ]
        questions: list[Question] = [given + asked for given, asked in permutations(usable, 2) if counts[asked[1]]]
        if questions:
            sections[name] = speaker.rng.sample(questions, min(per_section, len(questions)))
    return sections


def semantic(language: Language) -> dict[str, list[Question]]:
    lower = Spelling(language.code).lower
    return {
        name: [
            tuple(map(lower, given + asked)) for given, asked in permutations(grammar.pairs(language.lexicon[name]), 2)
        ]
        for name in ANALOGIES
    }


def similarity(speaker: Speaker, per_score: int) -> list[tuple[str, str, int]]:
    """Nouns that share a group (9), a topic (6), being people or being places (4), or nothing (1)."""
    by_score: dict[int, list[tuple[str, str, int]]] = {9: [], 6: [], 4: [], 1: []}
    for (first, group), (second, other) in combinations(_topic_nouns(speaker.language), 2):
        (topic, kind), (other_topic, other_kind) = group.split("."), other.split(".")
        score = 1 + 5 * (topic == other_topic) + 3 * (kind == other_kind)
        by_score[score].append((first, second, score))
    return [row for rows in by_score.values() for row in speaker.rng.sample(rows, per_score)]
