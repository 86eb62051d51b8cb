"""Draws the HUD and its wave-related elements."""

from collections import Counter
from functools import lru_cache
from math import ceil

from game.campaign.game import Game
from game.campaign.progression import compute_required_xp
from game.campaign.wave_loop import compute_remaining_ticks
from game.campaign.waves.objectives import get_objective
from game.campaign.waves.setup import get_current_wave, get_region, is_endless
from game.core.arrays import Rows, find_rows
from game.core.clock import TICK_SECONDS
from game.core.number_format import format_compact, format_duration
from game.gfx.camera import Box
from game.gfx.colour import TRANSPARENT
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.sim.state.pools import AttackState
from game.ui.hud.abilities import COOLDOWN_FONT, AbilityBar, draw_forms
from game.ui.hud.hint_bar import HintBar
from game.ui.hud.layout import compute_hud_layout
from game.ui.hud.minimap import draw_minimap
from game.ui.hud.vitals import draw_active_effects, draw_vitals
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    draw_card_face,
    draw_gold_counter,
    draw_label,
    draw_panel,
    draw_progress_bar,
)

TOAST_SECONDS = 3.5
NUMBER_FONTS = (
    theme.CAPTION_FONT,
    theme.add_outline(theme.CAPTION_FONT),
    theme.HEADING_FONT,
    theme.LARGE_FONT,
    COOLDOWN_FONT,
    theme.TITLE_FONT,
)
"""The fonts of the numbers that change during a wave."""


class Hud:
    def __init__(self, prop_hint_counts: Counter[str] | None = None) -> None:
        """Hints are displayed only if `prop_hint_counts` is not None."""
        self._ability_bar = AbilityBar()
        self._hint_bar = None if prop_hint_counts is None else HintBar(prop_hint_counts)
        self._has_preloaded_digits = False

    def handle_events(self, events: Events, battle: Battle) -> None:
        self._ability_bar.handle_events(events, battle)
        if self._hint_bar:
            self._hint_bar.handle_events(events, battle)

    def draw(self, ui: Ui, game: Game, battle: Battle, view_bounds: Box, is_mouse_aim: bool) -> None:
        layout, catalog, run = compute_hud_layout(ui.screen), game.catalog, game.run
        ui.free_rect = layout.free_area
        if not self._has_preloaded_digits:
            self._has_preloaded_digits = True
            for font in NUMBER_FONTS:
                font.preload_digits(ui.canvas.scale)
        draw_vitals(ui, layout.vitals, catalog.heroes[run.hero], battle)
        draw_gold_counter(ui, layout.gold, run.gold)
        draw_active_effects(ui, layout.active_effects, catalog, battle)
        _draw_timer(ui, layout.timer, game)
        ranked_rows = find_rows(catalog.enemy_columns.is_boss_or_elite.take(battle.enemies.kind))
        _draw_boss_bars(ui, layout.boss_bar, game, battle, ranked_rows)
        draw_minimap(
            ui, layout.minimap, catalog, battle, get_region(catalog, run.wave), view_bounds, ranked_rows
        )
        _draw_counter_bar(ui, layout.enemy_counts, len(battle.enemies), run.statistics.kill_count)
        draw_forms(ui, layout.forms, catalog, battle)
        _draw_experience_bar(
            ui,
            layout.experience_bar,
            run.xp,
            compute_required_xp(catalog, run.level),
            run.level,
            run.pending_upgrade_count,
        )
        _draw_card_toast(ui, layout.card_toast, game)
        self._ability_bar.draw(ui, layout.ability_bar, catalog, battle, run.consumable)
        if self._hint_bar:
            self._hint_bar.draw(ui, layout.hint_bar, game, battle)
        if is_mouse_aim:
            ui.canvas.draw_circle(*ui.input.pointer, 15, TRANSPARENT, theme.OUTLINE_COLOUR, 7)
            ui.canvas.draw_circle(*ui.input.pointer, 13, TRANSPARENT, theme.TEXT_COLOUR, 3)
        _draw_banner(ui, layout.banner, game)


