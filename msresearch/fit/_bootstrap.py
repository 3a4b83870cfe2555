"""What all fits share: the choice of a window of points, and the one bootstrap."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._intervals import TAIL, Floats
from msresearch.runs.results._source import Source, family_text, is_one_curve, pooled
from msresearch.runs.results._sweep import Points

_RESAMPLES = 400
_LEAST_P_VALUE = 0.05  # A window fits if chance alone would leave such misses this often.
_POOR_P_VALUE = 0.001  # Below this, the curve has the wrong form, and the fit is refused.

Window = NDArray[np.intp]  # The numbers of the points that are fitted.


class Solution(NamedTuple):
    """What a model finds in one window."""

    numbers: list[float]
    chi_square: float
    freedom: int


Model = Callable[[Window, Floats], Solution]  # It is given a window, and the y of every point.


class FitError(ValueError):
    """The data cannot give the fit that was asked for."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Fit(Estimate):
    """An estimate from a curve laid through a window of the points.

    The window is one step narrower than the widest that passes a chi-square test at 5%.
    The interval adds in quadrature the noise of the points, from a bootstrap, and `window_shift`.

    Attributes
    ----------
    window_shift
        How far the next wider or the next narrower window moves the value, at most. For a
        threshold that has only one window, how far the term for `drift` moves it.
    windows
        Each window that was tried, with its value and the p-value of its chi-square.
    nu, level
        Of a threshold: the exponent ν, and the value of the curves there; None if held fixed.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"16x16/{k}" for k in range(16, 40, 2)], 4000, seed=1, metrics="spans")
    >>> ms.fit.crossing(runs.points("spans")).window_shift < 0.002
    True
    """

    window_shift: float = field(compare=False)
    windows: pd.DataFrame = field(compare=False)
    nu: Fit | None = field(default=None, compare=False)
    level: Fit | None = field(default=None, compare=False)


def fit(
    points: Points,
    model: Model,
    windows: Mapping[str, Window],
    code: str,
    names: Mapping[str, str],
    how: str,
    rival: Model | None = None,
) -> Fit:
    """Fit a model in each window, widest first, and bootstrap it in one of them.

    `names` has the words for each of its numbers: first for "value", the result itself, and then
    for any attribute such as "nu". `how` names the model, as in "by finite-size scaling".
    One window alone cannot show a model's bias. A `rival` model then shows it, or the fit fails.
    """
    table = _fit_windows(points, model, windows, list(names))
    chosen = _choose_window(table.p_value)
    window = windows[table.index[chosen]]
    values = table.iloc[chosen][list(names)]
    shifts = (table.iloc[max(chosen - 1, 0) : chosen + 2][list(names)] - values).abs().max()
    if table.p_value.iloc[chosen] < _POOR_P_VALUE:
        raise FitError(
            f"the curve misses the points by more than chance allows (p < {_POOR_P_VALUE}), so it "
            f"cannot give {names['value']}. Sample a narrower range, or drop the smallest sizes"
        )
    if len(table) == 1:
        if rival is None:
            raise FitError(
                f"only one window of the {len(points.x)} points can be fitted, so nothing shows "
                f"how far the form of the curve moves {names['value']}. Sample more points"
            )
        shifts = (values - rival(window, points.y).numbers).abs()
    ends = pd.DataFrame(_bootstrap(points, model, window, names["value"]), columns=list(names))

    whole = _source_of(points.take(window).sources, code, how)

    def result(number: str, source: Source, **parts: Any) -> Fit:
        value, shift = float(values[number]), float(shifts[number])
        below, above = np.hypot(ends[number] - value, shift).tolist()
        own = {"source": source, "name": names[number], "window_shift": shift, **parts}
        return Fit(value, value - below, value + above, windows=table, **own)

    parts = {name: result(name, whole._then(f".{name}")) for name in names if name != "value"}
    return result("value", whole, **parts)


def _fit_windows(
    points: Points, model: Model, windows: Mapping[str, Window], numbers: list[str]
) -> pd.DataFrame:
    """Tabulate the fitted numbers and the p-value of each window that can be fitted."""
    rows, failures = {}, []
    for label, window in windows.items():
        try:
            found = model(window, points.y)
        except FitError as error:
            failures.append(error)
            continue
        p_value = special.chdtrc(found.freedom, found.chi_square) if found.freedom else 1.0
        rows[label] = [*found.numbers, p_value]
    if not rows:
        raise failures[0]
    return pd.DataFrame(rows, index=[*numbers, "p_value"]).T.rename_axis("window")


def _choose_window(p_values: pd.Series) -> int:
    narrowest = len(p_values) - 1
    fitting = np.flatnonzero(p_values >= _LEAST_P_VALUE)
    if not len(fitting):
        return narrowest
    widest = int(fitting[0])
    if p_values.iloc[widest] == 1:  # The curve meets each point.
        return widest
    return min(widest + 1, narrowest)  # A test misses a small bias, so go one window further.


def _source_of(used: list[Source], code: str, how: str) -> Source:
    """Say where a fit to some points came from."""
    how = f"fitted {how}, with a bootstrap interval, to"
    source = pooled(used, code, method="fitted", how=how, _label=family_text(used))
    return replace(source, _is_summary=not is_one_curve(source.ensembles))


def _bootstrap(points: Points, model: Model, window: Window, name: str) -> Floats:
    """Redraw the points within their errors, and give the middle 95% of each fitted number."""
    generator = np.random.RandomState(0)  # NumPy keeps this one's draws the same in every version.
    noise = generator.standard_normal((_RESAMPLES // 2, len(points.y)))
    if len(points.y) < len(noise) // 2:  # Just the right spread, and no chance correlation.
        noise = np.linalg.qr(noise)[0] * math.sqrt(len(noise))
    found = []
    for tried, y in enumerate(points.y + np.vstack([noise, -noise]) * points.errors, 1):
        with contextlib.suppress(FitError):
            found.append(model(window, y).numbers)
        lost = tried - len(found)
        if lost > TAIL * _RESAMPLES:  # Stop now: failing fits are slow.
            raise FitError(
                f"the points are too noisy to give {name}: {lost} of {tried} redrawn sets have "
                "none. Sample more boards, or a wider range"
            )
    return np.quantile(found, [TAIL, 1 - TAIL], axis=0)
