"""Sampling: deal, measure and count boards in parallel, in constant memory."""

from __future__ import annotations

import dataclasses
import math
import warnings
from collections.abc import Iterable
from typing import Any

from msresearch.core._checks import as_float, as_int
from msresearch.core.dealing._ensemble import Ensemble, EnsembleLike, as_ensemble
from msresearch.core.kernels.seeds import MAX_INDEX, as_seed
from msresearch.core.metrics._metric import DEFAULT_METRICS, Metric, MetricsLike, as_metrics
from msresearch.runs.results._distribution import Tally
from msresearch.runs.results._run import Run
from msresearch.runs.results._sweep import Sweep
from msresearch.runs.sampling._job import SampleJob
from msresearch.runs.store._catalogue import Store
from msresearch.runs.store._job import run, run_in_turn

# Toward a precision, each size follows from the counts at the last, and so from the seed alone.
_FIRST_SIZE = 1000
_LEAST_GROWTH, _MOST_GROWTH = 1.05, 30


def sample(
    ensemble: EnsembleLike,
    n: int,
    *,
    seed: int | None = None,
    metrics: MetricsLike = DEFAULT_METRICS,
    joint: bool = True,
    precision: float | None = None,
    n_jobs: int | None = -1,
    store: Store | None = None,
    progress: bool | None = None,
) -> Run:
    """Count metrics over the boards that `generate(ensemble, n, seed=seed)` would deal.

    Parameters
    ----------
    ensemble
        An `Ensemble`, a `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.
    n
        The number of boards; with `precision`, the most.
    seed
        Without one, a fresh seed is drawn and recorded in the run.
    metrics
        Names, which `Metric` lists; `Metric` objects; or a dict from a name to your own function,
        which takes an (n, rows, cols) bool array and returns one integer per board.
    joint
        Whether to count combinations of values, or only each metric alone.
    precision
        Stop once every mean's 95% interval lies within this distance of it, after at least
        1,000 boards. If `n` comes first, a warning and the run itself say so.
    n_jobs
        Workers, as in joblib; -1 is every core, or what `joblib.parallel_config` sets. The
        counts do not depend on it.
    store
        A folder. The run is saved there as it goes, and a larger `n` continues it. A stored run
        of the same boards that holds these metrics is loaded instead. In a list of folders all
        are read, and only the first is written.
    progress
        Whether to show a bar. By default one shows in terminals and notebooks.

    Returns
    -------
    Run
        The counts. `run[metric]` gives a metric's distribution, and from it every estimate.

    Examples
    --------
    >>> import msresearch as ms
    >>> run = ms.sample("beginner", 100_000, seed=1)
    >>> print(run["bbbv"].mean())
    15.610 [15.578, 15.642]
    """
    ensemble, n = as_ensemble(ensemble), as_int(n, "n", 1, MAX_INDEX)
    request = as_seed(seed), _as_metrics_of([ensemble], metrics), bool(joint)
    if precision is None:
        return run(SampleJob({ensemble: n}, *request), n_jobs, store, progress)[0]
    if not as_float(precision, "precision") > 0:
        raise ValueError(f"precision must be above 0, not {precision}")
    job = SampleJob({ensemble: min(_FIRST_SIZE, n)}, *request)
    while True:
        (result,) = run(job, n_jobs, store, progress)
        excess = max(_margin(result[name]) for name in result) / precision
        if excess <= 1 or result.n == n:
            return result if excess <= 1 else _capped(result, precision, excess)
        size = min(math.ceil(result.n * min(_LEAST_GROWTH * excess * excess, _MOST_GROWTH)), n)
        counted, job = job.counts, SampleJob({ensemble: size}, *request)
        if store is None:  # Otherwise the job finds them there, with their digests.
            job.counts = counted


def _as_metrics_of(ensembles: list[Ensemble], metrics: MetricsLike) -> tuple[Metric, ...]:
    """Check a request before the store is asked, since that may hold a run which is refused."""
    wanted = as_metrics(metrics)
    for ensemble in ensembles:
        ensemble._check_dealable()
        for metric in wanted:
            metric._check_meaning_on(ensemble)
    return wanted


