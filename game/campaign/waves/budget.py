"""Distributes a wave's gold, XP and item drops among its horde and its scheduled spawns."""

from math import fsum

import numpy as np

from game.campaign.progression import compute_required_xp
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.enemies import LootTable
from game.content.records.record import RARITIES
from game.content.records.waves import Wave
from game.core.arrays import F64, I32
from game.core.random import RandomStream
from game.sim.state.battle import Battle
from game.sim.state.pools import Loot

MAX_BUDGET = 10**9
"""Keeps the value of a pickup within int32."""


def compute_gold_budget(catalog: Catalog, wave: int, multiplier: float = 1) -> int:
    return min(round(catalog.rules.waves.gold.evaluate_at(wave) * multiplier), MAX_BUDGET)


def compute_xp_budget(catalog: Catalog, wave: int) -> int:
    return min(round(compute_required_xp(catalog, wave) * catalog.rules.waves.xp_levels), MAX_BUDGET)


def distribute_budget(budget: int, weights: F64, rng: RandomStream) -> I32:
    """Return integers that sum to `budget`, each within 1 of its proportion of `weights`."""
    cumulative_weights = weights.cumsum()
    if not weights.any():
        return np.zeros(len(weights), np.int32)
    cumulative_amounts = np.floor(
        cumulative_weights / cumulative_weights[-1] * budget + rng.next_float() * 0.999
    )
    return np.diff(cumulative_amounts, prepend=0).astype(np.int32)


def distribute_loot(run: Run, catalog: Catalog, battle: Battle, wave: Wave) -> None:
    """Assign loot to the horde and the scheduled spawns, excluding rewards collected in earlier attempts."""
    schedule, rng, rules = battle.spawn_schedule, run.drop_rng, catalog.rules.waves
    tables = [catalog.get_loot_table(enemy) for enemy in catalog.enemies]
    gold_weights, xp_weights, card_weights = np.array(
        [(table.gold, table.xp, table.card) for table in tables]
    ).T[:, schedule.kind]
    gold_budget = compute_gold_budget(catalog, run.wave, battle.player.stats["gold_gain"])
    gold = max(gold_budget - run.collected_rewards.gold, 0)
    xp = max(compute_xp_budget(catalog, run.wave) - run.collected_rewards.xp, 0)
    horde_share = 0.0
    if wave.horde and (state := battle.horde):
        horde_share = catalog.rules.horde.budget_share if schedule else 1
        max_gold = min(round(gold_budget * (1 + catalog.rules.horde.kill_bonus)), MAX_BUDGET)
        state.max_bonus_gold = max(max_gold - run.collected_rewards.gold, 0) - gold
        state.gold, state.xp = round(gold * horde_share), round(xp * horde_share)
        state.enemy_wave_fraction = horde_share / max(wave.horde.compute_spawn_capacity(wave.duration_sec), 1)
        gold, xp = gold - state.gold, xp - state.xp
    schedule.gold = distribute_budget(gold, gold_weights, rng)
    schedule.xp = distribute_budget(xp, xp_weights, rng)
    schedule.wave_fraction = xp_weights / (fsum(xp_weights) or 1) * (1 - horde_share)
    _distribute_item_drops(catalog, battle, tables, int(rules.prizes.evaluate_at(run.wave)), rng)
    if rng.next_float() < rules.card_chance * (1 + battle.player.stats["luck"] / 100) and card_weights.any():
        (row,) = rng.sample_weighted(card_weights)
        schedule.prize[row] = Loot.NONE if run.collected_rewards.has_card else Loot.CARD
        battle.max_card_rarity = RARITIES[tables[schedule.kind[row]].rarity_max - 1]


def _distribute_item_drops(
    catalog: Catalog, battle: Battle, tables: list[LootTable], count: int, rng: RandomStream
) -> None:
    rich_loot_multiplier = battle.player.stats["rich_loot"]
    weights = [
        [entry.weight * (rich_loot_multiplier if entry.richer_when_hard else 1) for entry in table.entries]
        for table in tables
    ]
    spawn_weights = np.array([fsum(entry_weights) for entry_weights in weights]).take(
        battle.spawn_schedule.kind
    )
    for row in (
        rng.sample_weighted(spawn_weights, min(count, len(spawn_weights))) if spawn_weights.any() else ()
    ):
        kind = battle.spawn_schedule.kind[row]
        item = tables[kind].entries[rng.sample_weighted(weights[kind])[0]].item
        battle.spawn_schedule.prize[row] = (
            Loot.HEART if item == "heart" else Loot.CONSUMABLE + catalog.consumables.index(item)
        )
