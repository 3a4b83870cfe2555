"""The solver's vocabulary, which can be imported without compiling machinery."""

from collections.abc import Callable
from typing import Any

import numpy as np

LOGICS = ("single", "pair", "frontier", "full")
STRATEGIES = ("safest", "best")

Strategy = Callable[[Any, int, Any], Any]  # A user's own: from (view, mines, risk) to a cell.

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


class WorkLimitError(ValueError):
    """A position has too many partial layouts to count within the solver's work limit."""
