"""Where sentences end, in running text or in a list of forms."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from morphbench.languages import Language
from morphbench.languages import language as get_traits

_MARKS = ".!?…。！？؟۔।॥։።፧။។"
_CLOSERS = r"""(?:["'»”“)\]」』]| [»”)\]](?!\w))*+"""
_OPENERS = r"""\s*+[-–—"'«“„(\[ ]{0,6}+"""
_CANDIDATE = re.compile(rf"([{_MARKS}][{_MARKS}]*+)({_CLOSERS})(?=({_OPENERS})(.?))", re.DOTALL)
"""Final marks, the closing marks after them, and a look-ahead at the opening marks and the next character."""
_LAST_WORD = re.compile(r"(?:[^\W_]+\.)*[^\W_]+\Z")
_ORDINAL = re.compile(r"\d{1,3}|[IVX]+")
_TITLES = frozenset({"dr", "prof", "mr", "mrs", "ms", "st", "vs"})
_CONTEXT_LENGTH = 12
_MAX_ABBREVIATION_LENGTH = 4


def _is_lower_case(letter: str) -> bool:
    # Georgian letters count as lower case, but no sentence starts with another kind.
    return letter.islower() and not "\u10d0" <= letter <= "\u10ff"


def _find_last_word(text: str) -> str:
    # The pattern is slow, and seldom needed.
    if (word := text.rpartition(" ")[2]).isalpha():
        return word
    return match[0] if (match := _LAST_WORD.search(word)) else ""


def _is_final_stop(word: str, next_character: str, traits: Language) -> bool:
    """Whether a full stop ends the sentence, given the `word` that it is attached to."""
    lowered = word.lower()
    if lowered in _TITLES or lowered in traits.abbreviations or (len(word) == 1 and word.isupper()):
        return False
    if traits.has_ordinal_stop and _ORDINAL.fullmatch(word):
        return False
    if "." in word and word.isupper():
        return False
    is_short = 0 < len(word) <= _MAX_ABBREVIATION_LENGTH
    if _is_lower_case(next_character):
        return not word or (word.isalpha() and not is_short)
    return not (is_short and next_character.isdigit() and (word.isdigit() or len(word) == 1))


def find_sentence_ends(text: str, language: str = "und") -> Iterator[int]:
    """Yield the offset after each sentence of `text` but the last."""
    traits = get_traits(language)
    start = 0
    for match in _CANDIDATE.finditer(text):
        marks, closers, gap, next_character = match.groups()
        end = match.end()
        if not next_character or next_character in ",;:" or next_character in _MARKS:
            continue
        if not gap and marks.isascii():
            # Without a space, only a capitalised word starts a sentence.
            if not (next_character.isupper() and text[end + 1 : end + 2].islower()):
                continue
        elif gap.startswith(' " ') and text.count('"', max(start, end - 1000), end) % 2:
            closers = '"'
            end += 2
        if marks == "." and not closers:
            word = _find_last_word(text[max(0, match.start() - _CONTEXT_LENGTH) : match.start()])
            is_end = _is_final_stop(word, next_character, traits)
            is_end &= bool(word) or text[match.start() - 1].isspace() or not _is_lower_case(next_character)
        else:
            is_end = not _is_lower_case(next_character) or (marks[-1] in "!?" and not closers and gap == " ")
        if is_end:
            start = end
            yield end


def split_forms(forms: Sequence[str], language: str = "und") -> list[Sequence[str]]:
    """Return the sentences of a text whose spaces are not known."""
    parts = [form if form[0] in _MARKS else f" {form}" for form in forms]
    offsets = list(accumulate(map(len, parts), initial=0))
    ends = [bisect_left(offsets, end) for end in find_sentence_ends("".join(parts), language)]
    return [forms[start:end] for start, end in zip([0, *ends], [*ends, len(forms)], strict=True) if start < end]
