from itertools import pairwise

import numpy as np
import pytest

from game.campaign.commands import SlotAddress, StartWave
from game.campaign.game import Game, RunConfig
from game.campaign.state import Offer
from game.campaign.waves.setup import get_current_wave
from game.content.records.settings import Settings
from game.core.number_format import format_decimal
from game.lab.sandbox.room import LabRoom
from game.sim.enemies.spawning import spawn_enemies
from game.ui.panels import tooltip
from game.ui.shop import forecast
from game.ui.shop.screen import ShopScreen
from tests.support import GAME_CATALOG, create_game, parse_test_deck
from tests.ui.test_languages import TextRecorder, are_overlapping


@pytest.fixture(autouse=True)
def _small_window(offscreen):
    offscreen.size = 320, 180


@pytest.fixture
def tooltip_rects(monkeypatch):
    """The content rect of each tooltip drawn so far."""
    rects, original_write = [], tooltip._draw_content
    monkeypatch.setattr(ShopScreen, "_warm_glyph_cache", lambda *_: None)
    monkeypatch.setattr(
        tooltip,
        "_draw_content",
        lambda ui, rect, *extra_args: (rects.append(rect), original_write(ui, rect, *extra_args)),
    )
    return rects


def open_shop(offscreen, offer, *decks, scale=1):
    game = create_game()
    game.run.decks = [parse_test_deck(text, core, GAME_CATALOG) for core, text in decks]
    game.run.offers[0] = Offer("card", offer, 4)
    driver = TextRecorder(offscreen, game).run_frames(1, 1)
    driver.app_context.settings.apply_settings(Settings(font_scale=scale))
    return driver


def read_offer_text(driver):
    driver.hover_control(("offer", 0)).app.run_scene.shop.screen._forecast.get_best_fit(
        driver.run.offers[0].id
    )
    return " ".join(driver.run_frames().get_visible_text())


