"""Boards as codes and not grids: Tatham's game ids, calculator URLs, and MBF in hex."""

import hashlib
import itertools
import math
import re
import urllib.parse

import numpy as np

from msresearch.core._boards import Boards, Cell, as_cell
from msresearch.core._level import BEGINNER, EXPERT, INTERMEDIATE, Level
from msresearch.players.board_files._claims import BoardList, check_claims
from msresearch.players.board_files._mbf import read_mbf
from msresearch.players.board_files._notes import claims_around, is_prose, without_comments

TATHAM = re.compile(r"(?:\S*#)?(\d{1,9})x(\d{1,9})\w*([:#])(\S*)")
TATHAM_BOARD = re.compile(r"(?:(\d{1,9}),(\d{1,9}),)?([mu])([0-9a-f]*)")

URL_FIELD = re.compile(r"(?:^|[?&#; ])([bm])=([^&#\s\"'>)]*)", re.M)
URL_LEVELS = {"1": BEGINNER, "2": INTERMEDIATE, "3": EXPERT}
URL_BITS = 5

# A line of bytes, and any below it. A grid that is two cells wide has only one byte to a line.
HEX = re.compile(r"^ *+[0-9a-f]{2} ++[0-9a-f]{2}\b[0-9a-f\s]*", re.I | re.M)


def coded_boards(text: str) -> BoardList | None:
    """Read game ids, a URL or hex bytes below any titles; None if the text has none of them."""
    text = without_comments(text)
    lines = [(at, line.strip()) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    ids = list(itertools.dropwhile(lambda x: is_prose(x[1]) and not _is_id(x[1]), lines))
    if ids and _is_id(ids[0][1]):
        boards, starts = zip(*(_tatham(*line) for line in ids), strict=True)
        return BoardList(boards, starts=starts)

    if fields := list(itertools.islice(URL_FIELD.finditer(text), 3)) if "&" in text else []:
        if sorted(field[1] for field in fields) != ["b", "m"]:
            raise ValueError("a calculator URL has one b= and one m=; a file holds one board")
        tail = re.split(r"\s", text[fields[-1].end() :], maxsplit=1)[0]
        claims = claims_around(text, fields[0].start(1), fields[-1].end() + len(tail))
        board = _read_url({field[1]: field[2].lower() for field in fields})
    elif (digits := HEX.search(text)) and _are_bytes(text[digits.start() :].split()):
        claims = claims_around(text, *digits.span())
        board = read_mbf(bytes.fromhex(digits[0]))
    else:
        return None
    check_claims(claims, board.shape, mines=[int(board.sum())])
    return BoardList([board])


def _are_bytes(words: list[str]) -> bool:
    return len(words) > 3 and all(re.fullmatch(r"[0-9a-fA-F]{2}", word) for word in words)


def _is_id(line: str) -> bool:
    return bool(TATHAM.fullmatch(urllib.parse.unquote(line)))


def _tatham(number: int, line: str) -> tuple[Boards, Cell | None]:
    """Read a game id of Simon Tatham's Mines, and its first click if it has one."""
    id = TATHAM.fullmatch(urllib.parse.unquote(line))
    found = TATHAM_BOARD.fullmatch(id[4].lower()) if id and id[3] == ":" else None
    if not (id and found):
        raise ValueError(
            f"line {number}: this is no game id with a board; a random seed holds none"
        )
    col, row, form, digits = found.groups()
    level = Level(cols=int(id[1]), rows=int(id[2]), mines=0)
    needed = math.ceil(level.cells / 4)
    if len(digits) != needed:
        raise ValueError(f"line {number}: the board takes {needed} hex digits, not {len(digits)}")
    if len(digits) % 2:
        digits += "0"
    data = np.frombuffer(bytes.fromhex(digits), np.uint8).copy()
    if form == "m":
        first, second = np.split(data, [len(data) // 2])
        second ^= _stream(first.tobytes(), len(second))
        second[-1] &= 0xFF << -level.cells % 8 & 0xFF
        first ^= _stream(second.tobytes(), len(first))
    board = np.unpackbits(data, count=level.cells).reshape(level.shape).astype(bool)
    if row is None:
        return board, None
    start = as_cell((int(row), int(col)), board.shape, "the first click")
    if board[start]:
        raise ValueError(f"line {number}: the first click is on a mine, so the id is damaged")
    return board, start


def _stream(seed: bytes, size: int) -> np.ndarray:
    blocks, base = [], hashlib.sha1(seed)
    for counter in range(size // base.digest_size + 1):
        block = base.copy()
        block.update(str(counter).encode())
        blocks.append(block.digest())
    return np.frombuffer(b"".join(blocks), np.uint8, size)


def _read_url(query: dict[str, str]) -> Boards:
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
