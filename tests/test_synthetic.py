import csv
import os
import subprocess
import sys
from collections import Counter

import akana
import pymorphy3
import pytest

from morphbench.errors import UserError
from morphbench.spelling import Spelling
from morphbench.synthetic.files import LANGUAGES, write_language
from morphbench.synthetic.russian import RUSSIAN
from morphbench.synthetic.syntax import words
from morphbench.synthetic.turkish import TURKISH
from morphbench.tokenise import sentences, tokenise

SPLITS = {"train": 300, "dev": 80, "test": 150}


class Data:
    def __init__(self, folder, language):
        write_language(folder, language, tokens=100_000)
        self.folder, self.lower = folder, Spelling(language).lower
        self.corpus = [tuple(forms) for line in self.lines("corpus.txt") for forms in sentences(line)]
        self.counts = Counter(self.lower(" ".join(map(" ".join, self.corpus))).split())

    def lines(self, name):
        return (self.folder / name).read_text(encoding="utf-8").splitlines()

    def blocks(self, name):
        blocks = "\n".join(self.lines(name)).strip().split("\n\n")
        return [[row.split("\t") for row in block.split("\n") if row[0] != "#"] for block in blocks]

    def questions(self, name):
        return [line.split() for line in self.lines(name) if line[0] != ":"]


@pytest.fixture(scope="module", params=LANGUAGES)
def data(request, tmp_path_factory):
    return Data(tmp_path_factory.mktemp(request.param), request.param)


def phrase(language, noun, role, number="Sing", adjective="", owner=None):
    return " ".join(word.form for word in words(language.noun_phrase(noun, role, number, adjective, owner)))


def paradigms(language):
    """Every form of the lexicon's nouns, adjectives and verbs."""
    someone = language.noun_phrase(language.lexicon["names"].nouns[0], "owner", "Sing", "", None)
    heads = ["книга", "блюдо", "пирог", "бык"] if language is RUSSIAN else []
    subjects = [language.noun_phrase(noun, "subject", "Sing", "", None).word for noun in heads]
    for name, group in language.lexicon.items():
        # Of these the generator uses one case and number.
        roles = ["subject"] if name == "male-female" else ["subject", "object", "owner", "in", "from", "to"]
        roles += ["with"] * (name == "names" or "." in name)
        for role in roles:
            for noun in group.nouns:
                common = noun.islower() and len(roles) > 1
                for number in ["Sing", "Plur"][: 1 + common]:
                    for owner in [None, someone][: 1 + common]:
                        yield language.noun_phrase(noun, role, number, "", owner).word
            for adjective in group.adjectives:
                for noun in heads:
                    for number in ["Sing", "Plur"]:
                        yield language.noun_phrase(noun, role, number, adjective, None).before[-1].word
        for verb in group.verbs + group.intransitives:
            for tense in language.tenses:
                yield from (language.verb(verb, tense, one) for one in [*language.pronouns, *subjects])


def distinct(found):
    return list({(word.form, word.lemma, *word.feats.values()): word for word in found}.values())


def test_russian_forms_are_in_pymorphy_with_the_same_lemma_and_features():
    names = "Nom nomn Gen gent Acc accs Ins ablt Loc loct Sing sing Plur plur Masc masc Fem femn Neut neut"
    names += " Anim anim Inan inan Pres pres Past past 1 1per 2 2per 3 3per Imp impf"
    grammemes = dict(zip(names.split()[::2], names.split()[1::2], strict=True))
    analyser = pymorphy3.MorphAnalyzer()

    def is_known(word):
        wanted = {grammemes[value] for value in word.feats.values() if value in grammemes}
        return any(
            parse.is_known and wanted in parse.tag and parse.normal_form.replace("ё", "е") == word.lemma.lower()
            for parse in analyser.parse(word.form)
        )

    found = distinct(paradigms(RUSSIAN))
    assert len(found) > 4000
    assert [word.form for word in found if not is_known(word)] == []


def test_akana_finds_the_stem_and_case_of_turkish_forms():
    analyser, lower = akana.Morphology(), Spelling("tr").plain

    def is_known(word):
        wanted = {word.feats.get("Case", "Nom")} - {"Nom"}
        # akana splits derived stems (köy/lü), and reads açılıyor as a form of açıla.
        return any(
            lower(word.lemma + "a").startswith(lower(parse["root"])) and wanted <= set(parse["morphemes"])
            for parse in analyser.analyze(word.form)
        )

    found = distinct(paradigms(TURKISH))
    assert len(found) > 4000
    assert [word.form for word in found if not is_known(word)] == []


