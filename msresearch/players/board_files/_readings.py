"""A grid of cells as a board or as a view: the one meaning of its symbols that fits."""

import collections
import itertools
import reprlib
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, MINE, Boards, Cell
from msresearch.core._level import check_size
from msresearch.core.metrics._counts import clues
from msresearch.players.board_files import _doubts
from msresearch.players.board_files._claims import (
    View,
    check_claims,
    check_clues,
    first_of,
    mines_of,
)
from msresearch.players.board_files._grid import Grid
from msresearch.players.board_files._labels import LABEL_HINT, LEAST_SIDE, check_tiny, counts
from msresearch.players.board_files._notes import TITLE_HINT
from msresearch.players.board_files._symbols import (
    FLAG,
    HINT,
    Symbols,
    given_meaning,
    meanings_of,
    name_of,
    whole_number,
)

CUT_SHORT = "... stands for cells that were not printed; save the grid with to_csv or np.savetxt"

_MOST_READINGS = 256
_LEAST_FRAME = 8  # So many mines do not fill the edges of a dealt board.
_PLAIN = {*"012345678*.?", "true", "false"}  # These are seldom the cause of a wrong reading.

Options = dict[str, list[int]]  # What each symbol of a grid may mean, the commonest symbol first.


def board_of(grid: Grid, symbols: Symbols) -> Boards:
    """Read a grid as a board: 0 and 1, mines and safe cells, or mines and their clues."""
    options = options_of(grid, "board", lambda cell: _on_a_board(cell, symbols))

    def read(values: View, guessed: Symbols) -> Boards:
        if MINE not in values and 1 in values and _drawn_zeros(guessed):
            raise ValueError("a 1 among such cells must be a clue, but no mine is marked")
        for cell, meaning in guessed.items():
            if meaning == MINE and MINE not in meanings_of(cell, {}) and values.max() < 1:
                raise ValueError(f"with no clues, nothing shows that {cell!r} is a mine")
        board = mines_of(values, _namer(grid))
        check_claims(grid.claims, board.shape, mines=[int(board.sum())])
        return board

    board, reading = _only_reading(grid, options, symbols, read)
    if 0 not in reading.values():
        _doubts.check_blanks(grid, may_touch=~board | board.all())
    is_our_form = not grid.rows[0].separator and reading.keys() <= {"*", "."}
    mine = next((cell for cell in "#*" if cell in reading and cell not in symbols), None)
    if mine and not is_our_form and _doubts.whole_edges(board).sum() >= _LEAST_FRAME:
        raise _doubts.frame_error(grid.rows[0].line, mine)
    return board


def view_of(grid: Grid, symbols: Symbols) -> View:
    """Read a grid as a view: clues, covered cells and proved mines."""
    options = options_of(grid, "view", lambda cell: _in_a_view(cell, symbols))

    def read(values: View, guessed: Symbols) -> View:
        view = np.where(values == FLAG, COVERED, values).astype(np.int8)
        check_clues(view, _namer(grid))
        is_unproved = (view == MINE) & (clues(view >= 0) == 0)
        is_in_play = COVERED in view and view.max() >= 0
        if MINE in guessed.values() and not is_in_play and is_unproved.any():
            raise ValueError("no clue shows that each of these is a mine, and not covered")
        blanks = [" "] if symbols.get(" ") == 0 else []
        if drawn := _drawn_zeros(guessed) + blanks:
            is_wrong = _where(grid, drawn) & ((clues(values == COVERED) > 0) | (view.max() < 1))
            if is_wrong.any():
                place = _namer(grid)(first_of(is_wrong))
                raise ValueError(f"{place} cannot be a zero, since a zero opens all around it")
        check_claims(grid.claims, view.shape, mines=range((view < 0).sum() + 1))
        return view

    view, reading = _only_reading(grid, options, symbols, read)
    for cell in [x for x in reading if x in ("#", "-", "_", ".") or reading[x] == MINE]:
        is_symbol = _where(grid, [cell])
        is_only_edges = (_doubts.whole_edges(is_symbol) == is_symbol).all() and len(reading) > 1
        if is_only_edges and given_meaning(cell, symbols) is None and not whole_number(cell):
            raise _doubts.frame_error(_line_of(grid, cell), cell)
    if 0 not in view:
        _doubts.check_blanks(grid, may_touch=view > 0)
    return view


def values_of(grid: Grid, reading: Symbols) -> View:
    """Put each cell's meaning in its place."""
    cells = itertools.chain.from_iterable(row.cells for row in grid.rows)
    return np.fromiter(map(reading.__getitem__, cells), np.int8).reshape(grid.shape)


def options_of(grid: Grid, what: str, meanings: Callable[[str], list[int]]) -> Options:
    """List what each symbol may mean. Refuse the first row that cannot be one of this grid."""
    rows = grid.rows
    tally = collections.Counter(itertools.chain.from_iterable(row.cells for row in rows))
    if not tally:
        raise ValueError(f"line {rows[0].line}: the {what} is empty")
    options = {cell: meanings(cell) for cell, _ in tally.most_common()}
    unknown = {cell for cell in options if not options[cell]}
    shape = statistics.mode(row.shape for row in rows)
    for at, row in enumerate(rows):
        if row.shape != shape or not unknown.isdisjoint(row.cells):
            raise _row_error(grid, at, unknown, shape[1], what)
    check_size(*grid.shape)
    check_claims(grid.claims, grid.shape)
    if grid.lines and min(grid.shape) < LEAST_SIDE:
        check_tiny(rows, [line for line in grid.lines if line.cells])
    _doubts.check_underline(grid)
    return options


