"""What a fit asks of its points: that they are enough, independent, finite and of one curve."""

import numpy as np

from msresearch.core._level import Level
from msresearch.fit._bootstrap import FitError
from msresearch.runs.results._source import curve_of
from msresearch.runs.results._sweep import Points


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
    draws = [(draw, each.given) for each in points.sources for draw in each._streams()]
    if len(set(draws)) < len(draws):
        raise ValueError("some points rest on the same boards, but a fit needs independent ones")
    if not np.isfinite([points.y, points.errors]).all():
        raise FitError(f"some points of {points.y_name} have no value or no finite interval")


def check_one_curve(points: Points) -> None:
    """Refuse points that mix curves, since a jump between two of them can look like a peak."""
    curves = _mixed_curves(points)
    if curves:
        listed = "; ".join(curves[:3] if len(curves) <= 3 else [*curves[:3], "and more"])
        raise ValueError(
            f"the points mix several grids or ways of dealing ({listed}), but one curve is meant: "
            "fit one at a time, as with points.query('cols == 16')"
        )


def _mixed_curves(points: Points) -> list[str]:
    """Name the curves that are mixed. A study of sizes, with one point per grid, mixes none."""
    places, curves, levels = [], [], []
    for x, source in zip(points.x, points.sources, strict=True):
        if source.ensembles:
            places.append(x)
            curves.append(curve_of(source))
            levels.append(source.ensembles[0].level)
    distinct = list(dict.fromkeys(curves))
    is_against_density = all(map(_is_density, places, levels))
    has_one_point_each = len(distinct) == len(curves)
    is_mixed = len(distinct) > 1 and (is_against_density or not has_one_point_each)
    return distinct if is_mixed else []


def _is_density(x: float, level: Level) -> bool:
    """Tell whether x gives a level's mines: as their number, a share or a percentage."""
    return any(abs(x * unit - level.mines) <= 0.5 for unit in (1, level.cells, level.cells / 100))
