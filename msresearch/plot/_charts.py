"""Charts of distributions and estimates, with their uncertainty drawn."""

from __future__ import annotations

import contextlib
import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D

from msresearch.core._level import BEGINNER, EXPERT, INTERMEDIATE, RANKED_BEGINNER
from msresearch.core.dealing._ensemble import EnsembleLike, as_ensemble
from msresearch.runs.results import _estimate
from msresearch.runs.results._distribution import Shares
from msresearch.runs.results._run import Run
from msresearch.runs.results._source import Source, curve_of, family_text, file_names, files_of
from msresearch.runs.results._sweep import Points, Sweep, as_points
from msresearch.runs.results._wording import SHORT_NAMES

_PALETTE = sns.color_palette("colorblind").as_hex()
_GRID_COLORS = {
    EXPERT.shape: _PALETTE[3],
    INTERMEDIATE.shape: _PALETTE[0],
    BEGINNER.shape: _PALETTE[2],
    RANKED_BEGINNER.shape: _PALETTE[4],
}
_GREY, _INK = "#555555", "#222222"
_SPARE_COLORS = [_GREY, *(each for each in _PALETTE if each not in _GRID_COLORS.values())]
_LEAST_COLOR_GAP = 0.15  # Colours that are closer in RGB are hard to tell apart.
_OWN_COLOR_GAP = 0.33  # No other grid comes this close to the colour of a standard level.
_MIXED_AXIS = "value"
_SHADE: dict[str, Any] = {"alpha": 0.3, "linewidth": 0}
_MOST_FILLED_VALUES = 5000
_TITLE_WIDTH = 70

Style = dict[str, Any]


class _Subject(NamedTuple):
    """What a line shows. It stays with the line, so that later calls can name all lines at once."""

    x: str
    y: str
    boards: str
    key: str  # What tells it from the other lines of its own call.


def color(level: EnsembleLike) -> str:
    """Give the colour that stands for a level's grid in every figure.

    The standard levels have colours that suit colour-blind readers. Any other grid gets one that
    follows from its width and height.

    Parameters
    ----------
    level
        A level or an ensemble.

    Returns
    -------
    str
        The colour, as a hex code.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.plot.color("expert")
    '#d55e00'
    """
    rows, cols = shape = as_ensemble(level).level.shape
    if shape in _GRID_COLORS:
        return str(_GRID_COLORS[shape])
    # Irrational steps put grids of nearly the same size far apart, in hue and in lightness.
    hue = (rows * math.sqrt(3) + cols * math.sqrt(13)) % 1
    lightness = 0.3 + 0.4 * ((rows * math.sqrt(5) + cols * math.sqrt(17)) % 1)
    standard = [to_rgb(each) for each in _GRID_COLORS.values()]

    def gap(shade: tuple[float, float, float]) -> float:
        return min(_OWN_COLOR_GAP, *(math.dist(shade, other) for other in standard))

    # Go once round the circle of hues, and take the first that is far enough from those.
    return to_hex(max(sns.husl_palette(7, h=hue, l=lightness), key=gap))


