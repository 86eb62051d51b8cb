"""The hero's moves, and the forms, weapons, abilities and timed effects that they use."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from game.content.records.conditions import Condition
from game.content.records.record import (
    Amount,
    Colour,
    DamageType,
    Definition,
    Id,
    NamedRecord,
    Pixels,
    Reference,
    Seconds,
    SignedAmount,
    Speed,
    UnitInterval,
    WaveNumber,
)
from game.content.records.stats import StatChange

MoveId = Literal["dash", "parry", "jump", "melee", "heavy", "soul", "spirit", "spring", "form"]
MOVE_IDS: tuple[MoveId, ...] = get_args(MoveId)
"""The move ids in priority order for simultaneous presses. `heavy` is a held melee input."""

Resource = Literal["soul", "spirit"]
HitCategory = Literal["melee", "skill", "soul", "spirit"]
"""A hitbox's own category, or the skill move that plays its clip."""
MAX_FORM_COUNT = 3
Combo = Annotated[tuple[Id, ...], Field(min_length=1)]


class Move(NamedRecord):
    KEY_PREFIX = "MOVE"
    id: MoveId
    from_wave: WaveNumber

    @property
    def hint_key(self) -> str:
        return f"MOVE_{self.id.upper()}_HINT"

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "id", "translation", self.hint_key


class TimedEffect(NamedRecord):
    """An effect on the hero. It is applied once if it is instant, and otherwise on each interval."""

    KEY_PREFIX = "TIMED"
    duration_sec: Annotated[float, Field(ge=-3600, le=3600)] = 0
    """A duration of zero or less makes the effect instant."""
    interval_sec: Annotated[float, Field(ge=0.05, le=600)] = 1
    max_stacks: Annotated[int, Field(ge=1, le=99)] = 1
    stacks_per: Literal["source", "application"] = "source"
    """What adds a stack: each distinct source, or each application. Any application refreshes the effect."""
    changes: tuple[StatChange, ...] = ()
    health: Annotated[float, Field(ge=-1, le=1)] = 0
    """The health change, as a fraction of maximum health. A negative value deals damage."""
    true_damage: Amount = 0
    """Points of health that are lost regardless of armour, the shield and `enemy_damage`."""
    shield: UnitInterval = 0
    soul: Amount = 0
    spirit: Amount = 0
    tags: tuple[Id, ...] = ()
    immune_to: tuple[Id, ...] = ()
    """Effects with these tags are removed and blocked."""
    hit_tags: tuple[Id, ...] = ()
    """Tags that the hero's hitboxes have against props while the effect lasts."""


class Ability(NamedRecord):
    KEY_PREFIX = "ABILITY"
    clip: Id
    cast_sec: Seconds = 0
    """The cast time, spent in the clip's first pose. A stagger during it cancels the ability."""
    cost: dict[Resource, Amount] = Field(default_factory=dict)
    cooldown_sec: Seconds = 0
    """The cooldown, measured from the end of the clip."""
    charges: Annotated[int, Field(ge=0, le=9)] = 0
    """The maximum number of charges. 0 is unlimited."""
    recharge_sec: Seconds = 0
    """The time to restore one charge. 0 disables recharging."""
    charges_per_wave: Amount = 0
    """The charges that are restored by killing all enemies of a wave."""
    air_uses: Annotated[int, Field(ge=0, le=9)] = 1
    blocked_by: tuple[Id, ...] = ("stunned",)
    only_if: Condition | None = None

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "clip", "clip", self.clip


class Weapon(NamedRecord):
    KEY_PREFIX = "WEAPON"
    card: Id
    """The id of the action card that supplies the stats and statuses of the weapon's hitboxes."""
    reach: Annotated[float, Field(ge=0.25, le=4)] = 1
    ground: Combo
    air: Combo = ("air_1", "air_2")
    uppercut: Id = "uppercut"
    slam: Id = "slam"

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "card", "action", self.card
        for field in ("ground", "air"):
            yield from ((field, "clip", clip) for clip in getattr(self, field))
        yield from (("uppercut", "clip", self.uppercut), ("slam", "clip", self.slam))


class Form(NamedRecord):
    """A form of the hero. The form at each index uses the core at the same index."""

    KEY_PREFIX = "FORM"
    colour: Colour
    aura: str
    weapon: Id
    soul: Id
    spirit: Id

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("aura", "sprite", self.aura), ("weapon", "weapon", self.weapon))
        yield from (("soul", "ability", self.soul), ("spirit", "ability", self.spirit))


class Prop(NamedRecord):
    """A breakable object. A hitbox damages it if the hitbox meets every condition that is set.

    `category`, `damage_type` and `skill` each take one value or a list of alternatives.
    """

    KEY_PREFIX = "PROP"
    colour: Colour
    from_wave: WaveNumber = 1
    gives: Id
    health: Annotated[float, Field(gt=0, le=1e12)] = 1
    category: HitCategory | tuple[HitCategory, ...] | None = None
    requires: tuple[Id, ...] = ()
    forbids: tuple[Id, ...] = ()
    damage_type: DamageType | tuple[DamageType, ...] | None = None
    skill: Id | tuple[Id, ...] | None = None

    def list_alternatives(self, field: Literal["category", "damage_type", "skill"]) -> tuple[str, ...]:
        """Return the values that the condition `field` accepts. If empty, it accepts any."""
        value: str | tuple[str, ...] | None = getattr(self, field)
        return (value,) if isinstance(value, str) else value or ()

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "gives", "timed effect", self.gives
        for field in ("requires", "forbids"):
            yield from ((field, "translation", f"TAG_{tag.upper()}") for tag in getattr(self, field))
        yield from (("skill", "ability", name) for name in self.list_alternatives("skill"))


class MoveRules(Definition):
    buffer_sec: Annotated[float, Field(ge=0, le=1)]
    combo_pause_sec: Annotated[float, Field(ge=0, le=2)]
    combo_window_sec: Seconds = 0
    """The time after a melee hit or a parry within which the next one extends the `combo` sensor."""
    jump_speed: Speed
    gravity: Annotated[float, Field(ge=100, le=100_000)]
    clear_height: Pixels
    """The height above which the hero avoids ground-level hazards."""
    jump_rest_sec: Seconds
    slide_speed: Annotated[float, Field(ge=10, le=20_000)]
    kick_speed: Speed
    kick_lock_sec: Seconds
    kicks: Annotated[int, Field(ge=0, le=9)]
    bounces: Annotated[int, Field(ge=0, le=9)]
    """The maximum number of bounces. Like `kicks`, it applies each time the hero leaves the ground."""
    water_effect: Id
    shield_delay_sec: Seconds
    shield_broken_sec: Seconds
    stagger_sec: Seconds
    parry_radius: Pixels
    parry_stagger_sec: Seconds
    parry_effects: tuple[Id, ...]
    perfect_parry_effects: tuple[Id, ...]
    """Applied in addition to `parry_effects`."""
    reflected_card: Id
    reflected_speed: Annotated[float, Field(ge=0.1, le=10)]
    reflected_damage: Amount
    boss_shatter: UnitInterval
    """The fraction of armour and ward that a shatter removes from a boss. Other enemies lose all."""
    soul_per_hit: Amount
    soul_per_wave: SignedAmount
    props_per_wave: Annotated[int, Field(ge=0, le=100)]

    def iterate_references(self) -> Iterator[Reference]:
        yield "water_effect", "timed effect", self.water_effect
        yield "reflected_card", "action", self.reflected_card
        for field in ("parry_effects", "perfect_parry_effects"):
            yield from ((field, "timed effect", name) for name in getattr(self, field))
