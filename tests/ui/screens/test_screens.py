import re
from collections import Counter
from dataclasses import replace

import pytest

from game.campaign.commands import StartWave
from game.campaign.game import Game, RunConfig
from game.content.records.record import NamedRecord
from game.lab.replay.playback import ReplayPlayback
from game.ui.descriptions.entries import build_details, build_kind_label, build_summary
from game.ui.shop.brackets import compute_scopes
from game.ui.toolkit import widgets
from game.ui.toolkit.quad_cache import QuadCache
from game.wands.compiler import compile_deck
from game.wands.tiers import get_card_at_tier
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, SCHEDULED_CATALOG, SCHEDULED_WAVE, create_game, parse_test_deck

DESCRIBED_RECORDS = [
    *GAME_CATALOG.cards,
    *GAME_CATALOG.cores,
    *GAME_CATALOG.passives,
    *GAME_CATALOG.upgrades,
    *GAME_CATALOG.consumables,
    *GAME_CATALOG.statuses,
    *GAME_CATALOG.catalysts,
    *GAME_CATALOG.enemies,
]


def get_summary_lines(record: NamedRecord):
    return [span.text for span in build_summary(GAME_CATALOG, record)]


@pytest.mark.parametrize("record", DESCRIBED_RECORDS, ids=lambda record: record.name_key)
def test_descriptions_have_no_unfilled_placeholders(record):
    lines = [
        build_kind_label(GAME_CATALOG, record).text,
        *get_summary_lines(record),
        *(span.text for span in build_details(GAME_CATALOG, record)),
    ]
    assert get_summary_lines(record)
    assert not re.search(r"[{}]|None", " ".join(lines))


@pytest.mark.parametrize("table", ["cards", "passives", "upgrades", "consumables", "heroes"])
def test_records_have_unique_icons_and_descriptions(table):
    records = list(getattr(GAME_CATALOG, table))
    assert len({record.sprite for record in records}) == len(records)
    templates = [re.sub(r"[\d.]+", "", " ".join(get_summary_lines(record))) for record in records]
    duplicate_ids = {
        record.id
        for record, template in zip(records, templates, strict=True)
        if templates.count(template) > 1
    }
    assert duplicate_ids <= {"bundle_2", "bundle_3", "loop_2", "loop_3"}


def test_tooltip_reflects_card_tier_values():
    assert get_summary_lines(get_card_at_tier(GAME_CATALOG, "damage_double", 3)) == ["×3.25 damage"]


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (GAME_CATALOG.cards["pebble"], "Flies at 10.4 m/s for up to 1.6 s."),
        (GAME_CATALOG.cards["potato_mine"], "Lasts up to 9 s."),
        (GAME_CATALOG.cards["burrs"], "4 shots, each 3 physical damage / Fires backwards / Pierces 1 enemy"),
        (GAME_CATALOG.cards["explosive"], "+0.9 m blast radius"),
        (GAME_CATALOG.cards["homing"], "+0.5 s flight time"),
        (GAME_CATALOG.cards["long_life"], "×2 flight time"),
        (GAME_CATALOG.cards["if_elite"], "5 times if an elite or a boss is alive."),
        (GAME_CATALOG.cards["if_still"], "if you stand still"),
        (GAME_CATALOG.cards["if_far"], "over 3.6 m away"),
        (GAME_CATALOG.enemies["boss_spider"], "Immune to Freeze, Stun, Tarred"),
        (GAME_CATALOG.passives["sewing_needle"], "Pierce: Pierces +2 enemies"),
        (GAME_CATALOG.passives["magnet"], "+60 Pickup range / The usual pickup range is 60, which is 1.2 m."),
        (GAME_CATALOG.consumables["melon_bomb"], "Nuke: 120 fire damage"),
        (GAME_CATALOG.difficulties["easy"], "×0.65 Enemy health gain in late waves"),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_descriptions_include_units_and_definitions(record, text):
    assert text in " / ".join(
        [*get_summary_lines(record), *(span.text for span in build_details(GAME_CATALOG, record))]
    )


def get_details_text(record):
    return " ".join(span.text for span in build_details(GAME_CATALOG, record))


@pytest.mark.parametrize(
    "record", [*DESCRIBED_RECORDS, *GAME_CATALOG.forms], ids=lambda record: record.name_key
)
def test_description_explains_element_alias(record):
    text = " ".join([*get_summary_lines(record), get_details_text(record)])
    for element, base_element in (("water", "ice"), ("earth", "physical"), ("dark", "poison")):
        if re.search(rf"{element} damage|element to {element}", text):
            assert f"count {element} as {base_element}." in text
    assert not re.search(r"count (\w+) as \1", text)


def test_consumable_description_omits_cast_limit():
    assert "casts a wave" in " ".join(get_summary_lines(GAME_CATALOG.cards["nuke"]))
    assert "casts a wave" not in get_details_text(GAME_CATALOG.consumables["melon_bomb"])


def test_brackets_match_card_scopes():
    program = compile_deck(
        GAME_CATALOG,
        parse_test_deck("twin water_jet spark_bolt on_hit loop_2 pebble pierce", catalog=GAME_CATALOG),
    )
    assert {scope.caption: sorted(set(scope.slots)) for scope in compute_scopes(GAME_CATALOG, program)} == {
        "Twin": [0, 1, 2],
        "Plasma Storm": [1, 2],
        "on hit": [3, 4, 5],
        "2 times": [4, 5],
        "idle": [6],
    }


