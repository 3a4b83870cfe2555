"""Charts of distributions and estimates, with their uncertainty drawn."""

from __future__ import annotations

import contextlib
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D

from msresearch._level import BEGINNER, EXPERT, INTERMEDIATE, RANKED_BEGINNER
from msresearch.generation._ensemble import EnsembleLike, as_ensemble
from msresearch.results import _estimate
from msresearch.results._estimate import Estimate
from msresearch.results._run import Run
from msresearch.results._shares import Shares
from msresearch.results._sweep import Sweep, as_points

_PALETTE = sns.color_palette("colorblind").as_hex()
_GRID_COLORS = {
    EXPERT.shape: _PALETTE[3],
    INTERMEDIATE.shape: _PALETTE[0],
    BEGINNER.shape: _PALETTE[2],
    RANKED_BEGINNER.shape: _PALETTE[4],
}
_OTHER_COLOR, _INK = "#555555", "#222222"
_SHADE: dict[str, Any] = {"alpha": 0.3, "linewidth": 0}
_MOST_FILLED_VALUES = 5000
_TITLE_WIDTH = 70

Style = dict[str, Any]


def color(level: EnsembleLike) -> str:
    """Give the colour that stands for a level's grid in every figure; grey for other grids.

    Parameters
    ----------
    level
        A level or an ensemble.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.plot.color("expert")
    '#d55e00'
    """
    return str(_GRID_COLORS.get(as_ensemble(level).level.shape, _OTHER_COLOR))


