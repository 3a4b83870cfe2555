"""Where to click when nothing is safe. Every strategy starts from a fresh count."""

import numpy as np

from msresearch.core.kernels.bits import Words, popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.core.kernels.random import below
from msresearch.solver._position import (
    CHOICES,
    CLEAR,
    CLUES,
    UNKNOWN,
    Position,
    append,
    at,
    first_in,
    link_back,
    note,
    relink,
    safe_cells_left,
)
from msresearch.solver.counting._graph import DONE, Graph
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds
from msresearch.solver.counting._wide import Wide, fraction

TIE = 1e-9  # Probabilities this close, relatively, are equal.

# The weights of "best", found by playing Expert boards. Its win rate is flat around them.
_CANDIDATES = 12  # The cells that it looks ahead from.
_ZERO_BONUS = 0.1  # What the chance of a clue with no new mine adds to a candidate's promise.
_PROGRESS_BONUS = 0.1  # What it is worth, beyond surviving, to prove very many cells safe,
_LONE_CELL_DISCOUNT = 0.7  # and the share of that to take off if there is only one.
_FOREGONE_FACTOR = 0.8  # For a cell whose clue is known already, and would tell nothing.


@routine
def safest_cell(position: Position, graph: Graph, stream: Words) -> int:
    """Draw one of the cells least likely to be a mine."""
    list_choices(position, graph, lowest_odds(graph) * (1 + TIE))
    return _draw_choice(position, stream)


@routine
def lucky_cell(position: Position, graph: Graph, stream: Words) -> int:
    """Draw one of the safest cells among those that are in fact safe. This one peeks."""
    list_choices(position, graph, 1.0)
    choices, count = position.lists[CHOICES], position.status.lengths[CHOICES]
    lowest = 1.0
    for place in range(count):
        if not at(position, choices[place]).mine:
            lowest = min(lowest, note(position, choices[place]).odds)
    position.status.lengths[CHOICES] = 0
    for place in range(count):
        is_lowest = note(position, choices[place]).odds <= lowest * (1 + TIE)
        append(
            position, CHOICES, choices[place], is_lowest and not at(position, choices[place]).mine
        )
    return _draw_choice(position, stream)


@inline
def _draw_choice(position: Position, stream: Words) -> int:
    return int(position.lists[CHOICES, below(stream, position.status.lengths[CHOICES])])


@routine
def best_cell(position: Position, graph: Graph) -> int:
    """Find, of the most promising cells, the likeliest to survive this move and the next."""
    layouts = graph.status.layouts
    list_choices(position, graph, 1.0)
    rate_choices(position, 1 - lowest_odds(graph), 1 + _PROGRESS_BONUS)
    best, best_score = -1, -1.0
    for _ in range(_CANDIDATES):
        index = take_most_promising(position, False)
        if index < 0:
            break
        score = _look_ahead(position, graph, index, layouts, best_score)
        if score > best_score * (1 + TIE):
            best, best_score = index, score
    return best


@inline
def rate_choices(position: Position, safest: float, slack: float) -> None:
    """Keep the choices within a factor of the safest, rated by their chance to be safe and a 0."""
    choices, count = position.lists[CHOICES], position.status.lengths[CHOICES]
    stride = position.status.cols + 2
    position.status.lengths[CHOICES] = 0
    for place in range(count):
        index = choices[place]
        safety, all_safe = 1 - note(position, index).odds, 1.0
        if safety * slack < safest:
            continue
        for row in range(-1, 2):
            for col in range(-1, 2):
                near = index + row * stride + col
                all_safe *= 1 - note(position, near).odds * (at(position, near).state == UNKNOWN)
        note(position, index).promise = safety + _ZERO_BONUS * all_safe
        append(position, CHOICES, index, True)


@inline
def take_most_promising(position: Position, keeps_nooks: bool) -> int:
    """Take the best rated choice left, or -1. Interior cells rated the same go with it.

    With `keeps_nooks` they stay if it has at most three unknown neighbours, as in a corner.
    """
    choices, count = position.lists[CHOICES], position.status.lengths[CHOICES]
    best, highest = -1, -1.0
    for place in range(count):
        if note(position, choices[place]).promise > highest:
            best, highest = choices[place], note(position, choices[place]).promise
    if keeps_nooks and count and _unknown_neighbours(position, best) <= 3:
        highest = np.inf
    position.status.lengths[CHOICES] = 0
    for place in range(count):
        index = choices[place]
        alike = not at(position, index).links and note(position, index).promise >= highest * (
            1 - TIE
        )
        append(position, CHOICES, index, index != best and not alike)
    return best


@inline
def _unknown_neighbours(position: Position, index: int) -> int:
    count, stride = -1, position.status.cols + 2
    for row in range(-1, 2):
        for col in range(-1, 2):
            count += at(position, index + row * stride + col).state == UNKNOWN
    return count


@inline
def _look_ahead(position: Position, graph: Graph, index: int, layouts: Wide, rival: float) -> float:
    """Score a guess by what follows each clue it may show. Stop once it cannot beat a rival."""
    cell, safety = at(position, index), 1 - note(position, index).odds
    score, unexplored = 0.0, safety
    clues = suppose_open(position, index)
    for need in range(popcount(cell.links) + 1):
        if unexplored < TIE or score + unexplored * (1 + _PROGRESS_BONUS) <= rival:
            break
        cell.need = need
        if count_layouts(position, graph) == DONE:
            share = fraction(graph.status.layouts, layouts)
            foregone = share >= safety * (1 - TIE)
            score += share * _outlook(position, graph) * (_FOREGONE_FACTOR if foregone else 1)
            unexplored -= share
    cover_again(position, index, clues)
    return score


@inline
def _outlook(position: Position, graph: Graph) -> float:
    """Rate a counted position by the safety of its next move, with a bonus for safe cells."""
    if not safe_cells_left(position):
        return 1 + _PROGRESS_BONUS
    safe = graph.status.interior * (graph.status.interior_odds == 0)
    for count in range(graph.status.boxes):
        safe += popcount(graph.boxes[count].members) * (graph.boxes[count].odds == 0)
    if not safe:
        return 1 - lowest_odds(graph)
    return 1 + _PROGRESS_BONUS * (1 - _LONE_CELL_DISCOUNT / safe)


@inline
def suppose_open(position: Position, index: int) -> int:
    """Turn an unknown cell into a clue, and return its former links."""
    cell = at(position, index)
    clues, cell.state = cell.links, CLEAR
    toggle_links_to(position, index, clues)
    relink(position, index, 0, False, True)
    append(position, CLUES, index, True)
    position.status.unknown -= 1
    return clues


@inline
def cover_again(position: Position, index: int, clues: int) -> None:
    """Undo `suppose_open`."""
    cell = at(position, index)
    toggle_links_to(position, index, clues | cell.links)
    cell.state, cell.links, cell.need = UNKNOWN, clues, 0
    position.status.lengths[CLUES] -= 1
    position.status.unknown += 1


@inline
def suppose(position: Position, index: int, is_mine: int, sign: int) -> bool:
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


@inline
def toggle_links_to(position: Position, index: int, neighbours: int) -> None:
    """Make or break the links from some neighbours to a cell."""
    while neighbours:
        cell = at(position, first_in(position, index, neighbours, 1))
        cell.links ^= link_back(neighbours)
        neighbours &= neighbours - 1
