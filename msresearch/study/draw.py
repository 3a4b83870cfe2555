"""The look of the figures, and the charts that ms.plot lacks."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

import msresearch as ms
from msresearch.runs.results._source import file_names, files_of
from msresearch.study import _page, _tracing

# The standard levels have colours of their own, from ms.plot.color. These are for all else.
INK, GREY, PALE, NAVY, SKY, PLUM = "#222222", "#666666", "#bbbbbb", "#02456b", "#56b4e9", "#8e4585"
SAND = "#f3c26b"
LOGIC_COLORS = {"single": "#999999", "pair": SKY, "frontier": INK, "full": PLUM}

sns.set_theme(
    style="ticks",
    palette="colorblind",
    font="DejaVu Sans",
    rc={
        "font.size": 8,
        "axes.labelsize": 8,
        "axes.titlesize": 8,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.labelsize": 7.5,
        "xtick.major.size": 3,
        "xtick.major.width": 0.6,
        "xtick.minor.size": 0,
        "ytick.labelsize": 7.5,
        "ytick.major.size": 3,
        "ytick.major.width": 0.6,
        "ytick.minor.size": 0,
        "legend.fontsize": 7.5,
        "legend.title_fontsize": 7.5,
        "legend.columnspacing": 1.2,
        "legend.frameon": False,
        "lines.linewidth": 1.1,
        "lines.markersize": 3,
        "figure.dpi": 130,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
    },
)


def figure(rows: int = 1, *, height: float, **options: Any) -> tuple[Figure, Any]:
    """Open a figure with one column of panels, `height` inches high in a notebook."""
    size = _page.size(_page.ONE_COLUMN, height)
    return plt.subplots(rows, figsize=size, layout="constrained", **options)


def panels(
    count: int, *, height: float, across: int | None = None, narrow: int = 1, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Open a wide figure of `count` panels, in rows of `across` that are each `height` inches high.

    In a narrow column of a paper, the panels go in rows of `narrow` instead.
    """
    count = max(count, 1)
    across = across or count
    if _page.is_narrow():
        across = min(narrow, across)
        options.pop("width_ratios", None)
        options.pop("height_ratios", None)
    rows = math.ceil(count / across)
    size = _page.size(_page.WIDE, rows * height)
    fig, axes = plt.subplots(
        rows, across, figsize=size, layout="constrained", squeeze=False, **options
    )
    for spare in axes.flat[count:]:
        spare.remove()
    return fig, list(axes.flat[:count])


def legend(fig: Figure, ax: Axes, columns: int = 4, **options: Any) -> None:
    """Replace the panels' legends by that of one panel, above them all, where it covers nothing."""
    handles, labels = ax.get_legend_handles_labels()
    for each in fig.axes:
        if own := each.get_legend():
            own.remove()
    if _page.is_narrow():
        columns = min(columns, max(34 // (max(map(len, labels), default=0) + 4), 1))
    if handles:
        fig.legend(handles, labels, loc="outside upper center", ncols=columns, **options)


def color_bar(fig: Figure, shades: Any, label: str, **options: Any) -> None:
    """Explain the colours of all the panels: beside them, or below them in a narrow column."""
    place = {"location": "bottom", "aspect": 25} if _page.is_narrow() else {"shrink": 0.8}
    fig.colorbar(shades, ax=_page.panels_of(fig), label=label, **place, **options)


def percent_axis(axis: Axis) -> None:
    """Label an axis of shares in percent."""
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:.4g}%"))
    axis.set_minor_formatter(NullFormatter())


def guide(ax: Axes, *, x: float | None = None, y: float | None = None, **style: Any) -> None:
    """Draw a dashed line across a panel, to read the data against."""
    look: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.8, "zorder": 1} | style
    if x is not None:
        ax.axvline(x, **look)
    if y is not None:
        ax.axhline(y, **look)


