import functools
import re

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance

import msresearch as ms

PLACEMENTS = [ms.PoissonDisk(), ms.Perlin(), ms.Spiral(), ms.Symmetric()]
IS_SYMMETRIC = {
    "mirror": lambda b: np.array_equal(b, np.fliplr(b)),
    "both_mirrors": lambda b: np.array_equal(b, np.fliplr(b)) and np.array_equal(b, np.flipud(b)),
    "half_turn": lambda b: np.array_equal(b, np.rot90(b, 2)),
    "quarter_turn": lambda b: np.array_equal(b, np.rot90(b)),
}
MOST_SHOWN = {"safe": 8, "windows": 8, "low": 2, "opening": 0}


def deal(level, placement, n, **rules):
    return ms.generate(ms.Ensemble(level, placement=placement, **rules), n, seed=1)


@functools.cache
def symmetric_layouts(rows, cols, kind):
    cells = np.arange(2 ** (rows * cols))[:, None] >> np.arange(rows * cols) & 1
    return np.array(list(filter(IS_SYMMETRIC[kind], cells.astype(bool).reshape(-1, rows, cols))))


def correlation(boards, lag):
    return np.corrcoef(boards[..., lag:].ravel(), boards[..., :-lag].ravel())[0, 1]


@given(st.sampled_from(PLACEMENTS[:3]), st.integers(1, 12), st.integers(1, 40), st.data())
def test_exactly_the_mines_asked_for_are_placed(placement, rows, cols, data):
    level = ms.Level(rows=rows, cols=cols, mines=data.draw(st.integers(0, rows * cols)))
    assert (deal(level, placement, 3).sum(axis=(1, 2)) == level.mines).all()


@pytest.mark.parametrize("placement", PLACEMENTS, ids=str)
@pytest.mark.parametrize("rule", MOST_SHOWN)
def test_each_placement_obeys_each_first_click_rule(placement, rule):
    rules = {"placement": placement, "first_click": rule, "start": (7, 14)}
    if placement == ms.Symmetric() and rule == "windows":
        with pytest.raises(ValueError, match="breaks symmetry"):
            ms.Ensemble("30x16/150", **rules)
        return
    ensemble = ms.Ensemble("30x16/150", **rules)
    boards = ms.generate(ensemble, 200, seed=1)
    assert np.isin(ms.clues(boards)[:, 7, 14], range(MOST_SHOWN[rule] + 1)).all()
    assert (boards.sum(axis=(1, 2)) == 150).all()
    assert np.array_equal(boards[150:], ms.generate(ensemble, 50, seed=1, offset=150))


@pytest.mark.parametrize("spacing", [2, 2.5, 4])
def test_poisson_disk_keeps_its_spacing_where_there_is_room(spacing):
    def closest(placement):
        return min(distance.pdist(np.argwhere(b)).min() for b in deal("40x40/50", placement, 50))

    assert closest(ms.Uniform()) < spacing <= closest(ms.PoissonDisk(spacing)) < spacing + 0.5


def test_poisson_disk_stays_even_at_experts_density():
    even, uniform = (deal("expert", each, 200) for each in (ms.PoissonDisk(), ms.Uniform()))
    touching = [ms.measure(boards, "touching_pairs").mean().item() for boards in (even, uniform)]
    assert touching[0] < touching[1] / 4
    pairs_of_cells = 16 * 29 + 15 * 30 + 2 * 15 * 29
    assert touching[1] == pytest.approx(pairs_of_cells * 99 * 98 / (480 * 479), rel=0.02)


@pytest.mark.parametrize("placement", [ms.PoissonDisk(1), ms.Perlin(contrast=0)], ids=str)
def test_at_their_weakest_placements_are_uniform(placement):
    naive.assert_dealt_by_weight(
        deal("4x3/3", placement, 20_000), naive.layouts(3, 4, 3), [1] * 220
    )


