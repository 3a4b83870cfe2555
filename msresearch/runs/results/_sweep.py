"""What `sweep` returns, and the tables of points that fits and plots read."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np
import pandas as pd

from msresearch.core._checks import as_choice, as_float
from msresearch.core._naming import code_from
from msresearch.runs.results._estimate import Estimate, as_estimate
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._run import Run
from msresearch.runs.results._source import Source, combined, ensembles_in
from msresearch.runs.results._tables import Description, row_of

_OF_A_RUN = ["ensemble", "rows", "cols", "mines", "density"]
Result = TypeVar("Result")

_NUMBERS = ["value", "low", "high"]
_PLAIN_MEAN = re.compile(
    r"ms\.sample\((?P<ensemble>'[^']*'), (?P<n>[\d_]+), seed=(?P<seed>\d+), "
    r"metrics=(?P<metric>'[^']*')\)\[(?P=metric)\]\.mean\(\)"
)


class Sweep(Sequence[Run]):
    """Runs of several ensembles, in order. `ms.sweep` makes it.

    Parameters
    ----------
    runs
        Any runs, such as some of another sweep's.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep(["9x9/0", "9x9/10"], 100, seed=1)
    >>> runs[0]["bbbv"].median()
    1
    """

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = tuple(runs)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> Sweep: ...
    def __getitem__(self, index: int | slice) -> Run | Sweep:
        return Sweep(self._runs[index]) if isinstance(index, slice) else self._runs[index]

    def __len__(self) -> int:
        return len(self._runs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sweep) and self._runs == other._runs

    def __hash__(self) -> int:
        return hash(self._runs)

    @property
    def source(self) -> Source:
        """The record of where all the runs came from."""
        sources = [run.source for run in dict.fromkeys(self._runs)]
        return Source(**combined(sources, self._code(), ensemble=f"{len(sources)} ensembles"))

    def points(self, what: str | Callable[[Run], Estimate]) -> pd.DataFrame:
        """Tabulate one estimate per run, for pandas, seaborn, `ms.fit` and `ms.plot.estimates`.

        Parameters
        ----------
        what
            A metric's name, for its mean; or a function from a run to an estimate.

        Returns
        -------
        pandas.DataFrame
            One row per run: ensemble, rows, cols, mines, density, n, value, low and high (the 95%
            interval), and estimate. That is the `Estimate` itself, through which a fit knows its
            source. Filter the rows and add columns freely.

        Examples
        --------
        >>> import msresearch as ms
        >>> runs = ms.sweep(["9x9/5", "9x9/10"], 1000, seed=1)
        >>> runs.points(lambda run: run["bbbv"].median())[["ensemble", "n", "value"]]
          ensemble     n  value
        0    9x9/5  1000    5.0
        1   9x9/10  1000   15.0
        """
        if isinstance(what, str):
            estimates = self.means(what)
        elif callable(what):
            estimates = [as_estimate(what(run), "what the function returns") for run in self]
        else:
            raise TypeError(f"give a metric's name, or a function of a run, not {what!r}")
        rows = [
            (*_about(run), run.n, float(each.value), float(each.low), float(each.high), each)
            for run, each in zip(self, estimates, strict=True)
        ]
        return pd.DataFrame(rows, columns=[*_OF_A_RUN, "n", "value", "low", "high", "estimate"])

    def means(self, metric: str) -> list[Estimate]:
        """Estimate the mean of a metric in each run.

        Parameters
        ----------
        metric
            Its name.

        Returns
        -------
        list of Estimate
            In the order of the runs. `points` gives them as a table.
        """
        if any(metric in run._contents.tallies for run in self):
            raise ValueError(
                f"{metric} is a tally, with one mean per bin; run[{metric!r}].mean(bin) gives those"
            )
        return [run[metric].mean() for run in self]

    def describe(self) -> pd.DataFrame:
        """Tabulate each ensemble and metric, as `Run.describe` does, with n.

        Returns
        -------
        pandas.DataFrame
            One row per ensemble and metric.
        """
        rows = [
            {"ensemble": each.ensemble, "metric": each.name, **row_of(each), "n": run.n}
            for run in self
            for each in run._distributions()
        ]
        if not rows:
            raise ValueError("there is nothing to describe: the sweep has only tallies")
        table = Description(rows).set_index(["ensemble", "metric"])
        table.source = Source(**self.source._then(".describe()"))
        return table

    def to_frame(self) -> pd.DataFrame:
        """List one row per ensemble and metric, with the mean's 95% interval in low and high.

        Tallies have no row; each run's own is `run[name].to_frame()`.

        Returns
        -------
        pandas.DataFrame
            The columns are ensemble, rows, cols, mines, density, metric, n, seed, mean, low, high,
            std and undecided.
        """
        rows = []
        for run in self:
            for each in run._distributions():
                mean = each.mean()
                numbers = mean.value, mean.low, mean.high, each.std().value, each.undecided
                rows.append((*_about(run), each.name, run.n, run.seed, *numbers))
        columns = ["metric", "n", "seed", "mean", "low", "high", "std", "undecided"]
        return pd.DataFrame(rows, columns=[*_OF_A_RUN, *columns])

    def _code(self) -> str:
        """Write the call that gives these runs again."""
        requests = {(run.seed, run._metrics_code()) for run in self}
        is_one_call = len(requests) == 1 and all(run._contents.call for run in self)
        if not is_one_call:
            codes = [run.code for run in self]
            return code_from(codes, f"ms.Sweep([{', '.join(codes)}])")
        ((seed, metrics),) = requests
        ensembles = [run.ensemble._code() for run in self]
        return metrics and sweep_code(ensembles, [run.n for run in self], seed, metrics)

    def _title(self) -> str:
        return f"Sweep of {len(self):,} ensembles, {sum(run.n for run in self):,} boards in all"

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        return f"<p>{self._title()}</p>{self.to_frame().to_html(max_rows=12, border=0)}"


def _about(run: Run) -> tuple[Any, ...]:
    level = run.ensemble.level
    return str(run.ensemble), level.rows, level.cols, level.mines, level.density


def sweep_code(ensembles: list[str], sizes: list[int], seed: int, metrics: str) -> str:
    """Write a call of `sweep`, from the code of its ensembles and of its metrics."""
    numbers = [f"{size:_}" for size in sizes]
    n = numbers[0] if len(set(numbers)) == 1 else f"[{', '.join(numbers)}]"
    return f"ms.sweep([{', '.join(ensembles)}], {n}, seed={seed}, metrics={metrics})"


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
