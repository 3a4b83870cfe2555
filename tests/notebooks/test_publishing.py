"""Publishing: what enters the record, what is refused, and the chain from a figure to its runs."""

import errno
import io
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import mistune
import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from notebook_tools import NOTEBOOKS, ROOT, code_cells, edit, execute, markdown_of, record_in, start

import execute as command
import msresearch as ms
import msresearch.study
from _publishing import drafting, record

NEW = "97_my_study.ipynb"
RUN = "9x9-10_exact"  # One that ships.
OPENING = """\
import matplotlib.pyplot as plt, pandas as pd, msresearch as ms
from msresearch.study import Study
study, table = Study(globals()), pd.DataFrame({"a": [1, 2]})
def show(name, title="A title", **options):
    fig, ax = plt.subplots()
    ax.plot([1, 2])
    ax.set_xlabel("x")
    study.show(fig, name, title, runs=[], **options)
mean = study.sample("easy", 100, "bbbv")["bbbv"].mean()
"""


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


def write_study(top, code, name=NEW, question="A question?", seed=1):
    """Write a small notebook that ends in some code."""
    cells = [
        nbformat.v4.new_markdown_cell(f"# {question}"),
        nbformat.v4.new_code_cell(f"SEED, EFFORT = {seed}, 1", metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell(OPENING + code),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), top / "notebooks" / name)
    return name


