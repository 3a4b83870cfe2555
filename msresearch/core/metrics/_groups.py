"""Kernels that need to know which cells belong to which group."""

import numpy as np

from msresearch.core._boards import Boards, Cell, Integers
from msresearch.core._level import MAX_CELLS
from msresearch.core.kernels.bits import ONE, WORD_BITS, ZERO, Words, bit, trailing_zeros
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.packed import Packed, pack
from msresearch.core.metrics._planes import (
    BitPlanes,
    count_cells,
    dilate,
    is_set,
    label,
    lay_out,
    new_planes,
    right_of,
    run_at,
)

SIZE_BINS = MAX_CELLS.bit_length()  # Bin k holds the sizes from 2**k to 2**(k + 1) - 1.


def count_islands(packed: Packed) -> Integers:
    """Count the 8-connected groups of isolated cells."""
    return _count_islands(packed.words, packed.n, new_planes(packed.rows, packed.cols))


def count_cascade(packed: Packed, start: Cell) -> Integers:
    """Count the cells that a click on `start` opens."""
    cell = start[0] * packed.cols + start[1]
    return _count_cascade(packed.words, packed.n, new_planes(packed.rows, packed.cols), cell)


def measure_openings(packed: Packed) -> dict[str, Integers]:
    """Find the largest opening, and count the openings in each size bin."""
    planes = new_planes(packed.rows, packed.cols)
    largest = np.zeros(packed.n, np.int64)
    bins = np.zeros((packed.n, SIZE_BINS), np.int64)
    _measure_openings(packed.words, planes, largest, bins)
    cells = packed.rows * packed.cols
    percent = (200 * largest + cells) // (2 * cells)
    return {"largest_opening": largest, "percent": percent, "opening_sizes": bins}


def list_sizes(stack: Boards) -> Integers:
    """List the sizes of the first board's openings."""
    sizes = _list_sizes(pack(stack).words, new_planes(*stack.shape[1:]))
    return sizes[sizes > 0].astype(np.int64)


def mark_clicks(stack: Boards) -> Boards:
    """Mark the isolated cells and the first zero of each opening, in an (n, cells) array."""
    marks = np.empty((len(stack), stack.shape[1] * stack.shape[2]), bool)
    _mark_clicks(pack(stack).words, new_planes(*stack.shape[1:]), marks)
    return marks


@kernel
def _count_islands(words: Words, n: int, planes: BitPlanes) -> Integers:
    islands = np.empty(n, np.int64)
    for board in range(n):
        lay_out(planes, words, board)
        islands[board] = label(planes, planes.isolated)[1]
    return islands


@kernel
def _count_cascade(words: Words, n: int, planes: BitPlanes, start: int) -> Integers:
    opened = np.empty(n, np.int64)
    for board in range(n):
        lay_out(planes, words, board)
        if is_set(planes.zeros, start):
            label(planes, planes.zeros)
            _keep_group(planes, planes.zeros, planes.group[run_at(planes, start)])
            dilate(planes, planes.zeros, planes.zeros)
            opened[board] = count_cells(planes.zeros)
        else:
            opened[board] = not is_set(planes.mines, start)
    return opened


@inline
def _keep_group(planes: BitPlanes, plane: Words, group: int) -> None:
    for w in range(plane.size):
        cells, kept = plane[w], ZERO
        while cells:
            cell = w * WORD_BITS + trailing_zeros(cells)
            cells &= cells - ONE
            kept |= bit(cell) if planes.group[run_at(planes, cell)] == group else ZERO
        plane[w] = kept


@inline
def _size_openings(planes: BitPlanes, sizes: Integers) -> int:
    """Put each opening's size at its first run, and 0 at the other runs. Return the runs."""
    runs = label(planes, planes.zeros)[0]
    for run in range(runs):
        sizes[run] = 0
    started = ended = 0
    for w in range(planes.zeros.size):
        starts, ends = planes.starts[w], planes.zeros[w] & ~right_of(planes, planes.zeros, w)
        while starts:
            sizes[planes.group[started]] -= w * WORD_BITS + trailing_zeros(starts)
            starts, started = starts & (starts - ONE), started + 1
        while ends:
            sizes[planes.group[ended]] += w * WORD_BITS + trailing_zeros(ends) + 1
            ends, ended = ends & (ends - ONE), ended + 1
    return runs


@kernel
def _measure_openings(words: Words, planes: BitPlanes, largest: Integers, bins: Integers) -> None:
    sizes = np.empty(planes.group.size, np.int32)
    for board in range(len(bins)):
        lay_out(planes, words, board)
        runs = _size_openings(planes, sizes)
        for run in range(runs):
            if sizes[run]:
                largest[board] = max(largest[board], sizes[run])
                size_bin = 0
                while sizes[run] >> (size_bin + 1):
                    size_bin += 1
                bins[board, size_bin] += 1


@kernel
def _list_sizes(words: Words, planes: BitPlanes) -> Integers:
    sizes = np.empty(planes.group.size, np.int32)
    lay_out(planes, words, 0)
    return sizes[: _size_openings(planes, sizes)]  # type: ignore[return-value]


@kernel
def _mark_clicks(words: Words, planes: BitPlanes, out: Boards) -> None:
    for board in range(len(out)):
        lay_out(planes, words, board)
        label(planes, planes.zeros)
        for cell in range(out.shape[1]):
            out[board, cell] = is_set(planes.isolated, cell)
            if is_set(planes.starts, cell):
                run = run_at(planes, cell)
                out[board, cell] = planes.group[run] == run
