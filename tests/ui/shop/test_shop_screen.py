import pytest

from game.campaign.commands import SlotAddress
from game.campaign.state import Offer
from game.lab.replay.playback import ReplayPlayback
from game.lab.sandbox.room import LabRoom
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game, parse_test_deck


def open_shop(offscreen, *decks, backpack=""):
    game = create_game()
    game.run.gold = 50
    game.run.decks = [parse_test_deck(text, core, GAME_CATALOG) for core, text in decks]
    game.run.backpack = list(parse_test_deck(backpack, catalog=GAME_CATALOG).slots[:10])
    game.run.offers[:2] = Offer("card", "damage_plus", 4), Offer("card", "nuke", 99)
    return AppDriver(offscreen, game)


def format_slots(slots):
    return " ".join(str(card_instance or "-") for card_instance in slots).rstrip(" -")


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080)])
def test_drag_swap_and_sell_work_at_any_aspect_ratio(offscreen, size):
    offscreen.size = size
    driver = open_shop(offscreen, ("sprout", "pebble sickle"), backpack="twin")
    run = driver.run
    driver.drag_control(SlotAddress(0, 0), SlotAddress(0, 1)).drag_control(
        SlotAddress(None, 0), SlotAddress(0, 0)
    ).drag_control(("offer", 0), SlotAddress(0, 2))
    assert (format_slots(run.decks[0].slots), format_slots(run.backpack), run.gold) == (
        "twin sickle damage_plus pebble",
        "",
        46,
    )
    assert (format_slots(driver.drag_control(SlotAddress(0, 1), "bin").run.decks[0].slots), run.gold) == (
        "twin - damage_plus pebble",
        48,
    )
    assert all(
        driver.ui.screen.contains_point(rect.x, rect.y) and rect.bottom <= driver.ui.screen.h
        for rect in driver.ui.control_rects.values()
    )


