import errno
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import msresearch as ms
from msresearch.runs.sampling._job import SampleJob
from msresearch.runs.store import _job

METRICS = ["bbbv", "openings", "opening_sizes"]


def sample(n, store=None, **options):
    return ms.sample("beginner", n, **{"seed": 1, "metrics": METRICS, "store": store, **options})


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_same(run, other):
    assert run.counts.equals(other.counts)
    assert run.extremes.equals(other.extremes)
    assert run["opening_sizes"] == other["opening_sizes"]


@pytest.mark.parametrize("joint", [True, False])
def test_the_same_call_loads_the_run(tmp_path, dealt, joint):
    assert_same(sample(5000, tmp_path, joint=joint), sample(5000, tmp_path, joint=joint))
    assert sum(dealt) == 5000


def test_the_table_is_plain_csv_beside_a_record_of_the_run(tmp_path):
    run = sample(5000, tmp_path)
    assert pd.read_csv(run.file).equals(run.counts)
    record = json.loads(run.file.with_suffix(".json").read_text())
    assert (record["format"], record["seed"], record["stream"]) == (1, 1, "sfc64-1")
    assert (record["runs"][0]["ensemble"], record["runs"][0]["n"]) == ("9x9/10", 5000)


def test_a_larger_n_continues_the_run_to_the_same_bytes(tmp_path, dealt):
    sample(3000, tmp_path / "steps")
    sample(20_000, tmp_path / "steps")
    assert sum(dealt) == 20_000
    sample(20_000, tmp_path / "once", n_jobs=1)
    assert files(tmp_path / "once").items() < files(tmp_path / "steps").items()


@pytest.mark.parametrize("other", [{"n": 100}, {"seed": 2}, {"metrics": [*METRICS, "holes"]}])
def test_another_request_neither_returns_nor_destroys_a_run(tmp_path, other):
    sample(3000, tmp_path)
    before = files(tmp_path)
    assert_same(sample(**{"n": 3000, "store": tmp_path, **other}), sample(**{"n": 3000, **other}))
    assert before.items() < files(tmp_path).items()


@pytest.mark.parametrize(
    "other", [{"joint": False}, {"metrics": METRICS[::-1]}, {"metrics": {"clicks": "bbbv"}}]
)
def test_a_run_that_holds_those_metrics_and_more_answers(tmp_path, dealt, other):
    sample(3000, tmp_path)
    before, served = files(tmp_path), sample(3000, tmp_path, **other)
    assert sum(dealt) == 3000 and files(tmp_path) == before
    assert served == sample(3000, **other)


def test_of_several_folders_all_are_read_and_the_first_is_written(tmp_path, dealt):
    sample(3000, record := tmp_path / "record")
    before = files(record)
    assert sample(4000, [tmp_path / "cache", record]).file.parent.name == "cache"
    assert sum(dealt) == 4000 and files(record) == before


def test_a_sweep_is_one_table_and_continues_each_ensemble(tmp_path, dealt):
    levels = [f"9x9/{mines}" for mines in range(20)]
    ms.sweep(levels, 100, seed=1, store=tmp_path)
    assert len(files(tmp_path)) == 2
    runs = ms.sweep(levels, range(100, 120), seed=1, store=tmp_path)
    assert sum(dealt) == sum(range(100, 120))
    assert runs.to_frame().equals(ms.sweep(levels, range(100, 120), seed=1).to_frame())


@pytest.mark.parametrize("suffix", [".csv", ".json", ".tallies.csv"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[: data.rindex(b"\n", 0, -1) + 1],
        lambda data: b"",
        lambda data: data.replace(b"7", b"8", 1),
        lambda data: b"\xff\xfe" + data,
    ],
)
def test_a_truncated_or_edited_file_is_named_and_left_alone(tmp_path, suffix, damage):
    path = sample(3000, tmp_path).file.with_suffix(suffix)
    path.write_bytes(damage(path.read_bytes()))
    before = files(tmp_path)
    with pytest.raises(ms.StoreError, match=path.name):
        sample(3000, tmp_path)
    assert files(tmp_path) == before


