import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def prose(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    return [
        output.data["text/markdown"]
        for output in outputs
        if "text/markdown" in output.get("data", ())
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_saved_in_order_and_without_warnings(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs and not any(
        o.output_type == "error" or o.get("name") == "stderr" for o in outputs
    )


@pytest.mark.record
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_alone_and_gives_its_saved_prose_and_statistics(path, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    command = [sys.executable, ROOT / "notebooks" / "execute.py", path]
    subprocess.run(command, env=os.environ | {"MSRESEARCH_OUTPUT": str(tmp_path)}, check=True)

    assert prose(tmp_path / "notebooks" / path.name) == prose(path)
    for folder, pattern in ("data", "*"), ("figures", f"{path.name[:2]}_*"):
        names = [
            sorted(each.name for each in (top / folder).glob(pattern)) for top in (tmp_path, ROOT)
        ]
        assert names[0] == names[1]
    registers = [pd.read_csv(top / "data" / "statistics.csv") for top in (tmp_path, ROOT)]
    pd.testing.assert_frame_equal(*registers, rtol=1e-7, atol=0)
