"""The experiments on deduction that notebooks 08 to 11 share."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import msresearch as ms
from msresearch.runs.results._wording import LOGIC_WORDS as LOGIC_WORDS
from msresearch.study import Study

ALL_LOGICS = ["single", "pair", "frontier", "full"]
LOGIC_COLORS = {"single": "#999999", "pair": "#56b4e9", "frontier": "#222222", "full": "#8e4585"}

# A guess at each threshold, from a pilot run. It only centres the densities that are sampled.
# The measured thresholds are in the register, as lattice.deduction.LOGIC.density.
GUESSES = {"single": 0.2033, "pair": 0.2494, "frontier": 0.2521, "full": 0.2521}

_SHORTEST_DISTANCE = 32  # Survival over less than this depends on the start.


def patched_square(side: int, density: float, patch_radius: int = 1) -> ms.Ensemble:
    """Give a square of independent mines, with a patch free of them about its centre."""
    level = ms.Level(rows=side, cols=side, density=density)
    return ms.Ensemble(level, start=(side // 2, side // 2), placement=ms.Independent(patch_radius))


def opened_square(density: float) -> ms.Ensemble:
    """Give a square of side 256 with a fixed number of mines, and an opening in its centre."""
    level = ms.Level(rows=256, cols=256, density=density)
    return ms.Ensemble(level, first_click="opening", start=(128, 128))


def rectangle_to_cross(width: int, length: int, density: float) -> ms.Ensemble:
    """Give a rectangle of independent mines, with a strip to its left that is free of them."""
    strip = width // 2
    level = ms.Level(rows=width, cols=strip + 1 + length, density=density)
    return ms.Ensemble(level, start=(width // 2, 0), placement=ms.Independent(patch=strip))


def chance_of_crossing(run: ms.Run) -> ms.Estimate:
    """Estimate how often a run's one metric, a reach, gets to the right edge."""
    (metric,) = run.metrics
    return run[metric].probability(low=run.ensemble.level.cols - 1)


def crossing_points(
    study: Study,
    metric: str,
    guess: float,
    sides: dict[int, int],
    step: float = 0.16,
    steps: int = 5,
) -> pd.DataFrame:
    """Tabulate the chance that deduction crosses a square, by `side` and `density`.

    `sides` gives each side's number of boards. There are `steps` densities about the guess. They
    lie closer together on larger squares, where the chance changes faster.
    """
    squares = [
        rectangle_to_cross(side, side, density)
        for side in sides
        for density in guess + step * _about_zero(steps) * side**-0.75
    ]
    runs = study.sweep(squares, [sides[each.level.rows] for each in squares], metric)
    points = runs.points(chance_of_crossing)
    return points.assign(side=points.rows)


def survival_runs(
    study: Study, logic: str, guess: float, radius: int = 1024, patch_radius: int = 1, n: int = 5000
) -> ms.Sweep:
    """Sample how far deduction reaches from the centre of a square, at five densities."""
    densities = guess + _about_zero(5) * 0.07 * radius**-0.75
    squares = [patched_square(2 * radius + 1, density, patch_radius) for density in densities]
    return ms.Sweep([study.sample(each, n, f"reach:{logic}") for each in squares])


def doubling_points(runs: ms.Sweep) -> pd.DataFrame:
    """Tabulate the share of games that reach twice a `distance`, of those that reach it once."""
    rows = []
    for run in runs:
        (metric,) = run.metrics
        level, distance = run.ensemble.level, _SHORTEST_DISTANCE
        while 2 * distance <= level.rows // 2 and distance <= run[metric].quantile(1):
            share = run.where({metric: (distance, None)})[metric].probability(low=2 * distance)
            rows.append({"density": level.density, "distance": distance, "estimate": share})
            distance *= 2
    return pd.DataFrame(rows, columns=["density", "distance", "estimate"])


def density_scan(study: Study) -> ms.Sweep:
    """Sample whether each logic finishes an `opened_square`, and how many mines it proves."""
    percents = [*range(4, 18), *np.arange(18, 28, 0.5), *range(28, 35, 2)]
    metrics = [f"{name}:{logic}" for logic in ALL_LOGICS for name in ["no_guess", "progress"]]
    return study.sweep([opened_square(each / 100) for each in percents], 3000, metrics)


def _about_zero(count: int) -> NDArray[np.int64]:
    return np.arange(count) - count // 2
