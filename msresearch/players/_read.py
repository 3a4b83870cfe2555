"""The public readers of boards and views."""

from __future__ import annotations

import os
from pathlib import Path

from msresearch.core._boards import Boards
from msresearch.players._formats import as_field, parse
from msresearch.players.board_files._bytes import bytes_of, name_of, text_of
from msresearch.players.board_files._claims import BoardList, Position, View, check_limits
from msresearch.players.board_files._npy import is_npy, read_array
from msresearch.players.board_files._symbols import Symbols, as_symbols
from msresearch.players.board_files._text import position_in, position_of_array
from msresearch.players.replays._events import Replay


def read_boards(
    path: str | os.PathLike[str], symbols: Symbols | None = None, field: str | None = None
) -> BoardList:
    """Read every board in a file or replay, each as a bool array (rows, cols), true on mines.

    A damaged or ambiguous file raises a ValueError that names it and the cause.

    Parameters
    ----------
    path
        The suffixes .avf, .evf, .evfs, .mvf, .rmv, .mbf, .abf and .npy name their formats. Any
        other file is told from its content, as by `parse_board`.
    symbols
        What some symbols of a text mean, such as {"x": ms.MINE, " ": 0}.
    field
        The field of JSON records or JSON Lines that holds the grid, such as "layout" or
        "game.board". By default it is the only one that holds a grid. Other formats ignore it.

    Returns
    -------
    A list of boards. It also has the `ensemble`, `seed` and `start` that the file states, or None,
    and the `offset` of its first board. A seed that does not deal the boards is left out, with a
    warning.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_boards(ms.generate("expert", 3, seed=1), "boards.txt", ensemble="expert", seed=1)
    >>> boards = ms.read_boards("boards.txt")
    >>> ms.bbbv(boards), boards.seed
    (array([175, 151, 167]), 1)
    """
    try:
        return _boards(parse(bytes_of(path), symbols, field, Path(path).suffix.lower()))
    except ValueError as error:
        raise ValueError(f"{name_of(path)}: {error}") from None


def read_board(
    path: str | os.PathLike[str], symbols: Symbols | None = None, field: str | None = None
) -> Boards:
    """Read the one board in a file or replay, as a bool array (rows, cols) that is true on mines.

    Parameters
    ----------
    path, symbols, field
        As in `read_boards`.

    Returns
    -------
    The board. A file of several boards raises a ValueError.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_board([[0, 1]], "board.mbf")
    >>> ms.read_board("board.mbf")
    array([[False,  True]])
    """
    return _only(read_boards(path, symbols, field), f"{name_of(path)}: ")


def parse_board(
    text: str | bytes, symbols: Symbols | None = None, field: str | None = None
) -> Boards:
    r"""Read a board from text, or from the bytes of any file that `read_board` takes.

    Parameters
    ----------
    text
        A grid of 0 and 1, of * and ., of clues and mines, or in any other alphabet that has only
        one reading; nested lists; RAWVF, .mine, .board or kata text; MBF in hex; a calculator
        URL; or a game id of Tatham's Mines.
    symbols
        What some symbols mean, such as {"x": ms.MINE, " ": 0}.
    field
        The field of a JSON record that holds the grid, as in `read_boards`.

    Returns
    -------
    A bool array (rows, cols), true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.parse_board("..*\n...").astype(int)
    array([[0, 0, 1],
           [0, 0, 0]])
    """
    return _only(_boards(parse(text, symbols, field)), "")


def read_view(
    path: str | os.PathLike[str], symbols: Symbols | None = None, *, field: str | None = None
) -> View:
    """Read what a player sees from a file: text as `parse_view` takes it, or a .npy array.

    Parameters
    ----------
    path
        The file. An array holds clues, with -2 or 10 on covered cells and 11 on flags.
    symbols
        What some symbols or numbers mean, such as {"-1": ms.COVERED}.
    field
        The field of a JSON record that holds the view, as in `read_boards`.

    Returns
    -------
    An int8 array (rows, cols) of clues 0 to 8, COVERED and MINE.

    Examples
    --------
    >>> import numpy as np
    >>> import msresearch as ms
    >>> np.save("view.npy", [[0, 1, -1, -1]])
    >>> ms.read_view("view.npy", symbols={"-1": ms.COVERED})
    array([[ 0,  1, -2, -2]], dtype=int8)
    """
    return read_position(path, symbols, field).view


def parse_view(text: str, symbols: Symbols | None = None, *, field: str | None = None) -> View:
    """Read what a player sees from text.

    Parameters
    ----------
    text
        Digits are clues, ? is covered, and * is a proved mine. F is a flag, which may be wrong,
        and so is read as COVERED. Rows end at a new line or a slash. Other alphabets, emoji,
        labelled axes, nested lists, .mine and .board text are read wherever one reading fits.
    symbols
        What some symbols mean, such as {"x": ms.COVERED, " ": 0}.
    field
        The field of a JSON record that holds the view, as in `read_boards`.

    Returns
    -------
    An int8 array (rows, cols) of clues 0 to 8, COVERED and MINE.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.parse_view("01?/01F")
    array([[ 0,  1, -2],
           [ 0,  1, -2]], dtype=int8)
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_view reads text, not {type(text).__name__}; see read_view")
    return position_in(text, as_symbols(symbols), as_field(field)).view


def read_position(
    path: str | os.PathLike[str], symbols: Symbols | None = None, field: str | None = None
) -> Position:
    """Read the view in a file, and any mine count that the file states."""
    try:
        symbols, field, data = as_symbols(symbols), as_field(field), bytes_of(path)
        check_limits(len(data), many=True)
        if is_npy(data) or Path(path).suffix.lower() == ".npy":
            return position_of_array(read_array(data), symbols)
        return position_in(text_of(data, "view"), symbols, field)
    except ValueError as error:
        raise ValueError(f"{name_of(path)}: {error}") from None


def _boards(found: BoardList | Replay) -> BoardList:
    return BoardList([found.board]) if isinstance(found, Replay) else found


def _only(boards: BoardList, name: str) -> Boards:
    if len(boards) == 1:
        return boards[0]
    raise ValueError(f"{name}this holds {len(boards):,} boards, not one board; use read_boards")
