"""Adapts a run to the current catalog without data loss.

Items that the catalog does not support move to `Run.suspended`, and are restored once it supports them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from game.campaign.notices import Notice
from game.campaign.progression import roll_upgrade_choices
from game.campaign.shop.shop import OFFER_CATEGORIES, get_shop_item, open_shop
from game.campaign.shop.undo import capture_undo_state
from game.campaign.state import BACKPACK_SLOTS, MAX_WANDS, Offer, Run, SuspendedItems, SuspendedLayout
from game.content.catalog import Catalog
from game.content.records.perks import Perk
from game.content.records.record import Table
from game.core.errors import UserError
from game.wands.deck import CardInstance, Deck, create_card, parse_card

DEFAULT_HERO, DEFAULT_DIFFICULTY = "potato", "normal"
NO_CORE = ""
"""The core of the deck that represents the backpack."""


def repair_run(run: Run, catalog: Catalog) -> list[Notice]:
    """Adapt `run` to `catalog` in place. A run that is already valid is unchanged and yields no notices."""
    suspended_before = list_suspended_ids(run)
    undo_state_before = capture_undo_state(run)
    fitter = _RunFitter(run, catalog)
    fitter.fit_hero_and_difficulty()
    fitter.fit_inventory()
    fitter.fit_progress()
    suspended_after = list_suspended_ids(run)
    names_by_key = {
        "NOTICE_CONTENT_MISSING": [name for name in fitter.missing_ids if name not in suspended_before],
        "NOTICE_CONTENT_CHANGED": fitter.changed_names,
        "NOTICE_CARDS_WAITING": fitter.unplaced_card_names,
        "NOTICE_CONTENT_RESTORED": [name for name in suspended_before if name not in suspended_after],
    }
    notices = [
        Notice(key, {"names": ", ".join(dict.fromkeys(names))})
        for key, names in names_by_key.items()
        if names
    ]
    if notices or capture_undo_state(run) != undo_state_before or not _can_undo(run, catalog):
        run.history = []
    return notices


def list_suspended_ids(run: Run) -> list[str]:
    suspended = run.suspended
    names = (
        suspended.hero,
        suspended.difficulty,
        suspended.lowest_difficulty,
        *(layout.original.core for layout in suspended.layouts if layout.original.core != layout.fitted.core),
        *(card.id for card in suspended.cards),
        *suspended.passives,
        *suspended.upgrades,
        *suspended.consumables,
        *suspended.recipes,
        *(offer.id for offer in suspended.offers.values()),
    )
    return list(dict.fromkeys(filter(None, names)))


def get_original_decks(run: Run) -> list[Deck]:
    """Return `run.decks`, with each unedited substitute replaced by the deck that it stands in for."""
    decks = list(run.decks)
    for layout in reversed(run.suspended.layouts):
        if (index := layout.wand_index) is not None and decks[index : index + 1] == [layout.fitted]:
            decks[index] = layout.original
    return decks


def remove_wand_layouts(run: Run, wand_index: int) -> None:
    """Drop the suspended layouts of a wand that is removed, and shift those of the wands after it."""
    run.suspended.layouts = [
        replace(layout, wand_index=index - 1) if (index := layout.wand_index or 0) > wand_index else layout
        for layout in run.suspended.layouts
        if layout.wand_index != wand_index
    ]


def restore_suspended_cards(run: Run, catalog: Catalog) -> None:
    """Move suspended cards that exist in `catalog` to free backpack slots."""
    for card in list(run.suspended.cards):
        if None in run.backpack and (fitted_card := fit_card(catalog, card)):
            run.backpack[run.backpack.index(None)] = fitted_card
            run.suspended.cards.remove(card)


def fit_card(catalog: Catalog, card_instance: CardInstance | None) -> CardInstance | None:
    """Return the card, a default instance if its tier or parameters are invalid, or None if it is unknown."""
    if card_instance is None or card_instance.id not in catalog.cards.indices:
        return None
    try:
        return parse_card(catalog, str(card_instance))
    except UserError:
        return create_card(catalog, card_instance.id)


def _can_undo(run: Run, catalog: Catalog) -> bool:
    """Return whether every undo state is valid under `catalog`.

    An undo must not restore missing content, such as a card that was sold just before saving.
    """
    for undo_state in run.history:
        run_copy = replace(
            run, decks=list(undo_state.decks), backpack=list(undo_state.backpack), gold=undo_state.gold
        )
        run_copy.passives, run_copy.consumable = dict(undo_state.passives), undo_state.consumable
        run_copy.offers, run_copy.suspended = list(undo_state.offers), SuspendedItems()
        _RunFitter(run_copy, catalog).fit_inventory()
        if capture_undo_state(run_copy) != undo_state:
            return False
    return True


class _RunFitter:
    """Each step first restores the suspended items that are valid, then suspends the invalid items."""

    def __init__(self, run: Run, catalog: Catalog) -> None:
        self.run, self.suspended, self.catalog = run, run.suspended, catalog
        self.missing_ids: list[str] = []
        """Ids are used because missing records have no display names."""
        self.changed_names: list[str] = []
        self.unplaced_card_names: list[str] = []

    def fit_hero_and_difficulty(self) -> None:
        run, suspended, catalog = self.run, self.suspended, self.catalog
        run.hero, suspended.hero = self._fit_id(catalog.heroes, suspended.hero or run.hero, DEFAULT_HERO)
        if suspended.difficulty in catalog.difficulties.indices or not suspended.difficulty:
            run.difficulty, suspended.difficulty = suspended.difficulty or run.difficulty, None
        run.difficulty, missing_id = self._fit_id(catalog.difficulties, run.difficulty, DEFAULT_DIFFICULTY)
        suspended.difficulty = suspended.difficulty or missing_id
        # The substitute is the lowest difficulty, because a record must not claim more than was done.
        run.lowest_difficulty, suspended.lowest_difficulty = self._fit_id(
            catalog.difficulties,
            suspended.lowest_difficulty or run.lowest_difficulty,
            catalog.difficulties.records[0].id,
        )
        run.upgrades, suspended.upgrades = self._fit_perks(catalog.upgrades, run.upgrades, suspended.upgrades)

    def fit_inventory(self) -> None:
        run, suspended = self.run, self.suspended
        run.passives, suspended.passives = self._fit_perks(
            self.catalog.passives, run.passives, suspended.passives
        )
        self._fit_consumable()
        self._fit_offers()
        self._restore_layouts()
        self._fit_layouts()

    def fit_progress(self) -> None:
        run, suspended, catalog = self.run, self.suspended, self.catalog
        recipes = sorted({*run.recipes, *suspended.recipes}) if suspended.recipes else run.recipes
        run.recipes = [name for name in recipes if self._check_id(catalog.recipes, name)]
        suspended.recipes = [name for name in recipes if name not in run.recipes]
        damage = run.statistics.damage_by_card | suspended.damage_by_card
        run.statistics.damage_by_card = {
            name: damage[name] for name in damage if name in catalog.cards.indices
        }
        suspended.damage_by_card = {
            name: damage[name] for name in damage if name not in run.statistics.damage_by_card
        }
        if run.card_pickup and run.card_pickup.id not in catalog.cards.indices:
            run.card_pickup = None
        run.upgrade_choices = [name for name in run.upgrade_choices if self._check_id(catalog.upgrades, name)]
        if run.phase == "upgrade" and not run.upgrade_choices:
            roll_upgrade_choices(run, catalog)
            if not run.upgrade_choices:
                run.pending_upgrade_count, run.wave = 0, run.wave + 1
                open_shop(run, catalog)

    def _check_id(self, table: Table[Any], name: str) -> bool:
        if name not in table.indices:
            self.missing_ids.append(name)
        return name in table.indices

    def _fit_id(self, table: Table[Any], name: str, fallback_id: str) -> tuple[str, str | None]:
        """Return the id to use, and the id to suspend."""
        return (name, None) if self._check_id(table, name) else (fallback_id, name)

    def _fit_perks(
        self, table: Table[Perk], owned_counts: dict[str, int], suspended: dict[str, int]
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Return the active counts and the counts to suspend. `max_stack` limits only offers."""
        totals = {
            name: owned_counts.get(name, 0) + suspended.get(name, 0) for name in owned_counts | suspended
        }
        active = {name: count for name, count in totals.items() if self._check_id(table, name)}
        return active, {name: count for name, count in totals.items() if name not in active}

    def _fit_consumable(self) -> None:
        run, owned_ids = self.run, [*filter(None, [self.run.consumable]), *self.suspended.consumables]
        available_ids = [name for name in owned_ids if self._check_id(self.catalog.consumables, name)]
        run.consumable = available_ids[0] if available_ids else None
        if run.consumable:
            owned_ids.remove(run.consumable)
        self.suspended.consumables = owned_ids

    def _fit_offers(self) -> None:
        """Suspend unavailable offers. A suspended offer is restored only if its original index is empty."""
        run, suspended = self.run, self.suspended.offers
        if not run.offers:
            return
        run.offers = _pad_list(run.offers, len(OFFER_CATEGORIES))
        for index, offer in list(suspended.items()):
            if self._is_available(offer):
                del suspended[index]
                if run.offers[index : index + 1] == [None]:
                    run.offers[index] = offer
        for index, current in enumerate(run.offers):
            if current and not self._is_available(current):
                suspended[index], run.offers[index] = current, None

    def _is_available(self, offer: Offer) -> bool:
        try:
            get_shop_item(self.catalog, offer)
        except UserError:
            self.missing_ids.append(offer.id)
            return False
        return True

    def _get_deck(self, wand_index: int | None) -> Deck:
        return Deck(NO_CORE, tuple(self.run.backpack)) if wand_index is None else self.run.decks[wand_index]

    def _set_deck(self, wand_index: int | None, deck: Deck) -> None:
        if wand_index is None:
            self.run.backpack = list(deck.slots)
        else:
            self.run.decks[wand_index] = deck

    def _restore_layouts(self) -> None:
        """Revert, latest first, each earlier fit whose result would differ under this catalog."""
        layouts = self.suspended.layouts
        for layout in reversed(list(layouts)):
            if (layout.wand_index or 0) >= len(self.run.decks):
                layouts.remove(layout)
            elif self._fit_deck(layout.original)[0] != layout.fitted:
                layouts.remove(layout)
                self._set_deck(layout.wand_index, self._restore_layout(layout))

    def _restore_layout(self, layout: SuspendedLayout) -> Deck:
        """Return the restored deck. The player's edits since the fit take precedence over the original."""
        current, original, suspended_cards = (
            self._get_deck(layout.wand_index),
            layout.original,
            self.suspended.cards,
        )
        if current == layout.fitted:
            # Displaced cards are in the backpack, unless the player has used them since.
            slots, backpack = list(current.slots), self.run.backpack if original.core else []
            return original.replace_slots(
                [_take_card(card, slots, suspended_cards, backpack) for card in original.slots]
            )
        slots = list(current.slots)
        for index, (card, current_card) in enumerate(zip(original.slots, current.slots, strict=False)):
            if card in suspended_cards and current_card is None:
                slots[index] = card
                suspended_cards.remove(card)
        return Deck(original.core if current.core == layout.fitted.core else current.core, tuple(slots))

    def _fit_layouts(self) -> None:
        run, catalog, suspended = self.run, self.catalog, self.suspended
        displaced_cards = [card for deck in run.decks[MAX_WANDS:] for card in deck.slots if card]
        del run.decks[MAX_WANDS:]
        run.active_wand = min(run.active_wand, len(run.decks) - 1)
        for wand_index in (None, *range(len(run.decks))):
            original = self._get_deck(wand_index)
            fitted_deck, overflow_cards = self._fit_deck(original)
            if fitted_deck != original:
                self._record_changes(original, fitted_deck)
                self._set_deck(wand_index, fitted_deck)
                suspended.layouts.append(SuspendedLayout(wand_index, original, fitted_deck))
                displaced_cards += overflow_cards
        suspended.cards += displaced_cards
        restore_suspended_cards(run, catalog)
        self.unplaced_card_names += (
            catalog.text(catalog.cards[card.id].name_key)
            for card in displaced_cards
            if card in suspended.cards and card.id in catalog.cards.indices
        )

    def _record_changes(self, original: Deck, fitted_deck: Deck) -> None:
        catalog = self.catalog
        for card in original.slots:
            if card and self._check_id(catalog.cards, card.id) and fit_card(catalog, card) != card:
                self.changed_names.append(catalog.text(catalog.cards[card.id].name_key))
        if (
            original.core
            and self._check_id(catalog.cores, original.core)
            and len(original.slots) != len(fitted_deck.slots)
        ):
            self.changed_names.append(catalog.text(catalog.cores[original.core].name_key))

    def _fit_deck(self, deck: Deck) -> tuple[Deck, list[CardInstance]]:
        """Return `deck` adapted to the catalog, and the cards removed from it.

        A missing core is replaced by the hero's starting core.
        """
        catalog = self.catalog
        cards = [fit_card(catalog, card) for card in deck.slots]
        overflow_cards = [
            card for card, fitted_card in zip(deck.slots, cards, strict=True) if card and not fitted_card
        ]
        if deck.core == NO_CORE:
            return deck.replace_slots(_fit_row(cards, BACKPACK_SLOTS, overflow_cards)), overflow_cards
        is_known = deck.core in catalog.cores.indices
        core = catalog.cores[deck.core if is_known else catalog.heroes[self.run.hero].core]
        # Each row of a matrix core is fitted separately.
        row_length = len(cards) // 2
        rows = [cards[:row_length], cards[row_length:]] if is_known and core.topology == "matrix" else [cards]
        slots = [card for row in rows for card in _fit_row(row, core.slots // len(rows), overflow_cards)]
        return Deck(core.id, tuple(slots)), overflow_cards


def _fit_row(
    cards: list[CardInstance | None], slot_count: int, overflow_cards: list[CardInstance]
) -> list[CardInstance | None]:
    """Resize `cards` to `slot_count`, removing empty slots from the end first.

    Cards that still do not fit are appended to `overflow_cards`.
    """
    for index in reversed(range(len(cards))):
        if len(cards) > slot_count and cards[index] is None:
            del cards[index]
    overflow_cards += filter(None, cards[slot_count:])
    return _pad_list(cards, slot_count)


def _take_card(
    card: CardInstance | None,
    slots: list[CardInstance | None],
    suspended_cards: list[CardInstance],
    backpack: list[CardInstance | None],
) -> CardInstance | None:
    """Remove one copy of `card` from the first list that contains it. Return None if none does."""
    if card is None:
        return None
    # A copy in `slots` may have lost its tier or its parameters.
    matches = [
        index
        for index, card_instance in enumerate(slots)
        if card_instance and card_instance.id == card.id and card_instance.tier <= card.tier
    ]
    if card in slots or (matches and card not in (*suspended_cards, *backpack)):
        slots[slots.index(card) if card in slots else matches[0]] = None
    elif card in suspended_cards:
        suspended_cards.remove(card)
    elif card in backpack:
        backpack[max(index for index, card_instance in enumerate(backpack) if card_instance == card)] = None
    else:
        return None
    return card


def _pad_list[T](items: Sequence[T | None], length: int) -> list[T | None]:
    return [*items, *[None] * length][:length]
