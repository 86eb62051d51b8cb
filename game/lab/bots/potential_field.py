"""The novice bot's steering, which sums attractive and repulsive forces."""

import numpy as np

from game.core.terrain import MAX_FIELD_DISTANCE
from game.core.vectors import compute_length
from game.lab.bots.perception import Observation
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickInput


def steer_by_potential_field(battle: Battle, observation: Observation) -> TickInput:
    """Return input that moves away from nearby threats and towards loot, ignoring velocities."""
    hero = battle.player.hero
    x, y = (battle.width / 2 - hero.x) / battle.width, (battle.height / 2 - hero.y) / battle.height
    for circles, max_distance, strength in (
        (observation.enemies, 170, -4),
        (observation.shots, 130, -3),
        (observation.danger_areas, 70, -2),
    ):
        if not len(circles.x):
            continue
        dx, dy = circles.x - hero.x, circles.y - hero.y
        distance = compute_length(dx, dy)
        proximity = (1.0 - (distance - circles.radius) / max_distance).clip(0.0, 1.0)
        x += strength * float((dx / distance * proximity * proximity).sum(dtype=np.float64))
        y += strength * float((dy / distance * proximity * proximity).sum(dtype=np.float64))
    if (arena := observation.arena) and (
        clearance := arena.terrain.sample_point(hero.x, hero.y)[1]
    ) < MAX_FIELD_DISTANCE:
        normal_x, normal_y = arena.terrain.get_normals(np.array([hero.x]), np.array([hero.y]))
        x += 1.5 * float(normal_x[0]) * (1 - clearance / MAX_FIELD_DISTANCE)
        y += 1.5 * float(normal_y[0]) * (1 - clearance / MAX_FIELD_DISTANCE)
    if ring := battle.ring:
        x, y = x + (ring.x - hero.x) / ring.radius / 2, y + (ring.y - hero.y) / ring.radius / 2
    if len(observation.pickups.x):
        dx, dy = observation.pickups.x - hero.x, observation.pickups.y - hero.y
        nearest_index = (distance := compute_length(dx, dy)).argmin()
        x += 0.8 * float(dx[nearest_index] / distance[nearest_index])
        y += 0.8 * float(dy[nearest_index] / distance[nearest_index])
    return TickInput(3 * x, 3 * y)
