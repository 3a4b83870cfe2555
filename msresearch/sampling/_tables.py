"""Count tables: how many boards have each combination of values."""

import math
from collections.abc import Sequence

import numpy as np

from msresearch._boards import Integers
from msresearch._kernels.jit import kernel
from msresearch.results._tables import Table, table_of

_SMALL_BOX = 2**16


def count_columns(values: Integers, weights: Integers | None = None) -> Table:
    """Count the distinct columns of a (metrics, boards) array; each weighs 1 unless told."""
    low, high = values.min(axis=1), values.max(axis=1)
    box = [top - bottom + 1 for bottom, top in zip(low.tolist(), high.tolist(), strict=True)]
    if math.prod(box) <= max(_SMALL_BOX, 4 * values.shape[1]):
        found = _count_in_box(values, weights, low, np.array(box))
        return Table(found[:-1], found[-1])
    return table_of(values, np.ones(values.shape[1], np.int64) if weights is None else weights)


def merge_tables(tables: Sequence[Table]) -> Table:
    """Add tables of the same metrics."""
    values, counts = zip(*tables, strict=True)
    return count_columns(np.concatenate(values, axis=1), np.concatenate(counts))


@kernel
def _count_in_box(
    values: Integers, weights: Integers | None, low: Integers, box: Integers
) -> Integers:
    """Count in an array that has a slot for every combination between the extremes.

    Return the combinations that occur, as columns, with their counts in a last row.
    """
    metrics, boards = values.shape
    slots, size = np.zeros(boards, np.int32), 1
    for metric in range(metrics):
        width, least = box[metric], low[metric]
        for board in range(boards):
            slots[board] = slots[board] * width + (values[metric, board] - least)
        size *= width
    counts, used = np.zeros(size, np.int64), 0
    for board in range(boards):
        counts[np.uint32(slots[board])] += 1 if weights is None else weights[board]
    for slot in range(size):
        used += counts[slot] != 0
    found, row = np.empty((metrics + 1, used), np.int64), 0
    for slot in range(size):
        if counts[slot]:
            found[metrics, row], rest = counts[slot], slot
            for metric in range(metrics - 1, -1, -1):
                found[metric, row] = low[metric] + rest % box[metric]
                rest //= box[metric]
            row += 1
    return found
