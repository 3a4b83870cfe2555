"""Tables of points, and the fits and plots that read them."""

import io

import numpy as np
import pandas as pd
import pytest
import seaborn as sns

import msresearch as ms

COLUMNS = ["ensemble", "rows", "cols", "mines", "density", "n", "value", "low", "high", "estimate"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    levels = [f"{x}x{x}/{p}%" for x in (16, 24, 32, 48) for p in (7, 8.5, 10, 11.5, 13)]
    return ms.sweep(levels, 2000, seed=4, metrics="spans", store=tmp_path_factory.mktemp("store"))


@pytest.fixture
def points(runs):
    return runs.points("spans")


def test_a_row_holds_a_runs_level_and_its_mean():
    points = ms.sweep(["5x4/3", "9x9/10"], [50, 70], seed=1).points("bbbv")
    counted = ms.bbbv(ms.generate("5x4/3", 50, seed=1))
    assert list(points.columns) == COLUMNS and len(points) == 2
    assert list(points.iloc[0, :7]) == ["5x4/3", 4, 5, 3, 0.15, 50, pytest.approx(counted.mean())]
    assert points.estimate[0].low == points.low[0] < points.high[0] == points.estimate[0].high


def test_a_function_gives_any_estimate_of_each_run():
    runs = ms.sweep(["9x9/10"], 70, seed=1)
    counted = ms.bbbv(ms.generate("9x9/10", 70, seed=1))
    assert runs.points(lambda run: run["bbbv"].std()).value[0] == pytest.approx(counted.std(ddof=1))
    assert runs.points(lambda run: run["bbbv"].quantile(1)).value[0] == counted.max()
    with pytest.raises(TypeError, match="must be an estimate"):
        runs.points(lambda run: 3.5)


def test_a_fit_of_a_filtered_table_knows_its_source(runs, points):
    chosen = points.assign(note="mine").query("cols == 32").sample(frac=1, random_state=1)
    found = ms.fit.crossing(chosen)
    assert found == ms.fit.crossing(runs[10:15].points("spans")) == eval(found.code, {"ms": ms})
    assert (found.seed, found.file) == (4, runs[0].file)
    assert found.source.label.startswith("32x32/") and "the density at which" in found.name
    assert found.code.startswith("ms.fit.crossing(ms.sweep(['32x32/72'")


def test_columns_are_chosen_by_name(points):
    one = points.query("cols == 32").assign(percent=lambda table: 100 * table.estimate)
    by_mines = ms.fit.crossing(one, x="mines", y="percent", level=50)
    assert by_mines.value == pytest.approx(32 * 32 * ms.fit.crossing(one).value)
    assert by_mines == ms.fit.crossing(one, "mines", "percent", 50) == eval(by_mines.code)
    assert by_mines == ms.fit.crossing(one.set_index("mines"), x="mines", y="percent", level=50)


def test_a_study_of_sizes_has_one_point_per_grid():
    runs = ms.sweep([f"{side}x{side}/20%" for side in (32, 64, 128, 256)], 100, seed=1)
    assert ms.fit.power_law(runs.points("bbbv"), x="cols").value == pytest.approx(2, abs=0.05)


def test_a_level_that_rounding_repeats_is_one_point():
    runs = ms.sweep([f"8x8/{percent}%" for percent in range(4, 22)], 2000, seed=1, metrics="spans")
    points = runs.points("spans")
    assert points.ensemble.duplicated().any()
    assert ms.fit.crossing(points) == ms.fit.crossing(points.drop_duplicates("ensemble"))


def test_a_table_that_was_saved_as_text_still_fits(points):
    one = points.query("cols == 32")
    read = pd.read_csv(io.StringIO(one.to_csv()))
    assert ms.fit.crossing(read).value == pytest.approx(ms.fit.crossing(one).value)
    with pytest.raises(ValueError, match="mix several grids"):
        ms.fit.crossing(pd.read_csv(io.StringIO(points.to_csv())))


@pytest.mark.parametrize("fit", [ms.fit.peak, ms.fit.crossing, ms.fit.power_law])
@pytest.mark.parametrize("other", ["32x32/{}%", "16x16/{}% first_click=opening"])
def test_two_grids_or_rules_are_not_one_curve(fit, other):
    ensembles = [f"16x16/{p}%" for p in range(14, 20)] + [other.format(p) for p in range(20, 27)]
    runs = ms.sweep(ensembles, 200, seed=1)
    with pytest.raises(ValueError, match=r"mix several grids or ways of dealing \(16x16; "):
        fit(runs.points("openings"))


@pytest.mark.parametrize("fit", [ms.fit.peak, ms.fit.crossing, ms.fit.power_law, ms.fit.logarithm])
@pytest.mark.parametrize("sides", [(32, 32, 16, 16), (16, 32, 48, 24)])
@pytest.mark.parametrize("x", [[14, 16, 18, 20], [0.14, 0.16, 0.18, 0.2]])
def test_estimates_that_mix_grids_are_refused(fit, sides, x):
    levels = [f"{side}x{side}/{p}%" for side, p in zip(sides, [14, 16, 18, 20], strict=True)]
    means = [run["openings"].mean() for run in ms.sweep(levels, 200, seed=1)]
    for last in means[-1], ms.Estimate(9, 8, 10):
        with pytest.raises(ValueError, match="mix several grids"):
            fit(pd.DataFrame({"x": x, "estimate": [*means[:-1], last]}), x="x")


def test_a_threshold_needs_one_curve_per_size(points):
    with pytest.raises(ValueError, match="mix several grids"):
        ms.fit.threshold(points.assign(side=points.cols.replace(24, 16)), sizes="side")


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda table: table, {"x": "dnesity"}, "did you mean 'density'"),
        (lambda table: table, {"x": 0.5}, "names one of its columns"),
        (lambda table: table, {"y": "value"}, "each value must be an estimate"),
        (lambda table: table, {"x": "ensemble"}, "each ensemble must be a number"),
        (lambda table: table.assign(value=1 - table.value), {}, "no longer agree"),
        (lambda table: table.query("cols == 7"), {}, "at least 2 points, not 0"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(points, change, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        ms.fit.crossing(change(points.query("cols == 32")), **options)


def test_a_threshold_takes_a_table_and_its_code_gives_it_again(points):
    found = ms.fit.threshold(points, level=0.5, nu=4 / 3)
    assert found.low < 0.0958 < found.high and found.nu is None and found.level is None
    assert found == eval(found.code)


def test_a_chosen_range_of_sizes_is_fitted_whole(points):
    found = ms.fit.threshold(points, level=0.5, size_range=(None, 32))
    assert list(found.windows.index) == ["sizes from 16"] and found.n == 15 * 2000
    assert found.caveat == "" and found == eval(found.code)
    with pytest.raises(ms.fit.FitError, match="needs 3 sizes"):
        ms.fit.threshold(points, size_range=(32, 48))


def test_an_envelope_covers_its_fits_and_counts_each_board_once(runs, points):
    fits = [ms.fit.crossing(points.query("cols == @side")) for side in (16, 48, 48)]
    both = ms.fit.envelope(*fits)
    assert (both.low, both.high) == (min(x.low for x in fits), max(x.high for x in fits))
    assert both.value == pytest.approx(np.mean([each.value for each in fits]))
    assert (both.method, both.seed, both.n) == ("fitted", 4, fits[0].n + fits[1].n)
    assert both.file == runs[0].file and both.source.label.count("; and 48x48/") == 1
    assert eval(both.code) == both
    with pytest.raises(ValueError, match="at least 2 fits"):
        ms.fit.envelope(fits[0])


def test_a_table_is_drawn_as_one_line_per_grid(runs, points):
    ax = ms.plot.estimates(points.iloc[::-1])
    assert [line.get_label() for line in ax.lines] == ["48x48", "32x32", "24x24", "16x16"]
    drawn = ax.lines[-1].points
    assert drawn[["x", "y", "low", "high"]].to_numpy().tolist() == (
        points[["density", "value", "low", "high"]].head(5).to_numpy().tolist()
    )
    assert set(drawn.data) == {runs[0].file.name} and ax.get_xlabel() == "mine density"


def test_hue_and_palette_choose_the_lines_and_their_colours(points):
    colors = {16: "red", 24: "green", 32: "blue", 48: "black"}
    ax = ms.plot.estimates(points, hue="cols", palette=colors)
    assert {int(line.get_label()): line.get_color() for line in ax.lines} == colors


def test_seaborn_draws_points(points):
    ax = sns.lineplot(points, x="density", y="value", hue="cols", legend=False)
    assert ax.lines[0].get_ydata().tolist() == points.value.head(5).tolist()
