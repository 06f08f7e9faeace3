"""Settings of the report."""

from typing import Annotated, Any

from morphbench.config.base import Model, OneOrMany, Shorthand


def _three_words(value: Any) -> Any:
    words = value.split() if isinstance(value, str) else value
    if not isinstance(words, list | tuple) or len(words) != 3:
        raise ValueError(f"an analogy is three words, as in `man king woman`, not {value!r}.")
    return words


_Question = Annotated[list[str], Shorthand(_three_words, lambda schema: {"type": "string"})]


class Probes(Model):
    """What the report asks each embedding. By default, words of the corpus and questions of the datasets."""

    words: Annotated[list[str], OneOrMany] = []
    """Words whose nearest neighbours, analysis and segmentation are shown."""
    analogies: Annotated[list[_Question], OneOrMany] = []
    """Questions of three words, `a b c`: a is to b as c is to what?"""


class ReportConfig(Model):
    quote_text: bool = False
    """Let the report quote sentences of a local corpus. By default it quotes only downloaded and generated text."""
