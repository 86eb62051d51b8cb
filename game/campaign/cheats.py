"""Executes console cheats. They are ordinary commands, so replays record them."""

import numpy as np

from game.campaign.builds.builds import apply_build
from game.campaign.builds.codes import decode_build
from game.campaign.commands import (
    AddCard,
    AddCore,
    AddDuplicate,
    ApplyBuild,
    BattleCheat,
    BuildCheat,
    Cheat,
    ClearStatuses,
    CommandRejectedError,
    EndWave,
    GoToWave,
    KillAll,
    RemoveCard,
    RemoveCore,
    SetConsumable,
    SetGodMode,
    SetGold,
    SetHealth,
    SetPerk,
    SetStat,
    SetWand,
    SpawnEnemy,
)
from game.campaign.counters import compute_unassisted_progress
from game.campaign.loadout_sync import sync_loadout
from game.campaign.persistence.repair import remove_wand_layouts
from game.campaign.shop import shop
from game.campaign.shop.inventory import (
    add_card,
    equip_core,
    get_card,
    get_slots,
    merge_card,
    record_recipes,
    set_card,
)
from game.campaign.shop.undo import capture_undo_state, push_undo_state
from game.campaign.state import MAX_WANDS, Run
from game.campaign.wave_loop import compute_remaining_ticks
from game.content.catalog import Catalog
from game.content.records.builds import MAX_COPY_COUNT
from game.content.records.record import MAX_WAVE_NUMBER
from game.content.records.waves import MAX_WAVE_SPAWNS
from game.core.clock import NEVER_TICK
from game.core.errors import UserError
from game.sim.combat.statuses import remove_all_statuses
from game.sim.enemies.deaths import despawn_enemies
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.wands.deck import create_default_deck, parse_card, parse_deck

MAX_GOLD = 10**9
MAX_SPAWN_COUNT = 10_000


def apply_cheat(run: Run, catalog: Catalog, command: Cheat) -> None:
    undo_state, unassisted_progress = capture_undo_state(run), compute_unassisted_progress(run, catalog)
    try:
        _execute_cheat(run, catalog, command)
    except UserError:
        raise CommandRejectedError("REFUSED_UNKNOWN") from None
    if run.phase == "shop" and not isinstance(command, GoToWave | ApplyBuild):
        push_undo_state(run, undo_state)
    run.unassisted_progress, run.is_assisted = unassisted_progress, True


def apply_god_mode(battle: Battle) -> None:
    """Restore the hero's health and make the hero invulnerable for the next tick."""
    battle.player.hero.health, battle.player.hero.invulnerable_end_tick = (
        battle.player.stats["max_health"],
        NEVER_TICK,
    )


def _execute_cheat(run: Run, catalog: Catalog, command: Cheat) -> None:
    match command:
        case SetGold(gold):
            _check_range(0, gold, MAX_GOLD)
            run.gold = gold
        case SetGodMode(is_enabled):
            if run.god_mode and run.battle:
                run.battle.player.hero.invulnerable_end_tick = 0
            run.god_mode = is_enabled
        case GoToWave(wave):
            _check_range(1, wave, MAX_WAVE_NUMBER)
            run.wave, run.upgrade_choices, run.shade = wave, [], None
            shop.open_shop(run, catalog)
        case _ if isinstance(command, BuildCheat):
            _apply_build_cheat(run, catalog, command)
            record_recipes(run, catalog)
            if run.battle:
                sync_loadout(run, catalog, run.battle)
        case _ if isinstance(command, BattleCheat):
            # Only the lab has a battle during the "shop" phase.
            if run.battle is None or run.phase not in ("intro", "wave", "shop"):
                raise CommandRejectedError("REFUSED_NO_BATTLE")
            _apply_battle_cheat(run, catalog, run.battle, command)


def _apply_build_cheat(run: Run, catalog: Catalog, command: BuildCheat) -> None:
    match command:
        case SetPerk(kind, name, count):
            perk_counts = run.passives if kind == "passive" else run.upgrades
            _check_range(0, count, MAX_COPY_COUNT)
            perk_counts[(catalog.passives if kind == "passive" else catalog.upgrades)[name].id] = count
            if not count:
                del perk_counts[name]
        case SetStat(stat, None):
            run.stat_overrides.pop(stat, None)
        case SetStat(stat, value) if value is not None:
            _check_range(catalog.stats[stat].min, value, catalog.stats[stat].max)
            run.stat_overrides[stat] = float(value)
        case AddCard(token, address):
            if (card := parse_card(catalog, token)) is None:
                raise CommandRejectedError
            add_card(run, catalog, card, address)
        case AddDuplicate(token, target):
            merge_card(run, catalog, parse_card(catalog, token), target)
        case RemoveCard(address):
            if get_card(run, address) is None:
                raise CommandRejectedError
            set_card(run, address, None)
        case AddCore(core, replaced_index):
            equip_core(run, catalog, create_default_deck(catalog, core), replaced_index)
        case SetWand(wand_index, core, cards):
            _check_range(0, wand_index, min(len(run.decks), MAX_WANDS - 1))
            run.decks[wand_index : wand_index + 1] = [parse_deck(catalog, core, cards)]
        case RemoveCore(wand_index) if get_slots(run, wand_index):
            if len(run.decks) == 1:
                raise CommandRejectedError("REFUSED_LAST_CORE")
            del run.decks[wand_index]
            remove_wand_layouts(run, wand_index)
            run.active_wand = min(run.active_wand - (wand_index < run.active_wand), len(run.decks) - 1)
        case SetConsumable(name):
            run.consumable = None if name is None else catalog.consumables[name].id
        case ApplyBuild(code):
            apply_build(run, catalog, decode_build(catalog, code))
            # Clear the undo history: `UndoState` restores the cards but not the hero.
            run.history = []


def _apply_battle_cheat(run: Run, catalog: Catalog, battle: Battle, command: BattleCheat) -> None:
    match command:
        case SetHealth(fraction):
            _check_range(0.01, fraction, 1)
            battle.player.hero.health = fraction * battle.player.stats["max_health"]
        case SpawnEnemy(name, count):
            _check_range(1, count, min(MAX_SPAWN_COUNT, 2 * MAX_WAVE_SPAWNS - len(battle.spawn_schedule)))
            kind = catalog.enemies.index(name)
            battle.spawn_schedule.add(
                count, kind=kind, due_tick=battle.tick, spawn_angle=battle.rng.sample_angles(count)
            )
        case KillAll():
            battle.enemies.health = np.zeros(len(battle.enemies))
        case ClearStatuses(card):
            remove_all_statuses(battle, None if card is None else catalog.cards.index(card))
        case EndWave():
            if run.phase != "wave":
                raise CommandRejectedError
            despawn_enemies(battle, Events())
            battle.horde = None
            run.phase_ticks += compute_remaining_ticks(run, catalog)


def _check_range(minimum: float, value: float, maximum: float) -> None:
    if not minimum <= value <= maximum:
        raise CommandRejectedError("REFUSED_OUT_OF_RANGE")
