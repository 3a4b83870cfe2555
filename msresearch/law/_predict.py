"""From a level to the mean, spread and skewness of a metric."""

import math

import pandas as pd

from msresearch.core._checks import as_choice
from msresearch.core._level import Level
from msresearch.core._naming import NoCode
from msresearch.core.dealing._ensemble import EnsembleLike, as_uniform_level
from msresearch.exact._means import mean_euler, mean_isolated
from msresearch.law._formula import Formulas, shipped
from msresearch.law._prediction import Fitted, Prediction
from msresearch.runs.results._source import ERROR_RANGE, Source, stated

_SHORTEST_SIDE = 8
_LOWEST_DENSITY, _HIGHEST_DENSITY = 0.09, 0.35
_SMALL_CELLS, _SPARSE_DENSITY = 400, 0.105  # Below these, the law has wider margins.

# Above this density, and below this many openings, some boards may have none. 3BV then piles up
# at the number of safe cells, and no smooth curve follows it.
_CROWDED_DENSITY, _FEW_OPENINGS = 0.215, 7

_OWN_FIT = NoCode("it rests on a table of coefficients that was given to it")


def predict(
    level: EnsembleLike, metric: str = "bbbv", *, coefficients: pd.DataFrame | None = None
) -> Prediction:
    """Give the distribution of 3BV, or of openings, on uniform boards, by a fitted law.

    It samples nothing and compiles nothing. There is no first-click rule.

    Parameters
    ----------
    level
        A `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES. Both sides must be at least 8,
        and the density from 9% to 35%.
    metric
        "bbbv" or "openings".
    coefficients
        A fit of your own, as notebook 06 makes it. By default the published one, data/law.csv.

    Returns
    -------
    Prediction
        It has `mean`, `std`, `skewness`, `probability` and `quantile`. Their intervals are error
        ranges, and not 95% intervals: they cover the misses on levels that the fit never saw.

    Examples
    --------
    >>> import msresearch as ms
    >>> law = ms.predict("24x20/90")
    >>> print(f"{law.mean():.1f} ± {law.std():.1f}", law.quantile([0.025, 0.975]))
    154.7 ± 18.5 [120, 192]
    """
    level = as_uniform_level(level, "predict")
    metric = as_choice(metric, "metric", ("bbbv", "openings"))
    _check_covered(level)
    formulas = shipped() if coefficients is None else Formulas(coefficients)
    regime = _regime_of(level)

    def margin(name: str) -> float:
        quantity = f"margin.{name}.{regime}"
        return formulas.evaluate(quantity, level) if quantity in formulas else math.inf

    holes = _lone_holes(level) * math.exp(formulas.evaluate("holes", level))
    openings = float(mean_euler(level)) + holes
    mean = openings + float(mean_isolated(level)) if metric == "bbbv" else openings
    std = math.sqrt(level.cells * math.exp(formulas.evaluate(f"{metric}.variance", level)))
    skewness = formulas.evaluate(f"{metric}.skewness", level) / math.sqrt(level.cells)
    is_crowded = level.density > _CROWDED_DENSITY and openings < _FEW_OPENINGS

    code = f"ms.predict({str(level)!r}, metric={metric!r})"
    return Prediction(
        metric,
        _source(level, formulas, code if coefficients is None else _OWN_FIT),
        regime=regime,
        mean=Fitted(mean, margin("holes") * (holes + 0.1)),
        std=Fitted(std, margin(f"{metric}.std") * std),
        skewness=Fitted(skewness, margin(f"{metric}.skewness")),
        share_margin=margin(f"{metric}.share"),
        has_shares=metric == "openings" or not is_crowded,
    )


def _check_covered(level: Level) -> None:
    def mines_at(density: float) -> int:
        return Level(rows=level.rows, cols=level.cols, density=density).mines

    if min(level.shape) < _SHORTEST_SIDE:
        cause = f"sides of at least {_SHORTEST_SIDE}"
    elif not mines_at(_LOWEST_DENSITY) <= level.mines <= mines_at(_HIGHEST_DENSITY):
        cause = f"densities from {_LOWEST_DENSITY:.0%} to {_HIGHEST_DENSITY:.0%}"
    else:
        return
    raise ValueError(
        f"the law holds only for {cause}, and not for {level} ({level.density:.2%} mines); "
        f"use ms.sample({str(level)!r}, 1_000_000)"
    )


def _regime_of(level: Level) -> str:
    if level.cells < _SMALL_CELLS:
        return "small"
    return "sparse" if level.density < _SPARSE_DENSITY else "usual"


def _lone_holes(level: Level) -> float:
    """Count, roughly, the holes of one mine: it lies off the border, among 44 safe cells."""
    return (level.cols - 4) * (level.rows - 4) * level.density * (1 - level.density) ** 44


def _source(level: Level, formulas: Formulas, code: str) -> Source:
    n, seed = (round(formulas.evaluate(name, level)) for name in ("boards", "seed"))
    return stated(
        level,
        method="fitted",
        n=n,
        unit="boards of many levels",
        seed=seed,
        code=code,
        interval=ERROR_RANGE,
        how="predicted by a law that was fitted to",
        _draws=frozenset([("the law", seed)]),
    )
