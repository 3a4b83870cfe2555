"""What a player sees, from text."""

from __future__ import annotations

import re

import numpy as np

from msresearch._boards import COVERED, MINE, as_grids
from msresearch.formats._claims import check_limits
from msresearch.formats._programs import stated_view
from msresearch.formats._rows import QUOTED, Row, grid_of, has_blanks, split_row, titles_among
from msresearch.formats._symbols import (
    FLAG,
    HINT,
    Grid,
    Symbols,
    as_symbols,
    meanings_of,
    only_reading,
    plain_text,
)
from msresearch.formats._text import LIST_START, list_rows
from msresearch.metrics._counts import clues


def parse_view(text: str, symbols: Symbols | None = None) -> Grid:
    """Read what a player sees, as an int8 array of clues 0 to 8, COVERED and MINE.

    Parameters
    ----------
    text
        Digits are clues, ? is covered, and * is a proved mine. F is a flag, which may be wrong,
        and so is read as COVERED. Rows end at a new line or a slash. Other alphabets, emoji,
        nested lists, .mine and .board text are read wherever only one reading fits.
    symbols
        What some symbols mean, such as {"x": ms.COVERED, " ": 0}.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.parse_view("01?/01F")
    array([[ 0,  1, -2],
           [ 0,  1, -2]], dtype=int8)
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_view reads text, not {type(text).__name__}")
    check_limits(len(text))
    text, symbols = "\n".join(plain_text(text).splitlines()), as_symbols(symbols)
    if (stated := stated_view(text, symbols)) is not None:
        return stated
    rows = (
        list_rows(text, start.start())
        if (start := LIST_START.search(text))
        else _rows(text, symbols)
    )
    if not (rows and rows[0].cells):
        raise ValueError("the view is empty: its text has no cells")
    options = {cell: meanings_of(cell, symbols) for row in rows for cell in row.cells}
    for number, row in enumerate(rows):
        if strange := [x for x in row.cells if not options[x] or (x == "9" and x not in symbols)]:
            where = number, row.cells.index(strange[0])
            raise ValueError(f"unknown symbol {strange[0]!r} at {where}; {HINT}")
        if len(row.cells) != len(rows[0].cells):
            raise ValueError(
                f"the view is ragged: row {number} has {len(row.cells)} cells, "
                f"but row 0 has {len(rows[0].cells)}"
            )

    def read(reading: Symbols) -> Grid:
        view = as_grids(grid_of(rows, reading), "view")
        view[view == FLAG] = COVERED
        if any(len(meanings) > 1 for meanings in options.values()):  # Then let the clues decide.
            least, most = clues(view == MINE), clues(view < 0)
            if ((view >= 0) & ((view < least) | (view > most))).any():
                raise ValueError("the clues fit no reading of them")
        return view

    try:
        return np.asarray(only_reading(options, symbols, read))
    except ValueError as error:
        raise ValueError(
            f"cannot read the view: {error}" + f"; {HINT}" * (HINT not in str(error))
        ) from None


def _rows(text: str, symbols: Symbols) -> list[Row]:
    """Split text into rows, less the titles above and the comments anywhere."""
    lines = [x for x in text.split("\n") if x.strip() or (x and " " in symbols)]
    rows = [split_row(number, line, symbols) for number, line in enumerate(lines, 1)]
    titles = titles_among(
        [row._replace(cells=[x for x in row.cells if x != "/"]) for row in rows], symbols
    )
    first = titles.index(False) if False in titles else 0
    if len(rows) > first > 0 and len(rows[first - 1].cells) == len(rows[first].cells):
        first -= 1  # It could be a damaged row.
    kept = [x for x in lines[first:] if not re.match(r"\s*(#+ .*[A-Za-z]{2}|```)", x)]
    lines = [part for line in kept for part in line.split("/") if part.strip() or " " in symbols]
    rows = [split_row(number, line, symbols) for number, line in enumerate(lines, 1)]
    if " " in symbols:  # An editor may have cut the blanks that end a row.
        width = max((len(row.cells) for row in rows), default=0)
        return [row._replace(cells=row.cells + [" "] * (width - len(row.cells))) for row in rows]
    is_level = len({*map(len, lines)}) == 1 and len({len(x.lstrip()) for x in lines}) > 1
    for row, line in zip(rows, lines, strict=True):
        is_uneven = len({*map(len, re.findall(" +", line.strip()))}) > 1 and "-" not in line
        has_gaps = row.separator == " " and has_blanks(" ".join(line.split()))
        if not QUOTED.fullmatch(line) and (has_gaps or is_uneven or (is_level and "-" not in text)):
            raise ValueError(f"row {row.line - 1}: its blanks could be zeros or separators; {HINT}")
    return rows