def curve(ax: Axes, x: Any, y: Any, *, rests_on: Iterable[Any] = (), **style: Any) -> None:
    """Draw numbers that have no interval: a formula, a fitted curve, or someone else's figures.

    `rests_on` lists any estimates that they were computed from.
    """
    line: Any = ax.plot(x, y, **style)[0]
    numbers = pd.DataFrame(line.get_xydata(), columns=["x", "y"])
    _keep(line, numbers, files_of(_tracing.sources_of(rests_on)))


def bars(
    ax: Axes, table: pd.DataFrame, names: str, *, hue: str | None = None, **style: Any
) -> None:
    """Draw the column `estimate` as level bars, one for each of `names`, with their intervals.

    A plain number among the estimates, such as a published figure, gets no interval.
    """
    table = table.assign(**pd.DataFrame(map(_numbers_of, table.estimate), table.index))
    order = list(dict.fromkeys(table[names]))
    look = {"orient": "h", "errorbar": None, "linewidth": 0, "saturation": 1} | style
    sns.barplot(table, x="y", y=names, hue=hue, order=order, ax=ax, **look)
    groups = table.groupby(hue, sort=False) if hue else [("bars", table)]
    containers: list[Any] = list(ax.containers)
    for container, (label, group) in zip(containers, groups, strict=True):
        rows = group.sort_values(names, key=lambda column: column.map(order.index))
        middles = [bar.get_center()[1] for bar in container]
        ax.hlines(middles, rows.low, rows.high, color=GREY, linewidth=0.8)
        container.points = rows[["y", "low", "high", "data"]].assign(series=label, x=rows[names])
        container.files = files_of(x.source for x in rows.estimate if isinstance(x, ms.Estimate))
    ax.set(xlabel="", ylabel="")


def joint(ax: Axes, run: ms.Run, x: str, y: str, least: float) -> Any:
    """Draw the share of boards at each pair of values of two metrics, and return the map."""
    shares = run.counts.assign(share=run.counts["count"] / run.n)
    colors = {"cmap": "viridis", "norm": LogNorm(least, 0.1), "vmin": None, "vmax": None}
    sns.histplot(shares, x=x, y=y, weights="share", discrete=True, ax=ax, rasterized=True, **colors)
    mesh: Any = ax.collections[-1]
    cells = shares.groupby([y, x], as_index=False).share.sum()
    series = f"{y} " + cells[y].astype(str)
    _keep(mesh, pd.DataFrame({"series": series, "x": cells[x], "y": cells.share}), run.source.files)
    ax.locator_params(axis="y", integer=True)
    return mesh


def cell_map(ax: Axes, values: Any, file: Path | None, reach: float, **style: Any) -> Any:
    """Colour a board's cells from blue at -`reach` to red at `reach`, and return the map.

    `file` is the stored run that the values come from.
    """
    look = {"cmap": "RdBu_r", "square": True, "cbar": False} | style
    sns.heatmap(values, vmin=-reach, vmax=reach, ax=ax, **look)
    mesh: Any = ax.collections[-1]
    cells = pd.DataFrame(values).stack().dropna().rename_axis(["row", "x"]).reset_index(name="y")
    _keep(mesh, cells.assign(series="row " + cells.row.astype(str)), [file] if file else [])
    ax.tick_params(length=0, labelrotation=0)
    return mesh


def frame(ax: Axes, title: str) -> None:
    """Finish a panel that is a picture of a board: a title and a frame, and no ticks."""
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set_visible(True)


def _keep(artist: Any, numbers: pd.DataFrame, files: Sequence[Path]) -> None:
    """Leave with what was drawn its numbers, and the stored files that they rest on."""
    artist.points, artist.files = numbers.assign(data=file_names(files)), files


def _numbers_of(estimate: ms.Estimate | float) -> dict[str, Any]:
    if isinstance(estimate, ms.Estimate):
        return {
            "y": estimate.value,
            "low": estimate.low,
            "high": estimate.high,
            "data": file_names(estimate.source.files),
        }
    return {"y": estimate, "low": math.nan, "high": math.nan, "data": ""}
