import io
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

import msresearch as ms

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def stamped_cells(collection):
    centres = [path.get_extents().get_points().mean(axis=0) for path in collection.get_paths()]
    return sorted([round(row), round(col)] for col, row in centres)


def test_a_board_has_a_disc_on_each_mine_and_a_ring_on_each_click():
    board, ax = ms.generate("12x7/15", seed=1), plt.subplots()[1]
    assert ms.plot.board(board, ax=ax) is ax
    assert stamped_cells(ax.collections[2]) == np.argwhere(board).tolist()
    assert stamped_cells(ax.collections[-1]) == np.argwhere(ms.clicks(board)).tolist()
    assert ax.get_title() == f"12x7/15: 3BV {ms.bbbv(board)}"


def test_a_large_board_is_drawn_as_one_image():
    ax = ms.plot.board(ms.generate("500x400/30000", seed=1))
    assert ax.images[0].get_array().shape[:2] == (400, 500)
    assert not ax.collections


@pytest.mark.parametrize("form", [np.asarray, list, np.ndarray.tolist, lambda x: x[None]])
def test_a_batch_is_a_gallery_with_one_panel_for_each_board(form):
    boards = ms.generate("6x5/4", 9, seed=1)
    axes = ms.plot.board(form(boards), title="Nine")
    assert list(axes) == axes[0].figure.axes and axes[0].figure.get_suptitle() == "Nine"
    for ax, board in zip(axes, boards, strict=True):
        assert stamped_cells(ax.collections[2]) == np.argwhere(board).tolist()
        assert ax.get_title() == f"6x5/4: 3BV {ms.bbbv(board)}"


def test_a_gallery_may_mix_sizes_and_draw_on_the_users_axes():
    grid = plt.subplots(2, 2)[1]
    axes = ms.plot.board([ms.generate(level, seed=1) for level in ("4x3/1", "5x6/2")], ax=grid)
    assert list(axes) == list(grid[0]) and not grid[1, 0].images
    assert [ax.images[0].get_array().shape[:2] for ax in axes] == [(3, 4), (6, 5)]


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        ([], "empty"),
        (np.zeros((0, 9, 9)), "the batch is empty"),
        (np.broadcast_to(0, (10**9, 9, 9)), r"at most 100 boards, not 1,000,000,000.*boards\[:12"),
        ([np.zeros((2, 2)), np.full((2, 2), 7)], "only 0"),
    ],
)
def test_a_batch_that_cannot_be_drawn_is_refused_before_a_figure_opens(boards, cause):
    with pytest.raises(ValueError, match=cause):
        ms.plot.board(boards)
    assert not plt.get_fignums()


def test_the_axes_must_suit_the_number_of_boards():
    boards, axes = ms.generate("easy", 3, seed=1), plt.subplots(2)[1]
    for ax in axes, axes[0]:
        with pytest.raises(ValueError, match="one Axes for each of the 3 boards"):
            ms.plot.board(boards, ax=ax)
    with pytest.raises(TypeError, match="for one board, ax must be one Axes"):
        ms.plot.board(boards[0], ax=axes)


def test_a_view_is_redder_where_the_risk_is_higher():
    ax = ms.plot.view(ms.parse_view("?1?1????"), 2)
    green = ax.images[0].get_array()[0, :, 1]
    assert green[2] < green[0] == green[4]
    assert stamped_cells(ax.collections[-1]) == [[0, 2]]


@pytest.mark.parametrize("log", [False, True])
def test_a_distribution_draws_its_shares_with_a_band(log):
    d = ms.sample("easy", 2000, seed=1)["bbbv"]
    ax = ms.plot.distribution(d, log=log)
    drawn = {x: y for x, y in ax.lines[0].get_xydata() if y > 0}
    assert drawn == (d.counts / 2000).to_dict()
    assert ax.get_yscale() == ("log" if log else "linear")
    assert len(ax.collections) == 1 and "n = 2,000, seed 1" in ax.get_title()


def test_a_curve_is_a_line_a_grid_in_the_grids_colour():
    runs = ms.sweep(["9x9/20", "30x16/99", "9x9/10"], 100, seed=1)
    beginner, expert = ms.plot.curve(runs, "bbbv").lines
    assert beginner.get_xydata().tolist() == [
        [m / 81, runs[i]["bbbv"].mean().value] for m, i in ((10, 2), (20, 0))
    ]
    assert expert.get_color() == ms.plot.color("expert") != beginner.get_color()


def test_users_text_is_not_read_as_mathematics():
    text = r"$\nonsense{$"
    run = ms.sample("easy", 10, seed=1, metrics={text: lambda boards: boards[:, 0, 0]})
    for ax in ms.plot.distribution(run), ms.plot.board([[0]], title=text):
        ax.figure.savefig(io.BytesIO())
        assert text in ax.get_title()


def test_overlaid_distributions_get_a_legend_and_tails_can_be_drawn():
    rare = ms.tails("beginner", low=2, high=40, seed=1, chains=4, steps=200_000)
    ax = ms.plot.distribution(rare, log=True, lw=3, c="red", label="tails")
    ms.plot.distribution(ms.exact.distribution("6x6/6"), log=True, ax=ax)
    assert ax.lines[0].get_ydata().tolist() == rare.to_frame().probability.tolist()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["tails", "6x6/6"]


def table(x, estimates):
    return pd.DataFrame({"density": x, "estimate": estimates})


def test_estimates_are_drawn_with_their_intervals_against_numbers_or_names():
    found = [ms.Estimate(2, 1, 4), ms.Estimate(5, 4, 6)]
    ax = ms.plot.estimates(table([10, 20], found))
    assert ax.lines[0].get_xydata().tolist() == [[10, 2], [20, 5]]
    assert ax.collections[0].get_segments()[0].tolist() == [[10, 1], [10, 4]]
    ax = ms.plot.estimates(table(["$a", "b$"], found))
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_xticklabels()] == ["$a", "b$"]


