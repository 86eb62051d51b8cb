"""Tests that no data is lost or miscounted with changing mods, a full disk or two instances."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from game.campaign.commands import (
    GoToWave,
    MoveCard,
    RemoveCore,
    RerollOffers,
    SetConsumable,
    SetDifficulty,
    SetGold,
    SlotAddress,
    StartWave,
)
from game.campaign.game import Game
from game.campaign.persistence.repair import repair_run
from game.campaign.persistence.snapshot import compute_digest, decode_run, encode_state
from game.campaign.shop.inventory import iterate_cards
from game.campaign.state import Offer, SuspendedItems
from game.content import fingerprint
from game.content.records.settings import Settings
from game.core import files as file_operations
from game.core.clock import NEVER_TICK
from game.sim.state.hero import ActiveEffect
from game.storage.save_directory import SaveDirectory
from game.storage.user_data import UserDataStore
from game.wands.deck import CardInstance
from tests.storage.saves import (
    advance_ticks,
    create_game_with_gold,
    create_lost_run,
    edit_json_file,
    get_notice_keys,
    override_record,
    record_finished_run,
    reload_run,
    remove_records,
)
from tests.storage.test_file_errors import create_failing_function
from tests.support import GAME_CATALOG, create_game, parse_test_deck

PASSIVE_ID, UPGRADE_ID = GAME_CATALOG.passives.records[0].id, GAME_CATALOG.upgrades.records[0].id
MODDED_CATALOG = override_record("cards", "pebble", delay_sec=0.01)
DEGRADED_CATALOGS = [
    *(remove_records(cards=name) for name in ("fireball", "gust")),
    remove_records(cores="beanstalk"),
    remove_records(cores="seed_tray"),
    remove_records(cores="trellis"),
    remove_records(passives=PASSIVE_ID),
    remove_records(upgrades=UPGRADE_ID),
    remove_records(consumables="beet_tonic"),
    remove_records(heroes="yam"),
    remove_records(difficulties="hard"),
    remove_records(recipes="wildfire"),
    remove_records(cards="fireball", cores="beanstalk", heroes="yam"),
    override_record("cores", "beanstalk", slots=2),
    override_record("cores", "seed_tray", slots=4),
]


def create_equipped_run(backpack_count=2):
    run = create_game(hero="yam", difficulty="hard").run
    run.decks = [
        parse_test_deck("pebble - fireball@2 - gust - - pebble fireball pebble@3", "beanstalk", GAME_CATALOG),
        parse_test_deck("gust pebble - pebble fireball - gust", "seed_tray", GAME_CATALOG),
    ]
    run.backpack[:backpack_count] = [CardInstance("gust"), *[CardInstance("pebble")] * (backpack_count - 1)]
    run.passives, run.upgrades, run.consumable = {PASSIVE_ID: 1}, {UPGRADE_ID: 2}, "beet_tonic"
    run.offers[:2] = Offer("card", "fireball", 1, is_locked=True), Offer("core", "trellis", 1)
    run.recipes, run.statistics.damage_by_card, run.is_assisted = ["wildfire"], {"fireball": 9.0}, True
    return run


def list_owned_cards(run):
    return sorted(str(card) for card in (*(card for _, card in iterate_cards(run)), *run.suspended.cards))


@pytest.mark.parametrize("backpack_count", [2, 10])
@pytest.mark.parametrize("catalog", DEGRADED_CATALOGS)
def test_run_is_identical_after_its_content_returns(home_directory, catalog, backpack_count):
    run = create_equipped_run(backpack_count)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(run)
    for _ in range(2):
        with UserDataStore(home_directory, catalog) as user_data:
            degraded = user_data.load_run().run
            assert compute_digest(degraded) != compute_digest(run)
            user_data.save_on_quit(degraded)
    assert compute_digest(reload_run(home_directory)[0]) == compute_digest(run)


@given(
    st.lists(st.tuples(st.sampled_from(DEGRADED_CATALOGS), st.integers(0, 9), st.integers(0, 9)), max_size=4)
)
def test_edits_between_content_changes_conserve_items(changes):
    run = create_equipped_run(9)
    expected_cards = list_owned_cards(run)
    for catalog, wand_slot, backpack_slot in changes:
        repair_run(run, catalog)
        source = SlotAddress(0, wand_slot % len(run.decks[0].slots))
        Game(catalog, run).apply(MoveCard(source, SlotAddress(None, backpack_slot)))
        run = decode_run(encode_state(run))
    repair_run(run, GAME_CATALOG)
    assert list_owned_cards(run) == expected_cards
    assert (run.hero, run.difficulty, run.passives, run.upgrades) == (
        "yam",
        "hard",
        {PASSIVE_ID: 1},
        {UPGRADE_ID: 2},
    )
    assert [deck.core for deck in run.decks] == ["beanstalk", "seed_tray"]
    assert replace(run.suspended, cards=[], layouts=[]) == SuspendedItems()


def test_run_ended_without_mod_is_recorded_with_mod_items(home_directory):
    run = create_equipped_run()
    run.statistics.elapsed_ticks = 60
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(run)
    with UserDataStore(home_directory, remove_records(cards="fireball", heroes="yam")) as user_data:
        past_run = user_data.abandon_run()
    assert (past_run.hero, past_run.top_cards) == ("yam", (("fireball", 9.0),))
    assert past_run.decks == tuple(deck.serialize() for deck in run.decks)


@pytest.fixture
def size_limit(monkeypatch):
    """Set `size_limit.max_bytes` to make larger writes fail as on a full disk."""
    write = SaveDirectory.write

    def write_within_limit(directory, name, content):
        if len(content) > write_within_limit.max_bytes:
            create_failing_function(errno.ENOSPC)()
        write(directory, name, content)

    write_within_limit.max_bytes = 10**9
    monkeypatch.setattr(SaveDirectory, "write", write_within_limit)
    return write_within_limit


@pytest.mark.parametrize("max_bytes", [0, 400, 1500, 4000])
def test_ended_run_survives_full_disk(home_directory, size_limit, max_bytes):
    run, replay = create_lost_run(1, 5), b"r" * 5000
    run.statistics.kill_count = 7
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(run, replay)
        user_data.flush()
        size_limit.max_bytes = max_bytes
        user_data.end_run(run, replay)
    assert get_notice_keys(user_data) == ["NOTICE_DISK_FULL"]
    size_limit.max_bytes = 10**9
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.abandon_run()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        (past_run,) = user_data.profile.history
        assert (user_data.profile.totals["kills"], user_data.find_replay_path(past_run).read_bytes()) == (
            7,
            replay,
        )


@pytest.mark.parametrize("failure_kind", ["write error", "newer version"])
def test_unwritten_history_is_kept_in_next_run_save(home_directory, monkeypatch, failure_kind):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_settings(Settings(shake=0))
    write = SaveDirectory.write
    with monkeypatch.context() as patch:
        if failure_kind == "newer version":
            edit_json_file(home_directory / "save_data.json", lambda document: document.update(version=99))
        else:
            raise_io_error = create_failing_function(errno.EIO)
            patch.setattr(
                SaveDirectory, "write", lambda *call: (raise_io_error if "data" in call[1] else write)(*call)
            )
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            record_finished_run(user_data, create_lost_run(1, 25))
            user_data.begin_run(create_game(2).run)
    edit_json_file(home_directory / "save_data.json", lambda document: document.update(version=1))
    for _ in range(2):
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            profile = user_data.profile
            assert ([past_run.seed for past_run in profile.history], profile.totals["runs"]) == ([1], 1)
            assert user_data.peek_saved_run().seed == 2


def test_second_instance_acquires_free_lock_and_merges_changes(home_directory):
    first_user_data, second_user_data, game = (
        UserDataStore(home_directory, GAME_CATALOG),
        UserDataStore(home_directory, GAME_CATALOG),
        create_game_with_gold(3),
    )
    first_user_data.save_settings(Settings(shake=0.25))
    record_finished_run(first_user_data, create_lost_run(1, 25), b"first")
    second_user_data.save_settings(Settings(rumble=False))
    record_finished_run(second_user_data, create_lost_run(2, 22), b"second")
    second_user_data.begin_run(game.run)
    first_user_data.close()
    game.apply(RerollOffers())
    second_user_data.save_run(game.run)
    second_user_data.close()
    assert get_notice_keys(second_user_data) == ["NOTICE_SECOND_COPY", "NOTICE_SAVING_AGAIN"]
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (compute_digest(user_data.load_run().run), user_data.settings) == (
            compute_digest(game.run),
            Settings(shake=0.25, rumble=False),
        )
        assert (
            [past_run.seed for past_run in user_data.profile.history],
            user_data.profile.totals["runs"],
        ) == ([2, 1], 2)
        assert [user_data.find_replay_path(record).read_bytes() for record in user_data.records] == [
            b"first",
            b"second",
        ]


def test_idle_second_instance_keeps_first_instance_run(home_directory):
    first_user_data, second_user_data, game = (
        UserDataStore(home_directory, GAME_CATALOG),
        UserDataStore(home_directory, GAME_CATALOG),
        create_game_with_gold(),
    )
    first_user_data.begin_run(game.run)
    first_user_data.close()
    second_user_data.close()
    assert compute_digest(reload_run(home_directory)[0]) == compute_digest(game.run)


@pytest.mark.parametrize("error_code", [errno.ENOLCK, errno.ENOSYS])
def test_saving_works_without_file_lock_support(home_directory, monkeypatch, error_code):
    monkeypatch.setattr(FileLock, "_acquire", create_failing_function(error_code))
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run((game := create_game_with_gold()).run)
        assert get_notice_keys(user_data) == []
    assert compute_digest(reload_run(home_directory)[0]) == compute_digest(game.run)


@pytest.mark.parametrize("command", [SetGold(56), GoToWave(21)])
def test_only_progress_before_console_command_counts(home_directory, command):
    game = create_game()
    run = game.run
    run.wave, run.statistics.kill_count, run.statistics.elapsed_ticks, run.recipes = (
        7,
        746,
        6000,
        ["wildfire"],
    )
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(run)
        game.apply(command)
        run.statistics.kill_count, run.recipes = 10**6, ["wildfire", GAME_CATALOG.recipes.records[-1].id]
        game.apply(SetGold(1))
        user_data.save_on_quit(run)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert not user_data.abandon_run().is_ranked
        totals = user_data.profile.totals
        assert (totals["kills"], totals["waves"], totals["seconds"], "wins" in totals) == (746, 6, 100, False)
        assert user_data.profile.recipes == {"wildfire"}


@pytest.mark.parametrize("is_mid_wave", [False, True])
@pytest.mark.parametrize(
    ("save_catalog", "resume_catalog", "is_ranked"),
    [
        (GAME_CATALOG, MODDED_CATALOG, False),
        (MODDED_CATALOG, GAME_CATALOG, False),
        (MODDED_CATALOG, MODDED_CATALOG, True),
        (GAME_CATALOG, GAME_CATALOG, True),
    ],
)
def test_mod_change_unranks_saved_run(home_directory, save_catalog, resume_catalog, is_ranked, is_mid_wave):
    game = create_game(catalog=save_catalog)
    with UserDataStore(home_directory, save_catalog) as user_data:
        user_data.begin_run(game.run)
        if is_mid_wave:
            game.apply(StartWave())
            advance_ticks(game, 3)
        user_data.save_on_quit(game.run)
    run, notices = reload_run(home_directory, resume_catalog)
    assert (run.is_ranked, notices) == (is_ranked, [] if is_ranked else ["NOTICE_UNRANKED"])
    assert not is_mid_wave or run.battle.tick == 3


def test_game_update_keeps_saved_run_ranked(home_directory, tmp_path, monkeypatch):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(create_game().run)
    updated = override_record("cards", "pebble", delay_sec=0.02)
    (manifest := tmp_path / "content.json").write_text(json.dumps(fingerprint.build_manifest(updated)))
    monkeypatch.setattr(fingerprint, "MANIFEST_PATH", manifest)
    run, notices = reload_run(home_directory, updated)
    assert (run.is_ranked, notices) == (True, [])


def test_run_abandoned_after_adding_mod_stays_ranked(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(create_lost_run(1, 5))
    with UserDataStore(home_directory, MODDED_CATALOG) as user_data:
        assert user_data.abandon_run().is_ranked


def test_replays_are_pruned_in_play_order_regardless_of_date(home_directory):
    (home_directory / "replays").mkdir(parents=True)
    for day in range(1, 21):
        (home_directory / "replays" / f"209901{day:02}-000000-000000.replay").write_bytes(b"future")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        first_run, second_run = (
            record_finished_run(user_data, create_lost_run(seed, 3), b"played") for seed in (1, 2)
        )
        user_data.flush()
        assert user_data.find_replay_path(first_run) and user_data.find_replay_path(second_run)
    remaining = sorted(file.name[:8] for file in (home_directory / "replays").glob("2099*"))
    assert remaining == [f"209901{day:02}" for day in range(3, 21)]


def test_save_succeeds_after_reader_releases_file(home_directory, monkeypatch):
    attempts, replace_file = [], Path.replace

    def replace_unless_in_use(source, target):
        attempts.append(target)
        if len(attempts) <= 3:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return replace_file(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_in_use)
    monkeypatch.setattr(file_operations.time, "sleep", lambda _: None)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_settings(Settings(shake=0))
        user_data.flush()
        assert (get_notice_keys(user_data), (home_directory / "save_data.json").exists(), len(attempts)) == (
            [],
            True,
            4,
        )


def save_run_at_wave(user_data, run, wave):
    run.wave, run.statistics.elapsed_ticks, run.statistics.kill_count = wave, 1800 * wave, 100 * wave
    user_data.save_run(run)


@pytest.mark.parametrize(
    ("first_action", "second_action", "expected_wave", "expected_kills"),
    [
        ("plays on", "continues", 15, 0),
        ("begins another", "continues", 1, 1500),
        ("ends it", "continues", None, 1500),
        ("plays on", "begins another", 1, 1500),
        ("plays on", "ends it", 15, 0),
        ("plays on", "plays on", 16, 0),
    ],
)
def test_stale_second_instance_never_overwrites_newer_progress(
    home_directory, first_action, second_action, expected_wave, expected_kills
):
    def perform_action(user_data, run, action, wave):
        save_run_at_wave(user_data, run, wave)
        if action == "begins another":
            user_data.begin_run(run := create_game(wave + 100).run)
        elif action == "ends it":
            user_data.end_run(run)
        return run

    with UserDataStore(home_directory, GAME_CATALOG) as first_user_data:
        save_run_at_wave(first_user_data, first_run := create_game().run, 3)
        first_user_data.flush()
        second_user_data = UserDataStore(home_directory, GAME_CATALOG)
        second_run = second_user_data.load_run().run
        second_run.gold += 1
        second_run = perform_action(
            second_user_data, second_run, second_action, 16 if second_action == "plays on" else 3
        )
        perform_action(first_user_data, first_run, first_action, 15)
    second_user_data.save_on_quit(second_run)
    second_user_data.close()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        saved = user_data.peek_saved_run()
        assert (saved and saved.wave, user_data.profile.totals.get("kills", 0)) == (
            expected_wave,
            expected_kills,
        )


def test_full_disk_keeps_last_written_replay(home_directory, size_limit):
    game = create_game_with_gold()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        for replay in (b"first", b"second", b"r" * 10**5, b"s" * 10**5):
            size_limit.max_bytes = 10**5 - 1
            game.apply(RerollOffers())
            user_data.save_run(game.run, replay)
            user_data.flush()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        resumed_run = user_data.load_run()
    assert (compute_digest(resumed_run.run), resumed_run.replay in (b"first", b"second")) == (
        compute_digest(game.run),
        True,
    )


def test_perks_above_max_stack_are_kept():
    run = create_equipped_run()
    assert (repair_run(run, override_record("upgrades", UPGRADE_ID, max_stack=1)), run.upgrades) == (
        [],
        {UPGRADE_ID: 2},
    )


def test_difficulty_selected_while_mod_is_missing_persists():
    run, catalog = create_equipped_run(), remove_records(difficulties="hard")
    repair_run(run, catalog)
    for command in (SetDifficulty("easy"), StartWave()):
        Game(catalog, run).apply(command)
    repair_run(run, GAME_CATALOG)
    assert (run.difficulty, run.lowest_difficulty) == ("easy", "easy")


def test_missing_core_is_restored_after_earlier_wand_removal():
    run, catalog = create_equipped_run(), remove_records(cores="seed_tray")
    expected = run.decks[1:]
    repair_run(run, catalog)
    Game(catalog, run).apply(RemoveCore(0))
    repair_run(run, GAME_CATALOG)
    assert run.decks == expected


def test_console_command_keeps_timed_effect_stats():
    game, effect = create_game(), next(effect for effect in GAME_CATALOG.timed_effects if effect.changes)
    game.apply(StartWave())
    base_stats = game.run.battle.player.stats
    game.run.battle.player.hero.effects.append(ActiveEffect(effect.id, ["test"], NEVER_TICK, NEVER_TICK))
    game.apply(SetConsumable(None))
    assert game.run.battle.player.stats != base_stats
