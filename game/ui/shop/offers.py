"""The shop's row of offers."""

from game.campaign.commands import BuyOffer, SlotAddress, ToggleOfferLock
from game.campaign.shop.card_advisor import CardPlacement
from game.campaign.shop.shop import get_shop_item
from game.campaign.state import MAX_WANDS, Offer
from game.content.catalog import Catalog
from game.content.records.record import ShopItem
from game.ui.descriptions.entries import build_kind_label, build_summary, darken_span
from game.ui.descriptions.world import get_display_name
from game.ui.shop.dps_table import compute_wand_figures, get_figure_colour
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.shop.forecast import Forecast
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    TextSpan,
    draw_button_base,
    draw_gold_amount,
    draw_highlight,
    draw_icon,
    draw_label,
    draw_offer_card,
    draw_paragraph,
)
from game.wands.deck import create_card

FOOTER_HEIGHT = 42


def draw_offer_row(ui: Ui, rect: Rect, drag_drop: DragDropState, forecast: Forecast) -> str | None:
    """Draw the offers and return the id of the highlighted one, or None."""
    offers, highlighted_offer_id = drag_drop.game.run.offers, None
    for index, (cell_rect, offer) in enumerate(
        zip(rect.split_columns(len(offers), theme.GAP), offers, strict=True)
    ):
        if offer is None:
            _draw_sold_offer(ui, cell_rect, index)
        elif _draw_offer(ui, cell_rect, drag_drop, forecast, index, offer):
            highlighted_offer_id = offer.id
    return highlighted_offer_id


def _has_initial_focus(ui: Ui, index: int) -> bool:
    """Return whether the offer at `index` takes the initial focus.

    A focused offer is previewed, so this waits for a navigation key and the shop opens on the unmodified
    wands.
    """
    return index == 0 and ui.is_keyboard_mode and ui.has_navigated


def _draw_sold_offer(ui: Ui, rect: Rect, index: int) -> None:
    # A sold offer stays in the focus order, so that a purchase does not reset the keyboard focus.
    is_highlighted = (
        ui.register_control(
            ("offer", index), rect, has_initial_focus=_has_initial_focus(ui, index)
        ).is_highlighted
        and ui.is_keyboard_mode
    )
    ui.canvas.draw_box(
        rect,
        theme.OUTLINE_COLOUR.scale_alpha(0.35),
        theme.CORNER_RADIUS,
        theme.TEXT_COLOUR if is_highlighted else theme.OUTLINE_COLOUR.scale_alpha(0.6),
        3,
    )
    draw_label(
        ui, rect, ui.text("SHOP_SOLD"), theme.HEADING_FONT, theme.MUTED_COLOUR.scale_alpha(0.5), CENTRE
    )


def _draw_offer(
    ui: Ui, rect: Rect, drag_drop: DragDropState, forecast: Forecast, index: int, offer: Offer
) -> bool:
    run, catalog = drag_drop.game.run, drag_drop.game.catalog
    widget = ui.register_control(
        ("offer", index),
        rect.cut_bottom(FOOTER_HEIGHT + 3)[1],
        has_initial_focus=_has_initial_focus(ui, index),
    )
    is_highlighted = widget.is_highlighted and not drag_drop.payload
    raised_rect = rect.offset_by(0, -round(ui.ease_value(("lift", index), 5 * is_highlighted)))
    if is_highlighted:
        draw_highlight(ui, raised_rect)
    lock_rect, price_rect = (
        _draw_offer_body(ui, raised_rect, catalog, get_shop_item(catalog, offer))
        .inset_by(4, 2)
        .cut_right(40, 4)
    )
    is_affordable = run.gold >= offer.price
    price_widget, face_rect = draw_button_base(
        ui, ("price", index), price_rect, theme.GOLD if is_affordable else theme.SECONDARY_COLOUR
    )
    draw_gold_amount(
        ui, face_rect, str(offer.price), theme.OUTLINE_COLOUR if is_affordable else theme.NEGATIVE_COLOUR
    )
    lock_widget, face_rect = draw_button_base(
        ui, ("lock", index), lock_rect, theme.GOLD if offer.is_locked else theme.RARITY_COLOURS["common"]
    )
    ui.canvas.draw_sprite("ui_lock" if offer.is_locked else "ui_unlock", face_rect.cx, face_rect.cy, 22)

    if offer.category == "card":
        drag_drop.try_start_drag(widget, index, create_card(catalog, offer.id))
    is_buy_clicked = widget.is_clicked or price_widget.is_clicked
    is_targeted = (is_highlighted or price_widget.is_highlighted or is_buy_clicked) and not drag_drop.payload
    if is_targeted:
        is_fit_ready = offer.category == "card" and (is_buy_clicked or not forecast.is_searching(offer.id))
        fit = forecast.get_best_fit(offer.id) if is_fit_ready else None
        drag_drop.preview_command = BuyOffer(
            index,
            fit.address
            if fit
            else SlotAddress(drag_drop.edited_wand_index, 0)
            if offer.category == "core"
            else None,
        )
        notes = (
            _build_fit_notes(ui, drag_drop, forecast, fit)
            if is_fit_ready
            else _build_offer_notes(ui, drag_drop, offer)
        )
        if is_fit_ready and offer.id in forecast.combinable_card_ids:
            notes.insert(0, TextSpan(ui.text("SHOP_HAS_TWIN"), theme.POSITIVE_COLOUR))
        # The best fit determines the tooltip's size and position, so wait for it to avoid a layout shift.
        if is_fit_ready or offer.category != "card":
            drag_drop.tooltip = TooltipRequest(rect, get_shop_item(catalog, offer), notes)
        if is_buy_clicked:
            drag_drop.request = drag_drop.preview_command
    if lock_widget.is_clicked or (
        is_targeted and (ui.is_action_pressed("lock") or ui.input.is_right_pressed)
    ):
        drag_drop.request = ToggleOfferLock(index)
    return is_targeted


