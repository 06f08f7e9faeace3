"""One spelling for each word, the same in the corpus, the tasks and a loaded embedding."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from morphbench.languages import language

# Web text often holds Windows-1252 punctuation as the C1 control character with the same byte.
_C1 = {chr(byte): bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0xA0)}
_REPLACEMENTS = (
    _C1
    | dict.fromkeys("\x91\x92\u2018\u2019\u02bc\u00b4", "'")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff\x00", "")
    | dict.fromkeys("\u2010\u2011", "-")
)
_COMPATIBILITY_FORMS = [
    # Latin ligatures; Armenian, Hebrew and Arabic presentation forms; full-width letters and digits.
    *(0x132, 0x133),
    *range(0xFB00, 0xFDF0),
    *range(0xFE70, 0xFEFD),
    *range(0xFF10, 0xFF5B),
]
# The tatweel, which only stretches a word; marks of text direction; invisible operators; variation selectors.
_INVISIBLE = [0x34F, 0x640, 0x61C, *range(0x202A, 0x202F), *range(0x2061, 0x206A), *range(0xFE00, 0xFE10)]
_REPLACEMENTS_2 = (
    _REPLACEMENTS
    | {
        character: unicodedata.normalize("NFKC", character).strip(" \u0640")
        for character in filter(str.isalnum, map(chr, _COMPATIBILITY_FORMS))
    }
    | dict.fromkeys(map(chr, _INVISIBLE), "")
    | {"\u05f3": "'", "\u05f4": '"'}
)
VERSION = 2
"""Of these rules. An embedding is read by the rules that it was stored under."""
_RULES = {
    version: (re.compile(f"[{''.join(replacements)}]"), replacements)
    for version, replacements in {1: _REPLACEMENTS, 2: _REPLACEMENTS_2}.items()
}
# In Thai, Lao, Myanmar and Khmer, a zero-width space is what separates words.
_WORD_SEPARATOR = re.compile("(?<=[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])\u200b+(?=\\S)")
# An accent that NFC leaves beside a Cyrillic letter marks stress; one that makes a letter has been composed.
_STRESS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]+")


def clean(text: str, version: int = VERSION) -> str:
    """Compose letters, unify apostrophes and drop invisible characters and stress marks. Case stays."""
    if text.isascii() and "\x00" not in text:
        return text
    if version > 1 and "\u200b" in text:
        text = _WORD_SEPARATOR.sub(" ", text)
    pattern, replacements = _RULES[version]
    text = unicodedata.normalize("NFC", pattern.sub(lambda match: replacements[match[0]], text))
    return _STRESS.sub("", text) if "\u0301" in text or "\u0300" in text else text


def _replace(text: str, letters: dict[str, str]) -> str:
    for old, new in letters.items():
        text = text.replace(old, new)
    return text


@dataclass(frozen=True)
class Spelling:
    """A language's rules for turning a *form* (cleaned, in its original case) into a *word*."""

    language: str
    lowercase: bool = True
    fold_marks: bool = False
    version: int = VERSION

    @cached_property
    def _capitals(self) -> dict[str, str]:
        # Python lowers İ to i and a combining dot, which no language wants.
        return {"İ": "i"} | language(self.language).capitals

    @cached_property
    def _marks(self) -> dict[str, str]:
        marks = language(self.language).optional_marks
        return marks | {marked.upper(): plain.upper() for marked, plain in marks.items()}

    @cached_property
    def _look_alikes(self) -> dict[str, str]:
        traits = language(self.language)
        dropped_signs = dict.fromkeys(traits.optional_signs if self.fold_marks else "", "")
        return traits.look_alikes | dropped_signs if self.version > 1 else {}

    def lower(self, form: str) -> str:
        return _replace(form, self._capitals).lower().replace("i\u0307", "i")

    def word(self, form: str) -> str:
        """What embeddings know the form, or a lemma, as."""
        word = self.lower(form) if self.lowercase else form
        word = _replace(word, self._look_alikes) or word
        return _replace(word, self._marks) if self.fold_marks else word

    def plain(self, form: str) -> str:
        """Without case or optional marks, whatever the settings: how lemmas are compared with gold."""
        return _replace(self.lower(form), self._marks)
