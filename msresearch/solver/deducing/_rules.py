"""Deduction, from cheap to costly: one clue, two clues, a part of the frontier, the counter.

A clue that changes waits for the first rule. One that a rule can do nothing with passes to the
next, which runs only when the cheaper ones are spent. So nothing is looked at twice unchanged.
"""

import numpy as np

from msresearch.core._boards import Boards, Cell
from msresearch.core.kernels.bits import popcount, trailing_zeros
from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import (
    CENTRE_5X5,
    CHANGED,
    CHOICES,
    CLUES,
    FRONTIER,
    FULL,
    PAIR,
    SINGLE,
    UNKNOWN,
    Position,
    at,
    click,
    dequeue,
    enqueue,
    first_in,
    index_of,
    load_board,
    open_cell,
    safe_cells_left,
    settle,
)
from msresearch.solver.counting._graph import (
    DONE,
    IMPOSSIBLE,
    PROGRESS,
    Graph,
    clues_of_first,
    node_at,
    reset,
    trace_part,
)
from msresearch.solver.counting._paths import count_layouts, list_interior
from msresearch.solver.counting._wide import is_zero

_CENTRE_ONLY = 1 << 9


@routine
def solve(position: Position, graph: Graph, board: Boards, start: Cell, logic: int) -> int:
    """Load a board, click a safe start, and prove all that a strength can."""
    load_board(position, board)
    click(position, index_of(position, start[0], start[1]))
    return advance(position, graph, logic)


@routine
def advance(position: Position, graph: Graph, logic: int) -> int:
    """Prove all that a strength can. Return DONE or a failure."""
    while True:
        outcome = apply_clues(position, graph, logic)
        if outcome != DONE or logic < FULL or counter_is_silent(position):
            return outcome
        outcome = count_layouts(position, graph)
        if outcome != DONE or not apply_counter(position, graph):
            return outcome


@routine
def apply_clues(position: Position, graph: Graph, logic: int) -> int:
    """Prove all that a strength can without the counter. Give DONE, a failure, or PROGRESS."""
    waiting = position.status.lengths
    while True:
        if waiting[SINGLE]:
            outcome = _apply_single(position, dequeue(position, SINGLE))
        elif waiting[PAIR] and logic >= PAIR:
            outcome = _apply_pairs(position, dequeue(position, PAIR))
        elif waiting[FRONTIER] and logic >= FRONTIER:
            outcome = _apply_part(position, graph, dequeue(position, FRONTIER))
        else:
            _forget_finished_clues(position)
            return DONE
        if outcome < DONE:
            return outcome
        if position.status.at_goal:
            return PROGRESS


@routine
def _prove(position: Position, centre: int, cells: int, is_mine: bool, strength: int) -> None:
    _prove_in_line(position, centre, cells, is_mine, strength)


@inline
def _prove_in_line(
    position: Position, centre: int, cells: int, is_mine: bool, strength: int
) -> None:
    """Flag or open the cells of a 3x3 mask, but for those that a cascade reaches first."""
    while cells:
        index = first_in(position, centre, cells, 1)
        cells &= cells - 1
        if at(position, index).state != UNKNOWN:
            continue
        position.status.deductions[strength] += not is_mine
        if is_mine or position.status.blind:
            settle(position, index, is_mine, False)
        else:
            open_cell(position, index)


@inline
def _apply_single(position: Position, index: int) -> int:
    clue = at(position, index)
    cells = popcount(clue.links)
    if 0 < clue.need < cells:
        enqueue(position, PAIR, index)
    elif clue.need != 0 and clue.need != cells:
        return IMPOSSIBLE
    elif cells:
        _prove_in_line(
            position, np.int64(index), np.int64(clue.links), clue.need > 0, np.int64(SINGLE)
        )
    return DONE


