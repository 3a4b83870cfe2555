"""Finding statistics of the register by words, by value, or by a part of an id.

The site's search does the same in tools/site/_static/search.js. It reads `RULES` and `index` from
here, so each pattern must mean the same in Python and in JavaScript.
"""

import re
import unicodedata
from typing import Any, TypedDict

import pandas as pd

_SYNONYMS = {
    "share": "chance chances probability odds rate percentage often likely rare",
    "mean": "average avg expected",
    "std": "sd stdev",
    "3bv": "bbbv",
    "won": "win wins winning",
    "loss": "losses lose lost",
    "guess": "guesses guessing",
    "8": "eight eights",
    "7": "seven sevens",
    "density": "densities threshold critical",
    "below": "under less fewer lower most",
    "above": "over more higher least",
    "highest": "max maximum",
    "lowest": "min minimum",
    "beginner": "easy",
    "intermediate": "medium",
    "expert": "hard",
}
_SMALL_WORDS = (
    "a an the of on in to is are what how for at do does with that or and i my s there get "
    "minesweeper"
)

RULES: dict[str, Any] = {
    # Each pattern is replaced in turn, in a text that is in lower case.
    "spellings": [
        (r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", ""),  # 1,000 is one number.
        (r" ?[×x] ?10\^?[−-]0*|(?<=[0-9])e-0*", "e-"),  # 3.3 × 10⁻⁷ and 3.3e-07 are 3.3e-7.
        (r"(?<=[0-9]) ?[×x] ?(?=[0-9])", "x"),
        (r"<=?|≤", " below "),
        (r">=?|≥", " above "),
        (r"50[/: -]50s?|fift(y|ies)", " fifty "),
        (r"standard deviation", "std"),
        (r"how many", "mean number"),
        (r"winrate", "win rate"),
        (r"(30x16|16x30)/99(?![0-9])", "expert"),
        (r"16x16/40(?![0-9])", "intermediate"),
        (r"(?<=8x8|9x9)/10(?![0-9])", " beginner"),
    ],
    "word": r"[0-9]+(?:\.[0-9]+)?(?:e-[0-9]+|%)|[0-9]+\.[0-9]+|[a-z0-9]+",
    "number": r"^[0-9][0-9.xe%-]*$",
    "id": r"^[a-z][a-z0-9]*[._][a-z0-9_.]*$",
    "stems": {word: stem for stem, words in _SYNONYMS.items() for word in words.split()},
    "small_words": _SMALL_WORDS.split(),
    "levels": ["expert", "intermediate", "beginner"],
    "sides": ["below", "above"],
    "shortest_part": 4,  # Fewer letters would be part of too many ids.
}


class Entry(TypedDict):
    """The words by which one statistic is found."""

    id: str
    id_words: list[str]
    words: list[str]  # Those of its id, its description, its grid and its value.


def search(register: pd.DataFrame, text: str) -> pd.DataFrame:
    """Give the statistics that match a text, with the best match first."""
    text, entries = text.strip().lower(), index(register)
    if any(entry["id"].lower() == text for entry in entries):
        return register[register.index.str.lower() == text]
    found = [] if re.search(RULES["id"], text) else _with_most_words(entries, _stems(text))
    if not found and len(text) >= RULES["shortest_part"]:
        found = [entry for entry in entries if text in entry["id"].lower()]
    return register.loc[[entry["id"] for entry in found]]


def index(register: pd.DataFrame) -> list[Entry]:
    """List the words of each statistic, in the order that settles a tie between matches."""
    entries = []
    for id, row in sorted(register.iterrows(), key=_plainest_first):
        grids = re.findall(r"^(\d+x\d+)/", row.ensemble)
        words = _stems(" ".join([id, row.description, *grids]))
        words |= {word.removesuffix("%") for word in words} | _stems(_ways_to_write(row.value))
        entries.append(Entry(id=id, id_words=sorted(_stems(id)), words=sorted(words)))
    return entries


def _with_most_words(entries: list[Entry], wanted: set[str]) -> list[Entry]:
    """Keep the entries that hold the most of the wanted words, if that is over half of them.

    A number, the side of it that is meant, and a level must all match: otherwise the nearest
    statistic answers another question. A word in an id says more than one in a description.
    """
    numbers = {word for word in wanted if re.search(RULES["number"], word)}
    required = numbers | wanted.intersection(RULES["levels"] + (RULES["sides"] if numbers else []))
    entries = [entry for entry in entries if required.issubset(entry["words"])]
    hits = [len(wanted.intersection(entry["words"])) for entry in entries]
    needed = max([*hits, len(wanted) // 2 + 1])
    best = [entry for entry, count in zip(entries, hits, strict=True) if count == needed]
    return sorted(best, key=lambda entry: -len(wanted.intersection(entry["id_words"])))


def _plainest_first(statistic: tuple[str, pd.Series]) -> tuple[int, list[bool], int]:
    """A plain statistic has a short id and description. Expert is the level asked about most."""
    id, row = statistic
    words = _stems(id)
    return len(words), [level not in words for level in RULES["levels"]], len(row.description)


def _ways_to_write(value: float) -> str:
    """Write a value to each number of digits from two, and a share as a percentage too."""
    size = abs(value)
    if size.is_integer():
        return f"{size:.0f}"
    texts = [f"{size:.{places}e}" for places in range(1, 7)] if size < 0.001 else []
    for number, unit in [(size, ""), (100 * size, "%")] if size < 1 else [(size, "")]:
        fixed = (f"{number:.{places}f}" for places in range(0 if unit else 1, 10))
        texts += [text + unit for text in fixed if len(text.replace(".", "").lstrip("0")) > 1]
    return " ".join(texts)


def _stems(text: str) -> set[str]:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in RULES["spellings"]:
        text = re.sub(pattern, replacement, text)
    words = set(re.findall(RULES["word"], text)).difference(RULES["small_words"])
    return {RULES["stems"].get(word, word).removesuffix("s") for word in words}
