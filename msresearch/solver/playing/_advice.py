"""The best move in a position."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import COVERED, MINE, Cell, Integers
from msresearch.core._checks import as_choice
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import filling_kernel
from msresearch.core.kernels.pacing import in_slices
from msresearch.core.kernels.random import STATE_WORDS, start_stream
from msresearch.core.kernels.seeds import stream_key
from msresearch.solver._names import STRATEGIES, WorkLimitError
from msresearch.solver._position import Position, position_of
from msresearch.solver._views import View, as_view
from msresearch.solver.counting._graph import DONE, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts
from msresearch.solver.deducing._inference import probabilities
from msresearch.solver.playing._endgame import (
    ANY_CELL,
    Search,
    has_room_for,
    list_layouts,
    new_search,
    perfect_wins,
)
from msresearch.solver.playing._games import chosen_cell, means_of
from msresearch.solver.playing._judging import Judge
from msresearch.solver.playing._planning import Plan
from msresearch.solver.playing._reasons import with_reasons

MAX_LAYOUTS = 20_000
MAX_STEPS = 10**9  # A few seconds.

_EXPLAINED = 5  # The moves in `why`.
_SEARCHING = ("search", "deep")  # The strategies that play an endgame perfectly.

_REASONS = {
    "finished": "The game is won: every covered cell is a mine.",
    "proved safe": "Open {move}, which is proved safe.",
    "exact search": "Guess {move}, at a risk of {risk:.1%}. An exact search finds no better move.",
    "estimate": "Guess {move}, at a risk of {risk:.1%}. This is an estimate, from looking ahead.",
    "lowest risk": "Guess {move}, at a risk of {risk:.1%}. No cell is safer.",
}


@dataclass(frozen=True, eq=False)
class Advice:
    """What `advise` returns. Printed, it says the move and the reason in words.

    Attributes
    ----------
    move
        The (row, col) to open; None if the game is won.
    reason
        "proved safe", "exact search", "estimate", "lowest risk" or "finished".
    win
        The chance to win with perfect play, as a Fraction; None if the search cannot reach the end.
    moves
        The covered cells that may be safe, best first: row, col, risk, and win where it is known.
    """

    move: Cell | None
    reason: str
    win: Fraction | None
    moves: pd.DataFrame = field(repr=False)
    _position: tuple[View, int, NDArray[np.float64]] = field(repr=False)

    @functools.cached_property
    def why(self) -> pd.DataFrame:
        """The first five `moves`, with what speaks for each.

        `safe_next` is the chance that a safe move follows, or that the game is won, if this move is
        survived. `fifty_fifty` says in words which 50/50 it takes, settles or avoids.
        """
        return with_reasons(self.moves.head(_EXPLAINED), *self._position)

    def __str__(self) -> str:
        text = _REASONS[self.reason].format(move=self.move, risk=[*self.moves.risk, 0][0])
        if self.win is None:
            return f"{text} The exact chance to win is out of reach."
        chance = f"{self.win} ({float(self.win):.1%})" if self.win < 1 else "every time"
        return f"{text} Perfect play wins {chance}." if self.move else text


def advise(view: ArrayLike, mines: int, *, strategy: str = "search") -> Advice:
    """Name the best move in a position, with the reason and the chance to win.

    The move is a safe cell if there is one, and else a strategy's guess. The exact search has more
    time than in a game: up to 20,000 layouts of 128 undecided cells, and a billion steps.

    Parameters
    ----------
    view, mines
        What the player sees, and the total on the board, as in `probabilities`.
    strategy
        Whose guess to give, as in `play`. "search" and "deep" give a perfect move where the exact
        search finishes. "safest" and "best" always give their own, to compare with it in `moves`.

    Returns
    -------
    Advice
        Its `move` is the cell to click, and its table `moves` compares the candidates. Print it to
        read it in words. Its table `why` says what speaks for each of the first few moves.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.advise(ms.parse_view("?????/?1???/?3???/?????"), 5)
    Advice(move=(0, 2), reason='exact search', win=Fraction(19, 24))
    """
    seen, strategy = as_view(view), as_choice(strategy, "strategy", STRATEGIES)
    risks = probabilities(seen, mines)
    seen[risks == 1] = MINE
    moves = pd.DataFrame(np.argwhere(seen == COVERED), columns=["row", "col"])
    moves["risk"] = risks[seen == COVERED]
    position = seen, int(mines), risks
    if moves.empty:
        return Advice(None, "finished", Fraction(1), moves.assign(win=1.0), position)
    wins, layouts, best = _search(seen, int(mines))
    cells = list(zip(moves.row, moves.col, strict=True))
    moves["win"] = [wins[cell] / layouts if cell in wins else np.nan for cell in cells]
    if moves.risk.min() == 0:
        reason, move = "proved safe", cells[moves.risk.argmin()]
    elif best and strategy in _SEARCHING:
        reason, move = "exact search", best
    else:
        reason = "lowest risk" if strategy == "safest" else "estimate"
        move = guess_of(strategy, seen, mines)
    order = np.lexsort([moves.risk.round(9), -moves.win, [cell != move for cell in cells]])
    win = Fraction(max(wins.values()), layouts) if wins else None
    return Advice(move, reason, win, moves.iloc[order].reset_index(drop=True), position)


def guess_of(strategy: str, view: View, mines: int) -> Cell:
    """Ask a built-in strategy for its guess in a view with no safe cell."""
    stream = np.empty(STATE_WORDS, np.uint64)

    def work(graph: Graph) -> int:
        position = position_of(view, mines)
        return _guess(position, graph, *means_of(strategy, position), stream_key(0, "ties"), stream)

    index = with_graph(work)
    if index < 0:
        raise WorkLimitError(f"the view is past the solver's work limit for {strategy!r}")
    return _cell(view, index)


def _cell(view: View, index: int) -> Cell:
    row, col = divmod(int(index), view.shape[1] + 2)
    return row - 1, col - 1


def _search(view: View, mines: int) -> tuple[dict[Cell, int], int, Cell | None]:
    """Give the wins from each cell that the steps allow, the layouts, and a best cell."""
    search, wins = new_search(MAX_LAYOUTS, 2**20), np.zeros(len(view.flat), np.int64)

    def work(graph: Graph) -> None:
        search.status["steps"], search.status["cells"] = MAX_STEPS, 0
        _wins_by_cell(position_of(view, mines), graph, search, wins)

    in_slices(lambda _: with_graph(work), 1, cells=MAX_STEPS)  # It may take seconds.
    known = {_cell(view, index): int(k) for index, k in zip(search.cells, wins, strict=False) if k}
    best = _cell(view, search.cells[search.status["move"]]) if known else None
    return known, int(search.status["layouts"]), best


@filling_kernel
def _wins_by_cell(position: Position, graph: Graph, search: Search, wins: Integers) -> None:
    status = search.status
    if count_layouts(position, graph) != DONE:
        return
    boxes = range(graph.status.boxes + 1)
    if not has_room_for(search, graph.status.layouts):
        return
    if not list_layouts(position, graph, search, boxes, position.status.mines):
        return
    status.move = 0  # This stands if only one layout is left.
    most, best = max(perfect_wins(search, ANY_CELL), 1), status.move
    wins[best] = most * (status.steps >= 0)
    for cell in range(status.cells):
        if cell != best:
            wins[cell] = perfect_wins(search, cell) * (status.steps >= 0)
    status.move = best


@filling_kernel
def _guess(
    position: Position,
    graph: Graph,
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    key: Words,
    stream: Words,
) -> int:
    count_layouts(position, graph)
    start_stream(stream, key, 0, 0)
    return chosen_cell(position, graph, looks_ahead, plan, judge, stream)
