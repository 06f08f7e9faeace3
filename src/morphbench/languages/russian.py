"""Candidate analyses of a Russian word, from pymorphy3. `morphology.tags` describes the tags."""

from functools import cache
from typing import Any

import pymorphy3

_PARTS_OF_SPEECH = {
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "ADJ"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB"),
    **dict.fromkeys(["ADVB", "PRED"], "ADV"),
    **dict.fromkeys(["NUMR", "NUMB", "ROMN"], "NUM"),
} | {
    "NOUN": "NOUN",
    "NPRO": "PRON",
    "PREP": "ADP",
    "CONJ": "CCONJ",
    "PRCL": "PART",
    "INTJ": "INTJ",
    "PNCT": "PUNCT",
}
_NAMES = frozenset(["Name", "Surn", "Patr", "Geox", "Orgn", "Trad"])
# In the order in which a suffix names them. The second genitive, accusative and locative join the first.
_FEATURES = {
    "VerbForm": {"VERB": "Fin", "INFN": "Inf", "PRTF": "Part", "PRTS": "Part", "GRND": "Conv"},
    "Voice": {"pssv": "Pass"},
    "Mood": {"impr": "Imp"},
    "Tense": {"past": "Past", "pres": "Pres", "futr": "Fut"},
    "Person": {"1per": "1", "2per": "2", "3per": "3", "incl": "1"},
    "Degree": {"COMP": "Cmp", "Supr": "Sup"},
    "Variant": {"ADJS": "Short", "PRTS": "Short"},
    "Gender": {"masc": "Masc", "femn": "Fem", "neut": "Neut"},
    "Number": {"sing": "Sing", "plur": "Plur"},
    "Case": {"nomn": "Nom", "gent": "Gen", "gen2": "Gen", "datv": "Dat", "accs": "Acc", "acc2": "Acc"}
    | {"ablt": "Ins", "loct": "Loc", "loc2": "Loc", "voct": "Voc"},
    "Animacy": {"anim": "Anim", "inan": "Inan"},
    "Subcat": {"tran": "Tran", "intr": "Intr"},
}


@cache
def _analyser() -> Any:
    return pymorphy3.MorphAnalyzer(result_type=None)


@cache
def _tag(label: str) -> str:
    grammemes = label.replace(" ", ",").split(",")
    upos = _PARTS_OF_SPEECH.get(grammemes[0], "X")
    if upos == "NOUN" and not _NAMES.isdisjoint(grammemes):
        upos = "PROPN"
    elif upos == "ADJ" and "Apro" in grammemes:
        upos = "DET"
    features = {name: values[g] for name, values in _FEATURES.items() for g in grammemes if g in values}
    # What all forms of a lemma share helps to choose in context, but is no part of the suffix.
    lexical = {"Animacy", "Subcat"} | ({"Gender", "Person"} if upos in ("NOUN", "PROPN", "PRON") else set())
    suffix = "+".join(value for name, value in features.items() if name not in lexical and value != "Fin")
    return f"{suffix or 'Bare'} {upos} {'|'.join(map('='.join, features.items()))}"


def candidates(word: str) -> list[tuple[str, str, float]]:
    """Each (lemma, tag, strength), best first. A guess for a word outside the dictionary is negative."""
    parses = _analyser().parse(word.lstrip("#") or word)
    if not parses:
        return []
    methods = parses[0][4]
    sign = 1 if len(methods) == 1 and len(methods[0]) == 4 else -1
    return [(lemma, _tag(str(tag)), sign * score) for _, tag, lemma, score, _ in parses]
