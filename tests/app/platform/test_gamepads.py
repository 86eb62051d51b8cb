"""Tests for gamepad input, using SDL's virtual joysticks."""

from types import SimpleNamespace

import pytest

from game.app.platform.gamepads import BUTTON_NAMES, GamepadManager
from game.app.platform.sdl import sdl2
from game.app.window import GameWindow
from tests.app.driver import AppDriver
from tests.app.test_application import create_game_in_wave

BUTTON_INDICES = {name: number for number, name in BUTTON_NAMES.items()}


class GamepadDriver(AppDriver):
    def __init__(self, offscreen, game=None):
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
        self.gamepads = None
        super().__init__(offscreen, game)
        self.gamepads = GamepadManager(self.controls)
        self.connect_gamepad()

    def run_frames(self, frame_count=2, seconds=1 / 60):
        event = sdl2.SDL_Event()
        while self.gamepads and sdl2.SDL_PollEvent(event):
            self.gamepads.handle_event(event)
        return super().run_frames(frame_count, seconds)

    def connect_gamepad(self):
        self.device_index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self.joystick = sdl2.SDL_JoystickOpen(self.device_index)
        for trigger in (4, 5):
            sdl2.SDL_JoystickSetVirtualAxis(self.joystick, trigger, -32768)
        return self.run_frames().run_frames()

    def disconnect_gamepad(self):
        sdl2.SDL_JoystickClose(self.joystick)
        sdl2.SDL_JoystickDetachVirtual(self.device_index)
        return self.run_frames()

    def set_axis(self, axis, value):
        sdl2.SDL_JoystickSetVirtualAxis(self.joystick, axis, round(value * 32767))
        return self.run_frames()

    def press_button(self, name):
        for state in (1, 0):
            sdl2.SDL_JoystickSetVirtualButton(self.joystick, BUTTON_INDICES[name], state)
            self.run_frames()
        return self


@pytest.fixture
def gamepad_driver(offscreen):
    offscreen.size = 256, 144
    driver = GamepadDriver(offscreen, create_game_in_wave())
    yield driver
    driver.disconnect_gamepad()
    sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)


def test_gamepad_disconnect_pauses_and_reconnect_restores_input(gamepad_driver):
    hero = gamepad_driver.run.battle.player.hero
    assert gamepad_driver.set_axis(0, 0.5).run.battle.player.hero.step_x * 60 == pytest.approx(100, abs=0.1)
    assert gamepad_driver.disconnect_gamepad().app.screen_id == "pause"
    assert (gamepad_driver.connect_gamepad().press_button("Pad Start").app.screen_id, hero.step_x) == (
        "wave",
        0,
    )
    assert gamepad_driver.set_axis(1, -1).run.battle.player.hero.step_y < -3


def test_gamepad_inputs_control_hero_and_update_hints(gamepad_driver):
    hero = gamepad_driver.run.battle.player.hero
    hero.moves += ("spirit",)
    assert gamepad_driver.set_axis(3, 0.9).press_button(
        "Pad X"
    ).run.battle.player.hero.facing_y == pytest.approx(1)
    assert (
        gamepad_driver.run_frames(20).set_axis(5, 1).run.battle.player.hero.clip_playback.ability
        == "tailwind"
    )
    assert gamepad_driver.ui.translate_with_keys("MOVE_DASH_HINT").startswith("B ")
    assert gamepad_driver.press_keys("W").ui.translate_with_keys("MOVE_DASH_HINT").startswith("Shift ")


def test_hurt_feedback_requests_rumble(gamepad_driver):
    gamepad_driver.app.run_scene.arena.view.effect_player.play_feedback("hurt")
    assert gamepad_driver.run_frames().controls.rumble_strength == 0.7
    gamepad_driver.gamepads.apply_rumble()
    assert gamepad_driver.controls.rumble_strength == 0


def test_stick_navigates_menu_with_repeat(gamepad_driver):
    gamepad_driver.press_button("Pad Start")
    assert gamepad_driver.set_axis(1, 1).ui.focus == "settings"
    assert gamepad_driver.run_frames(26).ui.focus == "codex"


@pytest.mark.parametrize("pixel_ratio", [1, 1.5, 2])
@pytest.mark.parametrize("window_size", [(1280, 720), (600, 700), (1200, 400)])
def test_clicks_and_aim_match_cursor_position(offscreen, pixel_ratio, window_size):
    offscreen.size = round(window_size[0] * pixel_ratio), round(window_size[1] * pixel_ratio)
    driver = AppDriver(offscreen, create_game_in_wave())
    fake_window = SimpleNamespace(controls=driver.controls, pixel_ratio=pixel_ratio)

    GameWindow._handle_pointer_event(
        fake_window, SimpleNamespace(x=window_size[0] / 2 + 90, y=window_size[1] / 2 - 120)
    )
    hero = driver.press_keys("C", "Mouse Left").run.battle.player.hero
    assert (hero.facing_x, hero.facing_y) == pytest.approx((0.6, -0.8), abs=0.01)

    rect, scale = (
        driver.press_keys("Escape").ui.control_rects["codex"],
        min(window_size[0] / 1280, window_size[1] / 720),
    )
    GameWindow._handle_pointer_event(fake_window, SimpleNamespace(x=rect.cx * scale, y=rect.cy * scale))
    for button in ("pressed", "released"):
        driver.controls.handle_click(button)
    assert driver.run_frames(3).app.screen_id == "codex"
