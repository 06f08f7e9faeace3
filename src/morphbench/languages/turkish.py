"""Candidate analyses of a Turkish word, from akana. `morphology.tags` describes the tags."""

import re
from functools import cache
from typing import Any

import akana

_PARTS_OF_SPEECH = {
    **{name: name.upper() for name in ("Noun", "Verb", "Adj", "Adv", "Det", "Num", "Pron")},
    "Conj": "CCONJ",
    "Postp": "ADP",
    "Interj": "INTJ",
    "Q": "AUX",
    "Dup": "ADV",
}
_NOMINALS = ("NOUN", "PROPN", "ADJ", "NUM", "PRON")
_CASES = ("Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ")
# Derivations that make a new dictionary word. akana applies them to any stem, mostly in error.
_UNPRODUCTIVE = frozenset(["NounToVerb", "DevGi", "DevGin", "DevGen", "DevN", "Dim"])
_PERSON = re.compile("(A|P|CopPres)([123])(sg|pl)")
# One ending that akana names in two ways.
_SUFFIX_NAMES = {"AorPart": "Aor", "FutPart": "Fut", "Cop": "CopPres3sg"} | {
    f"CopPres{person}": f"A{person}" for person in ("1sg", "2sg", "1pl", "2pl")
}
# Verb endings that akana lacks. It is asked about a sibling form, and that form's last morpheme is replaced.
_SIBLINGS = {
    "alım": ("arak", "AdvErek", ["Opt", "A1pl"]),
    "elim": ("erek", "AdvErek", ["Opt", "A1pl"]),
    **{f"m{a}m": (f"m{a}z", "Aor", ["Aor", "A1sg"]) for a in "ae"},
    **{f"m{a}y{i}z": (f"m{a}z", "Aor", ["Aor", "A1pl"]) for a, i in ("aı", "ei")},
    **{f"{i}n{more}": (f"{i}p", "AdvIp", ["Imp", "A2pl"]) for i in "ıiuü" for more in ("", f"{i}z")},
    **{f"s{i}nl{a}r": (f"s{i}n", "Imp", ["Imp", "A3pl"]) for i, a in ("ıa", "ie", "ua", "üe")},
}
_MISSING_ENDINGS = tuple(_SIBLINGS)
_FEATURES = {
    "Neg": "Polarity=Neg",
    "NegAbil": "Polarity=Neg|Mood=Pot",
    "Abil": "Mood=Pot",
    "Pass": "Voice=Pass",
    "Caus": "Voice=Cau",
    "Past": "Tense=Past|Aspect=Perf",
    "Evid": "Tense=Past|Aspect=Perf|Evident=Nfh",
    "Prog": "Tense=Pres|Aspect=Prog",
    "Aor": "Tense=Pres|Aspect=Hab",
    "Fut": "Tense=Fut",
    "Imp": "Mood=Imp",
    "Opt": "Mood=Opt",
    "Cond": "Mood=Cnd",
    "Nec": "Mood=Nec",
    "CopPast": "Tense=Past",
    "CopEvid": "Evident=Nfh",
    "CopCond": "Mood=Cnd",
    "PresPart": "VerbForm=Part|Tense=Pres",
    "PastPart": "VerbForm=Part|Tense=Past",
    "FutPart": "VerbForm=Part|Tense=Fut",
    "AorPart": "VerbForm=Part|Tense=Pres|Aspect=Hab",
    **dict.fromkeys(["Inf", "ActN", "Manner"], "VerbForm=Vnoun"),
    **dict.fromkeys(["AdvIp", "AdvErek", "AdvInce", "While"], "VerbForm=Conv"),
    **dict.fromkeys(["WithoutHavingDoneSo", "SinceDoingSo"], "VerbForm=Conv"),
    **{case: f"Case={case}" for case in _CASES},
}


@cache
def _analyser() -> Any:
    return akana.Morphology()


