"""The integers that are kept of many boards."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Integers


class Table(NamedTuple):
    """Distinct combinations in rising order, as the columns of `values`, and their counts."""

    values: Integers
    counts: Integers


class Extremes(NamedTuple):
    """The first boards to have a metric's lowest and highest value."""

    lowest: int
    lowest_index: int
    highest: int
    highest_index: int


class Sums(NamedTuple):
    """A tally's sums and sums of squares by bin, and the boards left out as undecided."""

    totals: NDArray[Any]  # (2, bins); of Python's integers once int64 might overflow.
    undecided: int


def table_of(values: Integers, weights: Integers) -> Table:
    """Add up the weights of the equal columns of a (metrics, rows) array."""
    order = np.lexsort(values[::-1])
    values = values[:, order]
    firsts = np.flatnonzero(np.r_[True, (values[:, 1:] != values[:, :-1]).any(axis=0)])
    return Table(np.ascontiguousarray(values[:, firsts]), np.add.reduceat(weights[order], firsts))
