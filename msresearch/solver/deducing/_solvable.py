"""Whether deduction alone finishes a board."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import (
    UNDECIDED,
    Boards,
    Cell,
    Integers,
    as_boards,
    as_cell,
    per_board,
    writable,
)
from msresearch.core._checks import as_choice
from msresearch.core.kernels.jit import filling_kernel
from msresearch.core.kernels.pacing import in_slices
from msresearch.solver._names import LOGICS, require_decided
from msresearch.solver._position import Position, new_position, safe_cells_left
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.deducing._rules import solve


def solvable(boards: ArrayLike, start: Cell, *, logic: str = "full") -> bool | NDArray[np.bool_]:
    """Tell whether every safe cell can be proved safe in turn, after a click on `start`.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.
    start
        The first click, (row, col) from 0. A start on a mine is unsolvable.
    logic
        The strength of the proofs: "single", "pair", "frontier" or "full", as in `deduce`.

    Returns
    -------
    bool or numpy.ndarray
        A bool for one board; for a batch, an array with one per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> board = [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0]]
    >>> ms.solvable(board, (0, 0)), ms.solvable(board, (0, 0), logic="frontier")
    (True, False)
    """
    mines = as_boards(boards)
    start, logic = as_cell(start, mines.shape), as_choice(logic, "logic", LOGICS)

    def solve(stack: Boards) -> NDArray[np.bool_]:
        solved = solve_boards(stack, start, logic)["solved"]
        require_decided(solved)
        return solved == 1

    return per_board(solve, mines)


def solve_boards(boards: Boards, start: Cell, logic: str) -> dict[str, Integers]:
    """Deduce from a first click: "solved" (0 or 1), mines "proved", and "progress" (with work)."""
    count, rows, cols = boards.shape
    position, results = new_position(rows, cols), np.zeros((count, 3), np.int64)

    def solve_part(part: slice) -> None:
        arguments = writable(boards[part]), start, LOGICS.index(logic), results[part]
        with_graph(lambda graph: _solve_all(position, graph, *arguments))

    in_slices(solve_part, count, rows * cols)
    return {"solved": results[:, 0], "proved": results[:, 1], "progress": results[:, 1:]}


@filling_kernel
def _solve_all(
    position: Position, graph: Graph, boards: Boards, start: Cell, logic: int, results: Integers
) -> None:
    solved, proved, work = results[:, 0], results[:, 1], results[:, 2]
    for number in range(len(boards)):
        board = boards[number]
        if board[start]:
            continue
        if solve(position, graph, board, start, logic) != DONE:
            solved[number] = proved[number] = UNDECIDED
        else:
            solved[number] = not safe_cells_left(position)
            unproved = 0 if solved[number] else position.status.mines
            proved[number] = position.status.all_mines - unproved
        work[number] = position.status.work
