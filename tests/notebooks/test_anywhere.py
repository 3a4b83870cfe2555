"""Each notebook alone in an empty folder, on an installed wheel, with its cells run repeatedly."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from notebook_tools import NOTEBOOKS, ROOT, code_cells

pytestmark = pytest.mark.record
TEMPLATE = ROOT / "notebooks" / "template.ipynb"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """A folder in which a wheel of the package is installed."""
    folder = tmp_path_factory.mktemp("wheel")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.run([*install, folder, ROOT], check=True)
    for compiled in (ROOT / "msresearch").rglob("*.nb[ic]"):  # To save minutes of compiling.
        copy = folder / compiled.relative_to(ROOT)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(compiled, copy)
    return folder


@pytest.fixture
def run(wheel, tmp_path, tmp_path_factory):
    """Run some cells in a new kernel, in `tmp_path`. Give what each of them shows."""

    def run_cells(sources):
        sources = ["import msresearch; print(msresearch.__file__)", *sources]
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        place = {"metadata": {"path": tmp_path}}
        client = NotebookClient(notebook, timeout=None, coalesce_streams=True, resources=place)
        if os.name == "posix":  # Local sockets, so that the kernel opens no port.
            socket = tmp_path_factory.mktemp("k") / "kernel"
            client.config.KernelManager.update(transport="ipc", ip=str(socket))
        environment = {name: text for name, text in os.environ.items() if name != "MPLBACKEND"}
        client.execute(env=environment | {"PYTHONPATH": str(wheel), "MSRESEARCH_PROGRESS": "0"})
        where, *shown = [[x.get("text") or x.data for x in cell.outputs] for cell in notebook.cells]
        assert where[0].startswith(str(wheel))
        return shown

    return run_cells


def cells_that_change(sources, run):
    """Run each cell twice, and then all once more from last to first. List any that differ."""
    order = [source for source in sources for _ in range(2)] + sources[::-1]
    first = {}
    shown = zip(order, run(order), strict=True)
    return sorted({source for source, now in shown if first.setdefault(source, now) != now})


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_alone_on_shipped_runs_and_any_cell_can_run_again(path, run, tmp_path):
    assert cells_that_change([cell.source for cell in code_cells(path)], run) == []
    assert list(tmp_path.iterdir()) == []


def test_the_template_runs_alone_and_keeps_its_run_beside_itself(run, tmp_path):
    assert cells_that_change([cell.source for cell in code_cells(TEMPLATE)], run) == []
    assert len(list(tmp_path.glob("cache/*.json"))) == 1


def test_a_cell_that_changes_or_rebinds_a_name_is_found_out(run):
    sources = ["a, b = 1, 1", "a *= 2; a", "b", "b = 3"]
    assert cells_that_change(sources, run) == ["a *= 2; a", "b"]
