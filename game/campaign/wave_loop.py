"""A run's battle, from the wave's intro to its result."""

import numpy as np

from game.campaign.progression import add_xp, sample_items
from game.campaign.shop.inventory import add_card
from game.campaign.shop.shop import compute_sale_price, list_offerable_cards
from game.campaign.state import CardPickup, Phase, Run
from game.campaign.waves.director import refill_horde
from game.campaign.waves.horde_loot import drop_kill_loot, drop_victory_loot, settle_horde_loot
from game.campaign.waves.objectives import get_objective
from game.campaign.waves.retry import record_difficulty
from game.campaign.waves.scheduler import SpawnScheduler
from game.campaign.waves.setup import get_current_wave, prepare_battle
from game.content.catalog import Catalog
from game.content.records.record import MAX_WAVE_NUMBER, RARITIES
from game.core.arrays import find_rows
from game.core.clock import seconds_to_ticks
from game.sim.enemies.deaths import despawn_enemies, despawn_enemies_within, remove_dead_enemies
from game.sim.hero.pickups import attract_pickups, collect_pickups, use_consumable
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.sim.state.pools import Loot
from game.sim.state.tick_context import TickContext, TickInput
from game.sim.tick import SYSTEMS, run_tick
from game.wands.deck import CardInstance, create_card

TRACKED_ACTIONS = "parry", "perfect_parry", "dodge", "prop"
RIPPLE_RADIUS = 1200
"""The radius that the ripple reaches after `ripple_sec`, in pixels."""
VICTORY_CHECK_INDEX = SYSTEMS.index(remove_dead_enemies) + 1
"""Index in `SYSTEMS` of the victory check: after dead enemies are removed, before hostile shots hit."""


def start_wave(run: Run, catalog: Catalog) -> None:
    run.battle, run.card_pickup = prepare_battle(run, catalog), None
    record_difficulty(run, catalog)
    _enter_phase(run, "intro")


def advance_battle(run: Run, catalog: Catalog, battle: Battle, tick_input: TickInput) -> Events:
    """Advance `battle` by one tick. After the last "result" tick, the phase is "upgrade" or "cleared"."""

    def check_victory(_battle: Battle, context: TickContext) -> None:
        _check_victory(run, battle, context)

    def update_wave_phase(_battle: Battle, context: TickContext) -> None:
        _update_wave_phase(run, battle, context)

    if tick_input.uses_consumable and run.consumable and run.phase == "wave":
        use_consumable(battle.player, catalog.consumables[run.consumable])
        run.consumable = None
    run.phase_ticks += 1
    systems = (
        *SYSTEMS[:VICTORY_CHECK_INDEX],
        check_victory,
        *SYSTEMS[VICTORY_CHECK_INDEX:],
        update_wave_phase,
    )
    events = run_tick(battle, catalog, tick_input, systems, is_won=run.phase == "result")
    run.active_wand = battle.player.active_wand
    _update_statistics(run, catalog, battle, events)
    for loot, value, _ in events.pickups:
        _credit_loot(run, catalog, battle, loot, value)
    return events


def compute_remaining_ticks(run: Run, catalog: Catalog) -> int:
    duration_ticks = seconds_to_ticks(get_current_wave(run, catalog).duration_sec)
    if run.phase == "intro":
        return duration_ticks
    return max(duration_ticks - run.phase_ticks, 0) if run.phase == "wave" else 0


def _enter_phase(run: Run, phase: Phase) -> None:
    run.phase, run.phase_ticks = phase, 0


def _check_victory(run: Run, battle: Battle, context: TickContext) -> None:
    if run.phase != "wave" or battle.player.hero.health <= 0:
        return
    wave = get_current_wave(run, context.catalog)
    objective = get_objective(wave)
    drop_kill_loot(battle, context, wave, run.phase_ticks)
    if objective.is_complete(battle, context.catalog, wave, run.phase_ticks):
        objective.drop_rewards(battle, context)
        settle_horde_loot(battle, wave, run.phase_ticks)
        _enter_phase(run, "result")
        _advance_ripple(battle, context, run.phase_ticks)
        context.is_won = True


