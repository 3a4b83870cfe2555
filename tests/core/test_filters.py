import dataclasses
import re

import naive
import numpy as np
import pytest
from scipy import stats

import msresearch as ms
from msresearch.core.dealing import _filters
from msresearch.runs.store._verification import verify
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


@pytest.mark.parametrize(("rule", "patch"), [("opening", 2), ("low", 5), ("safe", 1)])
def test_repair_is_refused_where_it_could_move_a_mine_into_a_patch(rule, patch):
    text = f"16x16/50 first_click={rule} placement=Independent(patch={patch}) no_guess=repair"
    for deal in ms.generate, ms.sample, lambda text, n: ms.sweep([text], n):
        with pytest.raises(ValueError, match=r"into the patch.*'reject'"):
            deal(text, 10)


def test_repair_keeps_a_patch_that_the_first_click_covers():
    repaired = ms.Ensemble("16x16/25%", placement=ms.Independent(1), no_guess="repair", **OPENING)
    assert not ms.generate(repaired, 100, seed=1)[:, 2:5, 2:5].any()


def test_a_stored_run_of_a_refused_ensemble_opens_but_is_not_served(tmp_path, monkeypatch):
    refused = ms.Ensemble("easy", placement=ms.Independent(2), no_guess="repair", **OPENING)
    with monkeypatch.context() as patch:
        patch.setattr(ms.Ensemble, "_check_dealable", lambda self: None)
        run = ms.sample(refused, 20, seed=1, store=tmp_path)
    assert ms.load(run.file) == run and all(holds for holds, _ in verify(tmp_path, n_jobs=1))
    with pytest.raises(ValueError, match="into the patch"):
        ms.sample(refused, 20, seed=1, store=tmp_path)


@pytest.mark.parametrize(
    ("level", "low", "high", "words"),
    [
        ("expert", 0, 80, r"one in \d\d\d?,000,000 uniform"),
        ("16x30/99", 300, 320, "one in"),
        ("expert", 30, 35, "does occur"),
    ],
)
def test_a_range_too_rare_to_deal_names_a_board_in_it(monkeypatch, level, low, high, words):
    monkeypatch.setattr(_filters, "_DEALT_CELLS", 10**6)
    ensemble = ms.Ensemble(level, bbbv_range=(low, high))
    with pytest.raises(ValueError, match=words) as caught:
        ms.generate(ensemble, seed=1)
    board = eval(re.search(r"ms\.tails found one: (\S+)\. ", str(caught.value))[1])
    assert low <= naive.metrics(board)["bbbv"] <= high and board.shape == ensemble.level.shape


def test_a_range_is_called_impossible_only_if_every_layout_was_counted(monkeypatch):
    """An opening saves at least three clicks, so no 3BV is just below the number of safe cells."""
    monkeypatch.setattr(_filters, "_DEALT_CELLS", 10**6)
    for level, words in ("9x9/10", "No 9x9/10 board has"), ("10x8/9", "ms.tails can search"):
        with pytest.raises(ValueError, match=words):
            ms.generate(ms.Ensemble(level, bbbv_range=(69, 70)), seed=1)
