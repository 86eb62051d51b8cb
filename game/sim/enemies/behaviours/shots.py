"""Hostile shots: fired in a fan, optionally homing, and reflected by a parry."""

from collections.abc import Iterator

import numpy as np

from game.content.catalog import Catalog
from game.content.records.shots import ShotFeature
from game.core.arrays import Array, Rows, expand_ranges, find_rows
from game.core.clock import seconds_to_ticks
from game.core.spatial.search import NeighbourQuery
from game.core.vectors import (
    compute_length,
    compute_squared_length,
    normalize_vectors,
    rotate_vectors,
    sweep_circles,
)
from game.sim.enemies.behaviours.hits import apply_strongest_hit
from game.sim.enemies.behaviours.interface import Behaviour, Hazard, HazardKind, PendingStrikes, ThreatColumns
from game.sim.hero.defence import get_parry_level, reward_parry
from game.sim.queries.targeting import get_target_player, get_target_position
from game.sim.shots.launching import Muzzles, add_shots
from game.sim.shots.wall_collisions import find_wall_hits
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.shot_specs import DamageSource
from game.sim.state.tick_context import TickContext
from game.wands.casting import CastContext, cast_standalone_deck

HOSTILE_SHOT_RADIUS = 7
INTERCEPT_RADIUS = 14
SHOT_LIFETIME_TICKS = seconds_to_ticks(6)
HOMING_TICKS = seconds_to_ticks(2.5)
"""After this duration a homing shot stops turning, so that the hero can outrun it."""
SHOT_LANE_TICKS = 24
"""The duration of flight that a shot's telegraph covers."""


def compute_shot_directions(
    battle: Battle, catalog: Catalog, rows: Rows, attack: Array
) -> tuple[Rows, Array, Array]:
    """Return, for each shot of `attack`, its shooter's index in `rows` and its direction."""
    enemies, attacks = battle.enemies, catalog.attack_columns
    count = attacks.shot_count.take(attack)
    shooter, shot_index = expand_ranges(np.zeros_like(count), count)
    angle = (shot_index - (count.take(shooter) - 1) / 2) * attacks.shot_angle_step.take(attack.take(shooter))
    rows = rows.take(shooter)
    return shooter, *rotate_vectors(enemies.heading_x.take(rows), enemies.heading_y.take(rows), angle)


def add_hostile_shots(
    battle: Battle, catalog: Catalog, attack: Array, x: Array, y: Array, dx: Array, dy: Array
) -> None:
    speed = catalog.attack_columns.shot_speed.take(attack)
    battle.hostile_shots.add(
        len(attack),
        x=x,
        y=y,
        vx=dx * speed,
        vy=dy * speed,
        attack=attack,
        homing_end_tick=(catalog.attack_columns.shot_turn_rate.take(attack) > 0)
        * (battle.tick + HOMING_TICKS),
        expiry_tick=battle.tick + SHOT_LIFETIME_TICKS,
    )


