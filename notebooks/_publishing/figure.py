"""Draw one figure for a paper, from the stored data, and print its caption.

A figure's code is a cell of its notebook. This runs the notebook as far as that cell.
"""

import argparse
import difflib
import json
import sys
import tempfile
from pathlib import Path

from _publishing import kernels, record
from _publishing.edition import Refusal
from msresearch.runs.store._replace import replace_file

FORMATS = (".svg", ".pdf", ".png")
NARROWEST, WIDEST = 2, 40  # Inches.


def notebooks_by_figure() -> dict[str, str]:
    """Give the notebook of each published figure."""
    return {
        name: notebook for notebook, entry in record.entries().items() for name in entry["figures"]
    }


def draw(notebook: str, name: str, width: float, suffix: str) -> tuple[bytes, str]:
    """Run a notebook, and give the file and the caption of one of its figures."""
    path = record.NOTEBOOKS / f"{notebook}.ipynb"
    client = kernels.client_for(path)
    for at, cell in enumerate(client.nb.cells):
        if f"Figure `{name}`" in json.dumps(cell.get("outputs", [])):
            del client.nb.cells[at + 1 :]
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, f"figure{suffix}")
        kernels.run(client, path, kernels.call("paper", name, width, str(file)))
        if not file.exists():
            raise Refusal(f"notebook {notebook} no longer draws {name}")
        return file.read_bytes(), file.with_suffix(".txt").read_text(encoding="utf-8")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="make figure", description=__doc__)
    parser.add_argument("name", nargs="?", metavar="NAME", help="without it, list the figures")
    parser.add_argument("--width", type=float, default=7, metavar="INCHES", help="default: 7")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: NAME.pdf")
    arguments, notebooks = parser.parse_args(), notebooks_by_figure()
    if not arguments.name:
        print(*notebooks, sep="\n")
        return
    if arguments.name not in notebooks:
        near = difflib.get_close_matches(arguments.name, notebooks, cutoff=0.4) or notebooks
        parser.error(f"no figure is called {arguments.name!r}; the nearest are {', '.join(near)}")
    file = arguments.output or Path(f"{arguments.name}.pdf")
    if file.suffix.lower() not in FORMATS or not file.parent.is_dir():
        parser.error(f"{file} must end in one of {', '.join(FORMATS)}, in a folder that exists")
    if not NARROWEST <= arguments.width <= WIDEST:
        parser.error(f"--width must be from {NARROWEST} to {WIDEST} inches")

    name, suffix = arguments.name, file.suffix.lower()
    try:
        drawing, caption = draw(notebooks[name], name, arguments.width, suffix)
        replace_file(file.resolve(), drawing)
    except (Refusal, OSError) as error:
        sys.exit(f"{file} was not written: {error}")
    print(caption)


if __name__ == "__main__":
    main()
