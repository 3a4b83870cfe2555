"""Where a result came from. Captions, citations and the register are read off it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from msresearch.core._naming import code_from
from msresearch.core.dealing._ensemble import Ensemble, EnsembleLike, as_ensemble

CONFIDENCE_INTERVAL, ERROR_RANGE = "95% interval", "error range"
NO_RULE = "no first-click rule"

Stream = tuple[str, int | None]  # What keys a random stream: the words for its boards, and a seed.


class SampleCall(NamedTuple):
    """The arguments of a call of `sample`. The metrics are given by their code."""

    ensemble: Ensemble
    n: int
    seed: int
    metrics: str
    joint: bool = True

    @property
    def code(self) -> str:
        dealt, options = self.ensemble._code(), "" if self.joint else ", joint=False"
        call = f"ms.sample({dealt}, {self.n:_}, seed={self.seed}, metrics={self.metrics}{options})"
        return code_from([dealt, self.metrics], call)


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where a result came from. `Result` describes most of the attributes.

    Attributes
    ----------
    ensembles, files
        Every ensemble that the result rests on, and every stored file.
    interval
        What an estimate's low and high are: a "95% interval", or an "error range" that does not
        come from sampling, as for `predict`.
    how
        The method in words, if it is a special one. A citation puts it before the number of
        boards, as in "fitted by finite-size scaling to".
    """

    method: str = "sampled"
    n: int | None = None
    seed: int | None = None
    ensembles: tuple[Ensemble, ...] = ()
    files: tuple[Path, ...] = field(default=(), compare=False)
    code: str = field(default="", compare=False)
    given: str = field(default="", compare=False)
    caveat: str = field(default="", compare=False)
    unit: str = field(default="", compare=False)
    interval: str = field(default=CONFIDENCE_INTERVAL, compare=False)
    how: str = field(default="", compare=False)
    _terms: tuple[Source, ...] = field(default=(), compare=False)  # Those of a difference.
    _label: str = ""  # Words for the boards, if a list of the ensembles will not do.
    _is_summary: bool = field(default=False, compare=False)  # If so, a caption adds no rule to it.
    _calls: tuple[SampleCall, ...] = field(default=(), compare=False)  # Those that `code` makes.
    _draws: frozenset[Stream] | None = field(default=None, compare=False)

    @property
    def ensemble(self) -> Ensemble | None:
        """The one ensemble; None if there is none, or several."""
        return self.ensembles[0] if len(self.ensembles) == 1 else None

    @property
    def file(self) -> Path | None:
        """The one stored file; None if there is none, or several."""
        return self.files[0] if len(self.files) == 1 else None

    @property
    def label(self) -> str:
        """The ensembles in words, as the register gives them."""
        return self._label or " and ".join(map(str, self.ensembles))

    @property
    def caption(self) -> str:
        """The method, the boards and the seed, in words."""
        about = [self.method, self.label]
        if {each.first_click for each in self.ensembles} == {"none"} and not self._is_summary:
            about.append(NO_RULE)
        return ", ".join(filter(None, [*about, *self._details()]))

    def _details(self) -> list[str]:
        size = f"n = {self.n:,} {self.unit}".rstrip() if self.n else ""
        seed = "" if self.seed is None else f"seed {self.seed}"
        return [self.given and f"given {self.given}", size, seed, self.caveat]

    def _streams(self) -> frozenset[Stream]:
        """Give the streams drawn from. Results that share none of these are independent."""
        if self._draws is not None:
            return self._draws
        return frozenset(() if self.seed is None else [(self.label + self.unit, self.seed)])

    def _then(self, call: str, **changes: Any) -> Source:
        """Give the source of what a further call, such as ".mean()", makes of this."""
        return replace(self, code=self.code and self.code + call, **changes)


class Result:
    """What every result tells of its `source`."""

    source: Source

    @property
    def method(self) -> str:
        """Whether it is "exact", "sampled" or "fitted"."""
        return self.source.method

    @property
    def n(self) -> int | None:
        """The number of boards that it rests on."""
        return self.source.n

    @property
    def unit(self) -> str:
        """What `n` counts, if not boards."""
        return self.source.unit

    @property
    def seed(self) -> int | None:
        """The seed; None if there is none, or several."""
        return self.source.seed

    @property
    def ensemble(self) -> Ensemble | None:
        """The ensemble; None if there is none, or several. `source.ensembles` has them all."""
        return self.source.ensemble

    @property
    def file(self) -> Path | None:
        """The stored CSV; None if there is none, or several. `source.files` has them all."""
        return self.source.file

    @property
    def given(self) -> str:
        """Any condition on the boards, in words."""
        return self.source.given

    @property
    def caveat(self) -> str:
        """Any note on undecided boards, or on a precision that was not reached."""
        return self.source.caveat

    @property
    def code(self) -> str:
        """A Python expression that computes it again. If it is empty, `cite` says why."""
        return self.source.code

    @property
    def caption(self) -> str:
        """The method, the boards and the seed, in words."""
        return self.source.caption


def stated(
    ensemble: EnsembleLike | None = None, file: str | os.PathLike[str] | None = None, **about: Any
) -> Source:
    """Make the source of one ensemble and one file. Text that is no ensemble becomes its label."""
    source = Source(files=(Path(file),) if file else (), **about)
    try:
        return replace(source, ensembles=(as_ensemble(ensemble),)) if ensemble else source
    except (TypeError, ValueError):
        return replace(source, _label=str(ensemble))


