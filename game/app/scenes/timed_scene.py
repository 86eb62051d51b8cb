"""The base class of the scenes that the `stress` command times."""

from abc import ABC, abstractmethod
from collections import deque

from game.app.services.context import AppContext
from game.content.records.settings import Quality
from game.core.frame_profile import FrameProfile
from game.core.parallel import MAX_THREAD_COUNT, get_thread_count, set_thread_count
from game.gfx.profiler import ProfileDetail
from game.lab.timing import Measurement
from game.ui.panels.stress_controls import ControlRow
from game.view.resources.quality import QUALITY_LEVELS

QUALITY_KEY, THREAD_KEYS = "Q", ("5", "6")
QUALITY_CHOICES: list[Quality] = [*QUALITY_LEVELS, "auto"]


class TimedScene(ABC):
    """Profiles every frame, and passes those after the warm-up to a `Measurement`."""

    def __init__(self, app_context: AppContext, measurement: Measurement, quality: Quality) -> None:
        self.app_context, self._measurement = app_context, measurement
        self.is_finished = self._was_warming_up = False
        self._frames_in_flight = deque[FrameProfile]()
        self._set_quality(quality)
        app_context.device.profiler.request_detail(ProfileDetail.PASSES)

    @abstractmethod
    def _advance_frame(self, seconds: float) -> None:
        """Tick and draw one frame."""

    @property
    @abstractmethod
    def _is_warming_up(self) -> bool: ...

    @property
    @abstractmethod
    def _has_ended(self) -> bool:
        """Whether the last timed tick has run."""

    def run_frame(self, seconds: float) -> None:
        profiler = self.app_context.device.profiler
        profiler.request_detail(ProfileDetail.PASSES)
        while self._frames_in_flight and self._frames_in_flight[0].is_complete:
            self._measurement.add_frame(self._frames_in_flight.popleft())
        # The warm-up is measured too, and then discarded, so that a run ended early still has a report.
        if self._was_warming_up and not self._is_warming_up:
            self._restart_measurement()
        self._was_warming_up = self._is_warming_up
        if not self._has_ended:
            self._frames_in_flight.append(profiler.frame)
        # Frames continue until the last timed one completes, so that it is measured under the same load.
        self.is_finished = self._has_ended and not self._frames_in_flight
        self._advance_frame(seconds)

    def _restart_measurement(self) -> None:
        self._frames_in_flight.clear()
        self._measurement.reset()

    def _set_quality(self, quality: Quality) -> None:
        settings = self.app_context.settings
        settings.apply_settings(settings.current.model_copy(update={"quality": quality, "vsync": False}))

    def _handle_common_key(self, key_name: str | None) -> bool:
        """Change the quality or the thread count, and return whether `key_name` is one of their keys."""
        if key_name == QUALITY_KEY:
            index = QUALITY_CHOICES.index(self.app_context.settings.current.quality)
            self._set_quality(QUALITY_CHOICES[(index + 1) % len(QUALITY_CHOICES)])
        elif key_name in THREAD_KEYS:
            step = 1 if key_name == THREAD_KEYS[1] else -1
            set_thread_count(min(max(get_thread_count() + step, 1), MAX_THREAD_COUNT))
        return key_name in (QUALITY_KEY, *THREAD_KEYS)

    def _list_common_controls(self) -> tuple[ControlRow, ...]:
        text, quality = self.app_context.ui.text, self.app_context.settings.current.quality
        return (
            ControlRow(THREAD_KEYS, "STRESS_THREADS", str(get_thread_count())),
            ControlRow((QUALITY_KEY,), "SETTING_QUALITY", text(f"CHOICE_{quality.upper()}")),
            ControlRow(("F3",), "STRESS_OVERLAY"),
            ControlRow(("Escape",), "STRESS_QUIT"),
        )