def _draw_timer(ui: Ui, rect: Rect, game: Game) -> None:
    run, catalog = game.run, game.catalog
    has_time_limit = get_objective(get_current_wave(run, catalog)).has_time_limit
    seconds = ceil(compute_remaining_ticks(run, catalog) * TICK_SECONDS) if has_time_limit else None
    caption_key = "HUD_ENDLESS" if is_endless(run, catalog) else "HUD_WAVE"
    _draw_timer_panel(ui, rect, caption_key, run.wave, len(catalog.waves), seconds)


@cache_quads
def _draw_timer_panel(
    ui: Ui, rect: Rect, caption_key: str, wave: int, last_wave: int, seconds: int | None
) -> None:
    """Draw the wave number and the remaining `seconds`, which are None in a boss wave."""
    caption_rect, value_rect = draw_panel(ui, rect).inset_by(0, -2).cut_top(20)
    caption = ui.text(caption_key, wave=wave, last=last_wave)
    draw_label(ui, caption_rect, caption, theme.CAPTION_FONT, theme.MUTED_COLOUR, CENTRE)
    if seconds is None:
        draw_label(ui, value_rect, ui.text("HUD_BOSS"), theme.TITLE_FONT, theme.NEGATIVE_COLOUR, CENTRE)
    else:
        colour = theme.GOLD if seconds <= 5 else theme.TEXT_COLOUR
        draw_label(ui, value_rect, format_duration(seconds), theme.TITLE_FONT, colour, CENTRE)


def _draw_boss_bars(ui: Ui, rect: Rect, game: Game, battle: Battle, ranked_rows: Rows) -> None:
    """Draw a bar for the first bosses in `ranked_rows`, the rows of the bosses and elites."""
    if not len(ranked_rows):
        return
    enemies, catalog = battle.enemies, game.catalog
    for row in ranked_rows[catalog.enemy_columns.is_boss.take(enemies.kind[ranked_rows])][:3].tolist():
        boss, ward = catalog.enemies.records[enemies.kind.item(row)], int(enemies.ward.item(row))
        fraction = enemies.health.item(row) / enemies.max_health.item(row)
        colour = theme.INFO_COLOUR if ward else theme.HEALTH_COLOUR
        trail_fraction = ui.ease_value(("boss", enemies.id.item(row)), fraction, 3)
        draw_progress_bar(ui, _layout_boss_bar(rect)[2], fraction, colour, trail_fraction)
        _draw_boss_details(
            ui,
            rect,
            boss.name_key,
            boss.sprite,
            tuple([phase.below_health for phase in boss.phases]),
            0 if enemies.attack_state.item(row) == AttackState.ROARING else ward,
        )
        rect = rect.offset_by(0, rect.h)


@lru_cache(maxsize=4)
def _layout_boss_bar(rect: Rect) -> tuple[Rect, ...]:
    """Return the rects of the portrait, the name and the bar."""
    portrait_rect, remaining_rect = rect.cut_left(rect.h, -8)
    return portrait_rect, *remaining_rect.split_rows(2)


@cache_quads
def _draw_boss_details(
    ui: Ui, rect: Rect, name_key: str, sprite: str, phase_fractions: tuple[float, ...], ward: int
) -> None:
    portrait_rect, name_rect, bar_rect = _layout_boss_bar(rect)
    for fraction in phase_fractions:
        ui.canvas.draw_box(bar_rect.inset_by(3).align_child(3, bar_rect.h, fraction), theme.INSET_FILL)
    if ward:
        ward_text = ui.text("HUD_WARD", count=ward)
        draw_label(
            ui, bar_rect.inset_by(12, 0), ward_text, theme.add_outline(theme.CAPTION_FONT), align=RIGHT
        )
    draw_label(ui, name_rect.inset_by(14, 0), ui.text(name_key), theme.add_outline(theme.HEADING_FONT))
    ui.canvas.draw_sprite(sprite, portrait_rect.cx, portrait_rect.cy, portrait_rect.w)


def _draw_counter_bar(ui: Ui, rect: Rect, enemy_count: int, kill_count: int) -> None:
    for value_rect, count in zip(_draw_counter_icons(ui, rect), (enemy_count, kill_count), strict=True):
        draw_label(ui, value_rect, format_compact(count), theme.CAPTION_FONT)


