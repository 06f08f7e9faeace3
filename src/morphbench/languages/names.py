"""The ISO 639-1 code of a language key that is a name or a three-letter code."""

import re

_NAMES = {
    "ar": "arabic ara", "az": "azerbaijani azeri aze", "be": "belarusian bel", "bg": "bulgarian bul",
    "ca": "catalan cat", "cs": "czech ces cze čeština", "cy": "welsh cym", "da": "danish dan",
    "de": "german deu ger deutsch", "el": "greek ell", "en": "english eng", "es": "spanish spa español",
    "et": "estonian est", "fa": "persian farsi fas", "fi": "finnish fin suomi", "fr": "french fra français",
    "ga": "irish gle", "he": "hebrew heb iw", "hi": "hindi hin", "hr": "croatian hrv", "hu": "hungarian hun magyar",
    "hy": "armenian hye", "id": "indonesian ind", "is": "icelandic isl", "it": "italian ita", "ka": "georgian kat",
    "ko": "korean kor", "la": "latin lat", "lt": "lithuanian lit", "lv": "latvian lav", "mk": "macedonian mkd",
    "nb": "norwegian nob", "nl": "dutch nld", "pl": "polish pol polski", "pt": "portuguese por", "ro": "romanian ron",
    "ru": "russian rus русский", "sk": "slovak slk", "sl": "slovene slovenian slv", "sq": "albanian sqi",
    "sv": "swedish swe svenska", "sw": "swahili swa", "tr": "turkish tur türkçe turkce", "uk": "ukrainian ukr",
    "ur": "urdu urd", "uz": "uzbek uzb", "crh": "crimean", "gag": "gagauz",
}  # fmt: skip
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def resolve_language(key: str) -> str:
    """Return `tr` for `turkish` or `Turkish-news`. Any other key is returned as it is."""
    return _CODES.get(re.split(r"[-_.+\d]", key.lower())[0], key)
