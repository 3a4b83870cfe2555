"""The notebooks as they are saved, and as they run under other parameters."""

import json
import re
import subprocess
import sys

import nbformat
import pytest
from notebook_tools import (
    NOTEBOOKS,
    ROOT,
    code_cells,
    edit,
    execute,
    markdown_of,
    outputs_of,
    record_in,
)

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
WIDGET = "application/vnd.jupyter.widget-view+json"

# Another seed, a hundredth of the effort, and a level that no notebook knows in place of the last.
OTHER_PARAMETERS = """
SEED, EFFORT = 7, 0.01
if "LEVELS" in globals():
    LEVELS = [*LEVELS[:-1], "7x6/6"]
if "LEVEL" in globals():
    LEVEL = "12x10/18"
if isinstance(globals().get("LOGICS"), dict):
    LOGICS = {"single": LOGICS["single"]}
if isinstance(globals().get("LOGICS"), list):
    LOGICS = LOGICS[:1]
"""
# A figure otherwise shows its title and its caption only as pixels.
PRINT_TITLES = """
from msresearch.study import _figures
_figures.add_texts = lambda _, title, caption: print(f"{title}. {caption}")
"""


@each_notebook
def test_a_notebook_is_saved_in_order_and_without_warnings(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = outputs_of(path)
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs)


@each_notebook
def test_a_notebook_opens_with_its_answer_its_main_figure_and_its_parameters(path):
    _, top, parameters, *_ = nbformat.read(path, 4).cells
    answer, picture, note = top.source.rsplit("\n\n", 2)
    assert top.cell_type == "markdown" and "published run" in note
    assert answer.startswith("**Answer.**") and answer in markdown_of(path)
    (file,) = top.attachments
    assert picture.endswith(f"(attachment:{file})") and (ROOT / "figures" / file).exists()
    assert "parameters" in parameters.metadata.tags
    assert {"SEED", "EFFORT"} <= set(re.findall(r"(?m)^(\w+) =", parameters.source))


@each_notebook
def test_a_notebooks_links_lead_somewhere(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    targets = re.findall(r"\]\((?!http|attachment:)([^)#]+)", "\n".join(texts + markdown_of(path)))
    assert targets and [each for each in targets if not (path.parent / each).exists()] == []


@each_notebook
def test_a_link_to_a_section_spells_its_heading_as_jupyterlab_needs(path):
    texts = [cell.source for cell in nbformat.read(path, 4).cells] + markdown_of(path)
    for file, anchor in re.findall(r"\]\((\.\./[\w/]+\.md)#([^)]+)", "\n".join(texts)):
        headings = re.findall(r"(?m)^#+ (.+)", (path.parent / file).read_text(encoding="utf-8"))
        assert anchor in [heading.replace(" ", "-") for heading in headings]


@pytest.mark.record
@each_notebook
def test_a_notebook_runs_under_other_parameters_and_changes_nothing(clone, path):
    edit(clone, path.name, 0, lambda source: source + OTHER_PARAMETERS)
    edit(clone, path.name, 1, lambda source: f"{source}\n{PRINT_TITLES}")
    before, done = record_in(clone), execute(clone, path.name)
    assert done.returncode == 0, done.stderr
    assert record_in(clone) == before

    outputs = outputs_of(clone / "build" / "notebooks" / path.name)
    texts = [o.get("text") or o.data.get("text/markdown") or o.data["text/plain"] for o in outputs]
    shown = " ".join(" ".join(texts).split())
    assert not re.search(r"\b(nan|NaN|None)\b", shown)
    assert "seed 2026" not in shown or path == NOTEBOOKS[0]  # That one quotes a shipped run.
    assert not any(o.get("name") == "stderr" or WIDGET in o.get("data", {}) for o in outputs)


def test_an_install_exposes_no_module_of_the_notebooks(tmp_path):
    code = "import importlib.util as u; print(*filter(u.find_spec, ['execute', '_publishing']))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b""


@pytest.mark.record
def test_papermill_works_as_the_manual_says(tmp_path):
    manual = (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"(?m)^papermill (.*)", manual)
    command = command.replace("notebooks/", f"{ROOT}/notebooks/")
    subprocess.run(f"{sys.executable} -m papermill {command}", shell=True, cwd=tmp_path, check=True)
    assert "Of 10⁷ Expert boards" in markdown_of(tmp_path / "out.ipynb")[-1]
