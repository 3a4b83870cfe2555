"""Points: an estimate at each x. Fits and plots read them from a table, a sweep or two lists."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from msresearch.core._checks import as_choice, as_float
from msresearch.core._naming import code_from
from msresearch.runs.results._estimate import Estimate, as_estimate
from msresearch.runs.results._family import ensembles_in
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._run import Run
from msresearch.runs.results._sweep import Sweep, sweep_code

Result = TypeVar("Result")

_NUMBERS = ["value", "low", "high"]
_PLAIN_MEAN = re.compile(
    r"ms\.sample\((?P<ensemble>'[^']*'), (?P<n>[\d_]+), seed=(?P<seed>\d+), "
    r"metrics=(?P<metric>'[^']*')\)\[(?P=metric)\]\.mean\(\)"
)


class Points(NamedTuple):
    """An estimate at each x."""

    x: Floats
    estimates: list[Estimate]
    x_name: str = "x"
    labels: tuple[str, ...] = ()  # If x was given as names; it then counts them from 0.
    table: pd.DataFrame | None = None  # The row of each point, unless they came as two lists.

    @property
    def y(self) -> Floats:
        return np.array([each.value for each in self.estimates], float)

    @property
    def errors(self) -> Floats:
        return np.array([each.error for each in self.estimates])

    @property
    def y_name(self) -> str:
        names = {each.name for each in self.estimates}
        return (names.pop() if len(names) == 1 else "") or "y"

    @property
    def code(self) -> str:
        """Write the two arguments that give these points, or "" if no text can."""
        codes = [each.code for each in self.estimates]
        return self._code_as_sweep() or code_from(codes, f"{self.x.tolist()}, [{', '.join(codes)}]")

    def take(self, places: Any) -> Points:
        """Choose some of the points, by number."""
        return self._replace(
            x=self.x[places],
            estimates=[self.estimates[at] for at in places],
            table=None if self.table is None else self.table.iloc[places],
        )

    def column(self, name: str) -> pd.Series:
        """Give a column of the points' table."""
        if self.table is None:
            raise TypeError(f"a column's name, such as {name!r}, goes with a table of points")
        return _column(self.table, name)

    def _code_as_sweep(self) -> str:
        """Write the short form, a sweep and a metric, if these are its means against density."""
        means = [_PLAIN_MEAN.fullmatch(each.code) for each in self.estimates]
        parts = [mean.groupdict() for mean in means if mean]
        shared = {(part["seed"], part["metric"]) for part in parts}
        if len(parts) < len(means) or len(shared) != 1:
            return ""
        dealt = [ensemble for each in self.estimates for ensemble in ensembles_in(each.ensemble)]
        if [each.level.density for each in dealt] != self.x.tolist():
            return ""
        ((seed, metric),) = shared
        ensembles, sizes = [part["ensemble"] for part in parts], [int(part["n"]) for part in parts]
        return f"{sweep_code(ensembles, sizes, int(seed), f'[{metric}]')}, {metric}"


def takes_a_table(function: Callable[..., Result]) -> Callable[..., Result]:
    """Let a table come first, as in seaborn: `f(table, x="cols")` is `f(x="cols", data=table)`."""

    @functools.wraps(function)
    def with_table_first(*arguments: Any, **options: Any) -> Result:
        if arguments and isinstance(arguments[0], pd.DataFrame):
            return function(*arguments[1:], data=arguments[0], **options)
        return function(*arguments, **options)

    return with_table_first


