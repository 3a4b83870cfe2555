"""What the releases promise: stored files open, seeds give the same boards, and ids stay."""

import shutil

import freeze
import pytest
from freeze import RELEASES, frozen

import msresearch as ms


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(RELEASES / "store", tmp_path / "store")


def test_the_registers_ids_stay():
    assert set(frozen("ids")) <= set(ms.statistics().index)


def test_seeds_give_the_same_boards_and_games():
    assert frozen("golden").items() <= freeze.golden().items()


@pytest.mark.parametrize("name", freeze.STORED)
def test_the_same_call_opens_its_stored_result(store, name):
    assert freeze.contents(freeze.STORED[name](store)) == frozen("stored")[name]


@pytest.mark.parametrize("name", sorted(set(freeze.STORED) - {"own"}))
def test_a_result_is_stored_in_the_same_bytes(tmp_path, name):
    freeze.STORED[name](tmp_path)
    assert files(tmp_path) != {} and files(tmp_path).items() <= files(RELEASES / "store").items()


def test_a_checkpoint_resumes(store):
    resumed = ms.sample(**freeze.UNFINISHED, store=store)
    assert resumed.counts.equals(ms.sample(**freeze.UNFINISHED).counts)
    assert not any(store.glob("*.partial"))


@pytest.mark.parametrize("name", freeze.STORED)
def test_load_opens_every_stored_result_whole(name):
    opened = [freeze.contents(ms.load(path)) for path in (RELEASES / "store").glob("*.json")]
    assert frozen("stored")[name] in opened


@pytest.mark.filterwarnings("error")
def test_written_boards_open_with_all_that_their_files_state():
    ensemble = ms.Ensemble("beginner", first_click="safe", start=(1, 2))
    first, second = ms.generate(ensemble, 2, seed=1, offset=3).tolist()
    for name in "dealt.txt", "dealt.json":
        found = ms.read_boards(RELEASES / "boards" / name)
        assert [board.tolist() for board in found] == [first, second]
        assert (found.ensemble, found.seed, found.offset, found.start) == (ensemble, 1, 3, (1, 2))
    mixed = ms.read_boards(RELEASES / "boards" / "mixed.txt")
    assert [board.tolist() for board in mixed] == [first, second[:5]]
    assert ms.read_board(RELEASES / "boards" / "narrow.csv").tolist() == [[0, 1], [1, 0]]
