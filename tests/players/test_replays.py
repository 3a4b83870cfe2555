"""The decoders of replays: whole files, damaged ones, and the limits."""

import csv
import os
import tracemalloc
import warnings
from pathlib import Path

import ms_toollib
import numpy as np
import pandas as pd
import pytest
import replay_files as files
from replay_files import LEFT, RIGHT, WRITERS, events_of, made_game

import msresearch as ms
from msresearch.players.replays._rawvf import Rawvf

INPUTS = Path(__file__).parents[1] / "cases" / "inputs"
ENDINGS = ["won", "lost", "unfinished"]
COUNTS = ["solved_bbbv", "left", "right", "chords", "effective"]


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_game(name, ending, saved):
    for seed in range(3):
        board, events = made_game(seed, ending)
        game = ms.read_game(saved(name, WRITERS[name](board, events)))
        as_text = ms.read_game(saved("plain.rawvf", files.rawvf(board, events)))
        assert np.array_equal(game.board, board)
        assert (game.won, game.lost) == (ending == "won", ending == "lost")
        assert game.mode == "standard"
        assert game.time == as_text.time
        assert game.clicks.equals(as_text.clicks)
        assert game.date == (None if name == "old.mvf" else files.DATE)
        assert "made player" not in repr(vars(game))
        if not game.won:  # A made win may have clicks to spare.
            assert game.time == events[-1][0] / 1000


@pytest.mark.parametrize("ending", ENDINGS)
def test_made_games_agree_with_ms_toollib(ending, saved):
    for seed in range(40):
        level = "8x8/10" if seed % 2 else "16x16/40"
        board, events = made_game(seed, ending, level)
        game = ms.read_game(saved("a.rawvf", files.rawvf(board, events)))
        events = [event for event in events if event[0] <= round(1000 * game.time)]
        data = bytearray(files.evf(board, events, version=3, lead=0))
        data[12:15] = round(1000 * game.time).to_bytes(3, "big")  # The peer trusts this time.
        path = saved("a.evf", data)

        peer = ms_toollib.EvfVideo(str(path))
        peer.parse()
        peer.analyse()
        peer.current_time = 1e8
        ours = ms.score(path).iloc[0]
        theirs = [peer.bbbv_solved, peer.left, peer.right, peer.double, peer.ce]
        assert ours[COUNTS].tolist() == theirs, seed
        assert ours.won == peer.is_completed
        assert ours.ioe == pytest.approx(peer.ioe)
        assert ours.bbbv_per_second == pytest.approx(peer.bbbv_s)
        assert ours.stnb == pytest.approx(peer.stnb)


def test_real_replays_give_their_published_values():
    if not (folder := os.environ.get("MSRESEARCH_REPLAYS")):
        pytest.skip("MSRESEARCH_REPLAYS names no folder of replays")
    with open(Path(folder, "moves.csv"), encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["agreed"] == "1"]
    assert rows
    for row in rows:
        ours = ms.score(Path(folder, row["file"])).iloc[0]
        if row["file"] == "intermediate.avf":  # ms_toollib counts its left click off the board.
            row["left"] = int(row["left"]) - 1
        for name in "won", "time", "bbbv", *COUNTS:
            assert ours[name] == float(row[name]), (row["file"], name)
        modes = {"nested_opening.rawvf": "known board", "beginner_v3.evf": "no-guess"}
        assert ours["mode"] == modes.get(row["file"], "standard")


@pytest.mark.parametrize(
    ("mode", "code", "clones_code", "word"),
    [
        ("standard", 0, 1, "Classic"),
        ("known board", 1, 3, "UPK"),
        ("cheat", 2, 4, "cheat"),
        ("density", 3, 2, "Density"),
        ("unknown: 77", 77, 77, "77"),
    ],
)
def test_a_mode_has_one_name_in_every_format(mode, code, clones_code, word, saved):
    game = made_game(0, "won")
    for name, data in [
        *(("a.evf", files.evf(*game, version, mode=code)) for version in range(5)),
        ("a.evfs", files.evfs([files.evf(*game, 4, mode=code)])),
        *(("a.rmv", files.rmv(*game, version, mode=code)) for version in (1, 2)),
        *(("a.mvf", files.mvf(*game, release, mode=clones_code)) for release in (b"5", b"7")),
        ("a.rawvf", files.rawvf(*game, f"Mode: {word}\n")),
    ]:
        path = saved(name, data)
        assert ms.read_game(path).mode == ms.score(path)["mode"][0] == mode, name


