"""The settings screen. Each change is returned as a new `Settings`, to be applied immediately."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from game.content.records.settings import Palette, Quality, Settings
from game.ui.requests import Request
from game.ui.screens.bindings import BindingTable
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    draw_button_base,
    draw_label,
    draw_panel,
    draw_progress_bar,
    draw_tabbed_page,
)

SLIDER_STEPS = [step / 10 for step in range(16)]
TOGGLE_VALUES = False, True
ROW_HEIGHT = 64
BINDINGS_TAB = "SETTINGS_CONTROLS"


class SettingsScreen:
    def __init__(self, get_settings: Callable[[], Settings], languages: Sequence[str]) -> None:
        self._get_settings = get_settings
        volumes = ("master", "music", "effects", "interface", "ambience")
        self._tabs: dict[str, dict[str, Sequence[Any]]] = {
            "SETTINGS_GENERAL": {
                "language": (None, *languages),
                "fullscreen": TOGGLE_VALUES,
                "vsync": TOGGLE_VALUES,
                "quality": get_args(Quality),
                "rumble": TOGGLE_VALUES,
            },
            "SETTINGS_SOUND": {f"{name}_volume": SLIDER_STEPS[:11] for name in volumes},
            "SETTINGS_ACCESS": {
                "palette": get_args(Palette),
                "font_scale": SLIDER_STEPS[5:],
                "high_contrast": TOGGLE_VALUES,
                "reduced_flashing": TOGGLE_VALUES,
                "shake": SLIDER_STEPS[:11],
                "shot_opacity": SLIDER_STEPS[1:11],
                "damage_numbers": TOGGLE_VALUES,
            },
            BINDINGS_TAB: {},
        }
        self._active_tab = next(iter(self._tabs))
        self._binding_table = BindingTable()

    def draw(self, ui: Ui) -> Request:
        changed_settings = self._binding_table.capture_input(ui, self._get_settings())
        bounds, self._active_tab, should_close = draw_tabbed_page(
            ui, "MENU_SETTINGS", list(self._tabs), self._active_tab
        )
        bounds = draw_panel(ui, bounds)
        if self._active_tab == BINDINGS_TAB:
            changed_settings = self._binding_table.draw(ui, bounds, self._get_settings()) or changed_settings
        remaining_rect = bounds.align_child(880, bounds.h).inset_by(0, 24)
        for name, choices in self._tabs[self._active_tab].items():
            row, remaining_rect = remaining_rect.cut_top(ROW_HEIGHT, 12)
            if (value := self._draw_setting_row(ui, row, name, choices)) != getattr(
                self._get_settings(), name
            ):
                changed_settings = self._get_settings().model_copy(update={name: value})
        return "back" if should_close else changed_settings

    def _draw_setting_row(self, ui: Ui, row: Rect, name: str, choices: Sequence[Any]) -> Any:
        value, is_slider = getattr(self._get_settings(), name), isinstance(choices[0], float)
        ui.canvas.draw_box(row, theme.INSET_FILL, theme.CORNER_RADIUS)
        field_rect, label_rect = row.inset_by(theme.PADDING, 8).cut_right(400, theme.PADDING)
        draw_label(ui, label_rect, ui.text(f"SETTING_{name.upper()}"), theme.HEADING_FONT)
        value_rect = field_rect.inset_by(58, 6)
        if is_slider:
            choice_index = min(range(len(choices)), key=lambda index: abs(choices[index] - value))
            draw_progress_bar(ui, value_rect, choice_index / (len(choices) - 1), theme.PRIMARY_COLOUR)
        else:
            choice_index = choices.index(value) if value in choices else 0
        draw_label(
            ui,
            value_rect.inset_by(6, 0),
            _format_value(ui, value),
            theme.add_outline(theme.HEADING_FONT),
            align=CENTRE,
        )
        for direction, button_rect in ((-1, field_rect.cut_left(50)[0]), (1, field_rect.cut_right(50)[0])):
            widget, face_rect = draw_button_base(ui, (name, direction), button_rect, theme.SECONDARY_COLOUR)
            ui.canvas.draw_sprite(
                "ui_arrow", face_rect.cx, face_rect.cy, 20, angle=0 if direction > 0 else 3.1416
            )
            if widget.is_clicked:
                value = choices[
                    min(max(choice_index + direction, 0), len(choices) - 1)
                    if is_slider
                    else (choice_index + direction) % len(choices)
                ]
        if is_slider and ui.input.is_pressed and value_rect.contains_point(*ui.input.pointer):
            value = choices[round((ui.input.pointer[0] - value_rect.x) / value_rect.w * (len(choices) - 1))]
        return value


def _format_value(ui: Ui, value: Any) -> str:
    if isinstance(value, bool):
        return ui.text("CHOICE_ON" if value else "CHOICE_OFF")
    if isinstance(value, int | float):
        return f"{value:.0%}"
    return ui.text.strings.get(f"CHOICE_{(value or 'system').upper()}", str(value))
