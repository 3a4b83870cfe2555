"""The page "How rare is my 3BV?", held to the package's answers."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

import msresearch as ms

STANDARD = ["8x8/10", "9x9/10", "16x16/40", "30x16/99"]
VERDICTS = {  # One board in how many, as docs/rarity.md lists them.
    "typical": (1, 4),
    "fairly low": (4, 20),
    "fairly high": (4, 20),
    "rare": (20, 200),
    "very rare": (200, 1e6),
    "extremely rare": (1e6, np.inf),
    "the lowest possible": (1, np.inf),
    "the highest possible": (1, np.inf),
}

ASK = """(questions) => questions.map((texts) => {
    try {
        const answer = answerFor(texts);
        const writers = answer.isBound ? [headlineOf] : [headlineOf, percentileOf, oneInOf];
        const words = writers.map((write) => write(answer));
        return { ...answer, words, bars: answer.bars.slice(0, 40) };
    } catch (error) {
        if (error instanceof Refusal) return { refusal: error.message };
        throw error;
    }
})"""


def fields_of(level, bbbv):
    level = ms.Ensemble(level).level
    numbers = {"width": level.cols, "height": level.rows, "mines": level.mines, "bbbv": bbbv}
    return {name: str(number) for name, number in numbers.items()}


def ask(visit, questions):
    return visit("rarity.html").evaluate(ASK, [fields_of(*each) for each in questions])


def ends(estimate):
    numbers = estimate["value"], estimate["low"], estimate["high"]
    return [np.inf if number is None else float(number) for number in numbers]


def boards_of(level):
    """One board of each possible 3BV, from the stored run that met the most values."""
    runs = ms.stored().query("kind == 'tails' and ensemble == @level")
    tails = max(map(ms.load, runs.name), key=lambda run: len(run.visits))
    return [tails.witness(bbbv) for bbbv in tails.visits.index]


def custom_levels():
    """Levels across the law's limits, on both sides of each."""
    rng, levels = np.random.default_rng(1), ["8192x8192/13000000", "8x4000/6000", "24x20/90"]
    for _ in range(150):
        width, height = np.exp(rng.uniform(np.log(7), np.log([40, 300]))).astype(int)
        levels.append(f"{width}x{height}/{round(width * height * rng.uniform(0.07, 0.37))}")
    levels += [f"{grid}/{mines}" for grid in ("10x15", "10x25") for mines in range(10, 92)]
    return [level for level in levels if level not in STANDARD]


@pytest.mark.parametrize("level", STANDARD)
def test_on_a_standard_level_it_answers_as_score_does(visit, level):
    scores = ms.score(boards_of(level))
    answers = ask(visit, [(level, bbbv) for bbbv in scores.bbbv])
    for answer, (_, row) in zip(answers, scores.iterrows(), strict=True):
        for ours, theirs in ("percentile", "percentile"), ("oneIn", "one_in"):
            assert ends(answer[ours]) == [row[theirs + end] for end in ("", "_low", "_high")]
        assert answer["side"] == row.side and answer["basis"] == row.basis
        assert answer["isBound"] == row.one_in_is_bound
    kinds = {"exact"} if level in STANDARD[:2] else {"sample", "tails"}
    assert {answer["kind"] for answer in answers} == kinds


@pytest.mark.parametrize("level", STANDARD)
def test_a_3bv_gets_an_estimate_if_a_board_has_it_and_is_otherwise_called_impossible(visit, level):
    grid, possible = ms.Ensemble(level).level, set(ms.bbbv(np.array(boards_of(level))))
    values = range(grid.cells - grid.mines + 2)
    for each in level, f"{grid.rows}x{grid.cols}/{grid.mines}":
        for bbbv, answer in zip(values, ask(visit, [(each, x) for x in values]), strict=True):
            if bbbv in possible:
                assert "about one board in" in answer["words"][0] and not answer["isBound"]
            else:
                assert answer["refusal"].startswith(f"A 3BV of {bbbv} is impossible.")


