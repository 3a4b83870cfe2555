"""Uniform placement among symmetric boards.

A symmetry sorts the cells into orbits of 1, 2 or 4, and a board is a set of whole orbits. We draw
how many of each size to take, in proportion to the layouts that have so many, and then which.
"""

import decimal
import functools
import itertools
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from msresearch.core._boards import Boards, Cell, Integers
from msresearch.core._level import Level
from msresearch.core.dealing._first_click import MOST_SHOWN_BY_LOW, free_cells, neighbours
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import kernel
from msresearch.core.kernels.random import STATE_WORDS, below, start_stream

# Each kind's images of a grid, besides the grid itself.
KINDS = {
    "mirror": lambda grid: [grid[:, ::-1]],
    "both_mirrors": lambda grid: [grid[:, ::-1], grid[::-1], grid[::-1, ::-1]],
    "half_turn": lambda grid: [grid[::-1, ::-1]],
    "quarter_turn": lambda grid: [np.rot90(grid, turns) for turns in (1, 2, 3)],
}
_SIZES = (1, 2, 4)
_RESOLUTION = 2**62  # The chance of each split is rounded to one part in this many.

Split = tuple[int, ...]  # A number of orbits for each size.


class _Orbits(NamedTuple):
    name: Integers  # By cell: the first cell of its orbit.
    free: tuple[Integers, ...]  # By size: the names of the orbits that may be mined.


@functools.lru_cache(maxsize=4)
def _orbits(kind: str, level: Level, first_click: str, start: Cell) -> _Orbits:
    grid = np.arange(level.cells).reshape(level.shape)
    name = functools.reduce(np.minimum, KINDS[kind](grid), grid).ravel()
    sizes = np.bincount(name)
    sizes[name[~free_cells(level, first_click, start).ravel()]] = 0
    return _Orbits(name, tuple(np.flatnonzero(sizes == size) for size in _SIZES))


def _fits(mines: int, available: Split) -> bool:
    """Each size divides the next, so taking the largest orbits first never fails needlessly."""
    for size, orbits in zip(_SIZES[::-1], available[::-1], strict=True):
        mines -= size * min(orbits, max(mines, 0) // size)
    return mines == 0


def check_possible(kind: str, level: Level, first_click: str, start: Cell) -> None:
    """Refuse a request that no symmetric board meets, and name the nearest that some do."""
    if first_click == "windows":
        raise ValueError("first_click='windows' moves one mine, which breaks symmetry; use 'safe'")
    if kind == "quarter_turn" and level.rows != level.cols:
        raise ValueError(f"a quarter turn needs a square board, and {level} is not one")
    orbits = _orbits(kind, level, first_click, start)
    options = list(_starts_allowed(orbits, level, first_click, start))
    most = max(taken + int(np.dot(_SIZES, left)) for taken, left in options)

    def possible(mines: int) -> bool:
        return any(_fits(mines - taken, left) for taken, left in options)

    if not possible(level.mines):
        fewer = next(filter(possible, range(min(level.mines, most), -1, -1)))
        more = next(filter(possible, range(level.mines, most + 1)), None)
        rule = "" if first_click == "none" else f" and first_click={first_click!r} at {start}"
        reason = "" if len(orbits.free[0]) else ", since no cell that may be mined is its own image"
        nearest = (
            f"counts that work are {fewer} and {more}" if more else f"count that works is {fewer}"
        )
        raise ValueError(
            f"no {level} board has the symmetry {kind!r}{rule}{reason if level.mines % 2 else ''}; "
            f"the nearest mine {nearest}"
        )


def _starts_allowed(
    orbits: _Orbits, level: Level, first_click: str, start: Cell
) -> Iterator[tuple[int, Split]]:
    """For each way to mine the start's neighbours, give its mines and the orbits left over."""
    beside = orbits.name[neighbours(level, start) if first_click == "low" else []].tolist()
    size_of = {
        name: size
        for size, free in zip(_SIZES, orbits.free, strict=True)
        for name in np.intersect1d(free, beside).tolist()
    }
    near = list(size_of.values())
    left = tuple(
        len(free) - near.count(size) for size, free in zip(_SIZES, orbits.free, strict=True)
    )
    for count in range(MOST_SHOWN_BY_LOW + 1):
        for names in itertools.combinations(size_of, count):
            if sum(map(beside.count, names)) <= MOST_SHOWN_BY_LOW:
                yield sum(size_of[name] for name in names), left


@functools.lru_cache(maxsize=4)
def _splits(mines: int, available: Split) -> tuple[Integers, Integers]:
    """List the ways to make up the mines, and the running sum of their chances."""
    ones, twos, fours = available
    splits = [
        (one, two, (mines - one - 2 * two) // 4)
        for one in range(mines % 2, min(ones, mines) + 1, 2)
        for two in range(max(mines - one - 4 * fours, 0) // 2, min(twos, (mines - one) // 2) + 1)
        if (mines - one - 2 * two) % 4 == 0
    ]
    # Decimals round alike everywhere, and hold binomials of any size in 40 digits.
    with decimal.localcontext(decimal.Context(40, decimal.ROUND_HALF_EVEN, -(10**9), 10**9)):
        weights = [Decimal(1)] * len(splits)
        for n, taken in zip(available, zip(*splits, strict=True), strict=True):
            relative = {min(taken): Decimal(1)}
            for k in range(min(taken), max(taken)):
                relative[k + 1] = relative[k] * (n - k) / (k + 1)
            weights = [weight * relative[k] for weight, k in zip(weights, taken, strict=True)]
        sums = list(itertools.accumulate(weights))
        return np.array(splits), np.array([int(each / sums[-1] * _RESOLUTION) for each in sums])


def deal_symmetric(
    kind: str,
    level: Level,
    first_click: str,
    start: Cell,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Boards:
    """Deal symmetric boards that keep the rule's cells safe."""
    name, free = _orbits(kind, level, first_click, start)
    splits, sums = _splits(level.mines, tuple(map(len, free)))
    return _mine_orbits(name, free, splits, sums, key, indices, attempts).reshape(-1, *level.shape)


@kernel
def _mine_orbits(
    name: Integers,
    free: tuple[Integers, ...],
    splits: Integers,
    sums: Integers,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Boards:
    boards, state = np.zeros((len(indices), len(name)), np.bool_), np.empty(STATE_WORDS, np.uint64)
    for number, board in enumerate(boards):
        start_stream(state, key, indices[number], attempts[number])
        split = splits[np.searchsorted(sums, below(state, _RESOLUTION), side="right")]
        for size in range(len(_SIZES)):
            names = free[size].copy()
            for taken in range(split[size]):
                pick = taken + below(state, len(names) - taken)
                board[names[pick]], names[pick] = True, names[taken]
        for cell in range(len(name)):
            board[cell] = board[name[cell]]
    return boards
