"""Transitions between the attack states of enemies."""

from game.core.arrays import Array, Rows
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState


def set_attack_state(battle: Battle, rows: Rows, state: AttackState, duration_ticks: Array | int) -> None:
    enemies = battle.enemies
    enemies.attack_state[rows], enemies.dash_speed[rows] = state, 0
    enemies.state_start_tick[rows], enemies.state_end_tick[rows] = battle.tick, battle.tick + duration_ticks


def interrupt_attacks(battle: Battle, rows: Rows, state: AttackState, duration_ticks: int) -> None:
    """Set the enemy `rows` to `state`, except those that are airborne or changing phase."""
    current_state = battle.enemies.attack_state.take(rows)
    is_uninterruptible = (
        (current_state == AttackState.LEAPING.value)
        | (current_state == AttackState.ROARING.value)
        | (current_state == AttackState.LAUNCHED.value)
    )
    set_attack_state(battle, rows.compress(~is_uninterruptible), state, duration_ticks)
