"""Hero movement: on the ground, in water, in the air and along walls."""

from math import sqrt

import numpy as np

from game.content.records.clips import MotionWindow
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.core.terrain import CELL_SIZE
from game.sim.hero.timed_effects import apply_effect
from game.sim.hero.vitals import emit_cue
from game.sim.queries.terrain import constrain_position
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.hero import get_active_clip_events, get_effect_tags
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext

DRIFT_DAMPING = 0.85
MIN_DRIFT = 0.01
MAX_SUBSTEP_DISTANCE = 14
"""A longer movement is split into substeps, so that it cannot tunnel into a wall."""
FOOTSTEP_DISTANCE = 62
WALL_SLIDE_THRESHOLD = 0.3
"""The minimum component of the movement input towards a wall that starts a wall slide."""


@player_system
def move_hero(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    root_motion = _find_root_motion(player, context) if hero.clip_playback else None
    dx, dy = _compute_input_velocity(battle, player, context)
    if root_motion:
        dx += hero.facing_x * root_motion.speed * TICK_SECONDS
        dy += hero.facing_y * root_motion.speed * TICK_SECONDS
    _move_with_collisions(battle, player, context, dx + hero.drift_x, dy + hero.drift_y)
    damping = DRIFT_DAMPING * (abs(hero.drift_x) + abs(hero.drift_y) > MIN_DRIFT)
    hero.drift_x, hero.drift_y, hero.height_delta = hero.drift_x * damping, hero.drift_y * damping, 0.0
    if hero.is_airborne and not (root_motion and hero.height):
        _update_airborne(battle, player, context)
    _update_ground_contact(battle, player, context)


def try_jump(battle: Battle, player: PlayerState, context: TickContext) -> bool:
    """Jump from the ground or from a wall. Return whether the jump started."""
    hero, rules = player.hero, context.catalog.rules.moves
    if not hero.is_airborne:
        if battle.tick <= hero.landing_tick + seconds_to_ticks(rules.jump_rest_sec):
            return False
        emit_cue(player, context, "jumped")
    elif (wall_normal := _get_wall_normal(player, context)) and hero.air_use_counts.get(
        "kick", 0
    ) < rules.kicks:
        hero.air_use_counts["kick"] = hero.air_use_counts.get("kick", 0) + 1
        hero.facing_x, hero.facing_y = wall_normal
        hero.drift_x, hero.drift_y = (
            component * rules.kick_speed * TICK_SECONDS for component in wall_normal
        )
        hero.input_lock_end_tick = battle.tick + seconds_to_ticks(rules.kick_lock_sec)
        emit_cue(player, context, "wall_kicked")
    else:
        return False
    hero.clip_playback, hero.vertical_speed = None, rules.jump_speed * TICK_SECONDS
    return True


def _find_root_motion(player: PlayerState, context: TickContext) -> MotionWindow | None:
    events = get_active_clip_events(player.hero, context.catalog)
    return next((event for event in events if isinstance(event, MotionWindow)), None)


def _compute_input_velocity(battle: Battle, player: PlayerState, context: TickContext) -> tuple[float, float]:
    hero, tick_input, catalog = player.hero, context.tick_input, context.catalog
    input_magnitude = sqrt(tick_input.x * tick_input.x + tick_input.y * tick_input.y)
    if (
        not input_magnitude
        or battle.tick < hero.input_lock_end_tick
        or hero.health <= 0
        or "stunned" in get_effect_tags(hero, catalog)
    ):
        return 0.0, 0.0
    speed = player.stats["move_speed"] * TICK_SECONDS / max(input_magnitude, 1)
    if hero.is_swimming:
        speed *= catalog.rules.battle.water_pace
    if hero.clip_playback:
        speed *= catalog.clips[hero.clip_playback.clip].pace
    else:
        hero.facing_x, hero.facing_y = tick_input.x / input_magnitude, tick_input.y / input_magnitude
    return tick_input.x * speed, tick_input.y * speed


def _move_with_collisions(
    battle: Battle, player: PlayerState, context: TickContext, dx: float, dy: float
) -> None:
    hero, radius = player.hero, context.catalog.rules.battle.hero_radius
    x, y, substep_count = hero.x, hero.y, int(max(abs(dx), abs(dy)) / MAX_SUBSTEP_DISTANCE) + 1
    for _ in range(substep_count):
        x, y = constrain_position(
            battle, context.arena, x + dx / substep_count, y + dy / substep_count, radius
        )
    hero.step_x, hero.step_y, hero.x, hero.y = x - hero.x, y - hero.y, x, y


def _update_airborne(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero, rules, tick_input = player.hero, context.catalog.rules.moves, context.tick_input
    wall_normal = (
        _get_wall_normal(player, context) if hero.vertical_speed < 0 and not hero.clip_playback else None
    )
    hero.is_wall_sliding = (
        wall_normal is not None
        and tick_input.x * wall_normal[0] + tick_input.y * wall_normal[1] < -WALL_SLIDE_THRESHOLD
    )
    if hero.is_wall_sliding:
        hero.vertical_speed = max(hero.vertical_speed, -rules.slide_speed * TICK_SECONDS)
    hero.height_delta = max(hero.vertical_speed, -hero.height)
    hero.height += hero.height_delta
    hero.vertical_speed -= rules.gravity * TICK_SECONDS * TICK_SECONDS
    if hero.height <= 0:
        hero.height, hero.vertical_speed, hero.landing_tick = 0.0, 0.0, battle.tick
        context.events.moves.append("landing")
        if not hero.is_diving:
            emit_cue(player, context, "landed")
        hero.is_diving = hero.is_wall_sliding = False


def _update_ground_contact(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero, arena, rules = player.hero, context.arena, context.catalog.rules.moves
    if hero.is_airborne:
        hero.is_swimming = False
        return
    # Reset `air_uses` only after `jump_rest_sec` on the ground, since a slam may bounce the hero up again.
    if hero.air_use_counts and battle.tick >= hero.landing_tick + seconds_to_ticks(rules.jump_rest_sec):
        hero.air_use_counts.clear()
    is_in_water = arena is not None and bool(arena.water_mask[arena.terrain.sample_point(hero.x, hero.y)[0]])
    if is_in_water != hero.is_swimming:
        hero.is_swimming = is_in_water
        emit_cue(player, context, "splashed")
    if is_in_water:
        apply_effect(battle, player, context, rules.water_effect, "water")
    hero.footstep_distance += abs(hero.step_x) + abs(hero.step_y) if not hero.clip_playback else 0
    if hero.footstep_distance > FOOTSTEP_DISTANCE:
        hero.footstep_distance = 0.0
        emit_cue(player, context, "footstep", "water" * is_in_water)


def _get_wall_normal(player: PlayerState, context: TickContext) -> tuple[float, float] | None:
    """Return the outward normal of the wall or pillar that the hero touches, or None."""
    hero, arena = player.hero, context.arena
    if (
        not arena
        or arena.terrain.sample_point(hero.x, hero.y)[1]
        > context.catalog.rules.battle.hero_radius + CELL_SIZE
    ):
        return None
    x, y = arena.terrain.get_normals(np.array([hero.x]), np.array([hero.y]))
    return float(x[0]), float(y[0])
