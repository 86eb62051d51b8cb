from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.spatial.search import NeighbourQuery
from game.sim.shots.collisions import find_contacts
from tests.support import BattleHarness

TUNNELLING_SPEED = 10 * 28 * 60


@pytest.mark.parametrize("brute_force_limit", [0, 10**6], ids=["by grid", "by every pair"])
@given(
    st.integers(0, 2**32),
    st.sampled_from([0.1, 10, 330]),
    st.sampled_from([6, 200]),
    st.sampled_from([14, 150]),
)
def test_grid_contacts_match_brute_force(
    brute_force_limit, seed, max_speed, max_shot_radius, max_enemy_radius
):
    rng, harness = np.random.default_rng(seed), BattleHarness()
    harness.spawn_enemies(*rng.uniform(-400, 400, (2, 60)))
    harness.fire_deck("dart", copy_count=150)
    shots, enemies = harness.shots, harness.enemies
    enemies.radius = 2 + (max_enemy_radius - 2) * rng.random(60) ** 3
    shots.x, shots.y = rng.uniform(1500, 2500, (2, 150))
    shots.vx, shots.vy = rng.uniform(-max_speed, max_speed, (2, 150))
    shots.speed, shots.radius = np.hypot(shots.vx, shots.vy), rng.uniform(1, max_shot_radius, 150)

    with patch.object(NeighbourQuery, "MAX_BRUTE_FORCE_PAIRS", brute_force_limit):
        contacts = find_contacts(harness.battle, harness.create_context())
    found = list(zip(contacts.shot.tolist(), contacts.enemy.tolist(), strict=True))

    end, displacement = (
        (x + 1j * y.astype(float))[:, None] for x, y in ((shots.x, shots.y), (shots.vx, shots.vy))
    )
    from_start = enemies.x + 1j * enemies.y.astype(float) - (end - displacement)
    gap = (
        abs(from_start - (from_start / displacement).real.clip(0, 1) * displacement)
        - shots.radius[:, None]
        - enemies.radius
    )
    definite_pairs, possible_pairs = (
        set(zip(*np.nonzero(gap < tolerance), strict=True)) for tolerance in (-0.01, 0.01)
    )
    assert len(found) == len(set(found))
    assert definite_pairs <= set(found) <= possible_pairs


