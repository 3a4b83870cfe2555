"""Titles and comments: telling them from rows, and refusing those that could be damaged rows."""

import itertools
import re

from msresearch.formats._axes import counts
from msresearch.formats._lines import LEVEL, Role, Row
from msresearch.formats._symbols import Symbols, is_plain, meanings_of

TITLE_HINT = "; if this is a title, start it with '# ' and a word"

_COMMENT = re.compile(r"""\s*+"?(#++\s++\S|#\s*+$|//|```)""")
# Letters that are no sign of prose: cells, missing values, and what people type for cells.
_NOT_PROSE = re.compile(r"true|false|nan|none|null|#?n/?a\b|#[a-z/0]+[!?]|\de[+-]|[xolifm]")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\s,;\"']+")


def is_comment(text: str) -> bool:
    """Tell whether a line starts as a comment does. A row of cells may start with # too."""
    return bool(_COMMENT.match(text))


def is_prose(text: str) -> bool:
    """Tell whether a line is a comment, has words in it, or names a level."""
    words = _NOT_PROSE.sub("", text.lower())
    return bool(is_comment(text) or _LETTER.search(words) or LEVEL.fullmatch(text))


def mark_notes(rows: list[Row], symbols: Symbols) -> None:
    """Find the notes. A line that reads both as prose and as cells is judged by its neighbours."""
    filled = [row for row in rows if row.role is Role.ROW]
    for row in filled:
        if not _could_be_cells(row, symbols) and is_prose(row.text):
            row.role = Role.NOTE
    candidates = [row for row in filled if row.role is Role.ROW]
    widths = {len(row.cells) for row in candidates if not is_comment(row.text)}
    for at, row in enumerate(candidates):
        neighbours = candidates[max(at - 1, 0) : at] + candidates[at + 1 : at + 2]
        if row.cells == ["#"]:
            is_note = bool(widths) and 1 not in widths
        elif neighbours and (level := LEVEL.fullmatch(row.text)):
            is_note = _is_level(row, level, neighbours, rows_below=len(candidates) - at - 1)
        else:
            is_note = bool(neighbours) and _is_note(row, neighbours, symbols)
        if is_note:
            row.role = Role.NOTE


def _could_be_cells(row: Row, symbols: Symbols) -> bool:
    """Tell whether every cell is known, but for a row's letter or one that is the mine."""
    has_label = bool(row.separator) and len(row.cells[0]) == 1 and row.cells[0].isalpha()
    cells = set(row.cells[1:] if has_label else row.cells) - {""}
    unknown = [cell for cell in cells if not meanings_of(cell, symbols)]
    if not unknown:
        return True
    has_clue = any(cell.isdigit() for cell in cells)
    return len("".join(unknown)) == 1 and has_clue and not (is_comment(row.text) or "/" in cells)


def _is_level(row: Row, level: re.Match[str], neighbours: list[Row], rows_below: int) -> bool:
    """Tell a level such as 9x9x10 from a row such as 1x2x1, in which x is a cell."""
    states_width = any(int(level[1]) == len(other.cells) for other in neighbours)
    if any(row.shape == other.shape for other in neighbours):
        return states_width and int(level[2]) == rows_below
    is_x_a_cell = any("x" in other.cells and not other.separator for other in neighbours)
    return states_width or not is_x_a_cell


def _is_note(row: Row, neighbours: list[Row], symbols: Symbols) -> bool:
    """Judge a line that could be cells, such as `# 1 0` or `Home`."""
    fits = any(row.shape == other.shape for other in neighbours)
    if is_comment(row.text):
        is_all_marks = bool(row.separator) and not any(cell.isalnum() for cell in row.cells)
        return not (fits or row.cells.count("#") > 1 or is_all_marks)
    if fits or not is_prose(row.text):
        return False
    cells = set(row.cells) - {""}
    is_word = len({cell.lower() for cell in cells if cell.isalpha()}) > 2 and not row.text.isupper()
    return is_word or not all(meanings_of(cell, symbols) for cell in cells)


def check_notes(above: list[Row], rows: list[Row], below: list[Row]) -> None:
    """Refuse a note around a grid that could be one of its rows, damaged or cut short."""
    if not (above or below):
        return
    alphabet = {cell for row in rows for cell in row.cells}
    nearest = above[-1:] + below[:1]
    for note in above + below:
        is_next_line = note.line == rows[-1].line + 1
        if is_next_line and len(note.cells) > 1 and counts(note.cells):
            raise ValueError(
                f"line {note.line}: labels are read only above the grid; move them there, and "
                "label the rows in order from 0, 1 or A, or not at all"
            )
        if not is_comment(note.text):
            is_doubtful = is_next_line or _title_resembles(note, rows[0], alphabet)
        elif note.cells == ["#"]:
            is_doubtful = alphabet == {"#"} or (is_next_line and "#" in alphabet)
        else:
            is_doubtful = note in nearest and _comment_resembles(note, rows[0], alphabet)
        if is_doubtful:
            raise ValueError(f"line {note.line}: this could be a damaged row{TITLE_HINT}")
    if above:
        _check_letters(above[-1], rows[0])


