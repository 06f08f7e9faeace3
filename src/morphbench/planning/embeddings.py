"""A language's embeddings: their resolved settings, and what each needs."""

from dataclasses import dataclass
from typing import Any

from morphbench.config.base import unknown
from morphbench.config.methods import METHOD_KEYS, OWN_UNITS, Recipe, Training
from morphbench.config.study import Study
from morphbench.embeddings.integrity import TOOLS
from morphbench.errors import UserError

BASELINE = "baseline"
"""What the trivial baselines are called where embeddings are listed."""


@dataclass(frozen=True)
class Variant:
    recipe: Recipe
    training: Training

    def _needs(self, tool: str) -> bool:
        return not TOOLS[tool].isdisjoint(self.recipe.trained_units)

    @property
    def needs_analyser(self) -> bool:
        return self._needs("analyser")

    @property
    def needs_segmenter(self) -> bool:
        return self._needs("segmenter")

    @property
    def needs_pieces(self) -> bool:
        return self._needs("pieces.model")

    @property
    def needs_gensim(self) -> bool:
        return (self.recipe.method, self.training.engine) == ("train", "gensim")

    @property
    def trains_on_gpu(self) -> bool:
        return (self.recipe.method, self.training.engine, self.training.device) == ("train", "native", "cuda")

    @property
    def parents(self) -> list[str]:
        return [name for name in (self.recipe.base, self.recipe.offsets) if name]

    def settings(self) -> dict[str, Any]:
        """Only the settings that change this embedding, so that no other one makes it again."""
        used = METHOD_KEYS[self.recipe.method] - {"device", "threads"}
        if self.trains_on_gpu:
            used.add("device")
        if "ngrams" not in self.recipe.trained_units:
            used.discard("ngrams")
        if not self.needs_pieces:
            used.discard("pieces")
        return {
            "recipe": self.recipe.model_dump(),
            "training": self.training.model_dump(mode="json", include=used),
        }


def changed(training: Training, changes: Any) -> Training:
    given = changes.model_dump(include=set(Training.model_fields), exclude_none=True)
    try:
        return Training.model_validate(training.model_dump() | given)
    except ValueError as error:
        raise UserError(f"The training settings {given} are not valid: {error}") from None


def _check_engine(name: str, variant: Variant) -> None:
    recipe, engine = variant.recipe, variant.training.engine
    units = set(recipe.trained_units)
    if recipe.method != "train" or engine == "native":
        return
    if units not in (set(OWN_UNITS[recipe.view]), {"word", "ngrams"}):
        raise UserError(
            f"The {engine} engine cannot train `{name}`, whose units are {recipe.trained_units}: it knows "
            f"only whole tokens and [word, ngrams]. Set `embeddings: {{{name}: {{engine: native}}}}`."
        )


def _check_parents(name: str, variant: Variant, variants: dict[str, Variant]) -> None:
    for parent in variant.parents:
        if parent not in variants:
            raise UserError(f"embeddings.{name}: {unknown('embedding', parent, variants)}")
        if variants[parent].recipe.method not in ("train", "random"):
            raise UserError(f"embeddings.{name}: `{parent}` must be a trained or random embedding.")
    wanted: list[Any] = [["lemma"], ["word"]] if variant.recipe.method == "offsets" else [variant.recipe.units]
    for parent, units in zip(variant.parents, wanted, strict=False):
        recipe = variants[parent].recipe
        if not set(units) <= set(recipe.trained_units):
            raise UserError(f"embeddings.{name}: `{parent}` has no rows for {units}.")
        if variant.recipe.offsets and recipe.view == "words" and recipe.trained_units != units:
            raise UserError(f"embeddings.{name}: in `{parent}`, a {units[0]} row is only a part of its vector.")
    if len({variants[parent].training.dim for parent in variant.parents}) > 1:
        raise UserError(f"embeddings.{name}: {variant.parents} must have the same `dim`.")


def variants_of(study: Study, training: Training) -> dict[str, Variant]:
    """Every embedding of the study, selected or not, under a language's training settings."""
    if BASELINE in study.embeddings:
        raise UserError(f"embeddings.{BASELINE}: this name is taken by the tasks' trivial baselines.")
    return {
        name: Variant(Recipe(**entry.model_dump(include=set(Recipe.model_fields))), changed(training, entry))
        for name, entry in study.embeddings.items()
    }


def check_variant(name: str, variants: dict[str, Variant]) -> None:
    _check_parents(name, variants[name], variants)
    for part in [name, *variants[name].parents]:
        _check_engine(part, variants[part])
