"""Full-screen effects: looks, pulses, flashes, camera shake and time scaling."""

from functools import lru_cache
from typing import Any

from game.content.records.effects import Feedback, Look, ScreenPulse
from game.gfx.colour import Colour
from game.view.resources.render_resources import RenderResources

LOOK_BLEND_SECONDS = 0.4
FLASH_SECONDS = 0.18
FLASH_COOLDOWN_SECONDS = 0.4
"""The minimum interval between flashes or pulses, which limits them to under three per second."""
REDUCED_FLASH_MULTIPLIER = 0.3
"""Scales pulses when reduced flashing is enabled. Screen flashes are disabled entirely."""

LookValues = tuple[float, ...]


class ScreenEffects:
    """The state of the full-screen effects. It runs on real time, unaffected by hit-stop."""

    def __init__(self, resources: RenderResources) -> None:
        self._resources = resources
        self.time = 0.0
        self.look_id = "default"
        self._start_values = self._blended_values = _pack_look_values(resources.catalog.looks["default"])
        self._target_look_id, self._blend_start_time = self.look_id, -LOOK_BLEND_SECONDS
        self._pulse: tuple[ScreenPulse, float] | None = None
        """The active pulse and its opacity."""
        self._flash_strength, self._flash_start_time = 0.0, -FLASH_COOLDOWN_SECONDS
        self._pulse_start_time = self._hit_stop_end_time = self._slow_motion_end_time = 0.0
        self._time_scale = 1.0
        self.shake = self.rumble = 0.0
        """The maximum values requested since the owner last reset them."""

    def advance_time(self, seconds: float) -> float:
        """Advance by `seconds` of real time and return the elapsed battle time."""
        stopped_seconds = min(max(self._hit_stop_end_time - self.time, 0), seconds)
        slowed_seconds = min(
            max(self._slow_motion_end_time - self.time - stopped_seconds, 0), seconds - stopped_seconds
        )
        self.time += seconds
        if self.look_id != self._target_look_id:
            self._start_values, self._target_look_id, self._blend_start_time = (
                self._blended_values,
                self.look_id,
                self.time - seconds,
            )
        fraction = min((self.time - self._blend_start_time) / LOOK_BLEND_SECONDS, 1)
        self._blended_values = _blend_values(
            self._start_values, self._resources.catalog.looks[self._target_look_id], fraction
        )
        return seconds - stopped_seconds - slowed_seconds * (1 - self._time_scale)

    def apply_feedback(self, feedback: Feedback) -> None:
        self.shake = max(self.shake, feedback.shake * self._resources.settings.shake)
        self.rumble = max(self.rumble, feedback.rumble * self._resources.settings.rumble)
        self._hit_stop_end_time = max(self._hit_stop_end_time, self.time + feedback.hit_stop_sec)
        if feedback.slow_sec:
            self._time_scale = feedback.time_scale
            self._slow_motion_end_time = max(self._hit_stop_end_time, self.time) + feedback.slow_sec
        if feedback.flash and not self._resources.settings.reduced_flashing and self._can_flash():
            self._flash_strength, self._flash_start_time = feedback.flash, self.time

    def start_pulse(self, pulse: ScreenPulse, opacity: float) -> None:
        if self._can_flash():
            self._pulse = (
                pulse,
                opacity * (REDUCED_FLASH_MULTIPLIER if self._resources.settings.reduced_flashing else 1),
            )
            self._pulse_start_time = self.time
            self._flash_strength, self._flash_start_time = (
                self._flash_strength * (self._flash_start_time == self.time),
                self.time,
            )

    @property
    def zoom(self) -> float:
        return 1 + (
            self._pulse[0].zoom * self._pulse_strength * self._resources.settings.shake if self._pulse else 0
        )

    def build_uniforms(self) -> dict[str, Any]:
        look_values = self._blended_values
        if self._pulse and (strength := self._pulse_strength):
            look_values = _blend_values(
                look_values, self._resources.catalog.looks[self._pulse[0].look], strength
            )
        glow, saturation, contrast, aberration, wobble, *overlay_channels = look_values
        return {
            "u_time": self.time,
            "u_glow": glow,
            "u_saturation": saturation,
            "u_contrast": contrast,
            "u_aberration": aberration,
            "u_wobble": wobble * self._resources.settings.shake,
            "u_tint": tuple(overlay_channels[:4]),
            "u_vignette": tuple(overlay_channels[4:]),
            "u_flash": self._flash_strength
            * max(1 - (self.time - self._flash_start_time) / FLASH_SECONDS, 0),
        }

    @property
    def _pulse_strength(self) -> float:
        if not self._pulse:
            return 0
        pulse, opacity = self._pulse
        return opacity * max(1 - (self.time - self._pulse_start_time) / pulse.life_sec, 0)

    def _can_flash(self) -> bool:
        """Return whether the flash cooldown has elapsed. Simultaneous flashes count as one."""
        return (
            self.time == self._flash_start_time
            or self.time - self._flash_start_time >= FLASH_COOLDOWN_SECONDS
        )


def _blend_values(start_values: LookValues, look: Look, fraction: float) -> LookValues:
    end_values = _pack_look_values(look)
    if fraction == 1:
        return end_values
    return tuple(
        start + (end - start) * fraction for start, end in zip(start_values, end_values, strict=True)
    )


@lru_cache(maxsize=16)
def _pack_look_values(look: Look) -> LookValues:
    return (
        *(look.bloom, look.saturation, look.contrast, look.aberration, look.wobble),
        *(channel * look.tint_opacity for channel in Colour.from_hex(look.tint)),
        *(channel * look.vignette for channel in Colour.from_hex(look.vignette_colour)),
    )