def _check_letters(note: Row, row: Row) -> None:
    """Refuse letters that label another number of columns than there are."""
    labels = [cell for cell in note.cells if cell]
    if len(labels) > 1 and counts(labels) and len(labels) != len(row.cells):
        raise ValueError(
            f"line {note.line}: this labels {len(labels)} columns, but the row below has "
            f"{len(row.cells)} cells; label the rows in order from 0, 1 or A, or not at all"
        )


def has_cells(note: Row, row: Row) -> bool:
    """Tell whether a line has three of a row's cells in a run."""
    marks = "".join(_WORD.findall(note.text))
    alphabet = {*row.cells, "*", "."}
    return _longest_run([mark in alphabet for mark in marks]) >= 3


def _longest_run(flags: list[bool]) -> int:
    return max((len(list(run)) for flag, run in itertools.groupby(flags) if flag), default=0)


def _title_resembles(note: Row, row: Row, alphabet: set[str]) -> bool:
    """Tell whether a title has a row's shape, is mostly cells, or has a whole row in it."""
    width, words = len(row.cells), _WORD.findall(note.text)
    if LEVEL.fullmatch(note.text) or (len(note.cells) > 1 and counts(note.cells)):
        return False
    if row.separator or width == 1:
        is_cell = [word in alphabet or is_plain(word) for word in words]
        holds_row = width > 3 and _longest_run(is_cell) >= width
    else:
        marks = alphabet | set("*.01")
        is_cell = [mark in marks for mark in "".join(words)]
        holds_row = width > 3 and any(len(word) >= width and set(word) <= marks for word in words)
    found = sum(is_cell)
    has_shape = note.shape == row.shape and found > 0
    is_mostly_cells = 2 * found > len(is_cell)
    starts_with_row = len(is_cell) >= width and all(is_cell[:width])
    is_name = words[0].isalpha() and not (words[0].islower() or words[0].isupper())
    is_row_with_typo = len(words) == 1 and found >= width - 1 and not is_name
    return has_shape or is_mostly_cells or holds_row or starts_with_row or is_row_with_typo


def _comment_resembles(note: Row, row: Row, alphabet: set[str]) -> bool:
    """Tell whether the # of a comment could be a row's first cell."""
    width, words = len(row.cells), _WORD.findall(note.text)
    if not note.text.lstrip().startswith("#"):
        return False
    if "#" in alphabet and set("".join(words)) == {"#"}:
        return True  # A row with blanks for its safe cells.
    if note.separator != row.separator or not row.separator:
        return False
    has_clues = any(cell.isdigit() and cell != "0" for cell in alphabet)
    is_cell = [word in alphabet or (has_clues and is_plain(word)) for word in words[1:]]
    if "#" not in alphabet:
        lacks_a_cell = len(words) == width - 1 > 2 and set(words[1:]) <= alphabet
        return lacks_a_cell or (len(words) == width > 2 and all(is_cell))
    is_row_with_typo = len(words) == width > 2 and is_cell.count(False) == 1
    starts_with_row = len(words) > width > 2 and all(is_cell[: width - 1])
    return all(is_cell) or is_row_with_typo or starts_with_row


def without_comments(text: str) -> str:
    """Empty the comment lines, for a syntax in which no row starts with # and a space."""
    if not any(mark in text for mark in ("#", "//", "```")):
        return text
    return "\n".join("" if is_comment(line) else line for line in text.split("\n"))


def check_alone(text: str, start: int, end: int) -> None:
    """Allow only titles above a list or a code, and nothing after it."""
    for number, line in enumerate(text[:start].split("\n")[:-1], 1):
        if line.strip() and not is_prose(line):
            raise ValueError(f"line {number}: this is neither a title nor part of the board below")
    rest = text[end:].lstrip()
    if rest:
        number = line_at(text, len(text) - len(rest))
        raise ValueError(
            f"line {number}: {rest[:20]!r} follows the board; this form holds one board"
        )


def line_at(text: str, position: int) -> int:
    """Give the number of the line that holds a position."""
    return text.count("\n", 0, position) + 1
