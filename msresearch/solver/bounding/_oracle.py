"""The game with an oracle, which is easier than the real one. docs/solver.md has the argument.

The oracle tells the player the truth about the safest cell, mine or not, until so few layouts are
left that the chance of perfect play can be computed.
"""

import hashlib
import math
from collections.abc import Callable

import numpy as np

from msresearch.core._boards import UNDECIDED, Boards, Cell, Integers
from msresearch.core.kernels.jit import filling_kernel, routine
from msresearch.core.kernels.pacing import in_slices
from msresearch.solver._names import MILLION, WorkLimitError
from msresearch.solver._position import (
    CHOICES,
    FULL,
    Position,
    at,
    click,
    safe_cells_left,
    settle,
)
from msresearch.solver.counting._graph import DONE, Graph
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds
from msresearch.solver.deducing._rules import advance, solve
from msresearch.solver.playing._endgame import (
    ANY_CELL,
    Search,
    has_room_for,
    list_layouts,
    perfect_wins,
)

MAX_LAYOUTS = 1000

_STEPS_PER_LAYOUT = 300  # A search may take so many steps for each layout that it has room for.


def in_millionths(bound: Callable[[Boards], float], boards: Boards) -> Integers:
    """Round the bound of each board up to millionths; past the work limit, give UNDECIDED."""
    found = np.zeros(len(boards), np.int64)

    def bound_part(part: slice) -> None:
        for number in range(part.start, part.stop):
            try:
                found[number] = math.ceil(MILLION * bound(boards[number].copy()))
            except WorkLimitError:
                found[number] = UNDECIDED

    in_slices(bound_part, len(boards))
    return found


def seed_of(board: Boards) -> int:
    """Give each board a seed of its own, so that the noise of its bound averages out in a run."""
    return int.from_bytes(hashlib.sha256(board.tobytes()).digest()[:8], "little")


@filling_kernel
def chance_of_board(
    position: Position, graph: Graph, search: Search, board: Boards, start: Cell, is_helped: bool
) -> float:
    """Do as `final_chance` does, from the first click."""
    outcome = solve(position, graph, board, start, np.int64(FULL))
    return final_chance(position, graph, search, is_helped) if outcome == DONE else UNDECIDED


@routine
def final_chance(position: Position, graph: Graph, search: Search, is_helped: bool) -> float:
    """Give the chance of perfect play once it can be computed; or 0 if that needs the oracle.

    Past the work limit, give UNDECIDED.
    """
    while safe_cells_left(position):
        if count_layouts(position, graph) != DONE:
            return UNDECIDED
        search.status.steps = _STEPS_PER_LAYOUT * search.status.room
        is_few = has_room_for(search, graph.status.layouts)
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
        if advance(position, graph, np.int64(FULL)) != DONE:
            return UNDECIDED
    return 1.0
