"""The ceilings, against perfect play on boards that can be searched whole.

A ceiling is exact where few layouts are left. So these tests lower that limit, to make it work.
"""

import numpy as np
import pytest
from all_layouts import every_board, perfect_from_a_corner

import msresearch as ms
from msresearch.solver.bounding import _ceiling, _stakes, _tight


@pytest.fixture
def limit_layouts(monkeypatch):
    def limit(layouts):
        monkeypatch.setattr(_ceiling, "MAX_LAYOUTS", layouts)
        monkeypatch.setattr(_stakes, "MAX_LAYOUTS", layouts)
        monkeypatch.setattr(_stakes, "_ORACLE_LAYOUTS", layouts)

    monkeypatch.setattr(_ceiling, "_DRAWS", 30)
    return limit


def set_effort(monkeypatch, steps, first_draws, fresh_draws):
    monkeypatch.setattr(_tight, "_STEPS", steps)
    monkeypatch.setattr(_tight, "_FIRST_DRAWS", first_draws)
    monkeypatch.setattr(_tight, "_FRESH_DRAWS", fresh_draws)


def bounds(boards, metric):
    return ms.measure(boards, metric)[metric].to_numpy() / 1e6


@pytest.mark.parametrize("layouts", [3, 20, 1000])
@pytest.mark.parametrize("level", [(3, 4, 3), (2, 6, 3)])
def test_the_ceiling_is_never_below_perfect_play(level, layouts, limit_layouts):
    limit_layouts(layouts)
    boards = every_board(*level)
    ceiling, perfect = bounds(boards, "ceiling").mean(), perfect_from_a_corner(boards)
    assert perfect <= ceiling < (perfect + 1e-5 if layouts == 1000 else 1)


@pytest.mark.parametrize("effort", [(60, 8, 2), (300, 100, 10)], ids=["noisy", "steadier"])
@pytest.mark.parametrize("layouts", [1, 20, 1000])
@pytest.mark.parametrize("level", [(3, 4, 3), (2, 6, 3)])
def test_the_tight_ceiling_is_never_below_perfect_play(
    level, layouts, effort, limit_layouts, monkeypatch
):
    limit_layouts(layouts)
    set_effort(monkeypatch, *effort)
    boards = every_board(*level)
    ceiling, perfect = bounds(boards, "ceiling:tight").mean(), perfect_from_a_corner(boards)
    assert perfect <= ceiling < (perfect + 1e-5 if layouts == 1000 else 1)


def test_with_every_guess_charged_the_tight_ceiling_is_perfect_play(limit_layouts, monkeypatch):
    """The oracle's player wins every game here, so all that is lost must be found as a charge."""
    limit_layouts(1)
    set_effort(monkeypatch, 10**6, 4000, 10)
    monkeypatch.setattr(_tight, "_FOLLOWED", 300)
    board = ms.parse_board("..**/*...")[None]
    perfect = float(ms.advise(ms.reveal(board[0], (0, 0)), 3).win)
    assert perfect < 0.5
    assert bounds(board, "ceiling:tight")[0] == pytest.approx(perfect, abs=0.02)


def test_charging_more_guesses_lowers_the_ceiling_on_expert(monkeypatch):
    set_effort(monkeypatch, 3000, 1500, 64)
    boards = ms.generate("expert first_click=safe", 40, seed=1)
    stuck = boards[ms.clues(boards)[:, 0, 0] == 1][:3]
    tight = bounds(stuck, "ceiling:tight")
    assert tight.mean() < bounds(stuck, "ceiling").mean() - 0.02
    assert np.array_equal(tight[::-1], bounds(stuck[::-1], "ceiling:tight"))


def test_the_tight_ceiling_is_0_on_a_mine_and_1_without_a_guess():
    assert bounds([[[1, 0, 0]], [[0, 0, 1]]], "ceiling:tight").tolist() == [0, 1]


def test_the_tight_ceiling_refuses_a_large_board():
    with pytest.raises(ValueError, match="at most 1,024 cells"):
        ms.sample("100x100/2000", 1, metrics="ceiling:tight")


def test_the_boards_of_a_file_that_states_another_ensemble_have_no_ceiling(tmp_path):
    clumped = "6x6/5 placement=Perlin()"
    ms.write_boards(ms.generate(clumped, 3, seed=1), tmp_path / "boards.txt", ensemble=clumped)
    with pytest.raises(ValueError, match="only on uniform boards"):
        ms.measure(ms.read_boards(tmp_path / "boards.txt"), "ceiling")


def test_boards_chosen_by_a_condition_have_no_ceiling():
    run = ms.sample("4x4/3", 50, seed=1, metrics=["ceiling", "bbbv"])
    easy = run.derive(lost=lambda t: 10**6 - t.ceiling, twice=lambda t: 2 * t.bbbv).where(bbbv=5)
    for name in "ceiling", "lost":
        with pytest.raises(ValueError, match="only over all uniform boards"):
            easy[name]
    expected = (ms.bbbv(ms.generate("4x4/3", 50, seed=1)) == 5).sum()
    assert easy["twice"].counts.to_dict() == {10: expected}


def test_a_stored_ceiling_of_other_boards_opens_but_is_not_served(tmp_path, monkeypatch):
    request = {"seed": 1, "metrics": "ceiling", "store": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(ms.Metric, "_check_meaning_on", lambda self, ensemble: None)
        run = ms.sample("4x4/3 placement=Perlin()", 5, **request)
    assert ms.load(run.file) == run
    with pytest.raises(ValueError, match="only on uniform boards"):
        ms.sample(run.ensemble, 5, **request)
