"""The hero's stat sheet, with a breakdown of each stat by source."""

from collections import Counter
from collections.abc import Iterator
from math import ceil, prod

from game.campaign.game import Game
from game.campaign.progression import list_stat_sources
from game.content.catalog import Catalog
from game.content.records.record import ShopItem
from game.content.records.stats import STATS, Stat, StatChange, StatRange, Stats, compute_stats
from game.ui.descriptions.perks import build_stat_change_span, format_stat_help, format_stat_value
from game.ui.panels.tooltip import draw_tooltip, draw_value_tooltip
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import RIGHT, TextSpan, draw_highlight, draw_label, draw_name_value

PRIMARY_STATS = "max_health", "armour", "move_speed", "damage", "attack_speed", "crit", "cpu_limit"
ROUNDED_UP_STATS = "max_health", "max_shield"
"""The HUD rounds these stats up, so that a living hero's health is never displayed as 0."""
ROW_HEIGHT, COLUMN_WIDTH, COLUMN_GAP, ICON_SIZE = 20, 200, 16, 40
ROWS_PER_COLUMN = ceil(len(STATS) / 2)


def get_visible_stats(game: Game) -> Stats:
    """Return the primary stats and every other stat that differs from its base value.

    Enemy stats that only the difficulty modifies are excluded.
    """
    ranges = game.catalog.stats
    difficulty_stats = compute_stats(ranges, game.catalog.difficulties[game.run.difficulty].changes)
    return {
        name: value
        for name, value in game.stats.items()
        if name in PRIMARY_STATS
        or value != (difficulty_stats[name] if name.startswith(("enemy_", "boss_")) else ranges[name].base)
    }


def compute_stat_sheet_size(stats: Stats) -> tuple[float, float]:
    """Return the minimum width and height at which `stats` are legible."""
    column_count = ceil(len(stats) / ROWS_PER_COLUMN)
    return column_count * (COLUMN_WIDTH + COLUMN_GAP) - COLUMN_GAP, ROW_HEIGHT * ceil(
        len(stats) / column_count
    )


def draw_stat_sheet(ui: Ui, rect: Rect, catalog: Catalog, stats: Stats) -> None:
    for name, row in _compute_row_rects(ui, rect, stats):
        stat = catalog.stats[name]
        draw_name_value(
            ui,
            row,
            TextSpan(ui.text(stat.name_key), theme.MUTED_COLOUR),
            _build_value_span(stat, stats[name]),
        )


def draw_stat_tooltips(ui: Ui, rect: Rect, game: Game, stats: Stats) -> None:
    """Draw the tooltip of the highlighted stat row. Call it last, so the tooltip is on top."""
    for name, row in _compute_row_rects(ui, rect, stats):
        if ui.register_control(("stat", name), row).is_highlighted:
            stat = game.catalog.stats[name]
            notes = [TextSpan(line, theme.MUTED_COLOUR) for line in format_stat_help(game.catalog, stat)]
            sections = [
                section for section in (_build_stat_breakdown(game, stat, stats[name]), notes) if section
            ]
            draw_highlight(ui, row.inset_by(-2, 2), 4)
            draw_value_tooltip(
                ui,
                Rect(rect.x, row.y, rect.w + 12, row.h),
                ui.text(stat.name_key),
                _build_value_span(stat, stats[name]),
                sections,
            )


def _compute_row_rects(ui: Ui, rect: Rect, stats: Stats) -> Iterator[tuple[Stat, Rect]]:
    columns = rect.split_columns(ceil(len(stats) / ROWS_PER_COLUMN), COLUMN_GAP)
    row_count = ceil(len(stats) / len(columns))
    height = min(rect.h, row_count * (ROW_HEIGHT + 2) * max(ui.font_scale, 1))
    return zip(
        stats,
        (row for column in columns for row in column.cut_top(height)[0].split_rows(row_count)),
        strict=False,
    )


def _build_value_span(stat: StatRange, value: float) -> TextSpan:
    is_improved = (value > stat.base) != stat.harmful
    colour = (
        theme.TEXT_COLOUR
        if value == stat.base
        else theme.POSITIVE_COLOUR
        if is_improved
        else theme.NEGATIVE_COLOUR
    )
    return TextSpan(
        format_stat_value(stat, ceil(value) if stat.id in ROUNDED_UP_STATS else value),
        colour,
        theme.CAPTION_FONT,
    )


def _build_stat_breakdown(game: Game, stat: StatRange, value: float) -> list[TextSpan]:
    """Return the base value of `stat`, then each source's change in order of application."""
    catalog, translate = game.catalog, game.catalog.text
    lines = [TextSpan(translate("SHEET_BASE", value=format_stat_value(stat, stat.base)))]
    contributions = (
        (translate(source.name_key), copy_count, change)
        for source, copy_count in Counter(list_stat_sources(game.run, catalog)).items()
        for change in source.changes
        if change.stat == stat.id
    )
    for source, copy_count, change in sorted(
        contributions,
        key=lambda contribution: (contribution[2].add is None, contribution[2].multiply is None),
    ):
        span = build_stat_change_span(catalog, _stack_change(change, copy_count))
        key = "SHEET_SOURCE_COPIES" if copy_count > 1 else "SHEET_SOURCE"
        lines.append(span._replace(text=translate(key, source=source, count=copy_count, change=span.text)))
    if stat.id in game.run.stat_overrides:
        lines.append(TextSpan(translate("SHEET_OVERRIDDEN"), theme.GOLD))
    elif value in {stat.min, stat.max} - {stat.base}:
        lines.append(TextSpan(translate("SHEET_AT_LIMIT"), theme.GOLD))
    return lines


def _stack_change(change: StatChange, copy_count: int) -> StatChange:
    add, multiply = (
        change.add and change.add * copy_count,
        change.multiply and round(prod([change.multiply] * copy_count), 3),
    )
    return change.model_copy(update={"add": add, "multiply": multiply})


def draw_perk_grid(ui: Ui, rect: Rect, game: Game) -> None:
    """Draw an icon for each owned passive and upgrade. Call it last, as it draws tooltips."""
    run, catalog = game.run, game.catalog
    owned_perks: list[tuple[ShopItem, int]] = [
        (catalog.passives[name], count) for name, count in run.passives.items()
    ]
    owned_perks += [(catalog.upgrades[name], count) for name, count in run.upgrades.items()]
    cell_rects = compute_grid(rect, len(owned_perks), ICON_SIZE)
    for cell_rect, (perk, count) in zip(cell_rects, owned_perks, strict=True):
        ui.canvas.draw_sprite(perk.sprite, cell_rect.cx, cell_rect.cy, cell_rect.w - 4)
        if count > 1:
            draw_label(
                ui,
                cell_rect.align_child(cell_rect.w, 12, align_y=1),
                str(count),
                theme.add_outline(theme.CAPTION_FONT),
                align=RIGHT,
            )
    for cell_rect, (perk, _) in zip(cell_rects, owned_perks, strict=True):
        if ui.register_control(("perk", perk.name_key), cell_rect).is_highlighted:
            draw_tooltip(ui, cell_rect, catalog, perk)
