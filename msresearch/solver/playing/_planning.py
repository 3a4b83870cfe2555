"""The strategy "search": perfect play where that is within reach, and else a look ahead.

A guess is rated by the chance of surviving it and the next move, over every clue that it may show.
A cell of a likely 50/50 rates higher, since half of those games are lost wherever one clicks now.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import CHOICES, Position, at, note, safe_cells_left
from msresearch.solver.counting._graph import DONE, Graph, node_at
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds, term_of
from msresearch.solver.counting._wide import Wide, fraction
from msresearch.solver.playing._endgame import (
    ANY_CELL,
    Search,
    has_room_for,
    list_layouts,
    new_search,
    perfect_wins,
)
from msresearch.solver.playing._fifties import IN_ANY_ROLE, fifty_fifty_chance
from msresearch.solver.playing._guessing import (
    TIE,
    cover_again,
    rate_choices,
    suppose_open,
    take_most_promising,
)

NO_CELL = -1

# The layouts and the steps of an exact search.
_LIMITS_OF_SEARCH, _LIMITS_OF_DEEP = (3000, 10**6), (10_000, 3 * 10**6)

# These were tuned on Expert from a safe corner, on the seeds 101 to 104.
_CANDIDATES = 28
_SLACK = 1.4  # The safest cell may be so many times as safe as a candidate.
_MISSING_WALL = 3  # The mines that a 50/50 may still lack.
_FIFTY_FIFTY_WEIGHT = 0.85
_PROGRESS_BONUS = 0.04  # What it is worth, beyond surviving, to prove very many cells safe,
_LONE_CELL_DISCOUNT = 0.7  # and the share of that to take off if there is only one.
_LONE_CELL_WEIGHT = 0.5  # Such a cell is opened too, and what follows counts for so much.
_SECOND_WEIGHT = 0.15  # Of the second safest box, in the risk of the next guess.
_FOREGONE_FACTOR = 0.7  # For a cell whose clue is known already, and would tell nothing.


class Plan(NamedTuple):
    """The ideas in use, and room to choose a guess."""

    endgames: bool
    fifty_fifties: bool
    lookahead: bool
    nooks: bool  # Whether each corner of the interior is a candidate, and not just one.
    steps: int
    search: Search
    cells: NDArray[np.int64]  # The candidates,
    safeties: NDArray[np.float64]  # and their chances of being safe.
    supposed: NDArray[np.int64]
    chance: NDArray[np.float64]  # Of winning, if the last guess was searched to the end; else 0.


def new_plan(strategy: str = "search") -> Plan:
    """Make room for "search", for it without one idea, or for "deep"."""
    ideas = [strategy != f"search_without_{idea}" for idea in Plan._fields[:3]]
    layouts, steps = _LIMITS_OF_DEEP if strategy == "deep" else _LIMITS_OF_SEARCH
    search = new_search(layouts, 2**14)
    candidates = np.empty(_CANDIDATES, np.int64), np.empty(_CANDIDATES)
    rooms = np.empty(8, np.int64), np.zeros(1)
    return Plan._make([*ideas, strategy == "deep", steps, search, *candidates, *rooms])


@routine
def planned_cell(position: Position, graph: Graph, plan: Plan) -> int:
    """After a count, choose a guess. Its odds are left in its note; the count is overwritten."""
    layouts, lowest = graph.status.layouts, lowest_odds(graph)
    index = forced_cell(position, graph, plan)
    if index != NO_CELL:
        return index
    best, rival = 0, 0.0
    for candidate in range(shortlist(position, plan, lowest)):
        rating = rating_of(position, graph, plan, candidate, layouts, rival)
        if rating > rival * (1 + TIE):
            best, rival = candidate, rating
    note(position, plan.cells[best]).odds = 1 - plan.safeties[best]
    return int(plan.cells[best])


@routine
def forced_cell(position: Position, graph: Graph, plan: Plan) -> int:
    """After a count, list all the choices, and find a guess that none can beat, or NO_CELL."""
    layouts, plan.chance[0] = graph.status.layouts, 0
    list_choices(position, graph, 1.0)
    if plan.endgames and _has_perfect_move(position, graph, plan):
        return int(plan.search.cells[plan.search.status.move])
    for place in range(position.status.lengths[CHOICES] * plan.fifty_fifties):
        # A cell that is a mine only as half of a 50/50 costs nothing extra, and its clue may help.
        index = np.int64(position.lists[CHOICES, place])
        if at(position, index).links:
            chance = fifty_fifty_chance(
                position, graph, plan.supposed, index, layouts, 0, IN_ANY_ROLE
            )
            if chance >= note(position, index).odds * (1 - TIE):
                return int(index)
    return NO_CELL


@inline
def _has_perfect_move(position: Position, graph: Graph, plan: Plan) -> bool:
    """Search the whole position, or else a closed part of it with a fixed number of mines."""
    everything, mines, first = range(graph.status.boxes + 1), position.status.mines, 0
    plan.chance[0] = _perfect_chance(position, graph, plan, everything, mines, graph.status.layouts)
    if plan.chance[0]:
        return True
    for part in range(graph.status.parts):
        end = node_at(graph, graph.parts[part])
        boxes = range(first, graph.edges[end.last_edge].owner + 1)
        layouts, first = term_of(graph, end, end.low).before, boxes.stop
        if end.low == end.high and _perfect_chance(position, graph, plan, boxes, end.low, layouts):
            return True
    return False


@routine
def _perfect_chance(
    position: Position, graph: Graph, plan: Plan, boxes: range, mines: int, layouts: Wide
) -> float:
    """Give the chance to clear some boxes by perfect play; or 0 if the search cannot finish."""
    search = plan.search
    search.status.steps = plan.steps
    if not (has_room_for(search, layouts) and list_layouts(position, graph, search, boxes, mines)):
        return 0.0
    wins = perfect_wins(search, ANY_CELL)
    return wins / search.status.layouts if search.status.steps >= 0 else 0.0


@inline
def shortlist(position: Position, plan: Plan, lowest: float) -> int:
    """Keep the most promising of the listed choices as candidates, and count them."""
    rate_choices(position, 1 - lowest, _SLACK)
    for count in range(len(plan.cells)):
        index = take_most_promising(position, plan.nooks)
        if index < 0:
            return count
        plan.cells[count], plan.safeties[count] = index, 1 - note(position, index).odds
    return len(plan.cells)


@inline
def rating_of(
    position: Position, graph: Graph, plan: Plan, candidate: int, layouts: Wide, rival: float
) -> float:
    """Rate a candidate, if it beats a rival's rating. Otherwise give no more than that."""
    index, score, factor = plan.cells[candidate], plan.safeties[candidate], 1.0
    if plan.fifty_fifties:
        chance = fifty_fifty_chance(
            position, graph, plan.supposed, index, layouts, _MISSING_WALL, IN_ANY_ROLE
        )
        factor += _FIFTY_FIFTY_WEIGHT * chance / score
    if plan.lookahead:
        score = _rate(position, graph, index, score, layouts, rival / factor)
    return factor * score


