"""Marks around a grid that fit its reading, and may still be something else than they were read as.

Where a grid writes its zeros, blanks are layout. Otherwise they could be its zeros, unless they
touch a mine or a covered cell, which a zero never does. And an edge of one symbol could be a frame.
"""

import math
import re

import numpy as np
from numpy.typing import NDArray

from msresearch.players.board_files._grid import Grid
from msresearch.players.board_files._lines import BOUNDED, Row
from msresearch.players.board_files._symbols import HINT

_LAYOUT = " \t,;|\"'"
_GAP = re.compile(r"(?<=\S) +(?=\S)")

Mask = NDArray[np.bool_]


def blanks_error(line: int) -> ValueError:
    """Say how to settle what blanks are."""
    return ValueError(
        f"line {line}: blanks here could be cells, or only layout; remove them, write zeros as 0, "
        "or say that each blank is a zero with symbols={' ': 0} (--symbols ' =0')"
    )


def frame_error(line: int, symbol: str) -> ValueError:
    """Say how to settle what an edge of one symbol is."""
    return ValueError(
        f"line {line}: the edge of {symbol!r} could be a frame, a rule or bullets; remove it, "
        f"or if it is cells, {HINT}"
    )


def check_blanks(grid: Grid, may_touch: Mask) -> None:
    """Refuse blanks that could be zeros, given the cells that a zero may lie beside."""
    rows = grid.rows
    if rows[0].separator == BOUNDED:
        return
    is_doubtful = np.zeros(len(rows), bool)
    for end, direction in (0, 1), (-1, -1):
        room = np.array([_cells_of_room(row.text[::direction], row.separator) for row in rows])
        beside = may_touch[:, end]
        is_doubtful |= (room > 0) if beside.all() else (room > room.min()) & beside
    if rows[0].separator == " ":
        gaps = [[len(gap) for gap in _GAP.findall(row.text)] or [1] for row in rows]
        least = 0 if may_touch.all() else min(map(min, gaps))
        is_doubtful |= [max(each) > 2 * least for each in gaps]
    if is_doubtful.any():
        raise blanks_error(rows[is_doubtful.argmax()].line)

    above, indent = 0, len(rows[0].text) - len(rows[0].text.lstrip(" "))
    least_blanks = indent + max(1, grid.shape[1] - 1)
    for line in grid.lines:
        above += bool(line.cells)
        is_as_wide = bool(line.text.strip(" ")) or len(line.text) >= least_blanks
        could_be_row = not line.cells and (is_as_wide or 0 < above < len(rows))
        if could_be_row and may_touch[max(above - 1, 0) : above + 1].all():
            raise blanks_error(line.line)


def check_quoted_blanks(rows: list[Row]) -> None:
    """Refuse blanks that were read as cells, if they could as well separate cells."""
    written = {at for row in rows for at, cell in enumerate(row.cells) if cell != " "}
    step = math.gcd(len(rows[0].cells) - 1, *written)
    has_numbers = any({"-1", "-2"} & set(row.text.split()) for row in rows)
    if not rows[0].separator and (step % 2 == 0 or step % 3 == 0 or has_numbers):
        raise blanks_error(rows[0].line)


def whole_edges(is_symbol: Mask) -> Mask:
    """Mark those edges of a grid, of three cells or more, that hold nothing but one symbol."""
    edges = np.zeros_like(is_symbol)
    for edge in np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]:
        if len(is_symbol[edge]) > 2 and is_symbol[edge].all():
            edges[edge] = True
    return edges


def check_underline(grid: Grid) -> None:
    """Refuse a first row of dashes that is as long as the title above it."""
    first = grid.rows[0]
    if first.text.strip() == "-" * len(grid.title) != "":
        raise ValueError(
            f"line {first.line}: this could be the underline of the title; remove it, or if it is "
            "a row, remove the title"
        )


def _cells_of_room(text: str, separator: str) -> int:
    """Count the cells that would fit in the blanks that start a text."""
    blanks = text[: len(text) - len(text.lstrip(_LAYOUT))]
    if separator == " ":
        return blanks.count(" ") // 2
    return blanks.count(separator) if separator else len(blanks.replace("\t", ""))
