"""Negative sampling on a GPU, for CBOW and skip-gram over bags of units.

A Triton program trains its work chunks one tile of positions at a time. The positions of a tile share a pool of
negatives, so the tile's update is a few matrix products, with float16 operands and float32 sums. A *predictor* is
the mean of a window's vectors under CBOW, and one position's vector under skip-gram. An *entry* is one row of one
position's bag.

Rows are loaded past the L1 cache, which would hide the updates of other programs, and are updated atomically.
"""

import triton
import triton.language as tl


@triton.jit
def _load_rows(
    matrix: tl.tensor, rows: tl.tensor, row_mask: tl.tensor, columns: tl.tensor, WIDTH: tl.constexpr
) -> tl.tensor:
    pointers = matrix + rows.to(tl.int64)[:, None] * WIDTH + columns[None, :]
    mask = row_mask[:, None] & (columns < WIDTH)[None, :]
    return tl.load(pointers, mask, 0.0, cache_modifier=".cg").to(tl.float16)


@triton.jit
def _add_to_rows(
    matrix: tl.tensor,
    damping: tl.tensor,
    rows: tl.tensor,
    row_mask: tl.tensor,
    columns: tl.tensor,
    update: tl.tensor,
    WIDTH: tl.constexpr,
) -> None:
    pointers = matrix + rows.to(tl.int64)[:, None] * WIDTH + columns[None, :]
    mask = row_mask[:, None] & (columns < WIDTH)[None, :]
    tl.atomic_add(pointers, update * tl.load(damping + rows)[:, None], mask, sem="relaxed")


@triton.jit
def _is_context(position: tl.tensor, centre: tl.tensor, first: tl.tensor, last: tl.tensor) -> tl.tensor:
    return (position >= first) & (position <= last) & (position != centre)


@triton.jit
def _is_in_predictor(
    position: tl.tensor, centre: tl.tensor, first: tl.tensor, last: tl.tensor, CBOW: tl.constexpr
) -> tl.tensor:
    return _is_context(position, centre, first, last) if CBOW else position == centre


