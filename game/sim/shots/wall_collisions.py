"""Collisions of shots with walls and pillars."""

import numpy as np

from game.content.records.arenas import Arena
from game.core.arrays import F32, Rows, create_constant, find_rows
from game.core.terrain import CELL_SIZE, MAX_FIELD_DISTANCE
from game.sim.state.battle import Battle
from game.sim.state.events import PointEvents
from game.sim.state.pools import HostileShots, Shots
from game.sim.state.tick_context import TickContext

_CELL_SIZE, _MAX_FIELD_DISTANCE = create_constant(CELL_SIZE), create_constant(MAX_FIELD_DISTANCE)


def find_wall_hits(arena: Arena, shots: Shots | HostileShots, speed: F32 | np.float32) -> tuple[Rows, F32]:
    """Return the rows of the shots whose last movement hit a wall, and the fraction travelled."""
    rows = find_rows(
        arena.terrain.get_clearance(shots.x, shots.y) < np.minimum(speed, _MAX_FIELD_DISTANCE) + _CELL_SIZE
    )
    if not len(rows):
        return rows, shots.x[:0]
    vx, vy = shots.vx[rows], shots.vy[rows]
    hit_indices, fraction = arena.terrain.cast_rays(shots.x[rows] - vx, shots.y[rows] - vy, vx, vy)
    return rows[hit_indices], fraction


def stop_at_walls(battle: Battle, context: TickContext, arena: Arena, rows: Rows, fraction: F32) -> None:
    """Move the shot `rows` back to the wall and reflect them, so that payloads travel away from it."""
    shots = battle.shots
    vx, vy = shots.vx.take(rows), shots.vy.take(rows)
    shots.x[rows] = x = shots.x.take(rows) - vx * (1 - fraction)
    shots.y[rows] = y = shots.y.take(rows) - vy * (1 - fraction)
    normal_x, normal_y = arena.terrain.get_normals(x, y)
    normal_speed = vx * normal_x + vy * normal_y
    # In a corner, the nearest wall may not be the one that was hit. The reverse direction is always clear.
    shots.vx[rows] = np.where(normal_speed < 0, vx - 2 * normal_speed * normal_x, -vx)
    shots.vy[rows] = np.where(normal_speed < 0, vy - 2 * normal_speed * normal_y, -vy)
    context.events.wall_hits.append(PointEvents(x, y))
