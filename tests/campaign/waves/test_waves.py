from dataclasses import replace
from math import isfinite

import numpy as np
import pytest

from game.campaign.commands import CommandRejectedError, RetryWave, SetDifficulty, StartEndless, StartWave
from game.campaign.waves.budget import compute_gold_budget
from game.campaign.waves.endless import generate_endless_wave
from game.campaign.waves.setup import get_current_wave, get_region, prepare_battle
from game.core.clock import NEVER_TICK
from game.core.number_format import format_compact
from game.sim.state.pools import Loot
from game.sim.state.tick_context import TickInput
from tests.campaign.test_run import play_battle, start_next_wave
from tests.support import GAME_CATALOG, SCHEDULED_WAVE, BattleHarness, create_game


def create_game_at_wave(wave, **setup):
    game = create_game(**setup)
    game.run.wave = wave
    return game


@pytest.mark.parametrize("number", [*range(1, 21), 21, 25, 60])
def test_wave_spawns_all_groups_on_walkable_tiles(number, monkeypatch):
    monkeypatch.setattr("game.sim.enemies.spawning.MAX_SPAWNS_PER_TICK", NEVER_TICK)
    game = create_game_at_wave(number)
    game.run.decks.clear()
    battle, wave = start_next_wave(game), get_current_wave(game.run, GAME_CATALOG)
    battle.spawn_schedule.due_tick, battle.max_enemies, battle.horde = 0, NEVER_TICK, None
    spawned = [batch for _ in range(56) for batch in game.apply(TickInput()).spawns]
    kind, x, y = np.concatenate(spawned, axis=1)
    assert sorted(kind) == sorted(
        GAME_CATALOG.enemies.index(group.enemy_id) for group in wave.spawn_groups for _ in range(group.count)
    )
    assert (GAME_CATALOG.arenas[battle.arena].terrain.get_clearance(x, y) > 0).all()
    assert (
        GAME_CATALOG.enemy_columns.is_boss[battle.enemies.kind].sum()
        == wave.is_boss_wave
        == (number % 5 == 0)
    )


def test_campaign_covers_five_regions_and_every_enemy():
    assert [get_region(GAME_CATALOG, wave).id for wave in range(1, 21)] == [
        name for name in ("forest", "cave", "ruins", "abyss", "core") for _ in range(4)
    ]
    spawned_enemy_ids = {name for wave in GAME_CATALOG.waves for name in wave.count_enemies()}
    assert spawned_enemy_ids == {enemy.id for enemy in GAME_CATALOG.enemies} - {"dummy"}
    assert (
        len({GAME_CATALOG.enemies[name].sprite for name in spawned_enemy_ids})
        == len(spawned_enemy_ids)
        >= 24 + 4
    )


def test_endless_waves_are_generated_from_seed():
    game = create_game_at_wave(20)
    start_next_wave(game)
    play_battle(game, kill_enemies=True)
    game.apply(StartEndless())
    assert (start_next_wave(game).arena, game.run.wave) == ("wilds", 21)
    assert (
        generate_endless_wave(GAME_CATALOG, 1, 21)
        == get_current_wave(game.run, GAME_CATALOG)
        != generate_endless_wave(GAME_CATALOG, 2, 21)
    )
    assert generate_endless_wave(GAME_CATALOG, 1, 46).horde.peak_count == pytest.approx(10_000, abs=1)


def test_endless_wave_has_only_spawn_groups_if_campaign_has_no_horde():
    wave = generate_endless_wave(replace(GAME_CATALOG, waves=(SCHEDULED_WAVE,)), 1, 30)
    assert (wave.horde, wave.peak_count) == (None, 10_000)


def test_wave_500_values_stay_finite_and_small_hits_apply():
    battle = prepare_battle(create_game_at_wave(500).run, GAME_CATALOG)
    harness = BattleHarness(enemy_health=battle.player.stats["enemy_health"], damage=1e6)
    harness.spawn_enemies(200, kind="mole_brute", affixes=2 ** len(GAME_CATALOG.affixes) - 1)
    harness.enemies.ward, harness.enemies.armour, before = 0, 0, float(harness.enemies.health[0])
    harness.fire_deck("dart", damage=1.0)
    assert before - harness.run_ticks(22).enemies.health[0] == 1

    harness.fire_deck("damage_double " * 15 + "dart", copy_count=50)
    assert all(map(isfinite, [*battle.player.stats.values(), *harness.run_ticks(22).get_hit_damages()]))
    assert max(len(format_compact(number)) for number in (before, sum(harness.get_hit_damages()), 1e300)) <= 5


def test_harder_difficulty_drops_more_consumables():
    def count_consumable_drops(difficulty):
        runs = (create_game_at_wave(19, seed=seed, difficulty=difficulty).run for seed in range(60))
        return sum(
            (prepare_battle(run, GAME_CATALOG).spawn_schedule.prize >= Loot.CONSUMABLE).sum() for run in runs
        )

    assert count_consumable_drops("hard") > 1.15 * count_consumable_drops("normal") > 0


def kill_hero(game, gold):
    battle = start_next_wave(game)
    battle.player.hero.x += 4 * gold
    battle.player.hero.health, game.run.gold = 0, gold
    play_battle(game, kill_enemies=False)
    return battle.player.hero


def test_retry_stores_gold_in_shade_replaced_by_next_death():
    game = create_game()
    kill_hero(game, gold=90)
    game.apply(RetryWave())
    dead_hero = kill_hero(game, gold=40)
    game.apply(RetryWave())
    assert (game.run.phase, game.run.wave, game.run.gold, game.run.retry_count) == ("shop", 1, 0, 2)

    hero = start_next_wave(game).player.hero
    hero.x, hero.y = dead_hero.x, dead_hero.y
    for _ in range(5):
        game.apply(TickInput())
    assert (game.run.gold, game.run.shade) == (40, None)


def test_easy_keeps_gold_and_steel_soul_rejects_retry():
    easy, steel = create_game(difficulty="easy"), create_game(difficulty="steel_soul")
    for game in (easy, steel):
        kill_hero(game, gold=90)
    easy.apply(RetryWave())
    assert (easy.run.gold, easy.run.shade) == (90, None)
    with pytest.raises(CommandRejectedError):
        steel.apply(RetryWave())


def test_retried_wave_does_not_pay_twice():
    game = create_game()
    start_next_wave(game).pickups.add(1, loot=Loot.GOLD, value=7, speed=9999, expiry_tick=NEVER_TICK)
    game.apply(TickInput())
    game.run.battle.player.hero.health = 0
    play_battle(game, kill_enemies=False)
    game.apply(RetryWave())
    battle = start_next_wave(game)
    assert battle.spawn_schedule.gold.sum() + battle.horde.gold == compute_gold_budget(GAME_CATALOG, 1) - 7


def test_easiest_difficulty_is_recorded_and_steel_soul_is_locked():
    game = create_game(difficulty="hard")
    game.apply(SetDifficulty("easy"))
    game.apply(StartWave())
    game.apply(SetDifficulty("hard"))
    assert (game.run.lowest_difficulty, game.run.battle.player.stats["max_health"]) == ("easy", 150)
    for initial_difficulty, target_difficulty in (("normal", "steel_soul"), ("steel_soul", "normal")):
        with pytest.raises(CommandRejectedError):
            create_game(difficulty=initial_difficulty).apply(SetDifficulty(target_difficulty))
