"""The table of fitted coefficients, and the polynomials that it stands for."""

import functools
import math
from collections import defaultdict

import pandas as pd

from msresearch.core._level import Level
from msresearch.runs.store._catalogue import SHIPPED

COLUMNS = ["quantity", "x", "s", "c", "coefficient"]


class Formulas:
    """Named polynomials in three variables of a level.

    They are x = ln(density / 0.2), s = 8 / width + 8 / height, and c = 64 / cells. Each row of the
    table is one term: its quantity, the powers of x, s and c, and its coefficient.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        if not isinstance(table, pd.DataFrame) or not set(COLUMNS) <= set(table.columns):
            raise ValueError(f"the coefficients must be a table with the columns {COLUMNS}")
        self._terms: dict[str, list[list[float]]] = defaultdict(list)
        for quantity, *numbers in table[COLUMNS].itertuples(index=False):
            self._terms[quantity].append(numbers)

    def __contains__(self, quantity: str) -> bool:
        return quantity in self._terms

    def evaluate(self, quantity: str, level: Level) -> float:
        if quantity not in self:
            raise ValueError(f"the coefficients have no row for the quantity {quantity!r}")
        x, s, c = math.log(level.density / 0.2), 8 / level.cols + 8 / level.rows, 64 / level.cells
        return sum(factor * x**i * s**j * c**k for i, j, k, factor in self._terms[quantity])


@functools.cache
def shipped() -> Formulas:
    """Read the coefficients that notebook 06 published."""
    return Formulas(pd.read_csv(SHIPPED / "law.csv"))
