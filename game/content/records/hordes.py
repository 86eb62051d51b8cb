"""A wave's horde, which the spawn director refills towards an alive target."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Annotated, Self

from pydantic import Field, model_validator

from game.content.records.record import (
    Definition,
    Id,
    Reference,
    Seconds,
    iterate_nested_references,
)

MAX_HORDE_SIZE = 100_000
MAX_WAVE_SECONDS = 3600


def interpolate_points(points: Sequence[tuple[float, float]], x: float) -> float:
    """Interpolate linearly between `points`, which are sorted by x, and clamp outside their range.

    Unlike `np.interp`, the result does not depend on whether the compiler fuses multiplication and addition.
    """
    for (start_x, start_y), (end_x, end_y) in pairwise(points):
        if x < end_x:
            return start_y + (end_y - start_y) * max(x - start_x, 0) / (end_x - start_x)
    return points[-1][1]


class HordeMember(Definition):
    enemy_id: Id
    weight: Annotated[float, Field(gt=0, le=1e6)] = 1
    """The member's share of the alive target, relative to the other active members."""
    from_sec: Seconds = 0
    until_sec: Seconds = MAX_WAVE_SECONDS

    @model_validator(mode="after")
    def _validate_interval(self) -> Self:
        if self.from_sec >= self.until_sec:
            raise ValueError("from_sec must be less than until_sec")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield "enemy_id", "enemy", self.enemy_id


class Horde(Definition):
    size: Annotated[int, Field(ge=1, le=MAX_HORDE_SIZE)]
    """The alive target at an intensity of 1."""
    mix: Annotated[tuple[HordeMember, ...], Field(min_length=1, max_length=32)]
    intensity: Annotated[
        tuple[tuple[Seconds, Annotated[float, Field(ge=0, le=10)]], ...], Field(min_length=1, max_length=64)
    ] = ((0, 1),)
    """Points of (seconds, multiplier of `size`), interpolated linearly."""
    refill_sec: Annotated[float, Field(ge=0.5, le=600)] = 6
    """The spawn rate is at most the alive target divided by this."""
    stream_count: Annotated[int, Field(ge=1, le=16)] = 1
    """The number of evenly spaced directions from which enemies enter."""
    stream_arc: Annotated[float, Field(ge=1, le=360)] = 360
    """The width of each stream, in degrees."""
    stream_turn: Annotated[float, Field(ge=-360, le=360)] = 0
    """The rotation of the streams, in degrees per second."""

    @model_validator(mode="after")
    def _validate_intensity_order(self) -> Self:
        if any(start[0] >= end[0] for start, end in pairwise(self.intensity)):
            raise ValueError("the seconds of intensity must be strictly increasing")
        return self

    @property
    def peak_point(self) -> tuple[float, float]:
        """The earliest point of `intensity` with the highest multiplier."""
        return max(self.intensity, key=lambda point: point[1])

    @property
    def peak_count(self) -> int:
        return ceil(self.size * self.peak_point[1])

    def compute_alive_target(self, seconds: float) -> float:
        return self.size * interpolate_points(self.intensity, seconds)

    def compute_spawn_capacity(self, seconds: float) -> float:
        """Return the number of enemies that spawn in the first `seconds` at the maximum rate."""
        times = 0, *(time for time, _ in self.intensity if 0 < time < seconds), seconds
        return sum(
            (self.compute_alive_target(start) + self.compute_alive_target(end)) * (end - start)
            for start, end in pairwise(times)
        ) / (2 * self.refill_sec)

    def compute_shares(self, seconds: float) -> dict[str, float]:
        """Return each enemy id's fraction of the alive target. It is empty if no member is active."""
        members = [member for member in self.mix if member.from_sec <= seconds < member.until_sec]
        total_weight, shares = sum(member.weight for member in members), dict[str, float]()
        for member in members:
            shares[member.enemy_id] = shares.get(member.enemy_id, 0) + member.weight / total_weight
        return shares

    def compute_typical_counts(self) -> dict[str, int]:
        """Return each enemy id's alive target at an intensity of 1, when it joins the mix."""
        return {
            member.enemy_id: ceil(self.size * self.compute_shares(member.from_sec)[member.enemy_id])
            for member in self.mix
        }

    def iterate_references(self) -> Iterator[Reference]:
        return iterate_nested_references("mix", self.mix)
