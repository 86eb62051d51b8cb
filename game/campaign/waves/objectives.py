"""One `WaveObjective` for each value of a wave's `clear_condition`."""

from abc import ABC, abstractmethod

from game.content.catalog import Catalog
from game.content.records.waves import Wave
from game.core.arrays import find_rows, has_nonzero
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.sim.hero.pickups import drop_bounty
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext


class WaveObjective(ABC):
    """Decides when a wave is won. Instances are shared between runs, so progress belongs in `Battle`."""

    has_time_limit = True
    """Whether the wave is also won once `duration_sec` has elapsed."""
    repeats_spawn_groups = False
    """Whether the groups of normal rank are scheduled again whenever the schedule is empty."""

    def is_complete(self, battle: Battle, catalog: Catalog, wave: Wave, elapsed_ticks: int) -> bool:
        has_timed_out = self.has_time_limit and elapsed_ticks >= seconds_to_ticks(wave.duration_sec)
        return has_timed_out or self.is_goal_reached(battle, catalog)

    @abstractmethod
    def is_goal_reached(self, battle: Battle, catalog: Catalog) -> bool:
        """Return whether the state of `battle` wins the wave, regardless of the elapsed time."""

    def update(self, battle: Battle, catalog: Catalog, wave: Wave, elapsed_ticks: int) -> None:  # noqa: B027
        """Called at the end of each tick of the "wave" phase."""

    def drop_rewards(self, battle: Battle, context: TickContext) -> None:  # noqa: B027
        """Called once, on the tick of the victory, before the remaining enemies are removed."""


class SurviveDurationObjective(WaveObjective):
    def is_goal_reached(self, battle: Battle, catalog: Catalog) -> bool:
        return False


class KillAllObjective(WaveObjective):
    def is_goal_reached(self, battle: Battle, catalog: Catalog) -> bool:
        return not (battle.horde or battle.enemies or battle.spawn_warnings or battle.spawn_schedule)


class KillBossObjective(WaveObjective):
    has_time_limit = False
    repeats_spawn_groups = True

    def is_goal_reached(self, battle: Battle, catalog: Catalog) -> bool:
        pools = battle.enemies, battle.spawn_warnings, battle.spawn_schedule
        return not any(has_nonzero(catalog.enemy_columns.is_boss.take(pool.kind)) for pool in pools)

    def update(self, battle: Battle, catalog: Catalog, wave: Wave, elapsed_ticks: int) -> None:
        """After `duration_sec`, each boss loses the fraction `boss_tires` of its health per second."""
        if elapsed_ticks > seconds_to_ticks(wave.duration_sec):
            enemies = battle.enemies
            boss_rows = find_rows(catalog.enemy_columns.is_boss.take(enemies.kind))
            enemies.health[boss_rows] -= (
                enemies.max_health.take(boss_rows) * catalog.rules.waves.boss_tires * TICK_SECONDS
            )

    def drop_rewards(self, battle: Battle, context: TickContext) -> None:
        drop_bounty(battle, *_find_boss_death_position(battle, context))


OBJECTIVES: dict[str, WaveObjective] = {
    "kill_all": KillAllObjective(),
    "survive_duration": SurviveDurationObjective(),
    "kill_boss": KillBossObjective(),
}


def get_objective(wave: Wave) -> WaveObjective:
    return OBJECTIVES[wave.clear_condition]


def _find_boss_death_position(battle: Battle, context: TickContext) -> tuple[float, float]:
    """Return the hero's position if no boss died on this tick."""
    for deaths in context.events.deaths:
        for row in find_rows(context.catalog.enemy_columns.is_boss.take(deaths.kind)):
            return float(deaths.x[row]), float(deaths.y[row])
    return battle.player.hero.x, battle.player.hero.y
