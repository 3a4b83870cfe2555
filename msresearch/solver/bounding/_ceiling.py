"""The metric `ceiling`: the game with an oracle, less the cost of one guess made without it."""

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, UNDECIDED, Boards, Cell, Integers
from msresearch.core.metrics._counts import clues
from msresearch.solver._names import WorkLimitError
from msresearch.solver._position import CLEAR, UNKNOWN, grid_of, new_position
from msresearch.solver.bounding._oracle import MAX_LAYOUTS, chance_of_board, in_millionths, seed_of
from msresearch.solver.counting._graph import with_graph
from msresearch.solver.deducing._inference import complete, probabilities
from msresearch.solver.playing._endgame import Search, new_search

_DRAWS = 200  # Of the boards that fit the first stuck position.


def ceiling_boards(boards: Boards, start: Cell) -> Integers:
    """Give millionths whose mean over uniform boards is at least any strategy's win rate."""
    search = new_search(MAX_LAYOUTS, 2**14)
    return in_millionths(lambda board: _bound(board, start, search), boards)


def _bound(board: Boards, start: Cell, search: Search) -> float:
    position, mines = new_position(len(board), len(board.T), 10), int(board.sum())

    def chance(layout: Boards, is_helped: bool) -> float:
        found = with_graph(
            lambda graph: chance_of_board(position, graph, search, layout, start, is_helped)
        )
        if found == UNDECIDED:
            raise WorkLimitError
        return float(found)

    if board[start] or (exact := chance(board, False)):
        return 0.0 if board[start] else exact
    view = np.where(grid_of(position, "state") == CLEAR, clues(board), COVERED)
    seed = seed_of(board)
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
