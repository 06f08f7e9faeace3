"""One tagged dataset in many layouts and tag schemes."""

import json
import random
from collections import Counter

import pytest

from morphbench.datasets.labelled import read_parts
from morphbench.errors import UserError
from morphbench.sources.conllu import read_treebank
from morphbench.sources.spans import iob2

SCHEMES = {"BIO": "BIIB", "BIOES": "BIES", "BILOU": "BILU", "BMES": "BMES", "IO": "IIII"}
"""The marks of the first, inner and last token of a span, and of a span of one token."""
WORDS = ["kuş", "dal", "word", "7", "#", "kondu", "Ege", "a:b"]
POS_TAGS = ["NOUN", "VERB", "ADJ"]


def read_examples(source, kind, **settings):
    return read_parts({"task": "tagging", "kind": kind, "source": [vars(source)]} | settings, Counter())["source"]


def generate_sentences(seed):
    """Return sentences of words, POS tags and spans. No two spans are adjacent, so IO can write them."""
    generator = random.Random(seed)
    sentences = []
    for _ in range(6):
        spans = [(0, generator.randint(1, 3), "PER"), (4, generator.randint(5, 7), "WORK_OF_ART")]
        sentences.append((["Işıl", *generator.sample(WORDS, 6)], generator.choices(POS_TAGS, k=7), spans))
    return sentences


def format_tags(spans, scheme, notation):
    first, inner, last, single = SCHEMES[scheme]
    tags = ["O"] * 7
    for start, end, span_type in spans:
        marks = single if end - start == 1 else first + inner * (end - start - 2) + last
        tags[start:end] = [notation.format(mark=mark, type=span_type) for mark in marks]
    return tags


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("notation", ["{mark}-{type}", "{mark}_{type}", "{type}-{mark}", "{mark}", "{type}"])
def test_schemes_give_the_same_entities(write, scheme, notation):
    sentences = generate_sentences(1)
    blocks = [zip(words, format_tags(spans, scheme, notation), strict=True) for words, _, spans in sentences]
    source = write("a.txt", "\n\n".join("\n".join(map("\t".join, block)) for block in blocks))
    expected = [
        tuple(iob2([(start, end, name if "type" in notation else "ENTITY") for start, end, name in spans], 7))
        for _, _, spans in sentences
    ]
    assert [example.labels for example in read_examples(source, "ner")] == expected


@pytest.mark.parametrize(
    "tags",
    [
        *(
            f"B-PER {tag}"
            for tag in ["X-PER", "PER-I", "I", "PER", "I-", "I-O", "I-B-PER", "I-PER|B-LOC", "i-per", "0"]
        ),
        *["B PER", "X-PER Y-PER", "b-per i-per", "B.PER I.PER", "1 2", "B-PER I-Per"],
    ],
)
def test_an_invalid_tag_is_no_new_type(write, tags):
    with pytest.raises(UserError, match=r"is no entity tag|differ only in case"):
        read_examples(write("a.txt", "\n".join(f"ev\t{tag}" for tag in [*tags.split(), "O"])), "ner")


LAYOUTS = [
    ("a.txt", "", "{word} {pos} I-NP {ner}", "\n"),
    ("a.txt", "", "tr:{word}\t{pos}\t{ner}", "\n"),
    ("a.conllu", "", "{id}\t{word}\t{ner}\t{pos}", "\n"),
    ("a.txt", "", "{id}\t{word}\t{word}\t{pos}\t{ner}", "\n"),
    ("a.txt", "", "s{sentence}\t{word}\t{pos}\t{ner}", ""),
    ("a.tsv", "NER\tPOS\tToken\n", "{ner}\t{pos}\t{word}", "\n"),
    ("a.txt", "# id upos word ner_tag\n", "{id} {pos} {word} {ner}", "\n"),
    ("a.csv", "Sentence #,Word,POS,Tag\n", "{sentence},{word},{pos},{ner}", ""),
    ("a.csv", "Tagged text\n\nword;ner;pos\n", "{word};{ner};{pos}", ";;\n"),
    ("a.txt", "# global.columns = FORM UPOS X:NER X:LEMMA\n", "{word}\t{pos}\t{ner}\tx", "\n"),
    ("a.conllup", "# global.columns = ID NE UPOS FORM\n", "{id}\t{ner}\t{pos}\t{word}", "\n"),
    ("a.conllu", "", "{id}\t{word}\t_\t{pos}\t_\t_\t0\tdep\t_\tSpaceAfter=No|NE={ner}", "\n"),
]


