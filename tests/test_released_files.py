"""Tests that files from a released version load fully, also with inserted and reordered records."""

import json
import shutil
from pathlib import Path

import pytest

from game.campaign.builds import codes
from game.campaign.builds.builds import extract_build
from game.campaign.commands import SetGodMode, StartWave, Undo
from game.campaign.game import Game
from game.campaign.persistence.id_tables import build_id_tables, iterate_pools
from game.campaign.persistence.migrations import add_mod_ids
from game.campaign.persistence.snapshot_file import open_snapshot
from game.content.loading.loader import load_catalog
from game.core.schema import get_stored_fields, serialize
from game.lab.replay.playback import is_playable_exactly
from game.lab.replay.recorded_waves import list_recorded_waves
from game.lab.replay.recording import ReplayRecorder
from game.lab.replay.replay_file import read_replay
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickInput
from game.storage.user_data import UserDataStore
from tests.catalogs import build_shuffled_catalog
from tests.cli import invoke_cli
from tests.storage.saves import find_newest_slot, get_notice_keys, read_directory_files
from tests.support import GAME_CATALOG, create_game, write_mod

RELEASE_DIRECTORY = Path(__file__).parent / "fixtures" / "0.2.1"
EXPECTED = json.loads((RELEASE_DIRECTORY / "expected.json").read_bytes())
TEST_MOD = Path(__file__).parent / "mod"
MODS = sorted((RELEASE_DIRECTORY / "mods").iterdir())
CATALOGS = {
    "shipped": GAME_CATALOG,
    "shuffled": build_shuffled_catalog(1),
    "reshuffled": build_shuffled_catalog(2),
}


@pytest.fixture(params=CATALOGS)
def catalog(request):
    return CATALOGS[request.param]


def copy_user_data(name, home_directory):
    return shutil.copytree(RELEASE_DIRECTORY / name, home_directory)


def list_mask_ids(table, mask):
    return sorted(record.id for index, record in enumerate(table) if int(mask) >> index & 1)


def describe_run(run, catalog):
    """Return the values of `expected.json`."""
    description = {
        "seed": run.seed,
        "wave": run.wave,
        "phase": run.phase,
        "gold": run.gold,
        "hero": run.hero,
        "difficulty": run.difficulty,
        "level": run.level,
        "xp": run.xp,
        "kills": run.statistics.kill_count,
        "damage": run.statistics.damage,
        "ticks": run.statistics.elapsed_ticks,
        "decks": [deck.serialize() for deck in run.decks],
        "backpack": " ".join(str(card or "-") for card in run.backpack),
        "passives": run.passives,
        "upgrades": run.upgrades,
        "consumable": run.consumable,
        "undo_count": len(run.history),
        "ranked": run.is_ranked,
        "by_card": run.statistics.damage_by_card,
    }
    return description | (describe_battle(run.battle, catalog) if run.battle else {})


def describe_battle(battle, catalog):
    ids, enemies = build_id_tables(catalog), battle.enemies
    stored_keys = {field.name: field.key for field in get_stored_fields(Battle)}
    row_counts = {stored_keys[name]: len(pool) for name, pool in iterate_pools(battle)}

    def describe_statuses(row):
        indices = {
            name: ids["statuses"].index(name)
            for name in list_mask_ids(catalog.statuses, enemies.status_mask[row])
        }
        return {
            name: [int(enemies.status_stacks[row, index]), ids["cards"][enemies.status_card[row, index]]]
            for name, index in indices.items()
        }

    return {
        "tick": battle.tick,
        "enemies": len(enemies),
        "rows": row_counts | {"specs": len(battle.specs)},
        "enemy_kinds": [ids["enemies"][kind] for kind in enemies.kind],
        "enemy_statuses": [describe_statuses(row) for row in range(len(enemies))],
        "enemy_affixes": [list_mask_ids(catalog.affixes, mask) for mask in enemies.affixes],
        "shot_cards": [ids["cards"][card] for card in battle.specs.card[battle.shots.spec]],
        "zone_kinds": [ids["zones"][kind] for kind in battle.zones.kind],
        "minion_kinds": [ids["minions"][kind] for kind in battle.minions.kind],
        "hostile_shot_attacks": [ids["attacks"][attack] for attack in battle.hostile_shots.attack],
    }


