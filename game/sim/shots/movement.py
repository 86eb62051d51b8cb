"""Movement of the hero's shots. All trajectories use one formula, in which each term may be zero."""

import numpy as np

from game.content.records.shots import ShotFeature
from game.core.arrays import F32, Array, Rows, find_rows, gather
from game.core.vectors import angle_to_direction, compute_length, normalize_vectors, rotate_vectors
from game.sim.state.battle import Battle
from game.sim.state.shot_specs import Specs
from game.sim.state.tick_context import TickContext

MIN_SPEED, MAX_SPEED = 0.05, 333
SWAY_PERIOD_TICKS = 36
SWAY_ANGLE_DELTAS = np.diff(
    angle_to_direction(2 * np.pi * np.arange(SWAY_PERIOD_TICKS + 1) / SWAY_PERIOD_TICKS)[0].astype(np.float64)
)
"""The rotation per tick. The heading follows a cosine, so that the path is a sine about the aim line."""

CURVE_HALF_LIFE = 40
MAX_ORBIT_RADIUS_DELTA = 7
"""The maximum change of an orbit's radius per tick, in pixels."""

RECALL_LIFETIME_FRACTION = 0.3
"""The fraction of its lifetime at which a returning shot reverses."""

RECALL_END_DISTANCE = 26
MAX_RADIUS = 200


def get_shot_age(battle: Battle, rows: Rows) -> Array:
    """Return the age of the shot `rows` in ticks, including the current tick."""
    shots = battle.shots
    return (
        battle.tick
        + gather(battle.specs.lifetime, gather(shots.spec, rows))
        - gather(shots.expiry_tick, rows)
    )


def move_shots(battle: Battle, _context: TickContext) -> None:
    shots, specs = battle.shots, battle.specs
    if not shots:
        return
    if specs.has_feature(
        ShotFeature.ACCELERATION,
        ShotFeature.SWAY,
        ShotFeature.CURVE,
        ShotFeature.ORBIT,
        ShotFeature.RECALL,
        ShotFeature.GROWTH,
    ):
        has_path_modifier = (specs.acceleration != 0) | (
            specs.sway + abs(specs.curve) + specs.orbit + specs.growth > 0
        )
        if len(rows := find_rows(((has_path_modifier | specs.recall) & ~specs.beam).take(shots.spec))):
            _update_trajectories(battle, rows)
    shots.x += shots.vx
    shots.y += shots.vy


def _update_trajectories(battle: Battle, rows: Rows) -> None:
    shots, specs = battle.shots, battle.specs
    spec, age = gather(shots.spec, rows).astype(np.intp), get_shot_age(battle, rows)
    cos, sin = _compute_turn(specs, spec, age)
    vx, vy = gather(shots.vx, rows), gather(shots.vy, rows)
    dx, dy = normalize_vectors(vx * cos - vy * sin, vx * sin + vy * cos)
    speed = (gather(specs.speed, spec) + gather(specs.acceleration, spec) * age).clip(MIN_SPEED, MAX_SPEED)
    # A scatter that also converts to float32 is several times slower.
    for column, values in (shots.vx, dx * speed), (shots.vy, dy * speed), (shots.speed, speed):
        column[rows] = values.astype(np.float32)
    if specs.has_feature(ShotFeature.GROWTH):
        radius = gather(specs.radius, spec) * (1 + gather(specs.growth, spec) * age)
        shots.radius[rows] = np.minimum(radius, MAX_RADIUS).astype(np.float32)
    if specs.has_feature(ShotFeature.RECALL) and len(indices := find_rows(gather(specs.recall, spec))):
        _update_returning_shots(battle, gather(rows, indices), gather(age, indices))
    if specs.has_feature(ShotFeature.ORBIT) and len(indices := find_rows(gather(specs.orbit > 0, spec))):
        _update_orbiting_shots(battle, gather(rows, indices))


