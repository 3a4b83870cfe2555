"""A result's `code` gives that very result again, or is empty and says why."""

import functools

import pytest

import msresearch as ms


def mines_in_row(boards, row=0):
    return boards[:, row].sum(axis=1)


def counter_of_row(row):
    def mines_in_row(boards):
        return boards[:, row].sum(axis=1)

    return mines_in_row


def dealer_of_row(row):
    def deal(level, rng):
        board = ms.generate(level, seed=int(rng.integers(100)))
        return board[::-1] if row else board

    return deal


def why_no_code(result):
    with pytest.raises(ValueError, match="has no code") as refusal:
        ms.cite(result, "code")
    return str(refusal.value)


def mean_of(function):
    return ms.sample("beginner", 200, seed=1, metrics={"m": function})["m"].mean()


def test_a_function_of_the_top_level_is_called_by_its_name():
    mean = mean_of(mines_in_row)
    assert eval(mean.code, {"ms": ms, "mines_in_row": mines_in_row}) == mean


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (counter_of_row(4), "a closure"),
        (functools.partial(mines_in_row, row=4), "a functools.partial"),
        (lambda boards: boards[:, 4].sum(axis=1), "a lambda"),
    ],
)
def test_a_metric_that_no_name_calls_has_no_code_and_says_why(function, kind):
    mean = mean_of(function)
    assert mean.code == "" and f"the metric 'm' is {kind}" in why_no_code(mean)


@pytest.mark.parametrize(
    "question",
    [
        lambda run: run,
        lambda run: 100 * run["m"].probability(high=1),
        lambda run: run.where(bbbv=(10, None))["m"].std(),
        lambda run: run.derive(twice=lambda t: 2 * t.m)["twice"].median(),
        lambda run: ms.difference(run["m"].mean(), mean_of(mines_in_row) * 0 + 1),
        lambda run: ms.Sweep([run]).describe(),
    ],
)
def test_the_reason_reaches_all_that_rests_on_such_a_metric(question):
    run = ms.sample("beginner", 200, seed=2, metrics=["bbbv", {"m": counter_of_row(4)}])
    assert "the metric 'm' is a closure" in why_no_code(question(run))


def test_a_sweep_and_a_fit_of_such_a_metric_have_no_code():
    levels = [f"9x9/{mines}" for mines in range(3, 30, 3)]
    runs = ms.sweep(levels, 500, seed=1, metrics={"m": counter_of_row(4)})
    for result in runs, ms.fit.crossing(runs.points("m"), level=1.5):
        assert "the metric 'm' is a closure" in why_no_code(result)


def test_a_dealer_that_is_a_closure_has_no_code():
    ensemble = ms.Ensemble("5x5/3", placement=ms.Custom(dealer_of_row(1)))
    for result in ms.sample(ensemble, 10, seed=1)["bbbv"].mean(), ms.sweep([ensemble], 10, seed=1):
        assert "the dealer 'deal' is a closure" in why_no_code(result)
