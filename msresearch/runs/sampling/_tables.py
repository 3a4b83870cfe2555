"""Count tables: how many boards have each combination of values."""

import math
from collections.abc import Sequence

import numpy as np

from msresearch.core._boards import Integers
from msresearch.runs.results._run import Table, table_of

_SMALL_BOX = 2**16


def count_columns(values: Integers, weights: Integers | None = None) -> Table:
    """Count the distinct columns of a (metrics, boards) array; each weighs 1 unless told."""
    low, high = values.min(axis=1), values.max(axis=1)
    box = [top - bottom + 1 for bottom, top in zip(low.tolist(), high.tolist(), strict=True)]
    if math.prod(box) > min(max(_SMALL_BOX, 4 * values.shape[1]), 2**30):
        ones = np.ones(values.shape[1], np.int64)
        return table_of(values.astype(np.int64), ones if weights is None else weights)
    slots = values[0] - low[0]  # One for every combination between the extremes.
    for row, least, width in zip(values[1:], low[1:], box[1:], strict=True):
        slots *= width
        slots += row - least
    if weights is None:
        counts = np.bincount(slots)
    else:  # With weights, bincount would add floats.
        counts = np.zeros(math.prod(box), np.int64)
        np.add.at(counts, slots, weights)
    used = np.flatnonzero(counts != 0)
    return Table(np.array(np.unravel_index(used, box)) + low[:, None], counts[used])


def merge_tables(tables: Sequence[Table]) -> Table:
    """Add tables of the same metrics."""
    values, counts = zip(*tables, strict=True)
    return count_columns(np.concatenate(values, axis=1), np.concatenate(counts))