def _row_error(grid: Grid, at: int, unknown: set[str], width: int, what: str) -> ValueError:
    """Say why a row is none of its grid's: it has an unknown cell, or another shape."""
    row = grid.rows[at]
    cell = next((cell for cell in row.cells if cell in unknown), None)
    if cell is None:
        fault = (
            f"the {what} is ragged, with rows that differ in length or separator: this one has "
            f"{len(row.cells)} cells, another {width}; mend it, or remove it if it is no row"
        )
        if any(each.text != each.text.strip(" ") for each in grid.rows):
            fault += "; if blanks are zeros, write them as 0, or give symbols={' ': 0}"
    elif cell == "...":
        fault = CUT_SHORT
    elif row.separator == " " and not whole_number(cell) and all(meanings_of(x, {}) for x in cell):
        return _doubts.blanks_error(row.line)
    else:
        found, place = reprlib.repr(cell) if cell else "empty cell", (at, row.cells.index(cell))
        fault = f"the {found} at {place} means nothing in a {what}; remove any frame, or {HINT}"
    if at == 0 and row.text:
        fault += f"; {LABEL_HINT if counts([x for x in row.cells if x]) else TITLE_HINT}"
    return ValueError(f"line {row.line}: {fault}")


def _on_a_board(cell: str, symbols: Symbols) -> list[int]:
    """List a cell's meanings on a board, where any one letter may be the mine among clues."""
    meanings = meanings_of(cell, symbols)
    found = [each for each in meanings if each not in (COVERED, FLAG)]
    is_letter = len(cell) == 1 and cell.isalpha() and cell not in symbols
    if (FLAG in meanings or is_letter) and MINE not in found:
        found.append(MINE)
    return found


def _in_a_view(cell: str, symbols: Symbols) -> list[int]:
    """List a cell's meanings in a view, with covered first. Programs disagree on what 9 is."""
    if name_of(cell) == "9" and given_meaning(cell, symbols) is None:
        return []
    return sorted(meanings_of(cell, symbols))


def _only_reading(
    grid: Grid, options: Options, symbols: Symbols, read: Callable[[View, Symbols], NDArray[Any]]
) -> tuple[NDArray[Any], Symbols]:
    """Find the one choice of meanings that `read` accepts, and what it makes of that choice."""
    if " " in options and " " not in symbols:
        _doubts.check_quoted_blanks(grid.rows)
    free = [cell for cell in options if given_meaning(cell, symbols) is None]
    found, errors = [], []
    for meanings in itertools.islice(itertools.product(*options.values()), _MOST_READINGS):
        reading = dict(zip(options, meanings, strict=True))
        guessed = {cell: reading[cell] for cell in free}
        try:
            _check_distinct(guessed)
            found.append((read(values_of(grid, reading), guessed), reading))
        except ValueError as error:
            errors.append(str(error))
    if not found:
        raise _no_reading(grid, free or list(options), errors[0])
    result, reading = found[0]
    for other_result, other in found[1:]:
        if not np.array_equal(other_result, result):
            cell = next(cell for cell in other if other[cell] != reading[cell])
            raise ValueError(f"line {_line_of(grid, cell)}: two readings of {cell!r} fit; {HINT}")
    return result, reading


def _check_distinct(guessed: Symbols) -> None:
    """Refuse two symbols with one meaning, unless they are flags or differ only in spelling."""
    first: dict[int, str] = {}
    for cell, meaning in guessed.items():
        if meaning != FLAG and name_of(first.setdefault(meaning, cell)) != name_of(cell):
            raise ValueError(f"{cell!r} and {first[meaning]!r} would mean the same")


def _no_reading(grid: Grid, cells: list[str], cause: str) -> ValueError:
    """Name the rarest odd symbol, which is the likeliest to be damage or to mean something else."""
    odd = [cell for cell in cells if name_of(cell) not in _PLAIN]
    if not odd and cause.startswith(("line", "wrong clue", "the field")):
        return ValueError(f"{cause}; correct it, remove any labels, or {HINT}")
    cell = (odd or [cell for cell in cells if cell in "0."] or cells)[-1]
    return ValueError(
        f"line {_line_of(grid, cell)}: cannot read {cell!r}: {cause}; remove any frame, rule or "
        f"labels, or {_hint(cell)}"
    )


def _hint(cell: str) -> str:
    if name_of(cell) != "-1":
        return HINT
    return "if -1 is covered, give symbols={'-1': ms.COVERED} (--symbols=-1=covered in the command)"


def _drawn_zeros(guessed: Symbols) -> list[str]:
    """List the symbols that are taken for zeros, and are no number."""
    return [cell for cell in guessed if guessed[cell] == 0 and name_of(cell) not in ("0", "false")]


def _where(grid: Grid, cells: list[str]) -> Boards:
    return np.array([[cell in cells for cell in row.cells] for row in grid.rows])


def _line_of(grid: Grid, cell: str) -> int:
    return next(row.line for row in grid.rows if cell in row.cells)


def _namer(grid: Grid) -> Callable[[Cell], str]:
    return lambda cell: f"line {grid.rows[cell[0]].line}, cell {cell[1] + 1}"
