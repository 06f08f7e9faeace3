"""A treebank's annotation in the model's terms."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from morphbench.morphology.proposals import Found
from morphbench.morphology.tags import BARE, agreement, conflicts, parse, same_kind, treebank_tag
from morphbench.sources.treebank_tokens import Token, Word
from morphbench.spelling import Spelling

_HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")
_ENDING_TAG = re.compile("j|e|xs|vcp", re.IGNORECASE)
"""Particles, endings, derivational suffixes and the copula, in the Sejong and KAIST tag sets."""


class Label(NamedTuple):
    word: str
    lemma: str
    """Empty where the treebank gives none."""
    tag: str


def _describe_part(word: Word, is_content: bool) -> str:
    """Return a word's part of its token's suffix: its inflection and, for an attached function word, its lemma."""
    inflection = parse(treebank_tag(word.upos, word.feats)).suffix
    names = ["" if is_content else word.lemma, "" if inflection == BARE else inflection]
    return ":".join(filter(None, names))


def _split_endings(lemma: str, token: Token) -> tuple[str, list[str]]:
    """Split a Korean lemma, which lists all morphemes with `+` between them, into its stem and its endings."""
    if "+" not in lemma or "+" in token.form or not _HANGUL.search(lemma):
        return lemma, []
    morphemes = lemma.split("+")
    tags = token.content_word.xpos.split("+")
    stem_count = 1
    if len(tags) == len(morphemes):
        stem_count = next((index for index in range(1, len(tags)) if _ENDING_TAG.match(tags[index])), len(tags))
    return "".join(morphemes[:stem_count]), morphemes[stem_count:]


def gold_label(token: Token, spelling: Spelling) -> Label:
    """`#` marks the joints of a compound in a lemma, unless the word has it too."""
    lemma = token.lemma if "#" in token.form else token.lemma.replace("#", "")
    if lemma == "_" and token.form != "_":
        lemma = ""
    lemma, endings = _split_endings(lemma, token)
    content_word = token.content_word
    content_tag = parse(treebank_tag(token.upos, content_word.feats))
    parts = [_describe_part(word, word is content_word) for word in token.words]
    suffix = "".join("+".join(filter(None, [*parts, *endings])).split()) or BARE
    tag = f"{suffix} {content_tag.upos} {'' if content_tag.suffix == BARE else content_tag.suffix}"
    return Label(spelling.lower(token.form) or "_", spelling.lower(lemma), tag)


def in_analyser_terms(labels: Sequence[Label], analyse: Callable[[str], Found], spelling: Spelling) -> list[Label]:
    """Replace each tag by the analyser's closest, so that all treebanks' suffixes follow one convention."""
    offered = Counter(tag for label in labels for _, tag, _ in analyse(label.word))
    inventory = [tag for tag, _ in offered.most_common()]
    missing = {parse(label.tag).upos for label in labels} - {
        parse(tag).upos for tag in inventory if parse(tag).suffix == BARE
    }
    inventory += [f"{BARE} {upos} " for upos in sorted(missing)]

    @cache
    def closest(gold: str) -> str:
        return max(inventory, key=lambda tag: agreement(parse(gold), parse(tag)))

    @cache
    def translate(label: Label) -> Label:
        gold, plain = parse(label.tag), spelling.plain(label.lemma)
        own = [(lemma, tag) for lemma, tag, _ in analyse(label.word) if spelling.plain(lemma) == plain]
        fitting = [tag for _, tag in own if not conflicts(gold, parse(tag))]
        # Analysers and treebanks divide uninflected words differently, and there the treebank's view is kept.
        fitting = [tag for tag in fitting if same_kind(gold, parse(tag)) or parse(tag).features]
        if gold.upos == "VERB" and not fitting:
            # Features say too little of a verb's endings to name them: the analyser's own reading is safer.
            verbs = [tag for _, tag, _ in analyse(label.word) if same_kind(gold, parse(tag))]
            fitting = [tag for _, tag in own if tag in verbs] or verbs
        tag = max(fitting, key=lambda tag: agreement(gold, parse(tag))) if fitting else closest(label.tag)
        return Label(label.word, own[0][0] if own else label.lemma, tag)

    return list(map(translate, labels))
