"""Keeps shots, zones and minions within their limits by merging rows.

A row's `weight` is the number of unmerged rows that it represents. A merge keeps one row of a group, drawn
in proportion to its contribution, so the expected damage at every position is that of the unmerged rows.
"""

from typing import NamedTuple

import numpy as np

from game.core.arrays import F64, Array, Rows, argsort_stable, compute_run_ranks, find_rows, mark_run_starts
from game.core.random import RandomStream
from game.core.vectors import compute_squared_length
from game.sim.state.pools import Minions, Zones

MAX_WEIGHT = 1e30
"""Prevents float32 overflow. A shot of this weight exceeds any enemy's health by many orders of magnitude."""

MIN_DAMAGE_RATE = 1e-3
"""The minimum damage per tick assumed for an emitter, so that its weight in a merge is positive."""

MORTON_BITS = 12
CELLS_PER_UNIT = 8
_SPREAD_BITS = {
    axis_count: np.add.reduce(
        [(np.arange(1 << MORTON_BITS) >> bit & 1) << axis_count * bit for bit in range(MORTON_BITS)]
    )
    for axis_count in (2, 3)
}
"""Maps an integer to the same bits with `axis_count - 1` zero bits between each pair."""


class EmitterParameters(NamedTuple):
    """The constants of each row of a pool of emitters, which are zones or minions."""

    keys: tuple[Array, ...]
    """Rows that are equal in every key are interchangeable, and merge before any others do."""
    damage: Array
    """Damage per activation and unit of `weight`."""
    interval_ticks: Array
    """Ticks between activations."""
    duration_ticks: Array
    radius: Array


def to_hit_counts(weight: Array, limit: Array | int) -> Array:
    """Round `weight` to integers from 1 to `limit`."""
    counts: Array = np.minimum(np.maximum(np.rint(weight, dtype=np.float64), 1.0), limit).astype(np.int64)
    return counts


def sample_groups(rng: RandomStream, is_first: Array, weight: Array) -> tuple[Rows, F64]:
    """Draw one index from each group, in proportion to `weight`. Also returns each group's total weight.

    Groups are consecutive, and `is_first` marks the first member of each.
    """
    group_starts, group = find_rows(is_first), is_first.cumsum() - 1
    totals = np.bincount(group, weight)
    # Normalize per group, so that a group's small weights are not lost in the rounding error of large ones.
    bounds = (weight / totals.take(group)).cumsum()
    sampled_indices = bounds.searchsorted(
        np.arange(len(group_starts)) + rng.sample_uniform(len(group_starts)), side="right"
    )
    return sampled_indices.clip(group_starts, np.append(group_starts[1:], len(weight)) - 1), totals


def group_by_keys(keys: tuple[Array, ...]) -> tuple[Rows, Array]:
    """Return the stable sort order by `keys`, and a mask of each group's first member in it."""
    order = np.lexsort(keys)
    return order, np.logical_or.reduce([mark_run_starts(key.take(order)) for key in keys])


def compute_morton_codes(*axes: Array) -> Rows:
    """Interleave the bits of two or three `axes`, each truncated and clamped to `MORTON_BITS` bits."""
    codes: Rows = np.zeros(len(axes[0]), np.intp)
    for axis in axes:
        codes <<= 1
        codes |= _SPREAD_BITS[len(axes)].take(axis.astype(np.intp), mode="clip")
    return codes


def merge_emitters(
    pool: Zones | Minions, parameters: EmitterParameters, limit: int, rng: RandomStream
) -> None:
    """Reduce `pool` to `limit` rows. The damage rate and the damage still to be dealt are conserved."""
    merger = _EmitterMerger(pool, parameters, rng)
    # A row with no activation left is removed at no loss.
    is_retained = np.ones(len(pool), np.bool_)
    is_retained[find_rows(merger.activation_counts <= 0)[: len(pool) - limit]] = False
    rows = merger.sort_rows()
    while len(rows := rows.compress(is_retained.take(rows))) > limit:
        is_retained[merger.merge_pairs(*merger.select_pairs(rows, len(rows) - limit))] = False
    pool.remove(find_rows(~is_retained))


