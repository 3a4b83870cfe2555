"""The register of statistics, and its numbers as text to cite."""

from __future__ import annotations

import difflib
import re
from typing import Any

import pandas as pd

from msresearch import __version__
from msresearch._checks import as_choice
from msresearch._text import latex_number, latex_text, rounded
from msresearch.results._estimate import Estimate
from msresearch.results._source import Source
from msresearch.store import _files
from msresearch.store._catalogue import SHIPPED

STYLES = ("sentence", "latex", "bibtex")

_YEAR = 2026
_LONGEST_CODE = 500  # A fit names every run that it rests on, which would bury the sentence.
_SMALL_WORD = re.compile("an?|the|of|on|in|to|is|are|what|how|for|at|do|does|with|that|i")
_SYNONYMS = dict.fromkeys(["chance", "probability", "odds", "rate", "often", "likely"], "share")
_SYNONYMS |= {"average": "mean", "bbbv": "3bv", "win": "won", "wins": "won", "winning": "won"}
_SYNONYMS |= {"eight": "8", "seven": "7", "threshold": "density"}


def statistics() -> pd.DataFrame:
    """List every headline number of the notebooks, by id: the register.

    The columns are value, low and high (its 95% interval), n, seed, ensemble, method, notebook,
    data (the stored file), description, and code (which computes it again).

    Examples
    --------
    >>> import msresearch as ms
    >>> print(*ms.statistics().loc["expert.bbbv.mean", ["value", "n", "method"]])
    173.574... 1000000000 sampled
    """
    stored = _files.load(SHIPPED / "statistics.json")
    if stored is None:
        raise FileNotFoundError(f"the register is missing from {SHIPPED}: make reproduce")
    table = stored.tables[""].set_index("id")
    for column in "n", "seed":
        table[column] = pd.array([int(x) if x != "" else None for x in table[column]], "Int64")
    return table


def cite(id: Any, style: str = "sentence") -> str:
    """Give a statistic, rounded to its uncertainty, with the code that computes it again.

    Parameters
    ----------
    id
        One of `statistics().index`; or a result of your own, such as an estimate, a quantile,
        a distribution, a run or its description.
    style
        "sentence", "latex" or "bibtex".

    Examples
    --------
    >>> import msresearch as ms
    >>> print(ms.cite("expert.bbbv.mean"))
    The mean 3BV of uniform Expert boards is 173.5740326 (95% interval 173.5740290 to ...
    To recompute: ms.exact.mean_bbbv(ms.sample('30x16/99', 1_000_000_000, seed=2026, ...
    >>> print(ms.cite(ms.sample("beginner", 1000, seed=1)["bbbv"].mean()))
    The mean of bbbv is 15... (95% interval ...; sampled, 9x9/10, no first-click rule, ...
    """
    style, registered = as_choice(style, "style", STYLES), isinstance(id, str)
    source = _registered(id) if registered else getattr(id, "estimate", getattr(id, "source", id))
    if not isinstance(source, Source):
        raise ValueError(f"unknown statistic {id!r}: give an id of ms.statistics(), or an estimate")
    recompute = f"To recompute: {source.code}"
    if registered and len(source.code) > _LONGEST_CODE:
        recompute = f"To recompute: eval(ms.statistics().code[{id!r}])"
    elif not source.code:
        recompute = "It has no code: it rests on numbers given to it, or a function with no name."
    sentence = _sentence(source, latex=style != "sentence")
    if style == "sentence":
        return f"{sentence} [msresearch {__version__}{f', {id}' * registered}].\n{recompute}"
    key = f"msresearch:{id if registered else _files.short_hash(sentence)}".replace("_", "-")
    if style == "latex":
        return f"{sentence}~\\cite{{{key}}}.\n% {recompute}"
    statistic = f", statistic \\texttt{{{latex_text(id)}}}" if registered else ""
    entries = {
        "author": "{The msresearch contributors}",
        "title": "msresearch: reference statistics of {Minesweeper}",
        "year": _YEAR,
        "howpublished": f"Version {__version__}{statistic}",
        "note": sentence,
    }
    lines = "".join(f"  {name} = {{{text}}},\n" for name, text in entries.items())
    return f"% {recompute}\n@misc{{{key},\n{lines}}}"


def search(words: str) -> pd.DataFrame:
    """Find a statistic by its id, or those whose id and description hold the most of some words."""
    table = statistics()
    if words in table.index or re.fullmatch(r"\w+(\.\w+)+", words):
        return table[table.index == words]
    wanted = _stems(words)
    hits = (table.index + " " + table.description).map(lambda text: len(wanted & _stems(text)))
    return table[(hits == hits.max()) & (2 * hits > len(wanted))]


def _stems(text: str) -> set[str]:
    words = re.findall(r"[a-z0-9]+", text.lower())
    return {_SYNONYMS.get(x, x).removesuffix("s") for x in words if not _SMALL_WORD.fullmatch(x)}


def _registered(id: str) -> Estimate:
    table = statistics()
    if id not in table.index:
        near = difflib.get_close_matches(id.lower(), table.index, n=3, cutoff=0.5)
        near += [each for each in table.index if id in each and each not in near][:3]
        hint = f"did you mean {', '.join(near)}? " if near else ""
        raise ValueError(f"unknown statistic {id!r}; {hint}ms.statistics() lists them all")
    row = table.loc[id]
    kind = row["data"] and _files.read_record((SHIPPED / row["data"]).with_suffix(".json"))["kind"]
    return Estimate(
        *row[["value", "low", "high"]],
        method=row.method,
        n=None if pd.isna(row.n) else int(row.n),
        seed=None if pd.isna(row.seed) else int(row.seed),
        ensemble=row.ensemble,
        code=row.code or f"python notebooks/execute.py notebooks/{row.notebook}",
        name=row.description,
        unit="correlated steps" if kind == "tails" else "",
    )


def _sentence(source: Source, latex: bool) -> str:
    text = latex_text if latex else str
    if not isinstance(source, Estimate):
        return text(f"These results are {source.caption}")
    numbers = rounded(source.value, source.low, source.high)
    value, low, high = (f"${latex_number(each)}$" if latex else each for each in numbers)
    interval = "" if source.method == "exact" else f"{text('95%')} interval {low} to {high}; "
    name = "The" + source.name[3:] if source.name.startswith("the ") else source.name
    return f"{text(name or 'The estimate')} is {value} ({interval}{text(source.caption)})"
