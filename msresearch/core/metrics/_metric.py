"""Metrics: every question about a board whose answer is integers, built in or a user's own."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from msresearch.core._boards import Integers
from msresearch.core._checks import as_choice, as_int, as_integers, as_metric_name
from msresearch.core._naming import NoCode, function_code
from msresearch.core.metrics._built_in import BuiltIn, all_built_in, find_built_in
from msresearch.core.metrics._fingerprint import fingerprint

if TYPE_CHECKING:
    from msresearch.core.metrics._batch import Batch

DEFAULT_METRICS = ("bbbv", "openings")
OWN_CODE = "code/"  # How a record's entry starts, if the metric rests on a user's function.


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
          ceiling:tight, zini:8way and highest_clue;
        - the tallies opening_sizes, clue_counts and mine_map;
        - of deduction from the start: no_guess, proved, reach, free_reach and the tally progress,
          each with a strength if you wish, as in "no_guess:pair";
        - of a game: the columns of `play`, chance, and the tallies deductions and guess_odds,
          each with a strategy if you wish, as in "won:best".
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
    strategy: Callable[[Any, int, Any], Any] | None = None
    _recorded: str = field(default="", repr=False)  # For a stored metric, what its record says.

    def __post_init__(self) -> None:
        version = None if self.version is None else as_int(self.version, "version")
        if callable(self.function):
            name = _plain_name(self.function)
        else:
            name, own = self.function, _as_built_in(self.function).version
            if self.strategy is None:
                if version not in (None, own):
                    raise ValueError(f"the built-in {name!r} is version {own}, not {version}")
                version = own
        if self.strategy is not None:
            _check_strategy(self.function, self.strategy)
        self.__dict__.update(version=version, name=self.name or name)

    def _question(self) -> Callable[[Batch], Any]:
        """Give the function that measures a batch: one integer per board, or a row of them."""
        if callable(self.function):
            return self._call_own_function
        if self.strategy:
            from msresearch.solver._metrics import game_metric

            return game_metric(self.function, self.strategy).compute
        return _as_built_in(self.function).compute

    def _call_own_function(self, batch: Batch) -> Integers:
        assert callable(self.function)
        start = {"start": batch.start} if self._start else {}
        returned = self.function(batch.copy_of_boards(), **start)
        return as_integers(returned, self.name, batch.packed.n, "board", ndim=2)

    @functools.cached_property
    def _identity(self) -> str:
        """What a stored run records of this metric."""
        if self._recorded:
            return self._recorded
        own_code = self.strategy or self.function
        if isinstance(own_code, str):
            return f"{self.function}/{self.version}"
        known_by = fingerprint(self.name, own_code) if self.version is None else f"v{self.version}"
        if self.strategy:
            return f"{OWN_CODE}{known_by}/{self.function}"
        if self.version is None and self._start and self._start.default is not self._start.empty:
            known_by += "+start"  # A stored run without this mark may have had the default start.
        return f"{OWN_CODE}{known_by}"

    @functools.cached_property
    def _start(self) -> inspect.Parameter | None:
        """The function's parameter for the first click, unless a partial has already filled it."""
        if isinstance(self.function, functools.partial) and "start" in self.function.keywords:
            return None
        try:
            return inspect.signature(self.function).parameters.get("start")  # type: ignore[arg-type]
        except (ValueError, TypeError):
            return None

    @property
    def _built_in(self) -> BuiltIn | None:
        """The built-in metric whose values this one has, if there is one."""
        if isinstance(self.function, str):
            return find_built_in(self.function)
        if not self._recorded:
            return None
        parts = self._recorded.split("/")  # Own code may end in the metric that it plays for.
        return find_built_in(parts[-1] if self._recorded.startswith(OWN_CODE) else parts[0])

    @property
    def _may_be_undecided(self) -> bool:
        return self._built_in is not None and self._built_in.may_be_undecided

    def _check_meaning_on(self, ensemble: Any) -> None:
        """Refuse a metric of uniform boards, for an ensemble that deals others."""
        if self._built_in and self._built_in.is_uniform and not ensemble._is_uniform:
            raise ValueError(
                f"the metric {self.name!r} has a meaning only on uniform boards, which "
                f"{str(ensemble)!r} does not deal; the metric 'won' works on any boards"
            )

    def _code(self) -> str:
        """Write the entry of `metrics` that asks for this metric."""
        if self.function is _not_stored:
            return NoCode(f"the function of the metric {self.name!r} is not stored")
        if self.strategy:
            strategy = function_code(self.strategy, f"the strategy of {self.name!r}")
            return strategy and f"ms.Metric({self.function!r}, strategy={strategy})"
        if isinstance(self.function, str):
            return repr(self.function)
        return function_code(self.function, f"the metric {self.name!r}")


def _as_built_in(name: Any) -> BuiltIn:
    found = find_built_in(name) if isinstance(name, str) else None
    if found is not None:
        return found
    # The list in the error leaves out the variants, unless one was meant.
    stem, known = str(name).partition(":")[0], all_built_in()
    listed = [each for each in known if ":" not in each or each.startswith(f"{stem}:")]
    return known[as_choice(name, "metric", listed)]


def _check_strategy(function: Any, strategy: Any) -> None:
    from msresearch.solver._metrics import GAME_METRICS

    if not (callable(strategy) and function in GAME_METRICS):
        raise TypeError(
            "strategy must be your own function, and goes with a metric of a game, as in "
            "Metric('won', strategy=choose); a built-in one follows a colon, as in 'won:best'"
        )


MetricsLike = str | Metric | Mapping[str, Any] | Iterable[str | Metric | Mapping[str, Any]]


def as_metrics(metrics: MetricsLike) -> tuple[Metric, ...]:
    """Check names, metrics, dicts from a name to either or to a function, or a mix of those."""
    if isinstance(metrics, str | Mapping) or not isinstance(metrics, Iterable):
        items: Iterable[Any] = [metrics]
    elif isinstance(metrics, Set):
        items = sorted(metrics, key=str)
    else:
        items = metrics
    found: dict[str, Metric] = {}
    for item in items:
        for name, given in _by_name(item).items():
            metric = given if isinstance(given, Metric) else Metric(given)
            taken = list(found)
            if isinstance(metric.function, str) and name != metric.function:
                taken += all_built_in()  # One built-in metric may not pose as another.
            name = as_metric_name(name, taken)
            found[name] = dataclasses.replace(metric, name=name)
    if not found:
        raise ValueError("metrics is empty: name at least one, such as 'bbbv'")
    return tuple(found.values())


def _by_name(item: Any) -> Mapping[str, Any]:
    if isinstance(item, str):
        return {item: item}
    if isinstance(item, Metric) and item.name:
        return {item.name: item}
    if isinstance(item, Mapping):
        return item
    raise TypeError(
        "a metric is a name, an ms.Metric that has one, or a dict from a name to a "
        f"function: {item!r}"
    )


def stored_metric(name: str, recorded: str) -> Metric:
    """Rebuild a metric from a record. A user's, or another version, can no longer be computed."""
    stem, _, version = recorded.partition("/")
    built_in = find_built_in(stem)
    if built_in is not None and version == str(built_in.version):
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
