"""Moving mines until a board can be solved without a guess.

A move swaps a cell where the solver is stuck with a cell of the other kind, drawn from the whole
board so that mines are not swept ahead of the solver. The board is then solved from the start,
and the move is kept only if fewer safe cells remain.
"""

import numpy as np

from msresearch.core._boards import Boards, Cell, Integers
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.pacing import in_slices
from msresearch.core.kernels.random import STATE_WORDS, below, start_stream
from msresearch.solver._names import LOGICS
from msresearch.solver._position import (
    FLAGGED,
    UNKNOWN,
    Position,
    at,
    index_of,
    new_position,
    safe_cells_left,
)
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.deducing._rules import solve

_STRICT_TRIES = 40  # After so many failures in a row, a move that loses no ground is kept too.
_MOST_TRIES = 400  # After so many, or a few per cell on a small board, the board is given up.
_TRIES_PER_CELL = 4
_MOST_STEPS = 3_000_000_000  # Over all the solves of a board. Loading a cell is one step,
_STEPS_TO_SETTLE = 25  # and settling it is so many.
_HEAD_START = 0.01  # The share of those steps that may be spent with nothing to show.


def repair_boards(
    boards: Boards,
    start: Cell,
    logic: str,
    fixed: Boards,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Boards:
    """Move mines in place, outside the `fixed` mask, and tell which boards now solve."""
    count, rows, cols = boards.shape
    position, repaired = new_position(rows, cols), np.zeros(count, bool)
    rules = start, LOGICS.index(logic), np.flatnonzero(~fixed), key
    draws = np.array(np.broadcast_arrays(indices, attempts, repaired)[:2], np.int64)

    def repair_copies(graph: Graph, part: slice) -> Boards:
        copies = boards[part].copy()
        _repair_all(position, graph, copies, *rules, *draws[:, part], repaired[part])
        return copies

    def repair(part: slice) -> None:
        boards[part] = with_graph(lambda graph: repair_copies(graph, part))

    in_slices(repair, count, rows * cols)
    return repaired


@kernel
def _repair_all(
    position: Position,
    graph: Graph,
    boards: Boards,
    start: Cell,
    logic: int,
    movable: Integers,
    key: Words,
    indices: Integers,
    attempts: Integers,
    repaired: Boards,
) -> None:
    stream, sites = np.empty(STATE_WORDS, np.uint64), np.empty(len(movable), np.int64)
    for number in range(len(boards)):
        start_stream(stream, key, indices[number], attempts[number])
        board = boards[number]
        repaired[number] = _repair(position, graph, board, start, logic, movable, sites, stream)


@inline
def _repair(
    position: Position,
    graph: Graph,
    board: Boards,
    start: Cell,
    logic: int,
    movable: Integers,
    sites: Integers,
    stream: Words,
) -> bool:
    if board[start] or solve(position, graph, board, start, logic) != DONE:
        return False
    left, site_count = safe_cells_left(position), _list_sites(position, movable, sites)
    if not _holds_both_kinds(board, movable):
        return left == 0
    failures = steps = 0
    most_tries = min(_MOST_TRIES, _TRIES_PER_CELL * board.size)
    while left and site_count and failures < most_tries and _is_on_pace(position, left, steps):
        site = other = sites[below(stream, site_count)]
        while board.flat[other] == board.flat[site]:
            other = movable[below(stream, len(movable))]
        _swap(board, site, other)
        decided = not board[start] and solve(position, graph, board, start, logic) == DONE
        gain = left - safe_cells_left(position) if decided else -1
        steps += _steps_of_solve(position)
        failures = 0 if gain > 0 else failures + 1
        if gain > 0 or (gain == 0 and failures > _STRICT_TRIES):
            left, site_count = left - gain, _list_sites(position, movable, sites)
        else:
            _swap(board, site, other)
    return left == 0


@inline
def _steps_of_solve(position: Position) -> int:
    status = position.status
    cells = status.rows * status.cols
    return cells + _STEPS_TO_SETTLE * (cells - status.unknown) + status.work


@inline
def _is_on_pace(position: Position, left: int, steps: int) -> bool:
    """Tell whether the steps will last. Solves grow longer, so cost is the square of progress."""
    status = position.status
    done = 1 - left / (status.rows * status.cols - status.all_mines)
    return steps < _MOST_STEPS * (done * done + _HEAD_START)


@inline
def _holds_both_kinds(board: Boards, cells: Integers) -> bool:
    mines = 0
    for cell in cells:
        mines += 1 if board.flat[cell] else 0
    return 0 < mines < len(cells)


@inline
def _swap(board: Boards, first: int, second: int) -> None:
    board.flat[first], board.flat[second] = board.flat[second], board.flat[first]


@inline
def _list_sites(position: Position, movable: Integers, sites: Integers) -> int:
    """List where a move may help: the frontier, and the proved mines that wall a cell in."""
    cols, count = position.status.cols, 0
    for site in movable:
        index = index_of(position, site // cols, site % cols)
        cell = at(position, index)
        on_frontier = cell.state == UNKNOWN and cell.links != 0
        if on_frontier or (cell.state == FLAGGED and _touches_unknown(position, index)):
            sites[count] = site
            count += 1
    return count


@inline
def _touches_unknown(position: Position, index: int) -> bool:
    stride, found = position.status.cols + 2, False
    for row in range(-1, 2):
        for col in range(-1, 2):
            found |= at(position, index + row * stride + col).state == UNKNOWN
    return found
