"""What a notebook uses, as a person meets it: nothing here is being published."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

import msresearch as ms
from msresearch.study import Study, draw, words


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("msresearch.study.figures"):
        yield Study({"SEED": 3, "EFFORT": 0.5})


def test_sample_and_sweep_are_the_packages_with_the_studys_seed_and_effort(study):
    plain = ms.sample("beginner", 100, seed=3)
    assert study.sample("beginner", 200).counts.equals(plain.counts)
    assert study.sweep(["beginner"], 200)[0]["bbbv"].counts.equals(plain["bbbv"].counts)


def test_a_new_seed_counts_at_once(study):
    variables = {"SEED": 1}
    study = Study(variables)
    variables["SEED"] = 2
    assert study.sample("beginner", 10).source.seed == 2


def test_in_a_blank_notebook_a_study_loads_the_shipped_runs(study, dealt):
    run = Study({}).sample("expert", 10**9, ["bbbv", "openings", "holes"])
    assert run.n == 10**9 and dealt == []


@pytest.mark.parametrize("effort", [0, -1, float("nan"), "0.01"])
def test_a_bad_effort_is_named(effort):
    with pytest.raises(ValueError, match="EFFORT must be a number above 0"):
        Study({"EFFORT": effort}).size(10)


@pytest.mark.parametrize(
    ("holds", "shown"),
    [(True, "Yes."), (np.True_, "Yes."), (False, "Neutral"), (None, "Neutral"), ([], "Neutral")],
)
def test_a_claim_is_given_just_if_it_holds(study, holds, shown):
    assert study.claim("Yes.", holds=holds, otherwise="Neutral") == shown


@pytest.mark.parametrize("holds", [pd.Series([True]), (x for x in [False]), "no", lambda: False])
def test_a_check_that_could_not_fail_is_refused(study, holds):
    with pytest.raises(TypeError, match="holds must be True or False"):
        study.claim("Yes.", holds=holds)


def test_a_reader_is_told_when_a_claim_is_not_shown(study, monkeypatch):
    shown = []
    monkeypatch.setattr(words, "display", lambda markdown: shown.append(markdown.data))
    for holds in True, False:
        study.answer(study.claim("Yes.", holds=holds), "It is 3.")
        study.show(plt.subplots()[0], "a", study.claim("Yes", holds=holds, otherwise="Neutral"))
    true_answer, false_answer, about_the_title = shown
    assert true_answer.split() == ["**Answer.**", "Yes.", "It", "is", "3."]
    assert "Yes" not in false_answer and "A claim is left out" in false_answer
    assert "`otherwise=`" in about_the_title


def chart_with_a_legend():
    fig, ax = plt.subplots(figsize=(3, 2))
    ms.plot.distribution(ms.sample("beginner", 100, seed=1), label="Beginner", ax=ax)
    draw.legend(fig, ax)
    fig.supxlabel("A label of the whole figure")
    return fig


def grid_by_seaborn():
    return sns.displot(pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), x="a", col="b").figure


@pytest.mark.filterwarnings("ignore:The figure layout has changed")
@pytest.mark.parametrize("chart", [chart_with_a_legend, grid_by_seaborn])
def test_a_saved_figure_holds_its_title_and_caption_clear_of_its_panels(study, chart):
    fig, run = chart(), study.sample("beginner", 200)
    study.show(fig, "a", "AN EARLIER TITLE " * 9, caption="An earlier caption.")
    study.show(fig, "a", "WIDE WORDS, $5 OR $6 " * 5, caption="My caption.", runs=[run])
    fig.savefig(file := io.StringIO(), format="svg")
    saved = file.getvalue()
    assert "$5 OR $6" in saved and "My caption." in saved and "100 boards; seed 3" in saved
    assert "earlier" not in saved.lower()

    parts = [each.get_tightbbox() for each in [*fig.axes, *fig.legends]]
    for text in fig.texts:
        box, others = text.get_window_extent(), [x for x in fig.texts if x is not text]
        assert fig.bbox.count_contains(box.corners()) == 4
        assert not box.count_overlaps([*parts, *(each.get_window_extent() for each in others)])


def test_a_figure_takes_its_runs_one_by_one_or_together(study):
    runs = study.sweep(["beginner", "expert"], 200)
    points = runs.points("bbbv")
    for given in runs, runs[0], [runs], points, points.estimate, points.estimate[0]:
        study.show(fig := plt.subplots()[0], "a", "A title", runs=given)
        assert fig.texts[-1].get_text().startswith("100 boards")


def test_showing_a_figure_again_leaves_it_as_it_was(study):
    fig, places = chart_with_a_legend(), []
    for _ in range(2):
        study.show(fig, "a", "A title", caption="A caption.")
        places.append(fig.axes[0].get_window_extent().bounds)
    assert places[0] == pytest.approx(places[1])


@pytest.mark.parametrize(
    ("share", "text"),
    [
        ((2e-7, 2.42e-8, 7.22e-7), "one in 5 million [1.4 million to 41 million]"),  # 2 of 10⁷.
        ((2.2e-19, 2.2e-19, 2.2e-19), "one in 4.5 × 10¹⁸"),
        ((0.01, 0.0099, 0.0101), "one in 100"),
        ((0, 0, 3.7e-9), "fewer than one in 270 million"),
    ],
)
def test_a_share_that_rests_on_few_boards_shows_its_interval(share, text):
    assert words.one_in(ms.Estimate(*share)) == text
