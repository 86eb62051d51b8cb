"""Dispatches each state of an attack to the registered behaviours."""

from collections.abc import Callable

from game.core.arrays import Array, Rows, find_rows
from game.sim.enemies.behaviours.interface import AttackHook, Behaviour
from game.sim.enemies.behaviours.registry import BEHAVIOURS
from game.sim.state.battle import Battle
from game.sim.state.events import AttackEvents
from game.sim.state.systems import System
from game.sim.state.tick_context import TickContext


def run_hooks(
    battle: Battle,
    context: TickContext,
    rows: Rows,
    attack: Array,
    get_hook: Callable[[Behaviour], AttackHook | None],
) -> None:
    """Run the hook of each behaviour on those `rows` whose `attack` has that behaviour."""
    attacks = context.catalog.attack_columns
    for behaviour in BEHAVIOURS:
        hook = get_hook(behaviour)
        if hook and len(indices := find_rows(behaviour.get_usage(attacks).take(attack))):
            hook(battle, context, rows.take(indices), attack.take(indices))


def execute_attacks(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies = battle.enemies
    context.events.strikes.append(
        AttackEvents(attack, enemies.id.take(rows), enemies.x.take(rows), enemies.y.take(rows))
    )
    run_hooks(battle, context, rows, attack, lambda behaviour: behaviour.execute)


def list_behaviour_systems() -> list[System]:
    return [
        *(system for behaviour in BEHAVIOURS for system in behaviour.update_systems),
        *(system for behaviour in BEHAVIOURS for system in behaviour.late_update_systems),
    ]


def clear_hazards(battle: Battle) -> None:
    for behaviour in BEHAVIOURS:
        for pool in behaviour.get_pools(battle) if behaviour.get_pools else ():
            pool.clear()