def _features(upos: str, chain: list[str]) -> dict[str, str]:
    features = {"Polarity": "Pos"} if upos == "VERB" else {}
    for morpheme in chain:
        person = _PERSON.fullmatch(morpheme)
        if person and person[1] == "P":
            features["Person[psor]"] = person[2]
            features["Number[psor]"] = "Sing" if person[3] == "sg" else "Plur"
        elif person and (upos == "VERB" or (morpheme == "A3pl" and "Copula" not in features)):
            features |= {"Person": person[2], "Number": "Sing" if person[3] == "sg" else "Plur"}
        elif morpheme.startswith("Cop") and upos != "VERB":
            features["Copula"] = "Yes"
        elif morpheme == "RelClitic":
            # Treebanks describe the part before -ki.
            features["Derivation"] = morpheme
            break
        elif morpheme in _FEATURES:
            features |= dict(pair.split("=") for pair in _FEATURES[morpheme].split("|"))
        elif not person:
            features["Derivation"] = morpheme
    if upos in _NOMINALS or features.get("VerbForm") == "Vnoun":
        return {"Case": "Nom", "Number": "Sing"} | features
    if upos == "VERB" and "VerbForm" not in features:
        return {"Person": "3", "Number": "Sing"} | features
    return features


def _tag(upos: str, chain: list[str]) -> str:
    suffix = "+".join(_SUFFIX_NAMES.get(morpheme, morpheme) for morpheme in chain)
    return f"{suffix or 'Bare'} {upos} {'|'.join(map('='.join, _features(upos, chain).items()))}"


@cache
def _tags(kind: str, *morphemes: str) -> tuple[str, ...]:
    if not _UNPRODUCTIVE.isdisjoint(morphemes):
        return ()
    upos = "PROPN" if kind in ("Prop", "Abbrv") else _PARTS_OF_SPEECH.get(morphemes[0], "X")
    # akana names the unmarked number and case only on a bare word.
    chains = [[morpheme for morpheme in morphemes[1:] if morpheme not in ("A3sg", "Nom")]]
    if "P3pl" in morphemes and "A3pl" not in morphemes:
        # -leri is also a plural with a plural possessor: the two plural marks merge.
        at = chains[0].index("P3pl")
        chains.append([*chains[0][:at], "A3pl", *chains[0][at:]])
    return tuple(_tag(upos, chain) for chain in chains)


def _parses(word: str) -> list[dict[str, Any]]:
    analyse = _analyser().analyze
    parses: list[dict[str, Any]] = analyse(word)
    if "'" in word:
        # A name's own possessive comes before the apostrophe, where akana does not look for it.
        name = word.index("'")
        parses += [parse for parse in analyse(word.replace("'", "")) if 1 < len(parse["root"]) <= name]
    elif word.endswith(_MISSING_ENDINGS):
        ending = next(filter(word.endswith, _MISSING_ENDINGS))
        sibling, last, morphemes = _SIBLINGS[ending]
        for parse in analyse(word.removesuffix(ending) + sibling):
            if parse["morphemes"][-1] == last:
                parses.append(parse | {"morphemes": parse["morphemes"][:-1] + morphemes})
    return parses


def _analyse_negative_copula(word: str) -> list[tuple[str, str, float]]:
    """akana reads `değil` as an imperative, so its endings are analysed on an adjective that rhymes with it."""
    analyses = set()
    for parse in _parses(word.replace("değil", "yeşil", 1)):
        chain = [morpheme for morpheme in parse["morphemes"][1:] if morpheme not in ("A3sg", "Nom")]
        if parse["root"] == "yeşil" and all(name.startswith(("Cop", "While", "A3pl")) for name in chain):
            suffix, _, features = _tag("VERB", chain).split(" ")
            analyses.add(("değil", f"{suffix} AUX {features.replace('Polarity=Pos', 'Polarity=Neg')}", 1.0))
    return sorted(analyses)


def candidates(word: str) -> list[tuple[str, str, float]]:
    """Each (lemma, tag, strength), best first. A verb's lemma is its stem, as in the treebanks."""
    if word.startswith("değil") and (analyses := _analyse_negative_copula(word)):
        return analyses
    found = {
        (-parse["score"], -len(parse["root"]), parse["root"], tag)
        for parse in _parses(word)
        for tag in _tags(parse["secondary_pos"], *parse["morphemes"])
    }
    return [(lemma, tag, -score) for score, _, lemma, tag in sorted(found)]
