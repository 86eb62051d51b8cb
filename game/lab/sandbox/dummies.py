"""The lab's target dummies: their configuration, and the systems that position and respawn them."""

from dataclasses import replace
from functools import lru_cache
from math import isqrt
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from game.campaign.waves.setup import compute_health_multiplier
from game.content.catalog import Catalog
from game.content.records.record import DamageType, Definition, Table, WaveNumber
from game.core.arrays import Array, Rows, find_rows
from game.core.clock import TICK_SECONDS, TICKS_PER_SECOND
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

DUMMY_ENEMY_ID = "dummy"
ROOM_SIZE = 2400, 1800
HERO_START_POSITION = 700.0, 900.0
"""The hero's start position."""
DUMMY_SPACING = 44
PATROL_DISTANCE, PATROL_SPEED = 120, 90
"""A moving dummy's maximum offset from its slot in pixels, and its speed in pixels per second."""
MORTAL_BASE_HEALTH = 20
"""The health of a mortal dummy at level 1."""
RESPAWN_INTERVAL_TICKS = 30


class DummyConfig(Definition):
    count: Annotated[int, Field(ge=0, le=1000)] = 1
    armour: Annotated[float, Field(ge=0, le=10_000)] = 0
    resistances: dict[DamageType, Annotated[float, Field(ge=-10, le=1)]] = Field(default_factory=dict)
    level: WaveNumber = 1
    """The wave number whose enemy scaling applies to armour and to the health of mortal dummies."""
    behaviour: Literal["idle", "moving", "attacking"] = "idle"
    distance: Annotated[float, Field(ge=40, le=300)] = 160
    """The distance from the hero's start position to the nearest column of dummies."""
    mortal: bool = False
    """If true, dummies die and respawn, so that on-kill effects can be measured."""
    elite: bool = False
    """If true, dummies count as elites for triggers, sensors and `slayer`."""
    moves: bool = False
    """If true, the hero's moves are simulated at their nominal rates."""


@lru_cache(maxsize=8)
def _replace_dummy(
    catalog: Catalog, resistances: tuple[tuple[DamageType, float], ...], is_elite: bool
) -> Catalog:
    """Resistances and rank are defined per enemy kind. No index changes, so a view needs no new catalog."""
    if not resistances and not is_elite:
        return catalog
    dummy = catalog.enemies[DUMMY_ENEMY_ID].model_copy(
        update={"resistances": dict(resistances), "rank": "elite" if is_elite else "normal"}
    )
    enemies = Table("enemy", (dummy if enemy.id == DUMMY_ENEMY_ID else enemy for enemy in catalog.enemies))
    return replace(catalog, enemies=enemies)


class DummyFormation:
    """A grid of slots with one dummy each."""

    def __init__(self, catalog: Catalog, dummy_config: DummyConfig) -> None:
        self.dummy_config = dummy_config
        self.catalog = _replace_dummy(catalog, tuple(dummy_config.resistances.items()), dummy_config.elite)
        dummies_per_column = isqrt(max(dummy_config.count - 1, 0)) + 1
        grid_column, grid_row = np.divmod(np.arange(dummy_config.count), dummies_per_column)
        self._x = HERO_START_POSITION[0] + dummy_config.distance + grid_column * DUMMY_SPACING
        self._y = HERO_START_POSITION[1] + (grid_row - (dummies_per_column - 1) / 2) * DUMMY_SPACING
        self._patrol_progress = np.zeros(dummy_config.count)
        self._enemy_ids = np.zeros(dummy_config.count, np.uint32)

    def update_dummy_positions(self, battle: Battle, _context: TickContext) -> None:
        """Override the dummies' movement and set their velocity, so that wands lead them like any enemy."""
        enemies, (slots, rows) = battle.enemies, self._find_occupied_slots(battle)
        previous_y = self._compute_y(slots)
        if self.dummy_config.behaviour == "moving":
            self._patrol_progress[slots] += enemies.speed_multiplier.take(rows) * (
                PATROL_SPEED * TICK_SECONDS
            )
        enemies.x[rows], enemies.y[rows] = self._x.take(slots), self._compute_y(slots)
        enemies.step_x[rows], enemies.step_y[rows] = 0, enemies.y.take(rows) - previous_y

    def respawn_dummies(self, battle: Battle) -> None:
        enemies, (slots, rows) = battle.enemies, self._find_occupied_slots(battle)
        if not self.dummy_config.mortal:
            enemies.health[rows] = enemies.max_health.take(rows)
        if len(slots) < len(self._enemy_ids) and battle.tick % RESPAWN_INTERVAL_TICKS == 0:
            self._spawn_dummies(battle, np.delete(np.arange(len(self._enemy_ids)), slots))

    def _spawn_dummies(self, battle: Battle, slots: Rows) -> None:
        enemies, catalog, dummy_config = battle.enemies, self.catalog, self.dummy_config
        kind = np.full(len(slots), catalog.enemies.index(DUMMY_ENEMY_ID))
        rows = spawn_enemies(battle, catalog, kind, self._x.take(slots), self._compute_y(slots))
        self._enemy_ids[slots] = enemies.id[rows]
        enemies.armour[rows] = dummy_config.armour * catalog.rules.waves.enemy_armour.evaluate_at(
            dummy_config.level
        )
        if dummy_config.mortal:
            health = MORTAL_BASE_HEALTH * compute_health_multiplier(catalog, dummy_config.level)
            enemies.health[rows] = enemies.max_health[rows] = max(health, 1)
        if (
            dummy_config.behaviour == "attacking"
            and (shooter_kind := _find_basic_shooter(catalog)) is not None
        ):
            enemies.phase[rows] = phase = catalog.enemy_columns.first_phase[shooter_kind]
            enemies.attack[rows] = catalog.phase_columns.first_attack[phase]
            enemies.state_end_tick[rows] = battle.tick + 1 + slots * 7 % TICKS_PER_SECOND

    def _find_occupied_slots(self, battle: Battle) -> tuple[Rows, Rows]:
        """Return the indices of the occupied slots and the enemy row of each."""
        ids = battle.enemies.id
        slots, order = find_rows(np.isin(self._enemy_ids, ids)), ids.argsort(kind="stable")
        return slots, order.take(ids.searchsorted(self._enemy_ids.take(slots), sorter=order))

    def _compute_y(self, slots: Rows) -> Array:
        return (
            self._y.take(slots)
            + abs(
                (self._patrol_progress.take(slots) - PATROL_DISTANCE) % (4 * PATROL_DISTANCE)
                - 2 * PATROL_DISTANCE
            )
            - PATROL_DISTANCE
        )


def _find_basic_shooter(catalog: Catalog) -> int | None:
    """Return the enemy kind whose attack the attacking dummies use, or None."""
    for kind, enemy in enumerate(catalog.enemies):
        if enemy.rank == "normal" and not enemy.phases and len(enemy.attacks) == 1:
            attack = enemy.attacks[0]
            has_movement = attack.leap_sec or attack.blink_distance or attack.dash_speed
            if attack.shots and not (has_movement or attack.summon or attack.self_destructs):
                return kind
    return None
