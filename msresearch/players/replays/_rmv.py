"""RMV, the replays of Vienna Minesweeper."""

import itertools
import re
import struct
from array import array

from msresearch.players.board_files._bytes import Cursor
from msresearch.players.board_files._claims import check_header
from msresearch.players.board_files._mbf import read_mbf
from msresearch.players.replays._events import (
    CELL_PIXELS,
    Action,
    Recording,
    Replay,
    check_count,
    event_table,
    unix_date,
)
from msresearch.players.replays._modes import COMMON_CODES, unknown_mode

_MAGIC = b"*rmv"
_BBBV = re.compile(rb"#3BV:(\d{1,9})#")

# By version: where the lengths of the six sections are, where the sections start, and which of them
# is the board. The flags and the properties follow the board.
_LAYOUTS = {1: (10, 28, 3), 2: (12, 30, 2)}
_CORNERS = {1: (12, 56), 2: (0, 0)}  # The pixel at the board's top left.
_LENGTHS = struct.Struct(">6H")
_MOUSE = struct.Struct(">IHH")  # The time is the top three bytes of the first number.

_SMALL_MOVE = 28
_SKIPPED_BYTES = {0: 4} | dict.fromkeys([*range(9, 15), *range(18, 28)], 2)
_RESULTS_AT_END = {15: ["lost"], 16: ["won"], 17: []}


def is_rmv(data: bytes) -> bool:
    return data.startswith(_MAGIC)


class Rmv(Replay):
    def __init__(self, data: bytes) -> None:
        if not is_rmv(data):
            raise ValueError("not an RMV replay: it does not start with *rmv")
        if (version := Cursor(data, len(_MAGIC)).number(2)) not in _LAYOUTS:
            raise ValueError(f"RMV version {version} is not supported, only 1 and 2")
        lengths_at, start, board_at = _LAYOUTS[version]
        lengths = Cursor(data, lengths_at).unpack(_LENGTHS)
        file = Cursor(data, start + sum(lengths[:board_at]))
        stated = _BBBV.search(data, 0, file.at)
        section = Cursor(file.take(lengths[board_at]))
        self._date = unix_date(section.number(4))
        board = read_mbf(section.data[section.at :])
        self.board = check_header(board, value=int(stated[1]) if stated else None)
        self._data, self._version, self._after_board = data, version, file.at
        self._later_lengths = lengths[board_at + 1 :]

    def mode(self) -> str:
        _, properties, _ = self._later_sections()
        code = Cursor(properties, 2).number()
        return COMMON_CODES.get(code, unknown_mode(code))

    def moves(self) -> Recording:
        flags, properties, file = self._later_sections()
        cell_pixels = properties[6] if self._version == 2 and len(properties) > 6 else CELL_PIXELS

        mouse, results = _mouse_events(file, _CORNERS[self._version])
        before = array("q")
        if mouse:  # The file leaves out the first press.
            time, _, x, y = mouse[:4]
            for col, row in _early_flags(flags):
                before.extend([time, Action.EARLY_FLAG, col * cell_pixels, row * cell_pixels])
            before.extend([time, Action.LEFT_PRESS, x, y])
        return Recording(
            event_table(before + mouse, cell_pixels),
            has_marks=properties[:1] == b"\1",
            date=self._date,
            results=results,
        )

    def _later_sections(self) -> tuple[bytes, bytes, Cursor]:
        """Give the sections of the flags and the properties, and where the events start."""
        file = Cursor(self._data, self._after_board)
        flags, properties, *_ = [file.take(size) for size in self._later_lengths]
        return flags, properties, file


def _early_flags(section: bytes) -> list[tuple[int, int]]:
    if not section:
        return []
    flags = Cursor(section)
    pairs = flags.take(2 * flags.number(2))
    return list(zip(pairs[::2], pairs[1::2], strict=True))


def _mouse_events(file: Cursor, corner: tuple[int, int]) -> tuple["array[int]", list[str]]:
    """Read the events up to the one that ends the game, and any result that it states."""
    events, time, x, y = array("q"), 0, 0, 0
    for count in itertools.count():
        check_count(count)
        code = file.number()
        if Action.MOVE <= code <= Action.MIDDLE_RELEASE:
            time, x, y = file.unpack(_MOUSE)
            time, x, y = time >> 8, x - corner[0], y - corner[1]
            events.extend([time, code, x, y])
        elif code == _SMALL_MOVE:
            elapsed, steps = file.take(2)
            time, x, y = time + elapsed, x + _signed(steps >> 4), y + _signed(steps & 15)
            events.extend([time, Action.MOVE, x, y])
        elif code in _SKIPPED_BYTES:
            file.skip(_SKIPPED_BYTES[code])
        else:
            break
    if code not in _RESULTS_AT_END:
        raise ValueError(f"it has an event of the unknown code {code}")
    return events, _RESULTS_AT_END[code]


def _signed(four_bits: int) -> int:
    return four_bits - 16 if four_bits >= 8 else four_bits
