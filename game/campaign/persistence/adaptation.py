"""Adapts a battle to different content after an update, a change of mods or a hot reload."""

from copy import deepcopy
from dataclasses import replace

from game.campaign.loadout_sync import sync_loadout
from game.campaign.notices import Notice
from game.campaign.persistence.id_tables import IdTables, remap_battle
from game.campaign.persistence.repair import repair_run
from game.campaign.persistence.validation import check_battle, run_smoke_test
from game.campaign.progression import build_loadout
from game.campaign.state import BATTLE_PHASES, Run
from game.campaign.wave_loop import start_wave
from game.campaign.waves.setup import prepare_battle
from game.content.catalog import Catalog
from game.sim.hero.timed_effects import refresh_stats
from game.sim.shots.launching import compact_specs
from game.sim.state.battle import Battle, create_wand, get_arena


class BattleMismatchError(Exception):
    """The battle cannot continue under this content."""


def adapt_run(run: Run, stored_tables: IdTables | None, catalog: Catalog) -> list[Notice]:
    """Adapt `run` to `catalog` in place. A battle that cannot continue is restarted, with a notice."""
    notices = repair_run(run, catalog)
    try:
        _adapt_battle(run, stored_tables, catalog, has_build_changed=bool(notices))
    except BattleMismatchError:
        notices += restart_battle(run, catalog)
    return notices


def _adapt_battle(
    run: Run, stored_tables: IdTables | None, catalog: Catalog, has_build_changed: bool
) -> None:
    """Continue the battle of a repaired run at its tick. `stored_tables` is None if they are unknown."""
    if (battle := run.battle) is None:
        return
    if stored_tables is None:
        raise BattleMismatchError("the id tables are unknown")
    try:
        if not set(stored_tables["cards"]) <= catalog.cards.indices.keys():
            # A volley that is no longer in flight must not make its missing card restart the wave.
            compact_specs(battle)
        remap_battle(battle, stored_tables, catalog)
        _drop_stale_state(battle, catalog)
        _adopt_enlarged_arena(battle, catalog)
        if has_build_changed or not _matches_loadout(battle, run, catalog):
            sync_loadout(run, catalog, battle)
        _reset_recompiled_wands(battle, catalog)
        refresh_stats(battle.player, catalog)
        check_battle(battle, catalog)
        run_smoke_test(run, catalog)
    except Exception as error:
        # Stored state can raise any exception in the rules, and every case is handled by a restart.
        raise BattleMismatchError(str(error)) from error


def restart_battle(run: Run, catalog: Catalog) -> list[Notice]:
    """Replace a battle that cannot continue. `Run.collected_rewards` prevents duplicate rewards."""
    if run.phase in BATTLE_PHASES:
        start_wave(run, catalog)
        return [build_restart_notice(run)]
    if run.phase == "died" and run.battle:
        build_death_scene(run, catalog, (run.battle.player.hero.x, run.battle.player.hero.y))
    else:
        run.battle = None
    return []


def build_restart_notice(run: Run) -> Notice:
    return Notice("NOTICE_WAVE_RESTARTED", {"wave": str(run.wave)})


def build_death_scene(run: Run, catalog: Catalog, position: tuple[float, float] | None) -> None:
    """Create an empty battle with the hero dead at `position`, where a retry spawns the shade."""
    run.battle = battle = prepare_battle(replace(run, drop_rng=deepcopy(run.drop_rng)), catalog)
    battle.spawn_schedule.clear()
    battle.player.hero.health = 0
    if position:
        battle.player.hero.x = min(max(position[0], 0.0), battle.width)
        battle.player.hero.y = min(max(position[1], 0.0), battle.height)


def _drop_stale_state(battle: Battle, catalog: Catalog) -> None:
    """Remove short-lived state whose record is gone or has changed shape."""
    hero = battle.player.hero
    if (clip_playback := hero.clip_playback) and (
        clip_playback.clip not in catalog.clips.indices
        or clip_playback.age_ticks >= len(catalog.clips[clip_playback.clip].events_by_tick)
    ):
        hero.clip_playback = None
    hero.effects = [effect for effect in hero.effects if effect.effect in catalog.timed_effects.indices]
    hero.used_charges = {
        name: value for name, value in hero.used_charges.items() if name in catalog.abilities.indices
    }
    hero.cooldown_end_ticks = {
        name: tick for name, tick in hero.cooldown_end_ticks.items() if name in catalog.abilities.indices
    }


def _adopt_enlarged_arena(battle: Battle, catalog: Catalog) -> None:
    """Extend the battle to its arena's size. Every position stays valid unless the arena has shrunk."""
    if arena := get_arena(battle, catalog):
        width, height = map(float, arena.size)
        if width >= battle.width and height >= battle.height:
            battle.width, battle.height = width, height


def _matches_loadout(battle: Battle, run: Run, catalog: Catalog) -> bool:
    loadout = build_loadout(run, catalog)
    reactions = [
        (reaction_state.reaction, reaction_state.sprite) for reaction_state in battle.player.reaction_states
    ]
    return (
        tuple(wand.deck for wand in battle.player.wands) == loadout.decks
        and battle.player.enchants == loadout.enchants
        and battle.player.immune_tags == loadout.immune_tags
        and battle.player.hero.ability_grants == loadout.ability_grants
        and all(entry in reactions for entry in loadout.reactions)
    )


def _reset_recompiled_wands(battle: Battle, catalog: Catalog) -> None:
    """Recreate each wand whose timer count differs from the routine count of its recompiled deck."""
    for index, wand in enumerate(battle.player.wands):
        if len(wand.timers) != len((recompiled_wand := create_wand(catalog, wand.deck)).timers):
            battle.player.wands[index] = recompiled_wand
