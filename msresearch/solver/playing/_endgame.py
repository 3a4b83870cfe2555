"""Perfect play, by search over the set of layouts that fit.

Opening a cell splits the set by what the cell shows, and loses the layouts with a mine there. A
cell that is safe in all of them is free, and goes first. A cell that can show only one number
tells nothing, and is never needed before the end. Sets are remembered by a hash.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import Record, popcount, trailing_zeros
from msresearch.core.kernels.jit import inline, routine
from msresearch.core.kernels.lanes import LANES, load, repeated, store
from msresearch.core.kernels.packed import aligned_words
from msresearch.core.kernels.random import mix
from msresearch.solver._position import UNKNOWN, Position, at, first_in, note
from msresearch.solver.counting._graph import Graph
from msresearch.solver.counting._wide import Wide

MAX_CELLS = 128  # Covered cells in one search.
ANY_CELL = -1

_WIDTH = 2 * LANES  # The cells in one row of lanes.
_MINE_BIT = 9  # What a cell shows is one bit: that of its number, or this.
_STEPS_PER_SET = 16

_MEMO = np.dtype([("key", "u8"), ("search", "i4"), ("wins", "i4")])  # A bound is negative.
_STATUS = np.dtype(
    [(name, "i8") for name in ["room", "cells", "rows", "layouts", "steps", "search", "move"]]
)


class Search(NamedTuple):
    """Room for a search, whose `status.steps` run down to below 0 if it is cut short."""

    cells: NDArray[np.int64]  # Their places in the position.
    near: NDArray[np.uint32]  # By cell: a 1 for each neighbour, and for itself more than any clue.
    counts: NDArray[np.uint32]  # By cell: the sum of `near` over the mines among those before it.
    shown: NDArray[np.uint32]  # By layout: what each cell shows.
    sums: NDArray[np.uint32]  # Of the set at hand: all that each cell shows, and its mines.
    sets: NDArray[np.int32]  # The layouts of each set on the way down, one set after another.
    ranks: NDArray[np.int64]  # By depth: the cells still to try,
    ends: NDArray[np.int64]  # and where the part for each number ends.
    memo: NDArray[Any]
    status: Record


def new_search(layouts: int, memo: int) -> Search:
    """Make room for so many layouts, and to remember so many sets, a power of 2."""
    rows, depth = MAX_CELLS // _WIDTH, MAX_CELLS + 2
    lanes = (aligned_words(n * rows, LANES).view(np.uint32) for n in (depth, depth, layouts, 2))
    lists = np.empty(2 * depth * layouts, np.int32), np.empty((depth, depth), np.int64)
    status = np.zeros(1, _STATUS)[0]
    status["room"] = layouts
    rest = np.empty((depth, _MINE_BIT + 2), np.int64), np.zeros(memo, _MEMO), status
    return Search._make([np.empty(MAX_CELLS, np.int64), *lanes, *lists, *rest])


@inline
def has_room_for(search: Search, layouts: Wide) -> bool:
    return layouts.imag == 0 and layouts.real <= search.status.room


@routine
def list_layouts(
    position: Position, graph: Graph, search: Search, boxes: range, mines: int
) -> bool:
    """After a count, list the layouts of some boxes, and with the last of them the interior.

    Tell whether that worked: the cells may be too many, or touch other unknown cells.
    """
    status, stride = search.status, position.status.cols + 2
    status.cells, status.layouts, status.search = 0, 0, status.search + 1
    for box in boxes:
        members = graph.boxes[box].members if box < graph.status.boxes else 0
        while members:
            _add_cell(search, first_in(position, graph.boxes[box].clue, members, 1))
            members &= members - 1
    for index in range(position.cells.size * (boxes.stop > graph.status.boxes)):
        if at(position, index).state == UNKNOWN and not at(position, index).links:
            _add_cell(search, index)
    if status.cells > MAX_CELLS:
        return False
    status.rows = -(-status.cells // _WIDTH)
    for cell in range(status.cells):
        index, outside = search.cells[cell], 0
        for near in range(9):
            outside += (
                at(position, index + (near // 3 - 1) * stride + near % 3 - 1).state == UNKNOWN
            )
        for other in range(status.rows * _WIDTH):
            gap = abs(search.cells[other] - index) if other < status.cells else 2 * stride
            touches = gap <= 1 or stride - 1 <= gap <= stride + 1
            search.near[cell * status.rows + other // _WIDTH, other % _WIDTH] = touches + 15 * (
                gap == 0
            )
            outside -= touches
        if outside:
            return False
        clues = at(position, index).links
        while clues:
            clue = first_in(position, index, clues, 1)
            note(position, clue).unplaced, clues = (
                popcount(at(position, clue).links),
                clues & (clues - 1),
            )
    for row in range(status.rows):
        store(search.counts, row, repeated(np.uint32(0)))
    _lay_mines(position, search, np.int64(0), np.int64(mines))
    return status.steps >= 0


@inline
def _add_cell(search: Search, index: int) -> None:
    search.cells[min(search.status.cells, MAX_CELLS - 1)] = index
    search.status.cells += 1


@routine
def _lay_mines(position: Position, search: Search, cell: int, mines: int) -> None:
    """List each way to lay the mines that are left on the cells from this one on."""
    status, rows = search.status, search.status.rows
    status.steps -= _STEPS_PER_SET // 2
    if status.steps < 0 or not 0 <= mines <= status.cells - cell:
        return
    if cell == status.cells:
        for row in range(rows):
            counts = load(search.counts, cell * rows + row)
            is_mine = counts > 15
            shift = (counts & ~is_mine) | (is_mine & _MINE_BIT)
            store(search.shown, status.layouts * rows + row, repeated(np.uint32(1)) << shift)
        search.sets[status.layouts] = status.layouts
        status.layouts += 1
        return
    for is_mine in range(2):
        if _take(position, search.cells[cell], 1, is_mine):
            for row in range(rows):
                added = load(search.near, cell * rows + row) & -is_mine
                store(
                    search.counts,
                    (cell + 1) * rows + row,
                    load(search.counts, cell * rows + row) + added,
                )
            _lay_mines(position, search, cell + 1, mines - is_mine)
        _take(position, search.cells[cell], -1, -is_mine)


@inline
def _take(position: Position, index: int, cells: int, mines: int) -> bool:
    """Take cells and mines from the clues around a cell. Tell whether all can still be met."""
    clues, fits = at(position, index).links, True
    while clues:
        clue, clues = first_in(position, index, clues, 1), clues & (clues - 1)
        at(position, clue).need -= mines
        note(position, clue).unplaced -= cells
        fits &= 0 <= at(position, clue).need <= note(position, clue).unplaced
    return fits


@inline
def perfect_wins(search: Search, cell: int) -> int:
    """Count the listed layouts that perfect play wins, after opening a given cell or ANY_CELL.

    For ANY_CELL, `status.move` is then a best one, and of those a safest.
    """
    return _wins(
        search, np.int64(0), search.status.layouts, np.int64(0), np.int64(0), np.int64(cell)
    )


@routine
def _wins(search: Search, first: int, size: int, rival: int, depth: int, only: int) -> int:
    """Count the wins in a set, if they are more than `rival`. Otherwise give at most `rival`."""
    if depth and (size <= 1 or size <= rival):
        return size
    status, sets, key = search.status, search.sets, np.uint64(0)
    for place in range(first, first + size):
        key += mix(np.uint64(~sets[np.uint64(place)]))
    memo = search.memo[key & np.uint64(len(search.memo) - 1)]
    if depth and memo.key == key and memo.search == status.search and -memo.wins <= rival:
        return abs(memo.wins)
    status.steps -= size + _STEPS_PER_SET
    best, left = max(rival, 0), _rank_cells(search, first, size, depth, only)
    while left and status.steps >= 0:
        mines, cell = divmod(_take_least(search.ranks[depth], left), MAX_CELLS)
        unexplored, wins, left = size - mines, 0, (left - 1) * (mines > 0)
        if unexplored <= best:
            break
        _split(search, first, size, cell, search.ends[depth])
        start = first + size
        for number in range(_MINE_BIT):
            part = search.ends[depth, number] - start
            if part and wins + unexplored > best:
                unexplored -= part
                # The part is copied to the end, so that its own parts overwrite none of the others.
                end = search.ends[depth, _MINE_BIT]
                for place in range(part * (part > 1)):
                    sets[np.uint64(end + place)] = sets[np.uint64(start + place)]
                wins += _wins(
                    search, end, part, best - wins - unexplored, depth + 1, np.int64(ANY_CELL)
                )
            start += part
        if wins > best and not unexplored:
            best, status.move = wins, cell if depth == 0 else status.move
    if depth:
        best = max(best, 1)  # Even with no cell that tells anything, one layout is won.
        memo.key, memo.search, memo.wins = key, status.search, best if best > rival else -best
    return best


@inline
def _rank_cells(search: Search, first: int, size: int, depth: int, only: int) -> int:
    """List the cells that are worth trying, each as its mines * MAX_CELLS + itself."""
    rows, count = search.status.rows, 0
    for row in range(rows):
        seen = mines = repeated(np.uint32(0))
        for place in range(first, first + size):
            shown = load(search.shown, search.sets[np.uint64(place)] * rows + row)
            seen, mines = seen | shown, mines + (shown >> _MINE_BIT)
        store(search.sums, 0, seen & (1 << _MINE_BIT) - 1)
        store(search.sums, 1, mines)
        for lane in range(min(_WIDTH, search.status.cells - row * _WIDTH)):
            cell, numbers = row * _WIDTH + lane, np.int64(search.sums[0, lane])
            search.ranks[depth, np.uint64(count)] = search.sums[1, lane] * MAX_CELLS + cell
            # At the top a move is needed even if no cell tells anything.
            tells = numbers & (numbers - 1) != 0 or (depth == 0 and search.sums[1, lane] > 0)
            count += tells if only == ANY_CELL else cell == only
    return count


@inline
def _take_least(ranks: NDArray[np.int64], count: int) -> int:
    least = 0
    for place in range(1, count):
        least = place if ranks[place] < ranks[np.uint64(least)] else least
    rank, ranks[least] = ranks[least], ranks[count - 1]
    return rank


@inline
def _split(search: Search, first: int, size: int, cell: int, ends: NDArray[np.int64]) -> None:
    """Sort a set by what a cell shows, into the places after it."""
    search.status.steps -= size
    rows, row, lane = search.status.rows, cell // _WIDTH, np.uint64(cell % _WIDTH)
    for number in range(len(ends)):
        ends[number] = 0
    for place in range(first, first + size):
        shown = search.shown[np.uint64(search.sets[np.uint64(place)] * rows + row), lane]
        ends[np.uint64(trailing_zeros(shown) + 1)] += 1
    ends[0] = first + size
    for number in range(1, len(ends)):
        ends[number] += ends[number - 1]
    for place in range(first, first + size):
        layout = search.sets[np.uint64(place)]
        part = np.uint64(trailing_zeros(search.shown[np.uint64(layout * rows + row), lane]))
        search.sets[np.uint64(ends[part])] = layout
        ends[part] += 1