@pytest.fixture
def empty(tmp_path):
    """A place for notebooks, with no record yet."""
    (tmp_path / "notebooks").mkdir()
    return tmp_path


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Publish in `tmp_path` with no kernel and no pictures, to be quick. Give any complaint."""
    monkeypatch.setattr(record, "ROOT", tmp_path)
    monkeypatch.setattr(record, "NOTEBOOKS", tmp_path / "notebooks")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(os, "fsync", lambda _: None)

    def save(fig, for_paper, path):
        for suffix in "png", "pdf":
            record.write(Path(f"{path}.{suffix}"), fig.get_suptitle())

    def execute_here(paths, folder, jobs, draft):
        for path in paths:
            drafting.begin(draft.entered_by(path.stem))
            try:
                exec("\n".join(cell.source for cell in code_cells(path)), {})
            except ValueError as error:
                raise command.Refusal(error) from None
            record.write(folder / path.name, path.read_text("utf-8").rstrip() + "\n\n")

    def run(*arguments):
        words = [x if x.startswith("--") else str(tmp_path / "notebooks" / x) for x in arguments]
        monkeypatch.setattr(sys, "argv", ["execute.py", "--publish", *words])
        try:
            command.main()
        except SystemExit as error:
            return error.code
        return ""

    monkeypatch.setattr(msresearch.study, "Study", msresearch.study.Study)  # To be put back.
    monkeypatch.setattr(drafting, "save", save)
    monkeypatch.setattr(command.kernels, "execute_all", execute_here)
    return run


def test_the_index_has_every_stored_run_and_what_rests_on_it():
    index, register = table_of(ROOT / "data" / "index.csv"), ms.statistics().reset_index()
    assert list(index.columns) == ["file", "notebook", "figures", "ids"]
    records = {path.with_suffix(".csv").name for path in (ROOT / "data" / "runs").glob("*.json")}
    tables = {"law.csv", "perfect_play.csv", "torus_curvature.csv"}
    tables |= {"winmine_bbbv.csv", "winmine_cycles.csv"}
    assert sorted(index.file) == sorted(records | tables)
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
        assert f"start=({id[-3]},{id[-1]})" in row.ensemble and id[:-4] not in register.index
        with pytest.raises(ValueError, match=f"did you mean {id}"):
            ms.cite(id[:-4])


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
        *(f"data/runs/{row.data}".replace(".csv", suffix) for suffix in (".csv", ".json")),
    }
    for page in "data/index.csv", "data/statistics.csv", "figures/README.md", "notebooks/README.md":
        assert set(before[page].splitlines()) < set(after[page].splitlines())
    assert (
        f"{row.data},{NEW},97_my_study,my_study.isolated.mean" in after["data/index.csv"].decode()
    )
    assert "It has dozens." in nbformat.read(clone / "notebooks" / NEW, 4).cells[1].source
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
        ("study.claim('It is negative.', holds=mean.value < 0)", "not hold: It is negative."),
        ("study.register('expert.bbbv.mean', mean, 'The mean')", "same id"),
        ("study.show(plt.figure(), '../outside', 'A title')", "cannot name a figure"),
    ],
)
def test_a_failure_leaves_the_record_as_it_was(with_template, line, cause):
    edit(with_template, NEW, -1, lambda source: f"{source}\n{line}")
    before, done = record_in(with_template), execute(with_template, NEW, "--publish")
    assert done.returncode and "files are as they were" in done.stderr and cause in done.stderr
    assert record_in(with_template) == before


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("study.publish_table('statistics', table)", "already uses"),
        ("study.publish_table('Index', table)", "already uses"),
        ("study.publish_table('README', table)", "already uses"),
        ("study.publish_table('law', table)", "06_law_of_3bv"),
        ("study.publish_table('LAW', table)", "06_law_of_3bv"),
        ("study.stored_table('perfect_play', ['2x1/1'], None)", "22_perfect_play"),
        (f"study.publish_table('{RUN}', table)", RUN),
        (f"study.publish_table('{RUN}.pieces', table)", "dot"),
        ("study.publish_table(mean.file.stem, table)", "used twice"),
        ("study.publish_table('my.table', table)", "dot"),
        ("study.publish_table('aux', table)", "Windows"),
        ("study.publish_table('a', table); study.publish_table('A', table)", "used twice"),
        ("show('README')", "already uses"),
        ("show('97_a'); show('97_A')", "used twice"),
        ("show('02_mine')", "number of its notebook, as '97_mine'"),
        ("study.register('Expert.bbbv.mean', mean, 'The mean')", "same id"),
    ],
)
def test_no_name_takes_what_the_record_or_another_notebook_owns(clone, publish, code, cause):
    write_study(clone, code)
    before = record_in(clone)
    assert cause in publish(NEW) and record_in(clone) == before


def test_a_table_does_not_replace_a_run_that_its_own_notebook_once_used(empty, publish):
    assert publish(write_study(empty, "")) == ""
    (name,) = ms.stored(empty / "data" / "runs").name
    assert "is taken" in publish(write_study(empty, f"study.publish_table('{name}', table)"))


def test_a_table_belongs_to_the_first_notebook_that_publishes_it(empty, publish):
    first = write_study(empty, "study.publish_table('mine', table)")
    second = write_study(empty, "study.publish_table('mine', 2 * table)", "98_other.ipynb")
    assert "used twice" in publish(first, second)
    assert publish(first) == "" and "belongs to" in publish(second)
    assert publish(write_study(empty, "study.publish_table('mine', 3 * table)")) == ""
    assert list(pd.read_csv(empty / "data" / "mine.csv").a) == [3, 6]
    renamed = (empty / "notebooks" / first).rename(empty / "notebooks" / "99_renamed.ipynb")
    assert publish(renamed.name) == "" and "99_renamed" in publish(second)


def test_the_owners_of_the_shipped_tables_publish_them(clone, publish):
    law = write_study(clone, "study.publish_table('law', table)", "06_law_of_3bv.ipynb")
    code = "study.stored_table('perfect_play', ['2x1/1'], None)"
    play = write_study(clone, code, "22_perfect_play.ipynb")
    assert publish(law, play, "--accept-parameters", "--drop") == ""
    assert [len(table_of(clone / "data" / x)) for x in ("law.csv", "perfect_play.csv")] == [2, 1]


def test_a_fit_that_fails_stops_publishing(empty, publish):
    assert "invalid literal" in publish(write_study(empty, "study.attempt(int, 'x')"))


def test_a_figure_with_a_dot_in_its_name_is_written(empty, publish):
    assert publish(write_study(empty, "show('97_my.figure')")) == ""
    assert {f"figures/97_my.figure.{x}" for x in ("png", "pdf", "csv")} <= set(record_in(empty))


def test_a_run_that_is_stored_elsewhere_is_not_indexed(empty, publish):
    run = f"ms.sample('easy', 50, seed=5, store={str(empty / 'elsewhere')!r})"
    write_study(empty, f"study.register('a', {run}['bbbv'].mean(), 'The mean')")
    assert "not stored with the study" in publish(NEW)


def test_a_notebook_that_is_edited_while_it_runs_keeps_the_edit(empty, publish):
    path = empty / "notebooks" / NEW
    write_study(empty, f"with open({str(path)!r}, 'a') as file: file.write('   ')")
    assert "was edited" in publish(NEW) and path.read_text("utf-8").endswith("   ")


class Disk:
    """Makes the write, rename or removal of a given number fail, and if it `dies`, all later ones.

    A disk that dies leaves just what a kill would, since nothing can be undone.
    """

    def __init__(self, patch, number, dies):
        self.left, self.dies = number, dies
        for name in "replace", "rename", "unlink":
            patch.setattr(os, name, self.failing(getattr(os, name)))
        reading, writing = io.open, self.failing(io.open)

        def opening(path, mode="r", *arguments, **options):
            return (writing if "w" in mode else reading)(path, mode, *arguments, **options)

        patch.setattr(io, "open", opening)

    def failing(self, function):
        def call(*arguments, **options):
            self.left -= 1
            if self.left == -1 or (self.dies and self.left < 0):
                raise OSError(errno.ENOSPC, "No space left on device")
            return function(*arguments, **options)

        return call


@pytest.fixture
def second_edition(empty, publish, monkeypatch):
    """A record, and a draft that changes, adds and removes files. Give a way to set both back."""
    code = "study.register('a', mean, 'The mean'); study.publish_table('t', SEED * table)\n"
    assert publish(write_study(empty, code + "show('97_kept', 'Old'); show('97_lost')")) == ""
    write_study(empty, code + "show('97_kept', 'New')", seed=2)
    draft = command.Draft(empty / "build" / "draft")
    draft.clear()
    command.kernels.execute_all([empty / "notebooks" / NEW], draft.folder / "notebooks", 1, draft)
    monkeypatch.setattr(command.Draft, "clear", lambda _: None)
    monkeypatch.setattr(command.kernels, "execute_all", lambda *_: None)
    folders = [path.name for path in empty.iterdir()]
    for name in folders:
        shutil.copytree(empty / name, empty / "start" / name)

    def set_back():
        for name in folders:
            shutil.rmtree(empty / name)
            shutil.copytree(empty / "start" / name, empty / name)

    return set_back


@pytest.mark.parametrize("dies", [False, True], ids=["once", "for good"])
def test_a_write_that_fails_leaves_the_old_record_or_the_new(
    empty, publish, second_edition, monkeypatch, dies
):
    arguments, old = (NEW, "--accept-parameters", "--drop"), record_in(empty)
    runs = sorted((empty / "build" / "draft" / "runs").glob("*seed2*"))
    assert runs and publish(*arguments) == ""
    new = record_in(empty)
    for number in itertools.count():
        second_edition()
        with monkeypatch.context() as patch:
            disk = Disk(patch, number, dies)
            complaint = publish(*arguments)
        if disk.left >= 0:
            break
        if dies and "half of the files" in complaint:
            complaint = publish(NEW)  # It restores, and then refuses the parameters.
        assert record_in(empty) == (old if complaint else new), number
        if complaint:
            assert "as they were" in complaint and all(path.exists() for path in runs)
    assert number > 20 and record_in(empty) == new


def test_restoring_the_record_keeps_an_edit_that_was_made_since(
    empty, publish, second_edition, monkeypatch
):
    notebook, rename = empty / "notebooks" / NEW, os.replace
    with monkeypatch.context() as patch:

        def die_after_the_notebook(source, target):
            rename(source, target)
            if target == notebook:
                Disk(patch, 0, dies=True)

        patch.setattr(os, "replace", die_after_the_notebook)
        assert "half of the files" in publish(NEW, "--accept-parameters", "--drop")
    write_study(empty, "", seed=3)
    assert "SEED, EFFORT = (3, 1)" in publish(NEW)
    assert ms.statistics(empty / "data").seed["a"] == 1


@pytest.mark.record
def test_a_second_publish_is_refused_and_a_killed_one_leaves_no_lock(clone):
    waits = "open('../waiting', 'w').close(); __import__('time').sleep(60)"
    first = start(clone, write_study(clone, waits), "--publish")
    second = write_study(clone, "study.register('second', mean, 'The mean')", "98_other.ipynb")
    try:
        while first.poll() is None and not (clone / "waiting").exists():
            time.sleep(0.1)
        before, done = record_in(clone), execute(clone, second, "--publish")
    finally:
        first.kill()
        first.communicate()
    assert done.returncode and "another publish" in done.stderr and record_in(clone) == before
    assert execute(clone, second, "--publish").returncode == 0
    assert "second" in ms.statistics(clone / "data").index


@pytest.mark.parametrize(
    "text", ["2*3*4 and _b_", r"`a` ~~b~~ \* $5, or $6", "[a](b) <i>c</i> &amp; d | e", "**a.** b"]
)
def test_text_stays_text_in_the_gallery_and_the_contents(empty, publish, text):
    code = f"show('97__a_', {text!r}, caption={text!r})"
    assert publish(write_study(empty, code, "97__b_.ipynb", question=text)) == ""
    render = mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "math"])
    gallery, contents = (
        BeautifulSoup(render((empty / x / "README.md").read_text("utf-8")), "html.parser")
        for x in ("figures", "notebooks")
    )
    assert gallery.h2.text == text and gallery.h2.find_previous("div")["id"] == "97__a_"
    assert gallery.img.find_next("p").text == text
    assert [cell.text for cell in contents("td")] == ["97__b_", text]


def test_text_is_no_formula_in_a_published_table_and_reads_back_unchanged(empty, publish):
    code = """
