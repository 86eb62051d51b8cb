"""The pause menu."""

from game.campaign.commands import SetDifficulty
from game.campaign.game import Game
from game.campaign.waves.retry import list_other_difficulties
from game.ui.panels.stat_sheet import (
    compute_stat_sheet_size,
    draw_perk_grid,
    draw_stat_sheet,
    draw_stat_tooltips,
    get_visible_stats,
)
from game.ui.panels.toasts import compute_corner_toast_rect
from game.ui.requests import Navigation, Request
from game.ui.screen_id import ScreenId
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    apply_slide_in,
    dim_background,
    draw_button,
    draw_label,
    draw_menu_button,
    draw_panel,
)

MENU_ENTRIES: dict[Navigation, str] = {
    "back": "MENU_RESUME",
    ScreenId.SETTINGS: "MENU_SETTINGS",
    ScreenId.CODEX: "MENU_CODEX",
    ScreenId.HELP: "MENU_HELP",
    "copy_code": "MENU_COPY_CODE",
    "to_title": "MENU_TITLE",
    "give_up": "MENU_ABANDON",
    "quit": "MENU_QUIT",
}
MENU_WIDTH = 306


def draw_pause_screen(ui: Ui, game: Game) -> Request:
    dim_background(ui)
    ui.toast_rect = compute_corner_toast_rect(ui)
    stats = get_visible_stats(game)
    side_width = max(compute_stat_sheet_size(stats)[0] + 40, MENU_WIDTH)
    bounds = ui.screen.align_child(MENU_WIDTH + 2 * (side_width + theme.GAP), 600)
    heading_rect, content_rect = apply_slide_in(ui, bounds).cut_top(60, 16)
    draw_label(ui, heading_rect, ui.text("PAUSE_TITLE"), theme.add_outline(theme.DISPLAY_FONT), align=CENTRE)
    columns = (
        content_rect.cut_left(side_width)[0],
        content_rect.align_child(MENU_WIDTH, content_rect.h),
        content_rect.cut_right(side_width)[0],
    )
    stats_rect, menu_rect, perks_rect = (draw_panel(ui, column).inset_by(6) for column in columns)
    selected_request: Request = (
        "back" if ui.is_action_pressed("back") or ui.is_action_pressed("pause") else None
    )
    *rows, difficulty_rect = menu_rect.split_rows(len(MENU_ENTRIES) + 1, 10)
    if difficulty_options := list_other_difficulties(game.run, game.catalog):
        difficulty_name = ui.text(game.catalog.difficulties[game.run.difficulty].name_key)
        if draw_button(
            ui,
            "difficulty",
            difficulty_rect,
            ui.text("PAUSE_DIFFICULTY", difficulty=difficulty_name),
            theme.RAISED_FILL,
        ):
            ui.confirmation_key, selected_request = "difficulty", SetDifficulty(difficulty_options[0])
        if "difficulty" in (ui.focus, ui.confirmation_key):
            note_rect = Rect(bounds.x, content_rect.bottom + 8, bounds.w, 30)
            draw_label(
                ui,
                note_rect,
                ui.text("PAUSE_DIFFICULTY_HINT"),
                theme.add_outline(theme.HEADING_FONT),
                theme.GOLD,
                CENTRE,
            )
    for row, (request, key) in zip(rows, MENU_ENTRIES.items(), strict=True):
        # Abandoning a run is irreversible, so it requires a second press.
        confirmation_text_key = "MENU_SURE" if request == "give_up" else None
        if draw_menu_button(
            ui, request, row, key, is_primary=request == "back", confirmation_text_key=confirmation_text_key
        ):
            selected_request = request
    draw_stat_sheet(
        ui, stats_rect := _draw_column_heading(ui, stats_rect, "PAUSE_STATS"), game.catalog, stats
    )
    draw_perk_grid(ui, _draw_column_heading(ui, perks_rect, "PAUSE_PERKS"), game)
    draw_stat_tooltips(ui, stats_rect, game, stats)
    return selected_request


def _draw_column_heading(ui: Ui, column: Rect, key: str) -> Rect:
    caption_rect, body_rect = column.cut_top(24, 6)
    draw_label(ui, caption_rect, ui.text(key), theme.HEADING_FONT, theme.GOLD)
    return body_rect
