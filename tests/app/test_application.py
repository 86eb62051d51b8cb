from math import hypot

import numpy as np
import pytest

from game.app.platform.controls import Controls
from game.app.screenshots import capture_screenshot
from game.campaign.commands import StartWave
from game.campaign.game import RunConfig
from game.campaign.persistence.snapshot import compute_digest
from game.lab.bots.policies import SkilledBot, play_until
from game.view.camera_controller import interpolate_hero_position
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game


def create_game_in_wave():
    game = create_game()
    game.apply(StartWave())
    return game


@pytest.mark.parametrize(
    ("keys", "speed"),
    [("D", 200), ("W D", 200), ("A D", 0), ("D Right", 200), ("A D Right", 0), ("W S D", 200)],
)
def test_diagonal_keys_give_full_speed_and_opposite_keys_cancel(harness, keys, speed):
    controls = Controls()
    for key in keys.split():
        controls.handle_key(key, is_down=True)
    tick_input = controls.poll_tick_input()
    hero = harness.run_ticks(x=tick_input.x, y=tick_input.y).hero
    assert 60 * hypot(hero.step_x, hero.step_y) == pytest.approx(speed)


def test_focus_loss_pauses_and_releases_keys(offscreen):
    driver = AppDriver(offscreen, create_game_in_wave())
    driver.controls.handle_key("D", is_down=True)
    driver.run_frames(5).controls.handle_focus_loss()
    battle = driver.run.battle
    tick, x = battle.tick, battle.player.hero.x
    assert (driver.run_frames(5).app.screen_id, battle.tick) == ("pause", tick)
    driver.press_keys("Escape").run_frames(5)
    assert battle.tick > tick
    assert battle.player.hero.x == x


@pytest.mark.parametrize("frame_rate", [30, 60, 144, 240])
def test_frame_rate_does_not_affect_digest_or_interpolation(offscreen, frame_rate):
    offscreen.size = 128, 72
    driver, headless_game = AppDriver(offscreen, create_game_in_wave(), bot="skilled"), create_game_in_wave()
    driver.run_frames(5 * frame_rate, 1 / frame_rate)
    assert driver.run.statistics.elapsed_ticks == pytest.approx(302, abs=1)
    play_until(
        headless_game,
        SkilledBot(1),
        lambda game: game.run.statistics.elapsed_ticks == driver.run.statistics.elapsed_ticks,
    )
    assert compute_digest(driver.run) == compute_digest(headless_game.run)

    movement_driver = AppDriver(offscreen, create_game_in_wave())
    movement_driver.controls.handle_key("D", is_down=True)
    arena_scene = movement_driver.run_frames().app.run_scene.arena
    positions = [
        interpolate_hero_position(
            movement_driver.run_frames(1, 1 / frame_rate).run.battle, arena_scene.interpolation_alpha
        )[0]
        for _ in range(20)
    ]
    assert np.diff(positions) == pytest.approx(200 / frame_rate)


def test_menus_support_keyboard_navigation(offscreen):
    driver = AppDriver(offscreen).press_keys("Down", "Down", "Return")
    assert driver.app.screen_id == "records"
    assert driver.press_keys("Escape", "Up", "Return").app.is_finished


def test_new_run_starts_after_death(offscreen):
    driver = AppDriver(offscreen, create_game_in_wave())
    driver.run.battle.player.hero.health = 0
    assert driver.run_frames(12, 0.1).app.screen_id == "died"
    assert driver.click_control("begin").app.screen_id == "died"
    assert driver.click_control("begin").app.screen_id == "shop"


@pytest.mark.parametrize(
    "screen", ["title", "heroes", "codex", "help", "shop", "wave", "upgrade", "pause", "died"]
)
def test_every_screen_renders_without_gl_error(offscreen, screen):
    offscreen.size = 640, 400
    (image,) = capture_screenshot(offscreen, GAME_CATALOG, screen, RunConfig(1))
    assert len(image.getcolors(640 * 400)) > 1500
    assert offscreen.device.context.error == "GL_NO_ERROR"
