import io
import sys
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from test_files_text import BOARD, STARS

import msresearch as ms
from msresearch.cli import main

ENSEMBLE = ms.Ensemble("7x5/6", first_click="opening", start=(2, 3))
some_boards = st.lists(arrays(bool, array_shapes(min_dims=2, max_dims=2)), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("many")


def read(folder, text):
    (folder / "pasted.txt").write_text(text, encoding="utf-8")
    return ms.read_boards(folder / "pasted.txt")


def listed(boards):
    return [board.tolist() for board in boards]


@pytest.mark.parametrize("suffix", [".txt", ".json", ".npy"])
@given(boards=some_boards)
def test_what_is_written_is_read_back(folder, suffix, boards):
    boards = [x for x in boards if suffix != ".npy" or x.shape == boards[0].shape]
    ms.write_boards(boards, path := folder / f"boards{suffix}")
    assert listed(ms.read_boards(path)) == listed(boards)


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_a_file_carries_its_ensemble_seed_and_start_into_a_score(folder, suffix):
    boards = ms.generate(ENSEMBLE, 20, seed=4)
    ms.write_boards(boards, path := folder / f"stated{suffix}", ensemble=ENSEMBLE, seed=4)
    found, scores = ms.read_boards(path), ms.score(path)
    assert (found.ensemble, found.seed, found.start) == (ENSEMBLE, 4, (2, 3))
    assert scores.needs_guess.tolist() == (~ms.solvable(boards, (2, 3))).tolist()
    assert scores.board.tolist() == list(range(20))


@pytest.mark.parametrize("level", ["beginner", "8x4/5", "5x1/2", "1x4/1", "1x1/0"])
@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_command_reads_whatever_it_prints(level, n, capsys, monkeypatch):
    main(["generate", level, "-n", str(n), "--seed", "1"])
    printed = io.BytesIO(capsys.readouterr().out.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(printed))
    assert listed(ms.read_boards("-")) == ms.generate(level, n, seed=1).tolist()


@pytest.mark.parametrize(
    "arguments", [["a.npy"], ["a.txt", "--one-file"], ["a.json", "--one-file"]]
)
def test_the_command_writes_many_boards_to_one_file(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["generate", "easy", "-n", "5", "--seed", "1", "-o", *arguments]) == 0
    assert listed(ms.read_boards(arguments[0])) == ms.generate("easy", 5, seed=1).tolist()


@pytest.mark.parametrize(
    "text",
    [
        f"Board 1\n{STARS}\nBoard 2\n*..\n...",
        f"Easy\n{STARS}Easier\n*..\n...",
        f"```json\n{[BOARD.tolist(), [[1, 0, 0], [0, 0, 0]]]}\n```",
        f"4 5\n{STARS}2 3\n*..\n...\n0 0",
        f"{STARS}\n\n*..\n...\n",
        str([BOARD.tolist(), [[1, 0, 0], [0, 0, 0]]]),
    ],
)
def test_boards_under_their_own_headers_may_differ_in_shape(folder, text):
    assert listed(read(folder, text)) == [BOARD.tolist(), [[1, 0, 0], [0, 0, 0]]]


def text_of(board):
    return "".join("".join(".*"[cell] for cell in row) + "\n" for row in board.astype(int))


@pytest.mark.parametrize("at", [5, 8])
def test_every_reader_takes_an_expert_board_with_an_empty_line_for_one_board(folder, at):
    board = ms.generate("expert", seed=1)
    assert listed(read(folder, f"{text_of(board[:at])}\n{text_of(board[at:])}")) == [board.tolist()]
    assert ms.score(folder / "pasted.txt").mines.tolist() == [99]


@pytest.mark.parametrize(
    "levels",
    [
        ["16x16/40", "16x12/30"],
        ["16x8/20", "16x8/20"],
        ["20x10/30", "20x10/31"],
        ["9x9/10", "9x9/10", "9x3/3"],
        ["9x9/10", "9x3/3"],
        ["9x9/10", "4x1/1"],
    ],
)
def test_blocks_that_could_be_one_board_or_several_need_titles(folder, levels):
    boards = [ms.generate(level, seed=seed) for seed, level in enumerate(levels)]
    with pytest.raises(ValueError, match=r"line \d+: this empty line.*title"):
        read(folder, "\n".join(map(text_of, boards)))
    titled = "".join(f"{level}\n{text_of(x)}" for level, x in zip(levels, boards, strict=True))
    assert listed(read(folder, titled)) == listed(boards)


def test_a_size_over_several_boards_is_that_of_each(folder):
    assert len(read(folder, f"5x4\n{STARS}\n{STARS}")) == 2
    with pytest.raises(ValueError, match="line 1 states a side of"):
        read(folder, f"5x4\n{STARS}\n{STARS[:-6]}")


@pytest.mark.parametrize("block", ["/".join(STARS.split()), pd.DataFrame(BOARD).to_csv()])
def test_lines_with_slashes_and_tables_with_labels_are_boards_of_their_own(folder, block):
    assert listed(read(folder, f"{block}\n{block}")) == 2 * [BOARD.tolist()]


def test_a_size_over_packed_clues_is_not_taken_for_hex_bytes():
    for board in ms.generate("10x10/15", 50, seed=1):
        rows = ["".join("012345678*"[clue] for clue in row) for row in ms.clues(board)]
        assert (ms.parse_board("\n".join(["10 10 15", *rows])) == board).all()


@pytest.mark.parametrize("stated", [{}, {"ensemble": "5x4/3", "seed": 1}])
def test_a_written_file_that_is_cut_anywhere_is_refused(folder, stated):
    ms.write_boards(ms.generate("5x4/3", 2, seed=1), folder / "whole.txt", **stated)
    text = (folder / "whole.txt").read_text()
    for end in range(len(text) - 1):
        with pytest.raises(ValueError):
            read(folder, text[:end])


def test_a_last_board_that_looks_cut_is_refused_in_a_file_that_states_no_totals(folder):
    with pytest.raises(ValueError, match="truncated"):
        read(folder, f"# board 0\n{STARS}\n# board 1\n{STARS}\n# board 2\n{STARS[:12]}")


def test_a_board_must_have_the_mines_of_the_ensemble_that_its_file_states(folder):
    ms.write_boards(ms.generate("5x4/3", 2, seed=1), folder / "whole.txt", ensemble="5x4/3")
    with pytest.raises(ValueError, match="board 0 is 5x4/2"):
        read(folder, (folder / "whole.txt").read_text().replace("*", ".", 1))


@pytest.mark.parametrize("before", ["", "https://example.org/mines.html#"])
def test_a_masked_tatham_id_gives_its_board_and_first_click(folder, before):
    found = read(folder, f"{before}6x5:5,0,m22e70698\n")
    assert np.argwhere(found[0]).tolist() == [[0, 0], [2, 3], [4, 1], [4, 5]]
    assert found.start == (0, 5)


@pytest.mark.parametrize(
    ("boards", "name", "options", "cause"),
    [
        ([], "a.txt", {}, "no boards"),
        ([BOARD], "a.csv", {}, "suffix"),
        ([BOARD, BOARD.T], "a.npy", {}, "one shape"),
        ([BOARD], "a.npy", {"seed": 1}, "only boards"),
        ([BOARD], "a.txt", {"ensemble": "expert"}, "cannot be one of"),
        ([BOARD], "a.txt", {"start": (9, 9)}, "start"),
    ],
)
def test_a_file_that_could_not_be_true_is_not_written(tmp_path, boards, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        ms.write_boards(boards, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".txt", ".json", ".npy"])
@given(draws=st.data())
def test_a_mangled_file_gives_boards_or_a_value_error(folder, suffix, draws):
    stated = {} if suffix == ".npy" else {"ensemble": ENSEMBLE, "seed": 1}
    ms.write_boards(ms.generate(ENSEMBLE, 2, seed=1), path := folder / f"cut{suffix}", **stated)
    data, syntax = path.read_bytes(), st.text('01*.,[]{}"#: \nnul', max_size=5).map(str.encode)
    start = draws.draw(st.integers(0, len(data)))
    end = start + draws.draw(st.integers(0, 5))
    path.write_bytes(data[:start] + draws.draw(syntax | st.binary(max_size=4)) + data[end:])
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        assert all(x.dtype == bool and x.ndim == 2 and x.size for x in ms.read_boards(path))


@pytest.mark.parametrize("name", ["b.txt", "b.json"])
def test_a_file_states_the_offset_of_its_boards(tmp_path, name):
    path = tmp_path / name
    command = ["generate", "4x3/2", "-n", "2", "--seed", "1", "--offset", "7", "--one-file"]
    assert main([*command, "-o", str(path)]) == 0
    found = ms.read_boards(path)
    assert ms.score(path).board.tolist() == [7, 8]
    assert (found.seed, found.offset) == (1, 7)
    assert listed(found) == ms.generate("4x3/2", 2, seed=1, offset=7).tolist()
    ms.write_boards(found, tmp_path / "copy.txt")
    assert "# board 8" in (tmp_path / "copy.txt").read_text()


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_a_file_with_a_false_seed_opens_with_a_warning_and_without_it(folder, suffix):
    boards = ms.generate("4x3/2", 2, seed=1, offset=7)
    ms.write_boards(boards, path := folder / f"false{suffix}", ensemble="4x3/2")
    path.write_text(path.read_text().replace('"4x3/2"', '"4x3/2", "seed": 1'))
    with pytest.warns(UserWarning, match="seed is left out"):
        found = ms.read_boards(path)
    assert (listed(found), found.seed) == (boards.tolist(), None)


def test_a_false_seed_is_not_written(folder):
    boards = ms.generate("4x3/2", 2, seed=2)
    with pytest.warns(UserWarning, match="seed is left out"):
        ms.write_boards(boards, folder / "other.txt", ensemble="4x3/2", seed=1)
    assert "seed" not in (folder / "other.txt").read_text()
