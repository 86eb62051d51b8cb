"""Sensors and target selection for the hero's wands and passives, and the target of enemies."""

from functools import cached_property
from math import sqrt

import numpy as np

from game.content.catalog import Catalog
from game.content.records.arenas import Arena
from game.content.records.conditions import SensorValues
from game.core.arrays import Bools, Rows, find_rows
from game.core.clock import TICK_SECONDS, TICKS_PER_SECOND
from game.core.vectors import compute_length
from game.sim.state.battle import Battle, PlayerState, get_arena
from game.sim.state.hero import get_combo_count
from game.wands.casting import CastContext
from game.wands.energy import compute_energy_fraction

NEAR_RADIUS = 200.0
"""The radius of the `enemies_near` sensor."""

NO_ENEMY_DISTANCE = 9999.0
MAX_LEAD_TICKS = 30


def get_target_player(battle: Battle) -> PlayerState:
    """Return the player that enemies chase and that their attacks hit."""
    return battle.player


def get_target_position(battle: Battle) -> tuple[float, float]:
    """Return the world position that enemies move towards and aim at."""
    hero = get_target_player(battle).hero
    return hero.x, hero.y


class TargetQuery:
    """A snapshot of enemy distances and sensor values, measured from the hero's position."""

    def __init__(self, battle: Battle, player: PlayerState, catalog: Catalog) -> None:
        self._battle, self._player, self._catalog = battle, player, catalog
        hero, enemies = player.hero, battle.enemies
        self._distances = compute_length(enemies.x - hero.x, enemies.y - hero.y) - enemies.radius
        self._nearest_row = int(self._distances.argmin()) if enemies else None
        self._enemy_distance = (
            NO_ENEMY_DISTANCE
            if self._nearest_row is None
            else max(min(self._distances.item(self._nearest_row), NO_ENEMY_DISTANCE), 0.0)
        )
        self._hp_percent = 100 * hero.health / player.stats["max_health"]
        """Read now, since casts and reactions change the hero's health."""

    @cached_property
    def _sensors(self) -> SensorValues:
        battle, hero = self._battle, self._player.hero
        is_boss_or_elite = self._catalog.enemy_columns.is_boss_or_elite.take(battle.enemies.kind)
        return {
            "hp_percent": self._hp_percent,
            "enemy_distance": self._enemy_distance,
            "enemies_near": float(np.count_nonzero(self._distances < NEAR_RADIUS)),
            "elites": float(np.count_nonzero(is_boss_or_elite)),
            "speed": sqrt(hero.step_x * hero.step_x + hero.step_y * hero.step_y) * TICKS_PER_SECOND,
            "since_hurt": (battle.tick - hero.last_hit_tick) * TICK_SECONDS,
            "combo": float(get_combo_count(hero, battle.tick)),
            "soul": hero.soul,
        }

    def create_caster(self, wand_index: int | None = None) -> CastContext:
        """Return a `CastContext` with the sensor values. Each call draws a new random `chance`.

        `energy_percent` reads the wand at `wand_index`, by default the active wand.
        """
        battle, player = self._battle, self._player
        wand_index, energy_fraction = player.active_wand if wand_index is None else wand_index, 1.0
        if wand_index < len(player.wands):
            wand = player.wands[wand_index]
            energy_fraction = compute_energy_fraction(self._catalog.cores[wand.deck.core], wand.spent_energy)
        return CastContext(
            self._catalog,
            player.stats,
            player.enchants,
            {
                **self._sensors,
                "chance": 100 * battle.rng.next_float(),
                "energy_percent": 100 * max(energy_fraction, 0.0),
            },
        )

    def find_nearest(self, max_distance: float) -> int | None:
        return self._nearest_row if self._enemy_distance <= max_distance else None

    def select_target(self, max_distance: float) -> int | None:
        enemies, priority = self._battle.enemies, self._player.target_priority
        if (nearest_row := self.find_nearest(max_distance)) is None:
            return None
        if priority == "nearest" and self._is_visible(nearest_row):
            return nearest_row
        rows = self._prefer_visible(find_rows(self._distances <= max_distance))
        if priority != "nearest":
            rank = -enemies.max_health[rows] if priority == "strongest" else enemies.health[rows]
            rows = rows[rank == rank.min()]
        # Break ties by distance.
        return int(rows[self._distances[rows].argmin()])

    def _is_visible(self, row: int) -> bool:
        enemies = self._battle.enemies
        if not (arena := get_arena(self._battle, self._catalog)):
            return True
        tile, _ = arena.terrain.sample_point(enemies.x.item(row), enemies.y.item(row))
        return not self._get_occluded_tiles(arena)[tile]

    def _prefer_visible(self, rows: Rows) -> Rows:
        """Return the `rows` that no wall occludes, or all `rows` if every one is occluded."""
        enemies = self._battle.enemies
        if not (arena := get_arena(self._battle, self._catalog)):
            return rows
        tiles = arena.terrain.get_tile_index(enemies.x[rows], enemies.y[rows])
        visible_rows: Rows = rows[~self._get_occluded_tiles(arena)[tiles]]
        return visible_rows if len(visible_rows) else rows

    def _get_occluded_tiles(self, arena: Arena) -> Bools:
        hero = self._player.hero
        return arena.flow_field.get_route(arena.terrain.sample_point(hero.x, hero.y)[0]).is_occluded

    def predict_aim_point(self, target: int, x: float, y: float, speed: float) -> tuple[float, float]:
        """Return the point at which a shot from (`x`, `y`) intercepts the enemy row `target`.

        `speed` is in pixels per second.
        """
        enemies = self._battle.enemies
        target_x, target_y = float(enemies.x[target]), float(enemies.y[target])
        distance = sqrt((target_x - x) * (target_x - x) + (target_y - y) * (target_y - y))
        flight_ticks = min(distance / (speed * TICK_SECONDS), MAX_LEAD_TICKS)
        # Exclude knockback from the predicted velocity, since it decays before the shot arrives.
        velocity_x = float(enemies.step_x[target] - enemies.drift_x[target])
        velocity_y = float(enemies.step_y[target] - enemies.drift_y[target])
        return target_x + velocity_x * flight_ticks, target_y + velocity_y * flight_ticks
