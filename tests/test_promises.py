"""What each release promised, as tests/freeze.py recorded it with that release's own code."""

import csv
import io
import json
import shutil
import sys

import freeze
import pytest

import msresearch as ms

pytestmark = pytest.mark.parametrize(
    "release", sorted(freeze.RELEASES.iterdir()), ids=lambda path: path.name
)


def frozen(release, name):
    return json.loads((release / f"{name}.json").read_text())


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def store(release, tmp_path):
    return shutil.copytree(release / "store", tmp_path / "store")


def test_the_registers_ids_stay(release):
    assert set(frozen(release, "ids")) <= set(ms.statistics().index)


def test_the_figures_names_stay(release):
    figures = freeze.RELEASES.parents[1] / "figures"
    assert set(frozen(release, "figures")) <= {path.stem for path in figures.glob("*.png")}


def test_every_call_that_was_valid_still_is(release):
    for name, old in frozen(release, "interface").items():
        thing = ms
        for part in name.split("."):
            thing = getattr(thing, part)
        if old is None:
            continue
        new = freeze.parameters(thing)
        by_position = [each[0] for each in old if each[1] == "POSITIONAL_OR_KEYWORD"]
        assert [each[0] for each in new[: len(by_position)]] == by_position, name
        added = {each[0]: each[1:] for each in new}
        for parameter, kind, default in old:
            new_kind, new_default = added.pop(parameter)
            assert new_kind == kind and default in (None, new_default), (name, parameter)
        assert all(default or "VAR" in kind for kind, default in added.values()), name


def test_results_keep_their_attributes(release):
    now = freeze.attributes()
    for kind, names in frozen(release, "attributes").items():
        assert set(names) <= set(now[kind]), kind


def test_seeds_give_the_same_boards_and_games(release):
    assert frozen(release, "golden").items() <= freeze.golden().items()


def test_commands_print_the_same_and_tables_may_gain_columns(release):
    for command, old in frozen(release, "commands").items():
        new = freeze.output_of(command)
        if command.startswith("score") and "--json" in command:
            (was,), (now,) = json.loads(old), json.loads(new)
            assert {key: now[key] for key in was} == pytest.approx(was)
        elif command.startswith("score") and "--csv" in command:
            (header, was), (new_header, now) = (csv.reader(io.StringIO(x)) for x in (old, new))
            assert new_header[: len(header)] == header and now[:8] == was[:8]
        elif command.startswith("score"):
            assert set(old.splitlines()) <= set(new.splitlines())
        else:
            assert new == old, command


@pytest.mark.parametrize("name", freeze.STORED)
def test_the_same_call_opens_its_stored_result(release, store, name):
    assert freeze.contents(freeze.STORED[name](store)) == frozen(release, "stored")[name]


@pytest.mark.parametrize("name", sorted(set(freeze.STORED) - {"own"}))
def test_a_result_is_stored_in_the_same_bytes(release, tmp_path, name):
    freeze.STORED[name](tmp_path)
    assert files(tmp_path) != {} and files(tmp_path).items() <= files(release / "store").items()


def test_a_checkpoint_resumes(release, store):
    resumed = ms.sample(**freeze.UNFINISHED, store=store)
    assert resumed.counts.equals(ms.sample(**freeze.UNFINISHED).counts)
    assert not any(store.glob("*.partial"))


@pytest.mark.parametrize("name", freeze.STORED)
def test_load_opens_every_stored_result_whole(release, name):
    opened = [freeze.contents(ms.load(path)) for path in (release / "store").glob("*.json")]
    assert frozen(release, "stored")[name] in opened


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a fingerprint holds bytecode")
def test_a_run_of_a_users_metric_is_served_and_not_computed_again(release, store):
    before = files(store)
    freeze.STORED["own"](store)
    assert files(store) == before
