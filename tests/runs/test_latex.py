"""Tables and citations for a paper. Where pdflatex is installed, it is the judge."""

import io
import shutil
import subprocess

import pytest

import msresearch as ms
from msresearch.runs.results._tables import latex_estimate, latex_text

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


def test_a_latex_citation_ends_its_comment():
    assert ms.cite("expert.bbbv.mean", "latex").endswith("\n")


@needs_pdflatex
def test_pdflatex_takes_every_table_and_citation(run, typeset):
    swept = ms.sweep(["easy first_click=safe"], 1, seed=1)
    parts = [
        run.describe().to_latex(caption="95% of Δ_3BV & more", label="tab:a_b"),
        run.describe().to_latex(index=False, caption=("Long", "a [short] one")),
        swept.describe().to_latex(),
        run.describe().to_latex(header=False, bold_rows=True),
        ms.cite(run["Δ3BV"].mean(), "latex"),
        ms.cite("lattice.deduction.pair.density", "latex"),
    ]
    assert "Output written on paper.pdf" in typeset("".join(parts))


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
