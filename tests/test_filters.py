import dataclasses

import naive
import numpy as np
import pytest
from scipy import stats

import msresearch as ms
from msresearch.solver.deducing import _solvable

OPENING = {"first_click": "opening", "start": (3, 3)}


@pytest.mark.parametrize("logic", ["single", "pair", "frontier", "full"])
def test_rejection_is_uniform_among_solvable_boards(logic):
    layouts = naive.layouts(4, 4, 3)
    ensemble = ms.Ensemble("4x4/3", first_click="safe", no_guess="reject", logic=logic)
    solvable = ms.solvable(layouts, (0, 0), logic=logic)
    naive.assert_dealt_by_weight(ms.generate(ensemble, 10_000, seed=1), layouts, solvable)


def test_a_3bv_range_is_uniform_within_it():
    layouts = naive.layouts(4, 4, 3)
    inside = [2 <= naive.metrics(board)["bbbv"] <= 3 for board in layouts]
    boards = ms.generate(ms.Ensemble("4x4/3", bbbv_range=(2, 3)), 10_000, seed=1)
    naive.assert_dealt_by_weight(boards, layouts, inside)


def test_attempts_are_geometric_in_the_share_that_passes():
    chance = naive.cases("exact_counts")["4x4/3"]["1"] / 560
    run = ms.sample(ms.Ensemble("4x4/3", bbbv_range=(None, 1)), 5000, seed=1, metrics="attempts")
    attempts, law = run["attempts"], stats.geom(chance)
    assert attempts.mean().value == pytest.approx(law.mean(), abs=4 * law.std() / 5000**0.5)
    assert attempts.quantile(0.5) == pytest.approx(law.median(), rel=0.1)
    assert attempts.quantile(0) == 1


@pytest.mark.parametrize("no_guess", ["reject", "repair"])
@pytest.mark.parametrize("placement", [ms.Uniform(), ms.Perlin()], ids=str)
@pytest.mark.parametrize(
    ("rule", "most"), [("safe", 8), ("windows", 8), ("low", 2), ("opening", 0)]
)
def test_filters_combine_and_a_board_does_not_depend_on_its_batch(no_guess, placement, rule, most):
    rules = {"first_click": rule, "start": (3, 3), "no_guess": no_guess, "logic": "pair"}
    ensemble = ms.Ensemble("intermediate", placement=placement, bbbv_range=(40, 60), **rules)
    boards = ms.generate(ensemble, 40, seed=1)
    assert ms.solvable(boards, (3, 3), logic="pair").all()
    assert np.isin(ms.bbbv(boards), range(40, 61)).all()
    assert (boards.sum(axis=(1, 2)) == 40).all() and (ms.clues(boards)[:, 3, 3] <= most).all()
    assert np.array_equal(boards[33], ms.generate(ensemble, seed=1, offset=33))


def test_repair_reaches_a_density_that_rejection_cannot():
    boards = ms.generate(ms.Ensemble("30x16/170", no_guess="repair", **OPENING), 10, seed=1)
    assert ms.solvable(boards, (3, 3)).all() and (boards.sum(axis=(1, 2)) == 170).all()
    with pytest.raises(ValueError, match="try no_guess='repair'"):
        ms.generate(ms.Ensemble("30x16/200", no_guess="reject", **OPENING), seed=1)


@pytest.mark.parametrize(
    ("level", "rules", "cause"),
    [
        ("8x8/10", {"bbbv_range": (100, 100)}, "only 54 safe cells"),
        ("expert", {"bbbv_range": (0, 20)}, r"none of [\d,]+ attempts had a 3BV from 0 to 20"),
        ("3x2/1", {"first_click": "opening", "no_guess": "reject"}, "attempts was solvable"),
        ("3x2/1", {"first_click": "opening", "no_guess": "repair"}, "attempts could be made"),
        ("easy", {"no_guess": "reject"}, "first_click"),
        ("easy", {"no_guess": True, **OPENING}, "reject, repair"),
        ("easy", {"no_guess": "repair", "placement": ms.Symmetric(), **OPENING}, "breaks symmetry"),
        ("easy", {"bbbv_range": (9, 3)}, "at least 9"),
        ("easy", {"logic": "pair"}, "no_guess:pair"),
        ("easy", {"bbbv_range": 30}, "pair"),
    ],
)
def test_an_unreachable_request_says_what_was_tried(level, rules, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        ms.generate(ms.Ensemble(level, **rules), 10_000, seed=1)


def test_a_board_past_the_work_limit_is_neither_kept_nor_discarded(monkeypatch):
    monkeypatch.setattr(_solvable, "solve_boards", lambda b, *_: {"solved": np.full(len(b), -1)})
    with pytest.raises(ms.WorkLimitError):
        ms.generate(ms.Ensemble("easy", no_guess="reject", **OPENING), seed=1)


def test_an_open_end_of_a_range_stays_open():
    ranked = ms.Ensemble("easy", bbbv_range=(30, np.inf))
    assert dataclasses.replace(ranked, level="expert").bbbv_range == (30, None)
    assert ms.Ensemble("easy", bbbv_range=(None, None)) == ms.Ensemble("easy")


def test_repair_warns_that_it_may_move_mines_into_a_patch():
    rules = {"placement": ms.Independent(patch=4), "first_click": "opening", "start": (8, 8)}
    with pytest.warns(UserWarning, match="may move mines into the patch"):
        repaired = ms.Ensemble("16x16/25%", **rules, no_guess="repair")
    boards = ms.generate(repaired, 200, seed=1)
    assert boards[:, 4:13, 4:13].any() and not boards[:, 7:10, 7:10].any()
