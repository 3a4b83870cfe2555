"""A ceiling on the win rate of every strategy. docs/solver.md has the argument.

An oracle tells the player the truth about the safest cell, mine or not, until so few layouts are
left that perfect play can be computed. But the player must make the first guess without it.
"""

import hashlib
import math

import numpy as np
from numpy.typing import NDArray

from msresearch._boards import COVERED, UNDECIDED, Boards, Cell, Integers
from msresearch._kernels.jit import filling_kernel
from msresearch._kernels.pacing import in_slices
from msresearch.metrics._counts import clues
from msresearch.solver._names import WorkLimitError
from msresearch.solver._position import (
    CHOICES,
    CLEAR,
    FULL,
    UNKNOWN,
    Position,
    at,
    click,
    grid_of,
    new_position,
    safe_cells_left,
    settle,
)
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds
from msresearch.solver.deducing._inference import complete, probabilities
from msresearch.solver.deducing._rules import advance, solve
from msresearch.solver.playing._endgame import (
    ANY_CELL,
    Search,
    list_layouts,
    new_search,
    perfect_wins,
)

MILLION = 10**6
MAX_LAYOUTS = 1000

_MAX_STEPS = 300_000
_DRAWS = 200  # Of the boards that fit the first stuck position.


def ceiling_boards(boards: Boards, start: Cell) -> Integers:
    """Give millionths whose mean over uniform boards is at least any strategy's win rate."""
    found, search = np.zeros(len(boards), np.int64), new_search(MAX_LAYOUTS, 2**14)

    def bound_part(part: slice) -> None:
        for number in range(part.start, part.stop):
            try:
                found[number] = math.ceil(MILLION * _bound(boards[number].copy(), start, search))
            except WorkLimitError:
                found[number] = UNDECIDED

    in_slices(bound_part, len(boards))
    return found


def _bound(board: Boards, start: Cell, search: Search) -> float:
    position, mines = new_position(len(board), len(board.T), 10), int(board.sum())

    def chance(layout: Boards, is_helped: bool) -> float:
        found = with_graph(lambda graph: _chance(position, graph, search, layout, start, is_helped))
        if found == UNDECIDED:
            raise WorkLimitError
        return float(found)

    if board[start] or (exact := chance(board, False)):
        return 0.0 if board[start] else exact
    view = np.where(grid_of(position, "state") == CLEAR, clues(board), COVERED)
    seed = int.from_bytes(hashlib.sha256(board.tobytes()).digest()[:8], "little")
    draws = np.array([complete(view, mines, seed=seed + k) for k in range(_DRAWS)])
    chances, doubtful = np.empty(_DRAWS), np.empty_like(draws)
    for k, layout in enumerate(draws):
        chances[k], doubtful[k] = chance(layout, True), grid_of(position, "state") == UNKNOWN
    # For each first guess, the mean of chance * (it is safe, or still in doubt at the end). The
    # exact risks and a covariance give that without bias, and with less noise than a plain mean.
    wins = chances.mean() * (1 - probabilities(view, mines))
    wins -= _weighted_sum(draws, chances - chances.mean()) / (_DRAWS - 1)
    wins += _weighted_sum(draws & doubtful, chances) / _DRAWS
    return max(float(wins[view == COVERED].max()), 0)


def _weighted_sum(masks: Boards, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return (masks * weights[:, None, None]).sum(axis=0)  # In one order, on every machine.


@filling_kernel
def _chance(
    position: Position, graph: Graph, search: Search, board: Boards, start: Cell, is_helped: bool
) -> float:
    """Give the chance of perfect play once it can be computed; or 0 if that needs the oracle."""
    outcome = solve(position, graph, board, start, np.int64(FULL))
    while outcome == DONE:
        if not safe_cells_left(position):
            return 1.0
        if count_layouts(position, graph) != DONE:
            break
        layouts, search.status.steps = graph.status.layouts, _MAX_STEPS
        is_few = layouts.imag == 0 and layouts.real <= search.status.room
        boxes = range(graph.status.boxes + 1)
        if is_few and list_layouts(position, graph, search, boxes, position.status.mines):
            wins = perfect_wins(search, ANY_CELL)
            if search.status.steps >= 0:
                return wins / search.status.layouts
        if not is_helped:
            return 0.0
        list_choices(position, graph, lowest_odds(graph))
        index = np.int64(position.lists[CHOICES, 0])
        if at(position, index).mine:
            settle(position, index, True, False)
        else:
            click(position, index)
        outcome = advance(position, graph, np.int64(FULL))
    return UNDECIDED
