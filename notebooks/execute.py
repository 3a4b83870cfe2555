"""Execute notebooks, and save them with nothing in them that changes from run to run.

They go to build/notebooks, and nothing else changes. With --publish they enter the record: the
notebooks, figures/, the register and any new runs in data/. That happens only once all of them have
succeeded. MSRESEARCH_OUTPUT names another folder to hold the record.
"""

import argparse
import ast
import contextlib
import os
import re
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path

# NumPy reads these as it is imported. Without them, it finds all that the processor can do.
os.environ.pop("NPY_DISABLE_CPU_FEATURES", None)
os.environ.pop("NPY_ENABLE_CPU_FEATURES", None)
os.environ.pop("OPENBLAS_CORETYPE", None)

import filelock
import nbformat
import numpy as np
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from common import publishing, record, replacing
from common.publishing import Draft, Refusal

NUMBERED = re.compile(r"\d\d_\w+", re.ASCII)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def client_for(path: Path) -> NotebookClient:
    """Prepare to execute a notebook in a kernel of its own."""
    return NotebookClient(
        nbformat.read(path, as_version=4),
        kernel_name="python3",
        timeout=None,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        resources={"metadata": {"path": record.NOTEBOOKS}},
    )


def common_arithmetic(extensions: list[str]) -> dict[str, str]:
    """Give the settings that hold NumPy and SciPy to AVX2, if it is among a processor's extensions.

    With AVX-512, or more threads, they round differently. That moves the last digits of a fit, and
    so would change the record from one machine to the next.
    """
    settings = {"OPENBLAS_NUM_THREADS": "1"}
    if {"X86_V3", "AVX2"} & set(extensions):
        narrow = [each for each in extensions if not each.startswith(("X86_V4", "AVX512"))]
        settings |= {"NPY_ENABLE_CPU_FEATURES": " ".join(narrow), "OPENBLAS_CORETYPE": "Haswell"}
    return settings


def execute(client: NotebookClient, path: Path, folder: Path, draft: Draft | None) -> None:
    """Execute a notebook, and save it in a folder."""
    began = time.monotonic()
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= common_arithmetic(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    environment["MSRESEARCH_PROGRESS"] = "0"
    environment["MSRESEARCH_OUTPUT"] = str(record.ROOT)
    environment["MSRESEARCH_NOTEBOOK"] = path.name
    environment["MSRESEARCH_DRAFT"] = str(draft.entered_by(path.stem)) if draft else ""
    with tempfile.TemporaryDirectory() as scratch:
        if os.name == "posix":  # Local sockets, so that the kernel opens no port.
            client.config.KernelManager.update(transport="ipc", ip=f"{scratch}/kernel")
        try:
            notebook = client.execute(env=environment)
        except CellExecutionError as error:
            raise Refusal(f"{path.name} failed.\n{str(error).rstrip()}") from None

    notebook.metadata = METADATA
    for cell in notebook.cells:
        if "live" in cell.metadata.get("tags", ()):  # A widget, or a timing of this machine.
            cell.outputs = []
    record.write(folder / path.name, nbformat.writes(notebook) + "\n")
    print(f"{path.name} {time.monotonic() - began:.0f} s", flush=True)


def execute_all(paths: list[Path], folder: Path, jobs: int, draft: Draft | None = None) -> None:
    """Execute notebooks, `jobs` at a time. The first failure, or Ctrl-C, stops them all."""
    clients = {path: client_for(path) for path in paths}
    with ThreadPoolExecutor(jobs) as pool:
        tasks = [pool.submit(execute, each, path, folder, draft) for path, each in clients.items()]
        try:
            for task in as_completed(tasks):
                task.result()
        except BaseException:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            pool.shutdown(wait=False, cancel_futures=True)
            running = [task for task in tasks if not task.cancelled()]
            while wait(running, timeout=0.2).not_done:  # A kernel may still be starting.
                for client in clients.values():
                    _end_kernel(client)
            raise


def _end_kernel(client: NotebookClient) -> None:
    """End a kernel at once. Its runs have checkpoints from the last few seconds."""
    with contextlib.suppress(AttributeError):  # It has none yet, or none any more.
        client.km.provisioner.process.kill()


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
    execute_all(paths, draft.folder / "notebooks", jobs, draft)
    for path in paths:
        if path.read_bytes() != sources[path]:  # Its executed copy would replace the edit.
            raise Refusal(f"{path.name} was edited while it ran. Publish it again")
        draft.collect(path.stem, question_of(path), parameters_of(path))
    edition = publishing.merge(draft, may_drop)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C must not leave half of a record.
    unused = publishing.write(edition)
    if unused:
        print("These stored runs are unused. Delete them, and publish again to update the index:")
        for file in unused:
            print(f"  data/{Path(file).stem}.*")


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
            execute_all(paths, record.ROOT / "build" / "notebooks", arguments.jobs)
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
        return "Stopped with half of the record replaced, which the next publish undoes first"
    return "Stopped, and the record is as it was"


if __name__ == "__main__":
    main()
