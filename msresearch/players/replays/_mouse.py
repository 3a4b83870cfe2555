"""The state machine that turns presses and releases into left clicks, right clicks and chords."""

from typing import NamedTuple

from msresearch.core._boards import Cell
from msresearch.players.replays._events import Action
from msresearch.players.replays._field import Field, Opening


class Click(NamedTuple):
    time: int  # Milliseconds, on the file's own clock.
    cell: Cell
    kind: str
    is_effective: bool
    opening: Opening


class Mouse:
    """Follows the buttons, and plays each click on a field. docs/games.md has the rules."""

    def __init__(self, field: Field, has_marks: bool, counts_left_off_board: bool) -> None:
        self.clicks: list[Click] = []
        self._field, self._has_marks = field, has_marks
        self._counts_left_off_board = counts_left_off_board
        self._left = self._right = self._middle = False  # Whether each button is down.
        self._with_shift = self._left_has_chorded = False  # Of the left button's present press.
        self._idle_right: Click | None = None  # A right click that may yet prove to begin a chord.
        self._flagged_mines: set[Cell] = set()
        self._time, self._cell = 0, (0, 0)

    def handle(self, time: int, action: int, cell: Cell) -> None:
        """Ignore a press of a button that is down, or a release of one that is up."""
        self._time, self._cell = time, cell
        match self._plain(action):
            case Action.LEFT_PRESS | Action.SHIFT_PRESS if not self._left:
                self._press_left(with_shift=action == Action.SHIFT_PRESS)
            case Action.LEFT_RELEASE if self._left:
                self._release_left()
            case Action.RIGHT_PRESS if not self._right:
                self._press_right()
            case Action.RIGHT_RELEASE if self._right:
                self._release_right()
            case Action.MIDDLE_PRESS:
                self._middle = True
            case Action.MIDDLE_RELEASE if self._middle:
                self._middle = False
                self._chord()
            case Action.BOTH_DOWN:
                if not self._left:
                    self._press_left(with_shift=False)
                self._right = True
            case Action.EARLY_FLAG:
                self._right_click()
            case Action.SWITCH_MARKS:
                self._has_marks = not self._has_marks

        field = self._field
        if not (field.has_started or field.flags or field.question_marks):
            self.clicks.clear()
            self._flagged_mines.clear()
            self._idle_right = None

    def _plain(self, action: int) -> int:
        """Say whether a button that changes is pressed or released."""
        if action == Action.LEFT_CHANGES:
            return Action.LEFT_RELEASE if self._left else Action.LEFT_PRESS
        if action == Action.RIGHT_CHANGES:
            return Action.RIGHT_RELEASE if self._right else Action.RIGHT_PRESS
        if action == Action.MIDDLE_CHANGES:
            return Action.MIDDLE_RELEASE if self._middle else Action.MIDDLE_PRESS
        return action

    def _press_left(self, with_shift: bool) -> None:
        self._left, self._with_shift, self._left_has_chorded = True, with_shift, False

    def _release_left(self) -> None:
        if self._right:
            self._chord_with_both()
        elif self._with_shift:
            self._chord()
        elif not self._left_has_chorded:
            self._left_click()
        self._left = False

    def _left_click(self) -> None:
        if self._counts_left_off_board or self._field.holds(self._cell):
            opening = self._field.click(self._cell)
            self._add("left", bool(opening.shown), opening)

    def _press_right(self) -> None:
        self._right = True
        if not self._left:
            self._right_click()
            if not self._field.is_covered(self._cell):
                self._idle_right = self.clicks[-1]

    def _release_right(self) -> None:
        if self._left:
            self._chord_with_both()
        self._right, self._idle_right = False, None

    def _right_click(self) -> None:
        field, cell = self._field, self._cell
        field.mark(cell, self._has_marks)
        is_new = cell in field.flags and field.is_mine(cell) and cell not in self._flagged_mines
        if is_new:
            self._flagged_mines.add(cell)
        self._add("right", is_new, Opening([], []))

    def _chord_with_both(self) -> None:
        self._left_has_chorded = True
        if self._idle_right:  # Nearly always the last click, so the search is from the end.
            places = reversed(range(len(self.clicks)))
            del self.clicks[next(at for at in places if self.clicks[at] is self._idle_right)]
            self._idle_right = None
        self._chord()

    def _chord(self) -> None:
        if self._field.holds(self._cell):
            opening = self._field.chord(self._cell)
            self._add("chord", bool(opening.chosen), opening)

    def _add(self, kind: str, is_effective: bool, opening: Opening) -> None:
        self.clicks.append(Click(self._time, self._cell, kind, is_effective, opening))
