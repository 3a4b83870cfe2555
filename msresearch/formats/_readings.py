"""The choice of one meaning for each symbol of a grid, whether it is a board or a view."""

import itertools
import reprlib
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch._level import check_size
from msresearch.formats._blanks import blanks_error
from msresearch.formats._claims import View
from msresearch.formats._lines import CUT_SHORT, Row
from msresearch.formats._notes import TITLE_HINT
from msresearch.formats._symbols import (
    FLAG,
    HINT,
    Symbols,
    given_meaning,
    is_plain,
    meanings_of,
    name_of,
    whole_number,
)

_MOST_READINGS = 256

Options = Mapping[str, Sequence[int]]  # What each cell of a grid may mean.


def values_of(rows: list[Row], reading: Symbols) -> View:
    """Put each cell's meaning in its place."""
    cells = itertools.chain.from_iterable(row.cells for row in rows)
    return np.fromiter(map(reading.__getitem__, cells), np.int8).reshape(len(rows), -1)


def check_cells(rows: list[Row], options: Options, what: str) -> None:
    """Refuse the first row that has an unknown cell, or another length than most."""
    width = statistics.mode(len(row.cells) for row in rows)
    if not width:
        raise ValueError(f"line {rows[0].line}: the {what} is empty")
    unknown = {cell for cell, meanings in options.items() if not meanings}
    for at, row in enumerate(rows):
        strange = next((x for x in row.cells if x in unknown), None) if unknown else None
        if strange is None and len(row.cells) == width:
            continue
        if strange is None:
            fault = (
                f"the {what} is ragged, with rows that differ in length: "
                f"this one has {len(row.cells)} cells, another {width}"
            )
            if row.text != row.text.strip() or any(x.text[:1] == " " for x in rows):
                fault += "; if blanks are zeros, write them as 0, or give symbols={' ': 0}"
        elif strange == "...":
            raise ValueError(f"line {row.line}: {CUT_SHORT}")
        elif row.separator == " " and len(strange) > 1 and _is_packed(strange):
            raise blanks_error(row.line)
        else:
            found = reprlib.repr(strange) if strange else "empty cell"
            place = at, row.cells.index(strange)
            fault = f"the {found} at {place} means nothing in a {what}; {HINT}"
        if at == 0 and row.text and all(row.cells):
            fault += TITLE_HINT
        raise ValueError(f"line {row.line}: {fault}")
    check_size(len(rows), width)


def _is_packed(word: str) -> bool:
    """Tell whether a word is several cells, and no number."""
    return not whole_number(word) and all(meanings_of(mark, {}) for mark in set(word))


def only_reading(
    options: Options, given: Symbols, read: Callable[[Symbols], NDArray[Any]]
) -> tuple[NDArray[Any], Symbols]:
    """Find the one choice of meanings that `read` accepts, and what it makes of that choice."""
    found, errors = [], []
    for values in itertools.islice(itertools.product(*options.values()), _MOST_READINGS):
        reading = dict(zip(options, values, strict=True))
        try:
            _check_distinct(reading, given)
            found.append((read(reading), reading))
        except ValueError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    result, reading = found[0]
    for other_result, other in found[1:]:
        if not np.array_equal(other_result, result):
            doubtful = ", ".join(repr(cell) for cell in other if other[cell] != reading[cell])
            raise ValueError(f"two readings of {doubtful} fit; {HINT}")
    return result, reading


def _check_distinct(reading: Symbols, given: Symbols) -> None:
    """Refuse two symbols with one meaning, unless they are flags, numbers or the user's own."""
    names: dict[int, str] = {}
    for cell, meaning in reading.items():
        if meaning == FLAG or given_meaning(cell, given) is not None:
            continue
        name = "a number" if is_plain(cell) and cell != "." else name_of(cell)
        if names.setdefault(meaning, name) != name:
            raise ValueError("two symbols would mean the same")


def with_hint(error: ValueError) -> str:
    return str(error) if HINT in str(error) else f"{error}; {HINT}"
