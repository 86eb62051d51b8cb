"""Run summary panels: the wands and the damage dealt per card."""

from collections.abc import Sequence

from game.content.catalog import Catalog
from game.content.records.cards import Card
from game.core.number_format import format_compact
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import (
    TextSpan,
    draw_card_face,
    draw_icon,
    draw_label,
    draw_name_value,
    draw_tier_stars,
)
from game.wands.deck import Deck

MAX_CARD_SIZE, DAMAGE_ROW_HEIGHT = 48, 34


def draw_wand_rows(ui: Ui, rect: Rect, catalog: Catalog, decks: Sequence[Deck]) -> None:
    for row, deck in zip(rect.split_rows(3, 4), decks, strict=False):
        cards = [card_instance for card_instance in deck.slots if card_instance]
        core_rect, *cell_rects = compute_grid(row, len(cards) + 1, MAX_CARD_SIZE)
        ui.canvas.draw_sprite(catalog.cores[deck.core].sprite, core_rect.cx, core_rect.cy, core_rect.w)
        for cell_rect, card_instance in zip(cell_rects, cards, strict=True):
            draw_card_face(ui, cell_rect, catalog.cards[card_instance.id])
            draw_tier_stars(ui, cell_rect, card_instance.tier)


def draw_damage_breakdown(
    ui: Ui, rect: Rect, catalog: Catalog, cards: Sequence[tuple[str, float]], total_damage: float
) -> None:
    """Draw a bar for each of `cards`: (card id, damage) pairs in descending order of damage."""
    heading_rect, rect = rect.cut_top(22, 4)
    draw_label(ui, heading_rect, ui.text("SUMMARY_DAMAGE"), theme.CAPTION_FONT, theme.MUTED_COLOUR)
    known_cards = [
        (catalog.cards[name], damage) for name, damage in cards if name in catalog.cards.indices and damage
    ]
    for card, damage in known_cards[: int(rect.h // DAMAGE_ROW_HEIGHT)]:
        row, rect = rect.cut_top(DAMAGE_ROW_HEIGHT - 3, 3)
        icon_rect, bar_rect = row.cut_left(row.h, 4)
        name = _draw_damage_source(ui, icon_rect, catalog, card)
        ui.canvas.draw_box(bar_rect, theme.INSET_FILL, 6)
        ui.canvas.draw_box(
            bar_rect._replace(w=bar_rect.w * damage / known_cards[0][1]),
            theme.CARD_KIND_COLOURS["action"].scale_alpha(0.45),
            6,
        )
        value_span = TextSpan(
            f"{format_compact(damage)} ({damage / max(total_damage, damage):.0%})", font=theme.CAPTION_FONT
        )
        draw_name_value(ui, bar_rect.inset_by(8, 1), TextSpan(name, font=theme.SMALL_HEAVY_FONT), value_span)


def _draw_damage_source(ui: Ui, icon_rect: Rect, catalog: Catalog, card: Card) -> str:
    """Draw the icon of the damage source and return its name.

    Weapon and parry damage is also attributed to cards.
    """
    if weapon := next((weapon for weapon in catalog.weapons if weapon.card == card.id), None):
        draw_icon(ui, icon_rect, weapon)
        return ui.text("SUMMARY_WEAPON", weapon=ui.text(weapon.name_key))
    if card.id == catalog.rules.moves.reflected_card:
        ui.canvas.draw_sprite(card.sprite, icon_rect.cx, icon_rect.cy, icon_rect.w * 0.9)
        return ui.text("SUMMARY_PARRIED")
    draw_card_face(ui, icon_rect, card)
    return ui.text(card.name_key)
