"""Edits the parameters of a register card."""

from game.campaign.commands import SetCardParameters, SlotAddress
from game.content.records.conditions import COMPARISONS, SENSORS
from game.ui.descriptions.cards import format_parameter, format_register_code
from game.ui.descriptions.world import get_display_name
from game.ui.shop.drag_drop import DragDropState
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_button_base, draw_label
from game.wands.deck import REGISTERS, CardInstance, get_default_parameters

NUMERIC_VALUES = -5, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300
PARAMETER_CHOICES = {
    "register": REGISTERS,
    "test": tuple(COMPARISONS),
    "label": ("a", "b", "c", "d"),
    "value": (*map(str, NUMERIC_VALUES), *REGISTERS, *SENSORS),
}
FIELD_WIDTHS = {"register": 112, "test": 104, "label": 104, "value": 196}


def draw_register_code(
    ui: Ui, card_rect: Rect, drag_drop: DragDropState, address: SlotAddress, card_instance: CardInstance
) -> None:
    """Draw the parameters at the bottom of `card_rect`. A click opens the register editor."""
    lines = format_register_code(drag_drop.game.catalog, card_instance).splitlines()
    rect = Rect(card_rect.x - 1, card_rect.bottom - 11, card_rect.w + 2, 5 + 14 * len(lines))
    widget = ui.register_control(("tune", address), rect) if not drag_drop.payload else None
    is_selected = drag_drop.edited_register == address
    border_colour = theme.TEXT_COLOUR if widget and widget.is_highlighted else theme.INFO_COLOUR
    ui.canvas.draw_box(rect, theme.INFO_COLOUR if is_selected else theme.INSET_FILL, 6, border_colour, 2)
    for row, line in zip(rect.inset_by(3, 2).split_rows(len(lines)), lines, strict=True):
        draw_label(
            ui,
            row,
            line,
            theme.SMALL_HEAVY_FONT,
            theme.OUTLINE_COLOUR if is_selected else theme.TEXT_COLOUR,
            CENTRE,
        )
    if widget and widget.is_highlighted:
        drag_drop.tooltip = None
    if widget and widget.is_clicked:
        drag_drop.edited_register = address


def draw_register_editor(
    ui: Ui, rect: Rect, drag_drop: DragDropState, address: SlotAddress, card_instance: CardInstance
) -> None:
    catalog = drag_drop.game.catalog
    name_rect, rect = rect.cut_left(140, 8)
    draw_label(
        ui,
        name_rect,
        ui.text(
            "TUNER_TITLE",
            card=get_display_name(catalog, catalog.cards[card_instance.id]),
            slot=address.slot_index + 1,
        ),
        theme.CAPTION_FONT,
        theme.INFO_COLOUR,
    )
    for index, (parameter, value) in enumerate(
        zip(get_default_parameters(catalog, card_instance.id), card_instance.parameters, strict=True)
    ):
        field_rect, rect = rect.cut_left(FIELD_WIDTHS[parameter], theme.PADDING)
        ui.canvas.draw_box(field_rect, theme.INSET_FILL, 10)
        draw_label(
            ui,
            field_rect.inset_by(34, 0),
            format_parameter(catalog, value),
            theme.BODY_HEAVY_FONT,
            align=CENTRE,
        )
        choices = PARAMETER_CHOICES[parameter]
        for direction, button_rect in ((-1, field_rect.cut_left(32)[0]), (1, field_rect.cut_right(32)[0])):
            widget, face_rect = draw_button_base(
                ui, ("step", index, direction), button_rect, theme.SECONDARY_COLOUR
            )
            ui.canvas.draw_sprite(
                "ui_arrow", face_rect.cx, face_rect.cy, 14, angle=0 if direction > 0 else 3.1416
            )
            if widget.is_clicked and not drag_drop.payload:
                next_value = choices[
                    ((choices.index(value) if value in choices else 0) + direction) % len(choices)
                ]
                drag_drop.request = SetCardParameters(
                    address,
                    (*card_instance.parameters[:index], next_value, *card_instance.parameters[index + 1 :]),
                )
