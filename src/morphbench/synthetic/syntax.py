"""What the generator and its languages share: words, phrases and the lexicon's layout."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: Mapping[str, str]
    morphs: tuple[str, ...]


def inflected(lemma: str, upos: str, *morphs: str, **feats: str) -> Word:
    return Word("".join(morphs), lemma, upos, feats, tuple(filter(None, morphs)))


def uninflected(form: str, upos: str) -> Word:
    return inflected(form, upos, form)


class Phrase(NamedTuple):
    """A word with its dependents on each side. `entity` covers the whole phrase but for an adposition."""

    word: Word
    relation: str
    before: tuple[Phrase, ...] = ()
    after: tuple[Phrase, ...] = ()
    entity: str = ""


def words(phrase: Phrase) -> list[Word]:
    found = []
    for dependent in phrase.before:
        found += words(dependent)
    found.append(phrase.word)
    for dependent in phrase.after:
        found += words(dependent)
    return found


class Group(NamedTuple):
    """Words that select each other, each list from the commonest down. `verbs` take the nouns as objects."""

    nouns: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    intransitives: tuple[str, ...] = ()
    adverbs: tuple[str, ...] = ()


def parse_lexicon(table: str) -> dict[str, Group]:
    """Read entries of the form `name: nouns | adjectives | verbs | intransitives | adverbs`."""
    _, *parts = re.split(r"(\S+):", table)
    return {
        name: Group(*(tuple(column.split()) for column in columns.split("|")))
        for name, columns in zip(parts[::2], parts[1::2], strict=True)
    }


@dataclass(frozen=True)
class Language:
    """A lexicon and the rules that inflect it. A capitalised noun is a name."""

    code: str
    lexicon: Mapping[str, Group]
    pronouns: tuple[Word, ...]
    tenses: tuple[str, ...]
    noun_phrase: Callable[[str, str, str, str, Phrase | None], Phrase]
    """From a noun, its role (a key of `RELATIONS`), its number, an adjective or "", and its owner."""
    verb: Callable[[str, str, Word], Word]
    """From a verb, a tense and the subject to agree with."""
    verb_last: bool
    capitals: Mapping[str, str]
    """The letters that `str.upper` gets wrong."""


RELATIONS = {"subject": "nsubj", "object": "obj", "owner": "nmod", "namesake": "nmod"} | dict.fromkeys(
    ["in", "from", "to", "with", "for"], "obl"
)
"""The dependency relation of each role. A namesake is the place in an organisation's name."""
