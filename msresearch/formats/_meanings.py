"""The two meanings of a grid of cells: a board, or what a player sees."""

import collections
import itertools
import reprlib
import statistics
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch._boards import COVERED, MINE, Boards
from msresearch._level import check_size
from msresearch.formats._blanks import blanks_error, check_blanks
from msresearch.formats._claims import View, mines_of
from msresearch.formats._grid import Grid, warn_of_gaps
from msresearch.formats._lines import Row
from msresearch.formats._notes import TITLE_HINT
from msresearch.formats._symbols import (
    FLAG,
    HINT,
    Symbols,
    given_meaning,
    is_plain,
    meanings_of,
    name_of,
    whole_number,
)
from msresearch.metrics._counts import clues

_MOST_READINGS = 256
_MINUS_ONE = (
    "the clues do not show that -1 is a mine; say what it means, as with "
    "symbols={'-1': ms.COVERED} (--symbols=-1=covered in the command)"
)

Options = Mapping[str, Sequence[int]]  # What each cell of a grid may mean.


def board_of(grid: Grid, symbols: Symbols) -> Boards:
    """Read a grid as a board: 0 and 1, mines and safe cells, or mines and their clues."""
    rows = grid.rows
    counts = collections.Counter(itertools.chain.from_iterable(row.cells for row in rows))
    options = {cell: _on_a_board(cell, symbols) for cell in counts}
    _check_cells(rows, options, "board")

    def read(reading: Symbols) -> Boards:
        values = values_of(rows, reading)
        guessed = {cell: x for cell, x in reading.items() if given_meaning(cell, symbols) is None}
        is_drawn = any(
            x == 0 and name_of(cell) not in ("0", "false") for cell, x in guessed.items()
        )
        if is_drawn and MINE not in values and 1 in values:
            raise ValueError(f"line {_line_of(rows, '1')}: a 1 among such cells must be a clue")
        needs_clues = any(
            x == MINE and x not in meanings_of(cell, {}) for cell, x in guessed.items()
        )
        if needs_clues and values.max() < 1:
            raise ValueError("with no clues, nothing shows that it is a mine")
        return mines_of(values, lambda cell: f"line {rows[cell[0]].line}, cell {cell[1] + 1}")

    try:
        board, reading = _only_reading(options, symbols, read)
    except ValueError as error:
        strange = [x for x in counts if not is_plain(x) and given_meaning(x, symbols) is None]
        if str(error).startswith("line") and not strange:
            raise
        cell = min(strange or counts.keys() & {"0", "."} or counts, key=counts.__getitem__)
        raise ValueError(
            f"line {_line_of(rows, cell)}: cannot read {cell!r}: {_with_hint(error)}"
        ) from None

    if 0 not in reading.values() and " " not in symbols:
        # Without clues, a blank could be a safe cell anywhere.
        check_blanks(grid, ~board | board.all())
    warn_of_gaps(grid)
    return board


def _on_a_board(cell: str, symbols: Symbols) -> list[int]:
    """List a cell's meanings on a board, where any one letter may be the mine among clues."""
    meanings = meanings_of(cell, symbols)
    found = [each for each in meanings if each not in (COVERED, FLAG)]
    is_letter = len(cell) == 1 and cell.isalpha() and cell not in symbols
    if (FLAG in meanings or is_letter) and MINE not in found:
        found.append(MINE)
    return found


def view_of(grid: Grid, symbols: Symbols) -> View:
    """Read a grid as a view: clues, covered cells and proved mines."""
    rows = grid.rows
    cells = dict.fromkeys(itertools.chain.from_iterable(row.cells for row in rows))
    options = {cell: _in_a_view(cell, symbols) for cell in cells}
    if all(COVERED in meanings or FLAG in meanings for meanings in options.values()):
        options = _all_covered(options)
    _check_cells(rows, options, "view")
    has_choice = any(len(meanings) > 1 for meanings in options.values())

    def read(reading: Symbols) -> View:
        view = values_of(rows, reading)
        view[view == FLAG] = COVERED
        if has_choice and not _clues_fit(view):
            raise ValueError("the clues fit no reading of its symbols")
        return view

    try:
        view, _ = _only_reading(options, symbols, read)
    except ValueError as error:
        raise ValueError(f"cannot read the view: {_with_hint(error)}") from None

    if any(name_of(cell) == "-1" and given_meaning(cell, symbols) is None for cell in cells):
        _check_minus_one(view)
    if " " in symbols:
        if grid.gaps:
            line = rows[grid.gaps[0]].line - 1
            raise ValueError(f"line {line}: this could be a row of blanks; fill it, or remove it")
    elif all(map(_may_be_spaced, rows)):
        raise blanks_error(rows[0].line)
    elif not _clues_fit(view) and COVERED not in view:
        check_blanks(grid, np.ones(view.shape, bool))  # They could be the covered cells.
    elif 0 not in view:
        check_blanks(grid, view > 0)
    warn_of_gaps(grid)
    _warn_of_second_grid(rows)
    return view


