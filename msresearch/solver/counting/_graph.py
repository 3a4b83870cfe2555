"""The layouts of the frontier, as paths through a layered graph.

A part is a set of clues joined by the unknown cells they share. A box is the cells that touch
exactly the same clues, and are therefore alike. Tracing a part takes its boxes one by one. A node
is what the half-finished clues still need, packed into one word, and an edge puts some number of
mines in the next box. Layouts that leave the same needs share a node, so the graph grows with the
width of a part, and only in proportion to its length.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import Record, popcount, trailing_zeros
from msresearch.core.kernels.jit import inline, routine
from msresearch.core.kernels.random import GOLDEN_GAMMA
from msresearch.solver._position import CENTRE_5X5, CHANGED, SCRATCH, Position, at, first_in, note
from msresearch.solver.counting._wide import NONE, Wide

# How a step of the solver ends. The failures are negative.
OVER_LIMIT, IMPOSSIBLE, DONE, PROGRESS = range(-2, 2)

MAX_EDGES = 2**21  # Also bounds the nodes, boxes and parts.
_FIRST_EDGES = 2**16
_TERMS_PER_EDGE = 4
NO_EDGE = -1

_KEY_BITS = 2**63 - 1
_BINOMIAL = np.array([[math.comb(n, k) for k in range(9)] for n in range(9)], complex)
_NEED_MASK = np.array(
    [2 ** need.bit_length() - 1 for need in range(9)]
)  # A mask that holds a need.

_NODE = np.dtype(
    [
        ("key", "i8"),
        ("low", "i4"),  # The fewest mines on a path to here,
        ("high", "i4"),  # and the most.
        ("terms", "i4"),  # Paths with k mines are counted in the term at this index plus k.
        ("last_edge", "i4"),  # The edges that end here are a list, through `previous`.
        ("alive", "i8"),
    ]
)
_EDGE = np.dtype(
    [
        ("source", "i4"),
        ("target", "i4"),
        ("mines", "i4"),
        ("owner", "i4"),  # Where those mines go: a box, or in the chain the last node of a part.
        ("previous", "i8"),
        ("ways", "c16"),
    ]
)
_BOX = np.dtype(
    [
        ("clue", "i4"),
        ("members", "i4"),  # A mask around that clue.
        ("mined", "c16"),  # The weight of the layouts in which a member is a mine,
        ("clear", "c16"),  # and of those in which it is not.
        ("odds", "f8"),
        ("amounts", "i8"),  # For deduction: bit k is set if some layout puts k mines here.
    ]
)
_TERM = np.dtype([("before", "c16"), ("after", "c16")])  # Ways to reach a node, and to go on.
_BOUND = np.dtype([("shift", "i8"), ("mask", "i8"), ("room", "i8")])
_STATUS = np.dtype(
    [
        *((name, "i8") for name in ("nodes", "edges", "boxes", "parts", "terms")),  # In use.
        ("retired", "i8"),  # The nodes of all earlier graphs.
        ("full", "i8"),  # Whether a count has stopped for lack of room.
        ("free_bits", "i8"),  # Of a key.
        ("met", "i8"),  # The clues that this tracing has met.
        ("interior", "i8"),  # The unknown cells that touch no clue.
        ("interior_odds", "f8"),
        ("layouts", "c16"),
    ]
)


class Graph(NamedTuple):
    nodes: NDArray[Any]
    edges: NDArray[Any]
    boxes: NDArray[Any]
    terms: NDArray[Any]
    parts: NDArray[np.int32]  # The last node of each.
    buckets: NDArray[np.int64]  # A hash table of the layer being built.
    bounds: NDArray[Any]  # The clues of the box being placed.
    status: Record


Result = TypeVar("Result")

_idle: list[Graph] = []


def with_graph(work: Callable[[Graph], Result]) -> Result:
    """Do work in a graph that is not in use. If that runs out of room, do it again in a larger one.

    Graphs start small, since few positions need the half gigabyte of the largest.
    """
    try:
        graph = _idle.pop()
    except IndexError:
        graph = _new_graph(_FIRST_EDGES)
    while True:
        graph.status["full"] = False
        result = work(graph)
        if not graph.status["full"] or len(graph.edges) >= MAX_EDGES:
            _idle.append(graph)
            return result
        graph = _new_graph(min(8 * len(graph.edges), MAX_EDGES))


def _new_graph(edges: int) -> Graph:
    return Graph(
        nodes=np.empty(edges, _NODE),
        edges=np.empty(edges, _EDGE),
        boxes=np.empty(edges, _BOX),
        terms=np.empty(_TERMS_PER_EDGE * edges, _TERM),
        parts=np.empty(edges, np.int32),
        buckets=np.zeros(4 * edges, np.int64),
        bounds=np.empty(8, _BOUND),
        status=np.zeros(1, _STATUS)[0],
    )


@inline
def reset(position: Position, graph: Graph) -> None:
    """Empty the graph, and let every clue be traced again."""
    status = graph.status
    status.retired += status.nodes
    status.nodes = status.edges = status.boxes = status.parts = status.terms = 0
    status.interior = position.status.unknown
    position.status.visit += 1


@inline
def spend(position: Position, steps: int) -> bool:
    """Count some work, and tell whether it is within the limit."""
    position.status.work += steps
    return position.status.work <= position.status.work_limit


@inline
def has_room(graph: Graph, edges: int) -> bool:
    """Tell whether so many more edges fit, with a node for each and a new root."""
    fits = max(graph.status.nodes, graph.status.edges) + edges < len(graph.edges)
    graph.status.full |= not fits
    return fits


@inline
def node_at(graph: Graph, index: int) -> Record:
    return graph.nodes[np.uint64(index)]


@inline
def add_node(graph: Graph, key: int, mines: int) -> int:
    index = graph.status.nodes
    graph.status.nodes += 1
    node = node_at(graph, index)
    node.key, node.low, node.high, node.last_edge, node.alive = key, mines, mines, NO_EDGE, False
    return index


@inline
def add_edge(graph: Graph, source: int, target: int, mines: int, owner: int, ways: Wide) -> None:
    index = graph.status.edges
    graph.status.edges += 1
    edge, start, end = graph.edges[np.uint64(index)], node_at(graph, source), node_at(graph, target)
    edge.source, edge.target, edge.mines, edge.owner, edge.ways = source, target, mines, owner, ways
    edge.previous, end.last_edge = end.last_edge, index
    end.low, end.high = min(end.low, start.low + mines), max(end.high, start.high + mines)


@routine
def trace_part(position: Position, graph: Graph, seed: int) -> int:
    """Add the part that holds a clue, breadth first. Its root and last node enclose the rest."""
    status, queue = graph.status, position.lists[SCRATCH]
    status.free_bits, status.met = _KEY_BITS, 0
    layer = add_node(graph, 0, 0)
    needs, head = _meet(position, graph, seed), 0
    while head < status.met:
        clue = queue[head]
        if not note(position, clue).unplaced:
            head += 1
            continue
        size, clues = _add_box(position, graph, clue)
        needs, one_mine = _bound_box(position, graph, clues, needs)
        next_layer = status.nodes
        most_edges = (next_layer - layer) * (size + 1)
        if needs < 0 or not (has_room(graph, most_edges + 1) and spend(position, most_edges)):
            return OVER_LIMIT
        _add_layer(graph, layer, size, popcount(clues), needs, one_mine)
        if status.nodes == next_layer:
            return IMPOSSIBLE
        layer, needs = next_layer, 0
    return DONE


@inline
def _meet(position: Position, graph: Graph, index: int) -> int:
    """Give a new clue some bits of the key. Return its need in them, or -1 if none are free."""
    status, clue, traced = graph.status, at(position, index), note(position, index)
    mask = _NEED_MASK[clue.need]
    starts = status.free_bits
    for _ in range(popcount(mask) - 1):
        starts &= starts >> 1
    if not starts:
        return -1
    traced.visit, traced.unplaced = position.status.visit, clue.links
    clue.queued &= ~CHANGED
    traced.shift = trailing_zeros(starts)
    status.free_bits ^= mask << traced.shift
    position.lists[SCRATCH, status.met] = index
    status.met += 1
    return clue.need << traced.shift


@inline
def _add_box(position: Position, graph: Graph, clue: int) -> tuple[int, int]:
    """Start a box with a clue's first unplaced cell, and all that touch the same clues.

    Return the number of those cells, and a mask of those clues.
    """
    rest = note(position, clue).unplaced
    clues = clues_of_first(position, clue, rest)
    members = 0
    while rest:
        members |= (rest & -rest) * (clues_of_first(position, clue, rest) == clues)
        rest &= rest - 1
    box = graph.boxes[graph.status.boxes]
    box.clue, box.members, box.mined, box.clear, box.amounts = clue, members, NONE, NONE, 0
    graph.status.boxes += 1
    graph.status.interior -= popcount(members)
    return popcount(members), clues


@inline
def clues_of_first(position: Position, clue: int, cells: int) -> int:
    """Find the clues of the first of some cells around a clue, as a 5x5 mask around that clue."""
    return at(position, first_in(position, clue, cells, 1)).links << trailing_zeros(cells)


@inline
def _bound_box(position: Position, graph: Graph, clues: int, needs: int) -> tuple[int, int]:
    """Note how each of its clues bounds the mines in the newest box.

    Return what the clues first met here add to a key (negative if they do not fit), and what
    each mine in the box takes from it.
    """
    box = graph.boxes[graph.status.boxes - 1]
    one_mine = finished = 0
    for count in range(popcount(clues)):
        index = first_in(position, box.clue, clues, 2)
        clue, bound = note(position, index), graph.bounds[count]
        if clue.visit != position.status.visit:
            needs |= _meet(position, graph, index)
        clue.unplaced &= ~(box.members << CENTRE_5X5 >> trailing_zeros(clues))
        mask = _NEED_MASK[at(position, index).need]
        bound.shift, bound.mask, bound.room = clue.shift, mask, popcount(clue.unplaced)
        one_mine |= 1 << clue.shift
        finished |= (mask << clue.shift) * (not clue.unplaced)
        clues &= clues - 1
    graph.status.free_bits |= finished  # A finished clue needs nothing, so its bits are all zeros.
    return needs, one_mine


@inline
def _add_layer(graph: Graph, layer: int, size: int, clues: int, needs: int, one_mine: int) -> None:
    """Lead every node of a layer through the newest box, in each way that its clues allow."""
    next_layer, box = graph.status.nodes, graph.status.boxes - 1
    buckets = 256
    while buckets < 2 * (next_layer - layer) * (size + 1):
        buckets *= 2
    for source in range(layer, next_layer):
        key = node_at(graph, source).key | needs
        fewest, most = 0, size
        for count in range(clues):
            bound = graph.bounds[count]
            need = key >> bound.shift & bound.mask
            fewest, most = max(fewest, need - bound.room), min(most, need)
        for mines in range(fewest, most + 1):
            low = node_at(graph, source).low + mines
            target = _find_node(graph, next_layer, buckets, key - mines * one_mine, low)
            add_edge(graph, source, target, mines, box, _BINOMIAL[size, mines])


@inline
def _find_node(graph: Graph, layer: int, buckets: int, key: int, mines: int) -> int:
    """Find or add the node with a key in the layer being built.

    A bucket holds a node's serial number, counted over all the graphs so far. An entry from an
    earlier layer is then known by its low number, so the table never has to be emptied.
    """
    # The product hashes a key into its top bits.
    bucket, status = np.int64(np.uint64(key) * GOLDEN_GAMMA >> np.uint64(40)), graph.status
    while True:
        bucket &= buckets - 1
        index = graph.buckets[np.uint64(bucket)] - status.retired
        is_new = index < layer
        if is_new | (node_at(graph, max(index, 0)).key == key):
            break
        bucket += 1
    # No branch on `is_new` could be predicted, so a node is always added, and perhaps taken back.
    added = add_node(graph, key, mines)
    index, status.nodes = index + is_new * (added - index), added + is_new
    graph.buckets[np.uint64(bucket)] = status.retired + index
    return index
