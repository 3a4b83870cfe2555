"""The texts that publishing writes: the gallery, the contents, and each notebook's top."""

import re
from typing import Any

import nbformat

from _publishing.markdown import escaped, link
from _publishing.record import Entry

_GALLERY = """# Figures

Each figure is here as a PNG for a slide, with its title and caption, and as a PDF for a paper. The
PDF has lettered panels and no title or caption, so copy those from this page. The CSV holds
[the numbers that the figure draws](../data/README.md#the-figures-numbers), and names the stored run
behind each.

To draw a figure at the width of your own column, give its name and the width in inches. This
command also prints the caption:

```sh
make figure NAME=02_expert_3bv WIDTH=3.4 FILE=expert.pdf
```

Below 6 inches, panels that stand side by side are stacked. This page is written by publishing.
"""
_CONTENTS = """# Notebooks

Each notebook asks one question, and opens with its answer. They are grouped here by subject. To
change one, or to add your own from the [template](template.ipynb), see
[Working in the notebooks](../docs/notebooks.md).

<!-- Publishing writes this page, and would replace any edit. -->
"""
_SUBJECTS = {  # The numbers of each subject's notebooks.
    "A tour": [0],
    "3BV and its distribution": [1, 2, 6, 7, 23],
    "Density, openings and their phase transition": [3, 4, 5],
    "Deduction, and where it stops": [8, 9, 10, 11],
    "Guessing and winning": [12, 13, 14, 15, 22],
    "Other ways of dealing": [18, 19, 20],
    "For players": [16, 17, 21],
}
_OTHER_SUBJECT = "Further studies"
_ABOUT_THE_ANSWER = (
    "*This answer{and_figure} from the published run.{brackets} Running the cells does not change "
    "this part: your own results appear below.*"
)
_INTERVAL = re.compile(r"\d\S* (\w+ )?\[-?\d")  # As in 3.1% [3.0, 3.2].


def gallery(
    entries: dict[str, Entry], runs_of_figure: dict[str, list[str]], tables: set[str]
) -> str:
    """Write the page of figures. `runs_of_figure` holds just those that have a CSV.

    `tables` names the files that lie in data/ itself, and not in data/runs/.
    """
    sections = [_GALLERY]
    for notebook, entry in entries.items():
        for name, caption in entry["figures"].items():
            title, _, note = caption.removeprefix("**").partition(".**")
            links = [f"`{name}`", link(f"notebook {notebook}", f"../notebooks/{notebook}.ipynb")]
            links += [f"[PNG]({name}.png)", f"[PDF]({name}.pdf)"]
            if name in runs_of_figure:
                links.append(f"[CSV]({name}.csv)")
            anchor = f'<div id="{name}"></div>'  # A title may change, but a figure's address stays.
            parts = [anchor, f"## {title}", f"![{title}]({name}.png)", note.strip()]
            parts.append(" · ".join(links))
            if runs := runs_of_figure.get(name):
                paths = {file: file if file in tables else f"runs/{file}" for file in runs}
                items = "\n".join("- " + link(x, f"../data/{path}") for x, path in paths.items())
                parts.append(f"<details><summary>Stored runs</summary>\n\n{items}\n\n</details>")
            sections.append("\n\n".join(filter(None, parts)) + "\n")
    return "\n".join(sections)


def contents(entries: dict[str, Entry]) -> str:
    """Write the page that lists the notebooks' questions, by subject."""
    subject_of = {number: name for name, numbers in _SUBJECTS.items() for number in numbers}
    rows: dict[str, str] = dict.fromkeys([*_SUBJECTS, _OTHER_SUBJECT], "")
    for name, entry in entries.items():
        subject = subject_of.get(int(name[:2]), _OTHER_SUBJECT)
        rows[subject] += f"| {link(name, f'{name}.ipynb')} | {escaped(entry['question'])} |\n"
    return _CONTENTS + "".join(
        f"\n## {subject}\n\n| notebook | question |\n|---|---|\n{text}"
        for subject, text in rows.items()
        if text
    )


def put_answer(notebook: nbformat.NotebookNode, entered: dict[str, Any]) -> None:
    """Write a notebook's answer and main figure below its first cell, in place of earlier ones.

    They form a Markdown cell, which running the notebook cannot erase. The picture is attached to
    it, so that a copy of the notebook shows it too.
    """
    cells = [cell for cell in notebook.cells if "answer" not in cell.metadata.get("tags", ())]
    if "answer" in entered:
        top = nbformat.v4.new_markdown_cell(f"**Answer.**\n{entered['answer']}", id="answer")
        top.metadata = {"editable": False, "tags": ["answer"]}
        if main := entered.get("main"):
            file = f"{main['name']}.png"
            top.source += "\n\n!" + link(main["title"], f"attachment:{file}")
            top.attachments = {file: {"image/png": main["png"]}}
        words = " and this figure come" if main else " comes"
        brackets = " Brackets are 95% intervals." if _INTERVAL.search(entered["answer"]) else ""
        top.source += "\n\n" + _ABOUT_THE_ANSWER.format(and_figure=words, brackets=brackets)
        cells.insert(1 if cells[0].cell_type == "markdown" else 0, top)
    notebook.cells = cells
