"""The files of other programs, and of data sets."""

import json
from pathlib import Path

import numpy as np
import pytest

import msresearch as ms
from msresearch.cli import main

INPUTS = Path(__file__).parents[1] / "cases" / "inputs"
C, M = ms.COVERED, ms.MINE
MINES = [[0, 0], [2, 3], [4, 1], [4, 5]]
VIEW = [6 * [C], [C, C, 2, 1, C, C], [C, C, 1, C, C, C], 6 * [C]]
ONE_BOARD = ["discord_spoilers.txt", "emoji.txt", "hash_dash.txt", "x_o.txt", "leetcode.json"]
ONE_BOARD += ["jsm_board.mine", "tatham_id.txt", "with_view.board", "record.json"]


def mines_in(board):
    return np.argwhere(board).tolist()


def advice(capsys, *arguments):
    assert main(["advise", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", ONE_BOARD)
def test_each_file_of_the_board_gives_it(name):
    board = ms.read_board(INPUTS / name)
    assert (board.shape, mines_in(board)) == ((5, 6), MINES)


@pytest.mark.parametrize("name", ["jsm.mine", "mrgris.txt", "golf.txt", "emoji.txt", "axes.txt"])
def test_each_file_of_the_view_gives_it(name):
    assert ms.read_view(INPUTS / f"view_{name}").tolist() == VIEW


@pytest.mark.parametrize("name", ["kata_two.txt", "records.jsonl"])
def test_a_file_of_two_boards_gives_both(name):
    assert [mines_in(board) for board in ms.read_boards(INPUTS / name)] == [MINES, [[0, 0]]]


def test_minus_one_in_an_array_is_refused_until_its_meaning_is_given():
    with pytest.raises(ValueError, match=r"view_agent\.npy.*-1.*symbols="):
        ms.read_view(INPUTS / "view_agent.npy")
    for symbol in "-1", -1:
        assert ms.read_view(INPUTS / "view_agent.npy", {symbol: C}).tolist() == VIEW


@pytest.mark.parametrize("dtype", [np.int8, int, float])
def test_a_saved_view_reads_back(tmp_path, dtype):
    view = [[M, 1, 0], [2, 2, 1], [C, C, C]]
    np.save(tmp_path / "view.npy", np.array(view, dtype))
    assert ms.read_view(tmp_path / "view.npy").tolist() == view


@pytest.mark.parametrize(
    ("array", "cause"),
    [([[0, 9]], "'9'"), ([[0.5]], "0.5"), ([[True]], "bools"), ([[[1]], [[1]]], "one view")],
)
def test_an_array_that_is_no_view_is_refused(tmp_path, array, cause):
    np.save(tmp_path / "view.npy", array)
    with pytest.raises(ValueError, match=cause):
        ms.read_view(tmp_path / "view.npy")


def test_meta_minesweepers_emoji_are_read():
    text = "rows: 2\ncolumns: 4\nmines: 2\n[real]\n💣2💣1\n1211\n[view]\n💥2🚩❓\n12⬜❌\n"
    head, grids = text.split("[real]")
    text = head + "[real]" + grids.replace("1", "1\ufe0f\u20e3").replace("2", "2\ufe0f\u20e3")
    assert mines_in(ms.parse_board(text)) == [[0, 0], [0, 2]]
    assert ms.parse_view(text).tolist() == [[M, 2, C, C], [1, 2, C, C]]


def test_ten_is_covered_and_eleven_a_flag():
    assert ms.parse_view("[[10, 1, 0], [11, 1, 0]]").tolist() == 2 * [[C, 1, 0]]


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("4x3x2\n?100\nF111\nHHH?\n", [[0, 0], [2, 3]]),
        ("4x3x2\n?100\nF111\nHH1F\n", [[0, 0], [2, 3]]),
    ],
)
def test_a_wrong_flag_in_a_lost_game_is_no_mine(text, mines):
    assert mines_in(ms.parse_board(text)) == mines


def test_a_tatham_id_needs_no_start(tmp_path):
    (tmp_path / "id.txt").write_text("6x5:m22e70698")
    found = ms.read_boards(tmp_path / "id.txt")
    assert (mines_in(found[0]), found.start) == (MINES, None)


@pytest.mark.parametrize("name", ["view_jsm.mine", "view_golf.txt"])
def test_advise_takes_the_mines_that_a_file_states(name, capsys):
    assert advice(capsys, INPUTS / name) == advice(capsys, INPUTS / "view_mrgris.txt", "--mines", 4)


def test_advise_asks_for_mines_that_a_file_does_not_state(capsys):
    assert main(["advise", str(INPUTS / "view_mrgris.txt")]) == 1
    assert "--mines" in capsys.readouterr().err


