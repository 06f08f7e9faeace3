"""Negative sampling on a CPU, for CBOW and skip-gram over bags of units.

Three things make it fast. A window's contexts share their negatives, so its update is a small matrix product
held in registers. An item's vector is composed once, as it enters the window, and its whole change is written
back once, as it leaves. And rows are fetched one step before they are needed. Threads share the matrix
without locks.

Arrays are flat, and a row is named by the index of its first float.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from morphbench.compiled import kernel
from morphbench.embeddings.native.model import Model
from morphbench.embeddings.native.sampling import OPTIONS, Batch, compiled, draw
from morphbench.embeddings.native.schedule import Schedule
from morphbench.embeddings.native.simd import (
    CACHE_LINE,
    LANES,
    add,
    fetch_and_add,
    load,
    load_lines,
    multiply_add,
    prefetch,
    splat,
    store,
    total,
)
from morphbench.embeddings.native.text import Text

BLOCK = 6
"""Output rows that are held in registers at once. More negatives take more blocks."""
_LIMIT, _STEPS = 8, 2048
_SIGMOID = (1 / (1 + np.exp(np.linspace(_LIMIT, -_LIMIT, _STEPS + 1)))).astype(np.float32)
_SIGMOID[[0, -1]] = 0, 1


class Scratch(NamedTuple):
    ring: np.ndarray
    """A slot for each position in the window, and a last one for CBOW's mean: a vector, then its first value."""
    slots: int
    """A power of two."""
    contexts: np.ndarray
    """The ring rows that the current step learns from."""
    targets: np.ndarray
    upcoming: np.ndarray
    rates: np.ndarray
    steps: np.ndarray
    queue: np.ndarray
    """The range of `bag_rows` that is still to be fetched."""
    hot: int
    copies: int
    """The thread works on its own copies of the first `hot` output rows, which start at this row."""


@compiled
def _sigmoid(score: float) -> float:
    at = np.int32(score * np.float32(_STEPS / (2 * _LIMIT)) + np.float32(_STEPS / 2 + 0.5))
    # Clamped as an integer, so that even a NaN stays inside the table.
    return _SIGMOID[np.uint32(min(max(at, np.int32(0)), np.int32(_STEPS)))]


@compiled
def _width(model: Model) -> int:
    return len(model.lines) * CACHE_LINE


@compiled
def _slot(model: Model, scratch: Scratch, position: int) -> int:
    return (position & (scratch.slots - 1)) * 2 * _width(model)


@compiled
def _fetch_next(model: Model, scratch: Scratch) -> None:
    """Start to fetch one more row of the next item. Asking for all at once would stall the arithmetic."""
    if scratch.queue[0] < scratch.queue[1]:
        row = model.bag_rows[scratch.queue[0]] * _width(model)
        scratch.queue[0] += 1
        for d in range(0, _width(model), CACHE_LINE):
            prefetch(model.matrix, row + d)


@compiled
def _keep(model: Model, scratch: Scratch, slot: int, vector: Any) -> None:
    store(scratch.ring, slot, vector)
    store(scratch.ring, slot + _width(model), vector)


@compiled
def _change(model: Model, scratch: Scratch, slot: int) -> Any:
    """How far a slot's vector has moved since it was put there."""
    first = load_lines(scratch.ring, slot + _width(model), model.lines)
    return multiply_add(first, splat(-1), load_lines(scratch.ring, slot, model.lines))


@compiled
def _enter(model: Model, scratch: Scratch, item: int, slot: int) -> None:
    """Put an item's vector in a slot."""
    start = model.bag_offsets[item]
    row = load_lines(model.matrix, model.bag_rows[start] * _width(model), model.lines)
    vector = multiply_add(row, splat(model.bag_shares[start]), splat(0))
    for at in range(start + 1, model.bag_offsets[item + 1]):
        if at % 4 == 0:
            _fetch_next(model, scratch)
        row = load_lines(model.matrix, model.bag_rows[at] * _width(model), model.lines)
        vector = multiply_add(row, splat(model.bag_shares[at]), vector)
    _keep(model, scratch, slot, vector)


