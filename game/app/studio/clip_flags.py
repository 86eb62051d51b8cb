"""Lint checks for clips that pass content validation."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import radians
from typing import Literal, NamedTuple

from game.content.records.clips import Clip, ClipEvent, Hitbox, WindowEvent

WEAPON_TIP_RADIUS_PX = 60
"""The distance from the hero, used to compare the speed of a swing with that of a thrust."""
STRIKE_SPEED_FRACTION = 0.5
"""The minimum weapon speed that counts as a strike, as a fraction of its top speed."""
STRIKE_TOLERANCE_TICKS = 1
ROUNDING_TOLERANCE_TICKS = 0.25
"""A time that rounding moves by more than this produces a warning."""
EPSILON_TICKS = 0.02
"""The comparison tolerance, since clip times are fractions stored with few decimals."""

Severity = Literal["bad", "drifted", "rounded"]


class ClipWarning(NamedTuple):
    severity: Severity
    event_index: int | None
    """The index in `clip.events`, or None if the warning applies to the whole clip."""
    message: str


def find_clip_warnings(clip: Clip) -> list[ClipWarning]:
    """Return the warnings for `clip`, most severe first."""
    return [
        *_check_missing_events(clip),
        *_check_event_validity(clip),
        *_check_overlaps(clip),
        *_check_hitbox_timing(clip),
        *_check_rounding(clip),
    ]


def find_strike_intervals(clip: Clip) -> list[tuple[float, float]]:
    """Return the (start, end) tick intervals in which the poses move the weapon fastest."""
    segments = [
        (
            start_pose,
            end_pose,
            (
                radians(abs(end_pose.swing - start_pose.swing)) * WEAPON_TIP_RADIUS_PX
                + max(end_pose.extend - start_pose.extend, 0)
            )
            / (end_pose.at - start_pose.at),
        )
        for start_pose, end_pose in pairwise(clip.poses)
    ]
    min_speed = STRIKE_SPEED_FRACTION * max((speed for _, _, speed in segments), default=0)
    return [
        (start_pose.at * clip.duration_ticks, end_pose.at * clip.duration_ticks)
        for start_pose, end_pose, speed in segments
        if speed and speed >= min_speed
    ]


def tick_to_fraction(clip: Clip, tick: float) -> float:
    """Return the start of `tick` as a fraction of the clip's length."""
    return round(
        tick / clip.duration_ticks, 3 if clip.duration_ticks <= 20 else 4 if clip.duration_ticks <= 200 else 5
    )


def compute_snapped_times(clip: Clip, event: ClipEvent) -> dict[str, float]:
    """Return the time fields of `event` that change when snapped to their effective ticks."""
    span = clip.get_tick_range(event)
    endpoints = {"at": span.start} | ({"until": span.stop} if isinstance(event, WindowEvent) else {})
    return {
        field: tick_to_fraction(clip, tick)
        for field, tick in endpoints.items()
        if abs(getattr(event, field) * clip.duration_ticks - tick) > EPSILON_TICKS
    }


def _list_event_spans(clip: Clip, kind: str) -> list[range]:
    return [clip.get_tick_range(event) for event in clip.events if event.kind == kind]


def _check_missing_events(clip: Clip) -> Iterator[ClipWarning]:
    kinds = {event.kind for event in clip.events}
    if clip.stance == "attacking" and kinds.isdisjoint(("hitbox", "projectile", "roar")):
        yield ClipWarning("bad", None, "This attack has no hitbox, so it hits nothing.")
    if clip.stance == "attacking" and "cancel" not in kinds:
        yield ClipWarning("bad", None, "This attack has no cancel window, so no combo can go on from it.")
    if clip.stance == "parrying" and "parry" not in kinds:
        yield ClipWarning("bad", None, "This parry has no parry window.")


def _check_event_validity(clip: Clip) -> Iterator[ClipWarning]:
    parry_ticks = {tick for span in _list_event_spans(clip, "parry") for tick in span}
    for index, event in enumerate(clip.events):
        span = clip.get_tick_range(event)
        if (
            isinstance(event, WindowEvent)
            and (event.until - event.at) * clip.duration_ticks < 1 - EPSILON_TICKS
        ):
            yield ClipWarning("bad", index, "It is shorter than a tick, and will last a whole one.")
        if event.kind == "perfect_parry" and not parry_ticks.issuperset(span):
            yield ClipWarning("bad", index, "It reaches outside the parry window.")
        if event in clip.events[:index]:
            yield ClipWarning("bad", index, "It repeats an earlier event exactly.")
        if isinstance(event, Hitbox):
            if not event.reach or not (event.arc or event.width):
                yield ClipWarning("bad", index, "It covers no ground.")
            if any(cancel_span.start < span.stop for cancel_span in _list_event_spans(clip, "cancel")):
                yield ClipWarning(
                    "bad", index, "The cancel window opens before it ends, so a press can cut it off."
                )


def _check_overlaps(clip: Clip) -> Iterator[ClipWarning]:
    consequences = {"hitbox": "they share one list of victims", "motion": "only the first moves the hero"}
    for (_, first), (index, second) in combinations(enumerate(clip.events), 2):
        if (
            first.kind == second.kind
            and first.kind in consequences
            and {*clip.get_tick_range(first)} & {*clip.get_tick_range(second)}
        ):
            yield ClipWarning("bad", index, f"It overlaps another {first.kind}: {consequences[first.kind]}.")


def _check_hitbox_timing(clip: Clip) -> Iterator[ClipWarning]:
    """Yield a warning for each hitbox that does not start during a strike interval.

    A hitbox may end after the strike, as in a ground slam.
    """
    strike_intervals = find_strike_intervals(clip)
    for index, event in enumerate(clip.events):
        if isinstance(event, Hitbox) and strike_intervals:
            start_tick = clip.get_tick_range(event).start
            offset_ticks = min(
                (start_tick - min(max(start_tick, start), end) for start, end in strike_intervals), key=abs
            )
            if abs(offset_ticks) > STRIKE_TOLERANCE_TICKS + EPSILON_TICKS:
                relation = "after" if offset_ticks > 0 else "before"
                yield ClipWarning(
                    "drifted", index, f"It opens {abs(offset_ticks):.1f} ticks {relation} the poses' strike."
                )


def _check_rounding(clip: Clip) -> Iterator[ClipWarning]:
    for index, event in enumerate(clip.events):
        span = clip.get_tick_range(event)
        endpoints = [("starts", event.at, span.start)]
        if isinstance(event, WindowEvent):
            endpoints.append(("ends", event.until, span.stop))
        if descriptions := [
            f"{endpoint_label} on tick {tick}, not {fraction * clip.duration_ticks:.1f}"
            for endpoint_label, fraction, tick in endpoints
            if abs(fraction * clip.duration_ticks - tick) > ROUNDING_TOLERANCE_TICKS
        ]:
            yield ClipWarning("rounded", index, f"It {' and '.join(descriptions)}.")