def test_perlin_clumps_over_its_scale_and_by_its_contrast():
    def clumping(lag, **options):
        return correlation(deal("64x64/800", ms.Perlin(**options), 30), lag)

    assert abs(correlation(deal("64x64/800", ms.Uniform(), 30), 1)) < 0.01
    assert 0.02 < clumping(1, contrast=0.3) < clumping(1) < clumping(1, contrast=10)
    assert clumping(5, scale=4) < 0.05 < clumping(5, scale=24)
    assert clumping(1, contrast=50, octaves=4) < clumping(1, contrast=50, octaves=1)


def test_perlin_is_gradient_noise_which_turns_against_itself_a_lattice_step_away():
    # Value noise, blended between random heights, is never anticorrelated.
    assert correlation(deal("96x96/4608", ms.Perlin(12, 1, 100), 30), 11) < -0.08


def test_perlin_draws_a_fresh_field_for_each_board():
    assert np.ptp(deal("expert", ms.Perlin(contrast=100), 4000).mean(axis=0)) < 0.15


@pytest.mark.parametrize(("arms", "pitch"), [(1, 6), (2, 5), (5, 8)])
def test_spiral_mines_line_up_in_the_phase_of_its_arms(arms, pitch):
    y, x = np.mgrid[:40, :50] - np.array([19.5, 24.5])[:, None, None]
    phase = np.exp(1j * (2 * np.pi * np.hypot(y, x) / pitch - arms * np.arctan2(y, x)))

    def alignment(placement):
        return np.mean([abs(phase[board].mean()) for board in deal("50x40/400", placement, 20)])

    clean, blurred = (alignment(ms.Spiral(arms, pitch, jitter)) for jitter in (0, 5))
    assert clean == pytest.approx(np.sinc(0.2), abs=0.02)
    assert alignment(ms.Uniform()) < 0.1 < 0.4 < blurred < clean - 0.05


@pytest.mark.parametrize("kind", IS_SYMMETRIC)
@pytest.mark.parametrize("rule", ["none", "safe", "low", "opening"])
@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (4, 4), (3, 5), (1, 6)])
def test_symmetric_boards_are_uniform_or_refused_with_the_nearest_counts(kind, rule, rows, cols):
    if kind == "quarter_turn" and rows != cols:
        with pytest.raises(ValueError, match="square"):
            deal(f"{cols}x{rows}/4", ms.Symmetric(kind), 1)
        return
    every = symmetric_layouts(rows, cols, kind)
    if rule != "none":
        every = every[np.isin(ms.clues(every)[:, 0, 1], range(MOST_SHOWN[rule] + 1))]
    counts = every.sum(axis=(1, 2))
    for mines in range(min(rows * cols // 2, rows * cols - 6 * (rule == "opening")) + 1):
        arguments = f"{cols}x{rows}/{mines}", ms.Symmetric(kind), 2000
        if mines in counts:
            boards, layouts = (
                deal(*arguments, first_click=rule, start=(0, 1)),
                every[counts == mines],
            )
            naive.assert_dealt_by_weight(boards, layouts, [1] * len(layouts))
            continue
        with pytest.raises(ValueError, match="nearest") as error:
            deal(*arguments, first_click=rule, start=(0, 1))
        nearest = [counts[counts < mines].max(), *sorted(counts[counts > mines])[:1]]
        assert list(map(int, re.findall(r"\d+", str(error.value).split("nearest")[1]))) == nearest


def test_expert_cannot_be_symmetric():
    with pytest.raises(ValueError, match="98 and 100"):
        ms.Ensemble("expert", placement=ms.Symmetric())


def test_whole_numbers_and_floats_are_one_parameter():
    assert str(ms.Perlin(scale=4)) == str(ms.Perlin(scale=np.float32(4))) == "Perlin(scale=4.0)"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ms.PoissonDisk(0), "spacing"),
        (lambda: ms.Perlin(scale=float("nan")), "scale"),
        (lambda: ms.Perlin(octaves=1.5), "octaves"),
        (lambda: ms.Spiral(arms=0), "arms"),
        (lambda: ms.Spiral(pitch="wide"), "pitch"),
        (lambda: ms.Symmetric("diagonal"), "half_turn"),
        (lambda: ms.Ensemble("easy", placement=ms.Perlin), "placement"),
    ],
)
def test_a_bad_parameter_is_named(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()
