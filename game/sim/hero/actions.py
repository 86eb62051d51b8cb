"""Converts button presses into moves, and plays the hero's clip."""

from math import pi, sqrt

import numpy as np

from game.content.records.clips import FootstepEvent, PlayEvent, ProjectileEvent, StateChange
from game.content.records.conditions import MoveEvent
from game.content.records.moves import MOVE_IDS, MoveId
from game.core.clock import DISTANT_PAST_TICK, TICK_SECONDS, seconds_to_ticks
from game.core.vectors import rotate_vectors
from game.sim.hero.abilities import ABILITY_MOVES, activate_ability, get_ability, get_rejection_reason
from game.sim.hero.motion import try_jump
from game.sim.hero.timed_effects import apply_effect
from game.sim.hero.vitals import emit_cue
from game.sim.queries.targeting import TargetQuery
from game.sim.shots.launching import Muzzles, launch_volley
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import AbilityEvent
from game.sim.state.hero import ClipPlayback, get_active_clip_events, get_effect_tags, has_window
from game.sim.state.shot_specs import DamageSource
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext
from game.wands.casting import cast_standalone_deck

AUTO_AIM_RANGE = 260
"""Without aim input, an attack turns towards the nearest enemy within this distance."""

EVENT_BY_MOVE: dict[MoveId, MoveEvent] = {"dash": "dash", "soul": "skill", "spirit": "skill"}
"""The events that an ability emits on activation."""


