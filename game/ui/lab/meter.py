"""The lab room's right panel: damage metrics, DPS graph and damage breakdowns."""

from itertools import pairwise
from math import ceil, floor, log10

from game.core.number_format import format_compact, format_decimal
from game.gfx.colour import Colour
from game.lab.sandbox.meter import (
    BREAKDOWN_CATEGORIES,
    HISTORY_SAMPLE_COUNT,
    BreakdownCategory,
    BreakdownEntry,
    DamageMeter,
)
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_card_face,
    draw_label,
    draw_name_value,
    draw_panel,
)

ROW_HEIGHT, HEADING_HEIGHT = 24, 24
CATEGORY_COLOURS: dict[BreakdownCategory, Colour] = {
    "type": theme.CARD_KIND_COLOURS["action"],
    "status": theme.CARD_KIND_COLOURS["logic"],
    "proc": theme.CARD_KIND_COLOURS["trigger"],
    "card": theme.CARD_KIND_COLOURS["modifier"],
}


def draw_meter_panel(ui: Ui, rect: Rect, meter: DamageMeter) -> None:
    headline_rect, remaining_rect = draw_panel(ui, rect).inset_by(-3, 0).cut_top(50, 2)
    name_rect, value_rect = headline_rect.cut_left(80, 6)
    draw_label(ui, name_rect, ui.text("PREVIEW_DPS"), theme.LARGE_FONT, theme.MUTED_COLOUR)
    draw_label(
        ui,
        value_rect,
        _format_damage(ui.ease_value("dps", meter.dps, 10)),
        theme.DISPLAY_FONT,
        theme.GOLD,
        RIGHT,
    )
    graph_rect, remaining_rect = remaining_rect.cut_top(92, 6)
    _draw_graph(ui, graph_rect, meter)
    metrics_rect, remaining_rect = remaining_rect.cut_top(54, 6)
    _draw_metrics(ui, metrics_rect, meter)
    _draw_breakdowns(ui, remaining_rect, meter)


def _format_damage(amount: float) -> str:
    return format_decimal(amount) if amount < 100 else format_compact(round(amount))


def _draw_metrics(ui: Ui, rect: Rect, meter: DamageMeter) -> None:
    hit = meter.last_hit
    metrics = {
        "LAB_PEAK": (_format_damage(meter.peak_dps), theme.TEXT_COLOUR),
        "LAB_LAST_HIT": (
            _format_damage(hit.damage) if hit else "-",
            theme.GOLD if hit and hit.is_crit else theme.TEXT_COLOUR,
        ),
        "LAB_TOTAL": (_format_damage(meter.total_damage), theme.TEXT_COLOUR),
    }
    for tile_rect, (key, (value_text, colour)) in zip(
        rect.split_columns(len(metrics), 4), metrics.items(), strict=True
    ):
        ui.canvas.draw_box(tile_rect, theme.INSET_FILL, 10)
        caption_rect, value_rect = tile_rect.inset_by(5, 3).cut_bottom(19)
        draw_label(ui, value_rect, value_text, theme.HEADING_FONT, colour, CENTRE)
        draw_label(ui, caption_rect, ui.text(key), theme.SMALL_FONT, theme.MUTED_COLOUR, CENTRE)


def _draw_graph(ui: Ui, rect: Rect, meter: DamageMeter) -> None:
    ui.canvas.draw_box(rect, theme.INSET_FILL, 10)
    axis_rect, plot_rect = rect.inset_by(8, 4).cut_top(18)
    plot_rect = plot_rect.cut_bottom(4)[1]
    # Round the axis maximum up, so that the graph does not rescale on every new peak.
    rounding_step = 10 ** floor(log10(max(meter.peak_dps, 10))) / 2
    axis_max = ceil(max(meter.peak_dps, 10) / rounding_step) * rounding_step
    draw_name_value(
        ui,
        axis_rect,
        TextSpan(_format_damage(axis_max), theme.MUTED_COLOUR),
        TextSpan(ui.text("LAB_GRAPH_SPAN"), theme.MUTED_COLOUR),
    )
    for fraction in (0, 0.5, 1):
        ui.canvas.draw_box(plot_rect.align_child(plot_rect.w, 1.5, align_y=fraction), theme.RAISED_FILL)
    spacing, eased_axis_max = plot_rect.w / HISTORY_SAMPLE_COUNT, ui.ease_value("ceiling", axis_max, 8)
    points = [
        (plot_rect.x + index * spacing, plot_rect.bottom - plot_rect.h * min(dps / eased_axis_max, 1))
        for index, dps in enumerate((*meter.dps_history, meter.dps))
    ]
    for (x, y), end in pairwise(points):
        ui.canvas.draw_box((x, y, spacing, plot_rect.bottom - y), theme.GOLD.scale_alpha(0.2))
        ui.canvas.draw_line((x, y), end, theme.GOLD, 2.5)
    ui.canvas.draw_circle(*points[-1], 4, theme.TEXT_COLOUR)


def _draw_breakdowns(ui: Ui, rect: Rect, meter: DamageMeter) -> None:
    breakdowns = {category: meter.compute_breakdown(category) for category in BREAKDOWN_CATEGORIES}
    row_counts = {category: max(len(entries), 1) for category, entries in breakdowns.items()}
    while (
        sum(row_counts.values()) * ROW_HEIGHT + len(row_counts) * HEADING_HEIGHT > rect.h
        and max(row_counts.values()) > 1
    ):
        row_counts[max(row_counts, key=row_counts.__getitem__)] -= 1
    for category, entries in breakdowns.items():
        heading_rect, rect = rect.cut_top(HEADING_HEIGHT)
        hidden_count = len(entries) - row_counts[category]
        overflow_span = TextSpan(
            ui.text("PREVIEW_MORE", count=hidden_count) if hidden_count > 0 else "", theme.MUTED_COLOUR
        )
        draw_name_value(
            ui,
            heading_rect,
            TextSpan(ui.text(f"LAB_BY_{category.upper()}"), CATEGORY_COLOURS[category], theme.CAPTION_FONT),
            overflow_span,
        )
        block_rect, rect = rect.cut_top(row_counts[category] * ROW_HEIGHT)
        if not entries:
            draw_label(
                ui,
                block_rect.inset_by(8, 1),
                ui.text("LAB_NO_DAMAGE"),
                theme.SMALL_FONT,
                theme.MUTED_COLOUR.scale_alpha(0.6),
            )
        for row, entry in zip(block_rect.split_rows(row_counts[category]), entries, strict=False):
            _draw_breakdown_row(ui, row.inset_by(0, 1), meter, category, entry)


def _draw_breakdown_row(
    ui: Ui, row: Rect, meter: DamageMeter, category: BreakdownCategory, entry: BreakdownEntry
) -> None:
    if category == "card":
        icon_rect, row = row.cut_left(row.h, 3)
        draw_card_face(ui, icon_rect.inset_by(-1), meter.catalog.cards[entry.id])
    ui.canvas.draw_box(row, theme.INSET_FILL, 6)
    ui.canvas.draw_box(
        row._replace(w=row.w * entry.fraction), CATEGORY_COLOURS[category].scale_alpha(0.38), 6
    )
    name = TextSpan(entry.name[:1].upper() + entry.name[1:], font=theme.SMALL_HEAVY_FONT)
    draw_name_value(ui, row.inset_by(8, 0), name, TextSpan(f"{entry.fraction:.0%}", font=theme.CAPTION_FONT))
