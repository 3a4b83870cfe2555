"""The record of where a result came from. Captions, citations and the register are read off it."""

import dataclasses
import re
from dataclasses import dataclass, field
from typing import Any

from msresearch.core._naming import code_from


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
