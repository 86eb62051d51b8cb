"""Shot expiry, and the triggers that need no hit. Runs after collisions, so the last movement counts."""

import numpy as np

from game.content.records.shots import ShotFeature
from game.core.arrays import ZERO, Rows, create_constant, find_rows, mark_run_starts
from game.core.vectors import compute_length
from game.sim.shots.collisions import CONSUMED_TICK, consume_bounce, trigger_payloads
from game.sim.shots.explosions import explode_shots
from game.sim.shots.launching import find_armed_shots
from game.sim.shots.minions import spawn_minions
from game.sim.shots.movement import get_shot_age
from game.sim.shots.overload import limit_range_query_work
from game.sim.shots.zones import spawn_zones
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

PROXIMITY_RADIUS = 110
_MINUS_ONE = create_constant(-1)


def expire_shots(battle: Battle, context: TickContext) -> None:
    shots, specs = battle.shots, battle.specs
    if not shots:
        return
    if specs.has_feature(ShotFeature.ON_TIMER):
        rows = find_rows(shots.is_armed)
        trigger_payloads(
            battle,
            "timer",
            rows.compress(get_shot_age(battle, rows) >= specs.timer.take(shots.spec.take(rows))),
        )
    if specs.has_feature(ShotFeature.ON_NEAR) and battle.enemies:
        _trigger_proximity_payloads(battle, context)
    is_out_of_bounds = (
        (shots.x < ZERO) | (shots.x > battle.width) | (shots.y < ZERO) | (shots.y > battle.height)
    )
    if len(out_of_bounds_rows := find_rows(is_out_of_bounds)):
        _reflect_at_bounds(battle, out_of_bounds_rows)
    if not len(expired_rows := find_rows(shots.expiry_tick <= battle.tick)):
        return
    if specs.has_feature(ShotFeature.BLAST):
        rows = expired_rows.compress(shots.expiry_tick.take(expired_rows) != CONSUMED_TICK)
        explode_shots(battle, context, rows, shots.x.take(rows), shots.y.take(rows))
    # Whatever ends a shot, it releases a payload whose trigger is `expire` or `timer`.
    trigger_payloads(battle, "expire", expired_rows)
    trigger_payloads(battle, "timer", expired_rows)
    if specs.has_feature(ShotFeature.ZONE, ShotFeature.MINION):
        spawn_zones(battle, context, expired_rows)
        spawn_minions(battle, context, expired_rows)
    shots.remove(expired_rows)


def _find_proximity_shots(battle: Battle) -> Rows:
    rows = find_rows(battle.shots.is_armed)
    return rows.take(find_armed_shots(battle, "near", rows))


def _trigger_proximity_payloads(battle: Battle, context: TickContext) -> None:
    """Release `pairs` payloads towards the triggering enemy. The carrier's velocity is unchanged."""
    shots = battle.shots
    if not len(rows := _find_proximity_shots(battle)):
        return
    if limit_range_query_work(battle, rows, PROXIMITY_RADIUS):
        rows = _find_proximity_shots(battle)
    query_radius = np.full(len(rows), PROXIMITY_RADIUS, np.float32)
    pairs = context.enemy_index.prepare_queries(query_radius).find_overlapping(
        shots.x.take(rows), shots.y.take(rows), query_radius
    )
    pairs = pairs.select_rows(find_rows(mark_run_starts(pairs.query_index)))
    rows = rows.take(pairs.query_index)
    saved_velocity = shots.vx.take(rows), shots.vy.take(rows)
    shots.vx[rows], shots.vy[rows] = pairs.dx + (compute_length(pairs.dx, pairs.dy) < 1), pairs.dy
    trigger_payloads(battle, "near", rows)
    shots.vx[rows], shots.vy[rows] = saved_velocity


def _reflect_at_bounds(battle: Battle, rows: Rows) -> None:
    """Reflect the shot `rows` at the arena bounds, so that their payloads travel inwards."""
    shots, specs = battle.shots, battle.specs
    if specs.has_feature(ShotFeature.ORBIT, ShotFeature.RECALL):
        # Orbiting and returning shots follow the hero, so they may cross the bounds.
        rows = rows.compress(~((specs.orbit > 0) | specs.recall).take(shots.spec.take(rows)))
    for position, velocity, size in ((shots.x, shots.vx, battle.width), (shots.y, shots.vy, battle.height)):
        coordinate = position[rows]
        position[rows] = clamped_coordinate = coordinate.clip(ZERO, size)
        velocity[rows[clamped_coordinate != coordinate]] *= _MINUS_ONE
    consume_bounce(battle, rows)
