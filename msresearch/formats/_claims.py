"""The limits on an input, and checks of what it claims about its board."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch._boards import MINE, Boards, Cell
from msresearch.metrics._counts import bbbv, clues

MAX_BYTES = 256 * 2**20  # Of many boards, in the forms that we write.
MAX_TEXT = 32 * 2**20  # Of any other text.
MAX_ROWS = 2**19  # Of that: a row costs far more memory than its bytes.

View = NDArray[np.int8]


class Position(NamedTuple):
    """A view, and the number of mines on its board if its file states that."""

    view: View
    mines: int | None = None


class BoardList(list[Boards]):
    """Boards from a file, with its `ensemble`, `seed` and `offset`, and their `starts`."""

    may_be_one = False  # Whether only blank lines part them.

    def __init__(
        self,
        boards: Iterable[Boards],
        ensemble: Any = None,
        seed: Any = None,
        starts: Iterable[Any] = (),
        offset: int = 0,
    ) -> None:
        super().__init__(boards)
        self.ensemble, self.seed, self.offset = ensemble, seed, offset
        self.starts = [*starts] or [None] * len(self)

    @property
    def start(self) -> Cell | None:
        """The first click, if all the boards have the same."""
        return self.starts[0] if len(set(self.starts)) == 1 else None


def check_limits(size: int = 0, rows: int = 0, many: bool = False) -> None:
    """Refuse more bytes, or more rows of text, than a file of boards may have."""
    if size > (MAX_BYTES if many else MAX_TEXT):
        raise ValueError(
            f"too large: the limit is {MAX_TEXT // 2**20} MiB, or {MAX_BYTES // 2**20} MiB for "
            "many boards as write_boards writes them"
        )
    if rows > MAX_ROWS:
        raise ValueError(f"too large: the limit for a board in text is {MAX_ROWS:,} lines or rows")


def check_header(board: Boards, *, mines: int | None = None, value: int | None = None) -> Boards:
    """Return the board if it has the mine count and the 3BV value that its header states.

    A lost game states a 3BV of 0, which means none.
    """
    if mines is not None and mines != board.sum():
        raise ValueError(f"the header says {mines} mines, but the board has {board.sum()}")
    if value and value != bbbv(board):
        raise ValueError(f"the header says 3BV {value}, but the board has 3BV {bbbv(board)}")
    return board


def mines_of(grid: NDArray[Any], name_cell: Callable[[Cell], str]) -> Boards:
    """Find the mines in a grid of 0 and 1, of 0 and MINE, or of clues that must all be right."""
    mines = grid == MINE
    if not mines.any():
        mines = grid == 1
        if (wrong := grid != mines).any():
            cell = _first(wrong)
            raise ValueError(
                f"{name_cell(cell)} is {grid[cell]}, but a grid with no mine marked * or -1 "
                "holds only 0 (safe) and 1 (mine)"
            )
    elif grid[~mines].any() and (wrong := grid != clues(mines)).any():
        cell = _first(wrong)
        raise ValueError(
            f"wrong clue: {name_cell(cell)} shows {grid[cell]}, "
            f"but the mines around it number {clues(mines)[cell]}"
        )
    return np.ascontiguousarray(mines)


def _first(mask: Boards) -> Cell:
    return divmod(int(mask.argmax()), mask.shape[1])
