"""The rules of clicks, the luck of a game, and the summary of many."""

import csv
import io
import json
import math
from fractions import Fraction

import naive_solver
import numpy as np
import pandas as pd
import pytest
import replay_files as files
from replay_files import BOTH, LEFT, MIDDLE, RIGHT, events_of, made_game

import msresearch as ms
from msresearch.cli import main

BOARD = ms.parse_board("*....\n.....\n...*.\n....*")
OFF = (9, 9)


@pytest.fixture
def played(tmp_path):
    def save(board, *gestures, header=""):
        path = tmp_path / "game.rawvf"
        path.write_bytes(files.rawvf(board, events_of(*gestures), header))
        return path

    return save


@pytest.mark.parametrize(
    ("gestures", "clicks"),
    [
        ([(LEFT, (1, 1))], ["left"]),
        ([(LEFT, OFF), (RIGHT, OFF), (MIDDLE, OFF)], ["left", "right"]),
        ([(["lr", "rr", "mr"], (0, 1))], []),
        ([(["lc", "lc", "lr"], (0, 1))], ["LEFT"]),
        ([(RIGHT * 3, (0, 0))], ["RIGHT", "right", "right"]),
        ([(RIGHT, (0, 1)), (LEFT, (0, 1))], ["right", "left"]),
        ([(MIDDLE, (1, 1))], ["chord"]),
        *[([(RIGHT, (0, 0)), (both, (1, 1))], ["RIGHT", "CHORD"]) for both in BOTH],
        ([(RIGHT, (0, 0)), (["sc", "lr"], (1, 1))], ["RIGHT", "CHORD"]),
        ([(["rc"], (0, 0)), (["lc", "lr", "rr"], (1, 1))], ["RIGHT", "CHORD"]),
        ([(["rc"], (1, 1)), (["lc", "lr", "rr"], OFF)], []),
        ([(["lc"], (0, 0)), (["lr"], (0, 1))], ["LEFT"]),
        ([(LEFT, (0, 0)), (LEFT, (0, 1))], ["left"]),
    ],
)
def test_clicks_are_counted_by_the_rules(gestures, clicks, played):
    """After a first click on (1, 1). A click in capitals is effective."""
    table = ms.read_game(played(BOARD, (LEFT, (1, 1)), *gestures)).clicks[1:]
    assert table.kind.where(~table.effective, table.kind.str.upper()).tolist() == clicks


def test_clicks_before_the_start_count_only_while_a_flag_stands(played):
    kept = ms.read_game(played(BOARD, (RIGHT, (0, 0)), (LEFT, (1, 1))))
    assert kept.clicks.kind.tolist() == ["right", "left"]
    assert kept.clicks.time.tolist() == [-0.2, 0]
    undone = ms.read_game(played(BOARD, (RIGHT * 2, (0, 0)), (LEFT, (1, 1))))
    assert undone.clicks.kind.tolist() == ["left"]


def test_an_opening_is_solved_only_when_all_its_zeros_are_open(played):
    board = ms.parse_board("....*\n.....")
    flagged = ms.score(played(board, (RIGHT, (0, 0)), (LEFT, (1, 1)))).iloc[0]
    plain = ms.score(played(board, (LEFT, (1, 1)))).iloc[0]
    assert (flagged.solved_bbbv, plain.solved_bbbv, plain.bbbv) == (0, 1, 2)


def test_a_game_of_one_click_has_no_rate(played):
    row = ms.score(played(ms.parse_board("...*\n...*"), (LEFT, (0, 0)))).iloc[0]
    assert (row.won, row.time, row.ioe, row.guesses, row.survival) == (True, 0, 1, 0, 1)
    assert math.isnan(row.bbbv_per_second)


def naive_luck(board, clicks):
    """Weigh clicks, each a list of cells, by listing every layout that fits the view."""
    view = naive_solver.reveal(board, clicks[0])
    guesses, needless, survival, kind = 0, 0, Fraction(1), None
    for cells in clicks[1:]:
        layouts = naive_solver.layouts(view, int(board.sum()))
        surviving = sum(layout.isdisjoint(cells) for layout in layouts)
        if surviving < len(layouts):
            has_safe_cell = len(frozenset.union(*layouts)) < (view == ms.COVERED).sum()
            guesses, needless = guesses + 1, needless + has_safe_cell
            survival *= Fraction(surviving, len(layouts))
            kind = "needless guess" if has_safe_cell else "forced guess"
        if any(board[cell] for cell in cells):
            return guesses, needless, survival, kind if survival else "mistake"
        view = naive_solver.reveal(board, cells, view)
    return guesses, needless, survival, None


