"""The scenes that the lab measures: stress scenes, and the encounters that score wands."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from game.content.records.enemies import HitCount
from game.content.records.record import (
    Amount,
    Definition,
    Id,
    Record,
    Reference,
    iterate_card_references,
    iterate_nested_references,
)


class BenchmarkGroup(Definition):
    enemy_id: Id
    count: Annotated[int, Field(ge=1, le=500)]
    """The number of enemies that the group is refilled to."""
    distance: Annotated[float, Field(ge=60, le=1000)] = 300
    """The mean spawn distance from the hero, in pixels."""
    health: Annotated[float, Field(gt=0, le=1e12)] | None = None
    armour: Amount | None = None
    ward: HitCount | None = None
    """`health`, `armour` and `ward` override the enemy's own values."""

    def iterate_references(self) -> Iterator[Reference]:
        yield "enemy_id", "enemy", self.enemy_id


class Benchmark(Record):
    groups: Annotated[tuple[BenchmarkGroup, ...], Field(min_length=1, max_length=8)]
    duration_sec: Annotated[float, Field(ge=1, le=60)] = 6
    growth: Annotated[float, Field(ge=0, le=100)] = 1
    """The increase in the strength multiplier of new enemies, per initial total health that is removed."""

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_nested_references("groups", self.groups)


class Scene(Record):
    enemy_id: Id
    decks: Annotated[tuple[str, ...], Field(min_length=1)] = ("pebble",)
    """New bullets cycle through these decks. Each bullet is the first shot of its deck's cast."""
    start: Literal["scattered", "clump"] = "scattered"
    """`clump` puts the enemies at the centre, and fires every bullet at them from within range."""
    statuses: tuple[Id, ...] = ()
    """The statuses that every enemy has permanently."""
    hostile: Id | None = None
    """If set, the bullets are hostile shots that cycle through this enemy's attacks."""
    particles: Id | None = None
    """If set, the bullets are particles of this effect."""
    frozen: bool = False
    """If true, the simulation is paused, so only rendering is measured."""

    def iterate_references(self) -> Iterator[Reference]:
        yield "enemy_id", "enemy", self.enemy_id
        if self.particles:
            yield "particles", "effect", self.particles
        if self.hostile:
            yield "hostile", "enemy", self.hostile
        yield from iterate_card_references("decks", " ".join(self.decks))
        yield from (("statuses", "status", status) for status in self.statuses)
