import csv
import io
import os
import struct
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_files_text import BOARD, FORMS

from msresearch import bbbv, islands, openings, parse_board, read_board, zini

BBBV = 5  # One opening, and four isolated cells at the bottom left.
CELLS = [(0, 0), (2, 1), (2, 2), (3, 2)]


def block(cells=CELLS, origin=0):
    pairs = bytes(number + origin for row, col in cells for number in (col, row))
    return struct.pack(">BBH", 5, 4, len(cells)) + pairs


def avf(value=BBBV):
    pairs = bytes(number + 1 for cell in CELLS for number in cell)
    return b"4\1\2\3\4\6\4\3\0\4" + pairs + b"[3|B%dT1.5]" % value


def rmv(version, value=BBBV):
    skipped = [b"#3BV:%d#" % value, b"release", b"player"][version - 1 :]
    sections = [*skipped, b"time" + block()]
    header = b"*rmv\0" + bytes([version]) + bytes(2 + 2 * version)
    header += b"".join(struct.pack(">H", len(section)) for section in sections)
    return header.ljust(26 + 2 * version, b"\0") + b"".join(sections)


def mvf(release, start):
    return (b"\x11M".ljust(27) + release).ljust(start) + block(origin=1)


def evf(version, flags=0, mines=4, value=BBBV):
    header = struct.pack(">BBxBBH3xH", version, flags, 4, 5, mines, value)
    if version < 3:
        header = (header[:2] + header[3:]).ljust(14) + b"text\0" * (8 if version == 2 else 7)
    elif version == 3:
        header = header.ljust(15) + b"text\0" * 8
    else:
        header = header.ljust(34) + b"text\0" * (6 if flags else 4) + b"\0\2id"
    return header + np.packbits(BOARD).tobytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


FILES = {
    "a.mbf": block(),
    "a.abf": block(CELLS[::-1]),
    "a.avf": avf(),
    "v1.rmv": rmv(1),
    "v2.rmv": rmv(2),
    "old.mvf": block() + bytes(200),
    "2005.mvf": mvf(b"5", 97),
    "2007.mvf": mvf(b"7", 84),
    "older.avf": avf().replace(b"|", b""),
    "lost.rmv": rmv(1, value=0),
    **{f"v{version}.evf": evf(version) for version in range(4)},
    "v4.evf": evf(4),
    "transcoded.evf": evf(4, flags=0x08),
    "bool.npy": npy(BOARD.astype(bool)),
    "columns.npy": npy(np.asfortranarray(BOARD, ">f4")),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")

    def read(name, data):
        (folder / name).write_bytes(data)
        return read_board(folder / name)

    return read


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_board_by_suffix_or_by_content(name, read):
    for board in read(name.upper(), FILES[name]), parse_board(FILES[name]):
        assert board.dtype == bool
        assert board.tolist() == BOARD.tolist()


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_anywhere_never_gives_another_board(name, read):
    for length in range(len(FILES[name])):
        with suppress(ValueError):
            assert read(name, FILES[name][:length]).tolist() == BOARD.tolist()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.mbf", block([(4, 0)]), "off the"),
        ("a.mbf", block([(1, 1), (1, 1)]), "twice"),
        ("a.mbf", block()[:-2], "truncated"),
        ("a.mbf", block() * 20, "extra bytes"),
        ("a.mbf", block() + bytes(200), "extra bytes"),
        ("a.mbf", bytes(4), "at least 1"),
        ("a.bin", block() * 20, "no board"),
        ("a.mvf", mvf(b"5", 97)[:97] + block(), "off the"),
        ("a.mvf", mvf(b"8", 84), "not supported"),
        ("a.avf", avf(value=9), "3BV 9"),
        ("a.rmv", rmv(1, value=9), "3BV 9"),
        ("a.evf", evf(3, value=9), "3BV 9"),
        ("a.evf", evf(4, mines=5), "5 mines"),
        ("a.evf", evf(5), "not supported"),
        ("a.npy", npy(BOARD.astype(object)), "pickles"),
        ("a.npy", npy(BOARD * 2), "is 2"),
        ("a.npy", npy([BOARD, BOARD]), "one board"),
        ("a.npy", npy(BOARD) * 2, "one array"),
        ("a.npy", npy(BOARD).replace(b"(4, 5), }        ", b"(99999, 99999), }"), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_its_cause(name, data, cause, read):
    with pytest.raises(ValueError, match=cause):
        read(name, data)


def test_a_header_that_claims_a_huge_array_takes_no_memory():
    data = npy(BOARD).replace(b"(4, 5), }        ", b"(9999999, 4, 5),}")
    tracemalloc.start()
    with pytest.raises(ValueError, match="truncated"):
        parse_board(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7


def test_the_board_of_a_replay_needs_neither_pandas_nor_the_solver():
    code = f"import sys, msresearch as ms; ms.parse_board({avf()!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "msresearch.solver"} & set(loaded)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "data"),
    [*FILES.items(), *((f"{i}.txt", text.encode()) for i, text in enumerate(FORMS))],
    ids=lambda value: value if isinstance(value, str) else "",
)
@settings(max_examples=20)
@given(draws=st.data())
def test_a_mangled_file_gives_a_board_or_a_value_error(read, name, data, draws):
    syntax = st.text("01289*.,;-[]()#&=\"' \t\nbm", max_size=6).map(str.encode)
    for _ in range(draws.draw(st.integers(1, 3))):
        start = draws.draw(st.integers(0, len(data)))
        end = start + draws.draw(st.integers(0, 6) | st.just(len(data)))
        data = data[:start] + draws.draw(syntax | st.binary(max_size=6)) + data[end:]
    for attempt in (lambda: read(name, data)), (lambda: parse_board(data)):
        with suppress(ValueError):
            board = attempt()
            assert (board.dtype, board.ndim, board.size > 0) == (bool, 2, True)


def test_real_replays_have_their_recorded_values():
    if not (folder := os.environ.get("MSRESEARCH_REPLAYS")):
        pytest.skip("MSRESEARCH_REPLAYS names no folder of replays")
    replays = list(csv.DictReader(Path(folder, "expected.csv").read_text().splitlines()))
    assert replays
    keys = "rows", "cols", "mines", "bbbv", "openings", "islands", "zini"
    for replay in replays:
        path = Path(folder, replay["file"])
        for board in read_board(path), parse_board(path.read_bytes()):
            metrics = (metric(board) for metric in (np.sum, bbbv, openings, islands, zini))
            assert [*board.shape, *metrics] == [int(replay[key]) for key in keys], path.name
