"""Volleys as JSON values. A shot is an object under its stored keys, without the fields at their defaults."""

from functools import cache
from typing import Any, cast

from game.content.records.shots import SHOT_STATS, ShotStats
from game.core.schema import JsonObject, deserialize, get_stored_fields
from game.wands.shots import SHOT_STAT_LIMITS, Shot, Volley

MAX_PROJECTILE_COUNT = 500_000
"""The limit across all volleys of a stored battle. Each projectile becomes a row of the spec table."""
MAX_SHOT_COUNT = 50_000

_NESTED_KEYS = "minion_volley", "payload"


def serialize_volley(volley: Volley) -> list[JsonObject]:
    defaults = _get_defaults()
    return [
        {
            key: serialize_volley(value) if key in _NESTED_KEYS else value
            for (key, default), value in zip(defaults.items(), cast(tuple[Any, ...], shot), strict=True)
            if value != default
        }
        for shot in volley
    ]


def deserialize_volleys(data: Any) -> list[Volley]:
    """Parse volleys. Raises `ValueError` for an out-of-range stat or if a shot limit is exceeded."""
    defaults, shot_count = _get_defaults(), 0

    def convert_to_rows(volley: Any) -> list[list[Any]]:
        nonlocal shot_count
        if (shot_count := shot_count + len(volley)) > MAX_SHOT_COUNT:
            raise ValueError(f"it holds more than the limit of {MAX_SHOT_COUNT:,} distinct shots")
        shots = ((defaults | shot) for shot in volley)
        return [
            [convert_to_rows(shot[key]) if key in _NESTED_KEYS else shot[key] for key in defaults]
            for shot in shots
        ]

    if len(data) > MAX_SHOT_COUNT:
        raise ValueError(f"it holds more than the limit of {MAX_SHOT_COUNT:,} volleys")
    volleys: list[Volley] = deserialize(list[Volley], list(map(convert_to_rows, data)))
    _check_ranges([shot for volley in volleys for shot in volley])
    return volleys


def _check_ranges(pending: list[Shot]) -> None:
    first_index, projectile_count = Shot._fields.index(SHOT_STATS[0]), 0
    while pending:
        shot = pending.pop()
        numbers = cast(tuple[float, ...], shot[first_index:])
        for value, (stat, (low, high)) in zip(numbers, SHOT_STAT_LIMITS.items(), strict=False):
            if not low <= value <= high:
                raise ValueError(f"a shot's {stat} is out of range")
        if (projectile_count := projectile_count + shot.projectile_count) > MAX_PROJECTILE_COUNT:
            raise ValueError(f"it holds more than the limit of {MAX_PROJECTILE_COUNT:,} projectiles")
        pending += (*shot.payload, *shot.minion_volley)


@cache
def _get_defaults() -> JsonObject:
    """Return the `Shot` defaults by stored key, in field order. A required field maps to None."""
    defaults = dict(Shot._field_defaults)
    for name, stat in zip(Shot._fields[Shot._fields.index(SHOT_STATS[0]) :], SHOT_STATS, strict=False):
        if not (field_info := ShotStats.model_fields[stat]).is_required():
            defaults[name] = field_info.default
    return {field.key or field.name: defaults.get(field.name) for field in get_stored_fields(Shot)}