def combined(sources: Sequence[Source], code: str, **changes: Any) -> Source:
    """Give the source of a result that rests on several independent ones."""
    methods = distinct(each.method for each in sources)
    drawn = [each for each in sources if each.method != "exact"] or sources
    seeds, intervals = {each.seed for each in drawn}, {each.interval for each in sources}
    source = Source(
        method=next((each for each in ("fitted", "sampled", *methods) if each in methods), ""),
        n=sum(each.n or 0 for each in drawn) or None,
        seed=seeds.pop() if len(seeds) == 1 else None,
        ensembles=distinct(ensemble for each in sources for ensemble in each.ensembles),
        files=files_of(sources),
        code=code_from([each.code for each in sources], code),
        given=" and ".join(distinct(each.given for each in sources)),
        caveat=" and ".join(distinct(each.caveat for each in sources)),
        unit=" and ".join(distinct(each.unit for each in sources)),
        interval=ERROR_RANGE if ERROR_RANGE in intervals else CONFIDENCE_INTERVAL,
        how=_shared(each.how for each in sources),
        _label=" and ".join(distinct(each.label for each in sources)),
        _is_summary=any(each._is_summary for each in sources),
        _calls=tuple(call for each in sources for call in each._calls),
        _draws=frozenset().union(*(each._streams() for each in sources)),
    )
    return replace(source, **changes)


def pooled(sources: Sequence[Source], code: str = "", **changes: Any) -> Source:
    """Give the source of several results that may rest on the same run. Its boards count once."""
    given = _shared(each.given for each in sources)
    source = combined(sources, code, given=given, _calls=(), **changes)
    by_size = sorted(sources, key=lambda each: each.n or 0)
    boards = {
        each._streams() or id(each): each.n or 0 for each in by_size if each.method != "exact"
    }
    exact = {each.label: each.n or 0 for each in by_size}
    return replace(source, n=sum((boards or exact).values()) or None)


def _shared(texts: Iterable[str]) -> str:
    """Give the one text that all have, or none if they differ."""
    found = set(texts)
    return found.pop() if len(found) == 1 else ""


def distinct(things: Iterable[Any]) -> tuple[Any, ...]:
    """Keep the first of each thing, and leave out empty text."""
    return tuple(filter(None, dict.fromkeys(things)))


def files_of(sources: Iterable[Source]) -> tuple[Path, ...]:
    """List the stored files behind some sources."""
    return distinct(file for each in sources for file in each.files)


def file_names(files: Iterable[str | Path]) -> str:
    """Name some stored files in one cell of a table."""
    return ";".join(distinct(Path(file).name for file in files))


def curve_of(source: Source) -> str:
    """Say what stays the same along a curve against density: all but the number of mines.

    >>> curve_of(stated("16x16/32 first_click=safe"))
    '16x16 first_click=safe'
    """
    curves = (
        " ".join([_grid(each), *(f"{name}={_rule(each, name)}" for name in each._rules())])
        for each in source.ensembles
    )
    return " and ".join(distinct(curves)) or source.label


def family_text(sources: Iterable[Source]) -> str:
    """Say what was dealt: for each way of dealing, its grids, its densities and its rules.

    >>> family_text(map(stated, ["16x16/32 first_click=safe", "16x16/64 first_click=safe"]))
    '16x16/32 to 16x16/64 first_click=safe'
    >>> family_text(map(stated, ["16x16/32", "32x32/256"]))
    '16x16 to 32x32 at densities 12.5% to 25%, no first-click rule'
    """
    sources = list(sources)
    families = families_of(each for source in sources for each in source.ensembles)
    labels = distinct(source.label for source in sources if not source.ensembles)
    return "; and ".join([*map(_one_family, families), *labels])


def families_of(ensembles: Iterable[Ensemble]) -> list[list[Ensemble]]:
    """Group ensembles by their way of dealing, each group from the smallest level up."""
    families: dict[tuple[Any, ...], list[Ensemble]] = {}
    for each in ensembles:
        way = type(each.placement), each.first_click, each.no_guess, each.logic
        families.setdefault(way, []).append(each)
    return [
        sorted(family, key=lambda each: (each.level.cells, each.level.mines, str(each)))
        for family in families.values()
    ]


def is_one_curve(ensembles: Iterable[Ensemble]) -> bool:
    """Tell whether ensembles differ only in their numbers of mines."""
    return len({(each.level.shape, *each._rules().items()) for each in ensembles}) == 1


def _one_family(ordered: list[Ensemble]) -> str:
    first, last = ordered[0], ordered[-1]
    names = dict.fromkeys(name for each in ordered for name in each._rules())
    rules = [f"{name}={_span(_rule(first, name), _rule(last, name))}" for name in names]
    if is_one_curve(ordered):
        return " ".join([_span(str(first.level), str(last.level)), *rules])
    densities = sorted(each.level.density for each in ordered)
    percents = [f"{100 * each:.4g}%" for each in (densities[0], densities[-1])]
    if first.first_click == "none":
        rules.append(NO_RULE)
    word = "density" if percents[0] == percents[1] else "densities"
    return ", ".join([f"{_span(_grid(first), _grid(last))} at {word} {_span(*percents)}", *rules])


def _grid(ensemble: Ensemble) -> str:
    return f"{ensemble.level.cols}x{ensemble.level.rows}"


def _rule(ensemble: Ensemble, name: str) -> str:
    return str(getattr(ensemble, name)).replace(", ", ",")


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
