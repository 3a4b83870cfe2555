"""Scoring players' boards, and the games that they played on them."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from msresearch.core._boards import Boards, Cell, as_cell
from msresearch.core._level import EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level
from msresearch.core.dealing._ensemble import Ensemble
from msresearch.core.metrics._counts import bbbv, islands, openings
from msresearch.core.metrics._zini import count_zini_8way, zini
from msresearch.players.board_files._symbols import Symbols
from msresearch.players.replays._game import game_of, measures
from msresearch.players.replays._luck import luck_of
from msresearch.players.replays._modes import STANDARD, WITH_LUCK
from msresearch.players.scoring._inputs import Found, OnError, find_boards
from msresearch.runs._text import Row
from msresearch.runs.sampling._rarity import rarity
from msresearch.solver._names import WorkLimitError
from msresearch.solver.deducing._solvable import solvable

RANKING_MINIMUM = {RANKED_BEGINNER: 2, INTERMEDIATE: 30, EXPERT: 100}

# Any standard game has one of these rules, and they make little difference to a board's 3BV.
_USUAL_FIRST_CLICKS = ("none", "safe", "windows")

_PERCENTILES = ["percentile", "percentile_low", "percentile_high"]
_ONE_INS = ["one_in", "one_in_low", "one_in_high"]
_RARITY_COLUMNS = [*_PERCENTILES, "side", *_ONE_INS, "one_in_is_bound", "basis", "ranked"]
_GAME_COUNTS = ["left", "right", "chords", "effective"]
_GAME_NUMBERS = ["time", "solved_bbbv", "bbbv_per_second", *_GAME_COUNTS, "ioe", "stnb"]
_LUCK_NUMBERS = ["guesses", "survival", "needless"]
_GAME_COLUMNS = ["mode", "won", *_GAME_NUMBERS, *_LUCK_NUMBERS, "lost_by", "date", "game_id"]


def score(
    boards: Any,
    *,
    start: Cell | None = None,
    symbols: Symbols | None = None,
    field: str | None = None,
) -> pd.DataFrame:
    """Measure boards and replays, and say how rare each one's 3BV is, in one row per board.

    Parameters
    ----------
    boards
        A board, a batch, a file, a pattern such as ``"*.avf"``, a folder, pasted text, or a list of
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

    A board that is known to be of another kind is not compared with uniform boards: its percentile,
    side, one_in and ranked are empty, and `basis` says why. That holds for a game in any mode but
    "standard", and for a file or a list from `read_boards` that states another placement, a filter,
    no_guess, or the first click "low" or "opening".

    The other columns are empty unless the file is a replay. If its moves are damaged or missing,
    only the mode is given, and a warning names the cause.

    mode, won, time, date
        As in `read_game`. Write ``scores["mode"]``, since ``scores.mode`` is a method of pandas.
    game_id
        A digest of the board and the clicks. Copies of one game share it, in any format.
    solved_bbbv, bbbv_per_second, ioe, stnb
        The 3BV that was cleared, and that per second and per click. STNB is a score of speed
        that compares the three ranked levels.
    left, right, chords, effective
        The clicks of each kind, and those that opened a cell or newly flagged a mine.
    guesses, needless
        The clicks, after the first, that opened a cell which was not proved safe; and those of
        them that were made while another cell was.
    survival
        The exact chance of surviving all of those guesses, a fatal one included.
    lost_by
        Of a lost game: "mistake" (a sure mine), "needless guess", "forced guess" or "first click".
        These four are empty in a mode where the board was known or its mines can change.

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
    table = pd.DataFrame(rows, columns=columns_of(rows))
    numbers = _PERCENTILES + _ONE_INS + _GAME_NUMBERS + _LUCK_NUMBERS
    table[numbers] = table[numbers].apply(pd.to_numeric)
    table["date"] = pd.to_datetime(table["date"])
    return table


def columns_of(rows: Iterable[Row]) -> list[str]:
    """List the columns of some scores. A board's place comes first, and its game last."""
    names = dict.fromkeys(name for row in rows for name in row)
    return sorted(names, key=lambda name: (name not in ("file", "board"), name in _GAME_COLUMNS))


def score_each(
    source: Any, start: Cell | None, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[tuple[Boards, Cell | None, Row]]:
    """Give each board with its start and its row. Hand what cannot be scored to `on_error`."""
    for found in find_boards(source, symbols, field, on_error):
        click = found.start if start is None else start
        row: Row = {"file": found.file}
        if found.number is not None:
            row["board"] = found.number
        game = _score_game(found)
        try:
            row |= _score_board(found.board, click, _other_kind(found.ensemble, game["mode"]))
        except ValueError as error:
            on_error(ValueError(_naming(found, error)) if found.file else error)
            continue
        yield found.board, click, row | game


def _score_game(found: Found) -> Row:
    """Fill those of the game's columns that can be known, and warn of any that cannot."""
    row: Row = dict.fromkeys(_GAME_COLUMNS)
    if found.replay is None:
        return row
    try:
        row["mode"] = found.replay.mode()
        game = game_of(found.replay)
        row |= measures(game) | {"mines": game.level.mines}
        if game.mode in WITH_LUCK:
            row |= luck_of(game)._asdict()
    except WorkLimitError as error:
        warnings.warn(_naming(found, f"its guesses are not counted, as {error}"), stacklevel=4)
    except ValueError as error:
        warnings.warn(_naming(found, f"only the board is scored: {error}"), stacklevel=4)
    return row


def _naming(found: Found, message: object) -> str:
    place = found.file if found.number is None else f"{found.file}, board {found.number}"
    return f"{place}: {message}" if place else str(message)


def _other_kind(ensemble: Ensemble | None, mode: str | None) -> str | None:
    """Say why a board cannot be taken for a uniform one, if a reason is known."""
    if mode not in (None, STANDARD):
        return f'its mode is "{mode}"'
    if ensemble is None:
        return None
    first_click = ensemble.first_click if ensemble.first_click in _USUAL_FIRST_CLICKS else "none"
    usual = Ensemble(ensemble.level, first_click=first_click, start=ensemble.start)
    return None if ensemble == usual else f"it was dealt as {ensemble}"


def _score_board(board: Boards, start: Cell | None, other_kind: str | None) -> Row:
    rows, cols = board.shape
    level = Level(rows=rows, cols=cols, mines=int(board.sum()))
    row: Row = {"rows": rows, "cols": cols, "mines": level.mines}
    for metric in bbbv, openings, islands, zini:
        row[metric.__name__] = metric(board)
    row["zini:8way"] = int(count_zini_8way(board[None])[0])
    row |= dict.fromkeys(_RARITY_COLUMNS)
    if other_kind:
        row["basis"] = f"not compared with uniform boards, since {other_kind}"
    else:
        row |= rarity(level, row["bbbv"])
        if level in RANKING_MINIMUM:
            row["ranked"] = row["bbbv"] >= RANKING_MINIMUM[level]
    if start is not None:
        lost = bool(board[as_cell(start, board.shape)])
        row |= {"needs_guess": None, "start_is_mine": lost}
        with contextlib.suppress(WorkLimitError):
            row["needs_guess"] = None if lost else not solvable(board, start)
    return row
