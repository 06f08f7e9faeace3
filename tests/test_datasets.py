import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from morphbench.datasets.chunks import chunk_tags
from morphbench.datasets.dataset import DEV, TEST, TRAIN
from morphbench.datasets.labelled import Example, read_parts
from morphbench.datasets.overlap import overlap
from morphbench.datasets.prepare import prepare
from morphbench.datasets.questions import read_questions
from morphbench.datasets.splits import split
from morphbench.errors import UserError
from morphbench.sources.conllu import Token, Word
from morphbench.sources.source import Source
from morphbench.spelling import Spelling

SPELLING = Spelling("tr")


def examples(size, prefix="w"):
    return [Example([f"{prefix}{at}"], (str(at % 2),)) for at in range(size)]


def split_of(max_train=None, **parts):
    return split({"source": [], "train": [], "dev": [], "test": []} | parts, SPELLING, max_train, Counter())


def test_a_small_set_is_cross_validated_and_a_large_one_is_not():
    used, roles = split_of(source=examples(100))
    assert len(used) == 100
    assert ((roles == TEST).sum(axis=0) == 1).all()
    assert [np.bincount(fold).tolist() for fold in roles] == [[70, 10, 20]] * 5
    assert [np.bincount(fold).tolist() for fold in split_of(source=examples(2000))[1]] == [[1400, 200, 400]]


def test_a_split_ignores_order_and_repeats():
    repeated = examples(100) + examples(30, "W")
    random.Random(0).shuffle(repeated)
    (plain, roles), (shuffled, same_roles) = split_of(source=examples(100)), split_of(source=repeated)
    assert [example.forms[0].lower() for example in shuffled] == [example.forms[0] for example in plain]
    assert (roles == same_roles).all()


def test_a_missing_dev_set_is_cut_from_train_and_only_train_is_capped():
    used, (roles,) = split_of(30, train=examples(80), test=examples(50, "t"))
    assert [(roles == role).sum() for role in (TRAIN, DEV, TEST)] == [30, 10, 50]
    assert [example for example, role in zip(used, roles, strict=True) if role == TEST] == examples(50, "t")
    with pytest.raises(UserError, match="too few"):
        split_of(source=examples(3))


def test_texts_are_cut_and_empty_ones_counted(write):
    table, notes = write("a.csv", "text,label\nBir iki üç,x\n,x\ndört,\nbeş,y"), Counter()
    sources = [vars(table), vars(write("spor/1.txt", "Gol\noldu"))]
    found = read_parts({"task": "classification", "max_words": 2, "source": sources}, notes)["source"]
    assert found == [(["Bir", "iki"], ("x",)), (["beş"], ("y",)), (["Gol", "oldu"], ("spor",))]
    assert notes == {"dropped: no text or no label": 2}


@pytest.mark.parametrize("text", ["B-PER Ali\nO geldi", "My title\nAli B-PER\ngeldi O", '"Ali" "B-PER"\n"geldi" "O"'])
def test_a_wrong_column_is_not_read_as_entities(write, text):
    with pytest.raises(UserError, match="is no entity tag"):
        read_parts({"task": "tagging", "kind": "ner", "source": [vars(write("a.txt", text))]}, Counter())


CONLLU = """1-2 evdeydi _ _ _ _ _ _ _ _
1 evde ev NOUN Nn Case=Loc 0 root _ B-LOC
2 ydi i AUX Zr _ 1 cop _ O
2.1 _ _ VERB _ _ _ _ _ _
3 hep hep ADV Av _ 1 advmod _ O
""".replace(" ", "\t")


def tagged(source, **settings):
    return read_parts({"task": "tagging", "kind": "pos", "source": [vars(source)]} | settings, Counter())["source"]


@pytest.mark.parametrize(
    ("settings", "forms", "tags"),
    [
        ({"label": "4"}, "evdeydi hep", "NOUN ADV"),
        ({"text": "2", "label": "5"}, "evdeydi hep", "Nn Av"),
        ({"text": "3"}, "ev hep", "NOUN|Case=Loc ADV"),
        ({"labels": {"ADV": "X"}}, "evdeydi hep", "NOUN|Case=Loc X"),
        ({"kind": "ner", "label": "10"}, "evdeydi hep", "B-LOC O"),
    ],
)
def test_a_chosen_column_of_conllu_goes_with_the_surface_tokens(write, settings, forms, tags):
    assert tagged(write("a.conllu", CONLLU), **settings) == [(forms.split(), tuple(tags.split()))]


def test_a_column_of_conllu_may_be_added_but_not_missing_or_of_another_kind(write):
    wider = write("b.conllu", CONLLU.replace("\n", "\tX\n").replace("O\tX", "O\tY"))
    assert tagged(wider, label="11") == [(["evdeydi", "hep"], ("X", "Y"))]
    with pytest.raises(UserError, match="line 1: there is no column 11"):
        tagged(write("a.conllu", CONLLU), label="11")
    with pytest.raises(UserError, match="'ADV' is no entity tag"):
        tagged(write("a.conllu", CONLLU), kind="ner", label="4")


