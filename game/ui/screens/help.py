"""The help screen. Its text uses the player's current key bindings."""

from game.content.catalog import Catalog
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    TextSpan,
    draw_card_face,
    draw_label,
    draw_panel,
    draw_paragraph,
    draw_tabbed_page,
)

WANDS_TAB, MOVES_TAB = TABS = "HELP_WANDS", "HELP_MOVES"
EXAMPLE_DECKS = ("pebble",), ("damage_plus", "pebble"), ("pebble", "on_hit", "fireball"), ("loop_3", "pebble")


class HelpScreen:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._active_tab = catalog, WANDS_TAB

    def draw(self, ui: Ui) -> Request:
        bounds, self._active_tab, should_close = draw_tabbed_page(ui, "MENU_HELP", TABS, self._active_tab)
        (self._draw_wands_tab if self._active_tab == WANDS_TAB else self._draw_moves_tab)(
            ui, draw_panel(ui, bounds).inset_by(theme.PADDING)
        )
        return "back" if should_close else None

    def _draw_wands_tab(self, ui: Ui, bounds: Rect) -> None:
        intro_rect, bounds = bounds.cut_top(170, theme.GAP)
        font = theme.BODY_FONT.copy_with_size(19)
        draw_paragraph(
            ui,
            intro_rect,
            [
                TextSpan(ui.translate_with_keys(key), font=font)
                for key in ("HELP_MOVE", "HELP_SHOP", "HELP_KEYS")
            ],
        )
        for lesson_number, (row, cards) in enumerate(
            zip(bounds.split_rows(len(EXAMPLE_DECKS), 8), EXAMPLE_DECKS, strict=True), start=1
        ):
            ui.canvas.draw_box(row, theme.INSET_FILL, theme.CORNER_RADIUS)
            cards_rect, text_rect = row.inset_by(theme.PADDING, 8).cut_left(
                3 * theme.SLOT_SIZE + 36, theme.PADDING
            )
            for cell_rect, card in zip(cards_rect.split_columns(3, 6), cards, strict=False):
                draw_card_face(ui, cell_rect, self._catalog.cards[card])
            draw_paragraph(
                ui, text_rect.inset_by(0, 6), [TextSpan(ui.text(f"HELP_LESSON_{lesson_number}"), font=font)]
            )

    def _draw_moves_tab(self, ui: Ui, bounds: Rect) -> None:
        tile_rects = (
            tile_rect
            for row in bounds.split_rows(3, theme.GAP)
            for tile_rect in row.split_columns(3, theme.GAP)
        )
        for tile_rect, move in zip(tile_rects, self._catalog.moves, strict=True):
            ui.canvas.draw_box(tile_rect, theme.INSET_FILL, theme.CORNER_RADIUS)
            icon_rect, text_rect = tile_rect.inset_by(theme.PADDING).cut_left(76, theme.PADDING)
            ui.canvas.draw_sprite(move.sprite, icon_rect.cx, icon_rect.cy, icon_rect.w)
            name_rect, text_rect = text_rect.cut_top(32, 2)
            draw_label(ui, name_rect, ui.text(move.name_key), theme.HEADING_FONT, theme.GOLD)
            unlock_span = TextSpan(ui.text("HELP_FROM_WAVE", wave=move.from_wave), theme.MUTED_COLOUR)
            draw_paragraph(
                ui,
                text_rect,
                [TextSpan(ui.translate_with_keys(move.hint_key), font=theme.BODY_FONT), unlock_span],
            )
