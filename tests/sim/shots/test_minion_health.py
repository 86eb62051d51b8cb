"""Damage to minions, and their events."""

from dataclasses import replace

import numpy as np
import pytest

from game.content.records.record import Table
from game.sim.enemies.behaviours.hits import apply_area_attack
from tests.support import TEST_CATALOG, BattleHarness

TURRET = TEST_CATALOG.minions["turret"]


def create_harness(turret_count=1, catalog=TEST_CATALOG):
    harness = BattleHarness(catalog)
    harness.fire_deck("pea_turret", x=500, copy_count=turret_count, speed=1, spread=0)
    return harness.run_ticks(25)


def list_changes(harness):
    return [(events.change, events.live_count) for events in harness.events.minions]


def spawn_stationary_slime(harness):
    harness.spawn_enemies(500, kind="slime_basic", health=1e9)
    harness.enemies.speed[:] = harness.enemies.inverse_mass[:] = 0


@pytest.mark.parametrize("turret_count", [1, 50])
def test_spawn_and_expiry_report_the_live_count_of_merged_minions(turret_count):
    harness = create_harness(turret_count)
    harness.battle.minions.expiry_tick[:] = harness.battle.tick + 1
    assert list_changes(harness.run_ticks(2)) == [("spawned", turret_count), ("expired", 0)]


def test_contact_deals_one_unscaled_hit_twice_a_second_until_death():
    harness = create_harness()
    harness.battle.player.stats["enemy_damage"] = 5
    spawn_stationary_slime(harness)
    damage = TEST_CATALOG.enemies["slime_basic"].damage
    assert harness.run_ticks(35).battle.minions.damage_taken.tolist() == [2 * damage]
    harness.battle.minions.damage_taken[:] = TURRET.health - damage
    assert list_changes(harness.run_ticks(30)) == [("spawned", 1), ("hurt", 1), ("hurt", 1), ("died", 0)]


def test_area_attack_deals_its_strongest_overlapping_hit():
    harness, attacks = create_harness(), TEST_CATALOG.attack_columns
    attack = np.array(
        [attacks.records.index(TEST_CATALOG.enemies["toad"].attacks[0])] * 2 + [attacks.damage.argmax()]
    )
    x, y = np.array([[500, 510, 900], [0, 0, 0]]) + harness.origin[:, None]
    apply_area_attack(harness.battle, harness.create_context(), attack, x, y, np.full(3, 50))
    assert harness.battle.minions.damage_taken.tolist() == [attacks.damage[attack[0]]]


def test_minion_without_health_is_invulnerable():
    minions = Table("minion", (minion.model_copy(update={"health": None}) for minion in TEST_CATALOG.minions))
    harness = create_harness(catalog=replace(TEST_CATALOG, minions=minions))
    spawn_stationary_slime(harness)
    assert list_changes(harness.run_ticks(90)) == [("spawned", 1)]
