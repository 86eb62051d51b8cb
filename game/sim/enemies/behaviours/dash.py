"""The attacker moves along its heading for the duration of the strike, and hits on contact."""

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array, Rows, find_rows
from game.sim.enemies.behaviours.interface import Behaviour, PendingStrikes, ThreatColumns
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext


def _start_dash(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    duration = attacks.dash_ticks.take(attack)
    enemies.state_end_tick[rows] = np.where(
        duration, battle.tick + duration, enemies.state_end_tick.take(rows)
    )
    enemies.dash_speed[rows] = attacks.dash_speed.take(attack)


def _get_pending_threats(battle: Battle, catalog: Catalog, strikes: PendingStrikes) -> ThreatColumns:
    distances = catalog.attack_columns.dash_speed * catalog.attack_columns.dash_ticks
    lanes = strikes.select_rows(find_rows(distances.take(strikes.attack)))
    enemies, distance = battle.enemies, distances.take(lanes.attack)
    dx, dy = enemies.heading_x.take(lanes.rows) * distance, enemies.heading_y.take(lanes.rows) * distance
    return lanes.x, lanes.y, dx, dy, lanes.radius, lanes.progress, lanes.attack


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.dash_speed + attacks.dash_ticks,
    execute=_start_dash,
    get_pending_threats=_get_pending_threats,
    threat_layer=3,
)
