"""Fits of one curve."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from msresearch.core._checks import as_float
from msresearch.fit._bootstrap import Fit, FitError, Solution, Window, fit
from msresearch.fit._checking import as_curve
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._sweep import Points, Sweep, as_points, takes_a_table

_WIDTHS = (12, 9, 7, 5, 4, 3, 2)  # The windows, in points nearest to the answer.
_DEGREE = 3
_CLEAR = 3  # So many standard errors set a point clearly apart from a value.


@takes_a_table
def crossing(
    x: Iterable[float] | Sweep | str = "density",
    y: Iterable[Estimate] | str = "estimate",
    level: float = 0.5,
    *,
    data: pd.DataFrame | None = None,
) -> Fit:
    """Find the x at which a curve passes a level, by a cubic through the points near it.

    Parameters
    ----------
    data
        A table of points, from `Sweep.points`. It may also come first: `crossing(points)`.
    x, y
        Two of its columns. Without a table: a sweep and a metric, or numbers and an independent
        estimate at each.
    level
        The value of y to find.

    Returns
    -------
    Fit
        The x, with its 95% interval.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"16x16/{k}" for k in range(16, 40, 2)], 4000, seed=1, metrics="spans")
    >>> print(f"{ms.fit.crossing(runs.points('spans'), level=0.5):.2f}")
    0.10
    """
    points = as_curve(as_points(x, y, data), least=2)
    level = as_float(level, "level")
    excess = points.y - level
    sides = np.sign(excess[np.abs(excess) > _CLEAR * points.errors])
    changes = np.count_nonzero(np.diff(sides))
    if changes != 1:
        span = f"from {points.x[0]:.4g} to {points.x[-1]:.4g}"
        how = f"{changes} times: keep the points around one" if changes else "nowhere"
        raise FitError(f"{span}, {points.y_name} clearly crosses {level:g} {how}")
    last_on_first_side = np.cumsum(excess[:-1] * sides[0]).argmax()
    return _local(
        points,
        centre=last_on_first_side + 0.5,
        least_degree=1,
        falling=lambda curve: (curve - level) * sides[0],
        call=f"ms.fit.crossing({{}}, {level!r})",
        name=f"the {points.x_name} at which {points.y_name} is {level:g}",
    )


@takes_a_table
def peak(
    x: Iterable[float] | Sweep | str = "density",
    y: Iterable[Estimate] | str = "estimate",
    *,
    data: pd.DataFrame | None = None,
) -> Fit:
    """Find the x at which a curve is highest, by a cubic through the points near it.

    Parameters
    ----------
    data, x, y
        The points, as in `crossing`.

    Returns
    -------
    Fit
        The x, with its 95% interval.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"30x16/{mines}" for mines in range(60, 130, 5)], 10**5, seed=1)
    >>> print(f"{ms.fit.peak(runs.points('openings')):.2f}")
    0.20
    """
    points = as_curve(as_points(x, y, data), least=3)
    top = int(points.y.argmax())
    lower = points.y[top] - points.y > _CLEAR * np.hypot(points.errors, points.errors[top])
    if not (lower[:top].any() and lower[top:].any()):
        raise FitError(
            f"{points.y_name} has no clear peak from {points.x[0]:.4g} to {points.x[-1]:.4g}: it "
            f"does not fall on both sides of {points.x[top]:.4g}. Sample a wider range, or more"
        )
    return _local(
        points,
        centre=top,
        least_degree=2,
        falling=Polynomial.deriv,
        call="ms.fit.peak({})",
        name=f"the {points.x_name} at which {points.y_name} peaks",
    )


@takes_a_table
def power_law(
    x: Iterable[float] | Sweep | str = "density",
    y: Iterable[Estimate] | str = "estimate",
    *,
    data: pd.DataFrame | None = None,
) -> Fit:
    """Find the power of x that y follows for large x. Narrower windows drop the smallest x.

    Parameters
    ----------
    data, x, y
        The points, as in `crossing`. Both x and y must be positive.

    Returns
    -------
    Fit
        The power, with its 95% interval.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"{side}x{side}/20%" for side in (32, 64, 128, 256)], 100, seed=1)
    >>> round(ms.fit.power_law(runs.points("bbbv"), x="cols").value, 1)
    2.0
    """
    points = as_curve(as_points(x, y, data), least=2)
    relative_errors = points.errors / np.where(points.y > 0, points.y, 1)

    def model(window: Window, values: Floats) -> Solution:
        if not ((values[window] > 0).all() and (points.x[window] > 0).all()):
            raise FitError(f"a power law needs x and {points.y_name} to be above 0")
        log_x, log_y = np.log([points.x[window], values[window]])
        line, chi_square = _polynomial(log_x, log_y, relative_errors[window], degree=1)
        return Solution([line.deriv()(0)], chi_square, freedom=len(window) - 2)

    count = len(points.x)
    windows = {f"from {points.x[at]:.6g}": np.arange(at, count) for at in range(count - 1)}
    name = f"the power of {points.x_name} that {points.y_name} follows"
    return fit(points, model, windows, "ms.fit.power_law({})", {"value": name})


@takes_a_table
def logarithm(
    x: Iterable[float] | Sweep | str = "density",
    y: Iterable[Estimate] | str = "estimate",
    *,
    drift: float | None = 1.0,
    data: pd.DataFrame | None = None,
) -> Fit:
    """Find how much y grows per unit of ln x, for large x. Narrower windows drop the smallest x.

    The points are fitted by a + b ln x + c / x ** drift.

    Parameters
    ----------
    data, x, y
        The points, as in `crossing`. Each x must be positive.
    drift
        The power at which the correction for small x dies away; None for no such term.

    Returns
    -------
    Fit
        The coefficient b, with its 95% interval.

    Examples
    --------
    >>> import math, msresearch as ms
    >>> x = [4, 8, 16, 32, 64]
    >>> heights = [2 * math.log(each) + 3 / each for each in x]
    >>> round(ms.fit.logarithm(x, [ms.Estimate(y, y - 0.01, y + 0.01) for y in heights]).value, 6)
    2.0
    """
    drift = None if drift is None else as_float(drift, "drift", 0.1, 4)
    unknowns = 2 if drift is None else 3
    points = as_curve(as_points(x, y, data), least=unknowns + 1)
    if not (points.x > 0).all():
        raise FitError(f"a logarithm needs {points.x_name} to be above 0")
    terms = [np.log(points.x), np.ones_like(points.x)]
    if drift is not None:
        terms.append((points.x[0] / points.x) ** drift)
    errors = _bearable(points.errors, points.y)
    weighted_terms = np.transpose(terms) / errors[:, None]

    def model(window: Window, values: Floats) -> Solution:
        design, wanted = weighted_terms[window], (values / errors)[window]
        numbers = np.linalg.lstsq(design, wanted, rcond=None)[0]
        chi_square = float(((design @ numbers - wanted) ** 2).sum())
        return Solution([numbers[0]], chi_square, freedom=len(window) - unknowns)

    count = len(points.x)
    windows = {f"from {points.x[at]:.6g}": np.arange(at, count) for at in range(count - unknowns)}
    name = f"the growth of {points.y_name} per unit of ln {points.x_name}"
    return fit(points, model, windows, f"ms.fit.logarithm({{}}, drift={drift!r})", {"value": name})


def _bearable(errors: Floats, y: Floats) -> Floats:
    """Keep an exact point from outweighing the others by more than floats can bear."""
    return np.maximum(errors, 1e-5 * errors.max() or 1e-9 * np.ptp(y) or 1)


def _polynomial(x: Floats, y: Floats, errors: Floats, degree: int) -> tuple[Polynomial, float]:
    """Fit by weighted least squares. Give chi-square too."""
    errors = _bearable(errors, y)
    curve = Polynomial.fit(x, y, degree, w=1 / errors)
    return curve, float((((curve(x) - y) / errors) ** 2).sum())


def _local(
    points: Points,
    centre: float,
    least_degree: int,
    falling: Callable[[Polynomial], Polynomial],
    call: str,
    name: str,
) -> Fit:
    """Find where a function of the fitted curve falls through 0, near the point `centre`."""
    numbers = np.arange(len(points.x))
    near = np.interp(centre, numbers, points.x)
    nearest = np.argsort(np.abs(numbers - centre), kind="stable")[: _WIDTHS[0]]
    points = points.take(np.sort(nearest))
    nearest = nearest - nearest.min()
    errors = points.errors

    def model(window: Window, values: Floats) -> Solution:
        degree = min(_DEGREE, len(window) - 1)
        curve, chi_square = _polynomial(points.x[window], values[window], errors[window], degree)
        target = falling(curve)
        roots = [root.real for root in map(complex, target.roots()) if not root.imag]
        roots = [x for x in roots if points.x[0] <= x <= points.x[-1] and target.deriv()(x) < 0]
        if not roots:
            raise FitError(f"the points are too noisy to give {name}; sample more boards")
        root = min(roots, key=lambda root: abs(root - near))
        return Solution([root], chi_square, freedom=len(window) - degree - 1)

    widths = [min(width, len(nearest)) for width in _WIDTHS if width > least_degree]
    windows = {f"{width} points": np.sort(nearest[:width]) for width in widths}
    return fit(points, model, windows, call, {"value": name})
