"""A user's metric: what it is given, and how a store knows it."""

import functools
import os
import sys

import numpy as np
import pandas as pd
import pytest

import msresearch as ms
from msresearch.core.metrics._fingerprint import fingerprint


def test_a_metric_whose_code_changed_is_not_served_from_the_store(tmp_path, dealt):
    for row in 0, 1, 0:
        metric = eval(f"lambda boards: boards[:, {row}].sum(axis=1)")
        run = ms.sample("beginner", 500, seed=1, store=tmp_path, metrics={"mine": metric})
        assert run["mine"].mean().value == metric(ms.generate("beginner", 500, seed=1)).mean()
    assert sum(dealt) == 1000 + 64  # The third call only checks its first boards.


@pytest.mark.parametrize(
    "source",
    [
        "K = {}\ndef f(b): return b + K",
        "def f(b, k={}): return b + k",
        "def f(b, *, k={}): return b + k",
        "def g(b): return b + {}\ndef f(b): return [g(x) for x in b] and f",
        "f = (lambda k: lambda b: b + k)({})",
        "K = np.full(3, {})\ndef f(b): return b + K",
        "f = functools.partial(np.add, {})",
        "f = numba.njit(lambda b: b + {})",
        "@functools.cache\ndef g(): return {}\ndef f(b): return b + g()",
        "class F:\n def __call__(self, b): return b + {}\nf = F()",
        "class F:\n def go(self, b): return b + self.k\nx = F(); x.k = {}; f = x.go",
        "m = type(np)('mine'); m.k = {}\ndef f(b): return b + m.k",
        "m = type(np)('mine'); m.k = {}\ndef g(c): return c.k\nf = functools.partial(g, m)",
        "class D:\n def __init__(self, g, k): functools.update_wrapper(self, g); self.k = k\n"
        " def __call__(self, b): return self.k\nf = D(lambda b: b, {})",
        "class T(typing.NamedTuple):\n x: int\n def go(self, b): return {}\nf = T(1).go",
        "@dataclasses.dataclass\nclass C:\n k: int\n @functools.cached_property\n"
        " def j(self): return {}\n @staticmethod\n def s(): pass\nc = C(1); f = lambda b: c.j",
        "K = collections.defaultdict(lambda: {})\ndef f(b): return K[0]",
        "f = functools.singledispatch(lambda b: b); f.register(int, lambda b: {})",
        "lock = threading.Lock()\ndef f(b):\n with lock: return {}",
        "f = np.vectorize(lambda x: x + {}); f(1)",
        "K = pd.Series([{}])\ndef f(b): return b.sum() in {{'a', 'b'}} or K",
        "g = [np.sum, np.prod][{}]\ndef f(b): return g(b)",
    ],
)
def test_a_fingerprint_follows_all_that_a_metric_uses(source):
    def print_of(number):
        scope = {"np": np, "pd": pd, "__name__": "__main__"}
        exec("import collections, dataclasses, functools, numba, threading, typing", scope)
        exec(source.format(number), scope)
        return fingerprint("f", scope["f"])

    assert print_of(0) == print_of(0) != print_of(1)


def test_a_fingerprint_follows_a_module_imported_inside_the_metric(tmp_path, monkeypatch):
    def metric(boards):
        from own_package import settings

        return settings.K

    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_package").mkdir()
    (tmp_path / "own_package" / "settings.py").write_text("K = 1")
    before = fingerprint("f", metric)
    assert fingerprint("f", metric) == before
    sys.modules["own_package.settings"].K = 2
    assert fingerprint("f", metric) != before


def test_a_notebook_cell_that_is_run_again_loads_its_run(tmp_path, dealt):
    scope = {"ms": ms, "store": tmp_path, "__name__": "__main__"}
    cell = "bbbv = ms.sample('easy', 99, seed=1, metrics={'m': lambda b: ms.bbbv(b)}, store=store)"
    exec(cell, scope)
    exec(cell, scope)
    assert sum(dealt) == 99 + 64


