import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import naive
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import msresearch as ms
from msresearch.cli import main

SMALL, LARGE = (naive.from_text(case["board"]) for case in naive.cases("boards")[:2])


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ms.write_board(SMALL, "small.txt")
    ms.write_board(LARGE, "large.mbf")

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_score_prints_the_counts_and_what_the_percentile_rests_on(run):
    status, out, _ = run("score", "large.mbf", "small.txt", "--start", "0,2")
    assert status == 0
    for words in "3BV 187, openings 14, islands 8", "1,000,000,000 sampled", "exactly", "a mine":
        assert words in out


def test_json_is_a_list_of_what_python_gives(run):
    scores = json.loads(run("score", "large.mbf", "--json")[1])
    table = ms.score("large.mbf").astype(object)
    assert scores == table.where(table.notna(), None).to_dict("records")
    assert (scores[0]["file"], scores[0]["rows"], scores[0]["bbbv"]) == ("large.mbf", 16, 187)


def test_json_is_strict_for_a_board_past_the_data(run):
    ms.write_board(np.arange(480).reshape(20, 24) < 99, "wall.txt")
    (score,) = json.loads(run("score", "wall.txt", "--json")[1], parse_constant=pytest.fail)
    assert score["one_in_is_bound"] and score["one_in_high"] is None


def test_score_rates_the_lowest_and_the_highest_expert_board(run):
    wall = np.arange(480).reshape(16, 30) < 99
    spaced = np.zeros_like(wall)
    spaced[[1, 4, 7, 10, 13, 15], 1::3] = spaced[0] = spaced[2, :9] = True
    for board, words in [
        (wall, "about one board in 3.6e+48 has a 3BV this low"),
        (spaced, "about one board in 6.3e+21 has a 3BV this high"),
    ]:
        ms.write_board(board, "lying.txt")
        ms.write_board(board.T, "upright.txt")
        assert run("score", "lying.txt", "upright.txt")[1].count(words) == 2


def test_csv_keeps_a_file_name_as_text(run):
    ms.write_board(SMALL, "=1+1.txt")
    (row,) = csv.DictReader(io.StringIO(run("score", "=1+1.txt", "--csv")[1]))
    assert (row["file"], row["bbbv"]) == ("'=1+1.txt", "23")


def test_csv_keeps_integers_whole_in_a_column_with_gaps(run):
    ms.write_boards([SMALL, SMALL], "two.txt")
    rows = csv.DictReader(io.StringIO(run("score", "small.txt", "two.txt", "--csv")[1]))
    assert [row["board"] for row in rows] == ["", "0", "1"]


def test_a_bad_file_is_named_and_the_rest_are_scored(run, tmp_path):
    (tmp_path / "junk.txt").write_text("no board here")
    status, out, err = run("score", ".", "absent.avf", "--json")
    assert status == 1
    assert [score["bbbv"] for score in json.loads(out)] == [187, 23]
    assert "junk.txt" in err and "absent.avf" in err


def test_plot_draws_the_boards(run, tmp_path):
    assert run("score", "small.txt", "large.mbf", "--plot", "out.png")[0] == 0
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["score small.txt", "advise view.txt --mines 1"])
def test_a_plot_that_fails_leaves_the_old_picture(run, command, monkeypatch):
    Path("view.txt").write_text("01?\n01?\n")
    Path("out.svg").write_text("old")
    draw, calls = Figure.draw, []

    def fail_after_the_layout(*arguments):
        calls.append(arguments)
        if len(calls) > 1:
            raise RuntimeError("cannot draw")
        return draw(*arguments)

    monkeypatch.setattr(Figure, "draw", fail_after_the_layout)
    status, _, err = run(*command.split(), "--plot", "out.svg")
    assert status == 1 and "cannot draw" in err
    assert Path("out.svg").read_text() == "old"


def test_score_says_how_other_boards_were_dealt_and_claims_no_rarity(run):
    run("generate", "8x8/10", "--placement", "Perlin", "-n", "2", "--one-file", "-o", "b.txt")
    status, out, _ = run("score", "b.txt")
    assert status == 0 and out.count("dealt as 8x8/10 placement=Perlin()") == 2
    assert "one board in" not in out and "percentile" not in out and "rankings" not in out


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("-n 5", "-n 3"),
        ("-n 2", "-n 2 --offset 2"),
        ("-n 2", "-n 1"),
        ("-n 1", "-n 2"),
        ("-n 2", "-n 2 --one-file"),
    ],
)
def test_generate_refuses_to_mix_its_files_with_older_ones(run, first, second):
    run("generate", "easy", "--seed", "1", "-o", "b.txt", *first.split())
    before = contents()
    status, _, err = run("generate", "easy", "--seed", "2", "-o", "b.txt", *second.split())
    assert status == 1 and "another name" in err
    assert contents() == before


