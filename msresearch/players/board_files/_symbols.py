"""The one table of symbols: what a cell may mean, on a board or in a view."""

import re
import unicodedata
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from msresearch.core._boards import COVERED, MINE
from msresearch.core._checks import as_int

FLAG = -3  # Covered in a view, since it may be wrong. On a board it is a mine if the clues agree.
HINT = "say what the symbols mean with symbols= (--symbols in the command)"

Symbols = Mapping[str, int]

# What each symbol may mean, in lower case. 0 is also a safe cell on a board that shows no clues.
_MEANINGS = {
    ("*", "m", "@", "9", "-1", "💣", "💥", "●"): (MINE,),
    ("x", "#", "❌"): (MINE, COVERED),
    ("b",): (MINE, 0),
    (".", "-", "_", "e", " ", "·", "⬜", "⬛", "□", "◻", "◽"): (0, COVERED),
    ("o", "false"): (0,),
    ("true",): (1,),
    ("?", "h", "u", "■", "🟦", "🟩", "🟫", "❓", "-2", "10"): (COVERED,),
    ("f", "🚩", "⚑", "11"): (FLAG,),
}
_TABLE = {symbol: meanings for symbols, meanings in _MEANINGS.items() for symbol in symbols}
_TABLE |= {str(clue): (clue,) for clue in range(9)}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,2})([.,][0-9]*)?(e[+-]?0+|e[+-][0-9]{2})?")

_DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"]
_EMOJI = {name: str(clue) for clue, name in enumerate(_DIGIT_NAMES)}
_EMOJI |= {"bomb": "💣", "boom": "💥", "triangular_flag_on_post": "🚩", "blue_square": "🟦"}
_EMOJI |= {"white_large_square": "⬜", "black_large_square": "⬛"}
_MARKUP = re.compile(rf":({'|'.join(_EMOJI)}):|[\ufeff\ufe0f\u20e3]")
_SPOILER = re.compile(r"\|\|`? ?([^|`\s]) ?`?\|\|")


def plain_text(text: str) -> str:
    """Undo what editors and chats do to cells: an ellipsis, a spoiler, a digit as an emoji."""
    text = unicodedata.normalize("NFKC", text).rstrip("\x1a").replace("\N{MINUS SIGN}", "-")
    return _SPOILER.sub(r"\1", _MARKUP.sub(lambda found: _EMOJI.get(found[1], ""), text))


def as_symbols(symbols: Any) -> dict[str, int]:
    """Check a user's own meanings. A number that is no clue, such as -1, needs no quotes."""
    wrong_type = TypeError(f"symbols must be a dict such as {{'x': ms.MINE}}, not {symbols!r}")
    if not isinstance(symbols or {}, Mapping):
        raise wrong_type
    checked = {}
    for symbol, meaning in (symbols or {}).items():
        if isinstance(symbol, Integral) and int(symbol) not in range(9):
            symbol = str(symbol)
        if not isinstance(symbol, str):
            raise wrong_type
        if isinstance(meaning, bool):
            meaning = int(meaning)
        checked[plain_text(symbol)] = as_int(meaning, f"symbol {symbol!r}", COVERED, 8)
    return checked


def whole_number(cell: str) -> str | None:
    """Spell -2, -2.0 and -2.000e+00 alike; give None for a cell that is no whole number."""
    if not _NUMBER.fullmatch(cell.lower()):
        return None
    number = float(cell.replace(",", "."))
    return str(int(number)) if number.is_integer() else None


def name_of(cell: str) -> str:
    """Give the spelling under which the table lists a cell."""
    return whole_number(cell) or cell.lower()


def given_meaning(cell: str, symbols: Symbols) -> int | None:
    """Give the meaning that the user gave a cell, if any."""
    if cell in symbols:
        return symbols[cell]
    number = whole_number(cell) if symbols else None
    return None if number is None else symbols.get(number)


def meanings_of(cell: str, symbols: Symbols) -> tuple[int, ...]:
    """List what a cell may mean; nothing if it is not known."""
    given = given_meaning(cell, symbols)
    if given is not None:
        return (given,)
    return _TABLE.get(cell) or _TABLE.get(name_of(cell), ())
