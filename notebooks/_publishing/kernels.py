"""Executing notebooks, each in a kernel of its own."""

import contextlib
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

from _publishing.edition import Draft, Refusal
from msresearch.study import _record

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
        resources={"metadata": {"path": _record.NOTEBOOKS}},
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


def run(client: NotebookClient, path: Path, **settings: str) -> nbformat.NotebookNode:
    """Run a notebook's cells, with some more variables in the kernel's environment."""
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= common_arithmetic(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    environment |= {"MSRESEARCH_PROGRESS": "0", "MSRESEARCH_NOTEBOOK": path.name, **settings}
    environment["MSRESEARCH_OUTPUT"] = str(_record.ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        if os.name == "posix":  # Local sockets, so that the kernel opens no port.
            client.config.KernelManager.update(transport="ipc", ip=f"{scratch}/kernel")
        try:
            return client.execute(env=environment)
        except CellExecutionError as error:
            raise Refusal(f"{path.name} failed.\n{str(error).rstrip()}") from None


def execute(client: NotebookClient, path: Path, folder: Path, draft: Draft | None) -> None:
    """Execute a notebook, and save it in a folder."""
    began = time.monotonic()
    notebook = run(client, path, MSRESEARCH_DRAFT=str(draft.entered_by(path.stem)) if draft else "")
    notebook.metadata = METADATA
    for cell in notebook.cells:
        if "live" in cell.metadata.get("tags", ()):  # A widget, or a timing of this machine.
            cell.outputs = []
    _record.write(folder / path.name, nbformat.writes(notebook) + "\n")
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
