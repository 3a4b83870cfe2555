"""RAWVF, the replays that are written as text."""

import contextlib
import datetime
import re
from array import array

from msresearch.players.board_files._claims import check_header
from msresearch.players.board_files._lines import line_at
from msresearch.players.board_files._programs import HEADER_FIELD, grid_between, read_header
from msresearch.players.board_files._readings import board_of
from msresearch.players.board_files._text import normalised
from msresearch.players.replays._events import (
    CELL_PIXELS,
    TIME_ROUNDING,
    Action,
    Recording,
    Replay,
    check_count,
    date_of,
    dotted_date,
    event_table,
    unix_date,
)
from msresearch.players.replays._modes import STANDARD, unknown_mode

_BOARD_LINE = re.compile(r"^ *+board *+:[ \t]*+$", re.I | re.M)  # It ends the header.
_ANY_EVENT = re.compile(r"^[ \t]*+(-?\d++[.,]\d++[ \t]++)?[a-z]{2}", re.I | re.M)
_OTHER_SIGNS = re.compile(r"^(rawvf_version|events) *:|^-?\d+\.\d+ [lrm][crv] ", re.I | re.M)
_LONGEST_HEADER = 2**20
_FIRST_SIGNS = 10_000  # Characters, within which a text without a board must show what it is.

_ACTIONS = {
    "mv": Action.MOVE,
    "lc": Action.LEFT_PRESS,
    "lr": Action.LEFT_RELEASE,
    "rc": Action.RIGHT_PRESS,
    "rr": Action.RIGHT_RELEASE,
    "mc": Action.MIDDLE_PRESS,
    "mr": Action.MIDDLE_RELEASE,
    "sc": Action.SHIFT_PRESS,
    "mt": Action.SWITCH_MARKS,
}
_MODES = {
    "classic": STANDARD,
    "standard": STANDARD,
    "upk": "known board",
    "cheat": "cheat",
    "density": "density",
}
_RESULTS = {"won": "won", "win": "won", "lost": "lost", "loss": "lost"}

_SECONDS = r"-?\d{1,9}(?:[.,]\d*+)?"
_PIXELS = r"[-\d \t]*+\([ \t]*+(-?\d{1,9})[ \t,]++(-?\d{1,9})[ \t]*+\)"
# Any line whose first or second word is a code is a mouse event. If parts lack, it is damaged.
_MOUSE_LINE = re.compile(
    rf"^[ \t]*+(?:(?:({_SECONDS})|\S++)[ \t]++)?({'|'.join(_ACTIONS)})\b(?:{_PIXELS})?",
    re.MULTILINE | re.IGNORECASE | re.ASCII,
)
_CUT_LINE = re.compile(r"(?:-|-?\d++[.,]?\d*+[ \t]*+[a-z]?)", re.IGNORECASE)
_RESULT_LINE = re.compile(rf"^[ \t]*+(?:{_SECONDS}[ \t]++)?(won|lost)[ \t]*+$", re.I | re.M | re.A)
_FIELD = re.compile(
    r"^[ \t]*+(program|mode|status|squaresize|marks|questionmarks|timestamp|time)[ \t]*+:(.*)",
    re.MULTILINE | re.IGNORECASE,
)


def is_rawvf(text: str) -> bool:
    start = normalised(text[:_LONGEST_HEADER])
    return bool(_board_line(start) or _OTHER_SIGNS.search(start, 0, _FIRST_SIGNS))


class Rawvf(Replay):
    def __init__(self, text: str) -> None:
        text = normalised(text)
        if not (line := _board_line(text)):
            raise ValueError(
                "this RAWVF text has no line 'Board:', and so no mines; if parser_raw wrote it, "
                "give the replay that it was made from"
            )
        if second := _BOARD_LINE.search(text, line.end()):
            raise ValueError(f"line {line_at(text, second.start())}: a file holds one board")
        claims, event = read_header(text[: line.start()]), _ANY_EVENT.search(text, line.end())
        grid = grid_between(text, line.end(), event.start() if event else len(text), claims)
        bbbv = claims["3bv"].value if "3bv" in claims else None
        self.board = check_header(board_of(grid, {}), value=bbbv)
        fields = _FIELD.findall(text, 0, line.start())
        self._header: dict[str, str] = {name.lower(): value.strip() for name, value in fields}
        self._text, self._after_header = text, line.end()

    def mode(self) -> str:
        word = self._header.get("mode", "").lower()
        # Arbiter has no modes, but the usual converter calls each of its custom games "Density".
        if not word or (word == "density" and _is_arbiter(self._header)):
            return STANDARD
        return _MODES.get(word, unknown_mode(word))

    def moves(self) -> Recording:
        text, header = self._text, self._header
        cell_pixels = header.get("squaresize") or str(CELL_PIXELS)
        if not re.fullmatch(r"[0-9]{1,4}", cell_pixels):
            raise ValueError("its SquareSize is no whole number")

        events = _mouse_events(text, self._after_header)
        if events and _CUT_LINE.fullmatch(text[text.rfind("\n") + 1 :].strip()):
            raise ValueError("it is truncated within its last line")
        stated_time = re.fullmatch(_SECONDS, header.get("time", ""))
        words = {line[1].lower() for line in _RESULT_LINE.finditer(text, self._after_header)}
        words.add(header.get("status", "").lower())
        return Recording(
            event_table(events, int(cell_pixels)),
            has_marks=header.get("marks", header.get("questionmarks", "")).lower() == "on",
            date=_date(header.get("timestamp", "")),
            results=[result for word, result in _RESULTS.items() if word in words],
            least_time=_milliseconds(stated_time[0]) - TIME_ROUNDING if stated_time else 0,
            counts_left_off_board=not _is_arbiter(header),
        )


def _board_line(text: str) -> re.Match[str] | None:
    line = _BOARD_LINE.search(text, 0, _LONGEST_HEADER)
    return line if line and HEADER_FIELD.search(text, 0, line.start()) else None


def _is_arbiter(header: dict[str, str]) -> bool:
    return "arbiter" in header.get("program", "").lower()


def _mouse_events(text: str, start: int) -> "array[int]":
    events = array("q")
    for line in _MOUSE_LINE.finditer(text, start):
        check_count(len(events) // 4 + 1)
        seconds, code, x, y = line.groups()
        action = _ACTIONS[code.lower()]
        if seconds is None or (x is None and action != Action.SWITCH_MARKS):
            number = line_at(text, line.start())
            raise ValueError(f"line {number} is cut or damaged: a move is SECONDS CODE (X Y)")
        events.extend([_milliseconds(seconds), action, int(x or 0), int(y or 0)])
    return events


def _milliseconds(seconds: str) -> int:
    return round(1000 * float(seconds.replace(",", ".")))


def _date(text: str) -> datetime.datetime | None:
    """Read the forms that have one meaning. 03/04/2010 has two."""
    if re.fullmatch(r"[0-9]{9,10}", text):
        return unix_date(int(text))
    with contextlib.suppress(ValueError):
        return date_of(*datetime.datetime.fromisoformat(text).timetuple()[:6])
    return dotted_date(text)
