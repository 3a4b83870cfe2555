"""The site's search, held to that of `msresearch cite`."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import msresearch as ms
from msresearch.study.citing._search import RULES, search

TEXTS = [
    *["average 3BV", "win rate expert", "percolation threshold", "50/50", "fifty-fifty", "３ＢＶ"],
    *["3bv 60", "3bv <= 60", "3bv ≥ 280", "3bv above 100", "30 × 16 peak", "8x8/10 winrate"],
    *["16x30/99 standard deviation", "16x16/40 how many openings"],
    *["173.57", "9.58%", "3.320 × 10⁻¹³", "3.3e-07", "19,393,252"],
    *["percol", "bbbv.at_m", "expert.mean", " Expert.BBBV.mean "],
    *["constructor", "the", "(", "\\", "İ", ""],
]


def search_for(visit, text, width=1280):
    return visit(f"search.html?{urlencode({'q': text})}", width)


def test_the_page_finds_what_the_command_finds_in_the_same_order(visit):
    register = ms.statistics()
    texts = [*TEXTS, *RULES["stems"], *register.index[::20], *register.description[::20]]
    found = visit("search.html").evaluate(
        "(texts) => texts.map((text) => findNumbers(text).map((entry) => entry.id))", texts
    )
    expected = {text: list(search(register, text).index) for text in texts}
    assert dict(zip(texts, found, strict=True)) == expected


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize(
    ("text", "id", "value"),
    [
        ("chance of an 8", "expert.highest_clue.at_least_8", "0.00081"),
        ("expert.bbbv.mean", "expert.bbbv.mean", "173.574"),
        ("50/50", "expert.fifty_fifty.safe", "0.44"),
        ("19393252", "winmine.expert.boards", "19,393,252"),  # Far down the register.
    ],
)
def test_the_first_result_shows_its_value_and_opens_its_marked_row(visit, text, id, value, width):
    page = search_for(visit, text, width)
    first = page.locator("article li").first
    expect(first.locator("strong")).to_contain_text(value)
    expect(first).to_be_in_viewport()
    first.get_by_role("link").click()
    page.wait_for_url("**/register.html#*")

    row = page.locator(":target")
    expect(row).to_have_id(id)
    expect(row.locator("dd").first).to_be_in_viewport(ratio=1)
    expect(row).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    header = page.locator(".mobile-header").bounding_box() or {"y": 0, "height": 0}
    assert row.locator("h3").bounding_box()["y"] >= header["y"] + header["height"]


def test_a_long_list_of_numbers_is_folded_so_that_the_pages_stay_near(visit):
    page = search_for(visit, "3bv")
    expect(page.locator("#numbers li:visible")).to_have_count(5)
    page.locator("#numbers summary").click()
    expect(page.locator("#numbers li:visible")).to_have_count(len(search(ms.statistics(), "3bv")))


@pytest.mark.parametrize("text", ["qwertz", "<i>qwertz</i> \"a\" 'b' &lt;"])
def test_a_text_that_finds_no_number_is_told_so_and_stays_as_typed(visit, text):
    page = search_for(visit, text, 360)
    expect(page.locator("#numbers-none")).to_be_visible()
    expect(page.locator("article input")).to_have_value(text)
    expect(page.locator("#search-results h2")).to_have_text("Pages")
    assert page.locator("#numbers li, article i").count() == 0


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("giant opening", "notebooks/04_giant_opening.html"),
        ("read_game", "reference/files.html#msresearch.read_game"),
    ],
)
def test_it_also_finds_notebooks_and_functions(visit, words, address):
    page = visit("index.html")
    page.get_by_placeholder("Search").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator(f'#search-results a[href^="{address}"]').first).to_be_visible()
