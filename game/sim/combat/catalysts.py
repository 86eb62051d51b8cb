"""Status upgrades, and catalyst reactions between two statuses. A chain advances one step per tick."""

import numpy as np

from game.content.records.record import DAMAGE_TYPES
from game.content.records.statuses import Catalyst, Status
from game.core.arrays import Rows, find_rows
from game.sim.combat.health import apply_damage, get_resistance_factor
from game.sim.combat.reaction_range import find_reaction_pairs
from game.sim.combat.statuses import apply_status, remove_status
from game.sim.state.battle import Battle
from game.sim.state.events import CatalystEvents, EnemyLinks, StatusDamageEvents
from game.sim.state.tick_context import TickContext


def update_catalysts(battle: Battle, context: TickContext) -> None:
    enemies, statuses = battle.enemies, context.catalog.statuses
    if not len(changed_rows := find_rows(enemies.has_new_status)):
        return
    enemies.has_new_status[changed_rows] = False
    status_mask = enemies.status_mask[changed_rows]
    present_mask = int(np.bitwise_or.reduce(status_mask))
    for catalyst in context.catalog.catalysts:
        pair_mask = 1 << statuses.indices[catalyst.consumes] | 1 << statuses.indices[catalyst.with_status]
        # An enemy needs both statuses at the start of the tick, and no earlier catalyst may have consumed
        # either.
        if present_mask & pair_mask == pair_mask and len(
            rows := changed_rows[status_mask & enemies.status_mask[changed_rows] & pair_mask == pair_mask]
        ):
            _trigger_catalyst(battle, context, catalyst, rows)
    for kind, status in enumerate(statuses):
        if status.becomes and present_mask >> kind & 1:
            _upgrade_status(battle, context, kind, status, changed_rows)


def _upgrade_status(battle: Battle, context: TickContext, kind: int, status: Status, rows: Rows) -> None:
    enemies, catalog = battle.enemies, context.catalog
    if not len(rows := rows[enemies.status_stacks[:, kind][rows] >= status.max_stacks]):
        return
    upgraded_kind = catalog.statuses.index(status.becomes or status.id)
    is_immune = catalog.enemy_columns.immunity_mask.take(enemies.kind[rows]) >> upgraded_kind
    if len(rows := rows.compress(enemies.status_mask[rows] >> kind & ~is_immune & 1)):
        remove_status(battle, kind, rows)
        apply_status(
            battle,
            catalog,
            upgraded_kind,
            rows,
            enemies.status_potency[:, kind][rows],
            enemies.status_card[:, kind][rows],
        )


def _trigger_catalyst(battle: Battle, context: TickContext, catalyst: Catalyst, rows: Rows) -> None:
    enemies, catalog = battle.enemies, context.catalog
    consumed_kind, partner_kind = (
        catalog.statuses.index(catalyst.consumes),
        catalog.statuses.index(catalyst.with_status),
    )
    remove_status(battle, consumed_kind, rows)
    x, y = enemies.x.take(rows), enemies.y.take(rows)

    # An enemy within range of several reactions is hit once, with the highest potency.
    potency = np.maximum(
        enemies.status_potency[:, consumed_kind][rows], enemies.status_potency[:, partner_kind][rows]
    )
    hit_rows = source_rows = rows
    if catalyst.radius:
        source_index, target_rows = find_reaction_pairs(
            battle, context.enemy_index, x, y, potency, catalyst.radius
        )
        max_potency, last_source_index = np.full(len(enemies), -1.0), np.zeros(len(enemies), np.intp)
        np.maximum.at(max_potency, target_rows, potency[source_index])
        np.maximum.at(last_source_index, target_rows, source_index)
        hit_rows = find_rows(max_potency >= 0)
        potency, source_rows = max_potency[hit_rows], rows[last_source_index[hit_rows]]
    card = enemies.status_card[:, partner_kind][source_rows]
    links = EnemyLinks.from_rows(enemies, source_rows, hit_rows)
    context.events.catalyst_reactions.append(CatalystEvents(x, y, links, catalyst.id))
    if catalyst.damage_share:
        factor = get_resistance_factor(battle, catalog, hit_rows, DAMAGE_TYPES.index(catalyst.damage_type))
        damage = apply_damage(battle, hit_rows, potency * catalyst.damage_share * factor)
        enemies.last_hit_tick[hit_rows] = battle.tick
        context.events.status_damage.append(
            StatusDamageEvents(links.enemy_id, links.x, links.y, damage, card, catalyst.with_status)
        )
    if catalyst.applies:
        apply_status(battle, catalog, catalog.statuses.index(catalyst.applies), hit_rows, potency, card)
