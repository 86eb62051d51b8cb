"""Lays out the shop and previews the player's pending command."""

from collections.abc import Callable

from game.campaign.commands import (
    AddCard,
    AddDuplicate,
    BuyDuplicate,
    BuyOffer,
    CombineCards,
    Command,
    MoveCard,
    SlotAddress,
)
from game.campaign.game import Game
from game.campaign.shop.shop import get_shop_item
from game.campaign.state import MAX_WANDS
from game.lab.sandbox.estimates import EstimateCache
from game.sim.state.battle import Loadout
from game.ui.panels.tooltip import draw_tooltip
from game.ui.requests import Navigation, Request
from game.ui.screen_id import ScreenId
from game.ui.shop.dps_table import build_dps_rows, compute_table_height, compute_wand_figures, draw_dps_table
from game.ui.shop.drag_drop import DragDropState, TooltipRequest
from game.ui.shop.forecast import Forecast, Prediction
from game.ui.shop.fusions import build_fusion_notes
from game.ui.shop.header import draw_shop_header
from game.ui.shop.offers import draw_offer_row
from game.ui.shop.preview import compute_range_viewport, draw_preview_panel, draw_range_border
from game.ui.shop.slots import draw_backpack
from game.ui.shop.wand_panel import draw_editor_panel, draw_empty_panel, draw_small_panel
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, TextSpan, draw_card_face, draw_label, draw_panel
from game.wands.casting import compute_op_budget

MAX_LAYOUT_SIZE = 1480, 800
PLANK_WIDTH = 74
NOTICE_SECONDS = 2.2


