"""The site's pages, links, anchors and search."""

import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import msresearch as ms

ROOT = Path(__file__).parents[2]
PHONE = 360

SURVEY = """() => ({
    ids: [...document.querySelectorAll("[id]")].map((each) => each.id),
    links: [...document.querySelectorAll("a[href]")].map((each) => each.getAttribute("href")),
    targets: [...document.querySelectorAll("a[href]")].map((each) => each.href),
    blankImages: [...document.images].filter((each) => !each.naturalWidth || !each.alt).length,
    overflow: document.documentElement.scrollWidth - innerWidth,
    text: document.body.innerText,
})"""


def test_every_page_loads_alone_fits_a_phone_and_links_to_what_exists(site, visit):
    pages = {
        path.as_uri(): visit(path.as_uri(), PHONE).evaluate(SURVEY) for path in site.rglob("*.html")
    }
    assert len(pages) > 50
    faults = []
    for address, page in pages.items():
        found = [f"doubled id {id}" for id, n in Counter(page["ids"]).items() if n > 1]
        found += [f"absolute link {x}" for x in page["links"] if x.startswith(("/", "file:"))]
        found += [f"{page[name]} {name}" for name in ("blankImages", "overflow") if page[name] > 0]
        found += ["names the builder's folder"] if str(site.parent) in page["text"] else []
        for target in map(urlsplit, page["targets"]):
            if target.scheme == "file":
                path, anchor = Path(unquote(target.path)), unquote(target.fragment)
                if not (path.is_relative_to(site) and path.is_file()):
                    found.append(f"no file {path}")
                elif anchor and anchor not in pages[path.as_uri()]["ids"]:
                    found.append(f"no anchor {path.name}#{anchor}")
        faults += [f"{address}: {each}" for each in found]
    assert faults == []


def test_every_id_is_an_anchor_whose_row_has_its_facts_and_citations(visit):
    rows = visit("register.html").eval_on_selector_all(
        ".statistic",
        """(rows) => Object.fromEntries(rows.map((row) => [row.id, {
            facts: [...row.querySelectorAll("dd")].map((each) => each.textContent.trim()),
            links: [...row.querySelectorAll("dd a")].map((each) => each.getAttribute("href")),
            citations: [...row.querySelectorAll("pre")].map((each) => each.textContent.trim()),
        }]))""",
    )
    register = ms.statistics()
    assert sorted(rows) == sorted(register.index)
    for id, expected in register.iterrows():
        value, interval, method, *_ = rows[id]["facts"]
        margin = (expected.high - expected.low) / 30
        assert float(value) == pytest.approx(expected.value, rel=1e-9, abs=margin), id
        if expected.method != "exact":
            ends = [float(end) for end in interval.split(" to ")]
            assert ends == pytest.approx([expected.low, expected.high], rel=1e-9, abs=margin), id
        assert method.startswith(expected.method)
        notebook = f"notebooks/{Path(expected.notebook).stem}.html"
        files = [f"data/runs/{file}" for file in expected.data.split(";") if file]
        assert rows[id]["links"] == [notebook, *files]
        assert rows[id]["citations"] == [ms.cite(id), ms.cite(id, "bibtex")]


def test_a_number_in_the_findings_leads_to_its_row(visit):
    page = visit("findings.html")
    cited = re.findall(r"<!--([\w.]+)", (ROOT / "docs" / "findings.md").read_text(encoding="utf-8"))
    links = page.eval_on_selector_all("a.cited", "(all) => all.map((each) => each.hash.slice(1))")
    assert links == cited

    page.get_by_role("link", name="173.574033").click()
    expect(page.locator(":target h3")).to_be_in_viewport()
    expect(page.locator(":target")).to_have_id("expert.bbbv.mean")


@pytest.mark.parametrize("style", ["sentence", "bibtex"])
def test_a_citation_can_be_copied(visit, style):
    page = visit("register.html#expert.bbbv.at_most_60")
    block = page.locator(":target details", has_text=re.compile(f"Cite as (a )?{style}", re.I))
    block.locator("summary").click()
    block.locator("button").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == ms.cite("expert.bbbv.at_most_60", style)


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("giant opening", "notebooks/04_giant_opening.html"),
        ("expert.bbbv.mean", "register.html#expert.bbbv.mean"),
        ("read_game", "reference/files.html#msresearch.read_game"),
    ],
)
def test_search_finds_notebooks_ids_and_functions(visit, words, address):
    page = visit("index.html")
    page.get_by_placeholder("Search").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator(f'#search-results a[href^="{address}"]').first).to_be_visible()


def test_each_figure_offers_its_files(visit):
    page = visit("figures/index.html")
    entries = json.loads(
        (ROOT / "notebooks/_publishing/published.json").read_text(encoding="utf-8")
    )
    for name in (name for entry in entries.values() for name in entry["figures"]):
        links = page.locator(f'[id="{name}"] a').evaluate_all(
            "(all) => all.map((each) => each.getAttribute('href'))"
        )
        assert {path.name for path in (ROOT / "figures").glob(f"{name}.*")} <= set(links)


def test_the_reference_has_every_public_function_and_class(site):
    text = "".join(path.read_text(encoding="utf-8") for path in site.glob("reference/*.html"))
    for module in ms, ms.fit, ms.exact, ms.plot:
        for name in module.__all__:
            assert not callable(getattr(module, name)) or f'id="{module.__name__}.{name}"' in text


def test_the_reference_shows_no_private_name_and_no_misread_type(site, visit):
    for path in site.glob("reference/*.html"):
        text = visit(path.as_uri()).locator("article").inner_text()
        assert re.findall(r"\w+\._[a-z]\w*|TYPE:", text) == [], path.name


def test_a_formula_is_drawn_and_not_left_as_its_source(visit):
    page = visit("notebooks/03_density_and_openings.html")
    expect(page.locator(".formula math msup").first).to_be_visible()
    assert "$" not in " ".join(page.locator("article p").all_inner_texts())
