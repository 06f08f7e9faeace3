"""Words, sentences and lemmas in languages unlike Turkish and Russian."""

import pytest

from morphbench.config.files import DEFAULTS
from morphbench.config.loading import load_study
from morphbench.errors import UserError
from morphbench.languages.turkish import candidates
from morphbench.morphology.accuracy import score_disambiguator
from morphbench.morphology.disambiguator import Disambiguator
from morphbench.morphology.edits import EditTags
from morphbench.morphology.labels import gold_label
from morphbench.morphology.training import train_disambiguator
from morphbench.planning.plan import Plan
from morphbench.sentence_splitting import split_forms
from morphbench.sources.treebank_tokens import Token, Word
from morphbench.spelling import Spelling, clean
from morphbench.tokenise import sentences, tokenise


def split_words(text, language, **options):
    return [Spelling(language, **options).word(form) for form in tokenise(clean(text), language)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fi", "YK:ssa 12:nnen klo 8:30 näin:Kun", "yk:ssa 12:nnen klo 8:30 näin : kun"),
        ("sv", "S:t Erik i FN:s hus", "s:t erik i fn:s hus"),
        ("en", "note:this at example.org", "note : this at example.org"),
        ("he", 'בג"ץ בג״ץ "שלום" פרופ׳', 'בג"ץ בג"ץ " שלום " פרופ\''),
        ("hy", "Որտե՞ղ է", "որտե՞ղ է"),
        ("ca", "col·legi", "col·legi"),
        ("th", "แมว\u200bกิน\u200bปลา", "แมว กิน ปลา"),
        ("ar", "\u2067قلـــم\u2069 ٣٫٥", "قلم ٣٫٥"),
        ("ru", "сѐльско-хозя\u0301йственный", "сельско-хозяйственный"),
        ("en", "ok\u2714\ufe0fgo 👋🏽🇫🇮👨\u200d🔬", "ok ✔ go 👋🏽 🇫🇮 👨\u200d🔬"),
    ],
)
def test_text_is_split_into_words(language, text, expected):
    assert split_words(text, language) == expected.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("uz", "togʻ tog‘ tog' tog` Tog’"),
        ("uz", "oʻn o‘n o'n o`n"),
        ("fa", "يك یک ﯾﮏ"),
        ("ro", "ţaş țaș ŢAŞ"),
        ("en", "o\ufb03ce office ｏｆｆｉｃｅ"),
        ("hu", "elõ elő"),
    ],
)
def test_look_alike_characters_give_one_word(language, text):
    words = split_words(text, language)
    assert words == words[:1] * len(text.split())


def test_vowel_signs_are_dropped_only_with_fold_marks():
    assert split_words("قَلَم", "ar") == ["قَلَم"]
    assert split_words("قَلَم", "ar", fold_marks=True) == ["قلم"]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("tr", ['"Nerede kaldın?" diye sordu.', 'Cevabı kısaydı: "Yolda."', '"Peki" dedi.']),
        ("tr", ["Doç. Dr. E. Su, II. Meşrutiyet ile 19. Yüzyılı anlattı.", "Yıl 1908.", "Bitti."]),
        ("en", ["She turned 19.", "Mr. Lee did not."]),
        ("ru", ["— Кто там? — спросил он.", "— Я, т.е. сосед."]),
    ],
)
def test_text_is_split_into_sentences(language, expected):
    text = " ".join(expected)
    assert list(sentences(text, language)) == [tokenise(sentence, language) for sentence in expected]


def test_forms_without_their_spaces_are_split_alike():
    text = 'Cevabı kısaydı: "Yolda." Sonra 3. Cadde göründü. "Peki" dedi.'
    assert split_forms(tokenise(text, "tr"), "tr") == list(sentences(text, "tr"))


@pytest.mark.parametrize(("language", "words"), [("zh", "我们 今天 在 学校 看 书"), ("th", "วันนี้ เรา อ่าน หนังสือ ที่ บ้าน")])
def test_text_without_spaces_is_refused(build_corpus, language, words):
    assert len(build_corpus(f"{words}\n" * 5, language).words) == 6
    with pytest.raises(UserError, match="no spaces between its words"):
        build_corpus(f"{words.replace(' ', '')}\n" * 5, language)


@pytest.mark.parametrize("key", ["turkish", "Turkish-news", "tur"])
def test_a_languages_name_gets_its_rules(key):
    config = {"study": "s", "languages": {key: {"corpus": "https://example.org/a.txt"}}}
    jobs = Plan(load_study(DEFAULTS, config)).jobs
    assert Spelling(**jobs[f"corpus/{key}"]["spelling"]).word("IŞIK") == "ışık"
    assert jobs[f"train_analyser/{key}"]["language"] == "tr"


def test_the_negative_copula_is_no_imperative():
    suffixes = {word: {tag.split()[0] for _, tag, _ in candidates(word)} for word in ("değil", "değildi", "değiliz")}
    assert suffixes == {"değil": {"Bare"}, "değildi": {"CopPast"}, "değiliz": {"A1pl"}}


def build_prefixed_token(prefix, noun):
    words = [Word(1, prefix, "ADP", "_", 2, "case"), Word(2, noun, "NOUN", "Number=Sing", 0, "root")]
    return Token(prefix + noun, words if prefix else words[1:])


def test_a_prefixed_word_gets_its_content_words_lemma_even_when_unseen(tmp_path):
    nouns = [first + second + last for first in "גדזחט" for second in "נסעפ" for last in "קרת"]
    train = [[build_prefixed_token(prefix, noun)] for noun in nouns for prefix in ("", "ב", "ל")]
    train_disambiguator(tmp_path, "xx", None, train, [])
    assert Disambiguator(tmp_path).analyse_words(["בגצר"]) == [("גצר", "ב+Number=Sing")]


def build_korean_token(form, lemma, xpos):
    return Token(form, [Word(1, lemma, "NOUN", "_", 0, "root", xpos=xpos)])


def test_a_korean_lemma_is_the_stem_and_no_features_are_no_score(tmp_path):
    token = build_korean_token("바닷가에는", "바닷+가+에+는", "NNG+NNG+JKB+JX")
    assert gold_label(token, Spelling("ko"))[1:] == ("바닷가", "에+는 NOUN ")
    train_disambiguator(tmp_path, "ko", None, [[token], [build_korean_token("산이", "산+이", "NNG+JKS")]], [])
    assert [metric for metric, *_ in score_disambiguator(Disambiguator(tmp_path), [[token]])] == ["lemma_accuracy"]


def test_a_dictionarys_lemma_gets_the_tag_of_a_word_that_changes_alike():
    verbs = [("nesete", "nést", "2pl VERB "), ("pečete", "péct", "2pl VERB ")]
    assert EditTags(verbs).find_tags("kuřete", "kuře") == ["-te X "]
    assert EditTags([*verbs, ("zvířete", "zvíře", "Gen NOUN ")]).find_tags("kuřete", "kuře") == ["Gen NOUN "]


def test_a_treebank_without_lemmas_is_refused(tmp_path):
    treebank = [[Token(form, [Word(1, "_", "NOUN", "_", 0, "root")])] for form in ("talo", "talossa")]
    with pytest.raises(UserError, match="has no lemmas"):
        train_disambiguator(tmp_path, "fi", None, treebank, [])
