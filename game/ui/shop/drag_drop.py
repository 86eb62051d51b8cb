"""Drag and drop of cards, by pointer drag, by two clicks or by keyboard."""

from dataclasses import dataclass
from typing import NamedTuple

from game.campaign.commands import (
    BuyDuplicate,
    BuyOffer,
    CombineCards,
    Command,
    MoveCard,
    SellCard,
    SlotAddress,
)
from game.campaign.game import Game
from game.campaign.shop.inventory import can_combine, get_card
from game.content.records.record import NamedRecord
from game.ui.requests import Request
from game.ui.toolkit.context import Ui, WidgetState
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import TextSpan
from game.wands.deck import CardInstance

DragSource = SlotAddress | int
"""A slot address, or the index of an offer."""


class DragPayload(NamedTuple):
    source: DragSource
    card: CardInstance
    is_pointer_drag: bool


class TooltipRequest(NamedTuple):
    anchor: Rect
    record: NamedRecord
    notes: list[TextSpan]
    is_shop_item: bool = False
    """If true, `anchor` is the item's target slot, when it has one."""


@dataclass(slots=True)
class DragDropState:
    """Interaction state shared by the shop's panels."""

    game: Game
    edited_wand_index: int
    """Index of the wand in the editor panel."""
    can_sell: bool = True
    """False in the lab, which has no gold, so the sell target only removes cards."""
    edited_register: SlotAddress | None = None
    """Address of the register card whose parameters are displayed."""
    payload: DragPayload | None = None
    request: Request = None
    tooltip: TooltipRequest | None = None
    preview_command: Command | None = None
    """The command that a click or drop would issue now. The shop previews its result."""
    _pending_payload: DragPayload | None = None

    def begin_frame(self) -> None:
        self.request = self.tooltip = self.preview_command = self._pending_payload = None
        self.edited_wand_index = min(self.edited_wand_index, len(self.game.run.decks) - 1)

    def end_frame(self, ui: Ui) -> None:
        is_released = self.payload and (
            (self.payload.is_pointer_drag and ui.input.is_released) or ui.input.is_right_pressed
        )
        self.payload = None if is_released or self.request else self._pending_payload or self.payload

    def is_drag_source(self, source: DragSource) -> bool:
        return self.payload is not None and self.payload.source == source

    def try_start_drag(self, widget: WidgetState, source: DragSource, card: CardInstance) -> None:
        should_start_drag = widget.is_dragged or (widget.is_clicked and isinstance(source, SlotAddress))
        if should_start_drag and not self.payload:
            self._pending_payload = DragPayload(source, card, widget.is_dragged)

    def can_combine_at(self, address: SlotAddress) -> bool:
        if not self.payload or self.is_drag_source(address):
            return False
        return can_combine(self.game.catalog, self.payload.card, get_card(self.game.run, address))

    def handle_slot_drop(self, ui: Ui, widget: WidgetState, address: SlotAddress) -> None:
        """Handle a drag over the slot at `address`.

        Cards within a wand swap; a card from elsewhere is inserted and shifts the others.
        """
        if not self.payload:
            return
        source = self.payload.source
        if not isinstance(source, SlotAddress):
            self._try_drop(
                ui, widget, (BuyDuplicate if self.can_combine_at(address) else BuyOffer)(source, address)
            )
        elif self.can_combine_at(address):
            self._try_drop(ui, widget, CombineCards(source, address))
        else:
            self._try_drop(
                ui, widget, MoveCard(source, address, should_insert=source.wand_index != address.wand_index)
            )

    def handle_sell_drop(self, ui: Ui, widget: WidgetState) -> None:
        if self.payload and isinstance(self.payload.source, SlotAddress):
            self._try_drop(ui, widget, SellCard(self.payload.source))

    def _try_drop(self, ui: Ui, widget: WidgetState, command: Command) -> None:
        if self.payload and widget.is_highlighted:
            self.preview_command = command
            if ui.input.is_released if self.payload.is_pointer_drag else widget.is_clicked:
                self.request = command
