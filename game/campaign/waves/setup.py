"""Builds a wave's battle: its arena, enemy scaling and spawn schedule."""

from math import prod

import numpy as np

from game.campaign.progression import build_loadout, compute_hero_stats
from game.campaign.state import Run
from game.campaign.waves.budget import distribute_loot
from game.campaign.waves.endless import generate_endless_wave
from game.campaign.waves.scheduler import SpawnScheduler
from game.content.catalog import Catalog
from game.content.records.arenas import Region
from game.content.records.record import MAX_WAVE_NUMBER
from game.content.records.stats import StatChange
from game.content.records.waves import Wave
from game.core.clock import DISTANT_PAST_TICK, NEVER_TICK
from game.core.errors import UserError
from game.core.random import RandomStream
from game.core.vectors import angle_to_direction
from game.sim.queries.terrain import find_open_positions
from game.sim.state.battle import Battle, create_battle, get_arena
from game.sim.state.pools import Loot

WAVES_PER_ENDLESS_REGION = 2
MAX_GROWTH_MULTIPLIER = 1e9
PROP_DISTANCE_RANGE = 260, 760


def check_wave(wave: int) -> None:
    if not 1 <= wave <= MAX_WAVE_NUMBER:
        raise UserError(f"there is no wave {wave}: they go from 1 to {MAX_WAVE_NUMBER}")


def is_endless(run: Run, catalog: Catalog) -> bool:
    return run.wave > len(catalog.waves)


def get_current_wave(run: Run, catalog: Catalog) -> Wave:
    return (
        generate_endless_wave(catalog, run.seed, run.wave)
        if is_endless(run, catalog)
        else catalog.waves[run.wave - 1]
    )


def get_region(catalog: Catalog, wave: int) -> Region:
    """Return the region of `wave`. Endless waves cycle through all regions."""
    regions = sorted(catalog.regions, key=lambda region: region.from_wave)
    if (depth := wave - len(catalog.waves)) > 0:
        return regions[(depth - 1) // WAVES_PER_ENDLESS_REGION % len(regions)]
    return next((region for region in reversed(regions) if region.from_wave <= wave), regions[0])


def compute_health_multiplier(catalog: Catalog, wave: int, growth: float = 1) -> float:
    """Return the enemy health multiplier of `wave`. `growth` is the stat `enemy_growth`."""
    multiplier = catalog.rules.waves.enemy_health.evaluate_at(wave) * _get_wave_multipliers(catalog, wave)[0]
    return min(multiplier * _compute_compound_growth(catalog, wave, growth), MAX_GROWTH_MULTIPLIER)


def compute_damage_multiplier(catalog: Catalog, wave: int) -> float:
    return catalog.rules.waves.enemy_damage.evaluate_at(wave) * _get_wave_multipliers(catalog, wave)[1]


def _get_wave_multipliers(catalog: Catalog, wave: int) -> tuple[float, float]:
    """Return the `enemy_health` and `enemy_damage` of `wave`. Endless takes those of the last horde."""
    record = (
        catalog.waves[wave - 1]
        if wave <= len(catalog.waves)
        else next((record for record in reversed(catalog.waves) if record.horde), None)
    )
    return (record.enemy_health, record.enemy_damage) if record else (1, 1)


def _compute_melee_multiplier(catalog: Catalog, wave: int, growth: float) -> float:
    rules = catalog.rules.waves
    multiplier = rules.melee_damage.evaluate_at(wave)
    if rules.melee_growth:
        multiplier *= _compute_compound_growth(catalog, wave, growth * rules.melee_growth)
    return min(multiplier, MAX_GROWTH_MULTIPLIER)


def _compute_compound_growth(catalog: Catalog, wave: int, growth: float) -> float:
    rules, campaign_wave_count = catalog.rules, len(catalog.waves)
    late_multipliers = [
        1 + growth * rules.waves.late_growth.evaluate_at(wave_index + 1)
        for wave_index in range(min(wave, campaign_wave_count))
    ]
    return min(
        prod(late_multipliers + [rules.endless.health_growth] * (wave - campaign_wave_count)),
        MAX_GROWTH_MULTIPLIER,
    )


def prepare_battle(run: Run, catalog: Catalog) -> Battle:
    rules, wave, loadout = catalog.rules.waves, get_current_wave(run, catalog), build_loadout(run, catalog)
    growth_rate = compute_hero_stats(run, catalog)["enemy_growth"]
    growth_changes = (
        StatChange(stat="enemy_health", multiply=compute_health_multiplier(catalog, run.wave, growth_rate)),
        StatChange(stat="enemy_damage", multiply=compute_damage_multiplier(catalog, run.wave)),
        StatChange(stat="enemy_armour", multiply=rules.enemy_armour.evaluate_at(run.wave)),
        StatChange(stat="melee_damage", multiply=_compute_melee_multiplier(catalog, run.wave, growth_rate)),
    )
    moves = tuple(move.id for move in catalog.moves if move.from_wave <= run.wave)
    battle = create_battle(
        catalog,
        RandomStream(run.seed, "battle", run.wave),
        loadout._replace(stat_changes=loadout.stat_changes + growth_changes, moves=moves),
        catalog.arenas[wave.arena or get_region(catalog, run.wave).arena],
    )
    battle.player.active_wand = battle.player.hero.form = run.active_wand
    if is_endless(run, catalog):
        endless = catalog.rules.endless
        battle.max_shots, battle.max_enemies = endless.shot_ceiling, endless.enemy_ceiling
    SpawnScheduler(battle, catalog, wave).schedule_initial_spawns()
    distribute_loot(run, catalog, battle, wave)
    _spawn_props(battle, catalog, run.wave)
    if shade := run.shade:
        battle.pickups.add(1, loot=Loot.SHADE, value=shade.gold, x=shade.x, y=shade.y, expiry_tick=NEVER_TICK)
    return battle


def _spawn_props(battle: Battle, catalog: Catalog, wave: int) -> None:
    if not (kinds := [kind for kind, prop in enumerate(catalog.props) if prop.from_wave <= wave]):
        return
    count, rng = catalog.rules.moves.props_per_wave, battle.rng
    dx, dy = angle_to_direction(rng.sample_angles(1) + np.arange(count) * (2 * np.pi / max(count, 1)))
    distance = rng.sample_uniform(count, *PROP_DISTANCE_RANGE)
    x, y = find_open_positions(
        battle,
        get_arena(battle, catalog),
        battle.player.hero.x + dx * distance,
        battle.player.hero.y + dy * distance,
    )
    battle.props.add(
        count,
        kind=np.take(kinds, rng.sample_weighted([1] * len(kinds), count)),
        x=x,
        y=y,
        last_hit_tick=DISTANT_PAST_TICK,
    )
