"""Where each grid starts and ends among the lines of a text."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from msresearch.players.board_files._claims import SIZE, Claim, check_limits, claims_in
from msresearch.players.board_files._labels import has_index, is_header, without_labels
from msresearch.players.board_files._lines import Row, split_row
from msresearch.players.board_files._notes import (
    TITLE_HINT,
    check_notes,
    is_comment,
    is_note,
    is_prose,
)
from msresearch.players.board_files._symbols import Symbols

_NUMBERS = re.compile(r"\s*+[1-9]\d{0,3}([\s,;]++[1-9]\d{0,3}([\s,;]++\d{1,8})?)?[\s,;]*")


class Grid(NamedTuple):
    """Rows of cells that have no meaning yet, and what stood around them."""

    rows: list[Row]
    claims: Sequence[Claim] = ()
    lines: Sequence[Row] = ()  # The rows as they were written, and the empty lines among them.
    title: str = ""  # The note right above.

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0].cells)


def read_sections(text: str, symbols: Symbols) -> list[list[Grid]]:
    """Give the grids under each title. There are several if empty lines separate its rows."""
    lines = _lines_of(text, symbols)
    rows = [line for line in lines if line.cells and not line.is_note]
    if _starts_with_a_size(rows):
        return [[grid] for grid in _sized_grids(rows, symbols)]

    sections: list[tuple[list[Row], list[Row]]] = []
    notes: list[Row] = []
    for are_notes, group in itertools.groupby(lines, lambda line: line.is_note):
        run = list(group)
        if are_notes:
            notes += run
        elif any(line.cells for line in run):
            sections.append((notes, run))
            notes = []
    _check_notes_of(sections, footer=notes)
    return [_blocks(titles, body, symbols) for titles, body in sections]


def joined(blocks: list[Grid], symbols: Symbols) -> Grid:
    """Make one grid of blocks that empty lines separate."""
    lines = [line for block in blocks for line in block.lines]
    return _grid(lines, symbols)._replace(claims=blocks[0].claims, title=blocks[0].title)


def _lines_of(text: str, symbols: Symbols) -> list[Row]:
    """Split text at its line ends and at slashes between rows, and mark the notes."""
    lines: list[Row] = []
    is_one_line = "\n" not in text.strip()
    for number, line in enumerate(text.split("\n"), 1):
        parts = [line]
        if "/" in line and "/" not in symbols and (is_one_line or not is_prose(line)):
            check_limits(rows=len(lines) + line.count("/"))
            parts = line.split(" / " if line.count(" / ") == line.count("/") else "/")
            if lines[1:] and lines[-2].line == number - 1:  # Each such line is a grid of its own.
                parts.insert(0, "")
        lines += [split_row(number, part, symbols) for part in parts]
    lines = [line._replace(is_note=True) if is_note(line, symbols) else line for line in lines]

    # In 9x9x10 and 1x2x1 alike, x could be a cell. It is one if the line has the shape of a row.
    shapes = {line.shape for line in lines if line.cells and not is_prose(line.text)}
    for at, row in enumerate(lines):
        size = SIZE.fullmatch(row.text.strip(" \t,;")) if shapes else None
        states_shape = size and int(size[1]) == len(row.cells) and int(size[2]) < len(lines)
        if size and (states_shape or row.shape not in shapes):
            lines[at] = row._replace(is_note=True)
    return lines


def _check_notes_of(sections: list[tuple[list[Row], list[Row]]], footer: list[Row]) -> None:
    """Refuse any note that may be a row, or that may stand within one grid."""
    following = [notes for notes, _ in sections[1:]] + [footer]
    for (above, body), below in zip(sections, following, strict=False):
        rows = [line for line in body if line.cells]
        check_notes(above + below, rows)
        if below is footer:
            if footer and footer[0].line == rows[-1].line + 1 and not is_comment(footer[0].text):
                raise ValueError(
                    f"line {footer[0].line}: this could be a damaged row; {TITLE_HINT}"
                )
        elif not above:
            raise ValueError(
                f"line {below[0].line}: this stands between rows; remove it, or if they are two "
                "grids, give the first a title too"
            )


def _blocks(notes: list[Row], body: list[Row], symbols: Symbols) -> list[Grid]:
    """Cut at empty lines, unless every row has one or the labels show that the grid goes on."""
    places = [at for at, line in enumerate(body) if line.cells]
    rows = [body[at] for at in places]
    steps = [step for step in itertools.pairwise(places) if not is_header(body[step[0]])]
    spacing = min((lower - upper for upper, lower in steps), default=1)
    cuts = [(upper + 1, lower) for upper, lower in steps if lower - upper > spacing]
    if has_index(rows[1:] if is_header(rows[0]) else rows):
        cuts = []
    # Each block keeps the empty lines on both of its sides.
    starts, stops = [0, *(cut[0] for cut in cuts)], [*(cut[1] for cut in cuts), len(body)]
    blocks = [_grid(body[start:stop], symbols) for start, stop in zip(starts, stops, strict=True)]
    claims = [claim for note in notes for claim in claims_in(note.text, f"line {note.line}")]
    title = notes[-1].text.strip() if notes else ""
    return [block._replace(claims=claims, title=title) for block in blocks]


def _grid(lines: list[Row], symbols: Symbols) -> Grid:
    """Leave only the cells of some lines: no margin of a spreadsheet, and no labels."""
    rows = [line for line in lines if line.cells]
    if " " in symbols:  # An editor may have cut the blanks that end a row.
        width = max(len(row.cells) for row in rows)
        rows = [row._replace(cells=row.cells + [" "] * (width - len(row.cells))) for row in rows]
    if margin := min(_empty_cells_before(row) for row in rows):
        rows = [row._replace(cells=row.cells[margin:]) for row in rows]
    return Grid(without_labels(rows, symbols), lines=lines)


def _empty_cells_before(row: Row) -> int:
    return next((at for at, cell in enumerate(row.cells) if cell), 0)


def _numbers_in(row: Row) -> list[int]:
    """Read a line that could state a size: SIDE, ROWS COLS or ROWS COLS MINES."""
    if not _NUMBERS.fullmatch(row.text) or is_header(row):
        return []
    return [int(number) for number in re.findall(r"\d+", row.text)]


def _starts_with_a_size(rows: list[Row]) -> bool:
    is_size = len(rows) > 1 and bool(_numbers_in(rows[0])) and rows[0].shape != rows[1].shape
    return is_size or _starts_with_a_count(rows)


def _starts_with_a_count(rows: list[Row]) -> bool:
    if len(rows) < 3 or len(_numbers_in(rows[0])) != 1:
        return False
    return bool(_numbers_in(rows[1])) and rows[1].shape != rows[2].shape


def _sized_grids(rows: list[Row], symbols: Symbols) -> list[Grid]:
    """Read grids that each have their size above them, as programming exercises do."""
    count = _numbers_in(rows[0])[0] if _starts_with_a_count(rows) else None
    grids, at = [], 0 if count is None else 1
    while at < len(rows) and not (at == len(rows) - 1 and rows[at].text.split() == ["0", "0"]):
        place, numbers = f"line {rows[at].line}", _numbers_in(rows[at])
        if not numbers or at == len(rows) - 1:
            raise ValueError(
                f"{place}: expected a size, ROWS COLS, and its grid; or 0 0 at the end"
            )
        height, width = numbers[:2] if len(numbers) > 1 else numbers * 2
        if len(rows[at + 1].cells) == height:  # Some write the width first.
            height, width = width, height
        claims = [Claim(place, "rows", height), Claim(place, "columns", width)]
        claims += [Claim(place, "mines", mines) for mines in numbers[2:]]
        grids.append(_grid(rows[at + 1 : at + 1 + height], symbols)._replace(claims=claims))
        at += 1 + height
    if count not in (None, len(grids)):
        raise ValueError(
            f"line {rows[0].line}: this counts {count} grids, but {len(grids)} follow; "
            "the file is truncated, or the count needs correcting"
        )
    return grids
