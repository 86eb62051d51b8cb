"""Area damage around the position where a shot hits or expires."""

import numpy as np

from game.content.records.cards import TriggerEvent
from game.content.records.shots import ShotFeature
from game.core.arrays import Array, Rows, argsort_stable, find_rows, mark_run_starts
from game.core.spatial.grid import NeighbourPairs
from game.sim.combat.merging import group_by_keys, sample_groups
from game.sim.combat.work_limit import (
    CONTACT_WORK,
    HIT_WORK,
    MergedGroups,
    estimate_excess_circle_work,
    group_sources,
)
from game.sim.shots.damage import apply_shot_hits, get_growth_scale
from game.sim.shots.launching import release_payloads
from game.sim.state.battle import Battle
from game.sim.state.events import BlastEvents
from game.sim.state.tick_context import TickContext

BLAST_MERGE_THRESHOLD = 128
"""Above this count per tick, blasts are merged. Otherwise the cost would be blasts × enemies."""
MERGE_CELL_FRACTION = 0.5
"""The cell size for merging blasts, as a fraction of the blast radius."""
EPSILON = 1e-9
GROUP_TRIGGERS: tuple[TriggerEvent, ...] = "hit", "crit", "ailing", "elite"
"""The triggers that fire for every blast of a merged group. One kill releases only one payload."""


def explode_shots(
    battle: Battle,
    context: TickContext,
    shot_rows: Rows,
    x: Array,
    y: Array,
    direct_hit_rows: Rows | None = None,
) -> None:
    """Apply area damage at (`x`, `y`) for each of `shot_rows` that has a blast."""
    specs = battle.specs
    if not specs.has_feature(ShotFeature.BLAST) or not len(
        rows := find_rows(specs.blast.take(battle.shots.spec.take(shot_rows)))
    ):
        return
    shot_rows, x, y = shot_rows.take(rows), x.take(rows), y.take(rows)
    weight = battle.shots.weight.take(shot_rows)
    representatives, group_ids = _group_blasts(battle, shot_rows, x, y)
    members = shot_rows, x, y
    shot_rows, x, y = shot_rows[representatives], x[representatives], y[representatives]
    was_armed = battle.shots.is_armed.take(shot_rows)
    spec = battle.shots.spec.take(shot_rows)
    radius = specs.blast.take(spec)
    context.events.blasts.append(BlastEvents(x, y, radius, specs.element.take(spec)))
    if not battle.enemies:
        return
    overlaps = context.enemy_index.prepare_queries(radius).find_overlapping(x, y, radius)
    if not len(overlaps.query_index):
        return
    hit_weight = np.bincount(group_ids, weight).take(overlaps.query_index)
    if direct_hit_rows is not None:
        remaining_weight = hit_weight - _compute_direct_hit_weight(
            overlaps, group_ids, direct_hit_rows.take(rows), weight, len(battle.enemies)
        )
        nonzero_indices = find_rows(remaining_weight > hit_weight * EPSILON)
        overlaps, hit_weight = overlaps.select_rows(nonzero_indices), remaining_weight.take(nonzero_indices)
    if len(hit_weight):
        hit_position = (
            battle.enemies.x.take(overlaps.point_index),
            battle.enemies.y.take(overlaps.point_index),
        )
        knockback_direction = overlaps.dx, overlaps.dy
        apply_shot_hits(
            battle,
            context,
            shot_rows.take(overlaps.query_index),
            overlaps.point_index,
            hit_weight,
            hit_position,
            knockback_direction,
        )
    if len(representatives) < len(group_ids):
        # A representative releases only its own payload, so the rest of its group follow it.
        indices = find_rows((was_armed & ~battle.shots.is_armed.take(shot_rows)).take(group_ids))
        _release_hit_payloads(battle, *(column.take(indices) for column in members))


def _release_hit_payloads(battle: Battle, shot_rows: Rows, x: Array, y: Array) -> None:
    for trigger in GROUP_TRIGGERS if len(shot_rows) else ():
        release_payloads(battle, trigger, shot_rows, x, y, battle.shots.ignored_enemy_id.take(shot_rows))


def _group_blasts(battle: Battle, shot_rows: Rows, x: Array, y: Array) -> MergedGroups:
    """Group blasts by cell above `BLAST_MERGE_THRESHOLD`, and further if they exceed the work limit."""
    shots, specs = battle.shots, battle.specs
    representatives = group_ids = np.arange(len(shot_rows))
    weight = shots.weight.take(shot_rows)
    if len(shot_rows) > BLAST_MERGE_THRESHOLD:
        representatives, group_ids = _group_blasts_by_cell(battle, shot_rows, x, y)
        shot_rows, x, y = shot_rows.take(representatives), x.take(representatives), y.take(representatives)
    spec = shots.spec.take(shot_rows)
    work = estimate_excess_circle_work(battle, x, y, specs.blast.take(spec), CONTACT_WORK + HIT_WORK)
    if work is None:
        return MergedGroups(representatives, group_ids)
    keys = specs.canonical_row.take(spec) * 2 + shots.is_armed.take(shot_rows)
    groups = group_sources(battle, keys, x, y, np.bincount(group_ids, weight), work)
    return MergedGroups(representatives.take(groups.representatives), groups.group_ids.take(group_ids))


def _group_blasts_by_cell(battle: Battle, shot_rows: Rows, x: Array, y: Array) -> MergedGroups:
    """Group equal blasts in the same grid cell, except those that carry payloads."""
    spec = battle.shots.spec.take(shot_rows)
    cell_size = battle.specs.blast.take(spec) * MERGE_CELL_FRACTION
    payload_key = battle.shots.is_armed.take(shot_rows) * np.arange(1, len(shot_rows) + 1)
    keys: tuple[Array, ...] = (
        x // cell_size,
        y // cell_size,
        battle.specs.canonical_row.take(spec),
        payload_key,
    )
    if (scale := get_growth_scale(battle, shot_rows)) is not None:
        keys += (scale,)
    order, is_first = group_by_keys(keys)
    group_ids = np.empty_like(order)
    group_ids[order] = is_first.cumsum() - 1
    sampled_indices, _ = sample_groups(battle.rng, is_first, battle.shots.weight.take(shot_rows.take(order)))
    return MergedGroups(order.take(sampled_indices), group_ids)


def _compute_direct_hit_weight(
    overlaps: NeighbourPairs, group_ids: Rows, direct_hit_rows: Rows, weight: Array, enemy_count: int
) -> Array:
    """Return, for each of `overlaps`, the weight of the group's shots that hit the enemy directly."""
    pair_keys = group_ids * enemy_count + direct_hit_rows
    order = argsort_stable(pair_keys)
    is_first = mark_run_starts(pair_keys := pair_keys.take(order))
    pair_keys, weights = pair_keys.compress(is_first), np.bincount(is_first.cumsum() - 1, weight.take(order))
    query_keys = overlaps.query_index * enemy_count + overlaps.point_index
    match_indices = pair_keys.searchsorted(query_keys)
    return weights.take(match_indices, mode="clip") * (
        pair_keys.take(match_indices, mode="clip") == query_keys
    )
