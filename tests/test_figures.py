import importlib
import itertools
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text

ROOT = Path(__file__).parent.parent
NAMES = sorted(path.stem for path in (ROOT / "figures").glob("*.png"))


def run(*arguments):
    command = [sys.executable, ROOT / "notebooks" / "figure.py", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8")


def texts_drawn(fig, monkeypatch):
    """Give each text that reaches the page, with its size and its box."""
    found, draw = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text().strip():
            found[text] = text.get_text(), text.get_size(), text.get_window_extent(renderer)
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        fig.canvas.draw()
    return list(found.values())


def test_the_list_and_the_gallery_hold_every_figure():
    assert sorted(run().stdout.split()) == NAMES
    gallery = (ROOT / "figures" / "README.md").read_text(encoding="utf-8")
    assert all(f"({name}.png)" in gallery for name in NAMES)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["02_expert"], "02_expert_3bv"),
        (["02_expert_3bv", "-o", "figure.doc"], ".svg, .pdf, .png"),
        (["02_expert_3bv", "--width", "nan"], "--width must be"),
    ],
)
def test_a_bad_request_names_its_cause(arguments, words):
    done = run(*arguments)
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.record
def test_a_figure_for_a_paper_has_its_width_letters_and_caption(tmp_path):
    done = run("02_expert_3bv", "--width", 3.4, "-o", tmp_path / "expert.svg")
    drawing = (tmp_path / "expert.svg").read_text(encoding="utf-8")
    assert "seed 2026" in done.stdout and "seed 2026" not in drawing
    assert 'width="244.8pt"' in drawing and ">(b)<" in drawing


@pytest.mark.record
@pytest.mark.parametrize("name", NAMES)
def test_text_is_large_enough_and_neither_clipped_nor_overprinted(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "notebooks")
    fig, _ = importlib.import_module("figure").draw(name, 7)
    if fig.axes[0].get_subplotspec().get_topmost_subplotspec().get_gridspec().ncols == 1:
        fig, _ = importlib.import_module("figure").draw(name, 3.4)
    texts, page = texts_drawn(fig, monkeypatch), fig.bbox.padded(1)
    plt.close("all")
    assert texts and [text for text, size, _ in texts if size < 7] == []
    assert [text for text, _, box in texts if page.count_contains(box.corners()) < 4] == []
    pairs = itertools.combinations(texts, 2)
    assert [(a[0], b[0]) for a, b in pairs if a[2].padded(-1.5).overlaps(b[2].padded(-1.5))] == []
