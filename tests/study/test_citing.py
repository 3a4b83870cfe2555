import functools
import re

import numpy as np
import pandas as pd
import pytest

import msresearch as ms
from msresearch.cli import main
from msresearch.core.dealing._placements import Placement
from msresearch.core.metrics._built_in import all_built_in
from msresearch.runs._text import rounded
from msresearch.runs.results import _wording
from msresearch.runs.results._wording import words_for
from msresearch.runs.store import _files
from msresearch.runs.store._catalogue import SHIPPED, SHIPPED_RUNS
from msresearch.runs.store._verification import verify
from msresearch.study.citing import _citation


def test_the_register_is_complete_and_each_value_lies_in_its_interval():
    table = ms.statistics()
    assert table.index.is_unique
    assert ((table.low <= table.value) & (table.value <= table.high)).all()
    assert set(table.method) == {"exact", "sampled", "fitted"}
    estimated = table[table.method != "exact"]
    is_quantile = estimated.code.str.contains("quantile")  # A whole number may be beyond doubt.
    assert ((estimated.low < estimated.high) | is_quantile).all()
    assert (estimated.ensemble != "").all()
    from_a_series = "lattice.openings.peak_density"
    assert estimated.drop(from_a_series)[["n", "seed"]].notna().all(axis=None)
    assert "error range" in ms.cite(from_a_series) and "95%" not in ms.cite(from_a_series)
    files = [name for names in table["data"] if names for name in names.split(";")]
    assert all((SHIPPED_RUNS / name).is_file() for name in files)


@pytest.mark.parametrize("id", ["beginner.cascade.opening", "beginner8.bbbv.exact_mean"])
def test_the_cited_code_gives_the_cited_number(id):
    again, row = eval(ms.cite(id, "code"), {"ms": ms}), ms.statistics().loc[id]
    assert (again.value, again.low, again.high) == pytest.approx(
        (row.value, row.low, row.high), 1e-9
    )


def test_no_citation_holds_code_and_each_gives_its_method():
    for id, row in ms.statistics().iterrows():
        sentence, _, origin = ms.cite(id).partition(" [msresearch ")
        assert origin == f"{ms.__version__}, {id}]." and len(sentence) < 600
        assert not re.search(r"[=_\n]|\w\(\)|\de-?\d|bbbv|\bms\.", sentence), sentence
        assert ("interval" in sentence or "error range" in sentence) == (row.method != "exact")
        assert pd.isna(row.n) or f" {row.n:,} " in sentence
        assert pd.isna(row.seed) or f"seed {row.seed}" in sentence


def test_a_rare_share_is_cited_with_powers_of_ten_and_its_own_method():
    sentence = ms.cite("expert.bbbv.at_most_60")
    assert "is 3.320 × 10⁻¹³ (95% interval 3.293 × 10⁻¹³ to 3.347 × 10⁻¹³)" in sentence
    assert "multicanonical" in sentence and "correlated steps" in sentence


def test_a_reciprocal_is_rounded_to_its_interval():
    share = ms.Estimate(3.3204e-13, 3.2931e-13, 3.3472e-13, name="the share")
    expected = "The reciprocal of the share is 3.012 × 10¹² (95% interval 2.988 × 10¹² to 3.037 × "
    assert ms.cite(1 / share).startswith(expected)


@pytest.mark.parametrize(
    ("ensemble", "words"),
    [
        ("9x9/10", "9 × 9 cells with 10 mines, placed uniformly at random, with no first-click"),
        ("9x9/10 first_click=low start=(1,2)", "shows at most 2 at row 1 and column 2"),
        ("9x9/10 first_click=windows", "as in Windows, in a corner"),
        ("9x9/10 placement=Independent(patch=2)", "12.35% mines, placed independently in each"),
        ("9x9/10 placement=Spiral(arms=3)", "along a spiral [arms 3, pitch 5.0, jitter 1.5]"),
        ("9x9/10 first_click=safe no_guess=reject logic=pair", "only if deduction from pairs"),
        ("9x9/10 bbbv_range=(5,20)", "kept only with 3BV from 5 to 20"),
    ],
)
def test_every_rule_of_an_ensemble_is_cited_in_words(ensemble, words):
    sentence = ms.cite(ms.sample(ensemble, 20, seed=1)["bbbv"].mean())
    assert sentence.startswith("The mean 3BV is ") and words in sentence and "=" not in sentence


def test_every_built_in_metric_and_placement_has_words():
    assert [name for name in all_built_in() if words_for(name).noun == name] == []
    assert set(_wording._PLACED) == {kind.__name__ for kind in Placement.__subclasses__()}


def first_covered(view, mines, risk):
    return np.argwhere((view == ms.COVERED) & (risk < 1))[0]


def test_a_users_strategy_is_not_cited_as_a_built_in_one():
    own = ms.Metric("won", strategy=first_covered)
    run = ms.sample("easy first_click=safe", 50, seed=1, metrics=[own, {"x": "spans"}])
    assert "safest" not in ms.cite(run["won"].mean()) + ms.cite(run.where(won=0))
    assert "boards with no opening that joins" in ms.cite(run.where(x=0))


