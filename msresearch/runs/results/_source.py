"""The record of where a result came from. Captions, citations and the register are read off it."""

import dataclasses
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msresearch.core._naming import code_from
from msresearch.core.dealing._ensemble import Ensemble, as_ensemble


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where a result came from. `Estimate` describes the attributes."""

    method: str = "sampled"
    n: int | None = None
    seed: int | None = None
    ensemble: str = ""
    code: str = field(default="", compare=False)
    file: str = field(default="", compare=False)
    name: str = field(default="", compare=False)
    given: str = field(default="", compare=False)
    caveat: str = field(default="", compare=False)
    unit: str = field(default="", compare=False)  # What n counts, if not boards.
    # The seeds and streams drawn from. Results that share none of these are independent.
    _draws: frozenset[tuple[str, int | None]] | None = field(default=None, compare=False)

    @property
    def caption(self) -> str:
        """The method, the boards and the seed, in words."""
        about = [self.method, self.ensemble]
        if re.match(r"\d+x\d+/", self.ensemble) and "first_click" not in self.ensemble:
            about.append("no first-click rule")
        about += [self.given and f"given {self.given}", *self._size_and_seed(), self.caveat]
        return ", ".join(filter(None, about))

    def _size_and_seed(self) -> list[str]:
        size = f"n = {self.n:,} {self.unit}".rstrip() if self.n else ""
        return [size, "" if self.seed is None else f"seed {self.seed}"]

    def _streams(self) -> frozenset[tuple[str, int | None]]:
        if self._draws is not None:
            return self._draws
        return frozenset(() if self.seed is None else [(self.ensemble + self.unit, self.seed)])

    def _then(self, call: str = "", **changes: Any) -> dict[str, Any]:
        """Give the attributes of what a further call, such as ".mean()", makes of this."""
        found = {each.name: getattr(self, each.name) for each in dataclasses.fields(Source)}
        return found | {"code": self.code and self.code + call} | changes


def combined(sources: list[Source], code: str, **changes: Any) -> dict[str, Any]:
    """Give the attributes of a result that rests on several independent ones."""

    def distinct(name: str) -> list[Any]:
        return [x for x in dict.fromkeys(getattr(each, name) for each in sources) if x != ""]

    methods = distinct("method")
    drawn = [each for each in sources if each.method != "exact"] or sources
    seeds = {each.seed for each in drawn}
    return {
        "method": next(each for each in ("fitted", "sampled", *methods) if each in methods),
        "n": sum(each.n or 0 for each in drawn) or None,
        "seed": seeds.pop() if len(seeds) == 1 else None,
        "code": code_from([each.code for each in sources], code),
        "file": ";".join(
            dict.fromkeys(name for each in distinct("file") for name in each.split(";"))
        ),
        "_draws": frozenset().union(*(each._streams() for each in sources)),
        **{name: " and ".join(distinct(name)) for name in ("ensemble", "given", "caveat", "unit")},
        **changes,
    }


@functools.lru_cache(maxsize=4096)
def ensembles_in(text: str) -> list[Ensemble]:
    """List the ensembles that a result names. Free text names none."""
    try:
        return [as_ensemble(each.partition(" (seed ")[0]) for each in text.split(" and ")]
    except (ValueError, TypeError):
        return []


def curve_of(text: str) -> str:
    """Say what stays the same along a curve against density: all but the number of mines.

    >>> curve_of("16x16/32 first_click=safe")
    '16x16 first_click=safe'
    """
    return re.sub(r"\b(\d+x\d+)/\d+", r"\1", text)


def family_text(texts: Iterable[str]) -> str:
    """Say what was dealt: for each way of dealing, its grids, its densities and its rules.

    >>> family_text(["16x16/32 first_click=safe", "16x16/64 first_click=safe"])
    '16x16/32 to 16x16/64 first_click=safe'
    >>> family_text(["16x16/32", "32x32/256"])
    '16x16 to 32x32 at densities 12.5% to 25%, no first-click rule'
    """
    families: dict[tuple[Any, ...], list[Ensemble]] = {}
    free_texts = []
    for text in filter(None, dict.fromkeys(texts)):
        if not (ensembles := ensembles_in(text)):
            free_texts.append(text)
        for each in ensembles:
            way = type(each.placement), each.first_click, each.no_guess, each.logic
            families.setdefault(way, []).append(each)
    return "; and ".join([*map(_one_family, families.values()), *free_texts])


def _one_family(ensembles: list[Ensemble]) -> str:
    ordered = sorted(ensembles, key=lambda each: (each.level.cells, each.level.mines, str(each)))
    first, last = ordered[0], ordered[-1]
    names = dict.fromkeys(name for each in ordered for name in each._rules())
    rules = [f"{name}={_span(_rule(first, name), _rule(last, name))}" for name in names]
    is_one_curve = all(
        each.level.shape == first.level.shape and each._rules() == first._rules()
        for each in ordered
    )
    if is_one_curve:
        return " ".join([_span(str(first.level), str(last.level)), *rules])
    grids = _span(*(f"{each.level.cols}x{each.level.rows}" for each in (first, last)))
    densities = sorted(each.level.density for each in ordered)
    percents = _span(*(f"{100 * each:.4g}%" for each in (densities[0], densities[-1])))
    if first.first_click == "none":
        rules.append("no first-click rule")
    word = "densities" if " to " in percents else "density"
    return ", ".join([f"{grids} at {word} {percents}", *rules])


def _rule(ensemble: Ensemble, name: str) -> str:
    return str(getattr(ensemble, name)).replace(", ", ",")


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
