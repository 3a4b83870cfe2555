"""JSON that holds more than a grid: lists of grids, records, and JSON Lines."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msresearch.players.board_files._claims import (
    MAX_ROWS,
    Claim,
    check_limits,
    claims_in,
    quantity,
)
from msresearch.players.board_files._grid import Grid, read_sections
from msresearch.players.board_files._lines import Row, line_at
from msresearch.players.board_files._notes import is_prose, without_comments
from msresearch.players.board_files._symbols import Symbols, meanings_of, plain_text

_FIELD_HINT = "name the one to read with field= (--field in the command)"
_CELL_OBJECTS = (
    "its cells are objects, and programs differ in what those hold; pick out the mines yourself, "
    "as the recipe 'Cells that are objects' shows"
)
_START = re.compile(r"^[ \t]*+[\[{]", re.M)
_RECORD = re.compile(r'[\s\[]*+\{\s*+"')
# Lists of 0 and 1, alone or below our header. Only these may pass the limits of text.
_MANY = re.compile(r'(\{[^\[]*+(\[[\d, ]*+\], ?)?"boards":)?\s*+\[\s*+\[\s*+\[[\[\]01,\s]*+\}?\s*')
_NOT_SPACE = re.compile(r"\S")
_GRID_NAME = re.compile(r"board|grid|layout|view|field|map|state", re.I)
_SETTINGS = {"", "config", "level", "meta", "metadata", "params", "settings", "size"}
_DEEPEST_FIELD = 4

Record = dict[str, Any]


class Entry(NamedTuple):
    """A JSON value that should be one grid."""

    place: str  # Such as "record 3", for messages.
    value: Any
    claims: Sequence[Claim] = ()


def read_entries(
    text: str, symbols: Symbols, field: str | None
) -> tuple[list[Entry], Record] | None:
    """Give the grids in such JSON, and the record if there is just one; None for other text."""
    values = _json_values(text)
    if len(values) == 1 and _is_list_of_grids(values[0], symbols):
        return [Entry(f"board {at}", value) for at, value in enumerate(values[0])], {}
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    if _is_nested(values) and isinstance(values[0][0], dict):
        raise ValueError(_CELL_OBJECTS)
    if not (values and isinstance(values[0], dict)):
        return None

    field = _grid_field(values[0], symbols) if field is None else field
    entries = []
    for at, record in enumerate(values):
        fields = _fields(record) if isinstance(record, dict) else {}
        if field not in fields:
            raise ValueError(f"record {at} has no field {field!r}; it has {_listed(fields)}")
        value, claims = fields[field], _claims_beside(field, fields)
        if _is_list_of_grids(value, symbols) or (field == "boards" and _is_nested(value)):
            prefix = f"record {at}, " if len(values) > 1 else ""
            entries += [Entry(f"{prefix}board {i}", x, claims) for i, x in enumerate(value)]
        else:
            entries.append(Entry(f"record {at}, field {field!r}", value, claims))
    return entries, values[0] if len(values) == 1 else {}


def grid_of(entry: Entry, symbols: Symbols) -> Grid:
    """Read a JSON value as a grid: a list of rows, or text. A row is a list or packed text."""
    value = entry.value
    if isinstance(value, str):
        check_limits(len(value), value.count("\n"))
        sections = read_sections(plain_text(value).replace("\r\n", "\n"), symbols)
        grids = [grid for blocks in sections for grid in blocks]
        if len(grids) != 1:
            raise ValueError(f"its text holds {len(grids)} grids, not one")
        if len(grids[0].rows) == 1:
            raise ValueError(
                "its text is one row, which could be a whole grid laid flat; "
                "separate the rows with / or line ends, or give a list of rows"
            )
        return grids[0]._replace(claims=[*entry.claims, *grids[0].claims])
    if not (isinstance(value, list) and value and all(isinstance(x, list | str) for x in value)):
        raise ValueError("it is no list of rows")
    check_limits(rows=len(value))
    return Grid([Row(at, _cells(row)) for at, row in enumerate(value, 1)], entry.claims)


def _claims_beside(field: str, fields: Record) -> list[Claim]:
    """Find the size and the mine count that a record states of the grid in one of its fields."""
    claims, owners = [], _SETTINGS | {field.rpartition(".")[0]}
    for path, value in fields.items():
        owner, _, name = path.rpartition(".")
        if owner not in owners or (isinstance(value, list) and len(value) != 2):
            continue
        place, what = f"the field {path!r}", quantity(name)
        if what and re.fullmatch(r"\d{1,18}(\.0)?", str(value)):
            claims.append(Claim(place, what, int(float(value))))
        elif name in ("level", "shape", "size"):
            claims += claims_in(f"size {value}" if isinstance(value, list) else str(value), place)
    return claims


def _cells(row: list[Any] | str) -> list[str]:
    if isinstance(row, str):
        return list(plain_text(row))
    return [plain_text(cell) if isinstance(cell, str) else _spelling(cell) for cell in row]


def _spelling(cell: Any) -> str:
    if isinstance(cell, dict):
        raise ValueError(_CELL_OBJECTS)
    return "[...]" if isinstance(cell, list) else str(cell)


def _json_values(text: str) -> list[Any]:
    """Decode the JSON values below any titles. Give none for text that is not such JSON."""
    if "[" not in text and "{" not in text:
        return []
    is_many = bool(_MANY.fullmatch(text))
    check_limits(len(text), many=is_many)
    text = without_comments(text)
    start = _START.search(text)
    if not start:
        return []
    titles = text[: start.start()].split("\n", MAX_ROWS)
    if not all(is_prose(line) for line in titles if line.strip()):
        return []
    values, position = [], start.end() - 1
    is_record = bool(_RECORD.match(text, position))
    if not is_many:
        check_limits(rows=text.count("\n" if is_record else "["))
    decoder = json.JSONDecoder()
    while True:
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            if not is_record:
                return []  # Python and NumPy write lists that are not JSON.
            line = getattr(error, "lineno", line_at(text, position))
            cause = getattr(error, "msg", "too deep or too long a value")
            raise ValueError(f"line {line}: the JSON is damaged or truncated: {cause}") from None
        values.append(value)
        check_limits(rows=len(values))
        following = _NOT_SPACE.search(text, end)
        if not following:
            return values
        if not is_record:
            return []
        position = following.start()


def _is_nested(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(x, list) and x for x in value)


def _is_list_of_grids(value: Any, symbols: Symbols) -> bool:
    """Tell a list of grids from one grid, by whether the first thing in it is a row or a cell."""
    if not _is_nested(value):
        return False
    first = value[0][0]
    if not isinstance(first, str):
        return isinstance(first, list)
    is_cell = first in symbols or (meanings_of(first, {}) and not first.isdigit())
    is_level = all(isinstance(x, str) and len(x) == len(first) for x in value[0])
    return len(first) > 1 and first.isascii() and is_level and not is_cell


def _fields(record: Record, depth: int = 1) -> Record:
    """Give a record's fields, and those of the records in it as "outer.inner"."""
    fields: Record = {}
    for name, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST_FIELD:
            fields |= {f"{name}.{key}": x for key, x in _fields(value, depth + 1).items()}
        else:
            fields[name] = value
    return fields


