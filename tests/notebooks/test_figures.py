"""The published figures: their files, their CSVs, and how they print in a paper."""

import copy
import importlib
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn
from legibility import faults_of_text
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.container import BarContainer
from notebook_tools import ROOT, code_cells, edit
from PIL import Image
from scipy.spatial import KDTree

import msresearch.study
from _publishing import drafting, paper, tracing

FIGURES = ROOT / "figures"
NAMES = sorted(path.stem for path in FIGURES.glob("*.png"))
ENTRIES = json.loads((ROOT / "notebooks/_publishing/published.json").read_text(encoding="utf-8"))


def run(*arguments, top=ROOT):
    command = [sys.executable, "-m", "_publishing.figure", *map(str, arguments)]
    return subprocess.run(
        command, cwd=top / "notebooks", capture_output=True, text=True, encoding="utf-8"
    )


def heights_drawn(ax):
    """Read off a panel every value that it shows, and every end of an interval."""
    values = [line.get_xydata()[:, 1] for line in ax.lines if line.get_transform() == ax.transData]
    values += [each.datavalues for each in ax.containers if isinstance(each, BarContainer)]
    is_level = any(getattr(each, "orientation", "") == "horizontal" for each in ax.containers)
    ends = [[]]
    for each in ax.collections:
        if isinstance(each, QuadMesh):
            values.append(np.ma.compressed(each.get_array()))
        elif isinstance(each, PathCollection) and ax.get_ylabel():  # Not the rings on a board.
            values.append(np.asarray(each.get_offsets())[:, 1])
        elif isinstance(each, LineCollection | PolyCollection):
            ends += [path.vertices[:, 0 if is_level else 1] for path in each.get_paths()]
    values, ends = (np.concatenate([[], *parts]).astype(float) for parts in (values, ends))
    return values[np.isfinite(values)], ends[np.isfinite(ends)]


def are_among(wanted, found):
    if not len(wanted) or not len(found):
        return not len(wanted)
    gaps, _ = KDTree(np.reshape(found, (-1, 1))).query(np.reshape(wanted, (-1, 1)))
    return bool(
        (gaps <= 1e-5 * np.abs(wanted) + 1e-7 * np.abs(found).max() * (min(found) < 0)).all()
    )


def check_csv(fig, name):
    """Hold a figure's CSV to what matplotlib was given to draw, panel by panel."""
    panels = [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]
    if not (FIGURES / f"{name}.csv").exists():
        assert not any(ax.get_xlabel() or ax.get_ylabel() for ax in panels), name
        return
    table = pd.read_csv(FIGURES / f"{name}.csv")
    numbers = table.panel.astype(str).str.extract(r"(\d+)")[0].astype(int)
    for number, ax in enumerate(panels, 1):
        rows, (values, ends) = table[numbers == number], heights_drawn(ax)
        assert np.sort(rows.y) == pytest.approx(np.sort(values), rel=1e-5, abs=1e-7), name
        assert are_among(rows.y.to_numpy(), values), name
        intervals = rows[["low", "high"]].to_numpy().ravel()
        assert are_among(intervals[np.isfinite(intervals)], ends), name
        for line in ax.lines:
            if line.get_transform() == ax.transData:
                x, y = line.get_xydata().T
                assert are_among(x[np.isfinite(y)], rows.x.to_numpy(float)), name


def test_the_list_and_the_gallery_hold_every_figure():
    assert sorted(run().stdout.split()) == NAMES
    gallery = (FIGURES / "README.md").read_text(encoding="utf-8")
    links = set(re.findall(r"\]\(([^)#]+)", gallery))
    assert all((FIGURES / each).exists() for each in links)
    assert {path.name for path in FIGURES.iterdir()} - links == {"README.md"}


@pytest.mark.parametrize("name", NAMES)
def test_a_png_is_sharp_enough_for_a_slide(name):
    assert plt.imread(FIGURES / f"{name}.png").shape[1] >= 1600


def test_a_caption_speaks_of_intervals_just_if_its_figure_has_them():
    captions = {name: text for each in ENTRIES.values() for name, text in each["figures"].items()}
    tables = {path.stem: pd.read_csv(path) for path in FIGURES.glob("*.csv")}
    assert all(" ".join(each) == "panel series x y low high data" for each in tables.values())
    with_intervals = {name for name, each in tables.items() if (each.low < each.high).any()}
    assert with_intervals == {name for name, text in captions.items() if "95% intervals" in text}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["02_expert"], "02_expert_3bv"),
        (["03_percolation"], "nearest are 04_percolation"),
        (["02_expert_3bv", "-o", "figure.doc"], ".svg, .pdf, .png"),
        (["02_expert_3bv", "--width", "nan"], "--width must be"),
    ],
)
def test_a_bad_request_names_its_cause(arguments, words):
    done = run(*arguments)
    assert done.returncode == 2 and words in done.stderr


