"""The threshold of a sharp transition, by finite-size scaling."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import optimize, special

from msresearch._checks import as_float
from msresearch.fit._bootstrap import Fit, FitError, fit
from msresearch.fit._curves import fittable
from msresearch.results._estimate import Estimate
from msresearch.results._intervals import Floats
from msresearch.results._sweep import Sweep

_LEAST_SIZES, _LEAST_POINTS = 3, 3
_DEGREE = 3


def threshold(
    x: Iterable[float] | Sweep,
    y: Iterable[Estimate] | str,
    sizes: Iterable[float] | None = None,
    *,
    level: float | None = None,
    drift: float | None = 1.0,
) -> Fit:
    """Find the x at which a share jumps on an infinite board, from its curves at several sizes.

    All points are fitted at once by Φ(cubic(u) + b / size ** drift), where Φ is the normal
    distribution function and u = (x - threshold) * size ** (1 / ν). Narrower windows drop the
    smallest sizes. The result's `nu` and `level` are fits too.

    Parameters
    ----------
    x, y
        Numbers, and an independent estimate of a share at each; or a sweep and a metric.
    sizes
        The size of each point, such as the side of its board, which is the default for a sweep.
    level
        The share at the threshold, if theory gives it. Otherwise it is where the curves cross.
    drift
        The power at which the curves of small sizes close in on the limit; None for no such term.

    Examples
    --------
    >>> import msresearch as ms
    >>> levels = [f"{side}x{side}/{p}%" for side in (32, 64, 128) for p in (8.5, 9, 9.5, 10, 10.5)]
    >>> runs = ms.sweep(levels, 3000, seed=1, metrics="spans")
    >>> print(f"{ms.fit.threshold(runs, 'spans', level=0.5):.3f}")
    0.096
    """
    points = fittable(x, y, _LEAST_SIZES * _LEAST_POINTS, sizes=True)
    if sizes is None and not points.runs:
        raise TypeError("sizes is needed, with one for each point, unless x is a sweep")
    sides = [run.ensemble.level.cells**0.5 for run in points.runs] if sizes is None else sizes
    size = np.array([as_float(each, "a size", 1) for each in sides])
    if len(size) != len(points.x):
        raise ValueError(f"there are {len(points.x)} points, but {len(size)} sizes")
    if not ((points.y >= 0) & (points.y <= 1)).all() or not (points.errors > 0).all():
        raise ValueError(f"a threshold is fitted to sampled shares; {points.y_name} is not one")
    level = None if level is None else as_float(level, "level", 1e-6, 1 - 1e-6)
    drift = None if drift is None else as_float(drift, "drift", 0.1, 4)
    distinct, counts = np.unique(size, return_counts=True)
    if len(distinct) < _LEAST_SIZES or counts.min() < _LEAST_POINTS:
        raise FitError(f"a threshold needs {_LEAST_SIZES} sizes, with {_LEAST_POINTS} points each")

    largest = points.x[size == size.max()]
    middle, span, scale = largest.mean(), np.ptp(largest), size / size.max()
    noise = points.errors
    starts: dict[int, Floats] = {}  # Each fit starts from the last one in its window.

    def model(window: Any, values: Floats) -> tuple[list[float], float, int]:
        at, relative = (points.x[window] - middle) / span, scale[window]
        observed, errors = values[window], noise[window]

        def misses(numbers: Floats) -> Floats:
            centre, power, height, term, *slopes = numbers
            u = (at - centre) * relative**power
            height = height if level is None else special.ndtri(level)
            small = term * (relative.min() / relative) ** drift if drift else 0
            curve = special.ndtr(np.polyval([*slopes, height], u) + small)
            # A number that is not in use is held at 0, by a miss of its own.
            unused = [numbers[2] * (level is not None), term * (drift is None)]
            return np.append((curve - observed) / errors, unused)

        probits = special.ndtri(np.clip(observed, 0.01, 0.99))
        line = np.polyfit(at * relative**0.75, probits, 1)
        first = np.array([0, 0.75, line[1], 0, *[0] * (_DEGREE - 1), line[0]])
        with np.errstate(all="ignore"):
            found = optimize.least_squares(
                misses, starts.get(len(window), first), method="lm", xtol=1e-12, ftol=1e-12
            )
        centre, power, height, *_ = starts[len(window)] = found.x
        if not (found.success and at.min() < centre < at.max() and 0.1 < power < 4):
            del starts[len(window)]
            raise FitError(
                f"the curves of {points.y_name} do not sharpen about one {points.x_name} from "
                f"{points.x.min():.4g} to {points.x.max():.4g}, or are too noisy to show it"
            )
        freedom = len(window) - len(first) + (level is not None) + (drift is None)
        return (
            [middle + centre * span, 1 / power, level or special.ndtr(height)],
            2 * found.cost,
            freedom,
        )

    smallest = distinct[: len(distinct) - _LEAST_SIZES + 1]
    windows = {f"sizes from {each:g}": np.flatnonzero(size >= each) for each in smallest}
    options = [f"{[int(x) if x.is_integer() else x for x in size.tolist()]}"] * (sizes is not None)
    options += [f"level={level!r}"] * (level is not None) + [f"drift={drift!r}"] * (drift != 1)
    about = f"the threshold of {points.y_name}"
    names = {"": about, "nu": f"the exponent nu at {about}", "level": f"the share at {about}"}
    result = fit(points, model, windows, f"ms.fit.threshold({', '.join(['{}', *options])})", names)
    return result if level is None else dataclasses.replace(result, level=None)