def distribution(
    distribution: Shares | Run, *, log: bool = False, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the share of boards at each value, with its 95% interval shaded.

    Parameters
    ----------
    distribution
        Such as `run["bbbv"]`, or the result of `tails`. A whole run stands for its 3BV, or else
        for its only metric.
    log
        Whether to show the tails, on a logarithmic axis.
    ax, **style
        The axes, and for the line such as `color` and `label`. Several on one `ax` get a legend.

    Returns
    -------
    matplotlib.axes.Axes
        The new line keeps its numbers in `points`, as in `estimates`.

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
    boards = ", ".join(filter(None, [shares.source.label, shares.given]))
    line = _line(ax, table.index, y, [shares.source], look, style)
    line.subject = _Subject(name, "share of boards", boards, boards)
    _keep_numbers(line, table.low, table.high, [shares.source] * len(table))
    shade = {"color": line.get_color(), "alpha": 0.3}
    if log:  # One bar per value, since in the tails a value may have no neighbour.
        ax.vlines(table.index, table.low, table.high, linewidth=2, **shade)
    else:
        ax.fill_between(table.index, table.low, table.high, linewidth=0, step="mid", **shade)
    ax.locator_params(axis="x", integer=True)
    ax.set(yscale="log" if log else "linear")
    if not log:
        ax.set_ylim(0, 1.05 * ax.dataLim.y1 if len(table) else 1)
    title = f"{name}\n{textwrap.fill(shares.source.caption, _TITLE_WIDTH)}"
    ax.set_title(title if len(ax.lines) == 1 else "", parse_math=False)
    return _named(ax)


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

    Returns
    -------
    sequence of matplotlib.axes.Axes
        The upper and the lower axes.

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
    _draw_gaps(ax[1], *pair)
    ax[1].set_xlabel(ax[0].get_xlabel(), parse_math=False)
    ax[1].set_ylabel("difference")
    ax[0].set_xlabel("")
    return ax


def estimates(
    points: pd.DataFrame,
    x: str = "density",
    y: str = "estimate",
    *,
    band: bool = False,
    hue: str | None = None,
    palette: Any = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw estimates against any x, with their 95% intervals.

    Parameters
    ----------
    points
        A table of points, such as `Sweep.points` gives.
    x, y
        Two of its columns: numbers or names, and an estimate for each.
    band
        Whether to shade the intervals along the line, rather than draw one bar each.
    hue, palette
        A column with one line for each of its values; and a seaborn palette, or a dict from those
        values to colours. Without `hue`, there is one line per grid and way of dealing.
    ax, **style
        The axes, and for the lines such as `color` and `label`. Several on one `ax` get a legend.

    Returns
    -------
    matplotlib.axes.Axes
        Each new line keeps its numbers in `points`: x, y, low, high and the stored files, data.

    Examples
    --------
    >>> import msresearch as ms
    >>> points = ms.sweep(["9x9/10", "18x9/20", "36x9/40"], 1000, seed=1).points("bbbv")
    >>> ms.plot.estimates(points, x="cols").get_ylabel()
    'the mean 3BV'
    """
    drawn = as_points(points, x, y, may_be_named=True)
    names = {each.name for each in drawn.estimates}
    y_name = names.pop() if len(names) == 1 else ""
    return _draw_lines(_axes(ax), drawn, y_name, hue, palette, band, style)


def curve(
    runs: Sweep, metric: str | Callable[[Run], Any], *, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw a metric's mean against density, one line per grid, with its 95% interval shaded.

    Parameters
    ----------
    runs, metric
        The result of `sweep`, and one of its metrics or a function of a run, as in `Sweep.points`.
    ax, **style
        The axes, and for the lines such as `color` and `label`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep([f"9x9/{mines}" for mines in range(30)], 1000, seed=1)
    >>> ms.plot.curve(runs, "openings").get_xlabel()
    'mine density'
    """
    if not isinstance(runs, Sweep):
        raise TypeError(f"expected the result of ms.sweep, not {type(runs).__name__}")
    points = runs.points(metric)
    points["cells"] = points.rows * points.cols
    points["grid"] = [curve_of(run.source) for run in runs]
    ordered = as_points(points.sort_values(["cells", "mines"]), "density", "estimate")
    y_name = f"mean {_axis_name(metric)}" if isinstance(metric, str) else ordered.estimates[0].name
    palette = style.pop("palette", None)
    return _draw_lines(_axes(ax), ordered, y_name, "grid", palette, True, style)


def _draw_lines(
    ax: Axes, points: Points, y_name: str, hue: str | None, palette: Any, band: bool, style: Style
) -> Axes:
    if points.labels:  # A name keeps the place that an earlier call gave it.
        earlier = [name for line in ax.lines for name in getattr(line, "names", ())]
        names = tuple(dict.fromkeys([*earlier, *points.labels]))
        places = [names.index(points.labels[int(x)]) for x in points.x]
        points = points._replace(x=np.array(places, float), labels=names)
        ax.set_xticks(range(len(names)), names, parse_math=False)
    x_name = _axis_name(points.x_name)
    lines = _lines_of(points, hue)
    for (key, part), shade in zip(lines.items(), _colors_of(list(lines), palette), strict=True):
        own = {} if shade is None else {"color": shade}
        line = _draw_points(ax, part, band, own | normalize_kwargs(style, Line2D))
        label = "" if key is None else str(key)
        line.subject = _Subject(x_name, y_name, _boards_of(part), label)
        line.names = points.labels
    return _named(ax)


def _boards_of(points: Points) -> str:
    """Say in a few words what was dealt, with any condition that all the points share."""
    curves = {curve_of(each) for each in points.sources}
    is_one_curve = len(curves) == 1 < len({each.label for each in points.sources})
    dealt = curves.pop() if is_one_curve else family_text(points.sources)
    conditions = {each.given for each in points.sources}
    given = conditions.pop() if len(conditions) == 1 else ""
    return ", ".join(filter(None, [dealt, given]))


def _draw_gaps(ax: Axes, a: Shares, b: Shares) -> None:
    """Draw the share of `a` less that of `b`, at each value."""
    shares = {}
    for value in a.to_frame().index.union(b.to_frame().index):
        with contextlib.suppress(ValueError):  # The end bins of far tails cannot be compared.
            shares[value] = a.probability(value, value), b.probability(value, value)
    ax.axhline(0, color=_GREY, linewidth=0.6)
    heights = [first.value - second.value for first, second in shares.values()]
    (line,) = ax.plot(list(shares), heights, color=_INK, drawstyle="steps-mid", linewidth=1)
    try:
        gaps = [_estimate.difference(*each) for each in shares.values()]
    except ValueError:
        ax.set_title("the same boards, so no interval is drawn", fontsize="small")
        return
    low, high = [gap.low for gap in gaps], [gap.high for gap in gaps]
    ax.fill_between(list(shares), low, high, step="mid", **_SHADE, color=_INK)
    _keep_numbers(line, low, high, [gap.source for gap in gaps])


def _lines_of(points: Points, hue: str | None) -> dict[Any, Points]:
    """Split a table into lines, each in the order of x."""
    if hue is not None:
        keys = points.column(hue).tolist()
    else:
        keys = [curve_of(each) for each in points.sources]
        is_study_of_grids = len(set(keys)) == len(keys) == len(set(points.x))
        if len(set(keys)) == 1 or is_study_of_grids:
            keys = [None] * len(keys)
    places: dict[Any, list[int]] = {key: [] for key in keys}
    for at in np.argsort(points.x, kind="stable"):
        places[keys[at]].append(int(at))
    return {key: points.take(each) for key, each in places.items()}


def _colors_of(keys: list[Any], palette: Any) -> list[Any]:
    if palette is None:
        return [None] * len(keys)
    if not isinstance(palette, Mapping):
        return list(sns.color_palette(palette, len(keys)))
    if missing := [key for key in keys if key not in palette]:
        raise ValueError(f"the palette has no colour for {', '.join(map(repr, missing))}")
    return [palette[key] for key in keys]


def _draw_points(ax: Axes, points: Points, band: bool, style: Style) -> Any:
    look = {"marker": "." if band else "o", "markersize": 4}
    look["linestyle"] = "" if points.labels else "-"
    line = _line(ax, points.x, points.y, points.sources, look, style)
    low, high = ([getattr(each, end) for each in points.estimates] for end in ("low", "high"))
    if band:
        ax.fill_between(points.x, low, high, color=line.get_color(), **_SHADE)
    else:
        ax.vlines(points.x, low, high, color=line.get_color(), linewidth=1.2)
    _keep_numbers(line, low, high, points.sources)
    return line


def _keep_numbers(line: Any, low: Any, high: Any, sources: list[Source]) -> None:
    """Leave with a line the numbers that it shows, so that a figure can be traced to its runs."""
    x, y = line.get_xydata().T
    ends = {"low": np.asarray(low, float), "high": np.asarray(high, float)}
    names = [file_names(each.files) for each in sources]
    line.points = pd.DataFrame({"x": x, "y": y, **ends, "data": names})
    line.files = files_of(sources)


def _as_shares(given: Any) -> Shares:
    shares = given
    if isinstance(given, Run):
        if "bbbv" not in given.metrics and len(given.metrics) > 1:
            raise ValueError(
                f"this run has no 3BV, but {', '.join(given.metrics)}: choose one of them, as in "
                f"run[{given.metrics[0]!r}]"
            )
        shares = given["bbbv" if "bbbv" in given.metrics else given.metrics[0]]
    if not isinstance(shares, Shares):
        raise TypeError(f"expected a distribution such as run['bbbv'], not {type(shares).__name__}")
    return shares


def _named(ax: Axes) -> Axes:
    """Name the axes and the lines, so that each name is true of all that has been drawn."""
    lines: list[Any] = [line for line in ax.lines if hasattr(line, "subject")]
    subjects = [line.subject for line in lines]
    _name_axis(ax.xaxis, [each.x for each in subjects if each.x])
    _name_axis(ax.yaxis, [each.y for each in subjects])
    shown = [line for line in lines if line.default_label or not line.get_label().startswith("_")]
    for line, label in zip(shown, _labels_of([line.subject for line in shown]), strict=True):
        if label and line.get_label() == line.default_label:  # The user has not named it.
            line.set_label(label)
            line.default_label = label
    if len(ax.get_legend_handles_labels()[0]) > 1:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax


def _name_axis(axis: Axis, names: list[str]) -> None:
    """Give an axis the name that its lines share, unless the user has named it."""
    if any(names) and axis.get_label_text() in ("", *names):
        axis.set_label_text(names[0] if len(set(names)) == 1 else _MIXED_AXIS, parse_math=False)


def _labels_of(subjects: list[_Subject]) -> list[str]:
    """Name each line by what sets it apart from the others, or else by its number."""

    def differing(field: str) -> list[str]:
        values = [getattr(each, field) for each in subjects]
        return values if len(set(values)) > 1 else [""] * len(values)

    parts = zip(subjects, differing("y"), differing("x"), differing("boards"), strict=True)
    labels = [", ".join(filter(None, [y, x, each.key or boards])) for each, y, x, boards in parts]
    if len(labels) == 1:
        return labels
    return [
        label if label and labels.count(label) == 1 else f"{label or 'series'} ({number})"
        for number, label in enumerate(labels, 1)
    ]


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=(7, 4), layout="constrained")[1]
        sns.despine(ax=ax)
    return ax


def _line(ax: Axes, x: Any, y: Any, sources: list[Source], look: Style, style: Style) -> Any:
    """Draw in the grid's colour, if there is one grid and the axes have no colour like it."""
    levels = [ensemble.level for each in sources for ensemble in each.ensembles]
    own = color(levels[0]) if len({level.shape for level in levels}) == 1 else _GREY
    taken = [to_rgb(line.get_color()) for line in ax.lines]

    def is_free(shade: str) -> bool:
        return all(math.dist(to_rgb(shade), other) > _LEAST_COLOR_GAP for other in taken)

    free = next(filter(is_free, [own, *_SPARE_COLORS, *_PALETTE]), own)
    line: Any = ax.plot(x, y, **{"color": free, **look, **normalize_kwargs(style, Line2D)})[0]
    line.default_label = None if "label" in style else line.get_label()
    return line


def _axis_name(metric: str) -> str:
    return (SHORT_NAMES | {"density": "mine density"}).get(metric, metric)
