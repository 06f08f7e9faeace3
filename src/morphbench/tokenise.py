"""Running text to forms, by Unicode's word rules (UAX 29) and what a language declares."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

import regex

from morphbench.errors import UserError
from morphbench.languages import language as get_traits
from morphbench.sentence_splitting import find_sentence_ends
from morphbench.spelling import Spelling

MAX_TOKEN = 100
"""Longer runs of letters are cut into tokens of this length, so that no analyser stalls on one."""
MAX_SENTENCE = 1000
"""Longer sentences are cut into several: gensim ignores a sentence's words past 10,000."""

_HEBREW = "[\u05d0-\u05f2]"
_JOINERS = (
    # Apostrophes, hyphens, the middle dot, and Armenian's marks of emphasis and of a question.
    "['\u00b7\u055b\u055c\u055e-]",
    r"(?<=\d)[.,:\u066b\u066c](?=\d)",
    f'(?<={_HEBREW})"(?={_HEBREW})',
    # A full stop before a capitalised word is more often a sentence's end with a missing space.
    r"(?<=\p{Ll})\.(?=\p{Ll})",
    r"(?<=\p{Lu})\.(?=\p{Lu}(?!\p{Ll}))",
)
_FINAL_MARKS = (f"(?<={_HEBREW})'", "[\u055b\u055c\u055e]")
_SYMBOL = r"[^\s\p{Cc}](?:[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})*+"
_UNSPACED_SCRIPTS = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"): 4,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"): 12,
}
"""Scripts that are written without spaces, each with a mean length in characters that their words do not reach."""


@cache
def compile_token_pattern(language: str) -> regex.Pattern[str]:
    traits = get_traits(language)
    joiners = "|".join([*_JOINERS, *traits.joiners])
    final_marks = "|".join([*_FINAL_MARKS, *traits.final_marks])
    word = rf"\w++(?:(?:{joiners})\w++)*+(?:{final_marks})?"
    return regex.compile(rf"{word}|\.{{2,}}|\p{{Regional_Indicator}}{{2}}|{_SYMBOL}")


@lru_cache(maxsize=1 << 15)
def _split_run(run: str, language: str) -> list[str]:
    """Return the forms of a run of characters without white space."""
    forms: list[str] = compile_token_pattern(language).findall(run)
    if len(run) <= MAX_TOKEN:
        return forms
    return [form[start : start + MAX_TOKEN] for form in forms for start in range(0, len(form), MAX_TOKEN)]


def tokenise(text: str, language: str = "und") -> list[str]:
    """Return the forms of a cleaned text."""
    forms = []
    for run in text.split():
        # Most runs are one word, or one and a comma or a full stop. These are quicker to test than to match.
        if len(run) > MAX_TOKEN:
            forms += _split_run.__wrapped__(run, language)
        elif run.isalpha():
            forms.append(run)
        elif run[-1] in ",." and run[:-1].isalpha():
            forms += run[:-1], run[-1]
        else:
            forms += _split_run(run, language)
    return forms


def sentences(text: str, language: str = "und") -> Iterator[list[str]]:
    start = 0
    for end in [*find_sentence_ends(text, language), len(text)]:
        forms = tokenise(text[start:end], language)
        start = end
        if len(forms) > MAX_SENTENCE:
            yield from (forms[first : first + MAX_SENTENCE] for first in range(0, len(forms), MAX_SENTENCE))
        elif forms:
            yield forms


def check_word_spacing(form_counts: Mapping[str, int]) -> None:
    """Raise `UserError` if most of the text is in a script without spaces, so that its forms are whole clauses."""
    character_count = sum(len(form) * count for form, count in form_counts.items() if form[0].isalpha())
    for script, max_mean_length in _UNSPACED_SCRIPTS.items():
        counts = {form: count for form, count in form_counts.items() if script.match(form)}
        script_character_count = sum(len(form) * count for form, count in counts.items())
        if script_character_count > max(character_count / 2, max_mean_length * sum(counts.values())):
            raise UserError(
                f"The corpus has no spaces between its words, so {max(counts, key=len)[:30]!r} would be one word. "
                "Segment the language's `corpus` and datasets into words first."
            )


def sentence_hash(forms: Iterable[str], spelling: Spelling) -> int:
    """A 63-bit name for a sentence, by its normalised words. It is the same on every machine."""
    text = spelling.word(" ".join(forms))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
