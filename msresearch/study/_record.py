"""Where the published record lies, and what it holds of each notebook."""

import json
import os
from pathlib import Path
from typing import Any, TypedDict

from msresearch.runs.store._catalogue import SHIPPED
from msresearch.runs.store._replace import replace_file

# execute.py names its own folder, which may be that of another checkout than the installed one.
NOTEBOOKS = Path(os.environ.get("MSRESEARCH_NOTEBOOKS", SHIPPED.parent / "notebooks")).resolve()

# The folder that holds data/ and figures/. `make from-scratch` names another.
ROOT = Path(os.environ.get("MSRESEARCH_OUTPUT", NOTEBOOKS.parent)).resolve()

ENTRIES = "_publishing/published.json"  # Within the folder of notebooks.


class Entry(TypedDict):
    """What publishing notes of one notebook."""

    question: str
    parameters: list[str]  # The statements that set them.
    figures: dict[str, str]  # The caption of each, as Markdown.
    runs: list[str]  # The stored files that it reads.


def entries(folder: Path | None = None) -> dict[str, Entry]:
    """Read the entry of each published notebook, by its name without the suffix."""
    path = (folder or NOTEBOOKS) / ENTRIES
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def has_published_parameters(name: str, variables: dict[str, Any]) -> bool:
    """Tell whether a notebook's variables have the values with which it was published."""
    entry = entries().get(name)
    if entry is None:
        return False
    published: dict[str, Any] = {}
    try:
        exec("\n".join(entry["parameters"]), dict(variables), published)
    except NameError:  # The notebook has lost something that a parameter was made from.
        return False
    return all(repr(variables.get(key)) == repr(value) for key, value in published.items())


def write(path: Path, data: str | bytes) -> None:
    """Write a file whole or not at all, and the same on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data.encode() if isinstance(data, str) else data)
