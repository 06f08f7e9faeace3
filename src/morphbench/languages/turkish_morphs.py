"""Turkish for the segmenter: where akana's analyses put the root and the suffixes."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import Any

import akana

from morphbench.languages import Inflection

_HARMONY = str.maketrans({"A": "[ae]", "I": "[ıiuü]", "D": "[dt]", "C": "[cç]", "K": "[kğ]", "G": "[gk]"})
# akana names a word's suffixes but does not say where they lie, so these spellings find them.
_SPELLINGS = {
    tag: pattern.translate(_HARMONY)
    for tags, pattern in {
        "A3pl": "lAr",
        "P1sg": "I?m",
        "P2sg": "I?n",
        "P3sg": "s?I",
        "P1pl": "I?mIz",
        "P2pl": "I?nIz",
        "P3pl": "lArI|I",
        "Acc": "[yn]?I",
        "Dat": "[yn]?A",
        "Loc": "n?DA",
        "Abl": "n?DAn",
        "Gen": "[ny]?I[nm]",
        "Ins": "y?lA",
        "Equ Ly": "n?CA",
        "RelClitic": "k[iü]n?",
        "Ness": "lIK",
        "With": "lI",
        "Without": "sIz",
        "Agt": "(?:y?I)?CI",
        "Dim": "CIK|CAğIz",
        "Related": "sAl",
        "NounToVerb": "lA?",
        "BecomeVerb": "lAş",
        "CausVerb": "lAndIr|lAt",
        "Caus": "DIr|I?t|[aeıiuü]r",
        "Pass": "I?nIl|I?[ln]",
        "Neg": "mA?",
        "Abil": "y?Abil",
        "NegAbil": "y?AmA?",
        "Prog": "Iyor|mAktA",
        "Aor AorPart": "[aeıiuü]?r|z|",
        "Past": "DI",
        "Evid": "mIş",
        "Fut FutPart": "y?AcAK",
        "Cond": "sA",
        "Opt": "y?A",
        "Nec": "mAlI",
        "Imp": "sIn|y?In(?:Iz)?|",
        "Inf": "mAK",
        "ActN": "mA",
        "Manner": "y?Iş",
        "PastPart": "DIK",
        "PresPart": "y?An",
        "DevN": "I?[mk]",
        "DevGi": "GI",
        "DevGin": "GIn",
        "DevGen": "GAn",
        "AdvIp": "y?Ip",
        "AdvErek": "y?ArAk",
        "AdvInce": "y?IncA",
        "While": "y?ken",
        "WithoutHavingDoneSo": "mAdAn|mAksIzIn",
        "CopPast": "y?DI",
        "CopEvid": "y?mIş",
        "CopCond": "y?sA",
        "Cop CopPres3sg": "DIr",
        "A1sg CopPres1sg": "(?:y?I)?m",
        "A2sg CopPres2sg": "(?:sI)?n",
        "A1pl CopPres1pl": "y?Iz|k|lIm",
        "A2pl CopPres2pl": "(?:sI)?nIz",
    }.items()
    for tag in tags.split()
}
_FUNCTION_WORDS = ("Postp", "Conj", "Det")
_CASES = "Abl Loc Gen Ins Equ Dat Acc"
# The slots after a name's apostrophe, in order. Lone -(I)n is read as the genitive, as it nearly always is.
_NAME_SLOTS = (
    "Ness With Without Agt",
    "Ness",
    "A3pl",
    "P1pl P2pl P3sg P1sg",
    _CASES,
    "RelClitic",
    "A3pl",
    _CASES,
    "CopPast CopEvid CopCond While Cop",
    "A1pl A2pl A1sg A3pl",
)
_AFTER_NAME = re.compile(
    "".join(
        # A possessive is tried last, so that 'nın and 'ı are cases.
        f"({'|'.join(_SPELLINGS[tag] for tag in slot.split())})?{'?' if 'P3sg' in slot else ''}"
        for slot in _NAME_SLOTS
    )
)


@cache
def _analyser() -> Any:
    return akana.Morphology()


@lru_cache(maxsize=1 << 14)
def _chain(tags: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("".join(f"({_SPELLINGS.get(tag, '')})" for tag in tags))


@lru_cache(maxsize=1 << 16)
def _analyses(word: str) -> list[tuple[str, tuple[str, ...]]]:
    """Distinct roots with their tags: the likeliest first, then the longest root."""
    found = sorted((-a["score"], -len(a["root"]), a["root"], tuple(a["morphemes"])) for a in _analyser().analyze(word))
    return list(dict.fromkeys((root, tags) for _, _, root, tags in found))


def _starts(word: str, root: str, tags: tuple[str, ...]) -> dict[int, str]:
    """The tag that starts at each cut. A root may lose a vowel or double a consonant: burn|u, hiss|i."""
    size = len(root)
    for length in (size, size - 1, size + 1) if word.startswith(root[:-1]) else (size - 1, size):
        if match := _chain(tags[1:]).fullmatch(word, length):
            return {start: tag for tag, (start, end) in zip(tags[1:], match.regs[1:], strict=True) if start < end}
    return {len(root): "?"} if len(root) < len(word) else {}


def headword(word: str) -> str:
    return next((root for root, _ in _analyses(word)), word)


def inflection(word: str, hyphenated: bool) -> Inflection:
    """A function word stays whole, as does a name before an apostrophe. Gold data teaches the rest."""
    name, apostrophe, suffixes = word.rpartition("'")
    if not name:
        # A word list such as the gold data has few function words, so the model would find iç|in and gib|i.
        is_function_word = any(root == word and tags[0] in _FUNCTION_WORDS for root, tags in _analyses(word))
        return Inflection("" if is_function_word else word)
    match = _AFTER_NAME.fullmatch(suffixes)
    return Inflection("", (apostrophe, *(filter(None, match.groups()) if match else [suffixes])))


def clues(word: str) -> list[dict[int, str]]:
    """akana misses some endings, such as -sAydIm. Then the longest start that it knows gives the clues."""
    if _analyses(word):
        return _known_clues(word)
    for end in range(len(word) - 1, max(2, len(word) - 7), -1):
        # Only akana's guess at an unlisted word is tagged Nom.
        if (analyses := _analyses(word[:end])) and analyses[0][1][-1] != "Nom":
            *suffixes, roots = _known_clues(word[:end])
            return [*(labels | {end: "rest", len(word): "unknown"} for labels in suffixes), roots]
    return [{len(word): "unknown"}, {}, {}, {}]


def _known_clues(word: str) -> list[dict[int, str]]:
    """The suffixes of the first analysis and of the finest, how many analyses cut, and where roots end."""
    analyses = _analyses(word)
    starts = [_starts(word, root, tags) for root, tags in analyses]
    votes = Counter(at for found in starts for at in found)
    roots = {
        min(found, default=len(word)): tags[0] for found, (_, tags) in zip(starts[::-1], analyses[::-1], strict=True)
    }
    return [
        starts[0] | {len(word): "end"},
        max(starts, key=len) | {len(word): "end"},
        {at: str(2 * count // len(starts)) for at, count in votes.items()} | {len(word): "end"},
        roots,
    ]
