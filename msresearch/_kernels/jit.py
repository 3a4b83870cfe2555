"""The one way that kernels are compiled: without the GIL, and cached on disk where possible."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

_ROOT = Path(__file__).parents[2]
_PACKAGE_IMPORT = re.compile(r"^from (msresearch[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_FOR_KERNELS_ONLY: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function on its first call, and keep the machine code for later processes.

    It may return an array, but no tuple of them: numba can crash on Ctrl-C while it builds one.
    """
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy")
    # With no writable folder, or a numba whose private parts have moved, each process compiles.
    with contextlib.suppress(RuntimeError, ImportError, AttributeError, TypeError):
        compiled._cache = _cache_class()(function)
    return compiled


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small helper into each kernel that calls it. Python cannot call the result.

    It may not allocate or return an array: in exchange, no references are counted in hot loops.
    """
    return numba.njit(function, forceinline=True, **_FOR_KERNELS_ONLY)


def routine(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile like `inline`, but as one copy that its callers share: quicker to compile."""
    return numba.njit(function, **_FOR_KERNELS_ONLY)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation for kernels by the LLVM instructions that it stands for."""
    return numba.extending.intrinsic(function)


@functools.cache
def _cache_class() -> type:
    from numba.core.caching import FunctionCache

    class Cache(FunctionCache):
        """numba's cache, but one that follows callees in other files and survives damage."""

        def __init__(self, function: Callable[..., Any]) -> None:
            super().__init__(function)
            del self._cache_file._source_stamp  # This fails if numba keeps it elsewhere.
            self._cache_file._source_stamp = _source_digest(Path(function.__code__.co_filename))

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
