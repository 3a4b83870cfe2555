"""Openings, isolated cells and holes of packed boards: the hot path of 3BV.

Boards up to 32 wide go eight at a time, one row per lane. Their openings are the Euler number of
the zeros, which is a local count, plus the holes. A flood from the border proves that nearly
every board has no hole; the few others, and all wider boards, are labelled one by one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch._kernels.bits import WORD_BITS, Words, low_bits
from msresearch._kernels.jit import inline, kernel
from msresearch._kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    byte_popcounts,
    load,
    low_halves,
    repeated,
    store,
)
from msresearch._kernels.packed import Packed, aligned_words
from msresearch.metrics._planes import BitPlanes, count_cells, label, lay_out, new_planes

Rows = NDArray[np.uint32]
Column = NDArray[np.int32]

_MAX_COLS = 32
_MAX_ROWS = 31  # A byte of a lane sums at most 8 cells from each row.
_MAX_FLOODS = 2  # Labelling a board is cheaper than flooding its whole group for longer.
_UNSURE = 1


class Census(NamedTuple):
    """Three counts per board."""

    openings: Column
    isolated: Column
    holes: Column

    @property
    def bbbv(self) -> Column:
        """The 3BV of each board."""
        return self.openings + self.isolated


def goes_side_by_side(rows: int, cols: int) -> bool:
    """Tell whether boards of this shape take the fast path."""
    return cols <= _MAX_COLS and rows <= _MAX_ROWS


def census(packed: Packed) -> Census:
    """Count the openings, isolated cells and holes of each board."""
    words, n, rows, cols = packed
    counts = np.empty((3, len(words), LANES), np.int32)
    if goes_side_by_side(rows, cols):
        scratch = aligned_words(3, rows + 2, LANES // 2).view(np.uint32)
        scratch[:] = 0
        _count_side_by_side(words, cols, scratch, *counts)
    else:
        counts[2] = _UNSURE
    result = Census(*counts.reshape(3, len(words) * LANES)[:, :n])
    _label_the_unsure(words, new_planes(rows, cols), *result)
    return result


@kernel
def _label_the_unsure(
    words: Words, planes: BitPlanes, openings: Column, isolated: Column, holes: Column
) -> None:
    for board in range(holes.size):
        if holes[board]:
            lay_out(planes, words, board)
            _, openings[board], holes[board] = label(planes, planes.zeros)
            isolated[board] = count_cells(planes.isolated)


@kernel
def _count_side_by_side(
    words: Words, cols: int, scratch: Rows, euler: Column, isolated: Column, unsure: Column
) -> None:
    # Each holds rows 1 to `rows` of eight boards, between two rows that stay empty.
    mines, zeros, reached = scratch[0], scratch[1], scratch[2]
    inside = repeated(np.uint32(low_bits(cols)))
    for group in range(len(words)):
        _cut_rows(words, group, cols, inside, mines)
        store(euler, group, _find_zeros(mines, inside, zeros))
        store(isolated, group, _count_isolated(mines, zeros, inside))
        store(unsure, group, _flood_from_border(mines, zeros, inside, reached))


@inline
def _cut_rows(words: Words, group: int, cols: int, inside: Lanes, mines: Rows) -> None:
    boards = words[group]
    for row in range(1, len(mines) - 1):
        first = (row - 1) * cols
        w, shift = first >> 6, first & 63
        cells = load(boards, w) >> shift
        if shift + cols > WORD_BITS:
            cells |= load(boards, w + 1) << (WORD_BITS - shift)
        store(mines, row, low_halves(cells) & inside)


@inline
def _spread(rows: Rows, row: int) -> Lanes:
    """Mark the cells of a row that are set or touch a set cell."""
    near = load(rows, row - 1) | load(rows, row) | load(rows, row + 1)
    return near | (near << 1) | (near >> 1)


@inline
def _sum_bytes(lanes: Lanes) -> Lanes:
    pairs = (lanes & 0x00FF00FF) + ((lanes >> 8) & 0x00FF00FF)
    return (pairs & 0xFFFF) + (pairs >> 16)


@inline
def _find_zeros(mines: Rows, inside: Lanes, zeros: Rows) -> Lanes:
    """Fill `zeros` and return their Euler number: runs, less the links between rows."""
    above = births = merges = repeated(np.uint32(0))
    for row in range(1, len(mines) - 1):
        here = inside & ~_spread(mines, row)
        store(zeros, row, here)
        left, above_left = here << 1, above << 1
        # A run that starts below or beside a zero of the row above cancels against that link.
        births += byte_popcounts(here & ~(left | above | above_left))
        merges += byte_popcounts(above & ~above_left & left)
        above = here
    return _sum_bytes(births) - _sum_bytes(merges)


@inline
def _count_isolated(mines: Rows, zeros: Rows, inside: Lanes) -> Lanes:
    total = repeated(np.uint32(0))
    for row in range(1, len(mines) - 1):
        total += byte_popcounts(inside & ~(_spread(zeros, row) | load(mines, row)))
    return _sum_bytes(total)


@inline
def _flow(seeds: Lanes, background: Lanes) -> Lanes:
    """Spread seeds along a row of background: two cells left, then right as far as it goes."""
    seeds = (seeds & background) | (
        (seeds >> 2) & (background & (background >> 1) & (background >> 2))
    )
    return seeds | (
        background & ~(background + seeds)
    )  # The carry of the sum clears the rest of each run.


@inline
def _flood_from_border(mines: Rows, zeros: Rows, inside: Lanes, reached: Rows) -> Lanes:
    """Return set bits in the lanes whose zeros may have a hole.

    The background is the cells other than zeros, and a hole is a piece of it that is cut off from
    the border. Every piece holds a mine, so there is no hole once a flood has reached every mine.
    """
    rows = len(mines) - 2
    sides = inside & ~((inside << 1) & (inside >> 1))
    for row in range(1, rows + 1):
        store(reached, row, sides)
    missed = inside
    for _ in range(_MAX_FLOODS):
        falling = rising = inside  # Two fronts at once, since each step waits for the last.
        for down in range(1, rows + 1):
            up = rows + 1 - down
            falling = _flow(falling | load(reached, down), inside & ~load(zeros, down))
            store(reached, down, falling)
            rising = _flow(rising | load(reached, up), inside & ~load(zeros, up))
            store(reached, up, rising)
        missed = repeated(np.uint32(0))
        for row in range(1, rows + 1):
            missed |= load(mines, row) & ~load(reached, row)
        if not any_set(missed):
            break
    return missed
