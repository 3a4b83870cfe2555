"""Numbers and tables, written for a reader. None stands for a result that the data cannot give."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

import msresearch as ms
from msresearch.runs._text import ten_to_the

UNKNOWN = "unknown"

_LEFT_OUT = "*A claim is left out here, since your results disagree with it or cannot show it.*"
_LARGE_NUMBERS = {"trillion": 10**12, "billion": 10**9, "million": 10**6}

pd.set_option("display.max_colwidth", None)


class Otherwise(str):
    """The text that stands in for a claim that does not hold. Showing it tells the reader so."""


def say(*texts: str) -> None:
    """Show Markdown that is computed from the results. Several texts join into one paragraph."""
    is_left_out = any(isinstance(each, Otherwise) and not each for each in texts)
    if text := joined(*texts, _LEFT_OUT if is_left_out else ""):
        display(Markdown(text))


def joined(*texts: str) -> str:
    """Join texts without their indentation, and leave out the empty ones."""
    return "\n".join(filter(None, (textwrap.dedent(text).strip() for text in texts)))


def number(estimate: Any) -> str:
    """Write an estimate and its interval, to the digits that the interval earns."""
    return UNKNOWN if pd.isna(estimate) else str(estimate)


def percent(share: Any, decimals: int | None = None) -> str:
    """Write a share as a percentage: an estimate with its interval, or a plain number.

    By default an estimate gets the digits that its interval earns. With fewer `decimals`, the ends
    of the interval are rounded outward, unless one would then read as none or as all.
    """
    if pd.isna(share):
        return UNKNOWN
    if not isinstance(share, ms.Estimate):
        return f"{100 * share:.5g}%"
    if decimals is None or not math.isfinite(share.error):
        return str(100 * share).replace(" ", "% ", 1)
    scale = 10**decimals
    low, high = (
        math.floor(100 * share.low * scale) / scale,
        math.ceil(100 * share.high * scale) / scale,
    )
    if low == 0 < share.low or (high == 100 and share.high < 1):
        return percent(share)
    text = f"{share:.{decimals}%} [{low:.{decimals}f}, {high:.{decimals}f}]"
    return f"{text} ({share.caveat})" if share.caveat else text


def one_in(share: ms.Estimate | None) -> str:
    """Write a share as "one in 3 million", to two digits. If none was seen, give a bound.

    If the share rests on so few boards that it is uncertain by a tenth, its interval follows.
    """
    if share is None:
        return UNKNOWN
    if share.high == 0:
        return "impossible"
    if share.value == 0:
        step = 10 ** (math.floor(math.log10(1 / share.high)) - 1)  # A bound is rounded down.
        return f"fewer than one in {_two_digits(1 / share.high // step * step)}"
    text = f"one in {_two_digits(1 / share.value)}"
    if share.low > 0.9 * share.value and share.high < 1.1 * share.value:
        return text
    rarest = _two_digits(1 / share.low) if share.low > 0 else "∞"
    return f"{text} [{_two_digits(1 / share.high)} to {rarest}]"


def table(
    results: Any, percents: bool | Iterable[str] = False, decimals: int | None = None
) -> pd.DataFrame:
    """Write a table of estimates as text. `percents` names the columns of shares, or is True."""
    frame = pd.DataFrame(results)
    if isinstance(percents, bool):
        percents = frame.columns if percents else []
    shares = list(percents)

    def as_text(column: pd.Series) -> pd.Series:
        if column.name in shares:
            return column.map(lambda share: percent(share, decimals))
        return column.map(number)

    return frame.apply(as_text)


def listed(items: Iterable[str]) -> str:
    """Join words as in "a, b and c"."""
    *first, last = list(items) or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def power_of_ten(x: float) -> str:
    """Write 1e-9 as 10⁻⁹."""
    return ten_to_the(round(math.log10(x)))


def count(n: int) -> str:
    """Write a number of boards, as 40,000 or as 10⁹."""
    is_power = n == 10 ** round(math.log10(n))
    return power_of_ten(n) if is_power and n > 10**4 else f"{n:,}"


def _two_digits(x: float) -> str:
    rounded = float(f"{x:.2g}")
    if rounded >= 10**15:
        leading = f"{rounded:.1e}".partition("e")[0]
        return f"{leading} × {power_of_ten(rounded / float(leading))}"
    for word, size in _LARGE_NUMBERS.items():
        if rounded >= size:
            return f"{rounded / size:g} {word}"
    return f"{rounded:,.10g}"
