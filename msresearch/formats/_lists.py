"""Rows in brackets or quotes, as JSON, Python and NumPy write them."""

import json
import re

from msresearch.formats._claims import check_limits
from msresearch.formats._grid import Grid
from msresearch.formats._lines import CUT_SHORT, Row, unquoted
from msresearch.formats._notes import check_alone, line_at
from msresearch.formats._symbols import plain_text

# The bracket before the first row, and not that of a call such as array([[...]]).
_START = re.compile(r"""\[\s*+[\[("']|\(\s*+\((?!\s*+[\[(])|\(\s*+\[(?!\s*+[\[("'])""")
_ROW = re.compile(r"""\s*+(?:[\[(]([^][()]*+)[\])]|["']([^"'\n]*+)["'])\s*+,?""")
_END = re.compile(r"\s*+[\])](?:(?:,\s*+dtype=[\w.<'\"]++)?\))?;?")
_COMMENT = re.compile(r"(?<=[\[,\]]) ++# .*")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})++")  # As JSON writes an emoji.
_WORD = re.compile(r"""' '|" "|\S+""")


def listed_grid(text: str) -> Grid | None:
    """Read the nested list in a text that has no comment lines; None if there is no such list."""
    text = _COMMENT.sub("", text)
    text = _ESCAPES.sub(lambda found: plain_text(json.loads(f'"{found[0]}"')), text)
    start = _START.search(text)
    if not start:
        return None
    rows: list[Row] = []
    line, position = line_at(text, start.start()), start.start() + 1
    while match := _ROW.match(text, position):
        items, packed = match.groups()
        cells = list(packed) if items is None else _cells(items)
        opens = match.start(2 if items is None else 1)
        rows.append(Row(line + text.count("\n", position, opens), "", ",", cells))
        check_limits(rows=len(rows))
        line, position = line + match[0].count("\n"), match.end()
    end = _END.match(text, position)
    if not end and text[position:].lstrip().startswith("..."):
        raise ValueError(f"line {line}: {CUT_SHORT}")
    if not (rows and end):
        raise ValueError(
            f"line {line}: the nested list is truncated, damaged, or deeper than one grid's rows"
        )
    check_alone(text, start.start(), end.end())
    return Grid(rows)


def _cells(items: str) -> list[str]:
    cells = items.strip().removesuffix(",").split(",") if "," in items else _WORD.findall(items)
    return [" " if cell.strip() in ('" "', "' '") else unquoted(cell.strip()) for cell in cells]