@pytest.mark.parametrize("offset", range(0, 280, 20))
@pytest.mark.parametrize("degrees", [0, 37, 180])
def test_fast_shot_hits_nearest_enemy(harness, offset, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    far, near = (
        harness.spawn_enemies((distance + offset) * cos, (distance + offset) * sin) for distance in (340, 300)
    )
    harness.fire_deck("dart", degrees=degrees, speed=TUNNELLING_SPEED)
    harness.run_ticks(5)
    assert (harness.get_hit_damages(near), harness.get_hit_damages(far)) == ([10], [])


def test_slow_piercing_shot_hits_each_pushed_enemy_once(harness):
    enemy_ids = harness.spawn_enemies([400, 404, 408], kind="walker")
    harness.enemies.speed = 0
    harness.fire_deck("dart", x=370, speed=40, pierce=99, knockback=60, radius=40)
    harness.run_ticks(170)
    assert [harness.get_hit_damages(enemy) for enemy in enemy_ids] == [[10]] * 3


@pytest.mark.parametrize("speed", [300, TUNNELLING_SPEED])
def test_pierce_hits_nearest_enemies_first(harness, speed):
    enemy_ids = harness.spawn_enemies([220, 100, 180, 140])
    harness.fire_deck("dart", pierce=2, speed=speed)
    harness.run_ticks(60)
    assert [len(harness.get_hit_damages(enemy)) for enemy in enemy_ids] == [0, 1, 1, 1]


def test_shot_bounces_between_enemies(harness):
    enemy_ids = harness.spawn_enemies([200, 200, 60], [0, 150, 260])
    harness.fire_deck("dart", bounce=1)
    harness.run_ticks(120)
    assert [len(harness.get_hit_damages(enemy)) for enemy in enemy_ids] == [1, 1, 0]


def test_wall_stops_shot_without_bounce(harness):
    harness.fire_deck("dart", x=1950)
    harness.fire_deck("slow_dart", x=1950, bounce=1)
    harness.run_ticks(20)
    assert (harness.count_shots("dart"), harness.count_shots("slow_dart")) == (0, 1)
    assert harness.shots.vx[0] < 0


def test_homing_shot_turns_towards_target(harness):
    off_axis_enemy = harness.spawn_enemies(300, 120)
    harness.fire_deck("dart")
    harness.fire_deck("slow_dart", homing=500)
    harness.run_ticks(90)
    assert (
        harness.get_hit_damages(off_axis_enemy, "dart"),
        harness.get_hit_damages(off_axis_enemy, "slow_dart"),
    ) == ([], [10])


def test_homing_shot_ignores_reused_target_row(harness):
    harness.spawn_enemies(500, 150)
    harness.fire_deck("dart", x=400, speed=60, homing=90)
    harness.run_ticks(20)
    assert harness.shots.target_id[0]
    harness.enemies.health = 0
    harness.run_ticks()
    harness.spawn_enemies(-1500, -1500)
    heading = harness.shots.vx[0], harness.shots.vy[0]
    harness.run_ticks(40)
    assert (harness.shots.vx[0], harness.shots.vy[0]) == pytest.approx(heading, abs=1e-4)


def test_swaying_shot_stays_centred_on_aim_line(harness):
    harness.fire_deck("dart", sway=40)
    offsets = [harness.run_ticks().shots.y[0] - harness.CENTRE_PX for _ in range(144)]
    assert max(offsets) > 20 > -20 > min(offsets)
    assert abs(np.mean(offsets)) < 10


def test_blast_hits_each_enemy_in_radius_once(harness):
    hit_enemy, adjacent_enemy, giant, distant_enemy = (
        *harness.spawn_enemies([200, 200], [0, 60]),
        harness.spawn_enemies(200, -140, "giant"),
        harness.spawn_enemies(200, 100),
    )
    harness.fire_deck("dart", blast=60)
    harness.run_ticks(30)
    assert [
        harness.get_hit_damages(enemy) for enemy in (hit_enemy, adjacent_enemy, giant, distant_enemy)
    ] == [[10], [10], [10], []]


@pytest.mark.parametrize("copy_count", [100, 1000])
def test_equal_blasts_merge_and_conserve_damage(harness, copy_count):
    hit_enemy, adjacent_enemy, distant_enemy = harness.spawn_enemies(
        [200, 200, 200], [0, 60, 100], health=1e6
    )
    harness.fire_deck("dart", blast=60, copy_count=copy_count)
    harness.run_ticks(30)
    assert [sum(harness.get_hit_damages(enemy)) for enemy in (hit_enemy, adjacent_enemy, distant_enemy)] == [
        10 * copy_count,
        10 * copy_count,
        0,
    ]
    assert len(harness.get_hit_damages(adjacent_enemy)) == (100 if copy_count == 100 else 1)


def test_merged_blasts_lose_no_payload(harness):
    harness.spawn_enemies(200, 50, health=1e6)
    harness.fire_deck("dart on_hit dart", x=200, blast=60, speed=0.1, lifetime=1, copy_count=300)
    assert len(harness.run_ticks(2).shots) == 300


def test_armour_reduces_physical_and_resistance_scales_elemental(harness):
    harness.spawn_enemies(100, kind="knight")
    for card, damage in (("dart", 10), ("hot_dart", 10), ("slow_dart", 1)):
        harness.fire_deck(card, damage=damage)
    harness.run_ticks(20)
    assert harness.get_hit_damages() == pytest.approx([6, 5, 0.2])


def test_small_hits_reduce_very_large_health(harness):
    harness.spawn_enemies(100, health=1e15)
    harness.fire_deck("dart", damage=1, copy_count=3)
    assert harness.run_ticks(20).enemies.health[0] == 1e15 - 3


@pytest.mark.parametrize("seed", range(3))
def test_merged_blasts_exclude_only_each_enemys_direct_hits(harness, seed):
    shot_counts = np.random.default_rng(seed).integers(0, 90, 4) + 40
    enemies = harness.spawn_enemies([182, 182, 208, 208], [4, 30, 4, 30], health=1e6)
    harness.enemies.inverse_mass, harness.enemies.radius = 0, 5
    for enemy, copy_count in zip(enemies, shot_counts, strict=True):
        harness.fire_deck(
            "dart", *harness.get_enemy_position(enemy), blast=200, speed=3, copy_count=copy_count
        )
    harness.run_ticks()
    assert [sum(harness.get_hit_damages(enemy)) for enemy in enemies] == pytest.approx(
        [10 * shot_counts.sum()] * 4
    )
    assert len(harness.get_hit_damages()) <= shot_counts.sum() + 16
