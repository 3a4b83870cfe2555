"""Questions to a run's counts, judged by the same questions to its boards, one by one."""

import numpy as np
import pytest
from scipy import stats

import msresearch as ms
from msresearch.solver.deducing import _solvable

METRICS = ["bbbv", "openings", "islands"]


@pytest.fixture(scope="module")
def run():
    return ms.sample("intermediate", 4000, seed=1, metrics=METRICS)


@pytest.fixture(scope="module")
def rows():
    return ms.measure(ms.generate("intermediate", 4000, seed=1), METRICS)


def test_where_keeps_the_boards_that_meet_every_condition(run, rows):
    found = run.where(openings=(8, None)).where(islands=5, bbbv=(50, 70))
    kept = rows.query("openings >= 8 and islands == 5 and 50 <= bbbv <= 70")
    assert found["bbbv"].counts.to_dict() == kept.bbbv.value_counts().to_dict()
    assert found.n == len(kept) and "at least 8 openings" in repr(found["bbbv"].mean())


def test_a_derived_metric_gives_the_paired_interval(run, rows):
    gap = run.derive(gap=lambda t: t.bbbv - t.islands)["gap"].mean()
    paired = stats.ttest_rel(rows.bbbv, rows.islands).confidence_interval()
    assert (gap.low, gap.high) == pytest.approx(paired)


def test_correlations_ratios_and_quantiles_weigh_each_row_by_its_boards(run, rows):
    assert run.correlation("bbbv", "islands").value == pytest.approx(rows.bbbv.corr(rows.islands))
    assert run.ratio("islands", "bbbv").value == pytest.approx(rows.islands.sum() / rows.bbbv.sum())
    shares = [0.025, 0.5, 0.975]
    quantiles = np.quantile(rows.bbbv, shares, method="inverted_cdf").tolist()
    assert run["bbbv"].quantile(shares) == quantiles and run["bbbv"].median() == quantiles[1]
    described = run.describe().loc["bbbv", ["mean", "sd", "2.5%", "median", "97.5%", "max"]]
    assert [*described] == pytest.approx(
        [rows.bbbv.mean(), rows.bbbv.std(), *quantiles, rows.bbbv.max()]
    )


def test_the_billion_agrees_with_numpys_weighted_statistics():
    table = (run := ms.load("expert")).counts
    covariance = np.cov(table.bbbv, table.openings, fweights=table["count"])
    expected = covariance[0, 1] / np.sqrt(np.diag(covariance).prod())
    assert run.correlation("bbbv", "openings").value == pytest.approx(expected, rel=1e-9)
    given = run.where(openings=(20, None))["bbbv"].probability(high=120)
    assert given.value == pytest.approx(0.003985, abs=5e-7)


def test_arithmetic_carries_the_interval():
    share = ms.Estimate(0.25, 0.2, 0.5)
    for found, numbers in (
        (100 * share, (25, 20, 50)),
        (1 / share, (4, 2, 5)),
        (1 - share, (0.75, 0.5, 0.8)),
    ):
        assert (float(found), found.low, found.high) == numbers
    assert share.error == pytest.approx(0.15 / 1.96, rel=1e-4)
    with pytest.raises(TypeError, match=r"ms\.difference"):
        share - share


def test_a_difference_has_welchs_interval_and_p_value(run, rows):
    other = ms.bbbv(ms.generate("intermediate", 3000, seed=2))
    gap = ms.difference(run["bbbv"].mean(), ms.sample("intermediate", 3000, seed=2)["bbbv"].mean())
    welch = stats.ttest_ind(rows.bbbv, other, equal_var=False)
    assert (gap.low, gap.high, gap.p_value) == pytest.approx(
        (*welch.confidence_interval(), welch.pvalue), abs=1e-3
    )


