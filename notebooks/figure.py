"""Draw one figure for a paper, from the stored data, and print its caption.

A figure's code is a cell of its notebook. This runs the notebook as far as that cell.
"""

import argparse
import contextlib
import difflib
import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import matplotlib
import nbformat
from IPython.display import display
from matplotlib.figure import Figure

from common import page, record
from msresearch.store._replace import replace_file

FORMATS = (".svg", ".pdf", ".png")
NARROWEST, WIDEST = 2, 40  # Inches.
MAGIC = re.compile(r"^[%!].*", re.MULTILINE)  # A line that only Jupyter can run.


def notebooks_by_figure() -> dict[str, str]:
    """Give the notebook of each published figure."""
    return {
        name: notebook for notebook, entry in record.entries().items() for name in entry["figures"]
    }


def figures_of(notebook: str, width: float) -> Iterator[tuple[str, Figure, str]]:
    """Run a notebook, and give the name, the figure and the caption of each as it is drawn."""
    matplotlib.use("agg")
    page.paper.width = width
    os.environ["MSRESEARCH_NOTEBOOK"] = notebook
    variables = {"__name__": "__main__", "display": display}
    for cell in nbformat.read(record.NOTEBOOKS / f"{notebook}.ipynb", as_version=4).cells:
        if cell.cell_type != "code" or "live" in cell.metadata.get("tags", ()):
            continue
        with contextlib.redirect_stdout(io.StringIO()):
            exec(MAGIC.sub("", cell.source), variables)
        for name in list(page.paper.drawn):
            yield name, *page.paper.drawn.pop(name)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", metavar="NAME", help="without it, list the figures")
    parser.add_argument("--width", type=float, default=7, metavar="INCHES", help="default: 7")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: NAME.pdf")
    arguments, notebooks = parser.parse_args(), notebooks_by_figure()
    if not arguments.name:
        print(*notebooks, sep="\n")
        return
    if arguments.name not in notebooks:
        near = difflib.get_close_matches(arguments.name, notebooks, cutoff=0.4) or notebooks
        parser.error(f"no figure is called {arguments.name!r}; there are {', '.join(near)}")
    file = arguments.output or Path(f"{arguments.name}.pdf")
    if file.suffix.lower() not in FORMATS or not file.parent.is_dir():
        parser.error(f"{file} must end in one of {', '.join(FORMATS)}, in a folder that exists")
    if not NARROWEST <= arguments.width <= WIDEST:
        parser.error(f"--width must be from {NARROWEST} to {WIDEST} inches")

    for name, fig, caption in figures_of(notebooks[arguments.name], arguments.width):
        if name == arguments.name:
            fig.savefig(drawing := io.BytesIO(), format=file.suffix[1:], dpi=300)
            try:
                replace_file(file.resolve(), drawing.getvalue())
            except OSError as error:
                sys.exit(f"cannot write {file}: {error.strerror}")
            print(caption)
            return
    parser.error(f"notebook {notebooks[arguments.name]} no longer draws {arguments.name}")


if __name__ == "__main__":
    main()
