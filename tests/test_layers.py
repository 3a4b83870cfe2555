"""The shape of the package: a small core, layers that import one way, and a documented face."""

import ast
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import msresearch as ms

PACKAGE = Path(ms.__file__).parent

# A module may import from its own folder, and from those before it in this list.
CORE = ["core", "core.kernels", "core.metrics", "core.dealing"]
RUNS = ["runs", "runs.results", "runs.store", "runs.sampling"]
OTHERS = ["solver", "fit", "exact", "law", "far_tails", "plot"]
PLAYERS = ["players", "players.board_files", "players.replays"]
PLAYERS += ["players._formats", "players._read", "players._read_game", "players.scoring"]
LAYERS = [*CORE, *RUNS, *OTHERS, *PLAYERS, "study", "cli"]

# The only imports against that order. Each is made inside a function, when a user asks for it.
ON_DEMAND = {
    "core.metrics._measure": {"solver._names"},
    "core.metrics._metric": {"solver._metrics"},
    "core.dealing._ensemble": {"solver._names"},
    "core.dealing._filters": {
        "runs.sampling._rarity",
        "solver._names",
        "solver.deducing._repair",
        "solver.deducing._solvable",
    },
}
HEAVY = {"pandas", "scipy", "joblib", "matplotlib", "seaborn"}

PUBLIC = {
    prefix + name: getattr(module, name)
    for prefix, module in [("", ms), ("exact.", ms.exact), ("fit.", ms.fit), ("plot.", ms.plot)]
    for name in module.__all__
}
FUNCTIONS = {name: thing for name, thing in PUBLIC.items() if inspect.isfunction(thing)}
METHODS = {
    f"{name}.{key}": method
    for name, kind in PUBLIC.items()
    if inspect.isclass(kind)
    for key, method in inspect.getmembers(kind, inspect.isfunction)
    if not key.startswith("_") and method.__module__.startswith("msresearch")
}


def rank(module):
    """Give the place of the innermost folder that holds a module; -1 for a name at the top."""
    places = [at for at, folder in enumerate(LAYERS) if f"{module}.".startswith(f"{folder}.")]
    return max(places, default=-1)


def imports_of(nodes):
    """List the modules of the package that some statements import, without its name."""
    found = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == "msresearch":
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("msresearch."):
            found.add(node.module.removeprefix("msresearch."))
    return found


def modules():
    for path in sorted({*PACKAGE.rglob("*.py")} - {*PACKAGE.glob("__*.py")}):
        name = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        yield name, ast.parse(path.read_text(encoding="utf-8"))


def loaded_by(statements):
    """Run statements in a new process, and give the file of each module that it then has."""
    files = "{name: getattr(x, '__file__', None) for name, x in list(sys.modules.items())}"
    code = f"import json, sys, msresearch as ms; {statements}; print(json.dumps({files}))"
    return json.loads(subprocess.check_output([sys.executable, "-c", code], text=True))


def highest_rank(loaded):
    ours = [name.removeprefix("msresearch.") for name in loaded if name.startswith("msresearch.")]
    return max(map(rank, ours))


def test_imports_run_one_way():
    for name, tree in modules():
        own = rank(name)
        assert own >= 0, f"{name} is in no layer"
        assert [each for each in imports_of(tree.body) if rank(each) > own] == [], name
        against = {each for each in imports_of(ast.walk(tree)) if rank(each) > own}
        assert against <= ON_DEMAND.get(name, set()), name


def test_the_core_imports_no_large_library_at_its_top():
    for name, tree in modules():
        if rank(name) < len(CORE):
            imports = [x for x in tree.body if isinstance(x, ast.Import | ast.ImportFrom)]
            words = set(re.findall(r"\w+", " ".join(map(ast.unparse, imports))))
            assert not HEAVY & words, name


def test_dealing_and_counting_3bv_load_only_the_core():
    loaded = loaded_by("ms.bbbv(ms.generate('expert first_click=safe', 100, seed=1))")
    assert highest_rank(loaded) < len(CORE)
    assert not (HEAVY - {"scipy"}) & set(loaded)  # numba itself looks for SciPy.


def test_sampling_the_metrics_of_a_board_loads_only_the_core_and_the_runs():
    loaded = loaded_by("ms.sample('expert', 100, seed=1, metrics=['bbbv', 'zini', 'spans'])")
    assert highest_rank(loaded) < len(CORE + RUNS)


def test_citing_needs_none_of_the_notebooks_libraries():
    assert not {"IPython", "matplotlib"} & set(loaded_by("ms.cite('expert.bbbv.mean')"))


def test_loading_a_run_imports_no_compiler_and_no_workers():
    assert not {"numba", "matplotlib", "joblib"} & set(loaded_by("ms.load('expert')"))


def test_counting_3bv_of_one_board_imports_no_compiler():
    assert not ({"numba"} | HEAVY) & set(loaded_by("ms.bbbv([[0]])"))


def test_the_notebooks_use_only_the_public_interface():
    folder, sources = PACKAGE.parent / "notebooks", {}
    for path in folder.glob("*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        sources[path] = "".join("".join(x["source"]) for x in cells if x["cell_type"] == "code")
    private = re.compile(r"(?:from|import) msresearch\.(?!study\b(?!\._))|\bms(?:\.\w+)*\._(?!_)")
    assert [path.name for path, source in sources.items() if private.search(source)] == []


def test_the_manual_has_every_public_name():
    manual = (PACKAGE.parent / "docs" / "interface.md").read_text(encoding="utf-8")
    assert [name for name in PUBLIC if not re.search(rf"`{name}\b", manual)] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_gives_each_parameter_and_an_example(name):
    text, signature = inspect.getdoc(PUBLIC[name]), inspect.signature(PUBLIC[name])
    listed = re.findall(r"\w+", " ".join(re.findall(r"^\S.*(?=\n    )", text, re.MULTILINE)))
    assert set(signature.parameters) <= set(listed)
    assert ">>>" in text and len(str(signature)) < 600


def test_every_function_and_method_says_what_it_returns():
    silent = [
        name
        for name, function in (FUNCTIONS | METHODS).items()
        if inspect.signature(function).return_annotation not in (None, "None")
        and "Returns\n-------" not in inspect.getdoc(function)
    ]
    assert silent == []
