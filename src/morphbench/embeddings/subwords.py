"""Sentences as an encoder's tokenizer splits them, cut into windows that the encoder takes at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, batched
from typing import Any, NamedTuple

from morphbench.spelling import Spelling

_SENTENCES_PER_CALL = 1000
Span = tuple[int, int]


class Window(NamedTuple):
    subword_ids: list[int]
    word_spans: list[Span]
    """The range of each word's subwords in `subword_ids`. A word that the tokenizer drops has an empty one."""
    first_token: int
    """The index of its first word among those of all sentences."""


def _is_uncased(tokenizer: Any) -> bool:
    normaliser = tokenizer.backend_tokenizer.normalizer if tokenizer.is_fast else None
    return "A" not in normaliser.normalize_str("A") if normaliser else getattr(tokenizer, "do_lower_case", False)


def _split_sentences(tokenizer: Any, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[list[int], list[Span]]]:
    """Yield the subword ids of each sentence's forms joined by spaces, and each form's range of them."""
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    if not tokenizer.is_fast:
        # It gives no character offsets, so each form is split with the space before it.
        for forms in sentences:
            parts = tokenizer([forms[0], *(f" {form}" for form in forms[1:])], **options)["input_ids"]
            stops = list(accumulate(map(len, parts)))
            yield [subword_id for part in parts for subword_id in part], list(zip([0, *stops], stops, strict=False))
        return
    for batch in batched(sentences, _SENTENCES_PER_CALL, strict=False):
        encoded = tokenizer(list(map(" ".join, batch)), return_offsets_mapping=True, **options)
        for forms, subword_ids, offsets in zip(batch, encoded["input_ids"], encoded["offset_mapping"], strict=True):
            subword_starts = [start for start, _ in offsets]
            subword_stops = [stop for _, stop in offsets]
            form_starts = accumulate((len(form) + 1 for form in forms), initial=0)
            spans = [
                (bisect_right(subword_stops, start), bisect_left(subword_starts, start + len(form)))
                for form, start in zip(forms, form_starts, strict=False)
            ]
            yield subword_ids, spans


def _cut_windows(subword_ids: list[int], spans: list[Span], first_token: int, max_length: int) -> Iterator[Window]:
    """Cut one sentence between words. Of a word that is longer than `max_length`, the start is kept."""
    word_index = 0
    while word_index < len(spans):
        # A word's space may be a subword of its own, after the previous word's last.
        start = min(spans[word_index][0], spans[word_index - 1][1]) if word_index else 0
        word_stop = word_index + 1
        while word_stop < len(spans) and spans[word_stop][1] - start <= max_length:
            word_stop += 1
        stop = min(spans[word_stop - 1][1], start + max_length)
        word_spans = [(first - start, min(last, stop) - start) for first, last in spans[word_index:word_stop]]
        yield Window(subword_ids[start:stop], word_spans, first_token + word_index)
        word_index = word_stop


def build_windows(tokenizer: Any, sentences: Sequence[Sequence[str]], language: str, max_length: int) -> list[Window]:
    if _is_uncased(tokenizer):
        # The tokenizer would lower the case by Unicode's default rules, which are wrong for the Turkish I.
        lower = Spelling(language).lower
        sentences = [list(map(lower, forms)) for forms in sentences]
    windows: list[Window] = []
    token_count = 0
    for subword_ids, spans in _split_sentences(tokenizer, sentences):
        windows += _cut_windows(subword_ids, spans, token_count, max_length)
        token_count += len(spans)
    return windows
