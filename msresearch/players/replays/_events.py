"""What every format of replay gives: a board, a mode, and one table of mouse events."""

import abc
import datetime
import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from msresearch.core._boards import Boards, Integers

MAX_EVENTS = 1_000_000
CELL_PIXELS = 16  # Unless a file states another size.
TIME_ROUNDING = 10  # Milliseconds, by which a stated time may exceed that of the events.

_MOST_STEP_BACK = 100  # Milliseconds. Some programs' clocks do step back by a few.
_DOTTED_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})[. ](\d\d?):(\d\d?):(\d\d?)", re.ASCII)
_FIRST_YEAR, _LAST_YEAR = 1990, 2200  # Outside these, a date is a placeholder or is damaged.


class Action(enum.IntEnum):
    """What the player did. The first twelve have the codes of EVF, and the first seven of RMV."""

    MOVE = 1
    LEFT_PRESS = 2
    LEFT_RELEASE = 3
    RIGHT_PRESS = 4
    RIGHT_RELEASE = 5
    MIDDLE_PRESS = 6
    MIDDLE_RELEASE = 7
    EARLY_FLAG = 8
    BOTH_DOWN = 9
    LEFT_CHANGES = 10
    RIGHT_CHANGES = 11
    MIDDLE_CHANGES = 12
    SHIFT_PRESS = 13
    SWITCH_MARKS = 14


class Recording(NamedTuple):
    """What a replay holds besides its board."""

    events: Integers  # One row per event: milliseconds, action, row and column.
    has_marks: bool = False  # Whether a right click on a flag leaves a question mark.
    date: datetime.datetime | None = None
    results: Sequence[str] = ()  # All that the file states: "won", "lost" or "not won".
    least_time: float = 0  # An unfinished game of fewer milliseconds has lost some of its events.
    counts_left_off_board: bool = True  # Whether its program takes a left click there for a click.


class Replay(abc.ABC):
    """A file whose board has been read. The rest is read on request, since it may be damaged."""

    board: Boards

    @abc.abstractmethod
    def mode(self) -> str:
        """Read the mode in which the game was played."""

    @abc.abstractmethod
    def moves(self) -> Recording:
        """Read the events, and what the file states of them."""


def event_table(in_pixels: ArrayLike, cell_pixels: int = CELL_PIXELS) -> Integers:
    """Check rows of (milliseconds, action, x, y), and turn their pixels into rows and columns."""
    time, action, x, y = np.asarray(in_pixels, np.int64).reshape(-1, 4).T
    if cell_pixels < 1:
        raise ValueError("it states a cell size of 0 pixels")
    running = np.maximum(time, 0)  # Times before the start may be 0 or negative, in any order.
    if (np.maximum.accumulate(running) - running > _MOST_STEP_BACK).any():
        raise ValueError("its times run backward")
    return np.column_stack([time, action, y // cell_pixels, x // cell_pixels])


def check_count(events: int) -> None:
    if events > MAX_EVENTS:
        raise ValueError(f"it has too many events: the limit is {MAX_EVENTS:,}")


def cut_short() -> ValueError:
    return ValueError("it is truncated, or has no moves")


def date_of(*year_to_second: int) -> datetime.datetime | None:
    """Give a date, or None if there is no such date. A game is whole without one."""
    try:
        date = datetime.datetime(*year_to_second)  # type: ignore[arg-type]
    except ValueError:
        return None
    return date if _FIRST_YEAR <= date.year <= _LAST_YEAR else None


def dotted_date(text: str) -> datetime.datetime | None:
    """Find the first date that is written as Arbiter does, with its day first."""
    if not (found := _DOTTED_DATE.search(text)):
        return None
    day, month, year, *time = map(int, found.groups())
    return date_of(year, month, day, *time)


def unix_date(seconds: int) -> datetime.datetime | None:
    """Give a Unix time as a date in UTC."""
    if not 0 < seconds < 2**34:
        return None
    return date_of(*datetime.datetime.fromtimestamp(seconds, datetime.UTC).timetuple()[:6])
