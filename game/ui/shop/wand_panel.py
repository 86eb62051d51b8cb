"""The editor panel of the selected wand and the small panels of the other wands."""

from game.campaign.commands import SelectWand, SlotAddress, Undo
from game.content.catalog import Catalog
from game.gfx.colour import TRANSPARENT
from game.ui.descriptions.cards import format_core_topology
from game.ui.descriptions.world import get_display_name
from game.ui.shop.brackets import compute_scopes, draw_brackets
from game.ui.shop.dps_table import DpsFigure
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.shop.register_editor import draw_register_code, draw_register_editor
from game.ui.shop.slot_layout import compute_slot_rects, draw_badges, draw_wiring
from game.ui.shop.slots import build_slot_notes, draw_slot
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_button_base,
    draw_button_keycap,
    draw_highlight,
    draw_label,
    draw_name_value,
    draw_panel,
    draw_pill,
)
from game.wands.compiler import compile_deck
from game.wands.deck import Deck
from game.wands.program import Program
from game.wands.rating import EnergyBalance, WandRating

MAX_SLOT_SIZE, FOOTER_HEIGHT, MIN_BRACKETS_HEIGHT = 68, 32, 62


def draw_editor_panel(
    ui: Ui,
    rect: Rect,
    drag_drop: DragDropState,
    wand_index: int,
    deck: Deck,
    rating: WandRating,
    figure: DpsFigure,
) -> None:
    """Draw the wand editor. `deck` includes the change being previewed."""
    catalog = drag_drop.game.catalog
    program = compile_deck(catalog, deck)
    header_rect, body_rect = draw_panel(ui, rect, theme.GOLD).cut_top(34, 8)
    _draw_editor_header(ui, header_rect, drag_drop, wand_index, program, figure)
    footer_rect, body_rect = body_rect.cut_bottom(FOOTER_HEIGHT, 2)
    slot_rects = compute_slot_rects(program.core, body_rect.cut_bottom(MIN_BRACKETS_HEIGHT)[1], MAX_SLOT_SIZE)
    draw_wiring(ui, program.core, slot_rects)
    highlighted_slot = None
    for slot_index, slot_rect in enumerate(slot_rects):
        if draw_slot(
            ui, slot_rect, drag_drop, SlotAddress(wand_index, slot_index), deck.slots[slot_index], program
        ):
            highlighted_slot = slot_index
    for scope in compute_scopes(catalog, program) if highlighted_slot is not None else ():
        for slot_index in (
            set(scope.slots) - {highlighted_slot} if highlighted_slot in scope.owner_slots else ()
        ):
            ui.canvas.draw_box(slot_rects[slot_index].inset_by(-2), TRANSPARENT, 12, scope.colour, 2.5)
    draw_badges(ui, catalog, program, slot_rects)
    if (bottleneck_slot := rating.energy.bottleneck_slot) is not None:
        _draw_bottleneck_badge(ui, slot_rects[bottleneck_slot])

    registers = {
        SlotAddress(wand_index, slot_index): card_instance
        for slot_index, card_instance in enumerate(deck.slots)
        if card_instance and card_instance.parameters
    }
    if drag_drop.edited_register not in registers:
        drag_drop.edited_register = next(iter(registers), None)
    for address, card_instance in registers.items():
        draw_register_code(ui, slot_rects[address.slot_index], drag_drop, address, card_instance)
    brackets_rect = body_rect.cut_top(
        max(slot_rect.bottom for slot_rect in slot_rects) - body_rect.y + (24 if registers else 3)
    )[1]
    draw_brackets(ui, brackets_rect, catalog, program, slot_rects, highlighted_slot)
    if drag_drop.tooltip and highlighted_slot is not None:
        # Extend the anchor so that the tooltip does not cover the cards and brackets it describes.
        drag_drop.tooltip = drag_drop.tooltip._replace(
            anchor=Rect(
                slot_rects[highlighted_slot].x, body_rect.y, slot_rects[highlighted_slot].w, body_rect.h
            )
        )
    if drag_drop.edited_register:
        draw_register_editor(
            ui, footer_rect, drag_drop, drag_drop.edited_register, registers[drag_drop.edited_register]
        )
    elif rating.is_energy_limited and not program.inert_slots:
        _draw_bottleneck_hint(ui, footer_rect, catalog, deck, rating.energy)
    else:
        _draw_hint(ui, footer_rect, drag_drop, program)


