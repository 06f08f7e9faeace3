"""The schema of a study file: its languages and their data."""

import codecs
import re
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ByteSize, Field, PlainSerializer, PositiveInt, WithJsonSchema, model_validator

from morphbench.config.base import Model, Name, OneOrMany, Shorthand, changes_to
from morphbench.config.methods import EmbeddingConfig, Tasks, Training, TrainingChanges
from morphbench.config.report import Probes, ReportConfig
from morphbench.languages import ANALYSERS

Task = Literal["analogy", "odd-one-out", "similarity", "classification", "tagging", "lm"]
KINDS = {
    "analogy": ["syntactic", "semantic"],
    "odd-one-out": ["syntactic", "semantic"],
    "similarity": ["syntactic", "semantic"],
    "classification": ["topic", "sentiment"],
    "tagging": ["pos", "chunk", "ner"],
}
WORD_TASKS = ("analogy", "odd-one-out", "similarity")
"""Tasks on isolated words: nothing is trained for them."""


def _encoding(name: str) -> str:
    try:
        "".encode(name)  # Some codecs, such as hex, are no text encodings.
        return codecs.lookup(name).name
    except LookupError, ValueError:
        raise ValueError(f"`{name}` is not an encoding. Examples: utf-8, cp1251, cp1254.") from None


def _url(url: str) -> str:
    if re.match(r"[^/]*//[^/]*@", url):
        raise ValueError("a URL is printed in logs and in the report. Put its user and password in ~/.netrc.")
    if not re.match(r"https?://[^/]+/.", url):
        raise ValueError(f"`{url}` is not the http or https address of a file.")
    return url


def _pattern(pattern: str) -> str:
    try:
        return re.compile(pattern).pattern
    except re.error as error:
        raise ValueError(f"`{pattern}` is not a regular expression: {error}.") from None


def _validate_selector(selector: str) -> str:
    if not selector.strip() or re.fullmatch(r"-\d+|0+|\d{7,}", selector):
        raise ValueError(f"invalid column {selector!r}; expected a header name or an index from 1.")
    return selector


def _check_column_conflict(key: str, selector: str | None, role: str, columns: dict[str, str]) -> None:
    if selector and columns.get(role, selector).casefold() != selector.casefold():
        raise ValueError(f"`{key}: {selector}` conflicts with `columns: {{{role}: {columns[role]}}}`. Remove one.")


_Selector = Annotated[str, AfterValidator(_validate_selector)]
_Format = Literal[
    "txt", "jsonl", "csv", "tsv", "conllu", "conll", "brat", "wikipedia", "wikiextractor", "tei", "vec", "bin"
]
_SIZE = WithJsonSchema({"type": ["integer", "string"], "minimum": 1})


