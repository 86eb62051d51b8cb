"""The shop's wand editor, with a palette in place of the offers."""

from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import encode_build
from game.campaign.commands import ApplyBuild, BuyDuplicate, BuyOffer, RemoveCore
from game.campaign.game import Game
from game.ui.lab.compact_widgets import CODE_BUTTONS, draw_button_row, draw_preset_buttons, draw_small_button
from game.ui.lab.palette import Palette
from game.ui.requests import Request
from game.ui.shop.screen import ShopScreen
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_button_base, draw_button_keycap, draw_label

GRID_CELL_SIZE = 40


class Workbench(ShopScreen):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._drag_drop.can_sell = False
        self._palette = Palette(game.catalog)

    def draw(self, ui: Ui) -> Request:
        _draw_background_grid(ui)
        preview_command, convert_purchase = self._drag_drop.preview_command, self._palette.convert_purchase
        request = self._draw_editor(ui, preview_command and convert_purchase(preview_command), "room")
        return convert_purchase(request) if isinstance(request, BuyOffer | BuyDuplicate) else request

    def _draw_shop_items(self, ui: Ui, header_rect: Rect, items_rect: Rect) -> bool:
        self._drag_drop.request = self._draw_header(ui, header_rect)
        return self._palette.draw(ui, items_rect, self._drag_drop)

    def _draw_header(self, ui: Ui, rect: Rect) -> Request:
        exit_rect, rect = rect.cut_right(210, theme.PADDING)
        hero_rect, rect = rect.cut_left(210, theme.PADDING)
        remove_rect, rect = rect.inset_by(0, 3).cut_right(140, theme.PADDING)
        code_buttons_rect, presets_rect = rect.cut_right(240, theme.PADDING)
        widget, face_rect = draw_button_base(ui, "room", exit_rect, theme.PRIMARY_COLOUR)
        arrow_rect, face_rect = draw_button_keycap(ui, face_rect, "start").cut_right(24, 4)
        ui.canvas.draw_sprite("ui_play", arrow_rect.cx, arrow_rect.cy, 26)
        draw_label(ui, face_rect, ui.text("LAB_TRY"), theme.add_outline(theme.HEADING_FONT), align=CENTRE)
        colour = theme.SECONDARY_COLOUR if len(self._game.run.decks) > 1 else theme.RAISED_FILL
        is_remove_clicked = draw_small_button(
            ui, "remove_wand", remove_rect, ui.text("LAB_REMOVE_WAND"), colour
        )
        requests: tuple[Request, ...] = (
            self._draw_hero_button(ui, hero_rect),
            draw_preset_buttons(ui, presets_rect, self._game.catalog),
            draw_button_row(ui, code_buttons_rect, CODE_BUTTONS),
            RemoveCore(self._drag_drop.edited_wand_index) if is_remove_clicked else None,
            "room" if widget.is_clicked or ui.is_action_pressed("start") else None,
        )
        return next(filter(None, requests), None)

    def _draw_hero_button(self, ui: Ui, rect: Rect) -> Request:
        run, heroes = self._game.run, self._game.catalog.heroes
        widget, face_rect = draw_button_base(ui, "hero", rect, theme.SECONDARY_COLOUR)
        icon_rect, face_rect = face_rect.cut_left(38, 6)
        arrow_rect, face_rect = face_rect.cut_right(14, 4)
        ui.canvas.draw_sprite(heroes[run.hero].sprite, icon_rect.cx, icon_rect.cy - 2, 48)
        ui.canvas.draw_sprite("ui_arrow", arrow_rect.cx, arrow_rect.cy, arrow_rect.w)
        draw_label(ui, face_rect, ui.text(heroes[run.hero].name_key), theme.add_outline(theme.HEADING_FONT))
        if not widget.is_clicked:
            return None
        next_hero = heroes.records[(heroes.index(run.hero) + 1) % len(heroes.records)]
        return ApplyBuild(
            encode_build(extract_build(run, include_backpack=True).model_copy(update={"hero": next_hero.id}))
        )


def _draw_background_grid(ui: Ui) -> None:
    """Draw the background grid that distinguishes the workbench from the shop."""
    line_colour = theme.XP_COLOUR.scale_alpha(0.08)
    for x in range(0, int(ui.screen.w), GRID_CELL_SIZE):
        ui.canvas.draw_box((x, -2, 2, ui.screen.h + 4), line_colour)
    for y in range(0, int(ui.screen.h), GRID_CELL_SIZE):
        ui.canvas.draw_box((-2, y, ui.screen.w + 4, 2), line_colour)