@compiled
def _leave(model: Model, scratch: Scratch, item: int, slot: int) -> None:
    """Add the item's whole change to each of its rows, as fastText does."""
    change = _change(model, scratch, slot)
    for at in range(model.bag_offsets[item], model.bag_offsets[item + 1]):
        if at % 4 == 0:
            _fetch_next(model, scratch)
        row = model.bag_rows[at] * _width(model)
        store(model.matrix, row, add(load_lines(model.matrix, row, model.lines), change))


@compiled
def _average(model: Model, scratch: Scratch, rows: np.ndarray, slot: int) -> None:
    """Put the mean of some slots in another."""
    share = splat(np.float32(1 / len(rows)))
    mean = multiply_add(load_lines(scratch.ring, rows[0], model.lines), share, splat(0))
    for at in range(1, len(rows)):
        mean = multiply_add(load_lines(scratch.ring, rows[at], model.lines), share, mean)
    _keep(model, scratch, slot, mean)


@compiled
def _score_block(model: Model, scratch: Scratch, contexts: int, label: float) -> None:
    """The step of each context toward each target. `label` is 1 where the first target is the true one."""
    out, steps, targets = model.matrix, scratch.steps, scratch.targets
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    for c in range(contexts):
        _fetch_next(model, scratch)
        s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
        row = scratch.contexts[c]
        for d in range(0, _width(model), LANES):
            x = load(scratch.ring, row + d)
            s0 = multiply_add(x, load(out, t0 + d), s0)
            s1 = multiply_add(x, load(out, t1 + d), s1)
            s2 = multiply_add(x, load(out, t2 + d), s2)
            s3 = multiply_add(x, load(out, t3 + d), s3)
            s4 = multiply_add(x, load(out, t4 + d), s4)
            s5 = multiply_add(x, load(out, t5 + d), s5)
        steps[c, 0] = (label - _sigmoid(total(s0))) * scratch.rates[0]
        steps[c, 1] = -_sigmoid(total(s1)) * scratch.rates[1]
        steps[c, 2] = -_sigmoid(total(s2)) * scratch.rates[2]
        steps[c, 3] = -_sigmoid(total(s3)) * scratch.rates[3]
        steps[c, 4] = -_sigmoid(total(s4)) * scratch.rates[4]
        steps[c, 5] = -_sigmoid(total(s5)) * scratch.rates[5]


@compiled
def _update_block(model: Model, scratch: Scratch, contexts: int) -> None:
    """Move contexts and targets. Fetching the next block's rows bit by bit hides their delay behind this."""
    out, steps, targets, ring = model.matrix, scratch.steps, scratch.targets, scratch.ring
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    for d in range(0, _width(model), LANES):
        o0, o1, o2 = load(out, t0 + d), load(out, t1 + d), load(out, t2 + d)
        o3, o4, o5 = load(out, t3 + d), load(out, t4 + d), load(out, t5 + d)
        for k in range(BLOCK):
            prefetch(out, scratch.upcoming[k] + d)
        if d % (4 * CACHE_LINE) == 0:
            _fetch_next(model, scratch)
        c0 = c1 = c2 = c3 = c4 = c5 = splat(0)
        for c in range(contexts):
            at = scratch.contexts[c] + d
            x = load(ring, at)
            g0, g1, g2 = splat(steps[c, 0]), splat(steps[c, 1]), splat(steps[c, 2])
            g3, g4, g5 = splat(steps[c, 3]), splat(steps[c, 4]), splat(steps[c, 5])
            moved = multiply_add(g0, o0, multiply_add(g1, o1, multiply_add(g2, o2, x)))
            store(ring, at, multiply_add(g3, o3, multiply_add(g4, o4, multiply_add(g5, o5, moved))))
            c0, c1, c2 = multiply_add(g0, x, c0), multiply_add(g1, x, c1), multiply_add(g2, x, c2)
            c3, c4, c5 = multiply_add(g3, x, c3), multiply_add(g4, x, c4), multiply_add(g5, x, c5)
        # Loaded again, since a block may hold one row twice.
        for target, change in ((t0, c0), (t1, c1), (t2, c2), (t3, c3), (t4, c4), (t5, c5)):
            store(out, target + d, add(load(out, target + d), change))


