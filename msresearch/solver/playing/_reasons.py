"""Why a move is good: what it is likely to prove, and what it does about 50/50s."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, Cell
from msresearch.core.kernels.jit import filling_kernel
from msresearch.solver._names import WALL
from msresearch.solver._position import Position, index_of, position_of
from msresearch.solver._views import View
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts
from msresearch.solver.playing._fifties import SHAPES, fifty_fifty_chance
from msresearch.solver.playing._guessing import TIE
from msresearch.solver.playing._outcomes import Outcomes, new_outcomes, weigh_outcomes

Floats = NDArray[np.float64]

_WHOLE_WALL = 6  # The most mines that a 50/50 can lack.
_LEAST_CHANCE = 0.01  # A 50/50, or the settling of one, that is less likely is not mentioned.


def with_reasons(moves: pd.DataFrame, view: View, mines: int, risks: Floats) -> pd.DataFrame:
    """Add the columns `safe_next` and `fifty_fifty` to some moves. The view shows proved mines."""
    standing = _standing_fifty_fifties(view, risks)
    safe_next, remarks = [], []
    for cell in zip(moves.row.tolist(), moves.col.tolist(), strict=True):
        outcomes, chances = new_outcomes(view.shape), np.zeros(len(SHAPES))
        if _weighed(view, mines, cell, outcomes, chances):
            shares = outcomes.shares / outcomes.shares.sum()
            safe_next.append(min(shares[~outcomes.is_stuck].sum(), 1.0))
            said = [_about_standing(cells, cell, shares, outcomes.risks) for cells in standing]
            said.append(_about_hidden(cell, chances, standing))
            remarks.append("; ".join(filter(None, said)))
        else:
            safe_next.append(np.nan)
            remarks.append("unknown: past the work limit")
    return moves.assign(safe_next=np.array(safe_next, float), fifty_fifty=remarks)


def _weighed(view: View, mines: int, cell: Cell, outcomes: Outcomes, chances: Floats) -> bool:
    rooms = outcomes, chances, np.empty(8, np.int64)
    return with_graph(lambda graph: _weigh(position_of(view, mines), graph, cell, *rooms))


def _standing_fifty_fifties(view: View, risks: Floats) -> list[set[Cell]]:
    """Find the groups of cells at even odds that clues tie together, two by two."""
    groups: list[set[Cell]] = []
    is_doubtful = (view == COVERED) & (risks > 0)
    for row, col in np.argwhere(view > 0).tolist():
        top, left = max(row - 1, 0), max(col - 1, 0)
        around = np.argwhere(is_doubtful[top : row + 2, left : col + 2]).tolist()
        pair = {(top + down, left + right) for down, right in around}
        if len(pair) == 2 and all(abs(risks[cell] - 0.5) < TIE for cell in pair):
            joined = pair.union(*(group for group in groups if group & pair))
            groups = [*(group for group in groups if not group & pair), joined]
    return groups


def _about_standing(cells: set[Cell], move: Cell, shares: Floats, risks_after: Floats) -> str:
    """Say whether a move settles a 50/50 that is on the board now."""
    if move in cells:
        return f"takes the 50/50 at {_listed(cells)}"
    row, col = min(cells)  # One cell decides them all.
    chance = shares[np.isin(risks_after[:, row, col], (0, 1))].sum()
    if chance < _LEAST_CHANCE:
        return ""
    how_often = "" if chance > 1 - TIE else f" {_percent(chance)} of the time"
    return f"settles the 50/50 at {_listed(cells)}{how_often}"


def _about_hidden(move: Cell, chances: Floats, standing: list[set[Cell]]) -> str:
    """Name the likeliest unavoidable 50/50 that is ruled out, or resolved, if a move is safe."""
    for number in np.argsort(-chances.round(9), kind="stable"):
        chance = 2 * chances[number]  # It has two layouts.
        if chance < _LEAST_CHANCE:
            break
        halves = [(down, right) for down, right, role in SHAPES[number].tolist() if role != WALL]
        cells = {(move[0] + down, move[1] + right) for down, right in halves}
        if any(cells <= group for group in standing):
            continue
        if chance > 1 - TIE:
            return f"takes the 50/50 at {_listed(cells)}"
        return f"avoids a possible 50/50 at {_listed(cells)}, {_percent(chance)} likely"
    return ""


def _listed(cells: set[Cell]) -> str:
    *others, last = sorted(cells)
    return f"{', '.join(map(str, others))} and {last}"


def _percent(chance: float) -> str:
    return f"{min(chance, 0.99):.0%}"  # What is not certain is never rounded to 100%.


@filling_kernel
def _weigh(
    position: Position,
    graph: Graph,
    cell: Cell,
    outcomes: Outcomes,
    chances: Floats,
    supposed: NDArray[np.int64],
) -> bool:
    """Fill a move's outcomes, and its chance of each shape of 50/50."""
    if count_layouts(position, graph) != DONE:
        return False
    layouts, index = graph.status.layouts, index_of(position, cell[0], cell[1])
    if not weigh_outcomes(position, graph, cell, outcomes):
        return False
    for number in range(len(chances)):
        shape = number, number + 1
        chances[number] = fifty_fifty_chance(
            position, graph, supposed, index, layouts, _WHOLE_WALL, shape
        )
    return position.status.work <= position.status.work_limit
