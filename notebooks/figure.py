"""Draw one figure for a paper, from the stored data, and print its caption.

A figure's code is a cell of its notebook. This runs that cell, after those that it depends on.
"""

import argparse
import ast
import contextlib
import difflib
import io
import json
import re
import symtable
from pathlib import Path

HERE = Path(__file__).resolve().parent
FORMATS = (".svg", ".pdf", ".png")
NARROWEST, WIDEST = 2, 40  # Inches.


def figures():
    """Give, by each figure's name, its notebook's code cells up to its own."""
    found = {}
    for path in sorted(HERE.glob("[0-9][0-9]_*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        for at, source in enumerate(sources):
            for name in re.findall(r'\bshow\(\s*fig,\s*"(\w+)"', source):
                found[name] = sources[: at + 1]
    return found


def needed(sources):
    """Keep the first cell, the last, and each that defines a name which those kept read."""
    kept, wanted = [], set()
    for at, source in reversed(list(enumerate(sources))):
        tables = [top := symtable.symtable(source := re.sub(r"(?m)^[%!].*", "", source), "", "exec")]
        defined = {x.get_name() for x in top.get_symbols() if x.is_assigned() or x.is_imported()}
        if at in (0, len(sources) - 1) or defined & wanted:
            for table in tables:
                tables += table.get_children()
            read = {x.get_name() for t in tables for x in t.get_symbols() if x.is_global()}
            kept, wanted = [ast.parse(source), *kept], (wanted | read) - defined
    return kept


def draw(name, width):
    """Give the figure and its caption."""
    import matplotlib

    matplotlib.use("agg")
    import common

    common.paper.update(width=width)
    scope = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        for tree in needed(figures()[name]):
            exec(compile(tree, name, "exec"), scope)
    return common.paper["figure"], common.paper["caption"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", metavar="NAME", help="without it, list the figures")
    parser.add_argument("--width", type=float, default=7, metavar="INCHES", help="default: 7")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: NAME.pdf")
    arguments, names = parser.parse_args(), list(figures())
    if not arguments.name:
        return print(*names, sep="\n")
    if arguments.name not in names:
        near = difflib.get_close_matches(arguments.name, names, cutoff=0.4) or names
        parser.error(f"no figure is called {arguments.name!r}; there are {', '.join(near)}")
    file = arguments.output or Path(f"{arguments.name}.pdf")
    if file.suffix.lower() not in FORMATS or not file.parent.is_dir():
        parser.error(f"{file} must end in one of {', '.join(FORMATS)}, in a folder that exists")
    if not NARROWEST <= arguments.width <= WIDEST:
        parser.error(f"--width must be from {NARROWEST} to {WIDEST} inches")
    fig, caption = draw(arguments.name, arguments.width)
    fig.savefig(file, dpi=300)
    print(caption)


if __name__ == "__main__":
    main()
