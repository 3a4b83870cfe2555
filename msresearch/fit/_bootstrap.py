"""What all fits share: the choice of a window of points, and the one bootstrap."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from msresearch.results._estimate import Estimate
from msresearch.results._family import family_text
from msresearch.results._intervals import TAIL, Floats
from msresearch.results._source import combined
from msresearch.results._sweep import Points

_RESAMPLES = 400
_LEAST_P_VALUE = 0.05  # A window fits if chance alone would leave such misses this often.
_SAMPLE_CALL = re.compile(r"ms\.sample\((?:[^()]|\([^()]*\))*\)")

# From a window's indices and every y: the fitted numbers, chi-square and its degrees of freedom.
Model = Callable[[NDArray[np.intp], Floats], tuple[list[float], float, int]]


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
        How far the next wider or the next narrower window moves the value, at most.
    windows
        Each window that was tried, with its value and the p-value of its chi-square.
    nu, level
        Of a threshold: the exponent ν, and the value of the curves there.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"16x16/{k}" for k in range(16, 40, 2)], 4000, seed=1, metrics="spans")
    >>> ms.fit.crossing(runs, "spans").window_shift < 0.002
    True
    """

    window_shift: float = field(compare=False)
    windows: pd.DataFrame = field(compare=False)
    nu: Fit | None = field(default=None, compare=False)
    level: Fit | None = field(default=None, compare=False)


def fit(
    points: Points, model: Model, windows: Mapping[str, Any], call: str, names: Mapping[str, str]
) -> Fit:
    """Fit a model in each window, widest first, and bootstrap it in one of them.

    `names` has the words for each of its numbers, by attribute; the first is the result itself.
    """
    fits, failures = {}, []
    for label, window in windows.items():
        try:
            numbers, chi_square, freedom = model(window, points.y)
            fits[label] = [*numbers, special.chdtrc(freedom, chi_square) if freedom else 1.0]
        except FitError as error:
            failures.append(error)
    if not fits:
        raise failures[0]
    table = pd.DataFrame(fits, ["value", *list(names)[1:], "p_value"]).T.rename_axis("window")
    fitting = np.flatnonzero(table.p_value >= _LEAST_P_VALUE)
    # A test misses a small bias, so go one window further, unless the curve meets each point.
    chosen = fitting[0] + (table.p_value.iloc[fitting[0]] < 1) if len(fitting) else len(table)
    chosen = min(chosen, len(table) - 1)
    window, tried = windows[table.index[chosen]], table.to_numpy()[:, :-1]
    shifts = np.abs(tried[max(chosen - 1, 0) : chosen + 2] - tried[chosen]).max(axis=0)
    ends = _bootstrap(points, model, window, names[""]) - tried[chosen]

    used = [points.estimates[at] for at in window]
    about = combined(used, _without_repeats(points.code and call.format(points.code)))
    doubts = [about["caveat"], "only one window could be fitted" * (len(table) == 1)]
    doubts.append("the curve fits the points poorly" * bool(table.p_value.iloc[chosen] < 0.001))
    about |= {"method": "fitted", "caveat": "; ".join(filter(None, doubts)), "given": ""}
    about |= {"ensemble": family_text(each.ensemble for each in used), "windows": table}
    by_boards = {each._streams(): each.n or 0 for each in sorted(used, key=lambda x: x.n or 0)}
    about["n"] = sum(by_boards.values()) if all(by_boards) else about["n"]  # Each board once.
    parts: dict[str, Any] = {}
    for at, (attribute, name) in reversed(list(enumerate(names.items()))):
        value, shift = float(tried[chosen, at]), float(shifts[at])
        below, above = np.hypot(ends[:, at], shift).tolist()
        code = about["code"] and about["code"] + (attribute and f".{attribute}")
        own: Any = about | {"name": name, "code": code, "window_shift": shift}
        parts[attribute] = Fit(value, value - below, value + above, **own, **({} if at else parts))
    return parts[""]


def _bootstrap(points: Points, model: Model, window: Any, name: str) -> Floats:
    """Redraw the points within their errors, and give the middle 95% of each fitted number."""
    generator = np.random.RandomState(0)  # NumPy keeps this one's draws the same in every version.
    noise = generator.standard_normal((_RESAMPLES // 2, len(points.y)))
    if len(points.y) < len(noise) // 2:  # Just the right spread, and no chance correlation.
        noise = np.linalg.qr(noise)[0] * math.sqrt(len(noise))
    found = []
    for tried, y in enumerate(points.y + np.vstack([noise, -noise]) * points.errors, 1):
        with contextlib.suppress(FitError):
            found.append(model(window, y)[0])
        if (lost := tried - len(found)) > TAIL * _RESAMPLES:  # Stop now: failing fits are slow.
            raise FitError(
                f"the points are too noisy to give {name}: {lost} of {tried} redrawn sets have "
                "none. Sample more boards, or a wider range"
            )
    return np.quantile(found, [TAIL, 1 - TAIL], axis=0)


def _without_repeats(code: str) -> str:
    """Name each run that the code samples more than once, so that it is computed only once."""
    calls = _SAMPLE_CALL.findall(code)
    for number, call in enumerate(each for each in dict.fromkeys(calls) if calls.count(each) > 1):
        before, _, after = code.partition(call)
        code = f"{before}(run{number} := {call}){after.replace(call, f'run{number}')}"
    return code
