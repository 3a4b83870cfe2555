"""What `sample` returns, and the questions that its counts can answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from msresearch.core._boards import UNDECIDED, Boards, Integers
from msresearch.core._checks import as_integers, as_metric_name
from msresearch.core._naming import code_from
from msresearch.core.dealing._ensemble import Ensemble
from msresearch.runs.results import _intervals
from msresearch.runs.results._display import Displayed, with_blanks
from msresearch.runs.results._distribution import Column, Distribution, Tally
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._rows import (
    RowFunction,
    apply_to_rows,
    as_condition,
    as_reals,
    formula_of,
    keywords,
    reads,
)
from msresearch.runs.results._source import Result, Source
from msresearch.runs.results._tables import describe
from msresearch.runs.results._wording import Words, words_for

TallyName = Literal[
    "opening_sizes", "mine_map", "clue_counts", "deductions", "guess_odds", "progress"
]


class UnknownMetricError(KeyError, ValueError):
    """A run was asked for a metric that it did not count."""

    __str__ = ValueError.__str__


class Table(NamedTuple):
    """Distinct combinations in rising order, as the columns of `values`, and their counts."""

    values: Integers
    counts: Integers


class Extremes(NamedTuple):
    """The first boards to have a metric's lowest and highest value."""

    lowest: int
    lowest_index: int
    highest: int
    highest_index: int


class Sums(NamedTuple):
    """A tally's sums and sums of squares by bin, and the boards left out as undecided."""

    totals: NDArray[Any]  # (2, bins); of Python's integers once int64 might overflow.
    undecided: int


def table_of(values: Integers, weights: Integers) -> Table:
    """Add up the weights of the equal columns of a (metrics, rows) array."""
    order = np.lexsort(values[::-1])
    values = values[:, order]
    firsts = np.flatnonzero(np.r_[True, (values[:, 1:] != values[:, :-1]).any(axis=0)])
    return Table(np.ascontiguousarray(values[:, firsts]), np.add.reduceat(weights[order], firsts))


def metrics_code(columns: Mapping[str, Column]) -> str:
    """Write the `metrics` argument that asks for these columns."""
    codes = {name: column.code for name, column in columns.items()}
    if all(code == repr(name) for name, code in codes.items()):
        return repr(list(codes))
    entries = ", ".join(f"{name!r}: {code}" for name, code in codes.items())
    return code_from(codes.values(), f"{{{entries}}}")


class Contents(NamedTuple):
    """What a run knows of its metrics."""

    columns: dict[str, Column]
    tables: dict[tuple[str, ...], Table]
    tallies: Mapping[str, Sums] = {}
    extremes: Mapping[str, Extremes] = {}
    is_as_sampled: bool = False  # Whether the run is just what a call of `sample` gave.
    withheld: tuple[str, ...] = ()  # Metrics that a condition on the boards made meaningless.


