"""What a guess puts at stake: boards drawn to fit a view, each played out with the oracle."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import UNDECIDED, Boards, Cell, Integers
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import filling_kernel, kernel, routine
from msresearch.core.kernels.random import STATE_WORDS, start_stream
from msresearch.core.kernels.seeds import stream_key
from msresearch.solver._names import MILLION, WorkLimitError
from msresearch.solver._position import (
    CLEAR,
    FULL,
    UNKNOWN,
    Position,
    at,
    click,
    grid_of,
    index_of,
    load_board,
    new_position,
)
from msresearch.solver.bounding._oracle import MAX_LAYOUTS, chance_of_board, final_chance
from msresearch.solver.counting._drawing import draw_layout
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts, list_choices
from msresearch.solver.deducing._rules import advance, solve
from msresearch.solver.playing._endgame import Search, has_room_for, new_search
from msresearch.solver.playing._outcomes import Outcomes, new_outcomes, weigh_outcomes

# The oracle stops at so many layouts. More would gain less than the same time spent on draws.
_ORACLE_LAYOUTS = 300


class StuckView(NamedTuple):
    """A view in which nothing is safe, held as its open cells and one board that fits it."""

    board: Boards
    opened: Boards
    risks: NDArray[np.float64]  # Of the cells in doubt; 0 on the others.


@dataclass
class Draws:
    """Some boards, and how each ends for a player who sees a view and all that the oracle tells."""

    boards: Boards
    chances: Integers  # Of perfect play from there, in millionths, rounded down.
    known: Boards  # The cells that are then out of doubt.

    def __len__(self) -> int:
        return len(self.boards)

    def where(self, is_chosen: NDArray[np.bool_]) -> "Draws":
        """Copy some of the draws."""
        return Draws(self.boards[is_chosen], self.chances[is_chosen], self.known[is_chosen])


class Solver:
    """The solver and the oracle, set up for one shape of board and one first click."""

    def __init__(self, shape: tuple[int, ...], start: Cell) -> None:
        self._start = start
        self._position = new_position(shape[0], shape[1], patience=10)
        self._search = new_search(_ORACLE_LAYOUTS, 2**14)
        self._first_search = new_search(MAX_LAYOUTS, 2**14)

    def exact_chance(self, board: Boards) -> float:
        """Give the chance of perfect play at a board's first guess; or 0 if it is out of reach."""
        rules = self._first_search, board, self._start, False
        chance = with_graph(lambda graph: chance_of_board(self._position, graph, *rules))
        if chance == UNDECIDED:
            raise WorkLimitError
        return float(chance)

    def view_of(self, board: Boards, opened: Boards) -> StuckView:
        """Open some cells of a board, and all that they prove safe."""
        self._run(_weigh_view, board, opened)
        state, odds = grid_of(self._position, "state"), grid_of(self._position, "odds")
        return StuckView(board, state == CLEAR, np.where(state == UNKNOWN, odds, 0))

    def is_endgame(self, view: StuckView) -> bool:
        """Tell whether a view is won, or so near the end that the oracle would be silent."""
        few = np.zeros(1, bool)
        self._run(_has_few_layouts, view.board, view.opened, self._search, few)
        return bool(few[0])

    def outcomes(self, view: StuckView, cell: Cell) -> Outcomes:
        """Find what a guess may show."""
        outcomes = new_outcomes(view.board.shape)
        self._run(_weigh_outcomes, view.board, view.opened, cell, outcomes)
        return outcomes

    def draw(self, view: StuckView, count: int, seed: int) -> Boards:
        """Draw boards that fit a view, uniformly."""
        boards = np.empty((count, *view.board.shape), bool)
        stream = stream_key(seed, "stakes"), np.empty(STATE_WORDS, np.uint64)
        self._run(_draw_boards, view.board, view.opened, *stream, boards)
        return boards

    def play(self, view: StuckView, boards: Boards) -> Draws:
        """Play boards from the first click with the oracle, and then open a view's cells too."""
        draws = Draws(boards, np.empty(len(boards), np.int64), np.empty_like(boards))
        rules = self._search, self._start, view.opened
        self._run(_play_boards, *rules, boards, draws.chances, draws.known)
        return draws

    def _run(self, work: Callable[..., bool], *arguments: Any) -> None:
        if not with_graph(lambda graph: work(self._position, graph, *arguments)):
            raise WorkLimitError


