"""A grid of cells as a board."""

import collections
import itertools

from msresearch._boards import COVERED, MINE, Boards
from msresearch.formats._blanks import check_blanks, check_quoted_blanks
from msresearch.formats._claims import mines_of
from msresearch.formats._grid import Grid, warn_of_gaps
from msresearch.formats._lines import Row
from msresearch.formats._readings import check_cells, only_reading, values_of, with_hint
from msresearch.formats._symbols import FLAG, Symbols, given_meaning, is_plain, meanings_of, name_of


def board_of(grid: Grid, symbols: Symbols) -> Boards:
    """Read a grid as a board: 0 and 1, mines and safe cells, or mines and their clues."""
    rows = grid.rows
    counts = collections.Counter(itertools.chain.from_iterable(row.cells for row in rows))
    options = {cell: _on_a_board(cell, symbols) for cell in counts}
    check_cells(rows, options, "board")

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
        board, reading = only_reading(options, symbols, read)
    except ValueError as error:
        strange = [x for x in counts if not is_plain(x) and given_meaning(x, symbols) is None]
        if str(error).startswith("line") and not strange:
            raise
        cell = min(strange or counts.keys() & {"0", "."} or counts, key=counts.__getitem__)
        raise ValueError(
            f"line {_line_of(rows, cell)}: cannot read {cell!r}: {with_hint(error)}"
        ) from None

    if " " not in symbols:
        check_quoted_blanks(rows)
        if 0 not in reading.values():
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


def _line_of(rows: list[Row], cell: str) -> int:
    return next((row.line for row in rows if cell in row.cells), rows[0].line)
