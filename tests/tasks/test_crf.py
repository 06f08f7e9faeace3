import numpy as np
import pytest
import torch
from torchcrf import CRF

from morphbench.tasks.crf import PackedCRF, SharingCRF, pack


def case(seed, tags, emission_scale, transition_scale):
    """Padded emissions, tags and mask for the stock methods, and the index that packs them."""
    torch.manual_seed(seed)
    lengths = np.sort(np.random.default_rng(seed).integers(1, 2 + 3 * seed, 6))[::-1].copy()
    crf, packing = PackedCRF(tags), pack(lengths, torch.device("cpu"))
    for parameter in crf.parameters():
        torch.nn.init.uniform_(parameter, -transition_scale, transition_scale)
    emissions = (torch.randn(lengths[0], 6, tags) * emission_scale).requires_grad_()
    mask = torch.arange(lengths[0])[:, None] < torch.from_numpy(lengths)
    return crf, emissions, torch.randint(tags, mask.shape), mask, packing


SCALES = [(1, 0.1), (3, 3), (200, 14), (200, 200)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("tags", [2, 37])
def test_loss_gradients_and_paths_match_pytorch_crf(seed, scales, tags):
    crf, emissions, gold, mask, packing = case(seed, tags, *scales)
    ours = crf.packed_loss(emissions[mask], gold[mask], packing)
    gradients = torch.autograd.grad(ours * 0.5, [emissions, *crf.parameters()], materialize_grads=True)
    path = crf.packed_decode(emissions[mask], packing).numpy()

    precise = emissions.detach().double().requires_grad_()
    stock = -crf.double()(precise, gold, mask)
    assert ours.item() == pytest.approx(stock.item(), rel=1e-5, abs=1e-3)
    expected = torch.autograd.grad(stock * 0.5, [precise, *crf.parameters()], materialize_grads=True)
    for found, wanted in zip(gradients, expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-3)
    assert [path[packing.sentences == at].tolist() for at in range(6)] == crf.decode(precise, mask)


def test_bfloat16_products_stay_close():
    crf, emissions, gold, mask, packing = case(3, 150, 2, 1)
    rounded = emissions[mask].bfloat16()
    losses = [crf.packed_loss(scores, gold[mask], packing) for scores in (rounded, rounded.float())]
    assert losses[0].item() == pytest.approx(losses[1].item(), rel=1e-3)
    np.testing.assert_allclose(*(torch.autograd.grad(loss, crf.transitions)[0] for loss in losses), atol=0.01)


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("states", [2, 9, 20])
def test_shared_states_are_pytorch_crf_with_tied_transitions(scales, states):
    _, emissions, gold, mask, packing = case(3, 20, *scales)
    crf, full, state = SharingCRF(states), CRF(20).double(), torch.arange(20).clamp(max=states - 1)
    for parameter in crf.parameters():
        torch.nn.init.uniform_(parameter, -scales[1], scales[1])
    tied = {name: p[state] if p.dim() == 1 else p[state][:, state] for name, p in crf.named_parameters()}
    tied = {name: p.double() for name, p in tied.items()}
    ours = crf.packed_loss(emissions[mask], gold[mask], packing)
    stock = -torch.func.functional_call(full, tied, (emissions.double(), gold, mask))
    assert ours.item() == pytest.approx(stock.item(), rel=1e-5, abs=1e-3)
    gradients = (torch.autograd.grad(loss, [emissions, *crf.parameters()]) for loss in (ours, stock))
    torch.testing.assert_close(*gradients, atol=2e-3, rtol=0)
    full.load_state_dict(tied)
    path = crf.packed_decode(emissions[mask].detach(), packing).numpy()
    assert [path[packing.sentences == at].tolist() for at in range(6)] == full.decode(emissions.double(), mask)
