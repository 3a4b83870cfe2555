"""Tables and citations for a paper. Where pdflatex is installed, it is the judge."""

import io
import shutil
import subprocess

import pandas as pd
import pytest

import msresearch as ms
from msresearch.runs.results._latex import latex_estimate, latex_text

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.fixture(scope="module")
def run():
    metrics = {r"50% & $\x_": "bbbv", "Δ3BV": "isolated", "開き": "openings"}
    return ms.sample("expert", 10**4, seed=1, metrics=metrics)


@pytest.fixture
def typeset(tmp_path):
    """Run pdflatex on the body of a document, and give its log."""

    def run_pdflatex(body):
        document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
        (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60)
        return done.stdout.decode(errors="replace")

    return run_pdflatex


def test_a_table_is_rounded_to_its_uncertainty_and_keeps_text_as_text(run):
    mean, text = run[run.metrics[0]].mean(), run.describe().to_latex()
    assert rf"${mean.value:.2f} \pm {mean.high - mean.value:.2f}$" in text
    assert r"50\% \& \$\textbackslash{}x\_" in text


@pytest.mark.parametrize(
    ("caption", "written"),
    [
        ("95% of first_click & co", r"\caption{95\% of first\_click \& co}"),
        ("Costs $5, or $6", r"\caption{Costs \$5, or \$6}"),
        (r"From C:\input{a}", r"\caption{From C:\textbackslash{}input\{a\}}"),
        (("The long one", "Short"), r"\caption[Short]{The long one}"),
    ],
)
def test_a_caption_is_text(run, caption, written):
    assert written in run.describe().to_latex(caption=caption)


def test_a_header_and_a_formatted_cell_are_text(run):
    options = {"columns": ["mean"], "header": ["$5 or $6"], "float_format": "$%.0f$"}
    text = run.describe().to_latex(**options)
    assert r"\$5 or \$6" in text and rf"\${run[run.metrics[0]].mean().value:.0f}\$" in text


def test_a_caption_is_latex_when_nothing_is_escaped(run):
    caption = r"Means at $p_c$, from \cite{a_b}"
    assert caption in run.describe().to_latex(caption=caption, escape=False)


def test_no_caption_gives_a_bare_table(run):
    assert run.describe().to_latex(caption=None, label=None) == run.describe().to_latex()


def test_a_table_is_written_to_a_buffer_or_a_file(run, tmp_path):
    table, buffer = run.describe(), io.StringIO()
    assert table.to_latex(buffer) is None and table.to_latex(tmp_path / "t.tex") is None
    assert buffer.getvalue() == (tmp_path / "t.tex").read_text("utf-8") == table.to_latex()


@pytest.mark.parametrize(
    "options",
    [{"index": False}, {"columns": ["mean"]}, {"bold_rows": True}, {"position": "h"}],
    ids=str,
)
def test_the_options_of_pandas_keep_the_rounding_and_the_source(run, options):
    text = run.describe().to_latex(**options)
    assert r" \pm 0.38$" in text and "seed 1" in text
    assert ("3BV" in text) == options.get("index", True)


def cells_of(latex):
    """Give the rows of a table that lie below its titles, as lists of cells."""
    rows = latex.split("\\hline\n")[2].splitlines()
    return [row.removeprefix("{}").removesuffix(" \\\\").split(" & ") for row in rows]


def test_any_table_of_estimates_is_rounded_and_says_what_it_rests_on(run):
    share, exact = ms.Estimate(0.123456, 0.11, 0.137), ms.Estimate(0.5, 0.5, 0.5, method="exact")
    table = pd.DataFrame({"a": [share, exact], "b": [None, "x_y"], "c": [1 / 3, 1e-9], "n": [7, 8]})
    assert cells_of(ms.to_latex(table, index=False)) == [
        [r"${0.123}^{+0.014}_{-0.013}$", "--", "$0.333333$", "$7$"],
        ["$0.5$", r"x\_y", r"$1 \times 10^{-9}$", "$8$"],
    ]
    of_one_run = pd.Series({name: run[name].mean() for name in run})
    assert "from 10,000 sampled boards (" in ms.to_latex(of_one_run)


def test_only_a_table_with_intervals_has_a_note_on_them(run):
    assert "95" in run.describe()[["mean"]].to_latex().partition("footnotesize")[2]
    for table in run.describe()[["median"]], pd.DataFrame({"x": [1.5]}):
        assert "interval" not in ms.to_latex(table)


