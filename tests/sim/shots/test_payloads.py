import numpy as np
import pytest

from game.sim.shots.launching import SPEC_COMPACTION_THRESHOLD
from game.sim.state.pools import Loot


def test_payload_shots_ignore_enemy_hit_by_parent(harness):
    hit_enemy, rear_enemy = harness.spawn_enemies([200, 300])
    harness.fire_deck("dart on_hit slow_dart")
    harness.run_ticks(60)
    assert (
        harness.get_hit_damages(hit_enemy, "slow_dart"),
        harness.get_hit_damages(rear_enemy, "slow_dart"),
    ) == ([], [10])


def test_piercing_shot_releases_payload_once(harness):
    harness.spawn_enemies([100, 105, 200])
    harness.fire_deck("dart on_hit slow_dart", pierce=9)
    assert (
        harness.run_ticks(30).count_shots("slow_dart") + len(harness.get_hit_damages(card="slow_dart")) == 1
    )


def test_expiry_payload_is_released_by_timeout_and_walls(harness):
    harness.fire_deck("dart on_expire slow_dart", lifetime=0.1)
    harness.fire_deck("dart on_expire hot_dart", x=1980)
    harness.run_ticks(10)
    assert [harness.count_shots(card) for card in ("dart", "slow_dart", "hot_dart")] == [0, 1, 1]


def test_timer_payload_is_released_in_flight(harness):
    harness.fire_deck("dart on_timer slow_dart", timer=0.5)
    assert harness.run_ticks(29).count_shots("slow_dart") == 0
    assert (harness.run_ticks(1).count_shots("slow_dart"), harness.count_shots("dart")) == (1, 1)


def test_simultaneous_lethal_hits_give_one_kill_drop_and_payload(harness):
    harness.spawn_enemies(300, gold=3)
    harness.fire_deck("poison_dart", x=300)
    harness.run_ticks(60)
    assert (
        harness.enemies.status_due_tick[0, harness.catalog.statuses.index("poison")]
        == harness.battle.tick + 1
    )
    harness.enemies.health = 1
    harness.fire_deck("dart on_kill slow_dart", x=300, copy_count=5)
    harness.run_ticks()
    pickups = harness.battle.pickups
    assert harness.death_count == 1
    assert (pickups.loot.tolist(), pickups.value.tolist()) == ([Loot.GOLD], [3])
    assert harness.count_shots("slow_dart") == 1


def test_nested_piercing_payloads_do_bounded_work_per_tick(harness):
    harness.spawn_enemies(*np.random.default_rng(0).uniform(200, 900, (2, 1200)), health=1e12)
    harness.battle.max_shots = 3000
    harness.fire_deck(" on_hit ".join(["thorn_ring"] * 8), x=500, y=500)
    max_shot_count = max_hit_count = max_weight = 0
    for _ in range(60):
        harness.events.hits.clear()
        max_shot_count = max(max_shot_count, len(harness.run_ticks().shots))
        max_weight = max(max_weight, harness.shots.weight.max(initial=0))
        max_hit_count = max(max_hit_count, sum(len(batch.damage) for batch in harness.events.hits))
    assert max_shot_count <= 3000
    assert max_weight > 1000, "without merging, there would be millions"
    assert max_hit_count <= 4 * max_shot_count


def test_shots_above_ceiling_merge_and_conserve_damage(harness):
    harness.spawn_enemies(300, kind="giant", health=1e9)
    harness.battle.max_shots = 100
    harness.fire_deck("loop_3 dart slow_dart", copy_count=500)
    assert len(harness.shots) <= 110
    assert sum(harness.run_ticks(40).get_hit_damages()) == pytest.approx(500 * 4 * 10)


def test_table_compaction_preserves_active_shots(harness):
    harness.spawn_enemies([100, 900, 1000], health=1e9)
    harness.fire_deck("dart", damage=1, lifetime=0.5, pierce=1)
    for damage in range(SPEC_COMPACTION_THRESHOLD):
        harness.fire_deck("dart", y=500, damage=damage, lifetime=0.1)
    harness.fire_deck("dart on_hit hot_dart", x=200, damage=7)
    harness.run_ticks(120)
    assert harness.get_hit_damages() == [1, 7, 10]
    assert (len(harness.battle.specs), len(harness.battle.hit_history)) == (2, 0)
