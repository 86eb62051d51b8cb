"""The screen for selecting one of three upgrades."""

from collections import Counter

from game.campaign.commands import PickUpgrade
from game.campaign.game import Game
from game.content.catalog import Catalog
from game.content.records.perks import Upgrade
from game.ui.descriptions.entries import build_details, build_summary, darken_span
from game.ui.panels.stat_sheet import compute_stat_sheet_size, draw_stat_sheet, get_visible_stats
from game.ui.panels.toasts import compute_corner_toast_rect
from game.ui.requests import Request
from game.ui.screen_id import ScreenId
from game.ui.toolkit import theme
from game.ui.toolkit.actions import Action
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    dim_background,
    draw_button,
    draw_highlight,
    draw_icon,
    draw_keycap,
    draw_label,
    draw_offer_card,
    draw_panel,
    draw_paragraph,
)

CLICK_DEBOUNCE_SECONDS = 0.35
"""Prevents clicks that continue from the battle from selecting an upgrade."""

SHORTCUTS: tuple[Action, ...] = "first", "second", "third"
MAX_LISTED_UPGRADES = 5
CARD_SIZE = 250, 350
CARDS_WIDTH, STAT_SHEET_PADDING = 790, 16


def draw_upgrade_screen(ui: Ui, game: Game) -> Request:
    run = game.run
    dim_background(ui)
    ui.toast_rect = compute_corner_toast_rect(ui)
    ui.debounce_clicks(CLICK_DEBOUNCE_SECONDS)
    stats = get_visible_stats(game)
    width, height = (side + 2 * STAT_SHEET_PADDING for side in compute_stat_sheet_size(stats))
    heading_rect, content_rect = ui.screen.align_child(CARDS_WIDTH + 20 + width, 470, align_y=0.4).cut_top(
        100, 20
    )
    title_rect, note_rect = heading_rect.cut_top(60)
    draw_label(
        ui, title_rect, ui.text("UPGRADE_TITLE"), theme.add_outline(theme.DISPLAY_FONT), theme.GOLD, CENTRE
    )
    draw_label(
        ui,
        note_rect,
        ui.text("UPGRADE_PICKS", count=run.pending_upgrade_count),
        theme.add_outline(theme.HEADING_FONT),
        align=CENTRE,
    )
    stats_rect, content_rect = content_rect.cut_right(width, 20)
    draw_panel(ui, stats_rect := stats_rect._replace(h=max(height, stats_rect.h)))
    draw_stat_sheet(ui, stats_rect.inset_by(STAT_SHEET_PADDING), game.catalog, stats)

    selected_request: Request = ScreenId.PAUSE if ui.is_action_pressed("pause") else None
    cell_rects = content_rect.split_columns(len(run.upgrade_choices), 20)
    for index, (cell_rect, name) in enumerate(zip(cell_rects, run.upgrade_choices, strict=True)):
        widget = ui.register_control(
            ("upgrade", index),
            cell_rect.align_child(*CARD_SIZE),
            has_initial_focus=index == 0 and ui.is_keyboard_mode,
        )
        animation_progress = min(max(ui.time * 6 - index * 0.4, 0), 1)
        rect = cell_rect.align_child(*CARD_SIZE).offset_by(
            0, 60 * (1 - animation_progress) ** 2 - ui.ease_value(("lift", index), 10 * widget.is_highlighted)
        )
        if widget.is_highlighted:
            draw_highlight(ui, rect)
        _draw_upgrade_card(ui, rect, game, game.catalog.upgrades[name], index)
        if widget.is_clicked or ui.is_action_pressed(SHORTCUTS[index]):
            selected_request = PickUpgrade(index)
    button_rect = Rect(content_rect.cx - 170, content_rect.bottom + 26, 340, 48)
    if run.pending_upgrade_count > 1 and draw_button(
        ui, "pick_rest", button_rect, ui.text("UPGRADE_REST", count=run.pending_upgrade_count)
    ):
        selected_request = "pick_rest"
    return selected_request


def format_picked_upgrades(catalog: Catalog, pick_counts: Counter[str]) -> str:
    translate, most_common = catalog.text, pick_counts.most_common(MAX_LISTED_UPGRADES)
    names = [
        translate(catalog.upgrades[name].name_key) + (f" ×{count}" if count > 1 else "")
        for name, count in most_common
    ]
    unlisted_count = pick_counts.total() - sum(count for _, count in most_common)
    key = "TOAST_PICKED_MORE" if unlisted_count else "TOAST_PICKED"
    return translate(key, upgrades=translate("LIST_SEPARATOR").join(names), count=unlisted_count)


def _draw_upgrade_card(ui: Ui, rect: Rect, game: Game, upgrade: Upgrade, index: int) -> None:
    body_rect = draw_offer_card(
        ui, rect, ui.text(upgrade.name_key), upgrade.rarity, theme.LARGE_FONT
    ).inset_by(theme.PADDING, 8)
    icon_rect, body_rect = body_rect.cut_top(128, 6)
    draw_icon(ui, icon_rect.align_child(124, 124), upgrade, theme.LIGHT_FILL_SHADED)
    footer_rect, text_rect = body_rect.cut_bottom(28)
    lines = [
        darken_span(span._replace(font=span.font.copy_with_size(20)))
        for span in build_summary(game.catalog, upgrade)
    ]
    lines += [span._replace(colour=theme.SECONDARY_COLOUR) for span in build_details(game.catalog, upgrade)]
    draw_paragraph(ui, text_rect, lines, CENTRE, max_scale=1.2)
    keycap_rect, footer_rect = footer_rect.cut_left(28)
    draw_keycap(ui, keycap_rect, SHORTCUTS[index], 0)
    if owned_count := game.run.upgrades.get(upgrade.id):
        draw_label(
            ui, footer_rect, ui.text("OWNED", count=owned_count), theme.SMALL_FONT, theme.SECONDARY_COLOUR, 1
        )