def _advance_ripple(battle: Battle, context: TickContext, elapsed_ticks: int) -> None:
    """Despawn the survivors within the ripple, `elapsed_ticks` after the victory, and attract loot."""
    rules = context.catalog.rules.waves
    ripple_ticks = seconds_to_ticks(min(rules.ripple_sec, rules.result_sec))
    if elapsed_ticks < ripple_ticks:
        despawn_enemies_within(battle, context.events, RIPPLE_RADIUS * elapsed_ticks / ripple_ticks)
    else:
        despawn_enemies(battle, context.events)
    drop_victory_loot(battle, context)
    attract_pickups(battle, np.arange(len(battle.pickups)))


def _update_wave_phase(run: Run, battle: Battle, context: TickContext) -> None:
    catalog = context.catalog
    wave, rules = get_current_wave(run, catalog), catalog.rules.waves
    if run.phase == "result":
        if run.phase_ticks and (battle.enemies or (battle.horde and battle.horde.paid_fraction < 1)):
            _advance_ripple(battle, context, run.phase_ticks)
        # At least one tick ends in this phase, even if `result_sec` is 0.
        if run.phase_ticks >= max(seconds_to_ticks(rules.result_sec), 1):
            collect_pickups(battle, battle.player, context, np.arange(len(battle.pickups)))
            _enter_phase(run, "cleared" if run.wave in (len(catalog.waves), MAX_WAVE_NUMBER) else "upgrade")
    elif battle.player.hero.health <= 0:
        _enter_phase(run, "died")
    elif run.phase == "intro":
        refill_horde(battle, catalog, wave, 0)
        if run.phase_ticks >= seconds_to_ticks(rules.intro_sec):
            _enter_phase(run, "wave")
    else:
        objective = get_objective(wave)
        SpawnScheduler(battle, catalog, wave).update(repeats_spawn_groups=objective.repeats_spawn_groups)
        refill_horde(battle, catalog, wave, run.phase_ticks)
        objective.update(battle, catalog, wave, run.phase_ticks)


def _update_statistics(run: Run, catalog: Catalog, battle: Battle, events: Events) -> None:
    statistics = run.statistics
    statistics.elapsed_ticks += 1
    for deaths in events.deaths:
        statistics.kill_count += len(deaths.kind)
    if damage_events := events.list_damage_events():
        damage_totals = np.bincount(
            np.concatenate([hits.card for hits in damage_events]),
            np.concatenate([hits.damage for hits in damage_events]),
        )
        for card in find_rows(damage_totals).tolist():
            name, damage = catalog.cards.records[card].id, damage_totals.item(card)
            statistics.damage_by_card[name] = statistics.damage_by_card.get(name, 0.0) + damage
            statistics.damage += damage
    for cue in events.cues:
        if cue.name in TRACKED_ACTIONS:
            statistics.action_counts[cue.name] = statistics.action_counts.get(cue.name, 0) + 1
    statistics.peak_enemy_count = max(statistics.peak_enemy_count, len(battle.enemies))


def _credit_loot(run: Run, catalog: Catalog, battle: Battle, loot: int, value: int) -> None:
    if loot == Loot.GOLD:
        run.gold += value
        run.statistics.gold += value
        run.collected_rewards.gold += value
    elif loot == Loot.SHADE:
        run.gold, run.shade = run.gold + value, None
    elif loot == Loot.XP:
        add_xp(run, catalog, value)
        run.collected_rewards.xp += value
    elif loot == Loot.CARD:
        run.collected_rewards.has_card = True
        rarities = RARITIES[: RARITIES.index(battle.max_card_rarity) + 1]
        cards = [card for card in list_offerable_cards(run, catalog) if card.rarity in rarities]
        for card in sample_items(run, catalog, run.drop_rng, cards, 1):
            run.card_pickup = CardPickup(
                card.id, run.statistics.elapsed_ticks, was_sold=None not in run.backpack
            )
            if run.card_pickup.was_sold:
                run.gold += compute_sale_price(run, catalog, CardInstance(card.id))
            else:
                add_card(run, catalog, create_card(catalog, card.id))
