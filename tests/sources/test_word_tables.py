"""Word lists and labelled tables in many layouts."""

import csv
import io
import json
import random
from collections import Counter

import pytest

from morphbench.datasets.labelled import read_parts
from morphbench.errors import UserError
from morphbench.sources.documents import documents
from morphbench.sources.segmentations import read_segmentations
from morphbench.sources.similarity_pairs import read_pairs
from morphbench.sources.word_lists import read_analogies, read_groups
from morphbench.spelling import Spelling

PAIRS = [("kuş", "serçe", 8.5), ("taş", "bulut", 0.5), ("çay", "dere", 7.0)]


def read(reader, source, *options):
    return [row for document in documents([source]) for row in reader(document, *options)]


def write_random_layout(write, records, seed):
    """Write `records` with a random column order, delimiter, case, title and row index."""
    generator = random.Random(seed)
    names = [generator.choice(["", "id"]), *records[0]]
    generator.shuffle(names)
    rows = [[record.get(name, str(index)) for name in names] for index, record in enumerate(records)]
    if seed % 5 == 0:
        return write("a.jsonl", "\n".join(json.dumps(dict(zip(names, row, strict=True))) for row in rows))
    stream = io.StringIO()
    stream.write(generator.choice(["", "A list of 2021\n\n", "# a note\n"]))
    header = list(map(generator.choice([str.upper, str.title, str]), names))
    csv.writer(stream, delimiter=generator.choice(",;\t|")).writerows([header, *rows, [""] * len(names)])
    return write(generator.choice(["a.csv", "a.txt"]), stream.getvalue().encode(generator.choice(["utf-8", "utf-16"])))


@pytest.mark.parametrize("seed", range(30))
def test_the_header_decides_in_every_reader(write, seed):
    records = [{"word1": a, "word2": b, "rater1": 3, "sd": 0.25, "mean": score} for a, b, score in PAIRS]
    assert read(read_pairs, write_random_layout(write, records, seed), False) == PAIRS
    records = [{"word1": a, "word2": b, "word3": "x y", "target": "z", "category": "c"} for a, b, _ in PAIRS]
    expected = [("c", [a, b, "x y", "z"]) for a, b, _ in PAIRS]
    assert read(read_analogies, write_random_layout(write, records, seed)) == expected
    records = [{"word1": a, "word2": b, "word3": "x y", "odd": "z", "topic": "c"} for a, b, _ in PAIRS]
    assert read(read_groups, write_random_layout(write, records, seed)) == expected
    records = [{"words": [a, b, "x y"], "outliers": ["z"], "category": "c"} for a, b, _ in PAIRS]
    assert read(read_groups, write_random_layout(write, records, seed)) == expected
    source = write_random_layout(write, [{"word": "kuşlar", "segmentation": "kuş/lar", "count": 4}], seed)
    assert read_segmentations([source], Spelling("tr")) == {"kuşlar": [("kuş", "lar")]}


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        ("# Word 1\tWord 2\tHuman (mean)\n", "{}\t{}\t{}", {}),
        ("# version 2\n", "{} {} {}", {}),
        ("Word list 1998\n", "{} {} {}", {}),
        ("", "P1\t{}\t{}\t{}", {}),
        ("ilk,son,puan\n", "{},{},{}", {}),
        ("ilk,son,sapma,score\n", "{},{},0.1,{}", {}),
        ("ilk,son,sapma,puan\n", "{},{},0.1,{}", {"score": "puan"}),
        ("ilk,son,sapma,puan\n", "{},{},0.1,{}", {"score": "4"}),
        ("", "{2};{1};{0}", {"word1": "3", "word2": "2", "score": "1"}),
    ],
)
def test_similarity_without_known_names(write, header, row, columns):
    text = header + "\n".join(row.format(*pair) for pair in PAIRS)
    assert read(read_pairs, write("a.txt", text, columns=columns), False) == PAIRS


@pytest.mark.parametrize(
    "text", ["word1,word2,ayşe,can\nkuş,taş,1,2", "ilk,son,sapma,puan\nkuş,taş,0.1,2.5", "kuş\ttaş\t1\t2\t1.5"]
)
def test_several_score_columns_are_ambiguous(write, text):
    with pytest.raises(UserError, match=r"`score` column is ambiguous.*`columns: \{score: "):
        read(read_pairs, write("a.csv", text), False)


def test_an_unknown_column_of_a_group_is_not_dropped(write):
    text = "word1,word2,word3,farklı\nkuş,taş,çay,taş"
    with pytest.raises(UserError, match=r"`columns: \{odd: 4\}`"):
        read(read_groups, write("a.csv", text))
    assert read(read_groups, write("a.csv", text, columns={"odd": "4"})) == [("a", ["kuş", "çay", "taş"])]


@pytest.mark.parametrize("header", ["", "id,first,second,third,outlier\n"])
def test_row_numbers_and_column_names_are_no_words(write, header):
    source = write("a.csv", header + "0,al,mor,sarı,taş\n1,bir,iki,üç,kuş")
    assert read(read_groups, source) == [("a", ["al", "mor", "sarı", "taş"]), ("a", ["bir", "iki", "üç", "kuş"])]


def test_word_pairs_give_questions_within_their_section(write):
    actual = read(read_analogies, write("a.txt", "kuş\tkuşu/kuşa\ntaş\ttaşı\n: b\x07\nal aldı\ngel geldi"))
    assert [(section, " ".join(words)) for section, words in actual] == [
        ("a", "kuş kuşu taş taşı"),
        ("a", "taş taşı kuş kuşu"),
        ("b", "al aldı gel geldi"),
        ("b", "gel geldi al aldı"),
    ]


def test_canonical_morphemes_are_aligned_or_counted(write, capsys):
    text = "kutyát\tkutya @@t\t100\nhappiness\thappy @@ness\t010\nwent\tgo @@ed\t100\ncats\tcat @@s\t100"
    assert read_segmentations([write("a.tsv", text)], Spelling("en")) == {
        "kutyát": [("kutyá", "t")],
        "happiness": [("happi", "ness")],
        "cats": [("cat", "s")],
    }
    assert "dropped 1 of 4" in capsys.readouterr().out


def read_texts(**splits):
    settings = {name: [vars(source)] for name, source in splits.items()}
    return read_parts({"task": "classification", "max_words": 5} | settings, Counter())


def test_a_header_is_no_example_when_columns_are_indices(write):
    source = write("a.csv", "class,sentence\nx\x1b,iyi\ny\x0bz,kötü", columns={"text": "2", "label": "1"})
    assert read_texts(source=source)["source"] == [(["iyi"], ("x",)), (["kötü"], ("y z",))]


def test_a_test_set_needs_one_training_label(write):
    train = write("a.csv", "text,label\niyi,1\nkötü,0")
    assert len(read_texts(train=train, test=write("b.csv", "text,label\nhoş,1\neh,2"))["test"]) == 2
    with pytest.raises(UserError, match=r"no test label occurs in training.*`labels`"):
        read_texts(train=train, test=write("b.csv", "text,label\nhoş,pos\nfena,neg"))
