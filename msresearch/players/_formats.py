"""The table of formats, and the way from a file's content to its boards or its replay."""

from collections.abc import Callable
from typing import NamedTuple

from msresearch.players.board_files._bytes import decoded, is_text, text_of
from msresearch.players.board_files._claims import BoardList, check_limits
from msresearch.players.board_files._mbf import is_mbf, read_mbf
from msresearch.players.board_files._npy import is_npy, read_npy
from msresearch.players.board_files._symbols import Symbols, as_symbols
from msresearch.players.board_files._text import boards_in
from msresearch.players.replays._avf import Avf, is_avf
from msresearch.players.replays._events import Replay
from msresearch.players.replays._evf import EVFS_SUFFIX, Evf, is_evf, split_evfs
from msresearch.players.replays._mvf import Mvf, is_mvf
from msresearch.players.replays._rawvf import Rawvf, is_rawvf
from msresearch.players.replays._rmv import Rmv, is_rmv


class Format(NamedTuple):
    """A binary format: how to tell it by its content, and how to read it."""

    recognises: Callable[[bytes], bool]
    read: Callable[[bytes], BoardList | Replay]


_MBF = Format(is_mbf, lambda data: BoardList([read_mbf(data)]))

# A file with another suffix has the first format that recognises it. MBF can start with any two
# bytes, and the oldest MVF files are the hardest to tell. What none recognises should be text.
_FORMATS = {
    ".mbf": _MBF,
    ".abf": _MBF,
    ".npy": Format(is_npy, read_npy),
    ".rmv": Format(is_rmv, Rmv),
    ".avf": Format(is_avf, Avf),
    ".evf": Format(is_evf, Evf),
    ".mvf": Format(is_mvf, Mvf),
}
_OF_TEXT = (".board", ".csv", ".json", ".jsonl", ".mine", ".ndjson", ".rawvf", ".tsv", ".txt")
SUFFIXES = frozenset({*_FORMATS, EVFS_SUFFIX, *_OF_TEXT})


def parse(
    data: str | bytes, symbols: Symbols | None = None, field: str | None = None, suffix: str = ""
) -> BoardList | Replay:
    """Read text or bytes as a replay if it is one, and otherwise as boards."""
    if not isinstance(data, str | bytes | bytearray):
        raise TypeError(f"expected text or bytes, not {type(data).__name__}; see read_board")
    symbols, field = as_symbols(symbols), as_field(field)
    check_limits(len(data), many=True)
    if not isinstance(data, str):
        data = bytes(data)
        if suffix == EVFS_SUFFIX:
            return BoardList(Evf(game).board for game in split_evfs(data))
        if binary := _format_of(data, suffix):
            return binary.read(data)
        data = text_of(data, "board")
    return Rawvf(data) if is_rawvf(data) else boards_in(data, symbols, field)


def as_field(field: str | None) -> str | None:
    if not isinstance(field, str | None):
        raise TypeError(f"field must be the name of a field, not {field!r}")
    return field


def _format_of(data: bytes, suffix: str) -> Format | None:
    named = _FORMATS.get(suffix)
    if named is _MBF and not is_mbf(data) and is_text(decoded(data)):
        return None  # MBF may be written in hex.
    return named or next((each for each in _FORMATS.values() if each.recognises(data)), None)
