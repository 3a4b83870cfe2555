"""Grids in lines of text: where each starts and ends, and which of its cells are only labels."""

import itertools
import re
import warnings

from msresearch._boards import Boards
from msresearch.formats._claims import BoardList
from msresearch.formats._rows import (
    COMMENT,
    TITLE_HINT,
    Row,
    board_of,
    split_row,
    titles_among,
    value_of,
)
from msresearch.formats._symbols import HINT, Symbols, meanings_of

NARROW_HEADER = re.compile(r"0([,;\t]1)?")  # From pandas over one or two columns, or else a row.
BLANK_CELL = re.compile(r"^[\s,;]|[\s,;]$|   ")
SEPARATORS = re.compile(r"[\s,;\"']+")


def read_grids(lines: list[str], symbols: Symbols) -> BoardList:
    """Read the grids among titles, comments and blank lines."""
    every = [split_row(number, line, symbols) for number, line in enumerate(lines, 1)]
    filled, empty = [row for row in every if row.cells], [row for row in every if not row.cells]
    titles = zip(filled, titles_among(filled, symbols), strict=True)
    boards, above = list[Boards](), list[Row]()
    runs = [
        (key, [row for row, _ in run]) for key, run in itertools.groupby(titles, lambda x: x[1])
    ]
    for at, (is_title, rows) in enumerate(runs):
        if is_title:
            above = rows
            continue
        below = runs[at + 1][1] if runs[at + 1 :] else []
        if above and runs[at + 2 :] and not _has_cells(below[0], rows[-1]):
            below = []  # Each board has its own header.
        blocks = _blocks(rows)
        for block in blocks:
            notes = above * (block is blocks[0]), below * (block is blocks[-1])
            boards.append(_read_block(block, *notes, empty, symbols))
    if not boards:
        where = f"line {filled[0].line} is no row of cells" if filled else "the input is empty"
        raise ValueError(f"found no board: {where}")
    found = BoardList(boards)
    found.may_be_one = sum(not is_title for is_title, _ in runs) == 1
    return found


def _blocks(rows: list[Row]) -> list[list[Row]]:
    """Part rows at blank lines, unless every row has one or the blocks look like one board."""
    steps = [lower.line - upper.line for upper, lower in itertools.pairwise(rows)]
    least = min(steps, default=0)
    cuts = [at for at, step in enumerate(steps, 1) if step > least]
    blocks = [rows[first:stop] for first, stop in itertools.pairwise([0, *cuts, len(rows)])]
    if len({*map(len, blocks)}) > 1 and len({len(block[-1].cells) for block in blocks}) == 1:
        where = f"line {blocks[1][0].line - 1}"
        warnings.warn(f"{where}: an empty row is left out, to make one board", stacklevel=1)
        return [rows]
    return blocks


def _read_block(
    rows: list[Row], above: list[Row], below: list[Row], empty: list[Row], symbols: Symbols
) -> Boards:
    first = rows[0]
    if " " in symbols:  # An editor may have cut the blanks that end a row.
        width = max(len(row.cells) for row in rows)
        rows = [row._replace(cells=row.cells + [" "] * (width - len(row.cells))) for row in rows]
    above, rows = _without_labels(above, _without_margin(rows))
    _check_notes(above, rows, below)
    board = board_of(rows, symbols)
    _check_blanks(rows, empty, symbols)
    if not above and len(rows) > 1 and rows[0] is first:
        _warn_of_narrow_header(first)
    return board


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drop the empty columns to the left of a spreadsheet's grid."""
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    return [row._replace(cells=row.cells[margin:]) for row in rows] if margin else rows


