"""Distributions: the share of boards at each value of a metric, or the sums of a vector."""

from __future__ import annotations

import abc
import bisect
import functools
import html
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd

from msresearch.core._checks import as_bounds, as_float, as_int
from msresearch.core.dealing._ensemble import EnsembleLike
from msresearch.runs.results._display import Displayed, shown
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import (
    FEW_FOR_A_SHAPE,
    KURTOSIS,
    MANY_FOR_A_MEAN,
    SKEWNESS,
    UNBOUNDED,
    Interval,
    Shape,
    mean_interval,
    proportion_interval,
    shape_of,
    share_at_next_value,
    student,
    variance_interval,
    weighted_mean,
)
from msresearch.runs.results._source import Result, Source, stated
from msresearch.runs.results._wording import words_for

_MANY = 10**8  # From here on, the plain large-sample interval of a variance agrees to 7 digits.


class Column(NamedTuple):
    """What is known of a metric's values before any board is measured."""

    code: str = ""  # How a call of `sample` asks for it.
    is_share: bool | None = None  # Whether it is always 0 or 1; None to judge by the values seen.
    most: int | None = None  # If its boards may be undecided: they then lie from 0 to this.
    is_signed: bool = False  # Whether it may be below 0, even if no such value was seen.
    is_uniform: bool = False  # Whether it has a meaning only as a mean over uniform boards.
    is_by_name: bool = False  # Whether its code is just the name of a built-in metric.
    has_own_name: bool = False  # Whether a user named it, so that the name tells us nothing.


