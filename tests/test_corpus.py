import random
import tracemalloc
import unicodedata

import numpy as np
import pytest

from morphbench.corpus.arrays import frequent
from morphbench.corpus.extract import extract
from morphbench.errors import UserError
from morphbench.spelling import Spelling, clean
from morphbench.tokenise import MAX_SENTENCE, MAX_TOKEN, sentences, tokenise


def words(text, language, **options):
    return [Spelling(language, **options).word(form) for form in tokenise(clean(text), language)]


def decoded(corpus):
    forms = np.array(corpus.forms, object)[corpus.tokens]
    return [list(part) for part in np.split(forms, corpus.offsets[1:-1])]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_case_and_marks_follow_the_language(form):
    assert words(unicodedata.normalize(form, "IRMAK İZMİR"), "tr") == ["ırmak", "izmir"]
    assert words(unicodedata.normalize(form, "ILTA İZMİR"), "fi") == ["ilta", "izmir"]
    assert words(unicodedata.normalize(form, "Но́вый ёж"), "ru") == ["новый", "ёж"]
    assert words(unicodedata.normalize(form, "Но́вый Ёж"), "ru", fold_marks=True) == ["новый", "еж"]
    assert words(unicodedata.normalize(form, "Café"), "fr", lowercase=False) == ["Café"]


@pytest.mark.parametrize("apostrophe", ["'", "\u2019", "\x92"])
def test_every_apostrophe_makes_the_same_token(apostrophe):
    assert words(f"Ankara{apostrophe}da", "tr") == ["ankara'da"]


def test_invisible_characters_leave_a_word_whole():
    assert words("so\u00adkak\u200blar\u2028ev", "tr") == ["sokaklar", "ev"]


def test_sentences_end_at_final_marks_but_not_at_initials_or_ordinals():
    text = "A. Kaya 3. hafta 1.250,5 lira aldı. Bu «doğru mu?» Evet... belki!Kuzey-güney"
    assert [" ".join(sentence) for sentence in sentences(text, "tr")] == [
        "A . Kaya 3 . hafta 1.250,5 lira aldı .",
        "Bu « doğru mu ? »",
        "Evet ... belki !",
        "Kuzey-güney",
    ]


def test_sentences_lose_no_visible_character():
    draw = random.Random(1)
    for _ in range(300):
        text = "".join(draw.choices("aB1 .!?,'-»\n", k=draw.randrange(40))) + "x" * draw.choice([0, 5000])
        found = list(sentences(text))
        assert all(found)
        assert "".join(form for sentence in found for form in sentence) == "".join(text.split())
        assert all(len(form) <= MAX_TOKEN for sentence in found for form in sentence)


def test_a_corpus_on_one_line_keeps_every_word(build_corpus):
    corpus = build_corpus(" ".join(f"kelime{at % 50}" for at in range(300_000)))
    assert corpus.word_counts.tolist() == [6000] * 50
    assert np.diff(corpus.offsets).max() == MAX_SENTENCE


def random_lines(size):
    draw = random.Random(2)
    return [" ".join(draw.choices(["Ev", "ev", "ışık", "yol", "su", "dağ"], k=draw.randint(1, 8))) for _ in range(size)]


@pytest.mark.parametrize("shards", [1, 3, 700])
def test_the_arrays_hold_the_text_however_it_is_sharded(build_corpus, shards):
    lines = random_lines(500)
    corpus, whole = build_corpus("\n".join(lines), shards=shards), build_corpus("\n".join(lines))
    assert decoded(corpus) == [line.split() for line in lines]
    assert corpus.forms == whole.forms
    assert corpus.words[0] == "ev"
    assert corpus.word_counts[0] == " ".join(lines).lower().split().count("ev")


def test_a_words_usual_form_is_its_commonest(build_corpus):
    corpus = build_corpus("Ev ev ev İzmir İzmir İZMİR izmir")
    assert corpus.usual_forms(["izmir", "ev", "yok"]) == ["İzmir", "ev", "yok"]


def test_held_out_sentences_leave_the_corpus_with_their_repeats(build_corpus):
    lines = random_lines(2000)
    corpus = build_corpus("\n".join(lines + [line.replace("Ev", "ev") for line in lines]), shards=2, held_out=20)
    dev, test = ({" ".join(forms).lower() for forms in corpus.held_out[part]} for part in ("dev", "test"))
    assert (len(dev), len(test), len(dev | test)) == (20, 20, 40)
    assert {" ".join(forms).lower() for forms in decoded(corpus)} == {line.lower() for line in lines} - dev - test
    assert corpus.word_counts.sum() == len(corpus.tokens)


def test_extraction_reads_each_format_and_stops_at_max_bytes(write, tmp_path):
    sources = [
        write("a.jsonl", '{"body": "bir"}\n\n{"body": "iki"}', text="body"),
        write("b.csv", "id;text\n1;üç"),
        write("c.txt", "dört\nbeş\naltı\n", max_bytes=8),
    ]
    extract(sources, tmp_path / "out")
    assert (tmp_path / "out").read_text(encoding="utf-8").split() == ["bir", "iki", "üç", "dört", "beş"]


def test_a_corpus_too_small_is_an_error(build_corpus):
    with pytest.raises(UserError, match=r"raw\.txt holds no text"):
        build_corpus(" \n")
    with pytest.raises(UserError, match="lower `min_count`"):
        frequent(build_corpus("bir iki").word_counts, 5, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ეს სახლია. ის დიდია.", ["ეს სახლია .", "ის დიდია ."]),
        ("यह किताब है। वह पढ़ती है।", ["यह किताब है ।", "वह पढ़ती है ।"]),
        ("ሰላም ነው። ቤት አለ።", ["ሰላም ነው ።", "ቤት አለ ።"]),
        ("می\u200cروم خانه؟ بله", ["می\u200cروم خانه ؟", "بله"]),
        ("ארה״ב גדולה", ['ארה"ב גדולה']),
    ],
)
def test_other_scripts(text, expected):
    assert [" ".join(sentence) for sentence in sentences(clean(text))] == expected


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_a_huge_line_is_cut_between_words_in_bounded_memory(write, tmp_path, name):
    size = 10_000_000 if name == "a.txt" else 500_000
    text = "uzunsözcük " * size
    source = write(name, text if name == "a.txt" else f'{{"text": "{text}"}}')
    tracemalloc.start()
    extract([source], tmp_path / "out")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    with (tmp_path / "out").open(encoding="utf-8") as lines:
        counts = [line.count("uzunsözcük") for line in lines]
    assert sum(counts) == size
    assert max(counts) < 100_000
    assert peak < 50_000_000


def test_the_size_of_a_block_changes_nothing(build_corpus, monkeypatch):
    text = "\n".join(f"Bir iki {number % 70} dört{' beş' * (number % 5)}." for number in range(300))
    whole = build_corpus(text, held_out=3)
    monkeypatch.setattr("morphbench.corpus.encode._BLOCK_TOKENS", 50)
    parts = build_corpus(text, shards=2, held_out=3)
    assert len(list(parts.folder.parent.glob("0/*/tokens.npy"))) > 10
    assert whole.summary["sentences held out"] > len(whole.held_out["dev"]) == 3
    for file in whole.folder.iterdir():
        assert file.read_bytes() == (parts.folder / file.name).read_bytes()