class _EmitterMerger:
    def __init__(self, pool: Zones | Minions, parameters: EmitterParameters, rng: RandomStream) -> None:
        self._pool, self._parameters, self._rng = pool, parameters, rng
        self.activation_counts = -((pool.due_tick - pool.expiry_tick) // parameters.interval_ticks)
        self._unit_rate = np.maximum(parameters.damage / parameters.interval_ticks, MIN_DAMAGE_RATE)
        order, is_first = group_by_keys(parameters.keys)
        self._group_ids = np.empty_like(order)
        self._group_ids[order] = is_first.cumsum() - 1

    def sort_rows(self) -> Rows:
        """Sort by group, then along a Morton curve, so that neighbours are close in position and expiry."""
        pool, parameters = self._pool, self._parameters
        axes = (
            pool.x / parameters.radius,
            pool.y / parameters.radius,
            (pool.expiry_tick - pool.expiry_tick.min()) / parameters.duration_ticks,
        )
        order = argsort_stable(compute_morton_codes(*(axis * CELLS_PER_UNIT for axis in axes)))
        return order.take(argsort_stable(self._group_ids.take(order)))

    def select_pairs(self, rows: Rows, excess_count: int) -> tuple[Rows, Rows]:
        """Return up to `excess_count` disjoint pairs of adjacent `rows` whose merge adds least variance."""
        pool, parameters, group = self._pool, self._parameters, self._group_ids.take(rows)
        damage = self._get_rate(rows) * self._get_remaining_ticks(rows)
        index = find_rows(~mark_run_starts(group))
        if len(index):
            # Normalize per group, so that a low-damage wand retains as much resolution as a high-damage one.
            damage /= np.bincount(group, damage).take(group)
        else:
            index = np.arange(1, len(rows))
        left, right = rows.take(index - 1), rows.take(index)
        dx, dy = (
            (axis.take(left) - axis.take(right)) / parameters.radius.take(left) for axis in (pool.x, pool.y)
        )
        dt = (pool.expiry_tick.take(left) - pool.expiry_tick.take(right)) / parameters.duration_ticks.take(
            left
        )
        cost = damage.take(index - 1) * damage.take(index) * (compute_squared_length(dx, dy) + dt * dt)
        # Defer the higher-cost half to a later iteration, which may be unnecessary.
        lowest_cost_pairs = cost.argsort(kind="stable")[: min(2 * excess_count - 1, (len(cost) + 1) // 2)]
        # Consecutive pairs share a row, so only every second one of a run can merge.
        candidates = np.sort(lowest_cost_pairs)
        is_disjoint = np.zeros(len(cost), np.bool_)
        is_disjoint[candidates] = (
            compute_run_ranks(index.take(candidates) - np.arange(len(candidates))) % 2 == 0
        )
        lowest_cost_pairs = lowest_cost_pairs.compress(is_disjoint.take(lowest_cost_pairs))[:excess_count]
        return left.take(lowest_cost_pairs), right.take(lowest_cost_pairs)

    def merge_pairs(self, left: Rows, right: Rows) -> Rows:
        """Give one row of each pair the summed rate and the mean remaining time. Returns the other rows."""
        pool = self._pool
        left_rate, right_rate = self._get_rate(left), self._get_rate(right)
        left_damage = left_rate * self._get_remaining_ticks(left)
        rate, damage = left_rate + right_rate, left_damage + right_rate * self._get_remaining_ticks(right)
        choice, dither = self._rng.sample_uniform(2 * len(left)).reshape(2, -1)
        retains_left = choice * damage < left_damage
        retained_rows = np.where(retains_left, left, right)
        interval = self._parameters.interval_ticks.take(retained_rows)
        # Stochastic rounding. Between unequal intervals the mean may be below one activation.
        exact_activations = damage / rate / interval
        activations = np.maximum(np.floor(exact_activations + dither), 1).astype(np.int32)
        pool.weight[retained_rows] = np.minimum(
            rate * np.minimum(exact_activations, 1) / self._unit_rate.take(retained_rows), MAX_WEIGHT
        )
        pool.expiry_tick[retained_rows] += (
            activations - self.activation_counts.take(retained_rows)
        ) * interval
        self.activation_counts[retained_rows] = activations
        return np.where(retains_left, right, left)

    def _get_rate(self, rows: Rows) -> Array:
        weight = np.maximum(self._pool.weight.take(rows), np.finfo(np.float32).tiny)
        rate: Array = self._unit_rate.take(rows) * weight
        return rate

    def _get_remaining_ticks(self, rows: Rows) -> Array:
        remaining_ticks: Array = self.activation_counts.take(rows) * self._parameters.interval_ticks.take(
            rows
        )
        return remaining_ticks
