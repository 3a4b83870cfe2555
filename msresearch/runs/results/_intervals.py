"""The 95% intervals of counted boards. Sums are Python's integers: n·Σx² soon passes int64."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy  # It imports scipy.special on first use, which keeps loading quick.
from numpy.typing import NDArray

from msresearch.core._boards import Integers

TAIL = 0.025  # On each side of a 95% interval.
Z = 1.959963984540054  # The normal quantile that leaves that tail.

Interval = tuple[float, float]
Floats = NDArray[np.float64]

UNBOUNDED = -math.inf, math.inf
_FEW = 30  # So few boards can keep to two values by chance, though the metric varies widely.
MANY_FOR_A_MEAN = 1000  # From here on, the interval of a mean does not allow for skewness.
_SLIGHT_LEAN = 0.05  # A mean with less skewness moves the ends by under 4% of the margin.
FEW_FOR_A_SHAPE = 1000  # With fewer boards, a long tail can go unseen, and no interval knows it.


def student(n: int) -> float:
    """Give the number of standard errors that a 95% interval from n observations needs."""
    return float(scipy.special.stdtrit(n - 1, 1 - TAIL))


def proportion_interval(hits: int, n: int) -> Interval:
    """Bound a proportion so that coverage is at least 95% for any truth, at 0 hits too.

    References
    ----------
    Clopper and Pearson (1934), Biometrika 26, 404–413.
    """
    low = scipy.special.betaincinv(hits, n - hits + 1, TAIL) if hits else 0.0
    high = scipy.special.betaincinv(hits + 1, n - hits, 1 - TAIL) if hits < n else 1.0
    return float(low), float(high)


def share_at_next_value(total: int, squares: int, n: int) -> Interval | None:
    """If only one value and perhaps the next were seen, bound the share of boards at the next.

    Such counts are a proportion in disguise, for which a large-sample interval is too narrow.
    """
    least, above = divmod(total, n)
    if squares != n * least**2 + above * (2 * least + 1):  # The least that these sums allow.
        return None
    return proportion_interval(above, n)


def mean_margins(error: float, skewness: float, n: int) -> Interval:
    """Give the ends of a mean's interval, as signed distances from it.

    A small sample that misses a long tail has both too low a mean and too low a standard error.
    So Student's quantiles go through the inverse of Hall's cubic, which removes that skewness.

    References
    ----------
    Hall (1992), Journal of the Royal Statistical Society B 54, 221–228.
    """
    quantile, lean = student(n), skewness / math.sqrt(n)
    if n >= MANY_FOR_A_MEAN or abs(lean) < _SLIGHT_LEAN:
        return -quantile * error, quantile * error

    def distance(t: float) -> float:
        return 3 * error / lean * (1 - math.cbrt(1 + lean * (t - lean / 6)))

    return distance(quantile), distance(-quantile)


def mean_interval(total: int, squares: int, cubes: int | None, n: int) -> Interval:
    """Bound a mean, from the sums of x, x² and x³. A tally keeps no sum of x³."""
    if n < 2:
        return UNBOUNDED
    spread = n * squares - total * total
    error = math.sqrt(spread / (n * n * (n - 1)))
    if cubes is None:
        # Its skewness is only assumed, so that may widen the interval but never narrow it.
        below = mean_margins(error, 0, n)[0]
        above = max(-below, mean_margins(error, _skewness_of_counts(total, spread, n), n)[1])
    else:
        third = n * n * cubes - 3 * n * total * squares + 2 * total**3
        below, above = mean_margins(error, third / spread**1.5 if spread else 0, n)
    plain = total / n + below, total / n + above
    if not (share := share_at_next_value(total, squares, n)):
        return plain
    least, above = divmod(total, n)
    # With one value seen, a board not yet seen may lie on either side of it, but not below 0.
    low, high = least - share[1] if least and not above else least + share[0], least + share[1]
    return (min(low, plain[0]), max(high, plain[1])) if least and n < _FEW else (low, high)


def _skewness_of_counts(total: int, spread: int, n: int) -> float:
    """Give the skewness of a negative binomial with this mean and variance, if it is above 0."""
    if total <= 0 or not spread:
        return 0
    mean, deviation = total / n, math.sqrt(spread) / n
    most = math.sqrt(n)  # No n values are more skewed than this.
    return min(max(2 * deviation / mean - 1 / deviation, 0), most)


def weighted_mean(values: Floats, counts: NDArray[Any]) -> tuple[float, float, float]:
    """Give the mean of real numbers, each seen `counts` times, and its interval."""
    n = int(counts.sum())
    mean = float(np.average(values, weights=counts))
    if n < 2:
        return mean, *UNBOUNDED
    least, most = float(values.min()), float(values.max())
    if least == most:  # As in mean_interval: a board not yet seen may lie on either side.
        margin = proportion_interval(0, n)[1] * max(abs(least), 1)
        return least, least - margin, least + margin
    variance = float(np.average((values - mean) ** 2, weights=counts))
    skewness = float(np.average(((values - mean) / math.sqrt(variance)) ** 3, weights=counts))
    below, above = mean_margins(math.sqrt(variance / (n - 1)), skewness, n)
    if not np.isin(values, [least, most]).all():
        return mean, mean + below, mean + above
    shares = proportion_interval(int(counts[values == most].sum()), n)  # A proportion in disguise.
    low, high = (least + share * (most - least) for share in shares)
    if n < _FEW:
        return mean, min(low, mean + below), max(high, mean + above)
    return mean, low, high


def variance_interval(variance: float, kurtosis: float, n: int) -> Interval:
    """Bound a variance on the log scale, by a method that assumes no shape.

    It follows Bonett (2006), Computational Statistics & Data Analysis 50, 775–782, but takes
    the plain kurtosis, which small samples understate, and makes up for that by Student's quantile.
    """
    if n < 3:
        return 0.0, math.inf
    factor = n / (n - Z)
    margin = student(n) * factor * math.sqrt((kurtosis - (n - 3) / n) / (n - 1))
    return factor * variance * math.exp(-margin), factor * variance * math.exp(min(margin, 700))


def jackknife_margin(
    statistic: Callable[..., Any], features: Floats, counts: NDArray[Any]
) -> float:
    """Give the half-width for a function of some means, by leaving out each observation in turn.

    `features` has one row per mean, and one column for each `counts` equal observations.
    """
    n = int(counts.sum())
    if n < 3:
        return math.inf
    with np.errstate(all="ignore"):
        without = statistic(*(((features @ counts)[:, None] - features) / (n - 1)))
        spread = np.average((without - np.average(without, weights=counts)) ** 2, weights=counts)
    return student(n) * math.sqrt((n - 1) * spread) if np.isfinite(spread) else math.inf


def ratio_interval(top: Any, bottom: Any, correlation: float) -> Interval:
    """Bound the ratio of two estimates, the lower one positive, by Fieller's argument.

    The interval holds each ratio r for which that of `top - r * bottom` holds 0. It is built from
    the estimates' own intervals, so it stays right when either counts something rare.
    """
    if not bottom.low > 0 or math.isinf(top.error + bottom.error):
        return UNBOUNDED

    def end(side: int) -> float:
        own, ratio = abs((top.low, top.high)[side > 0] - top.value), top.value / bottom.value
        for _ in range(1000):
            other = ratio * abs((bottom.high, bottom.low)[side * ratio > 0] - bottom.value)
            margin = math.sqrt(max(own**2 + other**2 - 2 * correlation * own * other, 0))
            ratio = (top.value + side * margin) / bottom.value
        return ratio

    return end(-1), end(1)


def correlation(pairs: Integers, counts: Integers) -> tuple[float, float, float]:
    """Give Pearson's correlation of two rows, with a jackknife interval on Fisher's scale."""
    products, n = _products(pairs, counts), int(counts.sum())
    value = float(np.clip(_pearson(*products @ counts / n), -1, 1))
    if abs(value) > 1 - 1e-12:  # Boards not yet seen may lie off the line.
        low, high = sorted([value, value * (1 - 2 * proportion_interval(0, n)[1])])
    else:
        margin = jackknife_margin(lambda *x: np.arctanh(_pearson(*x)), products, counts)
        low, high = np.tanh(math.atanh(value) + np.array([-margin, margin])).tolist()
    return value, low, high


def ratio(pairs: Integers, counts: Integers, top: Any, bottom: Any) -> tuple[float, float, float]:
    """Give the ratio of two rows' means, and its interval, from the estimates of those means."""
    with np.errstate(all="ignore"):
        pearson = np.nan_to_num(_pearson(*_products(pairs, counts) @ counts / counts.sum()))
    sign = math.copysign(1, bottom.value)
    return top.value / bottom.value, *ratio_interval(top * sign, bottom * sign, float(pearson))


