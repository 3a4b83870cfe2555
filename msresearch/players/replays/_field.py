"""A board in play: which cells are open or marked, and what each kind of click does to them."""

from typing import NamedTuple

from msresearch.core._boards import MINE, Boards, Cell
from msresearch.core.metrics._counts import clues


class Opening(NamedTuple):
    """What one click opened."""

    chosen: list[Cell]  # The cell clicked, or those around a chord.
    shown: list[Cell]  # The safe ones among them, and all that their zeros opened.


class Field:
    """The state of a game. Any cell may lie off the board, where a click does nothing."""

    def __init__(self, board: Boards) -> None:
        self._rows, self._cols = board.shape
        self._clues: list[list[int]] = clues(board).tolist()
        self._safe_cells = board.size - int(board.sum())
        self.open: set[Cell] = set()
        self.flags: set[Cell] = set()
        self.question_marks: set[Cell] = set()
        self.is_lost = False

    @property
    def has_started(self) -> bool:
        return bool(self.open) or self.is_lost

    @property
    def is_won(self) -> bool:
        return 0 < len(self.open) == self._safe_cells and not self.is_lost

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self._rows and 0 <= cell[1] < self._cols

    def is_covered(self, cell: Cell) -> bool:
        return self.holds(cell) and cell not in self.open

    def is_mine(self, cell: Cell) -> bool:
        return self._clues[cell[0]][cell[1]] == MINE

    def mark(self, cell: Cell, has_marks: bool) -> None:
        """Take a covered cell on from plain to flagged, perhaps to a question mark, and back."""
        if cell in self.flags:
            self.flags.remove(cell)
            if has_marks:
                self.question_marks.add(cell)
        elif cell in self.question_marks:
            self.question_marks.remove(cell)
        elif self.is_covered(cell):
            self.flags.add(cell)

    def click(self, cell: Cell) -> Opening:
        return self._open([cell] if self._can_open(cell) else [])

    def chord(self, cell: Cell) -> Opening:
        """Open the other neighbours of a clue that has as many flags around it as it shows."""
        around = self._around(cell)
        flags = sum(each in self.flags for each in around)
        if cell not in self.open or flags != self._clues[cell[0]][cell[1]]:
            return Opening([], [])
        return self._open([each for each in around if self._can_open(each)])

    def _open(self, chosen: list[Cell]) -> Opening:
        shown = [cell for cell in chosen if not self.is_mine(cell)]
        self.is_lost = len(shown) < len(chosen)
        self.open.update(shown)
        for row, col in shown:  # The list grows as zeros open their neighbours.
            if self._clues[row][col] == 0:
                more = [each for each in self._around((row, col)) if self._can_open(each)]
                self.open.update(more)
                shown.extend(more)
        self.question_marks.difference_update(shown)
        return Opening(chosen, shown)

    def _can_open(self, cell: Cell) -> bool:
        return self.is_covered(cell) and cell not in self.flags

    def _around(self, cell: Cell) -> list[Cell]:
        row, col = cell
        block = [(row + down, col + across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
        return [each for each in block if each != cell]
