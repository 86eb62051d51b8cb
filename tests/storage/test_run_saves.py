import json
from dataclasses import replace

import pytest

from game.campaign.commands import BuyOffer, RerollOffers, RetryWave, StartEndless, Undo
from game.campaign.game import Game
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.state import BATTLE_PHASES
from game.lab.bots.policies import NoviceBot
from game.storage import battle_save
from game.storage.user_data import UserDataStore
from tests.storage.saves import (
    SLOT_FILE_NAMES,
    advance_ticks,
    clone_game,
    create_game_with_gold,
    find_newest_slot,
    get_notice_keys,
    kill_hero,
    override_record,
    reload_run,
    remove_records,
    start_wave_and_save,
)
from tests.support import GAME_CATALOG, create_game


def test_every_save_of_played_run_loads_same_state(home_directory):
    game, bot, phases = create_game(3), NoviceBot(3), set()
    game.run.gold = 60
    user_data = UserDataStore(home_directory, GAME_CATALOG)
    user_data.begin_run(game.run)
    while game.run.wave < 2 or game.run.phase == "shop":
        was_fighting = game.run.phase in BATTLE_PHASES
        game.apply(bot.select_command(game))
        if was_fighting and game.run.phase in BATTLE_PHASES:
            continue
        user_data.save_run(game.run)
        user_data.close()
        user_data = UserDataStore(home_directory, GAME_CATALOG)
        # During upgrade picks the finished battle is only rendered as a background, so it is not saved.
        expected = replace(game.run, battle=None) if game.run.phase == "upgrade" else game.run
        assert (compute_digest(user_data.load_run().run), get_notice_keys(user_data)) == (
            compute_digest(expected),
            [],
        )
        phases.add(game.run.phase)
    user_data.close()
    assert phases >= {"shop", "intro", "upgrade"}


def test_slots_alternate_and_newest_loads(home_directory):
    game, order = create_game_with_gold(), []
    for _ in range(4):
        game.apply(RerollOffers())
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            user_data.save_run(game.run)
        order.append(find_newest_slot(home_directory).name)
        assert compute_digest(reload_run(home_directory)[0]) == compute_digest(game.run)
    assert order == [*SLOT_FILE_NAMES, *SLOT_FILE_NAMES]


def test_save_excludes_later_mutations(home_directory):
    game = create_game_with_gold()
    before = compute_digest(game.run)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_run(game.run)
        game.apply(BuyOffer(3))
        game.run.statistics.damage_by_card["pebble"] = 1.0
        game.run.recipes.append("wildfire")
        user_data.load_run().run.statistics.action_counts["parry"] = 1
        assert compute_digest(user_data.load_run().run) == before
    assert compute_digest(reload_run(home_directory)[0]) == before


def test_undo_history_persists_after_quit(home_directory):
    game = create_game_with_gold()
    before = compute_digest(game.run)
    game.apply(BuyOffer(0))
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_on_quit(game.run)
    resumed_run = Game(GAME_CATALOG, reload_run(home_directory)[0])
    resumed_run.apply(Undo())
    assert compute_digest(resumed_run.run) == before


@pytest.fixture
def mid_wave_save(home_directory):
    """The digest at the wave's start, and the game at the time of quitting."""
    game = create_game_with_gold()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        start_wave_and_save(user_data, game, b"to the start")
        start_digest = compute_digest(game.run)
        advance_ticks(game, 200)
        user_data.save_on_quit(game.run, b"to the tick")
    return start_digest, game


def test_quit_mid_wave_resumes_at_exact_tick(home_directory, mid_wave_save):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        resumed_run = user_data.load_run()
        assert (compute_digest(resumed_run.run), resumed_run.replay) == (
            compute_digest(mid_wave_save[1].run),
            b"to the tick",
        )
        assert get_notice_keys(user_data) == []
    assert json.loads(find_newest_slot(home_directory).read_bytes())["data"]["run"]["state"]["battle"] is None


def test_crash_after_resume_returns_to_wave_start(home_directory, mid_wave_save):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_run(user_data.load_run().run, b"to the tick")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        resumed_run = user_data.load_run()
        assert (compute_digest(resumed_run.run), resumed_run.replay, get_notice_keys(user_data)) == (
            mid_wave_save[0],
            b"to the start",
            [],
        )


