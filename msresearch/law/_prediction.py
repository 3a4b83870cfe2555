"""A distribution that is known by its mean, spread and skewness."""

from __future__ import annotations

import bisect
import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from msresearch.core._checks import as_bounds
from msresearch.runs.results._distribution import Shares
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import SKEWNESS, Interval, Shape
from msresearch.runs.results._source import Source

_FAR = 0.001  # A tail that holds less than this share of boards is beyond the law.
_REACH = 8  # Standard deviations from the mean, which is far beyond that.
_STEEPEST = 0.4  # The most that a cumulative share rises, per standard deviation.
_LEAST_SKEWNESS = 1e-4  # The curve's formula divides by it.
_ADVICE = "use ms.sample, or ms.tails"


class Fitted(NamedTuple):
    """A number from the law, and how far off it may be."""

    value: float
    margin: float


class Prediction(Shares):
    """The distribution that `predict` gives. It answers as a sampled `Distribution` does.

    Its shares are those of a Pearson type III curve, which is a shifted gamma distribution.

    Attributes
    ----------
    regime
        Which margins its intervals have: those of "small" boards, below 400 cells; those of
        "sparse" ones, below 10.5% mines; or the "usual" ones.
    has_shares
        False for the 3BV of a small, dense board, where `probability` and `quantile` refuse.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(f"{ms.predict('expert').probability(high=150):.2f}")
    0.12
    """

    def __init__(
        self,
        name: str,
        source: Source,
        *,
        regime: str,
        mean: Fitted,
        std: Fitted,
        skewness: Fitted,
        share_margin: float,
        has_shares: bool,
    ) -> None:
        super().__init__(name, source)
        self.regime = regime
        self._mean, self._std, self._skewness = mean, std, skewness
        self.has_shares = has_shares
        # An error in the mean shifts the whole curve. Only on huge boards is that a large part.
        self._share_margin = share_margin + _STEEPEST * mean.margin / std.value

    def mean(self) -> Estimate:
        """Give the mean, which is exact but for the fitted number of holes.

        Returns
        -------
        Estimate
        """
        return self._fitted("mean()", "mean", self._mean)

    def std(self) -> Estimate:
        """Give the standard deviation.

        Returns
        -------
        Estimate
        """
        return self._fitted("std()", "standard deviation", self._std)

    def probability(self, low: float | None = None, high: float | None = None) -> Estimate:
        """Give the share of boards from `low` to `high`, both included.

        Parameters
        ----------
        low, high
            Either may be left out.

        Returns
        -------
        Estimate
            The share, with the law's margin as its interval. A range that lies in a tail of under
            one board in 1,000 is refused. So are the shares of 3BV on a small, dense board.
        """
        least, most = as_bounds(low, high)
        below = least if math.isinf(least) else math.ceil(least) - 1
        share = self._probability(least, most, *self._share_between(below, most))
        is_far = self._cumulative(most) < _FAR or self._cumulative(below) > 1 - _FAR
        if is_far and share.high:  # A range that holds no value has a share of exactly 0.
            raise ValueError(
                f"{share.name} is too far out for the law, which knows only that it is below "
                f"{np.ceil(1e4 * share.high) / 1e4}; {_ADVICE}"
            )
        return share

    def to_frame(self) -> pd.DataFrame:
        """List each value between the two far tails, with its probability.

        Returns
        -------
        pandas.DataFrame
            One row per value: probability, and its interval in low and high.
        """
        values = pd.RangeIndex(self._value_at(_FAR), self._value_at(1 - _FAR) + 1, name=self.name)
        rows = [self._share_between(value - 1, value) for value in values]
        return pd.DataFrame(rows, values, ["probability", "low", "high"])

    def __repr__(self) -> str:
        numbers = f"mean {self.mean()}, standard deviation {self.std()}"
        return f"Prediction of {self.name} ({self.source.caption})\n{numbers}"

    def _cumulative(self, value: float) -> float:
        """Give the share of boards that do not exceed a value."""
        if not self.has_shares:
            raise ValueError(
                f"boards of {self.ensemble} are so small and dense, with so few openings, that "
                f"the law gives only their mean, spread and skewness; {_ADVICE}"
            )
        if value < 0 or value == math.inf:
            return float(value > 0)
        # A whole number stands for all that rounds to it, and rounding adds 1/12 to the variance.
        std = math.sqrt(self._std.value**2 - 1 / 12)
        z = (math.floor(value) + 0.5 - self._mean.value) / std
        skewness = self._skewness.value * (self._std.value / std) ** 3
        skewness = math.copysign(max(abs(skewness), _LEAST_SKEWNESS), skewness)
        shape = 4 / skewness**2
        of_gamma = special.gammainc if skewness > 0 else special.gammaincc
        return float(of_gamma(shape, max(shape + 2 * z / skewness, 0)))

    def _share_up_to(self, value: float) -> Interval:
        """The margin is widest at one half. A far tail may hold anything up to where it starts."""
        share = self._cumulative(value)
        if value < 0 or value == math.inf:
            return share, share
        trusted = min(max(share, _FAR), 1 - _FAR)
        margin = self._share_margin * math.sqrt(4 * trusted * (1 - trusted))
        low = 0.0 if share < _FAR else max(trusted - margin, 0.0)
        high = 1.0 if share > 1 - _FAR else min(trusted + margin, 1.0)
        return low, high

    def _share_between(self, below: float, most: float) -> tuple[float, float, float]:
        """Give the share of boards above one value and up to another, and its interval."""
        if math.isfinite(most) and math.floor(most) == below:  # No whole number lies between.
            return 0.0, 0.0, 0.0
        first, second = self._share_up_to(below), self._share_up_to(most)
        share = self._cumulative(most) - self._cumulative(below)
        return share, max(second[0] - first[1], 0.0), second[1] - first[0]

    def _value_at(self, share: float) -> int:
        if not _FAR <= share <= 1 - _FAR:
            raise ValueError(
                f"the law gives quantiles from {_FAR} to {1 - _FAR}, not {share}; {_ADVICE}"
            )
        values = self._values()
        return values[bisect.bisect_left(values, share, key=self._cumulative)]

    def _values(self) -> list[int]:
        mean, reach = self._mean.value, _REACH * self._std.value
        return list(range(max(math.floor(mean - reach), 0), math.ceil(mean + reach) + 1))

    def _shape(self, shape: Shape) -> Estimate:
        if shape != SKEWNESS:
            raise ValueError(f"the law has no {shape.words}; use ms.sample")
        return self._fitted("skewness()", "skewness", self._skewness)

    def _fitted(self, call: str, words: str, number: Fitted) -> Estimate:
        value, margin = number
        name = self._words.mean if words == "mean" else f"the {words} of {self._words.subject}"
        return self._estimate(call, name, value, value - margin, value + margin)
