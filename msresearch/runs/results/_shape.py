"""Skewness and kurtosis, and intervals that allow for how lopsided their errors are."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from msresearch.core._boards import Integers
from msresearch.runs.results._intervals import TAIL, UNBOUNDED, Floats, Interval

FEW_FOR_A_SHAPE = 1000  # With fewer boards, a long tail can go unseen, and no interval knows it.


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
    below, above = _margins(shape, powers, counts)
    return value, value + below, value + above


def _margins(shape: Shape, powers: Floats, counts: NDArray[Any]) -> Interval:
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