@pytest.fixture
def draw(monkeypatch):
    """Run the command here, with a function in place of the notebook."""
    command = importlib.import_module("_publishing.figure")

    def draw_to(file, notebook):
        monkeypatch.setattr(command, "draw", notebook)
        monkeypatch.setattr(sys, "argv", ["figure", "02_expert_3bv", "-o", str(file)])
        command.main()

    return draw_to


def test_a_caption_is_printed_on_a_console_that_lacks_its_letters(draw, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    draw(tmp_path / "a.PDF", lambda *_: (b"%PDF", "10⁹ boards"))
    assert b" boards" in sys.stdout.buffer.getvalue()
    assert (tmp_path / "a.PDF").read_bytes() == b"%PDF"


@pytest.mark.record
def test_a_drawing_that_fails_leaves_the_file_that_was_there(clone):
    edit(clone, "16_chording.ipynb", 1, lambda source: f"{source}\n1 / 0")
    (clone / "a.pdf").write_text("old")
    done = run("16_zini", "-o", clone / "a.pdf", top=clone)
    assert "ZeroDivisionError" in done.stderr and (clone / "a.pdf").read_text() == "old"


@pytest.mark.record
def test_a_figure_for_a_paper_has_its_width_letters_and_caption(tmp_path):
    done = run("02_expert_3bv", "--width", 3.4, "-o", tmp_path / "expert.svg")
    drawing = (tmp_path / "expert.svg").read_text(encoding="utf-8")
    assert "seed 2026" in done.stdout and "seed 2026" not in drawing
    assert 'width="244.8pt"' in drawing and ">(b)<" in drawing


@pytest.mark.record
@pytest.mark.parametrize("notebook", ENTRIES)
def test_at_its_own_width_and_in_a_narrow_column_each_figure_is_legible_and_draws_its_csv(
    notebook, monkeypatch, tmp_path
):
    faults = {}

    def inspect(study, fig, name, title, **options):
        faults[name] = []
        for each, width in (copy.deepcopy(fig), fig.get_figwidth()), (fig, 3.4):
            paper.lay_out(each, width)
            check_csv(each, name)
            faults[name] += faults_of_text(each)
            plt.close(each)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(msresearch.study.Study, "show", inspect)
    with plt.rc_context():
        variables = {"__name__": "__main__", "display": print}
        for cell in code_cells(ROOT / "notebooks" / f"{notebook}.ipynb"):
            exec(cell.source, variables)
            plt.close("all")  # As Jupyter does after each cell.
    assert faults == {name: [] for name in ENTRIES[notebook]["figures"]}


def test_the_pdf_is_the_same_whatever_the_title_and_caption_and_the_png_notes_their_heights(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(drafting.DraftStudy, "entries", tmp_path / "97_x.json", raising=False)
    study = drafting.DraftStudy({})
    for name, caption in ("97_a", ""), ("97_b", "A long caption. " * 20):
        fig, _ = plt.subplots(1, 2, figsize=(6, 3), layout="constrained")
        study.show(fig, name, f"Title {name}", caption=caption)
    first, second = (tmp_path / "figures" / name for name in ("97_a", "97_b"))
    pdf = first.with_suffix(".pdf").read_bytes()
    assert pdf == second.with_suffix(".pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"/CreationDate" not in pdf

    for path in first, second:
        with Image.open(path.with_suffix(".png")) as png:
            panels = png.height - int(png.info["Title height"]) - int(png.info["Caption height"])
            assert panels == pytest.approx(png.width / 2, abs=3)


def test_a_chart_by_seaborn_is_traced_and_its_labels_stay_text():
    fig, axes = plt.subplots(1, 3)
    table = pd.DataFrame({"a": [1, 2], "b": [3.5, -4], "kind": ["=1+1", "other"]})
    seaborn.lineplot(table, x="a", y="b", hue="kind", ax=axes[0])
    seaborn.scatterplot(table, x="b", y="a", hue="kind", ax=axes[1])
    seaborn.barplot(table, x="kind", y="b", errorbar=None, ax=axes[2])
    assert tracing.as_csv(tracing.numbers_of(fig, [Path("run.csv")])).splitlines()[1:] == [
        "1: b,'=1+1,1,3.5,,,run.csv",
        "1: b,other,2,-4,,,run.csv",
        "2: a,'=1+1,3.5,1,,,run.csv",
        "2: a,other,-4,2,,,run.csv",
        "3: b,series 1,'=1+1,3.5,,,run.csv",
        "3: b,series 1,other,-4,,,run.csv",
    ]


@pytest.mark.parametrize("layout", ["constrained", None])
def test_a_narrow_column_stacks_plain_panels_but_leaves_twin_axes_together(layout):
    fig, (left, right) = plt.subplots(1, 2, sharey=True, layout=layout)
    left.set_ylabel("height")
    paper.lay_out(fig, 3.4)
    assert left.get_position().y0 > right.get_position().y1 and right.get_ylabel() == "height"
    assert right.get_yticklabels() and fig.get_figwidth() == 3.4

    fig, (left, right) = plt.subplots(1, 2, layout=layout)
    twin = left.twinx()
    paper.lay_out(fig, 3.4)
    assert twin.get_position().bounds == left.get_position().bounds
