"""The one table of symbols, for boards and views, and the choice among their meanings."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch._boards import COVERED, MINE
from msresearch._checks import as_int

FLAG = -3  # Covered in a view, since it may be wrong. On a board it is a mine if the clues agree.
HINT = "say what the symbols mean with symbols= (--symbols in the command)"

Symbols = Mapping[str, int]
Grid = NDArray[np.int8]

# What each symbol may mean, in lower case. 0 is also a safe cell on a board that shows no clues.
_MEANINGS = {
    ("*", "m", "@", "9", "💣", "💥", "●"): (MINE,),
    ("x", "#"): (MINE, COVERED),
    ("b",): (MINE, 0),
    (".", "-", "_", "e", " ", "·", "⬜", "⬛", "□", "◻", "◽"): (0, COVERED),
    ("o", "false"): (0,),
    ("true",): (1,),
    ("?", "h", "u", "■", "🟦", "🟩", "🟫", "❓", "-2"): (COVERED,),
    ("f", "🚩", "⚑"): (FLAG,),
}
_TABLE = {symbol: meanings for symbols, meanings in _MEANINGS.items() for symbol in symbols}
_NUMBER = re.compile(r"(-1|[0-8])(?:[.,]0*)?(?:e[+-]?0+)?")

_DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"]
_EMOJI = {name: str(clue) for clue, name in enumerate(_DIGIT_NAMES)}
_EMOJI |= {"bomb": "💣", "boom": "💥", "triangular_flag_on_post": "🚩", "blue_square": "🟦"}
_EMOJI |= {"white_large_square": "⬜", "black_large_square": "⬛"}
_MARKUP = re.compile(rf":({'|'.join(_EMOJI)}):|\|\|`?|`(?=\|\|)|[\ufeff\ufe0f\u20e3]")
_MOST_READINGS = 256


def plain_text(text: str) -> str:
    """Undo what editors and chats do to cells: an ellipsis, a spoiler, a digit as an emoji."""
    text = unicodedata.normalize("NFKC", text).rstrip("\x1a")
    return _MARKUP.sub(lambda found: _EMOJI.get(found[1], ""), text)


def as_symbols(symbols: Any) -> dict[str, int]:
    """Check a user's own meanings."""
    if not isinstance(symbols or {}, Mapping) or not all(isinstance(x, str) for x in symbols or ()):
        raise TypeError(f"symbols must be a dict such as {{'x': ms.MINE}}, not {symbols!r}")
    return {
        plain_text(symbol): as_int(
            int(x) if isinstance(x, bool) else x, f"symbol {symbol!r}", COVERED, 8
        )
        for symbol, x in (symbols or {}).items()
    }


def meanings_of(cell: str, symbols: Symbols) -> tuple[int, ...]:
    """List what a cell may mean; nothing if it is not known."""
    if cell in symbols:
        return (symbols[cell],)
    number = _NUMBER.fullmatch(cell.lower())
    return (int(number[1]),) if number else _TABLE.get(cell.lower(), ())


def only_reading(
    options: Mapping[str, Collection[int]], given: Symbols, read: Callable[[Symbols], Any]
) -> Any:
    """Give what `read` makes of the one choice of meanings that it accepts.

    Two symbols never share a meaning, unless they are flags, numbers or the user's own.
    """
    found, errors = [], []
    for values in itertools.islice(itertools.product(*options.values()), _MOST_READINGS):
        reading = dict(zip(options, values, strict=True))
        kinds = {(value, _kind(cell)) for cell, value in reading.items() if cell not in given}
        meanings = [value for value, _ in kinds if value != FLAG]
        try:
            if len(set(meanings)) < len(meanings):
                raise ValueError("two symbols would mean the same")
            found.append((read(reading), reading))
        except ValueError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    if other := next((x for grid, x in found if not np.array_equal(grid, found[0][0])), None):
        doubtful = ", ".join(repr(cell) for cell in other if other[cell] != found[0][1][cell])
        raise ValueError(f"two readings of {doubtful} fit; {HINT}")
    return found[0][0]


def _kind(cell: str) -> str:
    """Take upper and lower case as one symbol, and so too all the ways to write a number."""
    is_number = cell == "*" or cell.lower() in ("true", "false") or _NUMBER.fullmatch(cell.lower())
    return "" if is_number else cell.lower()
