"""Cardy's formula for crossing a rectangle, for notebooks 04 and 09.

Cardy, "Critical percolation in finite geometries", J. Phys. A 25, L201 (1992).
"""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

import msresearch as ms

ASPECTS = [0.5, 1, 2, 3]  # The length to cross, over the width.


def crossing_chance(aspect: Any) -> Any:
    """Give the chance that critical percolation crosses a rectangle, of this length over width.

    A conformal map takes the rectangle to a half plane, and its corners to four points on a line.
    The chance depends only on their cross-ratio, which is a ratio of two theta functions.
    """
    nome = np.exp(-np.pi * np.asarray(aspect, float))[..., None]
    terms = np.arange(-40, 40)
    theta_2 = np.sum(nome ** ((terms + 0.5) ** 2), axis=-1)
    theta_3 = np.sum(nome ** (terms**2), axis=-1)
    return special.betainc(1 / 3, 1 / 3, (theta_2 / theta_3) ** 4)


def beside_formula(points: pd.DataFrame) -> pd.DataFrame:
    """Tabulate measured chances, with a row for each `aspect` and a column for each `width`."""
    measured = points.pivot(index="aspect", columns="width", values="estimate").map(str)
    measured.columns = [f"width {width}" for width in measured.columns]
    measured["Cardy"] = crossing_chance(measured.index).round(4)
    return measured.rename_axis("length ÷ width")


def draw_against_formula(ax: Axes, points: pd.DataFrame) -> None:
    """Draw the formula, and over it the measured chances of the widest rectangles."""
    aspects = np.linspace(0.2, 3.2, 61)
    ax.plot(aspects, crossing_chance(aspects), color="grey", label="Cardy's formula")
    widest = points[points.width == points.width.max()]
    look: dict[str, Any] = {"color": "C0", "linestyle": "", "markersize": 4}
    ms.plot.estimates(widest, x="aspect", label="measured", **look, ax=ax)
    ax.set(xlabel="length ÷ width", ylabel="chance of crossing", xlim=(0, 3.3), ylim=(0, 1))
