import hashlib
import os
import subprocess
import sys

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import msresearch as ms
from msresearch.core.dealing._ensemble import as_ensemble

GOLDEN = {
    "30x16/99": "436d63e63e751da9",
    "9x9/10": "05dbb3ae3393e2fc",
    "8x8/10": "d479bf0999e8863c",
    "16x16/40": "0d501cf56c9b0f83",
    "100x70/1500": "dc332ecd75845c56",
    "30x16/99 first_click=safe start=(3,3)": "72e5c9a906a1d6db",
    "30x16/99 first_click=low start=(3,3)": "63e83be6bfc65a2d",
    "30x16/99 first_click=opening start=(3,3)": "c391ac902b7bec95",
    "30x16/99 first_click=windows start=(3,3)": "3b6a179c41705869",
    "30x16/100 placement=PoissonDisk()": "3e4bd0459554f235",
    "30x16/100 placement=PoissonDisk(spacing=3.5)": "25322ed319a21d2c",
    "30x16/100 placement=Perlin()": "eff30d0d2da989c9",
    "30x16/100 placement=Perlin(scale=9.5,octaves=4,contrast=3.0)": "6f36d1a80257f239",
    "30x16/100 placement=Spiral()": "6216c54f31d9271e",
    "30x16/100 placement=Symmetric()": "154958a210cba932",
    "30x16/100 placement=Symmetric(kind='half_turn')": "7ebe353342288e9f",
    "9x9/21 placement=Symmetric(kind='both_mirrors')": "05436bb169649229",
    "9x9/21 placement=Symmetric(kind='quarter_turn')": "b8fe756cff3bb438",
    "16x16/40 first_click=low placement=Perlin()": "ee0f8f8c148ac5b1",
    "30x16/99 first_click=opening start=(3,3) no_guess=reject": "1f13253b947c94af",
    "30x16/99 first_click=opening start=(3,3) no_guess=reject logic=pair": "61c9cfafffb636d0",
    "30x16/130 first_click=opening start=(3,3) no_guess=repair": "a54b7c6d537f84cf",
    "16x16/40 bbbv_range=(80,None)": "4695069dcf24c06d",
}


def digest(boards):
    return hashlib.sha256(np.packbits(boards)).hexdigest()[:16]


@pytest.mark.parametrize("ensemble", GOLDEN)
def test_a_seed_deals_the_boards_that_it_always_has(ensemble):
    assert digest(ms.generate(ensemble, 100, seed=2026, offset=10**12)) == GOLDEN[ensemble]


def test_a_processor_without_vector_extensions_deals_and_counts_the_same(tmp_path):
    code = (
        "import msresearch as ms; b = ms.generate('expert', 99, seed=1);"
        "print(b.nonzero()[2].sum(), ms.bbbv(b).tolist())"
    )
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | plain, text=True
    )
    boards = ms.generate("expert", 99, seed=1)
    assert printed.strip() == f"{boards.nonzero()[2].sum()} {ms.bbbv(boards).tolist()}"


@given(st.integers(1, 20), st.integers(1, 70), st.integers(0, 2**64), st.data())
def test_boards_are_those_of_the_documented_stream(rows, cols, seed, data):
    mines, offset = data.draw(st.integers(0, rows * cols)), data.draw(st.integers(0, 2**61))
    boards = ms.generate(ms.Level(rows=rows, cols=cols, mines=mines), 3, seed=seed, offset=offset)
    assert np.array_equal(
        boards, [naive.deal(rows, cols, mines, seed, offset + i) for i in range(3)]
    )
    assert (boards.sum(axis=(1, 2)) == mines).all()


@pytest.mark.parametrize("rule", ["none", "safe", "low", "opening", "windows"])
def test_a_board_does_not_depend_on_the_batch_it_is_dealt_in(rule):
    ensemble = ms.Ensemble("expert", first_click=rule, start=(5, 7))
    boards = ms.generate(ensemble, 70_000, seed=3)
    assert np.array_equal(boards[65_501:], ms.generate(ensemble, 4499, seed=3, offset=65_501))
    assert np.array_equal(boards[13], ms.generate(ensemble, seed=3, offset=13))