@triton.jit(do_not_specialize=["work_chunk_count", "window"])
def train_work_chunks(
    matrix: tl.tensor,
    damping: tl.tensor,
    scratch: tl.tensor,
    entry_offsets: tl.tensor,
    entry_positions: tl.tensor,
    entry_rows: tl.tensor,
    entry_shares: tl.tensor,
    window_firsts: tl.tensor,
    window_lasts: tl.tensor,
    targets: tl.tensor,
    negatives: tl.tensor,
    work_chunk_offsets: tl.tensor,
    learning_rates: tl.tensor,
    work_chunk_count: int,
    window: int,
    negative_count: float,
    CBOW: tl.constexpr,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
    COLUMN_BLOCK: tl.constexpr,
    ENTRY_BLOCK: tl.constexpr,
) -> None:
    """Update `matrix` (row_count, WIDTH). The arguments `entry_offsets` to `learning_rates` are a `DeviceBatch`.

    The outer `window` positions on each side of a tile are only contexts. Each other position is a centre, and adds
    one negative to the pool. `scratch` (program_count, TILE, WIDTH) holds the predictors between the two passes.
    """
    slots = tl.arange(0, TILE)
    saved_predictors = scratch + (tl.program_id(0) * TILE + slots[:, None]) * WIDTH
    for work_chunk in range(tl.program_id(0), work_chunk_count, tl.num_programs(0)):
        start = tl.load(work_chunk_offsets + work_chunk)
        stop = tl.load(work_chunk_offsets + work_chunk + 1)
        learning_rate = tl.load(learning_rates + work_chunk)
        for first_centre in range(start, stop, TILE - 2 * window):
            positions = first_centre - window + slots
            is_centre = (slots >= window) & (slots < TILE - window) & (positions < stop)
            target_rows = tl.load(targets + positions, is_centre, 0)
            negative_rows = tl.load(negatives + positions, is_centre, 0)
            # A position that is no centre gets an empty window.
            first = tl.load(window_firsts + positions, is_centre, stop)
            last = tl.load(window_lasts + positions, is_centre, start - 1)
            context_count = last - first
            entry_start = tl.load(entry_offsets + tl.maximum(first_centre - window, start))
            entry_stop = tl.load(entry_offsets + tl.minimum(first_centre - window + TILE, stop))

            target_scores = tl.zeros((TILE, TILE), tl.float32)  # (predictors, centres)
            negative_scores = tl.zeros((TILE, TILE), tl.float32)  # (predictors, negatives)
            for first_column in range(0, WIDTH, COLUMN_BLOCK):
                columns = first_column + tl.arange(0, COLUMN_BLOCK)
                target_vectors = _load_rows(matrix, target_rows, is_centre, columns, WIDTH)
                negative_vectors = _load_rows(matrix, negative_rows, is_centre, columns, WIDTH)
                sums = tl.zeros((TILE, COLUMN_BLOCK), tl.float32)
                for first_entry in range(entry_start, entry_stop, ENTRY_BLOCK):
                    entries = first_entry + tl.arange(0, ENTRY_BLOCK)
                    is_entry = entries < entry_stop
                    rows = tl.load(entry_rows + entries, is_entry, 0)
                    owners = tl.load(entry_positions + entries, is_entry, 0)
                    shares = tl.load(entry_shares + entries, is_entry, 0.0)
                    members = _is_in_predictor(owners[None, :], positions[:, None], first[:, None], last[:, None], CBOW)
                    weights = tl.where(members, shares[None, :], 0.0).to(tl.float16)  # (predictors, entries)
                    sums = tl.dot(weights, _load_rows(matrix, rows, is_entry, columns, WIDTH), sums)
                if CBOW:
                    sums *= (1 / tl.maximum(context_count, 1))[:, None]
                predictors = sums.to(tl.float16)
                tl.store(saved_predictors + columns[None, :], predictors, (columns < WIDTH)[None, :])
                target_scores = tl.dot(predictors, tl.trans(target_vectors), target_scores)
                negative_scores = tl.dot(predictors, tl.trans(negative_vectors), negative_scores)

            # Each (predictor, centre) pair meets the negatives that differ from its target.
            differs = (target_rows[:, None] != negative_rows[None, :]) & is_centre[None, :]  # (centres, negatives)
            if CBOW:
                pairs = (slots[:, None] == slots[None, :]) & (context_count > 0)[:, None]
                pair_counts = (differs & (context_count > 0)[:, None]).to(tl.float32)
            else:
                pairs = _is_context(positions[:, None], positions[None, :], first[None, :], last[None, :])
                pair_counts = tl.dot(pairs.to(tl.float16), differs.to(tl.float16))
            negative_weight = negative_count / tl.minimum(TILE - 2 * window, stop - first_centre)
            target_errors = tl.where(pairs, tl.sigmoid(-target_scores), 0.0).to(tl.float16)
            negative_errors = (-negative_weight * pair_counts * tl.sigmoid(negative_scores)).to(tl.float16)

            tl.debug_barrier()
            for first_column in range(0, WIDTH, COLUMN_BLOCK):
                columns = first_column + tl.arange(0, COLUMN_BLOCK)
                predictors = tl.load(
                    saved_predictors + columns[None, :], (columns < WIDTH)[None, :], 0.0, cache_modifier=".cg"
                )
                sums = tl.dot(target_errors, _load_rows(matrix, target_rows, is_centre, columns, WIDTH))
                sums = tl.dot(negative_errors, _load_rows(matrix, negative_rows, is_centre, columns, WIDTH), sums)
                gradients = sums.to(tl.float16)  # (predictors, columns)
                update = learning_rate * tl.dot(tl.trans(target_errors), predictors)
                _add_to_rows(matrix, damping, target_rows, is_centre, columns, update, WIDTH)
                update = learning_rate * tl.dot(tl.trans(negative_errors), predictors)
                _add_to_rows(matrix, damping, negative_rows, is_centre, columns, update, WIDTH)
                for first_entry in range(entry_start, entry_stop, ENTRY_BLOCK):
                    entries = first_entry + tl.arange(0, ENTRY_BLOCK)
                    is_entry = entries < entry_stop
                    rows = tl.load(entry_rows + entries, is_entry, 0)
                    owners = tl.load(entry_positions + entries, is_entry, 0)
                    membership = _is_in_predictor(
                        owners[:, None], positions[None, :], first[None, :], last[None, :], CBOW
                    )
                    entry_update = learning_rate * tl.dot(membership.to(tl.float16), gradients)
                    _add_to_rows(matrix, damping, rows, is_entry, columns, entry_update, WIDTH)
            tl.debug_barrier()