@pytest.mark.parametrize("corruption_kind", ["shape", "cut short", "deleted"])
def test_unrestorable_tick_falls_back_to_wave_start(
    home_directory, mid_wave_save, corruption_kind, monkeypatch
):
    tick_path, catalog = find_newest_slot(home_directory).with_suffix(".tick"), override_record("cards", "")
    if corruption_kind == "shape":
        monkeypatch.setattr(battle_save, "deserialize", lambda *_: {}["a new field"])
    elif corruption_kind == "cut short":
        tick_path.write_bytes(tick_path.read_bytes()[:-9])
    else:
        tick_path.unlink()
    with UserDataStore(home_directory, catalog) as user_data:
        resumed_run = user_data.load_run()
        assert (compute_digest(resumed_run.run), resumed_run.replay) == (mid_wave_save[0], b"to the start")
        assert get_notice_keys(user_data) == ["NOTICE_WAVE_RESTARTED"]


def test_tick_with_missing_record_restarts_wave_and_keeps_rewards(home_directory, mid_wave_save):
    saved = mid_wave_save[1].run
    run, notices = reload_run(
        home_directory, remove_records(props=GAME_CATALOG.props.records[saved.battle.props.kind[0]].id)
    )
    assert (run.battle.tick, run.statistics, run.collected_rewards) == (
        0,
        saved.statistics,
        saved.collected_rewards,
    )
    assert notices == ["NOTICE_WAVE_RESTARTED", "NOTICE_UNRANKED"]


def test_battle_without_saved_start_restarts_and_pays_once(home_directory):
    game = create_game_with_gold()
    start_wave_and_save(UserDataStore(None, GAME_CATALOG), game)
    advance_ticks(game, 20)
    game.run.collected_rewards.gold = 10**6
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_run(game.run, b"leads elsewhere")
        resumed_run = user_data.load_run()
    assert (resumed_run.run.phase, resumed_run.run.battle.spawn_schedule.gold.sum(), resumed_run.replay) == (
        "intro",
        0,
        b"",
    )


def test_assisted_flag_persists_after_crash(home_directory):
    game = create_game_with_gold()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        start_wave_and_save(user_data, game)
        advance_ticks(game, 5)
        game.run.is_assisted = True
        user_data.save_run(game.run)
    assert not reload_run(home_directory)[0].is_ranked


@pytest.mark.parametrize("deleted_slot", SLOT_FILE_NAMES)
@pytest.mark.parametrize("is_retried", [False, True])
def test_losing_either_slot_does_not_undo_death(home_directory, deleted_slot, is_retried):
    game = create_game_with_gold()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        start_wave_and_save(user_data, game)
        user_data.flush()
        user_data.save_run(kill_hero(game).run)
        if is_retried:
            game.apply(RetryWave())
            user_data.save_run(game.run)
    (home_directory / deleted_slot).unlink()
    run, _ = reload_run(home_directory)
    assert run.phase == "died" or run.retry_count == 1


def test_retry_after_quit_places_shade_at_death_position(home_directory):
    game = kill_hero(create_game_with_gold())
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_on_quit(game.run)
    resumed_run = Game(GAME_CATALOG, reload_run(home_directory)[0])
    for current_game in (game, resumed_run):
        current_game.apply(RetryWave())
    assert resumed_run.run.shade.gold == 100_000
    assert compute_digest(resumed_run.run) == compute_digest(game.run)


def test_cleared_run_enters_endless_after_reload(home_directory):
    game = create_game_with_gold()
    game.run.phase, game.run.wave = "cleared", len(GAME_CATALOG.waves)
    uninterrupted = clone_game(game)
    uninterrupted.apply(StartEndless())
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_on_quit(game.run)
        game = Game(GAME_CATALOG, user_data.load_run().run)
        game.apply(StartEndless())
        user_data.save_run(game.run)
    assert uninterrupted.run.phase == "upgrade"
    assert compute_digest(reload_run(home_directory)[0]) == compute_digest(uninterrupted.run)


def test_corrupt_replay_does_not_affect_run(home_directory):
    game = create_game_with_gold()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_run(game.run, b"\x00\xff replay")
    find_newest_slot(home_directory).with_suffix(".replay").write_bytes(b"other")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        resumed_run = user_data.load_run()
    assert (compute_digest(resumed_run.run), resumed_run.replay) == (compute_digest(game.run), b"")
