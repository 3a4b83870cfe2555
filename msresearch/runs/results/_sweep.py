"""What `sweep` returns, and the tables of points that fits and plots read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd

from msresearch.core._checks import as_choice, as_float
from msresearch.runs.results._display import Displayed, with_blanks
from msresearch.runs.results._estimate import Estimate, as_estimate
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._run import Run
from msresearch.runs.results._source import NO_RULE, Result, SampleCall, Source, combined, distinct
from msresearch.runs.results._tables import describe

_OF_A_RUN = ["ensemble", "rows", "cols", "mines", "density"]
_NUMBERS = ["value", "low", "high"]


class Sweep(Result, Displayed, Sequence[Run]):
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

    @functools.cached_property
    def source(self) -> Source:  # type: ignore[override]
        """Where all the runs came from."""
        sources = [run.source for run in dict.fromkeys(self._runs)]
        return combined(sources, self._code(), _label=f"{len(sources)} ensembles", _is_summary=True)

    def points(self, what: str | Callable[[Run], Estimate]) -> pd.DataFrame:
        """Tabulate one estimate per run, for pandas, seaborn, `ms.fit` and `ms.plot.estimates`.

        Parameters
        ----------
        what
            A metric's name, for its mean; or a function from a run to an estimate. A correlation
            or a ratio needs a sweep that was made with `joint=True`.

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
            if any(what in run._contents.tallies for run in self):
                raise ValueError(
                    f"{what} is a tally, with one mean per bin; run[{what!r}].mean(bin) gives those"
                )
            estimates = [run[what].mean() for run in self]
        elif callable(what):
            estimates = [as_estimate(what(run), "what the function returns") for run in self]
        else:
            raise TypeError(f"give a metric's name, or a function of a run, not {what!r}")
        rows = [
            (*_about(run), run.n, float(each.value), float(each.low), float(each.high), each)
            for run, each in zip(self, estimates, strict=True)
        ]
        return pd.DataFrame(rows, columns=[*_OF_A_RUN, "n", "value", "low", "high", "estimate"])

    def describe(self) -> pd.DataFrame:
        """Tabulate each ensemble and metric, as `Run.describe` does, with n.

        Returns
        -------
        pandas.DataFrame
            One row per ensemble and metric.
        """
        found = [each for run in self for each in run._distributions()]
        if not found:
            raise ValueError("there is nothing to describe: the sweep has only tallies")
        labels = [(str(each.ensemble), each.name) for each in found]
        index = pd.MultiIndex.from_tuples(labels, names=["ensemble", "metric"])
        return describe(found, index, self.source, n=[each.n for each in found])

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
        calls = [run.source._calls[0] for run in self]
        requests = {(call.seed, call.metrics, call.joint) for call in calls}
        if len(requests) == 1 and all(run._contents.is_as_sampled for run in self):
            return sweep_code(calls, *requests.pop())
        return f"ms.Sweep([{', '.join(run.code for run in self)}])"

    def _shared_conditions(self) -> list[str]:
        """List what holds for every run, which the title says. The rest labels each run's rows."""
        of_runs = [_conditions(run) for run in self]
        return [text for first in of_runs[:1] for text in first if all(text in x for x in of_runs)]

    def _title(self) -> str:
        title = f"Sweep of {len(self):,} ensemble{'' if len(self) == 1 else 's'}"
        if shared := self._shared_conditions():
            title += f" (each with {', '.join(shared)})"
        tallies = distinct(f"tally {name}" for run in self for name in run._contents.tallies)
        return "; ".join([title, *tallies])

    def _table(self) -> pd.DataFrame:
        rows, labels, shared = [], [], self._shared_conditions()
        for run in self:
            level = run.ensemble.level
            label = ", ".join([str(level), *(x for x in _conditions(run) if x not in shared)])
            for each in run._distributions():
                rows.append(each._summary())
                labels.append((label, f"{level.density:.2%}", each.name))
        names = ["ensemble", "density", "metric"]
        return with_blanks(rows, pd.MultiIndex.from_tuples(labels, names=names))


def _conditions(run: Run) -> list[str]:
    """List all that a run rests on, except its level."""
    no_rule = NO_RULE if run.ensemble.first_click == "none" else ""
    rules = [f"{name}={value}" for name, value in run.ensemble._rules().items()]
    return list(filter(None, [no_rule, *rules, *run.source._details()]))


def _about(run: Run) -> tuple[Any, ...]:
    level = run.ensemble.level
    return str(run.ensemble), level.rows, level.cols, level.mines, level.density


def sweep_code(calls: Sequence[SampleCall], seed: int, metrics: str, joint: bool = False) -> str:
    """Write the call of `sweep` that stands for several calls of `sample`."""
    ensembles = [call.ensemble._code() for call in calls]
    numbers = [f"{call.n:_}" for call in calls]
    n = numbers[0] if len(set(numbers)) == 1 else f"[{', '.join(numbers)}]"
    options = f"seed={seed}, metrics={metrics}" + (", joint=True" if joint else "")
    return f"ms.sweep([{', '.join(ensembles)}], {n}, {options})"


class Points(NamedTuple):
    """A table of points, as fits and plots read it: an estimate at each x."""

    table: pd.DataFrame
    x: Floats
    estimates: list[Estimate]
    x_name: str
    labels: tuple[str, ...]  # If x was given as names; it then counts them from 0.

    @property
    def sources(self) -> list[Source]:
        return [each.source for each in self.estimates]

    @property
    def y(self) -> Floats:
        return np.array([each.value for each in self.estimates], float)

    @property
    def errors(self) -> Floats:
        return np.array([each.error for each in self.estimates])

    @property
    def y_name(self) -> str:
        names = {each.name for each in self.estimates}
        return (names.pop() if len(names) == 1 else "") or "the curve"

    def take(self, places: Any) -> Points:
        """Choose some of the points, by number."""
        return self._replace(
            x=self.x[places],
            estimates=[self.estimates[at] for at in places],
            table=self.table.iloc[places],
        )

    def column(self, name: str) -> pd.Series:
        """Give a column of the points' table."""
        return _column(self.table, name)


def as_points(table: pd.DataFrame, x: str, y: str, *, may_be_named: bool = False) -> Points:
    """Read two columns of a table: numbers or perhaps names, and an estimate for each."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"points must be a table, not {type(table).__name__}. For a sweep, pass "
            "sweep.points('spans'). For two lists, pass pd.DataFrame({'x': xs, 'estimate': ys}) "
            "and x='x'"
        )
    for argument, name in ("x", x), ("y", y):
        if not isinstance(name, str):
            raise TypeError(
                f"with a table, {argument} names one of its columns, and cannot be {name!r}; give "
                "options by name, as in level=0.5"
            )
    places, labels = _as_places(_column(table, x).tolist(), f"each {x}", may_be_named)
    points = Points(table, places, _estimates_in(table, y), x, labels)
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
        is_of_a_run = bool(estimate.source.label)
        key = (x, estimate, estimate.name, estimate.given, estimate.code) if is_of_a_run else at
        first_places.setdefault(key, at)
    return list(first_places.values())
