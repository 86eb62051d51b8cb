"""Applies hits to enemies: damage, knockback, statuses and the payloads that a hit triggers."""

from typing import NamedTuple

import numpy as np

from game.content.records.cards import TriggerEvent
from game.content.records.record import DAMAGE_TYPES
from game.content.records.shots import ShotFeature
from game.core.arrays import (
    Array,
    Bools,
    Rows,
    argsort_stable,
    create_constant,
    find_rows,
    gather,
    has_nonzero,
    mark_run_starts,
    sum_in_order,
)
from game.core.vectors import compute_length
from game.sim.combat.health import MIN_DAMAGE_FRACTION, apply_damage, get_resistance_factor
from game.sim.combat.statuses import apply_shot_statuses
from game.sim.shots.launching import find_armed_shots, release_payloads
from game.sim.shots.movement import get_shot_age
from game.sim.state.battle import Battle
from game.sim.state.events import HitEvents
from game.sim.state.tick_context import TickContext

PHYSICAL_DAMAGE_TYPE = DAMAGE_TYPES.index("physical")
MAX_KNOCKBACK_WEIGHT = 1e6
"""Prevents float32 overflow. An enemy's drift reaches its limit long before."""
_ZERO_HEALTH = create_constant(0, np.float64)
VectorColumns = tuple[Array, Array]


class DamageBatch(NamedTuple):
    enemy: Rows
    spec: Array
    weight: Array
    """The number of equal hits that each row represents."""
    knockback_direction: VectorColumns
    """The direction of the knockback. It need not be normalized."""
    knockback: Array
    scale: Array | None = None
    """Multiplies the damage of each hit and the potency of its statuses. None is 1."""


class HitResults(NamedTuple):
    is_crit: Bools
    had_status: Bools
    """Whether the enemy had a status before the hit."""
    is_fatal: Bools


def apply_hits(battle: Battle, context: TickContext, batch: DamageBatch) -> HitResults:
    specs, enemies = battle.specs, battle.enemies
    enemy_rows, spec = batch.enemy, batch.spec.astype(np.intp, copy=False)
    is_crit = battle.rng.sample_uniform(len(spec)) < gather(specs.crit, spec)
    had_status = gather(enemies.status_mask, enemy_rows).astype(np.bool_)
    was_alive = gather(enemies.health, enemy_rows) > _ZERO_HEALTH
    damage = _compute_damage(battle, context, enemy_rows, spec, is_crit, had_status) * batch.weight
    damage = apply_damage(
        battle, enemy_rows, damage if batch.scale is None else damage * batch.scale, batch.weight
    )
    if specs.has_feature(ShotFeature.EXECUTE):
        is_below = enemies.health.take(enemy_rows) < specs.execute.take(spec) * enemies.max_health.take(
            enemy_rows
        )
        executed_rows = enemy_rows.compress(
            is_below
            & (damage > 0)
            & ~context.catalog.enemy_columns.is_boss.take(enemies.kind.take(enemy_rows))
        )
        enemies.health[executed_rows] = np.minimum(enemies.health.take(executed_rows), 0)
    enemies.last_hit_tick[enemy_rows] = battle.tick
    position = gather(enemies.x, enemy_rows), gather(enemies.y, enemy_rows)
    card = gather(specs.credited_card, spec)
    element, proc = gather(specs.element, spec), gather(specs.proc, spec)
    context.events.hits.append(
        HitEvents(
            gather(enemies.id, enemy_rows), *position, damage, is_crit, card, element, proc, batch.weight
        )
    )
    context.events.hit_sources.append(gather(specs.source, spec))

    if has_nonzero(batch.knockback):
        impulse = batch.knockback * gather(enemies.inverse_mass, enemy_rows)
        impulse = impulse / compute_length(*batch.knockback_direction)
        impulse *= np.minimum(batch.weight, MAX_KNOCKBACK_WEIGHT)
        np.add.at(enemies.drift_x, enemy_rows, batch.knockback_direction[0] * impulse)
        np.add.at(enemies.drift_y, enemy_rows, batch.knockback_direction[1] * impulse)
    if specs.has_feature(ShotFeature.LEECH):
        battle.player.hero.pending_life_steal += sum_in_order(damage * specs.leech.take(spec))
    if specs.has_feature(ShotFeature.STATUSES):
        apply_shot_statuses(battle, context.catalog, enemy_rows, spec, batch.weight, batch.scale)
    return HitResults(is_crit, had_status, was_alive & (gather(enemies.health, enemy_rows) <= _ZERO_HEALTH))