def _fire_shots(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies = battle.enemies
    shooter, dx, dy = compute_shot_directions(battle, context.catalog, rows, attack)
    rows = rows.take(shooter)
    x, y = enemies.x[rows] + dx * enemies.radius[rows], enemies.y[rows] + dy * enemies.radius[rows]
    add_hostile_shots(battle, context.catalog, attack.take(shooter), x, y, dx, dy)


def update_hostile_shots(battle: Battle, context: TickContext) -> None:
    if not (shots := battle.hostile_shots):
        return
    player, attacks, rules = get_target_player(battle), context.catalog.attack_columns, context.catalog.rules
    if len(homing_rows := find_rows(shots.homing_end_tick > battle.tick)):
        _steer_towards_target(battle, context, homing_rows)
    x, y = shots.x, shots.y
    x += shots.vx
    y += shots.vy
    should_remove = shots.expiry_tick <= battle.tick
    should_remove |= (np.minimum(x, y) < 0.0) | (x > battle.width) | (y > battle.height)
    max_speed = attacks.shot_speed.item(attacks.shot_speed.argmax())
    if context.arena:
        should_remove[find_wall_hits(context.arena, shots, np.float32(max_speed))[0]] = True
    target_x, target_y = get_target_position(battle)
    max_distance = HOSTILE_SHOT_RADIUS + max(rules.battle.hero_radius, rules.moves.parry_radius) + max_speed
    nearby_rows = find_rows(compute_squared_length(x - target_x, y - target_y) < max_distance * max_distance)
    if len(nearby_rows) and len(nearby_rows := nearby_rows[~should_remove[nearby_rows]]):
        parry_level = get_parry_level(player.hero, context.catalog)
        parryable_rows = nearby_rows.compress(
            attacks.parry.take(shots.attack.take(nearby_rows)) < parry_level
        )
        if len(parryable_rows) and len(
            parried_rows := _find_shots_near_target(battle, parryable_rows, rules.moves.parry_radius)
        ):
            _reflect_shots(battle, player, context, parried_rows)
            should_remove[parried_rows] = True
        hits = _find_shots_near_target(
            battle, nearby_rows.compress(~should_remove.take(nearby_rows)), rules.battle.hero_radius
        )
        source_position = target_x - shots.vx[hits], target_y - shots.vy[hits]
        should_remove[hits] = apply_strongest_hit(battle, context, shots.attack[hits], *source_position)
    if battle.specs.has_feature(ShotFeature.GUARD):
        should_remove[_find_intercepted_shots(battle)] = True
    shots.remove(find_rows(should_remove))


def _find_shots_near_target(battle: Battle, rows: Rows, max_distance: float) -> Rows:
    """Return the shot `rows` whose last movement passed within `max_distance` of the target."""
    shots = battle.hostile_shots
    target_x, target_y = get_target_position(battle)
    vx, vy = shots.vx.take(rows), shots.vy.take(rows)
    dx, dy = target_x - shots.x.take(rows) + vx / 2, target_y - shots.y.take(rows) + vy / 2
    return rows.take(sweep_circles(dx, dy, vx, vy, HOSTILE_SHOT_RADIUS + max_distance)[0])


def _reflect_shots(battle: Battle, player: PlayerState, context: TickContext, rows: Rows) -> None:
    """Add a hero shot in the opposite direction for each of the hostile shot `rows`."""
    hostile_shots, rules = battle.hostile_shots, context.catalog.rules.moves
    for attack in sorted(set(hostile_shots.attack[rows].tolist())):
        record, selected_rows = (
            context.catalog.attack_columns.records[attack],
            rows.compress(hostile_shots.attack.take(rows) == attack),
        )
        (shot, *_) = cast_standalone_deck(CastContext(context.catalog, player.stats), rules.reflected_card)
        damage = record.damage * rules.reflected_damage * player.stats["melee_damage"]
        volley = (shot._replace(damage=damage, speed=record.shot_speed * rules.reflected_speed),)
        reverse_direction = normalize_vectors(
            -hostile_shots.vx.take(selected_rows), -hostile_shots.vy.take(selected_rows)
        )
        muzzles = Muzzles(
            hostile_shots.x[selected_rows],
            hostile_shots.y[selected_rows],
            *reverse_direction,
            np.ones(1),
            np.zeros(1),
            np.zeros(1),
        )
        spec, _ = battle.specs.intern_volley(volley, DamageSource.OTHER)
        add_shots(battle, np.full(len(selected_rows), spec), muzzles)
    reward_parry(battle, player, context)


def _steer_towards_target(battle: Battle, context: TickContext, rows: Rows) -> None:
    shots, attacks = battle.hostile_shots, context.catalog.attack_columns
    attack = shots.attack.take(rows)
    speed = attacks.shot_speed.take(attack)
    target_x, target_y = get_target_position(battle)
    dx, dy = target_x - shots.x.take(rows), target_y - shots.y.take(rows)
    steering = attacks.shot_turn_rate.astype(np.float32).take(attack) * speed / compute_length(dx, dy)
    vx, vy = shots.vx.take(rows) + dx * steering, shots.vy.take(rows) + dy * steering
    speed /= compute_length(vx, vy)
    shots.vx[rows], shots.vy[rows] = vx * speed, vy * speed


def _find_intercepted_shots(battle: Battle) -> Rows:
    """Return the rows of the hostile shots that the hero's `guard` shots swept through."""
    hostile_shots, shots = battle.hostile_shots, battle.shots
    rows = find_rows(battle.specs.guard.take(shots.spec))
    vx, vy, radius = shots.vx.take(rows), shots.vy.take(rows), shots.radius.take(rows) + INTERCEPT_RADIUS
    x, y = shots.x.take(rows) - vx / 2, shots.y.take(rows) - vy / 2
    query_radius = radius + shots.speed.take(rows) / 2
    max_radius = float(query_radius.max(initial=0))
    search = NeighbourQuery(hostile_shots.x, hostile_shots.y, 40).prepare_queries(len(x))
    guard, nearby_rows, dx, dy = search.find_pairs(x, y, query_radius, max_radius)
    return nearby_rows.take(sweep_circles(dx, dy, vx.take(guard), vy.take(guard), radius.take(guard))[0])


def _get_pending_threats(battle: Battle, catalog: Catalog, strikes: PendingStrikes) -> ThreatColumns:
    shooter, dx, dy = compute_shot_directions(battle, catalog, strikes.rows, strikes.attack)
    lanes = strikes.select_rows(shooter)
    dx, dy = rotate_vectors(dx, dy, catalog.attack_columns.repeat_turn.take(lanes.attack) * lanes.is_repeat)
    max_distance = catalog.attack_columns.shot_speed.take(lanes.attack) * SHOT_LANE_TICKS
    x, y = lanes.x + dx * lanes.radius, lanes.y + dy * lanes.radius
    return x, y, dx * max_distance, dy * max_distance, HOSTILE_SHOT_RADIUS, lanes.progress, lanes.attack


def _iterate_hazards(battle: Battle, _catalog: Catalog) -> Iterator[Hazard]:
    if shots := battle.hostile_shots:
        yield Hazard(
            HazardKind.PROJECTILE, shots.attack, shots.x, shots.y, shots.vx, shots.vy, HOSTILE_SHOT_RADIUS
        )


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.shot_count,
    execute=_fire_shots,
    update_systems=(update_hostile_shots,),
    get_pools=lambda battle: (battle.hostile_shots,),
    get_pending_threats=_get_pending_threats,
    iterate_hazards=_iterate_hazards,
    threat_layer=4,
)
