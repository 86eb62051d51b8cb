"""Compact widgets for the lab's panels."""

from collections.abc import Hashable
from math import pi

from game.campaign.builds.codes import encode_build
from game.campaign.commands import ApplyBuild
from game.content.catalog import Catalog
from game.gfx.colour import Colour
from game.ui.requests import Navigation, Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_button_base, draw_label

PRESET_BUTTON_COUNT = 3
CODE_BUTTONS: dict[Navigation, str] = {"copy_code": "LAB_COPY", "paste_code": "LAB_PASTE"}


def draw_small_button(
    ui: Ui, key: Hashable, rect: Rect, text: str, colour: Colour = theme.SECONDARY_COLOUR
) -> bool:
    widget, face_rect = draw_button_base(ui, key, rect, colour)
    draw_label(ui, face_rect.inset_by(-6, 0), text, theme.add_outline(theme.CAPTION_FONT), align=CENTRE)
    return widget.is_clicked


def draw_stepper(ui: Ui, key: Hashable, rect: Rect, value: str, colour: Colour = theme.TEXT_COLOUR) -> int:
    """Draw `value` between two arrow buttons. Return -1 or 1 for the clicked arrow, else 0."""
    ui.canvas.draw_box(rect, theme.INSET_FILL, 10)
    draw_label(ui, rect.inset_by(rect.h + 4, 2), value, theme.CAPTION_FONT, colour, CENTRE)
    delta = 0
    for direction in (-1, 1):
        widget, face_rect = draw_button_base(
            ui, (key, direction), rect.align_child(rect.h + 2, rect.h, direction > 0), theme.SECONDARY_COLOUR
        )
        ui.canvas.draw_sprite("ui_arrow", face_rect.cx, face_rect.cy, 13, angle=0 if direction > 0 else pi)
        delta += direction * widget.is_clicked
    return delta


def draw_preset_buttons(ui: Ui, rect: Rect, catalog: Catalog) -> Request:
    """Draw buttons for the last presets loaded, so that mod presets take priority."""
    selected_request: Request = None
    visible_presets = catalog.presets.records[-PRESET_BUTTON_COUNT:]
    for button_rect, preset in zip(rect.split_columns(len(visible_presets), 4), visible_presets, strict=True):
        if draw_small_button(ui, ("preset", preset.id), button_rect, ui.text(preset.name_key)):
            selected_request = ApplyBuild(encode_build(preset.build))
    return selected_request


def draw_button_row(ui: Ui, rect: Rect, text_keys: dict[Navigation, str]) -> Request:
    selected_request: Request = None
    for button_rect, (request, key) in zip(
        rect.split_columns(len(text_keys), 4), text_keys.items(), strict=True
    ):
        if draw_small_button(ui, request, button_rect, ui.text(key)):
            selected_request = request
    return selected_request
