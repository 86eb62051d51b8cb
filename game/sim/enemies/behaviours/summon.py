"""Spawns enemies on a circle around the attacker."""

from game.core.arrays import Array, Rows
from game.sim.enemies.behaviours.interface import Behaviour
from game.sim.enemies.spawning import add_spawn_warnings, build_groups_around
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

SUMMON_DISTANCE = 90


def _summon_enemies(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies = battle.enemies
    if len(enemies) + len(battle.spawn_warnings) < battle.max_enemies:
        spawn_circle = enemies.x.take(rows), enemies.y.take(rows), enemies.radius.take(rows) + SUMMON_DISTANCE
        add_spawn_warnings(
            battle,
            context.catalog,
            build_groups_around(battle, context.catalog.attack_columns.summon_groups, attack, *spawn_circle),
        )


BEHAVIOUR = Behaviour(get_usage=lambda attacks: attacks.summon_groups.count, execute=_summon_enemies)
