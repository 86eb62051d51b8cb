"""The sensors that wands and passives can read, and conditions on their values."""

import operator
from collections.abc import Callable, Mapping
from typing import Annotated, Literal, get_args

from pydantic import Field

from game.content.records.record import Definition, SignedAmount

Sensor = Literal[
    "hp_percent",
    "enemy_distance",
    "enemies_near",
    "elites",
    "speed",
    "since_hurt",
    "chance",
    "energy_percent",
    "combo",
    "soul",
]
SENSORS: tuple[Sensor, ...] = get_args(Sensor)
SensorValues = Mapping[Sensor, float]

DEFAULT_SENSOR_VALUES: SensorValues = {
    "hp_percent": 100.0,
    "enemy_distance": 300.0,
    "enemies_near": 0.0,
    "elites": 0.0,
    "speed": 200.0,
    "since_hurt": 60.0,
    "chance": 25.0,
    "energy_percent": 100.0,
    "combo": 0.0,
    "soul": 0.0,
}
"""The sensor values that are used outside a battle."""

MoveEvent = Literal["dash", "dodge", "parry", "swing", "landing", "shield_break", "skill"]
"""The events of the hero that can cast a wand. A swing must hit, and a parry must deflect an attack."""
MOVE_EVENTS: tuple[MoveEvent, ...] = get_args(MoveEvent)

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "lt": operator.lt,
    "gt": operator.gt,
    "eq": operator.eq,
}


class Condition(Definition):
    sensor: Sensor
    test: Literal["lt", "gt", "eq"]
    value: SignedAmount

    def is_satisfied(self, sensors: SensorValues) -> bool:
        return COMPARISONS[self.test](sensors[self.sensor], self.value)


class SensorScale(Definition):
    """A count that increases by one for each full `step` of a sensor's value, up to `max`."""

    sensor: Sensor
    step: Annotated[float, Field(ge=0.01, le=1e6)]
    max: Annotated[int, Field(ge=1, le=16)]

    def compute_count(self, sensors: SensorValues) -> int:
        return min(max(int(sensors[self.sensor] / self.step), 0), self.max)
