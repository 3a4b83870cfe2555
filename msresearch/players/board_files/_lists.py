"""Nested lists, as JSON, Python and NumPy write them."""

import json
import re

from msresearch.players.board_files._claims import check_limits
from msresearch.players.board_files._grid import Grid
from msresearch.players.board_files._lines import Row, line_at, list_items
from msresearch.players.board_files._notes import claims_around, is_comment
from msresearch.players.board_files._readings import CUT_SHORT
from msresearch.players.board_files._symbols import plain_text

# The bracket before the first row. It is not that of a call such as array([[...]]), nor that of
# one row such as ['*', '.'].
_START = re.compile(
    r"""\[\s*+(?:[\[(]|["'](?!-?\d?\D?["']))|\(\s*+\((?!\s*+[\[(])|\(\s*+\[(?!\s*+[\[("'])"""
)
_ROW = re.compile(r"""\s*+(?:[\[(]([^][()]*+)[\])]|["']([^"'\n]*+)["'])\s*+,?""")
_END = re.compile(r"\s*+[\])](?:(?:,\s*+dtype=[\w.<'\"]++)?\))?;?")
_COMMENT = re.compile(r"(?<=[\[,\]])\s++# .*")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")  # As JSON writes an emoji.


def listed_grid(text: str) -> Grid | None:
    """Read the nested list in a text; None if there is no such list."""
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _ESCAPES.sub(lambda found: plain_text(json.loads(f'"{found[0]}"')), text)
    starts = (found.start() for found in _START.finditer(text))
    start = next((at for at in starts if not is_comment(text[text.rfind("\n", 0, at) + 1 :])), None)
    if start is None:
        return None
    rows: list[Row] = []
    line, position = line_at(text, start), start + 1
    while match := _ROW.match(text, position):
        items, packed = match.groups()
        opens = match.start(2 if items is None else 1)
        cells = list(packed) if items is None else list_items(items)
        rows.append(Row(line + text.count("\n", position, opens), cells))
        check_limits(rows=len(rows))
        line, position = line + match[0].count("\n"), match.end()
    end = _END.match(text, position)
    if not end and text[position:].lstrip().startswith("..."):
        raise ValueError(f"line {line}: {CUT_SHORT}")
    if not (rows and end):
        raise ValueError(
            f"line {line}: the nested list is truncated, damaged, or deeper than one grid's rows"
        )
    return Grid(rows, claims_around(text, start, end.end()))
