"""A player's games and records, for each level and mode."""

import pandas as pd

from msresearch.core._level import Level
from msresearch.players.replays._modes import STANDARD, with_mode
from msresearch.runs._text import Row

# Each record's name, its column in the scores, and whether more of it is better.
RECORDS = [("best_time", "time", False), ("best_bbbv_per_second", "bbbv_per_second", True)]
_OF_ITS_BOARD = ["bbbv", "percentile", "side", "one_in", "one_in_is_bound", "file"]
_OF_A_GAME = ["rows", "cols", "mines", "mode", "won", "time", "bbbv_per_second", *_OF_ITS_BOARD]
_COLUMNS = ["mode", "games", "wins"] + [
    name + ending for name, _, _ in RECORDS for ending in ["", *(f"_{x}" for x in _OF_ITS_BOARD)]
]


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    r"""Sum up the games of each level and mode, with each record beside the rarity of its board.

    Parameters
    ----------
    scores
        A table from `score`, whole or filtered. Boards without a game are left out, and a game
        that is in several rows counts once.

    Returns
    -------
    pandas.DataFrame
        One row per level and mode. Standard games are under their level, such as "30x16/99", and
        others under a name such as "30x16/99 (known board)". The columns are mode, games, wins,
        and the best_time and best_bbbv_per_second of a won game.
        After each record come the bbbv, percentile, side, one_in, one_in_is_bound and file of its
        board, in columns such as best_time_percentile.

    Examples
    --------
    >>> import msresearch as ms
    >>> header = "Width: 3\nHeight: 1\nMines: 1\nBoard:\n0*0\n"
    >>> moves = "0.0 lc (8 8)\n0.0 lr (8 8)\n1.4 lc (40 8)\n1.5 lr (40 8)\n"
    >>> ms.summary(ms.score(header + moves))[["games", "wins", "best_time"]]
           games  wins  best_time
    level
    3x1/1      1     1        1.5
    """
    if not isinstance(scores, pd.DataFrame) or not {"game_id", *_OF_A_GAME} <= set(scores):
        raise TypeError("summary takes a table of scores, as in ms.summary(ms.score(folder))")
    totals = Totals()
    for row in scores.astype(object).where(scores.notna(), None).to_dict("records"):
        totals.add(row)
    levels = totals.by_level()
    return pd.DataFrame(list(levels.values()), pd.Index(list(levels), name="level"), _COLUMNS)


class Totals:
    """The games so far. Of each, it keeps only what a summary needs."""

    def __init__(self) -> None:
        self._games: dict[str, Row] = {}

    def add(self, row: Row) -> None:
        if row["won"] is None:
            return
        copy = self._games.get(row["game_id"])
        # A copy in a format that has no modes must not turn a practice game into a standard one.
        if copy is None or copy["mode"] == STANDARD != row["mode"]:
            self._games[row["game_id"]] = {name: row[name] for name in _OF_A_GAME}

    def by_level(self) -> dict[str, Row]:
        """Give the totals from the smallest level to the largest, with standard games first."""
        totals: dict[str, Row] = {}
        for game in sorted(self._games.values(), key=_place):
            level = Level(rows=game["rows"], cols=game["cols"], mines=game["mines"])
            empty = dict.fromkeys(_COLUMNS) | {"mode": game["mode"], "games": 0, "wins": 0}
            _count(game, totals.setdefault(with_mode(level, game["mode"]), empty))
        return totals


def _place(game: Row) -> tuple[int, int, int, bool, str]:
    cells = game["rows"] * game["cols"]
    return cells, game["mines"], game["cols"], game["mode"] != STANDARD, game["mode"]


def _count(game: Row, total: Row) -> None:
    total["games"] += 1
    if not game["won"]:
        return
    total["wins"] += 1
    for name, column, more_is_better in RECORDS:
        if _beats(game[column], total[name], more_is_better):
            total[name] = game[column]
            total.update({f"{name}_{each}": game[each] for each in _OF_ITS_BOARD})


def _beats(new: float | None, record: float | None, more_is_better: bool) -> bool:
    if new is None or record is None:
        return new is not None
    return new > record if more_is_better else new < record
