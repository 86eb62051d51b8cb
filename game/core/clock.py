"""The fixed time step."""

TICKS_PER_SECOND = 60
TICK_SECONDS = 1 / TICKS_PER_SECOND
NEVER_TICK = 2**31 - 1
"""A sentinel tick that is never reached and fits an int32 column."""

DISTANT_PAST_TICK = -100_000


def seconds_to_ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)
