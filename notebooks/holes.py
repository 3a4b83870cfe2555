"""The holes in the openings of the infinite lattice, listed by brute force, for notebook 03.

A mine and its eight neighbours are no zeros. Those 3x3 blocks join into clusters, and a cluster
with nothing but zeros around it is a hole.
"""

import itertools
from collections import Counter
from typing import Any

from numpy.polynomial import Polynomial

Cell = tuple[int, int]
Cluster = frozenset[Cell]
Terms = dict[tuple[int, int], int]  # From (mines, cells that must be safe) to such clusters.

# Two mines are in one cluster if their blocks overlap, or meet along a side.
_STEPS = [
    (down, across)
    for down, across in itertools.product(range(-3, 4), repeat=2)
    if 0 < abs(down) + abs(across) < 6
]


def terms(most_mines: int) -> Terms:
    """Count the clusters of up to so many mines, by their mines and the cells that must be safe."""
    found: Counter[tuple[int, int]] = Counter()
    clusters = {frozenset([(0, 0)])}
    for mines in range(1, most_mines + 1):
        found.update((mines, len(_rim(cluster))) for cluster in clusters)
        if mines < most_mines:
            clusters = {_at_origin(each | {cell}) for each in clusters for cell in _rim(each)}
    return dict(sorted(found.items()))


def per_cell(terms: Terms, density: Any) -> Any:
    """Add up the chance of each cluster, which gives the mean number of those holes per cell."""
    return sum(
        count * density**mines * (1 - density) ** safe for (mines, safe), count in terms.items()
    )


def as_latex(euler: Polynomial, terms: Terms) -> str:
    """Write the Euler number, and the holes of one and two mines, in p and q = 1 - p."""

    def powers_of_q(coefficients: dict[int, float]) -> str:
        text = " ".join(f"{factor:+g} q^{{{power}}}" for power, factor in coefficients.items())
        return text.replace("+1 q", "+q").replace("-1 q", "-q").removeprefix("+")

    def clusters_of(size: int) -> str:
        return powers_of_q({safe: n for (mines, safe), n in terms.items() if mines == size})

    exact = powers_of_q({power: factor for power, factor in enumerate(euler.coef) if factor})
    return rf"{exact} + p\,{clusters_of(1)} + p^2 ({clusters_of(2)}) + \dots"


def _rim(cluster: Cluster) -> set[Cell]:
    """List the cells on which one more mine would join the cluster."""
    return {(row + down, col + across) for row, col in cluster for down, across in _STEPS} - cluster


def _at_origin(cluster: Cluster) -> Cluster:
    top, left = min(cluster)
    return frozenset((row - top, col - left) for row, col in cluster)
