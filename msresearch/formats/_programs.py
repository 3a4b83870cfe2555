"""Grids under a header that states their size: .mine, .board, RAWVF and kata files.

These take text whose comment lines are empty, since none of their rows starts with "# ".
"""

import itertools
import re

import numpy as np

from msresearch._boards import COVERED, MINE, Boards
from msresearch._level import Level
from msresearch.formats._as_board import board_of
from msresearch.formats._claims import Position, View, check_header
from msresearch.formats._grid import Grid
from msresearch.formats._lines import Row, split_row
from msresearch.formats._notes import is_prose, line_at
from msresearch.formats._readings import values_of
from msresearch.formats._symbols import FLAG, Symbols
from msresearch.metrics._counts import clues

MINE_HEADER = re.compile(r"(\d{1,9})x(\d{1,9})x(\d{1,9})")
KATA_HEADER = re.compile(r"(\d{1,9})\s+(\d{1,9})")
BOARD_SECTION = re.compile(r"^\s*\[(real|view)\]\s*$", re.M | re.I)
BOARD_FIELD = re.compile(r"^\s*(rows|columns|mines)\s*:\s*(\d{1,9})\s*$", re.M | re.I)
RAWVF_BOARD = re.compile(r"^ *+board *+:[ \t]*+$", re.I | re.M)
RAWVF_FIELD = re.compile(r"^ *+(width|height|mines|3bv|bbbv) *+:(.*)", re.I | re.M)
RAWVF_EVENT = re.compile(r"\s*(-?\d+[.,]\d+\s+)?[a-z]{2}", re.I)

_CLUES = {str(clue): clue for clue in range(9)}
_MINE_SYMBOLS = _CLUES | {"H": COVERED, "F": FLAG, "?": MINE}
_BOARD_SYMBOLS = _CLUES | dict.fromkeys("UF?#⬜🚩❓❌", COVERED) | dict.fromkeys("X@*💥💣", MINE)
_MOST_ROUNDS = 100  # Of deduction, to tell right flags from wrong ones.

Lines = list[tuple[int, str]]


def stated_boards(text: str, symbols: Symbols) -> list[Boards] | None:
    """Read the boards of text in one of these formats; None if it is in none."""
    if BOARD_SECTION.search(text):
        level, sections = _sections(text)
        if "real" not in sections:
            raise ValueError("this .board file has no [real] board, only a view; see parse_view")
        return [_mines(_values(sections["real"], level, _BOARD_SYMBOLS), level)]
    lines = _lines(text)
    header = MINE_HEADER.fullmatch(lines[0][1]) if lines else None
    if header and _is_mine_file(header, lines[1:]) and _has(lines[1:], "[HF?]"):
        level = _level(header)
        return [_mines(_values(lines[1:], level, _MINE_SYMBOLS), level)]
    if lines[1:] and KATA_HEADER.fullmatch(lines[0][1]) and re.fullmatch(r"[*.]+", lines[1][1]):
        return _kata(lines, symbols)
    marker = rawvf_marker(text)
    return [_read_rawvf(text, marker)] if marker else None


def rawvf_marker(text: str) -> re.Match[str] | None:
    """Find the line that ends the header of a RAWVF text; None if the text is not one."""
    return RAWVF_BOARD.search(text) if RAWVF_FIELD.search(text) else None


def stated_position(text: str, symbols: Symbols) -> Position | None:
    """Read the view and the mine count of a .mine or .board text; None if it is neither."""
    if BOARD_SECTION.search(text):
        level, sections = _sections(text)
        if "view" not in sections:
            raise ValueError("this .board file has no [view], only the board; see parse_board")
        view = _values(sections["view"], level, {**_BOARD_SYMBOLS, **symbols})
        return Position(view, level.mines)
    lines = _lines(text)
    header = MINE_HEADER.fullmatch(lines[0][1]) if lines else None
    if not (header and _is_mine_file(header, lines[1:])):
        return None
    level = _level(header)
    view = _values(lines[1:], level, {**_MINE_SYMBOLS, "F": COVERED, **symbols})
    return Position(view, level.mines)


def _is_mine_file(header: re.Match[str], rows: Lines) -> bool:
    """Tell the header of a .mine file from a row such as 1x2x1, in which x is a cell."""
    if not rows:
        return False
    width = len(rows[0][1])
    if width == len(header[0]):
        return (int(header[1]), int(header[2])) == (width, len(rows))
    return int(header[1]) == width or _has(rows, "[HF?]")


def _has(lines: Lines, pattern: str) -> bool:
    return any(re.search(pattern, line) for _, line in lines)


def _numbered(text: str, first: int = 1) -> Lines:
    return [(at, line.strip()) for at, line in enumerate(text.split("\n"), first) if line.strip()]


