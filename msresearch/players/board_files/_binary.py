"""Binary formats: MBF, NumPy arrays, and the boards inside replays. Integers are big-endian."""

import io
import itertools
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from msresearch.core._boards import Boards
from msresearch.core._level import EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level, check_size
from msresearch.players.board_files._claims import check_header, mines_of

MBF_HEADER = 4
AVF_LEVELS = {3: RANKED_BEGINNER, 4: INTERMEDIATE, 5: EXPERT}
AVF_CUSTOM = 6
AVF_BBBV = re.compile(rb"(?:(?<=\|)|(?=B\d+T[-\d.,]+\]))B(\d{1,9})T")
RMV_MAGIC = b"*rmv"
RMV_LAYOUTS = {1: ((10, 12, 14), 28), 2: ((12, 14), 30)}  # Lengths to skip, and from where.
RMV_BBBV = re.compile(rb"#3BV:(\d{1,9})#")
MVF_MAGIC = b"\x11M"
MVF_BLOCKS = {b"5": 97, b"6": 84, b"7": 84}
OLD_MVF_MOVES = 100  # Bytes that must follow a board for it to be taken for a replay unnamed.
# By version: where the strings start, and how many there are.
EVF_LAYOUTS = {0: (15, 7), 1: (15, 7), 2: (15, 8), 3: (15, 8), 4: (34, 4)}
EVF_TRANSCODED = 0x08  # A flag of version 4, which adds two strings.
EVFS_SUFFIX, MAX_EVFS_GAMES = ".evfs", 100_000


def read_mbf(data: bytes) -> Boards:
    """Read a width, a height, a count, and that many (col, row) pairs."""
    if len(data) != _block_size(data):
        raise ValueError(
            f"an MBF board of {_number(data, 2, 2)} mines takes {_block_size(data)} bytes, but "
            f"this has {len(data)}: it is truncated, has extra bytes, or is in no known format"
        )
    return _block(data, 0, origin=0)


def read_avf(data: bytes) -> Boards:
    """Read a replay of Minesweeper Arbiter."""
    mode = _number(data, 5)
    if mode in AVF_LEVELS:
        level, start = AVF_LEVELS[mode], 6
    elif mode == AVF_CUSTOM:
        cols, rows = _take(data, 6, 2)
        level, start = Level(rows=rows + 1, cols=cols + 1, mines=_number(data, 8, 2)), 10
    else:
        raise ValueError(f"not an AVF replay: its level is {mode}, not 3 to 6")
    pairs = _take(data, start, 2 * level.mines)
    board = _place(level, rows=pairs[::2], cols=pairs[1::2], origin=1)
    stated = AVF_BBBV.search(data, start + len(pairs))
    return check_header(board, value=int(stated[1]) if stated else None)


def read_rmv(data: bytes) -> Boards:
    """Read a replay of Vienna Minesweeper."""
    if not data.startswith(RMV_MAGIC):
        raise ValueError("not an RMV replay: it does not start with *rmv")
    if (version := _number(data, 4, 2)) not in RMV_LAYOUTS:
        raise ValueError(f"RMV version {version} is not supported, only 1 and 2")
    lengths, start = RMV_LAYOUTS[version]
    start += sum(_number(data, at, 2) for at in lengths)
    section = _take(data, start, _number(data, lengths[-1] + 2, 2))
    stated = RMV_BBBV.search(data, 0, start)
    board = read_mbf(section[4:])  # After a timestamp.
    return check_header(board, value=int(stated[1]) if stated else None)


def read_mvf(data: bytes) -> Boards:
    """Read a replay of Minesweeper Clone."""
    if not data.startswith(MVF_MAGIC):
        return _block(data, 0, origin=0)
    if (release := _take(data, 27, 1)) not in MVF_BLOCKS:
        raise ValueError("this MVF version is not supported, only those up to 2007")
    return _block(data, MVF_BLOCKS[release], origin=1)


def read_evf(data: bytes) -> Boards:
    """Read a replay of Meta Minesweeper."""
    data = evf_with_third_byte(data)
    start = evf_bitmap_start(data)
    level = Level(rows=_number(data, 3), cols=_number(data, 4), mines=_number(data, 5, 2))
    bitmap = np.frombuffer(_take(data, start, math.ceil(level.cells / 8)), np.uint8)
    board = np.unpackbits(bitmap, count=level.cells).reshape(level.shape).astype(bool)
    return check_header(board, mines=level.mines, value=_number(data, 10, 2))


def evf_with_third_byte(data: bytes) -> bytes:
    """Give versions 0 to 2 the byte that they lack, so that all have the same offsets."""
    return data[:2] + b"\0" + data[2:] if _number(data, 0) < 3 else data


def evf_bitmap_start(data: bytes) -> int:
    """Pass over the header and its strings."""
    version, flags = _take(data, 0, 2)
    if version not in EVF_LAYOUTS:
        raise ValueError(f"EVF version {version} is not supported, only 0 to 4")
    start, strings = EVF_LAYOUTS[version]
    if version == 4 and flags & EVF_TRANSCODED:
        strings += 2
    for _ in range(strings):
        start = _after_string(data, start)
    return start + 2 + _number(data, start, 2) if version == 4 else start


