"""What `sweep` returns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, overload

import pandas as pd

from msresearch.core._naming import code_from
from msresearch.runs.results._description import Description, row_of
from msresearch.runs.results._estimate import Estimate, as_estimate
from msresearch.runs.results._run import Run
from msresearch.runs.results._source import Source, combined

_OF_A_RUN = ["ensemble", "rows", "cols", "mines", "density"]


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
