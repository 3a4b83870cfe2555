"""What a click may show: the chance of each clue, and the risks that it would leave."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Cell
from msresearch.core.kernels.bits import popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import FLAGGED, UNKNOWN, Position, at, index_of, note
from msresearch.solver.counting._graph import DONE, IMPOSSIBLE, Graph
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds
from msresearch.solver.counting._wide import fraction
from msresearch.solver.playing._guessing import cover_again, suppose_open

CLUE_VALUES = 9


class Outcomes(NamedTuple):
    """The outcomes of one click, indexed by the clue that it shows."""

    shares: NDArray[np.float64]  # Their sum is the cell's chance of being safe.
    is_stuck: NDArray[np.bool_]  # Whether another guess must follow at once.
    risks: NDArray[np.float64]  # Of each cell that was unknown; 0 on the others.


def new_outcomes(shape: tuple[int, ...]) -> Outcomes:
    """Make room for one click on a board of some shape."""
    risks = np.zeros((CLUE_VALUES, *shape))
    return Outcomes(np.zeros(CLUE_VALUES), np.zeros(CLUE_VALUES, bool), risks)


@routine
def weigh_outcomes(position: Position, graph: Graph, cell: Cell, outcomes: Outcomes) -> bool:
    """After a count, fill new outcomes for an unknown cell. Tell whether the work limit held."""
    layouts, index = graph.status.layouts, index_of(position, cell[0], cell[1])
    flags, is_done = _flags_around(position, cell), True
    clues = suppose_open(position, index)
    for need in range(popcount(at(position, index).links) + 1):
        at(position, index).need = need
        count = count_layouts(position, graph)
        if count == DONE:
            outcomes.shares[flags + need] = fraction(graph.status.layouts, layouts)
            outcomes.is_stuck[flags + need] = 0 < lowest_odds(graph) < 1
            _write_risks(position, graph, outcomes.risks[flags + need])
        elif count != IMPOSSIBLE:
            is_done = False
    cover_again(position, index, clues)
    return is_done


@inline
def _flags_around(position: Position, cell: Cell) -> int:
    flags = 0
    for row in range(cell[0] - 1, cell[0] + 2):
        for col in range(cell[1] - 1, cell[1] + 2):
            flags += at(position, index_of(position, row, col)).state == FLAGGED
    return flags


@inline
def _write_risks(position: Position, graph: Graph, risks: NDArray[np.float64]) -> None:
    list_choices(position, graph, 1.0)
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            if at(position, index).state == UNKNOWN:
                risks[row, col] = note(position, index).odds