def split_evfs(data: bytes) -> Iterator[bytes]:
    """Give each EVF file in a set of games. If the set is cut, the error follows the whole ones."""
    if _number(data, 0) != 0:
        raise ValueError(f"EVFS version {data[0]} is not supported, only 0")
    checksum_size, start = _number(data, 1, 2), 3
    if start == len(data):
        raise ValueError("this set holds no games")
    for count in itertools.count(1):
        if count > MAX_EVFS_GAMES:
            raise ValueError(f"too large: the limit for a set is {MAX_EVFS_GAMES:,} games")
        start = _after_string(data, start)
        size = _number(data, start, 4)
        yield _take(data, start + 4, size)
        start += 4 + size + checksum_size
        if start >= len(data):
            return


def read_npy(data: bytes) -> Boards:
    """Read one board or a stack of them from a .npy file."""
    grid = read_array(data)
    if grid.ndim == 2:
        return mines_of(grid, lambda cell: f"cell {cell}")
    if grid.dtype == bool:
        return np.ascontiguousarray(grid.view(np.uint8) != 0)
    return np.array([mines_of(x, f"board {at}, cell {{}}".format) for at, x in enumerate(grid)])


def read_array(data: bytes) -> NDArray[Any]:
    """Read what `numpy.save` writes. `numpy.load` would take the memory that a header asks for."""
    file = io.BytesIO(data)
    try:
        short = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if short else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(file)
    except Exception as error:  # NumPy lets through whatever Python's own parser raises.
        raise ValueError("not a .npy file, or one with a damaged header") from error
    if dtype.kind not in "biuf":
        raise ValueError(f"a grid holds numbers, not {dtype}; pickles are never loaded")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise ValueError(f"expected grids (n, rows, cols) or one, not an array of shape {shape}")
    check_size(*shape[-2:])
    cells = _take(data, file.tell(), math.prod(shape) * dtype.itemsize)
    if file.tell() + len(cells) < len(data):
        raise ValueError("more data follows the array; a file holds one array")
    return np.frombuffer(cells, dtype).reshape(shape, order="F" if by_column else "C")


READERS = {".avf": read_avf, ".evf": read_evf, ".mvf": read_mvf, ".npy": read_npy, ".rmv": read_rmv}


def recognise(data: bytes) -> Callable[[bytes], Boards] | None:
    """Choose a reader by content. MBF is tried first, since it can start with any two bytes."""
    with suppress(ValueError):
        read_mbf(data)
        return read_mbf
    for magic, reader in (npy.MAGIC_PREFIX, read_npy), (RMV_MAGIC, read_rmv), (MVF_MAGIC, read_mvf):
        if data.startswith(magic):
            return reader
    if len(data) < 15:
        return None
    if data[5] in (*AVF_LEVELS, AVF_CUSTOM) and AVF_BBBV.search(data):
        return read_avf
    if data[0] in (3, 4):
        return read_evf
    with suppress(ValueError):  # Text in UTF-16 or UTF-32 can start as the older versions do.
        if data[0] < 3 and read_evf(data).any():
            return read_evf
    moves = data[_block_size(data) :]
    if len(moves) >= OLD_MVF_MOVES and moves.startswith(b"\0\0"):  # They start at time 0.
        return read_mvf
    return None


def _take(data: bytes, start: int, size: int) -> bytes:
    if len(data) < start + size:
        raise ValueError(f"truncated: the board needs {start + size} bytes, but has {len(data)}")
    return data[start : start + size]


def _after_string(data: bytes, start: int) -> int:
    return data.find(b"\0", start) + 1 or len(data)


def _number(data: bytes, start: int, size: int = 1) -> int:
    return int.from_bytes(_take(data, start, size), "big")


def _block_size(data: bytes) -> int:
    return MBF_HEADER + 2 * _number(data, 2, 2)


def _block(data: bytes, start: int, origin: int) -> Boards:
    """Read a board that is laid out as in MBF, with rows and columns counted from `origin`."""
    cols, rows = _take(data, start, 2)
    level = Level(rows=rows, cols=cols, mines=_number(data, start + 2, 2))
    pairs = _take(data, start + MBF_HEADER, 2 * level.mines)
    return _place(level, rows=pairs[1::2], cols=pairs[::2], origin=origin)


def _place(level: Level, rows: bytes, cols: bytes, origin: int) -> Boards:
    board = np.zeros(level.shape, bool)
    for row, col in zip(rows, cols, strict=True):
        cell = row - origin, col - origin
        if not (0 <= cell[0] < level.rows and 0 <= cell[1] < level.cols):
            raise ValueError(f"the mine at (row, col) = {cell} is off the {level} board")
        if board[cell]:
            raise ValueError(f"the mine at (row, col) = {cell} is listed twice")
        board[cell] = True
    return board
