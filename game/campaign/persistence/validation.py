"""Validates a run loaded from a file, so that corrupt data is rejected before it can crash the rules."""

from collections.abc import Iterable
from copy import copy
from dataclasses import astuple, fields, is_dataclass, replace
from typing import Any

import numpy as np

from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.commands import PickUpgrade, StartWave
from game.campaign.game import Game
from game.campaign.persistence.id_tables import iterate_pools
from game.campaign.persistence.snapshot import decode_run, encode_state
from game.campaign.shop.shop import get_shop_item
from game.campaign.shop.undo import copy_for_preview, undo_last_edit
from game.campaign.state import BACKPACK_SLOTS, BATTLE_PHASES, MAX_WANDS, Run
from game.campaign.waves.setup import check_wave
from game.content.catalog import Catalog
from game.content.records.record import Table
from game.content.records.stats import STATS
from game.core.pool import Pool
from game.core.schema import get_stored_fields
from game.sim.shots.movement import get_shot_age
from game.sim.state.battle import MAX_SPEED_MULTIPLIER, Battle, create_wand
from game.sim.state.hero import MAX_COMBO_COUNT, Hero
from game.sim.state.pools import LENGTH_COLUMN, SPEC_ROW
from game.sim.state.tick_context import TickInput
from game.wands.deck import EMPTY_SLOT_TOKEN, Deck, create_standalone_deck, parse_card, parse_deck

SMOKE_TEST_TICKS = 3
MAX_MAGNITUDE = 1e100
MAX_DISTANCE_PX = 1e6
"""Limits coordinates, because the size of a spatial grid grows with the extent of its contents."""
MAX_TICK = 2**30


def require_in_range(condition: object, value_name: str) -> None:
    if not condition:
        raise ValueError(f"{value_name} is out of range")


def check_numbers(value: Any, max_magnitude: float, name: str) -> None:
    """Raise `ValueError` if any number nested in `value` exceeds `max_magnitude`."""
    if isinstance(value, int | float):
        require_in_range(abs(value) <= max_magnitude, name)
    elif is_dataclass(value):
        for field in fields(value):
            check_numbers(getattr(value, field.name), max_magnitude, field.name)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            check_numbers(item, max_magnitude, name)


def check_run(run: Run, catalog: Catalog) -> None:
    check_numbers(run, MAX_MAGNITUDE, "run")
    check_wave(run.wave)
    for name in (
        "gold",
        "xp",
        "level",
        "phase_ticks",
        "reroll_count",
        "pending_upgrade_count",
        "retry_count",
    ):
        require_in_range(0 <= getattr(run, name) < 2**53, name)
    require_in_range(0 <= run.active_wand < MAX_WANDS, "active_wand")
    require_in_range(run.battle or run.phase not in BATTLE_PHASES, "phase")
    require_in_range(run.upgrade_choices or run.phase != "upgrade", "upgrade_choices")
    _check_names(catalog.difficulties, (run.difficulty, run.lowest_difficulty))
    _check_names(catalog.upgrades, run.upgrade_choices)
    _check_names(catalog.recipes, run.recipes)
    _check_names(catalog.cards, [run.card_pickup.id] if run.card_pickup else [])
    _check_inventory(run, catalog)
    undone_run = replace(copy_for_preview(run), history=list(run.history))
    while undone_run.history:
        undo_last_edit(undone_run)
        _check_inventory(undone_run, catalog)
    if run.battle:
        check_battle(run.battle, catalog)


def run_smoke_test(run: Run, catalog: Catalog) -> None:
    """Simulate `SMOKE_TEST_TICKS` steps on a copy of `run` to catch errors that range checks miss."""
    game = Game(catalog, decode_run(encode_state(run)))
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        for _ in range(SMOKE_TEST_TICKS):
            if not game.is_over:
                phase_command = PickUpgrade(0) if game.run.phase == "upgrade" else StartWave()
                game.apply(TickInput() if game.run.phase in BATTLE_PHASES else phase_command)


def _check_names(table: Table[Any], names: Iterable[str]) -> None:
    for name in names:
        table.index(name)


