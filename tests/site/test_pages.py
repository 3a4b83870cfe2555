"""The site's pages, links, anchors and register."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import msresearch as ms

ROOT = Path(__file__).parents[2]
PHONE = 360

OPEN_FOLDS = """async () => {
    for (const each of document.querySelectorAll("details")) each.open = true;
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""
COUNTED_FAULTS = ["blankImages", "overflow", "cutWithoutSign", "brokenPowers"]
SURVEY = """() => ({
    ids: [...document.querySelectorAll("[id]")].map((each) => each.id),
    links: [...document.querySelectorAll("a[href]")].map((each) => each.getAttribute("href")),
    targets: [...document.querySelectorAll("a[href]")].map((each) => each.href),
    blankImages: [...document.images].filter((each) => !each.naturalWidth || !each.alt).length,
    overflow: document.documentElement.scrollWidth - innerWidth,
    cutWithoutSign: [...document.querySelectorAll("article *")].filter((each) => {
        const isCut = each.checkVisibility() && each.scrollWidth > each.clientWidth + 1;
        const hasSign = getComputedStyle(each, "::before").content.includes("Scroll sideways");
        return isCut && getComputedStyle(each).overflowX !== "visible" && !hasSign;
    }).length,
    brokenPowers: (() => {
        const article = document.querySelector("article");
        const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
        let broken = 0;
        while (texts.nextNode()) {
            for (const power of texts.currentNode.data.matchAll(/\\de-\\d|\\d × 10[⁻⁰¹²³⁴-⁹]/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, power.index);
                range.setEnd(texts.currentNode, power.index + power[0].length);
                broken += new Set([...range.getClientRects()].map((box) => box.top)).size > 1;
            }
        }
        return broken;
    })(),
    text: document.body.innerText,
})"""


def test_every_page_loads_alone_fits_a_phone_and_links_to_what_exists(site, visit):
    pages = {}
    for path in site.rglob("*.html"):
        page = visit(path.as_uri(), PHONE)
        page.evaluate(OPEN_FOLDS)
        pages[path.as_uri()] = page.evaluate(SURVEY)
    assert len(pages) > 50
    faults = []
    for address, page in pages.items():
        found = [f"doubled id {id}" for id, n in Counter(page["ids"]).items() if n > 1]
        found += [f"absolute link {x}" for x in page["links"] if x.startswith(("/", "file:"))]
        found += [f"{page[name]} {name}" for name in COUNTED_FAULTS if page[name] > 0]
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


def test_a_wide_table_fades_until_it_is_scrolled_to_its_end_and_has_no_sign_if_it_fits(visit):
    page = visit("findings.html", PHONE)
    table = page.locator(".table-wrapper.is-wide").first.element_handle()
    assert "gradient" in table.evaluate("(box) => getComputedStyle(box).maskImage")
    table.evaluate("(box) => box.scrollTo(box.scrollWidth, 0)")
    page.wait_for_function("(box) => getComputedStyle(box).maskImage === 'none'", arg=table)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.wait_for_function(
        "(box) => getComputedStyle(box, '::before').content === 'none'", arg=table
    )


def number_in(text):
    """Read a number such as −19,393,252 or 3.3 × 10⁻¹³."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace(",", "")
    return float(plain.replace(" × 10", "e"))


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
        shown = number_in(value.partition("\n")[0])
        assert shown == pytest.approx(expected.value, rel=1e-9, abs=margin), id
        if expected.method == "exact":
            assert interval == "exact"
        else:
            ends = map(number_in, interval.removeprefix(expected["interval"]).split(" to "))
            assert list(ends) == pytest.approx([expected.low, expected.high], rel=1e-9, abs=margin)
        assert method == expected.basis
        notebook = f"notebooks/{Path(expected.notebook).stem}.html"
        files = [f"data/runs/{file}" for file in expected.data.split(";") if file]
        assert rows[id]["links"] == [notebook, *files]
        styles = ["sentence", "bibtex", "code"] if expected.code else ["sentence", "bibtex"]
        assert rows[id]["citations"] == [ms.cite(id, style) for style in styles]


def test_the_register_begins_with_the_citation_of_the_software(visit):
    citations = visit("register.html").locator("article pre").all_text_contents()[:2]
    assert [each.strip() for each in citations] == [ms.cite(), ms.cite(style="bibtex")]


def test_a_small_share_is_also_given_as_one_in_so_many(visit):
    page = visit("index.html")
    page.get_by_role("link", name="3.0 trillion").click()
    expect(page.locator(":target")).to_contain_text("about one in 3 trillion")
    for id in "expert.clues.8", "expert.gain_deep.safe":  # A small mean, and a small difference.
        expect(page.locator(f'[id="{id}"] dd').first).not_to_contain_text("one in")


def test_with_an_address_pages_are_canonical_and_citations_lead_to_their_rows(tmp_path):
    address = "https://example.org/mines/"
    (tmp_path / "pyproject.toml").write_text(f'[project.urls]\nHomepage = "{address}"\n')
    code = f"""
import pathlib, sys, build
from msresearch.study.citing import _citation
folder = pathlib.Path({str(tmp_path)!r})
_citation._PROJECT = folder / "pyproject.toml"
build.WORK, build.SITE = folder / "work", folder / "site"
sys.exit(build.main())
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "tools" / "site", check=True)
    register = (tmp_path / "site" / "register.html").read_text(encoding="utf-8")
    assert f'<link rel="canonical" href="{address}register.html"' in register
    assert register.count(f"{address}register.html#expert.bbbv.mean") == 2  # Sentence and BibTeX.


def test_a_saved_notebook_does_not_speak_of_the_readers_results(visit):
    answer = visit("notebooks/02_distributions.html").get_by_text("from the published run")
    assert "your own results" not in answer.inner_text()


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
