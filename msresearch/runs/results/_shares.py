"""What every distribution answers, whether its boards were counted or weighted."""

from __future__ import annotations

import abc
import bisect
import functools
import math
from collections.abc import Iterable
from typing import Any, overload

import pandas as pd

from msresearch.core._checks import as_float
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import Interval
from msresearch.runs.results._shape import KURTOSIS, SKEWNESS, Shape
from msresearch.runs.results._source import Source


class Quantile(int):
    """A whole number that also has the attributes of its `estimate`, such as low and high."""

    _of: Shares
    _share: float

    @functools.cached_property
    def estimate(self) -> Estimate:
        """This number with its 95% interval, to print, compare or cite."""
        return self._of._quantile_estimate(self._share, int(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in {*Estimate.__dataclass_fields__, "error"}:
            raise AttributeError(f"a quantile has no attribute {name!r}")
        return getattr(self.estimate, name)


class Shares(abc.ABC):
    """The share of boards at each value of a metric."""

    def __init__(self, name: str, source: Source) -> None:
        self.name, self.source = name, source
        self.ensemble, self.seed, self.code = source.ensemble, source.seed, source.code
        self.n: int = source.n or 0
        self.exact, self.undecided = source.method == "exact", 0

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

    def _quantile_estimate(self, share: float, value: int) -> Estimate:
        """The interval holds the values that the intervals of the cumulative shares allow."""
        values: list[float] = [-math.inf, *self._values(), math.inf]
        low, high = (
            values[bisect.bisect_left(values[:-1], share, key=lambda x: self._share_up_to(x)[end])]
            for end in (1, 0)
        )
        words = {0: "lowest value", 0.5: "median", 1: "highest value"}.get(share)
        name = f"the {words or f'{share:g} quantile'} of {self.name}"
        call = f"quantile({int(share) if share.is_integer() else share})"
        return self._estimate(call, name, value, min(low, value), max(high, value))

    def _probability(self, least: float, most: float, *numbers: float) -> Estimate:
        low, high = (None if math.isinf(end) else end for end in (least, most))
        call = f"probability(low={low}, high={high})"
        if least == math.inf or most == -math.inf:
            call = f"probability(low=float('{least}'), high=float('{most}'))"
        name = f"the share of boards with {range_text(self.name, least, most)}"
        return self._estimate(call, name, *numbers)

    def _estimate(self, call: str, name: str, *numbers: float) -> Estimate:
        value, low, high = numbers
        if self.exact:
            low = high = value
        return Estimate(value, low, high, **self.source._then(f".{call}", name=name))


def range_text(metric: str, least: float, most: float) -> str:
    """Write a condition on a metric, whose bounds are included."""
    if least == -math.inf:
        return f"any {metric}" if most == math.inf else f"{metric} at most {most}"
    if most == math.inf:
        return f"{metric} at least {least}"
    return f"{metric} = {least}" if least == most else f"{metric} from {least} to {most}"
