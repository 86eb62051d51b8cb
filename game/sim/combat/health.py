"""Subtracts damage from enemy health. All damage to enemies goes through this module."""

import numpy as np

from game.content.catalog import Catalog
from game.content.records.record import DAMAGE_TYPES
from game.core.arrays import F64, Array, Rows, argsort_stable, compute_run_ranks, find_rows
from game.sim.combat.merging import to_hit_counts
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState

MIN_DAMAGE_FRACTION = 0.2
"""The minimum fraction of a hit's damage that remains after armour."""


def get_resistance_factor(
    battle: Battle, catalog: Catalog, enemy_rows: Rows, damage_type: Array | int
) -> F64:
    return catalog.enemy_columns.vulnerability.take(
        battle.enemies.kind.take(enemy_rows) * len(DAMAGE_TYPES) + damage_type
    )


def apply_damage(battle: Battle, enemy_rows: Rows, damage: Array, weight: Array | None = None) -> Array:
    """Subtract `damage` from `enemy_rows`, and return it after vulnerability and wards.

    `enemy_rows` may contain duplicates. Each `damage` is the sum of `weight` equal hits, or one hit if
    `weight` is None.
    """
    enemies = battle.enemies
    final_damage = damage * (1 + enemies.vulnerability.take(enemy_rows))
    if len(warded_indices := find_rows(enemies.ward.take(enemy_rows).astype(np.bool_))):
        warded_indices = warded_indices.take(argsort_stable(enemy_rows.take(warded_indices)))
        warded_weight = np.ones(len(warded_indices)) if weight is None else weight.take(warded_indices)
        final_damage[warded_indices] *= _consume_wards(battle, enemy_rows.take(warded_indices), warded_weight)
    np.subtract.at(enemies.health, enemy_rows, final_damage)
    return final_damage


def _consume_wards(battle: Battle, rows: Rows, weight: Array) -> Array:
    """Cancel one hit per point of ward on the sorted enemy `rows`.

    Return the remaining fraction of each `weight`.
    """
    enemies = battle.enemies
    ward = enemies.ward.take(rows).astype(np.int64)
    hit_count = to_hit_counts(weight, ward + 1)
    earlier_hits = hit_count.cumsum() - hit_count
    earlier_hits -= earlier_hits.take(np.arange(len(rows)) - compute_run_ranks(rows))
    cancelled_hits = (ward - earlier_hits).clip(0, hit_count)
    # The ROARING state cancels any number of hits.
    consumes_ward = enemies.attack_state.take(rows) != AttackState.ROARING.value
    np.subtract.at(enemies.ward, rows, (cancelled_hits * consumes_ward).astype(np.int32))
    remaining_fraction: Array = (1 - cancelled_hits / np.maximum(np.rint(weight), 1)) * consumes_ward
    return remaining_fraction
