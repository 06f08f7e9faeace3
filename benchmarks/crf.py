"""The packed CRF against pytorch-crf: 32 sentences of 20 tokens, 458 tags, float32, one thread.

python benchmarks/crf.py
"""

import timeit
from collections.abc import Callable

import numpy as np
import torch

from morphbench.tasks.crf import PackedCRF, pack

SENTENCES, LENGTH, TAGS = 32, 20, 458


def compare(label: str, stock: Callable[[], object], ours: Callable[[], object]) -> None:
    theirs, own = (min(timeit.repeat(function, number=1, repeat=7)) for function in (stock, ours))
    print(f"{label:18}pytorch-crf {1000 * theirs:.0f} ms, morphbench {1000 * own:.1f} ms: {theirs / own:.0f}x")


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    crf, packing = PackedCRF(TAGS), pack(np.full(SENTENCES, LENGTH), torch.device("cpu"))
    # Decoding prunes by the spread of the scores, so they get a wider one than an untrained model's.
    torch.nn.init.normal_(crf.transitions, std=0.5)
    emissions = (3 * torch.randn(LENGTH, SENTENCES, TAGS)).requires_grad_()
    tags = torch.randint(TAGS, (LENGTH, SENTENCES))
    mask = torch.ones_like(tags, dtype=torch.bool)

    torch.testing.assert_close(crf.packed_loss(emissions[mask], tags[mask], packing), -crf(emissions, tags, mask))
    assert crf.packed_decode(emissions[mask], packing).view(LENGTH, -1).T.tolist() == crf.decode(emissions, mask)
    compare(
        "loss and gradient",
        lambda: crf(emissions, tags, mask).backward(),
        lambda: crf.packed_loss(emissions.flatten(0, 1), tags.flatten(), packing).backward(),
    )
    with torch.no_grad():
        compare(
            "decoding", lambda: crf.decode(emissions, mask), lambda: crf.packed_decode(emissions.flatten(0, 1), packing)
        )


if __name__ == "__main__":
    main()
