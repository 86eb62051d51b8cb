"""The moves of a nominal hero, which ratings and DPS estimates assume in the absence of input."""

from game.content.records.conditions import MoveEvent, Sensor, SensorValues

MOVE_INTERVAL_SECONDS: dict[MoveEvent, int] = {
    "dash": 3,
    "dodge": 12,
    "parry": 12,
    "swing": 1,
    "landing": 2,
    "shield_break": 24,
    "skill": 6,
}
"""Each divides 24, so that 24 seconds contain a whole number of every move."""

NOMINAL_SENSOR_VALUES: dict[Sensor, float] = {"speed": 200.0, "combo": 4.0, "soul": 50.0}
MOVE_SENSOR_VALUES: dict[MoveEvent, SensorValues] = {
    "dash": {"speed": 900.0},
    "dodge": {"speed": 900.0},
    "swing": {"enemy_distance": 60.0},
    "landing": {"enemy_distance": 150.0},
}
"""The values of sensors during a move."""
