"""A grid of cells as a view: what a player sees."""

import itertools
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch._boards import COVERED, MINE
from msresearch.formats._blanks import check_blanks, check_quoted_blanks
from msresearch.formats._claims import View
from msresearch.formats._grid import Grid, warn_of_gaps
from msresearch.formats._lines import Row
from msresearch.formats._readings import Options, check_cells, only_reading, values_of, with_hint
from msresearch.formats._symbols import (
    FLAG,
    HINT,
    Symbols,
    given_meaning,
    meanings_of,
    name_of,
    whole_number,
)
from msresearch.metrics._counts import clues

_MINUS_ONE = (
    "the clues do not show that -1 is a mine; say what it means, as with "
    "symbols={'-1': ms.COVERED} (--symbols=-1=covered in the command)"
)


def view_of(grid: Grid, symbols: Symbols) -> View:
    """Read a grid as a view: clues, covered cells and proved mines."""
    rows = grid.rows
    cells = dict.fromkeys(itertools.chain.from_iterable(row.cells for row in rows))
    options: Options = {cell: _in_a_view(cell, symbols) for cell in cells}
    if all(COVERED in meanings or FLAG in meanings for meanings in options.values()):
        options = _all_covered(options)
    check_cells(rows, options, "view")
    has_choice = any(len(meanings) > 1 for meanings in options.values())

    def read(reading: Symbols) -> View:
        view = values_of(rows, reading)
        view[view == FLAG] = COVERED
        if has_choice and not _clues_fit(view):
            raise ValueError("the clues fit no reading of its symbols")
        return view

    try:
        view, _ = only_reading(options, symbols, read)
    except ValueError as error:
        raise ValueError(f"cannot read the view: {with_hint(error)}") from None

    if any(name_of(cell) == "-1" and given_meaning(cell, symbols) is None for cell in cells):
        _check_minus_one(view)
    if " " in symbols:
        _check_given_blanks(grid, view)
    else:
        check_quoted_blanks(rows)
        if COVERED not in view and not _clues_fit(view):
            check_blanks(grid, np.ones(view.shape, bool))  # They could be the covered cells.
        elif 0 not in view:
            check_blanks(grid, view > 0)
    warn_of_gaps(grid)
    _warn_of_second_grid(rows)
    return view


def view_of_array(array: NDArray[Any], symbols: Symbols) -> View:
    """Read an array as a view. Each number in it is a symbol."""
    if array.ndim == 3 and len(array) > 1:
        raise ValueError(f"expected one view (rows, cols), not an array of shape {array.shape}")
    if array.dtype == bool:
        raise ValueError("a view holds clues, but this array holds bools; see read_board")
    array = array.reshape(array.shape[-2:])
    view = np.empty(array.shape, np.int8)
    for number in np.unique(array):
        cell = f"{number:g}" if number == np.round(number) else str(number)
        meanings = _in_a_view(cell, symbols)
        if not meanings:
            raise ValueError(f"the number {cell} means nothing in a view; {HINT}")
        view[array == number] = COVERED if meanings[0] == FLAG else meanings[0]
    if -1 in array and "-1" not in symbols and not (COVERED in view and _clues_fit(view)):
        raise ValueError(_MINUS_ONE)
    return view


def _in_a_view(cell: str, symbols: Symbols) -> Sequence[int]:
    """List a cell's meanings in a view. Programs disagree on 9, so it has none."""
    if name_of(cell) == "9" and given_meaning(cell, symbols) is None:
        return ()
    return meanings_of(cell, symbols)


def _check_given_blanks(grid: Grid, view: View) -> None:
    """Refuse blanks that the user calls cells, if some were cut off or only part the cells."""
    if grid.gaps:
        line = grid.rows[grid.gaps[0]].line - 1
        raise ValueError(f"line {line}: this could be a row of blanks; fill it, or remove it")
    is_blank = np.array([row.cells for row in grid.rows]) == " "
    is_spaced = view.shape[1] > 2 and (is_blank[:, ::2].all() or is_blank[:, 1::2].all())
    if is_spaced and (is_blank & (view == 0) & (clues(view == COVERED) > 0)).any():
        raise ValueError(
            f"line {grid.rows[0].line}: every second column is blank, so those blanks part the "
            "cells and are no zeros; write zeros as 0, or remove the blanks between cells"
        )


def _all_covered(options: Options) -> Options:
    """Take a position with no clue as a covered one, unless two symbols would then be the same."""
    unflagged = [cell for cell, meanings in options.items() if FLAG not in meanings]
    if len({cell.lower() for cell in unflagged}) > 1:
        return options
    return {**options, **dict.fromkeys(unflagged, (COVERED,))}


def _clues_fit(view: View) -> bool:
    """Tell whether each clue, taken alone, could be right."""
    least, most = clues(view == MINE), clues(view < 0)
    return not ((view >= 0) & ((view < least) | (view > most))).any()


def _check_minus_one(view: View) -> None:
    """Refuse a -1 that is likely a covered cell, as it is in many programs, and not our MINE."""
    is_unproved = (view == MINE) & (clues(view >= 0) == 0)
    if not _clues_fit(view) or (COVERED not in view and is_unproved.any()):
        raise ValueError(_MINUS_ONE)


def _warn_of_second_grid(rows: list[Row]) -> None:
    """Warn of the few tiny views whose text is just that of another view."""
    if not rows[0].text:
        return
    index = [row.cells[0] for row in rows]
    is_table = rows[0].separator not in ("", " ") and all(map(whole_number, rows[0].cells))
    if is_table and index in (["0"], ["0", "1"]) and rows[0].text.startswith("0"):
        doubt = "the first column is read as cells; if it is an index, save with index=False"
    elif all(row.text.strip() in ("-1", "-2") and len(row.cells) == 1 for row in rows):
        doubt = "each line is read as one cell; if it is two, put a space between them"
    else:
        return
    warnings.warn(f"line {rows[0].line}: {doubt}", stacklevel=1)
