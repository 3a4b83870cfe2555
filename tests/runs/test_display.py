"""What a person sees of a result, at a prompt and in a notebook."""

import re
import subprocess
import sys

import pytest

import msresearch as ms


def top_row(boards):
    return boards[:, 0].sum(axis=1)


def in_words(result):
    """Give the plain display and the HTML one, each as words with single spaces between."""
    texts = repr(result), re.sub("<.*?>", " ", result._repr_html_())
    return [" ".join(text.split()) for text in texts]


COMPLETING = """
import msresearch as ms
from IPython.core.completer import provisionalcompleter

run = ms.sample("easy", 10, seed=1, metrics=["opening_sizes", {"all of it": ms.bbbv}])
with provisionalcompleter():
    for typed in 'run["', "run['op":
        print(sorted(each.text for each in get_ipython().Completer.completions(typed, len(typed))))
"""


def test_tab_offers_the_metrics_of_a_run(tmp_path):
    pytest.importorskip("IPython")
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", COMPLETING]
    printed = subprocess.check_output(command, text=True)
    assert "['all of it', 'opening_sizes']\n['opening_sizes']" in printed


def test_a_distribution_shows_its_source_and_rounds_to_its_intervals():
    # The mean is 2, and the standard error is the root of 0.5 / 10,000, or 0.00707.
    found = ms.Distribution("x", {1: 2500, 2: 5000, 3: 2500}, ensemble="expert", seed=7)
    for text in in_words(found):
        assert "30x16/99, no first-click rule, n = 10,000, seed 7" in text
        assert "mean 2.000 [1.986, 2.014]" in text and "min 1 median 2 [2, 2] max 3" in text


def test_an_exact_distribution_shows_no_intervals():
    for text in in_words(ms.Distribution("x", {1: 1, 2: 1}, exact=True)):
        assert "exact" in text and "mean 1.5 std 0.5" in text and "95%" not in text


def test_few_or_undecided_boards_show_no_false_digits():
    for text in in_words(ms.Distribution("x", {3: 1, 10: 1})):
        assert "std 4.95 [0, inf]" in text
    for text in in_words(ms.Distribution("x", {}, undecided=5)):
        assert "5 undecided" in text and "mean unknown" in text


def test_a_sweep_says_once_what_its_runs_share():
    runs = ms.sweep(["9x9/10 first_click=safe", "9x9/20 first_click=safe"], 1000, seed=7)
    for text in in_words(runs):
        assert [text.count(each) for each in ("first_click=safe", "n = 1,000", "seed 7")] == [1] * 3
        assert f"9x9/20 24.69% bbbv {runs[1]['bbbv'].mean()}" in text


def test_a_sweep_labels_its_rows_with_what_differs():
    for text in in_words(ms.sweep(["9x9/10", "9x9/10 first_click=safe"], [10, 20], seed=7)):
        assert "9x9/10, no first-click rule, n = 10 " in text
        assert "9x9/10, first_click=safe, n = 20 " in text


def test_a_long_sweep_shows_both_ends_and_fits_a_terminal():
    runs = ms.sweep([f"16x16/{mines}" for mines in range(100)], 100, seed=1)
    lines = repr(runs).splitlines()
    assert len(lines) < 40 and max(map(len, lines)) <= 80
    assert all("16x16/0 " in text and "16x16/99 " in text for text in in_words(runs))


def test_a_sweep_of_only_tallies_names_them():
    runs = ms.sweep(["easy"], 10, seed=1, metrics="opening_sizes")
    assert all(text.endswith("tally opening_sizes") for text in in_words(runs))


def test_the_name_of_a_metric_stays_text_in_html():
    runs = ms.sweep(["easy"], 10, seed=1, metrics={"<b>$x$": top_row})
    for result in runs, runs[0], runs[0]["<b>$x$"]:
        text = result._repr_html_()
        assert "&lt;b&gt;$x$" in text and "<b>" not in text and "mathjax_ignore" in text
