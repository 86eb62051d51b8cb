"""Draws wand and backpack slots, and the backpack panel."""

from collections.abc import Iterator

from game.campaign.commands import CombineCards, SellCard, SlotAddress
from game.campaign.shop.inventory import can_combine, get_card, iterate_cards
from game.campaign.shop.shop import compute_sale_price
from game.content.catalog import Catalog
from game.content.records.cards import Action, Modifier
from game.gfx.colour import TRANSPARENT
from game.ui.descriptions.cards import build_tweak_summary, format_card_summary
from game.ui.descriptions.world import get_display_name
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    TextSpan,
    draw_card_face,
    draw_gold_amount,
    draw_highlight,
    draw_label,
    draw_panel,
    draw_tier_stars,
)
from game.wands.deck import CardInstance
from game.wands.program import Program
from game.wands.tiers import get_card_at_tier


def draw_slot(
    ui: Ui,
    rect: Rect,
    drag_drop: DragDropState,
    address: SlotAddress,
    displayed_card: CardInstance | None,
    program: Program | None = None,
) -> bool:
    """Draw the slot at `address` and return whether it is highlighted.

    During a preview, `displayed_card` differs from the slot's actual card.
    """
    catalog, card_instance = drag_drop.game.catalog, get_card(drag_drop.game.run, address)
    widget = ui.register_control(address, rect)
    ui.canvas.draw_box(rect, theme.INSET_FILL, rect.w / 6, theme.RAISED_FILL, 2)
    if displayed_card:
        size_increase = round(ui.ease_value(address, 6 * (widget.is_highlighted and not drag_drop.payload)))
        opacity = (
            0.3
            if drag_drop.is_drag_source(address) and displayed_card == card_instance
            else 1
            if displayed_card == card_instance
            else 0.6
        )
        is_inert = program is not None and address.slot_index in program.inert_slots
        has_warning = is_inert or (program is not None and address.slot_index in program.hints)
        _draw_card(ui, rect, catalog, displayed_card, size_increase, opacity, is_inert, has_warning)
        if displayed_card != card_instance:
            ui.canvas.draw_box(
                rect.inset_by(-2), TRANSPARENT, rect.w / 6 + 2, theme.POSITIVE_COLOUR.scale_alpha(0.7), 2
            )
    elif address.wand_index is not None:
        ui.canvas.draw_sprite("ui_plus", rect.cx, rect.cy, rect.w * 0.3, theme.BORDER_COLOUR)
    if drag_drop.can_combine_at(address):
        ui.canvas.draw_sprite("ui_combine", rect.right - 6, rect.bottom - 6, 28)
    if widget.is_highlighted:
        draw_highlight(
            ui, rect, rect.w / 6, theme.POSITIVE_COLOUR if drag_drop.payload else theme.TEXT_COLOUR
        )

    drag_drop.handle_slot_drop(ui, widget, address)
    if card_instance:
        drag_drop.try_start_drag(widget, address, card_instance)
        if widget.is_highlighted and not drag_drop.payload:
            _handle_highlighted_card(ui, rect, drag_drop, address, card_instance, program)
    return widget.is_highlighted


@cache_quads
def _draw_card(
    ui: Ui,
    rect: Rect,
    catalog: Catalog,
    card_instance: CardInstance,
    size_increase: float,
    opacity: float,
    is_inert: bool,
    has_warning: bool,
) -> None:
    draw_card_face(
        ui, rect.inset_by(1 - size_increase / 2), catalog.cards[card_instance.id], opacity, grey=is_inert
    )
    draw_tier_stars(ui, rect, card_instance.tier)
    if has_warning:
        ui.canvas.draw_sprite("ui_alert", rect.right - 5, rect.y + 5, min(22, rect.w / 2), grey=not is_inert)


def build_slot_notes(
    ui: Ui, drag_drop: DragDropState, program: Program, slot_index: int
) -> Iterator[TextSpan]:
    catalog = drag_drop.game.catalog
    if reason := program.inert_slots.get(slot_index):
        yield TextSpan(ui.text(f"INERT_{reason.upper()}"), theme.NEGATIVE_COLOUR, theme.SMALL_HEAVY_FONT)
    if hint := program.hints.get(slot_index):
        yield TextSpan(ui.text(f"HINT_{hint.upper()}"), theme.GOLD, theme.SMALL_HEAVY_FONT)
    for fusion in program.fusions:
        if slot_index in (fusion.first_slot, fusion.second_slot):
            result = catalog.cards[fusion.recipe.result_spell_id]
            description = format_card_summary(catalog, result)
            yield TextSpan(
                ui.text("SHOP_FUSED", card=get_display_name(catalog, result), does=description), theme.GOLD
            )
    for marked_slot, name in program.core.marks:
        if marked_slot == slot_index:
            description = ui.text("LIST_SEPARATOR").join(
                span.text for span in build_tweak_summary(catalog, catalog.bonuses[name])
            )
            yield TextSpan(
                ui.text("SHOP_MARK", name=get_display_name(catalog, catalog.bonuses[name]), does=description),
                theme.INFO_COLOUR,
            )


