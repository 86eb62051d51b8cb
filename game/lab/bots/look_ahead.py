"""The skilled bot's steering, which simulates each heading and compares their costs."""

import numpy as np

from game.content.records.arenas import Arena
from game.core.arrays import F64, Array, argsort_stable
from game.core.clock import TICK_SECONDS
from game.core.terrain import MAX_FIELD_DISTANCE
from game.core.vectors import LENGTH_EPSILON, angle_to_direction, compute_length
from game.lab.bots.perception import MovingCircles, Observation
from game.sim.state.battle import Battle
from game.sim.state.hero import Hero
from game.sim.state.tick_context import TickInput

HEADINGS = np.pad(np.array(angle_to_direction(np.arange(16) * (np.pi / 8)), float), ((0, 0), (0, 1)))
"""The x and y of sixteen unit directions, and of the zero vector."""
HEADINGS_X, HEADINGS_Y = HEADINGS

LOOK_AHEAD_TICKS = np.array([[6.0], [16.0], [30.0]])
LOOK_AHEAD_WEIGHTS = np.array([1.0, 0.6, 0.3])
MAX_THREAT_COUNT = 64
"""Only this many of the nearest enemies count as a danger, and as many shots and danger areas."""
HERO_CLEARANCE = 18.0
CROWD_RADIUS = 320.0
EDGE_DISTANCE = 260.0


def steer_by_look_ahead(battle: Battle, observation: Observation, previous_input: TickInput) -> TickInput:
    """Simulate each heading for half a second, and return the one with the lowest cost.

    The cost combines danger and the distance to loot.
    """
    travel_distances = battle.player.stats["move_speed"] * TICK_SECONDS * LOOK_AHEAD_TICKS
    paths = _predict_paths(battle, observation.arena, travel_distances)
    cost = -0.02 * (HEADINGS_X * previous_input.x + HEADINGS_Y * previous_input.y)
    cost += _compute_danger(battle, observation, paths, travel_distances)

    enemies, pickups = observation.enemies, observation.pickups
    if len(enemies.x):
        enemy_distances = _compute_squared_distances(paths[:, -1], enemies.x, enemies.y)
        np.sqrt(enemy_distances, out=enemy_distances)
        depth = np.minimum(enemy_distances, CROWD_RADIUS)
        depth -= CROWD_RADIUS
        depth *= depth
        cost += np.add.reduce(depth, axis=1) * (0.02 / (CROWD_RADIUS * CROWD_RADIUS))
    _add_terrain_cost(cost, battle, observation.arena, paths)
    if len(pickups.x):
        cost += np.sqrt(_compute_squared_distances(paths[:, 1], pickups.x, pickups.y).min(axis=1)) / 160.0
    elif len(enemies.x):
        cost += abs(enemy_distances.min(axis=1) - 220.0) / 900.0
    return TickInput(*HEADINGS[:, cost.argmin()].tolist())


def _predict_paths(battle: Battle, arena: Arena | None, travel_distances: F64) -> F64:
    """Return the hero's positions, indexed by axis, look-ahead time and heading."""
    hero, ray_length = battle.player.hero, travel_distances.item(-1) + HERO_CLEARANCE
    if arena:
        travel_distances = np.minimum(travel_distances, _compute_free_distances(arena, hero, ray_length))
    paths: F64 = HEADINGS[:, None] * travel_distances
    for axis, start, size in ((paths[0], hero.x, battle.width), (paths[1], hero.y, battle.height)):
        axis += start
        if not ray_length <= start <= size - ray_length:
            axis.clip(HERO_CLEARANCE, size - HERO_CLEARANCE, out=axis)
    return paths


def _compute_free_distances(arena: Arena, hero: Hero, ray_length: float) -> F64 | float:
    """Return the unobstructed distance from the hero along each heading."""
    if not arena.terrain.has_obstacle_near(hero.x, hero.y, ray_length):
        return ray_length - HERO_CLEARANCE
    x, y, lengths = np.array([[hero.x], [hero.y], [ray_length]]).repeat(len(HEADINGS_X), axis=1)
    hit_indices, fraction = arena.terrain.cast_rays(x, y, *HEADINGS * ray_length)
    lengths[hit_indices] *= fraction
    return np.maximum(lengths - HERO_CLEARANCE, 0.0)


