"""The limits on an input, and checks of what it claims about its board."""

import re
from collections.abc import Callable, Container, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import MINE, Boards, Cell
from msresearch.core.metrics._counts import bbbv, clues

MAX_BYTES = 256 * 2**20  # Of many boards, in the forms that we write.
MAX_TEXT = 32 * 2**20  # Of any other text.
MAX_ROWS = 2**19  # Of that: a row costs far more memory than its bytes.

SIZE = re.compile(
    r"(?<![^\W_])([1-9]\d{0,8})(?: ?[x×] ?| by )([1-9]\d{0,8})(?: ?[/x] ?(\d{1,9}))?(?![^\W_])"
)
_PAIR = re.compile(r"(?:size|shape)\W{1,4}(\d{1,9})\W{1,3}(\d{1,9})\b", re.I)
_WORDS = {
    "rows": ["rows", "height", "nrows", "numrows"],
    "columns": ["columns", "cols", "width", "ncols", "numcols"],
    "mines": ["mines", "mine", "bombs", "nmines", "nummines", "minecount"],
}
_NUMBER = r"(?<!\d)(?<!\d[.,])(?P<number>\d{1,9})(?![.,]?\d| ?%)"
_NAME_FIRST = re.compile(
    rf"\b(?P<name>mine count|\w++)(?: ?[:=] *+|[ ,;\t](?=\d+$)){_NUMBER}", re.I
)
_NUMBER_FIRST = re.compile(rf"{_NUMBER} (?P<name>mines?|bombs|rows|columns)\b", re.I)
_OF_A_PART = re.compile(r"\b(left|remaining|in all)\b", re.I)  # Not of one whole board.
_USUAL_SIDES = range(4, 1000)  # Among other words, any other size is of a pattern or a picture.

View = NDArray[np.int8]


class Claim(NamedTuple):
    """A size or a mine count that a title, a header or a record states."""

    place: str  # Such as "line 1".
    what: str  # "rows", "columns", "mines", "shorter side" or "longer side".
    value: int
    is_alone: bool = True  # Whether no other words stand around it, as in "3 mines were hit".


class Position(NamedTuple):
    """A view, and the number of mines on its board if its file states that."""

    view: View
    mines: int | None = None


class BoardList(list[Boards]):
    """Boards from a file, with its `ensemble`, `seed` and `offset`, and their `starts`."""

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
            "many boards just as write_boards wrote them"
        )
    if rows > MAX_ROWS:
        raise ValueError(f"too large: the limit for a board in text is {MAX_ROWS:,} lines or rows")


def quantity(name: str) -> str | None:
    """Say what a name such as "Width" or "mineCount" states: "rows", "columns" or "mines"."""
    letters = re.sub(r"[_ ]", "", name.lower())
    return next((what for what, words in _WORDS.items() if letters in words), None)


def claims_in(text: str, place: str) -> list[Claim]:
    """Find what a title states: a level such as 30x16/99, "10 mines", or "Width: 9"."""
    text, claims = text.strip("# \t,;"), []
    for found in [*SIZE.finditer(text), *_PAIR.finditer(text)]:
        shorter, longer = sorted([int(found[1]), int(found[2])])  # Players write both orders.
        if found[0] == text or (shorter in _USUAL_SIDES and longer in _USUAL_SIDES):
            claims += [Claim(place, "shorter side", shorter), Claim(place, "longer side", longer)]
        if found.lastindex == 3:
            claims.append(Claim(place, "mines", int(found[3]), found[0] == text))
    rest = _NAME_FIRST.sub("", SIZE.sub("", text))
    for found in [*_NAME_FIRST.finditer(text), *_NUMBER_FIRST.finditer(rest)]:
        if (what := quantity(found["name"])) and not _OF_A_PART.search(text):
            claims.append(Claim(place, what, int(found["number"]), found[0] == text))
    return claims


def check_claims(
    claims: Iterable[Claim], shape: tuple[int, ...], mines: Container[int] | None = None
) -> None:
    """Refuse a stated size that is not this shape, or a mine count that is not among `mines`."""
    rows, cols = shape
    true = {"rows": rows, "columns": cols, "shorter side": min(shape), "longer side": max(shape)}
    for place, what, value, _ in claims:
        if what == "mines" and mines is not None and value not in mines:
            raise ValueError(f"{place} states {value} mines, which the cells do not fit")
        if what != "mines" and value != true[what]:
            stated = f"a side of {value}" if what.endswith("side") else f"{value} {what}"
            raise ValueError(
                f"{place} states {stated}, but the grid has {rows} rows of {cols} cells; mend "
                "the grid if it is truncated, or else correct that size or title"
            )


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
            cell = first_of(wrong)
            raise ValueError(
                f"{name_cell(cell)} is {grid[cell]}, but a grid with no mine marked * or -1 "
                "holds only 0 (safe) and 1 (mine)"
            )
    elif grid[~mines].any() and (wrong := grid != clues(mines)).any():
        cell = first_of(wrong)
        raise ValueError(
            f"wrong clue: {name_cell(cell)} shows {grid[cell]}, "
            f"but the mines around it number {clues(mines)[cell]}"
        )
    return np.ascontiguousarray(mines)


def check_clues(view: View, name_cell: Callable[[Cell], str]) -> None:
    """Refuse a view with a clue that cannot be right."""
    least, most = clues(view == MINE), clues(view < 0)
    if (wrong := (view >= 0) & ((view < least) | (view > most))).any():
        cell = first_of(wrong)
        raise ValueError(
            f"wrong clue: {name_cell(cell)} shows {view[cell]}, but the cells around it can hold "
            f"only {least[cell]} to {most[cell]} mines"
        )


def first_of(mask: Boards) -> Cell:
    return divmod(int(mask.argmax()), mask.shape[1])
