"""Playing many boards with one strategy."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from msresearch.core._boards import (
    UNDECIDED,
    Boards,
    Cell,
    Integers,
    as_boards,
    as_cell,
    stacked,
    writable,
)
from msresearch.core._checks import as_choice, as_int
from msresearch.core.kernels.pacing import in_slices
from msresearch.core.kernels.random import STATE_WORDS
from msresearch.core.kernels.seeds import as_seed, stream_key
from msresearch.solver._names import ABLATIONS, SCORE, STRATEGIES, Strategy, require_decided
from msresearch.solver._position import new_position
from msresearch.solver.counting._graph import Graph, with_graph
from msresearch.solver.playing._games import GAME_PATIENCE, means_of, play_games
from msresearch.solver.playing._own import Player

if TYPE_CHECKING:
    import pandas as pd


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
        "search" looks further, minds 50/50s, and plays endgames perfectly. "deep" is the
        strongest: it corrects the ratings of "search" by what was learned from played games.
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
    start = as_cell(start, mines.shape)
    if not callable(strategy):
        strategy = as_choice(strategy, "strategy", STRATEGIES + ABLATIONS)
    seed = as_seed(as_int(seed, "seed"))
    scores = play_boards(stacked(mines), start, strategy, seed)
    require_decided(scores["guesses_needed"])
    return pd.DataFrame({name: values for name, values in scores.items() if values.ndim == 1})


def play_boards(
    boards: Boards,
    start: Cell,
    strategy: str | Strategy,
    seed: int = 0,
    *,
    play_on: bool = True,
    first: int = 0,
) -> dict[str, Integers]:
    """Play each board, and give each entry of its SCORE; past the work limit, UNDECIDED.

    Without `play_on` a lost game stops at once, which is faster, and "guesses_needed" is left out.
    Errors count the boards from `first`.
    """
    count, rows, cols = boards.shape
    position, scores = new_position(rows, cols, GAME_PATIENCE), np.zeros(count, SCORE)
    ties = stream_key(seed, "ties"), np.empty(STATE_WORDS, np.uint64)
    player = Player(strategy, (rows, cols)) if callable(strategy) else None
    question = player.question if player else None
    rules = start, *means_of(strategy, position), question, *ties, play_on
    cells = 0 if player else rows * cols  # A user's strategy stays in the caller's thread.

    def play_part(graph: Graph, part: slice) -> None:
        scores[part] = 0
        if player:
            player.first = first + part.start
        play_games(position, graph, writable(boards[part]), *rules, scores[part])
        if player and player.error:
            raise player.error

    in_slices(lambda part: with_graph(lambda graph: play_part(graph, part)), count, cells)
    scores[scores["won"] == UNDECIDED] = UNDECIDED
    names = [name for name in SCORE.names or () if play_on or name != "guesses_needed"]
    return {name: scores[name].copy() for name in names}
