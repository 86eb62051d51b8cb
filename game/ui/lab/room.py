"""Lays out the lab room UI: a panel on each side and the hero's HUD between them."""

from math import pi

from game.gfx.colour import TRANSPARENT
from game.lab.sandbox.room import LabRoom
from game.ui.hud.abilities import AbilityBar, draw_forms
from game.ui.hud.vitals import draw_active_effects
from game.ui.lab.controls import draw_control_panel
from game.ui.lab.meter import draw_meter_panel
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    TextSpan,
    compute_text_height,
    draw_button_keycap,
    draw_label,
    draw_lines,
    wrap_spans,
)

PANEL_WIDTH, MAX_PANEL_HEIGHT = 286, 780
BUBBLE_WIDTH, BUBBLE_TAIL_HEIGHT = 300, 14


class LabRoomScreen:
    def __init__(self) -> None:
        self.ability_bar = AbilityBar()
        self.has_keyboard_focus = False
        """Whether keyboard and gamepad input goes to the panel instead of the hero."""
        self.has_mouse_focus = False
        """Whether the pointer is over the panel, in which case a click does not attack."""

    def draw(
        self, ui: Ui, lab_room: LabRoom, speech_anchor: tuple[float, float] | None, is_mouse_aim: bool
    ) -> Request:
        """Draw the lab room UI. `speech_anchor` is the screen position of the speech bubble's tail."""
        left_rect, centre_rect = ui.screen.inset_by(10).cut_left(PANEL_WIDTH, theme.GAP)
        right_rect, centre_rect = centre_rect.cut_right(PANEL_WIDTH, theme.GAP)
        left_rect, right_rect = (
            panel_rect.align_child(panel_rect.w, min(panel_rect.h, MAX_PANEL_HEIGHT), align_y=0)
            for panel_rect in (left_rect, right_rect)
        )
        catalog, shortcut = lab_room.game.catalog, self._route_input(ui, left_rect)
        hint_rect, centre_rect = centre_rect.cut_top(34, 6)
        self._draw_key_hints(ui, hint_rect)
        effects_rect, remaining_rect = centre_rect.cut_top(38, 6)
        bottom_rect, ui.free_rect = remaining_rect.cut_bottom(72, theme.MARGIN)
        wands_rect, ability_bar_rect = bottom_rect.cut_left(214, theme.GAP)
        draw_active_effects(ui, effects_rect, catalog, lab_room.battle)
        draw_forms(ui, wands_rect, catalog, lab_room.battle)
        self.ability_bar.draw(ui, ability_bar_rect, catalog, lab_room.battle, lab_room.game.run.consumable)
        if speech_anchor and lab_room.dialogue.current_line and centre_rect.contains_point(*speech_anchor):
            bubble_bounds = centre_rect.cut_left(ui.overlay_width)[1]
            _draw_speech_bubble(ui, bubble_bounds, speech_anchor, lab_room.dialogue.current_line)
        draw_meter_panel(ui, right_rect, lab_room.meter)
        if is_mouse_aim and not self.has_mouse_focus:
            ui.canvas.draw_circle(*ui.input.pointer, 15, TRANSPARENT, theme.OUTLINE_COLOUR, 7)
            ui.canvas.draw_circle(*ui.input.pointer, 13, TRANSPARENT, theme.TEXT_COLOUR, 3)
        return draw_control_panel(ui, left_rect, lab_room, self.has_keyboard_focus) or shortcut

    def _route_input(self, ui: Ui, panel_rect: Rect) -> Request:
        input_state = ui.input
        if input_state.has_pointer_moved or input_state.is_pressed:
            self.has_mouse_focus = panel_rect.contains_point(*input_state.pointer)
            self.has_keyboard_focus &= self.has_mouse_focus or not input_state.is_pressed
        elif input_state.input_name and not input_state.input_name.startswith("Mouse"):
            self.has_mouse_focus = False
        should_toggle_focus = ui.is_action_pressed("pause") or (
            self.has_keyboard_focus and ui.is_action_pressed("back")
        )
        shortcut: Request = "bench" if ui.is_action_pressed("start") and not should_toggle_focus else None
        if should_toggle_focus:
            self.has_keyboard_focus = ui.is_keyboard_mode = not self.has_keyboard_focus
            ui.focus = None
            ui.sounds.append("click" if self.has_keyboard_focus else "back")
        if not self.has_keyboard_focus:
            # Discard the actions; otherwise movement would move the focus and a jump would confirm.
            input_state.actions, ui.is_keyboard_mode = [], False
        return shortcut

    def _draw_key_hints(self, ui: Ui, rect: Rect) -> None:
        hints = {
            "pause": "LAB_TO_HERO" if self.has_keyboard_focus else "LAB_TO_PANEL",
            "console": "LAB_CONSOLE",
        }
        visible_hints = {action: key for action, key in hints.items() if ui.key_labels[action]}
        cell_rects = rect.align_child(210 * len(visible_hints), rect.h).split_columns(
            len(visible_hints), theme.GAP
        )
        for cell_rect, (action, key) in zip(cell_rects, visible_hints.items(), strict=True):
            ui.canvas.draw_box(cell_rect, theme.OUTLINE_COLOUR.scale_alpha(0.7), 10)
            draw_label(
                ui,
                draw_button_keycap(ui, cell_rect.inset_by(6, 2), action),
                ui.text(key),
                theme.CAPTION_FONT,
                align=CENTRE,
            )


def _draw_speech_bubble(ui: Ui, bounds: Rect, speech_anchor: tuple[float, float], text: str) -> None:
    lines = wrap_spans(
        [TextSpan(text, theme.OUTLINE_COLOUR, theme.BODY_HEAVY_FONT)],
        BUBBLE_WIDTH,
        ui.font_scale,
    )
    width = max(line.font.measure_width(line.text) for line in lines) + 2 * theme.PADDING + 2
    height = compute_text_height(lines) + 2 * theme.GAP
    x, y = speech_anchor
    rect = Rect(x - width * 0.35, y - BUBBLE_TAIL_HEIGHT - height, width, height).clamp_to(bounds)
    ui.canvas.draw_box(rect, theme.LIGHT_FILL, 16, theme.OUTLINE_COLOUR, theme.BORDER_WIDTH)
    tail_x = min(max(x, rect.x + 26), rect.right - 26)
    ui.canvas.draw_sprite("ui_arrow", tail_x, rect.bottom + 4, 34, theme.OUTLINE_COLOUR, angle=pi / 2)
    ui.canvas.draw_sprite("ui_arrow", tail_x, rect.bottom + 1, 28, theme.LIGHT_FILL, angle=pi / 2)
    ui.canvas.draw_box((tail_x - 18, rect.bottom - 17, 36, 17 - theme.BORDER_WIDTH), theme.LIGHT_FILL)
    draw_lines(ui, rect.inset_by(theme.PADDING, theme.GAP), lines, CENTRE)
