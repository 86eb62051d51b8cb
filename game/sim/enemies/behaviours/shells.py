"""Shells that arc over walls, and the puddles that they leave."""

from collections.abc import Iterator

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array, Rows, expand_ranges, find_rows
from game.core.vectors import angle_to_direction
from game.sim.enemies.behaviours.hits import apply_area_attack, apply_strongest_hit, find_circles_on_target
from game.sim.enemies.behaviours.interface import Behaviour, Hazard, HazardKind, ThreatColumns
from game.sim.hero.defence import is_clear_of_ground
from game.sim.queries.targeting import get_target_player, get_target_position
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext


def _launch_shells(battle: Battle, context: TickContext, rows: Rows, attack: Array) -> None:
    enemies, attacks = battle.enemies, context.catalog.attack_columns
    target_x, target_y = get_target_position(battle)
    count = attacks.shell_count.take(attack)
    attacker_index, shell_index = expand_ranges(np.zeros_like(count), count)
    rows, attack = rows.take(attacker_index), attack.take(attacker_index)
    dx, dy = angle_to_direction(battle.rng.sample_angles(len(rows)))
    scatter = (
        attacks.shell_scatter.take(attack)
        * np.sqrt(battle.rng.sample_uniform(len(rows), 0.1))
        * (shell_index > 0)
    )
    battle.shells.add(
        len(rows),
        attack=attack,
        from_x=enemies.x.take(rows),
        from_y=enemies.y.take(rows),
        x=target_x + dx * scatter,
        y=target_y + dy * scatter,
        spawn_tick=battle.tick,
        due_tick=battle.tick + attacks.shell_ticks.take(attack),
    )


def update_shells(battle: Battle, context: TickContext) -> None:
    shells = battle.shells
    if shells and len(rows := find_rows(shells.due_tick <= battle.tick)):
        attack = shells.attack.take(rows)
        apply_area_attack(
            battle,
            context,
            attack,
            shells.x[rows],
            shells.y[rows],
            context.catalog.attack_columns.shell_radius[attack],
        )
        puddle_ticks = context.catalog.attack_columns.puddle_ticks.take(attack)
        if count := len(puddle_rows := rows.compress(puddle_ticks)):
            columns = {name: getattr(shells, name).take(puddle_rows) for name in ("attack", "x", "y")}
            battle.puddles.add(
                count,
                **columns,
                spawn_tick=battle.tick,
                expiry_tick=battle.tick + puddle_ticks.compress(puddle_ticks),
            )
        shells.remove(rows)


def update_puddles(battle: Battle, context: TickContext) -> None:
    puddles = battle.puddles
    if puddles:
        if not is_clear_of_ground(get_target_player(battle).hero, context.catalog):
            hits = find_circles_on_target(
                battle, puddles.x, puddles.y, context.catalog.attack_columns.shell_radius.take(puddles.attack)
            )
            apply_strongest_hit(
                battle, context, puddles.attack.take(hits), puddles.x.take(hits), puddles.y.take(hits)
            )
        puddles.remove(find_rows(puddles.expiry_tick <= battle.tick))


def _iterate_launched_threats(battle: Battle, catalog: Catalog) -> Iterator[ThreatColumns]:
    if shells := battle.shells:
        progress = (battle.tick - shells.spawn_tick) / (shells.due_tick - shells.spawn_tick)
        radius = catalog.attack_columns.shell_radius.take(shells.attack)
        yield shells.x, shells.y, 0, 0, radius, progress, shells.attack


def _iterate_hazards(battle: Battle, catalog: Catalog) -> Iterator[Hazard]:
    if puddles := battle.puddles:
        radius = catalog.attack_columns.shell_radius.take(puddles.attack)
        yield Hazard(HazardKind.AREA, puddles.attack, puddles.x, puddles.y, 0, 0, radius)


BEHAVIOUR = Behaviour(
    get_usage=lambda attacks: attacks.shell_count,
    execute=_launch_shells,
    update_systems=(update_shells,),
    late_update_systems=(update_puddles,),
    get_pools=lambda battle: (battle.shells, battle.puddles),
    iterate_launched_threats=_iterate_launched_threats,
    iterate_hazards=_iterate_hazards,
)
