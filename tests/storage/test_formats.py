"""Tests that files of every version load and that corrupt files never crash the game."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.campaign.commands import CommandRejectedError, PickUpgrade, RetryWave, StartWave, Undo
from game.campaign.game import Game
from game.campaign.persistence.validation import check_run
from game.sim.state.tick_context import TickInput
from game.storage import records, save_data, slots
from game.storage.user_data import UserDataStore
from tests.storage.saves import (
    FIXTURE_DIRECTORY,
    get_notice_keys,
    read_directory_files,
    reload_run,
    remove_records,
)
from tests.support import GAME_CATALOG

FORMATS = {
    "run_a.json": slots.FORMAT,
    save_data.FILE_NAME: save_data.FORMAT,
    records.FILE_NAME: records.FORMAT,
}
INVALID_VALUES = st.sampled_from([
    None, True, -1, 0, 3, 999, 2**31, 10**18, 10**30, 1e308, float("inf"), float("nan"), "", "x", "../x",
    "pebble@9 set:: @ -", "sprout " + "pebble " * 40, "died", "upgrade", "wave", [], [None], {}, {"x": 1},
])  # fmt: skip


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_version_has_loadable_fixture(home_directory, name):
    for version in range(1, FORMATS[name].version + 1):
        directory = home_directory / str(version)
        directory.mkdir(parents=True)
        shutil.copy(FIXTURE_DIRECTORY / f"v{version}" / name, directory)
        with UserDataStore(directory, GAME_CATALOG) as user_data:
            assert get_notice_keys(user_data) == []
            assert user_data.has_saved_run or user_data.records or user_data.profile.history


def test_version_1_files_load_expected_values(home_directory):
    shutil.copytree(FIXTURE_DIRECTORY / "v1", home_directory)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (user_data.settings.language, user_data.settings.bindings) == ("ja", {"dash": ("x",)})
        assert (user_data.profile.recipes, user_data.profile.totals["kills"]) == ({"wildfire"}, 5000)
        assert (user_data.records[0].score, user_data.profile.history[0].wave) == (2_385_200, 23)
        lost_game = Game(GAME_CATALOG, user_data.load_run().run)
    lost_game.apply(RetryWave())
    assert (lost_game.run.shade.x, lost_game.run.shade.y, lost_game.run.shade.gold) == (700.5, 600, 40)
    (home_directory / "run_b.json").unlink()
    run, _ = reload_run(home_directory)
    assert (run.seed, run.phase, run.wave, run.gold, len(run.history)) == (11, "shop", 4, 40, 1)
    assert [str(card) for card in run.decks[0].slots[:3]] == ["pebble@2", "None", "set:r2:3"]


def test_save_with_removed_card_loads_remaining_cards(home_directory):
    shutil.copytree(FIXTURE_DIRECTORY / "v1", home_directory)
    run, notices = reload_run(home_directory, remove_records(cards="set"))
    assert "NOTICE_CONTENT_MISSING" in notices
    assert (str(run.decks[0].slots[0]), run.decks[0].slots[2]) == ("pebble@2", None)


def open_and_play(name, content):
    """Load and play `content` as the file `name`, and return the keys of the load notices.

    Assert that unreadable content is still on disk afterwards.
    """
    with TemporaryDirectory() as directory:
        (Path(directory) / name).write_bytes(content)
        with UserDataStore(Path(directory), GAME_CATALOG) as user_data:
            notices = get_notice_keys(user_data)
            user_data.get_achievement_progress()
            for past_run in (*user_data.records, *user_data.profile.history):
                past_run.parse_decks(GAME_CATALOG), past_run.score, user_data.find_replay_path(past_run)
            if resumed_run := user_data.load_run():
                game = Game(GAME_CATALOG, resumed_run.run)
                for command in (Undo(), RetryWave(), PickUpgrade(0), StartWave(), TickInput()):
                    try:
                        game.apply(command)
                    except CommandRejectedError:
                        continue
                check_run(game.run, GAME_CATALOG)
        assert not notices or content in read_directory_files(Path(directory)).values()
    return notices


@pytest.mark.parametrize("name", FORMATS)
@given(st.integers(0, 10_000), st.integers(0, 40), st.binary(max_size=8))
def test_corrupt_bytes_never_raise(name, offset, length, patch):
    original = (FIXTURE_DIRECTORY / "v1" / name).read_bytes()
    offset %= len(original)
    content = original[:offset] + patch + original[offset + length :]
    if not open_and_play(name, content) and FORMATS[name].integrity_check:
        assert json.loads(content)["data"] == json.loads(original)["data"]


def iterate_entries(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from iterate_entries(value[key])


@pytest.mark.parametrize("name", FORMATS)
@given(st.integers(0, 10_000), INVALID_VALUES, st.booleans())
def test_invalid_value_with_valid_checksum_never_raises(name, offset, invalid_value, should_delete):
    data = FORMATS[name].decode_data((FIXTURE_DIRECTORY / "v1" / name).read_bytes())
    entries = list(iterate_entries(data))
    container, key = entries[offset % len(entries)]
    container[key] = invalid_value
    if should_delete and invalid_value is None:
        del container[key]
    notice_keys = open_and_play(name, FORMATS[name].encode_data(data))
    assert set(notice_keys) <= GAME_CATALOG.text.strings.keys()
