"""The settings table of key and button bindings, with a notice of each change's effect."""

from game.content.records.settings import Settings
from game.ui.toolkit import theme
from game.ui.toolkit.actions import (
    BATTLE_BINDINGS,
    DIRECTIONS,
    FIXED_BINDINGS,
    NAVIGATION_INPUTS,
    SHOP_BINDINGS,
    Action,
    Bindings,
    BindingSlot,
    find_conflicting_actions,
    get_binding_slots,
    get_slot_inputs,
    is_gamepad_input,
    is_reserved,
    merge_bindings,
    rebind_input,
)
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, TextSpan, draw_button, draw_highlight, draw_label

COLUMN_KEYS = "SETTINGS_KEY", "SETTINGS_SECOND_KEY", "SETTINGS_PAD"
CELLS_WIDTH = 380
CLEAR_BINDING_KEY = "Backspace"
CAPTURE_TIMEOUT_SECONDS = 5
"""Capture is cancelled by a timeout, because a gamepad has no free button for it."""


class BindingTable:
    """The table of bindings. Call `capture_input` before drawing anything else on the screen."""

    def __init__(self) -> None:
        self._notice = TextSpan("")
        self._capturing_slot: BindingSlot | None = None
        self._capture_deadline = 0.0
        self._displaced_actions: list[Action] = []
        """The actions that lost an input in the last change."""

    def capture_input(self, ui: Ui, settings: Settings) -> Settings | None:
        """Consume all input while a capture is pending, and return the changed settings, if any.

        An input that cannot be bound cancels the capture.
        """
        binding_slot, input_name = self._capturing_slot, ui.input.input_name
        if binding_slot is None:
            return None
        ui.ignore_presses()
        if input_name or ui.time > self._capture_deadline:
            self._capturing_slot, self._notice = None, TextSpan("")
        if input_name is None or is_gamepad_input(input_name) != binding_slot.is_gamepad:
            return None
        if is_reserved(binding_slot.action, input_name):
            if input_name not in FIXED_BINDINGS["back"]:
                self._notice = TextSpan(
                    ui.text("SETTINGS_RESERVED", input=ui.format_input_name(input_name)),
                    theme.NEGATIVE_COLOUR,
                )
            return None
        captured_input = None if binding_slot.is_secondary and input_name == CLEAR_BINDING_KEY else input_name
        overrides = rebind_input(settings.bindings, binding_slot, captured_input)
        self._displaced_actions = find_conflicting_actions(
            merge_bindings(settings.bindings), binding_slot.action, captured_input
        )
        for conflicting_action in self._displaced_actions:
            self._notice = _build_conflict_notice(
                ui, merge_bindings(overrides), conflicting_action, input_name
            )
        return settings.model_copy(update={"bindings": overrides})

    def draw(self, ui: Ui, bounds: Rect, settings: Settings) -> Settings | None:
        actions, bindings = [*BATTLE_BINDINGS, *SHOP_BINDINGS], merge_bindings(settings.bindings)
        footer_rect, bounds = bounds.cut_bottom(30, 6)
        draw_label(ui, footer_rect, self._notice.text, theme.BODY_HEAVY_FONT, self._notice.colour, CENTRE)
        rows: list[Rect] = []
        for column in bounds.split_columns(2, 30):
            header_rect, column = column.cut_top(22, 4)
            for cell_rect, column_key in zip(_split_cells(header_rect), COLUMN_KEYS, strict=True):
                draw_label(ui, cell_rect, ui.text(column_key), theme.SMALL_FONT, theme.MUTED_COLOUR, CENTRE)
            rows += column.split_rows(len(actions) // 2 + 1, 5)
        for row, action in zip(rows, actions, strict=False):
            colour = theme.TEXT_COLOUR if action in BATTLE_BINDINGS else theme.GOLD
            draw_label(
                ui,
                row.cut_right(CELLS_WIDTH, theme.GAP)[1],
                _get_action_name(ui, action),
                theme.CAPTION_FONT,
                colour,
            )
            for cell_rect, binding_slot in zip(_split_cells(row), get_binding_slots(action), strict=True):
                if binding_slot.is_gamepad and action in DIRECTIONS:
                    draw_label(
                        ui,
                        cell_rect,
                        ui.text("KEY_LEFT_STICK"),
                        theme.CAPTION_FONT,
                        theme.MUTED_COLOUR,
                        CENTRE,
                    )
                else:
                    self._draw_cell(ui, cell_rect, binding_slot, get_slot_inputs(bindings, binding_slot))
        if not draw_button(ui, "reset", rows[-1].cut_right(CELLS_WIDTH)[0], ui.text("SETTINGS_RESET")):
            return None
        self._notice, self._displaced_actions = TextSpan(""), []
        return settings.model_copy(update={"bindings": {}})

    def _draw_cell(
        self, ui: Ui, cell_rect: Rect, binding_slot: BindingSlot, input_names: tuple[str, ...]
    ) -> None:
        widget, is_capturing = (
            ui.register_control(binding_slot, cell_rect),
            self._capturing_slot == binding_slot,
        )
        border_colour = (
            self._notice.colour if binding_slot.action in self._displaced_actions else theme.INSET_FILL
        )
        ui.canvas.draw_box(
            cell_rect, theme.RAISED_FILL if is_capturing else theme.INSET_FILL, 8, border_colour, 2
        )
        text = ui.text("SETTINGS_PRESS") if is_capturing else _format_inputs(ui, input_names) or "-"
        draw_label(
            ui,
            cell_rect.inset_by(6, 2),
            text,
            theme.CAPTION_FONT,
            theme.GOLD if is_capturing else theme.TEXT_COLOUR,
            CENTRE,
        )
        if widget.is_highlighted:
            draw_highlight(ui, cell_rect, 8)
        if widget.is_clicked:
            self._capturing_slot, self._capture_deadline, self._displaced_actions = (
                binding_slot,
                ui.time + CAPTURE_TIMEOUT_SECONDS,
                [],
            )
            self._notice = TextSpan(
                ui.text("SETTINGS_CLEAR") if binding_slot.is_secondary and input_names else "",
                theme.MUTED_COLOUR,
            )


def _split_cells(row: Rect) -> list[Rect]:
    return row.cut_right(CELLS_WIDTH)[0].split_columns(len(COLUMN_KEYS), 6)


def _get_action_name(ui: Ui, action: Action) -> str:
    return ui.text(f"ACTION_{action.upper()}_NAME")


def _format_inputs(ui: Ui, input_names: tuple[str, ...]) -> str:
    dpad_inputs = [
        input_name
        for input_name in input_names
        if is_gamepad_input(input_name) and input_name in NAVIGATION_INPUTS
    ]
    if len(dpad_inputs) > 1:
        input_names = (
            *(input_name for input_name in input_names if input_name not in dpad_inputs),
            "Pad Cross",
        )
    return " / ".join(map(ui.format_input_name, input_names))


def _build_conflict_notice(ui: Ui, bindings: Bindings, action: Action, input_name: str) -> TextSpan:
    """Return a notice of the inputs still bound to `action` after it lost `input_name`."""
    remaining_text = _format_inputs(
        ui,
        tuple(
            bound_input
            for bound_input in bindings[action]
            if is_gamepad_input(bound_input) == is_gamepad_input(input_name)
        ),
    )
    key, colour = (
        ("SETTINGS_SWAPPED", theme.GOLD) if remaining_text else ("SETTINGS_UNBOUND", theme.NEGATIVE_COLOUR)
    )
    return TextSpan(
        ui.text(
            key,
            input=ui.format_input_name(input_name),
            action=_get_action_name(ui, action),
            left=remaining_text,
        ),
        colour,
    )
