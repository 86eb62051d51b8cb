"""The hero and difficulty selection screen."""

from dataclasses import replace
from math import sin

from game.campaign.game import RunConfig
from game.campaign.meta.achievements import describe_achievement, find_unlock_requirement
from game.campaign.meta.profile import Profile
from game.content.catalog import Catalog
from game.content.records.perks import HeroKit
from game.ui.descriptions.cards import format_core_topology
from game.ui.descriptions.perks import build_traits_summary
from game.ui.panels.tooltip import draw_tooltip
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import (
    CENTRE,
    TextSpan,
    apply_slide_in,
    dim_background,
    draw_button,
    draw_card_face,
    draw_highlight,
    draw_label,
    draw_name_value,
    draw_panel,
    draw_paragraph,
)
from game.wands.deck import create_default_deck


def draw_hero_select_screen(
    ui: Ui, catalog: Catalog, setup: RunConfig, profile: Profile, has_run: bool
) -> Request:
    """Draw the screen and return the user's request; a changed selection is a new `RunConfig`."""
    dim_background(ui, 0.86)
    heading_rect, content_rect = apply_slide_in(ui, ui.screen.align_child(1180, 670)).cut_top(54, theme.GAP)
    warning = TextSpan(ui.text("HEROES_ENDS_RUN") if has_run else "", theme.NEGATIVE_COLOUR, theme.BODY_FONT)
    draw_name_value(
        ui, heading_rect, TextSpan(ui.text("HEROES_TITLE"), font=theme.add_outline(theme.TITLE_FONT)), warning
    )
    details_rect, content_rect = content_rect.cut_right(370, theme.PADDING)
    buttons_rect, details_rect = details_rect.cut_bottom(58, theme.PADDING)
    difficulties_rect, heroes_rect = content_rect.cut_bottom(226, theme.PADDING)
    selected_setup = _draw_difficulties(
        ui, difficulties_rect, catalog, _draw_hero_grid(ui, heroes_rect, catalog, setup, profile)
    )
    back_rect, start_rect = buttons_rect.cut_left(120, theme.GAP)
    should_close = draw_button(ui, "back", back_rect, ui.text("MENU_BACK")) or ui.is_action_pressed("back")
    should_start = draw_button(
        ui, "begin", start_rect, ui.text("HEROES_BEGIN"), theme.PRIMARY_COLOUR, has_initial_focus=True
    ) or ui.is_action_pressed("start")
    _draw_hero_details(
        ui, draw_panel(ui, details_rect, theme.GOLD).inset_by(6), catalog, catalog.heroes[setup.hero]
    )
    return (
        "back"
        if should_close
        else "begin"
        if should_start
        else selected_setup
        if selected_setup != setup
        else None
    )


