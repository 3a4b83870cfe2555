"""Labels of rows and columns, as pandas, spreadsheets and text games write them.

Along an edge, the last clue never exceeds the one before it, which sees every cell that it sees.
So a whole line that counts up holds no clues. It is labels, unless it is too short to be sure.
"""

import re
import string
import warnings
from collections.abc import Iterator

from msresearch.formats._lines import DELIMITERS, Role, Row, unquoted
from msresearch.formats._symbols import Symbols, meanings_of, whole_number

NARROW_HEADER = re.compile(r"0([,;\t]1)?")  # From pandas over one or two columns, or else a row.

_FIRST_LABELS = ("0", "1", "00", "01", "a", "A")
_WALLS = str.maketrans("|:│║", "    ")
_RULE = re.compile(r"[-+=_|: \u2500-\u257f]{3,}+")
_LEADING_LABEL = re.compile(r"""\s*+["']?\w++["']?[\s,;]?""")


def counts(labels: list[str]) -> bool:
    """Tell whether labels run 0 1 2, 1 2 3 or a b c."""
    if not labels or labels[0] not in _FIRST_LABELS:
        return False
    return all(_is_label(label, place, labels[0]) for place, label in enumerate(labels))


def _is_label(label: str, place: int, first: str) -> bool:
    """Tell whether a label belongs at a place. Past 9, a game may print only the last digit."""
    if first.isalpha():
        lap, letter = divmod(place, 26)
        before = string.ascii_lowercase[lap - 1 : lap]
        return label.lower() == before + string.ascii_lowercase[letter]
    number = place + int(first)
    return label in (str(number), f"{number:02}", str(number % 10))


def without_axes(rows: list[Row], symbols: Symbols) -> list[Row]:
    """Take the labels off each table whose header leaves a corner to its index.

    This comes before titles are told from rows, since a label may be a letter.
    """
    kept: list[Row] = []
    at = 0
    while at < len(rows):
        table, stop = _table(rows, at, symbols)
        if table:
            while kept and _is_wall(kept[-1]):
                kept.pop()
            kept += [Row(rows[at].line, "", "", [], Role.AXIS), *table]
            at = stop
        else:
            kept.append(rows[at])
            at += 1
    return kept


def _table(rows: list[Row], at: int, symbols: Symbols) -> tuple[list[Row], int]:
    """Give the rows under the header at `at`, and where the table stops; or no rows."""
    header = rows[at]
    names = _column_names(header, symbols)
    if not names:
        return [], at
    table: list[Row] = []
    first, stop = "", at + 1
    for place, row in _lines_below(rows, at):
        label, *cells = _words(row) or [""]
        if table and [label, *cells] == _words(header):  # The header again, as a footer.
            return table, _past_walls(rows, place + 1)
        if not cells and len(label) == len(names) + 1 > 3:  # Packed against its label.
            label, cells = label[0], [label[1:]]
        label = whole_number(label) or label
        first = first or label
        if first not in _FIRST_LABELS or not _is_label(label, len(table), first):
            if row.shape == header.shape and _is_surely_header(header, names):
                raise ValueError(
                    f"line {row.line}: {label!r} is not this row's label; under the header in "
                    f"line {header.line}, label the rows in order from 0, 1 or A"
                )
            break
        cells = _cells_beside(label, cells, len(names))
        if len(cells) != len(names) or not (counts(names) or _is_aligned(header, row)):
            if len(names) > 1 and counts(names) and _has_corner(header, row):
                raise ValueError(
                    f"line {row.line}: the header labels {len(names)} columns, but this row has "
                    f"{len(cells)} cells; write every cell, with 0 for a zero"
                )
            return [], at
        table.append(Row(row.line, "", ",", cells))
        stop = place + 1
    stop = _past_walls(rows, stop)
    if table and stop < len(rows) and rows[stop].shape == rows[stop - 1].shape:
        return [], at  # The index breaks off.
    return table, stop


def _column_names(header: Row, symbols: Symbols) -> list[str]:
    """Give the names in a line that could be a header over an index; otherwise none."""
    is_indented = header.text[:1] in (" ", "\t", ",", ";", "|", '"')
    if header.role is Role.EMPTY or not (is_indented or header.separator):
        return []
    names = [whole_number(word) or word for word in _words(header)]
    if len(names) == 1 and len(names[0]) > 2 and counts(list(names[0])):
        return list(names[0])
    if names and not names[0]:
        names = names[1:]
    elif len(names) > 3 and not meanings_of(names[0], symbols) and counts(names[1:]):
        return names[1:]  # The corner names the index.
    elif not is_indented and len(names) < 3:
        return []
    if names == ["1"]:  # This is as likely a cell beside a blank.
        return []
    if counts(names):
        return names
    are_words = all(name and not meanings_of(name, symbols) for name in set(names))
    return names if are_words and is_indented else []


