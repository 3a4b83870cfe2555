"""The moves in a replay that is written as text."""

import contextlib
import datetime
import re
from array import array

from msresearch.formats._notes import line_at
from msresearch.formats._programs import rawvf_marker
from msresearch.replays._events import (
    CELL_PIXELS,
    Action,
    Recording,
    check_count,
    date_of,
    dotted_date,
    event_table,
    unix_date,
)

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
_SECONDS = r"-?\d{1,9}(?:[.,]\d*+)?"
_PIXELS = r"[-\d \t]*+\([ \t]*+(-?\d{1,9})[ \t,]++(-?\d{1,9})[ \t]*+\)"
# Any line whose first or second word is a code is a mouse event. If parts lack, it is damaged.
_MOUSE_LINE = re.compile(
    rf"^[ \t]*+(?:(?:({_SECONDS})|\S++)[ \t]++)?({'|'.join(_ACTIONS)})\b(?:{_PIXELS})?",
    re.MULTILINE | re.IGNORECASE | re.ASCII,
)
_CUT_LINE = re.compile(r"(?:-|-?\d++[.,]?\d*+[ \t]*+[a-z]?)", re.IGNORECASE)
_FIELD = re.compile(r"^ *+(squaresize|marks|questionmarks|timestamp|time) *+:(.*)", re.I | re.M)
_ROUNDING = 10  # Milliseconds, by which a stated time may exceed that of the events.


def decode_rawvf(text: str) -> Recording | None:
    """Give None if the text is in another format."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not (marker := rawvf_marker(text)):
        return None
    check_count(text.count("\n", marker.end()))
    header = {name.lower(): x.strip() for name, x in _FIELD.findall(text, 0, marker.start())}
    cell_pixels = header.get("squaresize") or str(CELL_PIXELS)
    if not re.fullmatch(r"[0-9]{1,4}", cell_pixels):
        raise ValueError("its SquareSize is no whole number")

    events = _mouse_events(text, marker.end())
    if events and _CUT_LINE.fullmatch(text[text.rfind("\n") + 1 :].strip()):
        raise ValueError("it is truncated within its last line")
    stated_time = re.fullmatch(_SECONDS, header.get("time", ""))
    return Recording(
        event_table(events, int(cell_pixels)),
        has_marks=header.get("marks", header.get("questionmarks", "")).lower() == "on",
        date=_date(header.get("timestamp", "")),
        least_time=_milliseconds(stated_time[0]) - _ROUNDING if stated_time else 0,
    )


def _mouse_events(text: str, start: int) -> "array[int]":
    events = array("q")
    for line in _MOUSE_LINE.finditer(text, start):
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