def _draw_hero_grid(ui: Ui, rect: Rect, catalog: Catalog, setup: RunConfig, profile: Profile) -> RunConfig:
    column_count = max(5, -(-len(catalog.heroes) // 3))
    rows = rect.split_rows(-(-len(catalog.heroes) // column_count), theme.GAP)
    for tile_rect, hero_kit in zip(
        (tile_rect for row in rows for tile_rect in row.split_columns(column_count, theme.GAP)),
        catalog.heroes,
        strict=False,
    ):
        widget = ui.register_control(("hero", hero_kit.id), tile_rect)
        is_selected = hero_kit.id == setup.hero
        name_rect, icon_rect = (
            draw_panel(ui, tile_rect, theme.GOLD if is_selected else theme.BORDER_COLOUR)
            .inset_by(-6, 0)
            .cut_bottom(28)
        )
        if achievement := find_unlock_requirement(profile, catalog, hero_kit.id):
            _draw_locked_hero(
                ui, tile_rect, hero_kit, describe_achievement(achievement, catalog), widget.is_highlighted
            )
            continue
        size = min(icon_rect.w, icon_rect.h) * (
            0.84 + ui.ease_value(("hero", hero_kit.id), 0.12 * (widget.is_highlighted or is_selected))
        )
        ui.canvas.draw_sprite(
            hero_kit.sprite, icon_rect.cx, icon_rect.cy + 3 * is_selected * sin(ui.time * 4), size
        )
        draw_label(
            ui,
            name_rect,
            ui.text(hero_kit.name_key),
            theme.CAPTION_FONT,
            theme.GOLD if is_selected else theme.TEXT_COLOUR,
            CENTRE,
        )
        if widget.is_highlighted:
            draw_highlight(ui, tile_rect)
        if widget.is_clicked:
            setup = replace(setup, hero=hero_kit.id)
    return setup


def _draw_locked_hero(
    ui: Ui, tile_rect: Rect, hero_kit: HeroKit, unlock_text: str, is_highlighted: bool
) -> None:
    text_rect, icon_rect = tile_rect.inset_by(10).cut_bottom(74, 2)
    ui.canvas.draw_sprite(hero_kit.sprite, icon_rect.cx, icon_rect.cy, icon_rect.h * 0.9, theme.INSET_FILL)
    ui.canvas.draw_circle(icon_rect.cx, icon_rect.cy + 8, 22, theme.MUTED_COLOUR, theme.OUTLINE_COLOUR, 2)
    ui.canvas.draw_sprite("ui_lock", icon_rect.cx, icon_rect.cy + 8, 28)
    draw_paragraph(
        ui,
        text_rect,
        [TextSpan(unlock_text, theme.TEXT_COLOUR if is_highlighted else theme.MUTED_COLOUR)],
        CENTRE,
    )
    if is_highlighted:
        draw_highlight(ui, tile_rect, colour=theme.MUTED_COLOUR)


def _draw_difficulties(ui: Ui, rect: Rect, catalog: Catalog, setup: RunConfig) -> RunConfig:
    for tile_rect, difficulty in zip(
        rect.split_columns(len(catalog.difficulties), theme.GAP), catalog.difficulties, strict=True
    ):
        widget = ui.register_control(("difficulty", difficulty.id), tile_rect)
        is_selected = difficulty.id == setup.difficulty
        heading_rect, text_rect = draw_panel(
            ui, tile_rect, theme.GOLD if is_selected else theme.BORDER_COLOUR
        ).cut_top(38, 4)
        icon_rect, name_rect = heading_rect.cut_left(34, 6)
        ui.canvas.draw_sprite(difficulty.sprite, icon_rect.cx, icon_rect.cy, icon_rect.w)
        draw_label(
            ui,
            name_rect,
            ui.text(difficulty.name_key),
            theme.HEADING_FONT,
            theme.GOLD if is_selected else theme.TEXT_COLOUR,
        )
        lines = [span._replace(font=theme.SMALL_FONT) for span in build_traits_summary(catalog, difficulty)]
        if difficulty.retry == "none":
            lines.insert(0, TextSpan(ui.text("DIFFICULTY_NO_RETRY"), theme.GOLD))
        draw_paragraph(
            ui, text_rect, lines or [TextSpan(ui.text("DIFFICULTY_UNCHANGED"), theme.MUTED_COLOUR)]
        )
        if widget.is_highlighted:
            draw_highlight(ui, tile_rect)
        if widget.is_clicked:
            setup = replace(setup, difficulty=difficulty.id)
    return setup


def _draw_hero_details(ui: Ui, rect: Rect, catalog: Catalog, hero_kit: HeroKit) -> None:
    icon_rect, rect = rect.cut_top(160, 4)
    ui.canvas.draw_sprite("fx_glow", icon_rect.cx, icon_rect.cy, 240, theme.GOLD.scale_alpha(0.22))
    ui.canvas.draw_sprite(hero_kit.sprite, icon_rect.cx, icon_rect.cy, icon_rect.h)
    name_rect, rect = rect.cut_top(36, 6)
    draw_label(ui, name_rect, ui.text(hero_kit.name_key), theme.LARGE_FONT, align=CENTRE)
    grid_rect, rect = rect.cut_bottom(54, 4)
    wand_rect, text_rect = rect.cut_bottom(26, 4)
    draw_paragraph(
        ui,
        text_rect,
        [
            span._replace(font=span.font.copy_with_size(16))
            for span in build_traits_summary(catalog, hero_kit)
        ],
        CENTRE,
    )

    core = catalog.cores[hero_kit.core]
    draw_label(
        ui,
        draw_label(ui, wand_rect, ui.text(core.name_key), theme.HEADING_FONT),
        format_core_topology(catalog, core),
        theme.SMALL_FONT,
        theme.MUTED_COLOUR,
    )
    cards = [
        catalog.cards[card_instance.id]
        for card_instance in create_default_deck(catalog, hero_kit.core, hero_kit.deck).slots
        if card_instance
    ]
    core_rect, *cell_rects = compute_grid(grid_rect, 1 + len(cards), grid_rect.h)
    ui.canvas.draw_sprite(core.sprite, core_rect.cx, core_rect.cy, core_rect.w)
    for cell_rect, card in zip(cell_rects, cards, strict=True):
        draw_card_face(ui, cell_rect.inset_by(2), card)
    for index, (cell_rect, record) in enumerate(zip((core_rect, *cell_rects), (core, *cards), strict=True)):
        if ui.register_control(("kit", index), cell_rect).is_highlighted:
            draw_tooltip(ui, cell_rect, catalog, record)
