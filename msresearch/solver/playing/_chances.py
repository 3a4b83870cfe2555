"""A win rate from fewer games: each is scored by its chance to win, and not by its luck.

At each guess the score is multiplied by the chance that the cell is safe. If it is in fact a mine,
the hidden mines are laid again so that it is safe, and the game goes on. Once an exact search
reaches the end, its chance takes the place of the rest of the game.
"""

from typing import NamedTuple

import numpy as np

from msresearch.core._boards import UNDECIDED, Boards, Cell, Integers
from msresearch.core.kernels.bits import Record, Words
from msresearch.core.kernels.jit import filling_kernel, inline, routine
from msresearch.core.kernels.pacing import in_slices
from msresearch.core.kernels.random import STATE_WORDS, below, start_stream, unit_float
from msresearch.core.kernels.seeds import stream_key
from msresearch.solver._names import SCORE
from msresearch.solver._position import (
    CLEAR,
    UNKNOWN,
    Position,
    at,
    click,
    index_of,
    load_board,
    new_position,
    note,
)
from msresearch.solver.counting._drawing import draw_frontier_mines, lay_frontier
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts
from msresearch.solver.playing._games import (
    FINISHED,
    GAME_PATIENCE,
    GAVE_UP,
    hash_board,
    means_of,
    next_guess,
)
from msresearch.solver.playing._guessing import suppose
from msresearch.solver.playing._judging import Judge
from msresearch.solver.playing._planning import Plan

_PERCENT = 100


class Luck(NamedTuple):
    """The random streams of a scored game, and a score that is never kept."""

    key: Words
    ties: Words
    mines: Words
    unused: Record


def new_luck() -> Luck:
    """Make room for the streams."""
    streams = np.empty(STATE_WORDS, np.uint64), np.empty(STATE_WORDS, np.uint64)
    return Luck(stream_key(0, "chances"), *streams, np.zeros(1, SCORE)[0])


def chance_boards(boards: Boards, start: Cell, strategy: str) -> Integers:
    """Give percentages whose mean over uniform boards is a strategy's win rate."""
    count, rows, cols = boards.shape
    position, percents = new_position(rows, cols, GAME_PATIENCE), np.empty(count, np.int64)
    rules = start, *means_of(strategy, position), new_luck()

    def score_part(graph: Graph, part: slice) -> None:
        _score_games(position, graph, boards[part].copy(), *rules, percents[part])

    in_slices(lambda part: with_graph(lambda graph: score_part(graph, part)), count, rows * cols)
    return percents


@filling_kernel
def _score_games(
    position: Position,
    graph: Graph,
    boards: Boards,
    start: Cell,
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    luck: Luck,
    percents: Integers,
) -> None:
    for number in range(len(boards)):
        load_board(position, boards[number])
        game, index = np.int64(hash_board(boards[number])), index_of(position, start[0], start[1])
        if at(position, index).mine:
            percents[number] = 0
            continue
        click(position, index)
        chance = chance_to_finish(position, graph, looks_ahead, plan, judge, luck, game)
        # Rounding at random keeps the mean. No cell has the index 1, so this stream is unused.
        start_stream(luck.mines, luck.key, game, 1)
        rounded = min(int(_PERCENT * chance + unit_float(luck.mines)), _PERCENT)
        percents[number] = UNDECIDED if chance == UNDECIDED else rounded


@routine
def chance_to_finish(
    position: Position,
    graph: Graph,
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    luck: Luck,
    game: int,
) -> float:
    """Play on from a position, and give the score; past the work limit, UNDECIDED.

    `game` chooses the random streams. Strategies that play the same game meet the same luck.
    """
    start_stream(luck.ties, luck.key, game, 0)
    chance, means = 1.0, (looks_ahead, plan, judge)
    while True:
        index = next_guess(position, graph, *means, None, luck.ties, luck.unused, False)
        if index == FINISHED:
            return chance
        if index == GAVE_UP:
            return UNDECIDED
        if plan is not None and plan.chance[0]:
            return chance * plan.chance[0]
        chance *= 1 - note(position, index).odds
        if not survive(position, graph, index, luck, game):
            return UNDECIDED


@routine
def survive(position: Position, graph: Graph, index: int, luck: Luck, game: int) -> bool:
    """Click a cell, on a board drawn to make it safe if need be. Tell whether that worked."""
    cell, is_drawn = at(position, index), True
    if cell.mine:
        start_stream(luck.mines, luck.key, game, index)
        suppose(position, index, 0, 1)
        cell.state, cell.mine = CLEAR, False
        is_drawn = count_layouts(position, graph) == DONE
        if is_drawn:
            frontier_mines = draw_frontier_mines(graph, luck.mines)
            lay_frontier(position, graph, frontier_mines, luck.mines)
            _adjust_interior(position, position.status.mines - frontier_mines, luck.mines)
        cell.state = UNKNOWN
        suppose(position, index, 0, -1)
    if is_drawn:
        click(position, index)
    return is_drawn


@inline
def _adjust_interior(position: Position, mines: int, stream: Words) -> None:
    """Add or remove mines at random, until the interior has so many.

    They are then still uniform. Most stay where they were, so paired games still end alike.
    """
    missing = mines
    for index in range(position.cells.size):
        if _is_interior(position, index):
            missing -= at(position, index).mine
    while missing:
        index = below(stream, position.cells.size)
        if _is_interior(position, index) and at(position, index).mine == (missing < 0):
            at(position, index).mine = missing > 0
            missing += 1 if missing < 0 else -1


@inline
def _is_interior(position: Position, index: int) -> bool:
    return at(position, index).state == UNKNOWN and not at(position, index).links
