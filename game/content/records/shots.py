"""Shot stats, shot modifiers, and the zones and minions that a shot can spawn."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Annotated, Literal, get_args

from pydantic import Field

from game.content.records.record import (
    Colour,
    DamageType,
    Definition,
    Id,
    NamedRecord,
    Pixels,
    Record,
    Reference,
    SignedAmount,
    Speed,
    iterate_card_references,
)

ShotStat = Literal[
    "damage", "speed", "radius", "lifetime", "count", "arc", "spread", "aim", "blink", "beam", "ghost",
    "pierce", "bounce", "homing", "acceleration", "sway", "curve", "orbit", "recall", "growth",
    "crit", "knockback", "blast", "area", "linger",
    "drill", "exploit", "slayer", "execute", "leech", "guard", "blood", "proc",
]  # fmt: skip
SHOT_STATS: tuple[ShotStat, ...] = get_args(ShotStat)

COPY_TO_SPECS = "copy_to_specs"
"""Marks a field of `ShotStats` that the spec table stores under the same name, without unit conversion."""


class ShotFeature(IntEnum):
    """Optional shot behaviour, whose code is skipped unless `Specs.has_feature` reports it.

    Values are not stored.

    A member in the annotation of a `ShotStats` field is enabled by any shot whose field is non-zero.
    """

    BLINK = auto()
    BEAM = auto()
    GHOST = auto()
    ACCELERATION = auto()
    SWAY = auto()
    CURVE = auto()
    ORBIT = auto()
    RECALL = auto()
    GROWTH = auto()
    BLAST = auto()
    DRILL = auto()
    EXPLOIT = auto()
    SLAYER = auto()
    EXECUTE = auto()
    LEECH = auto()
    GUARD = auto()
    STATUSES = auto()
    ZONE = auto()
    MINION = auto()
    # One member per trigger `Moment`.
    ON_HIT = auto()
    ON_KILL = auto()
    ON_EXPIRE = auto()
    ON_TIMER = auto()
    ON_CRIT = auto()
    ON_BOUNCE = auto()
    ON_NEAR = auto()
    ON_AILING = auto()
    ON_ELITE = auto()


class ShotStats(Definition):
    """The base stats of an action's shot. The field limits also clamp the modified values.

    There is one field per `ShotStat`. A field that is documented as a flag is enabled above 0.
    """

    damage: Annotated[float, COPY_TO_SPECS] = Field(ge=0, le=1e12)
    speed: float = Field(default=600, ge=3, le=20_000)
    radius: Annotated[float, COPY_TO_SPECS] = Field(default=6, ge=1, le=200)
    lifetime: float = Field(default=3, ge=0.01, le=20)
    count: int = Field(default=1, ge=1, le=48)
    arc: float = Field(default=0, ge=0, le=360)
    """The angle across which `count` shots are distributed, in degrees."""
    spread: float = Field(default=0, ge=0, le=360)
    """The range of the random aim error, in degrees."""
    aim: float = Field(default=0, ge=-3600, le=3600)
    """The aim offset from the target, in degrees."""
    blink: Annotated[float, COPY_TO_SPECS, ShotFeature.BLINK] = Field(default=0, ge=0, le=1)
    """Flag: the shot spawns at the target."""
    beam: Annotated[float, COPY_TO_SPECS, ShotFeature.BEAM] = Field(default=0, ge=0, le=900)
    """The distance that the shot travels in its single tick. Each bounce creates a new beam."""
    ghost: Annotated[float, COPY_TO_SPECS, ShotFeature.GHOST] = Field(default=0, ge=0, le=1)
    """Flag: the shot passes through enemies, and only its expiry effects apply."""
    pierce: int = Field(default=0, ge=0, le=999)
    bounce: int = Field(default=0, ge=0, le=999)
    homing: float = Field(default=0, ge=0, le=2000)
    """The turn rate towards the target, in degrees per second."""
    acceleration: Annotated[float, ShotFeature.ACCELERATION] = Field(default=0, ge=-20_000, le=20_000)
    sway: Annotated[float, ShotFeature.SWAY] = Field(default=0, ge=0, le=80)
    """The amplitude of the heading oscillation, in degrees."""
    curve: Annotated[float, ShotFeature.CURVE] = Field(default=0, ge=-2000, le=2000)
    """The initial turn rate in degrees per second. It decays, so the path is a widening spiral."""
    orbit: Annotated[float, COPY_TO_SPECS, ShotFeature.ORBIT] = Field(default=0, ge=0, le=500)
    """The radius at which the shot orbits the hero."""
    recall: Annotated[float, COPY_TO_SPECS, ShotFeature.RECALL] = Field(default=0, ge=0, le=1)
    """Flag: the shot returns to the hero, and can hit each enemy again."""
    growth: Annotated[float, ShotFeature.GROWTH] = Field(default=0, ge=0, le=20)
    """The fraction by which damage and radius grow per second."""
    crit: Annotated[float, COPY_TO_SPECS] = Field(default=0, ge=0, le=1)
    knockback: float = Field(default=60, ge=-20_000, le=20_000)
    """The knockback speed. A negative value pulls the enemy."""
    blast: Annotated[float, ShotFeature.BLAST] = Field(default=0, ge=0, le=600)
    """The radius of the explosion on each hit and on expiry."""
    area: Annotated[float, COPY_TO_SPECS] = Field(default=1, ge=0.1, le=4)
    """The multiplier of the blast radius and the zone radius."""
    linger: Annotated[float, COPY_TO_SPECS] = Field(default=1, ge=0.1, le=10)
    """The multiplier of status durations."""
    drill: Annotated[float, COPY_TO_SPECS, ShotFeature.DRILL] = Field(default=0, ge=0, le=1)
    """Flag: the shot ignores armour and resistances."""
    exploit: Annotated[float, COPY_TO_SPECS, ShotFeature.EXPLOIT] = Field(default=0, ge=0, le=100)
    """The bonus damage fraction against enemies with any status."""
    slayer: Annotated[float, COPY_TO_SPECS, ShotFeature.SLAYER] = Field(default=0, ge=0, le=100)
    """The bonus damage fraction against elites and bosses."""
    execute: Annotated[float, COPY_TO_SPECS, ShotFeature.EXECUTE] = Field(default=0, ge=0, le=0.6)
    """A hit kills a non-boss enemy that it leaves below this health fraction."""
    leech: Annotated[float, COPY_TO_SPECS, ShotFeature.LEECH] = Field(default=0, ge=0, le=1)
    """Life steal."""
    guard: Annotated[float, COPY_TO_SPECS, ShotFeature.GUARD] = Field(default=0, ge=0, le=1)
    """Flag: the shot destroys hostile shots on contact."""
    blood: float = Field(default=0, ge=0, le=1000)
    """The health cost of a cast. It never removes the last health point."""
    proc: Annotated[float, COPY_TO_SPECS] = Field(default=1, ge=0, le=10)
    """The weight of each hit, for passives that count hits or crits."""


class ShotEffects(Definition):
    """The effects that both actions and modifiers can add to a shot."""

    statuses: tuple[Id, ...] = ()
    zone: Id | None = None
    """The id of the zone that spawns where the shot ends."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("statuses", "status", status) for status in self.statuses)
        if self.zone:
            yield "zone", "zone", self.zone


