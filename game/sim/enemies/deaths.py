"""Removes dead enemies in one system, so that each death, drop and split occurs exactly once."""

import numpy as np

from game.core.arrays import Rows, find_rows, has_nonzero, sum_in_order
from game.core.clock import seconds_to_ticks
from game.core.vectors import compute_length
from game.sim.combat.attack_states import set_attack_state
from game.sim.enemies.attack_effects import clear_hazards, execute_attacks
from game.sim.enemies.spawning import build_groups_around, spawn_enemies
from game.sim.hero.abilities import grant_kill_rewards
from game.sim.hero.pickups import drop_loot
from game.sim.queries.targeting import get_target_position
from game.sim.queries.terrain import find_open_positions
from game.sim.state.battle import Battle
from game.sim.state.events import EnemyBatch, Events
from game.sim.state.pools import AttackState
from game.sim.state.tick_context import TickContext

SURVIVOR_STAGGER_TICKS = seconds_to_ticks(2)


def remove_dead_enemies(battle: Battle, context: TickContext) -> None:
    enemies, splits = battle.enemies, context.catalog.enemy_columns.split_groups
    if not len(dead_rows := find_rows(enemies.health <= 0.0)):
        return
    kind, x, y = enemies.kind[dead_rows], enemies.x[dead_rows], enemies.y[dead_rows]
    radius = enemies.radius[dead_rows]
    context.events.deaths.append(EnemyBatch(kind, x, y))
    drop_loot(battle, context, dead_rows)
    grant_kill_rewards(battle.player, context.catalog, sum_in_order(enemies.wave_fraction.take(dead_rows)))
    if battle.has_bosses_or_elites:
        _execute_death_attacks(battle, context, dead_rows)
    enemies.remove(dead_rows)
    if has_nonzero(splits.count.take(kind)):
        kind, x, y = build_groups_around(battle, splits, kind, x, y, radius)
        spawned_rows = spawn_enemies(
            battle, context.catalog, kind, *find_open_positions(battle, context.arena, x, y)
        )
        # Split enemies start launched, so they are harmless for the duration of a spawn warning.
        launch_ticks = seconds_to_ticks(context.catalog.rules.battle.warning_sec)
        set_attack_state(
            battle, np.arange(spawned_rows.start, spawned_rows.stop), AttackState.LAUNCHED, launch_ticks
        )


def despawn_enemies(battle: Battle, events: Events) -> None:
    """Remove all enemies, pending spawns and hazards, without dropping loot."""
    enemies = battle.enemies
    events.despawns.append(EnemyBatch(enemies.kind.copy(), enemies.x.copy(), enemies.y.copy()))
    enemies.clear()
    _clear_pending_threats(battle)


def despawn_enemies_within(battle: Battle, events: Events, radius: float) -> None:
    """Like `despawn_enemies`, but enemies beyond `radius` from the hero remain, staggered."""
    enemies, (target_x, target_y) = battle.enemies, get_target_position(battle)
    if len(rows := find_rows(compute_length(enemies.x - target_x, enemies.y - target_y) < radius)):
        events.despawns.append(EnemyBatch(enemies.kind[rows], enemies.x[rows], enemies.y[rows]))
        enemies.remove(rows)
    if len(rows := find_rows(enemies.attack_state != AttackState.STAGGERED.value)):
        set_attack_state(battle, rows, AttackState.STAGGERED, SURVIVOR_STAGGER_TICKS)
    _clear_pending_threats(battle)


def _clear_pending_threats(battle: Battle) -> None:
    clear_hazards(battle)
    battle.spawn_warnings.clear()
    battle.spawn_schedule.clear()


def _execute_death_attacks(battle: Battle, context: TickContext, dead_rows: Rows) -> None:
    enemies = battle.enemies
    if not has_nonzero(affixes := enemies.affixes[dead_rows]):
        return
    enemies.heading_x[dead_rows], enemies.heading_y[dead_rows] = 1, 0
    for bit, attack in context.catalog.attack_columns.death_attack_by_affix.items():
        if len(rows := dead_rows.compress(affixes & bit)):
            execute_attacks(battle, context, rows, np.full(len(rows), attack, np.int32))