def careless_game(rng):
    """Click or chord, mostly rightly. Give the board, the gestures, and the cells of each move."""
    board = naive_solver.deal(rng, (4, 4), 3, spared=[(1, 1)]).astype(bool)
    gestures, clicks = [(LEFT, (1, 1))], [[(1, 1)]]
    view = naive_solver.reveal(board, [(1, 1)])

    def by_guess(cells):
        return sorted(cells, key=lambda cell: board[cell] + 1.4 * rng.random())

    while (view == ms.COVERED).sum() > 3:
        clue = tuple(rng.choice(np.argwhere(view > 0)).tolist())
        around = [
            each for each in naive_solver.around(clue, board.shape) if view[each] == ms.COVERED
        ]
        if len(around) > view[clue] and rng.random() < 0.5:
            around = by_guess(around)
            cells, flags = around[: -view[clue]], [(RIGHT, each) for each in around[-view[clue] :]]
            if any(ms.clues(board)[cell] == 0 for cell in cells) and not all(
                board[cell] for _, cell in flags
            ):
                continue  # A wrong flag would block the opening, which `reveal` does not know.
            gestures += [*flags, (MIDDLE, clue), *flags]
        else:
            cells = by_guess(naive_solver.cells_of(view == ms.COVERED))[:1]
            gestures.append((LEFT, cells[0]))
        clicks.append(cells)
        if any(board[cell] for cell in cells):
            break
        view = naive_solver.reveal(board, cells, view)
    return board, gestures, clicks


def test_luck_is_that_of_brute_force(played):
    rng, endings = np.random.default_rng(0), set()
    for _ in range(150):
        board, gestures, clicks = careless_game(rng)
        row = ms.score(played(board, *gestures)).iloc[0]
        guesses, needless, survival, lost_by = naive_luck(board, clicks)
        assert (row.guesses, row.needless, row.lost_by) == (guesses, needless, lost_by)
        assert row.survival == pytest.approx(float(survival), rel=1e-12, abs=0)
        endings.add(lost_by)
    assert endings == {None, "mistake", "needless guess", "forced guess"}


def test_a_mine_at_the_first_click_is_no_guess(played):
    row = ms.score(played(BOARD, (LEFT, (0, 0)))).iloc[0]
    assert (row.won, row.guesses, row.lost_by) == (False, 0, "first click")


def test_a_game_past_the_work_limit_keeps_its_time(played, monkeypatch):
    monkeypatch.setattr("msresearch.players.replays._luck._GAME_WORK", -1)
    with pytest.warns(UserWarning, match="guesses are not counted"):
        row = ms.score(played(BOARD, (LEFT, (1, 1)), (LEFT, (0, 1)))).iloc[0]
    assert row.time == 0.2 and math.isnan(row.guesses)


@pytest.fixture
def folder(tmp_path):
    endings = ["won", "won", "won", "lost", "unfinished"]
    for seed, ending in enumerate(endings):
        (tmp_path / f"{seed}.avf").write_bytes(files.avf(*made_game(seed, ending, "8x8/10")))
    (tmp_path / "other.avf").write_bytes(files.avf(*made_game(0, "lost", "16x16/40")))
    (tmp_path / "1_bad.avf").write_bytes(b"no replay")
    (tmp_path / "board.txt").write_text("*.\n..\n")
    return tmp_path


def test_the_summary_has_each_level_with_its_records(folder):
    with pytest.warns(UserWarning, match="1_bad.avf"):
        scores = ms.score(folder)
    summary = ms.summary(scores)
    assert summary[["games", "wins"]].T.to_dict("list") == {"8x8/10": [5, 3], "16x16/40": [1, 0]}
    assert pd.isna(summary.best_time["16x16/40"])

    won, records = scores[scores.won.eq(True)], summary.loc["8x8/10"]
    for name, column, best in [
        ("best_time", "time", won.time.idxmin()),
        ("best_bbbv_per_second", "bbbv_per_second", won.bbbv_per_second.idxmax()),
    ]:
        assert records[name] == won[column][best]
        for each in "file", "bbbv", "one_in", "percentile":
            assert records[f"{name}_{each}"] == won[each][best]
    with pytest.raises(TypeError, match="table of scores"):
        ms.summary(folder)


def saved_as_evf(folder, name, game, mode=0):
    (folder / f"{name}.evf").write_bytes(files.evf(*game, version=4, mode=mode))
    return folder / f"{name}.evf"


def slower(game):
    board, events = game
    return board, [(2 * time, *rest) for time, *rest in events]


def test_a_practice_game_is_never_a_levels_best_time(tmp_path, capsys):
    game = made_game(0, "won", "8x8/10")
    practice = saved_as_evf(tmp_path, "a", game, mode=1)
    standard = saved_as_evf(tmp_path, "b", slower(game))
    best = ms.summary(ms.score(tmp_path)).best_time_file
    assert [*best.items()] == [("8x8/10", str(standard)), ("8x8/10 (known board)", str(practice))]

    main(["score", str(tmp_path), "--summary"])
    text = capsys.readouterr().out
    assert "8x8/10: 1 game, 1 won" in text and "8x8/10 (known board): 1 game, 1 won" in text


