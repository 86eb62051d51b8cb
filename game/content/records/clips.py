"""Clips define the hero's timed actions: poses, and events at fractions of the duration."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.record import (
    Amount,
    Definition,
    Degrees,
    Id,
    Pixels,
    PoiseLevel,
    Record,
    Reference,
    Seconds,
    SignedAmount,
    Speed,
    UnitInterval,
    iterate_card_references,
    iterate_nested_references,
)
from game.core.clock import seconds_to_ticks


class TimedEvent(Definition):
    at: UnitInterval


class WindowEvent(TimedEvent):
    until: UnitInterval

    @model_validator(mode="after")
    def _validate_interval(self) -> Self:
        if self.until <= self.at:
            raise ValueError("until must come after at")
        return self


class Hitbox(WindowEvent):
    """A melee damage window that hits each enemy at most once."""

    kind: Literal["hitbox"]
    reach: Pixels
    arc: Degrees = 360
    width: Pixels = 0
    """If non-zero, the hitbox is a straight thrust of this width instead of an arc."""
    power: Amount = 1
    card: Id | None = None
    """The id of the action card that supplies the stats and statuses. Defaults to the weapon's."""
    knockback: Speed = 300
    breaks: PoiseLevel = 1
    """The poise break level. Only enemies with lower poise are staggered and knocked back."""
    stagger: Annotated[float, Field(ge=0, le=10)] = 1
    """Multiplies the duration of the stagger."""
    launch_sec: Seconds = 0
    shatters: bool = False
    """If true, a hit removes armour and wards."""
    clashes: bool = False
    bounce: Speed = 0
    """The upward speed that a hit gives the hero."""
    category: Literal["melee", "skill"] = "melee"
    tags: tuple[Id, ...] = ()

    def iterate_references(self) -> Iterator[Reference]:
        if self.card:
            yield "card", "action", self.card


class FlagWindow(WindowEvent):
    kind: Literal["parry", "perfect_parry", "invulnerable", "cancel"]


class PoiseWindow(WindowEvent):
    kind: Literal["poise"]
    level: PoiseLevel


class MotionWindow(WindowEvent):
    """Moves the hero in its facing direction at a constant height."""

    kind: Literal["motion"]
    speed: Speed


class FootstepEvent(TimedEvent):
    kind: Literal["footstep"]


class ProjectileEvent(TimedEvent):
    kind: Literal["projectile"]
    cast: str
    """The deck to cast, as space-separated card ids."""
    power: Amount = 1
    directions: Annotated[int, Field(ge=1, le=36)] = 1
    """The number of evenly spaced cast directions. The first is the facing direction."""

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_card_references("cast", self.cast)


class RoarEvent(TimedEvent):
    """Staggers and knocks back the enemies within `radius`, without damage."""

    kind: Literal["roar"]
    radius: Pixels
    breaks: PoiseLevel = 3


class PlayEvent(TimedEvent):
    """Plays a feedback preset or a sound, or applies a timed effect."""

    kind: Literal["feedback", "sound", "timed_effect"]
    name: Id

    def iterate_references(self) -> Iterator[Reference]:
        yield "name", self.kind.replace("_", " "), self.name


class StateChange(TimedEvent):
    """Makes the hero dive at `speed`. The clip and its hitboxes pause here until the hero lands."""

    kind: Literal["state"]
    to: Literal["diving"]
    speed: Annotated[float, Field(ge=60, le=20_000)]


ClipEvent = (
    Hitbox
    | FlagWindow
    | PoiseWindow
    | MotionWindow
    | FootstepEvent
    | ProjectileEvent
    | RoarEvent
    | PlayEvent
    | StateChange
)


class Pose(TimedEvent):
    """A cosmetic keyframe. The hero and the weapon are interpolated between consecutive poses."""

    swing: SignedAmount = 0
    """The weapon's angle from the facing direction, in degrees."""
    extend: SignedAmount = 0
    """The weapon's outward offset, in pixels."""
    lean: SignedAmount = 0
    """The body's tilt towards the facing direction, in degrees."""
    squash: Annotated[float, Field(ge=-1, le=1)] = 0
    hop: Pixels = 0


Stance = Literal["attacking", "dashing", "parrying", "casting", "drinking", "hurt"]


class Clip(Record):
    duration_sec: Annotated[float, Field(ge=0.05, le=10)]
    stance: Stance = "attacking"
    pace: UnitInterval = 0.6
    """The multiplier of the hero's movement speed during the clip."""
    events: tuple[Annotated[ClipEvent, Field(discriminator="kind")], ...] = ()
    poses: tuple[Pose, ...] = ()

    @cached_property
    def duration_ticks(self) -> int:
        return seconds_to_ticks(self.duration_sec)

    @cached_property
    def events_by_tick(self) -> list[list[ClipEvent]]:
        """The active events for each tick of the clip."""
        return [
            [event for event in self.events if tick_index in self.get_tick_range(event)]
            for tick_index in range(self.duration_ticks)
        ]

    def get_tick_range(self, event: ClipEvent) -> range:
        """Return the ticks on which `event` is active. The range has at least one tick."""
        start_tick = min(round(event.at * self.duration_ticks), self.duration_ticks - 1)
        end_tick = round(event.until * self.duration_ticks) if isinstance(event, WindowEvent) else 0
        return range(start_tick, max(end_tick, start_tick + 1))

    @model_validator(mode="after")
    def _validate_pose_order(self) -> Self:
        if (times := [pose.at for pose in self.poses]) != sorted(set(times)):
            raise ValueError("poses must be listed from early to late")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_nested_references("events", self.events)