def test_a_condition_is_part_of_what_is_cited():
    few = ms.sample("easy", 1000, seed=1).where(openings=(None, 2))
    sentence = ms.cite(few["bbbv"].mean())
    assert sentence.startswith("Among boards with at most 2 openings, the mean 3BV is ")
    assert f"{few.n} sampled boards with this property among 1,000 dealt" in sentence


def test_a_difference_names_the_boards_of_each_term():
    means = [ms.sample("easy", n, seed=seed)["bbbv"].mean() for n, seed in [(100, 1), (200, 2)]]
    assert re.search("100 sampled.*seed 1.*200 sampled.*seed 2", ms.cite(ms.difference(*means)))


def test_with_no_result_the_software_is_cited():
    for style in "sentence", "latex", "bibtex":
        assert "msresearch" in ms.cite(style=style) and ms.__version__ in ms.cite(style=style)
    with pytest.raises(ValueError, match="only a result has code"):
        ms.cite(style="code")


def test_one_setting_gives_every_citation_an_address(tmp_path, monkeypatch):
    project = tmp_path / "pyproject.toml"
    monkeypatch.setattr(_citation, "_PROJECT", project)
    project.write_text("[project.urls]")
    assert "http" not in ms.cite() + ms.cite("expert.bbbv.mean", "bibtex")
    project.write_text('[project.urls]\nHomepage = "https://example.org/ms/"')
    for style in "sentence", "bibtex":
        assert "https://example.org/ms/" in ms.cite(style=style)
        assert "org/ms/register.html#expert.bbbv.mean" in ms.cite("expert.bbbv.mean", style)


def test_a_register_without_the_columns_for_citing_is_stored_and_read_whole(tmp_path):
    table = ms.statistics().head(3).drop(columns=["interval", "basis"])
    ms.write_statistics(table, tmp_path)
    pd.testing.assert_frame_equal(ms.statistics(tmp_path), table)


def test_a_fit_names_every_file_that_it_rests_on(tmp_path):
    options = {"seed": 1, "metrics": "spans", "store": tmp_path}
    runs = [ms.sample(f"12x12/{mines}", 2000, **options) for mines in (10, 14, 18, 22)]
    found = ms.fit.crossing(ms.Sweep(runs).points("spans"))
    assert sorted(found.source.files) == sorted(run.file for run in runs)


@pytest.mark.record
@pytest.mark.parametrize("notebook", sorted(set(ms.statistics().notebook)))
def test_the_code_of_every_row_gives_its_number(notebook, tmp_path, monkeypatch):
    for module, name in (ms, "sample"), (ms, "sweep"), (ms, "tails"), (ms.exact, "distribution"):
        cached = functools.partial(getattr(module, name), store=[tmp_path, SHIPPED_RUNS])
        monkeypatch.setattr(module, name, cached)
    for id, row in ms.statistics().query("notebook == @notebook").iterrows():
        try:
            again = eval(ms.cite(id, "code"), {"ms": ms})
        except NameError:  # It calls a metric of its notebook, and so its citation must name that.
            assert ms.cite(id, "code").startswith(f"# Run this at the end of notebooks/{notebook}")
            continue
        again = getattr(again, "estimate", again)
        numbers = [float(getattr(again, part, again)) for part in ("value", "low", "high")]
        assert numbers == pytest.approx([row.value, row.low, row.high], rel=1e-6, abs=0), id
    assert not list(tmp_path.iterdir()), "a row rests on a run that is not shipped"


@pytest.mark.parametrize(
    ("words", "id"),
    [
        ("chance of an 8 on expert", "expert.highest_clue.at_least_8"),
        ("average 3BV expert", "expert.bbbv.mean"),
        ("expert 3bv below 100", "expert.bbbv.refused"),
        ("Expert ceiling", "expert.ceiling.safe"),
    ],
)
def test_the_command_finds_a_statistic_by_words(words, id, capsys):
    assert main(["cite", *words.split()]) == 0
    assert id in (found := capsys.readouterr().out) and found.count("\n") < 15


