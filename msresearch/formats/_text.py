"""Which syntax a text has. Boards and views are found in the same ones, in the same order."""

import contextlib
import re
from collections.abc import Iterator

from msresearch._boards import MINE, Boards
from msresearch.formats._as_board import board_of
from msresearch.formats._as_view import view_of
from msresearch.formats._claims import MAX_TEXT, BoardList, Position, View, check_limits
from msresearch.formats._codes import hex_board, tatham_boards, url_board
from msresearch.formats._grid import Grid, joined, read_grids
from msresearch.formats._header import stated_header, with_header
from msresearch.formats._lines import LEVEL, Role
from msresearch.formats._lists import listed_grid
from msresearch.formats._many import quick_list, quick_text
from msresearch.formats._notes import is_comment, without_comments
from msresearch.formats._programs import stated_boards, stated_position
from msresearch.formats._records import Entry, grid_of, read_entries
from msresearch.formats._symbols import FLAG, Symbols, meanings_of, plain_text

_MINE_COUNT = re.compile(r"[#\s]*+(?:(\d{1,9}) mines?|mines ?[:=] ?(\d{1,9}))[\s,;]*+", re.I)
_OTHER_LINE_ENDS = re.compile(r"[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def boards_in(text: str, symbols: Symbols, field: str | None) -> BoardList:
    """Read the boards in any text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    quick = None if symbols else quick_text(text)
    if quick:
        found = with_header(quick, stated_header(text))
        found.may_be_one = "#" not in text
        return found

    text = _plain(text)
    listed = read_entries(text, symbols, field)
    if listed:
        entries, record = listed
        boards = [_board_of_entry(entry, symbols) for entry in entries]
        return with_header(boards, record if "boards" in record else {})

    check_limits(len(text), text.count("\n"))
    in_syntax = _boards_in_a_syntax(without_comments(text), symbols)
    if in_syntax:
        return in_syntax
    grids = _plain_grids(text, symbols, "found no board")
    found = with_header([board_of(grid, symbols) for grid in grids], stated_header(text))
    found.may_be_one = not any(grid.notes for grid in grids[1:])
    return found


def position_in(text: str, symbols: Symbols, field: str | None) -> Position:
    """Read the one view in any text, and any mine count that it states."""
    check_limits(len(text))
    text = _plain(text.replace("\r\n", "\n").replace("\r", "\n"))
    listed = read_entries(text, symbols, field)
    if listed:
        entries, record = listed
        if len(entries) > 1:
            raise ValueError(_several_views(len(entries)))
        with _naming(entries[0]):
            grid = grid_of(entries[0].value, symbols)
            view = view_of(grid, symbols)
        mines = record.get("mines")
        return _position(grid, view, mines if type(mines) is int else None)

    check_limits(rows=text.count("\n"))
    bare = without_comments(text)
    stated = stated_position(bare, symbols)
    if stated:
        return stated
    grid = listed_grid(bare) or _one_grid(_plain_grids(text, symbols, "found no view"))
    view = view_of(grid, symbols)
    return _position(grid, view, _mines_in_title(grid, view))


def _plain(text: str) -> str:
    if len(text) > MAX_TEXT:
        return text  # Either many boards as we write them, or about to be refused.
    return _OTHER_LINE_ENDS.sub("\n", plain_text(text))


def _boards_in_a_syntax(text: str, symbols: Symbols) -> BoardList | None:
    """Read text that says what it is, by a header, a code or brackets."""
    boards = stated_boards(text, symbols)
    if boards is not None:
        if not boards:
            raise ValueError("found no board: the file ends before its first")
        return BoardList(boards)
    ids = tatham_boards(text)
    if ids:
        return ids
    board = url_board(text)
    if board is None:
        grid = listed_grid(text)
        board = board_of(grid, symbols) if grid else hex_board(text)
    return None if board is None else BoardList([board])


def _plain_grids(text: str, symbols: Symbols, failure: str) -> list[Grid]:
    grids = read_grids(text, symbols)
    if grids:
        return grids
    if not text.strip():
        raise ValueError(f"{failure}: the input is empty")
    line = text[: len(text) - len(text.lstrip())].count("\n") + 1
    raise ValueError(
        f"{failure}: line {line} is no row of known cells; "
        "if it is a row, say what its symbols mean with symbols= (--symbols in the command)"
    )


def _board_of_entry(entry: Entry, symbols: Symbols) -> Boards:
    board = None if symbols else quick_list(entry.value)
    if board is not None:
        return board
    with _naming(entry):
        return board_of(grid_of(entry.value, symbols), symbols)


@contextlib.contextmanager
def _naming(entry: Entry) -> Iterator[None]:
    """Say in an error which entry it is about. An entry has rows, and not lines."""
    try:
        yield
    except ValueError as error:
        cause = re.sub(r"\bline (?=\d)", "row ", str(error))
        raise ValueError(f"{entry.place}: {cause}") from None


def _one_grid(grids: list[Grid]) -> Grid:
    """Join blocks that only empty lines part, or comments where the first block has no title."""
    notes = [note for grid in grids[1:] for note in grid.notes]
    are_asides = all(note.role is Role.NOTE and is_comment(note.text) for note in notes)
    if notes and (grids[0].notes or not are_asides):
        raise ValueError(f"line {notes[0].line}: {_several_views(len(grids))}")
    return joined(grids)


def _several_views(count: int) -> str:
    return f"this holds {count:,} grids, not one view; give each a file of its own"


def _mines_in_title(grid: Grid, view: View) -> int | None:
    """Read a title such as "10 mines", or a level of the view's own size."""
    for note in grid.notes:
        count = _MINE_COUNT.fullmatch(note.text)
        if count:
            return int(count[1] or count[2])
        level = LEVEL.fullmatch(note.text.lstrip("# "))
        if level and (int(level[2]), int(level[1])) == view.shape:
            return int(level[3])
    return None


def _position(grid: Grid, view: View, mines: int | None) -> Position:
    """Keep a loosely stated count, unless mines are marked: it could then be of those left."""
    cells = {cell for row in grid.rows for cell in row.cells}
    is_marked = MINE in view or any(FLAG in meanings_of(cell, {}) for cell in cells)
    return Position(view, None if is_marked else mines)
