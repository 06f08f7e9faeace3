"""Random sentences, the same in every language: who does what to which thing, where and with whom."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
from typing import TypeVar

from morphbench.synthetic.syntax import Group, Language, Phrase, uninflected

TOPICS = {
    "food": ("food.meals", "food.fruit"),
    "school": ("school.texts", "school.problems"),
    "transport": ("transport.vehicles", "transport.luggage"),
    "farm": ("farm.animals", "farm.plants"),
    "building": ("building.parts", "building.tools"),
}
"""Each topic's groups of things. It also has the groups `<topic>.people` and `<topic>.places`."""
SENTIMENTS = ("positive", "negative", "neutral")
ANALOGIES = ("capital-country", "male-female")
"""Groups whose nouns come in pairs, with an adjective for each pair. Each side names a group too."""

_STOP = Phrase(uninflected(".", "PUNCT"), "punct")
T = TypeVar("T")


def pairs(group: Group) -> list[tuple[str, str]]:
    return list(zip(group.nouns[::2], group.nouns[1::2], strict=True))


@cache
def _zipf(size: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, size + 1)))


@dataclass(frozen=True)
class Speaker:
    language: Language
    rng: Random

    def pick(self, ranked: Sequence[T]) -> T:
        bounds = _zipf(len(ranked))
        return ranked[bisect(bounds, self.rng.random() * bounds[-1])]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability


def _common(
    speaker: Speaker, nouns: Sequence[str], role: str, adjectives: Sequence[str], owner: Phrase | None = None
) -> Phrase:
    adjective = speaker.pick(adjectives) if adjectives else ""
    number = "Plur" if speaker.chance(0.35) else "Sing"
    return speaker.language.noun_phrase(speaker.pick(nouns), role, number, adjective, owner)


def _name(speaker: Speaker, group: str, role: str, entity: str, owner: Phrase | None = None) -> Phrase:
    names = speaker.language.lexicon[group]
    # The sides of an analogy are equally common, so that frequency does not tell them apart.
    name = speaker.rng.choice(names.nouns) if group in ANALOGIES else speaker.pick(names.nouns)
    adjective = speaker.pick(names.adjectives) if group == "regions" else ""
    return speaker.language.noun_phrase(name, role, "Sing", adjective, owner)._replace(entity=entity)


def _person(speaker: Speaker, topic: str, role: str) -> Phrase:
    lexicon = speaker.language.lexicon
    if speaker.chance(0.35):
        return _name(speaker, "names", role, "PER")
    adjectives = lexicon["people"].adjectives if speaker.chance(0.25) else ()
    return _common(speaker, lexicon[f"{topic}.people"].nouns, role, adjectives)


def _organisation(speaker: Speaker, role: str) -> Phrase:
    return _name(speaker, "organisations", role, "ORG", _name(speaker, "cities", "namesake", ""))


def _place(speaker: Speaker, topic: str, role: str) -> Phrase:
    lexicon = speaker.language.lexicon
    if role != "subject" and speaker.chance(0.45):
        group = speaker.pick(("cities", "organisations", "regions", "capital-country"))
        return _organisation(speaker, role) if group == "organisations" else _name(speaker, group, role, "LOC")
    adjectives = lexicon["places"].adjectives if speaker.chance(0.3) else ()
    return _common(speaker, lexicon[f"{topic}.places"].nouns, role, adjectives)


def _agent(speaker: Speaker, topic: str) -> Phrase:
    if speaker.chance(0.25):
        return Phrase(speaker.pick(speaker.language.pronouns), "nsubj")
    return _person(speaker, topic, "subject")


def _things(speaker: Speaker, topic: str) -> Group:
    return speaker.language.lexicon[speaker.rng.choice(TOPICS[topic])]


def _thing(speaker: Speaker, topic: str, things: Group, role: str) -> Phrase:
    owner = _person(speaker, topic, "owner") if speaker.chance(0.25) else None
    return _common(speaker, things.nouns, role, things.adjectives if speaker.chance(0.5) else (), owner)


def _clause(speaker: Speaker, subject: Phrase, verbs: Group, *complements: Phrase) -> Phrase:
    """A sentence whose complements are in the order of a verb-first language, any object first."""
    language = speaker.language
    transitive = bool(complements) and complements[0].relation == "obj"
    lemma = speaker.pick(verbs.verbs if transitive else verbs.intransitives)
    verb = language.verb(lemma, speaker.pick(language.tenses), subject.word)
    adverb: tuple[Phrase, ...] = ()
    if verbs.adverbs and speaker.chance(0.5):
        adverb = (Phrase(uninflected(speaker.pick(verbs.adverbs), "ADV"), "advmod"),)
    if not language.verb_last:
        return Phrase(verb, "root", (subject, *adverb), (*complements, _STOP))
    middle = complements[::-1] if transitive else complements
    return Phrase(verb, "root", (subject, *middle, *adverb), (_STOP,))


def event(speaker: Speaker, topic: str) -> Phrase:
    """Someone handles one of the topic's things."""
    things = _things(speaker, topic)
    complements = [_thing(speaker, topic, things, "object")]
    if speaker.chance(0.35):
        complements.append(_person(speaker, topic, speaker.pick(("with", "for"))))
    if speaker.chance(0.5):
        complements.append(_place(speaker, topic, "in"))
    return _clause(speaker, _agent(speaker, topic), things, *complements)


def opinion(speaker: Speaker, topic: str, sentiment: str) -> Phrase:
    """Someone judges a thing. The verb, adjective and adverb share a polarity, which is how it is learned."""
    polar = speaker.language.lexicon[sentiment]
    subject = _organisation(speaker, "subject") if speaker.chance(0.2) else _agent(speaker, topic)
    thing = _common(speaker, _things(speaker, topic).nouns, "object", polar.adjectives)
    return _clause(speaker, subject, polar, thing)


def _change(speaker: Speaker, topic: str) -> Phrase:
    if speaker.chance(0.25):
        return _clause(speaker, _place(speaker, topic, "subject"), speaker.language.lexicon["places"])
    things = _things(speaker, topic)
    return _clause(speaker, _thing(speaker, topic, things, "subject"), things, _place(speaker, topic, "in"))


def _journey(speaker: Speaker, topic: str) -> Phrase:
    start, end = _place(speaker, topic, "from"), _place(speaker, topic, "to")
    route = [end] if start.word.lemma == end.word.lemma else [start, end]
    return _clause(speaker, _agent(speaker, topic), speaker.language.lexicon["people"], *route)


def _fact(speaker: Speaker) -> Phrase:
    """An analogy word's context is the sum of its pair's (an adjective) and its side's (verb and object)."""
    language, rng = speaker.language, speaker.rng
    analogy = rng.choice(ANALOGIES)
    group = language.lexicon[analogy]
    pair, side = divmod(rng.randrange(len(group.nouns)), 2)
    noun, context = pairs(group)[pair][side], language.lexicon[analogy.split("-")[side]]
    subject = language.noun_phrase(noun, "subject", "Sing", "", None)._replace(entity="LOC" * noun.istitle())
    thing = _common(speaker, context.nouns, "object", [group.adjectives[pair]])
    return _clause(speaker, subject, context, thing)


def sentence(speaker: Speaker, topic: str) -> Phrase:
    """Any kind of sentence."""
    draw = speaker.rng.random()
    if draw < 0.45:
        return event(speaker, topic)
    if draw < 0.6:
        return opinion(speaker, topic, speaker.rng.choice(SENTIMENTS))
    if draw < 0.72:
        return _change(speaker, topic)
    return _journey(speaker, topic) if draw < 0.82 else _fact(speaker)
