"""Metrics: every question about a board whose answer is integers, built in or a user's own."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from msresearch._checks import as_choice, as_int, as_metric_name
from msresearch._naming import NoCode, function_code
from msresearch.results._distribution import Column
from msresearch.sampling._fingerprint import fingerprint
from msresearch.solver._names import ABLATIONS, LOGICS, SCORE, STRATEGIES, Strategy

if TYPE_CHECKING:
    from msresearch.sampling._measure import Batch

DEFAULT_METRICS = ("bbbv", "openings")
OWN_CODE = "code/"  # How a record's entry starts, if the metric rests on a user's function.


class BuiltIn(NamedTuple):
    """How a named metric is read off a batch of boards, and what its values are."""

    compute: Callable[[Batch], Any]
    is_share: bool = False  # Whether its only values are 0 and 1.
    may_be_undecided: bool = False
    most: int = 0  # What an undecided board could have, if not the number of cells.
    version: int = 1  # Raise it when the metric's values change: stored runs are keyed by it.


def _solver_metrics() -> Iterator[tuple[str, str, BuiltIn]]:
    def of(work: str, variant: str, entry: str) -> BuiltIn:
        is_share = entry in ("solved", "won")
        return BuiltIn(lambda batch: getattr(batch, work)(variant)[entry], is_share, True)

    for logic in LOGICS:
        for name, entry in ("no_guess", "solved"), ("proved", "proved"), ("progress", "progress"):
            yield name, logic, of("deduced", logic, entry)
        for name in "reach", "free_reach":
            yield name, logic, BuiltIn(operator.methodcaller(name, logic), may_be_undecided=True)
    for strategy in STRATEGIES + ABLATIONS:
        for name in SCORE.names or ():
            yield name, strategy, of("games", strategy, name)


BUILT_IN = {
    "bbbv": BuiltIn(lambda batch: batch.census().bbbv),
    "openings": BuiltIn(lambda batch: batch.census().openings),
    "isolated": BuiltIn(lambda batch: batch.census().isolated),
    "holes": BuiltIn(lambda batch: batch.census().holes),
    "islands": BuiltIn(lambda batch: batch.islands()),
    "cascade": BuiltIn(lambda batch: batch.cascade()),
    "largest_opening": BuiltIn(lambda batch: batch.openings()["largest_opening"]),
    "largest_opening:percent": BuiltIn(lambda batch: batch.openings()["percent"]),
    "spans": BuiltIn(lambda batch: batch.openings()["spans"], is_share=True),
    "opening_sizes": BuiltIn(lambda batch: batch.openings()["opening_sizes"]),
    "mine_map": BuiltIn(lambda batch: batch.boards.reshape(len(batch.boards), -1).view("i1")),
    "attempts": BuiltIn(lambda batch: batch.attempts),
    "zini": BuiltIn(lambda batch: batch.zini()),
    "zini:8way": BuiltIn(lambda batch: batch.zini_8way()),
    "clue_counts": BuiltIn(lambda batch: batch.clue_counts()[:, :-1]),
    "highest_clue": BuiltIn(lambda batch: batch.clue_counts()[:, -1]),
    "fifty_fifty": BuiltIn(lambda batch: batch.fifty_fifty(), is_share=True),
    "ceiling": BuiltIn(lambda batch: batch.ceiling(), may_be_undecided=True, most=2 * 10**6),
    "touching_pairs": BuiltIn(lambda batch: batch.touching_pairs()),
} | {
    name: built_in
    for stem, variant, built_in in _solver_metrics()
    for name in [stem] * (variant in ("full", "safest")) + [f"{stem}:{variant}"]
}


@dataclass(frozen=True)
class Metric:
    """A question about a board whose answer is integers, for `measure`, `sample` and `sweep`.

    Those also take a built-in name, or a dict from a column's name to a function, directly.

    Parameters
    ----------
    function
        Your own function of an (n, rows, cols) bool array. If it has a parameter `start`, it
        gets the first click. It returns one integer per board, or for a tally a row of them,
        and may be called from several threads at once. Or a built-in name:

        - bbbv, openings, isolated, holes, islands, zini, touching_pairs, cascade, spans,
          largest_opening, largest_opening:percent, attempts, fifty_fifty, ceiling,
          zini:8way and highest_clue;
        - the tallies opening_sizes, clue_counts and mine_map;
        - of deduction from the start: no_guess, proved, reach, free_reach and the tally progress,
          each with a strength if you wish, as in "no_guess:pair";
        - of a game: the columns of `play` and the tallies deductions and guess_odds, each with
          a strategy if you wish, as in "won:best".
    version
        A store knows your function by a fingerprint of its code, or by its name and this number
        if you state one. Raise it when the values change. A built-in metric has its own.
    name
        The column's name; by default that of the function.
    strategy
        For a metric of a game, such as "won": your own strategy, as in `play`.

    Examples
    --------
    >>> import msresearch as ms
    >>> def on_a_mine(boards, start):
    ...     return boards[:, start[0], start[1]]
    >>> ms.sample("5x5/25", 10, metrics=ms.Metric(on_a_mine, version=1))["on_a_mine"].median()
    1
    """

    function: str | Callable[..., Any]
    version: int | None = None
    _: KW_ONLY
    name: str = ""
    strategy: Strategy | None = None
    _starts_if_optional: bool = field(default=True, repr=False)
    _recorded: str = field(default="", repr=False)  # For a stored metric, what its record says.

    def __post_init__(self) -> None:
        version = None if self.version is None else as_int(self.version, "version")
        if not callable(self.function):
            # The list in the error leaves out the variants, unless one was meant.
            stem = str(self.function).partition(":")[0]
            known = [each for each in BUILT_IN if ":" not in each or each.startswith(f"{stem}:")]
            own = BUILT_IN[as_choice(self.function, "metric", known)].version
            if self.strategy is None and version not in (None, own):
                raise ValueError(f"the built-in {self.function!r} is version {own}, not {version}")
            version = version if self.strategy else own
        if self.strategy is not None and not (
            callable(self.strategy) and self.function in (SCORE.names or ())
        ):
            raise TypeError(
                "strategy must be your own function, and goes with a metric of a game, as in "
                "Metric('won', strategy=choose); a built-in one follows a colon, as in 'won:best'"
            )
        name = self.function if isinstance(self.function, str) else _plain_name(self.function)
        self.__dict__.update(version=version, name=self.name or name)

    @functools.cached_property
    def _identity(self) -> str:
        """What a stored run records of this metric."""
        own = self.strategy or self.function
        if self._recorded or isinstance(own, str):
            return self._recorded or f"{self.function}/{self.version}"
        known_by = fingerprint(self.name, own) if self.version is None else f"v{self.version}"
        return f"{OWN_CODE}{known_by}" + f"/{self.function}" * bool(self.strategy)

    @functools.cached_property
    def _takes_start(self) -> bool:
        try:
            start = inspect.signature(self.function).parameters["start"]  # type: ignore[arg-type]
        except (KeyError, ValueError, TypeError):
            return False
        is_bound = "start" in getattr(self.function, "keywords", ())  # By functools.partial.
        return start.default is start.empty or (self._starts_if_optional and not is_bound)

    @property
    def _built_in(self) -> BuiltIn | None:
        stems = [self.function] if isinstance(self.function, str) else self._recorded.split("/")
        return next((BUILT_IN[stem] for stem in stems if stem in BUILT_IN), None)

    def _code(self) -> str:
        """Write the entry of `metrics` that asks for this metric."""
        if self.function is _not_stored:
            return NoCode(f"the function of the metric {self.name!r} is not stored")
        if self.strategy:
            strategy = function_code(self.strategy, f"the strategy of {self.name!r}")
            return strategy and f"ms.Metric({self.function!r}, strategy={strategy})"
        if isinstance(self.function, str):
            return repr(self.function)
        name = function_code(self.function, f"the metric {self.name!r}")
        if self._starts_if_optional and self._takes_start:
            return name and f"ms.Metric({name})"
        return name

    def _column(self, cells: int) -> Column:
        code = self._code()
        if not (built_in := self._built_in):
            return Column(code)
        return Column(
            code, built_in.is_share, (built_in.most or cells) if built_in.may_be_undecided else None
        )


MetricsLike = str | Metric | Mapping[str, Any] | Iterable[str | Metric | Mapping[str, Any]]


def as_metrics(metrics: MetricsLike) -> tuple[Metric, ...]:
    """Check names, metrics, dicts from a name to either or to a function, or a mix of those."""
    is_one = isinstance(metrics, str | Mapping) or not isinstance(metrics, Iterable)
    items: Any = [metrics] if is_one else metrics
    found: dict[str, Metric] = {}
    for item in sorted(items, key=str) if isinstance(items, Set) else items:
        if isinstance(item, str | Metric):
            item = {getattr(item, "name", item): item}
        if not isinstance(item, Mapping) or ("" in item and isinstance(item[""], Metric)):
            raise TypeError(
                "a metric is a name, an ms.Metric that has one, or a dict from a name to a "
                f"function: {item!r}"
            )
        for name, given in item.items():
            # A bare function keeps its own default for `start`.
            metric = (
                given if isinstance(given, Metric) else Metric(given, _starts_if_optional=False)
            )
            renames = isinstance(metric.function, str) and name != metric.function
            name = as_metric_name(name, [*found, *(BUILT_IN if renames else ())])
            found[name] = dataclasses.replace(metric, name=name)
    if not found:
        raise ValueError("metrics is empty: name at least one, such as 'bbbv'")
    return tuple(found.values())


def stored_metric(name: str, recorded: str) -> Metric:
    """Rebuild a metric from a record. A user's, or another version, can no longer be computed."""
    stem, _, version = recorded.partition("/")
    if stem in BUILT_IN and version == str(BUILT_IN[stem].version):
        return Metric(stem, name=name)
    return Metric(_not_stored, name=name, _recorded=recorded)


def _not_stored(boards: Any) -> Any:
    raise ValueError("the code of this metric is not stored")


def _plain_name(function: Any) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else ""


def meaning_of(name: str, recorded: str) -> str:
    """Know a built-in metric by what it counts, under any name, and a user's by its name too."""
    if recorded.startswith(OWN_CODE):
        return f"{recorded} {name}"
    return recorded.replace(":full/", "/").replace(":safest/", "/")
