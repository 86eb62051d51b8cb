"""Enemy movement: one formula for chasing, keeping range, weaving and dashing."""

import numpy as np

from game.content.records.arenas import Arena
from game.core.arrays import (
    F32,
    ONE,
    ZERO,
    Array,
    Bools,
    create_constant,
    find_rows,
    gather,
    has_nonzero,
)
from game.core.flow_field import DIRECTIONS_X, DIRECTIONS_Y, Route
from game.core.parallel import map_blocks
from game.core.terrain import MAX_FIELD_DISTANCE
from game.core.vectors import compute_length, normalize_vectors
from game.sim.combat.statuses import apply_status
from game.sim.queries.targeting import get_target_position
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState, Enemies
from game.sim.state.tick_context import TickContext

DRIFT_DAMPING = create_constant(0.8)
DRIFT_RANGE = create_constant(-14), create_constant(14)
BRAKING_DISTANCE = create_constant(12)
FORWARD_FACTOR_RANGE = create_constant(-0.6), ONE
"""A negative factor retreats."""
CROWDING_SLOWDOWN = create_constant(2.2)
"""Overlapping enemies slow down. Otherwise the rear of a large crowd would compress its front."""
MIN_CROWDED_SPEED_FACTOR = create_constant(0.1)
WATER_STATUS_INTERVAL_TICKS = 20

WEAVE_PERIOD_TICKS = 64
WEAVE_PHASE_PER_ID, WEAVE_PHASE_MASK = (
    create_constant(value, np.uint32) for value in (23, WEAVE_PERIOD_TICKS - 1)
)
WEAVE_BY_PHASE = (
    np.abs(
        np.arange(2 * WEAVE_PERIOD_TICKS, dtype=np.float32) % WEAVE_PERIOD_TICKS * (4 / WEAVE_PERIOD_TICKS)
        - 2
    )
    - 1
)
"""Two periods of a triangle wave from -1 to 1."""

BLOCK_SIZE = 32_768
_AIRBORNE_RADIUS = create_constant(-2 * MAX_FIELD_DISTANCE)
_LEAPING = create_constant(AttackState.LEAPING, np.int32)


def compute_heading(dx: Array, dy: Array) -> tuple[Array, Array]:
    """Normalize (`dx`, `dy`). The offset gives an enemy that stands exactly on its target a direction."""
    return normalize_vectors(dx + np.float32(0.1), dy)


def move_enemies(battle: Battle, context: TickContext) -> None:
    enemies, arena, route = battle.enemies, context.arena, None
    if not enemies:
        return
    speed = enemies.speed * enemies.speed_multiplier
    if arena:
        route = arena.flow_field.get_route(arena.terrain.sample_point(*get_target_position(battle))[0])
        if battle.tick % WATER_STATUS_INTERVAL_TICKS == 0:
            _apply_water_status(battle, context, arena)

    def move_block(rows: slice) -> None:
        _move_enemies(battle, context, enemies.select_block(rows), speed[rows], route)

    map_blocks(move_block, len(enemies), BLOCK_SIZE)


def _move_enemies(
    battle: Battle, context: TickContext, enemies: Enemies, speed: F32, route: Route | None
) -> None:
    """Move `enemies`, a block of `battle.enemies`. `speed` is overwritten."""
    arena, (target_x, target_y) = context.arena, get_target_position(battle)
    dx, dy = target_x - enemies.x, target_y - enemies.y
    distance = compute_length(dx, dy)
    move_scale = speed
    move_scale *= (ONE - enemies.crowding * CROWDING_SLOWDOWN).clip(MIN_CROWDED_SPEED_FACTOR, ONE)
    if has_nonzero(enemies.attack_state):
        move_scale *= enemies.attack_state == AttackState.WAITING.value
    move_scale /= distance
    excess_distance = distance - enemies.preferred_range
    if arena and route:
        tile, is_grounded = arena.terrain.get_tile_index(enemies.x, enemies.y), _mark_grounded(enemies)
        if len(rows := find_rows(gather(arena.water_mask, tile) & is_grounded)):
            move_scale[rows] *= context.catalog.rules.battle.water_pace
        if len(rows := find_rows(gather(route.is_occluded, tile) & is_grounded)):
            direction_index, detour_distance = route.direction_index[tile[rows]], distance[rows]
            dx[rows] = DIRECTIONS_X.take(direction_index) * detour_distance
            dy[rows] = DIRECTIONS_Y.take(direction_index) * detour_distance
            # Disable retreat on a detour, since its reverse direction is not a useful path.
            excess_distance[rows] = np.maximum(excess_distance[rows], ZERO)

    forward = move_scale * (excess_distance / BRAKING_DISTANCE).clip(*FORWARD_FACTOR_RANGE)
    x, y = enemies.x + dx * forward, enemies.y + dy * forward
    if has_nonzero(enemies.weave_amplitude):
        phase = enemies.id * WEAVE_PHASE_PER_ID & WEAVE_PHASE_MASK
        weave = WEAVE_BY_PHASE[battle.tick % WEAVE_PERIOD_TICKS :].take(phase)
        lateral = move_scale * enemies.weave_amplitude * weave
        x -= dy * lateral
        y += dx * lateral
    if has_nonzero(enemies.dash_speed):
        dash = enemies.dash_speed * enemies.speed_multiplier
        x += enemies.heading_x * dash
        y += enemies.heading_y * dash
    x += _consume_drift(enemies.drift_x)
    y += _consume_drift(enemies.drift_y)
    if arena:
        arena.terrain.resolve_collisions(x, y, np.where(is_grounded, enemies.wall_radius, _AIRBORNE_RADIUS))
    for position, old_position, step, size in (
        (x, enemies.x, enemies.step_x, battle.width),
        (y, enemies.y, enemies.step_y, battle.height),
    ):
        position.clip(ZERO, size, position)
        np.subtract(position, old_position, step)
        old_position[:] = position


def _mark_grounded(enemies: Enemies) -> Bools:
    is_grounded: Bools = (enemies.wall_radius > ZERO) & (enemies.attack_state != _LEAPING)
    return is_grounded


def _apply_water_status(battle: Battle, context: TickContext, arena: Arena) -> None:
    enemies, catalog = battle.enemies, context.catalog
    is_in_water = gather(arena.water_mask, arena.terrain.get_tile_index(enemies.x, enemies.y))
    if len(rows := find_rows(is_in_water & _mark_grounded(enemies))):
        status = catalog.statuses.index(catalog.rules.battle.water_status)
        apply_status(battle, catalog, status, rows, np.zeros(len(rows)), np.zeros(len(rows), np.int32))


def _consume_drift(drift: F32) -> F32:
    """Return this tick's displacement, and damp `drift` in place."""
    displacement: F32 = drift.clip(*DRIFT_RANGE)
    np.multiply(displacement, DRIFT_DAMPING, drift)
    # Adding and subtracting 1 flushes a tiny drift to zero, which avoids slow denormal arithmetic.
    drift += ONE
    drift -= ONE
    return displacement
