import shutil

import pytest

import msresearch as ms
from msresearch.runs.store import _catalogue


@pytest.fixture
def store(tmp_path):
    ms.sample("easy", 100, seed=1, store=tmp_path)
    ms.sample("easy", 50, seed=2, metrics=["bbbv", "zini"], store=tmp_path)
    ms.sweep(["easy", "5x5/3"], 70, seed=3, metrics="holes", store=tmp_path)
    ms.exact.distribution("4x4/3", store=tmp_path)
    return tmp_path


def test_stored_lists_one_row_per_run(store):
    table = ms.stored(store)
    assert list(table) == ["name", "kind", "ensemble", "metrics", "n", "seed"]
    assert sorted(table.n) == [50, 70, 70, 100, 560]


def test_an_ensemble_gives_its_largest_run_that_holds_the_metrics(store):
    assert ms.load("easy", store=store) == ms.sample("easy", 100, seed=1)
    assert ms.load("easy", metrics="zini", store=store).seed == 2
    assert ms.load("5x5/3", store=store).n == 70
    assert ms.load("4x4/3", kind="exact", store=store).n == 560


def test_a_result_opens_by_its_name_or_any_of_its_files_even_if_renamed(store):
    run = ms.load("easy", store=store)
    for what in run.file, str(run.file.with_suffix(".json")), run.file.stem:
        assert ms.load(what, store=store) == run
    for suffix in ".csv", ".json":
        shutil.move(run.file.with_suffix(suffix), store / f"mine{suffix}")
    assert ms.load("easy", store=store) == ms.load(store / "mine.csv") == run


def test_the_shipped_billion_is_what_expert_stands_for():
    run = ms.load("expert")
    assert (run.n, run.seed, str(run.ensemble)) == (10**9, 2026, "30x16/99")


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        ("expert", {}, "no stored result"),
        ("easy", {"metrics": "islands"}, "those stored hold"),
        ("easy", {"kind": "tail"}, "did you mean 'tails'"),
        ("absent.csv", {}, "No such stored result"),
    ],
)
def test_what_is_not_there_is_named(store, what, options, cause):
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        ms.load(what, store=store, **options)


def top_row(boards):
    return boards[:, 0].sum(axis=1)


def bottom_row(boards):
    return boards[:, -1].sum(axis=1)


@pytest.mark.parametrize(
    ("kept", "other"),
    [
        (ms.Metric(top_row, version=1), ms.Metric(top_row, version=2)),
        (top_row, bottom_row),
        ("bbbv", "openings"),
    ],
    ids=["version", "code", "built-in"],
)
def test_a_metric_is_known_by_more_than_its_name(tmp_path, kept, other):
    run = ms.sample("easy", 100, seed=1, metrics={"m": kept}, store=tmp_path)
    for what in "easy", run.file:
        assert ms.load(what, metrics={"m": kept}, store=tmp_path) == run
        assert ms.load(what, metrics="m", store=tmp_path) == run
        with pytest.raises(ValueError, match="other code or another version"):
            ms.load(what, metrics={"m": other}, store=tmp_path)


def test_a_large_store_reads_each_record_only_once(tmp_path, monkeypatch):
    record = ms.sample("easy", 10, seed=1, store=tmp_path).file.with_suffix(".json")
    for copy in range(4200):
        shutil.copy(record, tmp_path / f"copy{copy}.json")
    assert len(ms.stored(tmp_path)) == 4201
    read = []
    monkeypatch.setattr(_catalogue, "read_record", read.append)
    assert len(_catalogue.entries([tmp_path])) == 4201 and read == []


def test_by_default_a_run_with_3bv_comes_before_a_larger_one_without(store):
    ms.sample("easy", 500, seed=4, metrics="holes", store=store)
    assert ms.load("easy", store=store).n == 100
    assert ms.load("easy", metrics="holes", store=store).n == 500
    assert "bbbv" in ms.load("expert first_click=opening start=(3,3)").metrics
