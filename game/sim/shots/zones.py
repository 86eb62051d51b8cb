"""Ground areas that shots create, which periodically hit the enemies inside them."""

import numpy as np

from game.core.arrays import Array, Rows, find_rows
from game.sim.combat.merging import EmitterParameters, merge_emitters
from game.sim.combat.work_limit import CONTACT_WORK, HIT_WORK, estimate_excess_circle_work, group_sources
from game.sim.shots.damage import DamageBatch, apply_hits
from game.sim.shots.overload import limit_spawn_work
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext
from game.wands.shots import NO_INDEX


def spawn_zones(battle: Battle, context: TickContext, expired_rows: Rows) -> None:
    shots, specs, kinds = battle.shots, battle.specs, context.catalog.zone_columns
    rows = expired_rows.compress(specs.zone.take(shots.spec.take(expired_rows)) != NO_INDEX)
    if not len(rows):
        return
    rows, weight = limit_spawn_work(battle, rows)
    spec = shots.spec.take(rows)
    kind = specs.zone.take(spec)
    battle.zones.add(
        len(rows),
        spec=spec,
        kind=kind,
        x=shots.x.take(rows),
        y=shots.y.take(rows),
        radius=kinds.radius.take(kind) * specs.area.take(spec),
        weight=weight * kinds.unit_weight.take(kind),
        spawn_tick=battle.tick,
        due_tick=battle.tick,
        expiry_tick=battle.tick + kinds.duration_ticks.take(kind),
    )
    if len(battle.zones) > (limit := context.catalog.rules.battle.max_zones):
        merge_emitters(battle.zones, _get_emitter_parameters(battle, context), limit, battle.rng)


def _get_emitter_parameters(battle: Battle, context: TickContext) -> EmitterParameters:
    zones, specs, kinds = battle.zones, battle.specs, context.catalog.zone_columns
    damage = specs.damage.take(zones.spec)
    return EmitterParameters(
        keys=(
            damage,
            zones.radius,
            specs.statuses.take(zones.spec),
            specs.credited_card.take(zones.spec),
            zones.kind,
        ),
        damage=damage * (kinds.damage_fraction.take(zones.kind) > 0),
        interval_ticks=kinds.interval_ticks.take(zones.kind),
        duration_ticks=kinds.duration_ticks.take(zones.kind),
        radius=zones.radius,
    )


def update_zones(battle: Battle, context: TickContext) -> None:
    zones, kinds = battle.zones, context.catalog.zone_columns
    if not zones:
        return
    zones.remove(find_rows(zones.expiry_tick <= battle.tick))
    rows = find_rows(zones.due_tick <= battle.tick)
    zones.due_tick[rows] += kinds.interval_ticks.take(zones.kind.take(rows))
    if not len(rows) or not battle.enemies:
        return
    rows, weight = _limit_zone_work(battle, rows)
    x, y, radius = zones.x.take(rows), zones.y.take(rows), zones.radius.take(rows)
    zone, enemy, dx, dy = context.enemy_index.prepare_queries(radius).find_overlapping(x, y, radius)
    if len(rows := rows.take(zone)):
        # The pull decreases near the centre, so that enemies do not overshoot it.
        kind = zones.kind.take(rows)
        pull = kinds.pull_speed.take(kind) * np.minimum((abs(dx) + abs(dy)) / 60, 1)
        weight, scale = (
            weight.take(zone) / kinds.unit_weight.take(kind),
            kinds.damage_fraction.take(kind),
        )
        apply_hits(battle, context, DamageBatch(enemy, zones.spec.take(rows), weight, (dx, dy), -pull, scale))


def _limit_zone_work(battle: Battle, rows: Rows) -> tuple[Rows, Array]:
    """Return the zone `rows` and their weights. Above the work limit they merge, for this tick only."""
    zones = battle.zones
    x, y, weight = zones.x.take(rows), zones.y.take(rows), zones.weight.take(rows)
    if (
        work := estimate_excess_circle_work(battle, x, y, zones.radius.take(rows), CONTACT_WORK + HIT_WORK)
    ) is None:
        return rows, weight
    keys = battle.specs.canonical_row.take(zones.spec.take(rows))
    groups = group_sources(battle, keys, x, y, weight, work)
    return rows.take(groups.representatives), groups.sum_weights(weight)