@routine
def _rate(
    position: Position, graph: Graph, index: int, safety: float, layouts: Wide, rival: float
) -> float:
    """Rate a move by what follows each clue that it may show. Stop once it cannot beat a rival."""
    score, unexplored, clues = 0.0, safety, suppose_open(position, index)
    for need in range(popcount(at(position, index).links) + 1):
        if unexplored < TIE or score + unexplored * (1 + _PROGRESS_BONUS) <= rival:
            break
        at(position, index).need = need
        if count_layouts(position, graph) != DONE:
            continue
        here, (safe, risk) = graph.status.layouts, _safe_cells_and_risk(graph)
        share, value = fraction(here, layouts), 1 - risk
        if safe >= safe_cells_left(position):
            value = 1 + _PROGRESS_BONUS
        elif safe:
            value = 1 + _PROGRESS_BONUS * (1 - _LONE_CELL_DISCOUNT / safe)
            if safe == 1 and safety < 1:
                list_choices(position, graph, 0.0)
                lone = np.int64(position.lists[CHOICES, 0])
                after = _rate(position, graph, lone, 1.0, here, 0.0) + _PROGRESS_BONUS
                value += _LONE_CELL_WEIGHT * (after - value)
        is_foregone = safety < 1 and share >= safety * (1 - TIE)
        score += share * value * (_FOREGONE_FACTOR if is_foregone else 1)
        unexplored -= share
    cover_again(position, index, clues)
    return score


@inline
def _safe_cells_and_risk(graph: Graph) -> tuple[int, float]:
    """After a count, give the cells that are safe, and a blend of the two lowest odds."""
    status = graph.status
    safe = status.interior * (status.interior_odds == 0)
    lowest = second = status.interior_odds if status.interior else 1.0
    for count in range(status.boxes):
        odds = graph.boxes[count].odds
        safe += popcount(graph.boxes[count].members) * (odds == 0)
        lowest, second = min(lowest, odds), min(second, max(lowest, odds))
    return safe, lowest + _SECOND_WEIGHT * (second - lowest) * (second < 1)