@pytest.mark.parametrize(
    "words", ["expert 3bv below 120", "expert 3bv above 100", "chance of a 9 on expert"]
)
def test_words_with_a_number_cite_no_other_number(words, capsys):
    assert main(["cite", *words.split()]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and "no statistic in the register matches" in printed.err


def test_a_citation_names_its_boards_and_its_uncertainty():
    sentence = ms.cite("expert.no_guess.opening")
    for words in "95% interval", "an opening at row 3", "1,000,000 sampled", "seed 2026":
        assert words in sentence


def test_latex_and_bibtex_are_escaped_and_share_a_key():
    latex, bibtex = (ms.cite("expert.bbbv.at_most_60", style) for style in ("latex", "bibtex"))
    assert r"\times 10^{-13}$" in latex and r"95\% interval" in latex
    assert "@misc{" + latex.split(r"\cite{")[1].split("}")[0] + "," in bibtex
    assert r"at\_most\_60" in bibtex and bibtex.count("{") == bibtex.count("}")


def test_an_unknown_id_suggests_near_ones():
    with pytest.raises(ValueError, match=r"did you mean .*lattice\.percolation\.density"):
        ms.cite("percolation")


@pytest.mark.parametrize(
    ("numbers", "texts"),
    [
        ((0.16244, 0.1617, 0.1632), ("0.16244", "0.16170", "0.16320")),
        ((1234.56, 1100, 1400), ("1230", "1100", "1400")),
        ((160, 159, 160), ("160", "159", "160")),
        ((4.94975, 0, float("inf")), ("4.95", "0", "inf")),
        ((0, 0, 3.689e-9), ("0", "0", "3.7e-09")),
        ((float("nan"), 0, 1), ("nan", "0", "1")),
        ((0.25, 0.25, 0.25), ("0.25", "0.25", "0.25")),
    ],
)
def test_numbers_are_rounded_to_their_uncertainty(numbers, texts):
    assert rounded(*numbers) == texts


def register_with(text):
    """A register of one row, whose id and all other texts are the same."""
    table = ms.statistics().head(1)
    words = ["ensemble", "method", "notebook", "data", "description", "code"]
    return table.assign(**dict.fromkeys(words, text)).set_axis(pd.Index([text], name="id"))


@pytest.mark.parametrize(
    "text", ["=1+1", "+x", "-x", "@x", "\t=x", "'=x", "'tis", "007", "True", "NA", 'a,"b"\nc']
)
def test_text_is_no_formula_in_the_register_and_reads_back_unchanged(tmp_path, text):
    ms.write_statistics(register_with(text), tmp_path)
    cells = pd.read_csv(tmp_path / "statistics.csv", dtype=str, keep_default_na=False).iloc[0]
    assert not cells.str.startswith(("=", "+", "-", "@", "\t")).any()
    pd.testing.assert_frame_equal(ms.statistics(tmp_path), register_with(text))


@pytest.mark.parametrize("text", ["=1+1", "'=x", "'tis"])
def test_a_register_that_was_stored_without_escapes_keeps_its_apostrophes(tmp_path, text):
    stored = _files.Stored({"kind": "register"}, {"": register_with(text).reset_index()})
    _files.save(tmp_path / "statistics.json", stored)
    pd.testing.assert_frame_equal(ms.statistics(tmp_path), register_with(text))


@pytest.mark.parametrize("text", ["a\r=b", "a\0b"])
def test_text_that_would_not_read_back_is_not_registered(tmp_path, text):
    with pytest.raises(ValueError, match="cannot hold"):
        ms.write_statistics(register_with(text), tmp_path)
    assert not list(tmp_path.iterdir())


def failures(folder):
    return [line for holds, line in verify(folder) if not holds]


@pytest.mark.record
def test_the_shipped_data_verifies_and_stays_small():
    assert failures(SHIPPED) == []
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 10_500_000


@pytest.fixture
def stored_run(tmp_path):
    run = ms.sample("easy", 60, seed=1, store=tmp_path)
    assert failures(tmp_path) == []
    return run.file.with_suffix(".json")


def test_verify_fails_on_a_changed_count(stored_run):
    table = pd.read_csv(path := stored_run.with_suffix(".csv"))
    table.loc[0, "count"] += 1
    table.to_csv(path, index=False)
    assert path.name in failures(stored_run.parent)[0]


def test_verify_fails_on_a_changed_count_with_a_fresh_checksum(stored_run):
    stored = _files.load(stored_run)
    stored.tables[""].loc[0, "bbbv"] -= 1
    _files.save(stored_run, stored)
    assert "sum of their blocks" in failures(stored_run.parent)[0]


def test_verify_fails_on_sound_counts_of_other_boards(stored_run):
    stored = _files.load(stored_run)
    stored.record["seed"] = 2
    _files.save(stored_run, stored)
    assert "other counts" in failures(stored_run.parent)[0]


def test_verifying_passes_over_a_table_but_not_over_a_run_without_its_record(tmp_path):
    lost, _ = (ms.sample("easy", 10, seed=seed, store=tmp_path).file for seed in (1, 2))
    (tmp_path / "my_table.csv").write_text("a\n1\n")
    assert failures(tmp_path) == []
    lost.with_suffix(".json").unlink()
    assert failures(tmp_path) == [f"{lost} has no record beside it"]


def test_the_laws_intervals_are_never_called_95_percent():
    predicted, sampled = ms.predict("24x20/90").mean(), ms.sample("24x20/90", 100, seed=1)["bbbv"]
    for estimate in predicted, 2 * predicted, ms.difference(predicted, sampled.mean()):
        for text in repr(estimate), ms.cite(estimate), ms.cite(estimate, "latex"):
            assert "error range" in text and "95%" not in text and r"95\%" not in text
    assert "95% interval" in ms.cite(sampled.mean())


def test_a_mean_that_is_exact_but_for_one_term_is_cited_as_such():
    for mean in "expert.bbbv.mean", ms.exact.mean_bbbv(ms.load("expert")):
        assert "two exact terms" in ms.cite(mean)
