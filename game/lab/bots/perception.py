"""Bot perception: only on-screen entities, delayed by a human reaction time."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.content.catalog import Catalog
from game.content.records.arenas import Arena
from game.core.arrays import Array, Rows, find_rows
from game.core.clock import seconds_to_ticks
from game.sim.enemies.behaviours.interface import HazardKind
from game.sim.enemies.threats import (
    Threats,
    compute_threats,
    concatenate_batches,
    get_impact_mask,
    list_hazards,
)
from game.sim.state.battle import Battle, get_arena

HALF_SCREEN_SIZE = 640.0, 360.0
REACTION_TICKS = seconds_to_ticks(0.25)
OBSERVATION_INTERVAL_TICKS = 5
IMMINENT_PROGRESS = 0.55
LANE_SAMPLE_FRACTIONS = np.linspace(0.2, 1, 5)[:, None]


class MovingCircles(NamedTuple):
    x: Array
    y: Array
    vx: Array
    vy: Array
    radius: Array

    def select_rows(self, rows: Rows) -> MovingCircles:
        return MovingCircles(self.x[rows], self.y[rows], self.vx[rows], self.vy[rows], self.radius[rows])


class Points(NamedTuple):
    x: Array
    y: Array


CircleColumns = tuple[Array, Array, Array | float, Array | float, Array | float]
NO_CIRCLES = MovingCircles(*np.zeros((5, 0)))


class Observation(NamedTuple):
    tick: int
    arena: Arena | None
    enemies: MovingCircles
    shots: MovingCircles
    danger_areas: MovingCircles
    """Telegraphs and spawn warnings, as circles."""
    pickups: Points
    parryable_shots: MovingCircles
    """The subset of `shots` that appear parryable."""
    shockwaves: MovingCircles
    """The point of each shockwave that approaches the hero."""
    imminent_attacks: MovingCircles
    """The telegraphs in `danger_areas` whose progress exceeds `IMMINENT_PROGRESS`."""


class Perception:
    def __init__(self) -> None:
        self._observations: deque[Observation] = deque()

    def observe_battle(self, battle: Battle, catalog: Catalog) -> Observation | None:
        """Return an observation once it is `REACTION_TICKS` old, otherwise None. Call it on every tick."""
        if self._observations and self._observations[-1].tick > battle.tick:
            self._observations.clear()
        if battle.tick % OBSERVATION_INTERVAL_TICKS == 0:
            self._observations.append(_build_observation(battle, catalog))
        if self._observations and battle.tick - self._observations[0].tick >= REACTION_TICKS:
            return self._observations.popleft()
        return None


def _build_observation(battle: Battle, catalog: Catalog) -> Observation:
    enemies, pickups, warnings = battle.enemies, battle.pickups, battle.spawn_warnings
    projectiles, parryable_projectiles, areas, waves = [], [], [], []
    for hazard in list_hazards(battle, catalog):
        circles = hazard.x, hazard.y, hazard.vx, hazard.vy, hazard.radius
        if hazard.kind is HazardKind.PROJECTILE:
            rows = _find_visible_rows(battle, hazard.x, hazard.y)
            projectiles.append(visible := _select_circles(circles, rows))
            parry_rule = catalog.attack_columns.parry.take(hazard.attack[rows])
            parryable_projectiles.append(visible.select_rows(find_rows(parry_rule == 0)))
        elif hazard.kind is HazardKind.GROUND_WAVE:
            waves.append(circles)
        else:
            areas.append(circles)
    danger_areas: list[CircleColumns] = [*areas, *waves]
    if warnings:
        radius = catalog.enemy_columns.radius.take(warnings.kind)
        danger_areas.insert(0, (warnings.x, warnings.y, 0, 0, radius))
    imminent_attacks = NO_CIRCLES
    if len((telegraphs := compute_threats(battle, catalog)).x):
        x, y, radius, telegraph_index = _sample_telegraphs(telegraphs)
        danger_areas.append((x, y, 0, 0, radius))
        is_imminent = (telegraphs.progress > IMMINENT_PROGRESS) & get_impact_mask(telegraphs, catalog)
        if len(rows := find_rows(is_imminent[telegraph_index])):
            imminent_attacks = _collect_visible_circles(battle, [(x[rows], y[rows], 0, 0, radius[rows])])
    enemy_circles = MovingCircles(enemies.x, enemies.y, enemies.step_x, enemies.step_y, enemies.radius)
    pickup_rows = _find_visible_rows(battle, pickups.x, pickups.y)
    return Observation(
        battle.tick,
        get_arena(battle, catalog),
        enemy_circles.select_rows(_find_visible_rows(battle, enemies.x, enemies.y)),
        _concatenate_circles(projectiles),
        _collect_visible_circles(battle, danger_areas),
        Points(pickups.x[pickup_rows], pickups.y[pickup_rows]),
        _concatenate_circles(parryable_projectiles),
        _collect_visible_circles(battle, waves),
        imminent_attacks,
    )


def _sample_telegraphs(telegraphs: Threats) -> tuple[Array, Array, Array, Rows]:
    """Return the x, y, radius and telegraph index of circles. A lane is sampled as a sequence of circles."""
    is_lane = np.logical_or(telegraphs.dx, telegraphs.dy)
    lanes, areas = find_rows(is_lane), find_rows(~is_lane)
    x, y = (
        np.concatenate(((start[lanes] + length[lanes] * LANE_SAMPLE_FRACTIONS).ravel(), start[areas]))
        for start, length in ((telegraphs.x, telegraphs.dx), (telegraphs.y, telegraphs.dy))
    )
    telegraph_index = np.concatenate([lanes] * len(LANE_SAMPLE_FRACTIONS) + [areas])
    return x, y, telegraphs.radius[telegraph_index], telegraph_index


def _select_circles(circles: CircleColumns, rows: Rows) -> MovingCircles:
    """Return the `rows` of `circles`, with scalars broadcast."""
    return MovingCircles._make(
        [column[rows] if isinstance(column, np.ndarray) else np.full(len(rows), column) for column in circles]
    )


def _concatenate_circles(batches: list[MovingCircles]) -> MovingCircles:
    if len(batches) <= 1:
        return batches[0] if batches else NO_CIRCLES
    return MovingCircles._make(map(np.concatenate, zip(*batches, strict=True)))


def _collect_visible_circles(battle: Battle, batches: Sequence[CircleColumns]) -> MovingCircles:
    if not batches:
        return NO_CIRCLES
    columns = concatenate_batches(batches)
    return MovingCircles._make(columns.take(_find_visible_rows(battle, columns[0], columns[1]), axis=1))


def _find_visible_rows(battle: Battle, x: Array, y: Array) -> Rows:
    hero = battle.player.hero
    return find_rows((abs(x - hero.x) < HALF_SCREEN_SIZE[0]) & (abs(y - hero.y) < HALF_SCREEN_SIZE[1]))
