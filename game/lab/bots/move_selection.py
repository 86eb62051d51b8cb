"""Move selection for the skilled bot, from extrapolated observations and the values on its HUD."""

from math import sqrt

import numpy as np

from game.content.catalog import Catalog
from game.content.records.moves import MoveId
from game.core.arrays import Array, find_rows
from game.core.clock import TICK_SECONDS
from game.core.vectors import compute_length
from game.lab.bots.look_ahead import HERO_CLEARANCE
from game.lab.bots.perception import MovingCircles, Observation
from game.sim.hero.abilities import get_ability, get_rejection_reason
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickInput
from game.wands.compiler import compile_deck

PREDICTION_TICKS = np.array([[2.0], [5.0], [8.0], [11.0], [14.0]])
"""Offsets from the current tick, at which shots and shockwaves are predicted."""
ENEMY_PREDICTION_TICKS, ATTACK_PREDICTION_TICKS = 5, 11
NO_IMPACT_TICKS = 99
WEAPON_RANGE, SKILL_RANGE = 70, 170
MIN_SKILL_TARGETS = 6
SKILL_MOVES: tuple[MoveId, ...] = "soul", "spirit"
SPRING_HEALTH_THRESHOLD = 0.7

SWING_CAST_RANGE, DASH_CAST_RANGE = 90, 400
"""Within these distances of an enemy, the bot makes a move only because it casts a wand."""
JUMP_CAST_INTERVAL_TICKS = 80
DASH_SPEED, DASH_TICKS, MIN_DASH_CLEARANCE = 900, 11, 50


def select_move(
    battle: Battle,
    catalog: Catalog,
    observation: Observation,
    tick_input: TickInput,
    excluded_moves: tuple[MoveId, ...] = (),
) -> MoveId | None:
    hero = battle.player.hero

    def can_use_move(move: MoveId) -> bool:
        return (
            move in hero.moves
            and move not in excluded_moves
            and not get_rejection_reason(battle, battle.player, catalog, get_ability(hero, catalog, move))
        )

    def compute_ticks_to_impact(circles: MovingCircles) -> int:
        """Return the number of ticks until the first of `circles` touches the hero."""
        if not len(circles.x):
            return NO_IMPACT_TICKS
        distances = _predict_distances(battle, observation, tick_input, circles, PREDICTION_TICKS)
        time_indices = find_rows(distances < 4.0)
        return int(PREDICTION_TICKS.item(time_indices[0])) if len(time_indices) else NO_IMPACT_TICKS

    distances = _predict_distances(
        battle, observation, tick_input, observation.enemies, ENEMY_PREDICTION_TICKS
    )
    nearest_distance = distances.item(distances.argmin()) if len(distances) else DASH_CAST_RANGE
    shot_ticks, shockwave_ticks = (
        compute_ticks_to_impact(observation.shots),
        compute_ticks_to_impact(observation.shockwaves),
    )
    if shockwave_ticks < NO_IMPACT_TICKS and not hero.is_airborne and "jump" in hero.moves:
        return "jump"
    if (
        5 <= shot_ticks < NO_IMPACT_TICKS
        and compute_ticks_to_impact(observation.parryable_shots) == shot_ticks
        and can_use_move("parry")
    ):
        return "parry"
    if (
        min(shot_ticks, shockwave_ticks) <= 8
        or _is_in_imminent_attack(battle, observation, tick_input)
        or nearest_distance < 0
    ) and can_use_move("dash"):
        return "dash"
    if shot_ticks < NO_IMPACT_TICKS:
        return None
    programs = [compile_deck(catalog, wand.deck) for wand in battle.player.wands]
    cast_events = {event for program in programs for event in program.move_events}
    if np.count_nonzero(distances < SKILL_RANGE) >= MIN_SKILL_TARGETS:
        should_keep_soul = "skill" not in cast_events and any(
            program.scales_with_sensor("soul") for program in programs
        )
        for skill in ("spirit",) if should_keep_soul else SKILL_MOVES:
            if can_use_move(skill):
                return skill
    if (
        "dash" in cast_events
        and nearest_distance < DASH_CAST_RANGE
        and "dash" not in hero.used_charges
        and can_use_move("dash")
        and _is_dash_destination_clear(battle, observation, tick_input)
    ):
        return "dash"
    if (
        "landing" in cast_events
        and nearest_distance < SKILL_RANGE
        and "jump" in hero.moves
        and battle.tick > hero.landing_tick + JUMP_CAST_INTERVAL_TICKS
        and not hero.is_airborne
    ):
        return "jump"
    if nearest_distance < (SWING_CAST_RANGE if "swing" in cast_events else WEAPON_RANGE):
        return "melee"
    return (
        "spring"
        if hero.health < SPRING_HEALTH_THRESHOLD * battle.player.stats["max_health"]
        and can_use_move("spring")
        else None
    )


def _is_dash_destination_clear(battle: Battle, observation: Observation, tick_input: TickInput) -> bool:
    if not (length := sqrt(tick_input.x * tick_input.x + tick_input.y * tick_input.y)):
        return False
    scale = DASH_SPEED / battle.player.stats["move_speed"] / length
    dash_input = TickInput(tick_input.x * scale, tick_input.y * scale)
    distances = _predict_distances(battle, observation, dash_input, observation.enemies, DASH_TICKS)
    return bool(distances.min() > MIN_DASH_CLEARANCE)


def _is_in_imminent_attack(battle: Battle, observation: Observation, tick_input: TickInput) -> bool:
    if not len((attacks := observation.imminent_attacks).x):
        return False
    distances = _predict_distances(battle, observation, tick_input, attacks, ATTACK_PREDICTION_TICKS)
    return bool(distances.min() < -HERO_CLEARANCE / 2)


def _predict_distances(
    battle: Battle,
    observation: Observation,
    tick_input: TickInput,
    circles: MovingCircles,
    prediction_ticks: Array | int,
) -> Array:
    """Return the distances to `circles` after `prediction_ticks`, if `tick_input` is held."""
    hero = battle.player.hero
    travel_distance = battle.player.stats["move_speed"] * TICK_SECONDS * prediction_ticks
    elapsed_ticks = prediction_ticks + float(battle.tick - observation.tick)
    x, y, vx, vy, radius = np.array(circles, np.float64)
    dx = x + vx * elapsed_ticks - (hero.x + tick_input.x * travel_distance)
    dy = y + vy * elapsed_ticks - (hero.y + tick_input.y * travel_distance)
    distances: Array = compute_length(dx, dy) - radius - HERO_CLEARANCE
    return distances
