"""What `tails` returns: probabilities from weighted visits, with intervals between chains."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from msresearch.core._boards import Boards, Integers
from msresearch.core._checks import as_bounds, as_int
from msresearch.core._level import Level
from msresearch.runs.results._distribution import Shares
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import Floats, Interval, Shape, jackknife_margin, student
from msresearch.runs.results._source import stated

MIN_CROSSINGS = 8  # With this many, a chain's burn-in lasts half a crossing or more.


def bounds_of(level: Level, metric: str) -> tuple[int, int]:
    """Bound a metric. Zeros of different openings are at least two rows or columns apart."""
    safe, spaced = level.cells - level.mines, (level.rows + 1) // 2 * ((level.cols + 1) // 2)
    return (1, safe) if metric == "bbbv" else (0, min(safe, spaced))


class Tails(Shares):
    """The distribution of a metric from `low` to `high`. The end bins hold all beyond them too.

    `ms.tails` makes it. It answers the same questions as a `Distribution`.

    Attributes
    ----------
    level, low, high, seed, chains, steps
        What was asked for. A seed that was drawn fresh is recorded here.
    n
        The steps of all chains. One step's board is much like the next, so this is no sample size.
    reached
        The lowest and highest bin that any chain visited.
    crossings
        For each chain, how often it went from one end of the range to the other.
    mixed
        Whether every chain crossed often enough. If not, every estimate is refused.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(ms.load("expert", kind="tails").probability(high=60))
    3.320e-13 [3.293e-13, 3.347e-13]
    """

    def __init__(
        self,
        plan: Any,
        values: Integers,
        halvings: Floats,
        visits: Integers,
        crossings: Sequence[int],
        witnesses: Mapping[int, Boards],
        file: Path | None,
    ) -> None:
        """Take the visits by [chain, value], each of which weighs 2 ** halvings[value]."""
        self.level = plan.ensemble.level
        self.low, self.high, self.steps = plan.low, plan.high, plan.steps
        self.chains, self.crossings = len(visits), tuple(crossings)
        self.mixed = min(crossings) >= MIN_CROSSINGS
        options = f"seed={plan.seed}, chains={self.chains}, steps={self.steps:_}"
        if plan.metric != "bbbv":
            options += f", metric={plan.metric!r}"
        source = stated(
            plan.ensemble,
            file,
            n=self.chains * self.steps,
            seed=plan.seed,
            code=f"ms.tails({plan.ensemble._code()}, low={self.low}, high={self.high}, {options})",
            unit="correlated steps",
            how=f"estimated by multicanonical sampling, in {self.chains} Markov chains, from",
        )
        super().__init__(plan.metric, source)
        self._visits, self._witnesses, seen = visits, witnesses, visits.any(axis=0)
        self._possible = bounds_of(self.level, plan.metric)
        # The walk may have covered more than was asked for; that joins the end bins.
        self._walked, self._bins = values, np.clip(values, self.low, self.high)
        self.reached = int(self._bins[seen][0]), int(self._bins[seen][-1])
        self._masses = visits * 2.0 ** np.minimum(halvings - halvings[seen].max(), 0)

    @property
    def visits(self) -> pd.Series:
        """The steps that all chains spent in each bin that was visited."""
        visits = pd.Series(self._visits.sum(axis=0), name="visits").groupby(self._bins).sum()
        return visits[visits > 0].rename_axis(self.name)

    def probability(self, low: float | None = None, high: float | None = None) -> Estimate:
        """Estimate the share of boards in a range.

        A question that would split an end bin, or that no chain has evidence on, is refused.

        Parameters
        ----------
        low, high
            The ends, both included. Leave one out for no end on that side.

        Returns
        -------
        Estimate
            The share, with an interval from the spread between chains.
        """
        least, most = as_bounds(low, high)
        self._require_mixed()
        return self._probability(least, most, *self._share(self._select(least, most)))

    def mean(self) -> Estimate:
        """Estimate the mean. The interval covers any values that the end bins may hold.

        Returns
        -------
        Estimate
            The mean, with its 95% interval.
        """
        return self._moment("mean", "mean", lambda mass, first, *_: first / mass)

    def std(self) -> Estimate:
        """Estimate the standard deviation. The interval covers any values in the end bins.

        Returns
        -------
        Estimate
            The standard deviation, with its 95% interval.
        """

        def deviation(mass: Any, first: Any, second: Any, *_: Any) -> Any:
            return np.sqrt(np.maximum(second / mass - (first / mass) ** 2, 0))

        return self._moment("std", "standard deviation", deviation)

    def to_frame(self) -> pd.DataFrame:
        """List each visited bin: its probability, the 95% interval in low and high, its visits.

        Returns
        -------
        pandas.DataFrame
            One row per bin: probability, low, high and visits.
        """
        self._require_mixed()
        visits = self.visits
        shares = [self._share(self._bins == value) for value in visits.index]
        frame = pd.DataFrame(shares, visits.index, ["probability", "low", "high"])
        return frame.assign(visits=visits)

    def witness(self, bbbv: int) -> Boards:
        """Give the first board that a chain met in a bin, which is not a uniform draw.

        Parameters
        ----------
        bbbv
            The bin, whatever the metric. For `low` and `high`, the board may lie beyond it.

        Returns
        -------
        numpy.ndarray
            The board, true on mines.
        """
        value = as_int(bbbv, self.name, self.low, self.high)
        if value not in self._witnesses:
            raise ValueError(f"no chain met a board of {self.ensemble} with {self.name} = {value}")
        return self._witnesses[value].copy()

    def _shape(self, shape: Shape) -> Estimate:
        def statistic(mass: Any, *sums: Any) -> Any:
            return shape.of_moments(*(each / mass for each in sums))

        return self._moment(shape.call, shape.words, statistic)

    def _value_at(self, share: float) -> int:
        self._require_mixed()
        up_to = self._masses.sum(axis=0).cumsum()
        value = int(self._bins[np.searchsorted(up_to, share * up_to[-1])])
        if share == 1 or not self.reached[0] < value < self.reached[1]:
            raise ValueError(f"the quantile {share} is outside the range covered, or in an end bin")
        return value

    def _values(self) -> list[int]:
        return list(range(self.reached[0] + 1, self.reached[1]))

    def _share_up_to(self, value: float) -> Interval:
        return self._share(self._bins <= max(value, self.reached[0]))[1:]

    def _moment(self, call: str, words: str, statistic: Callable[..., Any]) -> Estimate:
        self._require_mixed()
        found = []
        for lowest in self._walked[0], self._possible[0]:
            for highest in self._walked[-1], self._possible[1]:
                values = np.r_[lowest, self._walked[1:-1], highest].astype(float)
                sums = np.array([self._masses @ values**power for power in range(5)])
                margin = jackknife_margin(statistic, sums, np.ones(self.chains, int))
                found.append(float(statistic(*sums.sum(axis=1))) + np.array([0, -margin, margin]))
        numbers = map(float, (found[0][0], np.min(found), np.max(found)))
        name = self._words.mean if call == "mean" else f"the {words} of {self._words.subject}"
        return self._estimate(f"{call}()", name, *numbers)

    def _select(self, least: float, most: float) -> NDArray[np.bool_]:
        """Mark the bins that a question covers, or refuse it."""
        cuts_below, cuts_above = least > self._possible[0], most < self._possible[1]
        refusal = f"low={least}, high={most} is outside the range covered"
        if (cuts_below and not self.low < least <= self.high) or (
            cuts_above and not self.low <= most < self.high
        ):
            raise ValueError(
                f"{refusal}: this run cannot tell apart the values up to {self.low}, or those "
                f"from {self.high} up. Run tails on a wider one"
            )
        inside = (least <= self._bins) & (self._bins <= most)
        unseen = not (self._masses[:, inside].any() and self._masses[:, ~inside].any())
        if unseen and (cuts_below or cuts_above):
            raise ValueError(
                f"{refusal}: the chains, which reached {self.reached[0]} to {self.reached[1]}, "
                "saw no boards inside it or none outside it. There may be none, or the chains "
                "may need more steps"
            )
        return inside

    def _share(self, inside: NDArray[np.bool_]) -> tuple[float, float, float]:
        """Give a share with Student's interval on its log odds, from the spread between chains."""
        hits, misses = self._masses[:, inside].sum(axis=1), self._masses[:, ~inside].sum(axis=1)
        share = float(hits.sum() / (hits.sum() + misses.sum()))
        if not (hits.any() and misses.any()):
            return share, share, share
        error = np.std(hits / hits.mean() - misses / misses.mean(), ddof=1) / math.sqrt(self.chains)
        margin, log_odds = student(self.chains) * error, np.log(hits.sum()) - np.log(misses.sum())
        low, high = np.exp(-np.logaddexp(0, [margin - log_odds, -margin - log_odds])).tolist()
        return share, min(low, share), max(high, share)

    def _require_mixed(self) -> None:
        if not self.mixed:
            raise ValueError(
                f"the chains have not mixed, so they give no estimate: one crossed the range "
                f"{min(self.crossings)} times, and each must do so {MIN_CROSSINGS} times. Use more "
                "steps, or a narrower range"
            )

    def __repr__(self) -> str:
        return (
            f"Tails of {self.name} on {self.ensemble} from {self.low} to {self.high} "
            f"({self.chains} chains of {self.steps:,} steps, seed {self.seed}): "
            f"reached {self.reached[0]} to {self.reached[1]}, "
            f"{'mixed' if self.mixed else 'NOT MIXED'}, "
            f"{min(self.crossings):,} to {max(self.crossings):,} crossings per chain"
        )