@pytest.mark.parametrize("code", [*range(17), 99])
def test_a_game_has_luck_only_if_its_mines_are_hidden_and_stay_in_place(code, tmp_path):
    row = ms.score(saved_as_evf(tmp_path, "a", made_game(0, "won"), code)).iloc[0]
    assert row[["guesses", "needless", "survival"]].notna().tolist() == [code in (0, 3, 4, 5)] * 3
    assert row.won and row.time > 0


@pytest.mark.parametrize(("code", "mines"), [(6, 10), (7, 10), (0, 11), (10, 11)])
def test_a_mine_that_is_added_under_a_guess_does_not_change_the_level(code, mines, tmp_path):
    path = saved_as_evf(tmp_path, "a", made_game(0, "lost", "8x8/11"), code)
    scores = ms.score(path)
    assert scores.mines[0] == ms.read_game(path).level.mines == mines
    assert scores.ranked[0] is None
    (name,) = ms.summary(scores).index
    assert name.startswith(f"8x8/{mines} (") if code else name == "8x8/11"


def test_the_board_of_another_mode_has_no_rarity_even_if_its_moves_are_damaged(tmp_path):
    path = saved_as_evf(tmp_path, "a", made_game(0, "won", "8x8/10"), mode=5)
    (tmp_path / "cut.evf").write_bytes(path.read_bytes()[:-20])
    with pytest.warns(UserWarning, match="cut.evf"):
        scores = ms.score(tmp_path)
    assert scores[["percentile", "one_in", "side", "ranked"]].isna().all(axis=None)
    assert ['"no-guess"' in basis for basis in scores.basis] == [True, True]


def test_an_unknown_mode_stays_text_in_a_table_and_on_a_terminal(played, capsys):
    path = str(played(BOARD, (LEFT, (1, 1)), header="Mode: =1+1,\x1b[2J\n"))
    for options in [], ["--summary"]:
        main(["score", path, *options])
        assert "unknown: =1+1,\\x1b[2j" in capsys.readouterr().out
        main(["score", path, "--csv", *options])
        (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
        assert row["mode"].startswith("unknown: =1+1,")


@pytest.mark.parametrize("ending", ["won", "lost", "unfinished"])
def test_a_game_counts_once_however_many_files_and_formats_hold_it(ending, tmp_path, capsys):
    board, events = made_game(0, ending)
    events[2:2] = [(0, code, 200, 200) for code in LEFT]  # Only some programs count this click.
    events = [(time + 3 * (time > 0), *rest) for time, *rest in events]  # Some formats drop 3 ms.
    for name, write in files.WRITERS.items():
        (tmp_path / name).write_bytes(write(board, events))
    scores = ms.score([tmp_path, tmp_path / "a.avf"])
    assert len(scores) == len(files.WRITERS) + 1
    assert ms.summary(pd.concat([scores, scores])).games.tolist() == [1]
    main(["score", str(tmp_path), "--summary"])
    assert "9x8/10: 1 game," in capsys.readouterr().out


def test_different_games_on_one_board_count_apart(tmp_path):
    gestures = [(LEFT, (1, 1)), (LEFT, (0, 1)), (LEFT, (1, 0))]
    first = BOARD, events_of(*gestures)
    same_time = BOARD, events_of(*(gestures[at] for at in (0, 2, 1)))
    for name, game in enumerate([first, slower(first), same_time]):
        saved_as_evf(tmp_path, name, game)
    assert ms.summary(ms.score(tmp_path)).games.tolist() == [3]


def test_a_copy_that_states_no_mode_does_not_make_a_practice_game_standard(tmp_path):
    game = made_game(0, "won")
    paths = [saved_as_evf(tmp_path, "a", game, mode=1), files.rawvf(*game).decode()]
    for order in paths, paths[::-1]:
        assert ms.summary(ms.score(order)).games.to_dict() == {"9x8/10 (known board)": 1}


def test_a_table_that_was_saved_as_csv_has_the_same_summary(tmp_path):
    for seed, mode in enumerate([0, 0, 5]):
        saved_as_evf(tmp_path, seed, made_game(seed, "won"), mode)
    scores = ms.score([tmp_path, BOARD])
    again = pd.read_csv(io.StringIO(scores.to_csv()))
    pd.testing.assert_frame_equal(ms.summary(again), ms.summary(scores))


def test_the_command_explains_a_game(folder, capsys):
    main(["score", str(folder / "0.avf")])
    text, row = capsys.readouterr().out, ms.score(folder / "0.avf").iloc[0]
    assert f"won in {row.time:g} s, on 2024-03-14" in text
    assert f"3BV/s {row.bbbv_per_second:.3f} (3BV cleared per second)" in text
    assert "made player" not in text and len(text.splitlines()) < 16


def test_the_command_sums_up_a_folder_despite_a_bad_file(folder, capsys):
    assert main(["score", str(folder)]) != 0
    printed = capsys.readouterr()
    assert "1_bad.avf" in printed.err
    assert "8x8/10: 5 games, 3 won" in printed.out

    main(["score", str(folder), "--summary", "--json"])
    assert [each["games"] for each in json.loads(capsys.readouterr().out)] == [5, 1]