def test_an_error_range_is_told_from_a_95_percent_interval(run):
    predicted, sampled = ms.predict("expert").mean(), run["Δ3BV"].mean()
    assert r"95\%" not in ms.to_latex(pd.Series([predicted]))
    cells = cells_of(ms.to_latex(pd.Series([predicted, sampled]), index=False))
    assert [r"\dag" in cell for (cell,) in cells] == [True, False]


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table[["mean", "sd"]],
        lambda table: table[["mean", "sd"]].rename(columns={"mean": "Mean", "sd": "mean"}),
        lambda table: table[["mean", "sd"]].set_axis(["a", "b"], axis=1).set_axis(list("xyz")),
        lambda table: table.drop(columns=["low", "sd_high"]).loc[:, :"sd_low"],
        lambda table: pd.concat([table[:1], table[1:]]).loc[:, :"sd_high"],
    ],
)
def test_a_description_keeps_its_intervals_when_it_is_cut_or_renamed(run, change):
    estimates = pd.DataFrame([[run[name].mean(), run[name].std()] for name in run])
    expected = cells_of(ms.to_latex(estimates, index=False))
    assert cells_of(change(run.describe()).to_latex(index=False)) == expected


def test_a_changed_number_loses_its_old_interval(run):
    table = run.describe()
    assert r"\pm" not in (2 * table[["mean"]]).to_latex()
    assert r"\pm 0.76$" in (2 * table[["mean", "low", "high"]]).to_latex()


def test_a_rounded_description_gets_no_false_margins(run):
    cells = cells_of(run.describe().round(1).to_latex(index=False))
    assert cells[0][:3] == ["$173.7$", "$173.3$", "$174.1$"]


def test_a_few_levels_are_each_named_in_the_note():
    note = ms.sweep(["easy", "expert"], 10, seed=1).describe().to_latex()
    assert "9 cells with 10 mines or 30" in note


def test_equal_numbers_keep_their_own_intervals_under_new_names():
    levels = ["5x5/0", "6x6/0", "9x9/10"]
    table = ms.sweep(levels, [10, 1000, 1000], seed=1, metrics="spans").describe()
    assert table["mean"].tolist()[:2] == table["high"].tolist()[:2] == [1, 1]
    first, second, _ = cells_of(table[["mean"]].rename(columns=str.title).to_latex(index=False))
    assert "-0.31" in first[0] and "-0.0037" in second[0]


def test_what_is_no_table_is_refused_in_words(run):
    with pytest.raises(TypeError, match="describe"):
        ms.to_latex(run)


@needs_pdflatex
def test_pdflatex_takes_every_table_and_citation(run, typeset):
    swept = ms.sweep(["easy first_click=safe"], 1, seed=1)
    parts = [
        run.describe().to_latex(caption="95% of Δ_3BV & more", label="tab:a_b"),
        run.describe().to_latex(index=False, caption=("Long", "a [short] one")),
        swept.describe().to_latex(),
        swept.describe().to_latex(caption=r"Means $\mu$", escape=False),
        run.describe().to_latex(header=False, bold_rows=True),
        ms.cite(run["Δ3BV"].mean(), "latex"),
        ms.to_latex(pd.DataFrame({"[a]": [ms.predict("expert").mean(), run["Δ3BV"].median()]})),
    ]
    assert "Output written on paper.pdf" in typeset("".join(parts))


@needs_pdflatex
def test_the_latex_and_bibtex_of_every_id_compile(run, typeset, tmp_path):
    cited = [None, run["Δ3BV"].mean(), run, *ms.statistics().index]
    entries = "\n".join(ms.cite(each, "bibtex") for each in cited)
    (tmp_path / "all.bib").write_text(entries, encoding="ascii")
    body = "\n\n".join(ms.cite(each, "latex") for each in cited)
    body += r"\bibliographystyle{plain}\bibliography{all}"
    typeset(body)
    bibtex = subprocess.run(["bibtex", "paper"], cwd=tmp_path, capture_output=True, timeout=60)
    assert bibtex.returncode == 0 and b"Warning" not in bibtex.stdout
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == len(cited)
    typeset(body)
    log = typeset(body)
    assert "Output written on paper.pdf" in log and "undefined" not in log


@needs_pdflatex
def test_no_character_needs_a_package(typeset):
    text = "\n\n".join(latex_text(chr(number)) for number in range(0x2300))
    assert "Output written on paper.pdf" in typeset(text)


def test_the_lower_end_of_a_rare_share_does_not_read_as_zero():
    # One hit in a million has an exact interval from 2.5e-8.
    assert r"2.5 \times 10^{-8}" in latex_estimate(1e-6, 2.53e-8, 5.57e-6)


def test_a_table_may_be_long_and_have_decimal_commas(run):
    text = run.describe().to_latex(longtable=True, decimal=",")
    assert text.startswith(r"\begin{longtable}") and r" \pm 0{,}38$" in text
