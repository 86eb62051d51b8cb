import pytest

from game.ui.toolkit.actions import (
    BATTLE_BINDINGS,
    SHOP_BINDINGS,
    BindingSlot,
    get_binding_slots,
    get_slot_inputs,
    merge_bindings,
    rebind_input,
)
from tests.ui.test_languages import TextRecorder

SECONDARY_JUMP_CELL, SECONDARY_MELEE_CELL = (
    BindingSlot("jump", is_gamepad=False, is_secondary=True),
    BindingSlot("melee", is_gamepad=False, is_secondary=True),
)


@pytest.fixture
def driver(offscreen):
    offscreen.size = 320, 180
    return (
        TextRecorder(offscreen).click_control("settings").run_frames(1, 1).click_control("SETTINGS_CONTROLS")
    )


def test_table_shows_secondary_keys_and_d_pad(driver):
    assert {"J", "K", "Right Shift", "Delete", "Up", "D-pad"} <= set(driver.get_visible_text())


@pytest.mark.parametrize(
    ("cell", "key", "notice"),
    [
        (BindingSlot("dash", is_gamepad=False), "Space", "Space was in use. “Jump” is now on Shift."),
        (BindingSlot("dash", is_gamepad=False), "J", "J was in use. “Melee” is now on LMB / Shift."),
        (BindingSlot("use", is_gamepad=True), "Pad A", "A was in use. “Jump” is now on D-pad."),
        (SECONDARY_JUMP_CELL, "Q", "Q was in use. “Soul skill” is now unbound."),
        (BindingSlot("undo", is_gamepad=False), "F3", "F3 has a fixed use, and cannot be bound."),
    ],
)
def test_key_conflict_shows_notice(driver, cell, key, notice):
    assert notice in driver.click_control(cell).press_keys(key).get_visible_text()


def test_secondary_key_edit_preserves_primary_key(driver):
    driver.click_control(SECONDARY_JUMP_CELL).press_keys("V").click_control(SECONDARY_MELEE_CELL).press_keys(
        "Backspace"
    )
    assert driver.app_context.settings.current.bindings == {
        "jump": ("Space", "V", "Pad A"),
        "melee": ("Mouse Left", "Pad X"),
    }
    assert not any("in use" in text for text in driver.get_visible_text())


@pytest.mark.parametrize("group", [BATTLE_BINDINGS, SHOP_BINDINGS])
def test_rebind_never_drops_or_duplicates_input(group):
    inputs = sorted(name for names in group.values() for name in names)
    for cell in (cell for action in group for cell in get_binding_slots(action)):
        for name in set(inputs) - set(get_slot_inputs(group, cell)):
            if name.startswith("Pad ") == cell.is_gamepad:
                new_bindings = merge_bindings(rebind_input({}, cell, name))
                assert name in new_bindings[cell.action]
                assert sorted(input_name for action in group for input_name in new_bindings[action]) == inputs