def weights_by_rule(layouts, rule, start):
    shown = ms.clues(layouts)[:, start[0], start[1]]
    if rule != "windows":
        most = {"none": 8, "safe": 8, "low": 2, "opening": 0}[rule]
        return ((shown <= most) & ((shown >= 0) | (rule == "none"))).astype(float)
    moved = layouts.copy()
    for board in moved:
        if board[start]:
            board.flat[board.ravel().tolist().index(False)], board[start] = True, False
    return naive.count_layouts(moved, layouts).astype(float)


@pytest.mark.parametrize("rule", ["none", "safe", "low", "opening", "windows"])
@pytest.mark.parametrize(("mines", "start"), [(3, (1, 1)), (6, (0, 1)), (8, (0, 0))])
def test_every_layout_has_the_chance_that_its_rule_gives_it(rule, mines, start):
    layouts = naive.layouts(3, 4, mines)
    ensemble = ms.Ensemble(f"4x3/{mines}", first_click=rule, start=start)
    naive.assert_dealt_by_weight(
        ms.generate(ensemble, 50_000, seed=1), layouts, weights_by_rule(layouts, rule, start)
    )


@pytest.mark.parametrize("mines", [2, 138])
def test_layouts_are_uniform_on_boards_of_several_words(mines):
    boards = ms.generate(f"70x2/{mines}", 200_000, seed=1)
    naive.assert_dealt_by_weight(boards, naive.layouts(2, 70, mines), np.ones(140 * 139 // 2))


def test_the_low_rule_works_where_hardly_any_board_obeys_it():
    boards = ms.generate(ms.Ensemble("30x16/473", first_click="low", start=(5, 5)), 50, seed=1)
    assert (ms.clues(boards)[:, 5, 5] == 2).all()
    assert (boards.sum(axis=(1, 2)) == 473).all()


@pytest.mark.parametrize(
    ("ensemble", "seed", "offset"), [("expert", 2, 0), ("30x16/100", 1, 0), ("expert", 1, 1)]
)
def test_other_seeds_levels_and_indices_overlap_only_by_chance(ensemble, seed, offset):
    n = 20_000
    other = ms.generate(ensemble, n, seed=seed, offset=offset)
    shared = (ms.generate("expert", n, seed=1) & other).sum(axis=(1, 2))
    chance = stats.hypergeom(480, 99, other[0].sum())
    assert abs(shared.mean() - chance.mean()) < 4 * chance.std() / n**0.5


def test_without_a_seed_boards_are_new_each_time():
    assert not np.array_equal(ms.generate("expert"), ms.generate("expert"))


def test_levels_are_written_width_first_and_arrays_rows_first():
    assert ms.generate("30x16/99", 0).shape == (0, 16, 30)
    assert ms.Ensemble("Hard").level == ms.EXPERT == ms.Level(rows=16, cols=30, mines=99)


@pytest.mark.parametrize("text", GOLDEN)
def test_an_ensemble_reads_back_from_its_text_and_its_repr(text):
    ensemble = as_ensemble(text)
    assert str(ensemble) == text
    assert eval(repr(ensemble), {name: getattr(ms, name) for name in ms.__all__}) == ensemble


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ms.Ensemble("4x4/8", first_click="opening", start=(1, 1)), "at most 7 mines"),
        (lambda: ms.Ensemble("3x3/3", first_click="low", start=(1, 1)), "at most 2 mines"),
        (lambda: ms.Ensemble("2x2/4", first_click="windows"), "at most 3 mines"),
        (lambda: ms.Ensemble("expert", start=(16, 0)), "off the board"),
        (lambda: ms.Ensemble("expert", start=(-1, 0)), "off the board"),
        (lambda: ms.Ensemble("expert", start=3), "pair"),
        (lambda: ms.Ensemble("expert", first_click="save"), "did you mean 'safe'"),
        (lambda: ms.Ensemble("expert", placement="perlin"), "placement"),
        (lambda: ms.generate("3x3/10"), "do not fit"),
        (lambda: ms.generate("0x3/0"), "cols must be at least 1"),
        (lambda: ms.generate("export"), "unknown level"),
        (lambda: ms.generate("expert start=(1,"), "cannot read"),
        (lambda: ms.generate("99999x99999/1"), "too large"),
        (lambda: ms.generate("expert", 10**12), "do not fit in memory"),
        (lambda: ms.generate("expert", -1), "n must be at least 0"),
        (lambda: ms.generate("expert", 2.5), "whole number"),
        (lambda: ms.generate("expert", seed=-1), "seed"),
        (lambda: ms.generate("expert", offset=2**64), "offset"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