@cache_quads
def _draw_counter_icons(ui: Ui, rect: Rect) -> tuple[Rect, ...]:
    """Draw the background and the icons of the enemy and kill counts. Return the rects of the values."""
    ui.canvas.draw_box(rect, theme.OUTLINE_COLOUR, rect.h / 2)
    cells = [cell.cut_left(cell.h, 3) for cell in rect.inset_by(8, 3).split_columns(2, 4)]
    for (icon_rect, _), sprite in zip(cells, ("slime", "ui_skull"), strict=True):
        ui.canvas.draw_sprite(sprite, icon_rect.cx, icon_rect.cy, icon_rect.w)
    return tuple(value_rect for _, value_rect in cells)


@cache_quads
def _draw_experience_bar(
    ui: Ui, rect: Rect, xp: float, required_xp: int, level: int, pending_upgrade_count: int
) -> None:
    badge_rect, bar_rect = rect.cut_left(68, -6)
    bar_rect = bar_rect.inset_by(0, 5)
    draw_progress_bar(ui, bar_rect, xp / required_xp, theme.XP_COLOUR)
    xp_text = ui.text("HUD_XP", part=format_compact(min(xp, required_xp)), whole=format_compact(required_xp))
    draw_label(ui, bar_rect.inset_by(12, 0), xp_text, theme.add_outline(theme.CAPTION_FONT), align=RIGHT)
    draw_panel(ui, badge_rect, theme.GOLD if pending_upgrade_count else theme.BORDER_COLOUR)
    level_text = ui.text("HUD_LEVEL", level=level)
    draw_label(ui, badge_rect.inset_by(6, 0), level_text, theme.HEADING_FONT, theme.XP_COLOUR, CENTRE)
    if pending_upgrade_count:
        level_up_text = ui.text("HUD_LEVEL_UP", count=pending_upgrade_count)
        draw_label(
            ui, rect.offset_by(0, -32), level_up_text, theme.add_outline(theme.CAPTION_FONT), theme.GOLD
        )


def _draw_card_toast(ui: Ui, rect: Rect, game: Game) -> None:
    found_card = game.run.card_pickup
    if (
        found_card is None
        or (age_seconds := (game.run.statistics.elapsed_ticks - found_card.tick) * TICK_SECONDS)
        > TOAST_SECONDS
    ):
        return
    card = game.catalog.cards[found_card.id]
    slide_fraction = max(1 - 6 * min(age_seconds, TOAST_SECONDS - age_seconds), 0)
    icon_rect, text_rect = draw_panel(
        ui, rect.offset_by(slide_fraction * rect.w * 1.2, 0), theme.GOLD
    ).cut_left(46, 8)
    draw_card_face(ui, icon_rect, card)
    name_rect, note_rect = text_rect.split_rows(2)
    draw_label(ui, name_rect, ui.text(card.name_key), theme.HEADING_FONT)
    draw_label(
        ui,
        note_rect,
        ui.text("HUD_CARD_SOLD" if found_card.was_sold else "HUD_CARD_FOUND"),
        theme.SMALL_FONT,
        theme.MUTED_COLOUR,
    )


def _draw_banner(ui: Ui, banner_rect: Rect, game: Game) -> None:
    run = game.run
    if run.phase == "intro":
        draw_label(
            ui,
            banner_rect.offset_by(0, 50),
            _format_banner_subtitle(ui, game),
            theme.add_outline(theme.HEADING_FONT),
            theme.GOLD,
            CENTRE,
        )
    if run.phase in ("intro", "result"):
        text = ui.text("BANNER_WAVE" if run.phase == "intro" else "BANNER_CLEARED", wave=run.wave)
        slide_fraction = max(1 - run.phase_ticks / 12, 0)
        colour = (theme.TEXT_COLOUR if run.phase == "intro" else theme.GOLD).scale_alpha(1 - slide_fraction)
        draw_label(
            ui,
            banner_rect.offset_by(0, -50 * slide_fraction * slide_fraction),
            text,
            theme.add_outline(theme.DISPLAY_FONT.copy_with_size(60)),
            colour,
            CENTRE,
        )


def _format_banner_subtitle(ui: Ui, game: Game) -> str:
    run, catalog = game.run, game.catalog
    if run.shade:
        return ui.text("BANNER_SHADE", gold=run.shade.gold)
    region = get_region(catalog, run.wave)
    return ui.text(region.name_key) if run.wave == 1 or region != get_region(catalog, run.wave - 1) else ""
