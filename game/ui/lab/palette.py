"""The workbench palette of all cards, cores and perks. It replaces the shop's offer row."""

from game.campaign.commands import (
    AddCard,
    AddCore,
    AddDuplicate,
    BuyDuplicate,
    BuyOffer,
    Command,
    SetConsumable,
    SetPerk,
)
from game.campaign.shop.inventory import find_empty_slot
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.builds import MAX_COPY_COUNT
from game.content.records.cards import Card
from game.content.records.cores import Core
from game.content.records.perks import Consumable, Passive
from game.content.records.record import RARITIES, ShopItem
from game.ui.lab.compact_widgets import draw_small_button
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import RIGHT, TextSpan, draw_highlight, draw_icon, draw_label, draw_panel
from game.wands.deck import create_card

MAX_ICON_SIZE, TAB_COLUMN_COUNT = 72, 3


class Palette:
    def __init__(self, catalog: Catalog) -> None:
        items_by_category: dict[str, list[ShopItem]] = {
            kind: [card for card in catalog.cards if card.kind == kind] for kind in theme.CARD_KIND_COLOURS
        }
        items_by_category |= {
            "core": [*catalog.cores],
            "passive": [*catalog.passives],
            "upgrade": [*catalog.upgrades],
            "consumable": [*catalog.consumables],
        }
        self._items_by_category = {
            name: sorted(
                shop_items, key=lambda shop_item: (not shop_item.offered, RARITIES.index(shop_item.rarity))
            )
            for name, shop_items in items_by_category.items()
        }
        self._category, self._dragged_card_id = "action", ""

    def draw(self, ui: Ui, rect: Rect, drag_drop: DragDropState) -> bool:
        """Draw the palette and return whether an item is highlighted."""
        tabs_rect, grid_rect = draw_panel(ui, rect).cut_left(318, theme.GAP)
        tab_rects = (
            tab_rect
            for row in tabs_rect.split_rows(3, 5)
            for tab_rect in row.split_columns(TAB_COLUMN_COUNT, 5)
        )
        for tab_rect, name in zip(tab_rects, self._items_by_category, strict=True):
            colour = theme.PRIMARY_COLOUR if name == self._category else theme.SECONDARY_COLOUR
            if draw_small_button(ui, ("shelf", name), tab_rect, ui.text(f"KIND_{name.upper()}"), colour):
                self._category = name
        shop_items = self._items_by_category[self._category]
        cell_rects = compute_grid(grid_rect, len(shop_items), MAX_ICON_SIZE)
        y_offset = (grid_rect.bottom - cell_rects[-1].bottom) / 2 if cell_rects else 0
        cells = zip((cell_rect.offset_by(0, y_offset) for cell_rect in cell_rects), shop_items, strict=True)
        return (
            sum(
                self._draw_item(ui, cell, drag_drop, shop_item, has_initial_focus=shop_item is shop_items[0])
                for cell, shop_item in cells
            )
            > 0
        )

    def convert_purchase(self, command: Command) -> Command:
        """Convert a purchase `command` to the equivalent free lab command.

        The editor reports a card dragged in from outside as a purchase.
        """
        if isinstance(command, BuyDuplicate):
            return AddDuplicate(self._dragged_card_id, command.target)
        return AddCard(self._dragged_card_id, command.target) if isinstance(command, BuyOffer) else command

    def _draw_item(
        self, ui: Ui, rect: Rect, drag_drop: DragDropState, shop_item: ShopItem, has_initial_focus: bool
    ) -> bool:
        widget = ui.register_control(
            ("ware", shop_item.id),
            rect,
            has_initial_focus=has_initial_focus and ui.is_keyboard_mode and ui.has_navigated,
        )
        is_highlighted, owned_count = (
            (widget.is_highlighted or widget.is_clicked) and not drag_drop.payload,
            _count_owned(drag_drop.game.run, shop_item),
        )
        if owned_count:
            ui.canvas.draw_box(rect.inset_by(2), theme.RAISED_FILL, 8, theme.GOLD, 2)
        draw_icon(ui, rect.inset_by(-ui.ease_value(("ware", shop_item.id), 3 * is_highlighted)), shop_item)
        if owned_count and not isinstance(shop_item, Consumable):
            draw_label(
                ui,
                rect.inset_by(5, 3).cut_bottom(16)[0],
                str(owned_count),
                theme.add_outline(theme.CAPTION_FONT),
                align=RIGHT,
            )
        if isinstance(shop_item, Card) and widget.is_dragged and not drag_drop.payload:
            self._dragged_card_id = shop_item.id
            drag_drop.try_start_drag(widget, 0, create_card(drag_drop.game.catalog, shop_item.id))
        if is_highlighted:
            draw_highlight(ui, rect, 8)
            self._handle_item_input(ui, rect, drag_drop, shop_item, widget.is_clicked)
        return is_highlighted

    def _handle_item_input(
        self, ui: Ui, rect: Rect, drag_drop: DragDropState, shop_item: ShopItem, should_apply: bool
    ) -> None:
        run, should_remove = drag_drop.game.run, ui.is_action_pressed("sell") or ui.input.is_right_pressed
        owned_count = _count_owned(run, shop_item)
        command: Command
        if isinstance(shop_item, Card):
            empty_slot = find_empty_slot(run, [drag_drop.edited_wand_index])
            hint_key, command = (
                "LAB_TAKE_CARD" if empty_slot else "LAB_TAKE_SPARE",
                AddCard(shop_item.id, empty_slot),
            )
        elif isinstance(shop_item, Core):
            hint_key, command = "LAB_TAKE_CORE", AddCore(shop_item.id, drag_drop.edited_wand_index)
        elif isinstance(shop_item, Consumable):
            hint_key, command = "LAB_TAKE_CONSUMABLE", SetConsumable(None if owned_count else shop_item.id)
        else:
            count = min(max(owned_count + (-1 if should_remove else 1), 0), MAX_COPY_COUNT)
            hint_key, should_apply = "LAB_TAKE_PERK", should_apply or should_remove
            command = SetPerk("passive" if isinstance(shop_item, Passive) else "upgrade", shop_item.id, count)
        drag_drop.tooltip = TooltipRequest(
            rect, shop_item, [TextSpan(ui.translate_with_keys(hint_key), theme.MUTED_COLOUR)]
        )
        # Upgrades are not previewed: the forecast's copy of the run shares its upgrades with the original.
        drag_drop.preview_command = None if self._category == "upgrade" else command
        if should_apply:
            drag_drop.request = command


def _count_owned(run: Run, shop_item: ShopItem) -> int:
    if isinstance(shop_item, Card | Core):
        return 0
    if isinstance(shop_item, Consumable):
        return int(run.consumable == shop_item.id)
    return (run.passives if isinstance(shop_item, Passive) else run.upgrades).get(shop_item.id, 0)
