"""The lab room's left panel: build controls, dummy settings and navigation buttons."""

from collections.abc import Sequence
from typing import get_args

from game.content.records.record import DAMAGE_TYPES
from game.core.number_format import format_decimal
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import LabRoom
from game.ui.lab.compact_widgets import (
    CODE_BUTTONS,
    draw_button_row,
    draw_preset_buttons,
    draw_small_button,
    draw_stepper,
)
from game.ui.requests import Request
from game.ui.screen_id import ScreenId
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_button_base, draw_button_keycap, draw_label, draw_panel

NUMERIC_STEPS: dict[str, Sequence[float]] = {
    "count": (0, 1, 2, 3, 5, 9, 16, 25, 50, 100, 250, 500, 1000),
    "distance": (40, 80, 120, 160, 200, 250, 300),
    "armour": (0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 250, 1000),
    "level": (1, 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 75, 100),
}
RESISTANCE_STEPS = -1, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 0.9, 1
BEHAVIOURS = get_args(DummyConfig.model_fields["behaviour"].annotation)
FIELD_WIDTH, BUTTON_HEIGHT = 146, 34


def draw_control_panel(ui: Ui, rect: Rect, lab_room: LabRoom, has_keyboard_focus: bool) -> Request:
    """Draw the control panel and return the user's request.

    `has_keyboard_focus` is true while keyboard and gamepad input goes to the panel instead of the hero.
    """
    remaining_rect = draw_panel(ui, rect, theme.GOLD if has_keyboard_focus else theme.BORDER_COLOUR).inset_by(
        -3, 0
    )
    workbench_rect, remaining_rect = remaining_rect.cut_top(44, 4)
    presets_rect, remaining_rect = remaining_rect.cut_top(BUTTON_HEIGHT, 4)
    code_buttons_rect, remaining_rect = remaining_rect.cut_top(BUTTON_HEIGHT, 6)
    navigation_rect, remaining_rect = remaining_rect.cut_bottom(BUTTON_HEIGHT, 4)
    reset_rect, remaining_rect = remaining_rect.cut_bottom(BUTTON_HEIGHT, 8)
    requests = (
        _draw_workbench_button(ui, workbench_rect, has_keyboard_focus),
        draw_preset_buttons(ui, presets_rect, lab_room.game.catalog),
        draw_button_row(ui, code_buttons_rect, CODE_BUTTONS),
        _draw_dummy_settings(ui, remaining_rect, lab_room),
        _draw_reset_row(ui, reset_rect, lab_room),
        draw_button_row(ui, navigation_rect, {ScreenId.SETTINGS: "MENU_SETTINGS", "to_title": "MENU_TITLE"}),
    )
    return next(filter(None, requests), None)


def _draw_workbench_button(ui: Ui, rect: Rect, has_initial_focus: bool) -> Request:
    widget, face_rect = draw_button_base(
        ui, "bench", rect, theme.PRIMARY_COLOUR, has_initial_focus=has_initial_focus
    )
    # Omit the keycap on a gamepad, where the same button also focuses this panel.
    face_rect = (
        face_rect
        if ui.key_labels["start"] == ui.key_labels["pause"]
        else draw_button_keycap(ui, face_rect, "start")
    )
    draw_label(ui, face_rect, ui.text("LAB_EDIT"), theme.add_outline(theme.HEADING_FONT), align=CENTRE)
    return "bench" if widget.is_clicked else None


def _draw_reset_row(ui: Ui, rect: Rect, lab_room: LabRoom) -> Request:
    pause_rect, reset_rect = rect.split_columns(2, 4)
    text_key, colour = (
        ("LAB_RESUME_AI", theme.HEALTH_COLOUR)
        if lab_room.is_ai_paused
        else ("LAB_PAUSE_AI", theme.SECONDARY_COLOUR)
    )
    is_pause_clicked = draw_small_button(ui, "pause_ai", pause_rect, ui.text(text_key), colour)
    return (
        "reset"
        if draw_small_button(ui, "reset", reset_rect, ui.text("LAB_RESET"))
        else "pause_ai"
        if is_pause_clicked
        else None
    )


def _draw_dummy_settings(ui: Ui, rect: Rect, lab_room: LabRoom) -> DummyConfig | None:
    dummies, changes = lab_room.dummy_config, dict[str, object]()
    rows = iter(rect.split_rows(len(NUMERIC_STEPS) + len(DAMAGE_TYPES) + 5, 3))

    def draw_stepper_row(name: str, text: str, value: str, is_default: bool) -> int:
        field_rect, caption_rect = next(rows).cut_right(FIELD_WIDTH, 6)
        draw_label(ui, caption_rect, text, theme.SMALL_HEAVY_FONT, theme.MUTED_COLOUR)
        return draw_stepper(ui, name, field_rect, value, theme.TEXT_COLOUR if is_default else theme.GOLD)

    def draw_setting_row(name: str, value: str) -> int:
        is_default = getattr(dummies, name) == DummyConfig.model_fields[name].default
        return draw_stepper_row(name, ui.text(f"LAB_{name.upper()}"), value, is_default)

    draw_label(ui, next(rows), ui.text("LAB_DUMMIES"), theme.HEADING_FONT, theme.GOLD)
    for name, steps in NUMERIC_STEPS.items():
        if direction := draw_setting_row(name, format_decimal(value := getattr(dummies, name))):
            changes[name] = _find_next_step(steps, value, direction)
    if direction := draw_setting_row("behaviour", ui.text(f"LAB_{dummies.behaviour.upper()}")):
        changes["behaviour"] = BEHAVIOURS[(BEHAVIOURS.index(dummies.behaviour) + direction) % len(BEHAVIOURS)]
    for name in ("mortal", "moves"):
        if draw_setting_row(name, ui.text("CHOICE_ON" if getattr(dummies, name) else "CHOICE_OFF")):
            changes[name] = not getattr(dummies, name)
    draw_label(ui, next(rows), ui.text("LAB_RESISTANCES"), theme.HEADING_FONT, theme.GOLD)
    for damage_type in DAMAGE_TYPES:
        fraction = dummies.resistances.get(damage_type, 0)
        if direction := draw_stepper_row(
            damage_type,
            ui.text(f"DAMAGE_{damage_type.upper()}").capitalize(),
            f"{fraction:.0%}",
            not fraction,
        ):
            resistances = dummies.resistances | {
                damage_type: _find_next_step(RESISTANCE_STEPS, fraction, direction)
            }
            changes["resistances"] = {
                name: resistance for name, resistance in resistances.items() if resistance
            }
    return dummies.model_copy(update=changes) if changes else None


def _find_next_step(steps: Sequence[float], value: float, direction: int) -> float:
    """Return the next of `steps` from `value` in `direction`, or `value` if there is none.

    The console can set a value between or outside `steps`.
    """
    return next((step for step in steps[::direction] if (step - value) * direction > 0), value)
