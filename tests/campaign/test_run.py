import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.campaign.commands import CommandRejectedError, PickUpgrade, RerollOffers, StartWave
from game.campaign.progression import add_xp, compute_required_xp
from game.campaign.waves.budget import compute_gold_budget, compute_xp_budget, distribute_budget
from game.campaign.waves.setup import prepare_battle
from game.content.records.stats import StatChange, compute_stats
from game.core.clock import NEVER_TICK
from game.core.random import RandomStream
from game.sim.state.pools import Loot
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, SCHEDULED_CATALOG, create_game


def start_next_wave(game):
    while game.run.phase == "upgrade":
        game.apply(PickUpgrade(0))
    game.apply(StartWave())
    game.run.battle.player.hero.invulnerable_end_tick = NEVER_TICK
    return game.run.battle


def play_battle(game, *, kill_enemies):
    phases = []
    while game.run.phase in ("intro", "wave", "result"):
        phases.append(game.run.phase)
        if kill_enemies:
            game.run.battle.enemies.health = 0
        game.apply(TickInput())
    return phases


def test_run_starts_in_shop_with_wand_and_affordable_action():
    for seed in range(30):
        run = create_game(seed).run
        assert run.phase == "shop"
        assert any(run.decks[0].slots)
        assert GAME_CATALOG.cards[run.offers[0].id].kind == "action"
        assert run.offers[0].price <= run.gold


def test_wave_timeout_removes_surviving_enemies():
    game = create_game()
    game.run.decks.clear()
    battle = start_next_wave(game)
    phases = play_battle(game, kill_enemies=False)
    assert (phases.count("intro"), phases.count("wave")) == (90, GAME_CATALOG.waves[0].duration_sec * 60)
    assert (game.run.phase, len(battle.enemies), game.run.statistics.kill_count) == ("upgrade", 0, 0)


def test_wave_ends_early_and_collects_loot_when_all_enemies_die():
    game = create_game(catalog=SCHEDULED_CATALOG)
    battle = start_next_wave(game)
    battle.pickups.add(1, loot=Loot.GOLD, value=1000, expiry_tick=NEVER_TICK)
    assert play_battle(game, kill_enemies=True).count("wave") < SCHEDULED_CATALOG.waves[0].duration_sec * 60
    assert game.run.gold > 1000


def test_pick_count_is_one_per_wave_plus_one_per_level():
    game = create_game()
    start_next_wave(game)
    add_xp(game.run, GAME_CATALOG, 100)
    play_battle(game, kill_enemies=True)
    pick_count = 0
    while game.run.phase == "upgrade":
        assert len(set(game.run.upgrade_choices)) == 3
        game.apply(PickUpgrade(pick_count % 3))
        pick_count += 1
    assert (pick_count, game.run.phase, game.run.wave) == (game.run.level, "shop", 2)


@pytest.mark.slow
def test_final_wave_lasts_until_boss_dies():
    game = create_game(wave=20)
    game.run.decks.clear()
    battle = start_next_wave(game)
    for _ in range(70 * 60):
        battle.enemies.health *= GAME_CATALOG.enemy_columns.is_boss[battle.enemies.kind]
        game.apply(TickInput())
    assert game.run.phase == "wave"
    assert battle.horde.kill_count > GAME_CATALOG.waves[-1].horde.compute_spawn_capacity(65)
    (boss,) = np.nonzero(GAME_CATALOG.enemy_columns.is_boss[battle.enemies.kind])[0]
    assert battle.enemies.health[boss] / battle.enemies.max_health[boss] == pytest.approx(1 - 8.5 * 0.01)
    play_battle(game, kill_enemies=True)
    assert game.run.phase == "cleared"


def test_death_ends_run():
    game = create_game()
    start_next_wave(game).player.hero.health = 0
    play_battle(game, kill_enemies=False)
    assert game.run.phase == "died"
    for command in (TickInput(), RerollOffers(), StartWave(), PickUpgrade(0)):
        with pytest.raises(CommandRejectedError):
            game.apply(command)


@pytest.mark.parametrize("wave", range(1, 21))
def test_wave_spawns_carry_exact_budget(wave):
    run = create_game().run
    run.wave = wave
    battle = prepare_battle(run, GAME_CATALOG)
    schedule, horde = battle.spawn_schedule, battle.horde
    assert (schedule.gold.sum() + horde.gold, schedule.xp.sum() + horde.xp) == (
        compute_gold_budget(GAME_CATALOG, wave),
        compute_xp_budget(GAME_CATALOG, wave),
    )
    assert (schedule.prize == Loot.CARD).sum() <= 1
    assert schedule.due_tick.max() < (GAME_CATALOG.waves[wave - 1].duration_sec + 1.5) * 60


@given(st.integers(0, 10**6), st.lists(st.sampled_from([0, 0.3, 1, 25]), max_size=40), st.integers())
def test_budget_split_is_proportional_and_sums_to_total(budget, weights, seed):
    weights = np.array([*weights, 1.0])
    portions = distribute_budget(budget, weights, RandomStream(seed))
    assert portions.sum() == budget
    assert (abs(portions - weights / weights.sum() * budget) < 1.001).all()


def test_levels_follow_xp_curve_up_to_max_level():
    assert [compute_required_xp(GAME_CATALOG, level) for level in (1, 2, 3, 4, 10)] == [10, 14, 19, 27, 206]
    run = create_game().run
    add_xp(run, GAME_CATALOG, 10**9)
    assert run.level == 21


@given(st.permutations([{"add": 20}, {"add": 0.1}, {"multiply": 1.5}, {"multiply": 1.1}, {"add": -0.1}]))
def test_stats_add_then_multiply_then_override_then_clamp(operations):
    def compute_max_health(*extra_operations):
        changes = [
            StatChange(stat="max_health", **operation) for operation in (*extra_operations, *operations)
        ]
        return compute_stats(GAME_CATALOG.stats, changes)["max_health"]

    assert compute_max_health() == 120 * (1.1 * 1.5)
    assert (compute_max_health({"override": 7}), compute_max_health({"override": -7})) == (7, 1)


@pytest.mark.parametrize("wave", [5, 10, 15])
def test_instant_boss_kill_pays_full_budget(wave):
    game = create_game(wave=wave)
    battle = start_next_wave(game)
    gold = compute_gold_budget(GAME_CATALOG, wave, battle.player.stats["gold_gain"])
    battle.player.stats["pickup_radius"], battle.horde.max_bonus_gold = 5000, 0
    while game.run.phase in ("intro", "wave", "result"):
        battle.enemies.health = 0
        battle.has_bosses_or_elites, paid = False, game.run.collected_rewards
        game.apply(TickInput())
    assert game.run.statistics.elapsed_ticks < 20 * 60
    assert (paid.gold, paid.xp) == (gold, compute_xp_budget(GAME_CATALOG, wave))
