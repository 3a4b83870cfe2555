"""Labels above the columns and left of the rows, as pandas, spreadsheets and text games write them.

Along an edge, the last clue never exceeds the one before it, which sees every cell that it sees.
So a whole edge that counts up holds no clues. On a grid that is not tiny, it is labels.
"""

import re
import string

from msresearch.players.board_files._lines import BOUNDED, Row, split_row
from msresearch.players.board_files._symbols import Symbols, meanings_of, name_of, whole_number

LEAST_SIDE = 4  # A grid with a shorter side is tiny.
NARROW_HEADER = re.compile(r"0([,;\t]1)?")  # From pandas over one or two columns, or else a row.
LABEL_HINT = (
    "labels must count from 0, 1 or A, above and on the left of a grid with at least "
    f"{LEAST_SIDE} cells on each side"
)

_LETTERS = [above + x for above in ["", *string.ascii_lowercase] for x in string.ascii_lowercase]
_NUMBERED = re.compile(r"[a-z_]*+0*([0-9]+)")  # Such as 7, 07 or col7.
_RULE = re.compile(r"[-+=|:\s\u2500-\u257f]{3,}")


def is_header(row: Row) -> bool:
    """Tell whether a line labels columns. Its first cell may be a corner."""
    names = [cell for cell in row.cells if cell]
    return any(
        len(labels) >= LEAST_SIDE and counts(labels, may_wrap=True) for labels in (names, names[1:])
    )


def has_index(rows: list[Row]) -> bool:
    """Tell whether the first cells of some rows label them."""
    return len(rows) >= LEAST_SIDE and counts([next(filter(None, x.cells), "") for x in rows])


def without_labels(rows: list[Row], symbols: Symbols) -> list[Row]:
    """Take off a header, with any rule below it, and an index."""
    if not (rows[1:] and is_header(rows[0])):
        return [_without_label(row, symbols) for row in rows] if has_index(rows) else rows
    header, *rows = rows
    if rows[1:] and _is_rule(rows[0], rows[1:], symbols):
        del rows[0]
    labels = [cell for cell in header.cells if cell]
    if has_index(rows):
        rows = [_without_label(row, symbols) for row in rows]
        if len(labels) == len(rows[0].cells) + 1 and not counts(labels):
            del labels[0]  # The corner.
    if len(labels) != len(rows[0].cells) or not counts(labels, may_wrap=True):
        raise ValueError(
            f"line {rows[0].line}: this row does not match the labels in line {header.line}; "
            f"write every cell, with 0 for a zero; {LABEL_HINT}"
        )
    return [Row(row.line, row.cells) for row in rows]


def check_tiny(rows: list[Row], written: list[Row]) -> None:
    """Refuse a tiny grid that was written with labels, or whose first row or column could be."""
    first, alphabet = rows[0], {cell for row in rows for cell in row.cells}
    if is_header(written[0]) or has_index(written):
        raise ValueError(f"line {written[0].line}: remove the labels; {LABEL_HINT}")
    if len(rows) == 1 and first.separator == BOUNDED:
        raise ValueError(
            f"line {first.line}: this one list could be a whole grid laid flat; "
            "write one list per row, inside a pair of brackets"
        )
    is_doubtful = bool(rows[1:] and NARROW_HEADER.fullmatch(first.text))
    is_doubtful &= all(map(whole_number, alphabet))
    if first.separator not in ("", BOUNDED) and not alphabet <= {"0", "1"}:
        edges = first.cells, [row.cells[0] for row in rows]
        is_doubtful |= any(len(edge) > 1 and counts(edge) for edge in edges)
    if is_doubtful:
        raise ValueError(
            f"line {first.line}: the first row or column could be labels; write so small a grid "
            "as a nested list, with no labels"
        )
    if all(row.text.strip() in ("-1", "-2") for row in rows):
        raise ValueError(f"line {first.line}: this could be one cell or two; write a nested list")


def counts(labels: list[str], may_wrap: bool = False) -> bool:
    """Tell whether labels run 0 1 2, 1 2 3 or a b c. Past 9, a game may print the last digit."""
    if not labels:
        return False
    letters = (label.lower().rstrip(":.)") for label in labels)
    if len(labels) <= len(_LETTERS) and all(map(str.__eq__, letters, _LETTERS)):
        return True
    first = _number_in(labels[0])
    return first in ("0", "1") and all(
        _number_in(label) in (str(number), str(number % 10 if may_wrap else number))
        for number, label in enumerate(labels, int(first))
    )


def _number_in(label: str) -> str:
    found = _NUMBERED.fullmatch(name_of(label.rstrip(":.)")))
    return found[1] if found else ""


def _is_rule(row: Row, below: list[Row], symbols: Symbols) -> bool:
    """Tell a line of dashes from a row of them: it lacks a label, or its marks are no cells."""
    is_known = all(meanings_of(cell, symbols) for cell in row.cells)
    return bool(_RULE.fullmatch(row.text)) and (has_index(below) or not is_known)


def _without_label(row: Row, symbols: Symbols) -> Row:
    cells = row.cells[1:]
    if len(cells) == 1:  # The cells have another separator than the label has.
        cells = split_row(row.line, cells[0], symbols).cells
    return row._replace(cells=cells, text=row.text.partition(row.cells[0] or " ")[2])