class SourceConfig(Model):
    url: Annotated[str, AfterValidator(_url)] | None = None
    """The http or https address of a file."""
    path: Annotated[str, Field(min_length=1)] | None = None
    """A file, a folder or a glob, relative to the working directory."""
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)] | None = None
    """The file's digest or, with `members`, that of the selected members. A wrong one shows the right one."""
    members: Annotated[list[str], OneOrMany] = []
    """Patterns of the files to read in an archive or a folder. `*` also matches `/`."""
    exclude: Annotated[list[str], OneOrMany] = []
    """Patterns of the files to leave out."""
    format: _Format | None = None
    """Needed only where neither the file's suffix nor its opening shows it."""
    encoding: Annotated[str, AfterValidator(_encoding)] = "utf-8"
    """It is never guessed, but a byte-order mark overrules it."""
    max_bytes: Annotated[ByteSize, Field(gt=0), AfterValidator(int), PlainSerializer(int), _SIZE] | None = None
    """For a corpus: stop after this much text, or this much of a dump's unpacked XML. `500MB` works too."""
    text: _Selector | None = None
    """For a corpus: the JSON key, the column or the column's number that holds the text. By default `text`."""
    columns: dict[str, _Selector] = {}
    """The column of each [role](add-a-dataset.md#columns) that the header leaves open, by name or by index from 1."""
    quotes: bool = True
    """False for a table in which a quote is a character like any other."""
    substitute: dict[Annotated[str, AfterValidator(_pattern)], str] = {}
    """Regular expressions and their replacements, applied in order to each line, except in brat files."""
    licence: str | None = None
    """Shown in the report."""
    cite: str | None = None
    """Shown in the report."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for pattern, replacement in self.substitute.items():
            try:
                re.sub(pattern, replacement, "")
            except (re.error, IndexError) as error:
                raise ValueError(f"`{replacement}` cannot replace `{pattern}`: {error}.") from None
        _check_column_conflict("text", self.text, "text", self.columns)
        if self.columns and self.format in ("brat", "vec", "bin"):
            raise ValueError(f"`columns` does not apply to `format: {self.format}`.")
        if (self.url is None) == (self.path is None):
            raise ValueError("a source has either a `url` or a `path`.")
        return self


def _placed(data: Any) -> Any:
    return {"url" if "://" in data else "path": data.strip()} if isinstance(data, str) else data


OneSource = Annotated[SourceConfig, Shorthand(_placed, lambda schema: {"type": "string"})]
Sources = Annotated[list[OneSource], OneOrMany]
_PARTS = {"train", "dev", "test"}


def _parts_or_train(data: Any) -> Any:
    is_source = not isinstance(data, dict) or "url" in data or "path" in data
    return {"train": data} if is_source and not isinstance(data, Model) else data


def _named(data: Any) -> Any:
    return data if isinstance(data, dict) and not {"url", "path"} & set(data) else {"test": data}


_OrTrain = Shorthand(_parts_or_train, lambda schema: schema["properties"]["train"])


class Treebank(Model):
    train: Annotated[Sources, Field(min_length=1)]
    """CoNLL-U files. With no `dev` or `test`, the tagging tasks split these."""
    dev: Sources = []
    """Taggers are chosen on these."""
    test: Sources = []
    """Taggers and the analyser are scored on these."""


class Morphology(Model):
    train: Sources = []
    """More treebanks for the analyser to learn from."""
    test: Annotated[dict[Name, Sources], Shorthand(_named, lambda schema: schema["additionalProperties"])] = {}
    """More treebanks to measure it on, by name."""


class Segmentation(Model):
    train: Sources = []
    """Words with their gold morphs. Without them, Morfessor is used."""
    test: Sources = []
    """The segmenter is scored on these, and never trained on them."""


_APPLIES_TO = {
    "sections": ["analogy"],
    "skip_invalid": ["similarity"],
    **{key: ["classification", "tagging"] for key in ("text", "label", "labels", "max_train")},
}


class Dataset(Model):
    task: Literal["analogy", "odd-one-out", "similarity", "classification", "tagging"]
    """What is done with it."""
    kind: Annotated[str, WithJsonSchema({"enum": list(dict.fromkeys(chain(*KINDS.values())))})] | None = None
    """Picks the main metric, and the papers' claims that it bears on. Tagging needs one."""
    source: Sources = []
    """All the data. For classification and tagging, it is deduplicated and split."""
    train: Sources = []
    """In place of `source`: the training set."""
    dev: Sources = []
    """By default cut from `train`."""
    test: Sources = []
    """By default cut from `train`."""
    text: _Selector | None = None
    """The JSON key, the column or the column's number of the text, or for tagging of the token."""
    label: _Selector | None = None
    """The same for the label or the tag."""
    labels: dict[str, str] = {}
    """The labels or entity types to keep, each with its new name. A key that matches none is an error."""
    sections: Annotated[list[str], OneOrMany] = []
    """Patterns of the analogy sections to keep."""
    max_train: PositiveInt | None = None
    """The most training examples, in place of the task's own `max_train`."""
    skip_invalid: bool = False
    """Drop and count similarity rows whose score is no number, instead of stopping."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind not in [*KINDS[self.task], *([] if self.task == "tagging" else [None])]:
            raise ValueError(f"the `kind` of a {self.task} dataset is one of: {', '.join(KINDS[self.task])}.")
        for key, tasks in _APPLIES_TO.items():
            if getattr(self, key) and self.task not in tasks:
                raise ValueError(f"`{key}` has no meaning for a {self.task} dataset.")
        text_role, label_role = ("word", "tag") if self.task == "tagging" else ("text", "label")
        for source in (*self.source, *self.train, *self.dev, *self.test):
            _check_column_conflict("text", self.text, text_role, source.columns)
            _check_column_conflict("label", self.label, label_role, source.columns)
        if any(source.text or source.max_bytes for part in ("source", *_PARTS) for source in getattr(self, part)):
            raise ValueError("a source's `text` and `max_bytes` are for corpora. Put `text` beside `task`.")
        has_parts = any(getattr(self, part) for part in _PARTS)
        if self.task in WORD_TASKS and (has_parts or not self.source):
            raise ValueError(f"a {self.task} dataset has one `source`, and no `train`, `dev` or `test`.")
        if (has_parts and self.source) or not (self.source or self.train):
            raise ValueError("give either one `source`, or `train` with `dev` and `test`.")
        return self


class TextSettings(Model):
    lowercase: bool
    """Lower the case, by the language's rules."""
    fold_marks: bool
    """Drop the marks that the language's writers may leave out: ё becomes е, and â becomes a."""
    held_out: PositiveInt
    """Sentences kept out of the corpus for the language model's test set, and as many for its dev set. Each takes
    at most a twentieth of the corpus."""
    shards: PositiveInt
    """Parallel jobs for encoding and analysing the corpus. Results do not depend on it."""


