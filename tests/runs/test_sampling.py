import math
import pickle
import sys
import threading
from fractions import Fraction

import joblib
import naive
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import msresearch as ms
from msresearch.solver.deducing import _solvable

METRICS = ["bbbv", "openings", "holes", "cascade"]


def top_row(boards):
    return boards[:, 0].sum(axis=1)


def scattered(boards):
    return boards.reshape(len(boards), -1)[:, :60] @ 2 ** np.arange(60)


@pytest.mark.parametrize("n_jobs", [1, 2, 5])
def test_counts_and_records_are_those_of_the_generated_boards(n_jobs):
    ensemble = ms.Ensemble("intermediate", first_click="low", start=(4, 5))
    metrics = [*METRICS, {"top": top_row, "wide": lambda boards: top_row(boards) * -(10**15)}]
    run = ms.sample(ensemble, 70_001, seed=4, metrics=metrics, n_jobs=n_jobs)
    boards = ms.generate(ensemble, 70_001, seed=4)
    table = ms.measure(boards, metrics, start=(4, 5))
    pd.testing.assert_frame_equal(run.counts, table.value_counts().sort_index().reset_index())
    assert run.extremes.lowest_index.tolist() == table.idxmin().tolist()
    assert run.extremes.highest_index.tolist() == table.idxmax().tolist()
    assert np.array_equal(run.highest("bbbv"), boards[table.bbbv.idxmax()])
    assert run["wide"].mean().value == pytest.approx(table.top.mean() * -1e15)


def test_worker_processes_give_the_counts_of_threads():
    metrics = ["bbbv", {"left": lambda boards: boards[:, :, 0].sum(axis=1)}]
    with joblib.parallel_config(backend="loky"):
        run = ms.sample("expert", 50_000, seed=1, metrics=metrics, n_jobs=2)
    assert run.counts.equals(ms.sample("expert", 50_000, seed=1, metrics=metrics).counts)


def test_marginals_are_the_same_with_and_without_the_joint_table():
    joint, alone = (
        ms.sample("easy", 5000, seed=1, metrics=METRICS, joint=j) for j in (True, False)
    )
    for metric in METRICS:
        assert joint[metric].counts.equals(alone[metric].counts)
    assert alone.counts.groupby("metric")["count"].sum().tolist() == [5000] * len(METRICS)


def test_a_tally_sums_a_vector_a_board():
    run = ms.sample("easy", 3000, seed=1, metrics=["mine_map", {"rows": lambda b: b.sum(axis=2)}])
    boards = ms.generate("easy", 3000, seed=1)
    assert run["mine_map"].to_frame().total.tolist() == boards.sum(axis=0).ravel().tolist()
    student = stats.ttest_1samp(boards[:, 7].sum(axis=1), 0).confidence_interval()
    assert run["rows"].to_frame().low[7] == pytest.approx(student.low)


def test_a_run_without_a_seed_records_the_one_it_drew():
    run = ms.sample("easy", 500)
    assert run.counts.equals(ms.sample("easy", 500, seed=run.seed).counts)


@pytest.mark.parametrize(
    ("level", "mean", "std"), [("16x16/40", 64.92169, 11.69611), ("9x9/10", 15.595, 5.117)]
)
def test_the_published_means_and_spreads_are_reproduced(level, mean, std):
    d = ms.sample(level, 10**6, seed=1)["bbbv"]
    assert d.mean().value == pytest.approx(mean, abs=4 * std / 1000)
    assert d.std().value == pytest.approx(std, abs=4 * std / 1000)


def test_experts_tails_match_the_forums_billion_boards():
    d = ms.sample("expert", 3 * 10**6, seed=1)["bbbv"]
    for share, published in (d.probability(high=119), 1402e-6), (d.probability(low=231), 2743e-6):
        assert stats.binomtest(round(share.value * d.n), d.n, published).pvalue > 1e-3


