"""The chance that a cell is part of a 50/50 that no clue will settle."""

import numpy as np
from numpy.typing import NDArray

from msresearch._kernels.bits import popcount
from msresearch._kernels.jit import inline, routine
from msresearch.solver._names import FIFTY_FIFTIES, SAFE_HALF, WALL
from msresearch.solver._position import CLEAR, FLAGGED, UNKNOWN, Position, at, first_in
from msresearch.solver.counting._graph import DONE, Graph
from msresearch.solver.counting._paths import count_layouts
from msresearch.solver.counting._wide import Wide, fraction
from msresearch.solver.playing._guessing import toggle_links_to

# Each shape as seen from its safe half; then both pairs and the box as seen from each wall cell.
_SHAPES = np.array(
    [*FIFTY_FIFTIES]
    + [x - (*cell[:2], 0) for x in FIFTY_FIFTIES[:3] for cell in x if cell[2] == WALL]
)


@routine
def fifty_fifty_chance(
    position: Position,
    graph: Graph,
    supposed: NDArray[np.int64],
    index: int,
    layouts: Wide,
    most: int,
) -> float:
    """Add up the chances of a cell's 50/50s whose wall lacks at most so many mines.

    Each is counted in one of its two layouts. The count is overwritten.
    """
    status, total = position.status, 0.0
    row, col = divmod(index, status.cols + 2)
    for shape in _SHAPES:
        count = missing = 0
        for cell in range(len(shape)):
            down, right, role = shape[cell, 0], shape[cell, 1], shape[cell, 2]
            near = index + down * (status.cols + 2) + right
            is_inside = 0 < row + down <= status.rows and 0 < col + right <= status.cols
            state = at(position, near).state if is_inside else FLAGGED
            if state == UNKNOWN:
                supposed[count] = 2 * near + (role != SAFE_HALF)
                count, missing = count + 1, missing + (role == WALL)
            elif role != WALL or state == CLEAR:
                missing = len(shape)
        if missing <= most:
            total += _chance_of(position, graph, supposed, count, layouts)
    return total


@inline
def _chance_of(
    position: Position, graph: Graph, supposed: NDArray[np.int64], count: int, layouts: Wide
) -> float:
    """Find the chance of some cells' states, each given as twice its index, plus 1 for a mine."""
    fits = True
    for k in range(count):
        fits &= _suppose(position, supposed[k] >> 1, supposed[k] & 1, 1)
    fits = fits and position.status.mines >= 0 and count_layouts(position, graph) == DONE
    for k in range(count):
        _suppose(position, supposed[k] >> 1, supposed[k] & 1, -1)
    return fraction(graph.status.layouts, layouts) if fits else 0.0


@inline
def _suppose(position: Position, index: int, is_mine: int, sign: int) -> bool:
    """Take a cell out of its clues, or with the sign -1 put it back. Tell whether they fit."""
    clues, fits = at(position, index).links, True
    toggle_links_to(position, index, clues)
    position.status.unknown -= sign
    position.status.mines -= sign * is_mine
    while clues:
        clue, clues = at(position, first_in(position, index, clues, 1)), clues & (clues - 1)
        clue.need -= sign * is_mine
        fits &= 0 <= clue.need <= popcount(clue.links)
    return fits
