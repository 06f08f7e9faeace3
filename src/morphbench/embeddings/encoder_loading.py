"""Loading a Hugging Face encoder. transformers fills in what a directory lacks, so its result is checked."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from morphbench.hardware import has_bfloat16

CPU_BATCH_SUBWORDS = 512
"""On a CPU, a batch whose activations stay in the cache is faster than a larger one."""
_UNUSED_WEIGHTS = ("pooler.", "decoder.")


def _prepack(layer: torch.nn.Linear) -> None:
    """Lay the weights out for oneDNN once. A plain layer does so in every call."""
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), CPU_BATCH_SUBWORDS)
    layer.forward = lambda input: torch.ops.mkldnn._linear_pointwise(input, weight, layer.bias, "none", [], "")  # type: ignore[method-assign]


def load_tokenizer(directory: Path) -> Any:
    tokenizer: Any = AutoTokenizer.from_pretrained(directory)
    if not set(tokenizer.get_vocab()) - {*tokenizer.all_special_tokens, "▁"}:
        raise ValueError("its tokenizer has no vocabulary")
    return tokenizer


def load_model(directory: Path, device: torch.device) -> Any:
    model, loading_info = AutoModel.from_pretrained(
        directory,
        dtype=torch.bfloat16 if has_bfloat16(device) else torch.float32,
        use_safetensors=True,
        output_loading_info=True,
        # On a CPU the fused kernel is the slower one for texts as short as sentences.
        attn_implementation="eager" if device.type == "cpu" else None,
    )
    if missing := sorted(key for key in loading_info["missing_keys"] if not key.startswith(_UNUSED_WEIGHTS)):
        raise ValueError(f"{len(missing)} weights are missing and would be random, such as {missing[0]}")
    model = (model.get_encoder() if model.config.is_encoder_decoder else model).to(device).eval()
    if device.type == "cpu" and has_bfloat16(device):
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                _prepack(layer)
    return model
