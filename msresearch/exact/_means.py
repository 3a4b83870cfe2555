"""Exact means of local counts, by inclusion and exclusion.

Each count is a signed sum of events "these k cells are all safe", whose chance depends only on k.
So a count is a table from k to a coefficient, the same for every number of mines.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction

from numpy.polynomial import Polynomial

from msresearch.core._boards import Cell
from msresearch.core.dealing._ensemble import EnsembleLike, as_uniform_level
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._run import Run
from msresearch.runs.results._source import SampleCall

_REACH = 2  # Whether a cell counts depends only on the cells this near.

Patch = frozenset[Cell]  # The cells within reach that lie on the board, relative to the cell.
Events = Callable[[Patch], Iterator[tuple[int, set[Cell]]]]


def mean_isolated(level: EnsembleLike) -> Fraction:
    """Give the exact mean number of isolated cells, over all layouts of a level.

    Parameters
    ----------
    level
        A `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.

    Returns
    -------
    fractions.Fraction
        The mean per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.exact.mean_isolated("3x1/1")
    Fraction(2, 3)
    """
    return _mean(_isolated_events, level)


def mean_euler(level: EnsembleLike) -> Fraction:
    """Give the exact mean Euler number of the zeros: openings less their holes.

    Parameters
    ----------
    level
        A `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.

    Returns
    -------
    fractions.Fraction
        The mean per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> float(ms.exact.mean_euler("expert"))
    13.3287...
    """
    return _mean(_euler_events, level)


def mean_clues(level: EnsembleLike) -> list[Fraction]:
    """Give the exact mean number of safe cells that show 0, 1, ... 8, over all layouts of a level.

    Parameters
    ----------
    level
        A `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.

    Returns
    -------
    list of fractions.Fraction
        Nine means, by the number shown.

    Examples
    --------
    >>> import msresearch as ms
    >>> round(float(ms.exact.mean_clues("expert")[8]), 10)
    0.0008219255
    """
    return [_mean(_showing(number), level) for number in range(9)]


def lattice_isolated() -> Polynomial:
    """Give isolated cells per cell of the infinite lattice, as a polynomial.

    Returns
    -------
    numpy.polynomial.Polynomial
        Call it with a density. Its `coef` are those of the powers of q = 1 - density.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(f"{ms.exact.lattice_isolated()(0.2):.3f}")
    0.3...
    """
    return _polynomial(_isolated_events)


def lattice_euler() -> Polynomial:
    """Give the Euler number per cell of the infinite lattice, as a polynomial.

    Returns
    -------
    numpy.polynomial.Polynomial
        Call it with a density. Its `coef` are those of the powers of q = 1 - density.

    Examples
    --------
    >>> import msresearch as ms
    >>> {power: int(c) for power, c in enumerate(ms.exact.lattice_euler().coef) if c}
    {9: 1, 12: -2, 14: -2, 15: 4, 16: -1}
    """
    return _polynomial(_euler_events)


def mean_bbbv(run: Run) -> Estimate:
    """Estimate mean 3BV as the two exact means plus a run's sampled mean of holes.

    Holes are rare, so this is far tighter than the plain mean of the same boards.

    Parameters
    ----------
    run
        Of uniform boards with no first-click rule or filter, and with the metric "holes".

    Returns
    -------
    Estimate
        The mean, whose interval is that of the holes.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(ms.exact.mean_bbbv(ms.load("expert")))
    173.5740326 [173.5740290, 173.5740362]
    """
    if not isinstance(run, Run):
        raise TypeError(f"mean_bbbv takes a run of ms.sample with the metric 'holes', not {run!r}")
    if run.source.given:
        raise ValueError(f"mean_bbbv needs all boards, not only those with {run.source.given}")
    level = as_uniform_level(run.ensemble, "mean_bbbv")
    holes, exact = run["holes"].mean(), float(mean_isolated(level) + mean_euler(level))
    call = SampleCall(run.ensemble, run.n, run.seed, "'holes'")
    code = f"ms.exact.mean_bbbv({call.code})"
    how = (
        "computed from two exact terms and a small third one, the mean number of holes in the "
        "openings, which alone is estimated from"
    )
    source = dataclasses.replace(holes.source, code=code, how=how, _calls=(call,))
    return dataclasses.replace(holes + exact, source=source, name="the mean 3BV")


def _around(cell: Cell, patch: Patch) -> set[Cell]:
    steps = itertools.product((-1, 0, 1), repeat=2)
    return {(cell[0] + down, cell[1] + right) for down, right in steps} & patch


def _all_zeros(cells: set[Cell], patch: Patch) -> Iterator[tuple[tuple[Cell, ...], set[Cell]]]:
    """For each subset of cells, give those that must be safe for it to be all zeros."""
    around = {cell: _around(cell, patch) for cell in cells}
    for size in range(len(cells) + 1):
        for subset in itertools.combinations(cells, size):
            yield subset, set().union(*(around[cell] for cell in subset))


def _isolated_events(patch: Patch) -> Iterator[tuple[int, set[Cell]]]:
    """The cell is safe, and none of the nine around it is a zero.

    Each of the nine in turn takes off the events in which it is a zero. Most of those cancel.
    """
    signs = Counter({frozenset([(0, 0)]): 1})
    for cell in sorted(_around((0, 0), patch)):
        around = _around(cell, patch)
        for safe, sign in list(signs.items()):
            if sign:
                signs[safe | around] -= sign
    return ((sign, set(safe)) for safe, sign in signs.items() if sign)


@functools.cache
def _showing(number: int) -> Events:
    """The cell is safe, and so are all but exactly `number` of its neighbours."""

    def events(patch: Patch) -> Iterator[tuple[int, set[Cell]]]:
        beside = sorted(_around((0, 0), patch) - {(0, 0)})
        for more in range(number + 1):  # Of the mines, those taken to be safe as well.
            ways = math.comb(len(beside), number) * math.comb(number, more)
            yield (-1) ** more * ways, {(0, 0), *beside[: len(beside) - number + more]}

    return events


def _euler_events(patch: Patch) -> Iterator[tuple[int, set[Cell]]]:
    """Zeros, less touching pairs, plus triples, less fours; each counted at its box's corner."""
    for zeros, safe in _all_zeros({(0, 0), (0, 1), (1, 0), (1, 1)} & patch, patch):
        if zeros and min(row for row, _ in zeros) == min(col for _, col in zeros) == 0:
            yield -((-1) ** len(zeros)), safe


@functools.cache
def _terms(events: Events, downs: range, rights: range) -> Counter[int]:
    terms: Counter[int] = Counter()
    for sign, safe in events(frozenset(itertools.product(downs, rights))):
        terms[len(safe)] += sign
    return terms


def _reaches(length: int) -> Counter[range]:
    """Count the places along a side by the offsets, within reach, that stay on the board."""
    near_ends = {*range(min(_REACH, length)), *range(max(length - _REACH, 0), length)}
    reaches = Counter(range(-min(at, _REACH), min(length - at, _REACH + 1)) for at in near_ends)
    return reaches + Counter({range(-_REACH, _REACH + 1): length - len(near_ends)})


def _terms_of_grid(events: Events, rows: int, cols: int) -> Counter[int]:
    total: Counter[int] = Counter()
    for downs, high in _reaches(rows).items():
        for rights, wide in _reaches(cols).items():
            total.update({k: high * wide * c for k, c in _terms(events, downs, rights).items()})
    return total


def _mean(events: Events, level: EnsembleLike) -> Fraction:
    level = as_uniform_level(level, "an exact mean")
    total = _terms_of_grid(events, level.rows, level.cols)
    safe = level.cells - level.mines
    chances = {k: Fraction(math.perm(safe, k), math.perm(level.cells, k)) for k in total}
    return sum((coefficient * chances[k] for k, coefficient in total.items()), Fraction())


def _polynomial(events: Events) -> Polynomial:
    interior = range(-_REACH, _REACH + 1)
    terms = _terms(events, interior, interior)
    return Polynomial([terms[k] for k in range(max(terms) + 1)], domain=(0, 1), window=(1, 0))
