"""Bounds the number of source-enemy pairs in one pass, by merging equal sources that are close together.

A source is a shot, a blast or a zone. Work is estimated before any pair is generated. The estimate
depends only on the battle's state, so the same sources merge on every machine.
"""

from typing import NamedTuple

import numpy as np

from game.core.arrays import F32, Array, Rows, argsort_stable, compute_run_ranks, find_rows, sum_in_order
from game.sim.combat.merging import MAX_WEIGHT, MORTON_BITS, compute_morton_codes, sample_groups
from game.sim.queries.density import DensityGrid
from game.sim.state.battle import Battle

MIN_WORK_LIMIT = 50_000
CONTACT_WORK, HIT_WORK = 2, 2
"""The work of finding one overlap with an enemy, and the additional work of applying it as a hit."""

TYPICAL_ENEMY_RADIUS = 14
MIN_AREA_PER_ENEMY = 200
"""In square pixels. Separation keeps a crowd below this density, so less area than this needs no estimate."""
SORT_CELL_SIZE = 16


class MergedGroups(NamedTuple):
    representatives: Rows
    """The index of one source per group, drawn in proportion to weight."""
    group_ids: Rows
    """The index into `representatives` of each source."""

    def sum_weights(self, weight: Array) -> F32:
        return np.minimum(np.bincount(self.group_ids, weight), MAX_WEIGHT).astype(np.float32)


def get_work_limit(battle: Battle) -> int:
    """Return the maximum work of one pass. It grows with `max_shots`, so a stress scene never reaches it."""
    return max(MIN_WORK_LIMIT, battle.max_shots // 2)


def estimate_excess_circle_work(
    battle: Battle, x: Array, y: Array, radius: Array, pair_work: float
) -> Array | None:
    """Return the work of each circle at `pair_work` per enemy, or None if the total is within the limit."""
    max_pair_count = get_work_limit(battle) / pair_work
    if len(x) * len(battle.enemies) <= max_pair_count:
        return None
    reach = radius + TYPICAL_ENEMY_RADIUS
    area = np.pi * reach * reach
    if sum_in_order(area) <= max_pair_count * MIN_AREA_PER_ENEMY:
        return None
    pair_count = DensityGrid(battle.enemies).estimate_counts(x, y, reach, reach, area)
    return pair_count * pair_work if sum_in_order(pair_count) > max_pair_count else None


def group_sources(
    battle: Battle, keys: Array, x: Array, y: Array, weight: Array, work: Array
) -> MergedGroups:
    """Group sources with equal non-negative integer `keys`, so that the representatives fit the work limit.

    A source whose `work` is negligible stays in a group of its own.
    """
    half_limit = get_work_limit(battle) / 2
    is_expensive = work > half_limit / len(work)
    cheap_rows, rows = find_rows(~is_expensive), find_rows(is_expensive)
    group_size = int(sum_in_order(work.take(rows)) / half_limit) + 1
    keys = keys.take(rows).astype(np.intp)
    morton_codes = compute_morton_codes(x.take(rows) / SORT_CELL_SIZE, y.take(rows) / SORT_CELL_SIZE)
    order = argsort_stable(keys << 2 * MORTON_BITS | morton_codes)
    rows, is_first = rows.take(order), compute_run_ranks(keys.take(order)) % group_size == 0
    sampled_indices, _ = sample_groups(battle.rng, is_first, weight.take(rows))
    group_ids = np.empty(len(work), np.intp)
    group_ids[cheap_rows] = np.arange(len(cheap_rows))
    group_ids[rows] = is_first.cumsum() + (len(cheap_rows) - 1)
    return MergedGroups(np.concatenate((cheap_rows, rows.take(sampled_indices))), group_ids)
