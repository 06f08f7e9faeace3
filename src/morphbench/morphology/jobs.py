"""The morphology jobs that start from files: training the tools, measuring them, and analysing the vocabulary."""

from pathlib import Path
from typing import Any

from morphbench.corpus.arrays import Corpus, frequent
from morphbench.morphology.word_types import Isolated
from morphbench.sources.conllu import read_treebank
from morphbench.sources.source import sources_of
from morphbench.spelling import Spelling
from morphbench.store import save, write_json


def build_analyser(language: str, settings: dict[str, Any], out: Path) -> None:
    from morphbench.morphology.training import train_disambiguator

    train, held_out = (read_treebank(sources_of(settings[part])) for part in ("train", "held_out"))
    train_disambiguator(out, language, settings["analyser"], train, held_out)


def build_segmenter(corpus: Corpus, settings: dict[str, Any], out: Path) -> None:
    from morphbench.morphology.segment_training import train_segmenter
    from morphbench.sources.segmentations import read_segmentations

    spelling = Spelling(**corpus.spelling)
    gold, test = (read_segmentations(sources_of(settings[part]), spelling) for part in ("train", "test"))
    word_counts = dict(zip(corpus.words, corpus.word_counts.tolist(), strict=True))
    train_segmenter(out, spelling, gold, set(test), word_counts, settings["use_adapter"])


def build_vocabulary(
    corpus: Corpus, analyser: Path | None, segmenter: Path, settings: dict[str, Any], out: Path
) -> None:
    """The corpus's frequent words, analysed in isolation."""
    words = corpus.words[: len(frequent(corpus.word_counts, settings["min_count"], settings["max_vocab"]))]
    types = Isolated(Spelling(**corpus.spelling), analyser, segmenter).analyse(words)
    save(out, forms=corpus.usual_forms(words), **vars(types))


def measure(corpus: Corpus, analyser: Path | None, segmenter: Path | None, settings: dict[str, Any], out: Path) -> None:
    from morphbench.morphology.accuracy import score_disambiguator
    from morphbench.morphology.disambiguator import Disambiguator
    from morphbench.morphology.segment_accuracy import score_segmenter
    from morphbench.morphology.segmenter import Segmenter
    from morphbench.sources.segmentations import read_segmentations

    rows = []
    if analyser:
        model = Disambiguator(analyser)
        for name, sources in settings["treebanks"].items():
            rows += [(name, *score) for score in score_disambiguator(model, read_treebank(sources_of(sources)))]
    if segmenter:
        gold = read_segmentations(sources_of(settings["morphs"]), Spelling(**corpus.spelling))
        rows += [("segmentation", *score) for score in score_segmenter(Segmenter(segmenter), gold)]
    write_json(out, rows)
