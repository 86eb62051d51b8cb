"""An instant hit on a circle, centred on the aim position or on the attacker."""

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array, Rows
from game.sim.enemies.behaviours.hits import apply_area_attack
from game.sim.enemies.behaviours.interface import Behaviour, PendingStrikes, ThreatColumns
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext


def get_slam_positions(battle: Battle, catalog: Catalog, rows: Rows, attack: Array) -> tuple[Array, Array]:
    enemies, is_self_centred = battle.enemies, catalog.attack_columns.is_slam_at_self.take(attack)
    return (
        np.where(is_self_centred, enemies.x.take(rows), enemies.aim_x.take(rows)),
        np.where(is_self_centred, enemies.y.take(rows), enemies.aim_y.take(rows)),
    )


def _execute_slam(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    x, y = get_slam_positions(battle, context.catalog, rows, attack)
    apply_area_attack(
        battle, context, attack, x, y, context.catalog.attack_columns.slam_radius.take(attack), rows
    )


def _get_pending_threats(battle: Battle, catalog: Catalog, strikes: PendingStrikes) -> ThreatColumns:
    x, y = get_slam_positions(battle, catalog, strikes.rows, strikes.attack)
    return strikes.build_circles(x, y, catalog.attack_columns.slam_radius.take(strikes.attack))


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.slam_radius,
    execute=_execute_slam,
    get_pending_threats=_get_pending_threats,
)
