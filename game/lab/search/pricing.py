"""The price of a wand in the shop before wave 1."""

from collections import Counter

from game.campaign.game import Game, RunConfig
from game.campaign.shop.shop import compute_price
from game.content.catalog import Catalog
from game.wands.deck import Deck, create_default_deck


class PriceList:
    """The cores and cards that the default hero can obtain, with their prices.

    The starting wand is free, and a core includes its default cards. A tier doubles a card's price, as two
    cards combine into one. A fusion costs its two ingredients, since both occupy slots.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.run = run = Game.start(catalog, RunConfig(0)).run
        self.card_prices = {
            card.id: compute_price(run, catalog, "card", card) for card in catalog.cards if card.offered
        }
        self.core_prices = {
            core.id: compute_price(run, catalog, "core", core) for core in catalog.cores if core.offered
        } | {run.decks[0].core: 0}
        self.default_decks = {core: create_default_deck(catalog, core) for core in self.core_prices} | {
            run.decks[0].core: run.decks[0]
        }
        self._included_copies = {core: _count_copies(deck) for core, deck in self.default_decks.items()}

    def compute_deck_price(self, deck: Deck) -> float:
        """Return the price of `deck`, or infinity if it needs a card that the shop does not sell."""
        bought_copies = _count_copies(deck) - self._included_copies[deck.core]
        return self.core_prices[deck.core] + sum(
            self.card_prices.get(card_id, float("inf")) * count for card_id, count in bought_copies.items()
        )


def _count_copies(deck: Deck) -> Counter[str]:
    """Return the number of tier 1 copies of each card that `deck` is made from."""
    copy_counts = Counter[str]()
    for card in filter(None, deck.slots):
        copy_counts[card.id] += 1 << (card.tier - 1)
    return copy_counts
