"""The stats that apply only to bosses."""

import pytest

from game.campaign.commands import StartWave
from game.campaign.persistence.snapshot import decode_run, encode_state
from game.content.records.stats import OPTIONAL_STAT_RANGES
from tests.support import GAME_CATALOG, BattleHarness, create_game

CASES = pytest.mark.parametrize(("kind", "multiplier"), [("boss_nightshade", 6), ("thistle_knight", 2)])


@CASES
def test_boss_health_multiplies_only_bosses(kind, multiplier):
    harness = BattleHarness(enemy_health=2, boss_health=3)
    harness.spawn_enemies(300, kind=kind)
    assert harness.enemies.max_health[0] == harness.catalog.enemies[kind].health * multiplier


@CASES
def test_boss_damage_multiplies_contact_and_shots_of_bosses(kind, multiplier):
    contact_harness, shot_harness = (BattleHarness(enemy_damage=2, boss_damage=3) for _ in range(2))
    contact_harness.spawn_enemies(10, kind=kind)
    shot_harness.spawn_hostile_shot(enemy_kind=kind)
    enemy = shot_harness.catalog.enemies[kind]
    assert contact_harness.run_ticks().events.hero_damage == enemy.damage * multiplier
    assert shot_harness.run_ticks().events.hero_damage == enemy.attacks[0].damage * multiplier


@pytest.mark.parametrize(("difficulty", "expected_health"), [("normal", 1), ("hard", 1.15)])
def test_boss_stats_survive_a_save(difficulty, expected_health):
    game = create_game(difficulty=difficulty)
    game.apply(StartWave())
    stats = decode_run(encode_state(game.run)).battle.player.stats
    assert (stats["boss_health"], stats["boss_damage"]) == (expected_health, 1)


def test_shipped_stats_equal_the_ranges_assumed_for_older_files():
    assert {name: GAME_CATALOG.stats[name] for name in OPTIONAL_STAT_RANGES} == OPTIONAL_STAT_RANGES
