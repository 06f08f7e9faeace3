"""A study file, laid over the defaults and validated."""

import reprlib
import sys
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from morphbench.config.base import unknown
from morphbench.config.study import Study
from morphbench.errors import UserError
from morphbench.masking import mask_text

_MAX_VALUE_LENGTH = 60
_FULL_STRINGS = reprlib.Repr(maxstring=sys.maxsize, maxlevel=2)


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """YAML forbids a repeated key, but PyYAML would let the last one win."""
        node = super().compose_mapping_node(anchor)
        seen: set[str] = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return node


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except yaml.reader.ReaderError as error:
        raise UserError(f"{path} is not text in UTF-8 (at byte {error.position}). Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{path}, line {line}: {error.problem}. Use plain spaces, not tabs or no-break spaces, with one after "
            "each `:`. Put a value that starts with `*` or holds `: ` or `\\` in 'single quotes'."
        ) from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} holds a value that YAML cannot read ({error}). Put it in quotes.") from error
    if not isinstance(content, dict):
        raise UserError(f"{path} must hold keys and values, such as `study: mine`.")
    return content


def merged(base: Any, changes: Any) -> Any:
    if not isinstance(base, dict):
        return changes
    if changes is None:
        return base
    if not isinstance(changes, dict):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def _abbreviate_value(value: Any) -> str:
    """URLs are masked first, since an abbreviated one would no longer be recognised."""
    text = mask_text(_FULL_STRINGS.repr(value))
    return text if len(text) <= _MAX_VALUE_LENGTH else f"{text[:_MAX_VALUE_LENGTH]}..."


def _explain(problem: Any) -> str:
    # The code `no` is read as false, which pydantic gives as 0.
    steps = ("no" if (at, step) == (1, 0) else str(step) for at, step in enumerate(problem["loc"]))
    place = ".".join(step for step in steps if step != "[key]") or "the study"
    if problem["type"] == "missing":
        return f"  {place}: this key is required."
    if problem["type"] == "value_error":
        return f"  {place}: {problem['ctx']['error']}"
    if problem["type"] == "string_type" and isinstance(problem["input"], date):
        return f"  {place}: YAML reads this as a date. Put it in quotes."
    if problem["type"] == "string_type" and isinstance(problem["input"], bool):
        return f"  {place}: YAML reads yes, no, on and off as true or false. Put the word in quotes."
    if problem["type"] in ("model_type", "dict_type"):
        return f"  {place}: expected keys and values, not {_abbreviate_value(problem['input'])}. Check the indentation."
    return f"  {place}: {problem['msg']}, not {_abbreviate_value(problem['input'])}."


def _remove_embeddings(config: dict[str, Any], defaults: dict[str, Any], removed_names: list[str]) -> dict[str, Any]:
    """Return the merged `config` without the embeddings of `removed_names`."""
    for name in removed_names:
        if name not in defaults["embeddings"]:
            problem = unknown("standard embedding", name, defaults["embeddings"])
            raise UserError(f"embeddings.{name}: `null` removes an entry, but this is an {problem}")
    entries = {name: entry for name, entry in config["embeddings"].items() if name not in removed_names}
    return config | {"embeddings": entries}


def _resolve_dependants(study: Study, removed_names: list[str]) -> Study:
    """Return `study` without the unselected embeddings that need a removed one. Raise UserError for selected ones."""
    selected_names = list(study.embeddings) if study.select.embeddings is None else study.select.embeddings
    if conflicts := [name for name in removed_names if name in selected_names]:
        raise UserError(f"select.embeddings: `{conflicts[0]}` is removed by `embeddings: {{{conflicts[0]}: null}}`.")
    dependants = {
        name: parent
        for name, entry in study.embeddings.items()
        for parent in (entry.base, entry.offsets)
        if parent in removed_names
    }
    if problems := [name for name in dependants if name in selected_names]:
        parent = dependants[problems[0]]
        raise UserError(
            f"embeddings.{problems[0]} needs `{parent}`, which `embeddings: {{{parent}: null}}` removes. "
            f"Keep `{parent}`, or also remove: {', '.join(problems)}."
        )
    entries = {name: entry for name, entry in study.embeddings.items() if name not in dependants}
    return study.model_copy(update={"embeddings": entries})


def load_study(defaults: Path, config: dict[str, Any]) -> Study:
    default_config = read_yaml(defaults)
    merged_config = merged(default_config, config)
    entries = config.get("embeddings")
    removed_names = [name for name, entry in entries.items() if entry is None] if isinstance(entries, dict) else []
    if removed_names:
        merged_config = _remove_embeddings(merged_config, default_config, removed_names)
    try:
        return _resolve_dependants(Study.model_validate(merged_config), removed_names)
    except ValidationError as error:
        raise UserError("\n".join(["The config is not valid:", *map(_explain, error.errors())])) from None
