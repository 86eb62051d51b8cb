"""Enemy statuses: applied by hits, they damage, slow and add vulnerability until they expire."""

import numpy as np

from game.content.catalog import Catalog
from game.content.records.record import DAMAGE_TYPES
from game.content.records.statuses import Status
from game.core.arrays import Array, Rows, find_rows, iterate_bits
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.sim.combat.health import apply_damage, get_resistance_factor
from game.sim.combat.merging import to_hit_counts
from game.sim.state.battle import Battle
from game.sim.state.events import StatusDamageEvents
from game.sim.state.tick_context import TickContext


def apply_shot_statuses(
    battle: Battle, catalog: Catalog, enemy_rows: Rows, spec: Array, weight: Array, scale: Array | None
) -> None:
    """Apply the statuses of each `spec` to `enemy_rows`, `weight` times. See `DamageBatch` for `scale`."""
    specs = battle.specs
    status_masks = specs.statuses.take(spec)
    if not (kinds := list(iterate_bits(status_masks))):
        return
    power = specs.damage.take(spec) if scale is None else specs.damage.take(spec) * scale
    columns = enemy_rows, power, specs.credited_card.take(spec), specs.linger.take(spec), weight
    for kind in kinds:
        hits = find_rows((status_masks & 1 << kind).astype(np.bool_))
        hit_columns = columns if len(hits) == len(spec) else [column[hits] for column in columns]
        apply_status(battle, catalog, kind, *hit_columns)


def apply_status(
    battle: Battle,
    catalog: Catalog,
    kind: int,
    rows: Rows,
    power: Array,
    card: Array,
    duration_scale: Array | None = None,
    weight: Array | None = None,
) -> None:
    """Apply the status `kind` to the enemy `rows`.

    `power` is the damage of one shot, `duration_scale` multiplies the duration, and `weight` counts
    applications.
    """
    if not len(rows):
        return
    enemies, status, bit = battle.enemies, catalog.statuses.records[kind], 1 << kind
    # Indexing a view of one status is several times faster than indexing the wide column by two axes.
    end_ticks, due_ticks = enemies.status_expiry_tick[:, kind], enemies.status_due_tick[:, kind]
    stacks, potency = enemies.status_stacks[:, kind], enemies.status_potency[:, kind]
    status_masks = enemies.status_mask[rows]
    # A refresh retains the due tick. Otherwise continuous hits would postpone the status damage indefinitely.
    if len(new_rows := rows[np.logical_not(status_masks & bit)]):
        stacks[new_rows] = potency[new_rows] = end_ticks[new_rows] = 0
        due_ticks[new_rows] = battle.tick + seconds_to_ticks(status.interval_sec)

    rejected_masks = catalog.enemy_columns.immunity_mask.take(enemies.kind[rows])
    if status.stacking == "ignore":
        rejected_masks |= status_masks
    if len(indices := find_rows(np.logical_not(rejected_masks & bit))) < len(rows):
        if not len(indices):
            return
        rows, status_masks, power, card = rows[indices], status_masks[indices], power[indices], card[indices]
        duration_scale = None if duration_scale is None else duration_scale[indices]
        weight = None if weight is None else weight[indices]

    if status.stacking == "stack":
        max_stacks = compute_stack_limit(battle, catalog, status)
        added_stacks = np.int32(1) if weight is None else to_hit_counts(weight, max_stacks).astype(np.int32)
        np.add.at(stacks, rows, added_stacks)
        stacks[rows] = np.minimum(stacks[rows], max_stacks)
    else:
        stacks[rows] = 1
    np.maximum.at(potency, rows, power)
    duration_ticks = seconds_to_ticks(status.duration_sec)
    if duration_scale is None:
        end_ticks[rows] = np.maximum(end_ticks[rows], battle.tick + duration_ticks)
    else:
        np.maximum.at(
            end_ticks, rows, np.rint(duration_ticks * duration_scale).astype(np.int32) + battle.tick
        )
    enemies.status_card[:, kind][rows] = card
    if status.cleanses:
        status_masks &= ~catalog.statuses.compute_mask(status.cleanses)
    enemies.status_mask[rows] = status_masks | bit
    enemies.has_new_status[rows] = True


def compute_stack_limit(battle: Battle, catalog: Catalog, status: Status) -> int:
    if not (mastery := status.mastery):
        return status.max_stacks
    stat_bonus = battle.player.stats[mastery.stat] - catalog.stats[mastery.stat].base
    # Add an epsilon so that floating-point error cannot truncate an integer quotient.
    return status.max_stacks + min(max(int(stat_bonus / mastery.step + 1e-9), 0), mastery.max_extra_stacks)


def remove_status(battle: Battle, kind: int, rows: Rows) -> None:
    battle.enemies.status_mask[rows] &= ~(1 << kind)


def remove_all_statuses(battle: Battle, card: int | None) -> None:
    """Remove all statuses, or, if `card` is given, only those that it applied last."""
    for kind in iterate_bits(battle.enemies.status_mask):
        remove_status(battle, kind, find_rows((battle.enemies.status_card[:, kind] == card) | (card is None)))


def update_statuses(battle: Battle, context: TickContext) -> None:
    enemies = battle.enemies
    if not battle.has_active_statuses and not np.count_nonzero(enemies.status_mask):
        return
    speed_multiplier, vulnerability = np.ones(len(enemies), np.float32), np.zeros(len(enemies), np.float32)
    for kind in iterate_bits(enemies.status_mask):
        status = context.catalog.statuses.records[kind]
        has_status = (enemies.status_mask & 1 << kind).astype(np.bool_)
        if status.damage_share and len(
            due_rows := find_rows(has_status & (enemies.status_due_tick[:, kind] <= battle.tick))
        ):
            _apply_status_damage(battle, context, kind, due_rows)
        if len(expired_rows := find_rows(has_status & (enemies.status_expiry_tick[:, kind] <= battle.tick))):
            remove_status(battle, kind, expired_rows)
            has_status[expired_rows] = False
        if not status.slow and not status.vulnerability:
            continue
        rows = find_rows(has_status)
        if status.slow:
            speed_multiplier[rows] *= 1 - np.float32(status.slow)
        if status.vulnerability:
            stacks = enemies.status_stacks[:, kind][rows].astype(np.float32)
            vulnerability[rows] += np.float32(status.vulnerability) * stacks
    enemies.speed_multiplier, enemies.vulnerability = speed_multiplier, vulnerability
    if len(stopped_rows := find_rows(np.logical_not(speed_multiplier))):
        enemies.state_end_tick[stopped_rows] += enemies.state_end_tick[stopped_rows] != NEVER_TICK
    battle.has_active_statuses = bool(np.count_nonzero(enemies.status_mask))


def _apply_status_damage(battle: Battle, context: TickContext, kind: int, rows: Rows) -> None:
    enemies, status = battle.enemies, context.catalog.statuses.records[kind]
    enemies.status_due_tick[:, kind][rows] += seconds_to_ticks(status.interval_sec)
    if len(rows := rows[enemies.health[rows] > 0]):
        damage = enemies.status_potency[:, kind][rows] * enemies.status_stacks[:, kind][rows]
        damage *= status.damage_share
        damage *= get_resistance_factor(battle, context.catalog, rows, DAMAGE_TYPES.index(status.damage_type))
        position, card = (enemies.x[rows], enemies.y[rows]), enemies.status_card[:, kind][rows]
        context.events.status_damage.append(
            StatusDamageEvents(
                enemies.id[rows], *position, apply_damage(battle, rows, damage), card, status.id
            )
        )
