"""What the first-click rules ask of a board."""

import numpy as np

from msresearch.core._boards import Boards, Cell
from msresearch.core._level import Level

FIRST_CLICKS = ("none", "safe", "low", "opening", "windows")
MOST_SHOWN_BY_LOW = 2
MOST_SHOWN = {"safe": 8, "low": MOST_SHOWN_BY_LOW, "opening": 0}  # At a safe start, by rule.


def neighbours(level: Level, cell: Cell) -> list[int]:
    """List the cells that touch a cell, by their place in reading order."""
    return [
        row * level.cols + col
        for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, level.rows))
        for col in range(max(cell[1] - 1, 0), min(cell[1] + 2, level.cols))
        if (row, col) != cell
    ]


def free_cells(level: Level, first_click: str, start: Cell) -> Boards:
    """Mark the cells where a placement may put a mine."""
    free = np.ones(level.shape, bool)
    if first_click in ("safe", "low", "opening"):
        free[start] = False
    if first_click == "opening":
        free.flat[neighbours(level, start)] = False
    return free


def check_room(level: Level, first_click: str, start: Cell) -> None:
    """Refuse a rule that leaves too few cells for the mines."""
    beside = len(neighbours(level, start))
    kept_safe = {"none": 0, "low": 1 + max(beside - MOST_SHOWN_BY_LOW, 0), "opening": 1 + beside}
    room = level.cells - kept_safe.get(first_click, 1)
    if level.mines > room:
        raise ValueError(
            f"{level} is impossible with first_click={first_click!r} at {start}: "
            f"the rule leaves room for at most {room} mines"
        )
