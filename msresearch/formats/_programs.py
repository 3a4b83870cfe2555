"""Text that other programs write, with headers: Tatham's ids, .mine, .board and kata files."""

import hashlib
import re
import urllib.parse

import numpy as np

from msresearch._boards import COVERED, MINE, Boards, as_cell
from msresearch._level import Level
from msresearch.formats._claims import BoardList, check_header
from msresearch.formats._rows import board_of, grid_of, is_prose, split_row
from msresearch.formats._symbols import FLAG, Grid, Symbols
from msresearch.metrics._counts import clues

TATHAM = re.compile(r"(?:\S*#)?(\d{1,9})x(\d{1,9})\w*([:#])(\S*)")
TATHAM_BOARD = re.compile(r"(\d{1,9}),(\d{1,9}),([mu])([0-9a-f]*)")
MINE_HEADER = re.compile(r"(\d{1,9})x(\d{1,9})x(\d{1,9})")
KATA_HEADER = re.compile(r"(\d{1,9})\s+(\d{1,9})")
BOARD_SECTION = re.compile(r"^\s*\[(real|view)\]\s*$", re.M | re.I)
BOARD_FIELD = re.compile(r"^\s*(rows|columns|mines)\s*:\s*(\d{1,9})\s*$", re.M | re.I)

_CLUES = {str(clue): clue for clue in range(9)}
_MINE_SYMBOLS = _CLUES | {"H": COVERED, "F": FLAG, "?": MINE}
_BOARD_SYMBOLS = _CLUES | dict.fromkeys("UF?#", COVERED) | dict.fromkeys("X@*", MINE)

Lines = list[tuple[int, str]]


def stated_boards(text: str, symbols: Symbols) -> BoardList | None:
    """Read the boards of text in one of these formats; None if it is in none."""
    lines = _lines(text)
    if BOARD_SECTION.search(text):
        level, sections = _sections(text)
        if "real" not in sections:
            raise ValueError("this .board file has no [real] board, only a view; see parse_view")
        return BoardList([_mines(_grid(sections["real"], level, _BOARD_SYMBOLS), level)])
    header = lines and MINE_HEADER.fullmatch(lines[0][1])
    if header and any(re.search("[HF?]", line) for _, line in lines[1:]):
        level = _level(header)
        return BoardList([_mines(_grid(lines[1:], level, _MINE_SYMBOLS), level)])
    if lines and TATHAM.fullmatch(urllib.parse.unquote(lines[0][1])):
        boards, starts = zip(*(_tatham(*line) for line in lines), strict=True)
        return BoardList(boards, starts=starts)
    if lines[1:] and KATA_HEADER.fullmatch(lines[0][1]) and re.fullmatch(r"[*.]+", lines[1][1]):
        return BoardList(_kata(lines, symbols))
    return None


def stated_view(text: str, symbols: Symbols) -> Grid | None:
    """Read the view of a .mine or .board text; None if it is neither."""
    if BOARD_SECTION.search(text):
        level, sections = _sections(text)
        if "view" not in sections:
            raise ValueError("this .board file has no [view], only the board; see parse_board")
        return _grid(sections["view"], level, {**_BOARD_SYMBOLS, **symbols})
    lines = _lines(text)
    if not (lines[1:] and (header := MINE_HEADER.fullmatch(lines[0][1]))):
        return None
    if "H" not in text and len(lines[0][1]) == len(lines[1][1]):
        return None  # The header is itself a row, in which x is covered.
    return _grid(lines[1:], _level(header), {**_MINE_SYMBOLS, "F": COVERED, **symbols})


def _lines(text: str) -> Lines:
    """Number the lines that hold anything, from the first that is no title, less the comments."""
    lines = [
        (at, x.strip())
        for at, x in enumerate(text.split("\n"), 1)
        if x.strip() and not x.startswith("# ")
    ]
    for at, (_, line) in enumerate(lines):
        if (
            not is_prose(line)
            or MINE_HEADER.fullmatch(line)
            or TATHAM.fullmatch(urllib.parse.unquote(line))
        ):
            return lines[at:]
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
        numbered = enumerate(parts[2 * at + 1].split("\n"), text.count("\n", 0, marker.end()) + 1)
        rows = [
            (number, x.strip()) for number, x in numbered if x.strip() and not x.startswith("# ")
        ]
        sections[marker[1].lower()] = rows
    return Level(rows=fields["rows"], cols=fields["columns"], mines=fields["mines"]), sections