def test_every_code_of_a_mode_has_a_name_of_its_own(saved):
    game, codes = made_game(0, "won"), [*range(19), 256, 65535]
    modes = [ms.read_game(saved("a.evf", files.evf(*game, 4, mode=code))).mode for code in codes]
    assert len(set(modes)) == len(codes)


@pytest.mark.parametrize(
    ("program", "word", "mode"),
    [
        ("Minesweeper Arbiter", "Density", "standard"),
        ("Minesweeper Arbiter", "UPK", "known board"),
        ("Minesweeper Clone", "Density", "density"),
    ],
)
def test_a_custom_game_of_arbiter_is_standard_though_called_density(program, word, mode, saved):
    data = files.rawvf(*made_game(0, "won"), f"Program: {program}\nMode: {word}\n")
    assert ms.read_game(saved("a.rawvf", data)).mode == mode


def test_a_left_release_off_the_board_is_a_click_except_in_arbiter(saved):
    assert ms.score(INPUTS / "left_off_board.rawvf").left[0] == 2
    board = np.array([[0, 1, 0]], bool)
    events = events_of((LEFT, (0, 0)), (LEFT, (0, 5)), (RIGHT, (0, 5)), (LEFT, (0, 2)))
    for name, write in WRITERS.items():
        row = ms.score(saved(name, write(board, events))).iloc[0]
        assert (row.left, row.right) == (2 if name == "a.avf" else 3, 1), name


def test_early_flags_and_question_marks_are_read(saved):
    board = np.array([[0, 1, 0, 0, 1, 0]], bool)
    events = events_of((LEFT, (0, 0)), (files.RIGHT * 2, (0, 5)), (LEFT, (0, 5)))
    with_flag = ms.read_game(saved("a.rmv", files.rmv(board, events, 2, early_flags=[(0, 1)])))
    assert with_flag.clicks.iloc[0].tolist() == [0, 0, 1, "right", True]

    # With question marks on, a third right click clears the cell. Otherwise it flags it again.
    events = events_of((LEFT, (0, 0)), (files.RIGHT * 3, (0, 5)), (LEFT, (0, 5)))
    for marks in False, True:
        for name, data in [
            ("a.avf", files.avf(board, events, marks)),
            ("a.rmv", files.rmv(board, events, 1, marks=marks)),
            ("a.rawvf", files.rawvf(board, events, "Marks: On\n" * marks)),
        ]:
            assert ms.read_game(saved(name, data)).clicks.effective.iloc[-1] == marks


def test_the_rarer_codes_of_evf_are_read(saved):
    board = np.array([[0, 1], [0, 0]], bool)
    gestures = [([10, 10], (0, 0)), ([11, 11], (0, 1)), ([12, 12], (1, 1)), ([9, 3, 5], (0, 0))]
    for version in 3, 4:
        game = ms.read_game(saved("a.evf", files.evf(board, events_of(*gestures), version)))
        assert game.clicks.kind.tolist() == ["left", "right", "chord", "chord"]
        assert game.won


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_text_replay_is_read_as_editors_save_it(encoding, line_end, saved):
    data = files.rawvf(*made_game(1, "won"))
    other = data.decode().replace(".", ",").replace("\n", line_end).encode(encoding)
    game = ms.read_game(saved("b.rawvf", other))
    assert game.clicks.equals(ms.read_game(saved("a.rawvf", data)).clicks)


