import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def prose(path):
    outputs = [output.get("data", {}) for cell in code_cells(path) for output in cell.outputs]
    return [output["text/markdown"] for output in outputs if "text/markdown" in output]


def record(top):
    return {x: x.read_bytes() for folder in ("data", "figures") for x in (top / folder).iterdir()}


@pytest.fixture
def clone(tmp_path):
    for folder in "data", "figures", "notebooks":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("cache"))
    return tmp_path


def edit(clone, path, cell, change):
    notebook = nbformat.read(copy := clone / "notebooks" / path.name, 4)
    cell = [each for each in notebook.cells if each.cell_type == "code"][cell]
    cell.source = change(cell.source)
    nbformat.write(notebook, copy)


def execute(clone, path, *flags):
    command = [sys.executable, "notebooks/execute.py", f"notebooks/{path.name}", *flags]
    environment = {name: x for name, x in os.environ.items() if name != "MSRESEARCH_OUTPUT"}
    return subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True)


@each_notebook
def test_a_notebook_is_saved_in_order_and_without_warnings(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs)


@each_notebook
def test_a_notebook_opens_with_its_parameters_and_imports_nothing_private(path):
    first, *rest = code_cells(path)
    assert "parameters" in first.metadata.tags
    assert {"SEED", "EFFORT", "LEVELS"} <= set(re.findall(r"(?m)^(\w+) =", first.source))
    assert not any(re.search(r"\b(ms|msresearch)(\.\w+)*\._", cell.source) for cell in rest)


@pytest.mark.parametrize("cell", [0, -1], ids=["in the first cell", "further down"])
def test_other_parameters_are_not_published(clone, cell):
    edit(clone, NOTEBOOKS[3], cell, lambda source: source + "\nSEED = 7")
    before, done = record(clone), execute(clone, NOTEBOOKS[3], "--publish")
    assert done.returncode and "SEED = 7" in done.stderr
    assert record(clone) == before


@pytest.mark.record
def test_a_failed_run_leaves_the_record_as_it_was(clone):
    (clone / "figures" / "01_zini.png").write_text("an older figure")
    edit(clone, NOTEBOOKS[1], -1, lambda source: source + "\nassert not PUBLISHING")
    before, done = record(clone), execute(clone, NOTEBOOKS[1], "--publish")
    assert done.returncode and "the record is as it was" in done.stderr
    assert record(clone) == before


@pytest.mark.record
@each_notebook
def test_a_notebook_alone_publishes_its_saved_prose_and_statistics(clone, path):
    for figure in (clone / "figures").glob(f"{path.name[:2]}_*"):
        figure.unlink()
    done = execute(clone, path, "--publish")
    assert done.returncode == 0, done.stderr
    assert prose(clone / "notebooks" / path.name) == prose(path)
    assert {x.name for x in record(clone)} == {x.name for x in record(ROOT)}
    assert len({(top / "figures" / "README.md").read_bytes() for top in (clone, ROOT)}) == 1
    registers = [pd.read_csv(top / "data" / "statistics.csv") for top in (clone, ROOT)]
    pd.testing.assert_frame_equal(*registers, rtol=1e-6, atol=0)
    lines = [
        (top / "data" / "statistics.csv").read_text("utf-8").splitlines() for top in (clone, ROOT)
    ]
    assert all(new == old or path.name in old for new, old in zip(*lines, strict=True))


@pytest.mark.parametrize(("factor", "is_same"), [(1 + 1e-9, True), (1 + 1e-4, False)])
def test_comparing_data_forgives_only_the_last_digits_of_the_register(tmp_path, factor, is_same):
    table = pd.read_csv(ROOT / "data" / "statistics.csv")
    for name, each in ("a", table), ("b", table.assign(value=table.value * factor)):
        (tmp_path / name).mkdir()
        each.to_csv(tmp_path / name / "statistics.csv")
    command = [sys.executable, ROOT / "notebooks" / "compare.py", tmp_path / "a", tmp_path / "b"]
    assert (subprocess.run(command).returncode == 0) == is_same


@pytest.mark.record
@each_notebook
def test_a_notebook_runs_with_other_parameters_and_changes_nothing(clone, path):
    """The last level, which is mostly Expert, gives way to one that no notebook knows."""
    changes = "\nSEED, EFFORT, LEVELS = 7, 0.01, [*LEVELS[:-1], '7x6/6']"
    edit(clone, path, 0, lambda source: source + changes)
    before, done = record(clone), execute(clone, path)
    assert done.returncode == 0, done.stderr
    assert record(clone) == before
    shown = json.dumps([x.outputs for x in code_cells(clone / "build" / "notebooks" / path.name)])
    assert "seed 2026" not in shown or path == NOTEBOOKS[0]  # That one quotes shipped runs.
