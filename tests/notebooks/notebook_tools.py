"""Reading, editing and executing notebooks, in the checkout or in a copy of its record."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def code_cells(path):
    """List the cells that publishing runs."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [cell for cell in cells if "live" not in cell.metadata.get("tags", ())]


def outputs_of(path):
    return [output for cell in code_cells(path) for output in cell.outputs]


def markdown_of(path):
    shown = [output.get("data", {}) for output in outputs_of(path)]
    return [each["text/markdown"] for each in shown if "text/markdown" in each]


def record_in(top):
    """Give the bytes of every published file, by its path."""
    folders = "data", "data/runs", "figures", "notebooks", "notebooks/_publishing"
    paths = [path for folder in folders for path in (top / folder).glob("*")]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def edit(clone, name, number, change):
    """Change the source of one code cell."""
    path = clone / "notebooks" / name
    notebook = nbformat.read(path, 4)
    cell = [each for each in notebook.cells if each.cell_type == "code"][number]
    cell.source = change(cell.source)
    nbformat.write(notebook, path)


def start(clone, name, *flags):
    """Start execute.py on one notebook, or on all if the name is None."""
    notebooks = [f"notebooks/{name}"] if name else []
    environment = {key: value for key, value in os.environ.items() if key != "MSRESEARCH_OUTPUT"}
    return subprocess.Popen(
        [sys.executable, "notebooks/execute.py", *notebooks, *flags],
        cwd=clone,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def execute(clone, name, *flags):
    process = start(clone, name, *flags)
    printed = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, *printed)
