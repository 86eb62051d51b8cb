"""The stress window's list of keys, with the value that each one changes."""

from typing import NamedTuple

from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, TextSpan, draw_label, draw_name_value, draw_panel

WIDTH, ROW_HEIGHT, KEYS_WIDTH = 256, 24, 84
KEYCAP_FONT = theme.CAPTION_FONT.copy_with_size(12)


class ControlRow(NamedTuple):
    input_names: tuple[str, ...]
    text_key: str
    value_text: str = ""


def draw_stress_controls(ui: Ui, rows: tuple[ControlRow, ...]) -> None:
    if rows and ui.free_rect:
        height = ROW_HEIGHT * len(rows) + 2 * theme.GAP
        _draw_control_panel(ui, ui.free_rect.align_child(WIDTH, height, 1, 1), rows)


@cache_quads
def _draw_control_panel(ui: Ui, rect: Rect, rows: tuple[ControlRow, ...]) -> None:
    for row_rect, row in zip(draw_panel(ui, rect).split_rows(len(rows)), rows, strict=True):
        keys_rect, text_rect = row_rect.cut_left(KEYS_WIDTH, theme.GAP)
        keycap_rects = keys_rect.inset_by(0, 2).split_columns(len(row.input_names), 3)
        for keycap_rect, input_name in zip(keycap_rects, row.input_names, strict=True):
            ui.canvas.draw_box(keycap_rect, theme.TEXT_COLOUR, 6, theme.OUTLINE_COLOUR, 2)
            key_label = ui.format_input_name(input_name)
            draw_label(ui, keycap_rect.inset_by(3, 2), key_label, KEYCAP_FONT, theme.OUTLINE_COLOUR, CENTRE)
        draw_name_value(
            ui,
            text_rect,
            TextSpan(ui.text(row.text_key), theme.MUTED_COLOUR, theme.SMALL_FONT),
            TextSpan(row.value_text, font=theme.SMALL_HEAVY_FONT),
        )
