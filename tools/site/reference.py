"""The pages of the reference: every public name, sorted by the folder in which it is defined.

As a Sphinx extension, it keeps private names out of them, and lets `ms.NAME` be a link.
"""

import inspect
import re
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import desc_addname
from sphinx.application import Sphinx

import msresearch as ms

# Each page's file, its title, and the folders of the package that it covers.
_PAGES = {
    "dealing": ("Dealing", ["core"]),
    "measuring": ("Measuring", ["core.metrics"]),
    "sampling": ("Sampling", ["runs"]),
    "results": ("Results", ["runs.results"]),
    "fits": ("Fits", ["fit"]),
    "solving": ("Solving", ["solver"]),
    "beyond-sampling": ("Exact results, far tails and the law", ["exact", "far_tails", "law"]),
    "files": ("Files and played games", ["players"]),
    "plots": ("Plots", ["plot"]),
    "reports": ("Scores and citations", ["players.scoring", "study"]),
}
_NEVER_MADE = {"Advice", "Fit", "Game", "Prediction", "Run", "Tails", "Tally"}


def write_pages(folder: Path) -> None:
    """Write reference/NAME.rst for each page. A public name with no page raises a KeyError."""
    page_of = {part: page for page, (_, parts) in _PAGES.items() for part in parts}
    texts = {page: f"{title}\n{'=' * len(title)}\n" for page, (title, _) in _PAGES.items()}
    for name, thing in _public(ms):
        outer, inner = thing.__module__.split(".")[1:3]
        texts[page_of.get(f"{outer}.{inner}") or page_of[outer]] += _entry(name, thing)

    (folder / "reference").mkdir()
    for page, text in texts.items():
        (folder / "reference" / f"{page}.rst").write_text(text, encoding="utf-8")
    contents = "".join(f"reference/{page}\n" for page in _PAGES)
    with (folder / "reference.md").open("a", encoding="utf-8") as file:
        file.write(f"\n```{{toctree}}\n:maxdepth: 2\n\n{contents}```\n")


def _public(module: object) -> list[tuple[str, object]]:
    """List a module's functions and then its classes, with those of its modules, by full name."""
    found = []
    for name in module.__all__:
        thing = getattr(module, name)
        if inspect.ismodule(thing):
            found += _public(thing)
        elif callable(thing):
            found.append((f"{module.__name__}.{name}", thing))
    return sorted(found, key=lambda pair: (inspect.isclass(pair[1]), pair[0]))


def _entry(name: str, thing: object) -> str:
    if not inspect.isclass(thing):
        return f"\n.. autofunction:: {name}\n"
    not_ours = "object, BaseException, Sequence"
    return f"\n.. autoclass:: {name}\n   :members:\n   :inherited-members: {not_ours}\n"


def _public_signature(app: Sphinx, kind: str, name: str, thing: object, *more: object) -> tuple:
    """Leave out private arguments, and the constructor of a result that users never make."""
    _, signature, result = more
    if name.rpartition(".")[2] in _NEVER_MADE:
        return "", result
    return signature and re.sub(r"(, \*)?, _\w+.*", ")", signature), result  # They come last.


def _link_short_names(app: Sphinx, *event: list[str]) -> None:
    lines = event[-1]
    lines[:] = [re.sub(r"`ms\.([\w.]+)`", r"`ms.\1 <msresearch.\1>`", line) for line in lines]


def _hide_private_modules(app: Sphinx, page: nodes.document) -> None:
    for module in list(page.findall(desc_addname)):
        if "._" in module.astext():
            module.parent.remove(module)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", _public_signature)
    app.connect("autodoc-process-docstring", _link_short_names)
    app.connect("doctree-read", _hide_private_modules)
