"""What `sweep` returns, and estimates along an axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd

from msresearch._checks import as_float
from msresearch._naming import code_from
from msresearch.results._description import Description, row_of
from msresearch.results._estimate import Estimate, as_estimate
from msresearch.results._intervals import Floats
from msresearch.results._run import Run
from msresearch.results._source import Source, combined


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

    def means(self, metric: str) -> list[Estimate]:
        """Estimate the mean of a metric in each run.

        Parameters
        ----------
        metric
            Its name.
        """
        if any(metric in run._contents.tallies for run in self):
            raise ValueError(
                f"{metric} is a tally, with one mean per bin; run[{metric!r}].mean(bin) gives those"
            )
        return [run[metric].mean() for run in self]

    def describe(self) -> pd.DataFrame:
        """Tabulate each ensemble and metric, as `Run.describe` does, with n."""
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
        """
        rows = []
        for run in self:
            level = run.ensemble.level
            about = str(run.ensemble), level.rows, level.cols, level.mines, level.density
            for each in run._distributions():
                mean = each.mean()
                numbers = mean.value, mean.low, mean.high, each.std().value, each.undecided
                rows.append((*about, each.name, run.n, run.seed, *numbers))
        columns = "ensemble rows cols mines density metric n seed mean low high std undecided"
        return pd.DataFrame(rows, columns=columns.split())

    def _code(self, *metrics: str) -> str:
        """Write the call that gives these runs again, with all their metrics or with some."""
        requests = {(run.seed, run._metrics_code(metrics)) for run in self}
        is_one_call = len(requests) == 1 and all(run._contents.call for run in self)
        if not is_one_call:
            codes = [run.code for run in self]
            return code_from(codes, f"ms.Sweep([{', '.join(codes)}])")
        ((seed, wanted),) = requests
        ensembles = ", ".join(run.ensemble._code() for run in self)
        sizes = [f"{run.n:_}" for run in self]
        n = sizes[0] if len(set(sizes)) == 1 else f"[{', '.join(sizes)}]"
        return wanted and f"ms.sweep([{ensembles}], {n}, seed={seed}, metrics={wanted})"

    def _title(self) -> str:
        return f"Sweep of {len(self):,} ensembles, {sum(run.n for run in self):,} boards in all"

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        return f"<p>{self._title()}</p>{self.to_frame().to_html(max_rows=12, border=0)}"


class Points(NamedTuple):
    """An estimate at each x. If they are a sweep's means, `runs` and `metric` say so."""

    x: Floats
    estimates: list[Estimate]
    runs: list[Run]
    metric: str

    @property
    def y(self) -> Floats:
        return np.array([each.value for each in self.estimates], float)

    @property
    def errors(self) -> Floats:
        return np.array([each.error for each in self.estimates])

    @property
    def x_name(self) -> str:
        return "density" if self.runs else "x"

    @property
    def y_name(self) -> str:
        names = {each.name for each in self.estimates}
        return (names.pop() if len(names) == 1 else "") or "y"

    @property
    def code(self) -> str:
        """Write the two arguments that give these points, or "" if no text can."""
        codes = [each.code for each in self.estimates]
        if self.runs:
            return code_from(codes, f"{Sweep(self.runs)._code(self.metric)}, {self.metric!r}")
        return code_from(codes, f"{self.x.tolist()}, [{', '.join(codes)}]")

    def take(self, places: Any) -> Points:
        runs = [self.runs[at] for at in places if self.runs]
        return Points(self.x[places], [self.estimates[at] for at in places], runs, self.metric)


def as_points(x: Any, y: Any) -> Points:
    """Check numbers and an estimate for each; or take a sweep's means against density."""
    if isinstance(y, str):
        if not (isinstance(x, Sequence) and x and all(isinstance(run, Run) for run in x)):
            raise TypeError(f"a metric's name, such as {y!r}, goes with the result of ms.sweep")
        runs = list({run.source: run for run in x}.values())  # Rounding can repeat a level.
        densities = np.array([run.ensemble.level.density for run in runs])
        return Points(densities, Sweep(runs).means(y), runs, y)
    places, estimates = [as_float(at, "each x") for at in x], [as_estimate(e, "each y") for e in y]
    if len(places) != len(estimates):
        raise ValueError(f"there are {len(places)} values of x, but {len(estimates)} estimates")
    return Points(np.array(places), estimates, [], "")
