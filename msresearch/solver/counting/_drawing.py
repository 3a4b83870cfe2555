"""A uniformly drawn layout: a walk back through a counted graph, each edge by its weight.

The layout is written to the unknown cells as their truth, in place of any that they had.
"""

from msresearch.core.kernels.bits import Record, Words, popcount
from msresearch.core.kernels.jit import inline, routine
from msresearch.core.kernels.random import below, unit_float
from msresearch.solver._position import CHOICES, Position, at, first_in
from msresearch.solver.counting._graph import NO_EDGE, Graph, node_at
from msresearch.solver.counting._paths import list_interior, term_of
from msresearch.solver.counting._wide import fraction, is_zero, times


@routine
def draw_layout(position: Position, graph: Graph, stream: Words) -> None:
    """After a count, lay the mines of one of its layouts."""
    mines = draw_frontier_mines(graph, stream)
    _lay_interior(position, graph, position.status.mines - mines, stream)
    lay_frontier(position, graph, mines, stream)


@routine
def draw_frontier_mines(graph: Graph, stream: Words) -> int:
    """After a count, draw the number of mines on the frontier."""
    end, draw, chosen = node_at(graph, graph.status.nodes - 1), unit_float(stream), 0
    for mines in range(end.low, end.high + 1):
        term = term_of(graph, end, mines)
        weight = times(term.before, term.after)
        if draw >= 0 and not is_zero(weight):
            draw, chosen = draw - fraction(weight, graph.status.layouts), mines
    return chosen


@routine
def lay_frontier(position: Position, graph: Graph, mines: int, stream: Words) -> None:
    """After a count, lay so many mines on the frontier."""
    node = graph.status.nodes - 1
    while node_at(graph, node).last_edge != NO_EDGE:
        edge = graph.edges[_draw_edge(graph, node, mines, stream)]
        _lay_part(position, graph, edge.owner, edge.mines, stream)
        node, mines = edge.source, mines - edge.mines


@routine
def _draw_edge(graph: Graph, node: int, mines: int, stream: Words) -> int:
    """Draw the last edge of a path that reaches a node with so many mines."""
    paths = term_of(graph, node_at(graph, node), mines).before
    draw, index = unit_float(stream), node_at(graph, node).last_edge
    chosen = index
    while index != NO_EDGE and draw >= 0:
        edge = graph.edges[index]
        source, earlier = node_at(graph, edge.source), mines - edge.mines
        if source.low <= earlier <= source.high:
            weight = times(edge.ways, term_of(graph, source, earlier).before)
            if not is_zero(weight):
                draw, chosen = draw - fraction(weight, paths), index
        index = edge.previous
    return chosen


@inline
def _lay_part(position: Position, graph: Graph, node: int, mines: int, stream: Words) -> None:
    while node_at(graph, node).last_edge != NO_EDGE:
        edge = graph.edges[_draw_edge(graph, node, mines, stream)]
        _lay_box(position, graph.boxes[edge.owner], edge.mines, stream)
        node, mines = edge.source, mines - edge.mines


@inline
def _lay_box(position: Position, box: Record, wanted: int, stream: Words) -> None:
    members = box.members
    while members:
        is_mine = wanted > 0 and below(stream, popcount(members)) < wanted
        at(position, first_in(position, box.clue, members, 1)).mine = is_mine
        wanted -= is_mine
        members &= members - 1


@inline
def _lay_interior(position: Position, graph: Graph, wanted: int, stream: Words) -> None:
    list_interior(position, graph)
    for left in range(position.status.lengths[CHOICES], 0, -1):
        is_mine = wanted > 0 and below(stream, left) < wanted
        at(position, position.lists[CHOICES, left - 1]).mine = is_mine
        wanted -= is_mine
