"""What follows from a view and the number of mines on the board."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import COVERED, Boards, Cell
from msresearch.core._checks import as_choice, as_int
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import filling_kernel
from msresearch.core.kernels.random import STATE_WORDS, start_stream
from msresearch.core.kernels.seeds import as_seed, stream_key
from msresearch.solver._names import LOGICS, WorkLimitError
from msresearch.solver._position import (
    CLEAR,
    FLAGGED,
    FULL,
    PAIR,
    Position,
    grid_of,
    load_view,
    new_position,
    settle_safe,
)
from msresearch.solver._views import View, as_mask, as_view
from msresearch.solver.counting._drawing import draw_layout
from msresearch.solver.counting._graph import DONE, IMPOSSIBLE, OVER_LIMIT, Graph, with_graph
from msresearch.solver.counting._paths import count_layouts, list_choices
from msresearch.solver.deducing._rules import advance, apply_clues


def probabilities(view: ArrayLike, mines: int) -> NDArray[np.float64]:
    """Find each cell's chance of being a mine, if all boards that fit are equally likely.

    A cell gets exactly 0 or 1 only if every board agrees on it; open cells get 0.

    Parameters
    ----------
    view
        What the player sees: clues 0 to 8, COVERED and MINE, as from `parse_view` or `reveal`.
    mines
        The total on the board, proved mines included.

    Returns
    -------
    numpy.ndarray
        Chances from 0 to 1, in the view's shape.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.probabilities(ms.parse_view("?1?1????"), 2)
    array([[0.25, 0.  , 0.75, 0.  , 0.25, 0.25, 0.25, 0.25]])
    """
    position, outcome = _solve(as_view(view), mines, _weigh, PAIR)
    _require(outcome, mines)
    return _risks_in(position)


def deduce(view: ArrayLike, mines: int, *, logic: str = "full") -> tuple[Boards, Boards]:
    """Find the covered cells that are provably safe, and the cells that are provably mines.

    Proofs build on each other, but no cell is opened. The second mask includes the mines that
    the view shows already.

    Parameters
    ----------
    view, mines
        What the player sees, and the total on the board, as in `probabilities`.
    logic
        "single" (one clue at a time), "pair" (two), "frontier" (all clues) or "full" (all clues
        and the mine counter).

    Returns
    -------
    safe, mines : numpy.ndarray
        Two masks of the view's shape.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.deduce(ms.parse_view("?1?1?"), 1)
    (array([[ True, False, False, False,  True]]), array([[False, False,  True, False, False]]))
    """
    strength = LOGICS.index(as_choice(logic, "logic", LOGICS))
    seen = as_view(view)
    position, outcome = _solve(seen, mines, prove_all, strength)
    _require(outcome, mines)
    state = grid_of(position, "state")
    proved = (state == CLEAR) & (seen == COVERED), state == FLAGGED
    # A weaker strength may not notice that the view is impossible. Its proofs hold for every
    # board that fits, so they stand even if this check passes the work limit.
    if strength < FULL and _solve(seen, mines, prove_all, FULL)[1] == IMPOSSIBLE:
        _require(IMPOSSIBLE, mines)
    return proved


def is_consistent(view: ArrayLike, mines: int) -> bool:
    """Tell whether any board with so many mines fits a view.

    Parameters
    ----------
    view, mines
        What the player sees, and the total on the board, as in `probabilities`.

    Returns
    -------
    bool
        False if the clues contradict each other or the number of mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> [ms.is_consistent(ms.parse_view("?1?1?"), mines) for mines in range(4)]
    [False, True, True, False]
    """
    outcome = _solve(as_view(view), mines, prove_all, FULL)[1]
    if outcome != IMPOSSIBLE:
        _require(outcome, mines)
    return outcome == DONE


def complete(
    view: ArrayLike, mines: int, *, seed: int | None = None, safe: ArrayLike = ()
) -> Boards:
    """Draw a board uniformly from those that fit a view and have no mine on the `safe` cells.

    Parameters
    ----------
    view, mines
        What the player sees, and the total on the board, as in `probabilities`.
    seed
        Without one, the board is new each time.
    safe
        One (row, col), several of them, or a bool mask.

    Returns
    -------
    numpy.ndarray
        The board, true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.complete(ms.parse_view("01?/01?"), 1, safe=[(0, 2)]).astype(int)
    array([[0, 0, 0],
           [0, 0, 1]])
    """
    key = stream_key(as_seed(seed), "complete")
    seen = as_view(view)
    spared = as_mask(safe, seen.shape, "safe")

    def draw(position: Position, graph: Graph, logic: int) -> int:
        settle_safe(position, spared)
        clash = (grid_of(position, "state")[spared] == FLAGGED).any()
        outcome = IMPOSSIBLE if clash else _weigh(position, graph, logic)
        if outcome == DONE:
            _draw(position, graph, key, np.empty(STATE_WORDS, np.uint64))
        return outcome

    position, outcome = _solve(seen, mines, draw, PAIR)
    _require(outcome, mines, " and leaves the safe cells free" if spared.any() else "")
    return (grid_of(position, "state") == FLAGGED) | (grid_of(position, "mine") == 1)


def risks_given_safe(view: View, mines: int, safe: list[Cell]) -> tuple[NDArray[np.float64], int]:
    """Give `probabilities` among the boards on which some cells are safe, and the steps taken."""
    spared = as_mask(safe, view.shape, "safe")

    def weigh(position: Position, graph: Graph, logic: int) -> int:
        settle_safe(position, spared)
        return _weigh(position, graph, logic)

    position, outcome = _solve(view, mines, weigh, PAIR)
    _require(outcome, mines)
    return _risks_in(position), int(position.status["work"])


def _risks_in(position: Position) -> NDArray[np.float64]:
    return grid_of(position, "odds") + (grid_of(position, "state") == FLAGGED)


def _solve(view: View, mines: int, step: Callable[..., int], logic: int) -> tuple[Position, int]:
    """Load a view and take a step of the solver on it. Give the position, and how that ended."""
    # All totals above the number of cells are equally impossible, and this one fits a word.
    total = min(as_int(mines, "mines"), view.size + 1)

    def attempt(graph: Graph) -> tuple[Position, int]:
        position = new_position(*view.shape)
        load_view(position, view, total)
        return position, step(position, graph, logic)

    return with_graph(attempt)


def _require(outcome: int, mines: int, condition: str = "") -> None:
    if outcome == IMPOSSIBLE:
        raise ValueError(
            f"the view is inconsistent: no board with a mine total of {int(mines):,} "
            f"fits its clues{condition}"
        )
    if outcome == OVER_LIMIT:
        raise WorkLimitError(
            "the view is past the solver's work limit: its clues are too entangled to count exactly"
        )


@filling_kernel
def prove_all(position: Position, graph: Graph, logic: int) -> int:
    """Prove all that a strength can."""
    return advance(position, graph, logic)


@filling_kernel
def _weigh(position: Position, graph: Graph, logic: int) -> int:
    """Apply the cheap rules, count what is left, and write the odds of the unknown cells."""
    outcome = apply_clues(position, graph, logic)
    if outcome == DONE:
        outcome = count_layouts(position, graph)
    if outcome == DONE:
        list_choices(position, graph, 1.0)
    return outcome


@filling_kernel
def _draw(position: Position, graph: Graph, key: Words, stream: Words) -> None:
    start_stream(stream, key, 0, 0)
    draw_layout(position, graph, stream)
