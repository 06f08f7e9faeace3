"""Vectors from a frozen Hugging Face encoder: the sum of all its layers at one subword of each word."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from morphbench.embeddings.encoder_loading import CPU_BATCH_SUBWORDS, load_model, load_tokenizer
from morphbench.embeddings.subwords import Window, build_windows
from morphbench.errors import UserError
from morphbench.hardware import choose_device

_BATCH_SUBWORDS = {"cpu": CPU_BATCH_SUBWORDS, "cuda": 8192}
_MAX_SUBWORDS = 512
_LARGEST_HALF = 60_000


class Encoder:
    def __init__(self, directory: Path, device: str, piece: str | None = None, language: str = "und") -> None:
        """`piece` is `first` or `last`. By default it is the last only for a model that cannot look ahead."""
        self.device = choose_device(device)
        self._language = language
        try:
            self.tokenizer = load_tokenizer(directory)
            self.model = load_model(directory, self.device)
            is_causal = self._detect_causality()
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(
                f"{directory} is not a text encoder with a tokenizer and safetensors weights ({cause}). "
                "Set the embedding's `model` to one that is."
            ) from error
        self._reads_last = piece == "last" or (is_causal and not piece)
        probe = self.tokenizer("a", return_special_tokens_mask=True)
        plain = np.flatnonzero(np.array(probe["special_tokens_mask"]) == 0)
        self._opening = probe["input_ids"][: plain[0]]
        self._closing = probe["input_ids"][plain[-1] + 1 :]
        if is_causal and not self._opening:
            # The first position of such a model has nearly the same vector, whatever stands there.
            self._opening = [self.tokenizer.bos_token_id or self.tokenizer.eos_token_id or 0]
        # RoBERTa and its kin count positions from 2, and XLNet has -1 for no limit.
        limits = [_MAX_SUBWORDS, self.tokenizer.model_max_length]
        limits.append((getattr(self.model.config, "max_position_embeddings", None) or 0) - 2)
        self._max_length = min(limit for limit in limits if limit > 0) - len(self._opening + self._closing)

    @torch.inference_mode()
    def _detect_causality(self) -> bool:
        """Return whether a position's vector is independent of the next subword. It fails for an unusable model."""
        largest_id = self.tokenizer.vocab_size - 1
        if largest_id >= self.model.get_input_embeddings().num_embeddings:
            raise ValueError("its tokenizer has more subwords than its weights")
        ids = torch.tensor([[largest_id, largest_id], [largest_id, largest_id - 1]], device=self.device)
        states = self.model(ids, attention_mask=torch.ones_like(ids), output_hidden_states=True).hidden_states[-1]
        if not states.isfinite().all():
            raise ValueError("its outputs are not finite")
        # Rounding alone can make them equal, so layers that declare whether they are causal must agree.
        declared = {module.is_causal for module in self.model.modules() if hasattr(module, "is_causal")}
        return declared != {False} and torch.equal(states[0, 0], states[1, 0])

    def _find_read_indices(self, window: Window) -> list[int]:
        """A word that the tokenizer drops is read at a neighbouring subword."""
        indices = (stop - 1 if self._reads_last else start for start, stop in window.word_spans)
        return [len(self._opening) + max(0, min(index, len(window.subword_ids) - 1)) for index in indices]

    @torch.inference_mode()
    def _encode(self, windows: list[Window]) -> np.ndarray:
        padding_id = self.tokenizer.pad_token_id or 0
        rows = [self._opening + (window.subword_ids or [padding_id]) + self._closing for window in windows]
        length = max(map(len, rows))
        ids = torch.tensor([row + [padding_id] * (length - len(row)) for row in rows], device=self.device)
        mask = (torch.arange(length) < torch.tensor([len(row) for row in rows])[:, None]).long()
        output = self.model(ids, attention_mask=mask.to(self.device), output_hidden_states=True)
        indices = [row * length + index for row, w in enumerate(windows) for index in self._find_read_indices(w)]
        read_indices = torch.tensor(indices, device=self.device)
        # The first hidden state is the input embedding, not a layer.
        layers = [layer.flatten(0, 1).index_select(0, read_indices) for layer in output.hidden_states[1:]]
        sums = torch.stack(layers).sum(0, dtype=torch.float32)
        # Layers that are not normalised, as T5's, may outgrow float16. Tasks use only a vector's direction.
        return (sums / (sums.abs().amax(1, keepdim=True) / _LARGEST_HALF).clamp(min=1)).half().cpu().numpy()

    def encode_sentences(self, sentences: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """Return float16 `vectors` (token_count, dim) and the mask `has_vector` (token_count,).

        `has_vector` is False for a token with an unknown subword, or with none.
        """
        windows = build_windows(self.tokenizer, sentences, self._language, self._max_length)
        unknown_id = self.tokenizer.unk_token_id
        spans = ((window.subword_ids, start, stop) for window in windows for start, stop in window.word_spans)
        has_vector = np.array([start < stop and unknown_id not in ids[start:stop] for ids, start, stop in spans], bool)
        vectors = np.zeros((len(has_vector), self.model.config.hidden_size), np.float16)
        # A batch holds windows of about one length, so that little is padding.
        windows.sort(key=lambda window: -len(window.subword_ids))
        with tqdm(total=len(vectors), unit=" words", mininterval=1) as progress:
            done_count = 0
            while done_count < len(windows):
                length = max(1, len(self._opening + windows[done_count].subword_ids + self._closing))
                batch = windows[done_count : done_count + max(1, _BATCH_SUBWORDS[self.device.type] // length)]
                tokens = [window.first_token + index for window in batch for index in range(len(window.word_spans))]
                vectors[tokens] = self._encode(batch)
                done_count += len(batch)
                progress.update(len(tokens))
        return vectors, has_vector
