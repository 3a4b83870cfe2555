"""Finding and opening stored results of any kind, by their records."""

from __future__ import annotations

import importlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

import pandas as pd

from msresearch.core._checks import as_choice
from msresearch.core.dealing._ensemble import EnsembleLike, as_ensemble
from msresearch.core.metrics._metric import MetricsLike, as_metrics, meaning_of
from msresearch.runs.results._sweep import Sweep
from msresearch.runs.store import _files
from msresearch.runs.store._catalogue import SHIPPED_RUNS, Entry, Store, as_folders, entries
from msresearch.runs.store._files import StoreError
from msresearch.runs.store._job import Job

if TYPE_CHECKING:
    from msresearch.runs.results._distribution import Distribution
    from msresearch.runs.results._run import Run
    from msresearch.runs.results._tails import Tails

# The job of each kind of record. Each is imported when it is first needed.
_JOBS = {
    "sample": ("runs.sampling._job", "SampleJob"),
    "tails": ("far_tails._job", "TailsJob"),
    "exact": ("exact._distribution", "ExactJob"),
}


class _Run(NamedTuple):
    entry: Entry
    name: str
    kind: str
    ensemble: str
    metrics: tuple[str, ...]
    n: int
    seed: int | None


def stored(folder: Store | None = None) -> pd.DataFrame:
    """List finished results: one row per run, so one for each ensemble of a sweep.

    Parameters
    ----------
    folder
        A store; by default the data that ships with the package.

    Returns
    -------
    pandas.DataFrame
        The columns are name, kind, ensemble, metrics, n and seed. `load` takes a name.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.stored().query("kind == 'exact'").ensemble.tolist()
    ['8x8/10', '9x9/10']
    """
    table = pd.DataFrame(_runs(folder, *_JOBS), columns=_Run._fields, dtype=object).iloc[:, 1:]
    numbers = {name: "Int64" for name in ("n", "seed") if not table[name].dropna().ge(2**63).any()}
    return table.astype({"name": str, "kind": str, "ensemble": str} | numbers)


@overload
def load(
    what: EnsembleLike,
    *,
    metrics: MetricsLike | None = None,
    kind: Literal["sample"] = "sample",
    store: Store | None = None,
) -> Run: ...
@overload
def load(
    what: EnsembleLike,
    *,
    metrics: MetricsLike | None = None,
    kind: Literal["tails"],
    store: Store | None = None,
) -> Tails: ...
@overload
def load(
    what: EnsembleLike,
    *,
    metrics: MetricsLike | None = None,
    kind: Literal["exact"],
    store: Store | None = None,
) -> Distribution: ...
@overload
def load(
    what: EnsembleLike | os.PathLike[str],
    *,
    metrics: MetricsLike | None = None,
    kind: str = "sample",
    store: Store | None = None,
) -> Run | Sweep | Tails | Distribution: ...
def load(
    what: EnsembleLike | os.PathLike[str],
    *,
    metrics: MetricsLike | None = None,
    kind: str = "sample",
    store: Store | None = None,
) -> Run | Sweep | Tails | Distribution:
    """Open a stored result, with no computing.

    Parameters
    ----------
    what
        An ensemble or level, for its largest stored run; or any file of a result, or its name
        in `stored()`.
    metrics
        What the run must hold; it may hold more. A name takes any column of that name. Your own
        function or `Metric` takes only a run of that very code, or of its stated version. By
        default the run must hold 3BV, unless no run of the ensemble does.
    kind
        For an ensemble: "sample", "tails" or "exact".
    store
        The folder to look in; by default the data that ships with the package.

    Returns
    -------
    Run, Tails, Distribution or Sweep
        For an ensemble, a `Run`; a `Tails` for the kind "tails"; or a `Distribution` for the kind
        "exact". For a file or a name, whatever it holds, which may be a `Sweep`.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.load("expert").n
    1000000000
    >>> ms.load("beginner", kind="exact").quantile(1)
    71
    """
    kind = as_choice(kind, "kind", _JOBS)
    wanted = _wanted(metrics)
    if path := _record_named(what, store):
        result = open_job(path).result()
        _holding(_runs_of(Entry(path, _files.read_record(path))), wanted, f"the run in {path.name}")
        if not isinstance(result, list):
            return result
        return Sweep(result) if len(result) > 1 else result[0]
    label = str(as_ensemble(what))  # type: ignore[arg-type]
    runs = [run for run in _runs(store, kind) if run.ensemble == label]
    if not runs:
        raise ValueError(
            f"no stored result of kind {kind!r} has {label}; ms.stored() lists what there is"
        )
    holding = _holding(runs, wanted, f"kind {kind!r} of {label}")
    if not wanted:
        holding = [run for run in holding if "bbbv" in run.metrics] or holding
    # Of equally large runs, one of its own comes before one in a sweep, which has no joint table.
    best = max(holding, key=lambda x: (x.n, x.entry.record.get("joint"), "bbbv" in x.metrics))
    result = open_job(best.entry.path, label).result()
    return result[0] if isinstance(result, list) else result


