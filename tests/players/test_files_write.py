import itertools
import json
import os

import numpy as np
import pytest

from msresearch import parse_board, read_board, write_board

BOARD = [[0, 0, 1], [0, 0, 0]]


def boards():
    for shape in (1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2):
        for cells in itertools.product([0, 1], repeat=shape[0] * shape[1]):
            yield np.reshape(cells, shape)
    rng = np.random.default_rng(0)
    for shape in (16, 30), (1, 255), (255, 1), (77, 17), (254, 255):  # Two start like other files.
        for density in 0, 0.2, 1:
            yield rng.random(shape) < density


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".txt", ".json", ".CSV", ".mbf"])
def test_what_is_written_reads_back(suffix, tmp_path):
    path = tmp_path / f"board{suffix}"
    for board in boards():
        write_board(board, path)
        assert np.array_equal(read_board(path), board)
        assert np.array_equal(parse_board(path.read_bytes()), board)


def test_other_programs_read_what_is_written(tmp_path):
    for suffix in "txt", "json", "csv", "mbf":
        write_board(BOARD, tmp_path / f"a.{suffix}")
    assert (tmp_path / "a.txt").read_text() == "..*\n...\n"
    assert json.loads((tmp_path / "a.json").read_text()) == BOARD
    assert np.loadtxt(tmp_path / "a.csv", int, delimiter=",").tolist() == BOARD
    assert (tmp_path / "a.mbf").read_bytes().hex(" ") == "03 02 00 01 02 00"


@pytest.mark.parametrize(
    ("board", "name", "cause"),
    [([[2]], "a.txt", "only 0"), (np.zeros((1, 256)), "a.mbf", "255"), (BOARD, "a.avf", "suffix")],
)
def test_a_refused_write_leaves_the_old_file(board, name, cause, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=cause):
        write_board(board, tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", fill_disk)
    with pytest.raises(OSError, match=r"No space.*a\.txt"):
        write_board(BOARD, tmp_path / "a.txt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and mode bits")
def test_a_link_and_its_targets_permissions_survive_a_write(tmp_path):
    target, link = tmp_path / "target.txt", tmp_path / "link.txt"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_board(BOARD, link)
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("..*\n...\n", 0o600)
