"""The five kinds of card. docs/wands.md gives the rules."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.conditions import Condition, MoveEvent, SensorScale
from game.content.records.record import Id, Reference, Seconds, ShopItem, iterate_nested_references
from game.content.records.shots import SHOT_STATS, ShotEffects, ShotModifier, ShotStats
from game.content.records.stats import Stat

TriggerEvent = Literal["hit", "kill", "expire", "timer", "crit", "bounce", "near", "ailing", "elite"]
MAX_SLOTS = 16
EnergyFactor = Annotated[float, Field(ge=0, le=100)]


class BaseCard(ShopItem):
    KEY_PREFIX = "SPELL"
    delay_sec: Seconds = 0


class Action(BaseCard, ShotEffects):
    kind: Literal["action"]
    element: Id
    shot: ShotStats
    shot_sprite: str
    minion: Id | None = None
    """The id of the minion that spawns where the shot ends."""
    charges: Annotated[int, Field(ge=0, le=999)] = 0
    """Casts per wave; 0 is unlimited."""
    energy: Annotated[float, Field(ge=0, le=1e6)] = 0
    """The energy cost of each execution."""
    boosted_by: tuple[Stat, ...] = ()
    """Stats that multiply the damage, in addition to `damage` and the stat of the damage type."""

    @cached_property
    def shot_stat_values(self) -> tuple[float, ...]:
        return tuple(float(getattr(self.shot, stat)) for stat in SHOT_STATS)

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "element", "element", self.element
        yield "shot_sprite", "sprite", self.shot_sprite
        if self.minion:
            yield "minion", "minion", self.minion


class Modifier(BaseCard, ShotModifier):
    kind: Literal["modifier"]
    energy_factor: EnergyFactor = 1
    """Multiplies the energy cost of its group, excluding payloads."""
    per: SensorScale | None = None
    """The number of times that the card applies in a wand. `energy_factor` always applies once."""


class Trigger(BaseCard):
    kind: Literal["trigger"]
    when: TriggerEvent
    after_sec: Seconds = 0
    energy_factor: EnergyFactor = 0.5
    """Multiplies the energy cost of the payload, which is paid once per carrier projectile."""


class Logic(BaseCard):
    """A control-flow card that runs `groups` groups `repeat` times.

    It does so on each `every`-th visit, if `only_if` is true.
    """

    kind: Literal["logic"]
    groups: Annotated[int, Field(ge=1, le=MAX_SLOTS)] = 1
    repeat: Annotated[int, Field(ge=1, le=99)] = 1
    every: Annotated[int, Field(ge=1, le=99)] = 1
    only_if: Condition | None = None
    runs: Literal["all", "in_turn", "either"] = "all"
    """`all` runs every group, and `in_turn` the next group on each visit.

    `either` runs the first group if `only_if` is true, and the rest otherwise.
    """
    energy_factor: EnergyFactor = 1
    """Multiplies the energy cost of its groups, including payloads."""
    bonus: ShotModifier | None = None
    """Applies to its groups like a modifier card."""
    on: MoveEvent | None = None
    """If set, ordinary casts skip the groups, and this event casts them immediately."""
    per: SensorScale | None = None
    """Adds its count to `repeat`."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from iterate_nested_references("bonus", self.bonus)

    @model_validator(mode="after")
    def _validate_condition(self) -> Self:
        if self.runs == "either" and self.only_if is None:
            raise ValueError("runs 'either' needs only_if")
        return self


class Register(BaseCard):
    kind: Literal["register"]
    op: Literal["set", "add", "jump", "jump_if", "label"]


Card = Action | Modifier | Trigger | Logic | Register
