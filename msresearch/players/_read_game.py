"""The public reader of a played game."""

from __future__ import annotations

import os
from pathlib import Path

from msresearch.players._formats import parse
from msresearch.players.board_files._bytes import bytes_of, name_of
from msresearch.players.replays._events import Replay
from msresearch.players.replays._evf import EVFS_SUFFIX, Evf, split_evfs
from msresearch.players.replays._game import Game, game_of


def read_game(path: str | os.PathLike[str]) -> Game:
    r"""Read the board, the clicks and the time of a replay. The player's name is never read.

    A file whose moves are damaged or missing raises a ValueError that names the cause;
    `read_board` may still give its board.

    Parameters
    ----------
    path
        An AVF, RMV, MVF, EVF or RAWVF file, with up to a million events. An EVFS file must hold
        one game; `score` takes those of several.

    Returns
    -------
    Game
        It has `board`, `level`, `mode`, `won`, `lost`, `time`, `date` and `clicks`.

    Examples
    --------
    >>> import pathlib, msresearch as ms
    >>> header = "Width: 3\nHeight: 1\nMines: 1\nBoard:\n0*0\n"
    >>> moves = "0.0 lc (8 8)\n0.0 lr (8 8)\n1.4 lc (40 8)\n1.5 lr (40 8)\n"
    >>> _ = pathlib.Path("game.rawvf").write_text(header + moves)
    >>> ms.read_game("game.rawvf")
    Game(3x1/1, won, 1.5 s, 2 clicks)
    """
    try:
        data, suffix = bytes_of(path), Path(path).suffix.lower()
        found = Evf(_only_game(data)) if suffix == EVFS_SUFFIX else parse(data, suffix=suffix)
        if not isinstance(found, Replay):
            raise ValueError("this is no replay: it has a board, but no moves; see read_board")
        return game_of(found)
    except ValueError as error:
        raise ValueError(f"{name_of(path)}: {error}") from None


def _only_game(data: bytes) -> bytes:
    games = split_evfs(data)
    first = next(games)
    if next(games, None) is not None:
        raise ValueError("this holds several games, not one; use score")
    return first
