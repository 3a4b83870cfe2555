"""Finding statistics of the register by words, by value, or by a part of an id."""

import pytest

import msresearch as ms
from msresearch.study.citing._search import search

REGISTER = ms.statistics()


def ids(text):
    return list(search(REGISTER, text).index)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("expert mean 3bv", "expert.bbbv.mean"),
        ("average 3BV", "expert.bbbv.mean"),
        ("30x16/99 mean 3bv", "expert.bbbv.mean"),
        ("standard deviation of 3BV, Intermediate", "intermediate.bbbv.std"),
        ("What is the chance of an 8?", "expert.highest_clue.at_least_8"),
        ("win rate expert", "expert.won_"),
        ("8x8 winrate", "beginner8.won_"),
        ("50/50", "expert.fifty_fifty."),
        ("fifty-fifty on easy", "beginner"),
        ("percolation threshold", "lattice.percolation.density"),
        ("how many openings on expert", "expert.openings.mean"),
        ("3bv 60", "expert.bbbv.at_most_60"),
        ("3bv < 100", "expert.bbbv.refused"),
        ("3bv 280 or more", "expert.bbbv.at_least_280"),
    ],
)
def test_the_answer_to_a_question_comes_first(text, first):
    assert ids(text)[0].startswith(first)


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("173.57", "expert.bbbv.mean"),
        ("9.58%", "lattice.percolation.density"),
        ("0.0958", "lattice.percolation.density"),
        ("3.32e-13", "expert.bbbv.at_most_60"),
        ("3.320 × 10⁻¹³", "expert.bbbv.at_most_60"),
        ("19,393,252", "winmine.expert.boards"),
    ],
)
def test_a_rounded_value_finds_its_statistic(text, id):
    assert ids(text) == [id]


def test_an_id_finds_itself_alone_even_if_other_ids_begin_with_it():
    assert ids(" Expert.bbbv.at_most_60 ") == ["expert.bbbv.at_most_60"]


@pytest.mark.parametrize("part", ["bbbv.at_m", "won_deep", "percol", "winmine."])
def test_a_part_of_an_id_finds_the_ids_that_hold_it(part):
    assert sorted(ids(part)) == [id for id in REGISTER.index if part in id] != []


@pytest.mark.parametrize(
    "text",
    ["", "the", "asdf", '<b>"x"</b>', "(", "expert.mean", "173.58", "median 3bv", "3bv above 100"],
)
def test_a_text_that_no_statistic_answers_finds_none(text):
    assert ids(text) == []