def _handle_highlighted_card(
    ui: Ui,
    rect: Rect,
    drag_drop: DragDropState,
    address: SlotAddress,
    card_instance: CardInstance,
    program: Program | None,
) -> None:
    run, catalog = drag_drop.game.run, drag_drop.game.catalog
    card = get_card_at_tier(catalog, card_instance.id, card_instance.tier)
    notes = list(build_slot_notes(ui, drag_drop, program, address.slot_index)) if program else []
    if (
        program
        and address.slot_index >= program.core.executable_slot_count
        and address.slot_index not in program.inert_slots
    ):
        kinship_text = (
            build_tweak_summary(catalog, catalog.bonuses["kinship"])[0].text
            if isinstance(card, Action)
            else ""
        )
        notes.append(
            TextSpan(
                ui.text("SHOP_SUPPORTS" if isinstance(card, Modifier) else "SHOP_KINSHIP", does=kinship_text),
                theme.INFO_COLOUR,
            )
        )
    duplicate_address = next(
        (
            other_address
            for other_address, other_card in iterate_cards(run)
            if other_address != address and can_combine(catalog, card_instance, other_card)
        ),
        None,
    )
    if duplicate_address:
        notes.append(TextSpan(ui.translate_with_keys("SHOP_COMBINE_HINT"), theme.POSITIVE_COLOUR))
    hint = "SHOP_CARD_HINT" if drag_drop.can_sell else "SHOP_CARD_HINT_FREE"
    notes.append(
        TextSpan(
            ui.translate_with_keys(hint, gold=compute_sale_price(run, catalog, card_instance)),
            theme.MUTED_COLOUR,
        )
    )
    drag_drop.tooltip = TooltipRequest(rect, card, notes)
    if ui.is_action_pressed("sell"):
        drag_drop.request = SellCard(address)
    elif ui.is_action_pressed("combine"):
        # When combining a wand card with a backpack card, the result stays in the wand.
        wand_target = (
            duplicate_address
            if duplicate_address and duplicate_address.wand_index is not None and address.wand_index is None
            else None
        )
        drag_drop.request = (
            CombineCards(address, wand_target)
            if wand_target
            else CombineCards(duplicate_address or address, address)
        )


def draw_backpack(ui: Ui, rect: Rect, drag_drop: DragDropState) -> None:
    cards = drag_drop.game.run.backpack
    title_rect, remaining_rect = draw_panel(ui, rect).cut_left(92, 4)
    name_rect, count_rect = title_rect.inset_by(0, 2).split_rows(2)
    draw_label(ui, name_rect, ui.text("SHOP_BACKPACK"), theme.HEADING_FONT)
    draw_label(
        ui,
        count_rect,
        ui.text("COUNT_OF", part=len(cards) - cards.count(None), whole=len(cards)),
        theme.SMALL_FONT,
        theme.MUTED_COLOUR,
    )
    sell_rect, remaining_rect = remaining_rect.cut_right(84, theme.GAP)
    consumable_rect, slots_rect = remaining_rect.cut_right(remaining_rect.h, theme.GAP)
    for index, cell in enumerate(slots_rect.split_columns(len(cards), 4)):
        size = min(cell.w, cell.h)
        draw_slot(ui, cell.align_child(size, size), drag_drop, SlotAddress(None, index), cards[index])
    _draw_consumable_slot(ui, consumable_rect, drag_drop)
    _draw_sell_target(ui, sell_rect, drag_drop)


def _draw_consumable_slot(ui: Ui, rect: Rect, drag_drop: DragDropState) -> None:
    run, catalog = drag_drop.game.run, drag_drop.game.catalog
    is_highlighted = ui.register_control("pocket", rect).is_highlighted
    ui.canvas.draw_circle(
        rect.cx,
        rect.cy,
        rect.w / 2,
        theme.INSET_FILL,
        theme.TEXT_COLOUR if is_highlighted else theme.BORDER_COLOUR,
        2,
    )
    if run.consumable is None:
        draw_label(
            ui, rect.inset_by(6), ui.key_labels["use"], theme.HEADING_FONT, theme.BORDER_COLOUR, CENTRE
        )
        return
    ui.canvas.draw_sprite(catalog.consumables[run.consumable].sprite, rect.cx, rect.cy, rect.w * 0.8)
    if is_highlighted:
        drag_drop.tooltip = TooltipRequest(rect, catalog.consumables[run.consumable], [])


def _draw_sell_target(ui: Ui, rect: Rect, drag_drop: DragDropState) -> None:
    widget = ui.register_control("bin", rect)
    sellable_payload = (
        drag_drop.payload if drag_drop.payload and isinstance(drag_drop.payload.source, SlotAddress) else None
    )
    border_colour = (
        theme.TEXT_COLOUR
        if widget.is_highlighted
        else theme.GOLD
        if sellable_payload
        else theme.BORDER_COLOUR
    )
    ui.canvas.draw_box(
        rect, theme.RAISED_FILL if sellable_payload else theme.PANEL_FILL, 10, border_colour, 2
    )
    if not drag_drop.can_sell:
        colour = theme.GOLD if sellable_payload else theme.MUTED_COLOUR
        draw_label(ui, rect.inset_by(8, 4), ui.text("SHOP_REMOVE"), theme.CAPTION_FONT, colour, CENTRE)
    elif sellable_payload:
        draw_gold_amount(
            ui,
            rect,
            f"+{compute_sale_price(drag_drop.game.run, drag_drop.game.catalog, sellable_payload.card)}",
            theme.GOLD,
        )
    else:
        draw_gold_amount(ui, rect, ui.text("SHOP_SELL"), theme.MUTED_COLOUR, theme.CAPTION_FONT)
    drag_drop.handle_sell_drop(ui, widget)
