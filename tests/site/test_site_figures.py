"""The site's figures: their captions, enlarging them on a phone, and the gallery's files."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
ENTRIES = json.loads((ROOT / "notebooks/_publishing/published.json").read_text(encoding="utf-8"))
CAPTIONS = {  # As plain text, each beginning with its title.
    name: html.unescape(re.sub(r"\\(.)|\*\*", r"\1", markdown))
    for entry in ENTRIES.values()
    for name, markdown in entry["figures"].items()
}
PHONE = 360

PICTURES = """(all) => all.map((each) => ({
    name: each.src.split("/").pop().replace(".png", ""),
    height: each.naturalHeight,
    caption: each.closest("figure")?.querySelector(".caption-text").textContent.trim(),
}))"""


@pytest.mark.parametrize("name", ["index", "findings", "start", *ENTRIES])
def test_a_figure_has_its_caption_as_text_and_not_in_its_picture(visit, name):
    page = visit(f"notebooks/{name}.html" if name in ENTRIES else f"{name}.html", PHONE)
    pictures = page.eval_on_selector_all("article img", PICTURES)
    figures = [each for each in pictures if each["name"] in CAPTIONS]
    assert figures
    assert {each["name"] for each in figures} >= set(ENTRIES.get(name, {}).get("figures", []))
    for each in figures:
        assert each["caption"] == CAPTIONS[each["name"]]
        with Image.open(ROOT / "figures" / f"{each['name']}.png") as whole:
            assert 0.4 * whole.height < each["height"] < whole.height


@pytest.mark.parametrize(
    "address", ["index.html", "figures/index.html", "notebooks/02_distributions.html"]
)
def test_on_a_phone_a_figure_can_be_enlarged_scrolled_and_closed(visit, address):
    page = visit(address, PHONE)
    picture, large = page.locator("article img").nth(1), page.get_by_role("dialog").locator("img")
    picture.click()
    expect(large).to_have_attribute("alt", picture.get_attribute("alt"))
    assert large.bounding_box()["width"] > 2.5 * picture.bounding_box()["width"]
    large.hover(position={"x": 50, "y": 50})
    page.mouse.wheel(2000, 0)
    page.wait_for_function(
        "document.querySelector('dialog img').getBoundingClientRect().right <= innerWidth"
    )
    page.get_by_role("button", name="Close").click()
    expect(large).to_have_count(0)

    page.get_by_role("button", name="Enlarge the figure").first.press("Enter")
    expect(large).to_be_visible()
    page.keyboard.press("Escape")
    expect(large).to_have_count(0)


def test_the_gallery_names_each_figure_by_its_title_and_keeps_its_address(visit):
    page = visit("figures/index.html")
    for name, caption in CAPTIONS.items():
        section = page.locator(f'section[id="{name}"]')
        title = section.locator("h2").text_content().removesuffix("¶")
        assert caption.startswith(f"{title}.")
        assert section.locator("img").get_attribute("alt") == title
        assert caption.removeprefix(f"{title}.").strip() in section.text_content()
        links = section.locator("a").evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")
        files = {path.name for path in (ROOT / "figures").glob(f"{name}.*")}
        assert {f"#{name}", *files} <= set(links)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="on Debian: apt install poppler-utils")
def test_the_gallerys_pdfs_have_lettered_panels_and_truetype_fonts_but_no_title(site, visit):
    links = visit("figures/index.html").get_by_role("link", name="PDF", exact=True).all()
    texts = {}
    for path in (site / "figures" / link.get_attribute("href") for link in links):
        assert b"/FontFile2" in path.read_bytes() and b"/Type3" not in path.read_bytes(), path.name
        text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
        texts[path.stem] = " ".join(text.split())
    assert texts.keys() == CAPTIONS.keys()
    for name, text in texts.items():
        assert CAPTIONS[name][:25] not in text and "seed" not in text, name
    assert all(words in texts["02_expert_3bv"] for words in ["(a)", "(b)", "reported range"])
