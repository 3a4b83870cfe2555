"""Publishing: what enters the record, what is refused, and the chain from a figure to its runs."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from notebook_tools import NOTEBOOKS, ROOT, edit, execute, markdown_of, record_in, start

import msresearch as ms

NEW = "97_my_study.ipynb"


def table_of(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def pairs(table, first, second):
    """List the pairs of names in two columns, either of which may join several by ";"."""
    texts = zip(table[first], table[second], strict=True)
    return {(a, b) for x, y in set(texts) for a in x.split(";") for b in y.split(";") if a and b}


@pytest.fixture
def with_template(clone):
    shutil.copy(clone / "notebooks" / "template.ipynb", clone / "notebooks" / NEW)
    return clone


def test_the_index_has_every_stored_run_and_what_rests_on_it():
    index, register = table_of(ROOT / "data" / "index.csv"), ms.statistics().reset_index()
    assert list(index.columns) == ["file", "notebook", "figures", "ids"]
    records = {path.with_suffix(".csv").name for path in (ROOT / "data").glob("*.json")}
    tables = {"law.csv", "perfect_play.csv"}
    assert sorted(index.file) == sorted(records - {"statistics.csv"} | tables)
    assert pairs(index, "file", "ids") == pairs(register, "data", "id")
    assert pairs(index, "file", "notebook") >= pairs(register, "data", "notebook")
    figures = pd.concat(table_of(x).assign(name=x.stem) for x in (ROOT / "figures").glob("*.csv"))
    assert pairs(index, "file", "figures") == pairs(figures, "data", "name")
    assert list(index.file[index.notebook == ""]) == []


def test_a_ceiling_is_quoted_by_its_upper_end_and_no_strategy_passes_it():
    register = ms.statistics()
    ceilings = register[register.index.str.contains(r"\.ceiling\.")]
    assert len(ceilings) >= 8 and (ceilings.value == ceilings.high).all()
    won = register.value[ceilings.index.str.replace("ceiling", "won_search")]
    assert (won.to_numpy() < ceilings.value).all()
    for rule in "safe", "opening":
        tight, deep = (register.loc[f"expert.{x}.{rule}"] for x in ("ceiling_tight", "won_deep"))
        assert deep.high < tight.value == tight.high < register.value[f"expert.ceiling.{rule}"]


def test_each_intermediate_opening_has_an_id_that_names_its_cell():
    register = ms.statistics()
    named = register[register.index.str.fullmatch(r"intermediate\.\w+\.opening_\d_\d")]
    assert {id[-3:] for id in named.index} == {"2_2", "3_2"}
    for id, row in named.iterrows():
        assert f"start=({id[-3]},{id[-1]})" in row.ensemble and row.equals(register.loc[id[:-4]])


@pytest.mark.parametrize("cell", [0, -1], ids=["in the first cell", "further down"])
def test_other_parameters_are_not_published(clone, cell):
    edit(clone, NOTEBOOKS[3].name, cell, lambda source: source + "\nSEED = 7")
    before, done = record_in(clone), execute(clone, NOTEBOOKS[3].name, "--publish")
    assert done.returncode and "SEED = 7" in done.stderr and "--accept-parameters" in done.stderr
    assert record_in(clone) == before


def test_the_template_itself_is_not_published(clone):
    done = execute(clone, "template.ipynb", "--publish")
    assert done.returncode and "NN_name.ipynb" in done.stderr


@pytest.mark.record
def test_a_copy_of_the_template_enters_the_record_and_can_be_changed_and_removed(with_template):
    clone, before = with_template, record_in(with_template)
    assert execute(clone, NEW, "--publish").returncode == 0
    row = ms.statistics(clone / "data").loc["my_study.isolated.mean"]
    assert row.low < ms.exact.mean_isolated("intermediate") < row.high and row.notebook == NEW
    after = record_in(clone)
    assert set(after) - set(before) == {
        *(f"figures/97_my_study.{suffix}" for suffix in ("png", "pdf", "csv")),
        *(f"data/{row.data}".replace(".csv", suffix) for suffix in (".csv", ".json")),
    }
    for page in "data/index.csv", "data/statistics.csv", "figures/README.md", "notebooks/README.md":
        assert set(before[page].splitlines()) < set(after[page].splitlines())
    assert (
        f"{row.data},{NEW},97_my_study,my_study.isolated.mean" in after["data/index.csv"].decode()
    )
    assert execute(clone, NEW, "--publish").returncode == 0 and record_in(clone) == after

    edit(clone, NEW, 0, lambda source: source.replace("2026", "7"))
    assert execute(clone, NEW, "--publish").returncode
    accepted = execute(clone, NEW, "--publish", "--accept-parameters")
    assert ms.statistics(clone / "data").seed["my_study.isolated.mean"] == 7
    assert "unused" in accepted.stdout and row.data.removesuffix(".csv") in accepted.stdout

    renamed = (clone / "notebooks" / NEW).rename(clone / "notebooks" / "98_other.ipynb").name
    assert "my_study.isolated.mean" in execute(clone, renamed, "--publish").stderr
    assert execute(clone, renamed, "--publish", "--drop").returncode == 0
    assert "my_study" not in "".join([*record_in(clone), *ms.statistics(clone / "data").index])


@pytest.mark.record
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("assert mean.value < 0", "AssertionError"),
        ("study.register('expert.bbbv.mean', mean, 'The mean')", "same id"),
        ("study.show(draw.figure(height=1)[0], '../outside', 'A title')", "cannot name a figure"),
    ],
)
def test_a_failure_leaves_the_record_as_it_was(with_template, line, cause):
    edit(with_template, NEW, -1, lambda source: f"{source}\n{line}")
    before, done = record_in(with_template), execute(with_template, NEW, "--publish")
    assert done.returncode and "the record is as it was" in done.stderr and cause in done.stderr
    assert record_in(with_template) == before


@pytest.mark.record
@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_ends_publishing_with_a_word_and_keeps_the_checkpoint(with_template):
    edit(with_template, NEW, 2, lambda source: source.replace("200_000", "10**12"))
    # A job in the background ignores Ctrl-C, and would hand that on to its children.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    before, process = record_in(with_template), start(with_template, NEW, "--publish")
    signal.signal(signal.SIGINT, handler)
    while process.poll() is None and not any(with_template.rglob("*.partial")):
        time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate(timeout=60)
    assert process.returncode == 130 and "resume" in said and "Traceback" not in said
    assert record_in(with_template) == before and any(with_template.rglob("*.partial"))


@pytest.mark.record
@pytest.mark.timeout(1800)
def test_publishing_again_gives_the_same_record(clone):
    for figure in (clone / "figures").iterdir():
        figure.unlink()
    done = execute(clone, None, "--publish", "--jobs", "1")
    assert done.returncode == 0 and "unused" not in done.stdout, done.stderr
    ours, again = record_in(ROOT), record_in(clone)
    assert set(again) == set(ours)
    for path in NOTEBOOKS:
        assert markdown_of(clone / "notebooks" / path.name) == markdown_of(path)
    for name in ours:
        # The last digits of a fit may differ on another processor.
        is_fitted = name.startswith(("figures/", "data/statistics", "data/law"))
        if is_fitted and name.endswith(".csv"):
            floor = 1e-7 if name.startswith("figures/") else 0  # A figure has differences near 0.
            tables = (pd.read_csv(io.BytesIO(each[name])) for each in (ours, again))
            pd.testing.assert_frame_equal(*tables, rtol=1e-5, atol=floor, obj=name)
        elif name.endswith(".md") or not (is_fitted or name.endswith(".ipynb")):
            assert again[name] == ours[name], name


@pytest.mark.record
def test_the_record_does_not_depend_on_the_routines_that_a_processor_would_choose(
    clone, monkeypatch
):
    records = []
    for processor in "Nehalem", "Sandybridge":
        monkeypatch.setenv("OPENBLAS_CORETYPE", processor)
        assert execute(clone, "04_giant_opening.ipynb", "--publish").returncode == 0
        records.append(record_in(clone))
    assert records[0] == records[1]


@pytest.mark.parametrize(("factor", "is_same"), [(1 + 1e-9, True), (1 + 1e-4, False)])
def test_comparing_data_forgives_only_the_last_digits_of_the_register(tmp_path, factor, is_same):
    table = pd.read_csv(ROOT / "data" / "statistics.csv")
    for name, each in ("a", table), ("b", table.assign(value=table.value * factor)):
        (tmp_path / name).mkdir()
        each.to_csv(tmp_path / name / "statistics.csv")
    command = [sys.executable, ROOT / "notebooks" / "compare.py", tmp_path / "a", tmp_path / "b"]
    assert (subprocess.run(command).returncode == 0) == is_same


def test_a_register_is_written_back_in_the_same_bytes(tmp_path):
    ms.write_statistics(ms.statistics(), tmp_path)
    for name in "statistics.csv", "statistics.json":
        assert (tmp_path / name).read_text("utf-8") == (ROOT / "data" / name).read_text("utf-8")