def draw_small_panel(
    ui: Ui,
    rect: Rect,
    drag_drop: DragDropState,
    wand_index: int,
    deck: Deck,
    rating: WandRating,
    figure: DpsFigure,
) -> None:
    program = compile_deck(drag_drop.game.catalog, deck)
    header_rect, body_rect = draw_panel(ui, rect).inset_by(-2, -3).cut_top(26, 1)
    widget = ui.register_control(("wand", wand_index), header_rect)
    if widget.is_highlighted:
        draw_highlight(ui, header_rect.inset_by(0, 2), 8, theme.TEXT_COLOUR.scale_alpha(0.5))
        drag_drop.tooltip = TooltipRequest(
            header_rect, program.core, [TextSpan(ui.text("SHOP_OPEN_HINT"), theme.MUTED_COLOUR)]
        )
    if widget.is_clicked:
        drag_drop.edited_wand_index = wand_index
    dps_rect, header_rect = header_rect.cut_right(90, 4)
    draw_label(
        ui,
        dps_rect,
        ui.text("DPS_FIGURE", dps=figure.format_dps()),
        theme.HEADING_FONT,
        theme.MUTED_COLOUR,
        RIGHT,
    )
    remaining_rect = _draw_core_name(ui, header_rect, drag_drop, program)
    if wand_index == drag_drop.game.run.active_wand:
        draw_pill(ui, remaining_rect, ui.text("SHOP_ACTIVE"), theme.GOLD)
    else:
        draw_label(
            ui,
            remaining_rect,
            format_core_topology(drag_drop.game.catalog, program.core),
            theme.SMALL_FONT,
            theme.MUTED_COLOUR,
        )
    for slot_index, slot_rect in enumerate(compute_grid(body_rect, len(deck.slots), body_rect.h)):
        slot_rect = slot_rect.offset_by(
            0, (body_rect.h - slot_rect.h) / 2 if slot_rect.w * len(deck.slots) <= body_rect.w else 0
        )
        draw_slot(
            ui,
            slot_rect.inset_by(1),
            drag_drop,
            SlotAddress(wand_index, slot_index),
            deck.slots[slot_index],
            program,
        )
        if slot_index == rating.energy.bottleneck_slot:
            _draw_bottleneck_badge(ui, slot_rect)


@cache_quads
def draw_empty_panel(ui: Ui, rect: Rect) -> None:
    ui.canvas.draw_box(
        rect,
        theme.OUTLINE_COLOUR.scale_alpha(0.35),
        theme.CORNER_RADIUS,
        theme.OUTLINE_COLOUR.scale_alpha(0.6),
        theme.BORDER_WIDTH,
    )
    icon_rect, text_rect = rect.align_child(230, 50).cut_left(50, 6)
    ui.canvas.draw_sprite("core", icon_rect.cx, icon_rect.cy, 48, theme.MUTED_COLOUR.scale_alpha(0.3), grey=1)
    draw_label(ui, text_rect, ui.text("SHOP_NO_CORE"), theme.SMALL_FONT, theme.MUTED_COLOUR.scale_alpha(0.7))


def _draw_core_name(ui: Ui, rect: Rect, drag_drop: DragDropState, program: Program) -> Rect:
    icon_rect, remaining_rect = rect.cut_left(rect.h, 4)
    ui.canvas.draw_sprite(program.core.sprite, icon_rect.cx, icon_rect.cy, rect.h + 4)
    trailing_rect = draw_label(
        ui,
        remaining_rect.cut_left(remaining_rect.w * 0.52)[0],
        get_display_name(drag_drop.game.catalog, program.core),
        theme.HEADING_FONT,
    )
    return trailing_rect._replace(w=remaining_rect.right - trailing_rect.x)


