"""Heals and wards the enemies near the attacker."""

import numpy as np

from game.core.arrays import Array, Rows, find_rows
from game.sim.enemies.behaviours.interface import Behaviour
from game.sim.state.battle import Battle
from game.sim.state.events import EnemyLinks
from game.sim.state.tick_context import TickContext


def _apply_aura(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    """Apply to each ally the strongest aura in range. A boss is affected only by its own aura."""
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    radius = attacks.aura_radius[attack]
    source, ally, _, _ = context.enemy_index.prepare_queries(radius).find_overlapping(
        enemies.x[rows], enemies.y[rows], radius
    )
    is_affected = ~context.catalog.enemy_columns.is_boss.take(enemies.kind.take(ally)) | (
        ally == rows.take(source)
    )
    is_affected &= enemies.health.take(ally) > 0
    ally, source = ally.compress(is_affected), source.compress(is_affected)
    attack = attack.take(source)
    np.maximum.at(enemies.ward, ally, attacks.ward.take(attack))
    old_health, max_health = enemies.health.take(ally), enemies.max_health.take(ally)
    new_health = np.minimum(old_health + attacks.heal.take(attack) * max_health, max_health)
    np.maximum.at(enemies.health, ally, new_health)
    if len(healed_indices := find_rows(new_health > old_health)):
        context.events.heals.append(
            EnemyLinks.from_rows(enemies, rows.take(source.take(healed_indices)), ally.take(healed_indices))
        )


BEHAVIOUR = Behaviour(get_usage=lambda attacks: attacks.aura_radius, execute=_apply_aura)
