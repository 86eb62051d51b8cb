"""Enemy statuses, and the catalysts that a pair of statuses triggers."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from game.content.records.record import (
    Colour,
    DamageType,
    Definition,
    Id,
    NamedRecord,
    Pixels,
    Reference,
    UnitInterval,
)
from game.content.records.stats import Stat

MAX_MOD_STATUSES = 32
"""The maximum number of new status ids across all mods. The game's own statuses do not count."""


class Mastery(Definition):
    """Raises a status's stack limit by one for each `step` by which `stat` exceeds its base."""

    stat: Stat
    step: Annotated[float, Field(ge=0.001, le=1e9)]
    max_extra_stacks: Annotated[int, Field(ge=1, le=99)]


class Status(NamedRecord):
    KEY_PREFIX = "STATUS"
    colour: Colour
    duration_sec: Annotated[float, Field(ge=0.1, le=600)]
    interval_sec: Annotated[float, Field(ge=0.05, le=600)] = 1
    stacking: Literal["refresh", "stack", "ignore"] = "refresh"
    """On reapplication, `refresh` resets the duration, `stack` also adds a stack, `ignore` does nothing."""
    max_stacks: Annotated[int, Field(ge=1, le=99)] = 1
    mastery: Mastery | None = None
    damage_share: Annotated[float, Field(ge=0, le=100)] = 0
    """The damage per interval and stack, as a fraction of the strongest source shot. Ignores armour."""
    damage_type: DamageType = "physical"
    slow: UnitInterval = 0
    """The fraction of speed that is removed. A value of 1 also suspends the enemy's attacks."""
    vulnerability: Annotated[float, Field(ge=0, le=10)] = 0
    """The additional damage taken, as a fraction."""
    becomes: Id | None = None
    """The id of the status that replaces this one at `max_stacks`."""
    cleanses: tuple[Id, ...] = ()

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("cleanses", "status", status) for status in self.cleanses)
        if self.becomes:
            yield "becomes", "status", self.becomes


class Catalyst(NamedRecord):
    """Triggers when an enemy has both `consumes` and `with_status`.

    It removes `consumes`, and hits the enemy and its neighbours within `radius`.
    """

    KEY_PREFIX = "CATALYST"
    consumes: Id
    with_status: Id
    radius: Pixels = 0
    damage_share: Annotated[float, Field(ge=0, le=100)] = 0
    """The damage, as a fraction of the stronger of the two statuses' source shots."""
    damage_type: DamageType = "physical"
    applies: Id | None = None
    """The status applied to each enemy hit. A catalyst that it triggers fires on the next tick."""
    colour: Colour

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        for field in ("consumes", "with_status", "applies"):
            if status := getattr(self, field):
                yield field, "status", status
