"""The attacker leaps or blinks to its aim position between the wind-up and the strike."""

from game.content.catalog import Catalog
from game.core.arrays import Array, Rows, find_rows
from game.core.vectors import angle_to_direction, compute_length
from game.sim.combat.attack_states import set_attack_state
from game.sim.enemies.behaviours.interface import Behaviour, PendingStrikes, ThreatColumns
from game.sim.enemies.movement import compute_heading
from game.sim.queries.targeting import get_target_position
from game.sim.queries.terrain import find_open_positions
from game.sim.state.battle import Battle
from game.sim.state.events import PointEvents
from game.sim.state.pools import AttackState
from game.sim.state.tick_context import TickContext


def _choose_blink_destinations(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies, distance = battle.enemies, context.catalog.attack_columns.blink_distance.take(attack)
    if not len(rows := rows.compress(distance > 0)):
        return
    distance = distance.compress(distance > 0)
    target_x, target_y = get_target_position(battle)
    dx, dy = angle_to_direction(battle.rng.sample_angles(len(rows)))
    x, y = find_open_positions(battle, context.arena, target_x + dx * distance, target_y + dy * distance)
    enemies.aim_x[rows], enemies.aim_y[rows] = x, y
    enemies.heading_x[rows], enemies.heading_y[rows] = compute_heading(target_x - x, target_y - y)


def _start_relocation(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    if len(blinking_rows := rows.compress(attacks.blink_distance.take(attack) > 0)):
        destinations = enemies.aim_x.take(blinking_rows), enemies.aim_y.take(blinking_rows)
        context.events.blinks += (
            PointEvents(enemies.x.take(blinking_rows), enemies.y.take(blinking_rows)),
            PointEvents(*destinations),
        )
        enemies.x[blinking_rows], enemies.y[blinking_rows] = destinations
    flight_ticks = attacks.leap_ticks.take(attack)
    if len(leaping_rows := rows.compress(flight_ticks > 0)):
        set_attack_state(battle, leaping_rows, AttackState.LEAPING, flight_ticks.compress(flight_ticks > 0))
        dx, dy = (
            enemies.aim_x[leaping_rows] - enemies.x[leaping_rows],
            enemies.aim_y[leaping_rows] - enemies.y[leaping_rows],
        )
        enemies.heading_x[leaping_rows], enemies.heading_y[leaping_rows] = compute_heading(dx, dy)
        enemies.dash_speed[leaping_rows] = compute_length(dx, dy) / flight_ticks.compress(flight_ticks > 0)


def _get_pending_threats(_battle: Battle, catalog: Catalog, strikes: PendingStrikes) -> ThreatColumns:
    """Mark each destination, unless the telegraph of a slam already does."""
    has_slam = catalog.attack_columns.slam_radius.take(strikes.attack) > 0
    relocations = strikes.select_rows(find_rows(strikes.is_relocating & ~has_slam))
    return relocations.build_circles(relocations.x, relocations.y, relocations.radius)


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.leap_ticks + attacks.blink_distance,
    aim=_choose_blink_destinations,
    prepare=_start_relocation,
    get_pending_threats=_get_pending_threats,
    threat_layer=1,
)