def stakes(draws: Draws, groups: Integers, count: int) -> NDArray[np.float64]:
    """Estimate what a mine on each cell takes from the player, in each of `count` groups of draws.

    That is the mean chance of the boards with a mine there, taken as 0 where the mine stays in
    doubt; and 0 if no board has one. A board whose group is negative is left out.
    """
    boards, known = (each.reshape(len(draws), -1) for each in (draws.boards, draws.known))
    means = _mean_stakes(boards, known, draws.chances, groups, count)
    return means.reshape(count, *draws.boards.shape[1:])


@kernel
def _mean_stakes(
    boards: Boards, known: Boards, chances: Integers, groups: Integers, count: int
) -> NDArray[np.float64]:
    cells = boards.shape[1]
    mines, lost = np.zeros((count, cells), np.int32), np.zeros((count, cells), np.int64)
    for number in range(len(boards)):
        group, chance = groups[number], chances[number]
        if group >= 0:
            for cell in range(cells):
                mines[group, cell] += boards[number, cell]
            for cell in range(cells):
                lost[group, cell] += chance * (boards[number, cell] & known[number, cell])
    means = np.zeros((count, cells))
    for group in range(count):
        for cell in range(cells):
            means[group, cell] = lost[group, cell] / (max(mines[group, cell], 1) * MILLION)
    return means


# Each kernel below tells whether it kept within the work limit.


@filling_kernel
def _weigh_view(position: Position, graph: Graph, board: Boards, opened: Boards) -> bool:
    if not _count_view(position, graph, board, opened):
        return False
    list_choices(position, graph, 1.0)
    return True


@filling_kernel
def _has_few_layouts(
    position: Position, graph: Graph, board: Boards, opened: Boards, search: Search, few: Boards
) -> bool:
    is_done = _count_view(position, graph, board, opened)
    few[0] = has_room_for(search, graph.status.layouts)
    return is_done


@filling_kernel
def _weigh_outcomes(
    position: Position, graph: Graph, board: Boards, opened: Boards, cell: Cell, outcomes: Outcomes
) -> bool:
    is_counted = _count_view(position, graph, board, opened)
    return is_counted and weigh_outcomes(position, graph, cell, outcomes)


@filling_kernel
def _draw_boards(
    position: Position,
    graph: Graph,
    board: Boards,
    opened: Boards,
    key: Words,
    stream: Words,
    boards: Boards,
) -> bool:
    if not _count_view(position, graph, board, opened):
        return False
    start_stream(stream, key, 0, 0)
    for number in range(len(boards)):
        draw_layout(position, graph, stream)
        for row in range(position.status.rows):
            for col in range(position.status.cols):
                boards[number, row, col] = at(position, index_of(position, row, col)).mine
    return True


@filling_kernel
def _play_boards(
    position: Position,
    graph: Graph,
    search: Search,
    start: Cell,
    opened: Boards,
    boards: Boards,
    chances: Integers,
    known: Boards,
) -> bool:
    for number in range(len(boards)):
        if solve(position, graph, boards[number], start, np.int64(FULL)) != DONE:
            return False
        chance = final_chance(position, graph, search, True)
        if chance != UNDECIDED and _open_all(position, opened):
            if advance(position, graph, np.int64(FULL)) != DONE:
                return False
            chance = final_chance(position, graph, search, False)
        if chance == UNDECIDED:
            return False
        chances[number] = int(chance * MILLION)
        for row in range(position.status.rows):
            for col in range(position.status.cols):
                state = at(position, index_of(position, row, col)).state
                known[number, row, col] = state != UNKNOWN
    return True


@routine
def _count_view(position: Position, graph: Graph, board: Boards, opened: Boards) -> bool:
    load_board(position, board)
    _open_all(position, opened)
    is_deduced = advance(position, graph, np.int64(FULL)) == DONE
    return is_deduced and count_layouts(position, graph) == DONE


@routine
def _open_all(position: Position, opened: Boards) -> bool:
    """Click the cells of a mask, and tell whether any was unknown."""
    unknown = position.status.unknown
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            if opened[row, col] and at(position, index).state == UNKNOWN:
                click(position, index)
    return position.status.unknown < unknown