@pytest.mark.parametrize(
    ("language", "arguments", "expected"),
    [
        # akana accepts a stop whether it is voiced or not, so these are spelt out.
        (TURKISH, ("kitap", "object"), "kitabı"),
        (TURKISH, ("kitap", "in"), "kitapta"),
        (TURKISH, ("sözlük", "owner"), "sözlüğün"),
        (TURKISH, ("armut", "object"), "armudu"),
        (TURKISH, ("paket", "object"), "paketi"),
        (TURKISH, ("otopark", "to"), "otoparka"),
        (TURKISH, ("Sinop", "to"), "Sinop'a"),
        (TURKISH, ("Ali", "with"), "Ali'yle"),
        (TURKISH, ("ilaç", "object", "Sing", "Türk"), "Türk ilacını"),
        (TURKISH, ("işçi", "for", "Plur", "genç"), "genç işçiler için"),
        (RUSSIAN, ("Франция", "to"), "во Францию"),
        (RUSSIAN, ("студент", "with"), "со студентом"),
        (RUSSIAN, ("утка", "object", "Plur", "домашний"), "домашних уток"),
        (RUSSIAN, ("груша", "object", "Sing", "свежий"), "свежую грушу"),
    ],
)
def test_noun_phrases(language, arguments, expected):
    assert phrase(language, *arguments) == expected


def test_corpus_has_the_size_asked_for_and_varied_sentences(data):
    assert 100_000 <= data.counts.total() < 100_100
    assert len(set(data.corpus)) > 12_000


def test_each_treebank_sentence_is_one_tree(data):
    for split in SPLITS:
        for rows in data.blocks(f"{split}.conllu"):
            heads = {row[0]: row[6] for row in rows}
            assert [(row[3], row[7]) for row in rows if row[6] == "0"] == [("VERB", "root")]
            for number in heads:
                for _ in rows:
                    number = heads.get(number, number)
                assert number == "0"
            for row in rows:
                if row[7] in ("amod", "case", "nmod", "nmod:poss"):
                    assert rows[int(row[6]) - 1][3] in ("NOUN", "PROPN")


def test_no_sentence_is_in_two_datasets_or_in_the_corpus(data):
    found = []
    for split, size in SPLITS.items():
        for name, column in [(f"{split}.conllu", 1), (f"ner-{split}.txt", 0)]:
            assert len(data.blocks(name)) == size
            found += [tuple(row[column] for row in rows) for rows in data.blocks(name)]
    for name, labels in [("topic.csv", 5), ("sentiment.csv", 3)]:
        rows = list(csv.DictReader(data.lines(name)))
        assert len({row["label"] for row in rows}) == labels
        found += [tuple(tokenise(row["text"])) for row in rows]
    assert len(set(found) - set(data.corpus)) == 2 * 530 + 2 * 500
    assert max(map(len, found)) < 20


def test_test_sets_need_the_corpus_and_subwords(data):
    train, test = ([row for rows in data.blocks(f"{split}.conllu") for row in rows] for split in ("train", "test"))
    taught = {row[2] for row in train}
    counts = [(data.counts[data.lower(row[1])], row[2]) for row in test if row[3] != "PUNCT"]
    assert 0.07 < sum(count == 0 for count, _ in counts) / len(counts) < 0.2
    assert sum(count >= 5 and lemma not in taught for count, lemma in counts) / len(counts) > 0.1


def test_entities_are_valid_iob2_and_some_are_long(data):
    tags = [row[1] for rows in data.blocks("ner-train.txt") for row in rows]
    assert set(tags) == {"O", "B-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"}
    assert all(tags[at - 1][2:] == tag[2:] for at, tag in enumerate(tags) if tag[0] == "I")


def test_morphs_spell_disjoint_words(data):
    train, test = (dict(data.blocks(f"morphs-{split}.tsv")[0]) for split in ("train", "test"))
    assert (len(train), len(test), len(train | test)) == (500, 150, 650)
    assert all(morphs.replace("/", "") == word for word, morphs in (train | test).items())


def test_analogies_can_be_answered_from_the_corpus(data):
    syntactic, semantic = data.questions("syntactic.txt"), data.questions("semantic.txt")
    assert (len(syntactic), len(semantic)) == (399, 200)
    assert all(len(set(question)) == 4 and data.counts[question[3]] >= 5 for question in syntactic)
    assert 30 < sum(not all(data.counts[word] for word in question) for question in syntactic) < 200
    assert min(data.counts[word] for question in semantic for word in question) >= 5


def test_similarity_has_four_levels(data):
    header, *rows = data.blocks("similarity.tsv")[0]
    assert header == ["word1", "word2", "score"]
    assert Counter(row[2] for row in rows) == {"9": 20, "6": 20, "4": 20, "1": 20}


def test_the_seed_alone_fixes_every_byte(tmp_path):
    def contents(name):
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    script = "import sys, pathlib, morphbench.synthetic.files as f\n"
    script += "f.write_language(pathlib.Path(sys.argv[1]), 'tr', 5000)"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "child"], env=environment, check=True)
    write_language(tmp_path / "same", "tr", 5000)
    write_language(tmp_path / "other", "tr", 5000, seed=1)
    assert contents("child") == contents("same")
    assert contents("other")["corpus.txt"] != contents("same")["corpus.txt"]


def test_an_unknown_language_is_refused(tmp_path):
    with pytest.raises(UserError, match="choose from tr, ru"):
        write_language(tmp_path, "fi")