class ShopScreen:
    """The shop. Draw the firing range in `range_viewport` between `draw` and `draw_foreground`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._drag_drop = DragDropState(game, edited_wand_index=game.run.active_wand)
        self._estimate_cache = EstimateCache(game.catalog)
        self._forecast = Forecast(game, self._estimate_cache)
        self._previewed_wand_index = game.run.active_wand
        self._wand_count = len(game.run.decks)
        self._notice, self._is_glyph_cache_warm = ("", 0.0), False
        self._preview_rect = self._tooltip_bounds = Rect(0, 0, 0, 0)
        self._highlighted_offer_id: str | None = None
        self.range_preview = Loadout(), 0.0
        """The loadout to display in the firing range, and its DPS."""

    @property
    def range_viewport(self) -> Rect:
        return compute_range_viewport(self._preview_rect)

    def handle_run_change(self) -> None:
        self._forecast, self._drag_drop.preview_command = Forecast(self._game, self._estimate_cache), None
        if len(self._game.run.decks) > self._wand_count:
            self._drag_drop.edited_wand_index = self._wand_count
        self._wand_count = len(self._game.run.decks)

    def advance_search(self, clock: Callable[[], float]) -> None:
        """Advance the search for each offer's best slot, and the DPS estimates. Call it once per frame."""
        self._forecast.advance_search(clock, priority_card_id=self._highlighted_offer_id)
        self._forecast.advance_estimates(clock, self._drag_drop.preview_command, self._previewed_wand_index)

    def show_rejection(self, ui: Ui, reason: str) -> None:
        self._notice = reason, ui.time + NOTICE_SECONDS

    def draw(self, ui: Ui) -> Request:
        if not self._is_glyph_cache_warm:
            self._warm_glyph_cache(ui)
        _draw_background(ui)
        return self._draw_editor(ui, self._drag_drop.preview_command, exit_request=ScreenId.PAUSE)

    def _warm_glyph_cache(self, ui: Ui) -> None:
        """Draw and discard the tooltips, so that rasterising their glyphs does not drop frames later."""
        catalog, quad_offset = self._game.catalog, ui.canvas.get_offset()
        shop_items = (get_shop_item(catalog, offer) for offer in self._game.run.offers if offer)
        notes = [
            TextSpan(ui.text("SHOP_BUY_FIT"), font=font)
            for font in (theme.SMALL_FONT, theme.SMALL_HEAVY_FONT)
        ]
        for record in (*shop_items, *(enemy for enemy, _ in self._forecast.next_wave_enemies)):
            draw_tooltip(ui, Rect(0, 0, 0, 0), catalog, record, notes)
        ui.canvas.pop_quads_since(quad_offset)
        self._is_glyph_cache_warm = True

    def _draw_editor(self, ui: Ui, preview_command: Command | None, exit_request: Navigation) -> Request:
        """Draw the wand editor and return the user's request.

        `preview_command` is from the previous frame, because the widgets that set it are drawn during this
        call.
        """
        drag_drop = self._drag_drop
        drag_drop.begin_frame()
        prediction = self._forecast.predict_command(preview_command)
        content_rect = ui.screen.align_child(
            min(ui.screen.w, MAX_LAYOUT_SIZE[0]), min(ui.screen.h, MAX_LAYOUT_SIZE[1])
        )
        header_rect, content_rect = content_rect.inset_by(theme.PADDING, 8).cut_top(46, theme.GAP)
        items_rect, content_rect = content_rect.cut_top(166, theme.GAP)
        self._preview_rect, content_rect = content_rect.cut_right(396, 8)
        # Toasts go over the firing range, the only area without text or controls.
        ui.toast_rect = self.range_viewport.inset_by(4)
        backpack_rect, wands_rect = content_rect.cut_bottom(70, 8)
        is_item_highlighted = self._draw_shop_items(ui, header_rect, items_rect)
        self._draw_wands(ui, wands_rect, prediction)
        draw_backpack(ui, backpack_rect, drag_drop)
        # Tooltips must not cover the preview, and a shop item's tooltip must not cover the other items.
        self._tooltip_bounds = ui.screen.inset_by(4).cut_left(self._preview_rect.x - 10)[0]
        if is_item_highlighted and drag_drop.tooltip:
            self._tooltip_bounds = self._tooltip_bounds.cut_top(wands_rect.y)[1]
            drag_drop.tooltip = self._build_item_tooltip(ui, drag_drop.tooltip)
        self._draw_preview(ui, prediction, self._get_affected_wand_index(preview_command, prediction))
        if ui.is_action_pressed("back"):
            drag_drop.request, drag_drop.payload = None if drag_drop.payload else exit_request, None
        drag_drop.end_frame(ui)
        return drag_drop.request

    def _draw_shop_items(self, ui: Ui, header_rect: Rect, items_rect: Rect) -> bool:
        """Draw the header and the offers, and return whether an offer is highlighted."""
        draw_shop_header(ui, header_rect, self._drag_drop, self._forecast)
        self._highlighted_offer_id = draw_offer_row(ui, items_rect, self._drag_drop, self._forecast)
        return self._highlighted_offer_id is not None

    def _build_item_tooltip(self, ui: Ui, tooltip_request: TooltipRequest) -> TooltipRequest:
        command = self._drag_drop.preview_command
        fusions = build_fusion_notes(self._game.catalog, self._forecast, command, tooltip_request.record)
        anchor = ui.control_rects.get(_get_target_address(command), tooltip_request.anchor)
        return TooltipRequest(
            anchor, tooltip_request.record, [*fusions, *tooltip_request.notes], is_shop_item=True
        )

    def draw_foreground(self, ui: Ui) -> None:
        drag_drop, catalog = self._drag_drop, self._game.catalog
        draw_range_border(ui, self._preview_rect)
        if drag_drop.payload:
            focus_rect = ui.control_rects.get(ui.focus) if ui.is_keyboard_mode else None
            x, y = (focus_rect.right, focus_rect.y) if focus_rect else ui.input.pointer
            draw_card_face(ui, Rect(x, y, 0, 0).inset_by(-28), catalog.cards[drag_drop.payload.card.id])
        elif tooltip_request := drag_drop.tooltip:
            # A shop item's tooltip goes in the far corner, so that the affected wand stays visible.
            draw_tooltip(
                ui,
                tooltip_request.anchor,
                catalog,
                tooltip_request.record,
                tooltip_request.notes,
                self._tooltip_bounds,
                is_in_corner=tooltip_request.is_shop_item,
            )
        reason, expiry_time = self._notice
        if ui.time < expiry_time:
            text = ui.text(reason)
            notice_rect = ui.screen.align_child(theme.HEADING_FONT.measure_width(text) + 50, 46, align_y=0.01)
            draw_label(
                ui,
                draw_panel(ui, notice_rect, theme.NEGATIVE_COLOUR, theme.INSET_FILL),
                text,
                theme.HEADING_FONT,
                theme.NEGATIVE_COLOUR,
                CENTRE,
            )

    def _draw_wands(self, ui: Ui, rect: Rect, prediction: Prediction) -> None:
        """Draw the wand panels. A core that is only previewed has no slots yet and is skipped."""
        decks, edited_wand_index = self._game.run.decks, self._drag_drop.edited_wand_index
        small_panels_rect, editor_rect = rect.cut_bottom(88, 8)
        order = [edited_wand_index, *(index for index in range(MAX_WANDS) if index != edited_wand_index)]
        for index, panel_rect in zip(
            order, (editor_rect, *small_panels_rect.split_columns(MAX_WANDS - 1, 8)), strict=True
        ):
            if index >= len(decks):
                draw_empty_panel(ui, panel_rect)
                continue
            displayed_prediction = (
                prediction
                if prediction.loadout.decks[index].core == decks[index].core
                else self._forecast.baseline
            )
            draw_wand_panel = draw_editor_panel if index == edited_wand_index else draw_small_panel
            draw_wand_panel(
                ui,
                panel_rect,
                self._drag_drop,
                index,
                displayed_prediction.loadout.decks[index],
                displayed_prediction.ratings[index],
                compute_wand_figures(self._forecast.baseline, displayed_prediction, index)[0],
            )

    def _draw_preview(self, ui: Ui, prediction: Prediction, wand_index: int) -> None:
        catalog, deck, new_rating = (
            self._game.catalog,
            prediction.loadout.decks[wand_index],
            prediction.ratings[wand_index],
        )
        old_rating = [*self._forecast.baseline.ratings, new_rating][wand_index]
        budget = compute_op_budget(prediction.caster.stats, catalog.cores[deck.core])
        dps_rows = build_dps_rows(ui, self._forecast.baseline, prediction, wand_index)
        table_rect = draw_preview_panel(
            ui,
            self._preview_rect,
            catalog,
            deck,
            old_rating,
            new_rating,
            budget,
            compute_table_height(dps_rows),
        )
        draw_dps_table(ui, table_rect, dps_rows, new_rating.casts_per_second)
        self._previewed_wand_index = wand_index
        self.range_preview = prediction.loadout._replace(decks=(deck,), reactions=()), new_rating.dps

    def _get_affected_wand_index(self, command: Command | None, prediction: Prediction) -> int:
        if len(prediction.ratings) > len(self._game.run.decks):
            return len(prediction.ratings) - 1
        target = _get_target_address(command)
        return (
            target.wand_index
            if target and target.wand_index is not None
            else self._drag_drop.edited_wand_index
        )


def _get_target_address(command: Command | None) -> SlotAddress | None:
    match command:
        case (
            MoveCard(target=target)
            | CombineCards(target=target)
            | BuyOffer(target=target)
            | AddCard(target=target)
        ):
            return target
        case BuyDuplicate(target=target) | AddDuplicate(target=target):
            return target
    return None


def _draw_background(ui: Ui) -> None:
    """Draw the wall's vertical lines. The app has already cleared the screen to the wall colour."""
    for x in range(PLANK_WIDTH // 2, int(ui.screen.w), PLANK_WIDTH):
        ui.canvas.draw_box((x, -2, 3, ui.screen.h + 4), theme.OUTLINE_COLOUR.scale_alpha(0.3))
