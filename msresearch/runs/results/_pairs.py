"""Statistics of two metrics of the same boards, from the counts of their pairs of values."""

import math
from typing import Any

import numpy as np

from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import (
    Floats,
    jackknife_margin,
    proportion_interval,
    ratio_interval,
)
from msresearch.runs.results._tables import Table


def correlation(pairs: Table) -> tuple[float, float, float]:
    """Give Pearson's correlation, with a jackknife interval on Fisher's scale."""
    products, n = _products(pairs), int(pairs.counts.sum())
    value = float(np.clip(_pearson(*products @ pairs.counts / n), -1, 1))
    if abs(value) > 1 - 1e-12:  # Boards not yet seen may lie off the line.
        low, high = sorted([value, value * (1 - 2 * proportion_interval(0, n)[1])])
    else:
        margin = jackknife_margin(lambda *x: np.arctanh(_pearson(*x)), products, pairs.counts)
        low, high = np.tanh(math.atanh(value) + np.array([-margin, margin])).tolist()
    return value, low, high


def ratio(pairs: Table, top: Estimate, bottom: Estimate) -> tuple[float, float, float]:
    """Give the ratio of the two means, with its interval."""
    with np.errstate(all="ignore"):
        pearson = np.nan_to_num(_pearson(*_products(pairs) @ pairs.counts / pairs.counts.sum()))
    sign = math.copysign(1, bottom.value)
    return top.value / bottom.value, *ratio_interval(top * sign, bottom * sign, float(pearson))


def _products(pairs: Table) -> Floats:
    """Give x, y, x², y² and xy, about the means, for each pair of values."""
    shifted = pairs.values - pairs.values[:, :1]
    x, y = (each - np.average(each, weights=pairs.counts) for each in shifted)
    return np.array([x, y, x * x, y * y, x * y])


def _pearson(x: Any, y: Any, xx: Any, yy: Any, xy: Any) -> Any:
    return (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))