def open_upgrade_screen(offscreen):
    """Open the screen with one pending upgrade. A horde wave would add more, as it pays XP on victory."""
    game = create_game(catalog=SCHEDULED_CATALOG)
    game.apply(StartWave())
    game.run.phase, game.run.phase_ticks = "result", 10**6 - 5
    return game, AppDriver(offscreen, game)


def test_upgrade_screen_ignores_carried_over_input(offscreen):
    game, driver = open_upgrade_screen(offscreen)
    assert driver.app.screen_id == "upgrade"
    for _ in range(12):
        driver.click_control(("upgrade", 1)).run_frames(8)
    driver.controls.handle_click("pressed")
    driver.controls.handle_key("1", is_down=True)
    driver.run_frames(60).controls.handle_key("1", is_down=True, is_repeat=True)
    driver.controls.handle_click("released")
    assert (driver.run_frames().app.screen_id, game.run.upgrades) == ("upgrade", {})
    selected_upgrade = game.run.upgrade_choices[1]
    assert driver.click_control(("upgrade", 1)).run.upgrades == {selected_upgrade: 1}


def test_auto_pick_takes_remaining_upgrades_and_replay_verifies(offscreen):
    offscreen.size = 320, 180
    # Without a horde, wave 10 pays no XP on victory and so grants exactly one upgrade.
    waves = list(GAME_CATALOG.waves)
    waves[9] = SCHEDULED_WAVE.model_copy(update={"wave_num": 10})
    catalog = replace(GAME_CATALOG, waves=tuple(waves))
    driver = AppDriver(offscreen, Game.start(catalog, RunConfig(1, wave=10))).run_frames(1, 1)
    pick_count = driver.run.pending_upgrade_count
    manual_picks = Counter(driver.click_control(("upgrade", 0)).run.upgrades)
    driver.run_frames(1, 1).press_keys("Down", "Down", "Return").run_frames(pick_count)
    most_picked_upgrade = GAME_CATALOG.upgrades[
        (Counter(driver.run.upgrades) - manual_picks).most_common(1)[0][0]
    ]
    assert driver.app_context.ui_host.toasts.pending_messages[-1][0].startswith(
        f"Picked for you: {GAME_CATALOG.text(most_picked_upgrade.name_key)}"
    )
    assert (driver.app.screen_id, sum(driver.run.upgrades.values())) == ("shop", pick_count)
    replay = ReplayPlayback(driver.app.run_scene.recorder.to_bytes(), catalog)
    assert replay.find_divergence() is None
    assert replay.game.run.upgrades == driver.run.upgrades

    driver.press_keys("G").run.phase, driver.run.phase_ticks = "result", 10**6
    assert (driver.run_frames(30).app.screen_id, driver.run.pending_upgrade_count) == ("upgrade", 1)
    assert "pick_rest" not in driver.ui.control_rects


def test_shop_has_no_preview_until_control_is_focused(offscreen):
    offscreen.size = 320, 180
    game, driver = open_upgrade_screen(offscreen)
    screen = driver.run_frames(1, 1).press_keys("Right", "Return").run_frames(20).app.run_scene.shop.screen
    assert (driver.ui.focus, screen._drag_drop.tooltip, screen.range_preview[0].decks) == (
        None,
        None,
        tuple(game.run.decks),
    )
    assert driver.press_keys("Right").ui.focus == ("offer", 0)


def test_focus_ring_marks_focused_control_while_mouse_is_idle(offscreen, monkeypatch):
    offscreen.size = 320, 180
    driver, highlighted_rects = (
        AppDriver(offscreen, create_game()).press_keys("Escape").run_frames(1, 1),
        set(),
    )
    driver.hover_control("to_title").press_keys("Escape", "Escape").run_frames(1, 1)
    driver.ui.quad_cache = QuadCache(driver.ui.canvas, max_entries=0)
    monkeypatch.setattr(widgets, "draw_highlight", lambda _, rect: highlighted_rects.add(rect))
    assert (driver.run_frames().ui.focus, highlighted_rects) == ("back", {driver.ui.control_rects["back"]})
    highlighted_rects.clear()
    assert (driver.hover_control("quit").ui.focus, highlighted_rects) == (
        "quit",
        {driver.ui.control_rects["quit"]},
    )


def test_unlocked_hero_and_difficulty_apply_to_new_run(offscreen):
    driver = AppDriver(offscreen).click_control("heroes").click_control(("hero", "yam"))
    assert driver.click_control("begin").run.hero == "potato"

    unlocking_game = create_game()
    unlocking_game.run.statistics.kill_count = 500
    driver.app.user_data.record_progress(unlocking_game.run)
    driver.press_keys("Escape").click_control("to_title").click_control("heroes")
    driver.click_control(("hero", "yam")).click_control(("difficulty", "hard")).click_control("begin")
    assert (driver.run.hero, driver.run.difficulty, driver.run.decks[0].core) == ("yam", "hard", "beetroot")


def test_every_codex_tab_opens_to_last_page(offscreen):
    offscreen.size = 320, 180
    driver = AppDriver(offscreen).click_control("codex")
    page_count = 0
    for tab in [key for key in driver.ui.control_rects if str(key).startswith("CODEX_")]:
        last_page_key = [key for key in driver.click_control(tab).ui.control_rects if key[0] == "page"][-1]
        assert driver.hover_control(last_page_key).ui.focus == last_page_key
        page_count += last_page_key[1] + 1
    assert page_count > 120 + 60 + 24
