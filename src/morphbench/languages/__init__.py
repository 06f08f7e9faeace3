"""What is particular to a language. No other part of the pipeline names one."""

from dataclasses import dataclass, field
from functools import cache


@dataclass(frozen=True)
class Language:
    capitals: dict[str, str] = field(default_factory=dict)
    """Capitals whose small letter is not Unicode's default one."""
    optional_marks: dict[str, str] = field(default_factory=dict)
    """Small letters whose mark writers may leave out, each with its plain letter."""
    analyser: str | None = None
    """The module of this package that proposes analyses of a word."""
    morphs: str | None = None
    """The module of this package that helps the segmenter with inflected words."""
    package: str | None = None
    """A package that those modules import, and that some platforms cannot install."""
    look_alikes: dict[str, str] = field(default_factory=dict)
    """Characters that are typed for another one, each with the standard one."""
    optional_signs: str = ""
    """Signs that writers may leave out altogether, such as vowel points."""
    joiners: tuple[str, ...] = ()
    """Regular expressions of further marks that stand inside a word."""
    final_marks: tuple[str, ...] = ()
    """Regular expressions of further marks that a word may end in."""
    has_ordinal_stop: bool = False
    """Whether a number with a full stop is an ordinal."""
    abbreviations: frozenset[str] = frozenset()
    """In lower case, those whose full stop seldom ends a sentence."""


@dataclass(frozen=True)
class Inflection:
    """A part as a stem followed by `endings`. The stem is cut as `base` is, or stays whole with no base."""

    base: str
    endings: tuple[str, ...] = ()


def _pair(typed: str, standard: str) -> dict[str, str]:
    return dict(zip(typed, standard, strict=True))


def _list_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DOTTED_I = {"I": "ı", "İ": "i"}
_ARABIC_VOWEL_SIGNS = "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670"
_PERSIAN_LETTERS = _pair("\u064a\u0649\u0643٠١٢٣٤٥٦٧٨٩", "\u06cc\u06cc\u06a9۰۱۲۳۴۵۶۷۸۹")
# NFC turns a grave stress mark on these two vowels into a letter, which only Macedonian and Bulgarian have.
_GRAVE_VOWELS = _pair("ѐѝЀЍ", "еиЕИ")
_SUFFIX_COLON = (r":(?=\p{Ll})",)
_LANGUAGES = {
    **dict.fromkeys(
        ["da", "et", "eu", "hr", "is", "lv", "nb", "nn", "no", "sk", "sl", "sr"], Language(has_ordinal_stop=True)
    ),
    **dict.fromkeys(["az", "crh", "gag"], Language(_DOTTED_I)),
    **dict.fromkeys(["be", "uk"], Language(look_alikes=_GRAVE_VOWELS)),
    **dict.fromkeys(["fa", "ur"], Language(look_alikes=_PERSIAN_LETTERS, optional_signs=_ARABIC_VOWEL_SIGNS)),
    "ar": Language(look_alikes=_pair("\u06cc\u06a9", "\u064a\u0643"), optional_signs=_ARABIC_VOWEL_SIGNS),
    "cs": Language(has_ordinal_stop=True, abbreviations=_list_words("č doc ing mgr mudr např resp str sv tj tzv")),
    "de": Language(has_ordinal_stop=True, abbreviations=_list_words("bzw ca d.h nr sog vgl")),
    "en": Language(abbreviations=_list_words("cf e.g fig gen i.e mt rev sen")),
    "fi": Language(
        joiners=_SUFFIX_COLON, has_ordinal_stop=True, abbreviations=_list_words("engl esim ks mm n ns s vrt")
    ),
    "he": Language(optional_signs="".join(map(chr, [*range(0x5B0, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C7]))),
    "hu": Language(
        look_alikes=_pair("õûÕÛ", "őűŐŰ"), has_ordinal_stop=True, abbreviations=_list_words("id ifj ill kb pl ún")
    ),
    "hy": Language(optional_signs="\u055b\u055c\u055e"),
    "ro": Language(look_alikes=_pair("şţŞŢ", "șțȘȚ")),
    "ru": Language(
        optional_marks={"ё": "е"},
        analyser="russian",
        morphs="russian_morphs",
        look_alikes=_GRAVE_VOWELS,
        abbreviations=_list_words("акад англ греч дж им лат напр нем ок пер проф св см ст стр т.е т.к т.н ул фр"),
    ),
    "sv": Language(joiners=_SUFFIX_COLON, abbreviations=_list_words("bl.a ca dvs kl s.k t.ex")),
    "tr": Language(
        _DOTTED_I,
        {"â": "a", "î": "i", "û": "u"},
        analyser="turkish",
        morphs="turkish_morphs",
        package="akana",
        look_alikes=_pair("șȘ", "şŞ"),
        has_ordinal_stop=True,
        abbreviations=_list_words("alb av bkz cad doç gen hz mah no op org örn sn sok uzm yrd"),
    ),
    "uz": Language(look_alikes=_pair("\u02bb`", "''"), joiners=("`",), final_marks=("(?<=[oOgG])['`]",)),
}
_THREE_LETTER = {"tur": "tr", "rus": "ru", "aze": "az"}
ANALYSER_PACKAGES = {known.analyser: known.package for known in _LANGUAGES.values() if known.analyser}
ANALYSERS = sorted(ANALYSER_PACKAGES)


def base_code(code: str) -> str:
    """`tr` for `tr`, `TR`, `tur` and `tr-news`."""
    base = code.replace("_", "-").split("-")[0].lower()
    return _THREE_LETTER.get(base, base)


@cache
def language(code: str) -> Language:
    return _LANGUAGES.get(base_code(code), Language())
