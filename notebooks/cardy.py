"""Cardy's formula for crossing a rectangle, for notebooks 04 and 09.

Cardy, "Critical percolation in finite geometries", J. Phys. A 25, L201 (1992).
"""

from typing import Any

import numpy as np
from scipy import special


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
