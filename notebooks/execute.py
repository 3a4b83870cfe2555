"""Execute notebooks, and save them with nothing in them that changes from run to run.

They go to build/notebooks, and nothing else changes. With --publish they replace the published
files: the notebooks, figures/, the register and any new runs in data/. That happens only once all
of them have succeeded. MSRESEARCH_OUTPUT names another folder to hold those files.
"""

import argparse
import ast
import re
import signal
import sys
from pathlib import Path

import filelock
import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbclient.exceptions import DeadKernelError

from _publishing import edition, kernels, record, replacing
from _publishing.edition import Draft, Refusal

NUMBERED = re.compile(r"\d\d_\w+", re.ASCII)


def question_of(path: Path) -> str:
    """Read a notebook's first heading."""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown" and (heading := re.search(r"(?m)^# (.+)", cell.source)):
            return heading[1].strip()
    return path.stem


def parameters_of(path: Path) -> list[str]:
    """List the statements that set a notebook's parameters, wherever in it they are."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    if not cells or "parameters" not in cells[0].metadata.get("tags", ()):
        raise Refusal(f"the first code cell of {path.name} must have the tag 'parameters'")
    try:
        first, *rest = (ast.parse(TransformerManager().transform_cell(x.source)) for x in cells)
    except SyntaxError as error:
        raise Refusal(f"{path.name} has a syntax error: {error.msg}, in {error.text!r}") from None
    names = _assigned_in(first)
    statements = [statement for tree in [first, *rest] for statement in tree.body]
    return [ast.unparse(each) for each in statements if _assigned_in(each) & names]


def _assigned_in(tree: ast.AST) -> set[str]:
    variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return {each.id for each in variables if isinstance(each.ctx, ast.Store)}


def check_publishable(path: Path, accepts_parameters: bool) -> None:
    """Refuse a notebook that is out of place, or a published one whose parameters have changed."""
    if path.resolve().parent != record.NOTEBOOKS or not NUMBERED.fullmatch(path.stem):
        raise Refusal(
            f"{path} must be copied to notebooks/NN_name.ipynb first, where NN is two digits, and "
            "the name has only letters, digits and _"
        )
    now, entry = parameters_of(path), record.entries().get(path.stem)
    if entry is None or accepts_parameters or sorted(now) == sorted(entry["parameters"]):
        return
    raise Refusal(
        f"{path.name} has other parameters than the published ones.\n"
        f"  It has:    {'; '.join(each for each in now if each not in entry['parameters'])}\n"
        f"  Published: {'; '.join(each for each in entry['parameters'] if each not in now)}\n"
        "Restore them; or to change the study itself, add --accept-parameters"
    )


def publish(paths: list[Path], accepts_parameters: bool, may_drop: bool, jobs: int) -> None:
    """Execute notebooks into a draft. If all succeed, make that the record."""
    replacing.restore(record.ROOT)  # The last publish may have been killed.
    sources = {path: path.read_bytes() for path in paths}
    for path in paths:
        check_publishable(path, accepts_parameters)
    draft = Draft(record.ROOT / "build" / "draft")
    draft.clear()
    kernels.execute_all(paths, draft.folder / "notebooks", jobs, draft)
    for path in paths:
        if path.read_bytes() != sources[path]:  # Its executed copy would replace the edit.
            raise Refusal(f"{path.name} was edited while it ran. Publish it again")
        draft.collect(path.stem, question_of(path), parameters_of(path))
    merged = edition.merge(draft, may_drop)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C must not leave half of a record.
    unused = edition.write(merged)
    if unused:
        print("These stored runs are unused. Delete them, and publish again to update the index:")
        for file in unused:
            print(f"  data/runs/{Path(file).stem}.*")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all numbered ones")
    parser.add_argument("--publish", action="store_true", help="what make reproduce does")
    parser.add_argument(
        "--accept-parameters", action="store_true", help="publish a study with changed parameters"
    )
    parser.add_argument(
        "--drop", action="store_true", help="remove the ids and figures that no notebook makes"
    )
    parser.add_argument("--jobs", type=int, default=2, help="notebooks at a time; default: 2")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    numbered = sorted(record.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    paths = list(dict.fromkeys(arguments.notebooks)) or [
        path
        for path in numbered
        if NUMBERED.fullmatch(path.stem)  # Not Jupyter's "-Copy1".
    ]
    for path in paths:
        if not (path.is_file() and path.suffix == ".ipynb"):
            parser.error(f"{path} is no notebook")

    try:
        if arguments.publish:
            with filelock.FileLock(record.ROOT / "build" / "publishing.lock", blocking=False):
                publish(paths, arguments.accept_parameters, arguments.drop, arguments.jobs)
        else:
            kernels.execute_all(paths, record.ROOT / "build" / "notebooks", arguments.jobs)
    except filelock.Timeout:
        sys.exit("Stopped: another publish is running. Run this again when that one has ended.")
    except (Refusal, OSError, nbformat.reader.NotJSONError) as error:
        sys.exit(f"{_stopped()}: {error}")
    except DeadKernelError:
        sys.exit(f"{_stopped()}: a notebook's kernel died, perhaps for lack of memory.")
    except KeyboardInterrupt:
        print(f"{_stopped()}. Run this again to resume.", file=sys.stderr)
        sys.exit(130)


def _stopped() -> str:
    if replacing.is_unfinished(record.ROOT):
        return "Stopped with half of the files replaced, which the next publish undoes first"
    return "Stopped, and the published files are as they were"


if __name__ == "__main__":
    main()