def test_a_difference_is_drawn_under_its_two_distributions():
    a = ms.Distribution("x", {1: 30, 2: 70}, ensemble="my boards")
    upper, lower = ms.plot.difference(a, ms.Distribution("x", {2: 50, 3: 50}, ensemble="others"))
    assert [text.get_text() for text in upper.get_legend().get_texts()] == ["my boards", "others"]
    assert lower.lines[1].get_ydata() == pytest.approx([0.3, 0.2, -0.5])
    run = ms.sample("easy", 100, seed=1)
    assert "same boards" in ms.plot.difference(run["bbbv"], run["openings"])[1].get_title()


def test_a_curve_of_a_tally_is_refused_as_such():
    with pytest.raises(ValueError, match="is a tally"):
        ms.plot.curve(ms.sweep(["easy"], 9, seed=1, metrics="opening_sizes"), "opening_sizes")


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_run_stands_for_its_3bv_or_its_only_metric():
    for metrics, name in (["zini", "bbbv"], "3BV"), (["zini"], "ZiNi"):
        run = ms.sample("easy", 50, seed=1, metrics=metrics)
        assert ms.plot.distribution(run).get_xlabel() == name
    with pytest.raises(ValueError, match="choose one"):
        ms.plot.distribution(ms.sample("easy", 50, seed=1, metrics=["zini", "holes"]))


def test_curves_of_two_metrics_get_a_legend_and_an_axis_that_is_true_of_both():
    runs = ms.sweep(["9x9/5", "9x9/10"], 50, seed=1)
    ax = ms.plot.estimates(runs.points("openings"), ax=ms.plot.estimates(runs.points("bbbv")))
    assert legend_of(ax) == ["the mean 3BV", "the mean number of openings"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("mine density", "value")
    ax = ms.plot.curve(runs, "openings", ax=ms.plot.curve(runs, "bbbv"))
    assert legend_of(ax) == ["mean 3BV, 9x9", "mean openings, 9x9"] and ax.get_ylabel() == "value"
    ax = ms.plot.distribution(runs[0]["openings"], ax=ms.plot.distribution(runs[0]["bbbv"]))
    assert legend_of(ax) == ["3BV, 9x9/5", "openings, 9x9/5"] and ax.get_xlabel() == "value"


def test_curves_of_two_grids_are_named_by_them_unless_the_user_names_them():
    small, large = (
        ms.sweep([f"{grid}/5", f"{grid}/10"], 50, seed=1).points("bbbv") for grid in ("7x7", "9x9")
    )
    ax = ms.plot.estimates(large, ax=ms.plot.estimates(small))
    assert legend_of(ax) == ["7x7", "9x9"] and ax.get_ylabel() == "the mean 3BV"
    ax.set_ylabel("clicks")
    ax.lines[0].set_label("first")
    ms.plot.estimates(table([0.1], [ms.Estimate(2, 1, 3)]), label="mine", ax=ax)
    assert legend_of(ax)[::2] == ["first", "mine"] and ax.get_ylabel() == "clicks"


def test_a_name_keeps_its_place_in_a_second_call():
    found = [ms.Estimate(2, 1, 4), ms.Estimate(5, 4, 6)]
    ax = ms.plot.estimates(table(["c", "a"], found), ax=ms.plot.estimates(table(["a", "b"], found)))
    assert [label.get_text() for label in ax.get_xticklabels()] == ["a", "b", "c"]
    assert ax.lines[1].get_xydata().tolist() == [[0, 5], [2, 2]] and len(set(legend_of(ax))) == 2


def test_each_grid_has_a_colour_of_its_own():
    grids = ["9x9", "16x16", "30x16", "16x30", "20x20", "24x24", "32x32", "64x64", "128x128"]
    colors = [ms.plot.color(f"{grid}/10") for grid in grids]
    assert len(set(colors)) == len(grids) and ms.plot.color("32x32/200") == colors[6]
    ax = ms.plot.curve(ms.sweep(["32x32/10", "64x64/10"], 10, seed=1), "bbbv")
    assert [line.get_color() for line in ax.lines] == colors[6:8]


def test_no_custom_grid_has_nearly_the_colour_of_a_standard_level():
    standard = [to_rgb(ms.plot.color(x)) for x in ("8x8/10", "beginner", "intermediate", "expert")]
    shapes = [(rows, cols) for rows in range(10, 60) for cols in range(31, 70)] + [(10, 20)]
    custom = [to_rgb(ms.plot.color(ms.Level(rows=r, cols=c, mines=1))) for r, c in shapes]
    assert min(math.dist(a, b) for a in standard for b in custom) > 0.3


def test_hidden_lines_add_no_numbers_to_a_legend():
    points = ms.sweep(["9x9/5", "9x9/10", "16x16/20", "16x16/40"], 100, seed=1).points("bbbv")
    ax = ms.plot.estimates(points)
    ms.plot.estimates(points, label="_stars", ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["9x9", "16x16"]


def test_a_curve_of_a_function_is_named_for_its_estimates():
    runs = ms.sweep(["9x9/0", "9x9/5", "9x9/10"], 100, seed=1, joint=True)

    def correlation(run):
        return run.correlation("bbbv", "openings")

    assert ms.plot.curve(runs[1:], correlation).get_ylabel().startswith("the correlation of")
    with pytest.raises(ValueError, match="boards of 9x9/0"):
        ms.plot.curve(runs, correlation)
