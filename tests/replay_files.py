"""Simulated games, and writers that save them in each format of replay.

A game is a board and its events: (milliseconds, code, x, y), with the codes of RAWVF.
"""

import datetime
import math
import struct

import numpy as np

import msresearch as ms

DATE = datetime.datetime(2024, 3, 14, 15, 9, 26)
UNIX_TIME = int(DATE.replace(tzinfo=datetime.UTC).timestamp())
PLAYER = b"a made player"

COMMON_CODES = {"mv": 1, "lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7}
AVF_CODES = {"mv": 1, "lc": 3, "sc": 11, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65}

LEFT, RIGHT, MIDDLE = ["lc", "lr"], ["rc", "rr"], ["mc", "mr"]
BOTH = [["lc", "rc", "lr", "rr"], ["lc", "rc", "rr", "lr"], ["rc", "lc", "lr", "rr"]]


def events_of(*gestures):
    """Turn each (codes, cell) into events 100 ms apart. The first release is at time 0."""
    steps = [(code, cell) for codes, cell in gestures for code in codes]
    return [
        (100 * max(at - 1, 0), code, 16 * col + 8, 16 * row + 8)
        for at, (code, (row, col)) in enumerate(steps)
    ]


def made_game(seed, ending, level="9x8/10"):
    """Play untidily, knowing the mines, until the game is "won", "lost" or "unfinished"."""
    rng = np.random.default_rng(seed)
    board = ms.generate(level, seed=seed)
    clues, mines = ms.clues(board), [tuple(cell) for cell in np.argwhere(board).tolist()]
    safe = [tuple(cell) for cell in rng.permutation(np.argwhere(~board)).tolist()]
    safe.sort(key=lambda cell: clues[cell] == 0)  # The zeros come last, so the game ends with them.
    if ending != "won":
        safe = safe[: rng.integers(1, len(safe) // 4)]

    gestures, flagged = [(LEFT, safe[0])], set()
    for at, cell in enumerate(safe[1:], 1):
        mine, earlier = mines[rng.integers(len(mines) - 1)], safe[rng.integers(at)]
        if rng.random() < 0.4:
            gestures.append((RIGHT, mine))
            flagged ^= {mine}
        if rng.random() < 0.5:
            gestures.append(([*BOTH, MIDDLE, RIGHT, LEFT][rng.integers(6)], earlier))
        gestures += [(["mv"], cell), (LEFT, cell)]
    if ending == "lost":
        gestures.append((LEFT, mines[-1]))
    if ending == "unfinished":
        gestures.append((["mv"], (0, 0)))
    return board, events_of(*gestures)


def rawvf(board, events, header=""):
    rows, cols = board.shape
    lines = [
        f"RawVF_Version: Rev5\nPlayer: {PLAYER.decode()}\nTimestamp: {DATE}\n{header}"
        f"Width: {cols}\nHeight: {rows}\nMines: {board.sum()}\nBoard:",
        *("".join(row) for row in np.where(board, "*", "0")),
        "Events:",
        *(f"{time / 1000:.3f} {code} 1 1 ({x} {y})" for time, code, x, y in events),
    ]
    return "\n".join([*lines, ""]).encode()


def avf(board, events, marks=False, timer="1.00"):
    rows, cols = board.shape
    data = b"4\1\2\3\4\6" + struct.pack(">BBH", cols - 1, rows - 1, board.sum())
    data += bytes((np.argwhere(board) + 1).ravel().tolist())
    data += bytes([17 if marks else 127, 40])
    data += f"[3|{DATE:%d.%m.%Y.%H:%M:%S}:0|B{ms.bbbv(board)}T{timer}]".encode()
    for time, code, x, y in events:
        second, hundredths = time // 1000 + 1, time % 1000 // 10
        data += bytes([AVF_CODES[code], x >> 8, second & 255, x & 255])
        data += bytes([hundredths, y >> 8, second >> 8, y & 255])
    return data + bytes(8) + PLAYER


def block(board, origin=0):
    pairs = np.argwhere(board)[:, ::-1] + origin
    return struct.pack(">BBH", *board.shape[::-1], board.sum()) + bytes(pairs.ravel().tolist())


def rmv(board, events, version, end=17, early_flags=(), marks=False, mode=0):
    flags = b"".join(bytes([col, row]) for row, col in early_flags)
    sections = [
        b"release",
        PLAYER,
        struct.pack(">I", UNIX_TIME) + block(board),
        struct.pack(">H", len(early_flags)) + flags,
        bytes([marks, 0, mode, 0, 0, 0, 16]),
    ]
    sections = [b"#", *sections] if version == 1 else [*sections, b""]
    data = b"*rmv\0" + bytes([version]) + bytes(2 + 2 * version)
    data += struct.pack(">6H", *map(len, sections))
    data = data.ljust(26 + 2 * version, b"\0") + b"".join(sections)
    left, top = (12, 56) if version == 1 else (0, 0)
    for time, code, x, y in events[1:]:  # The first press is not stored.
        data += struct.pack(">BIHH", COMMON_CODES[code], time << 8, x + left, y + top)
        data += b"\x09\0\0"  # A cell's display.
    return data + bytes([end])


def evf(board, events, version, lead=250, last=b"", mode=0, completed=False):
    """The clock of this format starts `lead` milliseconds before the game's."""
    rows, cols = board.shape
    data = struct.pack(">BBxBB", version, 0x80 * completed, rows, cols)
    data += struct.pack(">HBHH", board.sum(), 16, mode, ms.bbbv(board))
    if version == 4:
        data += struct.pack(">I2sQQ", 0, b"XX", UNIX_TIME * 10**6, 0)
        data += b"program\0" + PLAYER + b"\0\0\0" + b"\0\2id"
    else:
        strings = [b"program", PLAYER, b"", b"", *[b"%d" % (UNIX_TIME * 10**6)] * 2, b"", b""]
        data += bytes(3) + b"\0".join(strings[: 7 if version < 2 else 8]) + b"\0"
    data += np.packbits(board).tobytes()

    events = [(time + lead * (at > 0), *rest) for at, (time, *rest) in enumerate(events)]
    if version == 4:
        return data + b"\0\0" + stepped(events) + last + b"\0\0\0"
    for time, code, x, y in events:
        data += struct.pack(">IHH", COMMON_CODES.get(code, code) << 24 | time, x, y)
    data += b"\xff"
    return data if version == 3 else data[:2] + data[3:]


def stepped(events):
    data, before = b"", (0, 0, 0)
    for time, code, x, y in events:
        elapsed = time - before[0]
        if elapsed > 255:
            data, elapsed = data + struct.pack(">BH", 255, elapsed), 0
        steps = x - before[1], y - before[2]
        data += struct.pack(">BBhh", COMMON_CODES.get(code, code), elapsed, *steps)
        before = time, x, y
    return data


def evfs(games, checksum=b"sum"):
    entries = [b"game\0" + struct.pack(">I", len(game)) + game + checksum for game in games]
    return struct.pack(">BH", 0, len(checksum)) + b"".join(entries)


def button_states(events):
    """Give each event's time and place, and whether left, middle and right are then down."""
    down = dict.fromkeys("lmr", 0)
    for time, code, x, y in events:
        if code != "mv":
            down[code[0]] = int(code[1] == "c")
        yield time, x, y, down["l"], down["m"], down["r"]


def mvf(board, events, release, key=4321, mode=1, stated=b""):
    """`stated` follows the mode: the time, and in release 5 the 3BV and the solved 3BV."""
    date = struct.pack(">BBHBBB", DATE.month, DATE.day, DATE.year, *DATE.timetuple()[3:6])
    date_at, board_at, size = (74, 97, 5) if release == b"5" else (71, 84, 6)
    data = (b"\x11M".ljust(27) + release).ljust(date_at) + date + bytes([4, mode]) + stated
    data = data.ljust(board_at, b"\0")
    data += block(board, origin=1) + bytes([len(PLAYER)]) + PLAYER
    data += struct.pack(">H", key) + len(events).to_bytes(3, "big")
    for time, x, y, left, middle, right in button_states(events):
        number = right | middle << 1 | left << 2
        if release == b"5":
            number |= y << 3 | x << 12 | time % 1000 // 10 << 21 | time // 1000 << 28
        else:
            number |= y + 32 << 3 | x + 32 << 14 | time << 25
        places = enumerate(places_of_bits(key, size))
        data += sum((number >> bit & 1) << place for bit, place in places).to_bytes(size, "little")
    return data


def places_of_bits(key, size):
    a, b = key**0.5, (key + 1000) ** 0.5
    c, d = (a + 1000) ** 0.5, (b + 1000) ** 0.5
    waves = [math.cos(c + 1000), math.sin(b**0.5), math.cos(c), math.sin(a**0.5 + 1000)]
    waves += [math.cos(d), math.sin(d)]
    digits = "".join(f"{abs(wave):.8f}"[2:] for wave in waves[:size])
    return [at for digit in "0123456789" for at, each in enumerate(digits) if each == digit]


def old_mvf(board, events):
    data = block(board) + b"\0\0"
    for time, x, y, left, middle, right in button_states(events):
        buttons = left | middle << 1 | right << 2
        data += struct.pack(">BBBHHx", time // 1000, time % 1000 // 10, buttons, x, y)
    trailer = struct.pack(">HB", time // 1000, time % 1000 // 10) + PLAYER
    return data + bytes(16) + trailer.ljust(125)


WRITERS = {
    "a.rawvf": rawvf,
    "a.avf": avf,
    "v1.rmv": lambda *game: rmv(*game, version=1),
    "v2.rmv": lambda *game: rmv(*game, version=2),
    **{f"v{each}.evf": lambda *game, version=each: evf(*game, version) for each in range(5)},
    "one.evfs": lambda *game: evfs([evf(*game, version=4)]),
    "0.97.mvf": lambda *game: mvf(*game, release=b"5"),
    "2007.mvf": lambda *game: mvf(*game, release=b"7"),
    "old.mvf": old_mvf,
}
