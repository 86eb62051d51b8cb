from math import hypot

import numpy as np
import pytest

from game.sim.state.pools import Loot
from tests.support import BattleHarness


@pytest.mark.parametrize(
    ("x", "y", "speed"), [(1, 0, 200), (1, -1, 200), (0, 0, 0), (0, 0.5, 100), (9, 9, 200)]
)
def test_speed_scales_with_input_up_to_maximum(harness, x, y, speed):
    hero = harness.run_ticks(60, x=x, y=y).hero
    assert hypot(hero.x - harness.CENTRE_PX, hero.y - harness.CENTRE_PX) == pytest.approx(speed)


def test_walls_confine_hero(harness, catalog):
    assert harness.run_ticks(700, x=-1).hero.x == catalog.rules.battle.hero_radius


def test_hit_applies_knockback_and_brief_invulnerability(harness):
    harness.spawn_enemies([5, 6, 7], kind="giant")
    assert harness.run_ticks(36).events.hero_damage == 10
    assert harness.hero.x < harness.CENTRE_PX - 20
    assert harness.run_ticks().events.hero_damage == 20


def test_fast_hostile_shot_does_not_tunnel_through_hero(harness):
    harness.spawn_hostile_shot(-500, vx=333)
    assert harness.run_ticks(3).events.hero_damage == 7


def test_life_steal_per_second_is_capped_at_fraction_of_max_health(catalog):
    harness = BattleHarness(life_steal=1.0)
    harness.hero.health = 10
    harness.spawn_enemies(300, health=1e9)
    for _ in range(120):
        harness.fire_deck("dart", x=300, damage=500)
        harness.run_ticks()
    max_healing_per_second = harness.battle.player.stats["max_health"] * catalog.rules.battle.life_steal_cap
    assert harness.hero.health == pytest.approx(10 + 2 * max_healing_per_second)


def test_wands_need_target_and_inactive_wands_fire_at_half_rate(harness):
    harness.equip_wand("dart")
    harness.equip_wand("dart")
    assert not harness.run_ticks(30).events.wand_casts
    harness.spawn_enemies(300, health=1e9)
    fired = [event.wand for event in harness.run_ticks(480, form=1).events.wand_casts]
    assert fired.count(1) == 2 * fired.count(0) > 0
    assert len(harness.get_hit_damages()) >= len(fired) - 3


def test_near_loot_is_collected_and_far_loot_expires(harness):
    harness.spawn_enemies([40, 500], gold=np.array([2, 7]))
    harness.enemies.health = 0
    harness.run_ticks(60 * 60)
    assert (harness.events.pickups, len(harness.battle.pickups)) == ([(Loot.GOLD, 2, 1)], 0)


def test_dense_loot_merges_and_keeps_value(harness):
    harness.spawn_enemies(*np.random.default_rng(0).uniform(300, 600, (2, 900)), gold=2, xp=3)
    harness.enemies.health = 0
    pickups = harness.run_ticks(30).battle.pickups
    assert len(pickups) < 200
    assert np.bincount(pickups.loot, pickups.value)[[Loot.GOLD, Loot.XP]].tolist() == [1800, 2700]