def assert_contains(actual, expected, path="state"):
    """Assert that `actual` contains every value of `expected`; a later version may add keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value, f"{path}.{key}")
    else:
        assert actual == expected, path


def read_data(path):
    return json.loads(path.read_bytes())["data"]


def play_ticks(game, count):
    game.apply(SetGodMode(True))
    for _ in range(count):
        game.apply(TickInput(1, 0.3))


def test_shop_save_opens_with_every_value(home_directory, catalog):
    with UserDataStore(copy_user_data("shop", home_directory), catalog) as user_data:
        run = user_data.load_run().run
        assert set(get_notice_keys(user_data)) <= {"NOTICE_UNRANKED"}
    # A shuffled catalog differs from the manifest, as an edit does.
    assert describe_run(run, catalog) == EXPECTED["shop"] | {"ranked": catalog is GAME_CATALOG}
    stored = read_data(find_newest_slot(RELEASE_DIRECTORY / "shop"))["run"]
    inventory, undo_states = stored.pop("belongings"), stored.pop("undo")
    del stored["fell_at"], stored["assisted"], inventory["backpack"]
    assert_contains(serialize(run), stored | inventory)
    Game(catalog, run).apply(Undo())
    assert serialize(run)["offers"] == undo_states[-1]["offers"]


def test_settings_profile_and_records_open_with_every_value(home_directory, catalog):
    with UserDataStore(copy_user_data("shop", home_directory), catalog) as user_data:
        profile = serialize(user_data.profile)
        stored = read_data(RELEASE_DIRECTORY / "shop" / "save_data.json")
        assert_contains(serialize(user_data.settings), stored["settings"])
        history = stored["profile"].pop("history")
        assert_contains(profile | {"recipes": sorted(profile["recipes"])}, stored["profile"])
        records = read_data(RELEASE_DIRECTORY / "shop" / "endless_records.json")["records"]
        for actual, expected in zip(
            (*user_data.profile.history, *user_data.records), history + records, strict=True
        ):
            assert_contains(serialize(actual), expected)
            assert user_data.find_replay_path(actual)
        assert (len(history), len(records), get_notice_keys(user_data)) == (4, 2, [])


def test_mid_wave_save_resumes_at_saved_tick_and_continues(home_directory, catalog):
    with UserDataStore(copy_user_data("mid_wave", home_directory), catalog) as user_data:
        run = user_data.load_run().run
        assert set(get_notice_keys(user_data)) <= {"NOTICE_UNRANKED"}
    assert describe_run(run, catalog) == EXPECTED["mid_wave"] | {"ranked": catalog is GAME_CATALOG}
    play_ticks(Game(catalog, run), 60)
    assert run.statistics.kill_count > EXPECTED["mid_wave"]["kills"]


def test_mid_wave_save_keeps_every_stored_column_and_field(home_directory):
    with UserDataStore(copy_user_data("mid_wave", home_directory), GAME_CATALOG) as user_data:
        battle = user_data.load_run().run.battle
    stored = json.loads(
        find_newest_slot(home_directory).with_suffix(".tick").read_bytes().partition(b"\n")[2]
    )["battle"]
    actual = serialize(battle)
    assert_contains(
        actual, {key: stored[key] for key in ("hero", "reflexes", "random", "victims", "changes")}
    )
    for name, pool in iterate_pools(battle):
        key = next(field.key for field in get_stored_fields(Battle) if field.name == name)
        # The other columns hold indices, or one value per status, and are compared by id above.
        plain_keys = [
            field.key
            for field in get_stored_fields(type(pool))
            if len(field.markers) == 1 or "length" in field.markers
        ]
        for column_key in stored[key]["columns"].keys() & set(plain_keys) - {"attack"}:
            assert actual[key]["columns"][column_key] == stored[key]["columns"][column_key], (key, column_key)


@pytest.mark.parametrize(("name", "mod"), [("modded_rules", "whole_rules"), ("modded_card", "full_tables")])
def test_modded_tick_resumes_under_its_mod(home_directory, name, mod):
    catalog = load_catalog([RELEASE_DIRECTORY / "mods" / mod])
    with UserDataStore(copy_user_data(name, home_directory), catalog) as user_data:
        assert (describe_run(user_data.load_run().run, catalog), get_notice_keys(user_data)) == (
            EXPECTED[name],
            [],
        )


@pytest.mark.parametrize("mods", [[], ["core"]])
def test_unmappable_modded_tick_restarts_wave_with_notice(home_directory, mods):
    catalog = load_catalog([RELEASE_DIRECTORY / "mods" / mod for mod in mods])
    with UserDataStore(copy_user_data("modded_card", home_directory), catalog) as user_data:
        run = user_data.load_run().run
        assert get_notice_keys(user_data)[:2] == ["NOTICE_CONTENT_MISSING", "NOTICE_WAVE_RESTARTED"]
    assert (run.phase, run.battle.tick, run.statistics.elapsed_ticks) == (
        "intro",
        0,
        EXPECTED["modded_card"]["ticks"],
    )


def test_inferred_id_tables_include_mod_attacks_and_records(tmp_path):
    spider = GAME_CATALOG.enemies["boss_spider"].model_dump(mode="json", exclude_unset=True)
    spider["attacks"].append({"shots": 1})
    mods = [
        write_mod(tmp_path, {"enemies.json": [spider]}),
        RELEASE_DIRECTORY / "mods" / "full_tables",
        TEST_MOD,
    ]
    catalog, stock_tables = load_catalog(mods), build_id_tables(GAME_CATALOG)
    assert add_mod_ids(stock_tables, len(catalog.statuses), catalog) == build_id_tables(catalog)


@pytest.mark.parametrize("level", ["tick", "wave", "build"])
def test_snapshot_opens_with_every_value(level, catalog):
    game, notices = open_snapshot(RELEASE_DIRECTORY / "snapshots" / f"{level}.snapshot", catalog)
    actual, expected = describe_run(game.run, catalog), EXPECTED[f"{level}_snapshot"]
    compared_keys = ("hero", "decks", "passives", "upgrades", "consumable") if level == "build" else expected
    assert ({key: actual[key] for key in compared_keys}, notices) == (
        {key: expected[key] for key in compared_keys},
        [],
    )
    if level == "tick":
        phases = [build_id_tables(catalog)["phases"][phase] for phase in game.run.battle.enemies.phase]
        assert sum(phase.endswith("/1") for phase in phases) == 1
    else:
        game.apply(StartWave())
    play_ticks(game, 30)


def test_replay_lists_every_wave_and_each_can_be_played(catalog):
    replay = read_replay((RELEASE_DIRECTORY / "four_waves.replay").read_bytes())
    waves, starts = list_recorded_waves(replay), EXPECTED["replay"]["starts"]
    assert not is_playable_exactly(replay)
    assert [describe_run(wave.start_run, catalog) for wave in waves] == [
        start | {"undo_count": 0} for start in starts
    ]
    assert sum(wave.duration_ticks for wave in waves) == EXPECTED["replay"]["ticks"]
    for wave, start, end in zip(waves, starts, starts[1:], strict=False):
        result = wave.result
        assert (result.outcome, result.kill_count) == ("cleared", end["kills"] - start["kills"])
        assert result.damage == pytest.approx(end["damage"] - start["damage"])
    for wave in waves:
        game, notices = wave.load(catalog)
        run = game.run
        assert (run.wave, run.phase, run.decks, notices) == (
            wave.start_run.wave,
            "intro",
            wave.start_run.decks,
            [],
        )
        play_ticks(game, 5)


def test_continued_run_keeps_earlier_waves_in_replay(home_directory):
    with UserDataStore(copy_user_data("shop", home_directory), GAME_CATALOG) as user_data:
        resumed_run = user_data.load_run()
    recorder = ReplayRecorder.resume_recording(resumed_run.replay, Game(GAME_CATALOG, resumed_run.run))
    for command in (StartWave(), *[TickInput()] * 9):
        recorder.apply(command)
    waves = list_recorded_waves(read_replay(recorder.to_bytes()))
    assert [(wave.start_run.wave, wave.result.outcome) for wave in waves] == [
        *((number, "cleared") for number in range(1, 6)),
        (6, "unfinished"),
    ]
    assert waves[-1].duration_ticks == 9


@pytest.mark.parametrize("code", EXPECTED["codes"])
def test_build_code_decodes_to_same_build(code, catalog):
    build = codes.decode_build(catalog, code)
    assert_contains(serialize(build), EXPECTED["codes"][code])
    assert extract_build(create_game(catalog=catalog, build=build).run, include_backpack=True) == build


def test_released_mods_load_together_and_take_effect():
    catalog = load_catalog(MODS)
    game = create_game(catalog=catalog)
    assert (game.run.gold, catalog.cores["walking_stick"].slots) == (77, 7)
    assert (
        len(catalog.statuses) - len(GAME_CATALOG.statuses),
        len(catalog.affixes) - len(GAME_CATALOG.affixes),
    ) == (21, 4)
    game.apply(StartWave())
    assert len(game.run.battle.spawn_schedule) == 19


def test_released_mods_pass_check(offscreen):
    result = invoke_cli("check", "--json", *(argument for mod in MODS for argument in ("--mod", mod)))
    assert (result.exit_code, json.loads(result.stdout)["errors"]) == (0, [])


@pytest.mark.parametrize("name", ["shop", "mid_wave"])
def test_inspect_reports_directory_and_writes_nothing(home_directory, name):
    before = read_directory_files(copy_user_data(name, home_directory))
    report = json.loads(invoke_cli("inspect", home_directory, "--json").stdout)
    run_keys = ["wave", "phase", "gold", "hero", "kills", "decks", "passives", "upgrades"]
    run_keys += ["tick", "enemies"] * (name == "mid_wave")
    assert_contains(report["run"], {key: EXPECTED[name][key] for key in run_keys})
    assert (report["issues"], read_directory_files(home_directory)) == ([], before)
    if name == "shop":
        assert (report["settings"]["language"], report["achievements"]) == ("ja", EXPECTED["achievements"])
        assert (len(report["records"]), len(report["history"]), "tick" in report["run"]) == (2, 4, False)
    assert EXPECTED[name]["decks"][0] in invoke_cli("inspect", home_directory / "run_a.json").stdout


def test_inspect_reports_snapshot_and_replay():
    snapshot = json.loads(
        invoke_cli("inspect", RELEASE_DIRECTORY / "snapshots" / "tick.snapshot", "--json").stdout
    )
    assert (snapshot["run"]["tick"], snapshot["issues"]) == (EXPECTED["tick_snapshot"]["tick"], [])
    replay = json.loads(invoke_cli("inspect", RELEASE_DIRECTORY / "four_waves.replay", "--json").stdout)
    assert (replay["waves"], replay["playback"], replay["issues"]) == ([1, 2, 3, 4], "by_wave", [])


def test_inspect_reports_missing_content_and_corrupt_files(home_directory):
    (copy_user_data("modded_card", home_directory) / "save_data.json").write_text("{")
    before = read_directory_files(home_directory)
    issues = " ".join(json.loads(invoke_cli("inspect", home_directory, "--json").stdout)["issues"])
    assert "save_data.json is damaged" in issues
    assert "last_status_pea" in issues
    assert read_directory_files(home_directory) == before
