"""Lines of text as rows of cells. Nothing is dropped here: every line becomes a row."""

import csv
import enum
import re
from dataclasses import dataclass

from msresearch.formats._claims import check_limits
from msresearch.formats._symbols import Symbols, meanings_of

CUT_SHORT = "... stands for cells that were not printed; save the grid with to_csv or np.savetxt"
DELIMITERS = "\t;,"
LEVEL = re.compile(r"\s*([1-9]\d{0,8}) ?[x×] ?([1-9]\d{0,8}) ?[/x] ?(\d{1,9})[\s,;]*")
_QUOTED = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'),?\s*+""")


class Role(enum.Enum):
    """What a line is to the grid."""

    ROW = enum.auto()
    EMPTY = enum.auto()  # Only blanks and separators.
    NOTE = enum.auto()  # A title or a comment.
    AXIS = enum.auto()  # The labels of the columns.


@dataclass(slots=True)
class Row:
    """A line of text, a part of one between slashes, or one list of a nested list."""

    line: int
    text: str  # Empty where brackets or quotes leave no doubt of where the cells are.
    separator: str  # Empty if the cells are packed, or there is only one.
    cells: list[str]
    role: Role = Role.ROW

    @property
    def shape(self) -> tuple[str, int]:
        """What the rows of one grid have in common."""
        return self.separator, len(self.cells)


def rows_of(text: str, symbols: Symbols) -> list[Row]:
    """Split text into rows, at its line ends and at slashes between cells."""
    rows: list[Row] = []
    for number, line in enumerate(text.split("\n"), 1):
        parts = [line]
        if _has_slashed_rows(line, symbols):
            check_limits(rows=len(rows) + line.count("/"))
            parts = _slashed_rows(line, symbols)
        rows += [split_row(number, part, symbols) for part in parts]
    return rows


def _has_slashed_rows(line: str, symbols: Symbols) -> bool:
    """Tell rows between slashes from a comment, a title, and a level such as 8x8/10."""
    if "/" not in line or "/" in symbols or line.lstrip().startswith("//"):
        return False
    may_be_note = LEVEL.fullmatch(line) or line.lstrip().startswith("# ")
    lengths = {len(part) for part in "".join(line.split()).split("/") if part}
    if may_be_note and len(lengths) > 1:
        return False
    letters = {mark for mark in set(line) if mark.isalpha() and not meanings_of(mark, symbols)}
    return all(any(mark in symbol for symbol in symbols) for mark in letters)


def _slashed_rows(line: str, symbols: Symbols) -> list[str]:
    if " " not in symbols and line.count(" / ") == line.count("/"):
        return line.split(" / ")
    return line.split("/")


def split_row(line: int, text: str, symbols: Symbols) -> Row:
    """Split a line at its separator, less trailing ones, or else into characters."""
    quoted = _QUOTED.fullmatch(text)
    inside = quoted[quoted.lastindex or 0] if quoted else text
    marks = inside if " " in symbols else inside.strip()
    delimiter = next((mark for mark in DELIMITERS if mark in marks and mark not in symbols), "")

    if " " in symbols and delimiter:
        return Row(line, text, delimiter, [cell or " " for cell in _fields(inside, delimiter)])
    if inside and " " in symbols:
        return Row(line, text, "", list(inside))
    if quoted and not delimiter and _has_blank_cells(inside):
        return Row(line, text, "", list(inside))

    cells = _fields(inside, delimiter) if delimiter else _words(inside)
    while cells and not cells[-1]:
        cells.pop()
    if delimiter and len(cells) == 1 and not _has_blank_cells(cells[0]):  # It only ends the line.
        delimiter, cells = "", _words(cells[0])
    if not cells:
        return Row(line, inside or text, "", [], Role.EMPTY)
    if len(cells) > 1:
        return Row(line, inside, delimiter or " ", cells)
    return Row(line, inside, "", cells if _is_one_cell(cells[0], symbols) else list(cells[0]))


def unquoted(cell: str) -> str:
    """Strip a cell of spaces and quotes."""
    return cell.strip(" \t\"'")


def _words(text: str) -> list[str]:
    if '"' in text or "'" in text:
        return [unquoted(word) for word in text.split()]
    return text.split()


def _fields(text: str, delimiter: str) -> list[str]:
    try:
        fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # A field too long for any cell, which is refused as a cell later.
        fields = [text]
    return [unquoted(field) for field in fields]


def _has_blank_cells(text: str) -> bool:
    """Tell whether a row has spaces that do more than part its cells, one from the next."""
    words = text.split(" ")
    return len(words) > 1 and not all(map(is_one_symbol, words))


def is_one_symbol(word: str) -> bool:
    """Tell a symbol, such as ? or -2, from packed cells, such as 1? or 11."""
    return len(word) == 1 or (bool(meanings_of(word, {})) and not word.isdigit())


def _is_one_cell(word: str, symbols: Symbols) -> bool:
    """Tell a cell that is alone on its line, such as -1 or True, from packed cells such as 10."""
    if word in symbols:
        return True
    return bool(meanings_of(word, symbols)) and not word.isdigit() and not word.endswith(".")
