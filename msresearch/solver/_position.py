"""What the solver knows of a board, and the moves that add to it.

Cells lie in one flat array with a border of clear cells. Clues and the unknown cells beside them
are linked both ways by masks: bit `8 * row + col` of a mask is a cell of the 3x3 block around its
owner. Shifting a neighbour's mask by the bit that names it gives a mask of the 5x5 block, so the
surroundings of nearby cells are compared a word at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, MINE, Boards
from msresearch.core.kernels.bits import Record, popcount, trailing_zeros
from msresearch.core.kernels.jit import filling_kernel, inline, routine
from msresearch.solver._names import LOGICS

SINGLE, PAIR, FRONTIER, FULL = range(len(LOGICS))

# The first three lists hold the changed clues that await the strength of the same number.
CLUES, CHOICES, SCRATCH = range(FRONTIER + 1, FRONTIER + 4)

CLEAR, UNKNOWN, FLAGGED = range(3)

# Further bits of `queued`: a clue changed since it was traced; deduction stops if this cell opens.
CHANGED, GOAL = 1 << 5, 1 << 6

CENTRE_5X5 = 18  # Also the last bit of a 3x3 mask, so that CENTRE_5X5 - bit points back.

WORK_LIMIT = 50_000_000
WORK_PER_CELL = 100  # Added to the limit, so that size alone never reaches it.

_CELL = np.dtype(
    [
        ("state", "i1"),
        ("mine", "i1"),  # The truth. Clues are read from it; no rule or strategy looks.
        ("need", "i1"),  # Of a clue: the mines among its unknown neighbours.
        ("queued", "i1"),  # Of a clue: a bit for each strength that it awaits.
        ("links", "i4"),
    ]
)
_MINE, _NEED, _QUEUED, _LINKS = 8, 16, 24, 32  # Where those lie in a cell's word.
_UNFINISHED = -1 << _LINKS | 0xFF << _NEED

# What only counting and guessing need is kept apart, so that more cells fit the processor's cache.
_NOTE = np.dtype(
    [
        ("unplaced", "i4"),  # Of a clue being traced: the links that no box holds yet,
        ("shift", "i4"),  # and where it lies in a node's key.
        ("visit", "i8"),  # Of a clue: the last tracing that met it.
        ("odds", "f8"),  # Of an unknown cell: its mine probability when last listed,
        ("promise", "f8"),  # and its rating as a guess.
    ]
)
_STATUS = np.dtype(
    [
        ("rows", "i8"),
        ("cols", "i8"),
        ("blind", "i8"),  # There is no board behind the view, so safe cells show no clue.
        ("unknown", "i8"),
        ("mines", "i8"),  # Among the unknown cells.
        ("all_mines", "i8"),
        ("at_goal", "i8"),
        ("visit", "i8"),
        ("work", "i8"),
        ("work_limit", "i8"),
        ("offsets", "i4", 5 * 8),  # From the corner of a 5x5 block to the cell of each bit.
        ("lengths", "i8", SCRATCH),
        ("deductions", "i8", len(LOGICS)),
    ]
)


class Position(NamedTuple):
    cells: NDArray[Any]
    words: NDArray[np.int64]  # The cells again, each as one word.
    notes: NDArray[Any]
    lists: NDArray[np.int32]
    status: Record


def new_position(rows: int, cols: int, patience: int = 1) -> Position:
    """Make room for boards of one shape, each allowed `patience` times the work limit."""
    status = np.zeros(1, _STATUS)[0]
    status["rows"], status["cols"] = rows, cols
    status["offsets"] = np.add.outer(np.arange(5) * (cols + 2), np.arange(8)).ravel()
    status["work_limit"] = patience * (WORK_LIMIT + WORK_PER_CELL * rows * cols)
    cells, notes = (np.zeros((rows + 2) * (cols + 2), kind) for kind in (_CELL, _NOTE))
    return Position(
        cells,
        cells.view(np.int64),
        notes,
        np.empty((SCRATCH + 1, rows * cols + 1), np.int32),
        status,
    )


def position_of(view: NDArray[np.int8], mines: int) -> Position:
    """Load a view in which several counts are to be made."""
    position = new_position(len(view), len(view.T), patience=10)
    load_view(position, view, int(mines))
    return position


def grid_of(position: Position, name: str) -> NDArray[Any]:
    """View one attribute of the cells as a (rows, cols) array."""
    records = position.cells if name in (_CELL.names or ()) else position.notes
    return records[name].reshape(-1, position.status["cols"] + 2)[1:-1, 1:-1]


@inline
def index_of(position: Position, row: int, col: int) -> int:
    return (row + 1) * (position.status.cols + 2) + col + 1


@inline
def at(position: Position, index: int) -> Record:
    return position.cells[np.uint64(index)]  # Unsigned, to spare the test for a negative index.


@inline
def note(position: Position, index: int) -> Record:
    return position.notes[np.uint64(index)]


@inline
def first_in(position: Position, centre: int, mask: int, radius: int) -> int:
    """Find the first cell of a mask of the block that reaches `radius` cells from `centre`."""
    offsets = position.status.offsets
    return centre - offsets[9 * radius] + offsets[np.uint64(trailing_zeros(mask))]


@inline
def link_back(mask: int) -> int:
    """Make the link from the first cell of a 3x3 mask to the owner of that mask."""
    return 1 << (CENTRE_5X5 - trailing_zeros(mask))


@inline
def safe_cells_left(position: Position) -> int:
    return position.status.unknown - position.status.mines


@inline
def append(position: Position, which: int, index: int, wanted: bool) -> None:
    """Add a cell to a list if `wanted`, without a branch: lists have a spare place for this."""
    length = position.status.lengths[which]
    position.lists[which, np.uint64(length)] = index
    position.status.lengths[which] = length + wanted


@inline
def enqueue(position: Position, strength: int, index: int) -> None:
    """Have a strength look at a clue, unless it is waiting already."""
    clue = at(position, index)
    append(position, strength, index, not clue.queued >> strength & 1)
    clue.queued |= 1 << strength


@inline
def dequeue(position: Position, strength: int) -> int:
    position.status.lengths[strength] -= 1
    index = position.lists[strength, np.uint64(position.status.lengths[strength])]
    at(position, index).queued ^= 1 << strength
    return index


@inline
def settle(position: Position, index: int, is_mine: bool, shows: bool) -> tuple[int, int]:
    """Record what an unknown cell holds, and take it out of the clues around it."""
    cell = at(position, index)
    clues = cell.links
    cell.state = FLAGGED if is_mine else CLEAR
    position.status.unknown -= 1
    position.status.mines -= is_mine
    return relink(position, index, clues, is_mine, shows)


@inline
def relink(
    position: Position, index: int, clues: int, is_mine: bool, shows: bool
) -> tuple[int, int]:
    """Unlink a cell from some clues, which then await the first rule unless they are finished.

    If the cell `shows` a clue, link it with its unknown neighbours. Count the mines and the flags
    around it. All eight neighbours are treated alike, since no branch here could be predicted.
    """
    stride, waiting = position.status.cols + 2, position.status.lengths[SINGLE]
    links = sums = 0
    for place in (0, 1, 2, 8, 10, 16, 17, 18):
        near = np.uint64(index + (place // 8 - 1) * stride + place % 8 - 1)
        word, is_clue = position.words[near], clues >> place & 1
        linked = word & UNKNOWN * shows
        word = (word ^ (is_clue | linked) << (_LINKS + CENTRE_5X5 - place)) - (
            is_clue * is_mine << _NEED
        )
        is_new = is_clue & ~word >> _QUEUED & (word & _UNFINISHED != 0)
        position.words[near] = word | is_new << _QUEUED
        position.lists[SINGLE, np.uint64(waiting)] = near
        links, sums, waiting = links | linked << place, sums + (word & 0xFFFF), waiting + is_new
    at(position, index).links, position.status.lengths[SINGLE] = links, waiting
    return sums >> _MINE, ((sums & 0xFF) - popcount(links)) // FLAGGED


@inline
def _post_clue(position: Position, index: int, need: int) -> None:
    clue = at(position, index)
    clue.need, is_live = need, clue.links | need != 0
    append(position, CLUES, index, is_live)
    append(position, SINGLE, index, is_live)
    clue.queued |= is_live << SINGLE


@routine
def click(position: Position, index: int) -> None:
    """Open a safe unknown cell, and cascade from it if it shows 0."""
    open_cell(position, index)


@inline
def open_cell(position: Position, index: int) -> None:
    """Do as `click` does, without the cost of a call."""
    pending, count = position.lists[SCRATCH], 1
    pending[0] = index
    while count:
        count -= 1
        index = pending[np.uint64(count)]
        position.status.at_goal |= at(position, index).queued & GOAL
        mines, flags = settle(position, index, False, True)
        if mines:
            _post_clue(position, index, mines - flags)
            continue
        zero = at(position, index)
        around, zero.links = zero.links, 0
        while around:
            pending[np.uint64(count)] = first_in(position, index, around, 1)
            cell = at(position, pending[np.uint64(count)])
            cell.state = CLEAR  # At once, so that no other zero adds it.
            cell.links ^= link_back(around)
            count += 1
            around &= around - 1


@routine
def load_board(position: Position, board: Boards) -> None:
    """Start afresh on a board, with every cell unknown."""
    status = position.status
    mines = 0
    for row in range(status.rows):
        first = index_of(position, row, 0)
        for col in range(status.cols):
            mine = 1 if board[row, col] else 0
            position.words[np.uint64(first + col)] = UNKNOWN | mine << _MINE
            mines += mine
    status.unknown, status.mines, status.all_mines, status.work = board.size, mines, mines, 0
    status.at_goal = 0
    for which in range(SCRATCH):
        status.lengths[which] = 0
    for strength in range(len(LOGICS)):
        status.deductions[strength] = 0


@filling_kernel
def load_view(position: Position, view: NDArray[np.int8], mines: int) -> None:
    """Fill a new position from a view of a board with so many mines."""
    status = position.status
    status.blind, status.mines = True, mines
    for row in range(status.rows):
        for col in range(status.cols):
            unknown, flagged = view[row, col] == COVERED, view[row, col] == MINE
            at(position, index_of(position, row, col)).state = unknown * UNKNOWN + flagged * FLAGGED
            status.unknown += unknown
            status.mines -= flagged
    for row in range(status.rows):
        for col in range(status.cols):
            if view[row, col] >= 0:
                index = index_of(position, row, col)
                _post_clue(
                    position, index, view[row, col] - relink(position, index, 0, False, True)[1]
                )


@filling_kernel
def settle_safe(position: Position, safe: Boards) -> None:
    """Take the unknown cells of a mask to be safe."""
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            if safe[row, col] and at(position, index).state == UNKNOWN:
                settle(position, index, False, False)


@filling_kernel
def click_safe(position: Position, board: Boards, clicked: Boards) -> None:
    """Load a board and click the safe cells of a mask."""
    load_board(position, board)
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            if clicked[row, col] and not board[row, col] and at(position, index).state == UNKNOWN:
                click(position, index)
