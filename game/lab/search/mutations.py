"""Random edits of a deck that keep it within a budget."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from game.campaign.shop.inventory import insert_into_deck
from game.content.catalog import Catalog
from game.content.records.cards import Action, Card, Logic, Register, Trigger
from game.content.records.conditions import COMPARISONS, SENSORS
from game.core.random import RandomStream
from game.lab.search.pricing import PriceList
from game.wands.compiler import compile_deck
from game.wands.deck import REGISTERS, CardInstance, Deck, create_card, get_default_parameters
from game.wands.tiers import MAX_TIER, has_tiers

PARAMETER_VALUES = {
    "register": REGISTERS[:2],
    "test": tuple(COMPARISONS),
    "label": ("a", "b"),
    "value": ("0", "1", "2", "3", "4", "6", "8", "50", "200", *SENSORS),
}


class DeckMutator:
    def __init__(self, catalog: Catalog, prices: PriceList, gold: int, rng: RandomStream) -> None:
        self._catalog, self._prices, self._gold, self._rng = catalog, prices, gold, rng
        self._cores = [core for core, price in prices.core_prices.items() if price <= gold]
        cards = [catalog.cards[card_id] for card_id in prices.card_prices]
        self._cards = [card for card in cards if not isinstance(card, Register)]
        self._actions = [card for card in cards if isinstance(card, Action)]
        self._triggers = [card for card in cards if isinstance(card, Trigger)]
        self._logic_cards = [card for card in cards if isinstance(card, Logic)]
        self._register_by_op = {card.op: card for card in cards if isinstance(card, Register)}
        self._recipe_ingredients = [
            [
                [card for card in self._actions if pattern in (card.id, f"tag:{card.element}")]
                for pattern in recipe.pattern
            ]
            for recipe in catalog.recipes
        ]
        self._mutations: list[Callable[[Deck], Deck]] = [
            *[self._insert_card, self._replace_card] * 3,
            *[self._raise_tier, self._insert_logic, self._insert_payload] * 2,
            self._remove_card,
            self._move_card,
            self._duplicate_card,
            self._insert_fusion,
            self._edit_registers,
            self._change_core,
        ]

    def create_deck(self) -> Deck:
        """Return a random core that holds its default cards, a random action or a random fusion."""
        deck = self._prices.default_decks[self._rng.choose_item(self._cores)]
        empty_deck = deck.replace_slots([None] * len(deck.slots))
        candidates = deck, self._insert_random(empty_deck, self._actions), self._insert_fusion(empty_deck)
        return self._fit_budget(self._rng.choose_item(candidates))

    def mutate_deck(self, deck: Deck) -> Deck:
        """Return `deck` after one random edit. The result may equal `deck`."""
        return self._fit_budget(self._rng.choose_item(self._mutations)(deck))

    def _fit_budget(self, deck: Deck) -> Deck:
        """Remove the inert cards, and then random tiers and cards until `deck` is affordable."""
        deck = self._remove_inert_cards(deck)
        while self._prices.compute_deck_price(deck) > self._gold:
            slot, card = self._choose_card(deck)
            deck = _set_slot(
                deck, slot, replace(card, tier=card.tier - 1) if card and card.tier > 1 else None
            )
            deck = self._remove_inert_cards(deck)
        return deck

    def _remove_inert_cards(self, deck: Deck) -> Deck:
        for slot in compile_deck(self._catalog, deck).inert_slots:
            deck = _set_slot(deck, slot, None)
        return deck

    def _choose_card(self, deck: Deck) -> tuple[int, CardInstance | None]:
        """Return a random occupied slot and its card, or (0, None) if `deck` is empty."""
        return self._rng.choose_item([item for item in enumerate(deck.slots) if item[1]] or [(0, None)])

    def _choose_slot(self, deck: Deck) -> int:
        """Return a random slot. On a linear core, it is at most one past the last card."""
        slot_count = len(deck.slots)
        if (core := self._catalog.cores[deck.core]).topology == "linear" and not core.features:
            last_slot = max((slot for slot, card in enumerate(deck.slots) if card), default=-1)
            slot_count = min(last_slot + 2, slot_count)
        return self._rng.choose_item(range(slot_count))

    def _sample_card(self, cards: Sequence[Card]) -> list[CardInstance]:
        """Return a list with one of `cards`, which is empty if a mod has left none on offer."""
        return [create_card(self._catalog, self._rng.choose_item(cards).id)] if cards else []

    def _insert_at(self, deck: Deck, first_slot: int, cards: Sequence[CardInstance]) -> Deck:
        """Insert `cards` from `first_slot` on. In a full row, each replaces the card in its slot."""
        first_slot = max(min(first_slot, len(deck.slots) - len(cards)), 0)
        for slot, card in enumerate(cards[: len(deck.slots)], first_slot):
            deck = insert_into_deck(self._catalog, deck, slot, card) or _set_slot(deck, slot, card)
        return deck

    def _insert_random(self, deck: Deck, cards: Sequence[Card]) -> Deck:
        return self._insert_at(deck, self._choose_slot(deck), self._sample_card(cards))

    def _insert_card(self, deck: Deck) -> Deck:
        return self._insert_random(deck, self._cards)

    def _insert_logic(self, deck: Deck) -> Deck:
        return self._insert_random(deck, self._logic_cards)

    def _replace_card(self, deck: Deck) -> Deck:
        slot, card = self._choose_card(deck)
        kind = card and self._catalog.cards[card.id].kind
        replacements = self._sample_card([other for other in self._cards if other.kind == kind])
        return _set_slot(deck, slot, replacements[0]) if replacements else deck

    def _remove_card(self, deck: Deck) -> Deck:
        return _set_slot(deck, self._choose_card(deck)[0], None)

    def _move_card(self, deck: Deck) -> Deck:
        slot, card = self._choose_card(deck)
        return self._insert_at(_set_slot(deck, slot, None), self._choose_slot(deck), [card] if card else [])

    def _duplicate_card(self, deck: Deck) -> Deck:
        slot, card = self._choose_card(deck)
        return self._insert_at(deck, slot, [card] if card else [])

    def _raise_tier(self, deck: Deck) -> Deck:
        slot, card = self._choose_card(deck)
        if card and card.tier < MAX_TIER and has_tiers(self._catalog.cards[card.id]):
            return _set_slot(deck, slot, replace(card, tier=card.tier + 1))
        return deck

    def _insert_payload(self, deck: Deck) -> Deck:
        """Give an action a new payload, or make the cards from a slot on the payload of a new action."""
        trigger, action = self._sample_card(self._triggers), self._sample_card(self._actions)
        slot, card = self._choose_card(deck)
        if card and isinstance(self._catalog.cards[card.id], Action):
            return self._insert_at(deck, slot + 1, trigger + action)
        return self._insert_at(deck, slot, action + trigger)

    def _insert_fusion(self, deck: Deck) -> Deck:
        ingredients = self._rng.choose_item(self._recipe_ingredients or [[]])
        cards = [card for choices in ingredients for card in self._sample_card(choices)]
        return self._insert_at(deck, self._choose_slot(deck), cards)

    def _edit_registers(self, deck: Deck) -> Deck:
        """Change a parameter, or insert a register card or a loop. The core must have registers."""
        if not self._catalog.cores[deck.core].has_registers:
            return deck
        slot, card = self._choose_card(deck)
        if card and card.parameters:
            index, name = self._rng.choose_item(
                list(enumerate(get_default_parameters(self._catalog, card.id)))
            )
            parameters = list(card.parameters)
            parameters[index] = self._rng.choose_item(PARAMETER_VALUES[name])
            return _set_slot(deck, slot, replace(card, parameters=tuple(parameters)))
        loop_cards = [self._register_by_op.get(op) for op in ("label", "add", "jump_if", "set")]
        if all(loop_cards) and self._rng.next_float() < 0.5:
            label, *loop_end = (create_card(self._catalog, card.id) for card in loop_cards if card)
            return self._insert_at(self._insert_at(deck, slot + 1, loop_end), 0, [label])
        return self._insert_random(deck, list(self._register_by_op.values()))

    def _change_core(self, deck: Deck) -> Deck:
        core = self._catalog.cores[self._rng.choose_item(self._cores)]
        cards = [card for card in deck.slots if card and (core.has_registers or not card.parameters)]
        # The last cards are retained, because modifiers precede their action.
        return Deck(core.id, (*cards[-core.slots :], *[None] * (core.slots - len(cards))))


def _set_slot(deck: Deck, slot: int, card: CardInstance | None) -> Deck:
    return deck.replace_slots([*deck.slots[:slot], card, *deck.slots[slot + 1 :]])
