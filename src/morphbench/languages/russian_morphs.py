"""Russian for the segmenter. Gold data holds dictionary forms, so pymorphy3 finds the other endings."""

import re
from functools import cache, lru_cache
from typing import Any

import pymorphy3

from morphbench.languages import Inflection

_NOUN = "[аяыи]?ми|[аяыи][мх]|[ое][вмйю]|[аяуюеиыой]"
_ADJECTIVE = "[ыи]ми|[ое](?:го|му)|[ыи][йемх]|[ое][йемю]|ая|яя|ую|юю|[аяуюеиыо]"
_REFLEXIVE = "(с[яь])?"
# By part of speech, or by a verb's mood or tense. Each group is one morph.
_ENDINGS = {
    kind: re.compile(f"(?:{pattern})$")
    for kinds, pattern in {
        "NOUN": f"({_NOUN})",
        "ADJF PRTF NPRO": f"({_ADJECTIVE}){_REFLEXIVE}",
        "ADJS PRTS": "([аяоеыи])",
        "NUMR": "([еу](?:мя|[мх])|[ыи]ми|[ыи][мх]|[аеиоую])",
        "COMP": "(е[ей]|ше|е)",
        "GRND": f"(вши|ши|в|[ую]чи|[ая]){_REFLEXIVE}",
        "past": f"(л)?([аои])?{_REFLEXIVE}",
        "pres futr": f"([еи](?:шь|те|[тм])|[уюая]т|[ую]){_REFLEXIVE}",
        "impr": f"([ий])?(те)?{_REFLEXIVE}",
    }.items()
    for kind in kinds.split()
}
_RARE_READING = 0.2
"""A reading with less than this share of the best one's probability is ignored."""


@cache
def _analyser() -> Any:
    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=1 << 16)
def _reading(word: str) -> tuple[str, Any]:
    """A dictionary form and the word's tag. A word that can well be a dictionary form is taken as one."""
    parses = _analyser().parse(word)
    likely = [parse for parse in parses if parse.score >= _RARE_READING * parses[0].score]
    for parse in likely:
        if _base(parse) == word:
            return word, parse.tag
    return _base(likely[0]), likely[0].tag


def _base(parse: Any) -> str:
    base = parse.normal_form
    # A participle or superlative has suffixes that its lemma lacks, and dictionaries list it apart.
    if parse.tag.POS in ("PRTF", "PRTS") or "Supr" in parse.tag:
        full = "PRTF" if parse.tag.POS == "PRTS" else parse.tag.POS
        base = (parse.inflect({full, "masc", "sing", "nomn"}) or parse).word
    return base.replace("ё", "е")


def headword(word: str) -> str:
    return _reading(word)[0]


def inflection(word: str, hyphenated: bool) -> Inflection:
    if hyphenated and len(word) > 4 and word[-1] in "ое":
        # A stem with a linking vowel is no word by itself, so the model sees it in a solid compound.
        return Inflection(word + "видный")
    base, tag = _reading(word)
    kind = str(tag.tense or "impr") if tag.POS == "VERB" else str(tag.POS)
    if base == word or kind not in _ENDINGS:
        return Inflection(word)
    earliest = 1
    if kind == "NOUN" and _declines_as_adjective(base):
        kind = "ADJF"
    elif kind == "NOUN":
        stem = base[:-1] if base[-1] in "аяоеыиьй" else base
        if base[-1] in "ао" and word[-1] == stem[-1] and tag.number == "plur":
            return Inflection(base)  # A bare stem, perhaps with a fleeting vowel: писем is not пис|ем.
        # An ending starts no earlier than where the word parts from the stem: дом|ов, but коров.
        earliest = max([1, *(at for at in range(len(stem) + 1) if word.startswith(stem[:at]))])
    match = _ENDINGS[kind].search(word, earliest)
    return Inflection(base, tuple(filter(None, match.groups())) if match else ())


def _declines_as_adjective(noun: str) -> bool:
    return (
        len(noun) > 4
        and noun.endswith(("ый", "ий", "ой", "ая", "яя", "ое", "ее", "ые", "ие"))
        and any(_analyser().word_is_known(noun[:-2] + ending) for ending in ("ыми", "ими"))
    )


def clues(word: str) -> list[dict[int, str]]:
    """The part of speech, and the cuts after which the rest is a word, as after a prefix."""
    tag, known = _reading(word)[1], _analyser().dictionary.words
    rests = {at: "word" for at in range(1, len(word) - 3) if word[at:] in known}
    return [rests | {len(word): f"{tag.POS} {tag.aspect}"}]