def test_generate_replaces_the_one_file_that_is_named(run):
    Path("small-notes.txt").write_text("mine")
    assert run("generate", "easy", "--seed", "1", "-o", "small.txt")[0] == 0
    assert np.array_equal(ms.read_board("small.txt"), ms.generate("easy", seed=1))


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_generate_leaves_no_part_of_a_set_when_it_fails(run, error, monkeypatch):
    before, write = contents(), ms.write_board

    def fail_at_the_third(board, path):
        if path.name == "b-2.txt":
            raise error
        write(board, path)

    monkeypatch.setattr(ms, "write_board", fail_at_the_third)
    assert run("generate", "easy", "-n", "5", "--seed", "1", "-o", "b.txt")[0] != 0
    assert contents() == before


def test_a_generated_board_pipes_into_score():
    command = [sys.executable, "-m", "msresearch"]
    text = subprocess.check_output([*command, "generate", "easy", "--seed", "5"])
    (score,) = json.loads(subprocess.check_output([*command, "score", "-", "--json"], input=text))
    assert score["bbbv"] == naive.metrics(naive.deal(9, 9, 10, 5, 0))["bbbv"]


def test_generate_passes_on_every_rule(run):
    flags = "--first-click low --start 2,3 --placement Perlin(scale=4) --no-guess reject"
    flags += " --logic pair --bbbv-range 5,30 --seed 3 --offset 7 -n 2"
    rules = {"first_click": "low", "start": (2, 3), "no_guess": "reject", "logic": "pair"}
    ensemble = ms.Ensemble("easy", placement=ms.Perlin(scale=4), bbbv_range=(5, 30), **rules)
    expected = ms.generate(ensemble, 2, seed=3, offset=7)
    out = run("generate", "easy", *flags.split())[1]
    assert np.array_equal([ms.parse_board(text) for text in out.split("\n\n")], expected)
    run("generate", "easy", *flags.split(), "-o", "b.mbf")
    assert np.array_equal(ms.read_board("b-8.mbf"), expected[1])


def test_a_fresh_seed_is_printed_so_that_the_board_can_be_dealt_again(run):
    _, out, err = run("generate", "expert")
    assert run("generate", "expert", "--seed", err.split()[-1])[1] == out


def test_sample_prints_the_counts_that_python_gives(run):
    out = run("sample", "easy", "-n", "1e3", "--seed", "1", "--metrics", "bbbv,zini", "--csv")[1]
    expected = ms.sample("easy", 1000, seed=1, metrics=["bbbv", "zini"]).counts
    assert pd.read_csv(io.StringIO(out)).equals(expected)


def test_cite_prints_a_statistic_or_lists_them(run):
    for style in "sentence", "latex", "bibtex", "code":
        printed = run("cite", "expert.bbbv.mean", "--style", style)[1]
        assert printed == ms.cite("expert.bbbv.mean", style) + "\n"
    assert run("cite", "--style", "bibtex")[1] == ms.cite(style="bibtex") + "\n"
    assert len(run("cite")[1].splitlines()) == len(ms.statistics())


@pytest.mark.parametrize("command", ["score", "generate", "sample", "cite", "verify"])
def test_help_has_examples(run, command):
    assert f"examples:\n  msresearch {command}" in run(command, "--help")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("generate export", "unknown level"),
        ("generate easy -n -1 --seed 1", "at least 0"),
        ("generate easy -n many", "whole number"),
        ("generate easy --placement perlin(size=3)", "size"),
        ("generate easy --placement wavy", "unknown placement"),
        ("generate easy -o nowhere/b.txt", "nowhere"),
        ("sample easy --metrics bbv", "did you mean"),
        ("score small.txt --start 9,9", "off the board"),
        ("score small.txt --start 3", "two numbers"),
        ("score small.txt --plot out.doc", "doc"),
        ("cite expert.mean", "expert.bbbv.mean"),
        ("verify nowhere", "nowhere"),
        ("", "COMMAND"),
    ],
)
def test_a_mistake_gets_a_message_and_a_failing_status(run, arguments, cause):
    status, _, err = run(*arguments.split())
    assert status in (1, 2)
    assert cause in err


@pytest.mark.skipif(os.name != "posix", reason="needs a carriage return in a file's name")
def test_a_table_has_one_row_per_file_in_utf8_whatever_the_name_and_locale(tmp_path):
    names = ["Müller.txt", "a\r=1+1.txt"]
    for name in names:
        ms.write_board(SMALL, tmp_path / name)
    command = [sys.executable, "-m", "msresearch", "score", "--csv", *names]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    table = subprocess.check_output(command, cwd=tmp_path, env=environment)
    assert pd.read_csv(io.BytesIO(table)).file.tolist() == names


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_eight_solver_threads_fit_in_four_gigabytes():
    command = f"ulimit -v {4 * 2**20}; {sys.executable} -m msresearch sample expert -n 500 --jobs 8"
    assert b"won" in subprocess.check_output(["sh", "-c", f"{command} --metrics won"])


def test_odd_paths_give_no_traceback(run, monkeypatch):
    assert run("sample", "easy", "-n", "9", "--seed", "1", "--store", "~runs")[0] == 0
    assert run("verify", "~runs", "--jobs", "1")[0] == 0
    monkeypatch.setenv("PATH", "")
    status, _, err = run("score", "small.txt", "--plot", "x.pgf")
    assert status == 1 and "not found" in err
