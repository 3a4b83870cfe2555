"""A slow solver that lists layouts, written from the definitions. It judges the compiled one."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

MINE, COVERED = -1, -2


def around(cell, shape):
    rows, cols = (
        range(max(0, x - 1), min(size, x + 2)) for x, size in zip(cell, shape, strict=True)
    )
    return [other for other in product(rows, cols) if other != cell]


def cells_of(mask):
    return [tuple(map(int, cell)) for cell in np.argwhere(mask)]


def deal(rng, shape, mines, spared=()):
    """Deal one uniform board with no mine on the spared cells."""
    free = [cell for cell in np.ndindex(shape) if cell not in spared]
    board = np.zeros(shape, bool)
    for index in rng.permutation(len(free))[:mines]:
        board[free[index]] = True
    return board


def reveal(board, cells, view=None):
    view = np.full(board.shape, COVERED, np.int8) if view is None else view.copy()
    pending = list(cells)
    while pending:
        cell = pending.pop()
        if view[cell] == COVERED:
            view[cell] = sum(board[other] for other in around(cell, board.shape))
            pending += around(cell, board.shape) if view[cell] == 0 else []
    return view


def constraints(view):
    """List each clue as (its covered cells, the mines among them)."""
    return [
        (
            frozenset(other for other in around(cell, view.shape) if view[other] == COVERED),
            int(view[cell]) - sum(view[other] == MINE for other in around(cell, view.shape)),
        )
        for cell in cells_of(view >= 0)
    ]


def layouts(view, mines):
    """List every set of covered cells that, as mines, fits the view and the total."""
    hidden, clues = mines - int((view == MINE).sum()), constraints(view)
    choices = combinations(cells_of(view == COVERED), hidden) if hidden >= 0 else ()
    return [
        layout
        for layout in map(frozenset, choices)
        if all(len(layout & cells) == need for cells, need in clues)
    ]


def probabilities(view, mines):
    fitting = layouts(view, mines)
    odds = np.where(view == MINE, Fraction(1), Fraction(0))
    for cell in cells_of(view == COVERED):
        odds[cell] = Fraction(sum(cell in layout for layout in fitting), len(fitting))
    return odds


def agreed(clues, known):
    """Find the cells on which all assignments agree that satisfy some clues and what is known."""
    assignments = [{}]
    for cells, need in clues:
        free = [cell for cell in cells if cell not in known and cell not in assignments[0]]
        extended = (
            old | dict(zip(free, values, strict=True))
            for old in assignments
            for values in product((0, 1), repeat=len(free))
        )
        assignments = [
            new for new in extended if sum(new.get(cell, known.get(cell)) for cell in cells) == need
        ]
    first = assignments[0]
    return {cell: first[cell] for cell in first if all(a[cell] == first[cell] for a in assignments)}


def deduce(view, mines, logic):
    """Return the masks of covered safe cells and of mines that a strength proves."""
    if logic == "full":
        odds = probabilities(view, mines)
        return (odds == 0) & (view == COVERED), odds == 1
    clues = [clue for clue in constraints(view) if clue[0]]
    groups = [clues] if logic == "frontier" else [[clue] for clue in clues]
    if logic == "pair":
        groups += [[a, b] for a, b in combinations(clues, 2) if a[0] & b[0]]
    known, before = {}, -1
    while len(known) > before:
        before = len(known)
        for group in groups:
            known |= agreed(group, known)
    safe, mined = np.zeros(view.shape, bool), view == MINE
    for cell, value in known.items():
        (mined if value else safe)[cell] = True
    return safe, mined


def solve(board, start, logic):
    """Return the view, with its proved mines, at which deduction from a safe start stops."""
    view = reveal(board, [start])
    while True:
        safe, mined = deduce(view, int(board.sum()), logic)
        view[mined] = MINE
        if not safe.any():
            return view
        view = reveal(board, cells_of(safe), view)


def part_layouts(view):
    """List the layouts of each connected part of the frontier, without the counter."""
    parts = []
    for clue in (clue for clue in constraints(view) if clue[0]):
        joined = [part for part in parts if any(clue[0] & cells for cells, _ in part)]
        parts = [part for part in parts if part not in joined]
        parts.append([clue, *(other for part in joined for other in part)])
    for part in parts:
        cells = frozenset().union(*(cells for cells, _ in part))
        subsets = (
            frozenset(s) for size in range(len(cells) + 1) for s in combinations(cells, size)
        )
        yield [s for s in subsets if all(len(s & cells) == need for cells, need in part)]


def perfect_wins(view, mines):
    """Count the layouts that perfect play wins after opening each covered cell, by trying all."""
    covered = cells_of(view == COVERED)

    def after(fitting, cell):
        parts = {}
        for layout in (each for each in fitting if cell not in each):
            parts.setdefault(len(layout & set(around(cell, view.shape))), set()).add(layout)
        return [frozenset(part) for part in parts.values()]

    @cache
    def best(fitting):
        moves = [parts for cell in covered if (parts := after(fitting, cell)) != [fitting]]
        return max([1, *(sum(map(best, parts)) for parts in moves)])

    fitting = frozenset(layouts(view, mines))
    return {cell: sum(map(best, after(fitting, cell))) for cell in covered}, len(fitting)
