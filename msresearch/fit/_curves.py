"""Fits of one curve."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from msresearch._checks import as_float
from msresearch.fit._bootstrap import Fit, FitError, fit
from msresearch.results._estimate import Estimate
from msresearch.results._intervals import Floats
from msresearch.results._sweep import Points, Sweep, as_points

_WIDTHS = (12, 9, 7, 5, 4, 3, 2)  # The windows, in points nearest to the answer.
_DEGREE = 3
_CLEAR = 3  # So many standard errors set a point clearly apart from a value.


def crossing(x: Iterable[float] | Sweep, y: Iterable[Estimate] | str, level: float = 0.5) -> Fit:
    """Find the x at which a curve passes a level, by a cubic through the points near it.

    Parameters
    ----------
    x, y
        Numbers, and an independent estimate at each; or a sweep and a metric.
    level
        The value of y to find.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"16x16/{k}" for k in range(16, 40, 2)], 4000, seed=1, metrics="spans")
    >>> print(f"{ms.fit.crossing(runs, 'spans', 0.5):.2f}")
    0.10
    """
    points, level = fittable(x, y, least=2), as_float(level, "level")
    name, excess = f"the {points.x_name} at which {points.y_name} is {level:g}", points.y - level
    sides = np.sign(excess[np.abs(excess) > _CLEAR * points.errors])
    if (changes := np.count_nonzero(np.diff(sides))) != 1:
        span = f"from {points.x[0]:.4g} to {points.x[-1]:.4g}"
        how = f"{changes} times: keep the points around one" if changes else "nowhere"
        raise FitError(f"{span}, {points.y_name} clearly crosses {level:g} {how}")
    last = np.cumsum(excess[:-1] * sides[0]).argmax()  # The last point on the first side.
    call = f"ms.fit.crossing({{}}, {level!r})"
    return _local(points, last + 0.5, 1, lambda curve: (curve - level) * sides[0], call, name)


def peak(x: Iterable[float] | Sweep, y: Iterable[Estimate] | str) -> Fit:
    """Find the x at which a curve is highest, by a cubic through the points near it.

    Parameters
    ----------
    x, y
        Numbers, and an independent estimate at each; or a sweep and a metric.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"30x16/{mines}" for mines in range(60, 130, 5)], 10**5, seed=1)
    >>> print(f"{ms.fit.peak(runs, 'openings'):.2f}")
    0.20
    """
    points = fittable(x, y, least=3)
    top = int(points.y.argmax())
    lower = points.y[top] - points.y > _CLEAR * np.hypot(points.errors, points.errors[top])
    if not (lower[:top].any() and lower[top:].any()):
        raise FitError(
            f"{points.y_name} has no clear peak from {points.x[0]:.4g} to {points.x[-1]:.4g}: it "
            f"does not fall on both sides of {points.x[top]:.4g}. Sample a wider range, or more"
        )
    name = f"the {points.x_name} at which {points.y_name} peaks"
    return _local(points, top, 2, Polynomial.deriv, "ms.fit.peak({})", name)


def power_law(x: Iterable[float] | Sweep, y: Iterable[Estimate] | str) -> Fit:
    """Find the power of x that y follows for large x. Narrower windows drop the smallest x.

    Parameters
    ----------
    x, y
        Positive numbers, and an independent, positive estimate at each; or a sweep and a metric.

    Examples
    --------
    >>> import msresearch as ms
    >>> sides = [32, 64, 128, 256]
    >>> runs = ms.sweep([f"{side}x{side}/20%" for side in sides], 100, seed=1)
    >>> round(ms.fit.power_law(sides, runs.means("bbbv")).value, 1)
    2.0
    """
    points = fittable(x, y, least=2)
    relative = points.errors / np.where(points.y > 0, points.y, 1)

    def model(window: Any, values: Floats) -> tuple[list[float], float, int]:
        if not ((values[window] > 0).all() and (points.x[window] > 0).all()):
            raise FitError(f"a power law needs x and {points.y_name} to be above 0")
        log_x, log_y = np.log([points.x[window], values[window]])
        line, *misses = _polynomial(log_x, log_y, relative[window], 1)
        return [line.deriv()(0)], *misses  # type: ignore[return-value]

    count = len(points.x)
    windows = {f"from {points.x[at]:.6g}": np.arange(at, count) for at in range(count - 1)}
    name = f"the power of {points.x_name} that {points.y_name} follows"
    return fit(points, model, windows, "ms.fit.power_law({})", {"": name})


def fittable(x: Any, y: Any, least: int, sizes: Any = None) -> Points:
    """Check that points are enough, independent and finite. Without sizes, sort them by x."""
    points = as_points(x, y)
    if sizes is None:
        points = points.take(np.argsort(points.x, kind="stable"))
        if len(set(points.x)) < len(points.x):
            raise ValueError("two points have the same x: fit one curve at a time")
    if len(points.x) < least:
        raise FitError(f"this fit needs at least {least} points, not {len(points.x)}")
    draws = [(draw, each.given) for each in points.estimates for draw in each._streams()]
    if len(set(draws)) < len(draws):
        raise ValueError("some points rest on the same boards, but a fit needs independent ones")
    if not np.isfinite([points.y, points.errors]).all():
        raise FitError(f"some points of {points.y_name} have no value or no finite interval")
    return points


def _polynomial(x: Floats, y: Floats, errors: Floats, degree: int) -> tuple[Polynomial, float, int]:
    """Fit by weighted least squares. Give chi-square and its degrees of freedom too."""
    # An exact point must not outweigh the others by more than floats can bear.
    errors = np.maximum(errors, 1e-5 * errors.max() or 1e-9 * np.ptp(y) or 1)
    curve = Polynomial.fit(x, y, degree, w=1 / errors)
    return curve, float((((curve(x) - y) / errors) ** 2).sum()), len(x) - degree - 1


def _local(
    points: Points, centre: float, least: int, falling: Callable[..., Any], call: str, name: str
) -> Fit:
    """Find where a function of the fitted curve falls through 0, near the point `centre`."""
    near = np.interp(centre, np.arange(len(points.x)), points.x)
    nearest = np.argsort(np.abs(np.arange(len(points.x)) - centre), kind="stable")[: _WIDTHS[0]]
    points, nearest = points.take(np.sort(nearest)), nearest - nearest.min()
    errors = points.errors

    def model(window: Any, values: Floats) -> tuple[list[float], float, int]:
        degree = min(_DEGREE, len(window) - 1)
        curve, *misses = _polynomial(points.x[window], values[window], errors[window], degree)
        target = falling(curve)
        roots = [x.real for x in target.roots() if not x.imag and points.x[0] <= x <= points.x[-1]]
        if not (roots := [root for root in roots if target.deriv()(root) < 0]):
            raise FitError(f"the points are too noisy to give {name}; sample more boards")
        return [min(roots, key=lambda root: abs(root - near))], *misses  # type: ignore[return-value]

    widths = [min(width, len(nearest)) for width in _WIDTHS if width > least]
    windows = {f"{width} points": np.sort(nearest[:width]) for width in widths}
    return fit(points, model, windows, call, {"": name})
