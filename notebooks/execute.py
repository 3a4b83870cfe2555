"""Execute notebooks, and save them with nothing in them that changes from run to run.

They go to build/notebooks, and nothing else changes. With --publish they replace the record: the
notebooks, figures/ and the register, with any new runs in data/. That happens only once all have
succeeded. MSRESEARCH_OUTPUT names another folder to hold the record.
"""

import argparse
import ast
import json
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config

from msresearch.store import _files

HERE = Path(__file__).resolve().parent
OUTPUT = Path(os.environ.get("MSRESEARCH_OUTPUT", HERE.parent)).resolve()
COLUMNS = "value low high n seed ensemble method notebook data description code"
GALLERY = """# Figures

Each is here as PNG and PDF. For a paper, draw one at your own width, with lettered panels and no
headline; this also prints its caption:

```sh
make figure NAME=02_expert_3bv WIDTH=3.4 FILE=expert.pdf
```

Figures with one column of panels fit 3.4 inches, and the others 7.
"""


def execute(path, folder, **environment):
    notebook, began = nbformat.read(path, as_version=4), time.monotonic()
    print(path.name, end=" ", flush=True)
    environment |= {"MSRESEARCH_PROGRESS": "0", "MSRESEARCH_OUTPUT": str(OUTPUT)}
    with tempfile.TemporaryDirectory() as scratch:
        # Local sockets where the system has them, so that the kernel opens no port.
        sockets = {"transport": "ipc", "ip": f"{scratch}/kernel"} if os.name == "posix" else {}
        options = {"timeout": None, "record_timing": False, "coalesce_streams": True}
        options |= {"resources": {"metadata": {"path": HERE}}}
        client = NotebookClient(notebook, config=Config({"KernelManager": sockets}), **options)
        inherited = {name: x for name, x in os.environ.items() if name != "MPLBACKEND"}
        client.execute(env=inherited | environment)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    for cell in notebook.cells:
        if "widget" in cell.metadata.get("tags", ()):
            cell.outputs = []
    folder.mkdir(parents=True, exist_ok=True)
    (folder / path.name).write_text(nbformat.writes(notebook) + "\n", "utf-8", newline="\n")
    print(f"{time.monotonic() - began:.0f} s")


def parameters(path):
    """List the statements that set a notebook's parameters, wherever in it they are."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    first, *rest = (ast.parse(re.sub(r"(?m)^[%!].*", "", cell.source)) for cell in cells)

    def names(tree):
        return {x.id for x in ast.walk(tree) if isinstance(x, ast.Name) and type(x.ctx) is ast.Store}

    later = [each for tree in rest for each in tree.body if names(each) & names(first)]
    return [ast.unparse(statement) for statement in first.body + later]


def refuse_other_parameters(paths):
    published = json.loads((HERE / "published.json").read_text(encoding="utf-8"))
    for path in paths:
        if (now := parameters(path)) != (then := published.get(path.stem, [])):
            sys.exit(
                f"{path.name} has other parameters than the published ones, so nothing was "
                f"published.\n  It has:    {'; '.join(x for x in now if x not in then)}"
                f"\n  Published: {'; '.join(x for x in then if x not in now)}\n"
                "Restore them; or to change the study itself, change notebooks/published.json too."
            )


def take(path):
    """Read and remove what a notebook entered."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return [entry for line in lines for entry in json.loads(line).items()]


def merged_register(rows, paths):
    old = _files.load(OUTPUT / "data" / "statistics.json")
    old = old.tables[""].set_index("id") if old else pd.DataFrame(columns=COLUMNS.split())
    old = old.map(lambda x: f"{x:.10g}" if isinstance(x, float) else str(x))  # As first written.
    new = pd.DataFrame([row for _, row in rows], [id for id, _ in rows], COLUMNS.split(), object)
    table = pd.concat([old[~old.notebook.isin([path.name for path in paths])], new]).sort_index()
    if wrong := {*table.index[table.index.duplicated()], *old.index.difference(table.index)}:
        sys.exit(f"nothing was published: these ids would be doubled or lost: {sorted(wrong)}")
    return _files.Stored({"kind": "register"}, {"": table.reset_index(names="id")})


def merged_gallery(captions, paths):
    page = OUTPUT / "figures" / "README.md"
    old = page.read_text(encoding="utf-8").split("\n## ")[1:] if page.exists() else []
    kept = [text for text in old if not any(f"/{path.name})" in text for path in paths)]
    new = [
        f"{name}\n\n![{name}]({name}.png)\n\n{caption} From [{notebook}](../notebooks/{notebook}).\n"
        for notebook, name, caption in captions
    ]
    return "\n## ".join([GALLERY, *sorted(kept + new, key=lambda text: text[:2])])


def publish(paths):
    refuse_other_parameters(paths)
    draft, rows, captions = OUTPUT / "build" / "draft", [], []
    for part in set(draft.glob("*")) - {draft / "data"}:  # Its runs stay, so that they resume.
        shutil.rmtree(part) if part.is_dir() else part.unlink()
    draft.mkdir(parents=True, exist_ok=True)
    for path in paths:
        execute(path, draft / "notebooks", MSRESEARCH_DRAFT=str(draft))
        rows += [(id, row | {"notebook": path.name}) for id, row in take(draft / "rows.jsonl")]
        captions += [(path.name, *entry) for entry in take(draft / "captions.jsonl")]
    register, gallery = merged_register(rows, paths), merged_gallery(captions, paths)
    for folder in "data", "figures", "notebooks":
        (OUTPUT / folder).mkdir(exist_ok=True)
        for file in sorted((draft / folder).glob("[!.]*")):
            if file.suffix != ".partial":
                shutil.move(file, OUTPUT / folder / file.name)
    (OUTPUT / "figures" / "README.md").write_text(gallery, "utf-8", newline="\n")
    _files.save(OUTPUT / "data" / "statistics.json", register)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all")
    parser.add_argument("--publish", action="store_true", help="what make reproduce does")
    arguments = parser.parse_args()
    paths = arguments.notebooks or sorted(HERE.glob("[0-9][0-9]_*.ipynb"))
    if missing := [path for path in paths if not (path.is_file() and path.suffix == ".ipynb")]:
        parser.error(f"{missing[0]} is no notebook")
    try:
        if arguments.publish:
            return publish(paths)
        for path in paths:
            execute(path, OUTPUT / "build" / "notebooks")
    except CellExecutionError as error:
        sys.exit(f"failed, and the record is as it was.\n{error}")


if __name__ == "__main__":
    main()
