"""Which form a text has. Boards and views are found in the same ones, in the same order."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import MINE, Boards
from msresearch.core._level import BEGINNER, EXPERT, INTERMEDIATE, RANKED_BEGINNER
from msresearch.players.board_files import _programs
from msresearch.players.board_files._claims import (
    MAX_TEXT,
    BoardList,
    Claim,
    Position,
    check_claims,
    check_limits,
)
from msresearch.players.board_files._codes import coded_boards
from msresearch.players.board_files._grid import Grid, joined, read_sections
from msresearch.players.board_files._header import split_header, with_header
from msresearch.players.board_files._labels import LEAST_SIDE, is_header
from msresearch.players.board_files._lists import listed_grid
from msresearch.players.board_files._many import quick_list, quick_text
from msresearch.players.board_files._readings import board_of, view_of
from msresearch.players.board_files._records import Entry, grid_of, read_entries
from msresearch.players.board_files._symbols import FLAG, HINT, Symbols, meanings_of, plain_text

_STANDARD_MINES = {x.shape: x.mines for x in (RANKED_BEGINNER, BEGINNER, INTERMEDIATE, EXPERT)}
_OTHER_LINE_ENDS = re.compile(r"[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_STATISTICS = re.compile(r"[,;\t]\"?(3bv|bbbv)\"?[,;\t]", re.I)


def boards_in(text: str, symbols: Symbols, field: str | None) -> BoardList:
    """Read the boards in any text."""
    header, text = split_header(_with_plain_line_ends(text))
    if quick := None if symbols else quick_text(text, is_counted="n" in header):
        return with_header(quick, header)
    text = _plain(text)
    if listed := read_entries(text, symbols, field):
        entries, record = listed
        boards = [_board_of_entry(entry, symbols) for entry in entries]
        return with_header(boards, record if "boards" in record else {})

    check_limits(len(text), text.count("\n"))
    if coded := coded_boards(text):
        return coded
    if grid := _programs.board_file_section(text, "real") or listed_grid(text):
        return BoardList([board_of(grid, symbols)])
    sections = _sections(text, symbols, "board")
    return with_header([x for blocks in sections for x in _boards_of(blocks, symbols)], header)


def position_in(text: str, symbols: Symbols, field: str | None) -> Position:
    """Read the one view in any text, and any mine count that it states."""
    check_limits(len(text))
    text = normalised(text)
    if listed := read_entries(text, symbols, field):
        entries, _ = listed
        if len(entries) > 1:
            raise ValueError(_several_views(len(entries)))
        return _position_of_entry(entries[0], symbols)

    check_limits(rows=text.count("\n"))
    if section := _programs.board_file_section(text, "view"):
        return _programs.board_file_position(section, symbols)
    grid = listed_grid(text) or _one_grid(_sections(text, symbols, "view"), symbols)
    if (total := _programs.mine_file_total(grid)) is not None:
        return _programs.mine_file_position(grid, total, symbols)
    return _position(grid, symbols)


def position_of_array(array: NDArray[Any], symbols: Symbols) -> Position:
    """Read an array as a view. Each number in it is a symbol."""
    if array.ndim == 3 and len(array) > 1:
        raise ValueError(f"expected one view (rows, cols), not an array of shape {array.shape}")
    if array.dtype == bool:
        raise ValueError("a view holds clues, but this array holds bools; see read_board")
    check_limits(array.size)
    return _position_of_entry(Entry("the array", array.reshape(array.shape[-2:]).tolist()), symbols)


def could_be_one(count: int, rows: int, cols: int) -> bool:
    """Tell whether boards of one shape, with only empty lines between, could be parts of one."""
    return rows == 1 or (count == 2 and rows < LEAST_SIDE) or _is_whole((count * rows, cols))


def _is_whole(shape: tuple[int, int]) -> bool:
    """Tell whether a shape is one that boards usually have."""
    return shape in _STANDARD_MINES or shape[0] == shape[1]


def normalised(text: str) -> str:
    """Undo what editors and chats do to line ends and to cells."""
    return _plain(_with_plain_line_ends(text))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")


def _plain(text: str) -> str:
    if len(text) > MAX_TEXT:
        return text  # Many boards as we write them, a long replay, or about to be refused.
    return _OTHER_LINE_ENDS.sub("\n", plain_text(text))


def _sections(text: str, symbols: Symbols, what: str) -> list[list[Grid]]:
    if not text.strip():
        raise ValueError(f"found no {what}: the input is empty")
    line = text[: len(text) - len(text.lstrip())].count("\n") + 1
    if _STATISTICS.search(text.lstrip().partition("\n")[0]):
        raise ValueError(
            f"line {line}: this is a table of statistics, which holds no {what}; give the replays, "
            "or read it with pandas, as the recipe 'Exported statistics' shows"
        )
    if sections := read_sections(text, symbols):
        return sections
    raise ValueError(f"found no {what}: line {line} is no row of known cells; if it is one, {HINT}")


def _boards_of(blocks: list[Grid], symbols: Symbols) -> list[Boards]:
    """Read blocks that empty lines separate as one board or as several, if it is sure which."""
    if len(blocks) == 1:
        return [_board(blocks[0], symbols)]
    heights, widths = zip(*(block.shape for block in blocks), strict=True)
    if len(set(widths)) > 1 or is_header(next(x for x in blocks[1].lines if x.cells)):
        if min(heights) == 1:
            raise _empty_line_error(blocks)
        return [_board(block, symbols) for block in blocks]

    whole, are_equal = joined(blocks, symbols), len(set(heights)) == 1
    if any(claim.what in ("rows", "longer side") for claim in whole.claims):
        grids = blocks if _fits(whole.claims, blocks[0].shape) else [whole]
        return [_board(grid, symbols) for grid in grids]
    if whole.shape in _STANDARD_MINES:
        board = _board(whole, symbols)
        parts = {(len(part), part.sum()) for part in np.split(board, np.cumsum(heights)[:-1])}
        if board.sum() == _STANDARD_MINES[whole.shape] and len(parts) > 1:
            return [board]
    if are_equal and not could_be_one(len(blocks), heights[0], widths[0]):
        return [_board(block, symbols) for block in blocks]
    are_scraps = max(heights[:-1]) < LEAST_SIDE  # Only the last block is large enough for a board.
    if not are_equal and are_scraps and not _is_whole((heights[-1], widths[0])):
        return [_board(whole, symbols)]
    raise _empty_line_error(blocks)


def _one_grid(sections: list[list[Grid]], symbols: Symbols) -> Grid:
    """Join blocks that empty lines separate, unless they look like several views."""
    if len(sections) > 1:
        raise ValueError(f"line {sections[1][0].rows[0].line}: {_several_views(len(sections))}")
    blocks = sections[0]
    if len(blocks) == 1:
        return blocks[0]
    heights = [len(block.rows) for block in blocks]
    whole, are_parts = joined(blocks, symbols), sorted(heights)[-2] < LEAST_SIDE
    if whole.shape in _STANDARD_MINES or (are_parts and len(set(heights)) > 1):
        return whole
    raise _empty_line_error(blocks)


def _fits(claims: Sequence[Claim], shape: tuple[int, ...], mines: int | None = None) -> bool:
    with contextlib.suppress(ValueError):
        check_claims(claims, shape, None if mines is None else [mines])
        return True
    return False


def _empty_line_error(blocks: list[Grid]) -> ValueError:
    return ValueError(
        f"line {blocks[1].lines[0].line}: this empty line could lie within one grid, or between "
        "two; remove it, or give each grid a title, such as '# board 2'"
    )


def _several_views(count: int) -> str:
    return f"this holds {count:,} grids, not one view; give each a file of its own"


def _board(grid: Grid, symbols: Symbols) -> Boards:
    total = _programs.mine_file_total(grid)
    return board_of(grid, symbols) if total is None else _programs.mine_file_board(grid, total)


def _board_of_entry(entry: Entry, symbols: Symbols) -> Boards:
    board = None if symbols else quick_list(entry.value)
    if board is not None and (not entry.claims or _fits(entry.claims, board.shape, board.sum())):
        return board
    with _naming(entry):
        return board_of(grid_of(entry, symbols), symbols)


def _position_of_entry(entry: Entry, symbols: Symbols) -> Position:
    with _naming(entry):
        return _position(grid_of(entry, symbols), symbols)


@contextlib.contextmanager
def _naming(entry: Entry) -> Iterator[None]:
    """Say in an error which entry it is about. An entry has rows, and not lines."""
    try:
        yield
    except ValueError as error:
        cause = re.sub(r"\bline (?=\d)", "row ", str(error))
        raise ValueError(f"{entry.place}: {cause}") from None


def _position(grid: Grid, symbols: Symbols) -> Position:
    """Keep a stated mine count, unless mines are marked: it could then be of those left."""
    view = view_of(grid, symbols)
    counts = {claim.value for claim in grid.claims if claim.what == "mines" and claim.is_alone}
    cells = {cell for row in grid.rows for cell in row.cells}
    is_marked = MINE in view or any(FLAG in meanings_of(cell, {}) for cell in cells)
    return Position(view, counts.pop() if len(counts) == 1 and not is_marked else None)
