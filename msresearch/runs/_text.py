"""Numbers and users' text, as they are shown to people."""

import math
import re
from typing import Any

Row = dict[str, Any]  # One line of a report, by column.

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_WHOLES = (1, 100)  # Of a share, and of a percentage.
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def csv_text(text: str) -> str:
    """Mark text that a spreadsheet would run as a formula, with the usual apostrophe."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def capitalised(text: str) -> str:
    """Begin a sentence. Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def typeset(number: str) -> str:
    """Write a rounded number as it would be printed.

    >>> typeset("3.320e-13"), typeset("-19393252.5"), typeset("inf")
    ('3.320 × 10⁻¹³', '−19,393,252.5', '∞')
    """
    digits, _, power = number.partition("e")
    digits = re.sub(r"(?<![.\d])\d{5,}", lambda whole: f"{int(whole[0]):,}", digits)
    digits = digits.replace("-", "−").replace("inf", "∞").replace("nan", "unknown")
    return f"{digits} × {ten_to_the(int(power))}" if power else digits


def ten_to_the(power: int) -> str:
    """Write a power of ten with raised digits, as in 10⁻⁹."""
    return "10" + str(power).translate(_RAISED)


def rounded(value: float, low: float, high: float, like: float = 0) -> tuple[str, str, str]:
    """Round a value and its interval to two digits of the interval's half-width.

    A very small or very large value is written with its own power of ten, or with that of `like`.
    A number that rounding would move by over a tenth of itself keeps two digits of its own, so
    that none reads as 0.

    >>> rounded(173.57312, 173.57192, 173.57432)
    ('173.5731', '173.5719', '173.5743')
    >>> rounded(2.6123e-7, 2.31e-7, 2.95e-7)
    ('2.61e-07', '2.31e-07', '2.95e-07')
    >>> rounded(1e-6, 2.53e-8, 5.57e-6)
    ('1.0e-06', '2.5e-08', '5.6e-06')
    >>> rounded(3025612.3, 3014777.8, 3036543.1)
    ('3.026e+06', '3.015e+06', '3.037e+06')
    """
    margin = (high - low) / 2
    if not 0 < margin < math.inf or math.isnan(value):
        digits = 10 if margin == 0 else 3
        first, second, third = (_to_digits(number, digits) for number in (value, low, high))
        return first, second, third
    places = 1 - math.floor(math.log10(margin))
    if isinstance(value, int) and margin >= 0.5:  # A quantile has no decimals.
        places = min(places, 0)
    size = abs(like) or abs(value) or max(abs(low), abs(high))
    power = math.floor(math.log10(max(size, margin)))  # A value may be lost in its margin.

    def plain(number: float) -> str:
        if power >= -4 and (power < 6 or places >= 0):
            return f"{round(number, places):z.{max(places, 0)}f}"
        return f"{number / 10**power:z.{max(places + power, 0)}f}e{power:+03d}" if number else "0"

    def faithful(number: float) -> str:
        shown = float(plain(number))
        if abs(shown - number) > abs(number) / 10:
            return f"{number:#.2g}" if abs(number) < 10 else f"{float(f'{number:.2g}'):g}"
        if shown in _WHOLES and 0 <= low <= high < shown:  # A share must not read as all.
            return f"{number:.{-math.floor(math.log10(shown - number))}f}"
        return plain(number)

    first, last = faithful(low), faithful(high)
    is_noise = float(first) < float(plain(value)) < float(last) and low < 0 < high
    return plain(value) if is_noise else faithful(value), first, last


def _to_digits(number: float, digits: int) -> str:
    """Keep some significant digits, but every digit before the point unless they are very many."""
    return f"{number:.0f}" if 10 ** (digits - 1) <= abs(number) < 1e15 else f"{number:.{digits}g}"