def _products(pairs: Integers, counts: Integers) -> Floats:
    """Give x, y, x², y² and xy, about the means, for each pair of values."""
    x, y = (each - np.average(each, weights=counts) for each in pairs - pairs[:, :1])
    return np.array([x, y, x * x, y * y, x * y])


def _pearson(x: Any, y: Any, xx: Any, yy: Any, xy: Any) -> Any:
    return (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))


def _skewness(first: Any, second: Any, third: Any, _fourth: Any) -> Any:
    return (third - 3 * first * second + 2 * first**3) / (second - first**2) ** 1.5


def _kurtosis(first: Any, second: Any, third: Any, fourth: Any) -> Any:
    central = fourth - 4 * first * third + 6 * first**2 * second - 3 * first**4
    return central / (second - first**2) ** 2 - 3


class Shape(NamedTuple):
    """A statistic of the means of x, x², x³ and x⁴."""

    call: str
    words: str
    of_moments: Callable[..., Any]
    allowance: float  # Margins grow by this over n ** 0.75. It was set by simulating coverage.


SKEWNESS = Shape("skewness", "skewness", _skewness, allowance=12)
KURTOSIS = Shape("kurtosis", "excess kurtosis", _kurtosis, allowance=30)


def shape_of(shape: Shape, values: Integers, counts: Floats) -> tuple[float, float, float]:
    """Give the statistic of values that were each seen `counts` times, and its interval."""
    shifted = (values - values[counts.argmax()]).astype(float)  # Huge values keep their gaps.
    centred = shifted - np.average(shifted, weights=counts)
    powers = np.array([centred**power for power in range(1, 5)])
    value = float(shape.of_moments(*(powers @ counts / counts.sum())))
    below, above = _shape_margins(shape, powers, counts)
    return value, value + below, value + above


def _shape_margins(shape: Shape, powers: Floats, counts: NDArray[Any]) -> Interval:
    """Give the ends of a jackknife interval, as distances from the value.

    A few boards in a tail decide these statistics. So Student's quantile takes Satterthwaite's
    degrees of freedom, and the side of the tail gains the first term of an Edgeworth expansion.
    """
    n = counts.sum()
    if n < 5:
        return UNBOUNDED
    with np.errstate(all="ignore"):
        without = shape.of_moments(*(((powers @ counts)[:, None] - powers) / (n - 1)))
        influence = (n - 1) * (np.average(without, weights=counts) - without)
        second, third, fourth = (np.average(influence**k, weights=counts) for k in (2, 3, 4))
    if not 0 < second < math.inf:
        return UNBOUNDED
    error = math.sqrt(second / (n - 1)) * (1 + shape.allowance / n**0.75)
    freedom = min(n - 1, 2 * n / max(fourth / second**2 - 1, 1e-9))
    quantile = float(scipy.special.stdtrit(freedom, 1 - TAIL))
    lean = float(third / second**1.5 / math.sqrt(n) * (2 * quantile**2 + 1) / 6)
    return -error * (quantile - min(lean, 0)), error * (quantile + max(lean, 0))
