"""Text formats with a syntax of their own: RAWVF, calculator URLs, nested lists and hex MBF."""

import itertools
import re

import numpy as np

from msresearch._boards import Boards
from msresearch._level import BEGINNER, EXPERT, INTERMEDIATE, Level
from msresearch.formats._binary import read_mbf
from msresearch.formats._claims import BoardList, check_header, check_limits
from msresearch.formats._grid import read_grids
from msresearch.formats._many import json_boards, quick_text, stated, with_header
from msresearch.formats._programs import stated_boards
from msresearch.formats._rows import COMMENT, Row, board_of, is_prose, split_row, unquoted
from msresearch.formats._symbols import Symbols, plain_text

RAWVF_BOARD = re.compile(r"^ *+board *+:[ \t]*+$", re.I | re.M)
RAWVF_FIELD = re.compile(r"^ *+(width|height|mines|3bv|bbbv) *+:(.*)", re.I | re.M)
RAWVF_EVENT = re.compile(r"\s*(-?\d+[.,]\d+\s+)?[a-z]{2}", re.I)

URL_FIELD = re.compile(r"(?:^|[?&#; ])([bm])=([^&#\s\"'>)]*)", re.M)
URL_LEVELS = {"1": BEGINNER, "2": INTERMEDIATE, "3": EXPERT}
URL_BITS = 5

# The bracket before the first row, and not that of a call such as array([[...]]).
LIST_START = re.compile(r"""\[\s*+[\[("']|\(\s*+\((?!\s*+[\[(])|\(\s*+\[(?!\s*+[\[("'])""")
LIST_ROW = re.compile(r"""\s*+(?:[\[(]([^][()]*+)[\])]|["']([^"'\n]*+)["'])\s*+,?""")
LIST_END = re.compile(r"\s*+[\])](?:(?:,\s*+dtype=[\w.]++)?\))?;?")
LIST_COMMENT = re.compile(r"(?<=[\[,\]]) ++# .*")

HEX = re.compile(r"^ *+[0-9a-f]{2}(?:\s++[0-9a-f]{2}\b){3,}+", re.I | re.M)


def read_text(text: str, symbols: Symbols) -> BoardList:
    """Read the boards in any text format."""
    text = plain_text(text).replace("\r\n", "\n").replace("\r", "\n")
    if not symbols and (quick := quick_text(text)):
        boards = with_header(quick, stated(text))
        boards.may_be_one = "#" not in text
        return boards
    if listed := json_boards(re.sub(r"(?m)^(# |// |```).*", "", text), symbols):
        return listed
    check_limits(len(text), text.count("\n"))
    if headed := stated_boards(text, symbols):
        return headed
    lines, header = text.split("\n"), stated(text)
    text = "\n".join("" if COMMENT.match(line) else line for line in lines)
    if RAWVF_FIELD.search(text) and (marker := RAWVF_BOARD.search(text)):
        return BoardList([_read_rawvf(text, marker)])
    if "&" in text and (fields := list(itertools.islice(URL_FIELD.finditer(text), 3))):
        return BoardList([_read_url(text, fields)])
    if start := LIST_START.search(bare := LIST_COMMENT.sub("", text)):
        return BoardList([board_of(list_rows(bare, start.start()), symbols)])
    if digits := HEX.search(text):
        _check_alone(text, *digits.span())
        return BoardList([read_mbf(bytes.fromhex(digits[0]))])
    boards = read_grids(lines, symbols)
    return with_header(boards, header) if header else boards


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _check_alone(text: str, start: int, end: int) -> None:
    """Allow only titles above a board, and nothing after it."""
    for number, line in enumerate(text[:start].split("\n")[:-1], 1):
        if line.strip() and not is_prose(line):
            raise ValueError(f"line {number}: this is neither a title nor part of the board below")
    if rest := text[end:].lstrip():
        number = _line_at(text, len(text) - len(rest))
        raise ValueError(
            f"line {number}: {rest[:20]!r} follows the board; this form holds one board"
        )


