"""The flat table of every kind of shot in flight. Releasing a payload is a lookup in it."""

import json
from collections.abc import Iterable
from enum import IntEnum
from math import radians
from typing import Any, Self, get_args

import numpy as np

from game.content.records.cards import TriggerEvent
from game.content.records.shots import COPY_TO_SPECS, ShotFeature, ShotStats
from game.core.arrays import F32, F64, I32, I64, Array, Bools
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.core.pool import Pool
from game.wands.shot_storage import deserialize_volleys, serialize_volley
from game.wands.shots import NO_INDEX, Shot, Volley

TRIGGERS: dict[TriggerEvent | None, int] = {
    trigger: code for code, trigger in enumerate((None, *get_args(TriggerEvent)))
}

MAX_LANES = 6
"""A volley with more shots than this reduces the lane spacing instead of widening."""

TRIGGER_FEATURES: dict[TriggerEvent, ShotFeature] = {
    trigger: ShotFeature[f"ON_{trigger.upper()}"] for trigger in get_args(TriggerEvent)
}

COPIED_FIELDS = (
    *("card", "credited_card", "element", "damage_type", "statuses", "zone", "minion", "crit_damage"),
    *(name for name, field in ShotStats.model_fields.items() if COPY_TO_SPECS in field.metadata),
)
"""The columns that hold a `Shot`'s field of the same name, in the same unit."""

FIELD_FEATURES = {
    name: marker
    for name, field in ShotStats.model_fields.items()
    for marker in field.metadata
    if isinstance(marker, ShotFeature)
}
"""The feature that each field enables when it is non-zero."""


class DamageSource(IntEnum):
    """What launched a volley. Its payloads, zones and minions have the same source."""

    WANDS = 0
    MELEE = 1
    SKILLS = 2
    OTHER = 3
    """Reactions and reflected shots."""


def _list_features(shot: Shot) -> list[ShotFeature]:
    features = [feature for name, feature in FIELD_FEATURES.items() if getattr(shot, name)]
    if shot.statuses:
        features.append(ShotFeature.STATUSES)
    if shot.zone != NO_INDEX:
        features.append(ShotFeature.ZONE)
    if shot.minion != NO_INDEX:
        features.append(ShotFeature.MINION)
    if shot.trigger:
        features.append(TRIGGER_FEATURES[shot.trigger])
    return features


