"""One synthetic language's corpus and datasets, written in the formats that real ones come in."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from random import Random

from morphbench.errors import UserError
from morphbench.synthetic import datasets
from morphbench.synthetic.grammar import Speaker
from morphbench.synthetic.russian import RUSSIAN
from morphbench.synthetic.syntax import Language, Phrase, words
from morphbench.synthetic.turkish import TURKISH

LANGUAGES = {language.code: language for language in (TURKISH, RUSSIAN)}
_SPLITS = {"train": 300, "dev": 80, "test": 150}
FILES = [
    "corpus.txt",
    *(name for split in _SPLITS for name in (f"{split}.conllu", f"ner-{split}.txt")),
    *["topic.csv", "sentiment.csv", "morphs-train.tsv", "morphs-test.tsv"],
    *["similarity.tsv", "semantic.txt", "syntactic.txt"],
]


def _arcs(phrase: Phrase, first: int = 1, head: int = 0) -> Iterator[tuple[int, str]]:
    """The head's number and the relation of each word, when the phrase begins at number `first`."""
    own = first + sum(len(words(dependent)) for dependent in phrase.before)
    for dependent in phrase.before:
        yield from _arcs(dependent, first, own)
        first += len(words(dependent))
    yield head, phrase.relation
    for dependent in phrase.after:
        yield from _arcs(dependent, first + 1, own)
        first += len(words(dependent))


def _entity_tags(phrase: Phrase) -> list[str]:
    if not phrase.entity:
        before, after = ([tag for part in side for tag in _entity_tags(part)] for side in (phrase.before, phrase.after))
        return [*before, "O", *after]
    tags = ["O" if word.upos == "ADP" else f"I-{phrase.entity}" for word in words(phrase)]
    tags[tags.index(f"I-{phrase.entity}")] = f"B-{phrase.entity}"
    return tags


def _forms(language: Language, sentence: Phrase) -> list[str]:
    return datasets.text(language, sentence).replace(".", " .").split()


def _conllu(language: Language, split: str, sentences: Iterable[Phrase]) -> Iterator[str]:
    for index, sentence in enumerate(sentences, 1):
        yield f"# sent_id = {split}-{index}"
        yield f"# text = {datasets.text(language, sentence)}"
        forms = _forms(language, sentence)
        rows = zip(forms, words(sentence), _arcs(sentence), strict=True)
        for number, (form, word, (head, relation)) in enumerate(rows, 1):
            feats = "|".join(f"{name}={value}" for name, value in sorted(word.feats.items())) or "_"
            space = "SpaceAfter=No" if number == len(forms) - 1 else "_"
            yield f"{number}\t{form}\t{word.lemma}\t{word.upos}\t_\t{feats}\t{head}\t{relation}\t_\t{space}"
        yield ""


def _iob(language: Language, sentences: Iterable[Phrase]) -> Iterator[str]:
    for sentence in sentences:
        yield from map("\t".join, zip(_forms(language, sentence), _entity_tags(sentence), strict=True))
        yield ""


def _analogies(sections: Mapping[str, Iterable[datasets.Question]]) -> Iterator[str]:
    for name, questions in sections.items():
        yield f": {name}"
        yield from map(" ".join, questions)


def write_language(folder: Path, language: str, tokens: int = 300_000, seed: int = 0) -> None:
    """Write a corpus of about `tokens` tokens and a dataset for every task. The seed fixes every byte."""
    if language not in LANGUAGES:
        raise UserError(f"There is no synthetic data for {language!r}: choose from {', '.join(LANGUAGES)}.")
    folder.mkdir(parents=True, exist_ok=True)
    rules = LANGUAGES[language]
    speaker = Speaker(rules, Random(seed))
    taken: set[str] = set()

    def write(name: str, lines: Iterable[str]) -> None:
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")

    for split, size in _SPLITS.items():
        treebank, named = (datasets.tagged(speaker, size, taken, train=split == "train") for _ in range(2))
        write(f"{split}.conllu", _conllu(rules, split, treebank))
        write(f"ner-{split}.txt", _iob(rules, named))
    for name, draw in [("topic", datasets.topics), ("sentiment", datasets.sentiments)]:
        rows = [f"{datasets.text(rules, text)},{label}" for text, label in draw(speaker, 500, taken)]
        write(f"{name}.csv", ["text,label", *rows])
    morphs = [f"{word.form}\t{'/'.join(word.morphs)}" for word in datasets.segmented(speaker, 650)]
    write("morphs-train.tsv", morphs[:500])
    write("morphs-test.tsv", morphs[500:])
    pairs = ["\t".join(map(str, row)) for row in datasets.similarity(speaker, 20)]
    write("similarity.tsv", ["word1\tword2\tscore", *pairs])
    write("semantic.txt", _analogies(datasets.semantic(rules)))
    # The corpus comes last, so that it avoids the datasets' sentences and its size does not change them.
    paragraphs, counts = datasets.corpus(speaker, tokens, taken)
    write("corpus.txt", paragraphs)
    write("syntactic.txt", _analogies(datasets.syntactic(speaker, counts, 57)))