def test_advise_prefers_the_mines_that_it_is_given_and_says_so(capsys):
    expected = advice(capsys, INPUTS / "view_mrgris.txt", "--mines", 5)
    assert main(["advise", str(INPUTS / "view_jsm.mine"), "--mines", "5", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out) == expected
    assert "not the 4 that the file states" in printed.err


def test_an_underlined_title_is_no_row_of_zeros(capsys):
    assert main(["advise", str(INPUTS / "view_underlined.txt")]) == 1
    printed = capsys.readouterr()
    assert not printed.out and "line 2" in printed.err


@pytest.mark.parametrize(
    ("name", "values"), [("counted_boards.txt", [3, 4]), ("three_boards.txt", [20, 14, 23])]
)
def test_a_file_of_several_boards_gives_each_its_3bv(name, values):
    assert ms.score(INPUTS / name).bbbv.tolist() == values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x14\0\x06\0" + bytes(50), "workbook.*CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(50), "workbook.*CSV"),
        ((INPUTS / "cell_objects.json").read_text(), "objects.*recipe"),
        ('{"board": [[{"mine": true}, {"mine": false}]]}', "objects.*recipe"),
        ((INPUTS / "arbiter_stats.csv").read_text(), "statistics.*recipe"),
        (
            "RawVF_Version: Rev6\nWidth: 8\nHeight: 8\nMines: 10\n3BV: 7\n",
            "no line 'Board:'.*replay",
        ),
        ("Width: 8\nHeight: 8\nMines: 10\n3BV: 7\n0.00 lc 1 1 (8 8)\n", "no line 'Board:'.*replay"),
        ((INPUTS / "two_8x4.txt").read_text(), "line 5: this empty line.*title"),
    ],
)
def test_a_file_that_we_do_not_read_is_refused_with_its_cause_and_cure(content, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_board(content)


BEGINNER = ms.generate("beginner", seed=1).astype(int)


@pytest.mark.parametrize(
    ("stated", "board", "cause"),
    [
        ({"rows": 9, "cols": 9, "mines": 10}, BEGINNER[:8], "'rows' states 9 rows"),
        ({"Height": "9", "Width": 9.0}, BEGINNER[:, :8], "'Width' states 9 columns"),
        ({"config": {"width": 9}}, BEGINNER[:, :8], "'config.width' states 9 columns"),
        ({"level": "9x9/10"}, BEGINNER[:8], "'level' states a side of 9"),
        ({"shape": [9, 9]}, BEGINNER[:8], "'shape' states a side of 9"),
        ({"mineCount": 10}, 1 - BEGINNER, "states 10 mines"),
        ({"mines": 10}, 1 - BEGINNER, "states 10 mines.*symbols="),
    ],
)
def test_a_record_must_have_the_size_and_the_mines_that_it_states(stated, board, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_board(json.dumps(stated | {"board": board.tolist()}))
    assert (ms.parse_board(json.dumps(stated | {"board": BEGINNER.tolist()})) == BEGINNER).all()


@pytest.mark.parametrize(
    "title",
    [
        "9x9/10",
        "# Beginner, 9x9",
        "9x9x10",
        "9 rows",
        "Height: 9",
        "Rows,9",
        "# shape: (9, 9)",
        "board_9x9.txt",
    ],
)
@pytest.mark.parametrize("write", [str, lambda rows: "\n".join(map(str, rows.tolist()))])
def test_a_grid_must_have_the_size_that_its_title_states(title, write):
    assert (ms.parse_board(f"{title}\n{write(BEGINNER)}") == BEGINNER).all()
    with pytest.raises(ValueError, match=r"line 1 states.*8 rows"):
        ms.parse_board(f"{title}\n{write(BEGINNER[:8])}")


def test_a_mine_count_among_other_words_is_not_taken_for_the_total(tmp_path, capsys):
    (tmp_path / "view.txt").write_text("I have found 2 mines\n????\n?21?\n?1??\n????")
    assert main(["advise", str(tmp_path / "view.txt")]) == 1
    assert "--mines" in capsys.readouterr().err


def test_a_rawvf_game_may_have_more_lines_than_a_grid():
    moves = "0.5 mv (8 8)\n" * 600_000 + "1.4 lc (40 8)\n1.5 lr (40 8)\n"
    header = "Width: 3\nHeight: 1\nMines: 1\nBoard:\n0*0\n0.0 lc (8 8)\n0.0 lr (8 8)\n"
    assert ms.score(header + moves).time.tolist() == [1.5]


def test_a_field_chooses_among_the_grids_of_a_record(tmp_path, capsys):
    record = {"game": {"board": ["*..", "..."]}, "seen": "?10/110"}
    (path := tmp_path / "game.json").write_text(json.dumps(record))
    with pytest.raises(ValueError, match=r"'game\.board', 'seen'.*field="):
        ms.read_boards(path)
    assert mines_in(ms.read_boards(path, field="game.board")[0]) == [[0, 0]]
    assert ms.read_view(path, field="seen").tolist() == [[C, 1, 0], [1, 1, 0]]
    assert ms.score(path, field="game.board").bbbv.tolist() == [2]
    assert main(["score", str(path), "--field", "game.board", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["bbbv"] == 2


@pytest.mark.parametrize(
    ("text", "field", "cause"),
    [
        ((INPUTS / "mine_list.json").read_text(), None, "coordinates"),
        ('{"grid": ["*.."]}', "board", "no field 'board'; it has 'grid'"),
        ('{"grid": ["*.."]}\n{"id": 2}', None, "record 1 has no field 'grid'"),
        ('{"grid": ["*.."]}\n{"grid": ["*..", "."]}', None, "record 1.*row 2.*length"),
        ('{"grid": ["*.."]}\n{"grid": ["*.', None, "line 2.*truncated"),
        ('{"grid": "*.....", "width": 3}', "grid", "laid flat"),
        pytest.param('{"grid": ["*.."]}\n' * 600_000, None, "too large", id="many records"),
    ],
)
def test_records_without_one_whole_grid_each_are_refused(text, field, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_board(text, field=field)