def _grid(lines: Lines, level: Level, symbols: Symbols) -> Grid:
    """Read packed rows of known symbols, in the shape that a header states."""
    if len(lines) != level.rows:
        raise ValueError(f"the header says {level.rows} rows, but there are {len(lines)}")
    for number, line in lines:
        if len(line) != level.cols or not set(line) <= symbols.keys():
            raise ValueError(
                f"line {number}: expected {level.cols} cells, each one of {''.join(symbols)}"
            )
    return grid_of([split_row(number, line, {" ": 0}) for number, line in lines], symbols)


def _mines(grid: Grid, level: Level) -> Boards:
    """Find the mines of a finished game: those shown and flagged, and perhaps all still covered."""
    for mines in (grid == MINE) | (grid == FLAG), grid < 0:
        if mines.sum() == level.mines and (clues(mines) == grid)[grid >= 0].all():
            return mines
    raise ValueError(
        f"the cells do not show {level.mines} mines that fit the clues; "
        "if this is a game in progress, see parse_view"
    )


def _kata(lines: Lines, symbols: Symbols) -> list[Boards]:
    boards, at = [], 0
    while at < len(lines) and lines[at][1].split() != ["0", "0"]:
        number, line = lines[at]
        if not (header := KATA_HEADER.fullmatch(line)):
            raise ValueError(f"line {number}: expected ROWS COLS, or 0 0 at the end")
        shape = int(header[1]), int(header[2])
        rows = [split_row(*each, symbols) for each in lines[at + 1 : at + 1 + shape[0]]]
        boards.append(board_of(rows, symbols) if rows else np.zeros((0, 0), bool))
        if boards[-1].shape != shape or not rows:
            raise ValueError(f"line {number}: the board below is not {shape[0]} rows of {shape[1]}")
        at += 1 + shape[0]
    if lines[at + 1 :]:
        raise ValueError(f"line {lines[at + 1][0]}: more follows the 0 0 that ends the file")
    return boards


def _tatham(number: int, line: str) -> tuple[Boards, tuple[int, int]]:
    """Read a game id of Simon Tatham's Mines, and its first click."""
    id = TATHAM.fullmatch(urllib.parse.unquote(line))
    if not (id and id[3] == ":" and (found := TATHAM_BOARD.fullmatch(id[4].lower()))):
        raise ValueError(
            f"line {number}: this is no game id with a board; a random seed holds none"
        )
    level = Level(cols=int(id[1]), rows=int(id[2]), mines=0)
    if len(found[4]) != (digits := -(-level.cells // 4)):
        raise ValueError(f"line {number}: the board takes {digits} hex digits, not {len(found[4])}")
    data = np.frombuffer(bytes.fromhex(found[4] + "0" * (digits % 2)), np.uint8).copy()
    if found[3] == "m":
        first, second = np.split(data, [len(data) // 2])
        second ^= _stream(first.tobytes(), len(second))
        second[-1] &= 0xFF << -level.cells % 8 & 0xFF
        first ^= _stream(second.tobytes(), len(first))
    board = np.unpackbits(data, count=level.cells).reshape(level.shape).astype(bool)
    start = as_cell((int(found[2]), int(found[1])), board.shape, "the first click")
    if board[start]:
        raise ValueError(f"line {number}: the first click is on a mine, so the id is damaged")
    return check_header(board), start


def _stream(seed: bytes, size: int) -> np.ndarray:
    blocks, base = [], hashlib.sha1(seed)
    for counter in range(size // base.digest_size + 1):
        (block := base.copy()).update(str(counter).encode())
        blocks.append(block.digest())
    return np.frombuffer(b"".join(blocks), np.uint8, size)
