"""An ensemble: a level and the rules by which its boards are dealt."""

from __future__ import annotations

import ast
import dataclasses
import math
import re
from dataclasses import KW_ONLY, dataclass
from typing import Any

from msresearch.core._boards import Cell, as_cell
from msresearch.core._checks import as_choice, as_int
from msresearch.core._level import Level, LevelLike, as_level
from msresearch.core._naming import NoCode, function_code
from msresearch.core.dealing._first_click import FIRST_CLICKS, MOST_SHOWN, check_room
from msresearch.core.dealing._placements import (
    Custom,
    Independent,
    Placement,
    Symmetric,
    Uniform,
    dealer_not_stored,
)

_NO_GUESS = ("reject", "repair")

Range = tuple[int | None, int | None]


@dataclass(frozen=True, init=False, repr=False)
class Ensemble:
    """A level and the rules by which its boards are dealt.

    Parameters
    ----------
    level
        A `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.
    first_click
        What the cell `start` is promised: "none", "safe", "low" (it shows at most 2) or
        "opening" (it shows 0), each uniform among such boards; or "windows", which moves a mine
        under it to the first other free cell in reading order.
    start
        The first click, (row, col) from 0.
    placement
        How mines are laid: `Uniform()`, `Independent()`, `PoissonDisk()`, `Perlin()`, `Spiral()`,
        `Symmetric()`, or your own `Custom(deal)`.
    no_guess
        Keep to boards that can be solved from `start` without a guess: "reject" deals again until
        one can, and so is uniform among them; "repair" moves mines, and reaches higher densities.
        A moved mine keeps to the first-click rule, but not to the placement's spacing.
    logic
        The solver's strength for `no_guess`: "single", "pair", "frontier" or "full".
    bbbv_range
        Keep to boards with a 3BV in (low, high), both included. Either may be None.

    Examples
    --------
    >>> import msresearch as ms
    >>> str(ms.Ensemble("expert", first_click="opening", start=(3, 3)))
    '30x16/99 first_click=opening start=(3,3)'
    """

    level: Level
    _: KW_ONLY
    first_click: str = "none"
    start: Cell = (0, 0)
    placement: Placement = Uniform()  # noqa: RUF009
    no_guess: str | None = None
    logic: str = "full"
    bbbv_range: Range | None = None

    def __init__(
        self,
        level: LevelLike,
        *,
        first_click: str = "none",
        start: Cell = (0, 0),
        placement: Placement = Uniform(),  # noqa: B008
        no_guess: str | None = None,
        logic: str = "full",
        bbbv_range: Range | None = None,
    ) -> None:
        level, logic = as_level(level), _as_logic(logic)
        if not isinstance(placement, Placement):
            raise TypeError(f"placement must be one such as ms.Uniform(), not {placement!r}")
        self.__dict__.update(
            level=level,
            first_click=as_choice(first_click, "first_click", FIRST_CLICKS),
            start=as_cell(start, level.shape),
            placement=placement,
            no_guess=None if no_guess is None else as_choice(no_guess, "no_guess", _NO_GUESS),
            logic=logic,
            bbbv_range=None if bbbv_range is None else _as_range(bbbv_range, level, placement),
        )
        check_room(level, self.first_click, self.start)
        placement._check(level, self.first_click, self.start)
        if no_guess and first_click == "none":
            raise ValueError("no_guess needs a safe start: set first_click, such as 'opening'")
        if logic != "full" and not no_guess:
            raise ValueError(
                f"logic is the strength of no_guess, which is not set; to measure what {logic!r} "
                f"logic solves, use the metric 'no_guess:{logic}'"
            )
        if no_guess == "repair" and isinstance(placement, Symmetric):
            raise ValueError("no_guess='repair' moves mines, which breaks symmetry; use 'reject'")

    @property
    def _repair_enters_patch(self) -> bool:
        """Repair keeps mines off only those cells that the first-click rule governs."""
        patch = self.placement.patch if isinstance(self.placement, Independent) else 0
        respected = 1 if self.first_click in ("low", "opening") else 0
        return self.no_guess == "repair" and patch > respected

    def _check_dealable(self) -> None:
        """Refuse rules that conflict. Their text can still be read, as a stored run may have it."""
        if self._repair_enters_patch:
            raise ValueError(
                f"no_guess='repair' would move mines into the patch of {self.placement}; "
                "use no_guess='reject', which keeps it free of mines"
            )

    @property
    def _is_uniform(self) -> bool:
        """Whether all the layouts that fit a player's view are equally likely."""
        return self._rules().keys() <= {"first_click", "start"} and self.first_click != "windows"

    @property
    def _is_filtered(self) -> bool:
        """Whether an attempt at a board can fail, so that it is dealt again."""
        return bool(self.no_guess or self.bbbv_range or self._filters_start)

    @property
    def _filters_start(self) -> bool:
        """Whether the first-click rule is met by dealing again."""
        return self.first_click in MOST_SHOWN and self.first_click not in self.placement._meets

    def _rules(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)[1:]
            if getattr(self, field.name) != field.default
        }

    def __str__(self) -> str:
        """The canonical form, which keys the draws. It omits defaults, and reads back."""
        rules = (f"{name}={value}".replace(", ", ",") for name, value in self._rules().items())
        return " ".join([str(self.level), *rules])

    def _code(self) -> str:
        """Write an expression for this ensemble."""
        if not isinstance(self.placement, Custom):
            return repr(str(self))
        role = f"the dealer {self.placement.name!r}"
        if self.placement.deal is dealer_not_stored:
            return NoCode(f"the function of {role} is not stored")
        name = function_code(self.placement.deal, role)
        return name and f"ms.{self!r}".replace("=Custom(", f"=ms.Custom({name}, ")

    def __repr__(self) -> str:
        rules = (f"{name}={value!r}" for name, value in self._rules().items())
        return f"Ensemble({', '.join([repr(str(self.level)), *rules])})"