def _grid_field(record: Record, symbols: Symbols) -> str:
    """Name the one field that holds a grid."""
    fields = _fields(record)
    if _is_nested(fields.get("boards")):
        return "boards"
    names = [name for name, value in fields.items() if _looks_like_grid(name, value, symbols)]
    if len(names) > 1:
        raise ValueError(f"several fields hold a grid: {_listed(names)}; {_FIELD_HINT}")
    if not names:
        raise ValueError(
            f"no field plainly holds a grid, among {_listed(fields)}; {_FIELD_HINT}. "
            "A list of mine coordinates is no grid: the recipes show how to read one"
        )
    return names[0]


def _looks_like_grid(name: str, value: Any, symbols: Symbols) -> bool:
    """Tell whether a value is rows of mostly cells. A damaged grid counts, so as to be named."""
    is_named = bool(_GRID_NAME.search(name))
    if _is_list_of_grids(value, symbols):
        value = value[0]
    if isinstance(value, str):
        value = re.split(r"[\n/]", value.strip())
        if len(value) < 2 or not (is_named or len(set(map(len, value))) == 1):
            return False
    if not (isinstance(value, list) and value and all(isinstance(x, list | str) for x in value)):
        return False
    cells = [cell for row in value[:100] for cell in _cells(row[:100]) if cell != ","]
    if is_named:
        return bool(cells)
    known = sum(bool(meanings_of(cell, symbols)) for cell in cells)
    return known > 0.75 * len(cells) and not all(map(_is_coordinate, value))


def _is_coordinate(row: list[Any] | str) -> bool:
    return len(row) == 2 and all(type(number) is int and number >= 0 for number in row)


def _listed(names: Any) -> str:
    shown = [repr(name) for name in list(names)[:20]]
    return ", ".join(shown) or "none"
