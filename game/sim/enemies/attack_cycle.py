"""The enemy attack state machine: waiting, wind-up (the telegraph), strike, and waiting again."""

import numpy as np

from game.content.records.attacks import MIN_TELEGRAPH_SECONDS
from game.core.arrays import Rows, find_rows, has_nonzero
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.vectors import compute_length, rotate_vectors
from game.sim.combat.attack_states import set_attack_state
from game.sim.enemies.attack_clips import advance_clips
from game.sim.enemies.attack_effects import execute_attacks, run_hooks
from game.sim.enemies.movement import compute_heading
from game.sim.enemies.spawning import compute_preferred_range
from game.sim.queries.targeting import get_target_position
from game.sim.queries.terrain import compute_occlusion_mask
from game.sim.state.battle import Battle
from game.sim.state.events import AttackEvents
from game.sim.state.pools import AttackState
from game.sim.state.tick_context import TickContext

RETRY_TICKS = 12
MIN_WINDUP_TICKS = seconds_to_ticks(MIN_TELEGRAPH_SECONDS)


def update_attacks(battle: Battle, context: TickContext) -> None:
    enemies = battle.enemies
    if not len(due_rows := find_rows(enemies.state_end_tick <= battle.tick)):
        return
    attack_state = enemies.attack_state[due_rows]
    due_states = set(attack_state.tolist())
    # Blinks are processed first, since strikes may query `context.enemy_index` for positions.
    for finished_state, handler in (
        (AttackState.WINDING_UP, _finish_windup),
        (AttackState.WAITING, _start_windup),
        (AttackState.LEAPING, _start_strike),
        (AttackState.STRIKING, _repeat_or_finish_attack),
        (AttackState.ROARING, _begin_phase),
        (AttackState.STAGGERED, _recover_from_interrupt),
        (AttackState.LAUNCHED, _recover_from_interrupt),
    ):
        if finished_state in due_states:
            handler(battle, context, due_rows[attack_state == finished_state.value])


def _start_windup(battle: Battle, context: TickContext, rows: Rows) -> None:
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    enemies.state_end_tick[rows] = battle.tick + RETRY_TICKS
    if not len(rows := _select_able_to_attack(battle, context, rows)):
        return
    attack, x, y = enemies.attack.take(rows), enemies.x.take(rows), enemies.y.take(rows)
    context.events.windups.append(AttackEvents(attack, enemies.id.take(rows), x.copy(), y.copy()))
    target_x, target_y = get_target_position(battle)
    enemies.aim_x[rows], enemies.aim_y[rows] = target_x, target_y
    enemies.heading_x[rows], enemies.heading_y[rows] = compute_heading(target_x - x, target_y - y)
    run_hooks(battle, context, rows, attack, lambda behaviour: behaviour.aim)
    enemies.remaining_repeats[rows], enemies.clip_tick[rows] = attacks.repeat_count.take(attack), 0
    windup = attacks.windup_ticks.take(attack) * battle.player.stats["enemy_windup"]
    set_attack_state(
        battle, rows, AttackState.WINDING_UP, np.maximum(windup.astype(np.int32), MIN_WINDUP_TICKS)
    )


def _select_able_to_attack(battle: Battle, context: TickContext, rows: Rows) -> Rows:
    """Return the `rows` that are in range and have line of sight, if their attack needs it.

    Enemies without line of sight reduce their preferred range.
    """
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    target_x, target_y = get_target_position(battle)
    dx, dy = target_x - enemies.x.take(rows), target_y - enemies.y.take(rows)
    aggression = battle.player.stats["enemy_aggression"]
    is_in_range = compute_length(dx, dy) <= attacks.range.take(enemies.attack.take(rows)) * aggression
    if not len(rows := rows.compress(is_in_range)):
        return rows
    is_occluded = compute_occlusion_mask(
        context.arena, enemies.x.take(rows), enemies.y.take(rows), dx[is_in_range], dy[is_in_range]
    )
    is_occluded &= attacks.needs_line_of_sight.take(enemies.attack.take(rows))
    preferred_range = context.catalog.enemy_columns.keep_range.take(enemies.kind.take(rows)) * ~is_occluded
    enemies.preferred_range[rows] = compute_preferred_range(
        context.catalog, preferred_range, enemies.radius.take(rows)
    )
    return rows.compress(~is_occluded)


