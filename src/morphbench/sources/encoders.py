"""Fetching a Hugging Face encoder."""

from pathlib import Path
from typing import Any

from morphbench.digests import combine_digests, compute_digests
from morphbench.errors import UserError
from morphbench.store import read_json

_WEIGHTS = "model*.safetensors"
_TOKENIZER_FILES = ["tokenizer*", "vocab*", "*.model"]
_FILES = ["*.json", "*.txt", "*.model", _WEIGHTS]


def local_files(model: str) -> list[str]:
    """Those of a model that is a folder."""
    return sorted(str(file) for pattern in _FILES for file in Path(model).expanduser().glob(pattern))


def _download_snapshot(model: str, revision: str | None = None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, revision=revision, allow_patterns=_FILES))
    except Exception as error:
        raise UserError(
            f"Could not download https://huggingface.co/{model} ({type(error).__name__}).\n"
            "Set the embedding's `model` to a folder that holds it, or leave it out with `select.embeddings`."
        ) from error


def fetch_encoder(model: str) -> dict[str, Any]:
    """Put a Hugging Face model in that library's cache, so that no later job needs the network."""
    directory = Path(model).expanduser()
    if not directory.is_dir():
        directory = _download_snapshot(model)
    if not any(directory.glob(_WEIGHTS)):
        raise UserError(
            f"{model} has no model.safetensors. Other weights are pickles, which can run code, and are never opened. "
            "If you trust the model, load it with transformers and write it to a folder with `save_pretrained`."
        )
    if not any(path for pattern in _TOKENIZER_FILES for path in directory.glob(pattern)):
        raise UserError(f"{model} has no tokenizer files. Add them with the tokenizer's `save_pretrained`.")
    # Later jobs take this result as their input, so it must change with a local model's files.
    digests = {path.name: digest for path, digest in compute_digests(map(Path, local_files(model))).items()}
    # A snapshot in the Hugging Face cache is named after its commit.
    revision = combine_digests(digests) if digests else directory.name
    return {"model": model, "folder": str(directory), "revision": revision}


def locate_encoder(fetched: Path) -> Path:
    """Return the directory of a fetched model. If the cache was cleared since, the same commit is downloaded again."""
    entry = read_json(fetched)
    directory = Path(entry["folder"])
    return directory if any(directory.glob(_WEIGHTS)) else _download_snapshot(entry["model"], entry["revision"])


def encoder_megabytes(fetched: Path) -> float:
    """Of its weights. `fetched` holds what `fetch_encoder` returned."""
    return sum(file.stat().st_size for file in Path(read_json(fetched)["folder"]).glob(_WEIGHTS)) / 1e6