@inline
def _apply_pairs(position: Position, index: int) -> int:
    """Compare a clue with each that shares a cell with it.

    If one needs as many more mines than the other as it has cells of its own, those are mines and
    the other's own cells are safe. Two clues prove nothing else that one of them does not.
    """
    clue = at(position, index)
    if not clue.links:
        return DONE
    partners = _partners(position, index)
    while partners:
        other_index, bit = first_in(position, index, partners, 2), trailing_zeros(partners)
        other = at(position, other_index)
        own = clue.links & ~(other.links << bit >> CENTRE_5X5)
        others = other.links & ~(clue.links << CENTRE_5X5 >> bit)
        excess = clue.need - other.need
        if (own | others) and (excess == popcount(own) or -excess == popcount(others)):
            own_are_mines = excess == popcount(own)
            _prove(position, np.int64(index), own, own_are_mines, np.int64(PAIR))
            _prove(position, other_index, others, not own_are_mines, np.int64(PAIR))
            enqueue(position, PAIR, index)
            return PROGRESS
        partners &= partners - 1
    clue.queued |= CHANGED
    enqueue(position, FRONTIER, index)
    return DONE


@inline
def _partners(position: Position, index: int) -> int:
    cells, partners = at(position, index).links, 0
    while cells:
        partners |= clues_of_first(position, index, cells)
        cells &= cells - 1
    return partners & ~(1 << CENTRE_5X5)


@inline
def _apply_part(position: Position, graph: Graph, index: int) -> int:
    """Prove what all layouts of a clue's part agree on, unless it was traced since it changed."""
    if not (at(position, index).queued & CHANGED and at(position, index).links):
        return DONE
    reset(position, graph)
    outcome = trace_part(position, graph, np.int64(index))
    if outcome != DONE:
        return outcome
    node_at(graph, graph.status.nodes - 1).alive = True
    for count in range(graph.status.edges - 1, -1, -1):
        edge = graph.edges[np.uint64(count)]
        alive = node_at(graph, edge.target).alive
        node_at(graph, edge.source).alive |= alive
        graph.boxes[np.uint64(edge.owner)].amounts |= alive << edge.mines
    for count in range(graph.status.boxes):
        box = graph.boxes[count]
        if (box.amounts == 1) | (box.amounts == 1 << popcount(box.members)):
            clue, members = np.int64(box.clue), np.int64(box.members)
            _prove(position, clue, members, box.amounts > 1, np.int64(FRONTIER))
    return DONE


@inline
def _forget_finished_clues(position: Position) -> None:
    clues, kept = position.lists[CLUES], 0
    for count in range(position.status.lengths[CLUES]):
        clues[kept] = clues[count]
        kept += at(position, clues[count]).links != 0
    position.status.lengths[CLUES] = kept


@inline
def counter_is_silent(position: Position) -> bool:
    """Tell whether every layout of the frontier must leave the interior a mine and a safe cell."""
    most_mines = most_safe = 0
    for count in range(position.status.lengths[CLUES]):
        clue = at(position, position.lists[CLUES, count])
        most_mines += clue.need
        most_safe += popcount(clue.links) - clue.need
    return position.status.mines > most_mines and safe_cells_left(position) > most_safe


@routine
def apply_counter(position: Position, graph: Graph) -> bool:
    """After a count, prove the cells whose odds are 0 or 1. Tell whether there were any."""
    unknown, odds = position.status.unknown, graph.status.interior_odds
    if graph.status.interior and (odds == 0 or odds == 1):
        list_interior(position, graph)
        for count in range(position.status.lengths[CHOICES]):
            index = np.int64(position.lists[CHOICES, count])
            _prove(position, index, np.int64(_CENTRE_ONLY), odds == 1, np.int64(FULL))
    for count in range(graph.status.boxes):
        box = graph.boxes[count]
        if is_zero(box.mined) or is_zero(box.clear):
            clue, members = np.int64(box.clue), np.int64(box.members)
            _prove(position, clue, members, is_zero(box.clear), np.int64(FULL))
    return position.status.unknown < unknown