@player_system
def update_hero_actions(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero, tick_input = player.hero, context.tick_input
    if hero.health <= 0:
        return
    if hero.clip_playback:
        _advance_clip(battle, player, context, hero.clip_playback)
    if tick_input.form is not None:
        _change_form(player, context, tick_input.form)
    for move in tick_input.presses:
        if move in hero.moves:
            hero.input_buffer[move] = battle.tick + seconds_to_ticks(context.catalog.rules.moves.buffer_sec)
    if hero.input_buffer:
        _process_input_buffer(battle, player, context)
    if hero.clip_playback:
        _dispatch_clip_events(battle, player, context, hero.clip_playback)


def _advance_clip(battle: Battle, player: PlayerState, context: TickContext, playback: ClipPlayback) -> None:
    hero = player.hero
    playback.age_ticks += not hero.is_diving
    playback.is_melee_held &= context.tick_input.is_melee_held
    if playback.age_ticks < context.catalog.clips[playback.clip].duration_ticks:
        return
    hero.clip_playback = None
    if playback.combo_index is None:
        return
    weapon = context.catalog.weapons[hero.weapon]
    if (
        playback.is_melee_held
        and "heavy" in hero.moves
        and "stunned" not in get_effect_tags(hero, context.catalog)
    ):
        hero.clip_playback = ClipPlayback(weapon.slam if hero.is_airborne else weapon.uppercut)
        _face_target(battle, player, context)
    elif playback.clip in weapon.ground:
        hero.next_combo_index = (playback.combo_index + 1) % len(weapon.ground)
        hero.combo_end_tick = battle.tick + seconds_to_ticks(context.catalog.rules.moves.combo_pause_sec)


def _process_input_buffer(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    for move in [move for move in MOVE_IDS if move in hero.input_buffer]:
        if _try_start_move(battle, player, context, move):
            del hero.input_buffer[move]
        elif hero.input_buffer[move] <= battle.tick:
            del hero.input_buffer[move]
            if move in ABILITY_MOVES:
                ability = get_ability(hero, context.catalog, move)
                rejection_reason = (
                    get_rejection_reason(battle, player, context.catalog, ability) or "conditions_unmet"
                )
                context.events.abilities.append(AbilityEvent(ability.id, rejection_reason))


def _try_start_move(battle: Battle, player: PlayerState, context: TickContext, move: MoveId) -> bool:
    hero, catalog = player.hero, context.catalog
    if move == "form":
        _change_form(player, context, (hero.form + 1) % len(catalog.forms))
        return True
    if battle.tick < hero.input_lock_end_tick or not _can_start_move(player, context):
        return False
    if move in ABILITY_MOVES:
        if get_rejection_reason(battle, player, catalog, ability := get_ability(hero, catalog, move)):
            return False
        activate_ability(battle, player, context, ability)
        if event := EVENT_BY_MOVE.get(move):
            context.events.moves.append(event)
        if move != "dash":
            _face_target(battle, player, context)
        elif context.tick_input.x or context.tick_input.y:
            _set_facing(player, context.tick_input.x, context.tick_input.y)
        return True
    if "stunned" in get_effect_tags(hero, catalog):
        return False
    return (
        try_jump(battle, player, context)
        if move == "jump"
        else move == "melee" and _try_start_swing(battle, player, context)
    )


def _can_start_move(player: PlayerState, context: TickContext) -> bool:
    """Return whether the current clip, if any, can be cancelled.

    A successful parry can be cancelled immediately, so that the hero can counterattack.
    """
    playback = player.hero.clip_playback
    if playback is None or has_window(player.hero, context.catalog, "cancel"):
        return True
    return playback.has_defended and context.catalog.clips[playback.clip].stance == "parrying"


def _try_start_swing(battle: Battle, player: PlayerState, context: TickContext) -> bool:
    hero = player.hero
    weapon = context.catalog.weapons[hero.weapons[hero.form]]
    if hero.is_airborne:
        combo, combo_index = weapon.air, hero.air_use_counts.get("swing", 0)
    elif hero.clip_playback and hero.clip_playback.clip in weapon.ground:
        combo, combo_index = weapon.ground, (hero.clip_playback.combo_index or 0) + 1
    else:
        combo, combo_index = weapon.ground, hero.next_combo_index if battle.tick <= hero.combo_end_tick else 0
    if combo_index >= len(combo):
        return False
    if hero.is_airborne:
        hero.air_use_counts["swing"] = combo_index + 1
    hero.combo_end_tick = DISTANT_PAST_TICK
    hero.clip_playback = ClipPlayback(
        combo[combo_index], combo_index=combo_index, is_melee_held=context.tick_input.is_melee_held
    )
    _face_target(battle, player, context)
    return True


def _change_form(player: PlayerState, context: TickContext, form: int) -> None:
    """Switch to `form`. If it has no core, the previous wand stays active."""
    hero = player.hero
    if "form" not in hero.moves or not 0 <= form < len(context.catalog.forms) or form == hero.form:
        return
    if hero.clip_playback:
        hero.clip_playback.weapon = hero.weapon
    hero.form, hero.combo_end_tick = form, DISTANT_PAST_TICK
    if form < len(player.wands):
        player.active_wand = form
    emit_cue(player, context, "form_changed", context.catalog.forms.records[form].id)


def _face_target(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    if context.tick_input.aim:
        _set_facing(player, *context.tick_input.aim)
    elif (
        battle.enemies
        and (row := TargetQuery(battle, player, context.catalog).find_nearest(AUTO_AIM_RANGE)) is not None
    ):
        _set_facing(player, float(battle.enemies.x[row]) - hero.x, float(battle.enemies.y[row]) - hero.y)


def _set_facing(player: PlayerState, dx: float, dy: float) -> None:
    if distance := sqrt(dx * dx + dy * dy):
        player.hero.facing_x, player.hero.facing_y = dx / distance, dy / distance


def _dispatch_clip_events(
    battle: Battle, player: PlayerState, context: TickContext, playback: ClipPlayback
) -> None:
    hero = player.hero
    if hero.is_diving:
        return
    if playback.age_ticks == 0:
        emit_cue(player, context, "clip_began", playback.clip)
    for event in get_active_clip_events(hero, context.catalog):
        match event:
            case PlayEvent(kind="timed_effect"):
                apply_effect(battle, player, context, event.name, playback.clip)
            case PlayEvent():
                emit_cue(player, context, event.kind, event.name)
            case FootstepEvent() if not hero.is_airborne:
                emit_cue(player, context, "footstep", "water" * hero.is_swimming)
            case ProjectileEvent():
                _launch_projectiles(battle, player, context, event)
            case StateChange() if hero.is_airborne:
                hero.is_diving, hero.vertical_speed = True, -event.speed * TICK_SECONDS


def _launch_projectiles(
    battle: Battle, player: PlayerState, context: TickContext, event: ProjectileEvent
) -> None:
    hero, angles = player.hero, np.arange(event.directions) * (2 * pi / event.directions)
    dx, dy = rotate_vectors(np.array([hero.facing_x]), np.array([hero.facing_y]), angles)
    x, y = np.full(len(angles), hero.x), np.full(len(angles), hero.y)
    power = event.power * player.stats["melee_damage"]
    volley = cast_standalone_deck(
        TargetQuery(battle, player, context.catalog).create_caster(), event.cast, power=power
    )
    source = DamageSource.SKILLS if hero.clip_playback and hero.clip_playback.ability else DamageSource.MELEE
    launch_volley(
        battle,
        volley,
        Muzzles.from_targets(x, y, x + dx * AUTO_AIM_RANGE / 2, y + dy * AUTO_AIM_RANGE / 2),
        source,
    )
