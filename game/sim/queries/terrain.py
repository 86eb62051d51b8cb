"""Terrain queries that keep entities on the walkable area of the arena."""

from math import sqrt

import numpy as np

from game.content.records.arenas import Arena
from game.core.arrays import Array, find_rows
from game.core.terrain import CELL_SIZE, TILE_SIZE
from game.sim.state.battle import Battle

EDGE_MARGIN = 24.0


def find_open_positions(battle: Battle, arena: Arena | None, x: Array, y: Array) -> tuple[Array, Array]:
    """Return the nearest reachable, non-solid position to each (`x`, `y`)."""
    x = np.minimum(np.maximum(x, EDGE_MARGIN), battle.width - EDGE_MARGIN).astype(np.float32, copy=False)
    y = np.minimum(np.maximum(y, EDGE_MARGIN), battle.height - EDGE_MARGIN).astype(np.float32, copy=False)
    if arena:
        tile = arena.terrain.get_tile_index(x, y)
        if len(solid_indices := find_rows(arena.terrain.solid_mask.take(tile))):
            # Retain each offset within the tile, so that several entities do not move to one point.
            for axis, tile_centre in zip(
                (x, y), arena.flow_field.find_nearest_open(tile.take(solid_indices)), strict=True
            ):
                axis[solid_indices] = tile_centre + (axis.take(solid_indices) % TILE_SIZE - TILE_SIZE / 2) / 2
    return x, y


def compute_occlusion_mask(arena: Arena | None, x: Array, y: Array, dx: Array, dy: Array) -> Array:
    """Return a mask of the segments from (`x`, `y`) along (`dx`, `dy`) that hit a wall or pillar."""
    is_blocked = np.zeros(len(x), np.bool_)
    if arena and len(x):
        is_blocked[arena.terrain.cast_rays(x, y, dx, dy)[0]] = True
    return is_blocked


def constrain_position(
    battle: Battle, arena: Arena | None, x: float, y: float, radius: float
) -> tuple[float, float]:
    """Return the nearest position for a circle that is inside the boss ring and outside solid terrain."""
    if ring := battle.ring:
        dx, dy = x - ring.x, y - ring.y
        if (distance := sqrt(dx * dx + dy * dy)) > (limit := ring.radius - radius):
            x, y = ring.x + dx * limit / distance, ring.y + dy * limit / distance
    if arena and arena.terrain.sample_point(x, y)[1] < radius + CELL_SIZE:
        xs, ys, radii = np.array([[x], [y], [radius]])
        # A corner has two walls, and each iteration resolves one.
        for _ in range(2):
            arena.terrain.resolve_collisions(xs, ys, radii)
            previous_position, x, y = (x, y), xs.item(), ys.item()
            if (x, y) == previous_position:
                break
    return min(max(x, radius), battle.width - radius), min(max(y, radius), battle.height - radius)