def _is_surely_header(header: Row, names: list[str]) -> bool:
    """Tell whether a line has an empty corner, and then counts up too far to be cells."""
    return not header.cells[0] and len(names) > 2 and counts(names)


def _words(row: Row) -> list[str]:
    if _is_delimited(row):
        return row.cells
    return [unquoted(word) for word in row.text.translate(_WALLS).split()]


def _is_delimited(row: Row) -> bool:
    return bool(row.separator) and row.separator in DELIMITERS


def _lines_below(rows: list[Row], at: int) -> Iterator[tuple[int, Row]]:
    """Give the lines below, less the empty ones and those that draw the table."""
    for place in range(at + 1, len(rows)):
        if rows[place].role is not Role.EMPTY and not _RULE.fullmatch(rows[place].text):
            yield place, rows[place]


def _is_wall(row: Row) -> bool:
    return row.role is Role.ROW and bool(_RULE.fullmatch(row.text))


def _past_walls(rows: list[Row], at: int) -> int:
    """Step over the line that closes a table. Its rows have labels, so that line is none."""
    while at < len(rows) and _is_wall(rows[at]):
        at += 1
    return at


def _cells_beside(label: str, words: list[str], width: int) -> list[str]:
    """Give the cells of a row that may be packed, or have its label at both ends."""
    if len(words) in (2, width + 1) and len(words) != width and words[-1] == label:
        words = words[:-1]
    if len(words) == 1 and width > 1:
        return list(words[0])
    return words


def _has_corner(header: Row, row: Row) -> bool:
    """Tell whether a header starts to the right of where a row starts."""
    if _is_delimited(header):
        return not header.cells[0]
    return len(header.text) - len(header.text.lstrip()) > len(row.text) - len(row.text.lstrip())


def _is_aligned(header: Row, row: Row) -> bool:
    """Tell names that stand over their columns from an indented title."""
    if _is_delimited(row):
        return _has_corner(header, row)
    above, below = ([word.end() for word in re.finditer(r"\S+", x.text)] for x in (header, row))
    return above == below[1:]


def _drop_index(rows: list[Row]) -> None:
    for row in rows:
        row.cells = row.cells[1:]
        label = _LEADING_LABEL.match(row.text)
        row.text = row.text[label.end() :] if label else row.text


def without_lone_axis(rows: list[Row], is_titled: bool, symbols: Symbols) -> list[Row]:
    """Take off a header that leaves no corner, and an index that has no header."""
    first, *rest = rows
    is_under_index = len(rows) > len(first.cells) > 1 and counts([row.cells[0] for row in rows])
    is_split = bool(first.separator) or len(first.cells) == 1
    if rest and is_split and len(first.cells) == len(rest[0].cells) and not is_under_index:
        others = {cell for row in rest for cell in row.cells}
        if _are_labels(first.cells, others, first.line, symbols):
            if len(rest) == 1 and first.cells == ["0", rest[0].cells[0]]:
                raise ValueError(
                    f"line {first.line}: either the first row or the first column is labels; "
                    "save the table with both, or with neither"
                )
            rows = rest
        elif not is_titled and NARROW_HEADER.fullmatch(first.text) and _are_integers(others):
            warnings.warn(
                f"line {first.line}: {first.text!r} is read as a row; "
                "if it is a header from pandas, save with header=False",
                stacklevel=1,
            )
    elif rest and not is_split and len(first.cells) > 3 and counts(first.cells):
        _warn_of_labels(first.cells, first.line)
    index = [row.cells[0] for row in rows]
    if all(row.separator and len(row.cells) > 1 for row in rows) and counts(index):
        others = {cell for row in rows for cell in row.cells[1:]}
        has_zero_corner = rows is rest and first.cells[0] == "0" and index[:2] == ["1", "2"]
        if has_zero_corner or _are_labels(index, others, rows[0].line, symbols):
            _drop_index(rows)
    return rows


def _are_integers(cells: set[str]) -> bool:
    return all(cell.removeprefix("-").isdigit() for cell in cells)


def _are_labels(labels: list[str], others: set[str], line: int, symbols: Symbols) -> bool:
    """Tell whether labels count up so far, or beside such other cells, that they are no cells."""
    if not counts(labels):
        return False
    if labels[0].isalpha():
        return len(labels) > 1 and labels[0] not in symbols
    if len(labels) > 3 or labels == ["0", "1", "2"]:
        return True
    if labels[0] == "0" and all(len(cell) > 2 and meanings_of(cell, {}) for cell in others):
        return True  # Beside cells such as True or 1.0.
    if len(labels) == 1 or others <= {"0", "1", ""} or symbols.keys() & labels:
        return False
    if labels[0] == "0" and _are_integers(others):
        return True  # As pandas writes clues.
    _warn_of_labels(labels, line)
    return False


def _warn_of_labels(labels: list[str], line: int) -> None:
    warnings.warn(
        f"line {line}: {' '.join(labels)} is read as cells, though it cannot be clues; "
        "if it labels an axis, label the other one too",
        stacklevel=1,
    )
