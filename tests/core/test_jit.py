import os
import shutil
import subprocess
import sys

import numba
import pytest

from msresearch.core.kernels import cache, pacing, pipeline
from msresearch.core.kernels import jit as _jit


@pytest.fixture
def answer_and_cache_hits(tmp_path):
    """Run a kernel of a tiny package, whose callee in another file returns the number given."""
    package = tmp_path / "msresearch"
    (package / "core" / "kernels").mkdir(parents=True)
    (package / "__init__.py").touch()
    for module in _jit, cache, pacing, pipeline:
        shutil.copy(module.__file__, package / "core" / "kernels")
    imports = "from msresearch.core.kernels.jit import inline, kernel\n"
    (package / "outer.py").write_text(
        f"{imports}from msresearch.inner import number\n@kernel\ndef answer(): return number()\n"
    )

    def run(number, largest_file=None):
        (package / "inner.py").write_text(f"{imports}@inline\ndef number(): return {number}\n")
        code = "from msresearch.outer import answer as f; print(f(), len(f.stats.cache_hits))"
        if largest_file:
            limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({largest_file}, {largest_file}))"
            code = f"import resource; {limit}; {code}"
        options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}}
        return [
            *map(int, subprocess.check_output([sys.executable, "-Bc", code], **options).split())
        ]

    return run


def test_a_cached_kernel_follows_a_change_to_a_callee_in_another_file(answer_and_cache_hits):
    assert [answer_and_cache_hits(n) for n in (1, 1, 2)] == [[1, 0], [1, 1], [2, 0]]


@pytest.mark.skipif(os.name != "posix", reason="sets a POSIX limit")
def test_a_failed_write_to_the_cache_leaves_no_old_machine_code_in_use(answer_and_cache_hits):
    answer_and_cache_hits(1)
    assert answer_and_cache_hits(2, largest_file=2048) == [2, 0]  # The index fits, but no code.
    assert [answer_and_cache_hits(2) for _ in range(2)] == [[2, 0], [2, 1]]


@pytest.mark.parametrize(("suffix", "kept"), [("nbc", 100), ("nbi", 0)])
def test_a_damaged_cache_is_compiled_again(answer_and_cache_hits, tmp_path, suffix, kept):
    answer_and_cache_hits(1)
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:kept])
    assert [answer_and_cache_hits(1) for _ in range(2)] == [[1, 0], [1, 1]]


def test_a_kernel_still_runs_if_numbas_private_parts_move(monkeypatch):
    monkeypatch.setattr(_jit, "cache_class", cache.cache_class.__wrapped__)  # Define it afresh.
    monkeypatch.delattr(numba.core.caching, "IndexDataCacheFile")
    monkeypatch.setattr(numba.core.caching.Cache, "__init__", lambda *_: None)
    assert _jit.kernel(lambda x: x + 1)(1) == 2


def test_a_kernel_still_runs_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert _jit.kernel(lambda x: x + 1)(1) == 2


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_ends_work_that_would_take_hours():
    code = """if True:
        import signal, numpy as np, msresearch as ms
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        many = lambda n: ms.generate("expert first_click=safe", 10 * n, seed=1)
        dense = "30x16/170 first_click=opening no_guess=repair"
        calls = [
            lambda n: ms.exact.distribution("10x10/17" if n > 1 else "3x3/1", n_jobs=1),
            lambda n: ms.sample("expert", n**3, metrics=["largest_opening", "zini"], n_jobs=1),
            lambda n: ms.measure(many(n), "won:best"),
            lambda n: ms.generate(dense, n),
            lambda n: ms.tails("expert", low=1, high=300, steps=min(n**2, 10**9)),
        ]
        for call in calls:
            call(1)
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.3)
                call(50_000)
            except KeyboardInterrupt:
                print("stopped")
    """
    command = [sys.executable, "-W", "ignore", "-c", code]
    assert subprocess.check_output(command, text=True, timeout=400).split() == ["stopped"] * 5


def test_a_long_wait_says_once_that_it_is_compiling(monkeypatch, capsys):
    def function(x):
        return x + 1

    function.__module__ = "msresearch.anything"
    monkeypatch.setitem(sys.modules, "msresearch.anything", sys.modules[__name__])
    numba.njit(function)(True)  # The package's own listener now has some seconds behind it.
    monkeypatch.setattr(_jit, "_PATIENT_SECONDS", 1e-9)
    for is_watched, notices in (True, 1), (False, 0):
        monkeypatch.setattr(_jit, "is_watched", lambda answer=is_watched: answer)
        with numba.core.event.install_listener("numba:compile", _jit._WhileCompiling()):
            assert [numba.njit(function)(1), numba.njit(function)(1.0)] == [2, 2]
        assert capsys.readouterr().err.count("compiling") == notices


def test_a_helper_keeps_its_arguments_after_a_kernel_has_dropped_some():
    code = """if True:
        import msresearch as ms
        for way in "reject", "repair":  # Both call the solver, from kernels of the two kinds.
            ensemble = f"expert first_click=opening start=(3,3) no_guess={way}"
            print(ms.solvable(ms.generate(ensemble, 5, seed=7), (3, 3)).all())
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True"] * 2
