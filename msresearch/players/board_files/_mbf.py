"""MBF: a width, a height, a count, and that many (col, row) pairs. Replays have such blocks too."""

import numpy as np

from msresearch.core._boards import Boards
from msresearch.core._level import Level
from msresearch.players.board_files._bytes import Cursor

_HEADER_BYTES = 4


def is_mbf(data: bytes) -> bool:
    """Tell whether bytes are a sound MBF file. The format has no mark of its own."""
    try:
        read_mbf(data)
    except ValueError:
        return False
    return True


def read_mbf(data: bytes) -> Boards:
    """Read a file that is exactly one block."""
    if len(data) != (size := block_size(data)):
        raise ValueError(
            f"an MBF board of {(size - _HEADER_BYTES) // 2} mines takes {size} bytes, but this "
            f"has {len(data)}: it is truncated, has extra bytes, or is in no known format"
        )
    return read_block(Cursor(data), origin=0)


def block_size(data: bytes) -> int:
    """Give the length that the block at the start of some bytes states."""
    return _HEADER_BYTES + 2 * Cursor(data, 2).number(2)


def read_block(file: Cursor, origin: int) -> Boards:
    """Read a block whose rows and columns are counted from `origin`."""
    cols, rows = file.take(2)
    level = Level(rows=rows, cols=cols, mines=file.number(2))
    pairs = file.take(2 * level.mines)
    return place_mines(level, rows=pairs[1::2], cols=pairs[::2], origin=origin)


def place_mines(level: Level, rows: bytes, cols: bytes, origin: int) -> Boards:
    board = np.zeros(level.shape, bool)
    for row, col in zip(rows, cols, strict=True):
        cell = row - origin, col - origin
        if not (0 <= cell[0] < level.rows and 0 <= cell[1] < level.cols):
            raise ValueError(f"the mine at (row, col) = {cell} is off the {level} board")
        if board[cell]:
            raise ValueError(f"the mine at (row, col) = {cell} is listed twice")
        board[cell] = True
    return board