def distribution(
    distribution: Shares | Run, *, log: bool = False, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the share of boards at each value, with its 95% interval shaded.

    Parameters
    ----------
    distribution
        Such as `run["bbbv"]`, or the result of `tails`. A whole run stands for its first metric.
    log
        Whether to show the tails, on a logarithmic axis.
    ax, **style
        The axes, and for the line such as `color` and `label`. Several on one `ax` get a legend.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.plot.distribution(ms.load("expert")["bbbv"], log=True).get_xlabel()
    '3BV'
    """
    shares = _as_shares(distribution)
    table, name = shares.to_frame(), _axis_name(shares.name)
    if len(table) and table.index[-1] - table.index[0] <= _MOST_FILLED_VALUES:
        table = table.reindex(range(table.index[0], table.index[-1] + 1))
    ax = _axes(ax)
    marks = {"marker": ".", "markersize": 2.5} if log or len(table) == 1 else {}
    look = {"drawstyle": "default" if log else "steps-mid", "linewidth": 1.2, **marks}
    y = table.probability if log else table.probability.fillna(0)
    label = ", ".join(filter(None, [shares.ensemble, shares.source.given]))
    line = _line(ax, table.index, y, shares.ensemble, {"label": label, **look}, style)
    shade = {"color": line.get_color(), "alpha": 0.3}
    if log:  # One bar per value, since in the tails a value may have no neighbour.
        ax.vlines(table.index, table.low, table.high, linewidth=2, **shade)
    else:
        ax.fill_between(table.index, table.low, table.high, linewidth=0, step="mid", **shade)
    ax.locator_params(axis="x", integer=True)
    ax.set(yscale="log" if log else "linear", ylabel="share of boards")
    if not log:
        ax.set_ylim(0, 1.05 * ax.dataLim.y1 if len(table) else 1)
    ax.set_xlabel(name, parse_math=False)
    title = f"{name}\n{textwrap.fill(shares.source.caption, _TITLE_WIDTH)}"
    ax.set_title(title if len(ax.lines) == 1 else "", parse_math=False)
    return _with_legend(ax)


def difference(
    a: Shares | Run,
    b: Shares | Run,
    *,
    labels: Sequence[str] | None = None,
    log: bool = False,
    ax: Sequence[Axes] | None = None,
) -> Sequence[Axes]:
    """Draw two distributions, and under them the first less the second, with its 95% interval.

    Parameters
    ----------
    a, b, log
        As in `distribution`. If both count the same boards, the difference has no interval.
    labels
        Their two names; by default their ensembles, or their metrics if those differ.
    ax
        The upper and the lower axes, which are also returned.

    Examples
    --------
    >>> import msresearch as ms
    >>> safe = ms.sample("expert first_click=opening", 10**5, seed=1)
    >>> upper, lower = ms.plot.difference(safe["bbbv"], ms.load("expert")["bbbv"])
    """
    pair = _as_shares(a), _as_shares(b)
    if ax is None:
        layout: Any = {"sharex": True, "height_ratios": [2, 1], "layout": "constrained"}
        ax = tuple(plt.subplots(2, figsize=(7, 5), **layout)[1])
        sns.despine(ax[0].figure)
    for each, label in zip(pair, labels or ["", ""], strict=True):
        label = label or (_axis_name(each.name) if pair[0].name != pair[1].name else "")
        distribution(each, log=log, ax=ax[0], **({"label": label} if label else {}))
    values = pair[0].to_frame().index.union(pair[1].to_frame().index)
    shares = {}
    for value in values:
        with contextlib.suppress(ValueError):  # The end bins of far tails cannot be compared.
            shares[value] = [each.probability(value, value) for each in pair]
    gaps = [first.value - second.value for first, second in shares.values()]
    ax[1].axhline(0, color=_OTHER_COLOR, linewidth=0.6)
    ax[1].plot(list(shares), gaps, color=_INK, drawstyle="steps-mid", linewidth=1)
    try:
        ends = [((gap := _estimate.difference(*each)).low, gap.high) for each in shares.values()]
        low, high = np.transpose(ends)
        ax[1].fill_between(list(shares), low, high, step="mid", **_SHADE, color=_INK)
    except ValueError:
        ax[1].set_title("the same boards, so no interval is drawn", fontsize="small")
    ax[1].set_xlabel(
        ax[0].get_xlabel() if pair[0].name == pair[1].name else "value", parse_math=False
    )
    ax[1].set_ylabel("difference")
    ax[0].set_xlabel("")
    return ax


def estimates(
    x: Iterable[Any],
    y: Iterable[Estimate],
    *,
    band: bool = False,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw estimates against any x, with their 95% intervals.

    Parameters
    ----------
    x, y
        Numbers or names, and an estimate for each.
    band
        Whether to shade the intervals along the line, rather than draw one bar each.
    ax, **style
        The axes, and for the line such as `color` and `label`. Several on one `ax` get a legend.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep(["9x9/10", "18x9/20", "36x9/40"], 1000, seed=1)
    >>> ms.plot.estimates([9, 18, 36], runs.means("bbbv")).get_ylabel()
    'the mean of bbbv'
    """
    places = list(x)
    named = any(isinstance(each, str) for each in places)
    points = as_points(range(len(places)) if named else places, y)
    ax, ensembles = _axes(ax), {each.ensemble.partition("/")[0] for each in points.estimates}
    look = {"marker": "." if band else "o", "markersize": 4, "linestyle": "" if named else "-"}
    own = points.estimates[0].ensemble if len(ensembles) == 1 else ""
    line = _line(ax, points.x, points.y, own, look, style)
    ends = np.reshape([(each.low, each.high) for each in points.estimates], (-1, 2)).T
    if band:
        ax.fill_between(points.x, *ends, color=line.get_color(), **_SHADE)
    else:
        ax.vlines(points.x, *ends, color=line.get_color(), linewidth=1.2)
    if named:
        ax.set_xticks(points.x, map(str, places), parse_math=False)
    if not ax.get_ylabel() and len(names := {each.name for each in points.estimates}) == 1:
        ax.set_ylabel(names.pop(), parse_math=False)
    return _with_legend(ax)


def curve(runs: Sweep, metric: str, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw a metric's mean against density, one line per grid, with its 95% interval shaded.

    Parameters
    ----------
    runs, metric
        The result of `sweep`, and one of its metrics.
    ax, **style
        The axes, and for the lines such as `color` and `label`.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"9x9/{mines}" for mines in range(30)], 1000, seed=1)
    >>> ms.plot.curve(runs, "openings").get_xlabel()
    'mine density'
    """
    if not isinstance(runs, Sweep):
        raise TypeError(f"expected the result of ms.sweep, not {type(runs).__name__}")
    grids: dict[str, list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.ensemble.level.cells, run.ensemble.level.mines)):
        label = str(run.ensemble).replace(f"/{run.ensemble.level.mines}", "", 1)
        grids.setdefault(label, []).append(run)
    curves = {label: as_points(Sweep(same), metric) for label, same in grids.items()}
    ax = _axes(ax)
    for label, points in curves.items():
        estimates(points.x, points.estimates, band=True, ax=ax, **{"label": label, **style})
    ax.set_xlabel("mine density")
    ax.set_ylabel(f"mean {_axis_name(metric)}", parse_math=False)
    return ax


def _as_shares(given: Any) -> Shares:
    shares = given[given.metrics[0]] if isinstance(given, Run) else given
    if not isinstance(shares, Shares):
        raise TypeError(f"expected a distribution such as run['bbbv'], not {type(shares).__name__}")
    return shares


def _with_legend(ax: Axes) -> Axes:
    if len(ax.get_legend_handles_labels()[0]) > 1:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=(7, 4), layout="constrained")[1]
        sns.despine(ax=ax)
    return ax


def _line(ax: Axes, x: Any, y: Any, ensemble: str, look: Style, style: Style) -> Any:
    """Draw in the level's colour, unless the axes already have it."""
    own = _OTHER_COLOR
    with contextlib.suppress(ValueError):  # An ensemble may be free text.
        own = color(ensemble.partition(" ")[0])
    taken = {str(line.get_color()) for line in ax.lines}
    free = next((each for each in (own, *_PALETTE) if each not in taken), own)
    return ax.plot(x, y, **{"color": free, **look, **normalize_kwargs(style, Line2D)})[0]


def _axis_name(metric: str) -> str:
    return {"bbbv": "3BV", "zini": "ZiNi"}.get(metric, metric)
