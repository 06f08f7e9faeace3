"""Labels and section names as text that HTML, SVG and LaTeX can hold."""

import re

from morphbench.spelling import clean

_LINE_CONTROLS = re.compile("[\t-\r\u2028\u2029]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def remove_controls(text: str) -> str:
    """Return `text` with a space for each tab or line break, and without other control characters."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _LINE_CONTROLS.sub(" ", text)).strip()


def clean_label(label: str) -> str:
    """Return `label` in normalised Unicode, without control characters or surrounding whitespace."""
    return remove_controls(clean(label)).strip()
