"""What progress bars show in a real kernel, and what they leave in the saved notebook."""

import os

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")

SETUP = """
import time
import msresearch as ms

def slow(boards):
    time.sleep(0.6)
    return boards[:, 0, 0]

def failing(boards):
    return slow(boards) if len(boards) == 4 else 1 / 0

ms.sample("easy", 20, seed=1, progress=False)
"""
CELLS = {
    "setup": SETUP,
    "short": "run = ms.sample('easy', 20, seed=1)",
    "slow": "for n in 4, 20: print(n); ms.sample('easy', n, seed=1, metrics={'x': slow}, n_jobs=1)",
    "failing": "run = ms.sample('easy', 20, seed=1, metrics={'x': failing}, n_jobs=1)",
    "asked": "run = ms.sample('easy', 20, seed=1, progress=True)",
}


@pytest.fixture(scope="module")
def outputs():
    """Give each cell's saved outputs, and under "live" all text that was displayed on the way."""
    live = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *place):
            live.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, *place)

    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    Client(notebook, allow_errors=True).execute(env=os.environ | {"MSRESEARCH_PROGRESS": "1"})
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    return dict(zip(CELLS, (cell.outputs for cell in notebook.cells), strict=True), live=live)


def test_a_short_run_shows_nothing(outputs):
    assert outputs["short"] == []


def test_slow_runs_share_one_line_of_a_cell_and_leave_it_empty(outputs):
    assert any("4.00/20.0" in text for text in outputs["live"])
    first, bar, second = outputs["slow"]
    assert (first.text, bar.data, second.text) == ("4\n", {"text/plain": ""}, "20\n")


def test_an_error_removes_the_bar_too(outputs):
    bar, error = outputs["failing"]
    assert bar.data == {"text/plain": ""} and error.ename == "ZeroDivisionError"


def test_a_bar_that_was_asked_for_stays_as_one_line_of_plain_text(outputs):
    (bar,) = outputs["asked"]
    assert list(bar.data) == ["text/plain"]
    assert bar.data["text/plain"].startswith("100%") and bar.data["text/plain"].isprintable()
