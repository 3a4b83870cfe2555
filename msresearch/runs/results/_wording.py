"""What a result measures and what it rests on, in words that can go into a paper."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from msresearch.core.dealing._ensemble import Ensemble
from msresearch.core.dealing._placements import Independent
from msresearch.runs.results._source import NO_RULE, Source, distinct, families_of

SHORT_NAMES = {"bbbv": "3BV", "zini": "ZiNi"}
LOGIC_WORDS = {
    "single": "one clue at a time",
    "pair": "pairs of clues",
    "frontier": "all clues together",
    "full": "all clues and the mine counter",
}

# Each completes "the mean ...". A name such as "won:best" fills in its logic or its strategy.
_NOUNS = SHORT_NAMES | {
    "openings": "number of openings",
    "isolated": "number of safe cells that no opening reveals",
    "holes": "number of holes in the openings",
    "islands": "number of islands",
    "cascade": "number of cells that the first click opens",
    "largest_opening": "number of zeros in the largest opening",
    "largest_opening:percent": "percentage of cells that are zeros of the largest opening",
    "opening_sizes": "number of openings in a class of sizes",
    "mine_map": "number of mines in a cell",
    "attempts": "number of attempts to deal a board",
    "zini:8way": "eight-way ZiNi",
    "clue_counts": "number of cells that show a given number",
    "highest_clue": "highest number on the board",
    "touching_pairs": "number of pairs of mines that touch",
    "ceiling": "ceiling on the win rate (in millionths)",
    "ceiling:tight": "tight ceiling on the win rate (in millionths)",
    "proved": "number of mines proved by {logic}",
    "progress": "progress of {logic}",
    "reach": "reach of {logic}",
    "free_reach": "reach of {logic} when every opening is given",
    "chance": "chance (in percent) of a win by {strategy}",
    "guesses": "number of guesses made by {strategy}",
    "coin_flips": "number of guesses at even odds made by {strategy}",
    "guesses_needed": "number of guesses that {strategy} needs if it survives them all",
    "stuck": "number of positions in which {strategy} is stuck",
    "counter_saves": "number of positions that the mine counter settles for {strategy}",
    "fifty_fifties_seen": "number of positions with an apparent 50/50 in play by {strategy}",
    "fifty_fifties_settled": "number of apparent 50/50s that the counter settles for {strategy}",
    "deductions": "number of deductions of a given strength by {strategy}",
    "guess_odds": "number of guesses at given odds by {strategy}",
}
# The metrics that are 0 or 1. Each completes "boards with ...".
_EVENTS = {
    "spans": "an opening that joins the top and bottom rows",
    "fifty_fifty": "an unavoidable 50/50",
    "no_guess": "a complete solution by {logic}",
    "won": "a win for {strategy}",
}
_PLACED = {
    "Uniform": "uniformly at random",
    "Independent": "independently in each cell",
    "PoissonDisk": "by Poisson-disk sampling",
    "Perlin": "by Perlin noise",
    "Spiral": "along a spiral",
    "Symmetric": "symmetrically",
    "Custom": "by a custom generator",
}
_FIRST_CLICKS = {
    "none": NO_RULE,
    "safe": "a safe first click",
    "low": "a first click that shows at most 2",
    "opening": "a first click on an opening",
    "windows": "a first click that moves any mine away, as in Windows,",
}
_MOST_LISTED = 4  # More levels than this are given as a range.
_HOW = {"exact": "computed exactly over", "sampled": "estimated from", "fitted": "fitted to"}


class Words(NamedTuple):
    """The ways in which a sentence names a metric."""

    noun: str  # "3BV"
    subject: str  # "the 3BV"
    mean: str  # "the mean 3BV"
    is_event: bool = False

    def between(self, least: float, most: float) -> str:
        """Complete "boards with ..." for a range of values, whose ends are included.

        >>> words_for("bbbv").between(2, 9), words_for("openings").between(20, math.inf)
        ('3BV from 2 to 9', 'at least 20 openings')
        """
        has_0, has_1 = least <= 0 <= most, least <= 1 <= most
        if self.is_event and has_0 != has_1:
            return self.noun if has_1 else f"no {self.noun.partition(' ')[2]}"
        if (least, most) == (-math.inf, math.inf):
            return f"any value of {self.subject}"
        if least == -math.inf or most == math.inf:
            values = f"at most {most}" if least == -math.inf else f"at least {least}"
        else:
            values = f"exactly {least}" if least == most else f"from {least} to {most}"
        if self.noun.startswith("number of "):
            values = "one or more" if values == "at least 1" else values.removeprefix("from ")
            return values + self.noun.removeprefix("number of")
        return f"{self.noun} {values}"


def words_for(metric: str, is_built_in: bool = True) -> Words:
    """Name a metric. A name that a user chose stays as it is.

    >>> words_for("won:best").mean
    'the share of games won by the strategy “best”'
    """
    kind, _, variant = (metric, "", "") if metric in _NOUNS else metric.partition(":")
    if not is_built_in or kind not in _NOUNS | _EVENTS:
        return Words(metric, metric, f"the mean of {metric}")
    logic = f"deduction from {LOGIC_WORDS.get(variant or 'full')}"
    strategy = f"the strategy “{(variant or 'safest').replace('_', ' ')}”"
    noun = (_NOUNS | _EVENTS)[kind].format(logic=logic, strategy=strategy)
    if kind in _EVENTS:
        counted = f"games won by {strategy}" if kind == "won" else f"boards with {noun}"
        return Words(noun, f"the indicator of {noun}", f"the share of {counted}", is_event=True)
    return Words(noun, f"the {noun}", f"the mean {noun}")


def basis(source: Source) -> str:
    """Say how a result was found, and on which boards. The text completes "It was ...".

    >>> import msresearch as ms
    >>> print(basis(ms.sample("expert first_click=safe", 1000, seed=1).source))
    estimated from 1,000 sampled boards (30 × 16 cells with 99 mines, placed uniformly at random,
    with a safe first click in a corner; seed 1)
    """
    if source._terms:
        first, second = (basis(each) or "given" for each in source._terms)
        return f"found by subtraction, with the first term {first} and the second {second}"
    seeds = sorted({seed for _, seed in source._streams() if seed is not None})
    boards = "; and ".join(map(_family, families_of(source.ensembles))) or source.label
    seeded = f"seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds))}" if seeds else ""
    conditions = "; ".join(filter(None, [boards, seeded, source.caveat]))
    return " ".join(filter(None, [_method(source, bool(seeds)), conditions and f"({conditions})"]))


def _method(source: Source, is_seeded: bool) -> str:
    if not source.n:
        return source.how or {"exact": "computed exactly"}.get(source.method, source.method)
    how = source.how or _HOW.get(source.method, f"{source.method} from")
    boards = "board" if source.n == 1 else "boards"
    unit = source.unit or (f"sampled {boards}" if is_seeded else boards)
    words = [how, "all" if source.method == "exact" else "", f"{source.n:,} {unit}"]
    if len(source.ensembles) > 1:
        words.append("in all")
    if source.given:
        words.append(f"with {source.given}")
    if source.given and len(source._calls) == 1:
        words.append(f"among {source._calls[0].n:,} dealt")
    return " ".join(filter(None, words))


def _family(ensembles: list[Ensemble]) -> str:
    """Describe ensembles that are dealt in one way. What differs among them becomes a range."""
    one = ensembles[0]
    words = [_size(ensembles), _placement(ensembles), _first_click(ensembles)]
    if one.no_guess:
        how = "kept only if" if one.no_guess == "reject" else "with mines moved until"
        words.append(f"{how} deduction from {LOGIC_WORDS[one.logic]} needs no guess")
    if any(each.bbbv_range for each in ensembles):
        ranges = distinct(_bbbv_range(*each.bbbv_range or (None, None)) for each in ensembles)
        words.append(f"kept only with {' or '.join(ranges)}")
    return ", ".join(words)


def _size(ensembles: list[Ensemble]) -> str:
    levels = distinct(each.level for each in ensembles)
    grids = distinct(f"{level.cols} × {level.rows}" for level in levels)
    has_fixed_mines = not isinstance(ensembles[0].placement, Independent)
    if has_fixed_mines and len(grids) == 1:
        mines = _span((level.mines for level in levels), "{:,}")
        return f"{grids[0]} cells with {mines} mine{'' if mines == '1' else 's'}"
    if has_fixed_mines and len(levels) <= _MOST_LISTED:
        return " or ".join(distinct(_size([each]) for each in ensembles))
    densities = _span((100 * level.density for level in levels), "{:.4g}%")
    return f"{' to '.join(distinct([grids[0], grids[-1]]))} cells with {densities} mines"


def _placement(ensembles: list[Ensemble]) -> str:
    kind = type(ensembles[0].placement)
    values = {
        field.name: _span(getattr(each.placement, field.name) for each in ensembles)
        for field in dataclasses.fields(kind)
        if field.compare
    }
    placed = f"placed {_PLACED[kind.__name__]}"
    if kind is Independent:
        clear = f" beyond a distance of {values['patch']} from the start"
        return placed if values["patch"] == "0" else placed + clear
    options = ", ".join(f"{name} {value}".replace("_", " ") for name, value in values.items())
    return f"{placed} [{options}]" if options else placed


def _first_click(ensembles: list[Ensemble]) -> str:
    rule, starts = ensembles[0].first_click, distinct(each.start for each in ensembles)
    if starts == ((0, 0),):
        place = "" if rule == "none" else " in a corner"
    elif len(starts) > 1:
        place = "" if rule == "none" else " at various cells"
    else:
        place = " at row {} and column {}, counted from 0".format(*starts[0])
        if rule == "none":
            place = f" and a start{place}"
    return f"with {_FIRST_CLICKS[rule]}{place}"


def _bbbv_range(low: int | None, high: int | None) -> str:
    least, most = -math.inf if low is None else low, math.inf if high is None else high
    return words_for("bbbv").between(least, most)


def _span(values: Iterable[Any], form: str = "{}") -> str:
    """Write the least and the greatest of some values, or just one if they read the same."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys([form.format(ordered[0]), form.format(ordered[-1])]))
