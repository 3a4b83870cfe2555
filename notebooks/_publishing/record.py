"""Where the published record lies, and what it holds of each notebook."""

import json
import os
from pathlib import Path
from typing import TypedDict

from msresearch.runs.store._replace import replace_file

NOTEBOOKS = Path(__file__).resolve().parents[1]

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


def write(path: Path, data: str | bytes) -> None:
    """Write a file whole or not at all, and the same on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data.encode() if isinstance(data, str) else data)
