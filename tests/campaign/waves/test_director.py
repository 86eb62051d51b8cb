from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from game.campaign.commands import RetryWave
from game.campaign.persistence.snapshot import compute_digest, decode_run, encode_state
from game.campaign.persistence.validation import check_battle
from game.campaign.waves.budget import compute_gold_budget, compute_xp_budget
from game.campaign.waves.director import refill_horde
from game.content.records.hordes import Horde, interpolate_points
from game.content.records.perks import Reaction
from game.content.records.waves import Wave
from game.core.clock import seconds_to_ticks
from game.sim.queries.view import compute_view
from game.sim.state.battle import ReactionState
from game.sim.state.tick_context import TickInput
from tests.campaign.test_run import play_battle, start_next_wave
from tests.support import GAME_CATALOG, create_game

RULES = GAME_CATALOG.rules.horde
APHIDS = [{"enemy_id": "aphid"}]


def start_horde(arena="crucible", duration_sec=4, **horde_fields):
    """Return a game without wands, in a wave that has only a horde."""
    horde = {"size": 200, "mix": APHIDS, "refill_sec": 2} | horde_fields
    wave = Wave.model_validate(
        {"wave_num": 1, "duration_sec": duration_sec, "arena": arena, "horde": horde}, strict=False
    )
    game = create_game(catalog=replace(GAME_CATALOG, waves=(wave, wave)))
    game.run.decks.clear()
    start_next_wave(game)
    return game


def run_director(game, seconds, start_seconds=0):
    """Run only the director, so that enemies stay where they spawn."""
    battle, start_tick = game.run.battle, seconds_to_ticks(start_seconds)
    for elapsed_ticks in range(start_tick, start_tick + seconds_to_ticks(seconds)):
        battle.tick += 1
        refill_horde(battle, game.catalog, game.catalog.waves[0], elapsed_ticks)
    return battle


def count_alive(battle, enemy_id):
    return np.count_nonzero(battle.enemies.kind == GAME_CATALOG.enemies.index(enemy_id))


def test_director_fills_alive_target_by_weight():
    mix = [{"enemy_id": "aphid", "weight": 3}, {"enemy_id": "grub"}]
    battle = run_director(start_horde(mix=mix), 3)
    assert (count_alive(battle, "aphid"), count_alive(battle, "grub")) == (150, 50)


def test_refill_rate_is_capped():
    game = start_horde()
    run_director(game, 2).enemies.clear()
    assert len(run_director(game, 1, start_seconds=2).enemies) == pytest.approx(100, abs=3)


def test_target_follows_intensity_and_members_follow_their_intervals():
    mix = [{"enemy_id": "aphid", "until_sec": 3}, {"enemy_id": "grub", "from_sec": 3}]
    game = start_horde(mix=mix, intensity=[[3, 0.5], [4, 2]])
    battle = run_director(game, 3)
    assert (count_alive(battle, "aphid"), count_alive(battle, "grub")) == (100, 0)
    run_director(game, 4, start_seconds=3)
    assert (count_alive(battle, "aphid"), count_alive(battle, "grub")) == (100, 300)


def test_director_respects_enemy_ceiling():
    game = start_horde()
    game.run.battle.max_enemies = 120
    assert len(run_director(game, 3).enemies) == 120


@pytest.mark.parametrize("arena", ["glade", "crucible"])
@pytest.mark.parametrize("position", [(0.5, 0.5), (0.01, 0.01), (0.99, 0.5), (0.4, 0.99), (0.2, 0.8)])
@pytest.mark.parametrize("size", [60, 2000])
def test_spawns_are_outside_view_or_marked_and_distant(arena, position, size):
    game = start_horde(arena, size=size)
    battle, hero = game.run.battle, game.run.battle.player.hero
    hero.x, hero.y = position[0] * battle.width, position[1] * battle.height
    enemies, warnings, view = run_director(game, 3).enemies, battle.spawn_warnings, compute_view(battle)
    assert len(enemies) + len(warnings) == size
    assert (
        (abs(enemies.x - view.x) >= view.half_width) | (abs(enemies.y - view.y) >= view.half_height)
    ).all()
    for pool in (enemies, warnings):
        assert (np.hypot(pool.x - hero.x, pool.y - hero.y) >= RULES.min_spawn_distance).all()
        assert (GAME_CATALOG.arenas[arena].terrain.get_clearance(pool.x, pool.y) > 0).all()


def test_spawns_are_marked_in_arena_smaller_than_view():
    game = start_horde()
    battle, hero = game.run.battle, game.run.battle.player.hero
    battle.arena, battle.width, battle.height, hero.x, hero.y = None, 1000, 600, 300, 300
    warnings = run_director(game, 6).spawn_warnings
    assert (len(battle.enemies), len(warnings)) == (0, 200)
    assert np.hypot(warnings.x - hero.x, warnings.y - hero.y).min() >= RULES.min_spawn_distance


