"""Blanks in and around a grid: layout, or cells that were not written out?

Where a grid spells its zeros, blanks are layout. Otherwise they could be its zeros, unless they
touch a mine or a covered cell, which a zero never does. Blanks that could be cells are refused.
"""

import bisect
import math
import re

import numpy as np
from numpy.typing import NDArray

from msresearch.formats._grid import Grid
from msresearch.formats._lines import DELIMITERS, Row, is_one_symbol

_BLANKS = " " + DELIMITERS
_GAP = re.compile(r" +")
_SPARE = re.compile(r"^\t* | $|   ")

Mask = NDArray[np.bool_]


def check_blanks(grid: Grid, may_touch: Mask) -> None:
    """Refuse blanks that could be cells, given which cells such a blank may lie beside."""
    if not grid.rows[0].text:
        return  # Brackets, quotes or labels show where the cells are.
    line = (
        (may_touch.all() and _any_blanks(grid.rows))
        or _blanks_inside(grid.rows)
        or _blank_columns(grid.rows, may_touch)
        or _blank_rows(grid, may_touch)
    )
    if line:
        raise blanks_error(line)


def check_quoted_blanks(rows: list[Row]) -> None:
    """Refuse quoted rows whose blanks were taken as cells, if they could as well be separators."""
    if not (rows[0].text and any(" " in row.cells and len(row.cells) > 1 for row in rows)):
        return
    texts = ["".join(row.cells) for row in rows]
    if _are_evenly_spaced(texts) or _are_spaced_symbols(texts):
        raise blanks_error(rows[0].line)


def _are_evenly_spaced(texts: list[str]) -> bool:
    """Tell whether only every second or third column is written, from the first to the last."""
    last = len(texts[0]) - 1
    written = {at for text in texts for at, mark in enumerate(text) if mark != " "}
    step = math.gcd(last, *written)
    return step % 2 == 0 or step % 3 == 0


def _are_spaced_symbols(texts: list[str]) -> bool:
    """Tell whether blanks part every symbol from the next, and some symbol is as long as -2."""
    words = " ".join(texts).split()
    return all(map(is_one_symbol, words)) and any(len(word) > 1 for word in words)


def blanks_error(line: int) -> ValueError:
    """Say how to settle what blanks are."""
    return ValueError(
        f"line {line}: blanks here could be cells, or only layout; write zeros as 0, remove the "
        "blanks, or say that each blank is a zero with symbols={' ': 0} (--symbols ' =0')"
    )


def _any_blanks(rows: list[Row]) -> int | None:
    """Find a row with any spaces to spare, for a grid in which a blank could be anywhere."""
    return next((row.line for row in rows if _SPARE.search(row.text)), None)


def _blanks_inside(rows: list[Row]) -> int | None:
    """Find a row with room for another cell between two of its own."""
    spaced = [row for row in rows if row.separator == " "]
    if spaced and any(not row.separator for row in rows):
        return spaced[0].line
    room = _room(rows)
    for row in spaced:
        if max(_gaps(row), default=0) >= 2 * room - 1:
            return row.line
    return None


def _blank_columns(rows: list[Row], may_touch: Mask) -> int | None:
    """Find a row with room for another cell at one of its ends."""
    room = _room(rows)
    before = np.array([_margin(row, row.text) for row in rows])
    after = np.array([_margin(row, row.text[::-1]) for row in rows])
    first, last = may_touch[:, 0], may_touch[:, -1]
    if before.min() >= room and first.all():
        return rows[0].line
    if after.max() >= room and last.all():
        return rows[after.argmax()].line
    # Some rows may start with zeros, while the others end with them.
    is_shifted = before - before.min() >= room
    if is_shifted.any() and first[is_shifted].all() and last[~is_shifted].all():
        return rows[is_shifted.argmax()].line
    return None


def _blank_rows(grid: Grid, may_touch: Mask) -> int | None:
    """Find an empty line that could be a row of zeros."""
    first = grid.rows[0]
    indent = min(_margin(row, row.text) for row in grid.rows)
    least = indent + max(1, may_touch.shape[1] - 1)  # The fewest blanks or commas of such a row.
    numbers = [row.line for row in grid.rows]
    is_open = [bool(row.all()) for row in may_touch]
    is_any_open = any(is_open)
    for line in grid.empty:
        # Rows between slashes share a line, so such a row could be anywhere among them.
        above = bisect.bisect_left(numbers, line.line)
        is_placed = line.line not in numbers[above : above + 1]
        fits = all(is_open[max(above - 1, 0) : above + 1]) if is_placed else is_any_open
        if fits and _margin(first, line.text) >= least:
            return line.line
    for gap in grid.gaps:  # An editor may have cut all the blanks of such a row.
        if is_open[gap - 1] and is_open[gap]:
            return max(numbers[gap] - 1, numbers[gap - 1])
    return None


def _gaps(row: Row) -> list[int]:
    return [len(gap) for gap in _GAP.findall(row.text.strip())]


def _room(rows: list[Row]) -> int:
    """Count the blanks that one more cell would take, with its separator."""
    gaps = (gap for row in rows if row.separator == " " for gap in _gaps(row))
    return 1 + min(gaps, default=0)


def _margin(row: Row, text: str) -> int:
    """Count the blanks that start a text, of the kind that could hold a cell of this row."""
    blanks = text[: len(text) - len(text.lstrip(_BLANKS))]
    if len(row.cells) == 1:
        return len(blanks)
    return blanks.count(row.separator or " ")
