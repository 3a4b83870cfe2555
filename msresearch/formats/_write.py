"""Boards as text, JSON, CSV and MBF."""

from __future__ import annotations

import os
import struct
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from msresearch._boards import Boards, as_board
from msresearch._checks import as_choice
from msresearch.formats._claims import check_limits
from msresearch.formats._grid import NARROW_HEADER
from msresearch.store._replace import replace_file

MBF_MAX_SIDE = 255


def write_board(board: ArrayLike, path: str | os.PathLike[str]) -> None:
    """Write one board as .txt (* and .), .json, .csv or .mbf, by the path's suffix.

    `read_board` reads the same board back. If the write fails, an existing file stays as it was.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.
    path
        The file to write or replace.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_board([[0, 1], [0, 0]], "board.txt")
    >>> ms.read_board("board.txt").shape
    (2, 2)
    """
    mines = as_board(board)
    data = WRITERS[as_choice(Path(path).suffix.lower(), "suffix", WRITERS)](mines)
    check_limits(len(data), data.count(b"\n"))
    replace_file(Path(path).resolve(), data)


def board_text(board: Boards) -> str:
    """Draw a checked board with * on mines and . elsewhere, a newline after each row."""
    return "".join(f"{row}\n" for row in _rows(board, ".*", ""))


def _rows(board: Boards, marks: str, separator: str) -> list[str]:
    table = dict(enumerate(marks))
    return [separator.join(row.tobytes().decode().translate(table)) for row in board.astype("u1")]


def _txt(board: Boards) -> bytes:
    return board_text(board).encode()


def _json(board: Boards) -> bytes:
    rows = ",\n ".join(f"[{row}]" for row in _rows(board, "01", ","))
    return f"[{rows}]\n".encode()


def _csv(board: Boards) -> bytes:
    rows = _rows(board, "01", ",")
    if NARROW_HEADER.fullmatch(rows[0]):
        rows[0] += " "  # pandas writes no such space, so this cannot be its header.
    return "".join(f"{row}\n" for row in rows).encode()


def _mbf(board: Boards) -> bytes:
    rows, cols = board.shape
    if max(rows, cols) > MBF_MAX_SIDE:
        raise ValueError(f"MBF holds at most {MBF_MAX_SIDE} cells per side, not {cols}x{rows}")
    pairs = np.argwhere(board)[:, ::-1].astype(np.uint8)
    return struct.pack(">BBH", cols, rows, len(pairs)) + pairs.tobytes()


WRITERS = {".txt": _txt, ".json": _json, ".csv": _csv, ".mbf": _mbf, ".abf": _mbf}
