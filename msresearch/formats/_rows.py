"""Lines of text as rows of cells, and rows of cells as a board."""

import collections
import re
import reprlib
import statistics
from typing import NamedTuple

import numpy as np

from msresearch._boards import COVERED, MINE, Boards
from msresearch.formats._claims import mines_of
from msresearch.formats._symbols import FLAG, HINT, Grid, Symbols, meanings_of, only_reading

COMMENT = re.compile(r"""\s*"?(#+\s|#$|//|```)(?!\s*[#.-]([ \t]+[#.-])*\s*$)""")
LEVEL = re.compile(r"\s*\d+ ?[x×] ?\d+ ?[/x] ?\d+[\s,;]*")
# Letters that are no sign of prose: cells, missing values, and what people type for cells.
NOT_PROSE = re.compile(r"true|false|nan|none|null|#?n/?a\b|#[a-z/0]+[!?]|\de[+-]|[xolifm]")
LETTER = re.compile(r"[^\W\d_]")
QUOTED = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'),?\s*""")
TITLE_HINT = "; if this is a title, start it with '# '"


class Row(NamedTuple):
    """A line of text, or one list of a nested list."""

    line: int
    text: str
    separator: str  # Empty if the cells are packed, or there is only one.
    cells: list[str]


def split_row(line: int, text: str, symbols: Symbols) -> Row:
    """Split a line at its separator, less trailing ones, or else into characters."""
    bare = text.strip()
    quoted = QUOTED.fullmatch(text)
    inside = quoted[quoted.lastindex or 0] if quoted else text
    if " " in symbols or (quoted and not set(inside) & set("\t;,") and has_blanks(inside)):
        return Row(line, "".join(inside.split()), "", list(inside))
    separator = next((mark for mark in "\t;," if mark in bare and mark not in symbols), " ")
    cells = bare.split() if separator == " " else text.split(separator)
    cells = [unquoted(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) == 1:
        return Row(line, text, "", cells if meanings_of(cells[0], symbols) else list(cells[0]))
    return Row(line, text, separator, cells)


def has_blanks(text: str) -> bool:
    """Tell whether a row has spaces that do more than part its cells, one from the next."""
    return " " in text and not all(
        meanings_of(cell, {}) or len(cell) == 1 for cell in text.split(" ")
    )


def unquoted(cell: str) -> str:
    """Strip a cell of spaces and quotes."""
    return cell.strip(" \t\"'")


def is_prose(text: str) -> bool:
    """Tell whether a line is a comment, has words in it, or names a level."""
    words = NOT_PROSE.sub("", text.lower())
    return bool(COMMENT.match(text) or LETTER.search(words) or LEVEL.fullmatch(text))


def titles_among(rows: list[Row], symbols: Symbols) -> list[bool]:
    """Tell which lines are prose. One in letters is a row if it is like the others, and as long."""

    def is_like_a_row(row: Row) -> bool:
        unknown = {cell for cell in set(row.cells) if not meanings_of(cell, symbols)}
        is_marked = COMMENT.match(row.text) or LEVEL.fullmatch(row.text)
        return len("".join(unknown)) <= any(map(str.isdigit, row.cells)) and not is_marked

    alike = [is_like_a_row(row) for row in rows]
    widths = [len(row.cells) for row, each in zip(rows, alike, strict=True) if each]
    width = statistics.mode(widths[::-1] or [0])
    return [
        is_prose(row.text) and not (each and len(row.cells) == width)
        for row, each in zip(rows, alike, strict=True)
    ]


def value_of(cell: str) -> int | None:
    """Read a number, a bool, * or a dot; give None for any other cell."""
    is_plain = cell in ("*", ".") or (
        cell != "9" and cell != "-2" and (len(cell) > 1 or cell.isdigit())
    )
    return next(iter(meanings_of(cell, {})), None) if is_plain else None


def grid_of(rows: list[Row], reading: Symbols) -> Grid:
    """Put each cell's meaning in its place."""
    cells = (reading[cell] for row in rows for cell in row.cells)
    return np.fromiter(cells, np.int8).reshape(len(rows), -1)


def board_of(rows: list[Row], symbols: Symbols) -> Boards:
    """Read rows that must all be whole, equally long, and of one kind of grid."""
    width = statistics.mode(len(row.cells) for row in rows)
    if not width:
        raise ValueError(f"line {rows[0].line}: the board is empty")
    counts = collections.Counter(cell for row in rows for cell in row.cells)
    options = {cell: _on_a_board(cell, symbols) for cell in counts}
    for row in rows:
        if fault := _fault(row, width, options):
            hint = TITLE_HINT if row is rows[0] and row.text and all(row.cells) else ""
            raise ValueError(f"line {row.line}: {fault}{hint}")

    def read(reading: Symbols) -> Boards:
        grid, unstated = grid_of(rows, reading), reading.keys() - symbols.keys()
        if (
            MINE not in grid
            and 1 in grid
            and any((reading[x] == 0 and value_of(x) != 0) or x == "." for x in unstated)
        ):
            raise ValueError(f"line {_line_of(rows, '1')}: a 1 among such cells must be a clue")
        if grid.max() < 1 and any(
            reading[x] == MINE and MINE not in meanings_of(x, {}) for x in unstated
        ):
            raise ValueError("with no clues, nothing shows that it is a mine")
        return mines_of(grid, lambda cell: f"line {rows[cell[0]].line}, cell {cell[1] + 1}")

    try:
        return only_reading(options, symbols, read)
    except ValueError as error:
        strange = [cell for cell in counts if value_of(cell) is None and cell not in symbols]
        if str(error).startswith("line") and not strange:
            raise
        cell = min(strange or counts.keys() & {"0", "."} or counts, key=counts.__getitem__)
        reason = "" if HINT in str(error) else f"; {HINT}"
        raise ValueError(
            f"line {_line_of(rows, cell)}: cannot read {cell!r}: {error}{reason}"
        ) from None


def _on_a_board(cell: str, symbols: Symbols) -> list[int]:
    """List a cell's meanings on a board, where any one letter may be the mine among clues."""
    meanings = meanings_of(cell, symbols)
    found = [each for each in meanings if each not in (COVERED, FLAG)]
    may_be_mine = FLAG in meanings or (len(cell) == 1 and cell.isalpha() and cell not in symbols)
    return found + [MINE] * (may_be_mine and MINE not in found)


def _line_of(rows: list[Row], cell: str) -> int:
    return next((row.line for row in rows if cell in row.cells), rows[0].line)


def _fault(row: Row, width: int, options: dict[str, list[int]]) -> str | None:
    for number, cell in enumerate(row.cells, 1):
        if not options[cell]:
            found = reprlib.repr(cell) if cell else "empty"
            return f"cell {number} is {found}, which is no mine, safe cell or clue; {HINT}"
    if len(row.cells) != width:
        return f"the rows differ in length: this one has {len(row.cells)} cells, another {width}"
    return None
