"""Masking of the parts of a URL that may hold a secret."""

import re

_MASK = "***"
_QUERY = re.compile(r"(\b[a-z][a-z0-9+.-]*://[^\s?#]*)([?#][^\s`]*)", re.IGNORECASE)
_PARAMETER = re.compile(r"([?#&])([\w.\[\]-]+=(?!=*(?:[&#]|$)))?[^&#]+")
"""A delimiter, a name if a value follows it, and the value. A bare base64 token may end in `=`."""


def mask_url(url: str) -> str:
    """Return `url` with the values of its query and its fragment masked."""
    start = match.start() if (match := re.search(r"[?#]", url)) else len(url)
    return url[:start] + _PARAMETER.sub(rf"\1\2{_MASK}", url[start:])


def mask_text(text: str) -> str:
    """Return `text` with every URL in it masked. Such a URL ends at white space."""
    return _QUERY.sub(lambda match: mask_url(match[0]), text)
