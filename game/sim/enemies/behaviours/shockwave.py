"""A ring that expands along the ground from the attacker."""

from collections.abc import Iterator

from game.content.catalog import Catalog
from game.core.arrays import Array, Rows, find_rows
from game.core.vectors import compute_length, normalize_vectors
from game.sim.enemies.behaviours.hits import apply_strongest_hit
from game.sim.enemies.behaviours.interface import Behaviour, Hazard, HazardKind, PendingStrikes, ThreatColumns
from game.sim.hero.defence import is_clear_of_ground
from game.sim.queries.targeting import get_target_player, get_target_position
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

SHOCKWAVE_HALF_WIDTH = 10
"""The width of the hit area on each side of the ring, in pixels."""
FRONT_RADIUS = 40
"""The radius of the hazard circle that represents the point of a ring nearest to the target."""


def _spawn_shockwaves(battle: Battle, _context: TickContext, rows: Rows, attack: Array) -> None:
    enemies = battle.enemies
    battle.shockwaves.add(
        len(rows), attack=attack, x=enemies.x.take(rows), y=enemies.y.take(rows), radius=enemies.radius[rows]
    )


def update_shockwaves(battle: Battle, context: TickContext) -> None:
    waves, attacks = battle.shockwaves, context.catalog.attack_columns
    if not waves:
        return
    speed = attacks.shockwave_speed.take(waves.attack)
    waves.radius += speed
    target_x, target_y = get_target_position(battle)
    distance_past_target = waves.radius - compute_length(waves.x - target_x, waves.y - target_y)
    hits = find_rows(
        (distance_past_target > -SHOCKWAVE_HALF_WIDTH) & (distance_past_target < SHOCKWAVE_HALF_WIDTH + speed)
    )
    if not is_clear_of_ground(get_target_player(battle).hero, context.catalog):
        apply_strongest_hit(battle, context, waves.attack.take(hits), waves.x.take(hits), waves.y.take(hits))
    waves.remove(find_rows(waves.radius >= attacks.shockwave_radius.take(waves.attack)))


def _get_pending_threats(_battle: Battle, catalog: Catalog, strikes: PendingStrikes) -> ThreatColumns:
    return strikes.build_circles(
        strikes.x, strikes.y, catalog.attack_columns.shockwave_radius.take(strikes.attack)
    )


def _iterate_hazards(battle: Battle, catalog: Catalog) -> Iterator[Hazard]:
    if waves := battle.shockwaves:
        target_x, target_y = get_target_position(battle)
        dx, dy = normalize_vectors(target_x - waves.x, target_y - waves.y)
        x, y = waves.x + dx * waves.radius, waves.y + dy * waves.radius
        speed = catalog.attack_columns.shockwave_speed.take(waves.attack)
        yield Hazard(HazardKind.GROUND_WAVE, waves.attack, x, y, dx * speed, dy * speed, FRONT_RADIUS)


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.shockwave_radius,
    execute=_spawn_shockwaves,
    update_systems=(update_shockwaves,),
    get_pools=lambda battle: (battle.shockwaves,),
    get_pending_threats=_get_pending_threats,
    iterate_hazards=_iterate_hazards,
    threat_layer=2,
    has_delayed_impact=True,
)