def _may_be_spaced(row: Row) -> bool:
    """Tell whether the blanks that are cells of a quoted row could be its separators."""
    if " " not in row.cells[1:-1] or " " in (row.cells[0], row.cells[-1]):
        return False
    return all(meanings_of(word, {}) for word in "".join(row.cells).split())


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


def values_of(rows: list[Row], reading: Symbols) -> View:
    """Put each cell's meaning in its place."""
    cells = itertools.chain.from_iterable(row.cells for row in rows)
    return np.fromiter(map(reading.__getitem__, cells), np.int8).reshape(len(rows), -1)


def _check_cells(rows: list[Row], options: Options, what: str) -> None:
    """Refuse the first row that has an unknown cell, or another length than most."""
    width = statistics.mode(len(row.cells) for row in rows)
    if not width:
        raise ValueError(f"line {rows[0].line}: the {what} is empty")
    unknown = {cell for cell, meanings in options.items() if not meanings}
    for at, row in enumerate(rows):
        strange = next((x for x in row.cells if x in unknown), None) if unknown else None
        if strange is None and len(row.cells) == width:
            continue
        if strange is None:
            fault = (
                f"the {what} is ragged, with rows that differ in length: "
                f"this one has {len(row.cells)} cells, another {width}"
            )
            if row.text != row.text.strip() or any(x.text[:1] == " " for x in rows):
                fault += "; if blanks are zeros, write them as 0, or give symbols={' ': 0}"
        elif row.separator == " " and len(strange) > 1 and _is_packed(strange):
            raise blanks_error(row.line)
        else:
            found = reprlib.repr(strange) if strange else "empty cell"
            place = at, row.cells.index(strange)
            fault = f"the {found} at {place} means nothing in a {what}; {HINT}"
        if at == 0 and row.text and all(row.cells):
            fault += TITLE_HINT
        raise ValueError(f"line {row.line}: {fault}")
    check_size(len(rows), width)


def _is_packed(word: str) -> bool:
    """Tell whether a word is several cells, and no number or ellipsis."""
    if whole_number(word) or word == "...":
        return False
    return all(meanings_of(mark, {}) for mark in set(word))


def _only_reading(
    options: Options, given: Symbols, read: Callable[[Symbols], NDArray[Any]]
) -> tuple[NDArray[Any], Symbols]:
    """Find the one choice of meanings that `read` accepts, and what it makes of that choice."""
    found, errors = [], []
    for values in itertools.islice(itertools.product(*options.values()), _MOST_READINGS):
        reading = dict(zip(options, values, strict=True))
        try:
            _check_distinct(reading, given)
            found.append((read(reading), reading))
        except ValueError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    result, reading = found[0]
    for other_result, other in found[1:]:
        if not np.array_equal(other_result, result):
            doubtful = ", ".join(repr(cell) for cell in other if other[cell] != reading[cell])
            raise ValueError(f"two readings of {doubtful} fit; {HINT}")
    return result, reading


def _check_distinct(reading: Symbols, given: Symbols) -> None:
    """Refuse two symbols with one meaning, unless they are flags, numbers or the user's own."""
    names: dict[int, str] = {}
    for cell, meaning in reading.items():
        if meaning == FLAG or given_meaning(cell, given) is not None:
            continue
        name = "a number" if is_plain(cell) and cell != "." else name_of(cell)
        if names.setdefault(meaning, name) != name:
            raise ValueError("two symbols would mean the same")


def _with_hint(error: ValueError) -> str:
    return str(error) if HINT in str(error) else f"{error}; {HINT}"


def _line_of(rows: list[Row], cell: str) -> int:
    return next((row.line for row in rows if cell in row.cells), rows[0].line)
