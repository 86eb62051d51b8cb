"""Simulates the moves of `wands/move_profile.py` for a stationary hero."""

from math import lcm

from game.content.catalog import Catalog
from game.content.records.conditions import MoveEvent
from game.core.clock import TICKS_PER_SECOND
from game.sim.shots.firing import fire_wands
from game.sim.state.battle import Battle
from game.sim.state.systems import System
from game.sim.state.tick_context import TickContext
from game.wands.compiler import compile_deck
from game.wands.move_profile import MOVE_INTERVAL_SECONDS, MOVE_SENSOR_VALUES, NOMINAL_SENSOR_VALUES


class MoveSimulation:
    """Emits the move events that the wands of `battle` wait for, and sets the sensors that scale cards.

    `max_interval_seconds` shortens longer intervals, for a preview.
    """

    def __init__(self, battle: Battle, catalog: Catalog, max_interval_seconds: int | None = None) -> None:
        programs = [compile_deck(catalog, wand.deck) for wand in battle.player.wands]
        self._interval_ticks: dict[MoveEvent, int] = {
            event: min(seconds, max_interval_seconds or seconds) * TICKS_PER_SECOND
            for event, seconds in MOVE_INTERVAL_SECONDS.items()
            if any(event in program.move_events for program in programs)
        }
        self._sensor_values = {
            sensor: value
            for sensor, value in NOMINAL_SENSOR_VALUES.items()
            if any(program.scales_with_sensor(sensor) for program in programs)
        }
        self.cycle_ticks = lcm(*self._interval_ticks.values())
        """The period after which the events repeat."""

    def insert_into(self, systems: tuple[System, ...]) -> tuple[System, ...]:
        """Return `systems` with the simulation before `fire_wands`, unless it would have no effect."""
        if not (self._interval_ticks or self._sensor_values):
            return systems
        index = systems.index(fire_wands)
        return *systems[:index], self.simulate_moves, *systems[index:]

    def simulate_moves(self, battle: Battle, context: TickContext) -> None:
        context.sensor_overrides = self._sensor_values
        for index, (event, interval_ticks) in enumerate(self._interval_ticks.items()):
            # The offsets keep different events on different ticks.
            if battle.tick % interval_ticks == TICKS_PER_SECOND // 2 + 4 * index:
                context.events.moves.append(event)
                context.sensor_overrides = {**self._sensor_values, **MOVE_SENSOR_VALUES.get(event, {})}
