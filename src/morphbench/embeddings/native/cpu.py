"""The threads that run the CPU kernel, and their buffers."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from morphbench.config.methods import Training
from morphbench.embeddings.native.kernel import BLOCK, Scratch, worker
from morphbench.embeddings.native.model import Model, aligned_zeros
from morphbench.embeddings.native.sampling import Batch
from morphbench.embeddings.native.schedule import Schedule
from morphbench.embeddings.native.simd import CACHE_LINE
from morphbench.embeddings.native.text import Text


def hot_rows(text: Text, threads: int) -> int:
    """How many output rows are so much in demand that, half of the time, another thread is writing them.

    Cores would queue for such a row. So each thread updates a copy, and merges it after each piece.
    """
    return int(np.count_nonzero(text.demand * (threads - 1) > 0.5))


def new_buffers(model: Model, negatives: int, items: int, hot: int = 0, copies: int = 0) -> tuple[Scratch, Batch]:
    span = 2 * model.window + 1
    slots = 1 << span.bit_length()
    # Each thread's small arrays get cache lines of their own.
    scratch = Scratch(
        aligned_zeros((slots + 1) * 2 * len(model.lines) * CACHE_LINE),
        slots,
        np.zeros(span + CACHE_LINE, np.int64),
        np.zeros(BLOCK + CACHE_LINE, np.int64),
        np.zeros(BLOCK + CACHE_LINE, np.int64),
        np.zeros(BLOCK + 2 * CACHE_LINE, np.float32),
        np.zeros((span + CACHE_LINE, BLOCK), np.float32),
        np.zeros(2 + CACHE_LINE, np.int64),
        hot,
        copies,
    )
    kept, first, last = np.zeros((3, items + 1), np.int32)
    return scratch, Batch(kept, first, last, np.zeros((items + 1, negatives + 1), np.int32))


class CpuBackend:
    """Trains `model` in place. Its last rows are spare, for the threads' copies of the hot rows."""

    def __init__(self, text: Text, model: Model, training: Training) -> None:
        self._text = text
        self._model = model
        self._training = training

    def run_epoch(self, schedule: Schedule) -> Iterator[int]:
        text, model, thread_count = self._text, self._model, self._training.threads
        token_counts = text.sentences[schedule.stops] - text.sentences[schedule.starts]
        max_items = int(token_counts.max() * np.diff(text.item_offsets).max())
        hot_count = hot_rows(text, thread_count)
        work_chunk_count = len(schedule.starts)
        next_work_chunk = np.zeros(1, np.int64)
        buffers = [
            new_buffers(model, self._training.negatives, max_items, hot_count, len(model.rows) - hot_count * number)
            for number in range(1, thread_count + 1)
        ]
        kernel = worker(len(model.lines))
        with ThreadPoolExecutor(thread_count) as pool:
            futures = [pool.submit(kernel, text, model, schedule, next_work_chunk, *pair) for pair in buffers]
            try:
                while wait(futures, timeout=1).not_done:
                    yield min(int(next_work_chunk[0]), work_chunk_count)
            finally:
                # After Ctrl-C, each thread stops at the end of its work chunk.
                next_work_chunk[0] = work_chunk_count
        for future in futures:
            future.result()
        yield work_chunk_count

    def read_rows(self, row_count: int) -> np.ndarray:
        return self._model.rows[:row_count]
