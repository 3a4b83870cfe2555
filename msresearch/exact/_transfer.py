"""The transfer matrix: carry counts of partial layouts from profile to profile.

For each profile and each number of mines laid, a table holds the number of partial layouts with
each 3BV so far. Only the stretch from the lowest such 3BV to the highest is kept.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Integers
from msresearch.core._level import Level
from msresearch.core.kernels.jit import kernel
from msresearch.exact._profiles import LAG, NOWHERE, first_profile, successors

_FAR = 2**62  # Beyond any 3BV.


class Piece(NamedTuple):
    """The layouts with these numbers of mines in the first and the last half of the cells.

    If the cells are odd in number, the centre belongs to neither half.
    """

    first: int
    last: int


class _Table(NamedTuple):
    fewest: int  # The number of mines that the first column of the next three arrays stands for.
    low: Integers  # By [profile, mines]: the lowest 3BV,
    high: Integers  # one past the highest,
    origin: Integers  # and where in `counts` a 3BV of 0 would be.
    counts: Integers


def count_piece(level: Level, piece: Piece, metric: str) -> Counter[int]:
    """Count the layouts of one piece by a metric. The comments here speak of 3BV."""
    cols, rows = sorted(level.shape)  # The cost grows with the length of a row.
    profiles = first_profile(cols)
    nothing = np.zeros((1, 1), np.int64)
    table = _Table(0, nothing, nothing + 1, nothing, np.ones(1, np.int64))
    quotas = _quotas(level, piece)
    fewest = most = 0
    for row, col in np.ndindex(rows + LAG, cols + LAG):
        on_board = row < rows and col < cols
        if on_board:
            fewest, most = next(quotas)
        allowed = _allowed(table, fewest, most, on_board)
        profiles, targets, gains = successors(
            profiles, allowed, (row, col, rows, cols, metric == "bbbv")
        )
        new = _empty_table(len(profiles), fewest, most)
        table = new._replace(counts=_carry(table, targets, gains, new))
    return _totals(table)


def _quotas(level: Level, piece: Piece) -> Iterator[tuple[int, int]]:
    """Give the fewest and the most mines that can have been laid after each cell."""
    half = level.cells // 2
    centre = level.mines - piece.first - piece.last
    laid = 0
    for cells, mines in (half, piece.first), (level.cells % 2, centre), (half, piece.last):
        for done in range(1, cells + 1):
            yield laid + max(0, mines - (cells - done)), laid + min(mines, done)
        laid += mines


def _empty_table(profiles: int, fewest: int, most: int) -> _Table:
    low = np.full((profiles, most - fewest + 1), _FAR)
    return _Table(fewest, low, -low, np.zeros_like(low), np.zeros(0, np.int64))


@kernel
def _allowed(table: _Table, fewest: int, most: int, on_board: bool) -> NDArray[np.bool_]:
    """Tell, by [profile, mine], whether that choice keeps any layout within the quota."""
    allowed = np.zeros((len(table.low), 2), np.bool_)
    for source, column in np.ndindex(table.low.shape):
        if table.low[source, column] < table.high[source, column]:
            laid = table.fewest + column
            allowed[source, 0] |= fewest <= laid <= most
            allowed[source, 1] |= fewest <= laid + 1 <= most and on_board
    return allowed


@kernel
def _carry(old: _Table, targets: Integers, gains: Integers, new: _Table) -> Integers:
    """Give the counts of an empty table: each old stretch is added to its successors, shifted."""
    counts = np.zeros(_lay_out(old, targets, gains, new), np.int64)
    for source, mine in np.ndindex(targets.shape):
        target, gain = targets[source, mine], gains[source, mine]
        if target == NOWHERE:
            continue
        shift = old.fewest + mine - new.fewest
        for column in range(max(0, -shift), min(old.low.shape[1], new.low.shape[1] - shift)):
            read, write = old.origin[source, column], new.origin[target, column + shift] + gain
            for bbbv in range(old.low[source, column], old.high[source, column]):
                # Unsigned indices skip numba's test for negative ones, so this loop vectorises.
                counts[np.uint64(write + bbbv)] += old.counts[np.uint64(read + bbbv)]
    return counts


@kernel
def _lay_out(old: _Table, targets: Integers, gains: Integers, new: _Table) -> int:
    """Find the stretches of an empty table, set them end to end, and return their length."""
    for source, mine in np.ndindex(targets.shape):
        target, gain = targets[source, mine], gains[source, mine]
        if target == NOWHERE:
            continue
        shift = old.fewest + mine - new.fewest
        for column in range(max(0, -shift), min(old.low.shape[1], new.low.shape[1] - shift)):
            if old.low[source, column] < old.high[source, column]:
                entry = target, column + shift
                new.low[entry] = min(new.low[entry], old.low[source, column] + gain)
                new.high[entry] = max(new.high[entry], old.high[source, column] + gain)
    length = 0
    for entry in np.ndindex(new.low.shape):
        if new.low[entry] < new.high[entry]:
            new.origin[entry] = length - new.low[entry]
            length += new.high[entry] - new.low[entry]
    return length


def _totals(table: _Table) -> Counter[int]:
    """Sum a finished table over its profiles, which now differ only off the board."""
    totals: Counter[int] = Counter()
    for low, high, origin in zip(table.low.flat, table.high.flat, table.origin.flat, strict=True):
        totals.update({bbbv: int(table.counts[origin + bbbv]) for bbbv in range(low, high)})
    return +totals