def get_growth_scale(battle: Battle, shot_rows: Rows) -> Array | None:
    """The factor by which `growth` has raised each shot's damage, or None if no spec has `growth`."""
    specs = battle.specs
    if not specs.has_feature(ShotFeature.GROWTH):
        return None
    spec = battle.shots.spec.take(shot_rows)
    scale: Array = 1 + specs.growth.take(spec) * get_shot_age(battle, shot_rows).clip(
        0, specs.lifetime.take(spec)
    )
    return scale


def apply_shot_hits(
    battle: Battle,
    context: TickContext,
    shot_rows: Rows,
    enemy_rows: Rows,
    weight: Array,
    hit_position: VectorColumns,
    knockback_direction: VectorColumns,
) -> None:
    specs, enemies, spec = battle.specs, battle.enemies, gather(battle.shots.spec, shot_rows).astype(np.intp)
    batch = DamageBatch(
        enemy_rows,
        spec,
        weight,
        knockback_direction,
        gather(specs.knockback, spec),
        get_growth_scale(battle, shot_rows),
    )
    results = apply_hits(battle, context, batch)

    def release_for_hits(trigger: TriggerEvent, hit_indices: Rows) -> None:
        release_payloads(
            battle,
            trigger,
            shot_rows.take(hit_indices),
            hit_position[0].take(hit_indices),
            hit_position[1].take(hit_indices),
            enemies.id.take(enemy_rows.take(hit_indices)),
        )

    if specs.has_feature(ShotFeature.ON_HIT):
        release_for_hits("hit", np.arange(len(shot_rows)))
    if specs.has_feature(ShotFeature.ON_CRIT, ShotFeature.ON_AILING, ShotFeature.ON_ELITE):
        release_for_hits("crit", find_rows(results.is_crit))
        release_for_hits("ailing", find_rows(results.had_status))
        release_for_hits(
            "elite",
            find_rows(context.catalog.enemy_columns.is_boss_or_elite.take(enemies.kind.take(enemy_rows))),
        )
    if specs.has_feature(ShotFeature.ON_KILL):
        # Several shots may cause one kill. Only the first that has a kill payload releases it.
        kills = find_rows(results.is_fatal)
        kills = kills.take(find_armed_shots(battle, "kill", shot_rows.take(kills)))
        kills = kills.take(argsort_stable(enemy_rows.take(kills)))
        release_for_hits("kill", kills.compress(mark_run_starts(enemy_rows.take(kills))))


def _compute_damage(
    battle: Battle, context: TickContext, enemy_rows: Rows, spec: Rows, is_crit: Bools, had_status: Bools
) -> Array:
    """Return the damage of one shot per row, after bonuses, armour and resistance."""
    specs, enemies = battle.specs, battle.enemies
    damage, damage_type = gather(specs.damage, spec), gather(specs.damage_type, spec)
    if has_nonzero(is_crit):
        damage = np.where(is_crit, damage * gather(specs.crit_damage, spec), damage)
    if specs.has_feature(ShotFeature.EXPLOIT, ShotFeature.SLAYER):
        is_boss_or_elite = context.catalog.enemy_columns.is_boss_or_elite.take(
            gather(enemies.kind, enemy_rows)
        )
        damage *= 1 + gather(specs.exploit, spec) * had_status + gather(specs.slayer, spec) * is_boss_or_elite
    reduced_damage = damage
    if has_nonzero(armour := gather(enemies.armour, enemy_rows)):
        reduced_damage = np.maximum(
            damage - armour * (damage_type == PHYSICAL_DAMAGE_TYPE), damage * MIN_DAMAGE_FRACTION
        )
    reduced_damage = reduced_damage * get_resistance_factor(battle, context.catalog, enemy_rows, damage_type)
    return (
        np.where(specs.drill.take(spec), np.maximum(damage, reduced_damage), reduced_damage)
        if specs.has_feature(ShotFeature.DRILL)
        else reduced_damage
    )
