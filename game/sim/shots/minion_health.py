"""Damage to minions, their removal, and the events that report both."""

import numpy as np

from game.core.arrays import Array, Rows, find_rows, sum_in_order
from game.core.vectors import compute_squared_length
from game.sim.state.battle import Battle
from game.sim.state.events import MinionChange, MinionEvents
from game.sim.state.pools import AttackState, Minions
from game.sim.state.tick_context import TickContext

MINION_RADIUS = 14
CONTACT_INTERVAL_TICKS = 30


def count_minions(minions: Minions) -> int:
    return round(sum_in_order(minions.weight.astype(np.float64)))


def apply_enemy_contact(battle: Battle, context: TickContext) -> None:
    enemies = battle.enemies
    if battle.tick % CONTACT_INTERVAL_TICKS or not enemies:
        return
    is_harmful = (enemies.attack_state != AttackState.LEAPING.value) & (
        enemies.attack_state < AttackState.STAGGERED.value
    )
    damage = context.catalog.enemy_columns.damage.take(enemies.kind) * is_harmful
    damage_minions(battle, context, enemies.x, enemies.y, enemies.radius, damage)


def damage_minions(
    battle: Battle, context: TickContext, x: Array, y: Array, radius: Array, damage: Array
) -> None:
    """Give each vulnerable minion the highest `damage` of the circles that it touches."""
    minions = battle.minions
    max_health = context.catalog.minion_columns.health.take(minions.kind)
    if not len(rows := find_rows(np.isfinite(max_health))):
        return
    contact_distance = radius + MINION_RADIUS
    squared_distance = compute_squared_length(x - minions.x[rows, None], y - minions.y[rows, None])
    hit_damage = (damage * (squared_distance < contact_distance * contact_distance)).max(axis=1, initial=0)
    minions.damage_taken[rows] += hit_damage
    is_dead = minions.damage_taken >= max_health
    emit_minion_events(battle, context, "hurt", rows[(hit_damage > 0) & ~is_dead[rows]])
    remove_minions(battle, context, "died", find_rows(is_dead))


def emit_minion_events(
    battle: Battle, context: TickContext, change: MinionChange, rows: Rows | slice
) -> None:
    minions = battle.minions
    if len(kind := minions.kind[rows].copy()):
        position = minions.x[rows].copy(), minions.y[rows].copy()
        context.events.minions.append(MinionEvents(change, kind, *position, count_minions(minions)))


def remove_minions(battle: Battle, context: TickContext, change: MinionChange, rows: Rows) -> None:
    if len(rows):
        # A row without weight is excluded from the event's `live_count`.
        battle.minions.weight[rows] = 0
        emit_minion_events(battle, context, change, rows)
        battle.minions.remove(rows)