def _compute_danger(
    battle: Battle, observation: Observation, paths: F64, travel_distances: F64
) -> F64 | float:
    """Return, per heading, the sum of cubed penetrations into the safe distances of all threats."""
    hero = battle.player.hero
    groups = [
        (_select_nearest(circles, hero), safe_distance)
        for circles, safe_distance in (
            (observation.enemies, 70.0),
            (observation.shots, 36.0),
            (observation.danger_areas, 24.0),
        )
        if len(circles.x)
    ]
    if not groups:
        return 0.0
    x, y, vx, vy, radius = np.concatenate([circles for circles, _ in groups], axis=1, dtype=np.float64)
    safe_distances = np.array([safe_distance for _, safe_distance in groups]).repeat(
        [len(circles.x) for circles, _ in groups]
    )
    danger_radius = radius + safe_distances + HERO_CLEARANCE
    elapsed_ticks = battle.tick - observation.tick + LOOK_AHEAD_TICKS
    x, y = x + vx * elapsed_ticks, y + vy * elapsed_ticks
    # Most threats are beyond every path. Clamping to the arena moves a path by less than `HERO_CLEARANCE`.
    time_index, threat_index = (
        compute_length(x - hero.x, y - hero.y) < danger_radius + (travel_distances + 2 * HERO_CLEARANCE)
    ).nonzero()
    if not len(threat_index):
        return 0.0
    path_x, path_y = paths.swapaxes(1, 2).take(time_index, axis=2)
    path_x -= x[time_index, threat_index]
    path_y -= y[time_index, threat_index]
    danger = danger_radius[threat_index] - compute_length(path_x, path_y)
    danger /= safe_distances[threat_index]
    danger.clip(0.0, 2.0, out=danger)
    total_danger: F64 = np.add.reduce(danger * danger * danger * LOOK_AHEAD_WEIGHTS[time_index], axis=1)
    return total_danger


def _add_terrain_cost(cost: F64, battle: Battle, arena: Arena | None, paths: F64) -> None:
    """Add the costs of obstacles, water, the arena's edges and the boss ring to `cost`."""
    x, y = paths[0, -1], paths[1, -1]
    if arena:
        cost += 0.3 * (1.0 - arena.terrain.get_clearance(x, y) / MAX_FIELD_DISTANCE)
        cost += 0.3 * arena.water_mask[arena.terrain.get_tile_index(paths[0, 1], paths[1, 1])]
    edge_distance = np.minimum(np.minimum(x, battle.width - x), np.minimum(y, battle.height - y))
    if ring := battle.ring:
        ring_distance = ring.radius - compute_length(x - ring.x, y - ring.y)
        edge_distance = np.minimum(edge_distance, np.maximum(ring_distance, 0.0))
    cost += 0.6 * np.maximum(1.0 - edge_distance / EDGE_DISTANCE, 0.0)


def _compute_squared_distances(points: F64, x: Array, y: Array) -> F64:
    """Return one row per column of `points`, with its squared distance to each (`x`, `y`)."""
    offsets = np.array((x, y), np.float64)[:, None] - points[:, :, None]
    offsets *= offsets
    squared_distances: F64 = offsets[0]
    squared_distances += offsets[1]
    squared_distances += LENGTH_EPSILON
    return squared_distances


def _select_nearest(circles: MovingCircles, hero: Hero) -> MovingCircles:
    if len(circles.x) <= MAX_THREAT_COUNT:
        return circles
    distance = compute_length(circles.x - hero.x, circles.y - hero.y) - circles.radius
    return circles.select_rows(argsort_stable(np.maximum(distance, 0.0))[:MAX_THREAT_COUNT])