def _lines(text: str) -> Lines:
    """Number the lines that hold anything, from the first that is no title."""
    lines = _numbered(text)
    for at, (_, line) in enumerate(lines):
        if MINE_HEADER.fullmatch(line) or not is_prose(line):
            return lines[at:]
        if set(line) <= set("012345678xHF?*"):
            break  # A row of a grid without a header.
    return []


def _level(header: re.Match[str]) -> Level:
    return Level(cols=int(header[1]), rows=int(header[2]), mines=int(header[3]))


def _sections(text: str) -> tuple[Level, dict[str, Lines]]:
    head, *parts = BOARD_SECTION.split(text)
    fields = {name.lower(): int(number) for name, number in BOARD_FIELD.findall(head)}
    if len(fields) < 3 or len({name.lower() for name in parts[::2]}) < len(parts[::2]):
        raise ValueError("a .board file states its rows, columns and mines, and each section once")
    sections = {}
    for at, marker in enumerate(BOARD_SECTION.finditer(text)):
        first = line_at(text, marker.end())
        sections[marker[1].lower()] = _numbered(parts[2 * at + 1], first)
    return Level(rows=fields["rows"], cols=fields["columns"], mines=fields["mines"]), sections


def _values(lines: Lines, level: Level, symbols: Symbols) -> View:
    """Read packed rows of known symbols, in the shape that a header states."""
    if len(lines) != level.rows:
        raise ValueError(f"the header says {level.rows} rows, but there are {len(lines)}")
    for number, line in lines:
        if len(line) != level.cols or not set(line) <= symbols.keys():
            raise ValueError(
                f"line {number}: expected {level.cols} cells, each one of {''.join(symbols)}"
            )
    return values_of([Row(number, "", "", list(line)) for number, line in lines], symbols)


def _mines(values: View, level: Level) -> Boards:
    """Find the mines of a finished game: those shown and flagged, and perhaps all still covered."""
    shown, flagged = values == MINE, values == FLAG
    candidates = [shown | flagged, values < 0]
    if shown.any() and flagged.any():  # A lost game, whose flags may be wrong.
        candidates.append(_with_right_flags(values, level.mines))
    for mines in candidates:
        if mines.sum() == level.mines and (clues(mines) == values)[values >= 0].all():
            return mines
    raise ValueError(
        f"the cells do not show {level.mines} mines that fit the clues; "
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


def _kata(lines: Lines, symbols: Symbols) -> list[Boards]:
    boards, at = [], 0
    while at < len(lines) and lines[at][1].split() != ["0", "0"]:
        number, line = lines[at]
        if not (header := KATA_HEADER.fullmatch(line)):
            raise ValueError(f"line {number}: expected ROWS COLS, or 0 0 at the end")
        shape = int(header[1]), int(header[2])
        rows = [split_row(*each, symbols) for each in lines[at + 1 : at + 1 + shape[0]]]
        boards.append(board_of(Grid(rows), symbols) if rows else np.zeros((0, 0), bool))
        if boards[-1].shape != shape or not rows:
            raise ValueError(f"line {number}: the board below is not {shape[0]} rows of {shape[1]}")
        at += 1 + shape[0]
    if lines[at + 1 :]:
        raise ValueError(f"line {lines[at + 1][0]}: more follows the 0 0 that ends the file")
    return boards


def _read_rawvf(text: str, marker: re.Match[str]) -> Boards:
    if second := RAWVF_BOARD.search(text, marker.end()):
        raise ValueError(f"line {line_at(text, second.start())}: a file holds one board")
    header = _rawvf_header(text[: marker.start()])
    level = Level(rows=header["height"], cols=header["width"], mines=header["mines"])
    first = line_at(text, marker.start())
    lines = enumerate(text[marker.end() :].split("\n"), first)
    block = itertools.takewhile(lambda line: not RAWVF_EVENT.match(line[1]), lines)
    rows = [split_row(number, line, {}) for number, line in block if line.strip()]
    board = board_of(Grid(rows), {}) if rows else np.zeros((0, 0), bool)
    if board.shape != level.shape:
        raise ValueError(
            f"line {first}: the header says {level.rows} rows of {level.cols} cells, but the board "
            f"has {len(board)} of {board.shape[1]}: it is truncated, or the header is wrong"
        )
    return check_header(board, mines=level.mines, value=header.get("3bv"))


def _rawvf_header(text: str) -> dict[str, int]:
    header: dict[str, int] = {}
    for field in RAWVF_FIELD.finditer(text):
        key, value = field[1].lower().replace("bbbv", "3bv"), field[2].strip()
        if key == "3bv" and not value:  # A lost game may leave it blank.
            value = "0"
        if not re.fullmatch(r"\d{1,18}", value) or header.setdefault(key, int(value)) != int(value):
            line = line_at(text, field.start())
            raise ValueError(f"line {line}: {field[1]} must be one whole number, stated once")
    for key in "width", "height", "mines":
        if key not in header:
            raise ValueError(f"the RAWVF header has no {key.title()}")
    return header
