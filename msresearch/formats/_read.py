"""From a path, bytes or text to the reader of its format."""

from __future__ import annotations

import json
import os
import re
import sys
import warnings
from pathlib import Path

import numpy as np

from msresearch._boards import Boards
from msresearch._level import BEGINNER, EXPERT, INTERMEDIATE, RANKED_BEGINNER
from msresearch.formats._binary import READERS, read_mbf, recognise
from msresearch.formats._claims import MAX_BYTES, BoardList, check_limits
from msresearch.formats._symbols import Grid, Symbols, as_symbols
from msresearch.formats._text import read_text
from msresearch.formats._views import parse_view

MBF_SUFFIXES = (".mbf", ".abf")
TEXT_SUFFIXES = (".board", ".csv", ".json", ".mine", ".rawvf", ".tsv", ".txt")
SUFFIXES = frozenset({*READERS, *MBF_SUFFIXES, *TEXT_SUFFIXES})

CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")  # Characters that no text file holds.
STANDARD_SHAPES = {level.shape for level in (RANKED_BEGINNER, BEGINNER, INTERMEDIATE, EXPERT)}


def read_boards(path: str | os.PathLike[str], symbols: Symbols | None = None) -> BoardList:
    """Read every board in a file or replay, each as a bool array (rows, cols), true on mines.

    The result is a list. It also has the `ensemble`, `seed` and `start` that the file states, or
    None. A damaged or ambiguous file raises a ValueError that names it and the cause.

    Parameters
    ----------
    path
        The suffixes .avf, .evf, .mvf, .rmv, .mbf, .abf and .npy name their formats. Any other
        file is told from its content, as by `parse_board`.
    symbols
        What some symbols of a text mean, such as {"x": ms.MINE, " ": 0}.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_boards(ms.generate("expert", 3, seed=1), "boards.txt", ensemble="expert", seed=1)
    >>> boards = ms.read_boards("boards.txt")
    >>> ms.bbbv(boards), boards.seed
    (array([175, 151, 167]), 1)
    """
    try:
        return parse_boards(_bytes_of(path), symbols, Path(path).suffix.lower())
    except ValueError as error:
        raise ValueError(f"{_name(path)}: {error}") from None


def read_board(path: str | os.PathLike[str], symbols: Symbols | None = None) -> Boards:
    """Read the one board in a file or replay, as a bool array (rows, cols) that is true on mines.

    Parameters
    ----------
    path, symbols
        As in `read_boards`.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_board([[0, 1]], "board.mbf")
    >>> ms.read_board("board.mbf")
    array([[False,  True]])
    """
    return _only(read_boards(path, symbols), f"{_name(path)}: ")


def parse_board(text: str | bytes, symbols: Symbols | None = None) -> Boards:
    r"""Read a board from text, or from the bytes of any file that `read_board` takes.

    Parameters
    ----------
    text
        A grid of 0 and 1, of * and ., of clues and mines, or in any other alphabet that has only
        one reading; nested lists; RAWVF, .mine, .board or kata text; MBF in hex; a calculator
        URL; or a game id of Tatham's Mines.
    symbols
        What some symbols mean, such as {"x": ms.MINE, " ": 0}.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.parse_board("..*\n...").astype(int)
    array([[0, 0, 1],
           [0, 0, 0]])
    """
    return _only(parse_boards(text, symbols), "")


def parse_boards(data: str | bytes, symbols: Symbols | None = None, suffix: str = "") -> BoardList:
    """Read every board in text or bytes."""
    if not isinstance(data, str | bytes | bytearray):
        raise TypeError(f"expected text or bytes, not {type(data).__name__}; see read_board")
    symbols = as_symbols(symbols)
    check_limits(len(data), many=True)
    if isinstance(data, str):
        return read_text(data, symbols)
    reader = READERS.get(suffix) or recognise(data := bytes(data))
    if not reader and not CONTROL.search(text := _decoded(data)):
        return read_text(text, symbols)
    if not (reader := read_mbf if suffix in MBF_SUFFIXES else reader):
        raise ValueError(
            "found no board: this is neither text, a replay, .npy nor a sound MBF board"
        )
    found = reader(data)
    return BoardList(list(found) if found.ndim > 2 else [found])


def read_view(path: str, symbols: Symbols | None = None) -> Grid:
    """Read the view in a text file."""
    try:
        return parse_view(_decoded(_bytes_of(path)), symbols)
    except ValueError as error:
        raise ValueError(f"{_name(path)}: {error}") from None


def _only(boards: BoardList, name: str) -> Boards:
    if len(boards) == 1:
        return boards[0]
    widths, rows = {board.shape[1] for board in boards}, sum(map(len, boards))
    if boards.may_be_one and len(widths) == 1 and (rows, *widths) in STANDARD_SHAPES:
        doubt = f"{len(boards)} blocks are read as one board; read_boards reads them apart"
        warnings.warn(f"{name}{doubt}", stacklevel=3)
        return np.concatenate(boards)
    raise ValueError(f"{name}this holds {len(boards):,} boards, not one board; use read_boards")


def _bytes_of(path: str | os.PathLike[str]) -> bytes:
    if path == "-" and not os.path.exists(path):
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(path).open("rb") as file:
        check_limits(os.fstat(file.fileno()).st_size, many=True)
        return file.read(MAX_BYTES + 1)


def _name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def _decoded(data: bytes) -> str:
    # A title in another encoding need not stop the cells from being read.
    return data.decode(json.detect_encoding(data), errors="replace")
