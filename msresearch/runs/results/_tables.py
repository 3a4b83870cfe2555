"""The table that `describe` gives. It holds plain numbers, and remembers their intervals."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Sequence
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from msresearch.runs._text import rounded
from msresearch.runs.results._distribution import Distribution
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._source import Source

_QUANTILES = {"median": 0.5, "2.5%": 0.025, "97.5%": 0.975, "min": 0, "max": 1}
_ENDS = {"mean": ["low", "high"], "sd": ["sd_low", "sd_high"]}


class _Origin(NamedTuple):
    """Where `describe` put a number, and what a paper should show in its place."""

    row: Hashable
    column: str
    shown: Any


def describe(
    distributions: Sequence[Distribution], index: pd.Index, source: Source, **columns: list[Any]
) -> Description:
    """Tabulate distributions, one in each row, with any further columns."""
    rows = [_row_of(each) for each in distributions]
    numbers = [{name: number for name, (number, _) in row.items()} for row in rows]
    table = Description(numbers, index).assign(**columns)
    table.source, table._origins = source._then(".describe()"), {}
    for label, row in zip(index, rows, strict=True):
        for name, (number, shown) in row.items():
            table._origins.setdefault(number, []).append(_Origin(label, name, shown))
    return table


def _row_of(distribution: Distribution) -> dict[str, tuple[Any, Any]]:
    """Give each number that describes a distribution, and beside it what a paper should show."""
    row: dict[str, tuple[Any, Any]] = {}
    for name, estimate in ("mean", distribution.mean()), ("sd", distribution.std()):
        _, low, high = map(Decimal, rounded(estimate.value, estimate.low, estimate.high))
        row[name] = estimate.value, estimate
        row |= zip(_ENDS[name], [(estimate.low, low), (estimate.high, high)], strict=True)
    if distribution.undecided < distribution.n:
        row |= {name: (int(distribution.quantile(q)),) * 2 for name, q in _QUANTILES.items()}
    if distribution.undecided:
        row["undecided"] = distribution.undecided, distribution.undecided
    return row


class Description(pd.DataFrame):
    """A DataFrame that knows its `source`, and whose `to_latex` rounds to the uncertainty."""

    _metadata: ClassVar = ["source", "_origins"]

    @property
    def _constructor(self) -> type[Description]:
        return Description

    def __getattr__(self, name: str) -> Any:
        if name in ("code", "ensemble", "file") and name not in self.columns:
            return getattr(self.source, name)
        return super().__getattr__(name)

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        """Write this table for a paper. `ms.to_latex` describes the options."""
        from msresearch.runs.results._latex import to_latex

        return to_latex(self, buf, **options)

    def _with_estimates(self, but: Collection[Hashable], keep_ends: bool) -> pd.DataFrame:
        """Turn the means and deviations back into estimates, in all columns but some.

        The columns low and high then say nothing new, and are dropped unless `keep_ends` is true.
        """
        cells = pd.DataFrame(self).astype(object)
        for place, name in enumerate(self.columns):
            if name not in but:
                cells.iloc[:, place] = pd.array(self._shown(name, cells.iloc[:, place]), object)
        ends = [
            end
            for name, column in cells.items()
            if not keep_ends and all(isinstance(cell, Estimate) for cell in column)
            for end in _ENDS.get(name, [])
        ]
        return cells.drop(columns=ends, errors="ignore")

    def _shown(self, name: Any, column: pd.Series) -> list[Any]:
        """Know each number by its value, since its row and its column may have been renamed."""
        known: dict[float, list[_Origin]] = getattr(self, "_origins", None) or {}
        found = [known.get(cell, []) if isinstance(cell, int | float) else [] for cell in column]
        if not all(found) and name in _ENDS and set(_ENDS[name]) <= set(self.columns):
            return self._by_names(name, column)
        # Several numbers may be equal. Those meant share a column, and may still have their names.
        shared = set.intersection(*({each.column for each in origins} for origins in found))
        shown = []
        for (label, cell), origins in zip(column.items(), found, strict=True):
            origins = [each for each in origins if each.column in shared] or origins
            origins = [each for each in origins if each.column in (name, label)] or origins
            origins = [each for each in origins if each.row in (name, label)] or origins
            shown.append(origins[0].shown if len(origins) == 1 else cell)
        return shown

    def _by_names(self, name: Any, column: pd.Series) -> list[Any]:
        """Find intervals in a table that was scaled or joined, and so has only its names."""
        lows, highs = (self[end] for end in _ENDS[name])
        return [
            Estimate(value, low, high, method="") if _is_interval(value, low, high) else value
            for value, low, high in zip(column, lows, highs, strict=True)
        ]


def _is_interval(value: float, low: float, high: float) -> bool:
    """Ends that a user has rounded would give false margins, so they do not count."""
    is_rounded = all(math.isclose(x, float(f"{x:.9g}"), rel_tol=1e-14) for x in (low, high))
    return low <= value <= high and not is_rounded