@pytest.mark.parametrize(
    "source",
    [
        'K = {}\nf = lambda b: ms.measure(b).eval("openings >= @K", level=1, '
        "global_dict=globals()).to_numpy()",
        'os.environ["LEAST"] = "{}"\nf = lambda b: ms.openings(b) >= int(os.getenv("LEAST"))',
        'K = {}\nf = lambda b: ms.openings(b) >= globals()["K"]',
        "class F:\n @staticmethod\n def __call__(b): return ms.openings(b) >= {}\nf = F()",
    ],
)
def test_an_edit_that_a_fingerprint_misses_is_still_not_served(tmp_path, monkeypatch, source):
    monkeypatch.setenv("LEAST", "")
    for least in 2, 3, 2:
        exec(source.format(least), scope := {"ms": ms, "os": os, "__name__": "__main__"})
        run = ms.sample("beginner", 500, seed=1, metrics={"m": scope["f"]}, store=tmp_path)
        openings = ms.openings(ms.generate("beginner", 500, seed=1))
        assert run["m"].mean().value == (openings >= least).mean()


def test_a_release_does_not_change_a_fingerprint(monkeypatch):
    def metric(boards):
        return ms.bbbv(boards)

    before = fingerprint("f", metric)
    monkeypatch.setattr(ms, "__version__", "9.9.9")
    assert fingerprint("f", metric) == before


def test_a_stated_version_replaces_the_fingerprint(tmp_path, dealt):
    def sample(function, version):
        metric = ms.Metric(function, version, name="top")
        return ms.sample("beginner", 5000, seed=1, metrics=metric, store=tmp_path).file

    first = sample(lambda boards: boards[:, 0].sum(axis=1), 1)
    assert sample(lambda boards: np.count_nonzero(boards[:, 0], axis=1), 1) == first
    assert sum(dealt) < 6000
    assert sample(lambda boards: boards[:, 0].sum(axis=1), 2) != first


def test_a_metric_can_have_the_start_cell():
    def shown(boards, start):
        return ms.clues(boards)[:, *start]

    run = ms.sample("beginner first_click=low start=(4,5)", 500, seed=1, metrics=ms.Metric(shown))
    assert list(run["shown"].counts.index) == [0, 1, 2]
    assert ms.measure([[1, 0, 0]], {"shown": shown}, start=(0, 1)).shown.item() == 1


def test_a_name_cannot_overwrite_a_bin_of_a_tally():
    metrics = {"a": lambda boards: boards[:, 0], "a[0]": lambda boards: boards[:, 0, 1]}
    with pytest.raises(ValueError, match=r"a\[0\]"):
        ms.measure([[0, 1]], metrics)


def on_a_mine(boards, start=(0, 0)):
    return boards[:, *start]


@pytest.mark.parametrize(
    "metrics", [{"m": on_a_mine}, [{"m": on_a_mine}], ms.Metric(on_a_mine, name="m")]
)
def test_a_function_gets_the_real_start_in_place_of_its_default(metrics):
    safe = "5x5/20 first_click=safe start=(2,3)"
    for run in ms.sample(safe, 50, seed=1, metrics=metrics), *ms.sweep([safe], 50, metrics=metrics):
        assert run["m"].mean().value == 0
    assert ms.measure([[1, 0]], metrics, start=(0, 1)).m.item() == 0


def test_a_start_that_a_partial_fixes_is_kept():
    metrics = {"m": functools.partial(on_a_mine, start=(0, 0))}
    assert ms.measure([[1, 0]], metrics, start=(0, 1)).m.item() == 1


def test_a_run_that_was_counted_from_the_default_start_is_not_served(tmp_path, monkeypatch):
    """The two starts differ on so few boards that measuring the first ones again finds nothing."""

    def walled(boards, start=(0, 0)):
        return ms.clues(boards)[:, *start] == 4

    request = {"seed": 3, "metrics": {"m": walled}, "store": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(ms.Metric, "_start", None)
        wrong = ms.sample("beginner start=(4,4)", 500, **request)
    expected = walled(ms.generate(wrong.ensemble, 500, seed=3), (4, 4))
    assert expected.any() and not expected[:64].any() and ms.load(wrong.file) == wrong
    with pytest.raises(ValueError, match="other code"):
        ms.load(wrong.ensemble, metrics={"m": walled}, store=tmp_path)
    assert ms.sample(wrong.ensemble, 500, **request)["m"].mean().value == expected.mean()
