"""What each click risked, exactly, given the open cells and the mine counter.

Flags are the player's opinion, and so count for nothing here.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, Boards, Cell
from msresearch.core.metrics._counts import clues
from msresearch.players.replays._game import Game
from msresearch.solver._names import WorkLimitError
from msresearch.solver._position import WORK_LIMIT
from msresearch.solver.deducing._inference import risks_given_safe

_GAME_WORK = 10 * WORK_LIMIT  # As for a game that the solver plays itself.
_WORK_PER_CELL = 4  # For loading a view.


class Luck(NamedTuple):
    """The game's columns of the same names in `score`."""

    guesses: int
    needless: int
    survival: float
    lost_by: str | None


def luck_of(game: Game) -> Luck:
    """Weigh each click that opened a cell, but for the first."""
    openings = [click.opening for click in game._clicks if click.opening.chosen]
    view = _View(game.board)
    guesses, needless, survival, kind = 0, 0, 1.0, "first click"
    view.show(openings[0].shown)
    for chosen, shown in openings[1:]:
        if doubtful := view.not_proved_safe(chosen):
            chance, was_needless = view.chance_of_all_safe(doubtful), view.has_a_safe_cell()
            guesses, needless, survival = guesses + 1, needless + was_needless, survival * chance
            kind = _kind_of_guess(chance, was_needless)
        view.show(shown)
    return Luck(guesses, needless, survival, kind if game.lost else None)


def _kind_of_guess(chance: float, was_needless: bool) -> str:
    if chance == 0:
        return "mistake"
    return "needless guess" if was_needless else "forced guess"


class _View:
    """What the player sees, and the risks when they were last counted."""

    def __init__(self, board: Boards) -> None:
        self._clues, self._mines = clues(board), int(board.sum())
        self._seen = np.full(board.shape, COVERED, np.int8)
        self._risks: NDArray[np.float64] = np.ones(board.shape)
        self._work = 0

    def show(self, cells: list[Cell]) -> None:
        for cell in cells:
            self._seen[cell] = self._clues[cell]

    def not_proved_safe(self, cells: list[Cell]) -> list[Cell]:
        """A cell that was proved safe stays so. Any other needs a new count."""
        if any(self._risks[cell] for cell in cells):
            self._risks = self._count(assumed_safe=[])
        return [cell for cell in cells if self._risks[cell]]

    def has_a_safe_cell(self) -> bool:
        return bool((self._risks[self._seen == COVERED] == 0).any())

    def chance_of_all_safe(self, cells: list[Cell]) -> float:
        """Multiply the chance of each cell, given that those before it are safe."""
        chance = 1 - self._risks[cells[0]]
        for at in range(1, len(cells)):
            if chance > 0:
                chance *= 1 - self._count(assumed_safe=cells[:at])[cells[at]]
        return float(chance)

    def _count(self, assumed_safe: list[Cell]) -> NDArray[np.float64]:
        if self._work > _GAME_WORK:
            raise WorkLimitError("the game is past the solver's work limit")
        risks, work = risks_given_safe(self._seen, self._mines, assumed_safe)
        self._work += work + _WORK_PER_CELL * self._seen.size
        return risks