def _finish_windup(battle: Battle, context: TickContext, rows: Rows) -> None:
    enemies = battle.enemies
    run_hooks(battle, context, rows, enemies.attack.take(rows), lambda behaviour: behaviour.prepare)
    if len(rows := rows.compress(enemies.attack_state.take(rows) == AttackState.WINDING_UP.value)):
        _start_strike(battle, context, rows)


def _start_strike(battle: Battle, context: TickContext, rows: Rows) -> None:
    attack = battle.enemies.attack.take(rows)
    set_attack_state(
        battle, rows, AttackState.STRIKING, context.catalog.attack_columns.repeat_ticks.take(attack)
    )
    battle.enemies.remaining_repeats[rows] -= 1
    execute_attacks(battle, context, rows, attack)
    if len(indices := find_rows(context.catalog.attack_columns.clip_ticks.take(attack))):
        advance_clips(battle, context, rows[indices])


def _continue_clips(battle: Battle, context: TickContext, rows: Rows) -> Rows:
    """Advance the unfinished clips of `rows`, and return the other rows."""
    enemies, attack = battle.enemies, battle.enemies.attack.take(rows)
    if not has_nonzero(clip_ticks := context.catalog.attack_columns.clip_ticks.take(attack)):
        return rows
    is_playing = (clip_ticks > 0) & (enemies.clip_tick.take(rows) < clip_ticks)
    if len(finished_rows := rows.compress((clip_ticks > 0) & ~is_playing)):
        columns = enemies.attack, enemies.id, enemies.x, enemies.y
        context.events.finished_clips.append(AttackEvents._make(column[finished_rows] for column in columns))
    advance_clips(battle, context, rows.compress(is_playing))
    return rows.compress(~is_playing)


def _repeat_or_finish_attack(battle: Battle, context: TickContext, rows: Rows) -> None:
    enemies, rows = battle.enemies, _continue_clips(battle, context, rows)
    has_repeats = enemies.remaining_repeats.take(rows) > 0
    if len(repeating_rows := rows.compress(has_repeats)):
        turn = context.catalog.attack_columns.repeat_turn.take(enemies.attack.take(repeating_rows))
        heading = rotate_vectors(
            enemies.heading_x.take(repeating_rows), enemies.heading_y.take(repeating_rows), turn
        )
        enemies.heading_x[repeating_rows], enemies.heading_y[repeating_rows] = heading
        _start_strike(battle, context, repeating_rows)
    start_attack_cooldown(battle, context, rows.compress(~has_repeats))


def start_attack_cooldown(battle: Battle, context: TickContext, rows: Rows) -> None:
    """End the current attack of `rows`, even if incomplete, and start its cooldown."""
    if not len(rows):
        return
    enemies, catalog = battle.enemies, context.catalog
    attack, phase = enemies.attack.take(rows), enemies.phase.take(rows)
    cooldown_ticks = catalog.attack_columns.cooldown_ticks.take(
        attack
    ) * catalog.affix_columns.cooldown.combine_values(enemies.affixes.take(rows))
    # Randomize the cooldown, so that enemies that spawned together do not attack in sync.
    cooldown_ticks = (
        cooldown_ticks
        * battle.rng.sample_uniform(len(rows), 0.8, 1.2)
        * battle.player.stats["enemy_cooldown"]
    )
    set_attack_state(battle, rows, AttackState.WAITING, cooldown_ticks.astype(np.int32))
    first_attack = catalog.phase_columns.first_attack.take(phase)
    enemies.attack[rows] = first_attack + (
        attack + 1 - first_attack
    ) % catalog.phase_columns.attack_count.take(phase)


def _recover_from_interrupt(battle: Battle, context: TickContext, rows: Rows) -> None:
    has_attacks = context.catalog.phase_columns.attack_count.take(battle.enemies.phase.take(rows)) > 0
    start_attack_cooldown(battle, context, rows.compress(has_attacks))
    set_attack_state(battle, rows.compress(~has_attacks), AttackState.WAITING, NEVER_TICK - battle.tick)


def _begin_phase(battle: Battle, context: TickContext, rows: Rows) -> None:
    battle.enemies.ward[rows] = context.catalog.phase_columns.ward.take(battle.enemies.phase.take(rows))
    set_attack_state(battle, rows, AttackState.WAITING, RETRY_TICKS)