class Specs(Pool):
    """One row per projectile of each distinct volley. A volley's rows are consecutive."""

    volley: I32
    canonical_row: I32
    """The first row of its volley that holds an equal shot."""
    lane: F32
    """The shot's offset from the centre of the volley, in lanes."""
    angle: F32
    """The projectile's angle within its shot's arc, in radians."""
    spread: F32
    card: I32
    credited_card: I32
    element: I32
    damage: F64
    damage_type: I32
    crit: F32
    crit_damage: F64
    statuses: I64
    linger: F32
    knockback: F32
    blast: F32
    area: F32
    drill: Bools
    exploit: F32
    slayer: F32
    execute: F32
    leech: F32
    guard: Bools
    proc: F32
    speed: F32
    radius: F32
    lifetime: I32
    blink: Bools
    beam: Bools
    ghost: Bools
    pierce: I32
    bounce: I32
    turn_rate: F32
    acceleration: F32
    sway: F32
    curve: F32
    orbit: F32
    recall: Bools
    growth: F32
    zone: I32
    minion: I32
    minion_first: I32
    minion_count: I32
    trigger: I32
    timer: I32
    payload_first: I32
    payload_count: I32
    source: I32
    """The `DamageSource` that last launched the volley. Only metrics read it, so it is not stored."""

    _spans: dict[Volley, tuple[int, int]]
    _is_feature_used: list[bool]
    """Indexed by `ShotFeature`."""

    def __init__(self, width: int = 1) -> None:
        super().__init__(width)
        self.clear()

    def clear(self) -> None:
        super().clear()
        self._volley_json: list[str] = []
        """The JSON of the leading volleys, cached for checksums."""
        self._spans, self._is_feature_used = {}, [False] * (max(ShotFeature) + 1)

    def has_feature(self, *features: ShotFeature) -> bool:
        """Return whether any row enables at least one of `features`."""
        for feature in features:  # noqa: SIM110 - a generator costs several times as much, on every tick
            if self._is_feature_used[feature]:
                return True
        return False

    def intern_volley(self, volley: Volley, source: int = DamageSource.WANDS) -> tuple[int, int]:
        """Return the first row and the row count of `volley`, adding it and its nested volleys if new."""
        if not volley:
            return 0, 0
        if (span := self._spans.get(volley)) is None:
            child_spans = [
                (*self.intern_volley(shot.payload, source), *self.intern_volley(shot.minion_volley, source))
                for shot in volley
            ]
            first_row = len(self)
            canonical_rows: dict[Shot, int] = {}
            lane_spacing = min(1, MAX_LANES / len(volley))
            for index, (shot, spans) in enumerate(zip(volley, child_spans, strict=True)):
                lane = (index - (len(volley) - 1) / 2) * lane_spacing
                self._add_shot(shot, spans, lane, canonical_rows.setdefault(shot, len(self)))
            span = self._spans[volley] = first_row, len(self) - first_row
        if self.source.item(span[0]) != source:
            self.source[span[0] : span[0] + span[1]] = source
            for shot in volley:
                self.intern_volley(shot.payload, source)
                self.intern_volley(shot.minion_volley, source)
        return span

    def retain_rows(self, used_rows: Array) -> I32:
        """Free the volleys that are unreachable from `used_rows`. Return the new index of each old row."""
        old_spans = list(self._spans.items())
        row_mapping = np.zeros(len(self), np.int32)
        retained_volleys = np.unique(self.volley.take(used_rows))
        old_sources = self.source.tolist()
        self.clear()
        for index in retained_volleys:
            volley, (first_row, count) = old_spans[index]
            new_first_row, _ = self.intern_volley(volley, old_sources[first_row])
            row_mapping[first_row : first_row + count] = new_first_row + np.arange(count)
        return row_mapping

    def _add_shot(self, shot: Shot, spans: tuple[int, ...], lane: float, canonical_row: int) -> None:
        count = shot.projectile_count
        for feature in _list_features(shot):
            self._is_feature_used[feature] = True
        # A swaying shot starts at its maximum sway angle, so that its path is centred on the aim line.
        heading = radians(shot.aim + shot.sway)
        self.add(
            count,
            **{field: getattr(shot, field) for field in COPIED_FIELDS},
            **dict(
                zip(("payload_first", "payload_count", "minion_first", "minion_count"), spans, strict=True)
            ),
            volley=len(self._spans),
            canonical_row=canonical_row,
            lane=lane,
            angle=heading + (np.arange(count) - (count - 1) / 2) * (radians(shot.arc) / count),
            spread=radians(shot.spread),
            knockback=shot.knockback * TICK_SECONDS,
            blast=shot.blast * shot.area,
            speed=shot.beam or shot.speed * TICK_SECONDS,
            lifetime=1 if shot.beam else max(seconds_to_ticks(shot.lifetime), 1),
            pierce=round(shot.pierce),
            bounce=round(shot.bounce),
            turn_rate=radians(shot.homing) * TICK_SECONDS,
            acceleration=shot.acceleration * TICK_SECONDS * TICK_SECONDS,
            sway=radians(shot.sway),
            curve=radians(shot.curve) * TICK_SECONDS,
            growth=shot.growth * TICK_SECONDS,
            trigger=TRIGGERS[shot.trigger],
            timer=seconds_to_ticks(shot.timer),
        )

    @property
    def volleys(self) -> list[Volley]:
        """The interned volleys in order, which determine all columns except `source`."""
        return list(self._spans)

    @classmethod
    def from_volleys(cls, volleys: Iterable[Volley]) -> Self:
        specs = cls()
        for volley in volleys:
            specs.intern_volley(volley)
        return specs

    def list_checksum_buffers(self) -> list[Any]:
        for volley in self.volleys[len(self._volley_json) :]:
            self._volley_json.append(json.dumps(serialize_volley(volley), sort_keys=True))
        return [f"[{', '.join(self._volley_json)}]".encode()] if self else []

    def serialize(self) -> Any:
        return list(map(serialize_volley, self._spans))

    @classmethod
    def deserialize(cls, serialized: Any) -> Self:
        return cls.from_volleys(deserialize_volleys(serialized))
