"""A fingerprint of a user's metric, so that the store never serves counts of other code.

Pickling already follows objects and containers, but stops at functions, classes and modules,
which it knows only by name. Here the user's own are opened up as well; those of installed
libraries count by name and version. What this misses, such as a file that the metric reads, is
left to the job, which measures a run's first boards again before it serves the run.
"""

import contextlib
import dis
import functools
import hashlib
import importlib
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_PLUMBING = ("_thread", "weakref", "_io")  # Locks, caches and streams, which count by type alone.


def fingerprint(name: str, function: Any) -> str:
    """Hash all that decides what a function returns."""
    written = io.BytesIO()
    try:
        _Describer(written).dump(function)
    except Exception as error:  # Pickling users' objects can raise anything.
        raise ValueError(
            f"metric {name!r} uses an object that cannot be compared between runs ({error}), "
            "so its counts cannot be stored; state a version, as in ms.Metric(function, version=1)"
        ) from error
    return hashlib.sha256(written.getbuffer()).hexdigest()[:16]


class _Describer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.fast = True  # Equal data gives equal bytes, whether or not it is one object.
        self._seen: dict[int, tuple[int, Any]] = {}

    def persistent_id(self, thing: Any) -> Any:
        """Give what is pickled in an object's place, or None to pickle the object itself."""
        if not isinstance(thing, FunctionType | ModuleType | type):
            return _parts(thing)
        if id(thing) in self._seen:
            return "seen", self._seen[id(thing)][0]
        self._seen[id(thing)] = len(self._seen), thing  # Holding it keeps its id from being reused.
        if isinstance(thing, ModuleType):
            return _library(thing.__name__) or ("module", _members(thing))
        if isinstance(thing, type):
            library = _library(thing.__module__)
            return (library, thing.__qualname__) if library else (thing.__bases__, _members(thing))
        closure = [cell.cell_contents for cell in thing.__closure__ or ()]
        if library := _library(thing.__globals__.get("__name__")):
            return library, thing.__code__.co_qualname, closure
        defaults = thing.__defaults__, thing.__kwdefaults__
        return thing.__code__, defaults, closure, vars(thing), list(_used_by(thing))


def _parts(thing: Any) -> Any:
    """Open up what pickle refuses, would know only by name, or would write in a varying order."""
    match thing:
        case CodeType():
            return thing.co_code, thing.co_names, thing.co_consts
        case set() | frozenset():
            return type(thing), sorted(thing, key=repr)
        case MappingProxyType():
            return ("mapping", *thing.items())
        case MethodType():
            return thing.__func__, thing.__self__
        case property():
            return "property", thing.fget
        case functools.cached_property():
            return "property", thing.func
        case np.vectorize():
            return thing.pyfunc, thing.otypes, thing.signature
    kind = type(thing)
    if kind.__module__ in _PLUMBING or isinstance(thing, io.TextIOBase):
        return kind.__name__
    # A library's decorator, such as numba's or functools.cache, keeps the user's function here.
    if hasattr(kind, "__get__") and hasattr(thing, "__wrapped__") and _library(kind.__module__):
        return kind.__name__, thing.__wrapped__
    return None


def _members(owner: ModuleType | type) -> list[tuple[str, Any]]:
    return [
        (name, value)
        for name, value in vars(owner).items()
        if isinstance(value, FunctionType) or not name.startswith(("__", "_abc_"))
    ]


def _used_by(function: FunctionType) -> Iterator[Any]:
    """Give the globals that a function reads, and the modules that it imports."""
    module, package = "", function.__globals__.get("__package__")
    steps = list(_instructions(function.__code__))
    for at, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
            yield function.__globals__[step.argval]
        elif step.opname == "IMPORT_NAME":
            dots = steps[at - 2].argval  # Of a relative import. They are loaded two steps earlier.
            prefix = "." * dots if isinstance(dots, int) else ""
            module = prefix + step.argval
            yield from _imported(module, package)
        elif step.opname == "IMPORT_FROM":
            yield from _imported(f"{module.removesuffix('.')}.{step.argval}", package)


def _imported(name: str, package: str | None) -> Iterator[Any]:
    """Give the module of this name, unless it is optional and absent, or the name is no module."""
    with contextlib.suppress(ImportError):
        yield importlib.import_module(name, package)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _library(module: str | None) -> str | None:
    """Give an installed module's name and version, or None for the user's own."""
    package = (module or "__main__").partition(".")[0]
    if package in sys.builtin_module_names:
        return module
    if package == "msresearch":  # Its values depend neither on the release nor on its layout.
        return package
    file = Path(getattr(sys.modules.get(package), "__file__", None) or "")
    if package != "__main__" and (
        {"site-packages", "dist-packages"} & set(file.parts)
        or file.is_relative_to(_STANDARD_LIBRARY)
    ):
        return f"{module} {getattr(sys.modules[package], '__version__', '')}"
    return None
