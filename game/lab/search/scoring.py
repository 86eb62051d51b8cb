"""Scores a build in a benchmark encounter, through the game's own tick."""

from math import pi, sqrt

import numpy as np

from game.campaign.game import Game, RunConfig
from game.campaign.progression import build_loadout
from game.content.catalog import Catalog
from game.content.records.builds import Build
from game.content.records.cards import Action
from game.content.records.conditions import SensorValues
from game.content.records.lab_scenes import Benchmark
from game.core.arrays import find_rows, sum_in_order
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.random import RandomStream
from game.core.vectors import angle_to_direction
from game.sim.enemies.deaths import remove_dead_enemies
from game.sim.enemies.spawning import MAX_HEALTH, spawn_enemies
from game.sim.queries.targeting import TargetQuery
from game.sim.state.battle import Battle, create_battle
from game.sim.state.tick_context import TickContext, TickInput
from game.sim.tick import SYSTEMS, run_tick

ARENA_SIZE = 3000, 3000
MAX_SHOT_COUNT = 300
"""Bounds the cost of a tick. Further shots merge, which preserves their damage."""
REFILL_INTERVAL_TICKS = 30
SPAWN_DISTANCE_RANGE = 0.8, 1.2
"""As multiples of a group's `distance`."""

WALK_DIRECTIONS = (1, 0), (0, 1), (-1, 0), (0, -1), (0, 0)
WALK_SEGMENT_TICKS = 36
"""The hero walks around a square and then rests, so a condition on its speed holds part of the time."""
HIT_TIME_FRACTION, HEALTH_FRACTION_AFTER_HIT = 0.75, 0.6
"""The hero is invulnerable except for one scripted hit, for the conditions on its health."""
TYPICAL_WAVE_SECONDS = 40
"""A card with charges gets the fraction of them that the encounter is of this duration."""


class BenchmarkBattle:
    """One build against one benchmark. The hero uses its wands and reactions, but no moves."""

    def __init__(self, catalog: Catalog, build: Build, benchmark: Benchmark) -> None:
        self._catalog, self._benchmark = catalog, benchmark
        run = Game.start(catalog, RunConfig(0, build=build)).run
        self.battle = create_battle(
            catalog, RandomStream("benchmark"), build_loadout(run, catalog), ARENA_SIZE
        )
        self.battle.max_shots, self.battle.player.active_wand = MAX_SHOT_COUNT, run.active_wand
        self.battle.player.hero.invulnerable_end_tick = NEVER_TICK
        self.duration_ticks = seconds_to_ticks(benchmark.duration_sec)
        self._spawn_rng = RandomStream("benchmark spawns")
        self._group_enemy_ids = [np.zeros(0, np.uint32) for _ in benchmark.groups]
        self._killed_health = self._spent_health_fraction = 0.0
        index = SYSTEMS.index(remove_dead_enemies)
        self._systems = (*SYSTEMS[:index], self._record_kills, *SYSTEMS[index:])
        self._limit_charges()
        self._refill_groups(1)
        self._initial_health = sum_in_order(self.battle.enemies.max_health)

    def run_ticks(self, tick_count: int) -> None:
        battle, hero = self.battle, self.battle.player.hero
        hit_tick = int(self.duration_ticks * HIT_TIME_FRACTION)
        for _ in range(tick_count):
            if battle.tick % REFILL_INTERVAL_TICKS == 0:
                self._refill_groups(1 + self._benchmark.growth * self._killed_health / self._initial_health)
            if battle.tick == hit_tick:
                hero.last_hit_tick = battle.tick
            max_health = battle.player.stats["max_health"]
            hero.health = health = max_health * (1 if battle.tick < hit_tick else HEALTH_FRACTION_AFTER_HIT)
            direction = WALK_DIRECTIONS[battle.tick // WALK_SEGMENT_TICKS % len(WALK_DIRECTIONS)]
            run_tick(battle, self._catalog, TickInput(*direction), self._systems)
            self._spent_health_fraction += max(health - hero.health, 0) / max_health

    def compute_score(self) -> float:
        """Return the enemy health removed per second, less the fraction of its own that the hero spent."""
        enemies = self.battle.enemies
        removed_health = self._killed_health + sum_in_order(enemies.max_health - enemies.health)
        return round(
            removed_health / self._benchmark.duration_sec * max(1 - self._spent_health_fraction, 0), 2
        )

    def read_sensors(self) -> SensorValues:
        return TargetQuery(self.battle, self.battle.player, self._catalog).create_caster().sensors

    def _record_kills(self, battle: Battle, _context: TickContext) -> None:
        """Count `max_health` instead of the damage, which would include overkill."""
        if len(rows := find_rows(battle.enemies.health <= 0.0)):
            self._killed_health += sum_in_order(battle.enemies.max_health[rows])

    def _limit_charges(self) -> None:
        used_fraction = max(1 - self._benchmark.duration_sec / TYPICAL_WAVE_SECONDS, 0)
        for wand in self.battle.player.wands:
            for slot, instance in enumerate(wand.deck.slots):
                if instance and isinstance(card := self._catalog.cards[instance.id], Action) and card.charges:
                    wand.memory.visit_counts[slot] = round(card.charges * used_fraction)

    def _refill_groups(self, strength: float) -> None:
        """Replace the dead enemies. `strength` multiplies health and armour, and its square root the ward."""
        battle, enemies, hero = self.battle, self.battle.enemies, self.battle.player.hero
        for index, group in enumerate(self._benchmark.groups):
            enemy_ids = self._group_enemy_ids[index]
            enemy_ids = enemy_ids[np.isin(enemy_ids, enemies.id)]
            if not (count := group.count - len(enemy_ids)):
                continue
            dx, dy = angle_to_direction(self._spawn_rng.sample_uniform(count, 0, 2 * pi))
            distance = group.distance * self._spawn_rng.sample_uniform(count, *SPAWN_DISTANCE_RANGE)
            kind = np.full(count, self._catalog.enemies.index(group.enemy_id))
            rows = spawn_enemies(battle, self._catalog, kind, hero.x + dx * distance, hero.y + dy * distance)
            enemy = self._catalog.enemies[group.enemy_id]
            health = min((group.health or enemy.health) * strength, MAX_HEALTH)
            enemies.health[rows] = enemies.max_health[rows] = health
            armour = enemy.armour if group.armour is None else group.armour
            enemies.armour[rows] = min(armour * strength, MAX_HEALTH)
            ward = enemy.ward if group.ward is None else group.ward
            enemies.ward[rows] = int(min(ward * sqrt(strength), np.iinfo(np.int32).max))
            self._group_enemy_ids[index] = np.concatenate([enemy_ids, enemies.id[rows]])


def score_build(catalog: Catalog, build: Build, benchmark: Benchmark) -> float:
    """Return the score of `build`, which depends only on the arguments."""
    benchmark_battle = BenchmarkBattle(catalog, build, benchmark)
    benchmark_battle.run_ticks(benchmark_battle.duration_ticks)
    return benchmark_battle.compute_score()
