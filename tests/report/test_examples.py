from dataclasses import replace
from types import SimpleNamespace

import pytest

from morphbench.report import examples


@pytest.mark.parametrize(("stem", "ending"), [("kitap", "ta"), ("किताब", "ों"), ("புத்தக", "ம்")])
def test_words_with_combining_marks_are_shown_like_any_others(stem, ending, monkeypatch):
    words = [".", stem, stem + "42", stem + ending]
    assert examples._default_words(SimpleNamespace(words=words), 2) == [stem + ending]

    monkeypatch.setattr(examples, "with_morphs", lambda types, _: replace(types, morphs=[[w] for w in types.words]))
    plain = [stem + ending] * 6 + ["।"]
    corpus = SimpleNamespace(spelling={"language": "xx"}, held_out={"test": [["42", *plain], plain]})
    assert [[row[0] for row in rows] for rows in examples._sentences(corpus, None, None)] == [plain]