def test_drop_on_invalid_target_changes_nothing(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble"))
    assert (
        format_slots(
            driver.drag_control(SlotAddress(0, 0), "start")
            .drag_control(("offer", 0), "reroll")
            .run.decks[0]
            .slots
        )
        == "pebble"
    )
    assert (driver.app.screen_id, driver.run.gold) == ("shop", 50)


def test_click_buys_into_best_slot_and_undo_reverts(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble seed_fan"))
    assert (
        format_slots(driver.click_control(("offer", 0)).run.decks[0].slots) == "pebble damage_plus seed_fan"
    )
    assert (format_slots(driver.press_keys("Z").run.decks[0].slots), driver.run.gold) == (
        "pebble seed_fan",
        50,
    )


def test_offer_hover_previews_without_buying(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble"))
    screen = driver.app.run_scene.shop.screen
    _, dps = screen.range_preview
    loadout, preview_dps = (
        driver.hover_control(("offer", 0)).run_frames(20).app.run_scene.shop.screen.range_preview
    )
    assert (format_slots(loadout.decks[0].slots), format_slots(driver.run.decks[0].slots)) == (
        "damage_plus pebble",
        "pebble",
    )
    assert preview_dps > dps


def test_unaffordable_offer_can_be_locked_but_not_bought(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble")).click_control(("price", 1)).click_control(("lock", 1))
    assert (driver.run.gold, driver.run.offers[1]) == (50, Offer("card", "nuke", 99, is_locked=True))


def test_duplicate_cards_combine_by_drop_or_key(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble"), backpack="pebble pebble@2")
    assert (
        format_slots(driver.drag_control(SlotAddress(None, 0), SlotAddress(0, 0)).run.decks[0].slots)
        == "pebble@2"
    )
    assert (
        format_slots(driver.hover_control(SlotAddress(0, 0)).press_keys("C").run.decks[0].slots),
        format_slots(driver.run.backpack),
    ) == (
        "pebble@3",
        "",
    )


def test_backpack_combine_keeps_result_in_wand(offscreen):
    run = (
        open_shop(offscreen, ("sprout", "twin pebble"), backpack="pebble")
        .hover_control(SlotAddress(None, 0))
        .press_keys("C")
        .run
    )
    assert (format_slots(run.decks[0].slots), format_slots(run.backpack)) == ("twin pebble@2", "")


@pytest.mark.parametrize("backpack", ["", "twin " * 10], ids=["room", "full"])
def test_offer_dropped_on_duplicate_combines_and_replay_verifies(offscreen, backpack):
    driver = open_shop(offscreen, ("sprout", "damage_plus pebble"), backpack=backpack)
    run = driver.drag_control(("offer", 0), SlotAddress(0, 0)).run
    assert (format_slots(run.decks[0].slots), format_slots(run.backpack), run.gold) == (
        "damage_plus@2 pebble",
        backpack.strip(),
        46,
    )
    replay = ReplayPlayback(driver.app.run_scene.recorder.to_bytes(), GAME_CATALOG)
    assert (replay.find_divergence(), replay.game.run.decks) == (None, run.decks)


def test_duplicate_purchase_needs_no_slot_and_undoes_in_one_step(offscreen):
    cards = "damage_plus twin twin pebble"
    driver = open_shop(offscreen, ("firefly", cards), backpack="twin " * 10).drag_control(
        ("offer", 0), SlotAddress(0, 0)
    )
    assert (format_slots(driver.run.decks[0].slots), driver.run.gold) == (
        "damage_plus@2 twin twin pebble",
        46,
    )
    assert (format_slots(driver.press_keys("Z").run.decks[0].slots), driver.run.gold) == (cards, 50)


def test_unaffordable_duplicate_shows_rejection_reason(offscreen):
    driver = open_shop(offscreen, ("firefly", "nuke")).drag_control(("offer", 1), SlotAddress(0, 0))
    assert (format_slots(driver.run.decks[0].slots), driver.run.gold) == ("nuke", 50)
    assert driver.app.run_scene.shop.screen._notice[0] == "REFUSED_NO_GOLD"


def test_lab_palette_card_combines_with_duplicate(offscreen):
    driver = AppDriver(offscreen)
    driver.app.open_scene(lab_room := LabRoom(GAME_CATALOG))
    lab_room.game.run.decks = [parse_test_deck("pebble", "sprout", GAME_CATALOG)]
    driver.run_frames().press_keys("G").drag_control(("ware", "pebble"), SlotAddress(0, 0))
    assert (format_slots(lab_room.game.run.decks[0].slots), format_slots(lab_room.game.run.backpack)) == (
        "pebble@2",
        "",
    )


def test_register_parameters_are_editable_on_card(offscreen):
    driver = open_shop(offscreen, ("almanac", "label:a pebble jump_if:r1:lt:300:a"))
    driver.click_control(("tune", SlotAddress(0, 2))).click_control(("step", 0, 1)).click_control(
        ("step", 1, -1)
    )
    for _ in range(5):
        driver.click_control(("step", 2, 1))
    assert format_slots(driver.run.decks[0].slots) == "label:a pebble jump_if:r2:eq:hp_percent:a"


def test_opening_wand_in_editor_does_not_activate_it(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble"), ("taproot", "pebble")).click_control(("wand", 1))
    assert driver.run.active_wand == 0
    assert driver.click_control("activate").run.active_wand == 1


def test_editor_supports_keyboard_only_input(offscreen):
    driver = open_shop(offscreen, ("sprout", "pebble sickle"))
    assert driver.press_keys("Down").ui.focus == ("offer", 0)
    driver.press_keys("Return", "Down", "Down")
    assert driver.ui.focus.wand_index == 0
    while driver.ui.focus != SlotAddress(0, 0):
        driver.press_keys("Left")
    before = format_slots(driver.run.decks[0].slots).split()
    assert format_slots(driver.press_keys("Return", "Right", "Return").run.decks[0].slots).split() == [
        before[1],
        before[0],
        before[2],
    ]
    assert format_slots(driver.press_keys("X").run.decks[0].slots).split() == [before[1], "-", before[2]]
    assert driver.press_keys("G").app.screen_id == "wave"


@pytest.mark.parametrize("core", GAME_CATALOG.cores.indices)
def test_keyboard_reaches_every_control_on_every_core(offscreen, core):
    offscreen.size = 320, 180
    driver = open_shop(offscreen, (core, "jump_if"), ("trellis", "pebble"), ("greenhouse", "pebble"))
    ui, visited, frontier = driver.ui, set(), [("offer", 0)]
    while frontier:
        visited.add(current := frontier.pop())
        frontier += {
            ui.find_focus_neighbour(current, *direction) for direction in ((0, 1), (0, -1), (1, 0), (-1, 0))
        } - visited
    assert visited == set(ui.control_rects)
