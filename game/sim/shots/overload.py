"""Merges shots in flight when their collision tests would exceed the work limit."""

import numpy as np

from game.content.records.shots import ShotFeature
from game.core.arrays import Array, Rows, find_rows, sum_in_order
from game.sim.combat.work_limit import (
    CONTACT_WORK,
    HIT_WORK,
    MIN_AREA_PER_ENEMY,
    TYPICAL_ENEMY_RADIUS,
    estimate_excess_circle_work,
    get_work_limit,
    group_sources,
)
from game.sim.queries.density import DensityGrid
from game.sim.state.battle import Battle

SAMPLE_SIZE = 1024
"""The approximate number of shots from which the total work is extrapolated."""
BEAM_WORK = 12
"""The work of tracing one beam through the terrain and the grid."""
SPAWN_WORK = 50
"""The work of merging one new zone or minion into its pool."""


def limit_collision_work(battle: Battle) -> None:
    """Merge shots if the estimated work of their last movement exceeds the limit."""
    shots, work_limit = battle.shots, get_work_limit(battle)
    beam_work = BEAM_WORK if battle.specs.has_feature(ShotFeature.BEAM) else 0
    if len(shots) * (len(battle.enemies) * (CONTACT_WORK + HIT_WORK) + beam_work) <= work_limit:
        return
    # An odd stride does not resonate with the even sizes of most volleys.
    stride = len(shots) // SAMPLE_SIZE | 1
    sample = slice(None, None, stride)
    if sum_in_order(_estimate_work(battle, None, sample)) * stride <= work_limit:
        return
    density = DensityGrid(battle.enemies) if battle.enemies else None
    if sum_in_order(_estimate_work(battle, density, sample)) * stride > work_limit:
        _merge_shots(battle, np.arange(len(shots)), _estimate_work(battle, density, slice(None)))


def limit_range_query_work(battle: Battle, rows: Rows, radius: float) -> bool:
    """Merge the shot `rows` if querying `radius` around each exceeds the limit. Return whether rows moved."""
    x, y = battle.shots.x.take(rows), battle.shots.y.take(rows)
    work = estimate_excess_circle_work(battle, x, y, np.full(len(rows), radius), CONTACT_WORK)
    if work is not None:
        _merge_shots(battle, rows, work)
    return work is not None


def _merge_shots(battle: Battle, rows: Rows, work: Array) -> None:
    """Merge the shot `rows` until their `work` fits the limit. This moves rows in `battle.shots`."""
    retained_rows, weight = _group_shots(battle, rows, work)
    battle.shots.weight[retained_rows] = weight
    is_removed = np.zeros(len(battle.shots), np.bool_)
    is_removed[rows], is_removed[retained_rows] = True, False
    battle.shots.remove(find_rows(is_removed))


def limit_spawn_work(battle: Battle, rows: Rows) -> tuple[Rows, Array]:
    """Return the shot `rows` that spawn a zone or minion and their weights, merged above the work limit."""
    if len(rows) * SPAWN_WORK <= get_work_limit(battle):
        return rows, battle.shots.weight.take(rows)
    return _group_shots(battle, rows, np.full(len(rows), SPAWN_WORK))


def _group_shots(battle: Battle, rows: Rows, work: Array) -> tuple[Rows, Array]:
    """Return one of the shot `rows` per group, and the summed weight of each group."""
    shots = battle.shots
    keys = battle.specs.canonical_row.take(shots.spec.take(rows)) * 2 + shots.is_armed.take(rows)
    weight = shots.weight.take(rows)
    groups = group_sources(battle, keys, shots.x.take(rows), shots.y.take(rows), weight, work)
    return rows.take(groups.representatives), groups.sum_weights(weight)


def _estimate_work(battle: Battle, density: DensityGrid | None, rows: slice) -> Array:
    """Return the collision work of each of the shot `rows`. Without `density`, assume a packed crowd."""
    shots = battle.shots
    reach = shots.radius[rows] + TYPICAL_ENEMY_RADIUS
    swept_area = (np.pi * reach + 2 * shots.speed[rows]) * reach
    if density is None:
        contact_count = np.minimum(swept_area / MIN_AREA_PER_ENEMY, len(battle.enemies))
    else:
        half_x, half_y = shots.vx[rows] / 2, shots.vy[rows] / 2
        x, y = shots.x[rows] - half_x, shots.y[rows] - half_y
        contact_count = density.estimate_counts(x, y, abs(half_x) + reach, abs(half_y) + reach, swept_area)
    work: Array = CONTACT_WORK * contact_count + HIT_WORK * np.minimum(contact_count, shots.pierce[rows] + 1)
    if battle.specs.has_feature(ShotFeature.BEAM):
        work += BEAM_WORK * battle.specs.beam.take(shots.spec[rows])
    return work