def _read_rawvf(text: str, marker: re.Match[str]) -> Boards:
    if second := RAWVF_BOARD.search(text, marker.end()):
        raise ValueError(f"line {_line_at(text, second.start())}: a file holds one board")
    header = _rawvf_header(text[: marker.start()])
    level = Level(rows=header["height"], cols=header["width"], mines=header["mines"])
    first = _line_at(text, marker.start())
    lines = enumerate(text[marker.end() :].split("\n"), first)
    block = itertools.takewhile(lambda line: not RAWVF_EVENT.match(line[1]), lines)
    rows = [split_row(number, line, {}) for number, line in block if line.strip()]
    board = board_of(rows, {}) if rows else np.zeros((0, 0), bool)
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
        value = value or "0" * (key == "3bv")  # A lost game may leave it blank.
        if not re.fullmatch(r"\d{1,18}", value) or header.setdefault(key, int(value)) != int(value):
            line = _line_at(text, field.start())
            raise ValueError(f"line {line}: {field[1]} must be one whole number, stated once")
    for key in "width", "height", "mines":
        if key not in header:
            raise ValueError(f"the RAWVF header has no {key.title()}")
    return header


def _read_url(text: str, fields: list[re.Match[str]]) -> Boards:
    if sorted(field[1] for field in fields) != ["b", "m"]:
        raise ValueError("a calculator URL has one b= and one m=; a file holds one board")
    tail = fields[-1].end()
    _check_alone(text, fields[0].start(1), tail + len(re.split(r"\s", text[tail:], maxsplit=1)[0]))
    query = {field[1]: field[2].lower() for field in fields}
    level = _url_level(query["b"])
    if wrong := re.search(r"[^0-9a-v]", query["m"]):
        raise ValueError(f"m= in a calculator URL holds 0-9 and a-v, not {wrong[0]!r}")
    bits = "".join(f"{int(digit, 2**URL_BITS):0{URL_BITS}b}" for digit in query["m"][: level.cells])
    if "1" in bits[level.cells :] or len(query["m"]) * URL_BITS >= level.cells + 2 * URL_BITS:
        raise ValueError(f"m= runs off the board: it is too long for {level.cols}x{level.rows}")
    cells = bits[: level.cells].ljust(level.cells, "0").encode()
    return np.frombuffer(cells, np.uint8).reshape(level.shape) == ord("1")


def _url_level(size: str) -> Level:
    if size in URL_LEVELS:
        return URL_LEVELS[size]
    if not re.fullmatch(r"\d{2,18}", size):
        raise ValueError(f"b= in a calculator URL is 1, 2, 3 or a size, not {size[:20]!r}")
    half = len(size) // 2
    return Level(cols=int(size[:half]), rows=int(size[half:]), mines=0)


def list_rows(text: str, start: int) -> list[Row]:
    """Read rows in brackets or quotes, as JSON, Python or NumPy writes them."""
    rows: list[Row] = []
    line, position = _line_at(text, start), start + 1
    while match := LIST_ROW.match(text, position):
        items, packed = match.groups()
        cells = list(packed) if items is None else _list_cells(items)
        opens = match.start(2 if items is None else 1)
        rows.append(Row(line + text.count("\n", position, opens), "", ",", cells))
        check_limits(rows=len(rows))
        line, position = line + match[0].count("\n"), match.end()
    if not (rows and (end := LIST_END.match(text, position))):
        raise ValueError(
            f"line {line}: the nested list is truncated, damaged, or deeper than one board's rows"
        )
    _check_alone(text, start, end.end())
    return rows


def _list_cells(items: str) -> list[str]:
    cells = items.strip().removesuffix(",").split(",") if "," in items else items.split()
    return [" " if cell.strip() in ('" "', "' '") else unquoted(cell.strip()) for cell in cells]