def _as_logic(logic: str) -> str:
    if logic == "full":
        return "full"
    from msresearch.solver._names import LOGICS

    return as_choice(logic, "logic", LOGICS)


def _as_range(bounds: Any, level: Level, placement: Placement) -> Range | None:
    try:
        low, high = bounds
    except (TypeError, ValueError):
        raise TypeError(f"bbbv_range must be a (low, high) pair, not {bounds!r}") from None
    low, high = None if low == -math.inf else low, None if high == math.inf else high
    safe = level.cells - (0 if isinstance(placement, Independent) else level.mines)
    if low is not None and (low := as_int(low, "the low end of bbbv_range")) > safe:
        raise ValueError(f"no {level} board has a 3BV of {low}: it has only {safe} safe cells")
    if high is not None:
        high = as_int(high, "the high end of bbbv_range", max(low or 0, min(safe, 1)))
    return None if low is None and high is None else (low, high)


EnsembleLike = Ensemble | Level | str


def as_ensemble(ensemble: EnsembleLike) -> Ensemble:
    """Return the ensemble that a level, or an ensemble's own text, stands for."""
    if isinstance(ensemble, Ensemble):
        return ensemble
    return _read_ensemble(ensemble) if isinstance(ensemble, str) else Ensemble(ensemble)


def _read_ensemble(text: str) -> Ensemble:
    """Read a level and its rules, as in "expert first_click=opening start=(3, 3)"."""
    level, *rules = re.split(r"\s+(?=\w+=)(?![^()]*\))", text.strip())
    known = [field.name for field in dataclasses.fields(Ensemble)[1:]]
    options = {}
    for rule in rules:
        name, _, value = rule.partition("=")
        options[as_choice(name, "rule", known)] = read_rule(name, value)
    return Ensemble(level, **options)


def as_uniform_level(level: EnsembleLike, caller: str) -> Level:
    """Return the level of an ensemble in which every layout is equally likely."""
    ensemble = as_ensemble(level)
    if ensemble != Ensemble(ensemble.level, start=ensemble.start):
        raise ValueError(
            f"{caller} covers only uniform boards with no first-click rule or filter, not "
            f"{str(ensemble)!r}; pass the level {str(ensemble.level)!r}, or use ms.sample"
        )
    return ensemble.level


def read_rule(name: str, text: str) -> Any:
    """Read a word, a pair of numbers or a placement such as Perlin(scale=4). Nothing is run."""
    placements = {kind.__name__.lower(): kind for kind in Placement.__subclasses__()}
    try:
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Name(word) if name != "placement":
                return word
            case ast.Name(kind):
                keywords = {}
            case ast.Call(ast.Name(kind), [], given) if name == "placement":
                keywords = {
                    str(each.arg): getattr(each.value, "id", None) or ast.literal_eval(each.value)
                    for each in given
                }
            case other:
                return ast.literal_eval(other)
    except (SyntaxError, ValueError):
        raise ValueError(f"cannot read {text!r} as the {name}") from None
    placement = placements[as_choice(kind.lower(), "placement", placements)]
    if placement is Custom:
        return Custom(dealer_not_stored, **keywords)
    return placement(**keywords)
