from itertools import pairwise

import pytest

from game.campaign.commands import StartWave
from game.content.records.settings import Settings
from game.lab.sandbox.room import LabRoom
from game.sim.state.events import Cue, Events
from game.ui.hud import abilities
from game.ui.hud.hint_bar import PROP_HINT_TICKS
from tests.campaign.persistence.test_snapshots import create_complex_game
from tests.support import GAME_CATALOG, create_game
from tests.ui.test_languages import TextRecorder, are_overlapping


def start_wave(game):
    game.apply(StartWave())
    game.run.consumable = "espresso"
    return game


@pytest.mark.parametrize("font_scale", [1, 1.5])
@pytest.mark.parametrize("screen", ["wave", "lab", "workbench", "shop", "pause", "console"])
def test_debug_overlay_does_not_cover_text_or_controls(offscreen, screen, font_scale):
    offscreen.size = 320, 180
    driver, game = TextRecorder(offscreen), create_complex_game(10)
    driver.app_context.settings.apply_settings(Settings(font_scale=font_scale))
    is_in_lab = screen in ("lab", "workbench")
    driver.app.open_scene(
        LabRoom(GAME_CATALOG) if is_in_lab else game if screen == "shop" else start_wave(game)
    )
    driver.run_frames().press_keys(
        *{"workbench": ["G"], "pause": ["Escape"], "console": ["`"]}.get(screen, [])
    )
    # The overlay gains rows as tick timings are collected.
    driver.press_keys("F3").run_frames(22).run_frames(3, 1)
    text_with_overlay, control_rects = driver.get_visible_text(), list(driver.ui.control_rects.values())
    driver.app_context.ui_host.overlay.is_visible = False
    text_without_overlay = driver.get_visible_text()
    overlay_rects = [
        rect for text, (rect, _) in text_with_overlay.items() if text not in text_without_overlay
    ]
    assert any("Frame, ms" in text for text in text_with_overlay)
    assert text_without_overlay.keys() <= text_with_overlay.keys()
    assert not any(
        are_overlapping(overlay_rect, control_rect, 0)
        for overlay_rect in overlay_rects
        for control_rect in control_rects
    )


def test_hud_shows_key_for_each_unlocked_move(offscreen):
    offscreen.size = 320, 180
    first_wave_text = TextRecorder(offscreen, start_wave(create_game())).run_frames(1, 1).get_visible_text()
    assert {"LMB", "Shift"} <= first_wave_text.keys()
    assert "Space" not in first_wave_text
    for start_target in (start_wave(create_complex_game(10)), LabRoom(GAME_CATALOG)):
        driver = TextRecorder(offscreen)
        driver.app.open_scene(start_target)
        visible_text = driver.run_frames(2, 1).get_visible_text()
        key_rects = [visible_text[key][0] for key in ("3", "LMB", "Space", "Shift", "RMB", "Q", "E", "R")]
        assert all(left.right < right.x for left, right in pairwise(key_rects))


def test_prop_hint_shows_twice_per_kind_per_run(offscreen):
    offscreen.size = 128, 72
    driver = TextRecorder(offscreen, start_wave(create_game())).run_frames(1, 1)

    def trigger_prop_hint(prop):
        battle, events = driver.run.battle, Events()
        battle.tick += PROP_HINT_TICKS
        # A combo hits the prop several times, which must count as one hint.
        events.cues += [Cue("prop_refused", prop, 0, 0)] * 3
        driver.app.run_scene._hud.handle_events(events, battle)
        return [text for text in driver.get_visible_text() if text.startswith("To break")]

    assert trigger_prop_hint("crate") == trigger_prop_hint("crate") == ["To break Crate: a melee swing"]
    driver.run.phase = "shop"
    driver.app.run_scene.apply(StartWave())
    assert trigger_prop_hint("crate") == []
    assert trigger_prop_hint("dry_bramble") == ["To break Dry Bramble: a slash, made on the ground"]


def test_melee_dial_shows_weapon_of_current_form(offscreen, monkeypatch):
    offscreen.size = 320, 180
    sprites, draw_icon = {}, abilities._draw_cooldown_icon

    def record_icon(ui, rect, sprite, action, *arguments):
        sprites[action] = sprite
        return draw_icon(ui, rect, sprite, action, *arguments)

    monkeypatch.setattr(abilities, "_draw_cooldown_icon", record_icon)
    driver = TextRecorder(offscreen, start_wave(create_game()))
    for driver.run.battle.player.hero.form, form in enumerate(GAME_CATALOG.forms):
        driver.run_frames()
        assert sprites["melee"] == GAME_CATALOG.weapons[form.weapon].sprite
