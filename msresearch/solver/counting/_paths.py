"""Exact mine probabilities, by counting the paths through the graph of the frontier.

Each node holds a term for every number of mines on the way to it. A pass forward counts the
layouts of each part. A chain with one layer per part then joins them, and the interior takes
whatever mines remain. A pass backward weighs each edge by the whole boards that use it.
"""

import numpy as np

from msresearch.core.kernels.bits import Record, popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import (
    CHOICES,
    CLUES,
    UNKNOWN,
    Position,
    append,
    at,
    first_in,
    note,
)
from msresearch.solver.counting._graph import (
    DONE,
    IMPOSSIBLE,
    OVER_LIMIT,
    Graph,
    add_edge,
    add_node,
    has_room,
    node_at,
    reset,
    spend,
    trace_part,
)
from msresearch.solver.counting._wide import NONE, UNIT, Wide, chance, is_zero, plus, times, widen


@routine
def count_layouts(position: Position, graph: Graph) -> int:
    """Find the number of boards that fit, and the odds of every box and of the interior."""
    status = graph.status
    reset(position, graph)
    for count in range(position.status.lengths[CLUES]):
        index = position.lists[CLUES, count]
        if at(position, index).links and note(position, index).visit != position.status.visit:
            root, first_edge = status.nodes, status.edges
            outcome = trace_part(position, graph, np.int64(index))
            if outcome != DONE:
                return outcome
            if not _count_forward(position, graph, root, first_edge):
                return OVER_LIMIT
            graph.parts[status.parts] = status.nodes - 1
            status.parts += 1
    root, first_edge = status.nodes, status.edges
    if not (_chain_parts(graph) and _count_forward(position, graph, root, first_edge)):
        return OVER_LIMIT
    if not spend(position, max(position.status.mines, 0)):
        return OVER_LIMIT
    _weigh_interior(position, graph)
    if is_zero(status.layouts):
        return IMPOSSIBLE
    _count_backward(graph, first_edge)
    return DONE


@inline
def term_of(graph: Graph, node: Record, mines: int) -> Record:
    return graph.terms[np.uint64(node.terms + mines)]


@routine
def _count_forward(position: Position, graph: Graph, root: int, first_edge: int) -> bool:
    """Count the paths from a root to each later node, unless that passes the work limit."""
    status = graph.status
    for index in range(root, status.nodes):
        node = node_at(graph, index)
        node.terms = status.terms - node.low
        status.terms += node.high - node.low + 1
        if status.terms > len(graph.terms):
            status.full = True
            return False
        for mines in range(node.low, node.high + 1):
            term = term_of(graph, node, mines)
            term.before = term.after = NONE
    term_of(graph, node_at(graph, root), 0).before = UNIT
    for index in range(first_edge, status.edges):
        edge = graph.edges[np.uint64(index)]
        source, target = node_at(graph, edge.source), node_at(graph, edge.target)
        if not spend(position, source.high - source.low + 1):
            return False
        for mines in range(source.low, source.high + 1):
            term = term_of(graph, target, mines + edge.mines)
            term.before = plus(term.before, times(edge.ways, term_of(graph, source, mines).before))
    return True


@inline
def _chain_parts(graph: Graph) -> bool:
    """Join the parts end to end, with an edge for each number of mines that a part can hold."""
    source = add_node(graph, 0, 0)
    for variable in range(2):  # Parts with a fixed number go first, while nodes have one term.
        for count in range(graph.status.parts):
            part = graph.parts[count]
            end = node_at(graph, part)
            if (end.low < end.high) != variable:
                continue
            if not has_room(graph, end.high - end.low + 1):
                return False
            target = add_node(graph, 0, node_at(graph, source).low + end.low)
            for mines in range(end.low, end.high + 1):
                add_edge(graph, source, target, mines, part, term_of(graph, end, mines).before)
            source = target
    return True


@inline
def _weigh_interior(position: Position, graph: Graph) -> None:
    """End each path of the chain with the ways to put the other mines in the interior."""
    status, left = graph.status, position.status.mines
    end, cells = node_at(graph, status.nodes - 1), status.interior
    layouts = mined = clear = NONE
    ways = UNIT  # The binomial coefficient C(cells, inside).
    for inside in range(min(left - end.low, cells) + 1):
        if left - inside <= end.high:
            term = term_of(graph, end, left - inside)
            term.after = ways
            weight = times(term.before, ways)
            layouts = plus(layouts, weight)
            mined = plus(mined, times(weight, widen(float(inside))))
            clear = plus(clear, times(weight, widen(float(cells - inside))))
        ways = times(ways, widen((cells - inside) / (inside + 1)))
    status.layouts, status.interior_odds = layouts, chance(mined, clear)


@routine
def _count_backward(graph: Graph, chain: int) -> None:
    """Weigh the edges of the chain, which begin at `chain`, and through them those of the parts."""
    for index in range(graph.status.edges - 1, -1, -1):
        edge = graph.edges[np.uint64(index)]
        weight = _pull_back(graph, edge)
        if index >= chain:
            term_of(graph, node_at(graph, edge.owner), edge.mines).after = weight
            continue
        box, weight = graph.boxes[np.uint64(edge.owner)], times(weight, edge.ways)
        box.mined = plus(box.mined, times(weight, complex(edge.mines)))
        box.clear = plus(box.clear, times(weight, complex(popcount(box.members) - edge.mines)))
    for index in range(graph.status.boxes):
        box = graph.boxes[index]
        box.odds = chance(box.mined, box.clear)


@inline
def _pull_back(graph: Graph, edge: Record) -> Wide:
    """Pass the ways to go on back along an edge. Count the boards that take one way across it."""
    source, target = node_at(graph, edge.source), node_at(graph, edge.target)
    boards = NONE
    for mines in range(source.low, source.high + 1):
        term = term_of(graph, source, mines)
        after = term_of(graph, target, mines + edge.mines).after
        term.after = plus(term.after, times(edge.ways, after))
        boards = plus(boards, times(term.before, after))
    return boards


@inline
def lowest_odds(graph: Graph) -> float:
    """Find the mine probability of the safest unknown cell, after a count."""
    lowest = graph.status.interior_odds if graph.status.interior else 1.0
    for index in range(graph.status.boxes):
        lowest = min(lowest, graph.boxes[index].odds)
    return lowest


@routine
def list_interior(position: Position, graph: Graph) -> None:
    """After a count, make the interior the list of choices, and write its odds."""
    position.status.lengths[CHOICES] = 0
    for index in range(position.cells.size):
        cell = at(position, index)
        if cell.state == UNKNOWN and not cell.links:
            note(position, index).odds = graph.status.interior_odds
            append(position, CHOICES, index, True)


@routine
def list_choices(position: Position, graph: Graph, highest: float) -> None:
    """After a count, list the unknown cells with odds up to `highest`, and write their odds."""
    position.status.lengths[CHOICES] = 0
    if graph.status.interior and graph.status.interior_odds <= highest:
        list_interior(position, graph)
    for count in range(graph.status.boxes):
        box = graph.boxes[count]
        members = box.members if box.odds <= highest else 0
        while members:
            index = first_in(position, box.clue, members, 1)
            note(position, index).odds = box.odds
            append(position, CHOICES, index, True)
            members &= members - 1