@dataclass(frozen=True, repr=False, eq=False)
class Run(Result, Displayed):
    """The counts of boards 0 to n - 1 of one ensemble under one seed. `ms.sample` makes it.

    `run[metric]` gives a `Distribution`, or a `Tally` for a metric that is a vector.

    Attributes
    ----------
    joint
        Whether combinations of values were counted, or only each metric alone.
    source
        Where the counts came from.

    Examples
    --------
    >>> import msresearch as ms
    >>> run = ms.load("expert")
    >>> print(f"{run.where(openings=(20, None))['bbbv'].probability(high=120):.4g}")
    0.003985
    """

    joint: bool
    source: Source
    _contents: Contents

    @property
    def ensemble(self) -> Ensemble:
        """The ensemble that was sampled."""
        return self.source.ensembles[0]

    @property
    def n(self) -> int:
        """The number of boards."""
        return self.source.n or 0

    @property
    def seed(self) -> int:
        """The seed. One that was drawn fresh is recorded here."""
        return self.source.seed or 0

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the metrics."""
        return tuple(self._contents.columns)

    @property
    def counts(self) -> pd.DataFrame:
        """One column per metric, then "count"; without `joint`, the columns metric, value, count.

        Each row stands for `count` boards. pandas' own `mean` and `corr` ignore that, so use the
        methods of the run. A solver's metric is -1 for boards that passed its work limit.
        """
        tables = self._contents.tables
        if self.joint and tables:
            ((names, table),) = tables.items()
            return pd.DataFrame(np.vstack(table).T, columns=[*names, "count"])
        rows = [(name, *row) for (name,), t in tables.items() for row in np.vstack(t).T.tolist()]
        return pd.DataFrame(rows, columns=["metric", "value", "count"])

    @property
    def extremes(self) -> pd.DataFrame:
        """Each metric's lowest and highest value, and the first index that has it."""
        found = self._contents.extremes
        rows = {name: found[name] for name in self.metrics if name in found}
        return pd.DataFrame(list(rows.values()), list(rows), list(Extremes._fields))

    def lowest(self, metric: str = "bbbv") -> Boards:
        """Deal again the first board with the lowest value of `metric`, a name.

        Returns
        -------
        numpy.ndarray
            The board, true on mines.
        """
        return self._deal(metric, "lowest_index")

    def highest(self, metric: str = "bbbv") -> Boards:
        """Deal again the first board with the highest value of `metric`, a name.

        Returns
        -------
        numpy.ndarray
            The board, true on mines.
        """
        return self._deal(metric, "highest_index")

    def where(self, conditions: Mapping[str, Any] | None = None, /, **more: Any) -> Run:
        """Give the run of those boards that meet every condition.

        It has no tallies, and no `chance` or ceiling, which hold only over all uniform boards.

        Parameters
        ----------
        conditions, **more
            For a metric, one value, a set of values, or (low, high). Both ends are included, and
            either may be None. The dict is for names such as "won:best", which cannot be keywords.

        Returns
        -------
        Run
            Its `n` counts only those boards, and its results name the condition.

        Examples
        --------
        >>> import msresearch as ms
        >>> ms.sample("beginner", 1000, seed=1).where(openings=1, bbbv=(None, 10)).n
        32
        """
        wanted = {}
        for name, given in {**(conditions or {}), **more}.items():
            wanted[name] = as_condition(name, given)
        names, table = self._joint_table(*wanted)
        kept = np.ones(len(table.counts), bool)
        for name, condition in wanted.items():
            kept &= condition.holds(table.values[names.index(name)])
        given = " and ".join(
            condition.in_words(self._words(name)) for name, condition in wanted.items()
        )
        arguments = keywords({name: condition.code() for name, condition in wanted.items()})
        withheld = tuple(name for name in names if self._contents.columns[name].is_uniform)
        return self._subset(names, table, kept, given, f".where({arguments})", withheld)

    def decided(self) -> Run:
        """Give the run of those boards on which no metric passed the solver's work limit.

        Returns
        -------
        Run
            Its `n` counts only those boards.
        """
        names, table = self._joint_table()
        doubtful = [self._contents.columns[name].most is not None for name in names]
        kept = (table.values[doubtful] != UNDECIDED).all(axis=0)
        return self._subset(names, table, kept, "every metric decided", ".decided()")

    def derive(self, **functions: RowFunction) -> Run:
        """Add metrics that are computed from the others, such as a paired difference.

        Parameters
        ----------
        **functions
            By the new metric's name: a function of a DataFrame with one column per metric, which
            gives an integer or a bool for each row from that row alone.

        Returns
        -------
        Run
            The same boards, with the old metrics and the new.

        Examples
        --------
        >>> import msresearch as ms
        >>> run = ms.load("expert", metrics="zini").derive(saved=lambda t: t.bbbv - t.zini)
        >>> round(run["saved"].mean().value)
        55
        """
        run = self
        for name, function in functions.items():
            run = run._with_metric(as_metric_name(name, run.metrics), function)
        return run

    def mean(self, function: RowFunction | str) -> Estimate:
        """Estimate the mean of any real function of a board's metrics.

        Parameters
        ----------
        function
            A function of a DataFrame with one column per metric, which gives a number for each
            row from that row alone; or the name of a metric.

        Returns
        -------
        Estimate
            The mean over boards. For a ratio of two means, use `ratio`.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(f"{ms.load('expert', metrics='zini').mean(lambda t: t.zini / t.bbbv):.3f}")
        0.6...
        """
        if isinstance(function, str):
            return self[function].mean()
        rows, counts = self._rows()
        values = apply_to_rows("the function", function, rows, counts, lambda x: as_reals(x, rows))
        formula = formula_of(function, rows, values, "the function")
        source = self.source._then(f".mean({formula.code})")
        source = replace(source, code=formula.code and source.code)
        numbers = _intervals.weighted_mean(values, counts)
        return Estimate(*numbers, name=f"the mean of {formula.words}", source=source)

    def correlation(self, a: str, b: str) -> Estimate:
        """Estimate Pearson's correlation of two metrics, over boards.

        Parameters
        ----------
        a, b
            The metrics' names.

        Returns
        -------
        Estimate
            The correlation, from -1 to 1.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(f"{ms.load('expert').correlation('bbbv', 'openings'):.3f}")
        -0.168
        """
        pairs = self._pairs(a, b)
        for name, values in zip((a, b), pairs.values, strict=True):
            if values.min() == values.max():
                raise ValueError(
                    f"{name} is the same on all {self.n:,} boards of {self.source.label}, so it "
                    "has no correlation"
                )
        name = f"the correlation of {self._words(a).subject} with {self._words(b).subject}"
        source = self.source._then(f".correlation({a!r}, {b!r})")
        return Estimate(*_intervals.correlation(*pairs), name=name, source=source)

    def ratio(self, a: str, b: str) -> Estimate:
        """Estimate the mean of one metric divided by the mean of another.

        Parameters
        ----------
        a, b
            The metrics' names. The interval is unbounded if the mean of `b` could be 0.

        Returns
        -------
        Estimate
            The ratio. Its interval allows for the correlation of the two metrics.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(f"{ms.load('expert', metrics='zini').ratio('zini', 'bbbv'):.2f}")
        0.68
        """
        pairs, top, bottom = self._pairs(a, b), self[a].mean(), self[b].mean()
        if not bottom.value:
            raise ValueError(f"the mean of {b} is 0 on these {self.n:,} boards: no ratio")
        name = f"the ratio of {top.name} to {bottom.name}"
        source = self.source._then(f".ratio({a!r}, {b!r})")
        return Estimate(*_intervals.ratio(*pairs, top, bottom), name=name, source=source)

    def describe(self) -> pd.DataFrame:
        """Tabulate each metric but the tallies. `describe().to_latex()` is ready for a paper.

        The columns are the mean with its 95% interval in low and high, sd with its own, the
        median, the ends of the central 95% of boards, and the extremes seen.

        Returns
        -------
        pandas.DataFrame
            One row per metric.

        Examples
        --------
        >>> import msresearch as ms
        >>> ms.load("expert").describe().loc[["bbbv"], ["median", "2.5%", "97.5%"]]
                median  2.5%  97.5%
        metric
        bbbv       173   137    213
        """
        found = self._distributions()
        return describe(found, pd.Index([each.name for each in found], name="metric"), self.source)

    @overload
    def __getitem__(self, name: TallyName) -> Tally: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, name: str) -> Distribution: ...
    def __getitem__(self, name: str) -> Distribution | Tally:
        if name in self._contents.withheld:
            raise UnknownMetricError(
                f"{name} has a meaning only over all uniform boards, not over those with "
                f"{self.source.given}; the metric 'won' works on any boards"
            )
        if name not in self.metrics:
            raise UnknownMetricError(f"no metric {name!r}; this run has {', '.join(self.metrics)}")
        column, source = self._contents.columns[name], self._source_of(name)
        if tally := self._contents.tallies.get(name):
            sums, squares = map(tuple, tally.totals.tolist())
            return Tally(
                name, sums, squares, self.n, tally.undecided, source=source, _column=column
            )
        names, table = next(item for item in self._contents.tables.items() if name in item[0])
        values, counts = table_of(table.values[[names.index(name)]], table.counts)
        found = dict(zip(values[0].tolist(), counts.tolist(), strict=True))
        undecided = 0 if column.most is None else found.pop(UNDECIDED, 0)
        return Distribution(name, found, undecided=undecided, _source=source, _column=column)

    def __iter__(self) -> Iterator[str]:
        return iter(self.metrics)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _ipython_key_completions_(self) -> list[str]:
        return list(self.metrics)

    def _key(self) -> tuple[Any, ...]:
        tables = {(key, np.vstack(t).tobytes()) for key, t in self._contents.tables.items()}
        tallies = {self[name] for name in self._contents.tallies}
        return self.source, self.metrics, self.joint, frozenset(tables | tallies)

    def _source_of(self, name: str) -> Source:
        """Say where one metric's counts came from. Sampling it alone gives the same counts."""
        if not self._contents.is_as_sampled:
            return self.source._then(f"[{name!r}]")
        column = self._contents.columns[name]
        metrics = column.code if column.is_by_name else metrics_code({name: column})
        key = column.code if column.is_by_name else repr(name)
        call = self.source._calls[0]._replace(metrics=metrics, joint=True)
        return replace(self.source, code=call.code, _calls=(call,))._then(f"[{key}]")

    def _words(self, name: str) -> Words:
        """Name a metric by what it measures, if it is built in, whatever its column is called."""
        column = self._contents.columns[name]
        return words_for(column.code.strip("'")) if column.is_by_name else words_for(name, False)

    def _distributions(self) -> list[Distribution]:
        return [self[name] for name in self.metrics if name not in self._contents.tallies]

    def _title(self) -> str:
        rule = " (no first-click rule)" if self.ensemble.first_click == "none" else ""
        notes = [self.source.given and f"given {self.source.given}", self.source.caveat]
        notes += [f"tally {name}" for name in self._contents.tallies]
        title = f"Run of {self.n:,} boards of {self.ensemble}{rule}, seed {self.seed}"
        return "; ".join([title, *filter(None, notes)])

    def _table(self) -> pd.DataFrame:
        rows = {each.name: each._summary() for each in self._distributions()}
        return with_blanks(list(rows.values()), list(rows))

    def _deal(self, metric: str, end: str) -> Boards:
        from msresearch.core.dealing._deal import generate

        if metric not in self._contents.extremes:
            raise ValueError(
                f"no record board for {metric!r}, only for {list(self.extremes.index)}; "
                "tallies, derived metrics and the results of where keep none"
            )
        index = getattr(self._contents.extremes[metric], end)
        return generate(self.ensemble, seed=self.seed, offset=index)

    def _joint_table(self, *needed: str) -> tuple[tuple[str, ...], Table]:
        """Give the table of all the metrics, if it holds these and has every board's values."""
        for name in needed:
            if isinstance(found := self[name], Tally):
                raise ValueError(f"{name} is a tally: only its sums are kept, not each board's")
            if found.undecided:
                raise ValueError(
                    f"{name} is undecided on {found.undecided:,} of {self.n:,} boards, so this has "
                    "no sure answer; run.decided() gives the run of the others"
                )
        if len(self._contents.tables) != 1:
            raise ValueError(
                "this needs a joint table of the metrics, but the run counted each one alone; "
                "pass joint=True to ms.sample or ms.sweep"
            )
        return next(iter(self._contents.tables.items()))

    def _rows(self) -> tuple[pd.DataFrame, Integers]:
        """Give each distinct combination of all the metrics, and its number of boards."""
        names = self._joint_table()[0]
        table = self._joint_table(*names)[1]
        return pd.DataFrame(table.values.T, columns=names), table.counts

    def _pairs(self, a: str, b: str) -> Table:
        names, table = self._joint_table(a, b)
        return table_of(table.values[[names.index(a), names.index(b)]], table.counts)

    def _subset(
        self,
        names: tuple[str, ...],
        table: Table,
        kept: Any,
        given: str,
        call: str,
        withheld: tuple[str, ...] = (),
    ) -> Run:
        if not kept.any():
            raise ValueError(f"none of the {self.n:,} boards has {given}")
        table = Table(table.values[:, kept], table.counts[kept])
        if withheld:
            if len(withheld) == len(names):
                raise ValueError(f"{withheld[0]} has a meaning only over all uniform boards")
            table = table_of(table.values[[name not in withheld for name in names]], table.counts)
            names = tuple(name for name in names if name not in withheld)
        given = " and ".join(filter(None, [self.source.given, given]))
        source = self.source._then(call, n=int(table.counts.sum()), given=given)
        columns = {name: self._contents.columns[name] for name in names}
        contents = Contents(columns, {names: table}, withheld=self._contents.withheld + withheld)
        return Run(self.joint, source, contents)

    def _with_metric(self, name: str, function: RowFunction) -> Run:
        rows, counts = self._rows()

        def check(returned: Any) -> Integers:
            return as_integers(returned, name, len(rows), "row of counts", ndim=1)

        values = apply_to_rows(name, function, rows, counts, check)
        formula = formula_of(function, rows, values, f"the derived metric {name!r}").code
        source = self.source._then(f".derive({keywords({name: formula})})")
        columns = self._contents.columns
        uniform = [each for each in rows if columns[each].is_uniform]
        column = Column(
            is_signed=True, is_uniform=reads(function, rows, values, uniform), has_own_name=True
        )
        contents = self._contents._replace(
            columns=columns | {name: column},
            tables={(*rows.columns, name): Table(np.vstack([rows.to_numpy().T, values]), counts)},
            is_as_sampled=False,
        )
        source = replace(source, code=formula and source.code)
        return Run(joint=True, source=source, _contents=contents)
