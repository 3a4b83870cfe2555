"""The job of `sample` and `sweep`: which boards to count, and what a store already has of them."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from msresearch.core.dealing._ensemble import Ensemble, as_ensemble
from msresearch.core.dealing._placements import Custom
from msresearch.core.kernels.seeds import MAX_INDEX, STREAM
from msresearch.core.metrics._metric import OWN_CODE, Metric, meaning_of, stored_metric
from msresearch.runs.results._distribution import Column
from msresearch.runs.results._run import Contents, Run, metrics_code
from msresearch.runs.results._source import SampleCall, stated
from msresearch.runs.sampling._counts import PartialCounts, block_of, read_counts, to_tables
from msresearch.runs.store import _files
from msresearch.runs.store._catalogue import Entry
from msresearch.runs.store._files import Record, Stored, StoreError
from msresearch.runs.store._job import Job, Task

_TASK_SECONDS = 0.2
_SECONDS_PER_BIN = 3e-7  # A task lasts longer if its tallies take long to send and to add.
_FIRST_TASK = 16  # Also the most boards that are dealt side by side.
_MOST_GROWTH = 16

# A run of a user's code is served only if its first boards, about this share, come out the same.
_RECHECKED_SHARE, _LEAST_RECHECKED, _MOST_RECHECKED = 1 / 8, 2**6, 2**14
_MOST_RECHECKED_CELLS = 2**24  # Fewer boards if they are large, but never fewer than the least.
_VERIFY_SECONDS = 0.4  # Shared among a sweep's runs. Each gets its first blocks, however slow.


class SampleJob(Job[list[Run]]):
    """Ensembles, with the number of boards wanted of each. A joint job has one ensemble."""

    unit = "boards"

    def __init__(
        self, sizes: dict[Ensemble, int], seed: int, metrics: Sequence[Metric], joint: bool
    ) -> None:
        self.sizes, self.seed, self.metrics, self.joint = sizes, seed, tuple(metrics), joint
        self.counts = {ensemble: PartialCounts() for ensemble in sizes}
        self.total = sum(sizes.values())
        self._files: dict[Ensemble, Path] = {}
        self._task_sizes: dict[Ensemble, int] = {}
        self._is_stored = False
        self._outdated: set[str] = set()  # The names of runs of a user's code as it once was.

    @classmethod
    def from_record(cls, record: Record) -> Self:
        sizes = {as_ensemble(run["ensemble"]): run["n"] for run in record["runs"] if run["n"]}
        metrics = [stored_metric(*each) for each in record["metrics"].items()]
        return cls(sizes, record["seed"], metrics, record["joint"])

    @staticmethod
    def list_runs(record: Record) -> list[tuple[str, tuple[str, ...], int]]:
        return [(run["ensemble"], tuple(record["metrics"]), run["n"]) for run in record["runs"]]

    @functools.cached_property
    def identity(self) -> Record:  # type: ignore[override]
        metrics = {metric.name: metric._identity for metric in self.metrics}
        method = {"kind": "sample", "stream": STREAM, "seed": self.seed}
        return method | {"joint": self.joint, "metrics": metrics}

    @property
    def name(self) -> str:  # type: ignore[override]
        levels, sizes = [each.level for each in self.sizes], list(self.sizes.values())
        grids = {f"{level.cols}x{level.rows}" for level in levels}
        if len(levels) == 1:
            label = str(levels[0]).replace("/", "-")
        else:
            label = f"sweep-{min(grids)}" if len(grids) == 1 else "sweep"
        dealing = [(str(each), each.placement._version) for each in self.sizes]
        request = [self.identity, list(self.identity["metrics"]), dealing]
        size = f"n{max(sizes)}"
        if len(set(sizes)) > 1:
            size += f"_{_files.short_hash(sizes)}"
        hashes = (_files.short_hash(request + [0] * tries) for tries in itertools.count())
        names = (f"{label}_seed{self.seed}_{each}_{size}" for each in hashes)
        return next(name for name in names if name not in self._outdated)

    @property
    def done(self) -> int:
        return sum(counts.n for counts in self.counts.values())

    def tasks(self, workers: int) -> Iterator[Task]:
        """A board may take nanoseconds or seconds, so tasks follow the pace measured so far."""
        from msresearch.runs.sampling._counting import is_quick
        from msresearch.runs.sampling._tiles import boards_per_call

        guess, last = _FIRST_TASK, list(self.sizes)[-1]
        for ensemble, n in self.sizes.items():
            if quick := is_quick(ensemble, self.metrics):
                guess = 2 * boards_per_call(ensemble)  # Their pace is known well enough.
            first = self.counts[ensemble].n
            while first < n:
                size = self._task_sizes.get(ensemble, guess)
                if size > _FIRST_TASK:
                    if ensemble is last and workers > 1:  # They shrink, to finish together.
                        size = max(min(size, (n - first) // (2 * workers)), size // 16)
                    size += -size % _FIRST_TASK
                stop = min(first + size, n)
                if not quick:  # The first blocks are small, so the pace is soon known.
                    stop = min(stop, block_of(first)[1])
                yield self._task(ensemble, first, stop, self._is_stored)
                first = stop
            # Until its own pace is known, the next ensemble may be much slower than this one.
            guess = max(self._task_sizes.get(ensemble, 0) // _MOST_GROWTH**2, _FIRST_TASK)

    def absorb(self, outcome: tuple[Ensemble, PartialCounts, float]) -> None:
        from msresearch.runs.sampling._counting import merge

        ensemble, part, seconds = outcome
        self.counts[ensemble] = merge([self.counts[ensemble], part])
        bins = sum(tally.totals.shape[1] for tally in part.tallies.values())
        fitting = part.n * max(_TASK_SECONDS, bins * _SECONDS_PER_BIN) / max(seconds, 1e-6)
        most = _MOST_GROWTH * max(part.n, self._task_sizes.get(ensemble, 0))
        self._task_sizes[ensemble] = max(int(min(fitting, most, MAX_INDEX)), 1)

    def to_stored(self) -> Stored:
        runs = [
            {
                "ensemble": str(ensemble),
                "placement_version": ensemble.placement._version,
                "n": counts.n,
                "extremes": dict(sorted(counts.extremes.items())),
                "blocks": {str(first): f"{x:016x}" for first, x in counts.blocks.items()},
            }
            for ensemble, counts in self.counts.items()
        ]
        tables = to_tables({str(each): x for each, x in self.counts.items()}, self.joint)
        return Stored({**self.identity, "runs": runs}, tables)

    def restore(self, stored: Stored) -> None:
        runs = read_counts(stored)
        for ensemble, n in self.sizes.items():
            counts = runs.get(str(ensemble))
            if counts and self.counts[ensemble].n < counts.n <= n:
                self.counts[ensemble] = counts

    def resume(self, found: list[Entry]) -> None:
        """Look up each ensemble by itself, in any stored run that holds our metrics.

        A run of the same boards answers, even if it holds more metrics. Only a run with just
        our tables can be continued or saved again, since a block's digest covers all its metrics.
        """
        self._is_stored, name = True, self.name
        answers: dict[Ensemble, PartialCounts] = {}
        for path, record in sorted(found, key=lambda entry: entry.path.stem != name):
            names = self._names_in(record)
            if not names:
                continue
            is_alike = self._has_our_tables(record)
            useful = [each for each in self._served_by(record, is_alike) if each not in answers]
            stored = _files.load(path) if useful else None
            if stored is None:
                continue
            runs = read_counts(stored)
            if not all(self._gives_again(each, runs[str(each)], record) for each in useful):
                self._outdated.add(path.stem)
                continue
            for ensemble in useful:
                counts, n = runs[str(ensemble)], self.sizes[ensemble]
                if is_alike and self.counts[ensemble].n < counts.n <= n:
                    self.counts[ensemble] = counts
                if counts.n == n and path.suffix == ".json":
                    answers[ensemble] = counts if is_alike else counts.select(names, self.joint)
                    self._files[ensemble] = _files.table_path(path)
        if len(answers) == len(self.sizes):
            self.counts |= answers
            self.file = next(iter(self._files.values()))

    def saved_as(self, file: Path) -> None:
        self.file, self._files = file, dict.fromkeys(self.sizes, file)

    def result(self) -> list[Run]:
        return [self._run(ensemble, counts) for ensemble, counts in self.counts.items()]

    def verify(self) -> str:
        from msresearch.runs.sampling._counting import digest

        for counts in self.counts.values():
            totals = {int(table.counts.sum()) for table in counts.tables.values()}
            if totals - {counts.n} or digest(counts) != sum(counts.blocks.values()) % 2**64:
                raise StoreError("the counts are not the sum of their blocks")
        if any(each._recorded for each in self.metrics) or any(map(_is_custom, self.sizes)):
            return "checksums only, since the code that made it is not stored"
        if any(each._repair_enters_patch for each in self.sizes):
            return "checksums only, since its boards cannot be dealt"
        seconds = _VERIFY_SECONDS / len(self.sizes) / _MOST_GROWTH  # The next block is larger.
        boards = sum(
            self._recount(ensemble, counts, lambda stop, took: stop <= 2**6 or took < seconds)
            for ensemble, counts in self.counts.items()
        )
        runs = "1 run" if len(self.sizes) == 1 else f"{len(self.sizes)} runs"
        return f"{boards:,} boards of {runs} dealt again"

    def _task(self, ensemble: Ensemble, first: int, stop: int, with_digest: bool) -> Task:
        from msresearch.runs.sampling._counting import timed_count  # Loading needs no kernels.

        request = ensemble, self.seed, self.metrics, self.joint
        return functools.partial(timed_count, *request, first, stop, with_digest)

    def _has_our_tables(self, record: Record) -> bool:
        ours, theirs = self.identity["metrics"], record["metrics"]
        return record["joint"] == self.joint and list(theirs.items()) == list(ours.items())

    def _served_by(self, record: Record, can_continue: bool) -> Iterator[Ensemble]:
        """Give our ensembles of which a record has all the boards, or else some to go on from."""
        for run in record["runs"]:
            ensemble = self._by_label.get((run["ensemble"], run["placement_version"]))
            if ensemble is None:
                continue
            wanted = self.sizes[ensemble]
            if run["n"] == wanted or (can_continue and 0 < run["n"] < wanted):
                yield ensemble

    @functools.cached_property
    def _by_label(self) -> dict[tuple[str, Any], Ensemble]:
        return {(str(each), each.placement._version): each for each in self.sizes}

    def _names_in(self, record: Record) -> dict[str, str]:
        """Give the name of each of our metrics in a record, or nothing if it cannot serve us."""
        if any(record.get(key) != self.identity[key] for key in ("kind", "stream", "seed")):
            return {}
        if self.joint and not record["joint"] and len(self.metrics) > 1:
            return {}
        held = {meaning_of(*each): each[0] for each in record["metrics"].items()}
        wanted = {each[0]: meaning_of(*each) for each in self.identity["metrics"].items()}
        unknown = any(OWN_CODE in each for each in held.keys() - wanted.values())
        if unknown and any(map(self._uses_own_code, self.sizes)):
            return {}  # Its first boards could not be measured again.
        is_held = held.keys() >= set(wanted.values())
        return {name: held[meaning] for name, meaning in wanted.items()} if is_held else {}

    def _uses_own_code(self, ensemble: Ensemble) -> bool:
        return _is_custom(ensemble) or any(OWN_CODE in each._identity for each in self.metrics)

    def _gives_again(self, ensemble: Ensemble, counts: PartialCounts, record: Record) -> bool:
        """Tell whether a user's code still gives a stored run's first blocks."""
        if not self._uses_own_code(ensemble):
            return True
        own = {each.name: each for each in self.metrics if OWN_CODE in each._identity}
        metrics = [own.get(name) or stored_metric(name, x) for name, x in record["metrics"].items()]
        affordable = min(_MOST_RECHECKED, _MOST_RECHECKED_CELLS // ensemble.level.cells)
        most = max(min(counts.n * _RECHECKED_SHARE, affordable), _LEAST_RECHECKED)
        again = SampleJob({ensemble: counts.n}, self.seed, metrics, record["joint"])
        try:
            return bool(again._recount(ensemble, counts, lambda stop, _: stop <= most))
        except StoreError:
            return False

    def _recount(
        self, ensemble: Ensemble, counts: PartialCounts, go_on: Callable[[int, float], bool]
    ) -> int:
        """Count blocks again while `go_on(next block's end, seconds of the last)`. Give the n."""
        done, seconds = 0, 0.0
        while done < counts.n:
            stop = min(block_of(done)[1], counts.n)
            if not go_on(stop, seconds):
                break
            _, again, seconds = self._task(ensemble, done, stop, with_digest=True)()
            if again.blocks[done] != counts.blocks.get(done):
                raise StoreError(f"boards {done} to {stop - 1} of {ensemble} give other counts")
            done = stop
        return done

    def _run(self, ensemble: Ensemble, counts: PartialCounts) -> Run:
        columns = {each.name: _column(each, ensemble.level.cells) for each in self.metrics}
        call = SampleCall(ensemble, counts.n, self.seed, metrics_code(columns), self.joint)
        file = self._files.get(ensemble)
        source = stated(ensemble, file, n=counts.n, seed=self.seed, code=call.code, _calls=(call,))
        contents = Contents(
            columns, counts.tables, counts.tallies, counts.extremes, is_as_sampled=True
        )
        return Run(self.joint, source, contents)


def _column(metric: Metric, cells: int) -> Column:
    built_in = metric._built_in
    if built_in is None:
        return Column(metric._code(), is_signed=True, has_own_name=True)
    most = (built_in.most or cells) if built_in.may_be_undecided else None
    return Column(
        metric._code(),
        built_in.is_share,
        most,
        is_uniform=built_in.is_uniform,
        is_by_name=isinstance(metric.function, str) and not metric.strategy,
        has_own_name=metric.name != metric.function or metric.strategy is not None,
    )


def _is_custom(ensemble: Ensemble) -> bool:
    return isinstance(ensemble.placement, Custom)
