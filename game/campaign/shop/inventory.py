"""Queries and edits of the hero's wands and backpack. No edit discards a card."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from game.campaign.commands import CommandRejectedError, SlotAddress
from game.campaign.state import MAX_WANDS, Run
from game.content.catalog import Catalog
from game.content.records.cores import Core
from game.core.errors import UserError
from game.wands.compiler import compile_deck
from game.wands.deck import CardInstance, Deck, parse_card
from game.wands.tiers import MAX_TIER, has_tiers


def get_slots(run: Run, wand_index: int | None) -> Sequence[CardInstance | None]:
    if wand_index is None:
        return run.backpack
    if not 0 <= wand_index < len(run.decks):
        raise CommandRejectedError
    return run.decks[wand_index].slots


def get_card(run: Run, address: SlotAddress) -> CardInstance | None:
    slots = get_slots(run, address.wand_index)
    if not 0 <= address.slot_index < len(slots):
        raise CommandRejectedError
    return slots[address.slot_index]


def iterate_cards(run: Run) -> Iterator[tuple[SlotAddress, CardInstance]]:
    for wand_index in (None, *range(len(run.decks))):
        yield from (
            (SlotAddress(wand_index, slot), card_instance)
            for slot, card_instance in enumerate(get_slots(run, wand_index))
            if card_instance
        )


def find_empty_slot(run: Run, wand_indices: Iterable[int | None]) -> SlotAddress | None:
    """Return the first empty slot of `wand_indices`, in order. The index None is the backpack."""
    slots_by_wand = ((wand_index, get_slots(run, wand_index)) for wand_index in wand_indices)
    return next(
        (SlotAddress(wand_index, slots.index(None)) for wand_index, slots in slots_by_wand if None in slots),
        None,
    )


def set_card(run: Run, address: SlotAddress, card: CardInstance | None) -> None:
    slots = list(get_slots(run, address.wand_index))
    slots[address.slot_index] = card
    _set_slots(run, address.wand_index, slots)


def move_card(
    run: Run, catalog: Catalog, source: SlotAddress, target: SlotAddress, should_insert: bool
) -> None:
    """Move a card from `source` to `target`. An insertion falls back to a swap if no slot is empty."""
    source_card, displaced_card = get_card(run, source), get_card(run, target)
    set_card(run, source, None)
    if not (should_insert and source_card and _try_insert_card(run, catalog, source_card, target)):
        set_card(run, source, displaced_card)
        set_card(run, target, source_card)


def insert_into_deck(catalog: Catalog, deck: Deck, slot: int, card: CardInstance) -> Deck | None:
    """Return `deck` with `card` inserted at `slot`, shifting cards towards the nearest empty slot.

    Return None if the row has no empty slot.
    """
    core = catalog.cores[deck.core]
    row_start = slot - slot % core.executable_slot_count
    row = [slot] if core.topology == "circuit" else range(row_start, row_start + core.executable_slot_count)
    if not (empty_indices := [index for index in row if deck.slots[index] is None]):
        return None
    slots = list(deck.slots)
    del slots[min(empty_indices, key=lambda empty_index: (empty_index < slot, abs(empty_index - slot)))]
    slots.insert(slot, card)
    return deck.replace_slots(slots)


def add_card(run: Run, catalog: Catalog, card: CardInstance, address: SlotAddress | None = None) -> None:
    """Add `card` at `address`. An existing card that cannot be shifted moves to the backpack."""
    if address is None:
        if None not in run.backpack:
            raise CommandRejectedError("REFUSED_BACKPACK_FULL")
        run.backpack[run.backpack.index(None)] = card
        return
    displaced_card = get_card(run, address)
    if not _try_insert_card(run, catalog, card, address):
        if displaced_card:
            add_card(run, catalog, displaced_card)
        set_card(run, address, card)


def can_combine(catalog: Catalog, first: CardInstance | None, second: CardInstance | None) -> bool:
    return (
        first is not None and first == second and first.tier < MAX_TIER and has_tiers(catalog.cards[first.id])
    )


def combine_cards(run: Run, catalog: Catalog, source: SlotAddress, target: SlotAddress) -> None:
    merge_card(run, catalog, None if source == target else get_card(run, source), target)
    set_card(run, source, None)


def merge_card(run: Run, catalog: Catalog, card: CardInstance | None, target: SlotAddress) -> None:
    target_card = get_card(run, target)
    if target_card is None or not can_combine(catalog, card, target_card):
        raise CommandRejectedError("REFUSED_NO_MATCH")
    set_card(run, target, replace(target_card, tier=target_card.tier + 1))


def set_card_parameters(
    run: Run, catalog: Catalog, address: SlotAddress, parameters: tuple[str, ...]
) -> None:
    card_instance = get_card(run, address)
    if card_instance is None or len(parameters) != len(card_instance.parameters):
        raise CommandRejectedError
    try:
        set_card(run, address, parse_card(catalog, str(replace(card_instance, parameters=parameters))))
    except UserError:
        raise CommandRejectedError from None


def equip_core(run: Run, catalog: Catalog, deck: Deck, replaced_index: int | None) -> None:
    """Add `deck` as a wand. At `MAX_WANDS` it replaces a wand and inherits the cards that fit."""
    if len(run.decks) < MAX_WANDS:
        run.decks.append(deck)
        return
    wand_index = run.active_wand if replaced_index is None else replaced_index
    old_slots = get_slots(run, wand_index)
    slots, unplaced_cards = _transfer_slots(
        old_slots, catalog.cores[run.decks[wand_index].core], catalog.cores[deck.core]
    )
    overflow_cards = _fill_empty_slots(slots, [*unplaced_cards, *filter(None, deck.slots)])
    if len(overflow_cards) > run.backpack.count(None):
        raise CommandRejectedError("REFUSED_BACKPACK_FULL")
    run.decks[wand_index] = deck.replace_slots(slots)
    for card in overflow_cards:
        add_card(run, catalog, card)


def record_recipes(run: Run, catalog: Catalog) -> None:
    recipe_ids = {fusion.recipe.id for deck in run.decks for fusion in compile_deck(catalog, deck).fusions}
    run.recipes = sorted(recipe_ids.union(run.recipes))


def _transfer_slots(
    cards: Sequence[CardInstance | None], old_core: Core, new_core: Core
) -> tuple[list[CardInstance | None], list[CardInstance]]:
    """Return the slots of `new_core` and the unplaced cards. Matrix cores preserve card positions."""
    if not old_core.topology == new_core.topology == "matrix":
        return [None] * new_core.slots, [*filter(None, cards)]
    slots: list[CardInstance | None] = []
    unplaced_cards: list[CardInstance] = []
    for row in (cards[: old_core.executable_slot_count], cards[old_core.executable_slot_count :]):
        row_slots = [*row, *[None] * new_core.executable_slot_count][: new_core.executable_slot_count]
        unplaced_cards += _fill_empty_slots(row_slots, [*filter(None, row[new_core.executable_slot_count :])])
        slots += row_slots
    return slots, unplaced_cards


def _fill_empty_slots(slots: list[CardInstance | None], cards: list[CardInstance]) -> list[CardInstance]:
    """Fill the empty `slots` from `cards`, and return the remaining cards."""
    empty_indices = [slot for slot, card_instance in enumerate(slots) if card_instance is None]
    for empty_index, card in zip(empty_indices, cards, strict=False):
        slots[empty_index] = card
    return cards[len(empty_indices) :]


def _try_insert_card(run: Run, catalog: Catalog, card: CardInstance, address: SlotAddress) -> bool:
    if address.wand_index is None or not (
        deck := insert_into_deck(catalog, run.decks[address.wand_index], address.slot_index, card)
    ):
        return False
    run.decks[address.wand_index] = deck
    return True


def _set_slots(run: Run, wand_index: int | None, slots: list[CardInstance | None]) -> None:
    if wand_index is None:
        run.backpack = slots
    else:
        run.decks[wand_index] = run.decks[wand_index].replace_slots(slots)
