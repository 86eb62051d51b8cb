"""Gamepad input with hot-plugging. All connected gamepads act as one device."""

from typing import Any

from game.app.platform.controls import Controls
from game.app.platform.sdl import sdl2

BUTTON_NAMES = {
    getattr(sdl2, f"SDL_CONTROLLER_BUTTON_{button}"): f"Pad {name}"
    for button, name in {
        **{letter: letter for letter in "ABXY"},
        **{f"DPAD_{direction.upper()}": direction for direction in ("Up", "Down", "Left", "Right")},
        "LEFTSHOULDER": "LB",
        "RIGHTSHOULDER": "RB",
        "LEFTSTICK": "LS",
        "RIGHTSTICK": "RS",
        "START": "Start",
        "BACK": "Back",
    }.items()
}
TRIGGER_NAMES = {
    sdl2.SDL_CONTROLLER_AXIS_TRIGGERLEFT: "Pad LT",
    sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT: "Pad RT",
}
TRIGGER_PRESS_THRESHOLD, TRIGGER_RELEASE_THRESHOLD = 0.5, 0.3
MAX_AXIS_VALUE, MAX_RUMBLE_VALUE = 32767, 65535
RUMBLE_RANGE_MS = 60, 220
"""The rumble durations at minimum and maximum strength."""


class GamepadManager:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._gamepads_by_id: dict[int, Any] = {}
        self._pressed_triggers: set[str] = set()
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def handle_event(self, event: Any) -> None:
        match event.type:
            case sdl2.SDL_CONTROLLERDEVICEADDED if gamepad := sdl2.SDL_GameControllerOpen(
                event.cdevice.which
            ):
                self._gamepads_by_id[
                    sdl2.SDL_JoystickInstanceID(sdl2.SDL_GameControllerGetJoystick(gamepad))
                ] = gamepad
            case sdl2.SDL_CONTROLLERDEVICEREMOVED if gamepad := self._gamepads_by_id.pop(
                event.cdevice.which, None
            ):
                sdl2.SDL_GameControllerClose(gamepad)
                self._pressed_triggers.clear()
                self._controls.handle_focus_loss()
            case sdl2.SDL_CONTROLLERBUTTONDOWN | sdl2.SDL_CONTROLLERBUTTONUP if (
                event.cbutton.button in BUTTON_NAMES
            ):
                self._controls.handle_key(
                    BUTTON_NAMES[event.cbutton.button], is_down=bool(event.cbutton.state)
                )
            case sdl2.SDL_CONTROLLERAXISMOTION:
                self._handle_axis_motion(event.caxis.axis, max(event.caxis.value / MAX_AXIS_VALUE, -1))

    def apply_rumble(self) -> None:
        strength, self._controls.rumble_strength = self._controls.rumble_strength, 0
        duration_ms = round(RUMBLE_RANGE_MS[0] + (RUMBLE_RANGE_MS[1] - RUMBLE_RANGE_MS[0]) * strength)
        for gamepad in self._gamepads_by_id.values() if strength and self._controls.is_using_gamepad else ():
            low_frequency, high_frequency = (
                round(strength * strength * MAX_RUMBLE_VALUE),
                round(strength * MAX_RUMBLE_VALUE),
            )
            sdl2.SDL_GameControllerRumble(gamepad, low_frequency, high_frequency, duration_ms)

    def _handle_axis_motion(self, axis: int, axis_value: float) -> None:
        controls = self._controls
        if name := TRIGGER_NAMES.get(axis):
            if (
                is_down := axis_value
                > (TRIGGER_RELEASE_THRESHOLD if name in self._pressed_triggers else TRIGGER_PRESS_THRESHOLD)
            ) != (name in self._pressed_triggers):
                self._pressed_triggers ^= {name}
                controls.handle_key(name, is_down=is_down)
            return
        axis_values = [*controls.left_stick, *controls.right_stick]
        axis_values[axis] = axis_value
        controls.left_stick, controls.right_stick = (
            (axis_values[0], axis_values[1]),
            (axis_values[2], axis_values[3]),
        )
