"""The threshold of a sharp transition, by finite-size scaling."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from msresearch.core._checks import as_bounds, as_float
from msresearch.fit._bootstrap import Fit, FitError, Solution, Window, fit
from msresearch.fit._checking import check_fittable, check_one_curve
from msresearch.fit._code import fit_code
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._sweep import Points, as_points

_LEAST_SIZES, _LEAST_POINTS = 3, 3
_DEGREE = 3
_FIRST_POWER = 0.75  # The search for 1/ν starts from that of percolation.
_LEAST_POWER, _MOST_POWER = 0.1, 4


def threshold(
    points: pd.DataFrame,
    x: str = "density",
    y: str = "estimate",
    sizes: str | None = None,
    *,
    level: float | None = None,
    drift: float | None = 1.0,
    nu: float | None = None,
    size_range: tuple[float | None, float | None] | None = None,
) -> Fit:
    """Find the x at which a share jumps on an infinite board, from its curves at several sizes.

    All points are fitted at once by Φ(cubic(u) + b / size ** drift), where Φ is the normal
    distribution function and u = (x - threshold) * size ** (1 / ν). Narrower windows drop the
    smallest sizes. Three sizes make only one window, so the interval then covers the whole effect
    of the term b.

    Parameters
    ----------
    points, x, y
        The points, as in `crossing`. Each y is a share.
    sizes
        The column that holds the size of each point. The default is the square root of the number
        of cells.
    level
        The share at the threshold, if theory gives it. Otherwise it is where the curves cross.
    drift
        The power at which the curves of small sizes close in on the limit; None for no such term.
    nu
        The exponent ν, if theory gives it. Otherwise it is fitted.
    size_range
        The least and the greatest size to fit; either may be None. All of those sizes are fitted,
        as the one window, so the interval does not cover the choice of window.

    Returns
    -------
    Fit
        The threshold. Its `nu` and `level` are fits too, or None if they were held fixed.

    Examples
    --------
    >>> import msresearch as ms
    >>> levels = [f"{side}x{side}/{p}%" for side in (32, 64, 128) for p in (8.5, 9, 9.5, 10, 10.5)]
    >>> points = ms.sweep(levels, 3000, seed=1, metrics="spans").points("spans")
    >>> print(f"{ms.fit.threshold(points, level=0.5, nu=4 / 3):.3f}")
    0.096
    """
    curves = as_points(points, x, y)
    size = _sizes_of(curves, sizes)
    if size_range is not None:
        curves, size = _within(size_range, curves, size)
    _check(curves, size)
    level = None if level is None else as_float(level, "level", 1e-6, 1 - 1e-6)
    drift = None if drift is None else as_float(drift, "drift", 0.1, 4)
    nu = None if nu is None else as_float(nu, "nu", 1 / _MOST_POWER, 1 / _LEAST_POWER)
    model = _Scaling(curves, size, level, drift, nu)

    distinct = np.unique(size)
    is_chosen = size_range is not None
    smallest = distinct[:1] if is_chosen else distinct[: len(distinct) - _LEAST_SIZES + 1]
    windows = {f"sizes from {each:g}": np.flatnonzero(size >= each) for each in smallest}
    about = f"the threshold of {curves.y_name}"
    names = {"value": about, "nu": f"the exponent ν at {about}", "level": f"the share at {about}"}
    # With one window, all that the drift term moves counts as error, unless the user chose it.
    other_drift = 1.0 if drift is None else None
    rival = model if is_chosen else _Scaling(curves, size, level, other_drift, nu)
    result = fit(
        curves, model, windows, model.code(is_chosen), names, "by finite-size scaling", rival
    )

    held = [name for name in ("nu", "level") if getattr(model, name) is not None]
    changes: dict[str, Any] = dict.fromkeys(held)
    return dataclasses.replace(result, **changes)


def _sizes_of(points: Points, sizes: str | None) -> Floats:
    if sizes is None:
        column = (points.column("rows") * points.column("cols")) ** 0.5
    elif isinstance(sizes, str):
        column = points.column(sizes)
    else:
        raise TypeError("sizes names a column: pass points.assign(side=sides) and sizes='side'")
    return np.array([as_float(each, "a size", 1) for each in column])


def _within(size_range: Any, points: Points, size: Floats) -> tuple[Points, Floats]:
    if not (isinstance(size_range, tuple | list) and len(size_range) == 2):
        raise TypeError(f"size_range must be a (low, high) pair, not {size_range!r}")
    least, most = as_bounds(*size_range)
    kept = np.flatnonzero((least <= size) & (size <= most))
    return points.take(kept), size[kept]


def _check(points: Points, size: Floats) -> None:
    distinct, counts = np.unique(size, return_counts=True)
    for each in distinct:
        check_one_curve(points.take(np.flatnonzero(size == each)))
    check_fittable(points, _LEAST_SIZES * _LEAST_POINTS)
    if not ((points.y >= 0) & (points.y <= 1)).all() or not (points.errors > 0).all():
        raise ValueError(f"a threshold is fitted to sampled shares; {points.y_name} is not one")
    if len(distinct) < _LEAST_SIZES or counts.min() < _LEAST_POINTS:
        raise FitError(f"a threshold needs {_LEAST_SIZES} sizes, with {_LEAST_POINTS} points each")


class _Scaling:
    """The model: one curve for all sizes, once x is rescaled about the threshold."""

    def __init__(
        self,
        points: Points,
        size: Floats,
        level: float | None,
        drift: float | None,
        nu: float | None,
    ) -> None:
        self.points, self.size, self.errors = points, size, points.errors
        self.level, self.drift, self.nu = level, drift, nu
        # The search works in units in which the largest size is 1, and its x span 1 about 0.
        largest = points.x[size == size.max()]
        self.middle, self.span = largest.mean(), np.ptp(largest)
        self._last_found: dict[int, Floats] = {}  # Each search starts from the last in its window.

    def __call__(self, window: Window, values: Floats) -> Solution:
        at = (self.points.x[window] - self.middle) / self.span
        scale = self.size[window] / self.size.max()
        observed, errors = values[window], self.errors[window]

        def misses(numbers: Floats) -> Floats:
            return np.append(
                (self._curve(numbers, at, scale) - observed) / errors, self._idle(numbers)
            )

        start = self._last_found.pop(len(window), None)
        if start is None:
            start = self._first_guess(at, scale, observed)
        with np.errstate(all="ignore"):
            found = optimize.least_squares(misses, start, method="lm", xtol=1e-12, ftol=1e-12)
        centre, power, height, *_ = found.x
        if not (
            found.success and at.min() < centre < at.max() and _LEAST_POWER < power < _MOST_POWER
        ):
            points = self.points
            raise FitError(
                f"the curves of {points.y_name} do not sharpen about one {points.x_name} from "
                f"{points.x.min():.4g} to {points.x.max():.4g}, or are too noisy to show it"
            )
        self._last_found[len(window)] = found.x
        numbers = [
            self.middle + centre * self.span,
            self.nu or 1 / power,
            self.level or special.ndtr(height),
        ]
        fitted = len(start) - len(self._idle(start))
        return Solution(numbers, chi_square=2 * found.cost, freedom=len(window) - fitted)

    def code(self, window_is_chosen: bool) -> str:
        """Write the call that repeats this fit."""
        sizes = [int(each) if each.is_integer() else each for each in self.size.tolist()]
        options: dict[str, Any] = {}
        if self.level is not None:
            options["level"] = self.level
        if self.drift != 1:
            options["drift"] = self.drift
        if self.nu is not None:
            options["nu"] = self.nu
        if window_is_chosen:
            options["size_range"] = min(sizes), max(sizes)
        return fit_code("threshold", self.points, options, sizes)

    def _curve(self, numbers: Floats, at: Floats, scale: Floats) -> Floats:
        centre, power, height, term, *slopes = numbers
        if self.nu is not None:
            power = 1 / self.nu
        if self.level is not None:
            height = special.ndtri(self.level)
        correction = 0 if self.drift is None else term * (scale.min() / scale) ** self.drift
        return special.ndtr(
            np.polyval([*slopes, height], (at - centre) * scale**power) + correction
        )

    def _idle(self, numbers: Floats) -> list[float]:
        """Give each number that is not in use a miss of its own, which holds it still."""
        _, power, height, term, *_ = numbers
        idle = []
        if self.level is not None:
            idle.append(height)
        if self.drift is None:
            idle.append(term)
        if self.nu is not None:
            idle.append(power - _FIRST_POWER)
        return idle

    def _first_guess(self, at: Floats, scale: Floats, observed: Floats) -> Floats:
        probits = special.ndtri(np.clip(observed, 0.01, 0.99))
        slope, height = np.polyfit(at * scale**_FIRST_POWER, probits, 1)
        return np.array([0, _FIRST_POWER, height, 0, *np.zeros(_DEGREE - 1), slope])
