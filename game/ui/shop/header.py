"""The shop header: next wave preview, gold counter, and reroll and start buttons."""

from collections.abc import Sequence

from game.campaign.commands import RerollOffers, StartWave
from game.campaign.waves.setup import get_current_wave
from game.content.records.enemies import Enemy
from game.core.number_format import format_compact
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.shop.forecast import Forecast
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import (
    CENTRE,
    TextSpan,
    draw_button_base,
    draw_button_keycap,
    draw_gold_amount,
    draw_gold_counter,
    draw_label,
)


def draw_shop_header(ui: Ui, rect: Rect, drag_drop: DragDropState, forecast: Forecast) -> None:
    run, catalog = drag_drop.game.run, drag_drop.game.catalog
    start_rect, rect = rect.cut_right(224, theme.GAP)
    reroll_rect, rect = rect.cut_right(176, theme.GAP)
    gold_rect, rect = rect.cut_right(116, theme.GAP)
    face_rect, rect = rect.cut_left(50, 8)
    ui.canvas.draw_sprite(catalog.heroes[run.hero].sprite, face_rect.cx, face_rect.cy, 54)
    _draw_next_wave(
        ui,
        draw_label(ui, rect, ui.text("SHOP_TITLE"), theme.add_outline(theme.LARGE_FONT)).inset_by(6, 0),
        drag_drop,
        forecast.next_wave_enemies,
    )
    draw_gold_counter(ui, gold_rect.inset_by(0, 3), run.gold)

    widget, face_rect = draw_button_base(ui, "reroll", reroll_rect, theme.SECONDARY_COLOUR)
    price_rect, face_rect = draw_button_keycap(ui, face_rect, "reroll").cut_right(54, 2)
    draw_label(ui, face_rect, ui.text("SHOP_REROLL"), theme.add_outline(theme.HEADING_FONT))
    price = forecast.reroll_price
    draw_gold_amount(
        ui,
        price_rect,
        str(price),
        theme.GOLD if run.gold >= price else theme.NEGATIVE_COLOUR,
        theme.add_outline(theme.HEADING_FONT),
    )
    if widget.is_clicked or ui.is_action_pressed("reroll"):
        drag_drop.request = RerollOffers()

    widget, face_rect = draw_button_base(ui, "start", start_rect, theme.PRIMARY_COLOUR)
    arrow_rect, face_rect = draw_button_keycap(ui, face_rect, "start").cut_right(24, 4)
    ui.canvas.draw_sprite("ui_play", arrow_rect.cx, arrow_rect.cy, 26)
    draw_label(
        ui,
        face_rect,
        ui.text("SHOP_START", wave=run.wave),
        theme.add_outline(theme.HEADING_FONT),
        align=CENTRE,
    )
    if widget.is_clicked or ui.is_action_pressed("start"):
        drag_drop.request = StartWave()


def _draw_next_wave(
    ui: Ui, rect: Rect, drag_drop: DragDropState, enemy_counts: Sequence[tuple[Enemy, int]]
) -> None:
    ui.canvas.draw_box(rect.inset_by(0, 1), theme.OUTLINE_COLOUR.scale_alpha(0.5), theme.CORNER_RADIUS)
    rect = draw_label(
        ui, rect.inset_by(theme.GAP, 1), ui.text("SHOP_NEXT_WAVE"), theme.CAPTION_FONT, theme.MUTED_COLOUR
    )
    for cell_rect, (enemy, count) in zip(
        compute_grid(rect, len(enemy_counts), rect.h), enemy_counts, strict=True
    ):
        is_highlighted = ui.register_control(("coming", enemy.id), cell_rect).is_highlighted
        ui.canvas.draw_sprite(
            enemy.sprite, cell_rect.cx, cell_rect.cy - 2, cell_rect.w - 8 + 8 * is_highlighted
        )
        colour = theme.TEXT_COLOUR if enemy.rank == "normal" else theme.NEGATIVE_COLOUR
        # The inset separates a long count from the adjacent counts.
        count_rect = cell_rect.inset_by(3, 0).offset_by(0, 5).cut_bottom(16)[0]
        draw_label(
            ui,
            count_rect,
            format_compact(count),
            theme.add_outline(theme.CAPTION_FONT.copy_with_size(14)),
            colour,
            CENTRE,
        )
        if is_highlighted:
            key = "SHOP_COMING_ELITE" if enemy.rank == "elite" else "SHOP_COMING"
            horde = get_current_wave(drag_drop.game.run, drag_drop.game.catalog).horde
            if horde and enemy.id in horde.compute_typical_counts():
                key = "SHOP_COMING_HORDE"
            drag_drop.tooltip = TooltipRequest(
                cell_rect, enemy, [TextSpan(ui.text(key, count=count), theme.MUTED_COLOUR)]
            )