study.publish_table("plain", pd.DataFrame({"=a": ["@b", "c"], "n": [-1, 2]}))
keys = ["=k", "007", "NA", "'=k"]
kept = study.stored_table("kept", keys, %s)
assert kept.to_dict("index") == {key: {"+x": "-y", "n": -1} for key in keys}
"""
    assert publish(write_study(empty, code % "lambda key: {'+x': '-y', 'n': -1}")) == ""
    assert (empty / "data" / "plain.csv").read_text() == "'=a,n\n'@b,-1\nc,2\n"
    assert (empty / "data" / "kept.csv").read_text().startswith("key,'+x,n\n'=k,'-y,-1\n007,")
    assert publish(write_study(empty, code % None)) == ""  # No row is computed again.


@pytest.mark.record
def test_the_users_settings_of_numpy_do_not_reach_a_notebook(clone, monkeypatch):
    code = """import json, os, numpy
seen = {x: os.environ[x] for x in os.environ if x.startswith(("NPY_", "OPENBLAS_"))}
with open("../seen.json", "w") as file:
    json.dump(seen | numpy.show_config("dicts")["SIMD Extensions"], file)
"""
    name, seen = write_study(clone, code, "Δ.ipynb"), []
    odd = {"NPY_DISABLE_CPU_FEATURES": "X86_V3 AVX2 AVX512F", "OPENBLAS_NUM_THREADS": "2"}
    for settings in {}, odd | {"OPENBLAS_CORETYPE": "Nehalem", "PYTHONIOENCODING": "ascii"}:
        for variable, value in settings.items():
            monkeypatch.setenv(variable, value)
        done = execute(clone, name)
        assert done.returncode == 0, done.stderr
        seen.append(json.loads((clone / "seen.json").read_text()))
    assert seen[0] == seen[1]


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
    call = [
        sys.executable,
        ROOT / "notebooks/_publishing/compare.py",
        tmp_path / "a",
        tmp_path / "b",
    ]
    assert (subprocess.run(call).returncode == 0) == is_same


def test_comparing_data_names_any_file_on_any_console(tmp_path, monkeypatch):
    (tmp_path / "Δ.csv").touch()
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    call = [sys.executable, ROOT / "notebooks/_publishing/compare.py", tmp_path, tmp_path / "other"]
    assert b"is in one folder only" in subprocess.run(call, capture_output=True).stdout


def test_a_register_is_written_back_in_the_same_bytes(tmp_path):
    ms.write_statistics(ms.statistics(), tmp_path)
    for name in "statistics.csv", "statistics.json":
        assert (tmp_path / name).read_text("utf-8") == (ROOT / "data" / name).read_text("utf-8")
