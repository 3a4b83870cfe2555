"""Scoring players' boards."""

from __future__ import annotations

import contextlib
import glob
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from msresearch._boards import Boards, Cell, as_boards, as_cell, stacked
from msresearch._level import EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level
from msresearch._text import Row
from msresearch.formats._claims import BoardList
from msresearch.formats._codes import TATHAM
from msresearch.formats._read import SUFFIXES, parse_boards, read_boards
from msresearch.formats._symbols import Symbols
from msresearch.metrics._counts import bbbv, islands, openings
from msresearch.metrics._zini import count_zini_8way, zini
from msresearch.reports._rarity import rarity
from msresearch.solver._names import WorkLimitError
from msresearch.solver.deducing._solvable import solvable

RANKING_MINIMUM = {RANKED_BEGINNER: 2, INTERMEDIATE: 30, EXPERT: 100}

OnError = Callable[[Exception], None]


def score(
    boards: Any,
    *,
    start: Cell | None = None,
    symbols: Symbols | None = None,
    field: str | None = None,
) -> pd.DataFrame:
    """Measure boards, and say how rare each one's 3BV is, in one row per board.

    Parameters
    ----------
    boards
        A board, a batch, a file, a pattern such as "*.avf", a folder, pasted text, or a list of
        those. One that cannot be scored is named in a warning; if none can be, the error is raised.
    start
        A first click. It adds `start_is_mine`, and `needs_guess`, which is None if the game is
        lost at once, or past the solver's work limit. By default it is any that a file states.
    symbols
        What some symbols of a text mean, as in `read_boards`.
    field
        The field of JSON records that holds the grid, as in `read_boards`.

    Returns
    -------
    The columns file, rows, cols, mines, bbbv, openings, islands, zini, zini:8way, and:

    board
        Its index, counted from any offset that its file states, if the file holds several.
    percentile
        The percentage of the level's uniform boards with at most this 3BV.
    side, one_in
        One board in so many is this "low" or lower, or this "high" or higher. Where
        `one_in_is_bound`, the board is past the data and is rarer than that.
    basis
        What those rest on. Columns that end in _low and _high give their 95% intervals.
    ranked
        Whether the 3BV meets the rankings' minimum; None for a level that is not ranked,
        such as the 9x9 Beginner.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.score([[0, 0, 1, 0]])[["mines", "bbbv", "zini"]]
       mines  bbbv  zini
    0      1     2     2
    """
    errors: list[Exception] = []
    rows = [row for _, _, row in score_each(boards, start, symbols, field, errors.append)]
    if not rows:
        raise errors[0] if errors else ValueError("there are no boards to score")
    for error in errors:
        warnings.warn(f"not scored: {error}", stacklevel=2)
    return pd.DataFrame(rows)


def score_each(
    source: Any, start: Cell | None, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[tuple[Boards, Cell | None, Row]]:
    """Give each board with its start and its row. Hand what cannot be scored to `on_error`."""
    for name, boards in _read(source, symbols, field, on_error):
        started = zip(boards, boards.starts, strict=True)
        for index, (board, stated) in enumerate(started, boards.offset):
            try:
                row = {"file": name, **_score(board, click := stated if start is None else start)}
                yield board, click, row | ({"board": index} if name and len(boards) > 1 else {})
            except ValueError as error:
                on_error(ValueError(f"{name}: {error}") if name else error)


def _read(
    source: Any, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[tuple[str, BoardList]]:
    try:
        if isinstance(source, BoardList):
            yield "", source
        elif isinstance(source, Iterator) or (
            isinstance(source, list | tuple) and not _is_grid(source)
        ):
            for each in source:
                yield from _read(each, symbols, field, on_error)
        elif isinstance(source, str) and _is_pasted(source):
            yield "", parse_boards(source, symbols, field)
        elif not isinstance(source, str | os.PathLike):
            yield "", BoardList(stacked(as_boards(source)))
        elif (names := _files(os.fspath(source), on_error)) != [os.fspath(source)]:
            yield from _read(iter(map(Path, names)), symbols, field, on_error)
        else:
            yield names[0], read_boards(names[0], symbols, field)
    except (ValueError, OSError) as error:
        on_error(error)


def _is_pasted(text: str) -> bool:
    return (
        "\n" in text or "://" in text or bool(TATHAM.fullmatch(text) and not os.path.exists(text))
    )


def _is_grid(items: Any) -> bool:
    """Tell a board's own rows from a list of boards or files."""
    first = items[0] if len(items) else ()
    if isinstance(first, list | tuple):
        return bool(items) and not (first and hasattr(first[0], "__len__"))
    return not isinstance(first, str | os.PathLike) and getattr(first, "ndim", 0) < 2


def _files(name: str, on_error: OnError) -> list[str]:
    if not os.path.lexists(name) and (
        matches := sorted(glob.glob(name))
    ):  # Windows leaves * to us.
        return [file for match in matches for file in _files(match, on_error)]
    if name == "-" or not os.path.isdir(name):
        return [name]
    found = [
        str(path)
        for path in sorted(Path(name).rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(name).parts)
    ]
    if not found:
        on_error(
            ValueError(f"{name}: the folder has no board files ({', '.join(sorted(SUFFIXES))})")
        )
    return found


def _score(board: Boards, start: Cell | None) -> Row:
    rows, cols = board.shape
    level = Level(rows=rows, cols=cols, mines=int(board.sum()))
    row: Row = {"rows": rows, "cols": cols, "mines": level.mines}
    for metric in bbbv, openings, islands, zini:
        row[metric.__name__] = metric(board)
    row |= rarity(level, row["bbbv"])
    minimum = RANKING_MINIMUM.get(level)
    row["ranked"] = None if minimum is None else row["bbbv"] >= minimum
    if start is not None:
        lost = bool(board[as_cell(start, board.shape)])
        row |= {"needs_guess": None, "start_is_mine": lost}
        with contextlib.suppress(WorkLimitError):
            row["needs_guess"] = None if lost else not solvable(board, start)
    return row | {"zini:8way": int(count_zini_8way(board[None])[0])}
