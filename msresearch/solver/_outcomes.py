"""How boards turn out: solved without a guess, won or lost."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch._boards import (
    UNDECIDED,
    Boards,
    Cell,
    as_boards,
    as_cell,
    per_board,
    stacked,
)
from msresearch._checks import as_choice, as_int
from msresearch._kernels.seeds import as_seed
from msresearch.solver._batch import play_boards, solve_boards
from msresearch.solver._names import ABLATIONS, LOGICS, STRATEGIES, Strategy, WorkLimitError

if TYPE_CHECKING:
    import pandas as pd


def solvable(boards: ArrayLike, start: Cell, *, logic: str = "full") -> bool | NDArray[np.bool_]:
    """Tell whether every safe cell can be proved safe in turn, after a click on `start`.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.
    start
        The first click, (row, col) from 0. A start on a mine is unsolvable.
    logic
        The strength of the proofs: "single", "pair", "frontier" or "full", as in `deduce`.

    Examples
    --------
    >>> import msresearch as ms
    >>> board = [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0]]
    >>> ms.solvable(board, (0, 0)), ms.solvable(board, (0, 0), logic="frontier")
    (True, False)
    """
    mines = as_boards(boards)
    start, logic = as_cell(start, mines.shape), as_choice(logic, "logic", LOGICS)

    def solve(stack: Boards) -> NDArray[np.bool_]:
        solved = solve_boards(stack, start, logic)["solved"]
        _require_decided(solved)
        return solved == 1

    return per_board(solve, mines)


def play(
    boards: ArrayLike, start: Cell, *, strategy: str | Strategy = "safest", seed: int = 0
) -> pd.DataFrame:
    """Play each board from a click on `start`, guessing only when nothing can be proved safe.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.
    start
        The first click, (row, col) from 0. It counts as no guess.
    strategy
        "safest" clicks the cell least likely to be a mine. "best" also looks one clue ahead.
        "search" looks further, minds 50/50s, and plays endgames perfectly.
        Or your own `choose(view, mines, risk)`, which returns a covered (row, col). It is called
        only when nothing is safe, with the view, the mine total and `probabilities` of those.
        After a loss it is still called, as if it had been lucky, to count `guesses_needed`.
    seed
        "safest" breaks ties at random, from the board and this.

    Returns
    -------
    DataFrame
        One row of integers per board: `won`; `guesses`; `coin_flips`, the guesses at exactly 1/2;
        `guesses_needed`, if every one were survived; and `stuck`, the positions where the clues
        alone prove no safe cell. Of those, `counter_saves` counts where the mine counter proves
        one, `fifty_fifties_seen` where some cells have just two layouts, and
        `fifty_fifties_settled` where the counter rules one of the two out.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.play([[0, 0, 1], [0, 0, 0]], (0, 0))[["guesses", "coin_flips"]]
       guesses  coin_flips
    0        1           1
    """
    import pandas as pd

    mines = as_boards(boards)
    start, strategy = (
        as_cell(start, mines.shape),
        strategy if callable(strategy) else as_choice(strategy, "strategy", STRATEGIES + ABLATIONS),
    )
    seed = as_seed(as_int(seed, "seed"))
    scores = play_boards(stacked(mines), start, strategy, seed)
    _require_decided(scores["guesses_needed"])
    return pd.DataFrame({name: values for name, values in scores.items() if values.ndim == 1})


def _require_decided(values: NDArray[np.int64]) -> None:
    undecided = np.flatnonzero(values == UNDECIDED)
    if undecided.size:
        raise WorkLimitError(
            f"board {undecided[0]} is past the solver's work limit ({undecided.size:,} of "
            f"{values.size:,} are); sample() counts such boards as undecided instead"
        )
