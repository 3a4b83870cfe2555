"""Numbers and users' text, as they are shown to people."""

import math
from typing import Any

Row = dict[str, Any]  # One line of a report, by column.

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def csv_text(text: str) -> str:
    """Mark text that a spreadsheet would run as a formula, with the usual apostrophe."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def rounded(value: float, low: float, high: float, like: float = 0) -> tuple[str, str, str]:
    """Round a value and its interval to two digits of the interval's half-width.

    A small value is written with its own power of ten, or with that of `like`.

    >>> rounded(173.57312, 173.57192, 173.57432)
    ('173.5731', '173.5719', '173.5743')
    >>> rounded(2.6123e-7, 2.31e-7, 2.95e-7)
    ('2.61e-07', '2.31e-07', '2.95e-07')
    >>> rounded(6e-9, 0, 0.00135)
    ('0.00000', '0.00000', '0.00135')
    """
    numbers, margin = (value, low, high), (high - low) / 2
    if not 0 < margin < math.inf or math.isnan(value):
        texts = [f"{number:.10g}" for number in numbers]
    else:
        places = 1 - math.floor(math.log10(margin))
        size = abs(like) or abs(value) or max(abs(low), abs(high))
        power = math.floor(math.log10(max(size, margin)))  # A value may be lost in its margin.
        if power < -4:
            digits = max(places + power, 0)
            texts = [f"{number / 10**power:.{digits}f}e{power:03d}" for number in numbers]
            texts = [text if number else "0" for text, number in zip(texts, numbers, strict=True)]
        else:
            texts = [f"{number:.{max(places, 0)}f}" for number in numbers]
    return texts[0], texts[1], texts[2]
