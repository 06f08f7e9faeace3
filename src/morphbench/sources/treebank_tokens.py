"""A treebank's surface tokens, and the syntactic words that they consist of."""

from typing import NamedTuple

from morphbench.errors import UserError

_FUNCTION_TAGS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"})
_MIN_LEMMA_SHARE = 0.05


class Word(NamedTuple):
    """A syntactic word: one numbered row. `head` is a row's number, or 0 for the root or no tree."""

    number: int
    lemma: str
    upos: str
    feats: str
    head: int
    relation: str
    chosen: tuple[str, ...] = ()
    """The cells of the columns that `read_conllu` was asked for."""
    xpos: str = "_"


class Token(NamedTuple):
    """What stands between spaces. A multiword token has several words, and the labels of its `content_word`."""

    form: str
    words: list[Word]

    @property
    def content_word(self) -> Word:
        """The first word that is no function word, preferring one that heads the token in the tree."""
        if len(self.words) == 1:
            return self.words[0]
        numbers = {word.number for word in self.words}
        return min(self.words, key=lambda word: (word.upos in _FUNCTION_TAGS, word.head in numbers))

    @property
    def lemma(self) -> str:
        return self.content_word.lemma

    @property
    def upos(self) -> str:
        return self.content_word.upos

    @property
    def feats(self) -> str:
        return self.content_word.feats


def check_lemmas(treebank: list[list[Token]], analyser: str | None) -> bool:
    """Return whether `treebank` has lemmas. Raise `UserError` if it has none, and no `analyser` can supply them."""
    tokens = [token for sentence in treebank for token in sentence if token.form[:1].isalpha()]
    has_lemmas = sum(token.lemma not in ("_", "") for token in tokens) >= _MIN_LEMMA_SHARE * len(tokens)
    if not has_lemmas and not analyser:
        raise UserError(
            "The treebank has no lemmas: its LEMMA column holds `_`. Add one that has them to `morphology.train`, or "
            "remove `treebank` and give its files as a dataset with `task: tagging` and `kind: pos`."
        )
    return has_lemmas