def test_a_key_of_labels_must_match_in_some_part(write):
    train, test = write("a.txt", "Ali B-PERSON\nve O"), write("b.txt", "BM B-ORGANIZATION\nVan B-CITY\nEce B-PERSON")
    settings = {"task": "tagging", "kind": "ner", "train": [vars(train)], "test": [vars(test)]}
    found = read_parts(settings | {"labels": {"PERSON": "PER", "ORGANIZATION": "ORG"}}, Counter())
    assert found["test"] == [(["BM", "Van", "Ece"], ("B-ORG", "O", "B-PER"))]
    with pytest.raises(UserError, match=r"'ORGANISATION' of `labels` matches no label. The nearest is 'ORGANIZATION'"):
        read_parts(settings | {"labels": {"PERSON": "PER", "ORGANISATION": "ORG"}}, Counter())


def test_a_key_of_labels_is_checked_for_brat_and_for_tags(write):
    brat = Source(write("a.txt", "Van").paths + write("a.ann", "T1\tCITY 0 3\tVan").paths)
    with pytest.raises(UserError, match="nearest is 'CITY'"):
        tagged(brat, kind="ner", labels={"city": "LOC"})
    with pytest.raises(UserError, match="nearest is 'NOUN'"):
        tagged(write("b.txt", "ev NOUN\nhep ADV"), labels={"NOUNS": "N"})


def test_a_file_beside_the_class_folders_is_refused(write):
    paths = [write(f"news/{name}.txt", "söz").paths[0] for name in ("notes", "sanat/1", "spor/1")]
    settings = {"task": "classification", "max_words": 2}
    with pytest.raises(UserError, match=r"notes.txt lies beside the folder of the class 'sanat'"):
        read_parts(settings | {"source": [{"paths": paths}]}, Counter())
    found = read_parts(settings | {"source": [{"paths": paths, "exclude": ["notes.txt"]}]}, Counter())
    assert [example.labels for example in found["source"]] == [("sanat",), ("spor",)]


def test_overlap_leaves_out_short_sentences_unless_they_are_the_set():
    def counted(*tested):
        trained = [Example(["Evet", ".", "Bir", "iki", "üç", "dört"], ("x",))]
        checked, shared = overlap([Example(text.split(), ("x",)) for text in tested], trained, SPELLING)
        return shared, len(checked)

    assert counted("Evet .", "BİR iki üç dört", "beş altı yedi sekiz") == (1, 2)
    assert counted("Evet .", "Hayır .", "Belki .") == (1, 3)


def test_the_job_refuses_a_test_set_that_is_mostly_in_train(write, tmp_path):
    rows = [f"bu bir deneme {at},{at % 2}\n" for at in range(30)]
    parts = {"train": rows[:26], "test": rows[20:]}
    settings = {part: [vars(write(f"{part}.csv", "text,label\n" + "".join(of)))] for part, of in parts.items()}
    settings |= {"task": "classification", "max_words": 20, "max_train": 5}
    with pytest.raises(UserError, match=r"Dataset `d`: .*6 of 10 test sentences are also in train"):
        prepare("d", settings, SimpleNamespace(spelling=SPELLING), tmp_path / "out")


def test_base_noun_phrases_do_not_nest():
    rows = [
        ("this", "DET", 4, "det"),
        ("very", "ADV", 3, "advmod"),
        ("old", "ADJ", 4, "amod"),
        ("house", "NOUN", 8, "nsubj"),
        ("of", "ADP", 6, "case"),
        ("New", "PROPN", 4, "nmod"),
        ("Town", "PROPN", 6, "flat:name"),
        ("pleases", "VERB", 0, "root"),
        ("me", "PRON", 8, "obj"),
    ]
    sentence = [Token(form, [Word(at, "", upos, "_", *arc)]) for at, (form, upos, *arc) in enumerate(rows, 1)]
    assert " ".join(chunk_tags(sentence)) == "B-NP I-NP I-NP I-NP O B-NP I-NP O B-NP"


def test_analogies_drop_and_count_repeats_and_giveaways(write):
    source, notes = write("q.txt", ": one\nIRMAK b c d\nırmak b c d\na b c a\n: two\ne f g h"), Counter()
    questions = read_questions(
        {"task": "analogy", "source": [vars(source)], "sections": ["o*"]}, SPELLING, set(), notes
    )
    assert [question.words for question in questions] == [("ırmak", "b", "c", "d")]
    assert list(notes.values()) == [1, 1, 1]


def test_derived_groups_take_the_odd_word_from_another_column(write):
    source = write("q.txt", "\n".join(f"land{at} city{at} land{at + 1} city{at + 1}" for at in range(8)))
    vocabulary = {f"{kind}{at}" for kind in ("land", "city") for at in range(8)}
    settings = {"task": "odd-one-out", "derived_from": [{"source": [vars(source)]}]}
    groups = read_questions(settings, SPELLING, vocabulary, Counter())
    assert len(groups) > 100
    assert all(set(group.words) < vocabulary for group in groups)
    assert {tuple(word[0] for word in group.words) for group in groups} == {tuple("lccccc"), tuple("clllll")}


def test_derived_analogies_pair_forms_of_one_lemma(write):
    rows = [
        ("ev", "ev", "Nom"),
        ("su", "su", "Nom"),
        ("yol", "yol", "Nom"),
        ("evde", "ev", "Loc"),
        ("suda", "su", "Loc"),
    ]
    text = "\n\n".join(f"1\t{form}\t{lemma}\tNOUN\t_\tCase={case}\t0\troot\t_\t_" for form, lemma, case in rows)
    settings = {"task": "analogy", "derived_from": [vars(write("a.conllu", text))]}
    questions = read_questions(settings, SPELLING, {row[0] for row in rows}, Counter())
    assert {" ".join(question.words) for question in questions} == {"ev evde su suda", "su suda ev evde"}
