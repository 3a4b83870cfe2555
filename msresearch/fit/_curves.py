"""Fits of one curve."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from msresearch.core._checks import as_float
from msresearch.fit._bootstrap import Fit, FitError, Solution, Window, fit
from msresearch.fit._checking import as_curve
from msresearch.fit._code import fit_code
from msresearch.runs.results._intervals import Floats
from msresearch.runs.results._sweep import Points, as_points

_WIDTHS = (12, 9, 7, 5, 4, 3, 2)  # The windows, in points nearest to the answer.
_NEGLIGIBLE = 1e-9
_DEGREE = 3
_CLEAR = 3  # So many standard errors set a point clearly apart from a value.


def crossing(
    points: pd.DataFrame,
    x: str = "density",
    y: str = "estimate",
    level: float = 0.5,
) -> Fit:
    """Find the x at which a curve passes a level, by a cubic through the points near it.

    Parameters
    ----------
    points
        A table of points, such as `Sweep.points` gives.
    x, y
        Two of its columns: numbers, and an independent estimate at each.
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
    curve = as_curve(as_points(points, x, y), least=2)
    level = as_float(level, "level")
    excess = curve.y - level
    sides = np.sign(excess[np.abs(excess) > _CLEAR * curve.errors])
    changes = np.count_nonzero(np.diff(sides))
    if changes != 1:
        span = f"from {curve.x[0]:.4g} to {curve.x[-1]:.4g}"
        how = f"{changes} times: keep the points around one" if changes else "nowhere"
        raise FitError(f"{span}, {curve.y_name} clearly crosses {level:g} {how}")
    last_on_first_side = np.cumsum(excess[:-1] * sides[0]).argmax()
    return _local(
        curve,
        centre=last_on_first_side + 0.5,
        least_degree=1,
        falling=lambda cubic: (cubic - level) * sides[0],
        code=lambda near: fit_code("crossing", near, {"level": level}),
        name=f"the {curve.x_name} at which {curve.y_name} is {level:g}",
    )


def peak(points: pd.DataFrame, x: str = "density", y: str = "estimate") -> Fit:
    """Find the x at which a curve is highest, by a cubic through the points near it.

    Parameters
    ----------
    points, x, y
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
    curve = as_curve(as_points(points, x, y), least=3)
    top = int(curve.y.argmax())
    lower = curve.y[top] - curve.y > _CLEAR * np.hypot(curve.errors, curve.errors[top])
    if not (lower[:top].any() and lower[top:].any()):
        raise FitError(
            f"{curve.y_name} has no clear peak from {curve.x[0]:.4g} to {curve.x[-1]:.4g}: it "
            f"does not fall on both sides of {curve.x[top]:.4g}. Sample a wider range, or more"
        )
    return _local(
        curve,
        centre=top,
        least_degree=2,
        falling=Polynomial.deriv,
        code=lambda near: fit_code("peak", near, {}),
        name=f"the {curve.x_name} at which {curve.y_name} peaks",
    )


def power_law(points: pd.DataFrame, x: str = "density", y: str = "estimate") -> Fit:
    """Find the power of x that y follows for large x. Narrower windows drop the smallest x.

    Parameters
    ----------
    points, x, y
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
    curve = as_curve(as_points(points, x, y), least=2)
    relative_errors = curve.errors / np.where(curve.y > 0, curve.y, 1)

    def model(window: Window, values: Floats) -> Solution:
        if not ((values[window] > 0).all() and (curve.x[window] > 0).all()):
            raise FitError(f"a power law needs x and {curve.y_name} to be above 0")
        log_x, log_y = np.log([curve.x[window], values[window]])
        line, chi_square = _polynomial(log_x, log_y, relative_errors[window], degree=1)
        return Solution([line.deriv()(0)], chi_square, freedom=len(window) - 2)

    count = len(curve.x)
    windows = {f"from {curve.x[at]:.6g}": np.arange(at, count) for at in range(count - 1)}
    name = f"the power of {curve.x_name} that {curve.y_name} follows"
    return fit(
        curve, model, windows, fit_code("power_law", curve, {}), {"value": name}, "by a power law"
    )


def logarithm(
    points: pd.DataFrame,
    x: str = "density",
    y: str = "estimate",
    *,
    drift: float | None = 1.0,
) -> Fit:
    """Find how much y grows per unit of ln x, for large x. Narrower windows drop the smallest x.

    The points are fitted by a + b ln x + c / x ** drift.

    Parameters
    ----------
    points, x, y
        The points, as in `crossing`. Each x must be positive.
    drift
        The power at which the correction for small x dies away; None for no such term.

    Returns
    -------
    Fit
        The coefficient b, with its 95% interval.

    Examples
    --------
    >>> import math, pandas as pd, msresearch as ms
    >>> sides = [4, 8, 16, 32, 64]
    >>> heights = [2 * math.log(side) + 3 / side for side in sides]
    >>> estimates = [ms.Estimate(y, y - 0.01, y + 0.01) for y in heights]
    >>> points = pd.DataFrame({"side": sides, "estimate": estimates})
    >>> round(ms.fit.logarithm(points, x="side").value, 6)
    2.0
    """
    drift = None if drift is None else as_float(drift, "drift", 0.1, 4)
    unknowns = 2 if drift is None else 3
    curve = as_curve(as_points(points, x, y), least=unknowns + 1)
    if not (curve.x > 0).all():
        raise FitError(f"a logarithm needs {curve.x_name} to be above 0")
    terms = [np.log(curve.x), np.ones_like(curve.x)]
    if drift is not None:
        terms.append((curve.x[0] / curve.x) ** drift)
    errors = _bearable(curve.errors, curve.y)
    weighted_terms = np.transpose(terms) / errors[:, None]

    def model(window: Window, values: Floats) -> Solution:
        design, wanted = weighted_terms[window], (values / errors)[window]
        numbers = np.linalg.lstsq(design, wanted, rcond=None)[0]
        chi_square = float(((design @ numbers - wanted) ** 2).sum())
        return Solution([numbers[0]], chi_square, freedom=len(window) - unknowns)

    count = len(curve.x)
    windows = {f"from {curve.x[at]:.6g}": np.arange(at, count) for at in range(count - unknowns)}
    name = f"the growth of {curve.y_name} per unit of ln {curve.x_name}"
    code = fit_code("logarithm", curve, {"drift": drift})
    return fit(curve, model, windows, code, {"value": name}, "by a logarithm")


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
    code: Callable[[Points], str],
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
        # A highest power that is only rounding error would make the roots imprecise.
        target = target.trim(_NEGLIGIBLE * np.abs(target.coef).max())
        roots = [root.real for root in map(complex, target.roots()) if not root.imag]
        roots = [x for x in roots if points.x[0] <= x <= points.x[-1] and target.deriv()(x) < 0]
        if not roots:
            raise FitError(f"the points are too noisy to give {name}; sample more boards")
        root = min(roots, key=lambda root: abs(root - near))
        return Solution([root], chi_square, freedom=len(window) - degree - 1)

    widths = [min(width, len(nearest)) for width in _WIDTHS if width > least_degree]
    windows = {f"{width} points": np.sort(nearest[:width]) for width in widths}
    return fit(points, model, windows, code(points), {"value": name}, "by a local polynomial")
