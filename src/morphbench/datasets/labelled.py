"""Reading labelled texts and tagged sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from morphbench.datasets.chunks import chunk_tags
from morphbench.datasets.renaming import Renaming
from morphbench.errors import UserError
from morphbench.sources.brat import read_brat
from morphbench.sources.columns import get_tag_names, read_columns
from morphbench.sources.conllu import Token, read_conllu
from morphbench.sources.documents import Document, documents
from morphbench.sources.headers import add_columns, describe_ambiguity, fold_name
from morphbench.sources.labels import clean_label, remove_controls
from morphbench.sources.source import Source, sources_of
from morphbench.sources.spans import iob2, spans_of
from morphbench.sources.tables import TABLES, read_fields
from morphbench.sources.tag_schemes import build_tag_mapping, extract_attribute_tags
from morphbench.sources.tagged_text import is_conllu, read_json_sentences
from morphbench.spelling import clean
from morphbench.tokenise import tokenise

_FASTTEXT_LABEL = "__label__"
_Tagged = Iterator[tuple[list[str], list[str]]]


class Example(NamedTuple):
    forms: list[str]
    labels: tuple[str, ...]
    """One for a text; one for each token of a tagged sentence."""


def full_tag(token: Token) -> str:
    return token.upos if token.feats == "_" else f"{token.upos}|{token.feats}"


def _read_conllu_tags(document: Document, kind: str, notes: Counter[str]) -> _Tagged:
    # UPOS and FEATS together are the default POS tag, and MISC is where plain CoNLL-U has entities.
    tag_names = {"pos": [], "chunk": get_tag_names(kind), "ner": [*get_tag_names(kind), "misc"]}[kind]
    for tokens in read_conllu(document, tag_names):
        if tokens[0].words[0].chosen:
            tags = [token.content_word.chosen[0] if kind == "pos" else token.words[0].chosen[0] for token in tokens]
        elif kind == "chunk":
            if len(tokens) > 1 and not any(word.head for token in tokens for word in token.words):
                notes["sentences with no tree, where each noun is a chunk"] += 1
            tags = chunk_tags(tokens)
        elif kind == "pos":
            tags = list(map(full_tag, tokens))
        else:
            raise document.error(describe_ambiguity("tag", []))
        yield [token.form for token in tokens], tags


def _convert_to_iob2(
    document: Document, sentences: list[list[str]], kind: str, renaming: Renaming
) -> Iterator[list[str]]:
    """Yield the tags of `sentences` as IOB2. `renaming` applies to entity types, or to chunk tags and numeric ids."""
    tags = extract_attribute_tags(document, list(chain.from_iterable(sentences)))
    renames_tags = kind == "chunk" or all(map(str.isdecimal, tags))
    if renames_tags:
        tags = renaming.tags(tags)
    mapping = build_tag_mapping(document, dict.fromkeys(tags))
    for start, end in pairwise(accumulate(map(len, sentences), initial=0)):
        spans = spans_of([mapping[tag] for tag in tags[start:end]])
        yield iob2(spans if renames_tags else renaming.spans(spans), end - start)


def _read_tagged(source: Source, settings: dict[str, Any], renaming: Renaming, notes: Counter[str]) -> _Tagged:
    kind = settings["kind"]
    if source.format == "brat" or (not source.format and any(d.suffix == "ann" for d in documents([source]))):
        for forms, tags in read_brat(documents([source]), renaming.spans, settings["language"]):
            yield forms, list(map(remove_controls, tags))
        return
    for document in documents([add_columns(source, word=settings.get("text"), tag=settings.get("label"))]):
        if document.format == "jsonl":
            sentences = list(read_json_sentences(document, kind))
        elif is_conllu(document):
            sentences = list(_read_conllu_tags(document, kind, notes))
        else:
            sentences = list(read_columns(document, kind))
        tag_lists = [list(map(remove_controls, tags)) for _, tags in sentences]
        converted = (
            map(renaming.tags, tag_lists) if kind == "pos" else _convert_to_iob2(document, tag_lists, kind, renaming)
        )
        yield from zip((forms for forms, _ in sentences), converted, strict=True)


def _refuse_strays(classes: dict[PurePosixPath, str]) -> None:
    """`classes` holds each folder that was taken for a class, with a file in it."""
    for folder in classes:
        if outer := next((parent for parent in folder.parents if parent in classes), None):
            raise UserError(
                f"{classes[outer]} lies beside the folder of the class {folder.name!r}, and would make a class of "
                f"{outer.name!r}. Keep each class's files directly in its folder, and `exclude` any other file."
            )


def _texts(source: Source, settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    classes: dict[PurePosixPath, str] = {}
    for document in documents([add_columns(source, text=settings.get("text"), label=settings.get("label"))]):
        if document.format in TABLES or document.source.columns:
            yield from ((text, label) for text, label in read_fields(document, ["text", "label"]))
        elif document.head.lstrip().startswith(_FASTTEXT_LABEL):
            for line in filter(str.strip, document.lines()):
                label, text = [*line.split(maxsplit=1), ""][:2]
                if not label.startswith(_FASTTEXT_LABEL) or text.startswith(_FASTTEXT_LABEL):
                    raise document.error(f"expected one `{_FASTTEXT_LABEL}` at the start of {line[:60]!r}.")
                yield text, label.removeprefix(_FASTTEXT_LABEL)
        else:
            classes.setdefault(document.path.parent, document.name)
            # Only the first words are used, and the first block holds them.
            yield "\n".join(document.substituted(document.head.split("\n"))), document.path.parent.name
    _refuse_strays(classes)


def _check_spellings(labels: Iterable[str], place: str) -> None:
    spellings: dict[str, str] = {}
    for label in sorted(set(labels)):
        if (other := spellings.setdefault(fold_name(label).removesuffix("."), label)) != label:
            raise UserError(
                f"{place}: are the labels {other!r} and {label!r} one class? Spell them alike, or list every label "
                "with its class in `labels`."
            )


def _examples(
    sources: list[Source], settings: dict[str, Any], renaming: Renaming, notes: Counter[str]
) -> list[Example]:
    if settings["task"] == "tagging":
        sentences = (sentence for source in sources for sentence in _read_tagged(source, settings, renaming, notes))
        return [Example(forms, tuple(tags)) for forms, tags in sentences]
    examples = []
    for text, raw_label in (row for source in sources for row in _texts(source, settings)):
        forms = tokenise(clean(text), settings["language"])[: settings["max_words"]]
        # A table with an empty cell comes out of pandas with 1.0 for 1.
        label = re.sub(r"^(-?\d+)[.,]0+$", r"\1", clean_label(raw_label))
        if not forms or not label:
            notes["dropped: no text or no label"] += 1
        elif name := renaming.name(raw_label, label):
            examples.append(Example(forms, (name,)))
        else:
            notes["dropped: label not in `labels`"] += 1
    return examples


def _check_shared_labels(splits: dict[str, list[Example]], settings: dict[str, Any]) -> None:
    """Raise UserError if the test or dev split shares no class, tag or span type with the training split."""

    def collect_labels(examples: list[Example]) -> set[str]:
        labels = {label for example in examples for label in example.labels}
        return {label[2:] for label in labels - {"O"}} if settings.get("kind") in ("ner", "chunk") else labels

    train_labels = collect_labels(splits["source"] + splits["train"])
    for split_name in ("test", "dev"):
        labels = collect_labels(splits[split_name])
        if splits[split_name] and labels.isdisjoint(train_labels):
            raise UserError(
                f"{settings[split_name][0]['paths'][0]}: no {split_name} label occurs in training: `{split_name}` has "
                f"{sorted(labels)[:10]}, and `train` has {sorted(train_labels)[:10]}. Map both to the same names "
                "with `labels`, or select the right column with `columns`."
            )


def read_parts(settings: dict[str, Any], notes: Counter[str], language: str = "und") -> dict[str, list[Example]]:
    """The examples of a dataset's `source`, `train`, `dev` and `test`."""
    settings = settings | {"language": language}
    renaming = Renaming({key: remove_controls(name) for key, name in settings.get("labels", {}).items()})
    parts = {
        part: _examples(sources_of(settings.get(part, [])), settings, renaming, notes)
        for part in ("source", "train", "dev", "test")
    }
    place = (settings.get("source") or settings["train"])[0]["paths"][0]
    renaming.refuse_unmatched(place)
    for part, examples in parts.items():
        if part in settings and not examples:
            raise UserError(f"{settings[part][0]['paths'][0]} holds no example to use. Check `label` and `labels`.")
    labels = {label for examples in parts.values() for example in examples for label in example.labels}
    if len(labels) < 2:
        remedy = {
            "classification": "Name the labels' column with `label`, or give a folder for each class.",
            "tagging": "Check `label` and `labels`. A treebank with lemmas but no tags belongs in `morphology.train`.",
        }
        raise UserError(f"{place}: every label is {min(labels)!r}, and a model needs two. {remedy[settings['task']]}")
    if settings["task"] == "classification" and "labels" not in settings:
        _check_spellings(labels, place)
    _check_shared_labels(parts, settings)
    return parts
