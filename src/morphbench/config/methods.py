"""Settings of the methods: training, embeddings and task models. config/defaults.yaml gives the values."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from morphbench.config.base import Model, Name, OneOrMany, changes_to

Unit = Literal["word", "lemma", "suffix", "ngrams", "morphemes", "pieces"]
Device = Literal["auto", "cpu", "cuda"]

OWN_UNITS: dict[str, list[Unit]] = {
    "words": ["word"],
    "lemmas": ["lemma"],
    "lemma-suffix": ["lemma", "suffix"],
    "pieces": ["pieces"],
}
"""What each view's text consists of."""


class Training(Model):
    dim: Annotated[int, Field(ge=1, le=10_000)]
    """The length of a vector."""
    epochs: PositiveInt
    """Passes over the corpus."""
    window: Annotated[int, Field(ge=1, le=1000)]
    """A radius: the most tokens on each side."""
    negatives: Annotated[int, Field(ge=1, le=1000)]
    """Negative samples for each prediction."""
    negative_power: float
    """Negatives are drawn by count to this power."""
    learning_rate: PositiveFloat
    """The first rate. It falls linearly."""
    sample: NonNegativeFloat
    """The subsampling threshold; 0 keeps every token."""
    min_count: PositiveInt
    """Rarer words get no row of their own."""
    max_vocab: PositiveInt | None = None
    """The most words in the vocabulary."""
    ngrams: tuple[PositiveInt, PositiveInt]
    """The shortest and the longest character n-gram."""
    pieces: PositiveInt
    """The size of the SentencePiece vocabulary, where the corpus can fill it."""
    engine: Literal["native", "gensim", "fasttext"]
    """The trainer. `gensim` and `fasttext` know only whole tokens and `[word, ngrams]`."""
    device: Device
    """`auto` runs encoders on a GPU if there is one. `cuda` also trains native embeddings and task models there."""
    threads: PositiveInt
    """The most threads for one training."""

    @model_validator(mode="after")
    def _ngrams_in_order(self) -> Self:
        if self.ngrams[0] > self.ngrams[1]:
            raise ValueError("`ngrams` is [shortest, longest].")
        return self


TrainingChanges: Any = changes_to(Training)

METHOD_KEYS = {
    "train": {"objective", "view", "units", *Training.model_fields},
    "random": {"view", "units", "dim", "min_count", "max_vocab", "ngrams", "pieces"},
    "reuse": {"base", "units"},
    "offsets": {"base", "offsets", "align"},
    "encoder": {"model", "piece"},
}
"""What each method reads. `device` serves all: it also places the task models."""


class Recipe(Model):
    """How an embedding is made."""

    method: Literal["train", "random", "reuse", "offsets", "encoder"] = "train"
    """How the rows are made."""
    objective: Literal["cbow", "skipgram"] = "cbow"
    """For `train`: what is predicted."""
    view: Literal["words", "lemmas", "lemma-suffix", "pieces"] = "words"
    """The text that is trained on."""
    units: Annotated[list[Unit], OneOrMany] = []
    """The rows whose mean is a token's vector. By default those that the view's text consists of."""
    base: Name | None = None
    """For `reuse`, the embedding whose rows are used; for `offsets`, the one that gives lemma rows."""
    offsets: Name | None = None
    """For `offsets`: the word embedding in which word minus lemma is measured."""
    align: bool = False
    """For `offsets`: rotate them into the space of `base`."""
    model: str | None = None
    """For `encoder`: a Hugging Face name, or a folder."""
    piece: Literal["first", "last"] | None = None
    """For `encoder`: the piece that stands for a word. By default the first, or the last for a causal model."""

    @property
    def vector_units(self) -> list[Unit]:
        return ["lemma", "suffix"] if self.method == "offsets" else self.units or OWN_UNITS[self.view]

    @property
    def trained_units(self) -> list[Unit]:
        """The kinds of rows in the matrix."""
        return self.vector_units if self.view == "words" else OWN_UNITS[self.view]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed = {"reuse": ["base", "units"], "offsets": ["base", "offsets"], "encoder": ["model"]}
        for key in needed.get(self.method, []):
            if not getattr(self, key):
                raise ValueError(f"`method: {self.method}` needs `{key}`.")
        valid_keys = {"method", "device", "optional", *METHOD_KEYS[self.method]}
        for key in self.model_dump(exclude_defaults=True, exclude=valid_keys):
            advice = f" Set it on `{self.base}` instead." if self.base and key in METHOD_KEYS["train"] else ""
            raise ValueError(f"`{key}` has no meaning with `method: {self.method}`.{advice}")
        if len(set(self.units)) < len(self.units):
            raise ValueError("`units` names a unit twice.")
        if not set(self.units) <= set(self.trained_units):
            raise ValueError(f"`view: {self.view}` has only the units {OWN_UNITS[self.view]}.")
        return self


class EmbeddingConfig(Recipe, TrainingChanges):
    """A recipe, and any training settings that differ for it."""

    optional: bool = False
    """If its `engine` is not installed, leave it out and say so, instead of stopping."""


class Head(Model):
    """A task's model and its budget, the same for every embedding."""

    epochs: PositiveInt
    """The most passes over the training set."""
    patience: PositiveInt
    """Stop after this many epochs without a gain on dev."""
    min_gain: NonNegativeFloat
    """A smaller rise of the dev score (a fraction, or log perplexity) counts as none."""
    weight_decay: NonNegativeFloat
    """Decoupled from the gradient, as in AdamW."""
    learning_rate: PositiveFloat
    """The optimiser's first rate."""
    batch_tokens: PositiveInt
    """The most tokens in a batch. A small training set gets fewer, so that an epoch has about 32 steps."""
    hidden: PositiveInt
    """The width of the hidden layer."""
    dropout: Annotated[float, Field(ge=0, lt=0.99)]
    """The share of values dropped in training."""
    max_train: PositiveInt | None = None
    """The most training sentences or texts."""
    finetune: bool
    """Also train the model with its word vectors unfrozen, and report that as `EMBEDDING+finetune`."""
    finetune_factor: PositiveFloat
    """Unfrozen vectors learn at this many times `learning_rate`."""
    device: Device | None = None
    """Where this task's models run; `auto` is a GPU if there is one. By default the CPU, unless the embedding's
    `device` is `cuda`."""


class Classification(Head):
    max_words: PositiveInt
    """A text is cut to this many tokens."""


class EncoderTagging(Model):
    learning_rate: PositiveFloat
    """The optimiser's first rate."""
    batch_tokens: PositiveInt
    """The most tokens in a batch."""
    hidden: PositiveInt
    """The width of the hidden layer."""


class Tagging(Head):
    radius: PositiveInt
    """The convolution sees this many words on each side."""
    crf_states: Annotated[int, Field(ge=2)]
    """With more tags than this, the rarest share one set of transition scores."""
    encoder: EncoderTagging
    """What differs for the tagger on an encoder's vectors."""
    capitals: bool
    """Add a flag for a capital first letter to each vector."""


class LanguageModel(Classification):
    targets: PositiveInt
    """How many of the most frequent words are predicted. All others are one class."""
    sampled_targets: PositiveInt
    """A training step's softmax covers its batch's targets and this many others. Scores always cover all."""


class Analogy(Model):
    candidates: PositiveInt
    """Answers are sought among this many of the most frequent words."""


class Tasks(Model):
    analogy: Analogy
    """Analogy questions."""
    classification: Classification
    """The text classifier."""
    tagging: Tagging
    """The tagger."""
    lm: LanguageModel
    """The language model."""
