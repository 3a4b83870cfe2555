"""One board of any shape as planes of bits, and the labelling of a plane's connected groups.

A plane has one bit per cell in reading order, so the cell above is `cols` bits back. A run is a
stretch of set cells within a row. Labelling joins runs, not cells, and is linear in the board.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import (
    ALL,
    ONE,
    WORD_BITS,
    ZERO,
    Word,
    Words,
    bit,
    low_bits,
    popcount,
    trailing_zeros,
)
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.lanes import LANES


class BitPlanes(NamedTuple):
    """The planes of the board at hand, and the labels of the plane that was labelled last."""

    cols: int
    inside: Words
    has_left: Words
    has_right: Words
    mines: Words
    zeros: Words
    isolated: Words
    scratch: Words
    starts: Words
    runs_before: NDArray[np.int32]  # By word: the runs that start in earlier words.
    group: NDArray[np.int32]  # By run: the first run of its group.


def new_planes(rows: int, cols: int) -> BitPlanes:
    """Make room for the planes of boards of one shape."""
    words = -(-rows * cols // WORD_BITS)
    planes = np.empty((8, words), np.uint64)
    most_runs = rows * ((cols + 1) // 2)
    _mark_edges(rows, cols, *planes[:3])
    return BitPlanes(cols, *planes, np.empty(words, np.int32), np.empty(most_runs, np.int32))  # type: ignore[call-arg]


@kernel
def _mark_edges(rows: int, cols: int, inside: Words, has_left: Words, has_right: Words) -> None:
    for w in range(inside.size):
        inside[w] = has_left[w] = has_right[w] = low_bits(rows * cols - w * WORD_BITS)
    for row in range(rows):
        first, last = row * cols, row * cols + cols - 1
        has_left[first >> 6] &= ~bit(first)
        has_right[last >> 6] &= ~bit(last)


@inline
def is_set(plane: Words, cell: int) -> bool:
    """Tell whether a cell is in the plane."""
    return plane[cell >> 6] & bit(cell) != ZERO


@inline
def window(plane: Words, first: int) -> Word:
    """Read the 64 cells from `first` on. Cells off the board are clear."""
    w, shift = first >> 6, np.uint64(first & 63)
    low = plane[np.uint64(w)] if np.uint64(w) < np.uint64(plane.size) else ZERO
    high = plane[np.uint64(w + 1)] if np.uint64(w + 1) < np.uint64(plane.size) else ZERO
    return (low >> shift) | (high << ONE << (np.uint64(63) - shift))


@inline
def left_of(planes: BitPlanes, plane: Words, w: int, rows_up: int) -> Word:
    """Mark the cells of word `w` whose left neighbour, `rows_up` rows higher, is set."""
    return window(plane, w * WORD_BITS - 1 - rows_up * planes.cols) & planes.has_left[w]


@inline
def right_of(planes: BitPlanes, plane: Words, w: int) -> Word:
    """Mark the cells of word `w` whose right neighbour is set."""
    return window(plane, w * WORD_BITS + 1) & planes.has_right[w]


@inline
def dilate(planes: BitPlanes, plane: Words, out: Words) -> None:
    """Mark the plane's cells and their 8 neighbours. `out` may be the plane itself."""
    wide = planes.scratch
    for w in range(plane.size):
        wide[w] = plane[w] | left_of(planes, plane, w, 0) | right_of(planes, plane, w)
    for w in range(plane.size):
        above = window(wide, w * WORD_BITS - planes.cols)
        below = window(wide, w * WORD_BITS + planes.cols)
        out[w] = (above | wide[w] | below) & planes.inside[w]


@inline
def count_cells(plane: Words) -> int:
    """Count the set cells."""
    cells = 0
    for w in range(plane.size):
        cells += popcount(plane[w])
    return cells


@inline
def lay_out(planes: BitPlanes, words: Words, board: int) -> None:
    """Fill the planes with the mines, zeros and isolated cells of one packed board."""
    mines, zeros, isolated = planes.mines, planes.zeros, planes.isolated
    for w in range(mines.size):
        mines[w] = words[board // LANES, w, board % LANES]
    dilate(planes, mines, zeros)
    for w in range(mines.size):
        zeros[w] ^= planes.inside[w]
    dilate(planes, zeros, isolated)
    for w in range(mines.size):
        isolated[w] = planes.inside[w] & ~(isolated[w] | mines[w])


@inline
def run_at(planes: BitPlanes, cell: int) -> int:
    """Find the last run that starts at or before a cell."""
    w = np.uint64(cell >> 6)
    return planes.runs_before[w] + popcount(planes.starts[w] & (ALL >> np.uint64(~cell & 63))) - 1


@inline
def label(planes: BitPlanes, plane: Words) -> tuple[int, int]:
    """Find the 8-connected groups of a plane. Return the numbers of runs and of groups."""
    runs = groups = 0
    for w in range(plane.size):
        left = left_of(planes, plane, w, 0)
        planes.starts[w] = starts = plane[w] & ~left
        planes.runs_before[w] = runs
        for _ in range(popcount(starts)):
            planes.group[runs] = runs
            runs += 1
            groups += 1
        # Two runs that touch across rows are linked once, in the column where the later starts.
        above, above_left = window(plane, w * WORD_BITS - planes.cols), left_of(planes, plane, w, 1)
        links = (starts & (above | above_left)) | (above & ~above_left & left)
        while links:
            cell = w * WORD_BITS + trailing_zeros(links)
            links &= links - ONE
            groups -= _join(planes.group, run_at(planes, cell), run_at(planes, cell - planes.cols))
    for run in range(runs):
        planes.group[run] = planes.group[planes.group[run]]
    return runs, groups


@inline
def _join(parent: NDArray[np.int32], a: int, b: int) -> int:
    a, b = _root(parent, a), _root(parent, b)
    parent[max(a, b)] = min(a, b)
    return int(a != b)


@inline
def _root(parent: NDArray[np.int32], run: int) -> int:
    at = np.uint32(run)
    while parent[at] != at:
        parent[at] = parent[np.uint32(parent[at])]
        at = np.uint32(parent[at])
    return at  # type: ignore[return-value]
