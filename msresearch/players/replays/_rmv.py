"""The moves in a replay of Vienna Minesweeper."""

import itertools
import struct
from array import array

from msresearch.core._boards import Boards
from msresearch.players.replays._events import (
    CELL_PIXELS,
    Action,
    Cursor,
    Recording,
    check_count,
    event_table,
    unix_date,
)
from msresearch.players.replays._modes import COMMON_CODES, unknown_mode

# By version: where the lengths of the six sections are, where the sections start, and which of them
# is the board. The flags and the properties follow the board.
_LAYOUTS = {1: (10, 28, 3), 2: (12, 30, 2)}
_CORNERS = {1: (12, 56), 2: (0, 0)}  # The pixel at the board's top left.
_LENGTHS = struct.Struct(">6H")
_MOUSE = struct.Struct(">IHH")  # The time is the top three bytes of the first number.

_SMALL_MOVE = 28
_SKIPPED_BYTES = {0: 4} | dict.fromkeys([*range(9, 15), *range(18, 28)], 2)
_RESULTS_AT_END = {15: ["lost"], 16: ["won"], 17: []}


def rmv_mode(data: bytes) -> str:
    (_, _, properties), _ = _sections(data)
    code = Cursor(properties, 2).number()
    return COMMON_CODES.get(code, unknown_mode(code))


def decode_rmv(data: bytes, board: Boards) -> Recording:
    version = data[5]
    (dealt, flags, properties), file = _sections(data)
    cell_pixels = properties[6] if version == 2 and len(properties) > 6 else CELL_PIXELS

    mouse, results = _mouse_events(file, _CORNERS[version])
    before = array("q")
    if mouse:  # The file leaves out the first press.
        time, _, x, y = mouse[:4]
        for col, row in _early_flags(flags):
            before.extend([time, Action.EARLY_FLAG, col * cell_pixels, row * cell_pixels])
        before.extend([time, Action.LEFT_PRESS, x, y])
    return Recording(
        event_table(before + mouse, cell_pixels),
        has_marks=properties[:1] == b"\1",
        date=unix_date(int.from_bytes(dealt[:4], "big")),
        results=results,
    )


def _sections(data: bytes) -> tuple[list[bytes], Cursor]:
    """Give the sections of the board, the flags and the properties, and where the events start."""
    lengths_at, start, board_at = _LAYOUTS[data[5]]
    lengths, file = Cursor(data, lengths_at).unpack(_LENGTHS), Cursor(data, start)
    sections = [file.take(size) for size in lengths]
    return sections[board_at : board_at + 3], file


def _early_flags(section: bytes) -> list[tuple[int, int]]:
    if not section:
        return []
    flags = Cursor(section, 0)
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