@pytest.mark.parametrize(("name", "header", "row", "separator"), LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_layouts_give_the_same_sentences(write, name, header, row, separator, seed):
    sentences = generate_sentences(seed)
    text = header
    for number, (words, pos_tags, spans) in enumerate(sentences):
        for index, (word, pos, ner) in enumerate(zip(words, pos_tags, iob2(spans, 7), strict=True), 1):
            text += row.format(id=index, sentence=number, word=word, pos=pos, ner=ner) + "\n"
        text += separator
    assert read_examples(write(name, text), "pos") == [(words, tuple(tags)) for words, tags, _ in sentences]
    assert read_examples(write(name, text), "ner") == [(words, tuple(iob2(spans, 7))) for words, _, spans in sentences]


def test_json_lists_are_read_by_key(write):
    record = {"id": 1, "tokens": ["Ege", "mavi"], "pos_tags": ["PROPN", "ADJ"], "ner_tags": [1, 0]}
    source = write("a.jsonl", json.dumps(record))
    assert read_examples(source, "pos") == [(["Ege", "mavi"], ("PROPN", "ADJ"))]
    assert read_examples(source, "ner", labels={"0": "O", "1": "B-LOC"}) == [(["Ege", "mavi"], ("B-LOC", "O"))]
    with pytest.raises(UserError, match="Name each id with `labels"):
        read_examples(source, "ner")
    with pytest.raises(UserError, match="line 1: the record has 2 tokens and 1 tags"):
        read_examples(write("b.jsonl", json.dumps(record | {"ner_tags": ["O"]})), "ner")


def test_columns_select_by_name_or_index(write):
    text = "etiket\tkelime\nAD\tkuş\nEYLEM\tuçtu\n"
    expected = [(["kuş", "uçtu"], ("AD", "EYLEM"))]
    assert read_examples(write("a.tsv", text, columns={"word": "Kelime", "tag": "1"}), "pos") == expected
    assert read_examples(write("a.tsv", text), "pos", text="kelime", label="etiket") == expected
    with pytest.raises(UserError, match="unknown role 'token' in `columns`; expected one of: word, tag"):
        read_examples(write("a.tsv", text, columns={"token": "2"}), "pos")
    with pytest.raises(UserError, match="no header has the column 'söz'"):
        read_examples(write("a.tsv", text, columns={"word": "söz"}), "pos")


@pytest.mark.parametrize("text", ["Ege PROPN Np B-LOC\nmavi ADJ Aj O", "Ege B-LOC\nmavi O"])
def test_entity_tags_are_not_read_as_pos(write, text):
    with pytest.raises(UserError, match=r"`columns: \{tag: "):
        read_examples(write("a.txt", text), "pos")


def test_conllu_plus_is_a_treebank(write):
    source = write("a.conllup", "# global.columns = FORM FEATS LEMMA UPOS\nkuşlar\tNumber=Plur\tkuş\tNOUN\n")
    ((token,),) = read_treebank([source])
    assert (token.form, token.lemma, token.upos, token.feats) == ("kuşlar", "kuş", "NOUN", "Number=Plur")


def test_test_entities_must_have_a_training_type(write):
    splits = {"train": [vars(write("a.txt", "Ege B-LOC\nve O"))], "test": [vars(write("b.txt", "Van B-YER\nve O"))]}
    with pytest.raises(UserError, match=r"b\.txt: no test label occurs in training"):
        read_parts({"task": "tagging", "kind": "ner"} | splits, Counter())