def test_estimates_match_scipy():
    values = ms.bbbv(ms.generate("easy", 400, seed=2))
    d = ms.sample("easy", 400, seed=2)["bbbv"]
    assert (d.mean().low, d.mean().high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    assert d.std().value == pytest.approx(values.std(ddof=1))
    share, hits = d.probability(10, 15), int(((values >= 10) & (values <= 15)).sum())
    assert (share.low, share.high) == pytest.approx(stats.binomtest(hits, 400).proportion_ci())
    for q in 0, 0.1, 0.5, 0.975, 1:
        assert d.quantile(q) == np.quantile(values, q, method="inverted_cdf")


def test_a_proportion_with_no_hits_still_has_an_upper_bound():
    run = ms.sample(
        "expert", 1000, seed=1, metrics=["bbbv", "spans", {"never": lambda b: b.all(axis=(1, 2))}]
    )
    for estimate in run["bbbv"].probability(high=60), run["never"].mean():
        assert (estimate.value, estimate.low) == (0, 0)
        assert estimate.high == pytest.approx(1 - 0.025 ** (1 / 1000))


def test_intervals_cover_the_truth_about_19_times_in_20():
    exact = ms.exact.distribution("5x5/4")
    samples = [ms.sample("5x5/4", 400, seed=seed, n_jobs=1)["bbbv"] for seed in range(300)]
    for statistic in ms.Distribution.mean, ms.Distribution.std:
        truth = statistic(exact).value
        assert 270 <= sum(e.low <= truth <= e.high for e in map(statistic, samples)) <= 297


def test_moments_of_a_trillion_boards_do_not_overflow():
    d = ms.Distribution("x", {10**6: 10**12, 10**6 + 2: 10**12})
    assert d.mean().value == 10**6 + 1
    assert d.std().value == pytest.approx(1)
    assert d.mean().high - d.mean().value == pytest.approx(1.96 / math.sqrt(2e12), rel=1e-3)


def test_undecided_boards_are_counted_and_widen_the_interval(monkeypatch):
    def gives_up_on_a_corner_mine(boards, *_):
        return {"solved": np.where(boards[:, -1, -1], -1, boards[:, 0, 1])}

    monkeypatch.setattr(_solvable, "solve_boards", gives_up_on_a_corner_mine)
    boards, run = (
        ms.generate("easy", 2000, seed=1),
        ms.sample("easy", 2000, seed=1, metrics="no_guess"),
    )
    undecided, solved = boards[:, -1, -1].sum(), (boards[:, 0, 1] & ~boards[:, -1, -1]).sum()
    share = run["no_guess"].mean()
    assert run["no_guess"].undecided == undecided
    assert share.low == pytest.approx(stats.binomtest(solved, 2000).proportion_ci().low)
    assert share.high == pytest.approx(
        stats.binomtest(solved + undecided, 2000).proportion_ci().high
    )
    assert run.extremes.lowest["no_guess"] == 0
    assert "undecided" in repr(run)
    with pytest.raises(ms.WorkLimitError):
        ms.measure(boards, "no_guess")


def test_the_solvers_metrics_are_its_answers_board_by_board():
    ensemble = ms.Ensemble("intermediate", first_click="safe", start=(2, 3))
    boards = ms.generate(ensemble, 500, seed=1)
    names = ["no_guess", "no_guess:pair", "won", "won:best", "guesses", "guesses_needed", "zini"]
    run = ms.sample(ensemble, 500, seed=1, metrics=names)
    games = ms.play(boards, (2, 3))
    expected = [ms.solvable(boards, (2, 3)), ms.solvable(boards, (2, 3), logic="pair"), games.won]
    expected += [ms.play(boards, (2, 3), strategy="best").won, games.guesses, games.guesses_needed]
    for name, values in zip(names, [*expected, ms.zini(boards)], strict=True):
        assert run[name].counts.to_dict() == pd.Series(values, dtype=int).value_counts().to_dict()


def test_a_sweep_gives_what_sample_gives_for_each_ensemble():
    levels, sizes = ["9x9/10", "9x9/11", "5x4/3", "9x9/10"], [900, 50, 3000, 900]
    runs = ms.sweep(levels, sizes, seed=3, metrics=["bbbv", "spans"])
    for run, level, n in zip(runs, levels, sizes, strict=True):
        alone = ms.sample(level, n, seed=3, metrics=["bbbv", "spans"], joint=False)
        assert run.counts.equals(alone.counts)
    row = runs.to_frame().iloc[5]
    assert tuple(row[:8]) == ("5x4/3", 4, 5, 3, 0.15, "spans", 3000, 3)
    assert (row.low, row.high) == (
        runs[2]["spans"].probability(1).low,
        runs[2]["spans"].probability(1).high,
    )


def test_an_estimates_code_computes_it_again():
    ensemble = ms.Ensemble("easy", first_click="safe", placement=ms.Perlin(octaves=3))
    estimate = ms.sample(ensemble, 2000, seed=7)["openings"].probability(high=2)
    assert eval(estimate.code, {"ms": ms}) == estimate


def test_results_say_what_they_rest_on_and_keep_names_as_text():
    run = ms.sample("expert", 1000, seed=7, metrics={"<b>top</b>": top_row})
    for text in repr(run), repr(run["<b>top</b>"]), repr(run["<b>top</b>"].mean()):
        assert "30x16/99" in text and "1,000" in text and "seed 7" in text
    assert "&lt;b&gt;top" in run._repr_html_()


def test_a_bar_shows_when_asked_for_and_not_in_a_pipe(capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    ms.sample("easy", 1000, seed=1)
    assert capsys.readouterr().err == ""
    ms.sweep(["easy", "hard"], 1000, seed=1, progress=True)
    assert "2.00k/2.00k" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 0}, "n must be at least 1"),
        ({"n": Fraction(1, 2)}, "whole number"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"metrics": []}, "empty"),
        ({"metrics": ["bbv"]}, "did you mean 'bbbv'"),
        ({"metrics": ["won:bets"]}, "did you mean 'won:best'"),
        ({"metrics": ["bbbv", "bbbv"]}, "taken"),
        ({"metrics": {"count": top_row}}, "taken"),
        ({"metrics": [top_row]}, "dict from a name"),
        ({"metrics": {"x": lambda b: b.mean(axis=(1, 2))}}, "must return integers"),
        ({"metrics": {"x": lambda b: b.sum()}}, "one integer per board"),
        ({"metrics": {"x": lambda b: np.ones((len(b), len(b)))}}, "different number"),
        ({"n": 10**7, "metrics": ["bbbv", {"x": scattered}]}, "joint=False"),
        ({"store": __file__}, "folder"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        ms.sample(**{"ensemble": "expert", "n": 100, "seed": 1, **options})


def test_intervals_hold_for_a_count_that_seldom_varies():
    layouts = naive.layouts(9, 9, 2)
    runs = [ms.sample("9x9/2", 30, seed=seed, n_jobs=1)["openings"] for seed in range(100)]
    for statistic, truth in (
        ("mean", ms.openings(layouts).mean()),
        ("std", ms.openings(layouts).std()),
    ):
        estimates = [getattr(run, statistic)() for run in runs]
        assert sum(each.low <= truth <= each.high for each in estimates) >= 93


def test_an_empty_bin_of_a_tally_still_has_an_upper_bound():
    last = (
        ms.sample("expert", 200, seed=1, metrics="opening_sizes")["opening_sizes"]
        .to_frame()
        .iloc[-1]
    )
    assert (last.total, last.high) == (0, pytest.approx(1 - 0.025 ** (1 / 200)))


def test_results_compare_by_value_and_can_be_pickled():
    metrics = ["bbbv", "mine_map", {"corner": lambda boards: boards[:, 0, 0]}]
    runs, others = (ms.sweep(["easy", "hard"], 50, seed=seed, metrics=metrics) for seed in (1, 2))
    copy = pickle.loads(pickle.dumps(runs))
    assert copy == runs != others
    assert all(copy[0][name] == runs[0][name] != others[0][name] for name in runs[0])


def test_a_set_of_metrics_has_one_order():
    assert ms.sample("easy", 5, metrics={"openings", "holes", "bbbv"}).metrics == (
        "bbbv",
        "holes",
        "openings",
    )


def test_bounds_past_a_floats_precision_are_exact():
    assert ms.Distribution("x", {2**60: 1, 2**60 + 1: 1}).probability(high=2**60).value == 0.5
    with pytest.raises(TypeError, match="whole number"):
        ms.Distribution("x", {1.5: 1})


def test_joblibs_own_setting_of_workers_is_followed():
    def thread(boards):
        return np.full(len(boards), threading.get_native_id())

    with joblib.parallel_config(n_jobs=1):
        run = ms.sample("easy", 1000, seed=1, metrics={"thread": thread})
    assert list(run["thread"].counts.index) == [threading.get_native_id()]


def test_a_tally_of_many_bins_does_not_shrink_tasks_to_one_board(dealt):
    tally = ms.sample("2000x2000/9", 14, seed=1, metrics="mine_map", n_jobs=1)["mine_map"]
    assert sum(tally.sums) == 14 * 9 and len(dealt) <= 3


@pytest.mark.parametrize("precision", [0.5, 0.05])
def test_a_precision_gives_the_same_run_on_any_workers_and_from_a_store(precision, tmp_path):
    options = [{"n_jobs": 1}, {"n_jobs": 3}, {"store": tmp_path}, {"store": tmp_path}]
    runs = [ms.sample("expert", 10**9, seed=1, precision=precision, **each) for each in options]
    assert len({*runs, ms.sample("expert", runs[0].n, seed=1)}) == 1
    assert 0.8 * precision < 1.96 * runs[0]["bbbv"].mean().error <= precision


def test_a_precision_that_the_cap_prevents_is_reported():
    with pytest.warns(RuntimeWarning, match="capped"):
        run = ms.sample("expert", 2000, seed=1, precision=0.01)
    assert run.n == 2000 and "capped" in repr(run) and "capped" in ms.cite(run["bbbv"].mean())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ms.Distribution("a", [1, 2, 3]), "must map each value"),
        (lambda: ms.Distribution("a", {1: 2}, undecided=-1), "undecided must be at least 0"),
        (lambda: ms.sample("easy", np.array([3])), "n must be a whole number"),
        (lambda: ms.Ensemble("easy", bbbv_range=(math.inf, None)), "bbbv_range"),
        (lambda: ms.sample("easy", 9, precision=0), "precision must be above 0"),
    ],
)
def test_an_error_names_its_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
