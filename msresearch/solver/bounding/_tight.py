"""The metric `ceiling:tight`: the game with an oracle, less the cost of several real guesses.

A guess costs the games that it loses and the oracle's player would have won. A tree of views holds
the costs found so far, and each view charges the player for its cheapest guess, with all that
follows it. Only that guess can raise the charge, so it is always the next to be looked at.

Every cost is at least 0, and its mean is at most its true value. So wherever the tree stops, and
whatever the noise, the mean charge is too low. docs/solver.md has the argument.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Boards, Cell, Integers
from msresearch.core.metrics._counts import clues
from msresearch.solver._names import MILLION
from msresearch.solver.bounding._oracle import in_millionths, seed_of
from msresearch.solver.bounding._stakes import Draws, Solver, StuckView, stakes
from msresearch.solver.playing._outcomes import CLUE_VALUES

MAX_CELLS = 1024

# These set the effort, and with it how tight the bound is. It holds for any values.
_STEPS = 18_000  # Per board. A step is one game with the oracle, or other work of that size.
_STEPS_PER_GUESS = 2  # To list the outcomes of a guess.
_FIRST_DRAWS = 5000  # For the first view, which hands them down to the views below it.
_FRESH_DRAWS = 64  # For a view that would be handed fewer.
_FOLLOWED = 12  # The boards on which a first guess is followed through its deductions.


def tight_ceiling_boards(boards: Boards, start: Cell) -> Integers:
    """Give millionths whose mean over uniform boards is at least any strategy's win rate."""
    cells = math.prod(boards.shape[1:])
    if cells > MAX_CELLS:
        raise ValueError(
            f"ceiling:tight takes boards of at most {MAX_CELLS:,} cells, not {cells:,}; "
            "the metric ceiling has no such limit"
        )
    solver = Solver(boards.shape[1:], start)
    return in_millionths(lambda board: _bound(board, start, solver), boards)


def _bound(board: Boards, start: Cell, solver: Solver) -> float:
    if board[start]:
        return 0.0
    if exact := solver.exact_chance(board):
        return exact
    tree = _Tree(solver, seed_of(board))
    view = solver.view_of(board, _with_cell(np.zeros_like(board), start))
    root = _Node(tree, view, tree.play(view, tree.draw(view, _FIRST_DRAWS)), reach=1.0)
    while tree.steps < _STEPS and not root.is_final:
        root.improve()
    helped = (root.draws.chances + 1).sum() / (MILLION * len(root.draws))  # Here rounded up.
    return max(helped - root.charge, 0.0)


class _Tree:
    """What the views of one board share: the solver, the seeds, and the count of steps."""

    def __init__(self, solver: Solver, seed: int) -> None:
        self.solver, self.steps = solver, 0
        self._seeds = itertools.count(seed)
        self._fresh: dict[bytes, _Node] = {}

    def draw(self, view: StuckView, count: int) -> Boards:
        return self.solver.draw(view, count, next(self._seeds))

    def play(self, view: StuckView, boards: Boards) -> Draws:
        self.steps += len(boards)
        return self.solver.play(view, boards)

    def fresh_node(self, board: Boards, opened: Boards, reach: float) -> _Node | None:
        """Give the next view of a board, with draws of its own. Many guesses lead to the same."""
        view = self.solver.view_of(board, opened)
        if self.solver.is_endgame(view):
            return None
        key = np.where(view.opened, clues(board), CLUE_VALUES).tobytes()
        if key not in self._fresh:
            draws = self.play(view, self.draw(view, _FRESH_DRAWS))
            self._fresh[key] = _Node(self, view, draws, reach)
        return self._fresh[key]


@dataclass
class _Branch:
    """One way in which a guess goes on. Its view is built only when it is needed."""

    share: float
    build: Callable[[], _Node | None]
    charge: float = 0.0
    steps: int = _FRESH_DRAWS  # Spent on it, from a start that keeps a small share waiting.
    node: _Node | None = None
    is_final: bool = False

    def improve(self) -> None:
        if self.node:
            self.node.improve()
        else:
            self.node = self.build()
        self.is_final = self.node is None or self.node.is_final
        if self.node:
            self.charge = self.node.charge