TextChanges: Any = changes_to(TextSettings)


class Language(Model):
    corpus: Annotated[Sources, Field(min_length=1)]
    """The text that embeddings learn from. It brings the dataset `lm`."""
    treebank: Annotated[Treebank, _OrTrain] | None = None
    """Trains the analyser, and brings the datasets `pos` and `chunk`. A source alone is `train`."""
    analyser: Annotated[str, WithJsonSchema({"enum": ["treebank", *ANALYSERS]})] | None = None
    """By default the language's own, or else `treebank`: only rules learned from the treebank."""
    morphology: Morphology = Morphology.model_construct()
    """More data for the analyser."""
    segmentation: Annotated[Segmentation, _OrTrain] = Segmentation.model_construct()
    """Data for the segmenter. A source alone is `train`."""
    pretrained: dict[Name, OneSource] = {}
    """Ready-made vectors to compare with: word2vec text or binary, or fastText's `.bin`."""
    datasets: dict[Name, Dataset] = {}
    """By name. One called `pos`, `chunk` or `lm` replaces the brought one."""
    probes: Probes = Probes.model_construct()
    """The words and questions that the report shows as examples."""
    text: TextChanges = TextChanges.model_construct()
    """What differs from the study's `text`."""
    training: TrainingChanges = TrainingChanges.model_construct()
    """What differs from the study's `training`."""


class Select(Model):
    languages: Annotated[list[Name], OneOrMany] | None = None
    """By default all."""
    embeddings: Annotated[list[Name], OneOrMany] | None = None
    """By default all, pretrained ones included."""
    tasks: Annotated[list[Task], OneOrMany] | None = None
    """By default all."""


class Synthetic(Model):
    """Generate data for each language, into `results/<study>/data/<language>/`."""

    tokens: PositiveInt
    """The size of each generated corpus."""


# `load_study` removes null entries before validation, so only the JSON schema sees them.
_OrNull = Shorthand(lambda entry: entry, lambda schema: {"type": "null"})


class Study(Model):
    study: Name
    """Outputs go to `results/<study>/`."""
    seeds: PositiveInt
    """Replicates. Each retrains the embeddings and the task models."""
    mirror: str | None = None
    """A folder laid out as HOST/PATH, tried before the network. By default $MORPHBENCH_MIRROR."""
    cache: str
    """Where downloads are kept. Results link to these files."""
    synthetic: Synthetic | None = None
    """Generate Turkish or Russian files into `results/<study>/data/`, as the demo does."""
    select: Select = Select.model_construct()
    """Run only a part of the study."""
    text: TextSettings
    """How text becomes words."""
    training: Training
    """How embeddings are trained. A language overrides it, and an embedding overrides both."""
    embeddings: dict[Name, Annotated[EmbeddingConfig, _OrNull]]
    """By name: added to the standard ones, or changes to them. `null` removes a standard one."""
    tasks: Tasks
    """Each task's model and budget."""
    report: ReportConfig = ReportConfig.model_construct()
    """What the report may show."""
    languages: Annotated[dict[Name, Language], Field(min_length=1)]
    """By ISO code. A suffix, as in `tr-news`, gives one language a second entry."""