def test_on_a_custom_level_it_answers_and_refuses_as_predict_does(visit):
    laws, refused = {}, []
    for level in custom_levels():
        try:
            law = ms.predict(level)
            law.median()
        except ValueError:
            refused.append(level)
            continue
        safe = ms.Ensemble(level).level.cells - ms.Ensemble(level).level.mines
        for z in -30, -3.3, -2.9, -1, 0, 0.5, 2.8, 3.6, 30:
            bbbv = int(np.clip(law.mean().value + z * law.std().value, 1, safe))
            if safe - bbbv not in (1, 2, 4):  # Those are impossible.
                laws[level, bbbv] = law
    assert len(refused) > 50 and len(laws) > 1000
    assert all("msresearch sample" in x["refusal"] for x in ask(visit, [(x, 5) for x in refused]))

    for answer, ((level, bbbv), law) in zip(ask(visit, laws), laws.items(), strict=True):
        side = {"high" if answer["side"] == "low" else "low": bbbv}
        if answer["isBound"]:
            with pytest.raises(ValueError, match="too far out"):
                law.probability(**side)
            rest = law.probability(**({"low": bbbv + 1} if "high" in side else {"high": bbbv - 1}))
            expected = [1 - rest.low, 1 - rest.low, 0]
        else:
            at_most, at_least = law.probability(high=bbbv), law.probability(low=bbbv)
            share = law.probability(**side)
            assert share.value == min(at_most.value, at_least.value), level
            expected = [100 * at_most.value, 100 * at_most.low, 100 * at_most.high]
            assert ends(answer["percentile"]) == pytest.approx(expected, abs=1e-4), level
            expected = [share.value, share.high, share.low]
        assert 1 / np.array(ends(answer["oneIn"])) == pytest.approx(expected, abs=1e-6), level
        first, last, height = answer["bars"][-1].values()
        assert height * (last - first + 1) == pytest.approx(
            law.probability(first, last).value, 1e-3
        )


def number_in(text):
    """Read the first number of a text, and the worth of its last digit."""
    pattern = r"([\d,]+\.?(\d*))(?:\s×\s10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)| (million|billion|trillion))?"
    digits, decimals, power, word = re.search(pattern, text).groups()
    power = int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))) if power else 0
    power += {None: 0, "million": 6, "billion": 9, "trillion": 12}[word]
    zeros = 0 if decimals else len(re.search(r"0*$", digits.replace(",", ""))[0])
    return float(digits.replace(",", "")) * 10.0**power, 10.0 ** (power - len(decimals) + zeros)


@pytest.mark.parametrize("level", [*STANDARD, "24x20/90", "10x10/12"])
def test_for_every_3bv_the_words_say_what_the_numbers_do(visit, level):
    grid = ms.Ensemble(level).level
    answers = ask(visit, [(level, bbbv) for bbbv in range(1, grid.cells - grid.mines + 1)])
    for answer in answers:
        if "refusal" in answer:
            assert "is impossible" in answer["refusal"]
            continue
        assert not re.search(r"NaN|undefined|Infinity|null|\de", " ".join(answer["words"]))
        assert not re.search(r"\.\d{3}", " ".join(answer["words"])), "too many digits"
        headline, one_in = answer["words"][0], answer["oneIn"]["value"]
        assert headline.endswith(".") and ". " not in headline, "more than one sentence"
        shown, last_digit = number_in(headline.partition(" board in ")[2])
        verdict = re.search(r" is (.+?):", headline)[1]
        least, most = VERDICTS[verdict]
        assert least <= shown < most, headline
        if answer["isBound"]:
            assert "fewer than" in headline and 0.9 * one_in < shown <= one_in * (1 + 1e-12)
            continue
        for text in headline.partition(" board in ")[2], answer["words"][2]:
            shown, last_digit = number_in(text)
            assert abs(shown - one_in) <= 0.5001 * last_digit, text

        percentile, (value, low, high) = answer["words"][1], ends(answer["percentile"])
        shown, last_digit = number_in(percentile)
        if percentile.startswith("below"):
            assert high < shown
        elif percentile.startswith("above"):
            assert low > shown
        else:
            assert abs(shown - value) <= 0.5001 * last_digit and 0 < shown < 100, percentile


def test_beyond_the_law_the_page_says_very_rare_and_gives_one_bound(visit):
    page = visit("rarity.html?width=20&height=20&mines=60&bbbv=45")
    sentence = (
        r"On 20x20/60, a 3BV of 45 is very rare: fewer than one board in (\d+) has 45 or less"
    )
    bound = int(re.match(sentence, page.get_by_role("status").inner_text())[1])
    sampled = ms.sample("20x20/60", 100_000, seed=1, metrics="bbbv")["bbbv"]
    assert sampled.probability(high=45).high < 1 / bound
    expect(page.locator("#rarity-estimates")).to_be_hidden()

    page.get_by_label("Your 3BV").fill("90")
    expect(page.locator("#rarity-estimates")).to_be_visible()