@compiled
def _output(model: Model, scratch: Scratch, target: int) -> int:
    return (target + (target < scratch.hot) * scratch.copies) * _width(model)


@compiled
def _learn(model: Model, scratch: Scratch, contexts: int, batch: Batch, t: int, rate: float) -> None:
    targets, following = batch.targets[t], batch.targets[t + 1]
    for block in range(0, len(targets), BLOCK):
        for k in range(BLOCK):
            target = targets[min(block + k, len(targets) - 1)]
            counts = block + k == 0 or (block + k < len(targets) and target != targets[0])
            scratch.targets[k] = _output(model, scratch, target)
            scratch.upcoming[k] = _output(model, scratch, following[min(block + k, len(targets) - 1)])
            scratch.rates[k] = rate if counts else 0
        _score_block(model, scratch, contexts, np.float32(block == 0))
        _update_block(model, scratch, contexts)


@compiled
def _step(model: Model, scratch: Scratch, batch: Batch, t: int, rate: float) -> None:
    """Predict position `t` from its window."""
    size = batch.last[t] - batch.first[t]
    # CBOW's one context is the mean, which goes before the rows that it is the mean of.
    rows = scratch.contexts[model.cbow : model.cbow + size]
    for c in range(size):
        position = batch.first[t] + c
        rows[c] = _slot(model, scratch, position + (position >= t))
    if model.cbow:
        scratch.contexts[0] = mean = scratch.slots * 2 * _width(model)
        _average(model, scratch, rows, mean)
        _learn(model, scratch, 1, batch, t, rate)
        change = _change(model, scratch, mean)
        for c in range(size):
            store(scratch.ring, rows[c], add(load_lines(scratch.ring, rows[c], model.lines), change))
    else:
        _learn(model, scratch, size, batch, t, rate)


@compiled
def train_batch(model: Model, scratch: Scratch, batch: Batch, size: int, rate: float) -> None:
    window, items = model.window, batch.items
    for item in items[:size]:
        prefetch(model.bag_rows, model.bag_offsets[item])
        prefetch(model.bag_shares, model.bag_offsets[item])
    for t in range(-window, size + window):
        entering, leaving = t + window, t - window
        if entering + 1 < size:
            following = items[entering + 1]
            scratch.queue[0], scratch.queue[1] = model.bag_offsets[following], model.bag_offsets[following + 1]
            _fetch_next(model, scratch)
        if entering < size:
            _enter(model, scratch, items[entering], _slot(model, scratch, entering))
        if 0 <= t < size:
            _step(model, scratch, batch, t, rate)
        if leaving >= 0:
            _leave(model, scratch, items[leaving], _slot(model, scratch, leaving))
        while scratch.queue[0] < scratch.queue[1]:
            _fetch_next(model, scratch)


@compiled
def _blend(matrix: np.ndarray, into: int, other: int, size: int, share: float) -> None:
    for d in range(0, size, LANES):
        kept = multiply_add(load(matrix, into + d), splat(1 - share), splat(0))
        store(matrix, into + d, multiply_add(load(matrix, other + d), splat(share), kept))


def _work(text: Text, model: Model, schedule: Schedule, taken: np.ndarray, scratch: Scratch, batch: Batch) -> None:
    """One thread's part of an epoch: take pieces until none is left."""
    copies, hot = scratch.copies * _width(model), scratch.hot * _width(model)
    while True:
        piece = fetch_and_add(taken, 0, 1)
        if piece >= len(schedule.starts):
            return
        size = draw(text, schedule.starts[piece], schedule.stops[piece], model.window, schedule.seeds[piece], batch)
        _blend(model.matrix, copies, 0, hot, 1.0)
        train_batch(model, scratch, batch, size, schedule.rates[piece])
        # Each thread has made about the same correction, so the sum of their changes would overshoot.
        _blend(model.matrix, 0, copies, hot, 0.5)


@cache
def worker(lines: int) -> Callable[[Text, Model, Schedule, np.ndarray, Scratch, Batch], None]:
    """The kernel for rows of this many cache lines."""
    return kernel(_work, lines, **OPTIONS)
