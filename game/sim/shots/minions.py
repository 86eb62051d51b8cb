"""Minions that shots spawn. Turrets, guards and hunters share one formula, with different parameters."""

import numpy as np

from game.core.arrays import Rows, expand_ranges, find_rows
from game.core.vectors import angle_to_direction, compute_length, compute_squared_length
from game.sim.combat.merging import EmitterParameters, merge_emitters
from game.sim.shots.launching import CAST_LANE_ANGLE, Muzzles, launch_specs
from game.sim.shots.minion_health import apply_enemy_contact, emit_minion_events, remove_minions
from game.sim.shots.overload import limit_spawn_work
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext
from game.wands.shots import NO_INDEX

GOLDEN_ANGLE = 2.399963
ORBIT_ANGULAR_SPEED = 0.012
"""In radians per tick, around the hero."""

RETARGET_TICKS = 10
CHASE_DISTANCE = 60
MAX_CHASE_RANGE = 460


def spawn_minions(battle: Battle, context: TickContext, expired_rows: Rows) -> None:
    shots, specs, minions = battle.shots, battle.specs, battle.minions
    rows = expired_rows.compress(specs.minion.take(shots.spec.take(expired_rows)) != NO_INDEX)
    if not len(rows):
        return
    rows, weight = limit_spawn_work(battle, rows)
    spec = shots.spec.take(rows)
    kind = specs.minion.take(spec)
    new_rows = minions.add(
        len(rows),
        id=minions.allocate_ids(len(rows)),
        spec=spec,
        kind=kind,
        x=shots.x.take(rows),
        y=shots.y.take(rows),
        weight=weight,
        spawn_tick=battle.tick,
        due_tick=battle.tick + RETARGET_TICKS,
        expiry_tick=battle.tick + context.catalog.minion_columns.duration_ticks.take(kind),
    )
    emit_minion_events(battle, context, "spawned", new_rows)
    if len(minions) > (limit := context.catalog.rules.battle.max_minions):
        merge_emitters(minions, _get_emitter_parameters(battle, context), limit, battle.rng)


def _get_emitter_parameters(battle: Battle, context: TickContext) -> EmitterParameters:
    minions, specs, kinds = battle.minions, battle.specs, context.catalog.minion_columns
    distinct_specs, spec_index = np.unique(minions.spec, return_inverse=True)
    first_spec, count = specs.minion_first.take(distinct_specs), specs.minion_count.take(distinct_specs)
    volley, spec = expand_ranges(first_spec, count)
    return EmitterParameters(
        keys=((first_spec + count).take(spec_index), minions.kind),
        damage=np.bincount(volley, specs.damage.take(spec), len(distinct_specs)).take(spec_index),
        interval_ticks=kinds.interval_ticks.take(minions.kind),
        duration_ticks=kinds.duration_ticks.take(minions.kind),
        radius=np.maximum(kinds.range.take(minions.kind), 1),
    )


def update_minions(battle: Battle, context: TickContext) -> None:
    minions, hero, kinds = battle.minions, battle.player.hero, context.catalog.minion_columns
    if not minions:
        return
    expired_rows = find_rows((minions.expiry_tick <= battle.tick) | (hero.health <= 0))
    remove_minions(battle, context, "expired", expired_rows)
    apply_enemy_contact(battle, context)
    if len(ready_rows := find_rows(minions.due_tick <= battle.tick)):
        _fire_volleys(battle, context, ready_rows)

    radial_x, radial_y = angle_to_direction(minions.id * GOLDEN_ANGLE + battle.tick * ORBIT_ANGULAR_SPEED)
    is_near_hero = (
        compute_squared_length(minions.aim_x - hero.x, minions.aim_y - hero.y)
        < MAX_CHASE_RANGE * MAX_CHASE_RANGE
    )
    is_chasing = kinds.can_chase.take(minions.kind) & minions.has_target & is_near_hero
    distance = np.where(is_chasing, np.float32(CHASE_DISTANCE), kinds.orbit_radius.take(minions.kind))
    dx = np.where(is_chasing, minions.aim_x, np.float32(hero.x)) + radial_x * distance - minions.x
    dy = np.where(is_chasing, minions.aim_y, np.float32(hero.y)) + radial_y * distance - minions.y
    fraction = np.minimum(kinds.speed.take(minions.kind) / compute_length(dx, dy), 0.2)
    minions.step_x, minions.step_y = dx * fraction, dy * fraction
    minions.x += minions.step_x
    minions.y += minions.step_y


def _fire_volleys(battle: Battle, context: TickContext, rows: Rows) -> None:
    minions, enemies, specs, kinds = (
        battle.minions,
        battle.enemies,
        battle.specs,
        context.catalog.minion_columns,
    )
    minions.due_tick[rows], minions.has_target[rows] = battle.tick + RETARGET_TICKS, bool(enemies)
    if not enemies:
        return
    distance = compute_squared_length(enemies.x - minions.x[rows, None], enemies.y - minions.y[rows, None])
    target = distance.argmin(axis=1)
    minions.aim_x[rows], minions.aim_y[rows] = enemies.x.take(target), enemies.y.take(target)
    attack_range = kinds.range.take(minions.kind.take(rows))
    if len(rows := rows.compress(distance.min(axis=1) <= attack_range * attack_range)):
        minions.due_tick[rows] = battle.tick + kinds.interval_ticks.take(minions.kind.take(rows))
        minions.last_fire_tick[rows] = battle.tick
        muzzles = Muzzles.from_targets(
            minions.x[rows], minions.y[rows], minions.aim_x[rows], minions.aim_y[rows]
        )
        spec, muzzles = minions.spec.take(rows), muzzles._replace(weight=minions.weight.take(rows))
        launch_specs(
            battle, specs.minion_first.take(spec), specs.minion_count.take(spec), muzzles, CAST_LANE_ANGLE
        )