@pytest.mark.parametrize(
    ("query", "words", "basis"),
    [
        ("level=beginner&bbbv=10", "On Beginner 9x9, a 3BV of 10 is fairly low", "Exact counts"),
        (
            "level=expert&bbbv=150",
            "about one board in 8.7 has 150 or less",
            "Random boards",
        ),
        ("level=expert&bbbv=1", "lowest possible: about one board in 3.6 × 10⁴⁸", "The far tails"),
        ("level=expert&bbbv=381", "381 is the highest possible", "The far tails"),
        ("level=Expert&bbbv=60", "about one board in 3.0 trillion", "The far tails"),
        (
            "width=16&height=30&mines=99&bbbv=280",
            "in 3.0 million has 280 or more",
            "The far tails",
        ),
        ("width=24&height=20&mines=90&bbbv=120", "or less, by the fitted law", "The fitted law"),
        (
            "width=24&height=20&mines=90&bbbv=20",
            "20 is very rare: fewer than one board in",
            "The fitted law",
        ),
        ("width=+100&height=１００&mines=2,000&bbbv=03300", "On 100x100/2000", "The fitted law"),
    ],
)
def test_an_address_shows_its_answer_with_the_value_marked(visit, query, words, basis):
    page = visit(f"rarity.html?{query}", width=360)
    expect(page.get_by_role("status")).to_contain_text(words)
    expect(page.locator("#rarity-method")).to_have_text(basis)
    assert page.locator("#rarity-chart rect").count() > 20
    mark = page.locator("#rarity-chart text.mark").bounding_box()
    assert 0 <= mark["x"] < mark["x"] + mark["width"] <= 360
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#rarity-method").click()
    expect(page.locator("h1")).to_be_visible()


def test_it_works_from_the_keyboard_and_its_address_keeps_the_result(visit):
    page = visit("rarity.html")
    page.get_by_label("Level").focus()
    page.keyboard.press("ArrowUp")
    expect(page.get_by_label("Mines")).to_have_value("40")
    for text in "20", "20", "70", "111":
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Level")).to_have_value("custom")
    result = page.locator("article").inner_text()
    assert "On 20x20/70" in result and page.url.endswith("?width=20&height=20&mines=70&bbbv=111")
    assert visit(page.url).locator("article").inner_text() == result


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bbbv": ""}, "Type the 3BV."),
        ({"bbbv": "0"}, "is impossible"),
        ({"bbbv": "382"}, "safe cells, which is 381"),
        ({"bbbv": "377"}, "A 3BV of 377 is impossible. With no opening, each of the 381 safe"),
        ({"mines": "100", "bbbv": "379"}, "A 3BV of 379 is impossible."),
        ({"bbbv": "12.5"}, "must be a whole number"),
        ({"bbbv": "-3"}, "must be a whole number"),
        ({"bbbv": "1e2"}, "must be a whole number"),
        ({"bbbv": "1,50"}, "must be a whole number"),
        ({"bbbv": "9" * 400}, "can be at most"),
        ({"width": "0"}, "The width must be at least 1."),
        ({"width": "9000", "height": "9000"}, "too large"),
        ({"mines": "480"}, "fewer mines than cells, and 30x16 has only 480"),
        ({"mines": "0"}, "only 43 to 168 mines"),
        ({"width": "5", "mines": "12"}, "sides are at least 8"),
        ({"width": "9", "height": "9", "mines": "28"}, "small and dense"),
        ({"height": "<b>16</b>"}, "not “<b>16</b>”"),
    ],
)
def test_bad_input_gets_a_plain_message_and_stays_as_typed(visit, changes, message):
    fields = fields_of("expert", 150) | changes
    page = visit("rarity.html?level=expert&bbbv=150")
    for name, text in changes.items():
        page.locator(f"input[name={name}]").fill(text)
    for _ in "as typed", "as shared":
        expect(page.get_by_role("status")).to_contain_text(message)
        expect(page.locator("#rarity-details")).to_be_hidden()
        assert page.locator("#rarity-headline *").count() == 0
        for name, text in fields.items():
            expect(page.locator(f"input[name={name}]")).to_have_value(text)
        visit(f"rarity.html?{urlencode(fields)}")


@pytest.mark.parametrize("level", ["<i>huge</i>", "constructor"])
def test_an_unknown_level_in_the_address_is_named_as_text(visit, level):
    page = visit(f"rarity.html?{urlencode({'level': level, 'bbbv': 5})}")
    expect(page.get_by_role("status")).to_contain_text(f"There is no level “{level}”")
