"""A sweep with joint tables is a list of the runs that `sample` gives."""

import numpy as np
import pytest

import msresearch as ms

LEVELS = ["9x9/5", "9x9/10", "9x9/15", "9x9/20"]


def correlation(run):
    return run.correlation("bbbv", "openings")


def test_points_hold_the_correlations_and_ratios_that_numpy_finds():
    runs = ms.sweep(LEVELS, 500, seed=1, joint=True)
    boards = [ms.generate(level, 500, seed=1) for level in LEVELS]
    counts = [(ms.bbbv(each), ms.openings(each)) for each in boards]
    assert list(runs.points(correlation).value) == pytest.approx(
        [np.corrcoef(*pair)[0, 1] for pair in counts]
    )
    assert list(runs.points(lambda run: run.ratio("bbbv", "openings")).value) == pytest.approx(
        [bbbv.sum() / openings.sum() for bbbv, openings in counts]
    )


def test_a_joint_sweep_its_points_and_their_fit_are_computed_again_by_their_code():
    runs = ms.sweep(LEVELS, 500, seed=1, joint=True)
    points = runs.points(lambda run: run.ratio("bbbv", "openings"))
    mixed = ms.Sweep([runs[0], ms.sweep(LEVELS, 500, seed=1)[1]])
    for result in runs, runs[1:], mixed, points.estimate[2], ms.fit.crossing(points, level=6):
        assert eval(result.code, {"ms": ms}) == result
    assert [str(each.ensemble) for each in points.estimate] == LEVELS


def test_a_fresh_seed_serves_every_run_and_a_repeated_level_is_dealt_once(dealt):
    runs = ms.sweep([*LEVELS, LEVELS[0]], 50, joint=True)
    assert {run.seed for run in runs} == {runs.seed} and runs[0] == runs[4] and sum(dealt) == 200


def test_a_joint_sweep_and_sample_find_and_continue_each_others_runs(tmp_path, dealt):
    stored = {"seed": 1, "store": tmp_path}
    first = ms.sample(LEVELS[0], 300, **stored)
    ms.sample(LEVELS[1], 100, **stored)
    dealt.clear()
    runs = ms.sweep(LEVELS[:3], 300, joint=True, **stored)
    assert sum(dealt) == 200 + 300 and runs[0].file == first.file
    assert [ms.load(file) for file in runs.source.files] == list(runs)
    dealt.clear()
    assert ms.sample(LEVELS[2], 300, **stored) == runs[2]
    assert ms.sweep(LEVELS[:3], 300, joint=True, **stored) == runs
    without_joint = ms.sweep(LEVELS[:3], 300, **stored)
    assert not dealt and without_joint == ms.sweep(LEVELS[:3], 300, seed=1)


def test_a_stored_sweep_without_joint_tables_does_not_answer_for_one_with_them(tmp_path):
    with pytest.raises(ValueError, match=r"pass joint=True to ms\.sample or ms\.sweep"):
        ms.sweep(LEVELS, 100, seed=1, store=tmp_path).points(correlation)
    runs = ms.sweep(LEVELS, 100, seed=1, joint=True, store=tmp_path)
    assert list(runs) == [ms.sample(level, 100, seed=1) for level in LEVELS]


def test_a_joint_sweep_has_one_bar_and_none_once_it_is_stored(tmp_path, capsys):
    for bars in 1, 0:
        ms.sweep(LEVELS, 500, seed=1, joint=True, store=tmp_path, progress=True)
        shown = capsys.readouterr().err
        assert shown.count("\n") == bars and ("2.00k/2.00k" in shown) == bool(bars)