def _check_inventory(run: Run, catalog: Catalog) -> None:
    require_in_range(1 <= len(run.decks) <= MAX_WANDS, "the number of wands")
    fit_build(catalog, extract_build(run))
    for deck in run.decks:
        _check_deck(deck, catalog)
    require_in_range(len(run.backpack) == BACKPACK_SLOTS, "the backpack's size")
    require_in_range(
        all(parse_card(catalog, str(card)) == card for card in run.backpack if card), "the backpack"
    )
    for offer in filter(None, run.offers):
        get_shop_item(catalog, offer)


def _check_deck(deck: Deck, catalog: Catalog) -> None:
    require_in_range(
        parse_deck(catalog, deck.core, [str(card or EMPTY_SLOT_TOKEN) for card in deck.slots]) == deck,
        "a deck",
    )


def check_battle(battle: Battle, catalog: Catalog) -> None:
    require_in_range(0 <= battle.tick < MAX_TICK, "the tick")
    require_in_range(
        1 <= min(battle.width, battle.height) <= max(battle.width, battle.height) < MAX_DISTANCE_PX,
        "the arena",
    )
    if battle.arena:
        require_in_range(catalog.arenas[battle.arena].size == (battle.width, battle.height), "the arena")
    if horde := battle.horde:
        require_in_range(all(0 <= value < 2**31 for value in astuple(horde)), "the horde")
        require_in_range(horde.speed_multiplier <= MAX_SPEED_MULTIPLIER, "the horde")
        require_in_range(max(horde.paid_fraction, horde.enemy_wave_fraction) <= 1, "the horde")
    _check_hero(battle.player.hero, catalog)
    for stat in STATS:
        require_in_range(
            catalog.stats[stat].min <= battle.player.stats.get(stat, np.nan) <= catalog.stats[stat].max, stat
        )
    require_in_range(
        len(battle.player.wands) <= MAX_WANDS and 0 <= battle.player.active_wand < MAX_WANDS,
        "the number of wands",
    )
    for wand in battle.player.wands:
        _check_deck(wand.deck, catalog)
        require_in_range(len(wand.timers) == len(create_wand(catalog, wand.deck).timers), "a wand's timers")
        require_in_range(0 <= wand.spent_energy <= 1e12, "a wand's energy")
    _check_names(catalog.cards, battle.player.enchants)
    for reaction_state in battle.player.reaction_states:
        create_standalone_deck(catalog, reaction_state.reaction.cast)
    for name, pool in iterate_pools(battle):
        _check_pool(name, pool, len(battle.specs))
    require_in_range(
        battle.enemies.status_expiry_tick.shape[1] == len(catalog.statuses), "the number of statuses"
    )
    require_in_range((get_shot_age(battle, np.arange(len(battle.shots))) >= 0).all(), "a shot's age")


def _check_hero(hero: Hero, catalog: Catalog) -> None:
    check_numbers(hero, 2**32, "hero")
    require_in_range(0 <= hero.form < len(hero.weapons) == len(catalog.forms), "the hero's form")
    require_in_range(0 <= hero.streak_count <= MAX_COMBO_COUNT, "the hero's combo")
    _check_names(catalog.weapons, hero.weapons)
    _check_names(catalog.abilities, (*hero.used_charges, *hero.cooldown_end_ticks))
    _check_names(catalog.abilities, (grant.ability for grant in hero.ability_grants))
    _check_names(catalog.timed_effects, (active_effect.effect for active_effect in hero.effects))
    _check_names(catalog.clips, [hero.clip_playback.clip] if hero.clip_playback else [])


def _check_pool(pool_name: str, pool: Pool, spec_count: int) -> None:
    """Check the value ranges of `pool`. Content indices are checked by `remap_battle`."""
    require_in_range(len(copy(pool).allocate_ids(1)) == 1, f"the next id of {pool_name}")
    for field in get_stored_fields(type(pool)):
        if (column := getattr(pool, field.name)).size:
            bound = MAX_DISTANCE_PX if LENGTH_COLUMN in field.markers else MAX_MAGNITUDE
            minimum, maximum = (0, spec_count - 1) if SPEC_ROW in field.markers else (-bound, bound)
            require_in_range(
                minimum <= float(column.min()) <= float(column.max()) <= maximum, f"{pool_name}.{field.key}"
            )
