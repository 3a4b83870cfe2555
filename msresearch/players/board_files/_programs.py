"""Other programs' text files: JSMinesweeper's .mine, and Meta Minesweeper's .board."""

import re

from msresearch.core._boards import COVERED, MINE, Boards
from msresearch.core.metrics._counts import clues
from msresearch.players.board_files._claims import Claim, Position, View, check_limits, quantity
from msresearch.players.board_files._grid import Grid
from msresearch.players.board_files._lines import line_at, split_row
from msresearch.players.board_files._notes import without_comments
from msresearch.players.board_files._readings import options_of, values_of, view_of
from msresearch.players.board_files._symbols import FLAG, Symbols

HEADER_FIELD = re.compile(r"^ *+(width|height|rows|columns|mines|3bv|bbbv) *+:(.*)", re.I | re.M)

_MINE_TITLE = re.compile(r"\d+x\d+x(\d+)")
_SECTION = re.compile(r"^[ \t]*+\[(real|view)\][ \t]*+$", re.I | re.M)

_MINE_SYMBOLS = {str(clue): clue for clue in range(9)} | {"H": COVERED, "F": FLAG, "?": MINE}
_BOARD_SYMBOLS = dict.fromkeys("UF?#⬜🚩❓❌", COVERED) | dict.fromkeys("X@*💥💣", MINE)
_MOST_ROUNDS = 100  # Of deduction, to tell right flags from wrong ones.


def mine_file_total(grid: Grid) -> int | None:
    """Give the number of mines if a grid is that of a .mine file, and otherwise None."""
    title = _MINE_TITLE.fullmatch(grid.title)
    alphabet = {cell for row in grid.rows for cell in row.cells} if title else set()
    is_mine_file = alphabet <= _MINE_SYMBOLS.keys() and alphabet & {"H", "F", "?"}
    return int(title[1]) if title and is_mine_file else None


def mine_file_position(grid: Grid, total: int, symbols: Symbols) -> Position:
    """Read a .mine file as a view. A ? is a mine shown after a loss, unless nothing else hides."""
    is_lost = any("H" in row.cells or "F" in row.cells for row in grid.rows)
    return Position(view_of(grid, {"?": MINE if is_lost else COVERED, **symbols}), total)


def mine_file_board(grid: Grid, total: int) -> Boards:
    """Find the mines of a finished game: those shown and flagged, and perhaps all still covered."""
    options_of(grid, "board", lambda cell: [_MINE_SYMBOLS[cell]])
    values = values_of(grid, _MINE_SYMBOLS)
    shown, flagged = values == MINE, values == FLAG
    candidates = [shown | flagged, values < 0]
    if shown.any() and flagged.any():  # A lost game, whose flags may be wrong.
        candidates.append(_with_right_flags(values, total))
    for mines in candidates:
        if mines.sum() == total and (clues(mines) == values)[values >= 0].all():
            return mines
    raise ValueError(
        f"line {grid.rows[0].line}: the cells do not show {total} mines that fit the clues; "
        "if this is a game in progress, see parse_view"
    )


def _with_right_flags(values: View, total: int) -> Boards:
    """Give the mines shown after a loss, and the flags that the clues or the count prove right."""
    mines, unsure, is_clue = values == MINE, values == FLAG, values >= 0
    for _ in range(_MOST_ROUNDS):
        missing = values - clues(mines)
        right = unsure & (clues(is_clue & (missing == clues(unsure))) > 0)
        wrong = unsure & (clues(is_clue & (missing == 0)) > 0)
        if not (right | wrong).any():
            break
        mines, unsure = mines | right, unsure & ~right & ~wrong
    return mines if mines.sum() == total else mines | unsure


def board_file_section(text: str, name: str) -> Grid | None:
    """Give the section "real" or "view" of a .board file; None if the text is no such file."""
    markers = list(_SECTION.finditer(text))
    if not markers:
        return None
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    spans = [(x.end(), end) for x, end in zip(markers, ends, strict=True) if x[1].lower() == name]
    if len(spans) != 1:
        raise ValueError(
            f"this .board file has {len(spans)} sections [{name}], not one; parse_board reads "
            "[real], and parse_view reads [view]"
        )
    return grid_between(text, *spans[0], read_header(text[: markers[0].start()]))


def board_file_position(grid: Grid, symbols: Symbols) -> Position:
    """Read the view of a .board file, in which several symbols have one meaning."""
    return Position(view_of(grid, {**_BOARD_SYMBOLS, **symbols}), grid.claims[-1].value)


def read_header(text: str) -> dict[str, Claim]:
    """Read the size, the mine count and any 3BV from lines such as `Width: 30`."""
    header: dict[str, Claim] = {}
    for field in HEADER_FIELD.finditer(text):
        what, value = quantity(field[1]) or "3bv", field[2].strip()
        place = f"line {line_at(text, field.start())}"
        if what == "3bv" and not value:  # A lost game may leave it blank.
            continue
        claim = Claim(place, what, int(value)) if re.fullmatch(r"\d{1,18}", value) else None
        if not claim or header.setdefault(what, claim).value != claim.value:
            raise ValueError(f"{place}: {field[1]} must be one whole number, stated once")
    for what, name in ("columns", "Width"), ("rows", "Height"), ("mines", "Mines"):
        if what not in header:
            raise ValueError(f"the header has no {name}: it must state the number of {what}")
    return header


def grid_between(text: str, start: int, end: int, header: dict[str, Claim]) -> Grid:
    """Read the rows in part of a text, which must fit its header."""
    check_limits(end - start, text.count("\n", start, end))
    first = line_at(text, start)
    lines = enumerate(without_comments(text[start:end]).split("\n"), first)
    rows = [split_row(number, line.strip(), {}) for number, line in lines if line.strip()]
    if not rows:
        raise ValueError(f"line {first}: the file is truncated, since no rows follow")
    return Grid(rows, [header[what] for what in ("rows", "columns", "mines")])
