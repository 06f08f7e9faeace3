import zlib

import pytest

from morphbench.languages import russian_morphs, turkish_morphs
from morphbench.morphology.segment_accuracy import score_segmenter
from morphbench.morphology.segment_training import train_segmenter
from morphbench.morphology.segment_words import cut, cuts_of, project
from morphbench.morphology.segmenter import Segmenter
from morphbench.sources.segmentations import read_segmentations
from morphbench.sources.source import Source
from morphbench.spelling import Spelling


def by_adapter(adapter, word, base="", hyphenated=False):
    """The word's morphs, given those of the base that the adapter should pick."""
    inflection = adapter.inflection(word, hyphenated)
    assert inflection.base == base.replace("|", "")
    return "|".join(cut(word, project(word, inflection, cuts_of(base.split("|")))))


@pytest.mark.parametrize(
    ("expected", "base"),
    [
        ("книг|ами", "книг|а"),
        ("дом|ов", "дом"),
        ("коров", "коров|а"),
        ("писем", "письм|о"),
        ("сказ|ок", "сказ|к|а"),
        ("кус|к|ом", "кус|ок"),
        ("музе|ев", "музей"),
        ("люд|ей", "человек"),
        ("рабоч|его", "рабоч|ий"),
        ("лес|н|ыми", "лес|н|ой"),
        ("нов|ейш|ую", "нов|ейш|ий"),
        ("быстр|ее", "быстр|ый"),
        ("чит|а|ешь", "чит|а|ть"),
        ("рис|у|ют", "рис|ова|ть"),
        ("раз|бер|у", "разо|бр|а|ть"),
        ("у|мы|л|а|сь", "у|мы|ть|ся"),
        ("чит|а|й|те", "чит|а|ть"),
        ("про|чит|а|в", "про|чит|а|ть"),
        ("про|чит|а|н|ы", "про|чит|а|нн|ый"),
        ("сме|ющ|ими|ся", "сме|ющ|ий|ся"),
    ],
)
def test_russian_forms_are_cut_like_their_dictionary_form(expected, base):
    assert by_adapter(russian_morphs, expected.replace("|", ""), base) == expected


def test_russian_compound_member_is_not_read_as_an_inflected_word():
    assert by_adapter(russian_morphs, "снего", "снег|о|вид|н|ый", hyphenated=True) == "снег|о"


@pytest.mark.parametrize(
    "expected",
    [
        "ankara|'|dan",
        "izmir|'|in",
        "bursa|'|nın",
        "1990|'|lar|da",
        "konya|'|da|ki|ler",
        "5|'|lik",
        "o|'|neill",
        "gibi",
    ],
)
def test_turkish_names_and_function_words_stay_whole(expected):
    assert by_adapter(turkish_morphs, expected.replace("|", "")) == expected


def test_turkish_clues_place_the_suffixes():
    assert turkish_morphs.clues("sokaklarda")[0] == {5: "A3pl", 8: "Loc", 10: "end"}
    assert turkish_morphs.clues("gelmiyordu")[0] == {3: "Neg", 4: "Prog", 8: "CopPast", 10: "end"}
    assert turkish_morphs.clues("özlüyor")[0] == {3: "Prog", 7: "end"}
    assert turkish_morphs.clues("şehre")[0] == {4: "Dat", 5: "end"}
    assert turkish_morphs.clues("yazmasaydım")[0] == {5: "CopCond", 7: "rest", 11: "unknown"}


@pytest.mark.parametrize(
    ("language", "kept", "inflected", "held_out"),
    [("ru", "стол", "книгами", "книга"), ("tr", "göz", "sokaklarda", "sokak")],
)
def test_forms_of_held_out_words_are_not_learned(tmp_path, language, kept, inflected, held_out):
    train_segmenter(tmp_path, Spelling(language), {kept: [(kept,)], inflected: [(inflected,)]}, {held_out}, {})
    assert Segmenter(tmp_path).settings["alphabet"] == "".join(sorted(kept))


@pytest.mark.parametrize(
    ("language", "pattern", "floor", "examples"),
    [
        ("tr", "AlexeySorokin/*/*/morphochal10data/*.tur", 0.9, ["sokak|lar|da", "kitab|ı", "için"]),
        ("ru", "kpopov94/*/*/train.target", 0.9, ["книг|ами", "Звёзд|ами", "чит|а|л|и"]),
    ],
)
def test_real_gold_teaches_running_text(mirror, tmp_path, language, pattern, floor, examples):
    paths = [str(path) for path in mirror.glob(f"raw.githubusercontent.com/{pattern}")]
    source = Source(paths, substitute=dict(zip("CGIOSU", "çğıöşü", strict=True)))
    gold = read_segmentations([source], Spelling(language))
    gold = dict(list(gold.items())[:5000])
    dev = {word: gold[word] for word in gold if zlib.crc32(word.encode()) % 5 == 0}
    train_segmenter(tmp_path, Spelling(language), gold, set(dev), {})
    model = Segmenter(tmp_path)
    assert score_segmenter(model, dev)[0][1] > floor
    words = [example.replace("|", "") for example in examples]
    assert ["|".join(morphs) for morphs in model.segment(words)] == examples
