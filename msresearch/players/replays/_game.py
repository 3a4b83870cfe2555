"""A played game, and the measures that players quote."""

from __future__ import annotations

import datetime
import functools
import hashlib
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from msresearch.core._boards import Boards
from msresearch.core._level import BEGINNER, EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level
from msresearch.core.metrics._counts import bbbv, clues
from msresearch.players.replays._events import Action, Recording, Replay
from msresearch.players.replays._field import Field
from msresearch.players.replays._modes import ADDING_MINES, RECURSIVE, with_mode
from msresearch.players.replays._mouse import Click, Mouse
from msresearch.runs._text import Row

MAX_CELLS = 256 * 256  # The most that a binary replay can hold.

_STNB_FACTORS = {RANKED_BEGINNER: 36, INTERMEDIATE: 162, EXPERT: 435}


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """A played game, as `read_game` gives it. `score` measures it.

    Attributes
    ----------
    board
        A bool array (rows, cols), true on mines.
    mode
        "standard" for an ordinary game, or else a name such as "known board" or "no-guess".
    won, lost
        Both are false if the game was left unfinished.
    time
        Seconds from the click that opened the first cell to the one that ended the game, or for an
        unfinished game to the last movement of the mouse.
    date
        When it was played, or None. It is the player's local time, but UTC from RMV and EVF files.
    """

    board: Boards
    mode: str
    won: bool
    lost: bool
    time: float
    date: datetime.datetime | None
    _clicks: list[Click]
    _start: int

    @functools.cached_property
    def clicks(self) -> pd.DataFrame:
        """Each click's time, row, col, kind ("left", "right" or "chord"), and effective.

        A click before the start has a time of 0 or less, and one off the board has a row or a
        column outside it.
        """
        rows = [
            ((click.time - self._start) / 1000, *click.cell, click.kind, click.is_effective)
            for click in self._clicks
        ]
        return pd.DataFrame(rows, columns=["time", "row", "col", "kind", "effective"])

    @property
    def level(self) -> Level:
        """The size of the board, and its number of mines before the program added any."""
        rows, cols = self.board.shape
        mines = int(self.board.sum())
        if self.lost and self.mode in ADDING_MINES:
            # A file does not tell an added mine from a dealt one, but only the last click adds any.
            hit = sum(int(self.board[cell]) for cell in self._clicks[-1].opening.chosen)
            for level in RANKED_BEGINNER, BEGINNER, INTERMEDIATE, EXPERT:
                if level.shape == (rows, cols) and mines - hit <= level.mines <= mines:
                    return level
        return Level(rows=rows, cols=cols, mines=mines)

    def __repr__(self) -> str:
        outcome = "won" if self.won else "lost" if self.lost else "unfinished"
        played = with_mode(self.level, self.mode)
        return f"Game({played}, {outcome}, {self.time:.10g} s, {len(self._clicks)} clicks)"


def game_of(replay: Replay) -> Game:
    """Read a replay's moves, and play them on its board."""
    try:
        return _play(replay.board, replay.mode(), replay.moves())
    except ValueError as error:
        raise ValueError(f"the game cannot be read, since {error}") from None


def _play(board: Boards, mode: str, recording: Recording) -> Game:
    """Play a recording's events on its board, until the game or the events end."""
    if board.size > MAX_CELLS:
        raise ValueError(f"its board is too large: the limit for a game is {MAX_CELLS:,} cells")
    events, state = recording.events, Field(board)
    mouse, start = Mouse(state, recording.has_marks, recording.counts_left_off_board), None
    for event in events[events[:, 1] != Action.MOVE]:
        time, action, row, col = event.tolist()
        mouse.handle(time, action, (row, col))
        if start is None and state.has_started:
            start = time
        if state.is_won or state.is_lost:
            break
    if start is None:
        raise ValueError("it has no move that opens a cell")

    is_over = state.is_won or state.is_lost
    duration = max((time if is_over else int(events[-1, 0])) - start, 0)
    if mode in RECURSIVE and not state.is_won and any(x.kind == "right" for x in mouse.clicks):
        raise ValueError(f"we cannot follow the cells that the program opens in the mode {mode!r}")
    holds = {"won": state.is_won, "lost": state.is_lost, "not won": not state.is_won}
    for stated in recording.results:
        if not holds[stated]:
            raise ValueError(f"it says that the game was {stated}, but its moves do not end so")
    if not is_over and duration < recording.least_time:
        raise ValueError("it is truncated: its moves stop before its game does")
    seconds = duration / 1000
    return Game(
        board, mode, state.is_won, state.is_lost, seconds, recording.date, mouse.clicks, start
    )


def measures(game: Game) -> Row:
    """Give the columns of `score` that need no solver. A rate is None for a game of no length."""
    total = int(bbbv(game.board))
    solved = total if game.won else _solved_bbbv(game)
    kinds = Counter(click.kind for click in game._clicks)
    stnb = None
    if game.time and (factor := _STNB_FACTORS.get(game.level)):
        stnb = factor * solved / game.time**1.7 * math.sqrt(solved / total)
    return {
        "game_id": _game_id(game),
        "won": game.won,
        "time": game.time,
        "solved_bbbv": solved,
        "bbbv_per_second": solved / game.time if game.time else None,
        "left": kinds["left"],
        "right": kinds["right"],
        "chords": kinds["chord"],
        "effective": sum(click.is_effective for click in game._clicks),
        "ioe": solved / len(game._clicks),
        "stnb": stnb,
        "date": game.date,
    }


def _game_id(game: Game) -> str:
    """Digest what every format keeps alike: the board, and the clicks on it from the start.

    Times are cut to hundredths of a second, which is all that some formats hold.
    """
    rows, cols = game.board.shape
    first = next(at for at, click in enumerate(game._clicks) if click.opening.chosen)
    clicks = [
        ((time - game._start) // 10, row, col, kind)
        for time, (row, col), kind, _, _ in game._clicks[first:]
        if 0 <= row < rows and 0 <= col < cols
    ]
    played = repr((rows, cols, round(1000 * game.time) // 10, clicks)).encode()
    digest = hashlib.sha256(game.board.tobytes() + played).hexdigest()
    return f"g{digest[:16]}"  # The letter keeps a spreadsheet from reading it as a number.


def _solved_bbbv(game: Game) -> int:
    """Count the openings whose zeros are all open, and the open cells that no opening reveals."""
    is_open = np.zeros_like(game.board)
    for click in game._clicks:
        for cell in click.opening.shown:
            is_open[cell] = True
    zeros, block = clues(game.board) == 0, np.ones((3, 3), bool)
    labels, openings = scipy.ndimage.label(zeros, block)
    unfinished = np.unique(labels[zeros & ~is_open])
    isolated = is_open & ~scipy.ndimage.binary_dilation(zeros, block)
    return int(openings - len(unfinished) + isolated.sum())
