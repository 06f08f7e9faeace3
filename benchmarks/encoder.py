"""An encoder's features against a plain float32 loop over sentences, on one CPU thread.

python benchmarks/encoder.py --study results/starter [--model FacebookAI/xlm-roberta-base]
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.embedding import unit_length
from morphbench.embeddings.encoder import Encoder
from morphbench.sources.encoders import fetch_encoder


@torch.inference_mode()
def plain_loop(tokenizer: Any, model: Any, sentences: list[list[str]]) -> np.ndarray:
    rows = []
    for sentence in sentences:
        inputs = tokenizer(sentence, is_split_into_words=True, return_tensors="pt")
        layers = model(inputs.input_ids, output_hidden_states=True).hidden_states[1:]
        rows.append(torch.stack(layers).sum(0)[0, [inputs.word_to_tokens(at).start for at in range(len(sentence))]])
    return torch.cat(rows).numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, default=Path("results/starter"))
    parser.add_argument("--model", default="google-bert/bert-base-multilingual-cased")
    parser.add_argument("--sentences", type=int, default=250)
    options = parser.parse_args()
    torch.set_num_threads(1)
    sentences = Dataset(options.study / "tr/datasets/pos").sentences()[: options.sentences]
    folder = Path(fetch_encoder(options.model)["folder"])
    encoder, model = Encoder(folder, "cpu"), AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    stock = model.get_encoder() if model.config.is_encoder_decoder else model
    seconds, vectors = [], []
    for encode in (
        lambda texts: plain_loop(encoder.tokenizer, stock, texts),
        lambda texts: encoder.encode_sentences(texts)[0],
    ):
        encode(sentences[:5])
        started = time.perf_counter()
        vectors.append(unit_length(encode(sentences).astype(np.float32)))
        seconds.append(time.perf_counter() - started)
    cosines = (vectors[0] * vectors[1]).sum(axis=1)
    print(f"{options.model}, {len(cosines):,} words: cosine {cosines.mean():.5f}, at least {cosines.min():.4f}")
    assert cosines.min() > 0.99
    theirs, own = (len(cosines) / taken for taken in seconds)
    print(f"plain loop {theirs:.0f} words/s, morphbench in {encoder.model.dtype} {own:.0f}: {own / theirs:.1f}x")


if __name__ == "__main__":
    main()
