"""The schema of enemy attacks. docs/modding.md gives each field's unit and default."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.clips import TimedEvent, WindowEvent
from game.content.records.record import (
    Amount,
    Definition,
    Degrees,
    Id,
    Pixels,
    PoiseLevel,
    Reference,
    Seconds,
    Speed,
    UnitInterval,
    iterate_nested_references,
)

MIN_TELEGRAPH_SECONDS = 0.5

TelegraphSeconds = Annotated[float, Field(ge=MIN_TELEGRAPH_SECONDS, le=10)]
Count = Annotated[int, Field(ge=0, le=200)]
ParryRule = Literal["any", "perfect", "none"]


class EnemyGroup(Definition):
    enemy_id: Id
    count: Annotated[int, Field(ge=1, le=200)]


class CommonFields(Definition):
    """The timing and damage that every behaviour of an attack shares."""

    range: Pixels = 400
    windup_sec: TelegraphSeconds = 0.7
    cooldown_sec: Seconds = 3
    damage: Amount = 0
    """The damage of each shot, shell, slam and shockwave."""
    parry: ParryRule = "any"
    """The parry types that block the attack's shots, slam and dash."""
    clashes: bool = False
    """If true, a melee swing that hits the dash cancels both the swing and the dash."""
    breaks: PoiseLevel = 1
    """The poise break level. The attack staggers a hero with lower poise."""
    inflicts: Id | None = None
    """The id of a timed effect that is applied to the hero on a hit."""

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        if self.inflicts:
            yield "inflicts", "timed effect", self.inflicts


class RelocationFields(Definition):
    leap_sec: Annotated[float, Field(ge=0, le=10)] = 0
    """The duration of a leap to the hero's position at the start of the wind-up."""
    blink_distance: Pixels = 0
    """The distance from the hero to which the enemy teleports."""


class DashFields(Definition):
    dash_speed: Speed = 0
    dash_sec: Seconds = 0


class ShotFields(Definition):
    shots: Count = 0
    shot_arc: Degrees = 0
    shot_speed: Speed = 220
    shot_homing: Degrees = 0
    """The turn rate of the shots, in degrees per second."""
    shot_sprite: str = "shot_enemy"

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "shot_sprite", "sprite", self.shot_sprite


class ShellFields(Definition):
    shells: Count = 0
    """The number of shells, which pass over walls.

    The first lands at the hero's position, and the rest within `shell_scatter`.
    """
    shell_radius: Pixels = 56
    shell_scatter: Pixels = 200
    shell_sec: TelegraphSeconds = 1.2
    puddle_sec: Seconds = 0
    """The duration for which each shell's impact area damages a grounded hero."""


class SlamFields(Definition):
    slam_radius: Pixels = 0
    slam_at: Literal["hero", "self"] = "hero"


class ShockwaveFields(Definition):
    shockwave_radius: Pixels = 0
    """The final radius of a ground-level ring that expands from the enemy."""
    shockwave_speed: Annotated[float, Field(ge=20, le=2000)] = 240


class SummonFields(Definition):
    summon: EnemyGroup | None = None

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        if self.summon:
            yield "summon.enemy_id", "enemy", self.summon.enemy_id


class AuraFields(Definition):
    aura_radius: Pixels = 0
    """The radius within which `heal` and `ward` apply."""
    heal: UnitInterval = 0
    ward: Annotated[int, Field(ge=0, le=10_000)] = 0
    """The number of hits that each ally in the aura absorbs."""

    @model_validator(mode="after")
    def _check_aura_radius(self) -> Self:
        if (self.heal or self.ward) and not self.aura_radius:
            raise ValueError("heal and ward need aura_radius")
        return self


class SelfDestructFields(Definition):
    self_destructs: bool = False


Turn = Annotated[float, Field(ge=-180, le=180)]
"""An angle from the attacker's heading, in degrees."""


class AttackHitbox(WindowEvent):
    """A circle, `offset` pixels from the attacker, that deals the attack's damage while it is open."""

    kind: Literal["hitbox"]
    radius: Annotated[float, Field(ge=10, le=4000)]
    offset: Pixels = 0
    turn: Turn = 0


class AttackStrike(TimedEvent):
    """Executes `attack` once, without its wind-up and cooldown."""

    kind: Literal["strike"]
    attack: Attack
    turn: Turn = 0

    @model_validator(mode="after")
    def _validate_attack(self) -> Self:
        if self.attack.events or not self.attack.is_stationary_single_strike:
            raise ValueError("a strike's attack cannot leap, blink, dash, repeat or have events")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_nested_references("attack", self.attack)


class AttackRoar(TimedEvent):
    """Pushes back a hero within `radius`, without damage."""

    kind: Literal["roar"]
    radius: Pixels = 0


class AttackPhaseChange(TimedEvent):
    """Ends the attack and begins the attacker's next phase, at its current health."""

    kind: Literal["phase"]


AttackEvent = AttackHitbox | AttackStrike | AttackRoar | AttackPhaseChange


class ClipFields(Definition):
    duration_sec: Annotated[float, Field(ge=0.05, le=30)] = 1
    """The length of the clip that follows the wind-up, if the attack has `events`."""
    events: Annotated[
        tuple[Annotated[AttackEvent, Field(discriminator="kind")], ...], Field(max_length=32)
    ] = ()
    """The events of that clip, at times from 0 to 1."""

    @property
    def strike_attacks(self) -> list[Attack]:
        """The attacks of the `strike` events, in order."""
        return [event.attack for event in self.events if isinstance(event, AttackStrike)]

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from iterate_nested_references("events", self.events)


# The JSON is flat. pydantic orders its keys from the last base class to the first.
class Attack(
    ClipFields,
    SelfDestructFields,
    AuraFields,
    SummonFields,
    ShockwaveFields,
    SlamFields,
    ShellFields,
    ShotFields,
    DashFields,
    RelocationFields,
    CommonFields,
):
    """A wind-up, an optional leap or blink, then any other behaviours, executed `repeats` times."""

    repeats: Annotated[int, Field(ge=1, le=60)] = 1
    repeat_sec: Annotated[float, Field(ge=0.05, le=10)] = 0.17
    repeat_turn: Annotated[float, Field(ge=-180, le=180)] = 0
    """The rotation of the aim between repeats, in degrees."""

    @property
    def is_stationary_single_strike(self) -> bool:
        return not (
            self.leap_sec or self.blink_distance or self.dash_speed or self.dash_sec or self.repeats > 1
        )

    @model_validator(mode="after")
    def _validate_movement(self) -> Self:
        if sum(map(bool, (self.leap_sec, self.blink_distance, self.dash_speed))) > 1:
            raise ValueError("an attack may leap, blink or dash, but only one of them")
        if self.dash_speed and self.repeats > 1:
            raise ValueError("a dash cannot repeat, since only the first would be telegraphed")
        if self.events and not self.is_stationary_single_strike:
            raise ValueError("an attack with events cannot leap, blink, dash or repeat")
        if self.slam_at == "self" and (self.leap_sec or self.blink_distance):
            raise ValueError("after a leap or a blink a slam lands at its feet anyway: leave slam_at out")
        return self
