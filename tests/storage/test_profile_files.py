"""Settings, the history, records, replays and crash reports."""

import json
import tempfile

import pytest

from game.campaign.commands import RetryWave
from game.campaign.persistence import snapshot
from game.content.records.settings import Settings
from game.storage.crash import write_crash_report
from game.storage.user_data import UserDataStore
from tests.storage.saves import (
    advance_ticks,
    create_game_with_gold,
    create_lost_run,
    edit_json_file,
    get_notice_keys,
    kill_hero,
    record_finished_run,
    remove_records,
    start_wave_and_save,
)
from tests.support import GAME_CATALOG, parse_test_deck

CUSTOM_SETTINGS = Settings(shake=0.25, language="ja", bindings={"dash": ("x", "pad_b"), "jump": ("z",)})


def test_settings_persist(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_settings(CUSTOM_SETTINGS)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert user_data.settings == CUSTOM_SETTINGS


@pytest.mark.parametrize("invalid_value", [7, "loud", None, float("nan"), [], {"a": 1}])
def test_invalid_value_is_dropped_and_original_file_is_kept(home_directory, invalid_value):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_settings(CUSTOM_SETTINGS)
        record_finished_run(user_data, create_lost_run(1, 5, recipes=["wildfire"]))
        profile = user_data.profile

    def corrupt_document(document):
        document["data"]["settings"] |= {"master_volume": invalid_value, "hologram": True}
        document["data"]["settings"]["bindings"]["parry"] = [[invalid_value]]
        document["data"]["profile"]["history"].insert(0, invalid_value)

    edit_json_file(home_directory / "save_data.json", corrupt_document)
    corrupt_content = (home_directory / "save_data.json").read_bytes()
    for notices in (["NOTICE_VALUES_DROPPED"], []):
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            assert (user_data.settings, user_data.profile, get_notice_keys(user_data)) == (
                CUSTOM_SETTINGS,
                profile,
                notices,
            )
    assert (home_directory / "save_data.damaged-1.json").read_bytes() == corrupt_content
    assert (
        json.loads((home_directory / "save_data.json").read_bytes())["data"]["settings"]["hologram"] is True
    )


def test_ended_run_is_in_history_and_cannot_be_resumed(home_directory):
    run = create_lost_run(
        9,
        7,
        seconds=250,
        difficulty="hard",
        decks=[parse_test_deck("pebble@2 - set", "sprout", GAME_CATALOG)],
    )
    run.statistics.kill_count, run.statistics.damage_by_card = 600, {"pebble": 5.0, "fireball": 90.0}
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        record_finished_run(user_data, run, b"replay")
        # The ended run is still displayed when the player quits.
        user_data.save_on_quit(run)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        (past_run,) = user_data.profile.history
        assert user_data.load_run() is None
        assert user_data.find_replay_path(past_run).read_bytes() == b"replay"
    assert (past_run.seed, past_run.outcome, past_run.wave, past_run.seconds, past_run.kills) == (
        9,
        "died",
        7,
        250,
        600,
    )
    assert (past_run.difficulty, past_run.top_cards) == ("normal", (("fireball", 90), ("pebble", 5)))
    assert past_run.decks == ("sprout pebble@2 - set:r1:0 - - - - -",)
    assert past_run.parse_decks(GAME_CATALOG) == run.decks
    assert past_run.parse_decks(remove_records(cards="pebble"))[0].slots[0] is None


@pytest.mark.parametrize("seed", [1, 2])
def test_new_run_moves_saved_run_to_history(home_directory, seed):
    game = create_game_with_gold(1)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(create_game_with_gold(8).run)
        start_wave_and_save(user_data, game)
        advance_ticks(game, 70)
        user_data.save_on_quit(game.run)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(create_game_with_gold(seed).run)
        (past_run,) = user_data.profile.history
        assert (past_run.seed, past_run.outcome, past_run.seconds) == (1, "abandoned", 1)
        assert user_data.load_run().run.phase == "shop"


def test_achievements_and_recipes_persist_immediately(home_directory):
    run = create_game_with_gold().run
    run.wave, run.recipes = 4, ["wildfire"]
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert [achievement.unlocks for achievement in user_data.record_progress(run)] == ["chip"]
        assert user_data.record_progress(run) == []
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (user_data.profile.recipes, user_data.record_progress(run)) == ({"wildfire"}, [])


def test_run_counts_once_towards_lifetime_achievement():
    def get_progress(run=None):
        return next(
            row.current_count
            for row in user_data.get_achievement_progress(run)
            if row.achievement.id == "weeding"
        )

    user_data, run = UserDataStore(None, GAME_CATALOG), create_lost_run(1, 2)
    run.statistics.kill_count = GAME_CATALOG.achievements["weeding"].need - 1
    user_data.begin_run(run)
    assert get_progress() == get_progress(run) == run.statistics.kill_count
    user_data.end_run(run)
    assert (user_data.record_progress(run), user_data.end_run(run)) == ([], None)
    assert get_progress() == get_progress(run) == run.statistics.kill_count


def test_records_keep_top_20_with_replays(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        for seed in range(22):
            record_finished_run(
                user_data, create_lost_run(seed, 21 + seed // 2, seconds=1000 + seed), b"endless"
            )
        user_data.flush()
        (home_directory / "replays" / "my best.replay").touch()
        for seed in range(22, 52):
            record_finished_run(user_data, create_lost_run(seed, 3), b"short")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert [record.seed for record in user_data.records[:3]] == [20, 21, 18]
        assert user_data.records[0].score == 31 * 100_000 + 86_400 - 1020
        assert (len(user_data.records), len(user_data.profile.history)) == (20, 50)
        assert all(map(user_data.find_replay_path, (*user_data.records, *user_data.profile.history[:20])))
        assert user_data.find_replay_path(user_data.profile.history[20]) is None
    assert len(list((home_directory / "replays").iterdir())) == 41


@pytest.mark.parametrize(
    ("wave", "changes"), [(20, {}), (30, {"retry_count": 1}), (30, {"is_assisted": True})]
)
def test_only_ranked_endless_runs_set_records(wave, changes):
    user_data = UserDataStore(None, GAME_CATALOG)
    record_finished_run(user_data, create_lost_run(1, wave, **changes))
    assert (len(user_data.records), len(user_data.profile.history)) == (0, 1)


def test_retry_keeps_record_from_previous_death():
    user_data, game = UserDataStore(None, GAME_CATALOG), create_game_with_gold()
    game.run.wave, game.run.difficulty = 21, "easy"
    user_data.save_run(kill_hero(game).run)
    game.apply(RetryWave())
    game.run.wave = 40
    user_data.end_run(game.run)
    assert [(record.wave, record.difficulty) for record in user_data.records] == [(21, "easy")]


def test_edited_records_are_quarantined(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        record_finished_run(user_data, create_lost_run(1, 21))
    edit_json_file(
        home_directory / "endless_records.json",
        lambda document: document["data"]["records"][0].update(wave=99),
    )
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (user_data.records, get_notice_keys(user_data)) == ((), ["NOTICE_SET_ASIDE"])


def test_crash_report_has_diagnostics_and_restorable_snapshot(home_directory):
    run = kill_hero(create_game_with_gold()).run
    with pytest.raises(KeyError) as exception_info:
        raise KeyError("芋")
    report_path, snapshot_path = write_crash_report(
        home_directory, exception_info.value, "llvmpipe", snapshot.encode_state(run)
    )
    text = report_path.read_text(encoding="utf-8")
    assert all(
        expected_text in text
        for expected_text in ("Traceback", "KeyError: '芋'", "llvmpipe", "Python 3", str(snapshot_path))
    )
    assert snapshot.compute_digest(
        snapshot.decode_run(snapshot_path.read_bytes())
    ) == snapshot.compute_digest(run)
    assert write_crash_report(home_directory, exception_info.value).report_path != report_path


def test_crash_report_falls_back_to_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "file").touch()
    report_path, snapshot_path = write_crash_report(tmp_path / "file", ValueError("oh"))
    assert (report_path.parent.parent, snapshot_path) == (tmp_path, None)