def _without_labels(above: list[Row], rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Drop a header and an index, which count the columns and the rows."""
    first, *rest = rows
    if _heads_index(first, rest) and _counts([cell for cell in first.cells if cell]):
        return above, _without_index(rest)
    if above and _heads_index(above[-1], rows):
        return above[:-1], _without_index(rows)
    if rest and len(first.cells) == len(rest[0].cells) and _are_labels(first.cells, rest):
        return above, rest if first.separator or len(first.cells) == 1 else rows
    indexed = all(row.separator for row in rows)
    if indexed and _are_labels([row.cells[0] for row in rows], body := _without_index(rows)):
        return above, body
    return above, rows


def _without_index(rows: list[Row]) -> list[Row]:
    return [row._replace(cells=row.cells[1:]) for row in rows]


def _counts(cells: list[str]) -> bool:
    start = 1 if cells[0] == "1" else 0
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _heads_index(header: Row, rows: list[Row]) -> bool:
    """Tell whether a header leaves its corner to an index, and the rows have that index."""
    if not (rows and all(row.separator for row in rows) and _counts([r.cells[0] for r in rows])):
        return False
    corner, *names = header.cells
    if len(header.cells) == len(rows[0].cells):
        return not corner or (value_of(corner) is None and len(names) > 2 and _counts(names))
    return len(header.cells) == len(rows[0].cells) - 1 and header.text[0].isspace()


def _are_labels(cells: list[str], rest: list[Row]) -> bool:
    """Tell whether cells count up, and so far or in such company that they cannot be a board's."""
    if not _counts(cells):
        return False
    others = {cell for row in rest for cell in row.cells}
    if len(cells) > 3 or (cells == ["0", "1", "2"] and not {"*", "1"} <= others):
        return True
    return cells[0] == "0" and all(len(cell) > 2 for cell in others)  # Such as True or 1.0.


def _check_notes(above: list[Row], rows: list[Row], below: list[Row]) -> None:
    """Refuse words around the grid that could be a damaged row, or a last row cut short."""
    alphabet = {cell for row in rows for cell in row.cells}
    for note in above + below:
        cut_short = note.line == rows[-1].line + 1 and not COMMENT.match(note.text)
        if cut_short or _resembles(note, rows[0], alphabet):
            raise ValueError(f"line {note.line}: this could be a damaged row{TITLE_HINT}")


def _has_cells(note: Row, row: Row) -> bool:
    """Tell whether a line has three of a row's cells in a run."""
    marks = SEPARATORS.sub("", note.text)
    return bytes([True] * 3) in bytes(mark in row.cells or mark in "*." for mark in marks)


def _resembles(note: Row, row: Row, alphabet: set[str]) -> bool:
    """Tell whether a line has a row's shape, is mostly cells, or has a whole row in it."""
    width = len(row.cells)
    words = [word for word in SEPARATORS.split(note.text) if word]
    if row.separator or width == 1:
        is_cell = [value_of(word) is not None for word in words]
    else:
        is_cell = [mark in alphabet or mark in "*.01" for mark in "".join(words)]
    same_shape = note.separator == row.separator and len(note.cells) == width
    if COMMENT.match(note.text):  # Unless its # stands where a cell should.
        return same_shape and width > 2 and all(is_cell[1:])
    found = sum(is_cell)
    mostly_cells = 2 * found > len(is_cell)
    holds_row = bytes([True] * width) in bytes(is_cell) or (len(words) == 1 and found >= width - 1)
    return (same_shape and found > 0) or mostly_cells or holds_row


def _check_blanks(rows: list[Row], empty: list[Row], symbols: Symbols) -> None:
    """Refuse blanks around a grid that never spells a zero, since they may be its zeros."""
    if any(0 in meanings_of(cell, symbols) for row in rows for cell in set(row.cells)):
        return
    for row in rows + empty:
        if BLANK_CELL.search(row.text):
            raise ValueError(
                f"line {row.line}: blanks here could be safe cells; "
                f"write those as 0 or '.', remove the blanks, or {HINT}"
            )


def _warn_of_narrow_header(first: Row) -> None:
    if NARROW_HEADER.fullmatch(first.text):
        warnings.warn(
            f"line {first.line}: {first.text!r} is read as a row; "
            "if it is a header from pandas, save with header=False",
            stacklevel=1,
        )
