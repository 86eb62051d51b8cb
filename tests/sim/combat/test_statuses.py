import numpy as np
import pytest

from game.sim.combat.statuses import apply_status, remove_all_statuses
from tests.support import GAME_CATALOG, BattleHarness


def get_status_damages(harness):
    return harness.get_hit_damages(event_kind="status_damage")


def test_burn_ticks_six_times_and_ignores_armour(harness, catalog):
    harness.spawn_enemies(300, kind="knight")
    harness.fire_deck("burning_dart", x=300)
    harness.run_ticks(400)
    assert get_status_damages(harness) == pytest.approx(
        [10 * catalog.statuses["burn"].damage_share * 0.5] * 6
    )


def test_reapplied_burn_does_not_delay_damage_ticks(harness):
    harness.spawn_enemies(300)
    for _ in range(13):
        harness.fire_deck("burning_dart", x=300)
        harness.run_ticks(10)
    assert len(get_status_damages(harness)) == 4


def test_poison_stacks_up_to_three(harness, catalog):
    harness.spawn_enemies(300)
    harness.fire_deck("poison_dart", x=300, copy_count=5)
    harness.run_ticks(400)
    assert get_status_damages(harness) == pytest.approx(
        [3 * 10 * catalog.statuses["poison"].damage_share] * 5
    )


def test_chill_slows_until_expiry(harness, catalog):
    harness.spawn_enemies(900, kind="walker")
    harness.fire_deck("chilling_dart", x=900)
    assert harness.run_ticks(10).enemies.step_x[0] == pytest.approx(
        catalog.statuses["chill"].slow - 1, abs=0.01
    )
    assert harness.run_ticks(200).enemies.step_x[0] == pytest.approx(-1, abs=0.01)


def apply_statuses(harness, enemy, *statuses, damage=10.0):
    x, y = harness.get_enemy_position(enemy)
    harness.fire_deck(
        "dart",
        x=x,
        y=y,
        damage=damage,
        speed=3.0,
        radius=1.0,
        statuses=harness.catalog.statuses.compute_mask(statuses),
    )
    return harness.run_ticks()


def get_status_ids(harness, enemy):
    status_mask = harness.enemies.status_mask[harness.get_enemy_row(enemy)]
    return {status.id for kind, status in enumerate(harness.catalog.statuses) if status_mask >> kind & 1}


def test_shock_chains_through_wet_enemies_one_hop_per_tick(harness):
    *wet_enemies, dry_enemy, distant_enemy = harness.spawn_enemies(300 + 60 * np.arange(6))
    for enemy in (*wet_enemies, distant_enemy):
        apply_statuses(harness, enemy, "wet")
    apply_statuses(harness, wet_enemies[0], "shock")
    for reached_count in range(1, 5):
        assert ["wet" in get_status_ids(harness, enemy) for enemy in wet_enemies] == [
            False
        ] * reached_count + [True] * (4 - reached_count)
        harness.run_ticks()
    assert (get_status_ids(harness.run_ticks(5), dry_enemy), get_status_ids(harness, distant_enemy)) == (
        {"shock"},
        {"wet"},
    )


@pytest.mark.parametrize("catalyst", GAME_CATALOG.catalysts.records, ids=lambda catalyst: catalyst.id)
def test_every_catalyst_reacts_once(harness, catalyst):
    enemy, adjacent_enemy = harness.spawn_enemies([300, 340])
    apply_statuses(
        apply_statuses(harness, enemy, catalyst.consumes), enemy, catalyst.with_status, damage=20.0
    )
    assert [event.catalyst for event in harness.run_ticks(3).events.catalyst_reactions] == [catalyst.id]
    assert catalyst.consumes not in get_status_ids(harness, enemy)
    assert not catalyst.applies or catalyst.applies in get_status_ids(harness, enemy)
    assert harness.get_hit_damages(adjacent_enemy, event_kind="status_damage") == pytest.approx(
        [20 * catalyst.damage_share] * bool(catalyst.radius)
    )


def test_max_chill_freezes_and_stops_movement_and_attacks(harness, catalog):
    enemy = harness.spawn_enemies(200, kind="mushroom_spitter", health=1e6)
    for _ in range(catalog.statuses["chill"].max_stacks):
        apply_statuses(harness, enemy, "chill")
    position, due_tick = harness.get_enemy_position(enemy), harness.enemies.state_end_tick[0]
    assert get_status_ids(harness, enemy) == {"freeze"}
    assert (harness.run_ticks(60).get_enemy_position(enemy), harness.enemies.state_end_tick[0]) == (
        position,
        due_tick + 60,
    )


def test_non_refreshing_status_keeps_expiry(harness, catalog):
    enemy = harness.spawn_enemies(300)
    apply_statuses(apply_statuses(harness, enemy, "stun").run_ticks(30), enemy, "stun")
    assert (
        get_status_ids(harness.run_ticks(round(catalog.statuses["stun"].duration_sec * 60) - 30), enemy)
        == set()
    )


def test_wet_removes_burn_and_boss_resists_freeze(harness):
    boss = harness.spawn_enemies(300, kind="boss_turnip")
    assert get_status_ids(
        apply_statuses(apply_statuses(harness, boss, "burn", "freeze"), boss, "wet"), boss
    ) == {"wet"}


def test_curse_increases_damage_until_expiry(harness, catalog):
    enemy = harness.spawn_enemies(300)
    apply_statuses(apply_statuses(apply_statuses(harness, enemy, "curse"), enemy).run_ticks(300), enemy)
    assert harness.get_hit_damages() == pytest.approx(
        [10, 10 * (1 + catalog.statuses["curse"].vulnerability), 10]
    )


@pytest.mark.parametrize(
    ("source", "expected_statuses"), [("burning_dart", ["poison"]), ("dart", ["burn", "poison"]), (None, [])]
)
def test_statuses_are_removed_by_source(harness, catalog, source, expected_statuses):
    harness.spawn_enemies(300)
    harness.fire_deck("burning_dart", x=300)
    harness.fire_deck("poison_dart", x=300)
    remove_all_statuses(harness.run_ticks().battle, source and catalog.cards.index(source))
    assert harness.enemies.status_mask[0] == catalog.statuses.compute_mask(expected_statuses)


def test_hammer_shatters_frozen_enemy(harness, catalog):
    harness.spawn_enemies(300)
    apply_status(
        harness.battle, catalog, catalog.statuses.index("freeze"), np.arange(1), np.ones(1), np.zeros(1, int)
    )
    harness.fire_deck("earth_hammer", x=300)
    assert [batch.catalyst for batch in harness.run_ticks(2).events.catalyst_reactions] == ["shatter"]


@pytest.mark.parametrize(
    ("poison_stat", "expected_stacks"), [(0.2, 3), (1, 3), (1.49, 3), (1.5, 4), (2.25, 5), (50, 6)]
)
def test_poison_mastery_raises_the_stack_limit(poison_stat, expected_stacks):
    harness = BattleHarness(poison=poison_stat)
    harness.spawn_enemies(80, health=1e9)
    harness.fire_deck("envenom dart", copy_count=10)
    harness.run_ticks(30)
    assert harness.enemies.status_stacks[0, harness.catalog.statuses.index("poison")] == expected_stacks
