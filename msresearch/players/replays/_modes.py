"""The modes in which a game can be played, under one name in every format."""

from msresearch.core._level import Level

STANDARD = "standard"

# In the order of their codes in EVF and RMV.
_NAMES = [
    STANDARD,
    "known board",
    "cheat",
    "density",
    "Windows 7",
    "no-guess",
    "strong no-guess",
    "weak no-guess",
    "quasi no-guess",
    "strong guessable",
    "weak guessable",
    "recursive chords",
    "recursive flags",
    "recursive chords and flags",
    "no-guess with recursive chords",
    "no-guess with recursive flags",
    "no-guess with recursive chords and flags",
]
COMMON_CODES = dict(enumerate(_NAMES))

# The mines stay where they were dealt, and the player learns only what the clicks show.
WITH_LUCK = frozenset({STANDARD, "density", "Windows 7", "no-guess"})
# The program ends the game by adding a mine under a guess.
ADDING_MINES = frozenset({"strong no-guess", "weak no-guess"})
# The program goes on to open more cells after a chord or a flag.
RECURSIVE = frozenset(name for name in _NAMES if "recursive" in name)


def unknown_mode(stated: int | str) -> str:
    """Name a code or a word that we do not know, so that it is kept apart from every other."""
    return f"unknown: {stated}"


def with_mode(level: Level, mode: str) -> str:
    """Name a level, and its mode unless that is standard, as in "8x8/10 (known board)"."""
    return str(level) if mode == STANDARD else f"{level} ({mode})"
