"""The chance that a cell is part of a 50/50 that no clue will settle."""

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._names import FIFTY_FIFTIES, SAFE_HALF, WALL
from msresearch.solver._position import CLEAR, FLAGGED, UNKNOWN, Position, at
from msresearch.solver.counting._graph import DONE, Graph
from msresearch.solver.counting._paths import count_layouts
from msresearch.solver.counting._wide import Wide, fraction
from msresearch.solver.playing._guessing import suppose

# Each shape as seen from its safe half; then both pairs and the box as seen from each wall cell.
SHAPES = np.array(
    [*FIFTY_FIFTIES]
    + [x - (*cell[:2], 0) for x in FIFTY_FIFTIES[:3] for cell in x if cell[2] == WALL]
)
# The first shape, and the one after the last, in which a cell has each role.
AS_HALF, AS_WALL = (0, len(FIFTY_FIFTIES)), (len(FIFTY_FIFTIES), len(SHAPES))
IN_ANY_ROLE = 0, len(SHAPES)


@routine
def fifty_fifty_chance(
    position: Position,
    graph: Graph,
    supposed: NDArray[np.int64],
    index: int,
    layouts: Wide,
    most: int,
    shapes: tuple[int, int],
) -> float:
    """Add up the chances of a cell's 50/50s of some shapes whose wall lacks at most so many mines.

    Each is counted in one of its two layouts. The count is overwritten.
    """
    status, total = position.status, 0.0
    row, col = divmod(index, status.cols + 2)
    for number in range(shapes[0], shapes[1]):
        shape, count, missing = SHAPES[number], 0, 0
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
        fits &= suppose(position, supposed[k] >> 1, supposed[k] & 1, 1)
    fits = fits and position.status.mines >= 0 and count_layouts(position, graph) == DONE
    for k in range(count):
        suppose(position, supposed[k] >> 1, supposed[k] & 1, -1)
    return fraction(graph.status.layouts, layouts) if fits else 0.0
