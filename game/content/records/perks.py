"""Passives, upgrades, consumables, hero kits and difficulties."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.conditions import Condition
from game.content.records.record import (
    Amount,
    Definition,
    Id,
    NamedRecord,
    Reference,
    Seconds,
    ShopItem,
    iterate_card_references,
    iterate_nested_references,
)
from game.content.records.stats import StatChange

ReactionEvent = Literal[
    "start", "time", "while", "hit", "crit", "kill", "hurt", "dodge", "parry", "gold", "xp", "heart"
]
TargetPriority = Literal["nearest", "strongest", "weakest"]


class Reaction(Definition):
    """An automatic battle effect that fires on each `every`-th occurrence of the event `on`."""

    on: ReactionEvent = "start"
    """`time` fires once per cooldown. `while` keeps `boost` active as long as `only_if` is true."""
    every: Annotated[int, Field(ge=1, le=10_000)] = 1
    cooldown_sec: Seconds = 0
    only_if: Condition | None = None
    cast: str = ""
    """Space-separated card ids, cast from the enemy on hit, crit and kill, and otherwise from the hero."""
    heal: Amount = 0
    shield_sec: Seconds = 0
    gathers: bool = False
    """If true, all pickups in the arena are attracted to the hero."""
    boost: tuple[StatChange, ...] = ()
    boost_sec: Seconds = 0

    @model_validator(mode="after")
    def _validate_fields(self) -> Self:
        if not (self.cast or self.heal or self.shield_sec or self.gathers or self.boost):
            raise ValueError("a reaction must cast, heal, shield, gather or boost")
        if self.on == "while" and not self.only_if:
            raise ValueError("on 'while' needs only_if")
        if self.on == "time" and not self.cooldown_sec:
            raise ValueError("on 'time' needs cooldown_sec")
        if self.boost and self.on != "while" and not self.boost_sec:
            raise ValueError("a boost needs boost_sec")
        return self


class WeaponOverride(Definition):
    """Replaces the weapon of `form` with `weapon`."""

    form: Id
    weapon: Id

    def iterate_references(self) -> Iterator[Reference]:
        yield from (("form", "form", self.form), ("weapon", "weapon", self.weapon))


class AbilityGrant(Definition):
    """Unlocks `move` and makes it use `ability`, in `form` or else in every form."""

    move: Literal["dash", "parry", "soul", "spirit", "spring"]
    ability: Id
    form: Id | None = None

    def iterate_references(self) -> Iterator[Reference]:
        yield "ability", "ability", self.ability
        if self.form:
            yield "form", "form", self.form


class Traits(Definition):
    changes: tuple[StatChange, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    enchants: tuple[Id, ...] = ()
    """The ids of modifier cards that apply to every shot of every wand at no cost."""
    aims_at: TargetPriority | None = None
    charm: WeaponOverride | None = None
    grants: tuple[AbilityGrant, ...] = ()
    immune_to: tuple[Id, ...] = ()
    """Timed effects with these tags are removed and blocked."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("enchants", "modifier", card) for card in self.enchants)
        yield from iterate_nested_references("charm", self.charm)
        yield from iterate_nested_references("grants", self.grants)
        for index, reaction in enumerate(self.reactions):
            yield from iterate_card_references(f"reactions[{index}].cast", reaction.cast)


class Perk(ShopItem, Traits):
    max_stack: Annotated[int, Field(ge=1, le=99)] = 99


class Passive(Perk):
    KEY_PREFIX = "PASSIVE"


class Upgrade(Perk):
    KEY_PREFIX = "UPGRADE"


class Consumable(ShopItem):
    KEY_PREFIX = "CONSUMABLE"
    use: Reaction

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from iterate_card_references("use.cast", self.use.cast)


class HeroKit(NamedRecord, Traits):
    KEY_PREFIX = "HERO"
    portrait: str
    size: Annotated[float, Field(ge=20, le=200)] = 72
    core: Id
    deck: tuple[str, ...] | None = None
    """Overrides the core's default deck."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "portrait", "sprite", self.portrait
        yield "core", "core", self.core
        yield from (("deck", "card", card) for card in self.deck or () if card != "-")


class Difficulty(NamedRecord, Traits):
    KEY_PREFIX = "DIFFICULTY"

    retry: Literal["free", "shade", "none"] = "shade"
    """The retry rule after a death.

    `free` keeps the gold, `shade` requires recovering it from a shade, and `none` forbids a retry.
    """
    locked: bool = False
    """If true, a run cannot switch to or from this difficulty."""
