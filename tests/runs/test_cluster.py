"""Runs on a real dask cluster of worker processes, on loopback."""

import os
import time

import joblib
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import msresearch as ms
from msresearch.runs.sampling._job import SampleJob

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": "CRITICAL"}
LEVELS = ["9x9/10", "9x9/20", "16x16/40"]
TAILS = {"low": 2, "high": 40, "seed": 1, "chains": 4, "steps": 200_000}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster,
        Client(cluster) as c,
    ):
        yield c


def results():
    metrics = ["bbbv", "opening_sizes", {"top": lambda boards: boards[:, 0].sum(axis=1)}]
    run = ms.sample("expert", 100_000, seed=1, metrics=metrics)
    swept, tails = (
        ms.sweep(LEVELS, 5000, seed=1).to_frame(),
        ms.tails("beginner", **TAILS).to_frame(),
    )

    def shuffled(level, rng):
        return rng.permutation(level.cells).reshape(level.shape) < level.mines

    own = ms.Ensemble("beginner", first_click="safe", placement=ms.Custom(shuffled))
    dealt = ms.sample(own, 500, seed=1).counts
    return dealt, run.counts, run.extremes, run["opening_sizes"].to_frame(), swept, tails


@pytest.mark.parametrize("backend", ["dask", "loky"])
def test_other_backends_give_the_results_of_threads(client, backend):
    with joblib.parallel_config(backend=backend):
        elsewhere = results()
    assert all(there.equals(here) for there, here in zip(elsewhere, results(), strict=True))


def test_a_call_that_starts_with_one_worker_uses_those_that_join():
    def worker(boards):
        time.sleep(0.01 * len(boards))
        return np.full(len(boards), os.getpid())

    with LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as cluster, Client(cluster):
        cluster.scale(2)  # This returns at once; the second worker takes a moment to start.
        with joblib.parallel_config(backend="dask"):
            run = ms.sample("2x2/1", 1500, seed=1, metrics={"worker": worker})
    assert len(run["worker"].counts) == 2 and os.getpid() not in run["worker"].counts


def test_the_counts_are_the_same_when_a_worker_is_killed_midway(client, monkeypatch):
    workers, absorb = list(client.run(os.getpid).values()), SampleJob.absorb

    def kill_one_when_under_way(job, outcome):
        if job.done > 10_000 and len(workers) == 2:
            psutil.Process(workers.pop()).kill()
        absorb(job, outcome)

    with monkeypatch.context() as patch, joblib.parallel_config(backend="dask"):
        patch.setattr(SampleJob, "absorb", kill_one_when_under_way)
        run = ms.sample("expert", 2 * 10**7, seed=1)
    assert len(workers) == 1
    assert run.counts.equals(ms.sample("expert", 2 * 10**7, seed=1).counts)


@pytest.mark.parametrize(("prefer", "is_here"), [("processes", False), ("threads", True)])
def test_joblibs_preference_chooses_between_processes_and_threads(prefer, is_here):
    process = {"process": lambda boards: np.full(len(boards), os.getpid())}
    with joblib.parallel_config(prefer=prefer):
        run = ms.sample("beginner", 100, seed=1, metrics=process, n_jobs=2)
    assert (os.getpid() in run["process"].counts.index) == is_here
