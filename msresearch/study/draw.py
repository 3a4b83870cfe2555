"""Two pieces of a chart for which matplotlib and seaborn have no call."""

import math
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import msresearch as ms
from msresearch.runs.results._source import file_names, files_of


def legend(fig: Figure, ax: Axes, columns: int = 4, **options: Any) -> None:
    """Replace the panels' legends by that of one panel, above them all, where it covers nothing."""
    handles, labels = ax.get_legend_handles_labels()
    for each in fig.axes:
        if own := each.get_legend():
            own.remove()
    if handles:
        fig.legend(handles, labels, loc="outside upper center", ncols=columns, **options)


def bars(
    ax: Axes, table: pd.DataFrame, names: str, *, hue: str | None = None, **style: Any
) -> None:
    """Draw the column `estimate` as horizontal bars, one for each of `names`, with their intervals.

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
        ax.hlines(middles, rows.low, rows.high, color="dimgrey", linewidth=0.8)
        container.points = rows[["y", "low", "high", "data"]].assign(series=label, x=rows[names])
        container.files = files_of(x.source for x in rows.estimate if isinstance(x, ms.Estimate))
    ax.set(xlabel="", ylabel="")


def _numbers_of(estimate: ms.Estimate | float) -> dict[str, Any]:
    if isinstance(estimate, ms.Estimate):
        return {
            "y": estimate.value,
            "low": estimate.low,
            "high": estimate.high,
            "data": file_names(estimate.source.files),
        }
    return {"y": estimate, "low": math.nan, "high": math.nan, "data": ""}
