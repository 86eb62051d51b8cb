"""Hit tests and damage against the target player, shared by the behaviours."""

from game.core.arrays import Array, Rows, find_rows
from game.core.vectors import compute_squared_length
from game.sim.hero.defence import IncomingHit, resolve_hero_hit
from game.sim.queries.targeting import get_target_player, get_target_position
from game.sim.shots.minion_health import damage_minions
from game.sim.state.battle import Battle
from game.sim.state.events import CircleEvents
from game.sim.state.tick_context import TickContext


def apply_area_attack(
    battle: Battle,
    context: TickContext,
    attack: Array,
    x: Array,
    y: Array,
    radius: Array,
    attacker_rows: Rows | None = None,
) -> None:
    """Hit the target and the minions inside the circles. `attacker_rows` is set for melee attacks."""
    context.events.slams.append(CircleEvents(x, y, radius))
    if battle.minions:
        damage_minions(battle, context, x, y, radius, context.catalog.attack_columns.damage.take(attack))
    hit_target_in_circles(battle, context, attack, x, y, radius, attacker_rows)


def hit_target_in_circles(
    battle: Battle,
    context: TickContext,
    attack: Array,
    x: Array,
    y: Array,
    radius: Array,
    attacker_rows: Rows | None = None,
) -> None:
    hits = find_circles_on_target(battle, x, y, radius)
    apply_strongest_hit(
        battle,
        context,
        attack[hits],
        x[hits],
        y[hits],
        None if attacker_rows is None else attacker_rows[hits],
    )


def find_circles_on_target(battle: Battle, x: Array, y: Array, radius: Array) -> Rows:
    target_x, target_y = get_target_position(battle)
    return find_rows(compute_squared_length(x - target_x, y - target_y) < radius * radius)


def apply_strongest_hit(
    battle: Battle,
    context: TickContext,
    attack: Array,
    from_x: Array,
    from_y: Array,
    attacker_rows: Rows | None = None,
) -> bool:
    """Apply the `attack` with the highest damage. Return False if there is none or it was dodged."""
    if not len(attack):
        return False
    strongest_index = context.catalog.attack_columns.damage.take(attack).argmax()
    record, attacker = (
        context.catalog.attack_columns.records[attack[strongest_index]],
        None if attacker_rows is None else int(attacker_rows[strongest_index]),
    )
    hit = IncomingHit(
        record.damage,
        float(from_x[strongest_index]),
        float(from_y[strongest_index]),
        record,
        attacker,
        bool(context.catalog.attack_columns.is_from_boss[attack[strongest_index]]),
    )
    return resolve_hero_hit(battle, get_target_player(battle), context, hit)