class _Node:
    """A view in which the player must guess, and what each guess is known to cost at least.

    `reach` is the chance of coming to it, which only guides the effort.
    """

    def __init__(self, tree: _Tree, view: StuckView, draws: Draws, reach: float) -> None:
        self.tree, self.view, self.draws, self.reach = tree, view, draws, reach
        one_group = np.zeros(len(draws), np.int64)
        self._own_costs = _costs(view.risks, stakes(draws, one_group, 1)[0])
        self._costs = self._own_costs.copy()  # With those of the guesses that follow.
        self._branches: dict[Cell, list[_Branch]] = {}
        self._take_cheapest()

    def improve(self) -> None:
        """Do a little more work on the cheapest guess."""
        cell, tree = self._cheapest, self.tree
        tree.steps += 1
        if cell not in self._branches:
            self._branches[cell] = self._branches_of(cell)
        elif waiting := [branch for branch in self._branches[cell] if not branch.is_final]:
            branch, before = max(waiting, key=lambda each: each.share / each.steps), tree.steps
            branch.improve()
            branch.steps += tree.steps - before
        later = math.fsum(branch.share * branch.charge for branch in self._branches[cell])
        self._costs[cell] = self._own_costs[cell] + later
        self._take_cheapest()

    def _take_cheapest(self) -> None:
        self._cheapest = divmod(int(self._costs.argmin()), self._costs.shape[1])
        self.charge = float(self._costs[self._cheapest])
        branches = self._branches.get(self._cheapest)
        self.is_final = branches is not None and all(branch.is_final for branch in branches)

    def _branches_of(self, cell: Cell) -> list[_Branch]:
        """Split a guess by its clue where that leaves nothing safe, and sample the other clues."""
        self.tree.steps += _STEPS_PER_GUESS
        outcomes = self.tree.solver.outcomes(self.view, cell)
        shown = _clue_at(self.draws.boards, cell)
        sizes = np.bincount(shown[shown >= 0], minlength=CLUE_VALUES)
        is_split = outcomes.is_stuck & (sizes >= _FRESH_DRAWS)

        branches = []
        if is_split.any():
            # The guess changes the ending of a board where the oracle leaves its cell in doubt.
            # Until such a board is played again, it has nothing at stake.
            unchanged = self.draws.chances * self.draws.known[:, cell[0], cell[1]]
            draws = Draws(self.draws.boards, unchanged, self.draws.known)
            charges = _costs(outcomes.risks, stakes(draws, shown, CLUE_VALUES)).min(axis=(1, 2))
            for clue in np.flatnonzero(is_split).tolist():
                share = float(outcomes.shares[clue])
                build = functools.partial(self._child, cell, clue, share)
                branches.append(_Branch(share, build, float(charges[clue])))

        rest = math.fsum(outcomes.shares[~is_split])
        if rest:
            shown = _clue_at(self._spare_boards, cell)
            count = max(round(_FOLLOWED * self.reach * rest), 1)
            followed = self._spare_boards[(shown >= 0) & ~is_split[shown]][:count]
            for board in followed:
                share, opened = rest / len(followed), _with_cell(self.view.opened, cell)
                follow = functools.partial(self.tree.fresh_node, board, opened, self.reach * share)
                branches.append(_Branch(share, follow))
        return branches

    @functools.cached_property
    def _spare_boards(self) -> Boards:
        """The boards on which guesses are followed. All take the same, to be compared fairly."""
        return self.tree.draw(self.view, 8 + round(4 * _FOLLOWED * self.reach))

    def _child(self, cell: Cell, clue: int, share: float) -> _Node:
        """Build the view after a clue that leaves nothing safe, with the draws that show it."""
        draws = self.draws.where(_clue_at(self.draws.boards, cell) == clue)
        view = self.tree.solver.view_of(draws.boards[0], _with_cell(self.view.opened, cell))
        is_changed = ~draws.known[:, cell[0], cell[1]]
        again = self.tree.play(view, draws.boards[is_changed])
        draws.chances[is_changed], draws.known[is_changed] = again.chances, again.known
        return _Node(self.tree, view, draws, self.reach * share)


def _costs(risks: NDArray[np.float64], at_stake: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give each cell's cost as a guess. It is infinite where the cell is not in doubt."""
    return np.where((risks > 0) & (risks < 1), risks * at_stake, np.inf)


def _clue_at(boards: Boards, cell: Cell) -> Integers:
    """Give what one cell shows on each board; -1 for a mine."""
    row, col = cell
    around = boards[:, max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
    return np.where(boards[:, row, col], -1, around.sum(axis=(1, 2)))


def _with_cell(opened: Boards, cell: Cell) -> Boards:
    more = opened.copy()
    more[cell] = True
    return more
