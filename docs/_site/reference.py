"""The pages of the reference: every public name, sorted by the folder in which it is defined.

As a Sphinx extension, it keeps private arguments out of the signatures.
"""

import inspect
import re
from pathlib import Path

from sphinx.application import Sphinx

import msresearch as ms
from msresearch.solver.playing._advice import Advice

# Each page's file, its title, and the folders of the package that it covers.
_PAGES = {
    "dealing": ("Dealing", ["_level", "generation"]),
    "measuring": ("Measuring", ["metrics"]),
    "sampling": ("Sampling", ["sampling", "store"]),
    "results": ("Results", ["results"]),
    "fits": ("Fits", ["fit"]),
    "solving": ("Solving", ["solver"]),
    "beyond-sampling": ("Exact results, far tails and the law", ["exact", "rare", "law"]),
    "files": ("Files and played games", ["formats", "replays"]),
    "plots": ("Plots", ["plot"]),
    "reports": ("Scores and citations", ["reports"]),
}


def write_pages(folder: Path) -> None:
    """Write reference/NAME.rst for each page. A public name with no page raises a KeyError."""
    page_of = {part: page for page, (_, parts) in _PAGES.items() for part in parts}
    texts = {page: f"{title}\n{'=' * len(title)}\n" for page, (title, _) in _PAGES.items()}
    for name, thing in _public(ms):
        texts[page_of[thing.__module__.split(".")[1]]] += _entry(name, thing)
    texts["solving"] += _advice()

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


def _advice() -> str:
    """Describe what `advise` returns, without the path of a class that users never import."""
    lines = [
        f".. currentmodule:: {Advice.__module__}",
        "",
        ".. autoclass:: Advice()",
        "   :members:",
    ]
    return "\n" + "\n".join(lines) + "\n"


def _without_private_arguments(*event: object) -> tuple[str, object] | None:
    *_, signature, result = event
    if not isinstance(signature, str):
        return None
    return re.sub(r"(, \*)?, _\w+.*", ")", signature), result  # They always come last.


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", _without_private_arguments)
