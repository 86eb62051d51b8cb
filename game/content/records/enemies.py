"""Enemies, boss phases, elite affixes and loot tables."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.attacks import Attack, EnemyGroup
from game.content.records.record import (
    RARITIES,
    Amount,
    Colour,
    DamageType,
    Definition,
    Id,
    NamedRecord,
    Pixels,
    PoiseLevel,
    Record,
    Reference,
    Speed,
    UnitInterval,
    iterate_nested_references,
)

MAX_MOD_AFFIXES = 12
"""The maximum number of new affix ids across all mods. The game's own affixes do not count."""
DEFAULT_LOOT_ID = "_default"

Factor = Annotated[float, Field(ge=0.1, le=10)]
HitCount = Annotated[int, Field(ge=0, le=10_000)]


class Phase(Definition):
    """At the health fraction `below_health`, the enemy switches to `attacks`.

    It first roars, and is briefly invulnerable.
    """

    below_health: Annotated[float, Field(gt=0, lt=1)]
    attacks: Annotated[tuple[Attack, ...], Field(min_length=1)]
    speed: Factor = 1
    """The speed multiplier, relative to the previous phase."""
    ward: HitCount = 0

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_nested_references("attacks", self.attacks)


class Enemy(NamedRecord):
    KEY_PREFIX = "ENEMY"

    rank: Literal["normal", "elite", "boss"] = "normal"
    size: Annotated[float, Field(ge=4, le=600)]
    """The sprite width, in pixels."""
    colour: Colour
    """The colour of the enemy's death effects."""
    radius: Annotated[float, Field(ge=2, le=300)]
    health: Annotated[float, Field(gt=0, le=1e12)]
    speed: Speed
    damage: Amount
    """The contact damage."""
    mass: Annotated[float, Field(ge=0.1, le=1e9)] = 1
    poise: PoiseLevel = 0
    """The stagger resistance. It is one level higher while the enemy attacks."""
    poise_against: dict[Id, PoiseLevel] = Field(default_factory=dict)
    """Overrides `poise` against hitboxes with these tags."""
    armour: Amount = 0
    ward: HitCount = 0
    """The number of hits that the enemy absorbs, regardless of their damage."""
    resistances: dict[DamageType, Annotated[float, Field(ge=-10, le=1)]] = Field(default_factory=dict)
    immune_to: tuple[Id, ...] = ()
    keep_range: Pixels = 0
    weave: Annotated[float, Field(ge=0, le=4)] = 0
    """The lateral speed, as a multiple of the forward speed."""
    hover: Pixels = 0
    """The flight height. A flying enemy ignores walls and water."""
    attacks: tuple[Attack, ...] = ()
    """The attacks, used in round-robin order."""
    phases: tuple[Phase, ...] = ()
    splits_into: EnemyGroup | None = None
    ring_radius: Annotated[float, Field(ge=450, le=4000)] = 600
    """The radius of the thorn ring that encloses a boss and the hero."""

    @property
    def all_attacks(self) -> list[Attack]:
        return [*self.attacks, *(attack for phase in self.phases for attack in phase.attacks)]

    @model_validator(mode="after")
    def _validate_phase_order(self) -> Self:
        thresholds = [phase.below_health for phase in self.phases]
        if thresholds != sorted(set(thresholds), reverse=True):
            raise ValueError("phases must be listed from high below_health to low")
        last_attacks = self.phases[-1].attacks if self.phases else self.attacks
        if any(event.kind == "phase" for attack in last_attacks for event in attack.events):
            raise ValueError("an attack of the last phase cannot have a phase event")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("immune_to", "status", status) for status in self.immune_to)
        yield from iterate_nested_references("attacks", self.attacks)
        yield from iterate_nested_references("phases", self.phases)
        if self.splits_into:
            yield "splits_into.enemy_id", "enemy", self.splits_into.enemy_id


class Affix(NamedRecord):
    """An optional modifier of an elite enemy."""

    KEY_PREFIX = "AFFIX"

    health: Factor = 1
    speed: Factor = 1
    size: Annotated[float, Field(ge=0.5, le=2)] = 1
    cooldown: Factor = 1
    armour: Amount = 0
    ward: HitCount = 0
    regeneration: UnitInterval = 0
    """The fraction of health that is regenerated per second."""
    on_death: Attack | None = None

    @model_validator(mode="after")
    def _validate_death_attack(self) -> Self:
        death_attack = self.on_death
        if death_attack and (
            death_attack.slam_radius
            or death_attack.dash_speed
            or death_attack.leap_sec
            or death_attack.blink_distance
        ):
            raise ValueError("on_death has no wind-up, so it cannot slam, dash, leap or blink")
        if death_attack and death_attack.events:
            raise ValueError("on_death cannot have events")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from iterate_nested_references("on_death", self.on_death)


class LootEntry(Definition):
    item: Id
    """`heart`, or the id of a consumable that is used on pickup."""
    weight: Amount
    richer_when_hard: bool = False
    """The weight is multiplied by the stat `rich_loot`."""

    def iterate_references(self) -> Iterator[Reference]:
        if self.item != "heart":
            yield "item", "consumable", self.item


class LootTable(Record):
    """An enemy's weights in the distribution of a wave's reward budgets."""

    id: Annotated[str, Field(max_length=48)]
    """An enemy id, or `_default` for all enemies without a loot table."""
    gold: Amount = 1
    xp: Amount = 1
    card: Amount = 1
    rarity_max: Annotated[int, Field(ge=1, le=len(RARITIES))] = len(RARITIES)
    """The highest rarity of a card that the enemy drops, from 1 for common."""
    entries: tuple[LootEntry, ...] = ()

    def iterate_references(self) -> Iterator[Reference]:
        if self.id != DEFAULT_LOOT_ID:
            yield "id", "enemy", self.id
        yield from iterate_nested_references("entries", self.entries)