def game_or_none(path):
    try:
        return ms.read_game(path)
    except ValueError as error:
        assert path.name in str(error)
        return None


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_file_gives_its_true_time_or_none(name, ending, saved):
    board, events = made_game(5, ending, "5x4/3")
    whole = ms.read_game(saved(name, WRITERS[name](board, events)))
    data = WRITERS[name](board, events)
    if name == "a.rawvf":  # Only this header can show that whole lines are missing.
        data = files.rawvf(board, events, f"Time: {whole.time}\n")
    for length in range(len(data)):
        if game := game_or_none(saved(name, data[:length])):
            assert (game.won, game.lost, game.time) == (whole.won, whole.lost, whole.time), length


@pytest.mark.parametrize("name", WRITERS)
def test_an_altered_file_gives_a_possible_game_or_a_message(name, saved):
    rng, data = np.random.default_rng(0), WRITERS[name](*made_game(2, "won", "5x4/3"))
    refused = 0
    for _ in range(300):
        altered = bytearray(data)
        for at in rng.integers(len(data), size=rng.integers(1, 5)):
            altered[at : at + rng.integers(3)] = rng.bytes(rng.integers(3))
        if game := game_or_none(saved(name, altered)):
            assert game.time >= 0 and len(game.clicks) and not (game.won and game.lost)
        refused += game is None
    assert 0 < refused < 300


BOARD, EVENTS = made_game(0, "lost")
BACKWARD = [*EVENTS[:-2], (0, "mv", 0, 0), *EVENTS[-2:]]
EARLY = EVENTS[:-2]  # Without the fatal click.
DAMAGED = [
    ("cut.avf", files.avf(BOARD, EVENTS)[:-40], "truncated"),
    ("cut.rmv", files.rmv(BOARD, EVENTS, 2)[:-9], "truncated"),
    ("cut.evf", files.evf(BOARD, EVENTS, 4)[:-9], "truncated"),
    ("cut.mvf", files.mvf(BOARD, EVENTS, b"7")[:-1], "truncated"),
    ("cut.rawvf", files.rawvf(BOARD, EVENTS)[:-4], "cut or damaged"),
    ("none.rawvf", files.rawvf(BOARD, []), "no move"),
    ("code.rmv", files.rmv(BOARD, EVENTS, 2, end=99), "unknown code 99"),
    ("won.rmv", files.rmv(BOARD, EVENTS, 2, end=16), "says that the game was won"),
    ("won.evf", files.evf(BOARD, EVENTS, 4, last=b"R\0"), "says that the game was won"),
    ("lost.rmv", files.rmv(BOARD, EARLY, 2, end=15), "says that the game was lost"),
    ("lost.evf", files.evf(BOARD, EARLY, 4, last=b"S\0"), "says that the game was lost"),
    *(
        (f"completed_{each}.evf", files.evf(BOARD, EARLY, each, completed=True), "was won")
        for each in range(5)
    ),
    ("both.evf", files.evf(BOARD, EVENTS, 4, last=b"S\0", completed=True), "was won"),
    ("won.rawvf", files.rawvf(BOARD, EARLY, "Status: Won\n"), "was won"),
    ("lost.rawvf", files.rawvf(BOARD, EARLY, "Status: lost\n"), "was lost"),
    ("line.rawvf", files.rawvf(BOARD, EARLY) + b"won\n", "was won"),
    ("won.mvf", files.mvf(BOARD, EARLY, b"5", stated=b"\0\0\0\0\x09\0\x09"), "was won"),
    ("time.mvf", files.mvf(BOARD, EARLY, b"7", stated=b"\1\0\0"), "moves stop before"),
    ("time.avf", files.avf(BOARD, EARLY, timer="60.00"), "moves stop before"),
    ("recursive.evf", files.evf(BOARD, EVENTS, 4, mode=11), "cannot follow"),
    ("back.avf", files.avf(BOARD, BACKWARD), "backward"),
    ("size.rawvf", files.rawvf(BOARD, EVENTS, "SquareSize: 0\n"), "cell size"),
]