def test_streams_enter_from_opposite_directions():
    battle = run_director(start_horde(stream_count=2, stream_arc=10), 3)
    offsets = battle.enemies.x - battle.player.hero.x + 1j * (battle.enemies.y - battle.player.hero.y)
    cosines = np.cos(np.angle(offsets / offsets[0]))
    assert abs(cosines).min() > 0.9
    assert 0.3 < (cosines > 0).mean() < 0.7


def test_horde_outlasts_kill_all_and_pays_budget_with_capped_bonus():
    weak_game, strong_game = start_horde(), start_horde()
    initial_gold, budget = weak_game.run.gold, compute_gold_budget(GAME_CATALOG, 1)
    play_battle(weak_game, kill_enemies=False)
    assert play_battle(strong_game, kill_enemies=True).count("wave") == seconds_to_ticks(4)
    assert weak_game.run.gold - initial_gold == budget
    assert strong_game.run.gold - initial_gold == round(budget * (1 + RULES.kill_bonus))
    assert strong_game.run.statistics.kill_count > 400
    assert 0 < strong_game.run.battle.player.hero.soul <= 100


def test_retry_after_partial_payout_pays_no_more_than_one_attempt():
    game = start_horde()
    run, budget = game.run, compute_gold_budget(GAME_CATALOG, 1)
    run.collected_rewards.gold, run.collected_rewards.xp = budget + 1, 5
    run.battle.player.hero.health = 0
    play_battle(game, kill_enemies=False)
    game.apply(RetryWave())
    horde = start_next_wave(game).horde
    assert (horde.gold, horde.xp) == (0, compute_xp_budget(GAME_CATALOG, 1) - 5)
    assert horde.max_bonus_gold == round(budget * (1 + RULES.kill_bonus)) - budget - 1


def test_survivors_despawn_nearest_first_and_drop_loot():
    game = start_horde(duration_sec=2)
    battle, hero, distances, max_pickup_count = game.run.battle, game.run.battle.player.hero, [], 0
    while game.run.phase != "upgrade":
        despawns = game.apply(TickInput()).despawns
        distances += [np.hypot(batch.x - hero.x, batch.y - hero.y) for batch in despawns if len(batch.x)]
        max_pickup_count = max(max_pickup_count, len(battle.pickups))
    mean_distances = [batch.mean() for batch in distances]
    assert len(mean_distances) > 5
    assert mean_distances == sorted(mean_distances)
    assert (sum(map(len, distances)), len(battle.enemies), len(battle.pickups)) == (200, 0, 0)
    assert max_pickup_count > 5


def test_reaction_to_kills_is_rate_limited():
    game = start_horde(size=1000, refill_sec=0.5)
    battle, trigger_count = game.run.battle, 0
    battle.player.reaction_states.append(ReactionState(Reaction(on="kill", heal=1), "coin"))
    for _ in range(60):
        battle.enemies.health[:10] = 0
        trigger_count += len(game.apply(TickInput()).reactions)
    assert game.run.statistics.kill_count > 500
    assert trigger_count == 1 / RULES.kill_cooldown_sec


def test_snapshot_continues_identically():
    game = start_horde()
    game.run.decks = create_game().run.decks
    for _ in range(45):
        game.apply(TickInput())
    restored_game = replace(game, run=decode_run(encode_state(game.run)))
    for each_game in (game, restored_game):
        for _ in range(45):
            each_game.run.battle.enemies.health[::7] = 0
            each_game.apply(TickInput())
    assert compute_digest(game.run) == compute_digest(restored_game.run)


def test_battle_stored_without_horde_ends_when_its_enemies_are_dead():
    game = start_horde()
    game.run.battle.horde = None
    assert play_battle(game, kill_enemies=False).count("wave") == 1


@pytest.mark.parametrize("fields", [{"gold": -1}, {"xp": 2**40}, {"paid_fraction": 1.5}])
def test_stored_horde_out_of_range_is_rejected(fields):
    battle = start_horde().run.battle
    battle.horde = replace(battle.horde, **fields)
    with pytest.raises(ValueError, match="the horde is out of range"):
        check_battle(battle, GAME_CATALOG)


def test_interpolation_and_spawn_capacity_match_numpy():
    points = (2, 1), (5, 3), (6, 0.5)
    horde = Horde.model_validate({"size": 10, "mix": APHIDS, "intensity": points}, strict=False)
    times = np.linspace(0, 8, 81)
    expected_values = np.interp(times, *zip(*points, strict=True))
    assert [interpolate_points(points, time) for time in times] == pytest.approx(expected_values)
    assert horde.compute_spawn_capacity(8) == pytest.approx(
        np.trapezoid(expected_values, times) * 10 / horde.refill_sec
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs a horde"),
        ({"horde": {"size": 5, "mix": APHIDS, "intensity": [[2, 1], [2, 3]]}}, "strictly increasing"),
        ({"horde": {"size": 5, "mix": [{"enemy_id": "aphid", "from_sec": 3, "until_sec": 3}]}}, "less than"),
    ],
)
def test_invalid_wave_is_rejected(fields, message):
    with pytest.raises(ValidationError, match=message):
        Wave.model_validate({"wave_num": 1, "duration_sec": 5} | fields, strict=False)
