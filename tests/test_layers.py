import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import msresearch as ms

PACKAGE = Path(ms.__file__).parent

# A module may import from its own folder and from those before it. "" is the vocabulary.
LAYERS = ["", "_kernels", "metrics", "solver", "generation", "store", "results", "fit"]
LAYERS += ["sampling", "exact", "rare", "formats", "plot", "reports", "cli"]
PUBLIC = {
    prefix + name: getattr(module, name)
    for prefix, module in [("", ms), ("exact.", ms.exact), ("fit.", ms.fit), ("plot.", ms.plot)]
    for name in module.__all__
}


def rank(name):
    return LAYERS.index(name) if name in LAYERS else 0


def test_imports_run_one_way():
    for path in {*PACKAGE.rglob("*.py")} - {*PACKAGE.glob("__*.py")}:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("msresearch"):
                targets = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                assert max(map(rank, targets)) <= rank(path.parent.name), (path, node.module)


def test_the_manual_has_every_public_name():
    manual = (PACKAGE.parent / "docs" / "interface.md").read_text(encoding="utf-8")
    assert [name for name in PUBLIC if not re.search(rf"`{name}\b", manual)] == []


@pytest.mark.parametrize("name", [name for name, x in PUBLIC.items() if inspect.isfunction(x)])
def test_help_gives_each_parameter_and_an_example(name):
    text, signature = inspect.getdoc(PUBLIC[name]), inspect.signature(PUBLIC[name])
    listed = re.findall(r"\w+", " ".join(re.findall(r"^\S.*(?=\n    )", text, re.MULTILINE)))
    assert set(signature.parameters) <= set(listed)
    assert ">>>" in text and len(str(signature)) < 400


def test_loading_a_run_imports_no_compiler_and_no_workers():
    code = "import sys, msresearch as ms; ms.load('expert'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "matplotlib", "joblib"} & set(loaded)


def test_counting_3bv_imports_no_heavy_library():
    code = "import sys, msresearch as ms; ms.bbbv([[0]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "pandas", "matplotlib", "joblib"} & set(loaded)