def open_job(path: Path, only: str | None = None) -> Job[Any]:
    """Rebuild the job behind a record, with its work done; of a sweep, perhaps only one run."""
    found = _files.load(path)
    if found is None:
        raise FileNotFoundError(2, "No such stored result", str(path))
    record = found.record
    if record.get("kind") not in _JOBS:
        raise StoreError(f"{path} holds no run, but {record.get('kind')!r}")
    if only and "runs" in record:
        record = record | {"runs": [run for run in record["runs"] if run["ensemble"] == only]}
    job = _job_class(record["kind"]).from_record(record)
    job.restore(found)
    if not 0 < job.done == job.total:
        raise StoreError(f"{path} is unfinished: repeat the call that began it")
    if path.suffix == ".json":
        job.saved_as(_files.table_path(path))
    return job


def _job_class(kind: str) -> type[Job[Any]]:
    module, name = _JOBS[kind]
    return getattr(importlib.import_module(f"msresearch.{module}"), name)


def _folders(store: Store | None) -> list[Path]:
    folders = [SHIPPED_RUNS] if store is None else as_folders(store)
    if not any(folder.is_dir() for folder in folders):
        raise FileNotFoundError(2, "No such folder of stored runs", str(folders[0]))
    return folders


def _runs(store: Store | None, *kinds: str) -> list[_Run]:
    return [
        run
        for entry in entries(_folders(store))
        if entry.record.get("kind") in kinds and entry.path.suffix == ".json"
        for run in _runs_of(entry)
    ]


def _runs_of(entry: Entry) -> list[_Run]:
    kind, seed = entry.record["kind"], entry.record.get("seed")
    listed = _job_class(kind).list_runs(entry.record)
    return [_Run(entry, entry.path.stem, kind, *run, seed) for run in listed]


def _record_named(what: Any, store: Store | None) -> Path | None:
    """Find the record that a path or a name stands for; None if this is neither."""
    if not isinstance(what, str | os.PathLike):
        return None
    path = Path(os.path.expanduser(what))
    if path.is_dir() and not isinstance(what, str):
        raise ValueError(f"{path} is a folder: pass it as store=, or list it with ms.stored")
    is_file = path.suffix in (".csv", ".json", ".partial") or not isinstance(what, str)
    if not path.name or ("=" in str(what) and not is_file):
        return None
    if path.suffix in (".json", ".partial"):
        names = [path.name]
    else:  # NAME, NAME.csv or NAME.PART.csv.
        stem = path.name.removesuffix(".csv")
        names = [f"{stem}.json", f"{Path(stem).stem}.json"]
    folders = [path.parent, *(folder / path.parent for folder in as_folders(store or SHIPPED_RUNS))]
    candidates = [folder / each for folder in folders for each in names]
    if not (is_file or "_" in path.name):  # A level, such as "expert", never stands for a file.
        return None
    return next(filter(Path.is_file, candidates), candidates[0] if is_file else None)


def _wanted(metrics: Any) -> dict[str, str | None]:
    """Give each metric's name, with what a record must say of it; None if any will do.

    A bare name stands as it is, since a stored run may have a user's metric under any name.
    """
    if not isinstance(metrics, list | tuple | set):
        metrics = [metrics] if metrics else []
    wanted: dict[str, str | None] = {}
    for each in metrics:
        if isinstance(each, str):
            wanted[each] = None
        else:
            wanted |= {metric.name: metric._identity for metric in as_metrics(each)}
    return wanted


def _holding(runs: list[_Run], wanted: dict[str, str | None], what: str) -> list[_Run]:
    """Keep the runs that hold the wanted metrics. If there is none, say what they lack."""
    named = [run for run in runs if wanted.keys() <= set(run.metrics)]
    if not named:
        held = "; ".join(dict.fromkeys(", ".join(run.metrics) for run in runs))
        raise ValueError(
            f"no stored result has {', '.join(sorted(wanted))} for {what}; those stored hold {held}"
        )
    for name, identity in wanted.items():
        if identity is not None:
            meaning = meaning_of(name, identity)
            named = [run for run in named if meaning_of(name, _recorded(run, name)) == meaning]
        if not named:
            raise ValueError(
                f"the stored {name!r} for {what} comes from other code or another version. Sample "
                f"it again; or to open it as it is, give only its name: metrics={name!r}"
            )
    return named


def _recorded(run: _Run, name: str) -> str:
    """Give what a record says of a metric. Far tails and exact counts have built-in ones only."""
    if run.kind == "sample":
        return run.entry.record["metrics"][name]
    return as_metrics(name)[0]._identity
