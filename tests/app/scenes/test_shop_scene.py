import time

from game.ui.shop import forecast
from game.ui.shop.screen import ShopScreen
from tests.app.driver import AppDriver
from tests.support import create_game


def capture_range_image(driver):
    left, top, width, height = map(
        round, driver.app_context.ui_host.convert_to_pixels(driver.app.run_scene.shop.screen.range_viewport)
    )
    return driver.offscreen.device.capture_screenshot().crop((left, top, left + width, top + height))


def test_firing_range_is_drawn_and_ticks_once_per_frame(offscreen, monkeypatch):
    monkeypatch.setattr(AppDriver, "rasterises_every_frame", True)
    offscreen.size = 640, 360
    driver = AppDriver(offscreen, create_game()).run_frames(30)
    battle = driver.app.run_scene.shop._firing_range.battle
    tick, image = battle.tick, capture_range_image(driver)
    assert len(set(image.tobytes())) > 100

    assert capture_range_image(driver.run_frames(3)) != image
    assert battle.tick == tick + 3

    offscreen.size = 480, 360
    assert len(set(capture_range_image(driver.run_frames(1)).tobytes())) > 100


def test_offscreen_shop_frames_do_not_depend_on_elapsed_real_time(offscreen, monkeypatch):
    monkeypatch.setattr(AppDriver, "rasterises_every_frame", True)
    offscreen.size = 320, 180

    def record_frames():
        driver = AppDriver(offscreen, create_game()).hover_control(("offer", 0))
        return [driver.run_frames(1, 0.1).offscreen.device.capture_screenshot().tobytes() for _ in range(6)]

    expected, original_draw = record_frames(), ShopScreen.draw

    def draw_with_delay(screen, ui):
        time.sleep(10 * forecast.SEARCH_SECONDS_PER_FRAME)
        return original_draw(screen, ui)

    monkeypatch.setattr(ShopScreen, "draw", draw_with_delay)
    assert record_frames() == expected