@cache_quads
def _draw_offer_body(ui: Ui, rect: Rect, catalog: Catalog, shop_item: ShopItem) -> Rect:
    """Draw the offer card for `shop_item` and return the rect for its buttons."""
    footer_rect, body_rect = draw_offer_card(
        ui, rect, get_display_name(catalog, shop_item), shop_item.rarity
    ).cut_bottom(FOOTER_HEIGHT)
    ui.canvas.draw_box(footer_rect, theme.LIGHT_FILL_SHADED, theme.CORNER_RADIUS - 3)
    icon_rect, text_rect = body_rect.inset_by(5, 0).cut_left(62, 5)
    draw_icon(ui, icon_rect.align_child(62, 62), shop_item, theme.LIGHT_FILL_SHADED)
    draw_paragraph(
        ui,
        text_rect,
        [
            darken_span(span)
            for span in (build_kind_label(catalog, shop_item), *build_summary(catalog, shop_item))
        ],
        max_scale=1.15,
    )
    return footer_rect


def _build_fit_notes(
    ui: Ui, drag_drop: DragDropState, forecast: Forecast, fit: CardPlacement | None
) -> list[TextSpan]:
    if fit is None or fit.address.wand_index is None:
        return [TextSpan(ui.text("SHOP_BUY_SPARE"), theme.MUTED_COLOUR)]
    catalog = drag_drop.game.catalog
    core_name = get_display_name(
        catalog, catalog.cores[drag_drop.game.run.decks[fit.address.wand_index].core]
    )
    notes = [
        TextSpan(
            ui.text("SHOP_BEST_FIT", core=core_name, slot=fit.address.slot_index + 1),
            theme.TEXT_COLOUR,
            theme.SMALL_HEAVY_FONT,
        )
    ]
    prediction = forecast.predict_command(drag_drop.preview_command)
    figures = compute_wand_figures(forecast.baseline, prediction, fit.address.wand_index)
    for key, figure in zip(("SHOP_FIT_DPS", "SHOP_FIT_CROWD"), figures, strict=False):
        text = ui.text(key, change=figure.format_change())
        notes.append(TextSpan(text, get_figure_colour(figure), theme.SMALL_HEAVY_FONT))
    if fit.rating_after.is_energy_limited and not fit.rating_before.is_energy_limited:
        notes.append(TextSpan(ui.text("SHOP_WOULD_DRAIN"), theme.GOLD))
    if fit.rating_after.can_overheat and not fit.rating_before.can_overheat:
        notes.append(TextSpan(ui.text("SHOP_WOULD_OVERHEAT"), theme.NEGATIVE_COLOUR))
    if fit.displaced_card:
        notes.append(
            TextSpan(
                ui.text(
                    "SHOP_DISPLACES", card=get_display_name(catalog, catalog.cards[fit.displaced_card.id])
                ),
                theme.NEGATIVE_COLOUR,
            )
        )
    return [*notes, TextSpan(ui.text("SHOP_BUY_FIT"), theme.MUTED_COLOUR)]


def _build_offer_notes(ui: Ui, drag_drop: DragDropState, offer: Offer) -> list[TextSpan]:
    run, catalog = drag_drop.game.run, drag_drop.game.catalog
    if offer.category == "core" and len(run.decks) == MAX_WANDS:
        core_name = get_display_name(catalog, catalog.cores[run.decks[drag_drop.edited_wand_index].core])
        return [TextSpan(ui.text("SHOP_REPLACES_CORE", core=core_name), theme.NEGATIVE_COLOUR)]
    owned_count = run.passives.get(offer.id) if offer.category == "passive" else None
    return [TextSpan(ui.text("OWNED", count=owned_count), theme.MUTED_COLOUR)] if owned_count else []
