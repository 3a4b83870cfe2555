"""The names of levels, and their usual first clicks."""

import msresearch as ms

LevelLike = ms.Level | str

# Each standard level's name in the register's ids, and for a reader.
_NAMES = {
    "8x8/10": ("beginner8", "Beginner 8x8"),
    "9x9/10": ("beginner", "Beginner 9x9"),
    "16x16/40": ("intermediate", "Intermediate"),
    "30x16/99": ("expert", "Expert"),
}


def level_of(level: LevelLike) -> ms.Level:
    """Read a name such as "expert", or WIDTHxHEIGHT/MINES."""
    return ms.Ensemble(level).level


def name_of(level: LevelLike) -> str:
    """Give a level's name for a reader."""
    text = str(level_of(level))
    return _NAMES[text][1] if text in _NAMES else text


def id_of(level: LevelLike) -> str:
    """Give a level's name in the register's ids."""
    text = str(level_of(level))
    return _NAMES[text][0] if text in _NAMES else text


def square(side: int, density: float) -> ms.Level:
    """Give the square level whose number of mines is nearest to a density."""
    return ms.Level(rows=side, cols=side, mines=round(density * side * side))


def lattice(side: int, density: float) -> ms.Ensemble:
    """Give a square piece of the infinite lattice, on which each cell is a mine independently."""
    return ms.Ensemble(square(side, density), placement=ms.Independent())


def start_of(level: LevelLike, rule: str) -> ms.Ensemble:
    """Give the games from a safe corner, or from an opening where published tables put it."""
    if rule == "safe":
        return ms.Ensemble(level, first_click="safe", start=(0, 0))
    if id_of(level) == "intermediate":
        start = 3, 2
    elif min(level_of(level).shape) > 9:
        start = 3, 3
    else:
        start = 2, 2
    return ms.Ensemble(level, first_click=rule, start=start)


def start_in_words(ensemble: ms.Ensemble) -> str:
    """Name the first click of `start_of`, to follow the word "from"."""
    if ensemble.first_click == "safe":
        return "a safe corner"
    return f"an opening at {ensemble.start}"


def start_id(ensemble: ms.Ensemble) -> str:
    """Give the last part of a game's id in the register.

    Published tables open Intermediate at two different cells. So its ids name the cell, as
    "opening_3_2" does.
    """
    if ensemble.first_click == "opening" and id_of(ensemble.level) == "intermediate":
        row, col = ensemble.start
        return f"opening_{row}_{col}"
    return ensemble.first_click
