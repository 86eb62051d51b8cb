"""Compares the look-ahead, which skips distant threats, with a cost that evaluates every threat."""

import numpy as np
import pytest

from game.core.clock import TICK_SECONDS
from game.lab.bots.look_ahead import (
    HEADINGS,
    HERO_CLEARANCE,
    LOOK_AHEAD_TICKS,
    LOOK_AHEAD_WEIGHTS,
    MAX_THREAT_COUNT,
    steer_by_look_ahead,
)
from game.lab.bots.perception import NO_CIRCLES, REACTION_TICKS, MovingCircles, Observation, Points
from game.sim.state.tick_context import TickInput
from tests.support import BattleHarness

ARENA_SIZE = 900


def sample_circles(rng, count):
    x, y = rng.uniform(0, ARENA_SIZE, (2, count))
    return MovingCircles(x, y, *rng.uniform(-4, 4, (2, count)), rng.uniform(5, 40, count))


def compute_heading_cost(battle, observation, heading):
    hero, enemies, pickups = battle.player.hero, observation.enemies, observation.pickups
    path = [hero.x, hero.y] + heading * battle.player.stats["move_speed"] * TICK_SECONDS * LOOK_AHEAD_TICKS
    path = path.clip(HERO_CLEARANCE, ARENA_SIZE - HERO_CLEARANCE)
    cost, elapsed_ticks = 0, REACTION_TICKS + LOOK_AHEAD_TICKS
    for circles, safe_distance in ((enemies, 70), (observation.shots, 36), (observation.danger_areas, 24)):
        distance = (np.hypot(circles.x - hero.x, circles.y - hero.y) - circles.radius).clip(0).astype(int)
        x, y, vx, vy, radius = circles.select_rows(distance.argsort(kind="stable")[:MAX_THREAT_COUNT])
        distance = np.hypot(x + vx * elapsed_ticks - path[:, :1], y + vy * elapsed_ticks - path[:, 1:])
        danger = (1 - (distance - radius - HERO_CLEARANCE) / safe_distance).clip(0, 2)
        cost += (danger**3).sum(axis=1) @ LOOK_AHEAD_WEIGHTS
    enemy_distance = np.hypot(enemies.x - path[-1, 0], enemies.y - path[-1, 1])
    cost += 0.02 * ((1 - enemy_distance / 320).clip(0) ** 2).sum()
    cost += 0.6 * max(1 - min(*path[-1], *ARENA_SIZE - path[-1]) / 260, 0)
    if len(pickups.x):
        return cost + np.hypot(pickups.x - path[1, 0], pickups.y - path[1, 1]).min() / 160
    return cost + (abs(enemy_distance.min() - 220) / 900 if len(enemies.x) else 0)


def test_look_ahead_selects_heading_with_lowest_cost():
    rng, battle = np.random.default_rng(1), BattleHarness(arena_or_size=(ARENA_SIZE, ARENA_SIZE)).battle
    for _ in range(80):
        battle.player.hero.x, battle.player.hero.y = rng.uniform(16, ARENA_SIZE - 16, 2).tolist()
        enemies, shots, areas, pickups = (sample_circles(rng, count) for count in rng.choice([0, 5, 150], 4))
        observation = Observation(
            battle.tick - REACTION_TICKS, None, enemies, shots, areas, Points(*pickups[:2]), *[NO_CIRCLES] * 3
        )
        selected = steer_by_look_ahead(battle, observation, TickInput())
        expected_cost = min(compute_heading_cost(battle, observation, heading) for heading in HEADINGS.T)
        actual_cost = compute_heading_cost(battle, observation, np.array([selected.x, selected.y]))
        assert actual_cost == pytest.approx(expected_cost)