def _margin(result: Any) -> float:
    """Find how far the interval of a mean, or the widest of a tally's, reaches from it."""
    if isinstance(result, Tally):
        rows = result.to_frame()[["mean", "low", "high"]].itertuples(index=False)
    else:
        rows = [((mean := result.mean()).value, mean.low, mean.high)]
    return max(math.inf if math.isnan(x) else max(x - low, high - x) for x, low, high in rows)


def _capped(result: Run, precision: float, excess: float) -> Run:
    caveat = f"capped before reaching the precision {precision:g}"
    warnings.warn(
        f"the run was {caveat}: at n = {result.n:,} a mean is still known only to "
        f"±{excess * precision:.2g}",
        RuntimeWarning,
        stacklevel=3,
    )
    return dataclasses.replace(result, source=dataclasses.replace(result.source, caveat=caveat))


def sweep(
    ensembles: Iterable[EnsembleLike],
    n: int | Iterable[int],
    *,
    seed: int | None = None,
    metrics: MetricsLike = DEFAULT_METRICS,
    joint: bool = False,
    n_jobs: int | None = -1,
    store: Store | None = None,
    progress: bool | None = None,
) -> Sweep:
    """Sample several ensembles under one progress bar.

    Each run is what `sample` gives with the same arguments, `joint` included, and runs of
    different ensembles are independent.

    Parameters
    ----------
    ensembles
        Each an `Ensemble`, a `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.
    n
        The number of boards: one for all, or one for each ensemble.
    joint
        Whether to count combinations of values, as correlations, ratios and `where` need. A store
        then keeps each run in its own files, as it does for `sample`; otherwise all in one table.
    seed, metrics, n_jobs, store, progress
        As in `sample`. A store gives each ensemble whatever it has of that one.

    Returns
    -------
    Sweep
        One run per ensemble, in order. `points` turns it into a table for fits and figures.

    Examples
    --------
    >>> import msresearch as ms
    >>> runs = ms.sweep(["9x9/0", "9x9/81"], 10, seed=1, metrics="openings")
    >>> runs.to_frame()[["ensemble", "density", "mean"]]
      ensemble  density  mean
    0    9x9/0      0.0   1.0
    1   9x9/81      1.0   0.0
    >>> runs = ms.sweep(["9x9/5", "9x9/20"], 10_000, seed=1, joint=True)
    >>> runs.points(lambda run: run.correlation("bbbv", "openings")).value.round(1).tolist()
    [0.2, -0.4]
    """
    if isinstance(ensembles, str) or not isinstance(ensembles, Iterable):
        raise TypeError(f"ensembles must be a list of ensembles or levels, not {ensembles!r}")
    wanted = [as_ensemble(each) for each in ensembles]
    is_list = isinstance(n, Iterable) and not isinstance(n, str) and getattr(n, "ndim", 1) > 0
    each_n: Any = n if is_list else [n] * len(wanted)
    sizes = [as_int(size, "n", 1, MAX_INDEX) for size in each_n]
    if not wanted:
        raise ValueError("ensembles is empty: give at least one")
    if len(sizes) != len(wanted):
        raise ValueError(f"n has {len(sizes)} numbers, but there are {len(wanted)} ensembles")
    # Rounding densities to mine counts often repeats a level; it is sampled once.
    first_seen: dict[Ensemble, tuple[int, Any]] = {}
    for ensemble, size in zip(wanted, sizes, strict=True):
        request = size, getattr(ensemble.placement, "deal", None)
        if first_seen.setdefault(ensemble, request) != request:
            raise ValueError(f"{ensemble} is listed twice, with different n or different dealers")
    size_of = {ensemble: size for ensemble, (size, _) in first_seen.items()}
    counted = as_seed(seed), _as_metrics_of(wanted, metrics), bool(joint)
    groups = [{each: size} for each, size in size_of.items()] if joint else [size_of]
    found = run_in_turn([SampleJob(group, *counted) for group in groups], n_jobs, store, progress)
    run_of = {each.ensemble: each for runs in found for each in runs}
    return Sweep([run_of[ensemble] for ensemble in wanted])