def _compute_turn(specs: Specs, spec: Rows, age: Array) -> tuple[F32, F32]:
    """Return the cosine and sine of this tick's rotation by `sway` and `curve`."""
    cos, sin = np.ones(len(spec), np.float32), np.zeros(len(spec), np.float32)
    if specs.has_feature(ShotFeature.SWAY, ShotFeature.CURVE):
        indices = find_rows(gather(np.logical_or(specs.sway, specs.curve), spec))
        spec, age = gather(spec, indices), gather(age, indices)
        turn_angle = gather(specs.sway, spec) * SWAY_ANGLE_DELTAS.take((age - 1) % SWAY_PERIOD_TICKS)
        turn_angle += gather(specs.curve, spec) / (1 + age / CURVE_HALF_LIFE)
        cos[indices], sin[indices] = angle_to_direction(turn_angle)
    return cos, sin


def _update_returning_shots(battle: Battle, rows: Rows, age: Array) -> None:
    """Decelerate the shot `rows`, reverse them, and accelerate them towards the hero."""
    shots, specs, hero = battle.shots, battle.specs, battle.player.hero
    spec = shots.spec.take(rows)
    turn_age = (specs.lifetime.take(spec) * RECALL_LIFETIME_FRACTION).astype(np.int32) + 1
    # A new id resets the shot's hit history, so that it can hit the same enemies when it returns.
    turning_rows = rows.compress(age == turn_age)
    shots.id[turning_rows], shots.ignored_enemy_id[turning_rows] = shots.allocate_ids(len(turning_rows)), 0
    shots.pierce[turning_rows] = specs.pierce.take(shots.spec.take(turning_rows))

    is_returning, x, y = age >= turn_age, hero.x - shots.x.take(rows), hero.y - shots.y.take(rows)
    # The small offset gives a direction to a shot at the hero's exact position.
    dx, dy = normalize_vectors(
        np.where(is_returning, x + 0.1, shots.vx.take(rows)), np.where(is_returning, y, shots.vy.take(rows))
    )
    speed = shots.speed.take(rows) * (abs(1 - age / turn_age) * 2).clip(0.2, 1.2)
    shots.vx[rows], shots.vy[rows], shots.speed[rows] = dx * speed, dy * speed, speed
    shots.expiry_tick[rows.compress(is_returning & (compute_length(x, y) < RECALL_END_DISTANCE + speed))] = (
        battle.tick
    )


def _update_orbiting_shots(battle: Battle, rows: Rows) -> None:
    """Set the velocity of `rows` to reach the next point of a circle centred on the hero."""
    shots, hero = battle.shots, battle.player.hero
    # An area payload that was released too late in the last tick to expire must stay on its enemy.
    rows = rows.compress(shots.expiry_tick.take(rows) >= battle.tick)
    x, y = shots.x.take(rows), shots.y.take(rows)
    orbit = battle.specs.orbit.take(shots.spec.take(rows))
    # On its first tick, a shot's heading sets its angle on the circle, which distributes a ring evenly.
    is_first_tick = get_shot_age(battle, rows) == 1
    radial_x = np.where(is_first_tick, shots.vx.take(rows), x - hero.x + hero.step_x)
    radial_y = np.where(is_first_tick, shots.vy.take(rows), y - hero.y + hero.step_y)
    distance = compute_length(radial_x, radial_y)
    radius = np.where(
        is_first_tick,
        np.minimum(orbit, 30),
        distance + (orbit - distance).clip(-MAX_ORBIT_RADIUS_DELTA, MAX_ORBIT_RADIUS_DELTA),
    )
    dx, dy = rotate_vectors(
        radial_x / distance, radial_y / distance, shots.speed.take(rows) / np.maximum(radius, orbit)
    )
    vx, vy = hero.x + dx * radius - x, hero.y + dy * radius - y
    shots.vx[rows], shots.vy[rows], shots.speed[rows] = vx, vy, compute_length(vx, vy)
