"""Scoring players' boards."""

from __future__ import annotations

import contextlib
import glob
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from msresearch._boards import Boards, Cell, as_boards, as_cell, stacked
from msresearch._level import EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level
from msresearch._text import Row
from msresearch.formats._claims import MAX_BYTES
from msresearch.formats._read import SUFFIXES, parse_board, read_board
from msresearch.metrics._counts import bbbv, islands, openings
from msresearch.metrics._zini import zini
from msresearch.reports._rarity import rarity
from msresearch.solver._names import WorkLimitError
from msresearch.solver._outcomes import solvable

RANKING_MINIMUM = {RANKED_BEGINNER: 2, INTERMEDIATE: 30, EXPERT: 100}

OnError = Callable[[Exception], None]


def score(boards: Any, *, start: Cell | None = None) -> pd.DataFrame:
    """Measure boards, and say how rare each one's 3BV is, in one row per board.

    Parameters
    ----------
    boards
        A board, a batch, a file, a pattern such as "*.avf", a folder, pasted text, or a list of
        those. One that cannot be scored is named in a warning; if none can be, the error is raised.
    start
        A first click. It adds `start_is_mine`, and `needs_guess`, which is None if the game is
        lost at once, or past the solver's work limit.

    Returns
    -------
    The columns file, rows, cols, mines, bbbv, openings, islands, zini, and:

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
    rows = [row for _, row in score_each(boards, start, errors.append)]
    if not rows:
        raise errors[0] if errors else ValueError("there are no boards to score")
    for error in errors:
        warnings.warn(f"not scored: {error}", stacklevel=2)
    return pd.DataFrame(rows)


def score_each(source: Any, start: Cell | None, on_error: OnError) -> Iterator[tuple[Boards, Row]]:
    """Give each board with its row, and hand what cannot be scored to `on_error`."""
    for name, board in _read(source, on_error):
        try:
            yield board, {"file": name, **_score(board, start)}
        except ValueError as error:
            on_error(ValueError(f"{name}: {error}") if name else error)


def _read(source: Any, on_error: OnError) -> Iterator[tuple[str, Boards]]:
    if isinstance(source, Iterator) or (isinstance(source, list | tuple) and not _is_grid(source)):
        for each in source:
            yield from _read(each, on_error)
    elif isinstance(source, str) and ("\n" in source or "://" in source):
        yield from _named("", parse_board, source, on_error)
    elif isinstance(source, str | os.PathLike):
        for name in _files(os.fspath(source), on_error):
            yield from _named(name, _read_file, name, on_error)
    else:
        yield from _named("", as_boards, source, on_error)


def _named(
    name: str, read: Callable[[Any], Boards], source: Any, on_error: OnError
) -> list[tuple[str, Boards]]:
    try:
        return [(name, board) for board in stacked(read(source))]
    except (ValueError, OSError) as error:
        on_error(error)
        return []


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


def _read_file(name: str) -> Boards:
    if name != "-":
        return read_board(name)
    try:
        return parse_board(sys.stdin.buffer.read(MAX_BYTES + 1))
    except ValueError as error:
        raise ValueError(f"standard input: {error}") from None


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
    return row
