"""JupyterLab, started as `make lab` starts it, on a copy of the checkout."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
TOUR = "notebooks/00_start_here.ipynb"
SHOWN = ".jp-NotebookPanel >> nth=0 >>"  # Within the notebook that was opened first.

expect.set_options(timeout=60_000)


def lab_arguments():
    return re.search(r"-m jupyterlab (.*)", (ROOT / "Makefile").read_text("utf-8"))[1].split()


@pytest.fixture
def top(tmp_path):
    """A copy of all that a reader opens."""
    ignored = shutil.ignore_patterns(".*", "build", "cache", "msresearch", "tests")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=ignored)


@pytest.fixture
def server(top, tmp_path):
    """The address that JupyterLab would open in a browser."""
    own = tmp_path / "jupyter"  # No setting or workspace of the user's is read or changed.
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"
    environment = {name: text for name, text in os.environ.items() if name != "MPLBACKEND"}
    environment |= dict.fromkeys(places, str(own)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    quiet = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command = [sys.executable, "-m", "jupyterlab", *lab_arguments(), *quiet]
    process = subprocess.Popen(command, cwd=top, env=environment)
    try:
        while not (files := list(own.glob("jpserver-*.json"))):
            assert process.poll() is None
            time.sleep(0.2)
        time.sleep(1)  # The file is written just before the server answers.
        about = json.loads(files[0].read_text("utf-8"))
        yield f"{about['url']}?token={about['token']}"
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def page(server, browser):
    """JupyterLab's page. It may ask nothing of any other host."""
    context = browser.new_context(viewport={"width": 1300, "height": 900})
    context.route(lambda url: urlsplit(url).netloc != urlsplit(server).netloc, lambda x: x.abort())
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.goto(server)
    expect_the_published_answer(page)
    yield page
    context.close()


def expect_the_published_answer(page):
    top = page.locator(f"{SHOWN} .jp-MarkdownCell", has_text="Running the cells does not change")
    expect(top).to_contain_text("Answer.")
    expect(top.locator("img")).not_to_have_js_property("naturalWidth", 0)


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def test_the_windows_commands_start_jupyterlab_in_the_same_way():
    command = " ".join(["jupyter lab", *lab_arguments()]).replace("/", "\\")
    assert f"\n{command}\n" in (ROOT / "README.md").read_text("utf-8")


def test_each_link_of_the_tour_opens_its_file(page):
    notebook = nbformat.read(ROOT / TOUR, 4)
    outputs = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", [])]
    texts = [cell.source for cell in notebook.cells] + [x.get("text/markdown", "") for x in outputs]
    targets = set(re.findall(r"\]\((?!http|attachment:)([^)#]+)", "\n".join(texts)))
    assert len(targets) > 10
    for target in sorted(targets):
        path = (ROOT / "notebooks" / target).resolve().relative_to(ROOT).as_posix()
        page.locator(f'{SHOWN} a[href*="/files/{path}"]').first.click()
        tab = page.locator(f'.lm-DockPanel-tabBar .lm-mod-current[title*="Path: {path}"]')
        expect(tab).to_be_visible()
        if path.endswith(".md"):
            expect(page.locator(".jp-MarkdownViewer h1")).to_be_visible()
        tab.locator(".lm-TabBar-tabCloseIcon").click()
        expect(tab).to_have_count(0)
    expect(page.locator(".jp-Dialog")).to_have_count(0)


def test_a_link_to_a_section_of_the_manual_opens_at_that_section(page):
    page.locator(f'{SHOWN} a[href*="/03_density_and_openings.ipynb"]').first.click()
    page.locator('a[href*="/docs/methods.md"]', has_text="fits").click()
    expect(page.locator(".jp-MarkdownViewer h2", has_text="Fits")).to_be_in_viewport()


def test_the_tour_runs_and_is_saved_and_reopened_with_nothing_broken(page, top):
    published = nbformat.read(top / TOUR, 4)
    cells = sum(cell.cell_type == "code" for cell in published.cells)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    choose(page, "Edit", "Clear Outputs of All Cells")
    expect_the_published_answer(page)
    choose(page, "Run", "Run All Cells")
    last = page.locator(f"{SHOWN} .jp-CodeCell .jp-InputPrompt").last
    expect(last).to_have_text(f"[{cells}]:", timeout=400_000)
    with page.expect_response(lambda it: it.request.method == "PUT" and TOUR in it.url):
        choose(page, "File", "Save Notebook")

    saved = nbformat.read(top / TOUR, 4)
    outputs = [output for cell in saved.cells for output in cell.get("outputs", [])]
    assert saved != published and saved.cells[1] == published.cells[1]
    assert [x for x in outputs if x.output_type == "error" or "Warning" in x.get("text", "")] == []
    assert "widget" not in " ".join(kind for each in outputs for kind in each.get("data", {}))

    choose(page, "Kernel", "Shut Down Kernel")
    page.reload()
    expect_the_published_answer(page)
    pictures = sum("image/png" in each.get("data", {}) for each in outputs)
    expect(page.locator(f"{SHOWN} .jp-OutputArea img")).to_have_count(pictures)
    expect(page.locator(f"{SHOWN} .jp-Notebook")).not_to_contain_text("Error")
