"""Attack clips: the events of an attack, at fixed times after its wind-up, and their telegraphs.

An enemy is `STRIKING` for the whole clip, and advances it by one tick whenever its state is due. Whatever
suspends or interrupts an attack therefore does the same to its clip.
"""

from collections.abc import Iterator

import numpy as np

from game.content.catalog import Catalog
from game.content.columns import ScheduledEvent
from game.content.records.attacks import AttackHitbox, AttackPhaseChange, AttackRoar, AttackStrike
from game.core.arrays import Array, Rows, find_rows, has_nonzero
from game.core.clock import seconds_to_ticks
from game.core.vectors import rotate_vectors
from game.sim.enemies.attack_effects import execute_attacks
from game.sim.enemies.behaviours.hits import apply_area_attack, find_circles_on_target, hit_target_in_circles
from game.sim.enemies.behaviours.interface import PendingStrikes, ThreatColumns
from game.sim.enemies.bosses import advance_phase
from game.sim.hero.defence import apply_hero_knockback
from game.sim.queries.targeting import get_target_player
from game.sim.state.battle import Battle
from game.sim.state.events import EnemyBatch
from game.sim.state.pools import AttackState, Enemies
from game.sim.state.tick_context import TickContext

TELEGRAPH_TICKS = seconds_to_ticks(0.8)
"""An event is telegraphed from this long before it, or from the start of the wind-up if that is later."""


def advance_clips(battle: Battle, context: TickContext, rows: Rows) -> None:
    """Run the events at `clip_tick` of the enemy `rows`, and schedule their next tick."""
    enemies = battle.enemies
    for scheduled, clip_rows in _iterate_events(enemies, context.catalog, rows):
        clip_tick = enemies.clip_tick[clip_rows]
        is_active = (scheduled.start_tick <= clip_tick) & (clip_tick < scheduled.end_tick)
        if len(active_rows := _select_striking(enemies, clip_rows[is_active])):
            _run_event(battle, context, active_rows, scheduled)
    rows = _select_striking(enemies, rows)
    enemies.clip_tick[rows] += 1
    enemies.state_end_tick[rows] = battle.tick + 1


def iterate_clip_threats(
    battle: Battle, catalog: Catalog, rows: Rows
) -> Iterator[PendingStrikes | ThreatColumns]:
    """Yield the upcoming strikes and hitboxes of the clips that the enemy `rows` wind up or play."""
    enemies, attacks = battle.enemies, catalog.attack_columns
    # For an enemy without attacks, `attack` may be past the end of the table.
    if not attacks.clips or not len(
        rows := rows.compress(attacks.clip_ticks.take(enemies.attack[rows], mode="clip"))
    ):
        return
    state = enemies.attack_state[rows]
    rows = rows[(state == AttackState.WINDING_UP.value) | (state == AttackState.STRIKING.value)]
    for (event, start_tick, end_tick, attack), clip_rows in _iterate_events(enemies, catalog, rows):
        if not isinstance(event, AttackHitbox | AttackStrike):
            continue
        elapsed_ticks = enemies.clip_tick[clip_rows] - (enemies.state_end_tick[clip_rows] - battle.tick)
        is_visible = (elapsed_ticks >= start_tick - TELEGRAPH_TICKS) & (elapsed_ticks < end_tick - 1)
        if not len(indices := find_rows(is_visible)):
            continue
        visible_rows, attack_column = clip_rows[indices], np.full(len(indices), attack)
        progress = np.minimum(1 + (elapsed_ticks[indices] - start_tick) / TELEGRAPH_TICKS, 1)
        if isinstance(event, AttackHitbox):
            yield *_locate_hitbox(enemies, visible_rows, event), 0, 0, event.radius, progress, attack_column
        else:
            x, y, radius = enemies.x[visible_rows], enemies.y[visible_rows], enemies.radius[visible_rows]
            is_repeat = np.ones(len(indices), np.bool_)
            yield PendingStrikes(visible_rows, attack_column, x, y, radius, progress, ~is_repeat, is_repeat)


def _iterate_events(enemies: Enemies, catalog: Catalog, rows: Rows) -> Iterator[tuple[ScheduledEvent, Rows]]:
    """Yield each event of each attack in `rows`, with the rows that use that attack."""
    attacks = enemies.attack[rows]
    for attack in sorted(set(attacks.tolist())):
        clip_rows = rows[attacks == attack]
        yield from ((scheduled, clip_rows) for scheduled in catalog.attack_columns.clips[attack])


def _select_striking(enemies: Enemies, rows: Rows) -> Rows:
    """Exclude the `rows` whose clip a parry or a phase change has ended."""
    return rows.compress(enemies.attack_state[rows] == AttackState.STRIKING.value)


def _run_event(battle: Battle, context: TickContext, rows: Rows, scheduled: ScheduledEvent) -> None:
    enemies, attack = battle.enemies, np.full(len(rows), scheduled.attack, np.int32)
    match event := scheduled.event:
        case AttackHitbox():
            (x, y), radius = _locate_hitbox(enemies, rows, event), np.full(len(rows), event.radius)
            # Only the first tick of a hitbox emits a slam and hits minions.
            is_opening = enemies.clip_tick[rows] == scheduled.start_tick
            for apply_hit, mask in ((apply_area_attack, is_opening), (hit_target_in_circles, ~is_opening)):
                if has_nonzero(mask):
                    apply_hit(battle, context, attack[mask], x[mask], y[mask], radius[mask], rows[mask])
        case AttackStrike():
            heading = enemies.heading_x[rows], enemies.heading_y[rows]
            enemies.heading_x[rows], enemies.heading_y[rows] = _rotate_heading(enemies, rows, event.turn)
            execute_attacks(battle, context, rows, attack)
            enemies.heading_x[rows], enemies.heading_y[rows] = heading
        case AttackRoar():
            x, y = enemies.x[rows], enemies.y[rows]
            context.events.roars.append(EnemyBatch(enemies.kind[rows], x, y))
            if len(hits := find_circles_on_target(battle, x, y, np.full(len(rows), event.radius))):
                apply_hero_knockback(get_target_player(battle), context, x.item(hits[0]), y.item(hits[0]))
        case AttackPhaseChange():
            advance_phase(battle, context, rows)


def _rotate_heading(enemies: Enemies, rows: Rows, degrees: float) -> tuple[Array, Array]:
    angle = np.radians(np.full(len(rows), degrees))
    return rotate_vectors(enemies.heading_x[rows], enemies.heading_y[rows], angle)


def _locate_hitbox(enemies: Enemies, rows: Rows, hitbox: AttackHitbox) -> tuple[Array, Array]:
    dx, dy = _rotate_heading(enemies, rows, hitbox.turn)
    return enemies.x[rows] + dx * hitbox.offset, enemies.y[rows] + dy * hitbox.offset
