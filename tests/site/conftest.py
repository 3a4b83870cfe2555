"""Chromium on the site that `make site` built, opened from its folder."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def site():
    folder = Path(__file__).parents[2] / "build" / "site"
    if not (folder / "index.html").exists():
        pytest.exit("build/site is missing: run make site-test", returncode=1)
    return folder


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.exit("Chromium is not on the PATH; on Debian: apt install chromium", returncode=1)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(site, browser):
    """Open a page. The test fails if a page has an error, or asks for anything outside the site."""
    context, faults = browser.new_context(offline=True), []
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(f"{request.url}: {request.failure}"))
    page.on("request", lambda it: it.url.startswith(site.as_uri()) or faults.append(it.url))

    def open_page(address, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address if address.startswith("file:") else f"{site.as_uri()}/{address}")
        return page

    yield open_page
    context.close()
    assert [each for each in faults if "ERR_ABORTED" not in each] == []  # As on leaving a page.
