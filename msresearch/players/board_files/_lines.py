"""Lines of text as rows of cells."""

import csv
import re
from typing import NamedTuple

from msresearch.players.board_files._symbols import Symbols

DELIMITERS = "\t;,|"
BOUNDED = "[]"  # Stands for the separator where brackets or labels show where the cells are.

_QUOTED = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'),?\s*""")
_LISTED = re.compile(r"\s*+\[([^][]*+)\],?\s*")
_WALLED = re.compile(r"\s*+\|(.*)\|\s*")
_ITEM = re.compile(r"""' '|" "|\S+""")


class Row(NamedTuple):
    """A line of text, a part of one between slashes, or one list of a nested list."""

    line: int
    cells: list[str]  # An empty line has none.
    text: str = ""
    separator: str = BOUNDED  # It is "" if the cells are packed.
    is_note: bool = False

    @property
    def shape(self) -> tuple[str, int]:
        """What the rows of one grid have in common."""
        return self.separator, len(self.cells)


def split_row(line: int, text: str, symbols: Symbols) -> Row:
    """Split a line at its separator, less trailing ones, or else into characters."""
    if listed := _LISTED.fullmatch(text):
        return Row(line, list_items(listed[1]), text)
    quoted = _QUOTED.fullmatch(text)
    if around := quoted or _WALLED.fullmatch(text):
        text = around[around.lastindex or 0]
    marks = text if " " in symbols else text.strip()
    delimiter = next((mark for mark in DELIMITERS if mark in marks and mark not in symbols), "")

    if delimiter:
        cells = _fields(text, delimiter)
        if " " in symbols:
            return Row(line, [cell or " " for cell in cells], text, delimiter)
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1:
            return Row(line, cells, text, delimiter)
        words = "".join(cells).split()  # The delimiter only ends the line.
    elif " " in symbols or (quoted and _has_blank_cells(text)):
        return Row(line, list(text), text, "")
    else:
        words = [word.strip("\"'") for word in text.split()]
    if len(words) > 1:
        return Row(line, words, text, " ")
    return Row(line, list("".join(words)), text, "")


def list_items(text: str) -> list[str]:
    """Split what stands between a list's brackets. A blank in quotes is a cell."""
    items = text.strip().removesuffix(",").split(",") if "," in text else _ITEM.findall(text)
    return [item.strip().strip("\"'") for item in items]


def line_at(text: str, position: int) -> int:
    """Give the number of the line that holds a position."""
    return text.count("\n", 0, position) + 1


def _fields(text: str, delimiter: str) -> list[str]:
    try:
        fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # A field too long for any cell, which is refused as a cell later.
        fields = [text]
    return [field.strip(" \t\"'") for field in fields]


def _has_blank_cells(text: str) -> bool:
    """Tell whether a row has spaces that do more than separate each symbol from the next."""
    return " " in text and not re.fullmatch(r"-?\S( -?\S)+", text)
