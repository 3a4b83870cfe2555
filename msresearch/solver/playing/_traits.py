"""The traits of a guess: the numbers from which the strategy "deep" judges it.

Sizes enter as `size / (size + typical)`, which is bounded and needs no logarithm. The *doubt* of
some cells is the sum of risk * (1 - risk) over them. A *region* is a group of unknown cells that
touch one another.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import Record, popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import (
    CHOICES,
    SCRATCH,
    UNKNOWN,
    Position,
    at,
    first_in,
    note,
    safe_cells_left,
)
from msresearch.solver.counting._graph import DONE, Graph, node_at
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds, term_of
from msresearch.solver.counting._wide import NONE, UNIT, Wide, fraction, plus
from msresearch.solver.playing._fifties import AS_HALF, AS_WALL, fifty_fifty_chance
from msresearch.solver.playing._guessing import cover_again, suppose_open

_OF_THE_POSITION = [
    "unknown",
    "known",
    "density",
    "doubt",
    "interior",
    "interior_risk",
    "lowest_risk",
]
_OF_THE_CELL = [
    "safety",
    "relative_safety",  # To the safest cell's.
    "rating",  # That of "search", per unit of safety.
    "is_interior",
    "is_on_edge",
    "is_in_corner",
    "clues",  # Those that touch it.
    "neighbours",  # The unknown ones. Of those:
    "interior_neighbours",
    "neighbours_mines",
    "neighbours_doubt",
    "neighbours_all_safe",  # The chance, if they were independent.
    "safest_neighbour",
    "riskiest_neighbour",
    "unknown_nearby",  # Within two cells.
    "interior_nearby",
    "half_of_likely_50_50",  # Chances. A likely one lacks at most one mine of its wall.
    "half_of_any_50_50",
    "wall_of_likely_50_50",
    "wall_of_any_50_50",
]
_OF_ITS_SURROUNDINGS = [
    "box_size",
    "part_size",
    "part_layouts",  # Their inverse.
    "part_leeway",  # Between its fewest and its most mines.
    "part_of_region",
    "region_size",
    "region_of_all",
    "region_interior",
    "region_density",
    "region_lowest_risk",
]
# These are means over the clues that the cell may show, but for the first.
_OF_WHAT_FOLLOWS = [
    "likeliest_clue",
    "repeated_clue",  # The chance that two boards would show the same.
    "no_new_mine",
    "one_safe",  # At least so many cells are proved safe.
    "two_safe",
    "many_safe",
    "mines_proved",
    "doubt_change",
    "interior_risk_change",
    "even_cells_change",  # Cells whose risk is near 1/2.
    "telling_cells",  # Proved safe, and beside a cell in doubt. Of their neighbours:
    "telling_interior",
    "telling_frontier",
    "telling_doubt",
    "telling_all_safe",
    "telling_best_all_safe",
    "next_risk",  # The lowest above 0,
    "second_risk",  # the one after it,
    "next_risk_in_region",
    "next_risk_nearby",
    "stuck_risk",  # and the same four, but 0 where a cell is safe.
    "stuck_second_risk",
    "stuck_risk_in_region",
    "stuck_risk_nearby",
]
NAMES = _OF_THE_POSITION + _OF_THE_CELL + _OF_ITS_SURROUNDINGS + _OF_WHAT_FOLLOWS
TRAITS = np.dtype([(name, "f8") for name in NAMES])

_REGION = np.dtype([(name, "f8") for name in ["cells", "interior", "mines", "lowest_risk"]])
_BEFORE = np.dtype([(name, "f8") for name in ["doubt", "interior_risk", "even_cells"]])

_HIGHEST_RISK = 0.6  # A next guess counts as no riskier than this.
_RAREST_CLUES = 1e-3  # Clues that together are rarer than this are left out.


class Survey(NamedTuple):
    """Room for what all the guesses in a position share."""

    region_of: NDArray[np.int32]  # By cell, from 1; 0 for a known cell.
    regions: NDArray[Any]
    before: Record
    supposed: NDArray[np.int64]


def new_survey(position: Position) -> Survey:
    """Make room for the positions of one shape of board."""
    cells = position.cells.size
    rooms = np.empty(cells, np.int32), np.empty(cells, _REGION), np.zeros(1, _BEFORE)[0]
    return Survey(*rooms, np.empty(8, np.int64))


@routine
def describe_guesses(
    position: Position,
    graph: Graph,
    survey: Survey,
    cells: NDArray[np.int64],
    ratings: NDArray[np.float64],
    count: int,
    traits: NDArray[Any],
) -> None:
    """After a count, fill zeroed traits for the first of some cells. The count is overwritten."""
    layouts = graph.status.layouts
    list_choices(position, graph, 1.0)
    _find_regions(position, survey)
    survey.before.doubt, survey.before.even_cells = _doubt_and_even_cells(graph)
    survey.before.interior_risk = graph.status.interior_odds if graph.status.interior else 0.0
    for k in range(count):
        _describe_position(position, graph, survey, traits[k])
        _describe_cell(position, cells[k], ratings[k], traits[k])
        _describe_neighbours(position, cells[k], traits[k])
        _describe_region(position, survey, cells[k], traits[k])
        _describe_part(position, graph, survey, cells[k], traits[k])
    for k in range(count):
        _describe_fifty_fifties(position, graph, survey.supposed, cells[k], layouts, traits[k])
        _describe_outcomes(position, graph, survey, cells[k], layouts, traits[k])


@inline
def _bounded(size: float, typical: float) -> float:
    return size / (size + typical)


@inline
def _neighbour(position: Position, index: int, place: int) -> int:
    """Give a cell of the 3x3 block around another, by its place from 0 to 8."""
    return index + (place // 3 - 1) * (position.status.cols + 2) + place % 3 - 1


@routine
def _find_regions(position: Position, survey: Survey) -> None:
    """Label and sum up the regions, once all unknown cells are listed as choices."""
    for index in range(position.cells.size):
        survey.region_of[index] = 0
    pending, label = position.lists[SCRATCH], 0
    for choice in range(position.status.lengths[CHOICES]):
        first = position.lists[CHOICES, choice]
        if survey.region_of[first]:
            continue
        label += 1
        region, waiting = survey.regions[label], 1
        region.cells, region.interior, region.mines, region.lowest_risk = 0, 0, 0, 1
        pending[0], survey.region_of[first] = first, label
        while waiting:
            waiting -= 1
            index = pending[waiting]
            region.cells += 1
            region.interior += at(position, index).links == 0
            region.mines += note(position, index).odds
            region.lowest_risk = min(region.lowest_risk, note(position, index).odds)
            for place in range(9):
                near = _neighbour(position, index, place)
                if at(position, near).state == UNKNOWN and not survey.region_of[near]:
                    pending[waiting], survey.region_of[near] = near, label
                    waiting += 1


@routine
def _doubt_and_even_cells(graph: Graph) -> tuple[float, float]:
    risk, even_cells = graph.status.interior_odds, 0.0
    doubt = graph.status.interior * risk * (1 - risk)
    for number in range(graph.status.boxes):
        risk, cells = graph.boxes[number].odds, popcount(graph.boxes[number].members)
        doubt += cells * risk * (1 - risk)
        if 0.41 < risk < 0.59:
            even_cells += cells
    return doubt, even_cells


@inline
def _describe_position(position: Position, graph: Graph, survey: Survey, traits: Record) -> None:
    status = position.status
    traits.unknown = _bounded(status.unknown, 100)
    traits.known = _bounded(status.rows * status.cols - status.unknown, 15)
    traits.density = status.mines / status.unknown
    traits.doubt = _bounded(survey.before.doubt, 10)
    traits.interior = _bounded(graph.status.interior, 20)
    traits.interior_risk = survey.before.interior_risk
    traits.lowest_risk = lowest_odds(graph)


@inline
def _describe_cell(position: Position, index: int, rating: float, traits: Record) -> None:
    rows, cols = position.status.rows, position.status.cols
    row, col = divmod(index, cols + 2)
    traits.safety = 1 - note(position, index).odds
    traits.relative_safety = traits.safety / (1 - traits.lowest_risk)
    traits.rating = rating / traits.safety
    traits.clues = popcount(at(position, index).links)
    traits.is_interior = traits.clues == 0
    traits.is_on_edge = row == 1 or row == rows or col == 1 or col == cols
    traits.is_in_corner = (row == 1 or row == rows) and (col == 1 or col == cols)
    for near_row in range(max(row - 2, 1), min(row + 2, rows) + 1):
        for near_col in range(max(col - 2, 1), min(col + 2, cols) + 1):
            near = at(position, near_row * (cols + 2) + near_col)
            traits.unknown_nearby += near.state == UNKNOWN
            traits.interior_nearby += near.state == UNKNOWN and near.links == 0


@inline
def _describe_neighbours(position: Position, index: int, traits: Record) -> None:
    traits.neighbours_all_safe = traits.safest_neighbour = 1
    for place in range(9):
        near = _neighbour(position, index, place)
        if near != index and at(position, near).state == UNKNOWN:
            risk = note(position, near).odds
            traits.neighbours += 1
            traits.interior_neighbours += at(position, near).links == 0
            traits.neighbours_mines += risk
            traits.neighbours_doubt += risk * (1 - risk)
            traits.neighbours_all_safe *= 1 - risk
            traits.safest_neighbour = min(traits.safest_neighbour, risk)
            traits.riskiest_neighbour = max(traits.riskiest_neighbour, risk)


@inline
def _describe_region(position: Position, survey: Survey, index: int, traits: Record) -> None:
    region = survey.regions[survey.region_of[index]]
    traits.region_size = _bounded(region.cells, 30)
    traits.region_of_all = region.cells / position.status.unknown
    traits.region_interior = _bounded(region.interior, 10)
    traits.region_density = region.mines / region.cells
    traits.region_lowest_risk = region.lowest_risk


@routine
def _describe_part(
    position: Position, graph: Graph, survey: Survey, index: int, traits: Record
) -> None:
    """Describe the box and the part of the frontier that hold a cell, if any do."""
    first_box = 0
    for part in range(graph.status.parts):
        end, cells = node_at(graph, graph.parts[part]), 0
        last_box = graph.edges[end.last_edge].owner
        for number in range(first_box, last_box + 1):
            box = graph.boxes[number]
            members = box.members
            cells += popcount(members)
            while members:
                if first_in(position, box.clue, members, 1) == index:
                    traits.box_size = popcount(box.members)
                members &= members - 1
        if traits.box_size:
            layouts = NONE
            for mines in range(end.low, end.high + 1):
                layouts = plus(layouts, term_of(graph, end, mines).before)
            traits.part_size = _bounded(cells, 10)
            traits.part_layouts = fraction(UNIT, layouts)
            traits.part_leeway = min(end.high - end.low, 4)
            traits.part_of_region = min(cells / survey.regions[survey.region_of[index]].cells, 1)
            return
        first_box = last_box + 1


@inline
def _describe_fifty_fifties(
    position: Position,
    graph: Graph,
    supposed: NDArray[np.int64],
    index: int,
    layouts: Wide,
    traits: Record,
) -> None:
    asked = position, graph, supposed, index, layouts
    traits.half_of_any_50_50 = fifty_fifty_chance(*asked, 3, AS_HALF)
    traits.wall_of_any_50_50 = fifty_fifty_chance(*asked, 3, AS_WALL)
    if traits.half_of_any_50_50:
        traits.half_of_likely_50_50 = fifty_fifty_chance(*asked, 1, AS_HALF)
    if traits.wall_of_any_50_50:
        traits.wall_of_likely_50_50 = fifty_fifty_chance(*asked, 1, AS_WALL)


@routine
def _describe_outcomes(
    position: Position, graph: Graph, survey: Survey, index: int, layouts: Wide, traits: Record
) -> None:
    """Count the position after each clue that a cell may show, and add it by its chance."""
    unexplored, clues = 1.0, suppose_open(position, index)
    for need in range(popcount(at(position, index).links) + 1):
        if unexplored < _RAREST_CLUES:
            break
        at(position, index).need = need
        if count_layouts(position, graph) != DONE:
            continue
        chance = fraction(graph.status.layouts, layouts) / traits.safety
        unexplored -= chance
        traits.likeliest_clue = max(traits.likeliest_clue, chance)
        traits.repeated_clue += chance * chance
        if need == 0:
            traits.no_new_mine = chance
        safe = _add_progress(position, graph, survey, chance, traits)
        if safe:
            _add_telling_cells(position, graph, chance, traits)
        _add_next_risks(position, graph, survey, index, chance, safe == 0, traits)
    cover_again(position, index, clues)


@inline
def _add_progress(
    position: Position, graph: Graph, survey: Survey, chance: float, traits: Record
) -> int:
    """Add what one outcome proves, and count its safe cells."""
    status, before = graph.status, survey.before
    safe, mines = status.interior if status.interior_odds == 0 else 0, 0
    for number in range(status.boxes):
        box = graph.boxes[number]
        if box.odds == 0:
            safe += popcount(box.members)
        elif box.odds == 1:
            mines += popcount(box.members)
    if not safe_cells_left(position):
        safe = 1  # A won game is not stuck.
    doubt, even_cells = _doubt_and_even_cells(graph)
    traits.one_safe += chance * (safe >= 1)
    traits.two_safe += chance * (safe >= 2)
    traits.many_safe += chance * _bounded(safe, 4)
    traits.mines_proved += chance * _bounded(mines, 3)
    traits.doubt_change += chance * max(doubt - before.doubt, -3)
    traits.even_cells_change += chance * min(max(even_cells - before.even_cells, -6), 6)
    if status.interior:
        change = status.interior_odds - before.interior_risk
        traits.interior_risk_change += chance * min(max(change, -0.1), 0.1)
    return safe


@inline
def _add_telling_cells(position: Position, graph: Graph, chance: float, traits: Record) -> None:
    """Add how much the safe cells of one outcome are likely to tell, once they are opened."""
    _write_frontier_odds(position, graph)
    cells = interior = frontier = 0
    doubt = sum_all_safe = best_all_safe = 0.0
    for number in range(graph.status.boxes):
        box = graph.boxes[number]
        members = box.members if box.odds == 0 else 0
        while members:
            index, all_safe = first_in(position, box.clue, members, 1), 1.0
            members &= members - 1
            for place in range(9):
                near = _neighbour(position, index, place)
                is_interior = at(position, near).links == 0
                risk = graph.status.interior_odds if is_interior else note(position, near).odds
                if at(position, near).state == UNKNOWN and 0 < risk < 1:
                    interior, frontier = interior + is_interior, frontier + (not is_interior)
                    doubt, all_safe = doubt + risk * (1 - risk), all_safe * (1 - risk)
            if all_safe < 1:
                cells, sum_all_safe = cells + 1, sum_all_safe + all_safe
                best_all_safe = max(best_all_safe, all_safe)
    traits.telling_cells += chance * _bounded(cells, 3)
    traits.telling_interior += chance * _bounded(interior, 6)
    traits.telling_frontier += chance * _bounded(frontier, 6)
    traits.telling_doubt += chance * _bounded(doubt, 2)
    traits.telling_all_safe += chance * _bounded(sum_all_safe, 1.5)
    traits.telling_best_all_safe += chance * best_all_safe


@inline
def _write_frontier_odds(position: Position, graph: Graph) -> None:
    for number in range(graph.status.boxes):
        box = graph.boxes[number]
        members = box.members
        while members:
            note(position, first_in(position, box.clue, members, 1)).odds = box.odds
            members &= members - 1


@inline
def _add_next_risks(
    position: Position,
    graph: Graph,
    survey: Survey,
    index: int,
    chance: float,
    is_stuck: bool,
    traits: Record,
) -> None:
    """Add the risks of the safest guesses after one outcome, anywhere and close by."""
    status, stride, region = graph.status, position.status.cols + 2, survey.region_of[index]
    lowest = second = in_region = nearby = _HIGHEST_RISK
    if status.interior and status.interior_odds:
        lowest = second = min(status.interior_odds, _HIGHEST_RISK)
        if survey.regions[region].interior:
            in_region = lowest
    for number in range(status.boxes):
        box = graph.boxes[number]
        if not box.odds:
            continue
        lowest, second = min(lowest, box.odds), min(second, max(lowest, box.odds))
        other = first_in(position, box.clue, box.members, 1)
        if survey.region_of[other] == region:
            in_region = min(in_region, box.odds)
        rows, cols = other // stride - index // stride, other % stride - index % stride
        if abs(rows) <= 2 and abs(cols) <= 2:
            nearby = min(nearby, box.odds)
    traits.next_risk += chance * lowest
    traits.second_risk += chance * second
    traits.next_risk_in_region += chance * in_region
    traits.next_risk_nearby += chance * nearby
    if is_stuck:
        traits.stuck_risk += chance * lowest
        traits.stuck_second_risk += chance * second
        traits.stuck_risk_in_region += chance * in_region
        traits.stuck_risk_nearby += chance * nearby