@pytest.mark.parametrize(("name", "data", "cause"), DAMAGED, ids=[each[0] for each in DAMAGED])
def test_damaged_moves_leave_the_board_and_name_their_cause(name, data, cause, saved):
    path = saved(name, data)
    assert np.array_equal(ms.read_board(path), BOARD)
    with pytest.raises(ValueError, match=cause):
        ms.read_game(path)
    with pytest.warns(UserWarning, match=f"{name}: only the board is scored.*{cause}"):
        row = ms.score(path).iloc[0]
    assert row.bbbv == ms.bbbv(BOARD)
    assert row["won":].isna().all()


@pytest.mark.parametrize("ending", ["won", "lost"])
def test_a_stated_result_is_accepted_only_if_the_moves_give_it(ending, saved):
    game = made_game(0, ending)
    for stated in "won", "lost":
        solved = b"\0\x09" if stated == "won" else b"\0\x08"
        for name, data in [
            ("a.rawvf", files.rawvf(*game, f"Status: {stated}\n")),
            ("a.rawvf", files.rawvf(*game) + f"9.5 {stated}\n".encode()),
            ("a.rmv", files.rmv(*game, 1, end=16 if stated == "won" else 15)),
            ("a.evf", files.evf(*game, 4, last=b"R\0" if stated == "won" else b"S\0")),
            ("a.mvf", files.mvf(*game, b"5", stated=b"\0\0\0\0\x09" + solved)),
        ]:
            assert (game_or_none(saved(name, data)) is not None) == (stated == ending), name


def test_a_board_without_moves_is_no_game_and_no_cause_for_a_warning(saved):
    path = saved("a.mbf", files.block(BOARD))
    with pytest.raises(ValueError, match="no replay"):
        ms.read_game(path)
    with warnings.catch_warnings(action="error"):
        assert pd.isna(ms.score(path).time[0])


def test_a_stated_count_of_events_takes_no_memory(saved):
    data = files.mvf(BOARD, [], b"7")[:-3] + b"\xff\xff\xff"
    path = saved("a.mvf", data)
    ms.read_board(path)
    tracemalloc.start()
    with pytest.raises(ValueError, match="limit is 1,000,000"):
        ms.read_game(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


@pytest.mark.parametrize("name", WRITERS)
def test_too_many_events_are_refused(name, saved, monkeypatch):
    for module in "_events", "_avf":
        monkeypatch.setattr(f"msresearch.players.replays.{module}.MAX_EVENTS", len(EVENTS) - 2)
    with pytest.raises(ValueError, match="too many events"):
        ms.read_game(saved(name, WRITERS[name](BOARD, EVENTS)))


def test_only_the_mouse_events_of_a_text_count_toward_the_limit(monkeypatch):
    monkeypatch.setattr("msresearch.players.replays._events.MAX_EVENTS", len(EVENTS))
    text = files.rawvf(BOARD, EVENTS).decode().replace(")\n", ")\npressed 1 1\n\n")
    assert len(Rawvf(text).moves().events) == len(EVENTS)


def test_a_set_gives_each_game_and_survives_a_bad_one(saved):
    games = [files.evf(*made_game(seed, "won"), version=3 + seed % 2) for seed in range(3)]
    times = [ms.read_game(saved("a.evf", game)).time for game in games]
    assert ms.score(saved("a.evfs", files.evfs(games))).time.tolist() == times
    with pytest.raises(ValueError, match="several games"):
        ms.read_game(saved("a.evfs", files.evfs(games)))

    with pytest.warns(UserWarning, match="board 1"):
        scores = ms.score(saved("a.evfs", files.evfs([games[0], b"\x09junk", games[2]])))
    assert scores[["board", "time"]].values.tolist() == [[0, times[0]], [2, times[2]]]
    with pytest.warns(UserWarning, match="truncated"):
        assert ms.score(saved("a.evfs", files.evfs(games)[:-50])).time.tolist() == times[:2]
