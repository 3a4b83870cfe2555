import math
from collections import Counter

import joblib
import naive
import numpy as np
import pytest
from scipy import stats

import msresearch as ms
from msresearch.exact import _distribution
from msresearch.exact._distribution import distribution
from msresearch.runs.store import _files
from msresearch.runs.store._loading import open_job


def counts_of(level, **options):
    return distribution(level, **{"n_jobs": 1} | options).counts.to_dict()


@pytest.fixture(scope="module")
def beginner():
    return distribution("beginner")


@pytest.mark.parametrize(("level", "counts"), naive.cases("exact_counts").items())
def test_counts_match_a_separate_enumeration(level, counts):
    assert counts_of(level) == {int(bbbv): count for bbbv, count in counts.items()}


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (7, 1), (2, 2), (2, 5), (3, 3), (4, 3)])
def test_every_number_of_mines_matches_brute_force_on_tiny_boards(shape):
    for mines in range(math.prod(shape) + 1):
        truth = Counter(naive.metrics(board)["bbbv"] for board in naive.layouts(*shape, mines))
        assert counts_of(ms.Level(rows=shape[0], cols=shape[1], mines=mines)) == truth


@pytest.mark.parametrize(("rows", "cols", "mines"), [(9, 9, 3), (16, 30, 2), (6, 6, 32)])
def test_boards_with_holes_and_merging_openings_match_the_metric(rows, cols, mines):
    truth = Counter(ms.bbbv(naive.layouts(rows, cols, mines)).tolist())
    assert counts_of(ms.Level(rows=rows, cols=cols, mines=mines)) == truth


def test_beginner_counts_sum_to_the_binomial(beginner):
    assert beginner.n == beginner.counts.sum() == math.comb(81, 10)


def test_beginner_has_no_zero_only_when_nine_mines_cover_it(beginner):
    # Each zero reveals at least four cells for one click, so 71 safe cells means no zeros.
    assert beginner.quantile(1) == 71
    assert beginner.counts.get(70, 0) == beginner.counts.get(69, 0) == 0


def test_sampled_beginner_boards_fit_the_exact_counts(beginner):
    n, last = 2_000_000, 42
    sampled = ms.sample("beginner", n, seed=7, metrics="bbbv")["bbbv"].counts
    seen, layouts = (c.groupby(np.minimum(c.index, last)).sum() for c in (sampled, beginner.counts))
    assert stats.chisquare(seen, layouts / beginner.n * n).pvalue > 1e-3


def test_exact_estimates_have_no_width(beginner):
    mean = beginner.mean()
    assert (mean.method, mean.low, mean.high) == ("exact", mean.value, mean.value)


@pytest.mark.parametrize("level", ["intermediate", "expert", "10x10/20", "8192x8192/9000000"])
def test_levels_out_of_reach_are_refused_with_advice(level):
    with pytest.raises(ValueError, match=r"out of reach.*10\^\d+ layouts.*ms.sample.*ms.tails"):
        distribution(level)


def test_a_first_click_rule_is_refused():
    with pytest.raises(ValueError, match="only uniform boards"):
        distribution(ms.Ensemble("4x4/3", first_click="safe"))
    assert counts_of(ms.Ensemble("4x4/3")) == counts_of("4x4/3")


def test_worker_processes_give_the_same_counts():
    with joblib.parallel_config(backend="loky"):
        in_processes = counts_of("5x5/4", n_jobs=2)
    assert in_processes == counts_of("5x5/4")


def test_an_interrupted_count_resumes_and_stores_the_same_bytes(tmp_path, monkeypatch):
    count_piece, calls = _distribution.count_piece, []

    def stop_at_the_third(level, piece, metric):
        calls.append(piece)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return count_piece(level, piece, metric)

    counts_of("5x5/4", store=tmp_path / "whole")
    monkeypatch.setattr(_distribution, "count_piece", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        counts_of("5x5/4", store=tmp_path / "cut")
    counts_of("5x5/4", store=tmp_path / "cut")
    counts_of("5x5/4", store=tmp_path / "cut")
    assert len(calls) == len(set(calls)) + 1
    cut, whole = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        for name in ("cut", "whole")
    )
    assert cut == whole


def test_a_renamed_record_is_refused(tmp_path):
    counts_of("4x4/3", store=tmp_path)
    for file in list(tmp_path.iterdir()):
        file.rename(tmp_path / file.name.replace("4x4-3", "4x4-2"))
    with pytest.raises(ms.StoreError, match="renamed"):
        counts_of("4x4/2", store=tmp_path)


def test_verifying_finds_a_layout_moved_to_another_bbbv(tmp_path):
    counts = counts_of("6x6/6", store=tmp_path)
    stored = _files.load(path := next(tmp_path.glob("*.json")))
    assert ms.load(path).counts.to_dict() == counts
    open_job(path).verify()
    totals, pieces = stored.tables[""], stored.tables["pieces"]
    moved = pieces.index[-2:]
    pieces.loc[moved, "count"] += [1, -1]
    _files.save(path, stored)
    with pytest.raises(ms.StoreError, match="sum of their pieces"):
        open_job(path).verify()
    totals.loc[totals.bbbv.isin(pieces.bbbv[moved]), "count"] += [1, -1]
    _files.save(path, stored)
    with pytest.raises(ms.StoreError, match="counted again"):
        open_job(path).verify()


@pytest.mark.parametrize("shape", [(1, 9, 3), (4, 4, 2), (3, 7, 3), (5, 5, 2), (2, 6, 12)])
def test_openings_are_counted_as_by_brute_force(shape, tmp_path):
    level = "{1}x{0}/{2}".format(*shape)
    expected = Counter(naive.metrics(board)["openings"] for board in naive.layouts(*shape))
    distribution(level, store=tmp_path)
    found = distribution(level, metric="openings", store=tmp_path)
    assert found.counts.to_dict() == expected and eval(found.code, {"ms": ms}) == found
    assert ms.load(level, metrics="openings", kind="exact", store=tmp_path) == found
    assert distribution(level, store=tmp_path) == distribution(level)


def test_exact_openings_of_beginner_fit_the_billion_sampled_boards():
    exact, sampled = distribution("8x8/10", metric="openings"), ms.load("8x8/10")["openings"].counts
    expected = exact.counts / exact.n * 10**9
    assert ((sampled.reindex(expected.index, fill_value=0) - expected) ** 2 / expected).max() < 16
