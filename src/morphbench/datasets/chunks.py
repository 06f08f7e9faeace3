"""Base noun phrases from a dependency tree."""

from morphbench.sources.conllu import Token
from morphbench.sources.spans import iob2

_HEADS = {"NOUN", "PROPN", "PRON"}
_MODIFIERS = {"det", "amod", "nummod", "compound", "flat", "fixed"}


def chunk_tags(sentence: list[Token]) -> list[str]:
    """A phrase is a noun or pronoun with the unbroken run of its determiners, adjectives, numerals and name parts.

    Phrases do not nest: a possessor or any other noun modifier is a phrase of its own.
    """
    position = {word.number: at for at, token in enumerate(sentence) for word in token.words}
    words = [token.content_word for token in sentence]

    def owner(at: int) -> int | None:
        found = at if words[at].upos in _HEADS else None
        for _ in words:  # Bounded, since a faulty tree may have a cycle.
            relation, parent = words[at].relation.split(":")[0], position.get(words[at].head)
            if parent is None or not (relation in _MODIFIERS or (relation == "advmod" and words[parent].upos == "ADJ")):
                break
            at = parent
            found = at if words[at].upos in _HEADS else found
        return found

    owners = [owner(at) for at in range(len(words))]
    spans = []
    for head in (at for at, found in enumerate(owners) if found == at):
        start, stop = head, head + 1
        while start and owners[start - 1] == head:
            start -= 1
        while stop < len(words) and owners[stop] == head:
            stop += 1
        spans.append((start, stop, "NP"))
    return iob2(spans, len(words))