class ShotModifier(ShotEffects):
    add: dict[ShotStat, SignedAmount] = Field(default_factory=dict)
    multiply: dict[ShotStat, Annotated[float, Field(ge=-1000, le=1000)]] = Field(default_factory=dict)
    element: Id | None = None
    """Overrides the shot's element. The modifier nearest to the action takes precedence."""
    haste: Annotated[float, Field(ge=0, le=1)] = 0
    """The fraction by which the delays of the modified group are reduced."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        if self.element:
            yield "element", "element", self.element


class Bonus(NamedRecord, ShotModifier):
    """A shot modifier that a card gets from its slot position in a core."""

    KEY_PREFIX = "BONUS"


class Element(Record):
    damage_type: DamageType
    colour: Colour
    shot_sprite: str
    """The sprite of shots that a modifier converts to this element."""

    def iterate_references(self) -> Iterator[Reference]:
        yield "id", "translation", f"ELEMENT_{self.id.upper()}"
        yield "shot_sprite", "sprite", self.shot_sprite


class Zone(NamedRecord):
    """A ground area that hits the enemies in it with the stats and statuses of its source shot."""

    KEY_PREFIX = "ZONE"
    colour: Colour
    radius: Annotated[float, Field(ge=8, le=400)]
    duration_sec: Annotated[float, Field(ge=0.1, le=60)]
    interval_sec: Annotated[float, Field(ge=0.1, le=60)]
    damage_share: Annotated[float, Field(ge=0, le=100)]
    status: Id | None = None
    pull: Speed = 0

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        if self.status:
            yield "status", "status", self.status


class Minion(NamedRecord):
    """An ally with its own wand. The modifiers of the summoning card also apply to that wand."""

    KEY_PREFIX = "MINION"
    cast: str
    """The minion's deck, as space-separated card ids. It must not contain a summoning card."""
    interval_sec: Annotated[float, Field(ge=0.1, le=60)]
    range: Pixels = 400
    duration_sec: Annotated[float, Field(ge=0.1, le=600)] = 30
    speed: Speed = 0
    """The movement speed. At 0, the minion is a stationary turret."""
    post: Pixels = 0
    """The radius at which the minion orbits the hero."""
    hunts: bool = False
    """If true, the minion leaves its orbit to chase enemies."""
    health: Annotated[float, Field(gt=0, le=1e12)] | None = None
    """Measured against enemy damage before any scaling. None makes the minion invulnerable."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from iterate_card_references("cast", self.cast, "card that does not summon")
