"""Pushes overlapping enemies apart, at a cost per enemy that is independent of density."""

import numpy as np

from game.core.arrays import F32, HALF, ONE, ZERO, argsort_stable, create_constant, gather
from game.core.parallel import map_blocks
from game.core.vectors import compute_length
from game.sim.state.battle import Battle
from game.sim.state.pools import Enemies
from game.sim.state.tick_context import TickContext

NEIGHBOURS_PER_SIDE = 4
STRIPS_PER_PIXEL = create_constant(1 / 56)
KEYS_PER_STRIP = create_constant(1 << 20, np.intp)
SEPARATION_STRENGTH = create_constant(0.1)
BLOCK_SIZE = 32_768

_TIE_BREAK_X, _TIE_BREAK_Y = create_constant(0.01), np.array([[0.01], [-0.01]] * 2, np.float32)
"""These offsets separate two enemies at exactly the same position."""
_PADDING_POSITION = np.arange(1, 2 * NEIGHBOURS_PER_SIDE + 1, dtype=np.float32) * 1e9
_PADDING_RADIUS = np.ones_like(_PADDING_POSITION)
"""Circles that overlap nothing, so that the last enemies of a block need no special case."""
_INFINITY = create_constant(np.inf)


def separate_enemies(battle: Battle, context: TickContext) -> None:
    enemies, task = battle.enemies, context.separation_task
    if len(enemies) < 2:
        enemies.crowding.fill(0)
        return
    crowding, push_x, push_y = task.get_result() if task else compute_separation(enemies, battle.tick)
    mobility = enemies.inverse_mass.clip(ZERO, ONE)
    np.multiply(crowding, mobility, enemies.crowding)
    mobility *= SEPARATION_STRENGTH
    enemies.drift_x += push_x * mobility
    enemies.drift_y += push_y * mobility
    _separate_from_large_enemies(battle, context)


def compute_separation(enemies: Enemies, tick: int) -> F32:
    """Return three rows: each enemy's crowding, and its push in x and y. Reads only positions and radii.

    Enemies are sorted along narrow strips, so that adjacent entries are also close in space. The strips
    change axis and offset on each tick, so that no pair stays separated by a strip boundary.
    """
    primary_axis, secondary_axis = (enemies.x, enemies.y) if tick & 1 else (enemies.y, enemies.x)
    strip = secondary_axis * STRIPS_PER_PIXEL
    if tick & 2:
        strip += HALF
    order = argsort_stable(strip.astype(np.intp) * KEYS_PER_STRIP | primary_axis.astype(np.intp))
    crowding, push_x, push_y = result = np.empty((3, len(enemies)), np.float32)

    def separate_block(block: slice) -> None:
        start = max(block.start - NEIGHBOURS_PER_SIDE, 0)
        rows, own_rows = order[start : block.stop + NEIGHBOURS_PER_SIDE], order[block]
        totals = _sum_overlaps(gather(enemies.x, rows), gather(enemies.y, rows), gather(enemies.radius, rows))
        crowding[own_rows], push_x[own_rows], push_y[own_rows] = totals[
            :, block.start - start : block.stop - start
        ]

    map_blocks(separate_block, len(enemies), BLOCK_SIZE)
    return result


def _sum_overlaps(x: F32, y: F32, radius: F32) -> F32:
    """Return three rows: each circle's crowding, and its push in x and y from its neighbours in order."""
    (x, next_x), (y, next_y) = _pad_values(x, _PADDING_POSITION), _pad_values(y, _PADDING_POSITION)
    radius, next_radius = _pad_values(radius, _PADDING_RADIUS)
    dx, dy = next_x - x, next_y - y
    dx += _TIE_BREAK_X
    dy += _TIE_BREAK_Y
    distance, min_distance = compute_length(dx, dy), next_radius + radius
    overlap = min_distance - distance
    overlap.clip(ZERO, _INFINITY, overlap)

    # Each row holds the crowding, then the push in x, then the push in y, of the pairs at one offset.
    count = len(x)
    amounts = np.empty((NEIGHBOURS_PER_SIDE, 3 * count), np.float32)
    np.divide(overlap, min_distance, amounts[:, :count])
    overlap /= distance
    np.multiply(dx, overlap, amounts[:, count : 2 * count])
    np.multiply(dy, overlap, amounts[:, 2 * count :])
    totals = np.zeros(3 * count, np.float32)
    crowding, push = totals[:count], totals[count:]
    for offset, amount in enumerate(amounts, 1):
        successor_totals = totals[offset:]
        successor_totals += amount[:-offset]
        crowding += amount[:count]
        push -= amount[count:]
    return totals.reshape(3, count)


def _pad_values(values: F32, padding: F32) -> tuple[F32, F32]:
    """Return `values` with half of `padding`, and a view whose row `k` is that shifted left by `k + 1`."""
    padded_values, stride = np.concatenate((values, padding)), values.itemsize
    shape = NEIGHBOURS_PER_SIDE, len(values) + NEIGHBOURS_PER_SIDE
    return padded_values[: shape[1]], np.ndarray(shape, values.dtype, padded_values, stride, (stride, stride))


def _separate_from_large_enemies(battle: Battle, context: TickContext) -> None:
    """Push enemies away from large ones by a grid query, since these have over eight neighbours."""
    enemies, large_rows = battle.enemies, context.enemy_index.large_rows
    if not len(large_rows) or len(large_rows) * len(large_rows) > 4 * len(enemies):
        return
    radius = enemies.radius[large_rows]
    queries = context.enemy_index.prepare_queries(radius)
    large_index, other_rows, dx, dy = queries.find_overlapping(
        enemies.x[large_rows], enemies.y[large_rows], radius
    )
    distance = compute_length(dx, dy)
    overlap = radius[large_index] + enemies.radius[other_rows] - distance
    push = overlap / distance * enemies.inverse_mass[other_rows].clip(ZERO, ONE) * SEPARATION_STRENGTH
    np.add.at(enemies.drift_x, other_rows, dx * push)
    np.add.at(enemies.drift_y, other_rows, dy * push)
