"""A Sphinx extension that writes formulas as MathML, which a browser draws with no script."""

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


def _write_formula(writer: HTML5Translator, formula: nodes.Element) -> None:
    is_block = isinstance(formula, nodes.math_block)
    mathml = convert(formula.astext(), display="block" if is_block else "inline")
    writer.body.append(f'<div class="formula">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_formula, None), (_write_formula, None))
