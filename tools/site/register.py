"""A Sphinx extension with the directives `register` and `software-citation`.

The first sets out every registered number as a section whose anchor is exactly its id. Its texts
enter as text, never as markup.
"""

import re

import pandas as pd
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import msresearch as ms
import sources
from msresearch.runs._text import rounded, typeset
from msresearch.study.words import one_in

_SHARE = re.compile(r"The (share|chance) (?!.*\b(less|minus) that)")  # But no difference of two.
_SMALL = 0.1


class Register(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        table, groups = ms.statistics(), []
        for name, entry in sources.published().items():
            rows = table[table.notebook == f"{name}.ipynb"]
            if len(rows):
                group = _section(f"notebook-{name}", entry["question"])
                group += [_row(id, row) for id, row in rows.iterrows()]
                groups.append(group)
        return groups


class SoftwareCitation(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        sentence = _folded("Cite the software as a sentence", ms.cite())
        return sentence + _folded("Cite the software as BibTeX", ms.cite(style="bibtex"))


def value_of(row: pd.Series) -> str:
    """Write a row's value, rounded to its interval."""
    return typeset(rounded(row.value, row.low, row.high)[0])


def interval_of(row: pd.Series) -> str:
    """Write a row's interval with its kind, or say that the value is exact."""
    _, low, high = map(typeset, rounded(row.value, row.low, row.high))
    return f"{row['interval']} {low} to {high}" if row["interval"] else "exact"


def one_in_of(row: pd.Series) -> str:
    """Write a small share as "about one in 3 trillion". Any other number gives an empty text."""
    if not (_SHARE.match(row.description) and 0 < row.value < _SMALL):
        return ""
    return f"about {one_in(ms.Estimate(row.value, row.value, row.value))}"


def _section(anchor: str, title: str) -> nodes.section:
    return nodes.section("", nodes.title(text=title), ids=[anchor])


def _row(id: str, row: pd.Series) -> nodes.section:
    notebook = row.notebook.removesuffix(".ipynb")
    files = [_link(file, f"data/runs/{file}") for file in row.data.split(";") if file]
    facts = {
        "value": [nodes.strong(text=value_of(row)), one_in_of(row)],
        "precision": [interval_of(row)],
        "method": [row.basis],
        "notebook": [_link(notebook, f"notebooks/{notebook}.html")],
        "data": files or ["none: it comes from a formula or a table in the notebook"],
    }
    section = _section(id, id)
    section["classes"] += ["statistic", "no-search"]  # search.py lists the rows instead of Sphinx.
    section += nodes.paragraph(text=f"{row.description.rstrip(',')}.")
    section += nodes.definition_list("", *(_fact(*fact) for fact in facts.items()))
    section += _folded("Cite as a sentence", ms.cite(id))
    section += _folded("Cite as BibTeX", ms.cite(id, "bibtex"))
    if row.code:
        section += _folded("Code that computes it again", ms.cite(id, "code"))
    return section


def _link(text: str, address: str) -> nodes.reference:
    return nodes.reference(text=text, refuri=address)


def _fact(name: str, lines: list[str | nodes.Node]) -> nodes.definition_list_item:
    parts = (nodes.Text(line) if isinstance(line, str) else line for line in lines if line)
    definition = nodes.definition("", *(nodes.paragraph("", "", part) for part in parts))
    return nodes.definition_list_item("", nodes.term(text=name), definition)


def _folded(label: str, citation: str) -> list[nodes.Node]:
    """Put a citation in a block that opens on a click. Each such block gets a button to copy it."""
    return [
        nodes.raw("", f'<details class="citation"><summary>{label}</summary>', format="html"),
        nodes.literal_block(citation, citation, language="none"),
        nodes.raw("", "</details>", format="html"),
    ]


def setup(app: Sphinx) -> None:
    app.add_directive("register", Register)
    app.add_directive("software-citation", SoftwareCitation)
