"""Executing notebooks, each in a kernel of its own."""

import contextlib
import itertools
import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from _publishing import pages, record
from _publishing.edition import Draft, Refusal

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
        skip_cells_with_tag="live",  # Such a cell times this machine, or shows a widget.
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


def call(module: str, *arguments: str | float) -> str:
    """Write the code that calls `begin` of a module of this folder, and leaves no name behind."""
    return f"__import__('importlib').import_module('_publishing.{module}').begin(*{arguments!r})"


def run(client: NotebookClient, path: Path, first: str) -> nbformat.NotebookNode:
    """Run some code, and then a notebook's cells. Give the notebook without that code."""
    client.nb.cells.insert(0, nbformat.v4.new_code_cell(first))
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= common_arithmetic(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    environment |= {"MSRESEARCH_PROGRESS": "0", "MSRESEARCH_KERNEL": "1"}
    environment["MSRESEARCH_OUTPUT"] = str(record.ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        if os.name == "posix":  # Local sockets, so that the kernel opens no port.
            client.config.KernelManager.update(transport="ipc", ip=f"{scratch}/kernel")
        try:
            notebook = client.execute(env=environment)
        except CellExecutionError as error:
            raise Refusal(f"{path.name} failed.\n{str(error).rstrip()}") from None
    del notebook.cells[0]
    return notebook


def execute(client: NotebookClient, path: Path, folder: Path, draft: Draft | None) -> None:
    """Execute a notebook, and save it in a folder."""
    began = time.monotonic()
    first = f"__session__ = {path.name!r}"  # As JupyterLab tells a notebook its name.
    if draft:
        first = call("drafting", str(draft.entered_by(path.stem)))
    notebook = run(client, path, first)
    notebook.metadata = METADATA
    _number_cells(notebook)
    if draft:
        pages.put_answer(notebook, draft.entered(path.stem))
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


def _number_cells(notebook: nbformat.NotebookNode) -> None:
    """Number the cells that ran from 1, and clear those that did not."""
    numbers = itertools.count(1)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        if "live" in cell.metadata.get("tags", ()) or not cell.source.strip():
            cell.execution_count, cell.outputs = None, []
            continue
        cell.execution_count = next(numbers)
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = cell.execution_count


def _end_kernel(client: NotebookClient) -> None:
    """End a kernel at once. Its runs have checkpoints from the last few seconds."""
    with contextlib.suppress(AttributeError):  # It has none yet, or none any more.
        client.km.provisioner.process.kill()
