"""The one way that kernels are compiled: without the GIL, and cached on disk where possible."""

import contextlib
import functools
import hashlib
import multiprocessing
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import event

from msresearch._kernels.pacing import is_watched

_PATIENT_SECONDS = 2
_KNOWN_NUMBAS = (0, 62), (0, 68)  # The first and the last on which `_pipeline` was tried.
_ROOT = Path(__file__).parents[2]
_PACKAGE_IMPORT = re.compile(r"^from (msresearch[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_FOR_KERNELS_ONLY: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Callable[..., Any], allocates: bool = True) -> Callable[..., Any]:
    """Compile a function on its first call, and keep the machine code for later processes.

    It may return an array, but no tuple of them: numba can crash on Ctrl-C while it builds one.
    """
    options: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": allocates}
    pipeline = {} if allocates else _pipeline(is_helper=False)
    compiled: Any = numba.njit(function, nogil=True, **options, **pipeline)
    # With no writable folder, or a numba whose private parts have moved, each process compiles.
    with contextlib.suppress(RuntimeError, ImportError, AttributeError, TypeError):
        compiled._cache = _cache_class()(function)
    return compiled


def filling_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a kernel that only fills the arrays that it is given. It counts no references."""
    return kernel(function, allocates=False)


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small helper into each kernel that calls it. Python cannot call the result.

    It may not allocate or return an array: in exchange, no references are counted in hot loops.
    """
    return numba.njit(function, forceinline=True, **_FOR_KERNELS_ONLY, **_pipeline(is_helper=True))


def vectorised(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile like `inline`, but optimise it first, without which its loops stay scalar."""
    return numba.njit(function, forceinline=True, **_FOR_KERNELS_ONLY)


def routine(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile like `inline`, but as one copy that its callers share: quicker to compile."""
    return numba.njit(function, **_FOR_KERNELS_ONLY, **_pipeline(is_helper=True))


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation for kernels by the LLVM instructions that it stands for."""
    return numba.extending.intrinsic(function)


@functools.cache
def _pipeline(is_helper: bool) -> dict[str, Any]:
    """Spare numba half of its time, by leaving out work that gains nothing here.

    A helper needs neither optimising nor machine code, since its kernel does both again. A filling
    kernel needs one round of optimising, not two, and has its vectors written out already.
    """
    if not _KNOWN_NUMBAS[0] <= numba.version_info.short <= _KNOWN_NUMBAS[1]:
        return {}
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler

    class OfKernel(JITCodeLibrary):
        def _optimize_functions(self, module: Any) -> None:
            module.data_layout = self._codegen._data_layout

        def _optimize_final_module(self) -> None:
            passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
            passes.run(self._final_module, builder)

    class OfHelper(OfKernel):
        codegen: Any = SimpleNamespace(set_env=lambda *_: None)

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            self._finalize_dynamic_globals()
            self._finalized = True

    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            kind = OfHelper if is_helper else OfKernel
            self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return {"pipeline_class": Pipeline}


class _Notice(event.Listener):
    """Says once that the package is compiling, when that has taken long and someone is waiting."""

    depth, seconds, last = 0, 0.0, 0.0

    def on_start(self, compiling: Any) -> None:
        self._add_time(compiling, 1)

    def on_end(self, compiling: Any) -> None:
        self._add_time(compiling, -1)

    def _add_time(self, compiling: Any, step: int) -> None:
        if not str(compiling.data["dispatcher"].py_func.__module__).startswith("msresearch."):
            return
        before, now = self.seconds, time.monotonic()
        if self.depth:
            self.seconds += now - self.last
        self.depth, self.last = self.depth + step, now
        is_due = before < _PATIENT_SECONDS <= self.seconds
        if is_due and is_watched() and not multiprocessing.parent_process():
            print("msresearch is compiling. This happens only on first use.", file=sys.stderr)


event.register("numba:compile", _Notice())


@functools.cache
def _cache_class() -> type:
    from numba.core.caching import FunctionCache, IndexDataCacheFile

    class LabelledFiles(IndexDataCacheFile):
        """Machine code that says what it was compiled from.

        numba writes its index first, and reuses the names of its data files. After a failed write,
        or a race between processes, the index therefore points to some other machine code.
        """

        def save(self, key: Any, code: Any) -> None:
            super().save(key, (self._label(key), code))

        def load(self, key: Any) -> Any:
            stored = super().load(key)
            if stored is None or stored[0] != self._label(key):
                return None
            return stored[1]

        def _label(self, key: Any) -> tuple[Any, ...]:
            return numba.__version__, self._source_stamp, key

    class Cache(FunctionCache):
        """numba's cache, but one that follows callees in other files and survives damage."""

        def __init__(self, function: Callable[..., Any]) -> None:
            super().__init__(function)
            del self._cache_file  # This fails if numba keeps it elsewhere.
            stamp = _source_digest(Path(function.__code__.co_filename))
            self._cache_file = LabelledFiles(self.cache_path, self._impl.filename_base, stamp)

        def load_overload(self, *arguments: Any) -> Any:
            try:
                return super().load_overload(*arguments)
            except Exception:  # Unpickling a cut file can raise anything. Compile it again.
                with contextlib.suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, *arguments: Any) -> None:
            with contextlib.suppress(Exception):  # Such as a full disk: the kernel still runs.
                super().save_overload(*arguments)

    return Cache


@functools.cache
def _source_digest(path: Path) -> str:
    """Hash a source file with every file of the package that it imports, however indirectly."""
    sources = [path]
    for source in sources:
        sources.extend(_imported_by(source).difference(sources))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()


@functools.cache
def _imported_by(path: Path) -> frozenset[Path]:
    candidates = []
    for module, names in _PACKAGE_IMPORT.findall(path.read_text(encoding="utf-8")):
        stem = _ROOT.joinpath(*module.split("."))
        candidates.append(stem.with_suffix(".py"))
        candidates.extend(stem / f"{name}.py" for name in re.findall(r"\w+", names))
    return frozenset(candidate for candidate in candidates if candidate.is_file())
