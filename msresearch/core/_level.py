"""A level: the size of a board and its number of mines."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from msresearch.core._checks import as_float, as_int

MAX_CELLS = 8192 * 8192


def check_size(rows: int, cols: int) -> None:
    """Refuse a board past the package's limit, before any memory is taken for it."""
    if rows * cols > MAX_CELLS:
        raise ValueError(
            f"a {cols}x{rows} board is too large: the limit is {MAX_CELLS:,} cells (8192x8192)"
        )


@dataclass(frozen=True, kw_only=True, init=False)
class Level:
    """The size of a board and its number of mines.

    As text a level is WIDTHxHEIGHT/MINES, the way players write it, or as in "32x32/20%".

    Parameters
    ----------
    rows, cols
        The height and the width, in cells.
    mines, density
        The number of mines, or else their share of the cells, for the nearest number.

    Examples
    --------
    >>> import msresearch as ms
    >>> level = ms.Level(rows=16, cols=30, mines=99)
    >>> str(level), level.cells, level.density
    ('30x16/99', 480, 0.20625)
    """

    rows: int
    cols: int
    mines: int

    def __init__(
        self, *, rows: int, cols: int, mines: int | None = None, density: float | None = None
    ) -> None:
        rows, cols = as_int(rows, "rows", 1), as_int(cols, "cols", 1)
        check_size(rows, cols)
        if (mines is None) == (density is None):
            raise TypeError("a level needs its mines or its density, but not both")
        if density is not None:  # As written, so that a tie is not settled by binary rounding.
            mines = round(Fraction(str(as_float(density, "density", 0, 1))) * rows * cols)
        self.__dict__.update(rows=rows, cols=cols, mines=as_int(mines, "mines"))
        if self.mines > self.cells:
            raise ValueError(
                f"{self.mines} mines do not fit in the {self.cells} cells "
                f"of a {self.cols}x{self.rows} board"
            )

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of a board's array, (rows, cols)."""
        return self.rows, self.cols

    @property
    def cells(self) -> int:
        """The number of cells."""
        return self.rows * self.cols

    @property
    def density(self) -> float:
        """The share of cells that are mines."""
        return self.mines / self.cells

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}/{self.mines}"


BEGINNER = Level(rows=9, cols=9, mines=10)
INTERMEDIATE = Level(rows=16, cols=16, mines=40)
EXPERT = Level(rows=16, cols=30, mines=99)
RANKED_BEGINNER = Level(rows=8, cols=8, mines=10)

LevelLike = Level | str

_NAMED = {
    "beginner": BEGINNER,
    "intermediate": INTERMEDIATE,
    "expert": EXPERT,
    "easy": BEGINNER,
    "medium": INTERMEDIATE,
    "hard": EXPERT,
}


def as_level(level: LevelLike) -> Level:
    """Return the level that a name or WIDTHxHEIGHT/MINES stands for."""
    if isinstance(level, Level):
        return level
    if not isinstance(level, str):
        raise TypeError(f"a level must be a Level, a name or text like '30x16/99', not {level!r}")
    text = level.strip().lower()
    if text in _NAMED:
        return _NAMED[text]
    if match := re.fullmatch(r"(\d+)\s*[x×]\s*(\d+)\s*/\s*(\d+)", text):
        cols, rows, mines = map(int, match.groups())
        return Level(rows=rows, cols=cols, mines=mines)
    if match := re.fullmatch(r"(\d+)\s*[x×]\s*(\d+)\s*/\s*(\d*\.?\d+)\s*%", text):
        density = float(Fraction(match[3]) / 100)
        return Level(rows=int(match[2]), cols=int(match[1]), density=density)
    raise ValueError(
        f"unknown level {level!r}; use {', '.join(_NAMED)}, or WIDTHxHEIGHT/MINES like '30x16/99' "
        "or '32x32/20%'"
    )
