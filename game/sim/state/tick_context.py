"""The input and the temporary data that systems share during one tick."""

from dataclasses import dataclass, field
from typing import Annotated

from game.content.catalog import Catalog
from game.content.records.arenas import Arena
from game.content.records.conditions import SensorValues
from game.content.records.moves import MoveId
from game.core.arrays import F32
from game.core.parallel import Task
from game.core.schema import stored_as
from game.sim.state.enemy_index import EnemySpatialIndex
from game.sim.state.events import Events


@dataclass(frozen=True, slots=True)
class TickInput:
    """One tick of input from a player, bot or replay. An (`x`, `y`) length of 1 or more is full speed."""

    x: Annotated[float, stored_as("x")] = 0.0
    y: Annotated[float, stored_as("y")] = 0.0
    form: Annotated[int | None, stored_as("form")] = None
    """The form, and with it the wand, to switch to."""
    aim: Annotated[tuple[float, float] | None, stored_as("aim")] = None
    """The aim point of the active wand and the weapon, relative to the hero. None selects auto-aim."""
    uses_consumable: Annotated[bool, stored_as("use")] = False
    """Whether to use the consumable on this tick."""
    presses: Annotated[tuple[MoveId, ...], stored_as("presses")] = ()
    is_melee_held: Annotated[bool, stored_as("holds_melee")] = False


@dataclass(slots=True)
class TickContext:
    catalog: Catalog
    tick_input: TickInput
    arena: Arena | None
    enemy_index: EnemySpatialIndex
    events: Events = field(default_factory=Events)
    is_won: bool = False
    """Whether the wave is won, in which case nothing may lower the hero's health or shield."""
    sensor_overrides: SensorValues | None = None
    """Replaces sensor values in the casts of wands, for simulated moves."""
    separation_task: Task[F32] | None = None
