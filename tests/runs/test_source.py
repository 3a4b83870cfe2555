"""Every result has a source, and each of its attributes has one type."""

import pickle

import pytest

import msresearch as ms

BEGINNER = ms.Ensemble("beginner")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    metrics = ["bbbv", "openings", "opening_sizes"]
    return ms.sample(BEGINNER, 100, seed=1, metrics=metrics, store=tmp_path_factory.mktemp("store"))


@pytest.mark.parametrize(
    "question",
    [
        lambda run: run,
        lambda run: run.where(openings=(2, None)),
        lambda run: run.describe(),
        lambda run: run["bbbv"],
        lambda run: run["bbbv"].median(),
        lambda run: 2 * run["bbbv"].mean(),
        lambda run: run["opening_sizes"],
        lambda run: run["opening_sizes"].mean(0),
        lambda run: ms.Sweep([run]),
        lambda run: ms.Sweep([run]).describe(),
        lambda run: pickle.loads(pickle.dumps(run.ratio("bbbv", "openings"))),
    ],
)
def test_what_rests_on_a_run_has_its_ensemble_and_its_file(run, question):
    result = question(run)
    assert (result.ensemble, result.file) == (BEGINNER, run.file) and run.file.is_file()
    assert (result.source.ensembles, result.source.files) == ((BEGINNER,), (run.file,))


def test_tails_exact_counts_and_the_law_have_them_too():
    tails, exact = ms.load("expert", kind="tails"), ms.load("beginner", kind="exact")
    law = ms.predict("expert")
    assert tails.ensemble == law.ensemble == ms.Ensemble("expert") and exact.ensemble == BEGINNER
    assert tails.file.is_file() and exact.file.is_file() and law.file is None


def test_a_result_of_several_runs_lists_them_in_its_source(run):
    other = ms.load("expert")
    gap = ms.difference(run["bbbv"].mean(), other["bbbv"].mean())
    for result in gap, ms.Sweep([run, other]):
        assert result.ensemble is None and result.file is None
        assert result.source.ensembles == (BEGINNER, other.ensemble)
        assert result.source.files == (run.file, other.file)
    assert "9x9/10 (seed 1) and 30x16/99 (seed 2026), no first-click rule" in gap.caption


def test_words_that_are_no_ensemble_only_label_a_result():
    assert ms.Estimate(2, 1, 3, ensemble="beginner").ensemble == BEGINNER
    mine = ms.Estimate(2, 1, 3, ensemble="my boards")
    assert mine.ensemble is None and mine.caption == "sampled, my boards"