def as_points(x: Any, y: Any, data: Any = None, *, may_be_named: bool = False) -> Points:
    """Read two columns of a table, a sweep's means against density, or x and its estimates."""
    if data is not None:
        return _from_table(data, x, y, may_be_named)
    if isinstance(x, Sequence) and x and all(isinstance(run, Run) for run in x):
        if not isinstance(y, str) or (y == "estimate" and y not in x[0].metrics):
            raise TypeError("a sweep goes with the name of one of its metrics, such as 'openings'")
        return _from_table(Sweep(x).points(y), "density", "estimate", may_be_named)
    if isinstance(x, str) or isinstance(y, str):
        raise TypeError(
            "give a table of points, such as sweep.points('spans'); or the result of ms.sweep and "
            "a metric's name; or x and an estimate for each"
        )
    places, labels = _as_places(list(x), "each x", may_be_named)
    estimates = [as_estimate(each, "each y") for each in y]
    if len(places) != len(estimates):
        raise ValueError(f"there are {len(places)} values of x, but {len(estimates)} estimates")
    return Points(places, estimates, labels=labels)


def _from_table(table: Any, x: Any, y: Any, may_be_named: bool) -> Points:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"data must be a DataFrame of points, not {type(table).__name__}")
    for argument, name in ("x", x), ("y", y):
        if not isinstance(name, str):
            raise TypeError(
                f"with a table, {argument} names one of its columns, and cannot be {name!r}; give "
                "options by name, as in level=0.5"
            )
    places, labels = _as_places(_column(table, x).tolist(), f"each {x}", may_be_named)
    points = Points(places, _estimates_in(table, y), x, labels, table)
    return points.take(_without_repeated_runs(points))


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns and name in table.index.names:
        return table.index.get_level_values(name).to_series()
    column = table[as_choice(name, "column", [str(each) for each in table.columns])]
    if isinstance(column, pd.DataFrame):
        raise ValueError(f"the table has {column.shape[1]} columns called {name!r}")
    return column


def _as_places(given: list[Any], name: str, may_be_named: bool) -> tuple[Floats, tuple[str, ...]]:
    if may_be_named and any(isinstance(each, str) for each in given):
        labels = tuple(dict.fromkeys(map(str, given)))
        return np.array([labels.index(str(each)) for each in given], float), labels
    return np.array([as_float(each, name) for each in given], float), ()


def _estimates_in(table: pd.DataFrame, name: str) -> list[Estimate]:
    """Read a column of estimates. A table that was saved as text has only their numbers left."""
    has_numbers = name == "estimate" and set(_NUMBERS) <= set(table.columns)
    if has_numbers and all(isinstance(each, str) for each in table.get(name, [])):
        return [_from_numbers(row) for row in table.to_dict("records")]
    estimates = [as_estimate(each, f"each {name}") for each in _column(table, name)]
    if has_numbers:
        numbers = np.reshape([(each.value, each.low, each.high) for each in estimates], (-1, 3))
        if not np.allclose(table[_NUMBERS].to_numpy(float), numbers, 1e-12, 0, equal_nan=True):
            raise ValueError(
                "the columns value, low and high no longer agree with estimate, so it is unclear "
                "which are meant. Put changed estimates in a column of their own, as in "
                "points.assign(percent=100 * points.estimate), and pass y='percent'"
            )
    return estimates


def _from_numbers(row: dict[Any, Any]) -> Estimate:
    value, low, high = (as_float(row[name], f"each {name}") for name in _NUMBERS)
    if not low <= value <= high:
        raise ValueError(
            f"a point's value, {value:g}, lies outside its interval [{low:g}, {high:g}]"
        )
    n, ensemble = row.get("n", pd.NA), row.get("ensemble", pd.NA)
    return Estimate(
        value,
        low,
        high,
        n=None if pd.isna(n) else int(n),
        ensemble="" if pd.isna(ensemble) else str(ensemble),
    )


def _without_repeated_runs(points: Points) -> list[int]:
    """Rounding densities to mine counts can put one run in several rows. Keep the first."""
    first_places: dict[Any, int] = {}
    for at, (x, estimate) in enumerate(zip(points.x, points.estimates, strict=True)):
        is_of_a_run = bool(estimate.ensemble)
        key = (x, estimate, estimate.name, estimate.given, estimate.code) if is_of_a_run else at
        first_places.setdefault(key, at)
    return list(first_places.values())
