"""Numbers and users' text, as they are shown to people."""

import math
from typing import Any

Row = dict[str, Any]  # One line of a report, by column.

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_WHOLES = (1, 100)  # Of a share, and of a percentage.


def csv_text(text: str) -> str:
    """Mark text that a spreadsheet would run as a formula, with the usual apostrophe."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def rounded(value: float, low: float, high: float, like: float = 0) -> tuple[str, str, str]:
    """Round a value and its interval to two digits of the interval's half-width.

    A small value is written with its own power of ten, or with that of `like`. A number
    that this would move by over a tenth of itself keeps two digits of its own, so none reads as 0.

    >>> rounded(173.57312, 173.57192, 173.57432)
    ('173.5731', '173.5719', '173.5743')
    >>> rounded(2.6123e-7, 2.31e-7, 2.95e-7)
    ('2.61e-07', '2.31e-07', '2.95e-07')
    >>> rounded(1e-6, 2.53e-8, 5.57e-6)
    ('1.0e-06', '2.5e-08', '5.6e-06')
    """
    margin = (high - low) / 2
    if not 0 < margin < math.inf or math.isnan(value):
        return f"{value:.10g}", f"{low:.10g}", f"{high:.10g}"
    places = 1 - math.floor(math.log10(margin))
    size = abs(like) or abs(value) or max(abs(low), abs(high))
    power = math.floor(math.log10(max(size, margin)))  # A value may be lost in its margin.

    def plain(number: float) -> str:
        if power >= -4:
            return f"{number:z.{max(places, 0)}f}"
        return f"{number / 10**power:z.{max(places + power, 0)}f}e{power:03d}" if number else "0"

    def faithful(number: float) -> str:
        shown = float(plain(number))
        if abs(shown - number) > abs(number) / 10:
            return f"{number:#.2g}"
        if shown in _WHOLES and 0 <= low <= high < shown:  # A share must not read as all.
            return f"{number:.{-math.floor(math.log10(shown - number))}f}"
        return plain(number)

    first, last = faithful(low), faithful(high)
    is_noise = float(first) < float(plain(value)) < float(last) and low < 0 < high
    return plain(value) if is_noise else faithful(value), first, last
