"""The embeddings as the report presents them: what each is, how it is drawn, and what it cost."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from statistics import mean
from typing import Any

from morphbench.config.methods import Recipe
from morphbench.embeddings.integrity import TOOLS
from morphbench.planning.embeddings import BASELINE
from morphbench.planning.records import Run

COLOURS = (
    *("#222255", "#e69f00", "#eecc66", "#924900", "#661100", "#ee6677", "#228833", "#648fff"),
    *("#490092", "#785ef0", "#66ccee", "#aa4499", "#dc267f", "#999933", "#225522"),
)
"""Chosen to stay apart under each kind of colour blindness. No figure relies on them: every mark has a label."""
CONTROL_COLOURS = ("#aaaaaa", "#555555")
_MARKERS = "osD^vPX"
_OBJECTIVES = {"cbow": "CBOW", "skipgram": "Skip-gram"}
_VIEWS = {"words": "words", "lemmas": "lemmas", "lemma-suffix": "lemmas and suffixes", "pieces": "pieces"}
_TOOL_RULES = {
    "analyser": ("train_analyser", "analyse_forms", "disambiguate", "readings"),
    "segmenter": ("train_segmenter", "vocabulary"),
    "pieces.model": ("pieces",),
}
_LEAST_SECONDS = 0.01


@dataclass(frozen=True)
class Entrant:
    name: str
    colour: str
    marker: str
    description: str
    control: bool = False
    """A random embedding or the trivial baseline: something to beat, and never the answer."""
    supervised: bool = False
    finetuned: bool = False
    from_file: bool = False
    reference: str | None = None
    """The plain word embedding that has the same objective."""
    seconds: float | None = None
    """Of training one seed, with the trainings and tools that it is made from. None if it was trained elsewhere."""


def _description(recipe: Recipe) -> str:
    units = " + ".join(recipe.vector_units)
    aligned = ", rotated into its space" if recipe.align else ""
    return {
        "train": f"{_OBJECTIVES[recipe.objective]} on {_VIEWS[recipe.view]}; a token is its {units}",
        "random": f"A control: random vectors; a token is its {units}",
        "reuse": f"The rows of {recipe.base}; a token is its {units}",
        "offsets": f"{recipe.base}, plus the suffix's mean offset in {recipe.offsets}{aligned}",
        "encoder": f"The frozen encoder {recipe.model}",
    }[recipe.method]


def _reference(name: str, recipes: dict[str, Recipe], selected: list[str]) -> str | None:
    own = recipes[recipes[name].base or name]
    plain = ("train", own.objective, ["word"])
    found = (n for n, r in recipes.items() if n in selected and (r.method, r.objective, r.vector_units) == plain)
    reference = next(found, None)
    return reference if own.method == "train" and reference != name else None


def _working(job: dict[str, Any]) -> float:
    """Without start-up, since whichever job comes first compiles the kernels for all."""
    return max(job["seconds"] - job.get("startup_seconds", 0), _LEAST_SECONDS)


def _seconds(run: Run, code: str, recipes: dict[str, Recipe]) -> dict[str, float]:
    """A job that several embeddings need counts in full for each: a user would run it for any one of them."""
    jobs = [record for record in run.records if record["wildcards"].get("language") == code]
    made = defaultdict(list)
    for job in jobs:
        if job["rule"] in ("train", "derive"):
            made[job["wildcards"]["embedding"]].append(job)
    seconds = {}
    for name, recipe in recipes.items():
        parts = list(filter(None, [name, recipe.base, recipe.offsets]))
        if set(parts) <= set(made):
            units = {unit for part in parts for unit in recipes[part].trained_units}
            rules = {rule for tool, own in _TOOL_RULES.items() if units & TOOLS[tool] for rule in own}
            sizes = {None, *(str(made[part][0]["settings"].get("training", {}).get("pieces")) for part in parts)}
            tools = [job for job in jobs if job["rule"] in rules and job["wildcards"].get("size") in sizes]
            seconds[name] = sum(map(_working, tools)) + sum(mean(map(_working, made[part])) for part in parts)
    return seconds


def _looks(config: dict[str, Any], recipes: dict[str, Recipe]) -> dict[str, tuple[str, str]]:
    """By place in the config, selected or not, so that a look holds across languages and selections."""
    files = [name for language in config["languages"].values() for name in language["pretrained"]]
    controls = [name for name, recipe in recipes.items() if recipe.method == "random"]
    others = [name for name in dict.fromkeys([*recipes, *files]) if name not in controls]
    return {
        name: (colour, marker)
        for names, colours in ((others, COLOURS), (controls, CONTROL_COLOURS))
        for name, colour, marker in zip(names, cycle(colours), cycle(_MARKERS))
    }


def entrants_of(run: Run, code: str) -> dict[str, Entrant]:
    """A language's embeddings in the study's order: the frozen ones, the fine-tuned ones, and then the controls."""
    config, plan = run.study["config"], run.study["languages"][code]
    recipes = {
        name: Recipe(**{key: value for key, value in entry.items() if key in Recipe.model_fields})
        for name, entry in config["embeddings"].items()
    }
    looks, seconds = _looks(config, recipes), _seconds(run, code, recipes)
    tuned = {frozen: name for name, frozen in plan["finetuned"].items()}
    entrants = []
    for name in (name for name in plan["embeddings"] if name not in tuned.values()):
        entrant = Entrant(name, *looks[name], "Ready-made vectors from a file", from_file=True)
        if recipe := recipes.get(name):
            entrant = Entrant(
                name,
                *looks[name],
                _description(recipe),
                supervised=name in plan["supervised"],
                control=recipe.method == "random",
                reference=_reference(name, recipes, plan["embeddings"]),
                seconds=seconds.get(name),
            )
        entrants.append(entrant)
        if name in tuned:
            description, reference = f"{name}, trained further by each task", tuned.get(entrant.reference)
            entrants.append(
                replace(entrant, name=tuned[name], description=description, reference=reference, finetuned=True)
            )
    entrants.sort(key=lambda entrant: (entrant.control, entrant.finetuned))
    entrants.append(Entrant(BASELINE, "#000000", "|", "The task's trivial baseline, with no vectors", control=True))
    return {entrant.name: entrant for entrant in entrants}