def test_a_run_renamed_as_another_is_refused(tmp_path):
    sample(3000, tmp_path)
    for path in list(tmp_path.iterdir()):
        path.rename(path.with_name(path.name.replace("n3000", "n4000")))
    with pytest.raises(ms.StoreError, match="renamed"):
        sample(4000, tmp_path)


def test_a_later_format_asks_for_a_later_release(tmp_path):
    path = sample(100, tmp_path).file.with_suffix(".json")
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ms.StoreError, match="later msresearch"):
        sample(100, tmp_path)


def test_line_ends_changed_by_git_are_no_edit(tmp_path, dealt):
    run = sample(3000, tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_same(sample(3000, tmp_path), run)
    assert sum(dealt) == 3000


@pytest.mark.parametrize("joint", [True, False])
@pytest.mark.parametrize("name", ["=1+1", 'a,"b"', "NA", "007", "../é", "'x"])
def test_a_metrics_name_stays_text(tmp_path, name, joint):
    options = {"metrics": {name: lambda boards: boards[:, 0, 0]}, "joint": joint}
    run = sample(100, tmp_path, **options)
    assert sample(100, tmp_path, **options)[name].counts.equals(run[name].counts)
    assert not any(
        cell.startswith("=") for cell in run.file.read_text().replace("\n", ",").split(",")
    )


def test_a_full_disk_keeps_the_last_checkpoint(tmp_path, monkeypatch, dealt):
    def fsync(_):
        if any(tmp_path.glob("*.partial")):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr(_job, "CHECKPOINT_SECONDS", 0)
        patch.setattr(os, "fsync", fsync)
        sample(50_000, tmp_path, n_jobs=1)
    assert [path.suffix for path in tmp_path.iterdir()] == [".partial"]
    dealt.clear()
    resumed = sample(50_000, tmp_path)
    assert sum(dealt) < 50_000
    assert_same(resumed, sample(50_000))


def start_sampler(folder, n):
    code = (
        "import msresearch as ms; from msresearch.runs.store import _job;"
        "_job.CHECKPOINT_SECONDS = 0.05;"
        f"ms.sample('beginner', {n}, seed=1, store={str(folder)!r})"
    )
    return subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_a_killed_run_resumes_to_the_same_counts(tmp_path, dealt, name):
    with start_sampler(tmp_path, 10**12) as process:
        try:
            while process.poll() is None and not any(tmp_path.glob("*.partial")):
                time.sleep(0.01)  # Until pytest's own time limit, at most.
        finally:
            process.send_signal(getattr(signal, name))
    (checkpoint,) = tmp_path.glob("*.partial")
    n = json.loads(checkpoint.read_text())["runs"][0]["n"] + 1000
    resumed = ms.sample("beginner", n, seed=1, store=tmp_path)
    assert sum(dealt) == 1000
    assert resumed.counts.equals(ms.sample("beginner", n, seed=1).counts)


def test_ctrl_c_saves_all_that_was_counted(tmp_path, monkeypatch, dealt):
    absorb = SampleJob.absorb

    def interrupt(job, outcome):
        if sum(dealt) > 2000:
            raise KeyboardInterrupt
        absorb(job, outcome)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SampleJob, "absorb", interrupt)
        sample(5000, tmp_path, n_jobs=1)
    saved = sum(dealt[:-1])
    dealt.clear()
    resumed = sample(5000, tmp_path)
    assert sum(dealt) == 5000 - saved
    assert_same(resumed, sample(5000))
    assert not any(tmp_path.glob("*.partial"))


def test_two_processes_on_one_store_do_it_no_harm(tmp_path):
    processes = [start_sampler(tmp_path / "shared", 10**7) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    ms.sample("beginner", 10**7, seed=1, store=tmp_path / "alone")
    assert files(tmp_path / "shared") == files(tmp_path / "alone")


def test_a_tally_past_int64_is_stored_exactly(tmp_path):
    metrics = {"huge": lambda boards: boards[:, 0].astype(np.int64) * -(10**18)}
    sample(100, tmp_path, metrics=metrics)
    tally, mines = (
        sample(300, tmp_path, metrics=metrics)["huge"],
        ms.generate("easy", 300, seed=1)[:, 0].sum(0),
    )
    assert tally.sums == tuple(-(10**18) * k for k in mines.tolist())
    assert tally.squares == tuple(10**36 * k for k in mines.tolist())
