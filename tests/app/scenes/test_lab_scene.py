import pytest

from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.builds.codes import decode_build, encode_build
from game.campaign.commands import SlotAddress
from game.campaign.persistence.snapshot import compute_digest
from game.content.fingerprint import compute_fingerprint
from game.content.loading.loader import load_catalog
from game.lab.sandbox.room import LabRoom
from game.ui.toolkit.actions import DIRECTIONS
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, write_mod


@pytest.fixture
def driver(offscreen):
    offscreen.size = 320, 180
    return AppDriver(offscreen).click_control("lab")


def get_card_ids(driver):
    return [card_instance and card_instance.id for card_instance in driver.app.scene.game.run.decks[0].slots]


def navigate_to(driver, control, key_prefix):
    """Move the focus to `control` by the shortest sequence of direction keys."""
    ui = driver.ui
    if ui.focus is None or not ui.is_keyboard_mode:
        driver.press_keys(f"{key_prefix}Down")
    key_paths, queue = {ui.focus: []}, [ui.focus]
    for current in queue:
        for direction, offset in DIRECTIONS.items():
            if (neighbour := ui.find_focus_neighbour(current, *offset)) not in key_paths:
                key_paths[neighbour] = [*key_paths[current], f"{key_prefix}{direction.title()}"]
                queue.append(neighbour)
    return driver.press_keys(*key_paths[control])


def test_lab_updates_hero_meter_and_dummy_remarks(driver):
    lab_room = driver.app.scene.room
    x, remark = lab_room.battle.player.hero.x, lab_room.dialogue.current_line
    driver.controls.handle_key("A", is_down=True)
    driver.run_frames(3, 0.1).controls.handle_key("A", is_down=False)
    driver.press_keys("Space").run_frames(20, 0.1)
    assert (driver.app.screen_id, lab_room.dummy_config.count) == ("lab", 1)
    assert lab_room.battle.player.hero.x < x
    assert lab_room.meter.peak_dps > 0
    assert remark


def test_mouse_configures_dummies(driver):
    lab_room = driver.app.scene.room
    for control in (("count", 1), ("armour", 1), ("level", 1), ("behaviour", -1), ("fire", -1), "pause_ai"):
        driver.click_control(control)
    dummies = lab_room.dummy_config
    assert (dummies.count, dummies.armour, dummies.level, dummies.behaviour) == (2, 1, 2, "attacking")
    assert (dummies.resistances, lab_room.is_ai_paused, len(lab_room.battle.enemies)) == (
        {"fire": -0.25},
        True,
        2,
    )
    assert driver.run_frames(15, 0.1).app.scene.room.meter.total_damage
    driver.click_control("reset")
    assert not lab_room.meter.total_damage
    assert driver.click_control("to_title").click_control("lab").app.scene.room is lab_room


@pytest.mark.parametrize(
    ("key_prefix", "menu_key", "confirm_key"), [("", "Escape", "Return"), ("Pad ", "Pad Start", "Pad A")]
)
def test_lab_and_workbench_support_keyboard_or_gamepad_only(driver, key_prefix, menu_key, confirm_key):
    lab_room = driver.app.scene.room
    position = lab_room.battle.player.hero.x, lab_room.battle.player.hero.y
    navigate_to(driver.press_keys(menu_key), ("count", 1), key_prefix).press_keys(confirm_key)
    assert (lab_room.dummy_config.count, (lab_room.battle.player.hero.x, lab_room.battle.player.hero.y)) == (
        2,
        position,
    )
    assert navigate_to(driver, "bench", key_prefix).press_keys(confirm_key).app.screen_id == "workbench"
    navigate_to(driver, ("ware", "fireball"), key_prefix).press_keys(confirm_key)
    assert "fireball" in get_card_ids(driver)
    assert driver.press_keys(menu_key).app.screen_id == "lab"
    assert (
        navigate_to(driver.press_keys(menu_key), "to_title", key_prefix).press_keys(confirm_key).app.screen_id
        == "title"
    )


def test_palette_adds_cards_cores_and_passives(driver):
    run, passive = driver.press_keys("G").app.scene.game.run, GAME_CATALOG.passives.records[0].id
    driver.drag_control(("ware", "fireball"), SlotAddress(0, 5))
    assert get_card_ids(driver)[5] == "fireball"
    driver.click_control(("shelf", "core")).click_control(("ware", "lab_linear"))
    assert [deck.core for deck in run.decks][1:] == ["lab_linear"]
    driver.click_control("remove_wand").click_control(("shelf", "passive")).click_control(
        ("ware", passive)
    ).click_control(("ware", passive))
    assert (len(run.decks), run.passives) == (1, {passive: 2})
    driver.press_keys("X", "X").click_control("hero")
    assert (run.passives, run.hero) == ({}, GAME_CATALOG.heroes.records[1].id)


def test_palette_hover_does_not_change_run(driver):
    run = driver.press_keys("G").app.scene.game.run
    initial_digest = compute_digest(run)
    for category_key in [
        key for key in driver.ui.control_rects if isinstance(key, tuple) and key[0] == "shelf"
    ]:
        driver.click_control(category_key)
        driver.hover_control(
            next(key for key in driver.ui.control_rects if isinstance(key, tuple) and key[0] == "ware")
        )
    assert compute_digest(run) == initial_digest


def test_build_code_copies_pastes_and_rejects_invalid_text(driver):
    run, tank = driver.app.scene.game.run, fit_build(GAME_CATALOG, GAME_CATALOG.get_preset_build("tank"))
    driver.click_control(("preset", "tank")).click_control("copy_code").click_control(
        ("preset", "glass_cannon")
    )
    assert decode_build(GAME_CATALOG, driver.clipboard) == tank != extract_build(run)
    driver.clipboard = f'"{encode_build(tank)}"\n'
    driver.click_control("paste_code").clipboard = "no code"
    assert extract_build(driver.click_control("paste_code").app.scene.game.run) == tank
    assert driver.app_context.ui_host.toasts.pending_messages[-1][0] == GAME_CATALOG.text("CODE_MISTYPED")


def test_lab_console_works_after_content_reload(driver):
    driver.press_keys("`").submit_line("/dummies 4").submit_line("/preset tank").submit_line("/code")
    driver.app_context.resources.set_catalog(load_catalog())
    lab_room = driver.run_frames().submit_line("/armour 3").app.scene.room
    assert (lab_room.dummy_config.count, lab_room.dummy_config.armour) == (4, 3)
    assert encode_build(extract_build(lab_room.game.run)) == driver.clipboard


def test_mod_preset_has_button_and_command_and_keeps_fingerprint(offscreen, tmp_path):
    hail = {"id": "hail", "build": {"wands": [{"core": "sprout", "cards": ["pebble@2", "-", "pebble"]}]}}
    po_source = 'msgid "PRESET_HAIL_NAME"\nmsgstr "Hail"'
    catalog = load_catalog([write_mod(tmp_path, {"presets.json": [hail], "locale/en.po": po_source})])
    driver = AppDriver(offscreen, catalog=catalog)
    driver.app.open_scene(lab_room := LabRoom(catalog))
    driver.run_frames().click_control(("preset", "hail"))
    assert extract_build(lab_room.game.run) == catalog.get_preset_build("Hail")
    driver.click_control(("preset", "tank")).press_keys("`").submit_line("/preset hail")
    assert extract_build(lab_room.game.run) == catalog.get_preset_build("hail")
    assert compute_fingerprint(catalog) == compute_fingerprint(GAME_CATALOG)
