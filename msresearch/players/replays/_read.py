"""From a file to the decoder of its moves."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from msresearch.core._boards import Boards
from msresearch.players.board_files import _binary
from msresearch.players.board_files._read import bytes_of, decoded, name_of, parse_boards
from msresearch.players.replays._avf import decode_avf
from msresearch.players.replays._events import Recording
from msresearch.players.replays._evf import decode_evf, evf_mode
from msresearch.players.replays._game import Game, replay
from msresearch.players.replays._modes import STANDARD
from msresearch.players.replays._mvf import decode_mvf, mvf_mode
from msresearch.players.replays._rawvf import decode_rawvf, rawvf_mode
from msresearch.players.replays._rmv import decode_rmv, rmv_mode

# For each reader of a board, the reader of the mode and the decoder of the moves in the same file.
_MODE_READERS: dict[object, Callable[[bytes], str]] = {
    _binary.read_avf: lambda data: STANDARD,
    _binary.read_evf: evf_mode,
    _binary.read_mvf: mvf_mode,
    _binary.read_rmv: rmv_mode,
}
_DECODERS: dict[object, Callable[[bytes, Boards], Recording]] = {
    _binary.read_avf: decode_avf,
    _binary.read_evf: decode_evf,
    _binary.read_mvf: decode_mvf,
    _binary.read_rmv: decode_rmv,
}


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
        if suffix == _binary.EVFS_SUFFIX:
            data, suffix = _only_game(data), ".evf"
        game = game_in(data, suffix, parse_boards(data, suffix=suffix)[0])
        if game is None:
            raise ValueError("this is no replay: it has a board, but no moves; see read_board")
    except ValueError as error:
        raise ValueError(f"{name_of(path)}: {error}") from None
    return game


def game_in(data: bytes | str, suffix: str, board: Boards) -> Game | None:
    """Read the game in a file whose board has been read. Give None if it is no kind of replay."""
    try:
        mode, recording = mode_in(data, suffix), _recording_in(data, suffix, board)
        return replay(board, mode, recording) if mode and recording else None
    except ValueError as error:
        raise ValueError(f"the game cannot be read, since {error}") from None


def mode_in(data: bytes | str, suffix: str) -> str | None:
    """Read only the mode of such a file. Give None if it is no kind of replay."""
    if isinstance(data, bytes):
        if reader := _binary.READERS.get(suffix) or _binary.recognise(data):
            return _MODE_READERS[reader](data) if reader in _MODE_READERS else None
        data = decoded(data)
    return rawvf_mode(data)


def _recording_in(data: bytes | str, suffix: str, board: Boards) -> Recording | None:
    if isinstance(data, bytes):
        if reader := _binary.READERS.get(suffix) or _binary.recognise(data):
            return _DECODERS[reader](data, board) if reader in _DECODERS else None
        data = decoded(data)
    return decode_rawvf(data)


def _only_game(data: bytes) -> bytes:
    games = _binary.split_evfs(data)
    first = next(games)
    if next(games, None) is not None:
        raise ValueError("this holds several games, not one; use score")
    return first
