"""The title screen."""

from collections.abc import Sequence
from math import sin

from game.ui.requests import Navigation, Request
from game.ui.screen_id import ScreenId
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import RIGHT, draw_button_base, draw_label

LOGO_RECT = Rect(40, 20, 564, 290)
MENU_RECT = Rect(64, 326, 320, 384)
MENU_ENTRIES: dict[Navigation, str] = {
    "continue": "MENU_CONTINUE",
    ScreenId.HEROES: "MENU_NEW_RUN",
    ScreenId.CODEX: "MENU_CODEX",
    ScreenId.RECORDS: "MENU_RECORDS",
    ScreenId.LAB: "MENU_LAB",
    ScreenId.SETTINGS: "MENU_SETTINGS",
    ScreenId.HELP: "MENU_HELP",
    "quit": "MENU_QUIT",
}
FIREFLY_COUNT = 22
MAX_LISTED_MODS, MAX_MOD_NAME_LENGTH = 3, 24


def draw_title_screen(ui: Ui, has_run: bool, mods: Sequence[str]) -> Request:
    _draw_fireflies(ui)
    content_rect = ui.screen.align_child(ui.screen.w, theme.REFERENCE_SIZE[1])
    logo_rect = LOGO_RECT.offset_by(content_rect.x, content_rect.y + 3 * sin(ui.time * 1.4))
    ui.canvas.draw_sprite("logo", logo_rect.cx, logo_rect.cy, logo_rect.w)
    if mods:
        _draw_mod_list(ui, mods)
    entries = {request: key for request, key in MENU_ENTRIES.items() if has_run or request != "continue"}
    selected_request: Request = None
    remaining_rect = MENU_RECT.offset_by(content_rect.x, content_rect.y)
    for index, (request, key) in enumerate(entries.items()):
        row, remaining_rect = remaining_rect.cut_top(min(MENU_RECT.h / len(entries), 54))
        if _draw_menu_entry(ui, request, row, ui.text(key), has_initial_focus=not index):
            selected_request = request
    return selected_request


def _draw_menu_entry(ui: Ui, key: Navigation, row: Rect, text: str, has_initial_focus: bool) -> bool:
    """Draw a menu entry, as a gold button if focused, and return whether it was clicked."""
    if ui.focus == key:
        widget, face_rect = draw_button_base(ui, key, row, theme.GOLD)
        bullet_rect, face_rect = face_rect.cut_left(30, 8)
        ui.canvas.draw_sprite(
            "ui_arrow", bullet_rect.cx + 2 * sin(ui.time * 6), bullet_rect.cy, 26, theme.OUTLINE_COLOUR
        )
        draw_label(ui, face_rect, text, theme.LARGE_FONT, theme.OUTLINE_COLOUR)
        return widget.is_clicked
    bullet_rect, face_rect = row.inset_by(13, 0).cut_left(30, 8)
    ui.canvas.draw_sprite("ui_leaf", bullet_rect.cx, bullet_rect.cy, 26)
    draw_label(ui, face_rect, text, theme.add_outline(theme.LARGE_FONT))
    return ui.register_control(key, row, has_initial_focus=has_initial_focus).is_clicked


def _draw_mod_list(ui: Ui, mods: Sequence[str]) -> None:
    names = ui.text("LIST_SEPARATOR").join(name[:MAX_MOD_NAME_LENGTH] for name in mods[:MAX_LISTED_MODS])
    unlisted_count = len(mods[MAX_LISTED_MODS:])
    text = ui.text("TITLE_MODS_MORE" if unlisted_count else "TITLE_MODS", mods=names, count=unlisted_count)
    draw_label(
        ui,
        ui.screen.inset_by(theme.MARGIN).align_child(820, 26, 1, 1),
        text,
        theme.add_outline(theme.CAPTION_FONT),
        align=RIGHT,
    )


def _draw_fireflies(ui: Ui) -> None:
    for index in range(FIREFLY_COUNT):
        x = ui.screen.w * (0.3 + 0.7 * (index * 0.618 % 1)) + 40 * sin(ui.time * 0.4 + index * 2.1)
        y = ui.screen.h * (0.4 + 0.6 * (index * 0.377 % 1)) + 26 * sin(ui.time * 0.55 + index * 1.3)
        glow_colour = theme.GOLD.blend_with(theme.TEXT_COLOUR, 0.5).scale_alpha(
            max(sin(ui.time * 1.3 + index * 0.9), 0)
        )
        ui.canvas.draw_sprite("fx_glow", x, y, 26, glow_colour.scale_alpha(0.6))
        ui.canvas.draw_sprite("fx_dot", x, y, 4, glow_colour)
