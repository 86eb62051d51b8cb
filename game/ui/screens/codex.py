"""The codex: every card, perk, core, status and enemy, and the recipes found so far."""

from collections.abc import Collection
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.cores import Recipe
from game.content.records.record import RARITIES, NamedRecord
from game.ui.descriptions.world import get_display_name
from game.ui.panels.tooltip import draw_record_description
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_highlight,
    draw_icon,
    draw_label,
    draw_panel,
    draw_paragraph,
    draw_tabbed_page,
)

MAX_ICON_SIZE = 104


class CodexEntry(NamedTuple):
    record: NamedRecord
    recipe: Recipe | None = None


class CodexScreen:
    def __init__(self, catalog: Catalog, discovered_recipe_ids: Collection[str]) -> None:
        self._catalog, self._discovered_recipe_ids = catalog, discovered_recipe_ids
        kinds = list(theme.CARD_KIND_COLOURS)
        cards = sorted(catalog.cards, key=lambda card: (kinds.index(card.kind), RARITIES.index(card.rarity)))
        perks = (*catalog.passives, *catalog.consumables, *catalog.upgrades)
        spawned_enemy_ids = {name for wave in catalog.waves for name in wave.count_enemies()}
        skills = [catalog.abilities[name] for form in catalog.forms for name in (form.soul, form.spirit)]
        self._tabs = {
            "CODEX_CARDS": [CodexEntry(card) for card in cards if card.offered],
            "CODEX_RECIPES": [
                CodexEntry(catalog.cards[recipe.result_spell_id], recipe) for recipe in catalog.recipes
            ],
            "CODEX_CORES": [CodexEntry(core) for core in catalog.cores if core.offered],
            "CODEX_PERKS": [CodexEntry(perk) for perk in perks if perk.offered],
            "CODEX_MOVES": [CodexEntry(record) for record in (*catalog.forms, *skills, *catalog.props)],
            "CODEX_STATUSES": [CodexEntry(status) for status in (*catalog.statuses, *catalog.catalysts)],
            "CODEX_ENEMIES": [CodexEntry(enemy) for enemy in catalog.enemies if enemy.id in spawned_enemy_ids]
            + [CodexEntry(affix) for affix in catalog.affixes],
        }
        self._active_tab, self._selected_index = "CODEX_CARDS", 0

    def draw(self, ui: Ui) -> Request:
        content_rect, tab, should_close = draw_tabbed_page(
            ui, "MENU_CODEX", list(self._tabs), self._active_tab
        )
        if tab != self._active_tab:
            self._active_tab, self._selected_index = tab, 0
        details_rect, grid_rect = content_rect.cut_right(350, theme.GAP)
        entries = self._tabs[self._active_tab]
        footer_rect, grid_rect = draw_panel(ui, grid_rect).cut_bottom(20)
        known_flags = [
            codex_entry.recipe is None or codex_entry.recipe.id in self._discovered_recipe_ids
            for codex_entry in entries
        ]
        draw_label(
            ui,
            footer_rect,
            ui.text("COUNT_OF", part=sum(known_flags), whole=len(entries)),
            theme.SMALL_FONT,
            theme.MUTED_COLOUR,
            RIGHT,
        )
        for index, (cell_rect, codex_entry) in enumerate(
            zip(compute_grid(grid_rect, len(entries), MAX_ICON_SIZE), entries, strict=True)
        ):
            if ui.register_control(("page", index), cell_rect).is_highlighted:
                self._selected_index = index
            if index == self._selected_index:
                draw_highlight(ui, cell_rect.inset_by(3), 8, theme.GOLD)
            if known_flags[index]:
                draw_icon(ui, cell_rect.inset_by(cell_rect.w * 0.06), codex_entry.record)
            else:
                ui.canvas.draw_box(cell_rect.inset_by(8), theme.INSET_FILL, theme.CORNER_RADIUS)
                ui.canvas.draw_sprite("ui_unknown", cell_rect.cx, cell_rect.cy, cell_rect.w * 0.5)
        if entries:
            self._draw_details(
                ui,
                draw_panel(ui, details_rect, theme.GOLD).inset_by(6),
                entries[self._selected_index],
                known_flags[self._selected_index],
            )
        return "back" if should_close else None

    def _draw_details(self, ui: Ui, rect: Rect, codex_entry: CodexEntry, is_known: bool) -> None:
        if not is_known:
            draw_paragraph(
                ui,
                rect.align_child(rect.w, 120),
                [TextSpan(ui.text("CODEX_UNKNOWN"), theme.MUTED_COLOUR, theme.BODY_FONT)],
                CENTRE,
            )
            return
        notes = []
        if recipe := codex_entry.recipe:
            first_name, second_name = (
                self._format_ingredient(ui, ingredient) for ingredient in recipe.pattern
            )
            text = ui.text(f"RECIPE_{recipe.match.upper()}", first=first_name, second=second_name)
            notes.append(TextSpan(text, theme.GOLD, theme.BODY_FONT))
            rarity = ui.text(f"RARITY_{RARITIES[recipe.rarity_index].upper()}")
            key = "RECIPE_RANK_PRIORITY" if recipe.priority else "RECIPE_RANK"
            notes.append(TextSpan(ui.text(key, rarity=rarity, priority=recipe.priority), theme.MUTED_COLOUR))
        draw_record_description(ui, rect, self._catalog, codex_entry.record, notes, header_height=96)

    def _format_ingredient(self, ui: Ui, ingredient: str) -> str:
        if ingredient.startswith("tag:"):
            return ui.text(
                "RECIPE_ANY", element=ui.text(f"ELEMENT_{ingredient.removeprefix('tag:').upper()}")
            )
        return get_display_name(self._catalog, self._catalog.cards[ingredient])
