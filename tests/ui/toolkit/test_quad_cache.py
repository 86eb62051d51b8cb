import random
from unittest.mock import patch

import pytest

from game.campaign.commands import SlotAddress, StartWave
from game.content.loading.loader import load_catalog
from game.content.records.settings import Settings
from game.gfx.fonts import text
from game.ui.shop.forecast import Forecast
from game.ui.toolkit.quad_cache import QuadCache
from tests.app.driver import AppDriver
from tests.support import create_game, parse_test_deck


def capture_frame_quads(driver, quad_cache):
    """Return the quad bytes that the UI submits to the device in a frame with zero elapsed time."""
    captured_quads, canvas = [], driver.ui.canvas
    canvas.take_quads = lambda: captured_quads.append(type(canvas).take_quads(canvas)) or captured_quads[-1]
    driver.ui.quad_cache = quad_cache
    # DPS estimates advance per frame, not with time, so two captures could show different figures.
    with patch.object(Forecast, "advance_estimates"):
        driver.run_frames(1, 0)
    return b"".join(quads.tobytes() for quads in captured_quads)


@pytest.mark.parametrize("is_in_wave", [False, True])
def test_cached_quads_match_uncached_quads_after_changes(offscreen, monkeypatch, is_in_wave):
    monkeypatch.setattr("game.ui.shop.forecast.SEARCH_SECONDS_PER_FRAME", 9)
    monkeypatch.setattr(text, "EARLY_RESET_THRESHOLD", 0)
    offscreen.size, rng = (320, 180), random.Random(1)
    # The test changes the language, so it needs a separate catalog.
    game = create_game(catalog=load_catalog())
    game.run.gold, game.run.decks = (
        99,
        [parse_test_deck("twin pebble@2 on_hit fireball", "old_oak", game.catalog)],
    )
    if is_in_wave:
        game.apply(StartWave())
    driver = AppDriver(offscreen, game).run_frames(1, 1)
    app_context, enabled_cache, disabled_cache = (
        driver.app_context,
        driver.ui.quad_cache,
        QuadCache(driver.ui.canvas, max_entries=0),
    )
    mutations = [
        lambda: app_context.settings.set_language(rng.choice(("en", "ja", "zh_CN"))),
        lambda: app_context.settings.apply_settings(Settings(font_scale=rng.choice((1, 1.2, 1.5)))),
        lambda: setattr(driver.controls, "is_using_gamepad", not driver.controls.is_using_gamepad),
        lambda: setattr(offscreen, "size", rng.choice(((320, 180), (400, 180), (480, 270)))),
        app_context.device.text_rasteriser.request_early_reset,
    ]
    if not is_in_wave:
        mutations += [lambda: driver.move_pointer_to(rng.choice(list(driver.ui.control_rects)))] * 5
        mutations += [
            lambda: driver.press_keys("R"),
            lambda: driver.drag_control(SlotAddress(0, 1), SlotAddress(0, 0)),
        ]
    for mutate in rng.sample(mutations * 4, 4 * len(mutations)):
        driver.ui.quad_cache = enabled_cache
        mutate()
        driver.run_frames(3)
        assert (
            capture_frame_quads(driver, enabled_cache) == capture_frame_quads(driver, disabled_cache) != b""
        )
