"""Advances a battle by one tick, which is 1/60 s."""

from collections.abc import Sequence

from game.content.catalog import Catalog
from game.core.timing import record_calls
from game.sim.background import start_background_tasks
from game.sim.combat.catalysts import update_catalysts
from game.sim.combat.statuses import update_statuses
from game.sim.enemies.attack_cycle import update_attacks
from game.sim.enemies.attack_effects import list_behaviour_systems
from game.sim.enemies.bosses import update_bosses_and_elites
from game.sim.enemies.deaths import remove_dead_enemies
from game.sim.enemies.movement import move_enemies
from game.sim.enemies.separation import separate_enemies
from game.sim.enemies.spawning import spawn_pending_enemies, update_spawn_schedule
from game.sim.hero.abilities import recharge_abilities
from game.sim.hero.actions import update_hero_actions
from game.sim.hero.defence import apply_contact_damage
from game.sim.hero.melee import update_melee
from game.sim.hero.motion import move_hero
from game.sim.hero.pickups import update_pickups
from game.sim.hero.reactions import update_reactions
from game.sim.hero.timed_effects import update_timed_effects
from game.sim.hero.vitals import regenerate_hero
from game.sim.shots.collisions import collide_shots
from game.sim.shots.expiry import expire_shots
from game.sim.shots.firing import fire_wands
from game.sim.shots.homing import update_homing
from game.sim.shots.launching import compact_shot_tables
from game.sim.shots.minions import update_minions
from game.sim.shots.movement import move_shots
from game.sim.shots.zones import update_zones
from game.sim.state.battle import Battle, get_arena
from game.sim.state.enemy_index import EnemySpatialIndex
from game.sim.state.events import Events
from game.sim.state.systems import System
from game.sim.state.tick_context import TickContext, TickInput

SYSTEMS: tuple[System, ...] = (
    update_timed_effects,
    recharge_abilities,
    update_hero_actions,
    move_hero,
    update_spawn_schedule,
    spawn_pending_enemies,
    move_enemies,
    update_attacks,
    # From here until `remove_dead_enemies`, enemy rows and positions are stable, so `context.enemy_index` is
    # valid.
    update_melee,
    start_background_tasks,
    update_homing,
    move_shots,
    collide_shots,
    expire_shots,
    update_zones,
    separate_enemies,
    update_catalysts,
    update_statuses,
    update_bosses_and_elites,
    remove_dead_enemies,
    apply_contact_damage,
    *list_behaviour_systems(),
    update_pickups,
    regenerate_hero,
    update_reactions,
    fire_wands,
    update_minions,
    compact_shot_tables,
)


def run_tick(
    battle: Battle,
    catalog: Catalog,
    tick_input: TickInput,
    systems: Sequence[System] = SYSTEMS,
    is_won: bool = False,
) -> Events:
    """Advance `battle` by one tick and return its events.

    A wave or a scene passes `systems` as `SYSTEMS` plus its own systems. See `TickContext` for `is_won`.
    """
    battle.tick += 1
    context = TickContext(
        catalog, tick_input, get_arena(battle, catalog), EnemySpatialIndex(battle.enemies), is_won=is_won
    )
    record_calls(context.events.timings, systems, battle, context)
    return context.events
