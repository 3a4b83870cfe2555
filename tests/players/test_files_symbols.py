import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import msresearch as ms

VIEW = "????\n?21?\n?1??\n"
CELLS = [[-2, -2, -2, -2], [-2, 2, 1, -2], [-2, 1, -2, -2]]
FORMS = [
    *(VIEW.replace("?", covered) for covered in "?xX_.#H🟦"),
    VIEW.replace("?", "🟦").replace("1", "1\ufe0f\u20e3"),
    VIEW.replace("?", "F", 1),
    "".join(f"{' '.join(row)}\n" for row in VIEW.split()),
    "".join(f"{','.join(row)}\n" for row in VIEW.split()),
    "4 mines\n" + VIEW.replace("?", "_"),
    "4x3x4\n" + VIEW.replace("?", "H"),
    "rows: 3\ncolumns: 4\nmines: 4\n[view]\n" + VIEW.replace("?", "U"),
    json.dumps(CELLS),
    json.dumps(VIEW.split()),
]


@pytest.mark.parametrize("text", FORMS)
def test_every_form_gives_the_same_view_however_it_is_saved(text):
    for saved in text, text.replace("\n", "\r\n"), f"\ufeff\n{text}\n\n", f"# My game\n{text}":
        assert ms.parse_view(saved).tolist() == CELLS, saved


@pytest.mark.parametrize(
    ("text", "symbols", "meant"),
    [
        ("?1 1?\n?1 1?\n?1 1?", {" ": 0}, "?101?/?101?/?101?"),
        ("x1\n11", {"x": ms.COVERED}, "?1/11"),
        ("x1\n11", {"x": ms.MINE}, "*1/11"),
        ("~1\n11", {"~": ms.COVERED}, "?1/11"),
    ],
)
def test_a_view_with_two_readings_is_refused_until_its_symbols_are_given(text, symbols, meant):
    with pytest.raises(ValueError, match="symbols="):
        ms.parse_view(text)
    assert ms.parse_view(text, symbols).tolist() == ms.parse_view(meant).tolist()


def test_blanks_in_quoted_rows_are_zeros():
    assert ms.parse_view('"?1  "\n"11  "').tolist() == [[-2, 1, 0, 0], [1, 1, 0, 0]]


def test_a_board_in_unknown_symbols_is_refused_until_they_are_given():
    with pytest.raises(ValueError, match="symbols="):
        ms.parse_board("~~+\n~~~")
    assert ms.parse_board("~~+\n~~~", {"+": ms.MINE, "~": 0}).tolist() == [[0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize("symbols", ["x", {"x": 9}, {"x": "mine"}, {1: 0}])
def test_bad_symbols_are_refused(symbols):
    with pytest.raises((TypeError, ValueError), match="symbol"):
        ms.parse_view(VIEW, symbols)


@given(st.sampled_from(FORMS), st.integers(0, 60), st.integers(0, 4), st.text(max_size=3))
def test_a_mangled_view_gives_a_view_or_a_value_error(text, start, cut, junk):
    with suppress(ValueError):
        view = ms.parse_view(text[:start] + junk + text[start + cut :])
        assert view.ndim == 2 and ms.COVERED <= view.min() <= view.max() <= 8
