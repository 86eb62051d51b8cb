"""Visual effects, feedback presets, post-processing looks and sockets. None changes the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.record import (
    Colour,
    Definition,
    Degrees,
    Id,
    Pixels,
    Record,
    Reference,
    SignedAmount,
    Speed,
    UnitInterval,
    iterate_nested_references,
)

Placement = Literal["socket", "world", "screen", "target", "link"]
EffectInput = Literal["aim", "normal", "endpoints", "target"]
ParamName = Literal["size", "count", "life", "speed", "spin", "opacity"]
LifetimeSeconds = Annotated[float, Field(ge=0.02, le=10)]
Factor = Annotated[float, Field(ge=-16, le=16)]
Point = tuple[Annotated[float, Field(ge=-4, le=4)], Annotated[float, Field(ge=-4, le=4)]]
DEFAULT_RIG = "_default"


class ParticleBurst(Definition):
    """Particles emitted from a point. Speeds and sizes scale with the source event."""

    sprite: str
    count: Annotated[int, Field(ge=1, le=64)] = 1
    life_sec: LifetimeSeconds
    size: tuple[Pixels, Pixels]
    """The start size and the end size."""
    speed: Speed = 0
    spread: Degrees = 360
    """The emission arc in degrees, centred on the direction that the binding's `align` selects."""
    turn: SignedAmount | None = None
    """The sprite rotation from the emission direction, in degrees. None is a random rotation."""
    rise: SignedAmount = 0
    """Upward speed."""
    spin: SignedAmount = 0
    """The rotation speed, in revolutions per second."""
    colour: Colour | None = None
    """Defaults to the colour of the source event."""
    opacity: UnitInterval = 1
    glow: bool = False
    """If true, the particles use additive blending."""
    on_ground: bool = False

    def iterate_references(self) -> Iterator[Reference]:
        yield "sprite", "sprite", self.sprite


class LinkLine(Definition):
    """A line from one end of a link to the other."""

    life_sec: LifetimeSeconds
    width: Annotated[float, Field(ge=0.1, le=100)]
    jag: Pixels = 0
    colour: Colour | None = None
    opacity: UnitInterval = 1


class SpriteTint(Definition):
    """A fading tint over the target's sprite."""

    life_sec: LifetimeSeconds
    colour: Colour | None = None
    opacity: UnitInterval = 0.8
    squash: Annotated[float, Field(ge=-1, le=1)] = 0


class ScreenPulse(Definition):
    """A post-processing `Look` that is applied to the screen and fades out."""

    life_sec: LifetimeSeconds
    look: Id
    opacity: UnitInterval = 1
    zoom: Annotated[float, Field(ge=-0.5, le=0.5)] = 0

    def iterate_references(self) -> Iterator[Reference]:
        yield "look", "look", self.look


class EffectParameter(Definition):
    """A factor that bindings may set."""

    default: Factor = 1
    min: Factor
    max: Factor

    @model_validator(mode="after")
    def _validate_default(self) -> Self:
        if not self.min <= self.default <= self.max:
            raise ValueError("default must lie from min to max")
        return self


BODY_FIELD_BY_PLACEMENT = {
    "socket": "bursts",
    "world": "bursts",
    "screen": "pulse",
    "target": "wash",
    "link": "strands",
}


class Effect(Record):
    placement: Placement = "world"
    tags: tuple[Id, ...] = ()
    """Effects tagged `trim` are skipped at low quality."""
    params: dict[ParamName, EffectParameter] = Field(default_factory=dict)
    inputs: tuple[EffectInput, ...] = ()
    bursts: tuple[ParticleBurst, ...] = ()
    strands: tuple[LinkLine, ...] = ()
    wash: SpriteTint | None = None
    pulse: ScreenPulse | None = None
    max_per_tick: Annotated[int, Field(ge=1, le=10_000)] = 24
    every_sec: LifetimeSeconds = 0.1
    """The repeat interval while the effect follows a state signal."""

    @model_validator(mode="after")
    def _validate_placement(self) -> Self:
        body_field = BODY_FIELD_BY_PLACEMENT[self.placement]
        if {name for name in BODY_FIELD_BY_PLACEMENT.values() if getattr(self, name)} != {body_field}:
            raise ValueError(f"a {self.placement} effect has {body_field}, and no other body")
        required_input = {"link": "endpoints", "target": "target"}.get(self.placement)
        if required_input and required_input not in self.inputs:
            raise ValueError(f"a {self.placement} effect must list '{required_input}' in its inputs")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield from iterate_nested_references("bursts", self.bursts)
        yield from iterate_nested_references("pulse", self.pulse)


class Feedback(Record):
    shake: Annotated[float, Field(ge=0, le=40)] = 0
    hit_stop_sec: Annotated[float, Field(ge=0, le=1)] = 0
    time_scale: Annotated[float, Field(ge=0.05, le=1)] = 1
    slow_sec: Annotated[float, Field(ge=0, le=5)] = 0
    flash: UnitInterval = 0
    sound: str | None = None
    rumble: UnitInterval = 0

    def iterate_references(self) -> Iterator[Reference]:
        if self.sound:
            yield "sound", "sound", self.sound


class Look(Record):
    bloom: Annotated[float, Field(ge=0, le=4)] = 0
    saturation: Annotated[float, Field(ge=0, le=4)] = 1
    contrast: Annotated[float, Field(ge=0, le=4)] = 1
    tint: Colour = "#000000"
    tint_opacity: UnitInterval = 0
    vignette: UnitInterval = 0
    vignette_colour: Colour = "#000000"
    aberration: Annotated[float, Field(ge=0, le=20)] = 0
    """The chromatic aberration at the screen corners, in pixels."""
    wobble: Annotated[float, Field(ge=0, le=20)] = 0


class Rig(Record):
    """Attachment points on a right-facing sprite, in sprite widths from its centre."""

    id: Annotated[str, Field(max_length=48)]
    """A sprite name, or `_default` for the fallback values of all other rigs."""
    pivot: Point = (0, 0)
    """The grip point of a weapon sprite."""
    sockets: dict[Id, Point] = Field(default_factory=dict)

    def iterate_references(self) -> Iterator[Reference]:
        if self.id != DEFAULT_RIG:
            yield "id", "sprite", self.id
