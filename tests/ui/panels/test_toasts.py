import pytest

from game.campaign.game import Game, RunConfig
from game.content.records.settings import Settings
from game.ui.panels import toasts
from tests.support import GAME_CATALOG, create_game
from tests.ui.test_languages import WINDOW_SIZES, TextRecorder, are_overlapping


@pytest.mark.parametrize("font_scale", [1, 1.5])
@pytest.mark.parametrize("screen", ["shop", "upgrade", "pause", "cleared", "died"])
def test_toast_does_not_cover_text_or_controls(offscreen, monkeypatch, screen, font_scale):
    offscreen.size = 128, 72
    game = Game.start(GAME_CATALOG, RunConfig(1, wave=3)) if screen == "upgrade" else create_game()
    game.run.phase = "shop" if screen == "pause" else screen
    driver = TextRecorder(offscreen, game).press_keys(*["Escape"] * (screen == "pause")).run_frames(2, 1)
    driver.app_context.settings.apply_settings(Settings(font_scale=font_scale))
    toast_rects, original_draw_panel = [], toasts.draw_panel
    monkeypatch.setattr(
        toasts,
        "draw_panel",
        lambda ui, rect, *extra_args: toast_rects.append(rect) or original_draw_panel(ui, rect, *extra_args),
    )
    for width, height in WINDOW_SIZES:
        offscreen.size = width // 10, height // 10
        driver.app_context.ui_host.toasts = toasts.ToastQueue()
        occupied_rects = [
            *(rect for rect, _ in driver.get_visible_text().values()),
            *driver.ui.control_rects.values(),
        ]
        driver.app_context.ui_host.toasts.add("Cookbook! You can now play as Professor Mash.", "ui_star")
        driver.run_frames(1, 1)
        assert toast_rects[-1].clamp_to(driver.ui.screen) == toast_rects[-1]
        assert not any(are_overlapping(toast_rects[-1], occupied_rect, 0) for occupied_rect in occupied_rects)
