"""Converts frame time into a whole number of fixed-length ticks."""

from game.core.clock import TICKS_PER_SECOND

MAX_FRAME_SECONDS = 0.1
"""Below 10 frames per second the simulation slows down instead of accumulating a backlog."""


class FixedTimestep:
    def __init__(self) -> None:
        self.interpolation_alpha = 0.0
        """The accumulated fraction of a tick, used to interpolate between the last two ticks."""

    def consume_ticks(self, seconds: float) -> int:
        tick_count, self.interpolation_alpha = divmod(
            self.interpolation_alpha + seconds * TICKS_PER_SECOND, 1
        )
        return int(tick_count)
