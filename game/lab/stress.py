"""Stress scenes: the normal tick, plus one system that holds the entity counts constant."""

from math import sqrt

import numpy as np

from game.content.catalog import Catalog
from game.content.records.stats import StatChange
from game.core.arrays import find_rows, gather
from game.core.clock import NEVER_TICK
from game.core.paths import DATA_DIRECTORY
from game.core.random import RandomStream
from game.core.vectors import angle_to_direction
from game.sim.combat.statuses import apply_status
from game.sim.enemies.behaviours.shots import add_hostile_shots
from game.sim.enemies.spawning import spawn_enemies
from game.sim.shots.launching import Muzzles, add_shots
from game.sim.state.battle import Battle, Loadout, create_battle
from game.sim.state.events import Events
from game.sim.state.tick_context import TickContext, TickInput
from game.sim.tick import SYSTEMS, run_tick
from game.wands.casting import CastContext, cast_standalone_deck

STRESS_CONTENT = DATA_DIRECTORY / "stress"
"""A mod that holds the scenes, and the cards and enemies that only they use."""

CLUSTER_SHOT_RANGE = 1800
ARENA_SIZE_FACTOR = 128
CLUSTER_SIZE_FACTOR = 4
"""Both factors are multiplied by the square root of the enemy count, to give a side length."""

HEADING_COUNT = 4096
HEADINGS_X, HEADINGS_Y = angle_to_direction(np.arange(HEADING_COUNT) * (2 * np.pi / HEADING_COUNT))
_UNIT_WEIGHT, _NO_ENEMY_ID, _NO_DISTANCE = np.ones(1, np.float32), np.zeros(1, np.uint32), np.zeros(1)


class StressSimulation:
    def __init__(self, catalog: Catalog, scene: str, bullet_count: int, enemy_count: int) -> None:
        self.catalog, self.scene = catalog, catalog.scenes[scene]
        self.particle_count = bullet_count if self.scene.particles else 0
        self.bullet_count, self.enemy_count = bullet_count - self.particle_count, enemy_count
        side_length = ARENA_SIZE_FACTOR * sqrt(enemy_count)
        no_crit_loadout = Loadout(stat_changes=(StatChange(stat="crit", override=0),))
        self.battle = battle = create_battle(
            catalog, RandomStream("stress"), no_crit_loadout, (side_length, side_length)
        )
        battle.player.hero.invulnerable_end_tick = battle.max_shots = NEVER_TICK
        self.pool = battle.hostile_shots if self.scene.hostile else battle.shots
        self._volleys = [
            cast_standalone_deck(CastContext(catalog, battle.player.stats), deck) for deck in self.scene.decks
        ]
        self._systems = () if self.scene.frozen else (*SYSTEMS, self.replenish_entities)
        self._add_bullets(self.bullet_count)
        self._add_enemies(enemy_count)
        self.pool.expiry_tick = np.ceil(
            self.pool.expiry_tick * battle.rng.sample_uniform(self.bullet_count)
        ).astype(np.int32)
        battle.enemies.health *= 1 - battle.rng.sample_uniform(enemy_count)
        if self.scene.start == "clump":
            half_size = CLUSTER_SIZE_FACTOR * sqrt(enemy_count) / 2
            battle.enemies.x = battle.rng.sample_uniform(
                enemy_count, side_length / 2 - half_size, side_length / 2 + half_size
            )
            battle.enemies.y = battle.rng.sample_uniform(
                enemy_count, side_length / 2 - half_size, side_length / 2 + half_size
            )

    def run_tick(self) -> Events:
        return run_tick(self.battle, self.catalog, TickInput(), self._systems)

    def replenish_entities(self, battle: Battle, _context: TickContext) -> None:
        if (missing_count := self.bullet_count - len(self.pool)) > 0:
            self._add_bullets(missing_count)
        if (missing_count := self.enemy_count - len(battle.enemies)) > 0:
            self._add_enemies(missing_count)
        for kind in map(self.catalog.statuses.index, self.scene.statuses):
            rows = find_rows(battle.enemies.status_mask & 1 << kind == 0)
            apply_status(battle, self.catalog, kind, rows, np.ones(len(rows)), np.zeros(len(rows), np.int32))

    def _add_bullets(self, count: int) -> None:
        battle, rng = self.battle, self.battle.rng
        x, y, heading = rng.sample_uniform(3 * count).reshape(3, count)
        x *= battle.width
        y *= battle.height
        heading = (heading * HEADING_COUNT).astype(np.intp)
        dx, dy = gather(HEADINGS_X, heading), gather(HEADINGS_Y, heading)
        if self.scene.start == "clump":
            distance = rng.sample_uniform(count, 0, min(CLUSTER_SHOT_RANGE, battle.width / 2))
            x, y = battle.player.hero.x - dx * distance, battle.player.hero.y - dy * distance
        if self.scene.hostile:
            catalog = self.catalog
            phase = catalog.enemy_columns.first_phase[catalog.enemies.index(self.scene.hostile)]
            attack = (
                catalog.phase_columns.first_attack[phase]
                + np.arange(count) % catalog.phase_columns.attack_count[phase]
            )
            add_hostile_shots(battle, catalog, attack, x, y, dx, dy)
            return
        first_specs = np.array([battle.specs.intern_volley(volley)[0] for volley in self._volleys])
        cycled_specs = first_specs[None].repeat(count // len(first_specs) + 2, 0).ravel()
        muzzles = Muzzles(x, y, dx, dy, _UNIT_WEIGHT, _NO_ENEMY_ID, _NO_DISTANCE)
        add_shots(battle, cycled_specs[battle.tick % len(first_specs) :][:count], muzzles)

    def _add_enemies(self, count: int) -> None:
        x, y = self.battle.rng.sample_uniform(2 * count, 0, self.battle.width).reshape(2, count)
        spawn_enemies(
            self.battle, self.catalog, np.full(count, self.catalog.enemies.index(self.scene.enemy_id)), x, y
        )