@pytest.mark.parametrize("scale", [1, 1.5])
@pytest.mark.parametrize("core", ["sprout", "old_oak", "greenhouse", "trellis"])
def test_offer_tooltip_does_not_cover_suggested_slot(offscreen, tooltip_rects, core, scale):
    slot_count = GAME_CATALOG.cores[core].executable_slot_count
    for pebble_count in (0, slot_count // 2, slot_count - 2):
        deck_spec = (core, "pebble " * pebble_count + "spark_bolt")
        for decks in ([deck_spec], [("firefly", "pebble pebble pebble pebble"), deck_spec]):
            driver = open_shop(offscreen, "water_jet", *decks, scale=scale)
            assert "Best fit" in read_offer_text(driver)
            suggested_address = driver.app.run_scene.shop.screen._drag_drop.preview_command.target
            assert not are_overlapping(tooltip_rects[-1], driver.ui.control_rects[suggested_address], -8)


def test_offer_tooltip_position_is_stable(offscreen, tooltip_rects, monkeypatch):
    budget_seconds = forecast.SEARCH_SECONDS_PER_FRAME
    monkeypatch.setattr(forecast, "SEARCH_SECONDS_PER_FRAME", 0)
    driver = open_shop(offscreen, "water_jet", ("old_oak", "pebble " * 13 + "spark_bolt")).hover_control(
        ("offer", 0)
    )
    monkeypatch.setattr(forecast, "SEARCH_SECONDS_PER_FRAME", budget_seconds)
    driver.wait_for_slot_search().run_frames()
    assert len(set(tooltip_rects)) == 1


def test_small_wand_tooltip_does_not_cover_editor_slots(offscreen, tooltip_rects):
    driver = open_shop(offscreen, "damage_plus", ("almanac", ""), ("sprout", "pebble"))
    assert "Best fit: Sprout" in read_offer_text(driver)
    assert not any(
        are_overlapping(tooltip_rects[-1], driver.ui.control_rects[SlotAddress(0, slot)], -8)
        for slot in range(12)
    )


def test_shop_tooltips_do_not_cover_hovered_control(offscreen, monkeypatch, tooltip_rects):
    monkeypatch.setattr(forecast, "ESTIMATE_SECONDS_PER_FRAME", 0)
    deck = "rain_cloud spark_bolt tar_pit pea_turret nuke glacier on_hit"
    driver = open_shop(
        offscreen, "tar_pit", ("greenhouse", deck), ("sprout", deck), ("trellis", deck), scale=1.5
    )
    checked_count = 0
    driver.wait_for_slot_search()
    for key, rect in list(driver.ui.control_rects.items()):
        tooltip_rects.clear()
        if driver.hover_control(key) and tooltip_rects:
            assert not are_overlapping(tooltip_rects[-1], rect, -8), key
            checked_count += 1
    assert checked_count > 25


@pytest.mark.parametrize("scale", [0.5, 1, 1.2, 1.5])
def test_titles_are_larger_than_body_text(offscreen, scale):
    driver = open_shop(offscreen, "twin", ("sprout", "sickle"), scale=scale)
    visible_text = driver.get_visible_text()
    assert visible_text["Twin"][1] > visible_text["×2 shots"][1]
    visible_text = driver.hover_control(SlotAddress(0, 0)).get_visible_text()
    assert visible_text["Sickle"][1] > visible_text["4 physical damage"][1]

    driver.app.open_scene(game := Game.start(GAME_CATALOG, RunConfig(1, wave=2)))
    game.run.upgrade_choices[0] = "health"
    visible_text = driver.run_frames(2, 1).get_visible_text()
    assert visible_text["Hearty"][1] > visible_text["+12 Health"][1]

    driver.app.leave_scene()
    visible_text = driver.run_frames().click_control("records").run_frames(1, 1).get_visible_text()
    assert visible_text["Weeding"][1] > visible_text["Defeat 500 enemies"][1]


def test_long_tooltip_joins_lines_before_shrinking_text(offscreen):
    driver = open_shop(offscreen, "water_jet", ("sprout", "spark_bolt"), scale=1.5)
    read_offer_text(driver)
    assert driver.get_visible_text()["4 water damage · Pierces 1 enemy · Applies Wet"][1] > 20


def test_offer_tooltip_names_previewed_fusion(offscreen):
    text = read_offer_text(open_shop(offscreen, "water_jet", ("sprout", "spark_bolt")))
    assert "Spark Bolt and Water Jet would fuse into Plasma Storm" in text
    assert "fuse" not in read_offer_text(open_shop(offscreen, "pebble", ("sprout", "water_jet spark_bolt")))


def test_offer_tooltip_reports_combinable_duplicate(offscreen):
    assert "You have one." in read_offer_text(open_shop(offscreen, "pebble", ("sprout", "pebble")))
    assert "You have one." not in read_offer_text(open_shop(offscreen, "pebble", ("sprout", "pebble@2")))


def test_fusion_outside_best_slot_is_hinted_but_not_named(offscreen):
    text = read_offer_text(
        open_shop(offscreen, "water_jet", ("sprout", "pebble"), ("firefly", "if_hp_low spark_bolt"))
    )
    assert "Drag it to Firefly, slot" in text
    assert "Plasma Storm" not in text


def test_sustained_hover_searches_fusions_once(offscreen, monkeypatch):
    driver = open_shop(offscreen, "water_jet", ("sprout", "pebble"), ("firefly", "if_hp_low spark_bolt"))
    before = read_offer_text(driver)
    for name in ("compile_deck", "find_best_placement", "rate_deck"):
        monkeypatch.setattr(forecast, name, lambda *_: pytest.fail("fusion search was repeated"))
    assert " ".join(driver.get_visible_text()) == before


def test_lab_editor_names_fusions_and_omits_sell_text(offscreen):
    driver = TextRecorder(offscreen)
    driver.app.open_scene(lab_room := LabRoom(GAME_CATALOG))
    lab_room.game.run.decks = [parse_test_deck("spark_bolt", "sprout", GAME_CATALOG)]
    text = " ".join(
        driver.run_frames()
        .press_keys("G")
        .run_frames(1, 1)
        .hover_control(SlotAddress(0, 0))
        .get_visible_text()
    )
    assert "REMOVE" in text
    assert "sell" not in text.lower()
    assert "fuse into Plasma Storm" in " ".join(
        driver.hover_control(("ware", "water_jet")).get_visible_text()
    )


@pytest.mark.parametrize(("wave", "difficulty"), [(5, "easy"), (19, "hard"), (24, "normal")])
def test_enemy_preview_health_matches_spawned_health(offscreen, wave, difficulty):
    game = create_game(difficulty=difficulty)
    game.run.wave = wave
    name = get_current_wave(game.run, GAME_CATALOG).spawn_groups[0].enemy_id
    text = " ".join(
        TextRecorder(offscreen, game).run_frames(1, 1).hover_control(("coming", name)).get_visible_text()
    )
    game.apply(StartWave())
    spawn_enemies(
        game.run.battle, GAME_CATALOG, np.array([GAME_CATALOG.enemies.index(name)]), np.zeros(1), np.zeros(1)
    )
    assert f"{format_decimal(float(game.run.battle.enemies.max_health[0]))} health" in text


@pytest.mark.parametrize("scale", [1, 1.5])
def test_enemy_preview_counts_are_separated(offscreen, scale):
    driver = open_shop(offscreen, "pebble", ("sprout", "pebble"), scale=scale)
    for driver.run.wave in range(15, 25):
        driver.app.run_scene.shop.handle_run_change()
        driver.get_visible_text()
        control_rects = [rect for key, rect in driver.ui.control_rects.items() if "coming" in str(key)]
        count_rects = [
            rect
            for _, rect, _ in driver.text_lines
            if any(control_rect.contains_point(rect.cx, rect.cy) for control_rect in control_rects)
        ]
        assert len(count_rects) == len(control_rects)
        assert all(right.x - left.right >= 5 for left, right in pairwise(count_rects))


def test_offer_tooltip_warns_when_best_slot_overheats(offscreen):
    assert "overheat" not in read_offer_text(open_shop(offscreen, "loop_3", ("sprout", "pebble")))
    assert "overheat" in read_offer_text(
        open_shop(offscreen, "loop_3", ("old_oak", "loop_3 loop_3 loop_3 pebble"))
    )


def test_title_screen_truncates_mod_list(offscreen, tmp_path):
    mods = [tmp_path / name for name in ("peas", "leeks", "kale", "okra", "yams")]
    assert not any("Mods" in text for text in TextRecorder(offscreen).run_frames(1, 1).get_visible_text())
    assert (
        "Mods: peas, leeks, kale and 2 more"
        in TextRecorder(offscreen, mods=mods).run_frames(1, 1).get_visible_text()
    )


def test_pause_menu_shows_difficulty_hint(offscreen):
    driver, hint = (
        TextRecorder(offscreen, create_game()).press_keys("Escape").run_frames(1, 1),
        "PAUSE_DIFFICULTY_HINT",
    )
    assert GAME_CATALOG.text(hint) not in driver.get_visible_text()
    assert GAME_CATALOG.text(hint) in driver.hover_control("difficulty").get_visible_text()
    assert (
        GAME_CATALOG.text(hint) in driver.click_control("difficulty").hover_control("back").get_visible_text()
    )
