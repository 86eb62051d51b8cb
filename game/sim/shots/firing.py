"""Fires each wand automatically when its timer is ready and it has no energy debt, and on moves."""

from math import atan2, inf

import numpy as np

from game.content.catalog import Catalog
from game.content.records.conditions import MoveEvent
from game.core.clock import TICK_SECONDS
from game.core.terrain import CELL_SIZE
from game.sim.queries.targeting import TargetQuery
from game.sim.shots.launching import Muzzles, launch_volley
from game.sim.state.battle import MUZZLE_OFFSETS, Battle, PlayerState, Wand
from game.sim.state.events import WandFireEvent
from game.sim.state.tick_context import TickContext
from game.wands.casting import cast_program
from game.wands.compiler import compile_deck
from game.wands.energy import add_spent_energy, compute_energy_fraction, compute_recharge_rate
from game.wands.shots import Volley

MIN_MOVE_CAST_ENERGY_FRACTION = -1
"""A move casts its cards even in debt, until the debt equals the core's capacity."""


def get_fire_rate(player: PlayerState, wand_index: int) -> float:
    """Return the multiplier of the cast rate and the energy recharge of the wand at `wand_index`."""
    return 1 if wand_index == player.active_wand else player.stats["spare_wand_rate"]


def has_energy_debt(catalog: Catalog, wand: Wand) -> bool:
    return compute_energy_fraction(catalog.cores[wand.deck.core], wand.spent_energy) < 0


def _recharge_wands(player: PlayerState, catalog: Catalog) -> None:
    for index, wand in enumerate(player.wands):
        if wand.spent_energy:
            rate = compute_recharge_rate(catalog.cores[wand.deck.core], player.stats)
            wand.spent_energy = max(
                wand.spent_energy - rate * get_fire_rate(player, index) * TICK_SECONDS, 0.0
            )


def _list_due_casts(battle: Battle, context: TickContext) -> list[tuple[int, int, MoveEvent | None]]:
    """Return the wand index, the routine index and the `move_event` of each cast on this tick."""
    catalog, move_events = context.catalog, context.events.moves
    casts: list[tuple[int, int, MoveEvent | None]] = []
    for index, wand in enumerate(battle.player.wands):
        for routine, timer in enumerate(wand.timers):
            if timer.ready_tick <= battle.tick and not has_energy_debt(catalog, wand):
                required_events = catalog.cores[wand.deck.core].casts_on
                if not required_events or any(event in required_events for event in move_events):
                    casts.append((index, routine, None))
            if move_events:
                program = compile_deck(catalog, wand.deck)
                if compute_energy_fraction(program.core, wand.spent_energy) > MIN_MOVE_CAST_ENERGY_FRACTION:
                    move_routines = program.routines[routine].move_routines
                    casts += [(index, routine, event) for event in move_routines if event in move_events]
    return casts


def fire_wands(battle: Battle, context: TickContext) -> None:
    _recharge_wands(battle.player, context.catalog)
    if not battle.enemies:
        return
    tick_input, hero = context.tick_input, battle.player.hero
    if not (due_casts := _list_due_casts(battle, context)):
        return
    target_query = TargetQuery(battle, battle.player, context.catalog)
    for index, routine, move_event in due_casts:
        wand, is_active = battle.player.wands[index], index == battle.player.active_wand
        manual_aim = tick_input.aim if is_active else None
        max_distance = inf if manual_aim else context.catalog.cores[wand.deck.core].range
        if (target := target_query.select_target(max_distance)) is None:
            continue
        program = compile_deck(context.catalog, wand.deck)
        caster = target_query.create_caster(index)
        if context.sensor_overrides:
            caster = caster._replace(sensors={**caster.sensors, **context.sensor_overrides})
        cast = cast_program(caster, program, wand.memory, routine, move_event)
        wand.spent_energy = add_spent_energy(program.core, wand.spent_energy, cast.energy_cost)
        if not move_event:
            timer = wand.timers[routine]
            timer.last_cast_tick = battle.tick
            timer.ready_tick = battle.tick + round(cast.delay_ticks / get_fire_rate(battle.player, index))
        if not cast.shots:
            continue
        x, y = hero.x + MUZZLE_OFFSETS[index][0], hero.y + MUZZLE_OFFSETS[index][1]
        if (
            move_event
            or program.core.casts_on
            or (context.arena and context.arena.terrain.sample_point(x, y)[1] < CELL_SIZE)
        ):
            x, y = hero.x, hero.y
        first_shot = cast.shots[0]
        is_instant = first_shot.beam or first_shot.blink
        aim = (
            (hero.x + manual_aim[0], hero.y + manual_aim[1])
            if manual_aim
            else target_query.predict_aim_point(target, x, y, inf if is_instant else first_shot.speed)
        )
        launch_volley(
            battle, cast.shots, Muzzles.from_targets(*np.array([x, y, *aim], np.float32).reshape(4, 1))
        )
        if not context.is_won:
            hero.health = max(hero.health - _compute_health_cost(cast.shots), min(hero.health, 1.0))
        context.events.wand_casts.append(
            WandFireEvent(
                index,
                x,
                y,
                atan2(aim[1] - y, aim[0] - x),
                first_shot.element,
                tuple(shot.card for shot in cast.shots),
            )
        )


def _compute_health_cost(volley: Volley) -> float:
    if not volley:
        return 0
    return sum(
        shot.blood + _compute_health_cost(shot.payload) + _compute_health_cost(shot.minion_volley)
        for shot in volley
    )
