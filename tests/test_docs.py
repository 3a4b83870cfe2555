import doctest
import re
import shlex
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
import yaml

import msresearch as ms
from msresearch.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "data" / "README.md", *ROOT.glob("docs/*.md")])
CITED = re.compile(
    r"(-?\d[\d,]*\.?\d*(?:e-?\d+)?)(%| million| trillion)?\**<!--([\w.]+)(?::(\w+))?-->"
)
UNITS = {"": 1, "%": 0.01, " million": 1e6, " trillion": 1e12}


def read(path):
    return path.read_text(encoding="utf-8")


def name(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if ">>>" in read(page)], ids=name)
def test_the_examples_print_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    text = read(page).replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {"ms": ms}, name(page), str(page), 0)
    assert doctest.DocTestRunner(optionflags=flags).run(examples).failed == 0


def test_the_readmes_commands_run_and_start_on_no_mine(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^msresearch (.*)", read(ROOT / "README.md"), re.MULTILINE)
    assert commands and all(main(shlex.split(line, comments=True)) == 0 for line in commands)
    assert re.search(r"from \(0, 3\) it needs (a|no) guess", capsys.readouterr().out)


@pytest.mark.parametrize("page", ["README.md", "docs/index.md", "docs/findings.md"])
def test_cited_numbers_are_the_registers_to_the_digits_shown(page):
    table, cited = ms.statistics(), CITED.findall(read(ROOT / page))
    assert len(cited) == read(ROOT / page).count("<!--") > 0
    for text, unit, id, part in cited:
        number = 1 / table.value[id] if part == "one_in" else table.loc[id, part or "value"]
        shown = Decimal(text.replace(",", ""))
        # The zeros that end "one in 5,800" only hold places.
        last_digit = (shown.normalize() if part == "one_in" else shown).as_tuple().exponent
        assert abs(number / UNITS[unit] - float(shown)) / 10.0**last_digit < 0.500001, id


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", x.lower().replace(" ", "-")) for x in headings]


def test_the_version_is_the_same_everywhere():
    citation, project = (
        yaml.safe_load(read(ROOT / "CITATION.cff")),
        tomllib.loads(read(ROOT / "pyproject.toml")),
    )
    assert citation["version"] == project["project"]["version"] == ms.__version__


def test_the_tour_shows_every_folder_of_the_package_and_only_files_that_exist():
    tour, package = read(ROOT / "docs" / "contributing.md"), ROOT / "msresearch"
    tree = re.search(r"(?m)^    msresearch/\n((?:      .*\n)+)", tour)[1]
    folders = {path.parent.name for path in package.glob("*/__init__.py")}
    assert set(re.findall(r"(?m)^      (\w+)/", tree)) == folders
    files = re.findall(r"`(\w+/[\w/]+\.pyi?)`", tour)
    assert files and [x for x in files if not ((package / x).exists() or (ROOT / x).exists())] == []
