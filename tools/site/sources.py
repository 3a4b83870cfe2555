"""Gather the project's texts in one folder for Sphinx, laid out as the site will be.

The pages of docs/ go to the top, and a folder's README becomes its index. Links are written to work
in the repository, so each is pointed at its target's new place.
"""

import json
import posixpath
import re
import shutil
from pathlib import Path

import nbformat

from msresearch.runs._text import typeset

ROOT = Path(__file__).resolve().parents[2]

_DOWNLOADS = ["data/**/*.csv", "data/**/*.json", "figures/*.png", "figures/*.pdf", "figures/*.csv"]
_PAGES = ["*.md", "docs/*.md", "data/README.md", "figures/README.md", "notebooks/README.md"]

_LINK = re.compile(r"(?<=\]\()[^)#:\s]+(?=[#)])")  # Its file. One with a : is on another host.
# Jupyter keeps capitals and commas in an anchor.
_HEADING_LINK = re.compile(r"(?:(?<=\]\(#)|(?<=\.md#))[^)\s]+(?=\))")
_CITED = re.compile(
    r"(-?\d[\d,]*\.?\d*(?:e-?\d+)?(?:%| million| trillion)?)<!--([\w.-]+)(:\w+)?-->"
)
_PRESENTS = re.compile(r"\Asay\(|^study\.show\(", re.MULTILINE)
_ABOUT_RUNNING = re.compile(r" Running the cells does not change this part[^*]*")
_SAVED_COPY = (
    "*This page is the notebook `{path}`, as it was published. To change it and run it, "
    "[install the project](../start.md).*"
)
_LONGEST_SHOWN = 15  # Lines of code.
_OPENING_CELLS = 2  # A notebook's parameters and imports.


def gather_pages(folder: Path) -> None:
    """Write every page's source, and the files that pages show or offer."""
    questions = {name: entry["question"] for name, entry in published().items()}
    questions["template"] = "A template for your own study"
    for path in _files(_PAGES):
        text = _for_the_site((ROOT / path).read_text(encoding="utf-8"), path, folder)
        if path == "notebooks/README.md":
            text += _contents(questions)
        _target(folder, path).write_text(text, encoding="utf-8")
    for name in questions:
        path = f"notebooks/{name}.ipynb"
        nbformat.write(_notebook(path, folder), _target(folder, path))
    copy_downloads(folder)


def copy_downloads(folder: Path) -> None:
    """Copy the data and the figures, which keep their names on the site."""
    for path in _files(_DOWNLOADS):
        shutil.copyfile(ROOT / path, _target(folder, path))


def published() -> dict[str, dict]:
    """Read what publishing has noted of each notebook."""
    return json.loads((ROOT / "notebooks/_publishing/published.json").read_text(encoding="utf-8"))


def _files(patterns: list[str]) -> list[str]:
    return [path.relative_to(ROOT).as_posix() for each in patterns for path in ROOT.glob(each)]


def _place_of(path: str) -> str:
    """Give a file's path on the site, from its path in the repository."""
    if path == "README.md":
        return "start.md"
    return path.removeprefix("docs/").replace("README.md", "index.md")


def _target(folder: Path, path: str) -> Path:
    target = folder / _place_of(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def _for_the_site(text: str, path: str, folder: Path) -> str:
    """Move the links of some Markdown, and link each cited number to its row of the register."""
    here = posixpath.dirname(_place_of(path)) or "."

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link[0]))
        if not (ROOT / target).is_file():
            return link[0]  # It is code and no link, or else Sphinx will report it.
        if not target.endswith((".md", ".ipynb")):
            shutil.copyfile(ROOT / target, _target(folder, target))
        return posixpath.relpath(_place_of(target), here)

    def cited(number: re.Match[str]) -> str:
        register = posixpath.relpath("register.html", here)
        shown = typeset(number[1]) if re.search(r"e-?\d+$", number[1]) else number[1]
        return f'<a class="cited" href="{register}#{number[2]}" title="{number[2]}">{shown}</a>'

    text = _HEADING_LINK.sub(lambda link: re.sub(r"[^\w-]", "", link[0].lower()), text)
    pieces = re.split(r"(`+[^`]*`+)", _LINK.sub(moved, text))  # A number in code stays as it is.
    pieces[::2] = [_CITED.sub(cited, prose) for prose in pieces[::2]]
    return "".join(pieces)


def _notebook(path: str, folder: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(ROOT / path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.pop("attachments", None)  # The main figure, which Sphinx takes from its file.
            source = cell.source.replace("](attachment:", "](../figures/")
            source = _ABOUT_RUNNING.sub("", source)
            cell.source = _for_the_site(source, path, folder)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = _for_the_site(data["text/markdown"], path, folder)
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    _fold_code(code_cells)
    for cell in code_cells:
        _use_published_figures(cell)
    notebook.cells.append(nbformat.v4.new_markdown_cell(_SAVED_COPY.format(path=path)))
    nbformat.validate(notebook)
    return notebook


def _fold_code(cells: list[nbformat.NotebookNode]) -> None:
    """Fold the code that sets the notebook up, is long, or only draws or writes prose."""
    for number, cell in enumerate(cells):
        is_long = len(cell.source.splitlines()) > _LONGEST_SHOWN
        if number < _OPENING_CELLS or is_long or _PRESENTS.search(cell.source):
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "hide-input"})
    cells[0].metadata["mystnb"] = {
        "code_prompt_show": "Show the parameters",
        "code_prompt_hide": "Hide the parameters",
    }


def _use_published_figures(cell: nbformat.NotebookNode) -> None:
    """Put each figure's file in the place of its picture, which has too few pixels to enlarge."""
    cell.metadata.setdefault("mystnb", {})["image"] = {"alt": "What the code above draws"}
    picture = None
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            picture = output
        elif name := re.match(r"<small>Figure `(.+?)`", data.get("text/markdown", "")):
            picture.data = {"text/markdown": f"![](../figures/{name[1]}.png)"}


def _contents(questions: dict[str, str]) -> str:
    """List the notebooks for the side bar, each with the number by which the prose names it."""
    lines = []
    for name, question in questions.items():
        number = name.partition("_")[0]
        title = f"{number}. {question}" if number.isdigit() else question
        lines.append(f"{title} <{name}>\n")
    return f"\n```{{toctree}}\n:hidden:\n\n{''.join(lines)}```\n"