class Quantile(int):
    """A whole number that also has the attributes of its `estimate`, such as low and high."""

    _of: Shares
    _share: float

    @functools.cached_property
    def estimate(self) -> Estimate:
        """This number with its 95% interval, to print, compare or cite."""
        return self._of._quantile_estimate(self._share, int(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in {*Estimate.__dataclass_fields__, *dir(Estimate)}:
            raise AttributeError(f"a quantile has no attribute {name!r}")
        return getattr(self.estimate, name)


class Shares(Result, abc.ABC):
    """The share of boards at each value of a metric."""

    def __init__(self, name: str, source: Source) -> None:
        self.name, self.source = name, source
        self.exact, self.undecided = source.method == "exact", 0
        self._words = words_for(name)

    @property
    def n(self) -> int:
        """The number of boards, or of what `unit` names."""
        return self.source.n or 0

    @abc.abstractmethod
    def mean(self) -> Estimate:
        """Estimate the mean."""

    @abc.abstractmethod
    def std(self) -> Estimate:
        """Estimate the standard deviation."""

    @abc.abstractmethod
    def probability(self, low: float | None = None, high: float | None = None) -> Estimate:
        """Estimate the share of boards from `low` to `high`, both included."""

    @abc.abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """List each value seen, with its probability and the 95% interval in low and high."""

    def var(self) -> Estimate:
        """Estimate the variance, which is the square of `std()`.

        Returns
        -------
        Estimate
            The variance, with its 95% interval. That of a sample divides by n - 1.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(f"{ms.load('expert')['bbbv'].var():.0f}")
        378
        """
        return self._estimate("var()", f"the variance of {self._words.subject}", *self._variance())

    def skewness(self) -> Estimate:
        """Estimate the skewness: the third central moment over the cube of the spread.

        Returns
        -------
        Estimate
            It is above 0 if the high tail is the longer. A sample needs at least 1,000 boards.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(f"{ms.load('expert')['bbbv'].skewness():.2f}")
        0.1...
        """
        return self._shape(SKEWNESS)

    def kurtosis(self) -> Estimate:
        """Estimate the excess kurtosis: the fourth central moment over the squared variance.

        The 3 of a normal curve is taken off.

        Returns
        -------
        Estimate
            It is 0 for a normal curve. A sample needs at least 1,000 boards.
        """
        return self._shape(KURTOSIS)

    @overload
    def quantile(self, q: float) -> Quantile: ...
    @overload
    def quantile(self, q: Iterable[float]) -> list[Quantile]: ...
    def quantile(self, q: float | Iterable[float]) -> Quantile | list[Quantile]:
        """Find the lowest value that at least a share `q` of the decided boards do not exceed.

        Parameters
        ----------
        q
            A share from 0 to 1, or several, for a list of results.

        Returns
        -------
        int
            Its attribute `estimate` adds the 95% interval.

        Examples
        --------
        >>> import msresearch as ms
        >>> ms.load("expert")["bbbv"].quantile([0.025, 0.975])
        [137, 213]
        """
        if isinstance(q, Iterable) and not isinstance(q, str):
            return [self.quantile(as_float(each, "q")) for each in q]
        share = as_float(q, "q", 0, 1)
        found = Quantile(self._value_at(share))
        found._of, found._share = self, share
        return found

    def median(self) -> Quantile:
        """Find the quantile at one half.

        Returns
        -------
        int
            Its attribute `estimate` adds the 95% interval.
        """
        return self.quantile(0.5)

    @abc.abstractmethod
    def _shape(self, shape: Shape) -> Estimate:
        """Estimate the skewness or the kurtosis."""

    @abc.abstractmethod
    def _value_at(self, share: float) -> int:
        """Find a quantile."""

    @abc.abstractmethod
    def _values(self) -> list[int]:
        """List the values seen, in rising order."""

    @abc.abstractmethod
    def _share_up_to(self, value: float) -> Interval:
        """Bound the share of boards that do not exceed a value."""

    def _variance(self) -> tuple[float, float, float]:
        square = self.std() ** 2
        return square.value, square.low, square.high

    def _quantile_estimate(self, share: float, value: int) -> Estimate:
        """The interval holds the values that the intervals of the cumulative shares allow."""
        values: list[float] = [-math.inf, *self._values(), math.inf]
        low, high = (
            values[bisect.bisect_left(values[:-1], share, key=lambda x: self._share_up_to(x)[end])]
            for end in (1, 0)
        )
        words = {0: "lowest value", 0.5: "median", 1: "highest value"}.get(share)
        name = f"the {words or f'{share:g} quantile'} of {self._words.subject}"
        call = f"quantile({int(share) if share.is_integer() else share})"
        return self._estimate(call, name, value, min(low, value), max(high, value))

    def _probability(self, least: float, most: float, *numbers: float) -> Estimate:
        low, high = (None if math.isinf(end) else end for end in (least, most))
        call = f"probability(low={low}, high={high})"
        if least == math.inf or most == -math.inf:
            call = f"probability(low=float('{least}'), high=float('{most}'))"
        name = f"the share of boards with {self._words.between(least, most)}"
        return self._estimate(call, name, *numbers)

    def _estimate(self, call: str, name: str, *numbers: float) -> Estimate:
        value, low, high = numbers
        if self.exact:
            low = high = value
        return Estimate(value, low, high, name=name, source=self.source._then(f".{call}"))


class Distribution(Shares, Displayed):
    """How many boards have each value of one metric. Runs give these.

    Parameters
    ----------
    name
        The metric.
    counts
        A dict or a Series, from each value to its number of boards.
    ensemble, seed, file
        Where the boards came from. In place of an ensemble, any words can label them.
    exact
        Whether every layout was counted, rather than a sample.
    undecided
        Boards that passed the solver's work limit. They are in `n` but not in `counts`, and
        intervals widen to cover any value that they might have.

    Examples
    --------
    >>> import msresearch as ms
    >>> d = ms.sample("expert", 100_000, seed=1)["bbbv"]
    >>> d.median()
    173
    >>> print(d.probability(high=60))
    0 [0, 3.7e-05]
    """

    def __init__(
        self,
        name: str,
        counts: Mapping[int, int],
        *,
        ensemble: EnsembleLike | None = None,
        seed: int | None = None,
        exact: bool = False,
        undecided: int = 0,
        file: str | os.PathLike[str] | None = None,
        _source: Source | None = None,
        _column: Column = Column(),  # noqa: B008
    ) -> None:
        if not hasattr(counts, "items"):
            raise TypeError(
                f"counts must map each value to its number of boards, not be a "
                f"{type(counts).__name__}; collections.Counter(values) makes such a mapping"
            )
        self._counts: dict[int, int] = {}
        pairs = [(as_int(x, "a value", None), as_int(k, "a count")) for x, k in counts.items()]
        for value, count in sorted(pair for pair in pairs if pair[1]):
            self._counts[value] = self._counts.get(value, 0) + count
        self._decided, undecided = sum(self._counts.values()), as_int(undecided, "undecided")
        if not self._decided + undecided:
            raise ValueError(f"the distribution of {name} is empty: it needs at least one board")
        if exact and undecided:
            raise ValueError("a distribution with undecided boards cannot be exact")
        method = "exact" if exact else "sampled"
        source = _source or stated(ensemble, file, method=method, seed=seed)
        n, caveat = self._decided + undecided, _caveat(source, undecided)
        super().__init__(name, replace(source, n=n, caveat=caveat))
        self.undecided, self._words = undecided, words_for(name, not _column.has_own_name)
        looks_like_share = bool(self._counts) and self._counts.keys() <= {0, 1}
        self._is_share = looks_like_share if _column.is_share is None else _column.is_share
        self._most = 1 if self._is_share else _column.most
        self._is_signed = _column.is_signed or min(self._counts, default=0) < 0

    @property
    def counts(self) -> pd.Series:
        """The number of boards, by value."""
        values = pd.Index(list(self._counts), dtype="int64", name=self.name)
        kind = "int64" if self.n < 2**63 else object
        return pd.Series(list(self._counts.values()), values, kind, name="count")

    def to_frame(self) -> pd.DataFrame:
        """List each value seen: its probability, the 95% interval in low and high, its count.

        Returns
        -------
        pandas.DataFrame
            One row per value: probability, low, high and count.
        """
        rows = [(self._per_board(k), *self._share_interval(k), k) for k in self._counts.values()]
        return pd.DataFrame(rows, self.counts.index, ["probability", "low", "high", "count"])

    def mean(self) -> Estimate:
        """Estimate the mean. A metric of 0 and 1 gets a proportion's interval.

        Returns
        -------
        Estimate
            The mean, with its 95% interval.
        """
        total, unknown = self._sum(1), self.undecided
        if self._is_share:
            low, high = self._share_interval(total)
        elif unknown and self._most is None:
            low, high = UNBOUNDED
        else:
            low, high = self._mean_interval(0)[0], self._mean_interval(self._most or 0)[1]
            if self.n < MANY_FOR_A_MEAN and not self._is_signed:
                low = max(low, 0.0)
        return self._estimate("mean()", self._words.mean, self._per_board(total), low, high)

    def std(self) -> Estimate:
        """Estimate the standard deviation, with an interval that assumes no shape.

        Returns
        -------
        Estimate
            The standard deviation, with its 95% interval.
        """
        name = f"the standard deviation of {self._words.subject}"
        return self._estimate("std()", name, *map(math.sqrt, self._variance()))

    def probability(self, low: float | None = None, high: float | None = None) -> Estimate:
        """Estimate the share of boards in a range.

        Parameters
        ----------
        low, high
            The ends, both included. Leave one out for no end on that side.

        Returns
        -------
        Estimate
            The share, whose interval holds even if no board was seen.

        Examples
        --------
        >>> import msresearch as ms
        >>> print(ms.load("expert")["bbbv"].probability(high=150))
        0.115522 [0.115502, 0.115542]
        """
        least, most = as_bounds(low, high)
        hits = sum(count for value, count in self._counts.items() if least <= value <= most)
        return self._probability(least, most, self._per_board(hits), *self._share_interval(hits))

    def _mean_interval(self, stand_in: int) -> Interval:
        """Bound the mean, as if every undecided board had one value."""
        total, squares, cubes = (self._sum(k) + self.undecided * stand_in**k for k in (1, 2, 3))
        return mean_interval(total, squares, cubes, self.n)

    def _variance(self) -> tuple[float, float, float]:
        variance, low, high = self._variance_of_decided()
        if self.undecided:  # They add no spread at the mean, and at most that of the whole range.
            low *= self._decided / self.n
            high += (self._most or math.inf) ** 2 * self.undecided / self.n
        return variance, low, high

    def _variance_of_decided(self) -> tuple[float, float, float]:
        n, total = self._decided, self._sum(1)
        if n < 2 and not self.exact:
            return math.nan, 0.0, math.inf
        second, fourth = (
            Fraction(sum(k * (n * x - total) ** p for x, k in self._counts.items()), n ** (p + 1))
            for p in (2, 4)
        )
        if self.exact:
            return float(second), float(second), float(second)
        variance = float(second * n / (n - 1))
        ends = variance_interval(variance, float(fourth / second**2), n) if second else (0.0, 0.0)
        if share := share_at_next_value(total, self._sum(2), n):
            spreads = [p * (1 - p) for p in (*share, min(max(share[0], 0.5), share[1]))]
            spreads += [variance] if self._is_share or n >= 30 else [variance, *ends]
            return variance, min(spreads), max(spreads)
        if n >= _MANY:
            margin = student(n) * math.sqrt(float(fourth - second**2 * (n - 3) / (n - 1)) / n)
            return variance, max(variance - margin, 0), variance + margin
        high = ends[1]
        if n < MANY_FOR_A_MEAN:  # A variance is the mean of squares, which have a long tail.
            counts = np.array(list(self._counts.values()))
            squares = np.array([(n * x - total) ** 2 / (n * (n - 1)) for x in self._counts])
            high = max(high, weighted_mean(squares, counts)[2])
        return variance, min(ends[0], variance), high

    def _shape(self, shape: Shape) -> Estimate:
        if len(self._counts) < 2:
            raise ValueError(f"{self.name} does not vary on these boards: it has no {shape.words}")
        if self.n < FEW_FOR_A_SHAPE and not self.exact:
            raise ValueError(
                f"{self.n:,} boards are too few for the {shape.words} of {self.name}, which hangs "
                f"on rare boards in a tail; sample at least {FEW_FOR_A_SHAPE:,}"
            )
        counts = np.array(list(self._counts.values()), float)
        value, low, high = shape_of(shape, np.array(list(self._counts)), counts)
        if self.undecided:  # One board far out could move it by any amount.
            low, high = UNBOUNDED
        name = f"the {shape.words} of {self._words.subject}"
        return self._estimate(f"{shape.call}()", name, value, low, high)

    def _value_at(self, share: float) -> int:
        wanted = Fraction(str(share)) * self._decided  # As written: 0.1 is not quite a tenth.
        for value, count in self._counts.items():
            if (wanted := wanted - count) <= 0:
                return value
        raise ValueError(f"{self.name} has no quantile: every board is undecided")

    def _values(self) -> list[int]:
        return list(self._counts)

    def _share_up_to(self, value: float) -> Interval:
        return self._share_interval(sum(k for x, k in self._counts.items() if x <= value))

    def _sum(self, power: int) -> int:
        return sum(count * value**power for value, count in self._counts.items())

    def _per_board(self, total: int) -> float:
        return total / self._decided if self._decided else math.nan

    def _share_interval(self, hits: int) -> Interval:
        if self.exact:
            return hits / self.n, hits / self.n
        most = hits + self.undecided
        return proportion_interval(hits, self.n)[0], proportion_interval(most, self.n)[1]

    def _summary(self) -> dict[str, Any]:
        """Give this metric's row in the display of a run or a sweep."""
        mean, std = shown(self.mean()), shown(self.std())
        summary: dict[str, Any] = {"mean [95%]": " ".join(mean), "std": std[0]}
        if self._counts:
            summary |= dict(zip(["min", "median", "max"], self.quantile([0, 0.5, 1]), strict=True))
        return summary | ({"undecided": self.undecided} if self.undecided else {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        return self.name, self.source, *self._counts.items()

    def _title(self) -> str:
        return f"Distribution of {self.name} ({self.source.caption})"

    def _table(self) -> pd.DataFrame:
        rows = {"mean": shown(self.mean()), "std": shown(self.std())}
        if self._counts:
            low, median, high = self.quantile([0, 0.5, 1])
            rows["min"] = str(low), ""
            rows["median"] = str(median), f"[{median.low}, {median.high}]"
            rows["max"] = str(high), ""
        table = pd.DataFrame(rows, ["value", "95% interval"]).T
        return table[["value"]] if self.exact else table


@dataclass(frozen=True, repr=False)
class Tally(Result):
    """The sums of a metric that gives a vector of integers per board, such as openings by size.

    Parameters
    ----------
    name, n
        The metric, and the number of boards.
    sums, squares
        For each bin, the sum over boards, and the sum of squares that gives its interval.
    undecided
        Boards that passed the solver's work limit. They add nothing to the sums, and since they
        could add any amount, the intervals then have no upper end.
    source
        Where the boards came from.

    Examples
    --------
    >>> import msresearch as ms
    >>> sizes = ms.sample("expert", 1000, seed=1, metrics="opening_sizes")["opening_sizes"]
    >>> round(sizes.mean(0).value)  # Openings of a single zero, per board.
    3
    """

    name: str
    sums: tuple[int, ...]
    squares: tuple[int, ...]
    n: int = 0  # Without a default, the property of `Result` would stand in its way.
    undecided: int = 0
    source: Source = field(default=Source(), compare=False, kw_only=True)
    _column: Column = field(default=Column(), compare=False, kw_only=True)

    def mean(self, bin: int) -> Estimate:
        """Estimate the mean of one bin, per decided board.

        Parameters
        ----------
        bin
            Its number, from 0.

        Returns
        -------
        Estimate
            The mean, with its 95% interval.
        """
        bin = as_int(bin, "bin", 0, len(self.sums) - 1)
        name = f"{words_for(self.name, not self._column.has_own_name).mean} (bin {bin})"
        caveat = _caveat(self.source, self.undecided)
        source = self.source._then(f".mean({bin})", n=self.n, caveat=caveat)
        return Estimate(*self._numbers(self.sums[bin], self.squares[bin]), name=name, source=source)

    def to_frame(self) -> pd.DataFrame:
        """List each bin's total, and its mean per decided board with a 95% interval.

        Returns
        -------
        pandas.DataFrame
            One row per bin: total, mean, low and high.
        """
        pairs = list(zip(self.sums, self.squares, strict=True))
        rows = {pair: (pair[0], *self._numbers(*pair)) for pair in set(pairs)}
        columns = ["total", "mean", "low", "high"]
        return pd.DataFrame([rows[pair] for pair in pairs], columns=columns).rename_axis("bin")

    def _numbers(self, total: int, squares: int) -> tuple[float, float, float]:
        if total == squares and self.n > 1:  # Each board added 0 or 1: the mean is a proportion.
            low, high = proportion_interval(total, self.n)
        else:
            low, high = mean_interval(total, squares, None, self.n)
        if self.n < MANY_FOR_A_MEAN and total >= 0 and not self._column.is_signed:
            low = max(low, 0.0)
        decided = self.n - self.undecided
        return total / decided if decided else math.nan, low, math.inf if self.undecided else high

    def _title(self) -> str:
        undecided = f", {self.undecided:,} undecided" if self.undecided else ""
        return f"Tally of {self.name} (n = {self.n:,}{undecided})"

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._title())}</p>{self.to_frame().to_html(max_rows=30)}"


def _caveat(source: Source, undecided: int) -> str:
    return "; ".join(filter(None, [source.caveat, f"{undecided:,} undecided" if undecided else ""]))
