"""Forwards SDL events to ImGui."""

from collections.abc import Callable
from typing import Any

from slimgui import imgui

from game.app.platform.sdl import sdl2
from game.app.studio.studio import Studio
from game.app.window import GameWindow

MOUSE_BUTTONS = {sdl2.SDL_BUTTON_LEFT: 0, sdl2.SDL_BUTTON_RIGHT: 1, sdl2.SDL_BUTTON_MIDDLE: 2}
MODIFIERS = {
    imgui.Key.MOD_CTRL: sdl2.KMOD_CTRL,
    imgui.Key.MOD_SHIFT: sdl2.KMOD_SHIFT,
    imgui.Key.MOD_ALT: sdl2.KMOD_ALT,
    imgui.Key.MOD_SUPER: sdl2.KMOD_GUI,
}
IMGUI_KEY_ALIASES = {"RETURN": "ENTER"} | {
    direction: f"{direction}_ARROW" for direction in ("LEFT", "RIGHT", "UP", "DOWN")
}
PASSTHROUGH_KEYS = "F3", "F11"
"""The keys for the performance overlay and fullscreen, which are also passed to the game."""


def create_event_filter(studio: Studio, window: GameWindow) -> Callable[[Any], bool]:
    def handle_event(event: Any) -> bool:
        io = imgui.get_io()
        if event.type == sdl2.SDL_QUIT:
            studio.request_close()
        elif event.type == sdl2.SDL_MOUSEMOTION:
            coordinate_scale = window.pixel_ratio / studio.scale
            io.add_mouse_pos_event(event.motion.x * coordinate_scale, event.motion.y * coordinate_scale)
        elif event.type in (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_MOUSEBUTTONUP):
            if event.button.button in MOUSE_BUTTONS:
                io.add_mouse_button_event(MOUSE_BUTTONS[event.button.button], bool(event.button.state))
        elif event.type == sdl2.SDL_MOUSEWHEEL:
            io.add_mouse_wheel_event(-event.wheel.x, event.wheel.y)
        elif event.type == sdl2.SDL_TEXTINPUT:
            io.add_input_characters_utf8(event.text.text.decode())
        elif event.type in (sdl2.SDL_KEYDOWN, sdl2.SDL_KEYUP):
            return _handle_key_event(event.key)
        else:
            if event.type == sdl2.SDL_WINDOWEVENT and event.window.event == sdl2.SDL_WINDOWEVENT_FOCUS_LOST:
                io.clear_input_keys()
            return False
        return True

    return handle_event


def _handle_key_event(event: Any) -> bool:
    io, key_name = imgui.get_io(), sdl2.SDL_GetKeyName(event.keysym.sym).decode().upper().replace(" ", "_")
    for modifier, mask in MODIFIERS.items():
        io.add_key_event(modifier, bool(event.keysym.mod & mask))
    if key := getattr(imgui.Key, f"KEY_{IMGUI_KEY_ALIASES.get(key_name, key_name)}", None):
        io.add_key_event(key, bool(event.state))
    return key_name not in PASSTHROUGH_KEYS
