"""The reader of grids: where each starts and ends among the lines of a text."""

import itertools
import warnings
from dataclasses import dataclass, field

from msresearch.formats._axes import without_axes, without_lone_axis
from msresearch.formats._lines import Role, Row, rows_of
from msresearch.formats._notes import check_notes, has_cells, mark_notes
from msresearch.formats._symbols import Symbols


@dataclass
class Grid:
    """Rows of cells that have no meaning yet, and what stood around them."""

    rows: list[Row]
    notes: list[Row] = field(default_factory=list)  # The titles and comments above.
    empty: list[Row] = field(default_factory=list)  # The empty lines above, within and below.
    gaps: list[int] = field(default_factory=list)  # The rows that have a stray line above.


def read_grids(text: str, symbols: Symbols) -> list[Grid]:
    """Find the grids among titles, comments, labels and empty lines."""
    lines = without_axes(rows_of(text, symbols), symbols)
    mark_notes(lines, symbols)
    sections = _sections(lines)
    grids = []
    for at, (above, body) in enumerate(sections):
        blocks = _blocks(body)
        if not blocks:
            continue
        below, next_body = sections[at + 1] if at + 1 < len(sections) else ([], [])
        if above and _has_rows(next_body) and not has_cells(below[0], blocks[-1].rows[-1]):
            below = []  # Each grid has its own title, and those notes head the next.
        blocks[0].notes = above
        for grid in blocks:
            _trim(grid, symbols)
            notes_below = below if grid is blocks[-1] else []
            check_notes(_only_notes(grid.notes), grid.rows, _only_notes(notes_below))
        grids += blocks
    return grids


def joined(grids: list[Grid]) -> Grid:
    """Make one grid of blocks that only stray lines part."""
    whole = Grid([], grids[0].notes)
    for grid in grids:
        if whole.rows:
            whole.gaps.append(len(whole.rows))
        whole.gaps += [len(whole.rows) + gap for gap in grid.gaps]
        whole.rows += grid.rows
        whole.empty += grid.empty
    return whole


def warn_of_gaps(grid: Grid) -> None:
    """Say that a line between two rows was left out."""
    if grid.gaps:
        line = grid.rows[grid.gaps[0]].line - 1
        doubt = "an empty row or a comment is left out, to make one grid"
        warnings.warn(f"line {line}: {doubt}", stacklevel=1)


def _has_rows(lines: list[Row]) -> bool:
    return any(line.role is Role.ROW for line in lines)


def _only_notes(lines: list[Row]) -> list[Row]:
    return [line for line in lines if line.role is Role.NOTE]


def _sections(lines: list[Row]) -> list[tuple[list[Row], list[Row]]]:
    """Pair each run of notes with the rows and empty lines below it."""
    sections = []
    notes: list[Row] = []
    body: list[Row] = []
    for line in lines:
        if line.role in (Role.ROW, Role.EMPTY):
            body.append(line)
            continue
        if _has_rows(body):
            sections.append((notes, body))
            notes = []
        notes.append(line)
        body = []
    return [*sections, (notes, body)]


def _blocks(body: list[Row]) -> list[Grid]:
    """Part rows at empty lines, unless every row has one or the blocks look like one grid."""
    places = [at for at, line in enumerate(body) if line.role is Role.ROW]
    if not places:
        return []
    spacing = min((lower - upper for upper, lower in itertools.pairwise(places)), default=1)
    blocks = [Grid([body[places[0]]], empty=body[: places[0]])]
    for upper, lower in itertools.pairwise(places):
        between = body[upper + 1 : lower]
        blocks[-1].empty += between
        if lower - upper > spacing:
            blocks.append(Grid([], empty=between))
        blocks[-1].rows.append(body[lower])
    blocks[-1].empty += body[places[-1] + 1 :]

    heights = {len(block.rows) for block in blocks}
    widths = {len(block.rows[-1].cells) for block in blocks}
    return [joined(blocks)] if len(heights) > 1 and len(widths) == 1 else blocks


def _trim(grid: Grid, symbols: Symbols) -> None:
    """Leave only the cells in a grid's rows: no margin, and no labels."""
    rows = grid.rows
    if any(not row.separator and len(row.cells) > 1 for row in rows):
        for row in rows:  # Among packed rows, -1 is two cells.
            if len(row.cells) == 1 and row.cells[0] not in symbols:
                row.cells = list(row.cells[0])
    if " " in symbols:  # An editor may have cut the blanks that end a row.
        width = max(len(row.cells) for row in rows)
        for row in rows:
            row.cells += [" "] * (width - len(row.cells))
    if grid.notes and grid.notes[-1].role is Role.AXIS:
        for row in rows:
            if row.text:
                raise ValueError(f"line {row.line}: this row lacks its label, or its cells")
        return

    margin = min(_empty_cells_before(row) for row in rows)  # Of a spreadsheet.
    for row in rows:
        del row.cells[:margin]
    grid.rows = without_lone_axis(rows, bool(grid.notes), symbols)
    dropped = len(rows) - len(grid.rows)
    grid.gaps = [gap - dropped for gap in grid.gaps if gap > dropped]


def _empty_cells_before(row: Row) -> int:
    return next((at for at, cell in enumerate(row.cells) if cell), 0)
