"""The numbers that a figure shows, and the runs that they rest on.

The charts of ms.plot and `draw.bars` leave their numbers with what they draw, in an attribute
`points`, and their stored files in `files`. Anything else is read off the figure itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from msresearch.runs.results._source import file_names

COLUMNS = ["panel", "series", "x", "y", "low", "high", "data"]


def panels_of(fig: Figure) -> list[Axes]:
    """List a figure's panels, without its colour bars."""
    return [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]


def numbers_of(fig: Figure, files: Sequence[Path]) -> pd.DataFrame:
    """Tabulate what a figure draws. What does not name its own stored files rests on `files`.

    Beside a chart that does name them, a plain line is a formula or someone else's figures, unless
    some of `files` are named by no chart.
    """
    tables, named = [], {file.name for file in files_drawn(fig)}
    unnamed = [file for file in files if file.name not in named]
    for number, ax in enumerate(panels_of(fig), 1):
        panel = " ".join((ax.get_title() or ax.get_ylabel() or ax.get_xlabel()).split())
        drawn = list(_drawn_on(ax))
        data = file_names(unnamed if any("data" in table for _, table in drawn) else files)
        for at, (artist, table) in enumerate(drawn, 1):
            label = str(artist.get_label() or "").removeprefix("_")
            is_named = label and not label.startswith(("child", "container", "nolegend"))
            defaults = {"series": label if is_named else f"series {at}", "data": data}
            missing = {name: text for name, text in defaults.items() if name not in table}
            tables.append(table.assign(panel=f"{number}: {panel}" if panel else number, **missing))
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    table = pd.concat([each.reindex(columns=COLUMNS) for each in tables], ignore_index=True)
    return table.dropna(subset="y")


def files_drawn(fig: Figure) -> list[Path]:
    """List the stored files that the charts of a figure name."""
    artists = [artist for ax in panels_of(fig) for artist, _ in _drawn_on(ax)]
    return [file for artist in artists for file in getattr(artist, "files", ())]


def as_csv(numbers: pd.DataFrame) -> str:
    """Write those numbers to 10 digits. A label that a spreadsheet would run is marked as text."""

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return "" if pd.isna(value) else f"{value:.10g}"

    return numbers.map(cell).to_csv(index=False, lineterminator="\n")


def files_of(texts: Iterable[str]) -> list[str]:
    """List the stored files that the column data of a figure's CSV names."""
    return sorted({name for text in texts for name in text.split(";") if name})


def _drawn_on(ax: Axes) -> Iterator[tuple[Any, pd.DataFrame]]:
    """Give each thing in a panel that shows numbers, with those numbers."""
    is_chart = any(ax.get_xlabel() or ax.get_ylabel() for ax in _sharing_an_axis(ax))
    is_chart |= any(isinstance(each, QuadMesh) for each in ax.collections)  # A heatmap.
    for artist in [*ax.lines, *ax.containers, *ax.collections]:
        if hasattr(artist, "points"):
            yield artist, artist.points
        elif is_chart and (table := _read_off(artist, ax)) is not None and len(table):
            yield artist, table


def _sharing_an_axis(ax: Axes) -> list[Axes]:
    return [*ax.get_shared_x_axes().get_siblings(ax), *ax.get_shared_y_axes().get_siblings(ax)]


def _read_off(artist: Any, ax: Axes) -> pd.DataFrame | None:
    """Read the numbers of something that was drawn by seaborn or matplotlib."""
    if type(artist) is Line2D and artist.get_transform() == ax.transData:  # Not a guide.
        table = pd.DataFrame(artist.get_xydata(), columns=["x", "y"])
        has_label = not str(artist.get_label()).startswith("_child")
        return _with_names(table, ax, ax.xaxis, [] if has_label else [artist.get_color()])
    if isinstance(artist, PathCollection):
        table = pd.DataFrame(np.asarray(artist.get_offsets()), columns=["x", "y"])
        return _with_names(table, ax, ax.xaxis, artist.get_facecolor())
    if isinstance(artist, BarContainer):
        is_level = artist.orientation == "horizontal"
        places = [bar.get_center()[1 if is_level else 0] for bar in artist]
        table = pd.DataFrame({"x": places, "y": artist.datavalues})
        colors = [bar.get_facecolor() for bar in artist]
        return _with_names(table, ax, ax.yaxis if is_level else ax.xaxis, colors)
    if isinstance(artist, QuadMesh):
        corners = np.asarray(artist.get_coordinates())
        x, rows = ((corners[:-1, :-1] + corners[1:, 1:]) / 2).reshape(-1, 2).T
        if ax.yaxis_inverted():  # A heatmap, whose cell 0 reaches from 0 to 1.
            x, rows = np.floor(x), np.floor(rows)
        values: Any = np.ma.filled(np.ma.asarray(artist.get_array(), float), np.nan).ravel()
        series = [f"{ax.get_ylabel() or 'row'} {row:g}" for row in rows]
        return pd.DataFrame({"series": series, "x": x, "y": values})
    return None


def _with_names(table: pd.DataFrame, ax: Axes, axis: Axis, colors: Any) -> pd.DataFrame:
    """Name the places on an axis of categories, and the series that the legend gives a colour."""
    if isinstance(axis.get_major_formatter(), StrCategoryFormatter):
        table["x"] = axis.get_major_formatter().format_ticks(table.x.round())
    names = _names_by_color(ax)
    series = [names.get(to_hex(color)) for color in colors]
    if len(table) and series and all(series):
        table["series"] = series if len(series) == len(table) else series[0]
    return table


def _names_by_color(ax: Axes) -> dict[str, str]:
    """Read the legend. seaborn labels its entries, and not the lines or the points themselves."""
    names = {}
    for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
        if isinstance(handle, Line2D):
            names[to_hex(handle.get_color())] = label
        elif isinstance(handle, Patch):
            names[to_hex(handle.get_facecolor())] = label
    return names
