"""Reach: how far from the start deduction opens a cell, in rows or columns.

A board is solved in a window about the start, and again in a larger one only if a cell at the
window's edge was opened. So the cost follows the region deduced, and not the board.
"""

import functools

import numpy as np

from msresearch.core._boards import UNDECIDED, Boards, Cell, Integers
from msresearch.core.kernels.jit import filling_kernel
from msresearch.core.kernels.pacing import in_slices
from msresearch.core.kernels.packed import LANES, Packed, pick
from msresearch.core.metrics._counts import clues
from msresearch.solver._names import LOGICS
from msresearch.solver._position import (
    CLEAR,
    FRONTIER,
    GOAL,
    UNKNOWN,
    Position,
    at,
    click,
    click_safe,
    grid_of,
    index_of,
    load_board,
    new_position,
)
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.deducing._inference import prove_all
from msresearch.solver.deducing._rules import advance, counter_is_silent

_GROWTH = 4  # From each window's radius to the next.
_LEAST_RADIUS = 8


def reach_boards(packed: Packed, start: Cell, logic: str) -> Integers:
    """Find each board's reach: 0 if the start is a mine, and UNDECIDED past the work limit."""
    shape = packed.rows, packed.cols
    radii = [max(*start, *np.subtract(shape, 1) - start)]
    while radii[0] >= _GROWTH * _LEAST_RADIUS:
        radii.insert(0, radii[0] // _GROWTH)
    totals = np.bitwise_count(packed.words).sum(1, np.int64) if logic == "full" else None
    reach, open_boards = np.zeros(packed.n, np.int64), np.arange(packed.n)

    def solve_window(graph: Graph, radius: int, part: slice) -> None:
        top, left = (max(each - radius, 0) for each in start)
        chosen, rows = open_boards[part], range(top, min(start[0] + radius + 1, packed.rows))
        windows = pick(packed, chosen, rows)[..., left : start[1] + radius + 1].copy()
        mines = 0 * chosen if totals is None else totals[chosen // LANES, chosen % LANES]
        found, position = np.zeros_like(chosen), positions(*windows.shape[1:])
        rules = (start[0] - top, start[1] - left), LOGICS.index(logic), int(radius)
        _reach_all(position, graph, windows, *rules, packed.rows * packed.cols, mines, found)
        reach[chosen] = found

    def solve_part(radius: int, part: slice) -> None:
        with_graph(lambda graph: solve_window(graph, radius, part))

    positions = functools.lru_cache(1)(new_position)
    for radius in radii:
        in_slices(functools.partial(solve_part, radius), len(open_boards), 4 * radius**2)
        open_boards = open_boards[reach[open_boards] == radius]
    return reach


@filling_kernel
def _reach_all(
    position: Position,
    graph: Graph,
    windows: Boards,
    start: Cell,
    logic: int,
    radius: int,
    cells: int,
    mines: Integers,
    reach: Integers,
) -> None:
    """Give `radius` where the window cannot settle the reach of a board of so many cells."""
    status, (_, rows, cols), (y, x) = position.status, windows.shape, start
    for number in range(len(windows)):
        if windows[number, y, x]:
            continue
        load_board(position, windows[number])
        status.unknown, status.mines = cells, mines[number]
        for row in range(rows):
            for col in range(
                x - radius, x + radius + 1, 1 if abs(row - y) == radius else 2 * radius
            ):
                if 0 <= col < cols:
                    at(position, index_of(position, row, col)).queued = GOAL
        click(position, index_of(position, y, x))
        strength = logic if rows * cols == cells else min(logic, FRONTIER)
        outcome = advance(position, graph, strength)
        if status.at_goal or (
            outcome == DONE and strength < logic and not counter_is_silent(position)
        ):
            reach[number] = radius
        elif outcome != DONE:
            reach[number] = UNDECIDED
        else:
            for row in range(rows):
                for col in range(cols):
                    is_open = at(position, index_of(position, row, col)).state == CLEAR
                    reach[number] = max(reach[number], max(abs(row - y), abs(col - x)) * is_open)


def free_reach_boards(boards: Boards, start: Cell, logic: str) -> Integers:
    """Open every opening and deduce. Find how far the settled cells joined to the start reach."""
    from scipy import ndimage

    position, reach = new_position(*boards.shape[1:]), np.zeros(len(boards), np.int64)

    def solve_one(graph: Graph, number: int) -> None:
        given = clues(boards[number]) == 0
        given[start] = True
        click_safe(position, boards[number], given)
        outcome = prove_all(position, graph, LOGICS.index(logic))
        labels = ndimage.label(grid_of(position, "state") != UNKNOWN, np.ones((3, 3)))[0]
        joined = np.argwhere(labels == labels[start]) if not boards[number][start] else [start]
        reach[number] = np.abs(np.subtract(joined, start)).max() if outcome == DONE else UNDECIDED

    for number in range(len(boards)):
        with_graph(functools.partial(solve_one, number=number))
    return reach
