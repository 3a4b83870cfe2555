"""Finding a statistic of the register by words."""

import re

import pandas as pd

_SMALL_WORD = re.compile("an?|the|of|on|in|to|is|are|what|how|for|at|do|does|with|that|i")
_SYNONYMS = {
    "share": ["chance", "probability", "odds", "rate", "often", "likely"],
    "mean": ["average"],
    "3bv": ["bbbv"],
    "won": ["win", "wins", "winning"],
    "8": ["eight"],
    "7": ["seven"],
    "density": ["threshold"],
    "below": ["under", "less", "fewer", "most"],
    "above": ["over", "more", "least"],
}
_STEM_OF = {word: stem for stem, words in _SYNONYMS.items() for word in words}
_LEVELS = {"beginner", "intermediate", "expert"}
_SIDES = {"below", "above"}


def search(register: pd.DataFrame, words: str) -> pd.DataFrame:
    """Find a statistic by its id, or those whose id and description hold the most of some words.

    A number, the side of it that is meant, and a level must all match: otherwise the nearest
    statistic answers another question.
    """
    if words in register.index or re.fullmatch(r"\w+(\.\w+)+", words):
        return register[register.index == words]
    wanted = _stems(words)
    numbers = {stem for stem in wanted if re.fullmatch(r"[\d.x]*\d", stem)}
    required = numbers | (wanted & _LEVELS)
    if numbers:
        required |= wanted & _SIDES

    grids = register.ensemble.str.extract(r"^(\d+x\d+)/", expand=False).fillna("")
    stems = (register.index + " " + register.description + " " + grids).map(_stems)
    hits = stems.map(lambda held: len(wanted & held) if required <= held else 0)
    return register[(hits == hits.max()) & (2 * hits > len(wanted))]


def _stems(text: str) -> set[str]:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.lower())  # 1,000 is one number.
    text = re.sub(r"<=?|≤", " below ", re.sub(r">=?|≥", " above ", text))
    words = re.findall(r"\d+\.\d+|[a-z0-9]+", text)
    return {
        _STEM_OF.get(word, word).removesuffix("s")
        for word in words
        if not _SMALL_WORD.fullmatch(word)
    }
