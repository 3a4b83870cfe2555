"""A uniformly drawn layout: a walk back through a counted graph, each edge by its weight."""

from msresearch._kernels.bits import Record, Words, popcount
from msresearch._kernels.jit import filling_kernel, inline, routine
from msresearch._kernels.random import below, start_stream, unit_float
from msresearch.solver._position import CHOICES, FLAGGED, Position, at, first_in
from msresearch.solver.counting._graph import NO_EDGE, Graph, node_at
from msresearch.solver.counting._paths import list_interior, term_of
from msresearch.solver.counting._wide import fraction, is_zero, times


@filling_kernel
def flag_layout(position: Position, graph: Graph, key: Words, stream: Words) -> None:
    """After a count, flag the mines of one of its layouts. The position is then of no more use."""
    start_stream(stream, key, 0, 0)
    node = graph.status.nodes - 1
    mines = _draw_frontier_mines(graph, node_at(graph, node), stream)
    _flag_interior(position, graph, position.status.mines - mines, stream)
    while node_at(graph, node).last_edge != NO_EDGE:
        edge = graph.edges[_draw_edge(graph, node, mines, stream)]
        _flag_part(position, graph, edge.owner, edge.mines, stream)
        node, mines = edge.source, mines - edge.mines


@inline
def _draw_frontier_mines(graph: Graph, end: Record, stream: Words) -> int:
    draw, chosen = unit_float(stream), 0
    for mines in range(end.low, end.high + 1):
        term = term_of(graph, end, mines)
        weight = times(term.before, term.after)
        if draw >= 0 and not is_zero(weight):
            draw, chosen = draw - fraction(weight, graph.status.layouts), mines
    return chosen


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
def _flag_part(position: Position, graph: Graph, node: int, mines: int, stream: Words) -> None:
    while node_at(graph, node).last_edge != NO_EDGE:
        edge = graph.edges[_draw_edge(graph, node, mines, stream)]
        box = graph.boxes[edge.owner]
        members, wanted = box.members, edge.mines
        while wanted:
            if below(stream, popcount(members)) < wanted:
                at(position, first_in(position, box.clue, members, 1)).state = FLAGGED
                wanted -= 1
            members &= members - 1
        node, mines = edge.source, mines - edge.mines


@inline
def _flag_interior(position: Position, graph: Graph, wanted: int, stream: Words) -> None:
    list_interior(position, graph)
    left = position.status.lengths[CHOICES]
    while wanted:
        if below(stream, left) < wanted:
            at(position, position.lists[CHOICES, left - 1]).state = FLAGGED
            wanted -= 1
        left -= 1