def _draw_editor_header(
    ui: Ui, rect: Rect, drag_drop: DragDropState, wand_index: int, program: Program, figure: DpsFigure
) -> None:
    run = drag_drop.game.run
    undo_rect, rect = rect.cut_right(112, theme.GAP)
    widget, face_rect = draw_button_base(
        ui, "undo", undo_rect, theme.SECONDARY_COLOUR if run.history else theme.RAISED_FILL
    )
    text_rect = draw_button_keycap(ui, face_rect, "undo")
    draw_label(
        ui,
        text_rect,
        ui.text("SHOP_UNDO"),
        theme.CAPTION_FONT,
        theme.TEXT_COLOUR if run.history else theme.MUTED_COLOUR,
        CENTRE,
    )
    if widget.is_clicked or ui.is_action_pressed("undo"):
        drag_drop.request = Undo()

    status_rect, rect = rect.cut_right(150, theme.PADDING)
    if wand_index == run.active_wand:
        draw_pill(ui, status_rect, ui.text("SHOP_ACTIVE"), theme.GOLD, RIGHT)
    else:
        widget, face_rect = draw_button_base(ui, "activate", status_rect, theme.SECONDARY_COLOUR)
        draw_label(ui, face_rect, ui.text("SHOP_MAKE_ACTIVE"), theme.CAPTION_FONT, align=CENTRE)
        if widget.is_clicked:
            drag_drop.request = SelectWand(wand_index)
    if ui.register_control(("wand", wand_index), rect.cut_left(260)[0]).is_highlighted:
        drag_drop.tooltip = TooltipRequest(
            rect.cut_left(260)[0], program.core, [TextSpan(ui.text("SHOP_ACTIVE_HINT"), theme.MUTED_COLOUR)]
        )
    topology_span = TextSpan(format_core_topology(drag_drop.game.catalog, program.core), theme.MUTED_COLOUR)
    dps_span = TextSpan(
        ui.text("DPS_FIGURE", dps=figure.format_dps()), theme.MUTED_COLOUR, theme.HEADING_FONT
    )
    draw_name_value(ui, _draw_core_name(ui, rect, drag_drop, program), topology_span, dps_span)


def _draw_bottleneck_badge(ui: Ui, slot_rect: Rect) -> None:
    ui.canvas.draw_sprite("card_if_drained", slot_rect.x + 5, slot_rect.y + 6, min(30, slot_rect.w * 0.6))


def _draw_bottleneck_hint(ui: Ui, rect: Rect, catalog: Catalog, deck: Deck, energy: EnergyBalance) -> None:
    # A fused card replaces the card in its slot. The bottom row of a matrix has no tokens.
    card_ids: dict[int | None, str] = {slot: card.id for slot, card in enumerate(deck.slots) if card}
    card_ids |= {token.slot: token.card.id for token in compile_deck(catalog, deck).iterate_tokens()}
    text = ui.text(
        "SHOP_BOTTLENECK",
        card=get_display_name(catalog, catalog.cards[card_ids[energy.bottleneck_slot]]),
        percent=round(100 * energy.bottleneck_share),
    )
    icon_rect, text_rect = rect.cut_left(24, 4)
    ui.canvas.draw_sprite("card_if_drained", icon_rect.cx, icon_rect.cy, 26)
    draw_label(ui, text_rect, text, theme.SMALL_FONT, theme.GOLD)


def _draw_hint(ui: Ui, rect: Rect, drag_drop: DragDropState, program: Program) -> None:
    """Draw the first warning or hint for `program`, or else the description of its core type."""
    for slot_index in (*program.inert_slots, *program.hints):
        note_span = next(build_slot_notes(ui, drag_drop, program, slot_index))
        draw_label(
            ui,
            rect,
            ui.text("SHOP_SLOT_NOTE", slot=slot_index + 1, note=note_span.text),
            theme.SMALL_FONT,
            note_span.colour,
        )
        return
    feature = next(iter(program.core.features), program.core.topology)
    draw_label(ui, rect, ui.text(f"DETAIL_{feature.upper()}"), theme.SMALL_FONT, theme.MUTED_COLOUR)
