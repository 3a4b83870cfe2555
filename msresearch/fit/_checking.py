"""What a fit asks of its points: that they are enough, independent, finite and of one curve."""

import warnings
from collections import defaultdict

import numpy as np

from msresearch.fit._bootstrap import FitError
from msresearch.results._family import curve_of, ensembles_in
from msresearch.results._points import Points


def as_curve(points: Points, least: int) -> Points:
    """Check that points lie on one curve and can be fitted, and sort them by x."""
    check_one_curve(points)
    if len(set(points.x)) < len(points.x):
        raise ValueError(f"two points have the same {points.x_name}: fit one curve at a time")
    check_fittable(points, least)
    return points.take(np.argsort(points.x, kind="stable"))


def check_fittable(points: Points, least: int) -> None:
    """Check that points are enough, independent and finite."""
    if len(points.x) < least:
        raise FitError(f"this fit needs at least {least} points, not {len(points.x)}")
    draws = [(draw, each.given) for each in points.estimates for draw in each._streams()]
    if len(set(draws)) < len(draws):
        raise ValueError("some points rest on the same boards, but a fit needs independent ones")
    if not np.isfinite([points.y, points.errors]).all():
        raise FitError(f"some points of {points.y_name} have no value or no finite interval")


def check_one_curve(points: Points) -> None:
    """Refuse a table or a sweep that mixes curves. Lists were paired by hand, so they only warn."""
    curves = _mixed_curves(points)
    if not curves:
        return
    listed = "; ".join(curves[:3] if len(curves) <= 3 else [*curves[:3], "and more"])
    problem = f"the points mix several grids or ways of dealing ({listed}), but one curve is meant"
    if points.table is None:
        warnings.warn(problem, stacklevel=5)
    else:
        raise ValueError(f"{problem}: fit one at a time, as with points.query('cols == 16')")


def _mixed_curves(points: Points) -> list[str]:
    """Name the curves that are mixed. A study of sizes, with one point per grid, mixes none."""
    levels = defaultdict(set)
    follows_density = True
    for x, estimate in zip(points.x, points.estimates, strict=True):
        ensembles = ensembles_in(estimate.ensemble)
        if not ensembles:
            return []
        level = ensembles[0].level
        levels[curve_of(estimate.ensemble)].add(level)
        follows_density &= bool(np.isclose(x, [level.density, level.mines]).any())
    has_several_densities = any(len(each) > 1 for each in levels.values())
    is_mixed = len(levels) > 1 and (follows_density or has_several_densities)
    return list(levels) if is_mixed else []