@pytest.mark.parametrize(
    "question",
    [
        lambda run: run.where(openings=(8, None))["bbbv"].probability(high=60),
        lambda run: run.derive(x=lambda t, k=2: np.abs(t.bbbv - k * t.islands))["x"].std(),
        lambda run: 100 * run.correlation("bbbv", "openings"),
        lambda run: 1 / run.ratio("islands", "bbbv"),
        lambda run: run["bbbv"].median().estimate,
        lambda run: ms.difference(run["bbbv"].mean(), ms.exact.distribution("4x4/3").mean()),
    ],
)
def test_each_result_is_cited_with_its_source_and_with_code_that_gives_it_again(run, question):
    found = question(run)
    sentence, code = ms.cite(found), ms.cite(found, "code")
    assert "seed 1" in sentence and "16 × 16" in sentence and f"{found.n:,} sampled" in sentence
    again = eval(code, {"ms": ms})
    assert getattr(again, "estimate", again) == found


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda run: run.where(bbbv=(500, None)), "none of the 4,000 boards has 3BV at least 500"),
        (lambda run: run.where(zini=3), "no metric 'zini'"),
        (lambda run: run.derive(x=lambda t: t.bbbv / 7), "must return integers"),
        (lambda run: run.derive(x=lambda t: t.bbbv > t.bbbv.mean()), "each row alone"),
        (lambda run: run.derive(bbbv=lambda t: t.islands), "is taken"),
        (lambda run: run.where(openings=7).correlation("bbbv", "openings"), "the same on all"),
        (lambda run: ms.difference(run["bbbv"].mean(), run["islands"].mean()), "run.derive"),
        (lambda _: ms.sample("easy", 9, joint=False).correlation("bbbv", "openings"), "joint=True"),
    ],
)
def test_a_question_without_an_answer_is_refused_in_words(run, question, cause):
    with pytest.raises(ValueError, match=cause):
        question(run)


def test_undecided_boards_are_never_taken_for_a_value(monkeypatch):
    monkeypatch.setattr(_solvable, "solve_boards", lambda b, *_: {"solved": 1 - 2 * b[:, 0, 0]})
    run = ms.sample("easy", 500, seed=1, metrics=["bbbv", "no_guess"])
    for question in lambda: run.where(no_guess=(None, 0)), lambda: run.ratio("no_guess", "bbbv"):
        with pytest.raises(ValueError, match="undecided"):
            question()
    assert run.decided().n == run.n - run["no_guess"].undecided < run.n


@pytest.mark.parametrize(
    "function",
    [
        lambda t: t.openings > t.openings.mean(),
        lambda t: t.openings > t.openings.median(),
        lambda t: t.bbbv >= t.bbbv.quantile(0.9),
        lambda t: t.bbbv - t.bbbv.min(),
        lambda t: t.bbbv.rank(method="dense").astype(int),
        lambda t: t.bbbv.cumsum(),
        lambda t: t.groupby("openings").bbbv.transform("max"),
        lambda t: t.bbbv * 0 + len(t),
    ],
)
def test_a_derived_metric_that_reads_other_rows_is_refused(function):
    with pytest.raises(ValueError, match="each row alone"):
        ms.load("expert").derive(x=function)


def test_a_mean_taken_from_the_run_gives_the_true_share_above_it():
    run = ms.load("expert")
    mean = run["openings"].mean().value
    above = run.derive(above=lambda t: t.openings > mean)["above"].mean()
    assert above.value == pytest.approx(0.465, abs=0.001)


def test_a_set_means_its_values(run, rows):
    kept = run.where(openings={4, 9})
    assert kept.n == rows.openings.isin([4, 9]).sum()
    assert eval(kept.code, {"ms": ms}) == kept


@pytest.mark.parametrize("values", [[4, 9], [4, None], [4], [4, 5, 9]])
def test_a_list_is_refused_as_it_could_be_a_range_or_its_values(run, values):
    with pytest.raises(TypeError, match=r"is a list.*\(low, high\).*set"):
        run.where(openings=values)
