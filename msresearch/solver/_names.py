"""The solver's vocabulary, which can be imported without compiling machinery."""

from collections.abc import Callable
from typing import Any

import numpy as np

from msresearch.core._boards import UNDECIDED, Integers

LOGICS = ("single", "pair", "frontier", "full")
STRATEGIES = ("safest", "best", "search", "deep")
ABLATIONS = tuple(f"search_without_{x}" for x in ("endgames", "fifty_fifties", "lookahead"))

Strategy = Callable[[Any, int, Any], Any]  # A user's own: from (view, mines, risk) to a cell.

MILLION = 10**6  # A metric is an integer, so a chance is given in millionths.

ODDS_BINS = 21
EVEN_BIN = 10  # Exactly 1/2. The bins on each side of it are 0.05 wide.

# What a game records.
SCORE = np.dtype(
    [
        ("won", "i8"),
        ("guesses", "i8"),
        ("coin_flips", "i8"),
        ("guesses_needed", "i8"),
        ("stuck", "i8"),
        ("counter_saves", "i8"),
        ("fifty_fifties_seen", "i8"),
        ("fifty_fifties_settled", "i8"),
        ("deductions", "i8", len(LOGICS)),
        ("guess_odds", "i8", ODDS_BINS),
    ]
)


# The cells of a 50/50. The halves swap in its other layout. The wall is mines or the border in
# both, since a clue there would tell them apart.
SAFE_HALF, MINED_HALF, WALL = range(3)


def _shapes() -> Any:
    """List the pairs and 2x2 boxes in which (0, 0) is safe, each as eight (row, col, role)."""
    halves = [(0, 0, SAFE_HALF), (0, 1, MINED_HALF), (1, 0, MINED_HALF), (1, 1, SAFE_HALF)]
    pair = halves[:2] + [(row, col, WALL) for row in (-1, 0, 1) for col in (-1, 2)]
    box = halves + [(row, col, WALL) for row in (-1, 2) for col in (-1, 2)]
    shapes = [pair, box]
    while len(shapes) < 8:
        shapes.append([(col, -row, role) for row, col, role in shapes[-2]])
    return np.array(shapes)


FIFTY_FIFTIES = _shapes()


class WorkLimitError(ValueError):
    """A position has too many partial layouts to count within the solver's work limit."""


def require_decided(values: Integers) -> None:
    """Raise if any board passed the work limit."""
    undecided = np.flatnonzero(values == UNDECIDED)
    if undecided.size:
        raise WorkLimitError(
            f"board {undecided[0]} is past the solver's work limit ({undecided.size:,} of "
            f"{values.size:,} are); sample() counts such boards as undecided instead"
        )
