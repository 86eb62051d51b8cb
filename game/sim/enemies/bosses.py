"""Systems for elites and bosses: phase changes, regeneration and the boss ring."""

from math import sqrt

import numpy as np

from game.core.arrays import Rows, find_rows
from game.core.clock import NEVER_TICK, TICK_SECONDS, seconds_to_ticks
from game.core.vectors import compute_length
from game.sim.combat.attack_states import set_attack_state
from game.sim.enemies.attack_effects import clear_hazards
from game.sim.queries.targeting import get_target_position
from game.sim.state.battle import Battle, BossRing
from game.sim.state.events import EnemyBatch
from game.sim.state.pools import AttackState
from game.sim.state.tick_context import TickContext

REGENERATION_INTERVAL_TICKS = 30
RING_CLEARANCE = 80
"""The minimum initial distance from the hero and the boss to the ring, in pixels."""


def update_bosses_and_elites(battle: Battle, context: TickContext) -> None:
    if not battle.has_bosses_or_elites:
        return
    enemies, catalog = battle.enemies, context.catalog
    phase_threshold = catalog.phase_columns.end_health_fraction.take(enemies.phase)
    boss_rows = find_rows(catalog.enemy_columns.is_boss.take(enemies.kind))
    if len(phased_rows := find_rows(phase_threshold > 0.0)):
        threshold_health = phase_threshold[phased_rows] * enemies.max_health[phased_rows]
        if len(rows := phased_rows[enemies.health[phased_rows] <= threshold_health]):
            # Restore health to the threshold, so that no hit skips a phase.
            enemies.health[rows] = phase_threshold[rows] * enemies.max_health[rows]
            advance_phase(battle, context, rows)
    _update_boss_ring(battle, context, boss_rows[enemies.health[boss_rows] > 0.0])
    if battle.tick % REGENERATION_INTERVAL_TICKS == 0:
        rows = find_rows((enemies.affixes != 0) & (enemies.health > 0))
        max_health = enemies.max_health.take(rows)
        regenerated_fraction = (
            catalog.affix_columns.regeneration.combine_values(enemies.affixes.take(rows))
            * REGENERATION_INTERVAL_TICKS
            * TICK_SECONDS
        )
        enemies.health[rows] = np.minimum(
            enemies.health.take(rows) + regenerated_fraction * max_health, max_health
        )
        battle.has_bosses_or_elites = bool(len(rows) or len(boss_rows) or len(phased_rows))


def advance_phase(battle: Battle, context: TickContext, rows: Rows) -> None:
    """Begin the next phase of `rows`, with a roar."""
    enemies, phases = battle.enemies, context.catalog.phase_columns
    enemies.phase[rows] = phase = enemies.phase.take(rows) + 1
    enemies.attack[rows] = phases.first_attack.take(phase)
    enemies.speed[rows] *= phases.speed.take(phase)
    enemies.ward[rows], enemies.status_mask[rows] = NEVER_TICK, 0
    set_attack_state(
        battle, rows, AttackState.ROARING, seconds_to_ticks(context.catalog.rules.battle.roar_sec)
    )
    context.events.roars.append(
        EnemyBatch(kind := enemies.kind.take(rows), enemies.x.take(rows), enemies.y.take(rows))
    )
    if context.catalog.enemy_columns.is_boss.take(kind).any():
        clear_hazards(battle)


def _update_boss_ring(battle: Battle, context: TickContext, boss_rows: Rows) -> None:
    enemies = battle.enemies
    if not len(boss_rows):
        battle.ring = None
        return
    if battle.ring is None:
        target_x, target_y = get_target_position(battle)
        dx, dy = (
            (float(enemies.x[boss_rows[0]]) - target_x) / 2,
            (float(enemies.y[boss_rows[0]]) - target_y) / 2,
        )
        radius = context.catalog.enemies.records[enemies.kind[boss_rows[0]]].ring_radius
        radius = max(radius, sqrt(dx * dx + dy * dy) + RING_CLEARANCE)
        battle.ring = BossRing(target_x + dx, target_y + dy, radius, battle.tick)
        context.events.roars.append(
            EnemyBatch(enemies.kind[boss_rows], enemies.x[boss_rows], enemies.y[boss_rows])
        )
    _clamp_to_ring(battle, battle.ring, boss_rows)


def _clamp_to_ring(battle: Battle, ring: BossRing, boss_rows: Rows) -> None:
    enemies = battle.enemies
    dx, dy = enemies.x[boss_rows] - ring.x, enemies.y[boss_rows] - ring.y
    overshoot_fraction = 1.0 - (ring.radius - enemies.radius[boss_rows]) / compute_length(dx, dy)
    if len(indices := find_rows(overshoot_fraction > 0.0)):
        enemies.x[boss_rows[indices]] -= (dx * overshoot_fraction)[indices]
        enemies.y[boss_rows[indices]] -= (dy * overshoot_fraction)[indices]
