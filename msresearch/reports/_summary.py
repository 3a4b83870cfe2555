"""A player's games and records, level by level."""

import pandas as pd

from msresearch._level import Level
from msresearch._text import Row

# Each record's name, its column in the scores, and whether more of it is better.
RECORDS = [("best_time", "time", False), ("best_bbbv_per_second", "bbbv_per_second", True)]
_OF_ITS_BOARD = ["bbbv", "percentile", "side", "one_in", "one_in_is_bound", "file"]
_COLUMNS = ["games", "wins"] + [
    name + ending for name, _, _ in RECORDS for ending in ["", *(f"_{x}" for x in _OF_ITS_BOARD)]
]


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    r"""Sum up the games of each level, with each record beside the rarity of its board.

    Parameters
    ----------
    scores
        A table from `score`, whole or filtered. Boards without a game are left out.

    Returns
    -------
    pandas.DataFrame
        One row per level: games, wins, and the best_time and best_bbbv_per_second of a won game.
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
    if not isinstance(scores, pd.DataFrame) or "won" not in scores:
        raise TypeError("summary takes a table of scores, as in ms.summary(ms.score(folder))")
    totals = Totals()
    for row in scores.astype(object).where(scores.notna(), None).to_dict("records"):
        totals.add(row)
    levels = totals.by_level()
    return pd.DataFrame(list(levels.values()), pd.Index(list(levels), name="level"), _COLUMNS)


class Totals:
    """The summary so far. It keeps no row but those of the records."""

    def __init__(self) -> None:
        self._levels: dict[Level, Row] = {}

    def add(self, row: Row) -> None:
        if row["won"] is None:
            return
        level = Level(rows=row["rows"], cols=row["cols"], mines=row["mines"])
        total = self._levels.setdefault(level, dict.fromkeys(_COLUMNS) | {"games": 0, "wins": 0})
        total["games"] += 1
        if not row["won"]:
            return
        total["wins"] += 1
        for name, column, more_is_better in RECORDS:
            if _beats(row[column], total[name], more_is_better):
                total[name] = row[column]
                total.update({f"{name}_{each}": row[each] for each in _OF_ITS_BOARD})

    def by_level(self) -> dict[str, Row]:
        """Give each level's totals, from the smallest level to the largest."""
        levels = sorted(self._levels, key=lambda level: (level.cells, level.mines, level.cols))
        return {str(level): self._levels[level] for level in levels}


def _beats(new: float | None, record: float | None, more_is_better: bool) -> bool:
    if new is None or record is None:
        return new is not None
    return new > record if more_is_better else new < record
